// What a run has left behind, as the `$` keys of an answer.
#pragma once

#include <string>
#include <variant>

#include "gnucobol/trial.hpp"

namespace cobeq::harness::gnucobol {

/// Keyed as the trial's `expect` is, or why that cannot be done. Whatever has happened is in it,
/// even where the analysis of the decision says that it cannot.
std::variant<formats::Object, std::string> effectsOf(const analysis::Decision& decision,
                                                     const Trial& trial, const Observation& seen);

}  // namespace cobeq::harness::gnucobol
