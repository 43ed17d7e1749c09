#include "cobeq/prove/prove.hpp"

#include <algorithm>
#include <mutex>

#include "cobeq/formats/reasons.hpp"
#include "equivalence/equivalence.hpp"
#include "unreachable/reasons.hpp"

namespace cobeq::prove {
namespace {

using program::InstructionId;

constexpr size_t validities = static_cast<size_t>(Validity::OfAll) + 1;

/// An arm, or a side of a predicate.
struct Goal {
  InstructionId instruction;
  program::ArmId arm;
  program::PredicateId predicate;
  Side side = Side::True;
};

std::vector<Claim> claimsOf(const Findings& findings, const Goal& goal) {
  std::vector<Claim> claims;
  if (goal.arm) {
    for (const Visit& visit : findings.visits[goal.arm]) claims.push_back({visit});
    return claims;
  }
  for (const Evaluation& it : findings.evaluations[goal.predicate]) {
    const size_t side = indexOf(goal.side);
    if (it.isPossible[side]) claims.push_back({it.visit, it.sides[side]});
  }
  return claims;
}

Proof proofOf(std::string reason, bool needsValidData) {
  reason += formats::provisoOf(needsValidData);
  return {std::move(reason), needsValidData};
}

}  // namespace

/// The analysis that takes most for granted finds the proofs. The others are made once one is
/// found, to tell whether it needs valid data.
class Prover::Knowledge {
 public:
  explicit Knowledge(const analysis::Decision& decision)
      : program(*decision.program), decision_(decision), codes_(program) {
    for (const auto build : {unfold, localGraph}) {
      try {
        layout_ = layOut(decision);
        graph_ = build(decision, layout_);
        analyses_.back().findings =
            interpret(decision, layout_, graph_, codes_, {.keepsOffers = true});
      } catch (const GaveUp&) {
        continue;
      }
      if (findings() == nullptr) continue;
      reasons_ = std::make_unique<Reasons>(program, graph_);
      break;
    }
  }

  const program::Program& program;

  /// Null if the program is too large for any analysis.
  const Findings* findings() const { return analyses_.back().findings.get(); }

  std::optional<Proof> prove(const Goal& goal, Depth depth, uint32_t effort) const {
    if (!decision_.connected[goal.instruction]) {
      return Proof{whyUnconnected(decision_, goal.instruction)};
    }
    if (findings() == nullptr) return std::nullopt;
    // A proof that needs no solver is worded the same, however it was asked for.
    if (claimsOf(*findings(), goal).empty()) depth = Depth::Quick;
    if (!reasonIn(*findings(), goal, depth, effort, false)) return std::nullopt;
    // Any text is valid data, so a proof that needs text to hold digits is none.
    for (const Validity validity : {Validity::None, Validity::OfNumbers}) {
      const Findings* found = findingsUnder(validity);
      auto reason = found != nullptr ? reasonIn(*found, goal, depth, effort, true) : std::nullopt;
      if (reason) return proofOf(std::move(*reason), validity != Validity::None);
    }
    return std::nullopt;
  }

  std::optional<Proof> proveApart(program::ArmId first, program::ArmId second) const {
    if (findings() == nullptr || graph_.isLocal || graph_.abendLabels > 0 ||
        isInLoop(program.arms[first].enter) || isInLoop(program.arms[second].enter))
      return std::nullopt;
    const auto holdsIn = [&](const Findings* found) {
      if (found == nullptr) return false;
      std::vector<Claim> claims;
      for (const Visit& one : found->visits[first]) {
        for (const Visit& other : found->visits[second]) claims.push_back({one, {}, other.path});
      }
      return claims.empty() ||
             refute(*found, program.dialect().codePage, {claims, 1, false, true}).has_value();
    };
    if (!holdsIn(findings())) return std::nullopt;
    for (const Validity validity : {Validity::None, Validity::OfNumbers}) {
      if (holdsIn(findingsUnder(validity)))
        return proofOf("their conditions contradict each other", validity != Validity::None);
    }
    return std::nullopt;
  }

  /// Null if the program is too large for it.
  const Equivalence* equivalence() const {
    std::call_once(equivalenceOnce_, [&] {
      try {
        if (findings() == nullptr || graph_.isLocal) return;
        equivalence_ =
            std::make_unique<Equivalence>(decision_, layout_, graph_, codes_, *findings());
      } catch (const GaveUp&) {
        return;
      }
    });
    return equivalence_.get();
  }

 private:
  struct Analysis {
    std::once_flag once;
    std::unique_ptr<Findings> findings;
  };

  /// What is known in a loop is of any one turn, which need not be that of another visit.
  bool isInLoop(InstructionId id) const {
    uint32_t end = 0;
    for (const BlockId at : graph_.blocks.ids()) {
      const Block& block = graph_.blocks[at];
      end = std::max(end, block.loopEnd == 0 ? 0 : block.loopEnd + 1);
      if (at.index < end && block.first <= id && id <= block.last) return true;
    }
    return false;
  }

  const Findings* findingsUnder(Validity validity) const {
    Analysis& analysis = analyses_[static_cast<size_t>(validity)];
    std::call_once(analysis.once, [&] {
      analysis.findings = interpret(decision_, layout_, graph_, codes_, {validity});
    });
    return analysis.findings.get();
  }

  std::optional<std::string> reasonIn(const Findings& found, const Goal& goal, Depth depth,
                                      uint32_t effort, bool inWords) const {
    const std::vector<Claim> claims = claimsOf(found, goal);
    if (claims.empty()) {
      if (!inWords) return "";
      if (goal.arm || found.evaluations[goal.predicate].empty()) {
        return reasons_->whyUnreached(found, goal.instruction);
      }
      return reasons_->whyNever(found, found.evaluations[goal.predicate], goal.side);
    }
    if (depth == Depth::Quick) return std::nullopt;
    const auto refutation = refute(found, program.dialect().codePage,
                                   {claims, effort, inWords, depth == Depth::Brief && !inWords});
    if (!refutation) return std::nullopt;
    return reasons_->whyRefuted(found, claims.front(), *refutation,
                                goal.arm ? "" : reasons_->describe(goal.predicate, goal.side));
  }

  const analysis::Decision& decision_;
  Codes codes_;
  Layout layout_;
  Graph graph_;
  std::unique_ptr<Reasons> reasons_;
  mutable std::array<Analysis, validities> analyses_;
  mutable std::once_flag equivalenceOnce_;
  mutable std::unique_ptr<Equivalence> equivalence_;
};

Prover::Prover(const analysis::Decision& decision)
    : knowledge_(std::make_unique<Knowledge>(decision)) {}
Prover::~Prover() = default;

std::optional<Proof> Prover::never(program::ArmId arm, Depth depth, uint32_t effort) const {
  return knowledge_->prove({knowledge_->program.arms[arm].enter, arm}, depth, effort);
}

std::optional<Proof> Prover::never(program::PredicateId predicate, Side side, Depth depth,
                                   uint32_t effort) const {
  return knowledge_->prove({knowledge_->program.predicates[predicate].branch, {}, predicate, side},
                           depth, effort);
}

std::optional<Proof> Prover::neverTogether(program::ArmId first, program::ArmId second) const {
  return knowledge_->proveApart(first, second);
}

std::optional<Proof> Prover::equivalent(InstructionId site, const analysis::Edit& edit,
                                        uint32_t effort) const {
  const Equivalence* equivalence = knowledge_->equivalence();
  const auto sameness =
      equivalence != nullptr ? equivalence->prove(site, edit, effort) : std::nullopt;
  if (!sameness) return std::nullopt;
  return proofOf(whyHarmless(*sameness), true);
}

std::optional<Bounds> Prover::differenceAt(program::PredicateId predicate) const {
  const Findings* findings = knowledge_->findings();
  if (findings == nullptr) return std::nullopt;
  std::optional<Bounds> all;
  for (const Evaluation& it : findings->evaluations[predicate]) {
    if (it.operands != Operands::Numbers) return std::nullopt;
    const ValueSet& left = findings->facts.valuesOf(it.visit.facts, it.left);
    const ValueSet& right = findings->facts.valuesOf(it.visit.facts, it.right);
    const Bounds one{{left.low() - right.high(), it.scale}, {left.high() - right.low(), it.scale}};
    all = all ? Bounds{std::min(all->low, one.low), std::max(all->high, one.high)} : one;
  }
  return all;
}

std::optional<Bounds> Prover::offeredAt(InstructionId instruction, uint32_t receiver) const {
  const Findings* findings = knowledge_->findings();
  if (findings == nullptr) return std::nullopt;
  const auto found = findings->offers.find({instruction, receiver});
  return found == findings->offers.end() ? std::nullopt : found->second;
}

}  // namespace cobeq::prove
