// One thread's machines, and the kinds of run that the search makes on them.
#pragma once

#include <optional>

#include "cobeq/machine/answer.hpp"
#include "context.hpp"
#include "execute/other_dialect.hpp"
#include "execute/stub_world.hpp"
#include "execute/watcher.hpp"
#include "input/call_sequence.hpp"

namespace cobeq::search {

/// What one run of an input shows. Its coverage and readings stay with the runner.
struct Survey {
  Input input;
  /// As far as this one run tells. `gradeOf` can find it worse.
  Grade grade = Grade::Clean;
  machine::Outcome outcome;
  /// It was stopped for asking on and on, or by a limit below the runner's, and so may yet end.
  bool isCutShort = false;
  /// How many different values its outputs have. A run that ends by clearing them carries no fault.
  uint32_t variety = 0;
};

struct SurveyOptions {
  /// Records get the layouts that they are read through, dialogues get their tails, and
  /// rows that the run does not take go.
  bool settles = false;
  uint64_t stepLimit = UINT64_MAX;  ///< If it is below the runner's own.
  Trace* trace = nullptr;           ///< It is started for `traced`.
  GoalId traced;
  /// If there are some, a loop's other goals are watched only in its first passes.
  std::optional<std::span<const GoalId>> closelyWatched;
  bool isUnlimited = false;  ///< Only the machine's own limit holds.
};

/// A fault to be tried on the run that was just surveyed, which has met its goal at `step`.
struct Trial {
  GoalId goal;
  uint32_t step = 0;
  bool isThorough = false;  ///< The fault runs even if it seems to change only dead bytes.
  bool infects = false;     ///< It has changed the state.
  bool isLive = false;      ///< The run may have read what it changed.
  bool shows = false;       ///< It has changed the answer.
  uint64_t work = 0;
  bool isOnce = false;  ///< Another arm is taken at `step` alone, and not in later passes.
  const analysis::Assignment* patch = nullptr;  ///< In place of a goal: other bytes at the start.
  uint64_t changed = 0;  ///< If it `isOnce` and shows: a bit for each output or effect, folded.
};

struct Duty {
  GoalId goal;
  bool shows = false;
};

/// A faulty run that takes longer than this is taken not to end.
inline uint64_t faultyStepLimit(uint64_t originalSteps) { return 4 * originalSteps + 2000; }

/// A mutant is at work in the earlier calls too. Rules and sides count only in the last.
bool isFaultOfEarlierCall(const Goal& goal, const Fixed* fixed);

class Runner {
 public:
  /// While it lives, every run is of these bytes, whatever its input.
  class Pin {
   public:
    Pin(Runner& runner, const Fixed* fixed) : world_(runner.world_) { world_.pin(fixed); }
    ~Pin() { world_.pin(nullptr); }
    Pin(const Pin&) = delete;
    Pin& operator=(const Pin&) = delete;

   private:
    StubWorld& world_;
  };

  /// While it lives, a symbolic trace is of these calls, with its input for the streak `varied`.
  class Among {
   public:
    Among(Runner& runner, const Calls& calls, size_t varied) : runner_(runner) {
      runner.among_ = {&calls, varied};
    }
    ~Among() { runner_.among_ = {}; }
    Among(const Among&) = delete;
    Among& operator=(const Among&) = delete;

   private:
    Runner& runner_;
  };

  explicit Runner(const Context& context);

  const Context& context() const { return context_; }
  machine::Machine& machine() { return machine_; }
  /// Work done so far, in units of about one instruction.
  uint64_t work() const { return work_; }
  void charge(uint64_t work) { work_ += work; }

  uint64_t stepLimit() const { return stepLimit_; }

  /// One run for all the wanted goals. The result holds until the next survey or trace.
  const Survey& survey(Input input, const Wanted& wanted, const SurveyOptions& options = {});
  const Survey& survey(Input input, std::span<const GoalId> goals,
                       const SurveyOptions& options = {});
  const Survey& lastSurvey() const { return survey_; }
  std::span<const program::InstructionId> path() const { return path_; }
  const Readings& readings() const { return readings_; }
  const Coverage& coverage() const { return coverage_; }
  /// Each of these is of the survey that has just been made.
  std::vector<Ask> asks() const { return world_.asks(machine_); }
  std::vector<StreamId> endlessStreams() const { return world_.endlessStreams(); }
  std::vector<SlotAt> slotsUsed() const { return world_.slotsUsed(); }
  /// Forks each fault from a snapshot of the run, where it first changes the state.
  void tryFaults(std::span<Trial> trials);

  /// The input meets each goal, and exposes its fault too if the duty says so. Its first grade is
  /// no worse than `worst`.
  bool serves(const Input& input, std::span<const Duty> duties, uint64_t stepLimit = UINT64_MAX,
              Grade worst = Grade::Excluded);
  bool meets(const Input& input, GoalId goal, bool shows) {
    const Duty duty{goal, shows};
    return serves(input, {&duty, 1});
  }

  /// Records all that happens. The run is symbolic if there are `symbols`.
  void trace(const Input& input, std::span<const GoalId> goals, Trace& trace,
             Symbols* symbols = nullptr, uint64_t stepLimit = UINT64_MAX);
  void trace(const Input& input, GoalId goal, Trace& trace) {
    this->trace(input, {&goal, 1}, trace);
  }
  /// Likewise with the goal's fault put in.
  void traceFault(const Input& input, GoalId goal, const Trace& original, Trace& trace,
                  Symbols* symbols = nullptr);

  /// Gives each record the layout that the run reads it through.
  void settle(Input& input);
  formats::Object givenOf(const Input& input);

  /// The bytes, records and replies of the calls; nothing if one cannot be followed by the next.
  std::optional<Fixed> fix(const Calls& calls);
  formats::Object givenOf(const Fixed& sequence);
  /// Makes the calls, and shows the path of each, for as long as `see` returns true.
  void watchCalls(const Calls& calls,
                  const std::function<bool(const std::vector<program::InstructionId>&)>& see);

  Grade gradeOf(const Input& input);
  /// Of the input that has just run.
  Flaws flaws() const;
  /// The first of the configuration's assumptions that the input breaks.
  std::optional<size_t> brokenAssumption(const Input& input);
  /// A rule that the input fires and that is out of scope, if there is one.
  analysis::RuleId excludedRule(const Input& input);
  /// Whether another reading of the working rules that the run met gives another answer.
  bool restsOnRules(const Input& input, const machine::Outcome& outcome, uint64_t digest);

  /// Runs the input plainly, and leaves its answer in `machine()`.
  const machine::Outcome& run(const Input& input, machine::RunOptions options = {});
  /// Of the last run: the request that breaks this one of the pairs.
  std::optional<program::RequestId> unbalanced(size_t pair) const;
  bool isPlatformSensitive(const Input& input);
  /// Of an input that `isPlatformSensitive`.
  formats::PlatformDifference platformDifference(const Input& input);

 private:
  class Editing;
  class Forks;

  void planWatching(const Wanted& wanted, const SurveyOptions& options);
  /// Runs the input once, and fills the coverage.
  void runWatched(const SurveyOptions& options, const Wanted& wanted);
  void finishWatching(Watcher& watcher, std::span<const program::InstructionId> path);
  Grade firstGradeOf(const machine::Outcome& outcome, const Flaws& flaws) const;
  /// The goal's edit, in a copy that this runner may apply.
  Edit& editOf(GoalId goal);
  /// With the plain value in place of the one that the goal aims at.
  Input withoutAimedValue(const Input& input, const AtInput& aim) const;
  /// Runs the input from its start with the goal's fault. Pinned earlier calls are made again with
  /// an edit. `staged` stands for the input's records and replies, if it is given.
  const machine::Outcome& runFaulty(const Input& input, GoalId goal, machine::RunOptions options,
                                    const std::shared_ptr<const analysis::Staged>& staged,
                                    Symbols* symbols = nullptr);
  /// Goes on from a run that has just ended.
  Match matchBreach(const AtBreach& aim, Symbols* symbols = nullptr);
  /// What is pinned, if that has earlier calls.
  const Fixed* pinnedSequence() const;
  /// Loads each call in turn. `call` gets its streak, runs it, and says whether to go on. Returns
  /// whether all were made.
  bool callEach(const Calls& calls, const std::function<bool(size_t)>& call,
                Symbols* symbols = nullptr);
  void traceAmongCalls(Trace& trace, Symbols& symbols);
  bool repeatsWhenStaged(const Input& input);

  const Context& context_;
  program::Program program_;
  machine::Machine machine_;
  StubWorld world_;
  std::optional<OtherDialect> otherDialect_;
  uint64_t stepLimit_;
  uint64_t work_ = 0;
  Survey survey_;
  std::vector<program::InstructionId> path_;  ///< Of the survey.
  Coverage coverage_;
  Readings readings_;
  Wanted duties_;  ///< Empty between calls.
  std::vector<uint8_t>
      faulty_;  ///< The instructions that a fault is watched at; none between calls.
  std::vector<uint8_t> watched_;
  std::unordered_map<uint32_t, Edit> edits_;
  struct {
    const Calls* calls = nullptr;
    size_t varied = 0;
  } among_;
};

}  // namespace cobeq::search
