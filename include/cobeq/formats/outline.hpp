// What a version of the source says, without its layout, so that a later version can be compared.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cobeq::formats {

enum class PartKind : uint8_t { Heading, Record, Table, Paragraph };

/// A piece of a program whose position among the others says nothing.
struct OutlinePart {
  PartKind kind = PartKind::Heading;
  std::string program;
  std::string section;  ///< Of the data division or the procedure division.
  std::string name;
  /// Its entries, rows, or statements and arms, as normalised text. Each has one leading space for
  /// each line that it is nested in.
  std::vector<std::string> lines;

  bool operator==(const OutlinePart&) const = default;
};

using Outline = std::vector<OutlinePart>;

}  // namespace cobeq::formats
