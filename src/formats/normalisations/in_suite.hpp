// Normalisations and paths as the suite file has them.
#pragma once

#include <array>

#include "cobeq/formats/normalisation.hpp"
#include "json/document.hpp"

namespace cobeq::formats {

inline constexpr std::array<std::string_view, 7> normalisationNames{
    "trailing-spaces", "date", "null-is-blank", "mask", "unordered", "tolerance", "final-state"};

/// These can hide a real difference.
inline bool needsReason(NormalisationKind kind) { return kind >= NormalisationKind::Mask; }

std::vector<Normalisation> readNormalisations(const Record& suite);
ServicePaths readPaths(const Record& suite);
Object toObject(const KeyPaths& paths);
Object toObject(const ServicePaths& paths);

}  // namespace cobeq::formats
