// What is known of nodes at one point of the program, beyond their own values.
#pragma once

#include <cstddef>

#include "cobeq/front/program/ids.hpp"
#include "domain/nodes.hpp"
#include "domain/range_tree.hpp"

namespace cobeq::prove {

class Facts {
 public:
  Facts(const Nodes& nodes, Budget& budget)
      : nodes_(nodes), budget_(budget), trees_(Nodes::limit, budget) {
    facts_.add({});
  }
  Facts(const Facts& base, const Nodes& nodes, Budget& budget)
      : nodes_(nodes), budget_(budget), trees_(base.trees_, budget), facts_(&base.facts_) {}

  /// The reference stays good while facts are added.
  const ValueSet& valuesOf(Tree known, NodeId node) const;
  /// The last test that told something of the node, if one stands for every way here.
  program::PredicateId testOf(Tree known, NodeId node) const;

  /// Adds that the node is in `allowed`, and what follows for its operands. False if it cannot be.
  bool assume(Tree& known, NodeId node, const ValueSet& allowed, program::PredicateId test = {});
  /// Adds values that were worked out from the node's operands.
  void record(Tree& known, NodeId node, ValueSet values, program::PredicateId test = {});
  /// What holds on either way.
  Tree merge(Tree a, Tree b);

 private:
  struct Fact {
    ValueSet values;
    program::PredicateId test;
  };
  struct Narrowing;

  uint32_t add(Fact fact);

  const Nodes& nodes_;
  Budget& budget_;
  RangeTrees trees_;
  Layered<Fact> facts_;  ///< The first stands for none.
};

}  // namespace cobeq::prove
