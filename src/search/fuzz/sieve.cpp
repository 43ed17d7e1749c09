#include "fuzz/sieve.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "cobeq/base/mixed.hpp"

namespace cobeq::search {
namespace {

/// The model makes so many inputs in about the time that a job takes to start.
constexpr size_t triesForEach = 30;

uint64_t outcomeOf(const Gauge& test) { return mixed(mixed(1, test.at.index), test.holds ? 1 : 0); }

/// Nothing unless it tests two numbers that are at most one unit apart.
std::optional<uint64_t> boundarySideOf(const Gauge& gauge) {
  if (gauge.kind != Gauge::Kind::Numbers || std::abs(gauge.left - gauge.right) > 1)
    return std::nullopt;
  return mixed(outcomeOf(gauge), gauge.left - gauge.right + 1);
}

std::set<uint64_t> boundarySidesOf(const CaseRun& run) {
  std::set<uint64_t> sides;
  for (const Gauge& gauge : run.gauges) {
    if (const std::optional<uint64_t> side = boundarySideOf(gauge)) sides.insert(*side);
  }
  return sides;
}

/// The outcomes that have come before the run was on the side, and those that came more than once.
std::set<uint64_t> pastOf(const CaseRun& run, uint64_t side) {
  std::set<uint64_t> earlier;
  std::set<uint64_t> past;
  for (const Gauge& gauge : run.gauges) {
    if (gauge.kind == Gauge::Kind::Store) continue;
    const uint64_t outcome = mixed(side, outcomeOf(gauge));
    if (!earlier.insert(outcome).second) earlier.insert(mixed(outcome, 2));
    if (boundarySideOf(gauge) == side) past = earlier;
  }
  return past;
}

}  // namespace

Sieve::Sieve(FreshInputs& inputs) : inputs_(inputs) {
  for (const Seed* seed : inputs.seeds()) {
    for (const uint64_t side : boundarySidesOf(seed->run)) sides_[side].seeds.push_back(seed);
  }
}

std::optional<FreshInput> Sieve::next() {
  if (sides_.empty()) return inputs_.next();
  const auto chosen =
      std::ranges::min_element(sides_, {}, [](const auto& one) { return one.second.sent; });
  Side& side = chosen->second;
  std::optional<FreshInput> best;
  CaseRun bestRun;
  double most = -1;
  for (size_t tries = 0; tries < triesForEach; ++tries) {
    std::optional<FreshInput> fresh =
        inputs_.crowded(*side.seeds[side.turns++ % side.seeds.size()]);
    const std::optional<Parent>& made = inputs_.last();
    if (!fresh || !made) continue;
    double worth = 0;
    for (const uint64_t one : pastOf(made->run, chosen->first))
      worth += std::ldexp(1, -pasts_[one]);
    if (worth > most)
      std::tie(best, bestRun, most) = std::tuple(std::move(fresh), made->run, worth);
  }
  for (const uint64_t one : pastOf(bestRun, chosen->first)) ++pasts_[one];
  std::set<uint64_t> sides = boundarySidesOf(bestRun);
  sides.insert(chosen->first);
  for (auto& [key, one] : sides_) one.sent += sides.count(key);
  return best ? std::move(best) : inputs_.next();
}

}  // namespace cobeq::search
