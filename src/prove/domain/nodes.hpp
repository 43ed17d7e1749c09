// The values of all runs at once: integer expressions over unknowns, shared when equal.
#pragma once

#include <array>

#include <unordered_map>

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

struct WordsHash {
  size_t operator()(const std::array<uint32_t, 4>& words) const {
    size_t hash = 0;
    for (const uint32_t word : words) hash = (hash ^ word ^ (hash >> 32)) * 0x9E3779B97F4A7C15U;
    return hash;
  }
};

class Nodes {
 public:
  static constexpr uint32_t limit = 1U << 20;

  explicit Nodes(Budget& budget) : budget_(budget) {}
  Nodes(const Nodes& base, Budget& budget)
      : budget_(budget), nodes_(&base.nodes_), constants_(&base.constants_), made_(&base.made_) {}

  /// The reference stays good while nodes are added.
  const Node& operator[](NodeId id) const { return nodes_[id.index]; }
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
  struct IntegerHash {
    size_t operator()(const Integer& value) const { return value.hash(); }
  };

  NodeId add(Node node);
  NodeId simplify(Operator op, NodeId a, NodeId b, NodeId c);

  Budget& budget_;
  Layered<Node> nodes_;
  LayeredMap<std::unordered_map<Integer, NodeId, IntegerHash>> constants_;
  LayeredMap<std::unordered_map<std::array<uint32_t, 4>, NodeId, WordsHash>> made_;
};

}  // namespace cobeq::prove
