// Runs one input through both versions, and says whether and how they part.
#pragma once

#include <memory>

#include "cobeq/machine/answer.hpp"
#include "cobeq/search/version_inputs.hpp"
#include "witness/interfaces.hpp"

namespace cobeq::versions {

/// What all threads share.
struct Stage {
  explicit Stage(const Pair& pair);

  const Pair& pair;
  Interfaces interfaces;
  Both<formats::Suite> frames;  ///< Without fixtures.
  /// For each instruction, the changes of the source that have it.
  Both<Store<program::InstructionId, std::vector<uint32_t>>> changesAt;
  Both<Store<program::InstructionId, std::optional<uint32_t>>> editsAt;

  /// The change to the text of the instruction's own statement or condition, if there is one.
  std::optional<uint32_t> editAt(size_t side, program::InstructionId id) const {
    return editsAt[side][id];
  }
  search::LiveModel modelOf(size_t side, const formats::Suite& suite) const;
};

struct Parting {
  std::vector<formats::Difference> differences;
  std::vector<std::string> outputs;  ///< Those of the differences, each once.
  std::vector<uint32_t> changesRun;  ///< By either version, in order.
  bool isCompared = false;  ///< Both have taken it, and the old version has a defined result.
  bool failsNumericTest = false;
  bool lacksResult = false;     ///< The new version does.
  bool isEndless = false;       ///< Likewise.
  bool isDoubtful = false;      ///< A version meets a working rule.
  bool needsOwnInputs = false;  ///< The input has a value that only one version takes.
  std::string refusal;  ///< Why a version does not take the input, or is not modelled there.
  uint64_t work = 0;

  bool differs() const { return !differences.empty(); }
};

/// The output that a difference is in: a field's key, `$display`, or `$written.NAME`.
std::string outputOf(const formats::Difference& difference);

/// Lower is plainer.
struct Plainness {
  bool isEndless = false;
  bool needsOwnInputs = false;
  bool hasInvalidDigits = false;
  formats::FixtureClass kind = formats::FixtureClass::Ordinary;
  bool lacksResult = false;
  bool isDoubtful = false;
  bool isUnlikely = false;

  auto operator<=>(const Plainness&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Serves one thread.
class JointRunner {
 public:
  explicit JointRunner(const Stage& stage);

  /// The two do not differ on an input for which the old version has no defined result. The
  /// machines are left at the ends of their runs. Unless it `isPatient`, a run that takes far
  /// longer than the old version's counts as endless.
  Parting run(const formats::Object& given, bool isPatient = false);
  /// Nothing if the parting does not count, as when the input breaks an assumption.
  std::optional<Plainness> plainnessOf(const formats::Object& given, const Parting& parting);
  /// Runs one version alone. Returns what is wrong with the input, if anything.
  std::optional<std::string> runOne(size_t side, const formats::Object& given,
                                    const machine::RunOptions& options);

  const Stage& stage() const { return stage_; }
  machine::Machine& machine(size_t side) { return *machines_[side]; }
  search::Grader& grader(size_t side);
  /// Of the last run, as `cobeq eval` gives it.
  formats::Object answerOf(size_t side);

 private:
  void compareFields(Parting& parting);
  void compareEffects(const formats::Object& given, Parting& parting);
  void readPaths(Parting& parting) const;

  const Stage& stage_;
  Both<std::unique_ptr<machine::Machine>> machines_;
  Both<search::LiveModel> models_;
  Both<std::unique_ptr<search::Grader>> graders_;
  Both<std::vector<program::InstructionId>> paths_;
};

}  // namespace cobeq::versions
