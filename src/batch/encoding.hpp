// A record's bytes between the program's code page and a file's encoding.
#pragma once

#include <array>
#include <optional>

#include "cobeq/batch/files.hpp"

namespace cobeq::batch {

/// Packed, binary and floating-point numbers stay as they are, and so does HIGH-VALUE.
class Recoder {
 public:
  Recoder(const analysis::Decision& decision, const JobFile& file);

  /// Each gives nothing if the other side lacks a character.
  std::optional<storage::Bytes> toFile(const analysis::Buffer& record) const;
  /// By the layout `likely`, or else by the one that leaves the fewest invalid values.
  std::optional<storage::Bytes> fromFile(storage::Bytes bytes,
                                         std::optional<uint32_t> likely) const;

 private:
  /// The byte for each byte, or -1.
  using Table = std::array<int, 256>;
  struct Way {
    Table text;
    Table signs;  ///< For the digit that carries a zoned number's sign.
  };

  std::optional<storage::Bytes> recoded(storage::ByteView bytes, const analysis::Layout* layout,
                                        const Way& way) const;

  const analysis::Decision& decision_;
  const analysis::Shape* shape_;
  bool isSame_;
  Way out_{};
  Way in_{};
};

}  // namespace cobeq::batch
