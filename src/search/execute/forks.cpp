// Tries faults on a run: each is forked from a snapshot, at the step where it changes the state.
#include <algorithm>
#include <queue>

#include "cobeq/base/mixed.hpp"
#include "execute/runner.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

bool onlyComputes(const program::Operation& operation) {
  return std::visit(
      []<class Kind>(const Kind&) {
        using namespace program;
        return std::is_same_v<Kind, Move> || std::is_same_v<Kind, Compute> ||
               std::is_same_v<Kind, Branch> || std::is_same_v<Kind, Fill> ||
               std::is_same_v<Kind, String> || std::is_same_v<Kind, Unstring> ||
               std::is_same_v<Kind, Inspect>;
      },
      operation);
}

}  // namespace

/// While it lives, the runner's program has the goal's edit.
class Runner::Editing {
 public:
  Editing(Runner& runner, GoalId goal)
      : machine_(runner.machine_), applied_(runner.program_, runner.editOf(goal)) {
    machine_.setEdited(runner.context_.plan.goals[goal].edited);
  }
  ~Editing() { machine_.setEdited({}); }
  Editing(const Editing&) = delete;
  Editing& operator=(const Editing&) = delete;

 private:
  machine::Machine& machine_;
  analysis::AppliedEdit applied_;
};

class Runner::Forks {
 public:
  /// The runner's machine holds the end of the survey.
  Forks(Runner& runner, std::span<Trial> trials)
      : runner_(runner),
        context_(runner.context_),
        machine_(runner.machine_),
        input_(runner.survey_.input),
        trials_(trials),
        digests_(trials.size()),
        steps_(runner.survey_.outcome.steps),
        fingerprint_(machine_.fingerprint()) {
    // A fault meets the records and replies that the fixture will have, and no others.
    if (!context_.space.supplies().isEmpty && runner.world_.pinned() == nullptr) {
      staged_ = std::make_shared<analysis::Staged>(runner.world_.staged(machine_));
      runner.work_ += 2 * runner.world_.work();
    }
    if (std::ranges::any_of(trials, &Trial::isOnce)) outputs_ = hashesOfOutputs();
    if (context_.normalised.blurs()) answer_ = machine::answerOf(machine_).expect;
  }

  void run() {
    std::vector<size_t> whole;
    for (size_t at = 0; at < trials_.size(); ++at) {
      if (trials_[at].patch != nullptr || needsWholeRun(goalOf(at))) {
        whole.push_back(at);
      } else if (const uint32_t step = firstStepOf(at); step != Coverage::never) {
        due_.emplace(step, at);
      }
    }
    for (const size_t at : whole) runWhole(at);
    const bool hasForks = !due_.empty();
    if (hasForks) forkAll();
    if (std::ranges::none_of(digests_, &std::optional<uint64_t>::has_value)) return;
    if (!hasForks) start();
    const uint64_t before = machine_.outcome().steps;
    runner_.work_ +=
        machine_.finish({.stepLimit = steps_}).steps - before + 2 * runner_.world_.work();
    const uint64_t digest = machine_.digest();
    for (size_t at = 0; at < trials_.size(); ++at)
      trials_[at].shows = digests_[at].value_or(digest) != digest;
  }

 private:
  /// A step, and the trial that is to be looked at before it.
  using Due = std::pair<uint32_t, size_t>;

  const Goal& goalOf(size_t trial) const { return context_.plan.goals[trials_[trial].goal]; }

  using Hashes = std::array<uint64_t, 63>;

  Hashes hashesOfOutputs() const {
    Hashes hashes{};
    const std::vector<analysis::Field>& outputs = context_.decision.interface.outputs;
    for (size_t at = 0; at < outputs.size(); ++at) {
      uint64_t& hash = hashes[at * hashes.size() / outputs.size()];
      hash = mixed(hash, std::hash<storage::ByteView>()(machine_.bytesOf(outputs[at])));
    }
    return hashes;
  }

  /// The last bit stands for all effects.
  uint64_t changedOutputs() const {
    const Hashes hashes = hashesOfOutputs();
    uint64_t changed = 0;
    for (size_t at = 0; at < hashes.size(); ++at)
      changed |= static_cast<uint64_t>(hashes[at] != outputs_[at]) << at;
    return changed != 0 ? changed : uint64_t{1} << hashes.size();
  }

  bool needsWholeRun(const Goal& goal) const {
    return goal.fault == Fault::PlainInput ||
           (goal.edit && (!goal.edit->patches.empty() || runner_.pinnedSequence() != nullptr));
  }

  uint32_t firstStepOf(size_t trial) const {
    const Goal& goal = goalOf(trial);
    if (goal.fault == Fault::OtherArm) return std::max(trials_[trial].step, 1U) - 1;
    if (!goal.edit) return trials_[trial].step;
    uint32_t first = Coverage::never;
    for (const InstructionId id : goal.edited)
      first = std::min(first, runner_.coverage_.firstStepAt(id));
    return first;
  }

  void load() {
    runner_.world_.load(machine_, input_);
    if (staged_) machine_.stage(staged_);
    runner_.work_ += runner_.world_.work();
  }

  void start() {
    load();
    machine_.start({.stepLimit = steps_});
  }

  void forkAll() {
    start();
    uint32_t now = Coverage::never;
    while (!due_.empty()) {
      const auto [step, trial] = due_.top();
      due_.pop();
      if (std::exchange(now, step) != step) {
        if (!machine_.runTo(step)) break;
        isSaved_ = false;
        original_.reset();
        isDead_.reset();
      }
      if (infects(trial, step)) {
        fork(trial);
      } else if (const uint32_t next = runner_.coverage_.stepAfter(step); next != Coverage::never) {
        due_.emplace(next, trial);
      }
    }
    runner_.work_ += machine_.outcome().steps;
  }

  /// False only if the state after this step is the same with the fault, as far as it matters.
  bool infects(size_t trial, uint32_t step) {
    constexpr uint64_t stepsOfCheck = 25;
    const Goal& goal = goalOf(trial);
    const InstructionId at = runner_.path_[step];
    // In a tight loop, running on costs less than looking at each pass.
    if (goal.edited.size() != 1 || !onlyComputes(context_.program.instructions[at].operation) ||
        runner_.coverage_.countAt(at) * stepsOfCheck > steps_ + 4 * stepsOfCheck)
      return true;
    runner_.work_ += stepsOfCheck;
    if (!original_) original_ = machine_.tryStep();
    const Editing editing(runner_, trials_[trial].goal);
    if (machine_.tryStep(goal.edit->modernAt) == *original_) return false;
    trials_[trial].infects = true;
    if (trials_[trial].isThorough) return true;
    if (!isDead_) {
      isDead_ = context_.dataFlow.isDead(runner_.path_, step);
      runner_.work_ += (steps_ - step) / 16;
    }
    return !*isDead_;
  }

  /// Calls `run` with options that put in a fault which is no edit.
  template <class Run>
  void withWatcher(const Goal& goal, bool isOnce, const Run& run) {
    Watcher watcher(context_, machine_, {.faulty = &goal});
    const std::span<const InstructionId> sites =
        goal.fault == Fault::OtherArm ? std::span(stepsInto(context_.influence, goal.site))
                                      : std::span(&goal.site, 1);
    for (const InstructionId id : sites) runner_.faulty_[id.index] = isOnce ? 1 : machine::always;
    run({.observer = &watcher,
         .watched = runner_.faulty_.data(),
         .stepLimit = faultyStepLimit(steps_)});
    for (const InstructionId id : sites) runner_.faulty_[id.index] = 0;
  }

  void fork(size_t trial) {
    const Goal& goal = goalOf(trial);
    if (!std::exchange(isSaved_, true)) machine_.save();
    const uint64_t before = machine_.outcome().steps;
    if (goal.edit) {
      const Editing editing(runner_, trials_[trial].goal);
      machine_.finish({.stepLimit = faultyStepLimit(steps_), .modernAt = goal.edit->modernAt});
    } else {
      withWatcher(goal, trials_[trial].isOnce,
                  [&](const machine::RunOptions& options) { machine_.finish(options); });
    }
    trials_[trial].work = machine_.outcome().steps - before + 20 + runner_.world_.work() / 2;
    runner_.work_ += trials_[trial].work;
    judge(trial);
    machine_.restore();
  }

  void runWhole(size_t trial) {
    const uint64_t before = runner_.work_;
    const machine::RunOptions options{.stepLimit = faultyStepLimit(steps_)};
    if (const analysis::Assignment* patch = trials_[trial].patch) {
      load();
      machine_.put(patch->region, patch->offset, patch->bytes);
      runner_.work_ += machine_.run(options).steps;
    } else {
      runner_.runFaulty(input_, trials_[trial].goal, options, staged_);
    }
    trials_[trial].work = runner_.work_ - before;
    judge(trial);
  }

  /// The machine holds the end of the faulty run.
  void judge(size_t trial) {
    trials_[trial].infects = trials_[trial].isLive = true;
    const machine::Outcome& outcome = machine_.outcome();
    if (outcome.ending == machine::Ending::Unsupported) return;
    if (outcome.hasAnswer() && machine_.fingerprint() == fingerprint_) return;
    if (answer_ && outcome.hasAnswer() &&
        !context_.normalised.fails(*answer_, machine::answerOf(machine_).expect))
      return;
    runner_.work_ += context_.decision.interface.outputs.size() + runner_.world_.work();
    digests_[trial] = machine_.digest();
    if (trials_[trial].isOnce) trials_[trial].changed = changedOutputs();
  }

  Runner& runner_;
  const Context& context_;
  machine::Machine& machine_;
  const Input& input_;
  std::span<Trial> trials_;
  std::vector<std::optional<uint64_t>> digests_;  ///< Of the faults that may have shown.
  uint64_t steps_;
  uint64_t fingerprint_;
  Hashes outputs_{};
  std::shared_ptr<const analysis::Staged> staged_;
  std::optional<formats::Object> answer_;  ///< Only where a normalisation may hide a difference.
  std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
  // Of the step that the run is paused before.
  bool isSaved_ = false;
  std::optional<uint64_t> original_;
  std::optional<bool> isDead_;
};

void Runner::tryFaults(std::span<Trial> trials) {
  if (!trials.empty()) Forks(*this, trials).run();
}

Edit& Runner::editOf(GoalId goal) {
  constexpr size_t mostKept = 2000;
  if (edits_.size() > mostKept) edits_.clear();
  return edits_.try_emplace(goal.index, *context_.plan.goals[goal].edit).first->second;
}

Input Runner::withoutAimedValue(const Input& input, const AtInput& aim) const {
  const Space& space = context_.space;
  const Slot& own = space.slotOf(aim.variable);
  Input changed = input;
  for (const SlotAt at : space.differences(input)) {
    // Of several records, only those with the value that is aimed at may make the difference.
    const bool isIt = own.row ? at.slot->row && at.slot->kin == own.kin &&
                                    matchInput(aim, space.valueOf(input, at.key())).truth.isTrue()
                              : at.slot == &own;
    if (isIt) changed.replace(at.key(), 1);
  }
  return changed;
}

const machine::Outcome& Runner::runFaulty(const Input& input, GoalId id,
                                          machine::RunOptions options,
                                          const std::shared_ptr<const analysis::Staged>& staged,
                                          Symbols* symbols) {
  const Goal& goal = context_.plan.goals[id];
  const auto runOn = [&]() -> const machine::Outcome& {
    const machine::Outcome& outcome = machine_.run(options);
    work_ += outcome.steps + world_.work();
    return outcome;
  };
  if (goal.fault == Fault::PlainInput) {
    const AtInput& aim = std::get<AtInput>(goal.aim);
    const Input changed = withoutAimedValue(input, aim);
    world_.load(machine_, changed, symbols);
    const Slot& slot = context_.space.slotOf(aim.variable);
    if (world_.pinned() != nullptr && !slot.row)
      put(machine_, slot, context_.space.plainOf({&slot}).data());
    return runOn();
  }
  const Fixed* sequence = goal.edit ? pinnedSequence() : nullptr;
  if (sequence == nullptr) world_.load(machine_, input, symbols);
  if (staged) machine_.stage(staged);
  if (!goal.edit) return runOn();
  const Editing editing(*this, id);
  options.modernAt = goal.edit->modernAt;
  if (sequence != nullptr) {
    const machine::RunOptions earlier{.stepLimit = faultyStepLimit(sequence->earlierSteps),
                                      .modernAt = options.modernAt};
    return loadFixed(machine_, *sequence, earlier, goal.edit->patches) ? runOn()
                                                                       : machine_.outcome();
  }
  for (const analysis::Assignment& patch : goal.edit->patches)
    machine_.put(patch.region, patch.offset, patch.bytes);
  return runOn();
}

}  // namespace cobeq::search
