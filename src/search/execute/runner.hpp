// One thread's machines, and the kinds of run that the search makes on them.
#pragma once

#include <optional>

#include "cobeq/machine/answer.hpp"
#include "execute/other_dialect.hpp"
#include "execute/stub_world.hpp"
#include "execute/watcher.hpp"
#include "input/call_sequence.hpp"

namespace cobeq::search {

/// How good a fixture an input would make.
enum class Grade : uint8_t {
  Clean,
  Odd,            ///< It overflows, loses a sign, or has an invalid date or number.
  Doubtful,       ///< It meets a working rule, which does not change the answer.
  Unconfirmable,  ///< Only a mainframe can confirm it, or it leaves a table.
  Excluded,       ///< It breaks an assumption of the configuration, or fires an excluded rule.
  NoAnswer,
};

struct Reading {
  GoalId goal;
  bool met = false;
  double distance = 0;
  double steps = 0;  ///< The fewest from its threshold on the wanted side; 0 if never there.
};

/// All that the pool learns from one input.
struct Survey {
  Input input;
  Grade grade = Grade::Clean;
  machine::Outcome outcome;
  std::vector<program::InstructionId> visited;  ///< Each once, in order.
  std::vector<Reading> readings;
  uint64_t pathHash = 0;
};

/// Terms, and the variables of the input that they are over.
struct Symbols {
  solver::Terms terms;
  std::vector<machine::Tracked> variables;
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

  /// Symbolic if there are `symbols`, in which `input` is declared already. With `original`, the
  /// goal's fault is put in.
  void trace(const Input& input, GoalId goal, Trace& trace, Symbols* symbols = nullptr,
             const Trace* original = nullptr);
  /// The answer changes, or there is none any more, under the goal's fault.
  bool differ(const Trace& original, const Trace& faulty) const;
  /// The input meets the goal, and if asked exposes its fault too.
  bool meets(const Input& input, GoalId goal, bool shows);

  /// Gives each record the layout that the run reads it through.
  void settle(Input& input);
  /// The slots of the interface, and of the records and replies that the input's run has.
  std::vector<const Slot*> slotsInUse(const Input& input);
  formats::Object givenOf(const Input& input);

  /// The bytes, records and replies of the calls; nothing if one cannot be followed by the next.
  std::optional<Fixed> fix(const Calls& calls);
  formats::Object givenOf(const Fixed& sequence);
  /// Makes the calls, and shows the path of each, for as long as `see` returns true.
  void watchCalls(const Calls& calls,
                  const std::function<bool(const std::vector<program::InstructionId>&)>& see);

  Survey survey(const Input& input, const std::vector<bool>& wanted);
  Grade gradeOf(const Input& input);
  /// Of the input that has just run.
  bool isOdd(const Input& input) const;
  /// The first of the configuration's assumptions that the input breaks.
  std::optional<size_t> brokenAssumption(const Input& input);
  /// A rule that the input fires and that is out of scope, if there is one.
  analysis::RuleId excludedRule(const Input& input);
  /// Whether another reading of the working rules that the run met gives another answer.
  bool restsOnRules(const Input& input, const machine::Outcome& outcome, uint64_t digest);

  /// Runs the input plainly, and leaves its answer in `machine()`.
  const machine::Outcome& run(const Input& input, machine::RunOptions options = {});
  /// Runs whatever has been loaded into `machine()`, with an edit in the program. Pinned earlier
  /// calls are made again with it.
  const machine::Outcome& runEdited(const Edit& edit, machine::RunOptions options);
  /// Of the last run: the request that breaks this one of the pairs.
  std::optional<program::RequestId> unbalanced(size_t pair) const;
  bool isPlatformSensitive(const Input& input);
  /// Of an input that `isPlatformSensitive`.
  formats::PlatformDifference platformDifference(const Input& input);

 private:
  template <class Values>
  std::vector<machine::Tracked> valuesOf(const Values& values, uint32_t variable) const;
  uint64_t loadingWork() const;
  /// Goes on from a run that has just ended.
  Match matchBreach(const AtBreach& aim, Trace& trace, Watcher& watcher,
                    Symbols* symbols = nullptr);
  /// What is pinned, if that has earlier calls.
  const Fixed* pinnedSequence() const;
  /// Loads each call in turn. `call` gets its streak, runs it, and says whether to go on. Returns
  /// whether all were made.
  bool callEach(const Calls& calls, const std::function<bool(size_t)>& call,
                Symbols* symbols = nullptr);
  void traceAmongCalls(GoalId id, Trace& trace, Symbols& symbols);
  bool repeatsWhenStaged(const Input& input);

  const Context& context_;
  program::Program program_;
  machine::Machine machine_;
  StubWorld world_;
  std::optional<OtherDialect> otherDialect_;
  uint64_t stepLimit_;
  uint64_t work_ = 0;
  Trace original_;
  Trace faulty_;
  struct {
    const Calls* calls = nullptr;
    size_t varied = 0;
  } among_;
  std::vector<machine::Tracked> values_;  ///< Of the call that `callEach` is making.
};

}  // namespace cobeq::search
