// Changes to an input that need no solver: values borrowed from other inputs, and small steps.
// They cost a concrete run each, and find what no term reaches, such as a total of many IFs.
#pragma once

#include <random>

#include "schedule/pool.hpp"

namespace cobeq::search {

class RandomMutator {
 public:
  /// `donors` are the samples nearest to the goal. The rest of the pool gives values too.
  RandomMutator(Runner& runner, const Pool& pool, std::vector<SampleId> donors, uint32_t seed)
      : runner_(runner),
        context_(runner.context()),
        pool_(pool),
        donors_(std::move(donors)),
        random_(seed + 1) {}

  /// Later changes go to what a run of this input has.
  void focus(const Input& input) { slots_ = runner_.slotsInUse(input); }
  Input shuffled(Input input);
  const Input& anySample() { return pool_.samples[SampleId(below(pool_.samples.size()))].input; }

 private:
  size_t below(size_t count) { return random_() % count; }
  void borrow(Input& input, const Input& donor, size_t most);
  void borrowRow(Input& input);
  void step(Input& input);
  void rearrange(Input& input, const Input& donor);

  Runner& runner_;
  const Context& context_;
  std::vector<const Slot*> slots_;
  const Pool& pool_;
  std::vector<SampleId> donors_;
  std::mt19937 random_;
  std::vector<const Slot*> differing_;
};

}  // namespace cobeq::search
