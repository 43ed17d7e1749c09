// What a suite's normalisations allow, asked one name at a time.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/formats/normalisations.hpp"

namespace cobeq::target {

/// The first normalisation of `kind` that names `name`; null if there is none.
const formats::Normalisation* leewayFor(std::span<const formats::Normalisation> normalisations,
                                        formats::NormalisationKind kind, std::string_view name);

inline bool isMasked(std::span<const formats::Normalisation> normalisations,
                     std::string_view name) {
  return leewayFor(normalisations, formats::NormalisationKind::Mask, name) != nullptr;
}

/// The actual entries in the order in which they are compared. Each expected entry takes the first
/// free one that `matches` it, so entries with one key keep their order. The rest fill the gaps.
std::vector<size_t> matchedOrder(size_t expectedCount, size_t actualCount,
                                 const std::function<bool(size_t, size_t)>& matches);

/// For each expected row, its actual one. As many as can be are paired with one that `isEqual`, and
/// then the rest by their distance, the nearest first. Two without a distance are never paired.
std::vector<std::optional<size_t>> pairedRows(
    size_t expectedCount, size_t actualCount, const std::function<bool(size_t, size_t)>& isEqual,
    const std::function<std::optional<size_t>(size_t, size_t)>& distanceOf);

}  // namespace cobeq::target
