#include "domain/paths.hpp"

#include <algorithm>
#include <cassert>

namespace cobeq::prove {
namespace {

constexpr uint32_t mostHalvings = 2000;

Share operator*(const Share& a, const Share& b) {
  if (a.halvings + b.halvings > mostHalvings) return {};
  return {a.parts * b.parts, a.halvings + b.halvings};
}

Share operator+(const Share& a, const Share& b) {
  const uint32_t halvings = std::max(a.halvings, b.halvings);
  return {a.parts * Integer(2).power(halvings - a.halvings) +
              b.parts * Integer(2).power(halvings - b.halvings),
          halvings};
}

}  // namespace

struct Paths::Descent {
  std::vector<PathId> steps;  ///< From the ancestor's child down.
  Share share{1, 0};
};

PathId Paths::side(PathId parent, NodeId truth, bool outcome, program::PredicateId test) {
  const NodeId condition = outcome ? truth : nodes_.negation(truth);
  return add({parent, (*this)[parent].depth + 1, condition, {1, 1}, test, outcome});
}

PathId Paths::alternative(PathId parent, NodeId condition) {
  return add({parent, (*this)[parent].depth + 1, condition});
}

PathId Paths::commonAncestor(PathId a, PathId b) {
  while (a != b) {
    budget_.spend(1);
    PathId& deeper = (*this)[a].depth >= (*this)[b].depth ? a : b;
    deeper = (*this)[deeper].parent;
  }
  return a;
}

Paths::Descent Paths::descend(PathId ancestor, PathId path) const {
  Descent descent;
  for (; path != ancestor; path = (*this)[path].parent) {
    descent.steps.push_back(path);
    descent.share = descent.share * (*this)[path].share;
  }
  std::ranges::reverse(descent.steps);
  return descent;
}

NodeId Paths::conjunction(const Descent& descent, size_t skipped) {
  budget_.spend(4 * descent.steps.size());
  NodeId all = nodes_.constant(1);
  for (size_t at = skipped; at < descent.steps.size(); ++at) {
    all = nodes_.both(all, (*this)[descent.steps[at]].condition);
  }
  return all;
}

Paths::Merged Paths::merge(PathId a, PathId b) {
  const PathId ancestor = commonAncestor(a, b);
  const Descent first = descend(ancestor, a);
  const Descent second = descend(ancestor, b);
  assert(!first.steps.empty() && !second.steps.empty());
  const Path top = (*this)[first.steps.front()];
  const NodeId otherCondition = (*this)[second.steps.front()].condition;
  const bool isOneBranch = nodes_.negation(top.condition) == otherCondition;
  const NodeId selector = isOneBranch ? top.condition : conjunction(first, 0);
  const Share share = first.share + second.share;
  if (share.parts == Integer(2).power(share.halvings)) return {ancestor, selector};

  const NodeId one = conjunction(first, isOneBranch ? 1 : 0);
  const NodeId other = conjunction(second, isOneBranch ? 1 : 0);
  const NodeId condition =
      isOneBranch ? nodes_.make(Operator::Choose, selector, one, other) : nodes_.either(one, other);
  return {add({ancestor, top.depth, condition, share, top.test, false, true}), selector};
}

}  // namespace cobeq::prove
