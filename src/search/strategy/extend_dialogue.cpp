#include "strategy/extend_dialogue.hpp"

#include <algorithm>

#include "strategy/random_mutation.hpp"
#include "strategy/tidy.hpp"

namespace cobeq::search {
namespace {

class Extension {
 public:
  Extension(Scout& scout, GoalId rule)
      : scout_(scout),
        runner_(scout.runner()),
        context_(runner_.context()),
        site_(context_.plan.goals[rule].site),
        mutator_(scout, site_, {}) {
    const Pool& pool = scout.pool();
    constexpr int runsOfTidying = 12;
    const Input& witness = pool.samples[pool.progress[rule].witness].input;
    const Duty duty{rule};
    const Input start = tidied(runner_, witness, {&duty, 1}, runsOfTidying);
    take(scout.visit(start, {.keeps = start != witness, .findsSlots = true}));
    moveTo(runner_.coverage().firstStepAt(site_));
  }

  void run(uint64_t work) {
    for (const uint64_t end = runner_.work() + work; prompt_ && runner_.work() < end;) {
      const Ask prompt = *prompt_;
      Probe probe = scout_.visit(withReply(prompt), {.findsSlots = true});
      if (probe.grade > Grade::Worst || runner_.coverage().visits().size() <= visited_) continue;
      // A refusal also makes more run, so half of the time other replies are tried in its place.
      if (scout_.below(2) == 0) continue;
      take(std::move(probe));
      moveTo(prompt.step);
    }
  }

 private:
  void take(Probe probe) {
    input_ = std::move(probe.input);
    visited_ = runner_.coverage().visits().size();
    asks_ = scout_.asks();
    slots_ = scout_.slots();
  }

  /// To the first prompt after that step.
  void moveTo(uint32_t step) {
    const auto next = std::ranges::find_if(asks_, [&](const Ask& ask) {
      const Stream& stream = context_.space.streams()[ask.stream];
      return ask.step > step && (stream.isTerminal || context_.tails.isEndless(ask.stream));
    });
    prompt_ = next == asks_.end() ? std::nullopt : std::optional(*next);
  }

  Input withReply(const Ask& prompt) {
    Input input = input_;
    context_.tails.keepUntil(context_.space.streams(), asks_, prompt.step, input);
    input.insertRows(context_.space.streams()[prompt.stream], prompt.row, 1, {});
    std::vector<SlotAt> own;
    std::ranges::copy_if(slots_, std::back_inserter(own), [&](SlotAt at) {
      return at.slot->stream == prompt.stream && at.row == prompt.row;
    });
    for (size_t changes = own.empty() ? 0 : 1 + scout_.below(std::min<size_t>(own.size(), 3));
         changes > 0; --changes)
      mutator_.change(input, own[scout_.below(own.size())]);
    return input;
  }

  Scout& scout_;
  Runner& runner_;
  const Context& context_;
  program::InstructionId site_;
  RandomMutator mutator_;
  // Of the best run so far.
  Input input_;
  size_t visited_ = 0;
  std::vector<Ask> asks_;
  std::vector<SlotAt> slots_;
  std::optional<Ask> prompt_;
};

}  // namespace

void extendDialogue(Scout& scout, GoalId rule, uint64_t work) { Extension(scout, rule).run(work); }

}  // namespace cobeq::search
