// From a fixture's values to a service's own dates, booleans, enums and absent keys, and back.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/formats/suite.hpp"
#include "cobeq/target/answer.hpp"

namespace cobeq::target {

/// One key of a service, and the fields that it stands for.
struct MappedKey {
  std::string key;  ///< In a record or call it starts as the keys of `recordFields` do.
  std::vector<formats::FieldRecord> fields;
  const formats::Normalisation* form = nullptr;  ///< Null if it has only a default.
  formats::List defaults;                        ///< One for each field, or none.
  bool isInRecord = false;
};

/// What a service has for some of a fixture's values.
struct MappedValue {
  const MappedKey* key = nullptr;
  std::optional<formats::Value> value;  ///< Nothing if it is left out.
  bool isStray = false;                 ///< It is no date, or none of the listed values.
};

/// A suite's mappings. An answer is read as one value of each field, so that no answer can pass
/// for two. The suite must outlive this.
class Mappings {
 public:
  explicit Mappings(const formats::Suite& suite);

  std::span<const MappedKey> keys() const { return keys_; }

  /// A value that its mapping has no form for goes as it is.
  formats::Object toService(const formats::Object& given) const;
  /// An answer that would pass.
  formats::Object expectedOfService(const formats::Object& expect) const;
  /// What stands for no value of its field becomes `{"unmapped": ...}`, which equals none.
  formats::Object fromService(formats::Object answer) const;
  Answer fromService(Answer answer) const;
  /// The same for a row of CSV, which has only text for a boolean and for an absent key.
  formats::Object fromCells(formats::Object cells) const;

  /// Of a fixture's `given` or `expect`.
  std::vector<MappedValue> valuesIn(const formats::Object& values) const;

 private:
  formats::Object translated(formats::Object values, bool isGiven,
                             std::vector<MappedValue>& seen) const;

  std::vector<MappedKey> keys_;
};

/// For the evidence of a run: which fixtures have values that the mappings have no form for.
std::vector<std::string> notesOnStrayValues(const formats::Suite& suite);

}  // namespace cobeq::target
