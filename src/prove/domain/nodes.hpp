// The values of all runs at once: integer expressions over unknowns, shared when equal. They
// go by the rules of the solver's terms. Unlike those they have no limit on their depth, keep sets
// of values, and can go on from a store that threads share.
#pragma once

#include "budget.hpp"
#include "cobeq/base/id.hpp"
#include "domain/layered.hpp"
#include "domain/value_set.hpp"

namespace cobeq::prove {

using NodeId = Id<struct NodeTag>;
using ContentId = Id<struct ContentTag>;

/// Bytes of some content of storage. See memory.hpp.
struct Piece {
  ContentId content;
  uint32_t offset = 0;
  uint32_t size = 0;

  bool operator==(const Piece&) const = default;
};

enum class Aspect : uint8_t {
  Text,       ///< The bytes as one number, the first byte highest.
  Units,      ///< The number that they hold.
  Validity,   ///< 1 if they are NUMERIC.
  Preferred,  ///< 1 if they are just what storing their number leaves, sign and all.
};

/// An unknown that is an aspect of bytes, as text or as unsigned digits. Two that overlap agree.
struct Origin {
  Piece bytes;
  Aspect aspect = Aspect::Text;
};

/// Operands have lower ids than their node. A truth value is 0 or 1.
struct Node {
  Operator op = Operator::Variable;
  NodeId a;
  NodeId b;
  NodeId c;
  /// Holds in the runs that compute the node. In others, its value decides nothing.
  ValueSet values;
  Origin origin;
};

class Nodes {
 public:
  static constexpr uint32_t limit = 1U << 20;

  explicit Nodes(Budget& budget) : budget_(budget) {}
  Nodes(const Nodes& base, Budget& budget) : budget_(budget), base_(&base), nodes_(&base.nodes_) {}

  /// The reference stays good while nodes are added.
  const Node& operator[](NodeId id) const { return nodes_[id.index]; }
  solver::RangeView rangeOf(NodeId id) const { return (*this)[id].values.range(); }
  bool isConstant(NodeId id) const { return (*this)[id].op == Operator::Constant; }

  NodeId constant(const Integer& value);
  NodeId unknown(ValueSet values, Origin origin = {});
  NodeId unknownTruth() { return unknown({0, 1}); }
  NodeId make(Operator op, NodeId a, NodeId b = {}, NodeId c = {});
  NodeId negation(NodeId a) { return make(Operator::Not, a); }
  /// Keeps its operands' order: `b` need only mean something where `a` is true.
  NodeId both(NodeId a, NodeId b) { return make(Operator::And, a, b); }
  NodeId either(NodeId a, NodeId b);
  /// `a` if `selector` else `b`, at one point of the program where it is known to be in `values`.
  NodeId merged(NodeId selector, NodeId a, NodeId b, ValueSet values);
  /// `a`, for a use that matters only where it is in `values`.
  NodeId restricted(NodeId a, const ValueSet& values);

 private:
  NodeId add(Node node);
  NodeId find(uint64_t hash, const auto& matches) const;

  Budget& budget_;
  const Nodes* base_ = nullptr;
  Layered<Node> nodes_;
  solver::TermTable<NodeId> table_;
};

}  // namespace cobeq::prove
