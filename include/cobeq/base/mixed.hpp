// Hashes of machine words, for tables and comparisons within one process.
#pragma once

#include <cstdint>

namespace cobeq {

/// The hash with one more word. Each bit of the result depends on all the bits of both.
constexpr uint64_t mixed(uint64_t hash, uint64_t word) {
  hash = (hash + 0x632BE59BD9B4E019U) * 0x9E3779B97F4A7C15U;
  hash = (hash ^ hash >> 32 ^ word) * 0xD6E8FEB86659FD93U;
  return hash ^ hash >> 32;
}

}  // namespace cobeq
