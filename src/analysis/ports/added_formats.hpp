// The formats that fields need and that no item has.
#pragma once

#include <cstdint>
#include <map>

#include "cobeq/front/program/program.hpp"

namespace cobeq::analysis {

/// Each is added to the program once.
class AddedFormats {
 public:
  explicit AddedFormats(program::Program& program) : program_(program) {}

  program::FormatId text(uint32_t size) {
    program::FormatId& format = bySize_[size];
    if (!format) format = program_.formats.add(storage::textFormat(size));
    return format;
  }

  /// Signed and packed, with 15 digits before the point.
  program::FormatId number(int scale) {
    program::FormatId& format = byScale_[scale];
    if (format) return format;
    const std::string decimals = scale > 0 ? "V" + std::string(scale, '9') : "";
    const storage::Clauses clauses{"S9(15)" + decimals, storage::Usage::Packed};
    format = program_.formats.add(std::get<0>(storage::makeFormat(clauses, program_.dialect())));
    return format;
  }

 private:
  program::Program& program_;
  std::map<uint32_t, program::FormatId> bySize_;
  std::map<int, program::FormatId> byScale_;
};

}  // namespace cobeq::analysis
