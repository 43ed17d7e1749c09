#include "strategy/lengthen_files.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

namespace cobeq::search {
namespace {

using program::InstructionId;

/// Of each pattern, `=` is the row once more and `+` is the row with the next key.
constexpr std::array patterns{"=", "+", "==", "=+"};
constexpr uint32_t mostCounted = 3;
constexpr size_t mostRepeaters = 64;
constexpr uint64_t workOfGrowth = 4'000'000;

struct Shoot {
  Input input;
  size_t pattern = 0;
  std::map<InstructionId, uint32_t> counts;
};

std::vector<Shoot> shootsOf(Runner& runner, const Input& input) {
  const Space& space = runner.context().space;
  std::vector<Shoot> shoots;
  std::vector<InstructionId> path;
  const uint64_t steps = runner.run(input).steps;
  for (const Sequence& sequence : space.supplies().sequences) {
    const std::vector<Row> own = rowsIn(sequence, input);
    for (size_t row = 0; sequence.hasLength() && row < std::min<size_t>(own.size(), 4); ++row) {
      for (size_t pattern = 0; pattern < patterns.size(); ++pattern) {
        std::vector<Row> rows = own;
        size_t place = row;
        for (const char kind : std::string_view(patterns.at(pattern)))
          insertRow(rows, ++place, {&input, row, kind == '+'});
        Shoot shoot{withRows(sequence, rows, space.plainInputs().front(), input), pattern};
        runner.settle(shoot.input);
        path.clear();
        const machine::Outcome& outcome = runner.run(shoot.input, {.path = &path});
        if (!outcome.hasAnswer() || outcome.steps <= steps) continue;
        for (const InstructionId id : path)
          shoot.counts[id] = std::min(shoot.counts[id] + 1, mostCounted);
        shoots.push_back(std::move(shoot));
      }
    }
  }
  return shoots;
}

/// One sound sample for each path, as many as the work allows.
std::vector<SampleId> stockOf(const Pool& pool, size_t sequences) {
  std::vector<SampleId> stock;
  std::set<uint64_t> paths;
  for (const SampleId id : pool.samples.ids()) {
    const Sample& sample = pool.samples[id];
    if (sample.grade == Grade::Clean && paths.insert(sample.pathHash).second) stock.push_back(id);
  }
  const size_t most = 8 + workOfGrowth / (pool.meanSteps() * sequences * 20);
  std::vector<SampleId> spread;
  for (size_t at = 0; at < std::min(most, stock.size()); ++at)
    spread.push_back(stock[at * stock.size() / std::min(most, stock.size())]);
  return spread;
}

}  // namespace

void grow(Crew& crew, Pool& pool, const std::vector<bool>& wanted) {
  const size_t sequences = std::ranges::count_if(crew.first().context().space.supplies().sequences,
                                                 &Sequence::hasLength);
  if (sequences == 0) return;
  const std::vector<SampleId> stock = stockOf(pool, sequences);
  std::vector<std::vector<Shoot>> shoots(stock.size());
  crew.forEach(stock.size(), [&](size_t at, Runner& runner) {
    shoots[at] = shootsOf(runner, pool.samples[stock[at]].input);
  });
  std::set<std::tuple<InstructionId, uint32_t, size_t>> seen;
  for (const std::vector<Shoot>& some : shoots) {
    for (const Shoot& shoot : some) {
      bool isNew = false;
      for (const auto& [id, count] : shoot.counts)
        isNew = (count > 1 && seen.emplace(id, count, shoot.pattern).second) || isNew;
      if (!isNew) continue;
      const SampleId sample = pool.add(crew.first().survey(shoot.input, wanted));
      for (const auto& [id, count] : shoot.counts) {
        if (count > 1 && pool.repeaters[id].size() < mostRepeaters)
          pool.repeaters[id].push_back(sample);
      }
    }
  }
}

}  // namespace cobeq::search
