// Which fields of a layout's REDEFINES a reconciliation compares, and which differences count.
#pragma once

#include <span>
#include <vector>

#include "cobeq/formats/evidence.hpp"
#include "records/records.hpp"

namespace cobeq::replay {

/// What a reconciliation makes of a field. The user has ignored or masked one that is `Waived`.
enum class Scrutiny : uint8_t { None, Waived, Loose, Exact };

struct ViewChoice {
  bool isCompared = false;
  /// The exactly compared fields that have all its bytes between them; else empty.
  std::vector<size_t> under;
};

/// `earlier` has one for each field before `field`, which is of a view. No byte that a view names
/// is left out, unless the view only respells what is not compared exactly.
ViewChoice choiceOfView(const RecordLayout& layout, size_t field, std::span<const Scrutiny> earlier,
                        bool isInNewFile);

/// Whether a field of a REDEFINES has a byte of `field`, as such a field itself has.
bool isInView(const RecordLayout& layout, size_t field);

/// Tells the differences that come only of reading a record as one of another type.
class RecordTypes {
 public:
  /// A compared field, and its place among the fields of each layout.
  struct Shared {
    size_t legacy = 0;
    size_t actual = 0;
    bool isExact = false;
  };

  /// Both files are laid out.
  RecordTypes(const Reading& legacy, const Reading& actual, std::map<std::string, Shared> fields);

  /// `values` are the legacy record's. `legacy` and `actual` have their layouts' sizes.
  void dropMisreadings(std::vector<formats::Difference>& differences, const formats::Object& values,
                       std::string_view legacy, std::string_view actual) const;

 private:
  /// What a field's bytes are in the legacy record, from the least telling to the most.
  enum class Content : uint8_t { Invalid, Characters, Coded };
  /// For each byte, the most telling of the fields that have it and are equal.
  using Agreement = std::vector<std::optional<Content>>;

  Content contentOf(size_t field, const formats::Value& value, std::string_view legacy) const;
  /// Nearly any bytes are a binary or floating-point number, so printable ones are more likely
  /// text.
  bool mayBeText(size_t field, std::string_view legacy) const;
  bool isMisreading(const Shared& field, Content content, const Agreement& agreement,
                    std::string_view legacy, std::string_view actual) const;

  const RecordLayout& legacy_;
  const RecordLayout& actual_;
  storage::CodePage legacyPage_;
  storage::CodePage actualPage_;
  std::map<std::string, Shared> fields_;
};

}  // namespace cobeq::replay
