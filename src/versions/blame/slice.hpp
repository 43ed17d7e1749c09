// Follows a difference back through two runs at once, to the changes at which they still agreed.
#pragma once

#include <deque>
#include <set>
#include <unordered_set>

#include "blame/track.hpp"

namespace cobeq::versions {

/// What one run has done, for the steps of the other that have no twin to compare with.
struct RunValues {
  RunValues(const Stage& stage, size_t side, const Track& track);

  std::unordered_set<uint64_t> names;
  std::unordered_set<uint64_t> all;           ///< Each name with each of its values.
  std::unordered_set<uint64_t> writtenAlone;  ///< Likewise, by steps without a twin.
  std::unordered_set<uint32_t> editsRun;
};

/// A step of one run, and the bytes of its result that are in question.
struct Lead {
  size_t side = 0;
  StepId step;
  uint32_t from = 0;  ///< In the region of its result.
  uint32_t to = UINT32_MAX;

  auto operator<=>(const Lead&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// One dual slice. slice_values.cpp follows the values, and slice_control.cpp the tests.
class Slice {
 public:
  Slice(const Stage& stage, const Both<Track>& tracks, const Both<RunValues>& values,
        std::span<const Lead> leads);

  /// The changes before which the runs agreed, and after which they do not.
  const std::set<uint32_t>& blamed() const { return blamed_; }
  /// All changed statements and conditions on the way.
  const std::set<uint32_t>& passed() const { return passed_; }
  uint64_t work() const { return work_; }

 private:
  /// Why a step has run in one run, and not in the other.
  enum class Reason : uint8_t {
    None,
    Upstream,   ///< A test has had other operands.
    Changed,    ///< A test or a jump has changed.
    AddedRule,  ///< The other version lacks the test or the PERFORM.
  };

  const program::Program& programOf(size_t side) const { return stage_.pair.program(side); }
  const Step& stepOf(size_t side, StepId id) const { return tracks_[side].steps[id]; }
  const program::Instruction& instructionOf(size_t side, StepId id) const {
    return programOf(side).instructions[stepOf(side, id).at];
  }
  template <class Kind>
  bool is(size_t side, StepId id) const {
    return std::holds_alternative<Kind>(instructionOf(side, id).operation);
  }
  std::optional<uint32_t> editOf(size_t side, StepId id) const {
    return stage_.editAt(side, stepOf(side, id).at);
  }
  bool isOneSided(uint32_t change) const {
    return changes_[change].older.text.empty() || changes_[change].newer.text.empty();
  }
  bool hasRunInOther(size_t side, uint32_t edit) const {
    return values_[otherSide(side)].editsRun.contains(edit);
  }

  // slice_values.cpp
  void add(const Lead& lead);
  void explainAlone(size_t side, StepId id);
  void explainTwins(const Lead& lead);
  /// Adds the writers of the bytes that are not the same in `like`. Returns whether there are any.
  bool follow(size_t side, const Use& use, const Use* like, uint32_t from = 0,
              uint32_t to = UINT32_MAX);
  /// Of a step without a twin. Returns whether it has read a value that the other run never had in
  /// that item, itself or through items that the other run does not use.
  bool followOperands(size_t side, StepId id, int depth = 0);
  /// The other run has had that value in the same item.
  bool isKnownToOther(size_t side, const Use& use, int depth = 0) const;
  /// The changed constants and rows that the value was read from.
  std::vector<uint32_t> constantsIn(size_t side, const Step& step, const Use& use) const;
  bool blameConstants(size_t side, StepId id, size_t operand);
  void blameLayout(const Lead& lead);
  void blameDeclarations(size_t side, StepId id);
  /// It is a test that a search goes on from.
  bool passesOver(size_t side, StepId id) const;

  // slice_control.cpp
  /// The step has no twin. Unless it `blames`, only values that differ are followed.
  Reason whyItRan(size_t side, StepId id, bool blames);
  Reason whyChosen(size_t side, std::span<const StepId> choosers, StepId first, bool blames);
  Reason whyPathsParted(size_t side, StepId id, bool blames);
  /// An added step is blamed if an added rule that holds it is.
  void followRule(size_t side, StepId id);
  /// The tests that have chosen the step's arm, the latest first; else the PERFORM that it is
  /// under.
  std::vector<StepId> choosersOf(size_t side, StepId id);
  StepId lastTurnIn(size_t side, uint32_t from, uint32_t to) const;
  bool agrees(size_t side, StepId id) const;

  const Stage& stage_;
  const std::vector<analysis::SourceChange>& changes_;
  const Both<Track>& tracks_;
  const Both<RunValues>& values_;
  std::set<Lead> seen_;
  std::deque<Lead> waiting_;
  std::map<std::tuple<size_t, StepId, bool>, Reason> reasons_;
  int depth_ = 0;
  std::set<uint32_t> blamed_;
  std::set<uint32_t> passed_;
  std::set<std::pair<uint32_t, uint32_t>> followers_;  ///< Each is blamed if the second is.
  uint64_t work_ = 0;
};

}  // namespace cobeq::versions
