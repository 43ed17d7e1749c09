// The pointers in a record, and how a request sends what they lead to.
#pragma once

#include <cstdint>
#include <vector>

#include "cobeq/front/program/request.hpp"

namespace cobeq::program {

struct PointerAt {
  ItemId item;
  uint32_t offset = 0;         ///< From the start of the item that was searched.
  std::vector<uint32_t> rows;  ///< From 1, in each table inside that item.
};

/// The item itself if it is a pointer, and else each pointer in it, in each row.
std::vector<PointerAt> pointersIn(const Program& program, ItemId item);

/// Its `indicator` is a pointer that the request sends. Its `value` is sent too if the pointer
/// leads to it. The last such parameter of each pointer has no value: a run that gets to it with a
/// pointer that leads elsewhere cannot say what was sent.
inline bool followsPointer(const Program& program, const Parameter& parameter) {
  return parameter.indicator &&
         program.formatOf(parameter.indicator).category == storage::Category::Pointer;
}

}  // namespace cobeq::program
