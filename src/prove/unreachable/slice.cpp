#include "unreachable/slice.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/solver/query.hpp"

namespace cobeq::prove {
namespace {

using solver::TermId;
using solver::Verdict;

constexpr size_t mostClaims = 200;
constexpr uint32_t mostConditions = 400;
constexpr int deepestTerm = 400;
constexpr uint32_t longestLinked = 64;

struct Attempt {
  size_t nodes = 0;  ///< Those beyond are any of their values.
  uint32_t resources = 0;
  uint32_t conditions = mostConditions;
  bool nonlinear = false;
};

/// The nodes nearest to the claims, as the solver's terms.
class Slice {
 public:
  Slice(const Model& model, const storage::CodePage& codePage, std::span<const Claim> claims,
        const Attempt& attempt)
      : model_(model), zero_(codePage.of('0')), claims_(claims), attempt_(attempt) {
    gather();
    for (auto& [id, member] : members_) member.term = translate(model.nodes[id], member);
    linkViews();
  }

  bool isWhole = true;
  bool isNonlinear = false;

  Verdict check() {
    std::vector<TermId> refuted;
    refuted.reserve(claims_.size());
    for (const Claim& claim : claims_) refuted.push_back(negation(termOf(claim)));
    truths_.push_back(negation(all(refuted)));
    return solver::check(terms_, truths_, attempt_.resources, attempt_.nonlinear);
  }

 private:
  struct Member {
    bool isExpanded = false;
    TermId term;
  };

  std::vector<NodeId> conditionsOf(const Claim& claim) const {
    std::vector<NodeId> conditions;
    for (const PathId last : {claim.visit.path, claim.also}) {
      const size_t most = conditions.size() + attempt_.conditions;
      for (PathId id = last; id != Paths::root && conditions.size() < most;
           id = model_.paths[id].parent) {
        conditions.push_back(model_.paths[id].condition);
      }
    }
    if (claim.truth) conditions.insert(conditions.begin(), claim.truth);
    return conditions;
  }

  void gather() {
    constexpr size_t farthestStart = 6;
    std::set<std::pair<size_t, NodeId>> queue;
    for (const Claim& claim : claims_) {
      const std::vector<NodeId> conditions = conditionsOf(claim);
      for (size_t at = 0; at < conditions.size(); ++at) {
        members_[conditions[at]];
        queue.emplace(std::min(at, farthestStart), conditions[at]);
      }
    }
    for (size_t expanded = 0; !queue.empty() && expanded < attempt_.nodes;) {
      const auto [distance, id] = queue.extract(queue.begin()).value();
      const Node& node = model_.nodes[id];
      if (std::exchange(members_[id].isExpanded, true) || !node.a) continue;
      ++expanded;
      for (const NodeId operand : {node.a, node.b, node.c}) {
        if (operand && !members_[operand].isExpanded) queue.emplace(distance + 1, operand);
      }
    }
    isWhole = queue.empty();
  }

  TermId constant(const Integer& value) { return terms_.constant(value); }
  TermId negation(TermId term) { return terms_.make(Operator::Not, term); }
  TermId both(TermId a, TermId b) { return terms_.make(Operator::And, a, b); }
  TermId implies(TermId a, TermId b) { return negation(both(a, negation(b))); }
  TermId atLeast(TermId a, TermId b) { return negation(terms_.make(Operator::Less, a, b)); }
  TermId times(TermId a, const Integer& b) {
    return terms_.make(Operator::Multiply, a, constant(b));
  }

  TermId all(std::span<const TermId> terms) {
    if (terms.size() < 2) return terms.empty() ? constant(1) : terms.front();
    const TermId first = all(terms.first(terms.size() / 2));
    return both(first, all(terms.subspan(terms.size() / 2)));
  }

  TermId isIn(TermId term, const ValueSet& values) {
    std::vector<TermId> outside;
    for (const Range& part : values.parts()) {
      if (part.low == part.high) {
        outside.push_back(negation(terms_.make(Operator::Equal, term, constant(part.low))));
      } else {
        const TermId isNotBelow = atLeast(term, constant(part.low));
        outside.push_back(negation(both(isNotBelow, atLeast(constant(part.high), term))));
      }
    }
    return negation(all(outside));
  }

  TermId anyOf(const ValueSet& values) {
    const TermId term = terms_.variable({.low = values.low(), .high = values.high()}, values.low());
    if (values.parts().size() > 1) truths_.push_back(isIn(term, values));
    return term;
  }

  TermId translate(const Node& node, const Member& member) {
    if (node.op == Operator::Constant) return constant(node.values.low());
    if (!node.a || !member.isExpanded) return anyOf(node.values);
    std::array<TermId, 3> operands;
    size_t count = 0;
    for (const NodeId id : {node.a, node.b, node.c}) {
      if (!id) continue;
      const solver::Term& term = terms_[operands[count++] = members_[id].term];
      const bool mayGrow = node.op < Operator::Choose;
      if (term.depth > deepestTerm ||
          std::max(-term.low, term.high) > Integer::powerOfTen(mayGrow ? 160 : 340)) {
        return anyOf(node.values);
      }
    }
    const TermId term = terms_.make(node.op, operands[0], operands[1], operands[2]);
    describeNonlinear(node, term, operands[0], operands[1]);
    return term;
  }

  bool isConstant(TermId term) const { return terms_[term].op == Operator::Constant; }

  /// Linear truths about a product or quotient of unknowns, which Z3 otherwise takes as arbitrary.
  void describeNonlinear(const Node& node, TermId result, TermId a, TermId b) {
    const bool divides = node.op == Operator::Divide || node.op == Operator::Remainder;
    if (isConstant(result) || !(divides || (node.op == Operator::Multiply && !isConstant(a))) ||
        isConstant(b)) {
      return;
    }
    isNonlinear = true;
    if (attempt_.nonlinear) return;
    std::vector<TermId> truths;
    if (node.op == Operator::Multiply) {
      describeProduct(result, a, b, model_.nodes[node.b].values, truths);
      describeProduct(result, b, a, model_.nodes[node.a].values, truths);
    } else if (node.op == Operator::Remainder) {
      truths.push_back(terms_.make(Operator::Less, result, b));
    } else {
      for (Integer bound = 1; bound <= std::min(node.values.high(), Integer::powerOfTen(12));
           bound *= 10) {
        const TermId reaches = atLeast(result, constant(bound));
        truths.push_back(terms_.make(Operator::Equal, reaches, atLeast(a, times(b, bound))));
      }
    }
    truths.push_back(atLeast(result, constant(0)));
    const TermId isPositive = atLeast(a, constant(0));
    const TermId arePositive = both(isPositive, atLeast(b, constant(divides ? 1 : 0)));
    truths_.push_back(implies(arePositive, all(truths)));
  }

  void describeProduct(TermId product, TermId a, TermId b, const ValueSet& values,
                       std::vector<TermId>& truths) {
    for (const Integer& bound : {Integer(0), Integer(1), values.low(), values.high()}) {
      const TermId scaled = times(a, bound);
      const TermId isAbove = atLeast(b, constant(bound));
      truths.push_back(implies(isAbove, atLeast(product, scaled)));
      const TermId isBelow = atLeast(constant(bound), b);
      truths.push_back(implies(isBelow, atLeast(scaled, product)));
    }
  }

  /// Unknowns get bytes only where they see the same ones in different ways.
  void linkViews() {
    std::vector<std::pair<Origin, TermId>> views;
    for (const auto& [id, member] : members_) {
      const Origin& origin = model_.nodes[id].origin;
      if (origin.bytes.content) views.emplace_back(origin, member.term);
    }
    for (const auto& view : views) {
      const Origin& origin = view.first;
      const bool isShared = std::ranges::any_of(views, [&](const auto& it) {
        const Piece& a = origin.bytes;
        const Piece& b = it.first.bytes;
        const bool isSameNumber =
            a == b && origin.aspect != Aspect::Text && it.first.aspect != Aspect::Text;
        return &it != &view && a.content == b.content && a.offset < b.offset + b.size &&
               b.offset < a.offset + a.size && !isSameNumber;
      });
      if (isShared && origin.bytes.size <= longestLinked) link(origin, view.second);
    }
  }

  void link(const Origin& origin, TermId term) {
    const bool isText = origin.aspect == Aspect::Text;
    std::vector<TermId> areDigits;
    TermId value = constant(0);
    for (uint32_t at = 0; at < origin.bytes.size; ++at) {
      TermId& byte = bytes_[{origin.bytes.content, origin.bytes.offset + at}];
      if (!byte) byte = anyOf({0, 255});
      areDigits.push_back(isIn(byte, {zero_, zero_ + 9}));
      const TermId next = terms_.make(Operator::Subtract, byte, constant(isText ? 0 : zero_));
      value = terms_.make(Operator::Add, times(value, isText ? 256 : 10), next);
    }
    const TermId valid = all(areDigits);
    const TermId agrees =
        terms_.make(Operator::Equal, term, origin.aspect == Aspect::Validity ? valid : value);
    truths_.push_back(origin.aspect == Aspect::Units ? implies(valid, agrees) : agrees);
  }

  /// With what the interpretation knows there, which the slice may be too small to show.
  TermId termOf(const Claim& claim) {
    std::vector<TermId> truths;
    for (const NodeId condition : conditionsOf(claim)) truths.push_back(members_[condition].term);
    for (const auto& [id, member] : members_) {
      const ValueSet& known = model_.facts.valuesOf(claim.visit.facts, id);
      if (attempt_.conditions == mostConditions && known != model_.nodes[id].values) {
        truths.push_back(isIn(member.term, known));
      }
    }
    return all(truths);
  }

  const Model& model_;
  int zero_;
  std::span<const Claim> claims_;
  Attempt attempt_;
  std::map<NodeId, Member> members_;
  std::map<std::pair<ContentId, uint32_t>, TermId> bytes_;
  solver::Terms terms_;
  std::vector<TermId> truths_;
};

/// The fewest of the last conditions that are enough, or all if only the facts make them so.
uint32_t fewestConditions(const Model& model, const storage::CodePage& codePage,
                          std::span<const Claim> claims, Attempt attempt) {
  uint32_t high = 0;
  for (const Claim& claim : claims) high = std::max(high, model.paths[claim.visit.path].depth);
  high = std::min(high, mostConditions - 1);
  uint32_t low = 0;
  while (low < high) {
    attempt.conditions = (low + high) / 2;
    if (Slice(model, codePage, claims, attempt).check() == Verdict::Unsat) {
      high = attempt.conditions;
    } else {
      low = attempt.conditions + 1;
    }
  }
  return high;
}

}  // namespace

std::optional<Refutation> refute(const Model& model, const storage::CodePage& codePage,
                                 const Question& question) {
  if (question.claims.size() > mostClaims) return std::nullopt;
  const uint32_t effort = std::clamp(question.effort, 1U, 1000U);
  const std::array attempts{Attempt{150, 100'000 * effort},
                            Attempt{size_t{1500} * effort, 120'000 * effort},
                            Attempt{60, 50'000 * effort, mostConditions, true}};
  bool isSettled = false;
  bool isNonlinear = false;
  for (const Attempt& attempt : attempts) {
    if (attempt.nonlinear ? !isNonlinear : isSettled) continue;
    Slice slice(model, codePage, question.claims, attempt);
    if (attempt.nonlinear && !slice.isNonlinear) continue;
    if (slice.check() == Verdict::Unsat) {
      if (!question.wantsFewestConditions) return Refutation{mostConditions};
      return Refutation{fewestConditions(model, codePage, question.claims, attempt)};
    }
    if (question.isBrief) break;
    isSettled = slice.isWhole;
    isNonlinear = slice.isNonlinear;
  }
  return std::nullopt;
}

}  // namespace cobeq::prove
