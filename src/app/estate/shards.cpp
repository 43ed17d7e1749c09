#include "shards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::estate {

Shard parseShard(const std::optional<std::string>& text) {
  if (!text) return {};
  const std::vector<std::string> parts = split(*text, "/");
  const size_t number = parseInteger<size_t>(parts.front()).value_or(0);
  const size_t count = parts.size() == 2 ? parseInteger<size_t>(parts.back()).value_or(0) : 0;
  if (number == 0 || number > count) {
    throw InputError({}, fmt::format("--shard cannot be `{}`", *text),
                     "write I/N with I from 1 to N, such as 2/8");
  }
  return {number - 1, count};
}

uint64_t weightOf(const std::filesystem::path& file) {
  std::error_code error;
  const uint64_t size = std::filesystem::file_size(file, error);
  return error ? 1 : size + 1;
}

std::vector<size_t> shareOf(std::span<const std::filesystem::path> files, Shard shard) {
  const std::vector<uint64_t> weights = mapped(files, weightOf);
  std::vector<size_t> heaviestFirst(files.size());
  std::iota(heaviestFirst.begin(), heaviestFirst.end(), 0);
  std::ranges::stable_sort(heaviestFirst, std::greater(), [&](size_t at) { return weights[at]; });
  std::vector<uint64_t> loads(std::min(shard.count, files.size()));
  std::vector<size_t> own;
  for (const size_t at : heaviestFirst) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += weights[at];
    if (static_cast<size_t>(lightest - loads.begin()) == shard.index) own.push_back(at);
  }
  std::ranges::sort(own);
  return own;
}

}  // namespace cobeq::estate
