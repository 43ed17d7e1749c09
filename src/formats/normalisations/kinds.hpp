// What the suite and the configuration both know of the kinds of normalisation.
#pragma once

#include <array>

#include "cobeq/formats/normalisations.hpp"

namespace cobeq::formats {

inline constexpr std::array<std::string_view, 7> normalisationNames{
    "trailing-spaces", "date", "null-is-blank", "mask", "unordered", "tolerance", "final-state"};

/// These can hide a real difference.
inline bool needsReason(NormalisationKind kind) { return kind >= NormalisationKind::Mask; }

}  // namespace cobeq::formats
