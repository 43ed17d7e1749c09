// Changes to an input that need no solver: values borrowed from other inputs, the program's own
// literals, other magnitudes, and rows put in, taken out or spliced from another tape.
#pragma once

#include "strategy/scout.hpp"

namespace cobeq::search {

class RandomMutator {
 public:
  /// `donors` are the samples nearest to the site. The rest of the pool gives values too.
  RandomMutator(Scout& scout, program::InstructionId site, std::vector<SampleId> donors)
      : scout_(scout),
        context_(scout.runner().context()),
        space_(context_.space),
        site_(site),
        donors_(std::move(donors)) {}

  /// Changes what the scout's last run that `findsSlots` had.
  Input mutated(Input input);
  const Input& anySample() {
    return scout_.pool().samples[SampleId(below(scout_.pool().samples.size()))].input;
  }
  /// Mostly one that some input has changed, since that has mattered before.
  std::optional<SlotAt> anySlot(const Input& input);

 private:
  size_t below(size_t count) { return scout_.below(count); }
  const Input& anyDonor();
  template <class Entry>
  const Entry& anyLiteral(const std::vector<Entry>& entries);
  void borrow(Input& input, const Input& donor, size_t most);
  void splice(Input& input, const Input& donor);
  void borrowRow(Input& input);
  void rearrange(Input& input, const Input& donor);
  void change(Input& input, SlotAt at);
  Integer otherNumber(const Slot& slot, int64_t value);
  int64_t otherDate(int64_t value);
  void changeText(const Slot& slot, std::vector<int64_t>& bytes);

  Scout& scout_;
  const Context& context_;
  const Space& space_;
  program::InstructionId site_;
  std::vector<SampleId> donors_;
  std::vector<int64_t> values_;
};

}  // namespace cobeq::search
