// The ways in which a target's answer may differ from `expect`, and how a service writes its values
// and where it keeps them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

struct DecisionConfiguration;
struct Suite;

enum class NormalisationKind : uint8_t {
  TrailingSpaces,
  Date,
  NullIsBlank,
  Mask,
  Unordered,
  Tolerance,
  FinalState,
  IsoDate,
  Boolean,
  Enum,
  Default,
};

/// These translate a service's request and answer, and leave the comparison as it is.
inline bool isMapping(NormalisationKind kind) { return kind >= NormalisationKind::IsoDate; }
/// These can hide a real difference.
inline bool needsReason(NormalisationKind kind) {
  return kind >= NormalisationKind::Mask && !isMapping(kind);
}

inline constexpr std::string_view everyField = "*";

struct Normalisation {
  NormalisationKind kind = NormalisationKind::TrailingSpaces;
  /// Keys of the suite's `fields` and `recordFields`, names of files, `$` keys, or `everyField`.
  std::vector<std::string> fields{std::string(everyField)};
  std::string format;  ///< Of a Date.
  std::string within;  ///< Of a Tolerance: a decimal.
  /// What tells the entries of an Unordered list apart: members, or keys of the first of `rows`.
  /// Of an IsoDate: the service's key for each date, unless that is the key of its one field.
  std::vector<std::string> key;
  /// The keys of each row, if what is Unordered is a table among the outputs.
  std::vector<std::vector<std::string>> rows;
  std::string reason;
  /// Of an IsoDate: the format of each part. `fields` has the parts of one date after another.
  std::vector<std::string> parts;
  int firstYear = 0;  ///< Of an IsoDate without a century: the first of its hundred years.
  Object values;      ///< Of a Boolean or Enum: what the service has for each value of the field.
  std::optional<Value> other;  ///< What it gets for an input that `values` lacks.
  std::string value;           ///< Of a Default. Empty for zero or spaces.

  bool operator==(const Normalisation&) const = default;
};

/// A key, and its place in a request or response, such as `account.charges[0].amount`.
using KeyPaths = std::vector<std::pair<std::string, std::string>>;

/// A key without a path stands at the top, under its own name.
struct ServicePaths {
  KeyPaths request;
  KeyPaths response;

  bool operator==(const ServicePaths&) const = default;
};

/// Sets `suite.normalisations` and `suite.paths`, with the configuration's names resolved against
/// the suite's fields. Throws an InputError with every name that does not fit.
void recordNormalisations(const DecisionConfiguration& configuration, Suite& suite);

/// Why the suite's configuration no longer gives the suite's normalisations and paths. Nothing if
/// it does, or if the suite has no configuration at hand.
std::optional<Diagnostic> checkNormalisations(const Suite& suite,
                                              const std::filesystem::path& suiteFile);

/// One for each tolerance that could hide a whole unit of a field's scale.
std::vector<std::string> warningsOfTolerances(const Suite& suite);

/// What it allows, without its fields and its reason.
std::string meaningOf(const Normalisation& normalisation);
Names namesOf(NormalisationKind any);
Value toValue(const std::vector<Normalisation>& normalisations);

/// A member's name, or a position in a list.
using PathStep = std::variant<std::string, size_t>;
/// Nothing if `path` is malformed.
std::optional<std::vector<PathStep>> stepsOf(std::string_view path);

}  // namespace cobeq::formats
