// The normalisations that map a field's values to a service's own: dates, codes and defaults.
#pragma once

#include <span>

#include "normalisations/field_finder.hpp"

namespace cobeq::formats {

/// Whether the formats of these parts make up one date.
bool isWholeDate(std::span<const std::string> parts);
/// Whether that date has a year of two digits and no century.
bool lacksCentury(std::span<const std::string> parts);

/// Adds the configuration's mappings to its other normalisations, which `all` has.
void addMappings(const DecisionConfiguration& configuration, const Suite& suite,
                 FieldFinder& finder, std::vector<Normalisation>& all);

/// The suite's `fields` as a service has them, with one key for each date in parts.
std::vector<FieldRecord> fieldsOfService(const Suite& suite, std::span<const Normalisation> all);

}  // namespace cobeq::formats
