// The ways in which a target's answer may differ from `expect`, and where a service keeps its keys.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cobeq::formats {

enum class NormalisationKind : uint8_t {
  TrailingSpaces,
  Date,
  NullIsBlank,
  Mask,
  Unordered,
  Tolerance,
  FinalState,
};

inline constexpr std::string_view everyField = "*";

struct Normalisation {
  NormalisationKind kind = NormalisationKind::TrailingSpaces;
  /// Keys of the suite's `fields` and `recordFields`, names of files, `$` keys, or `everyField`.
  std::vector<std::string> fields{std::string(everyField)};
  std::string format;  ///< Of a Date.
  std::string within;  ///< Of a Tolerance: a decimal.
  /// What tells the entries of an Unordered list apart: members, or keys of the first of `rows`.
  std::vector<std::string> key;
  /// The keys of each row, if what is Unordered is a table among the outputs.
  std::vector<std::vector<std::string>> rows;
  std::string reason;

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

}  // namespace cobeq::formats
