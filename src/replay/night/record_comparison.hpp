// How two records of one file differ, field by field.
#pragma once

#include "cobeq/target/compare.hpp"
#include "night/spool.hpp"

namespace cobeq::replay {

/// Bytes that nothing has set in the expected record are not compared.
class RecordComparison {
 public:
  /// Without a `file`, the records are displayed lines. All must outlive it.
  RecordComparison(const analysis::Decision& decision, const batch::JobFile* file,
                   const target::FieldKinds& kinds, target::Normalisations normalisations);

  /// Fills a record that is short only since its end is blank.
  void pad(NightRecord& record) const;
  /// Quick, and true only if there are no `differences`.
  bool agree(const NightRecord& expected, const NightRecord& actual) const;
  /// `number` counts from 1, and goes into the paths.
  std::vector<formats::Difference> differences(const NightRecord& expected,
                                               const NightRecord& actual, uint64_t number) const;

  /// `$written.REJECT-FILE[2]`.
  std::string pathOf(uint64_t number) const;
  /// Its fields in the layout of `like`, or its text.
  formats::Value valueOf(const NightRecord& record, const NightRecord& like) const;
  /// The fields of its key, or else its first field.
  formats::Object identityOf(const NightRecord& record) const;
  /// The rule that holds the statement which wrote it; empty if there is none.
  std::string ruleOf(const NightRecord& record) const;

  /// Whether the records are matched by `keyOf`, and not by their order.
  bool goesByKey() const { return isKeyed_ || unordered_ != nullptr; }
  bool hasUniqueKeys() const { return isKeyed_; }
  std::string keyOf(const NightRecord& record) const;

 private:
  /// A part of a layout, or bytes that no part has.
  struct Stretch {
    uint32_t offset = 0;
    uint32_t size = 0;
    const analysis::Part* part = nullptr;
    std::string key;
    bool isMasked = false;
  };
  using Stretches = std::vector<Stretch>;

  Stretches stretchesIn(const analysis::Layout& layout) const;
  /// Empty for a record that is one text.
  const Stretches& stretchesOf(const NightRecord& record) const;
  formats::Value valueIn(const Stretch& stretch, storage::ByteView bytes) const;
  formats::Value textOf(storage::ByteView bytes) const;
  formats::Object answerWith(formats::Value record) const;

  const analysis::Decision& decision_;
  const batch::JobFile* file_;
  const target::FieldKinds& kinds_;
  target::Normalisations normalisations_;
  const analysis::Shape* shape_ = nullptr;
  storage::CodePage codePage_;
  std::vector<Stretches> layouts_;
  const formats::Normalisation* unordered_ = nullptr;
  const program::Place* key_ = nullptr;
  bool isKeyed_ = false;
};

}  // namespace cobeq::replay
