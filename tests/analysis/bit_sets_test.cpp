#include "cobeq/analysis/bit_sets.hpp"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace cobeq::analysis {
namespace {

constexpr size_t universe = 1500;
using Plain = std::bitset<universe>;

Plain plainOf(const std::vector<Span>& spans) {
  Plain plain;
  for (const Span span : spans) {
    for (uint64_t at = span.from; at < span.to; ++at) plain.set(at);
  }
  return plain;
}

TEST(BitSets, AgreeWithPlainOnes) {
  std::mt19937 random(1);
  BitSets sets(universe);
  std::vector<std::pair<Set, Plain>> known{{0, {}}};
  for (int round = 0; round < 3000; ++round) {
    const auto [a, plainA] = known[random() % known.size()];
    const auto [b, plainB] = known[random() % known.size()];
    std::vector<Span> spans;
    const uint64_t step = uint64_t{4} << random() % 9;
    for (uint64_t at = random() % universe; at < universe; at = spans.back().to + random() % step) {
      spans.push_back({at, std::min(universe, at + random() % step)});
    }
    const std::pair<Set, Plain> results[] = {{sets.ofAll(spans), plainOf(spans)},
                                             {sets.unite(a, b), plainA | plainB},
                                             {sets.intersect(a, b), plainA & plainB},
                                             {sets.subtract(a, b), plainA & ~plainB}};
    const auto& [set, plain] = results[round % 4];
    ASSERT_EQ(plainOf(sets.runs(set, {0, universe})), plain);
    ASSERT_EQ(sets.isSubset(a, b), (plainA & ~plainB).none());
    ASSERT_TRUE(round % 4 == 0 || plain != plainA || set == a);
    known.emplace_back(set, plain);
  }
}

}  // namespace
}  // namespace cobeq::analysis
