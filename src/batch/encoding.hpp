// A record's bytes between the program's code page and a file's encoding.
#pragma once

#include <array>
#include <optional>

#include "cobeq/batch/files.hpp"

namespace cobeq::batch {

/// Why a record cannot be put into a form, or taken from it. The readers and writers catch it.
struct Misfit {
  std::string why;
};

/// In any form but CSV, a relative file cannot hold such a record.
inline bool looksLikeEmptySlot(storage::ByteView bytes) {
  return bytes.find_first_not_of('\0') == storage::ByteView::npos;
}

/// The record's own layout, or else those that its bytes fit best.
std::vector<const analysis::Layout*> likeliestLayoutsOf(const program::Program& program,
                                                        const analysis::Shape& shape,
                                                        const analysis::Buffer& record);
/// Throws a Misfit if the layouts differ in which bytes are characters.
void requireSameText(const program::Program& program, const analysis::Layout& one,
                     const analysis::Layout& other);

/// Packed, binary and floating-point numbers stay as they are, and so does HIGH-VALUE.
class Recoder {
 public:
  Recoder(const analysis::Decision& decision, const JobFile& file);

  /// Each throws a Misfit if the other side lacks a character, or if the result would rest on a
  /// guess at the record's layout.
  storage::Bytes toFile(const analysis::Buffer& record) const;
  /// By the layout `likely`, or else by the one that leaves the fewest invalid values.
  analysis::Buffer fromFile(storage::Bytes bytes, std::optional<uint32_t> likely) const;

 private:
  /// The byte for each byte, or -1.
  using Table = std::array<int, 256>;
  struct Way {
    Table text;
    Table signs;  ///< For the digit that carries a zoned number's sign.
  };

  std::optional<storage::Bytes> recoded(storage::ByteView bytes, const analysis::Layout* layout,
                                        const Way& way) const;
  void refuseHiddenText(storage::ByteView own, const analysis::Layout& layout) const;

  const analysis::Decision& decision_;
  const analysis::Shape* shape_;
  bool isSame_;
  /// Text fields of the record that the program names, and that no layout has.
  std::vector<const program::Place*> hiddenTexts_;
  Way out_{};
  Way in_{};
};

}  // namespace cobeq::batch
