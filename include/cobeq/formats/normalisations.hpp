// The terms of a suite, which are its normalisations and paths: from the configuration, to words.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/formats/configuration.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::formats {

/// Sets `suite.normalisations` and `suite.paths`, with the configuration's names resolved against
/// the suite's fields. Throws an InputError with every name that does not fit.
void recordNormalisations(const DecisionConfiguration& configuration, Suite& suite);

/// Why the suite's configuration no longer gives the suite's terms. Nothing if it does, or if the
/// suite has no configuration at hand.
std::optional<Diagnostic> checkNormalisations(const Suite& suite,
                                              const std::filesystem::path& suiteFile);

/// One for each tolerance that could hide a whole unit of a field's scale.
std::vector<std::string> warningsOfTolerances(const Suite& suite);

/// What it allows, without its fields and its reason.
std::string meaningOf(const Normalisation& normalisation);
/// The word that the configuration and the suite have for it.
std::string_view nameOf(NormalisationKind kind);
Value toValue(const std::vector<Normalisation>& normalisations);

/// A member's name, or a position in a list.
using PathStep = std::variant<std::string, size_t>;
/// Nothing if `path` is malformed.
std::optional<std::vector<PathStep>> stepsOf(std::string_view path);

}  // namespace cobeq::formats
