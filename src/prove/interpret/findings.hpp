// What one abstract interpretation found: where control can get, and what is known there.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "cobeq/prove/prove.hpp"
#include "domain/memory.hpp"
#include "domain/paths.hpp"
#include "graph/graph.hpp"
#include "interpret/codes.hpp"

namespace cobeq::prove {

/// Which bytes are taken to have one value, within its PICTURE, when they are used as a number.
enum class Validity : uint8_t {
  None,
  OfNumbers,  ///< All but those of an input that is text, and what a MOVE makes of other text.
  OfAll,
};

/// What an analysis takes for granted.
struct Premises {
  Validity validity = Validity::OfAll;
  bool validInputs = false;    ///< Numeric inputs that no NUMERIC test names are NUMERIC.
  bool keepsArrivals = false;  ///< Not a premise: it asks for Findings::arrivals.
  bool keepsOffers = false;    ///< Likewise for Findings::offers.
};

inline constexpr size_t sideCount = 5;
inline size_t indexOf(Side side) { return static_cast<size_t>(side); }

/// Control gets to a point, in one copy of its block and one turn of the loops around it.
struct Visit {
  PathId path;
  Tree facts;
};

enum class Operands : uint8_t { Unknown, Numbers, Digits, Text };

/// A predicate's value at one visit.
struct Evaluation {
  program::PredicateId predicate;
  program::Test test = program::Test::Equal;
  BlockId block;
  Visit visit;
  std::array<NodeId, sideCount> sides;  ///< The truth of each Side.
  std::array<bool, sideCount> isPossible{};
  Operands operands = Operands::Unknown;
  NodeId left;
  NodeId right;
  int scale = 0;      ///< Of Numbers.
  uint32_t size = 0;  ///< Of Text.
};

using Receiver = std::pair<program::InstructionId, uint32_t>;

struct State {
  Tree memory;
  Tree facts;
  PathId path;
  NodeId raised;  ///< None if it is not known.
};

/// The state before an instruction, at one visit.
struct Arrival {
  BlockId block;
  State state;
};

/// All that states refer to.
struct Model {
  Model(const program::Program& program, const Layout& layout, uint64_t steps)
      : budget(steps),
        nodes(budget),
        facts(nodes, budget),
        paths(nodes, budget),
        memory(program, layout, nodes, facts, budget) {}
  /// Goes on from `base`, which it leaves as it is.
  Model(const Model& base, uint64_t steps)
      : budget(steps),
        nodes(base.nodes, budget),
        facts(base.facts, nodes, budget),
        paths(base.paths, nodes, budget),
        memory(base.memory, nodes, facts, budget) {}

  Budget budget;
  Nodes nodes;
  Facts facts;
  Paths paths;
  Memory memory;
};

struct Findings : Model {
  Findings(const program::Program& program, const Layout& layout, uint64_t steps)
      : Model(program, layout, steps),
        visits(program.arms.size()),
        evaluations(program.predicates.size()),
        arrivals(program.instructions.size()) {}

  Store<program::ArmId, std::vector<Visit>> visits;
  Store<program::PredicateId, std::vector<Evaluation>> evaluations;
  Store<program::InstructionId, std::vector<Arrival>> arrivals;
  std::map<Receiver, std::optional<Bounds>> offers;
  Store<BlockId, bool> isReached;
};

/// Of any call in any sequence of calls. Null if it takes too many steps.
std::unique_ptr<Findings> interpret(const analysis::Decision& decision, const Layout& layout,
                                    const Graph& graph, const Codes& codes, Premises premises);

}  // namespace cobeq::prove
