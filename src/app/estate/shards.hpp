// Which share of the work is one of several runs'.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cobeq::estate {

struct Shard {
  size_t index = 0;  ///< From 0.
  size_t count = 1;
};

/// Without `text`, the only one. Throws an InputError unless it is `I/N` with I from 1 to N.
Shard parseShard(const std::optional<std::string>& text);

/// The places in `files` of the shard's own, in order. They depend on the files' sizes and order
/// alone, so that shards agree without speaking to each other.
std::vector<size_t> shareOf(std::span<const std::filesystem::path> files, Shard shard);

/// At least 1, also for a file that is not there.
uint64_t weightOf(const std::filesystem::path& file);

}  // namespace cobeq::estate
