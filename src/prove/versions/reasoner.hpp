// What both versions share: their formulas, what is taken for granted, and the solver. Each value
// of the new version is looked for among those of the old one, so that the two stay one formula
// from there on and each question is a small one.
#pragma once

#include <map>
#include <unordered_set>

#include "cobeq/prove/versions.hpp"
#include "cobeq/solver/refuter.hpp"
#include "versions/numbers.hpp"
#include "versions/states.hpp"

namespace cobeq::prove::versions {

using solver::Operator;
using solver::Range;

/// Thrown where nothing can be proved.
struct Stuck {
  Obstacle obstacle;
};

/// A digest stands for any number of values, so it has no bounds to speak of.
inline const Range anyDigest{0, INT64_MAX};

/// How much a question is worth.
enum class Stake : uint8_t { Shortcut, Step, Verdict };

class Reasoner {
 public:
  Reasoner(const storage::CodePage& codePage, uint32_t effort);

  Formulas f;
  Numbers numbers;
  Ways ways;
  solver::Refuter refuter;

  /// Until the next call, the questions below are about the runs on this way.
  void enter(WayId way);
  const Range& rangeOf(FormulaId id) { return context_.rangeOf(id); }
  /// A constant, if ranges alone decide the truth.
  FormulaId decided(FormulaId truth);
  /// Without the choices at its top that ranges decide.
  FormulaId plain(FormulaId id);
  /// In each run without `excepted`. False if that is not proved.
  bool holds(FormulaId truth, FormulaId excepted, Stake stake = Stake::Shortcut);
  /// Keeps a value of the old version. For the new one, gives such a value if one is proved equal.
  FormulaId settle(Version version, FormulaId value);

  /// Leaves the runs on this way in which `truth` holds out of the claim, unless `excepted` holds.
  void exclude(FormulaId truth, FormulaId excepted);
  /// Just that has been done, on a way with the same condition.
  bool isExcluded(FormulaId truth, FormulaId excepted);
  void assume(FormulaId truth);
  size_t premises() const { return premises_.size(); }
  void dropPremises(size_t kept);

  /// Whether all the truths can hold in a run that is in the claim.
  solver::Finding check(std::vector<FormulaId> truths, Stake stake,
                        std::vector<std::pair<FormulaId, FormulaId>> pairs = {});
  /// From now on no question is worth more than a Shortcut, since the two will not be proved the
  /// same.
  void resign();

  /// Renews the work that the solver may do, which the steps may have used up.
  void allowVerdicts();
  /// The first few in which the truths and the premises hold.
  std::vector<solver::Sample*> samplesOf(std::span<const FormulaId> truths, size_t most);

  /// An unknown function of that name.
  FormulaId unknown(const std::string& name, const Range& range, Bytes arguments,
                    std::optional<Range> usual = {});
  /// One that samples take to be false.
  FormulaId rarely(const std::string& name, Bytes arguments);
  FormulaId digestOf(const std::string& name, Bytes arguments);

 private:
  struct Kept {
    FormulaId value;
    FormulaId way;
  };
  struct Index {
    size_t size = 0;
    std::unordered_map<size_t, std::vector<uint32_t>> byValue;
  };
  struct Admission {
    size_t checked = 0;
    bool isBroken = false;  ///< By the premise behind those that are checked.
  };
  /// Answers that may rest on premises are kept apart, to be dropped with them.
  using Answers = std::array<std::map<std::array<FormulaId, 2>, FormulaId>, 2>;

  FormulaId recall(std::array<FormulaId, 2> question) const;
  FormulaId premiseAgainst(FormulaId truth, FormulaId excepted);
  bool admits(solver::Sample& sample);
  std::vector<FormulaId> candidatesFor(FormulaId value,
                                       const std::vector<solver::Sample*>& samples);
  solver::Verdict canDiffer(FormulaId a, FormulaId b, solver::Sample& sample, bool& usesPremises);
  FormulaId likeOf(Version version, FormulaId value);
  FormulaId findEqual(FormulaId value, bool& usesPremises);

  uint32_t effort_;
  bool hasResigned_ = false;
  std::array<uint32_t, 3> unanswered_{};  ///< The questions of each Stake.
  solver::Context context_;
  std::vector<std::pair<WayId, size_t>> entered_;  ///< Each with the context's mark before it.
  WayId way_ = Ways::root;
  std::vector<FormulaId> premises_;
  std::multimap<FormulaId, size_t> exclusions_;  ///< The premises that are about a truth.
  std::map<std::string, solver::FunctionId> functions_;
  std::vector<Kept> kept_;
  std::unordered_set<uint64_t> keptPairs_;
  std::unordered_set<uint32_t> keptValues_;
  std::map<const solver::Sample*, Index> indexes_;
  std::map<const solver::Sample*, Admission> admissions_;
  Answers answers_;
};

}  // namespace cobeq::prove::versions
