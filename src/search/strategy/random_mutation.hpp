// Changes to an input that need no solver: values borrowed from other inputs, the program's own
// literals, other magnitudes, and rows put in, taken out or spliced from another tape.
#pragma once

#include "strategy/moves.hpp"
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

  void addDonors(std::span<const SampleId> more) {
    donors_.insert(donors_.end(), more.begin(), more.end());
  }
  /// Half of the changes are then to the inputs that the first of the moves are about.
  void focusOn(const Moves& moves) { focus_ = moves.slots(size_t{3} << below(4)); }

  /// Likewise to those that the site has read in the last visit that `findsSlots`.
  void focusOnSite();

  /// Changes what the scout's last run that `findsSlots` had.
  Input mutated(Input input);
  const Input& anySample() {
    return scout_.pool().samples[SampleId(below(scout_.pool().samples.size()))].input;
  }
  /// With the first two rows swapped, if a table is in focus.
  std::optional<Input> inSecondRow(Input input);
  void change(Input& input, SlotAt at);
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
  void swapRows(Input& input, std::optional<SlotAt> chosen);
  void rearrange(Input& input, const Input& donor);
  Integer otherNumber(const Slot& slot, int64_t value);
  int64_t otherDate(int64_t value);
  storage::Bytes anyWord(size_t room);
  bool changeCharacters(Input& input, SlotAt at);
  bool mendDate(std::vector<int64_t>& bytes);
  void changeText(const Slot& slot, std::vector<int64_t>& bytes);

  Scout& scout_;
  const Context& context_;
  const Space& space_;
  program::InstructionId site_;
  std::vector<SampleId> donors_;
  std::vector<SlotAt> focus_;
  std::vector<int64_t> values_;
};

}  // namespace cobeq::search
