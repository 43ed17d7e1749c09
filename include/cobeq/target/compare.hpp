// Exact comparison of an answer with what a fixture expects.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/decimal.hpp"
#include "cobeq/formats/evidence.hpp"

namespace cobeq::target {

/// Whether each key of `fields` and `recordFields` is a number or text. One that is not here is
/// judged by its values' forms.
struct FieldKinds : std::map<std::string, formats::FieldKind, std::less<>> {
  using map::map;

  std::set<std::string, std::less<>> keys;   ///< The fields of primary keys, and their owners.
  std::set<std::string, std::less<>> times;  ///< The TIME and TIMESTAMP columns.
};

FieldKinds kindsOf(const formats::Suite& suite);

/// It starts with `$`, and is none of the keys that do so in `given` or `expect`.
bool isUnknownAnswerKey(std::string_view key);

/// Nothing unless it is a JSON number, or a string that spells one.
std::optional<Decimal> decimalOf(const formats::Value& value);

/// The records of `file` under the key `$files`, `$tables` or `$written`.
const formats::List& recordsOf(const formats::Object& values, std::string_view key,
                               std::string_view file);

/// Those that a fixture starts with, under `$files` or `$tables`. Any one of its calls may give
/// them.
const formats::List& givenRecordsOf(const formats::Object& given, std::string_view key,
                                    std::string_view file);

/// For a key that the suite does not describe. A string counts as a number only against a JSON
/// number, and only if a suite would write that number so: "12.00", but not "007".
formats::FieldKind kindByForm(const formats::Value& expected, const formats::Value& actual);

using Normalisations = std::span<const formats::Normalisation>;

/// Trailing spaces are ignored, and nothing else. The legacy program is always held to this.
Normalisations defaultNormalisations();

/// Empty if `answer` passes. A number equals any JSON number or string that spells the same
/// decimal; text equals a string but for trailing spaces; `{"hex": ...}` equals the same bytes; and
/// `$` keys are compared by structure. A missing key differs, and so does an `$error`, an unknown
/// `$` key, or an abend, displayed line, written record, call, option or return code that is not
/// expected, whatever its shape. Other keys that `expect` lacks, and such members of a record or
/// call, are not compared. A table's rows, and a keyed file's final records, may be in any order.
std::vector<formats::Difference> compare(const formats::Object& expect,
                                         const formats::Object& answer, const FieldKinds& kinds,
                                         Normalisations normalisations = defaultNormalisations());

/// For what an implementation answers to `given`. Also different are a changed file or table
/// that the program does not update, and a record's `$` key or FILLER that `expect` lacks.
std::vector<formats::Difference> compareAnswer(
    const formats::Object& given, const formats::Object& expect, const formats::Object& answer,
    const FieldKinds& kinds, Normalisations normalisations = defaultNormalisations());

/// For an answer that is keyed as `expect` is. A member of a record or call that `expect` lacks
/// differs too, unless `unset` has its path.
std::vector<formats::Difference> compareStrictly(
    const formats::Object& expect, const formats::Object& answer, const FieldKinds& kinds,
    std::span<const std::string> unset, Normalisations normalisations = defaultNormalisations());

/// The normalisations leave out all of `expect`, so that any answer would pass.
bool comparesNothing(const formats::Object& expect, Normalisations normalisations);

/// The start of a value's JSON, for a message.
std::string excerptOf(const formats::Value& value);

/// On one line: `fee: expected "18.00", got 0`.
std::string describe(const formats::Difference& difference);

}  // namespace cobeq::target
