// What instructions are interpreted in, and the meaning of each for all runs at once.
#pragma once

#include <functional>

#include "cobeq/analysis/edit.hpp"
#include "interpret/findings.hpp"

namespace cobeq::prove {

/// A view of storage that has been written, and that a loop may have an invariant for.
struct Slot {
  Extent extent;
  View view;
};

struct Offer {
  Receiver receiver;
  std::optional<Bounds> bounds;
};

struct Scope {
  Scope(const program::Program& program, const Layout& layout, const Graph& graph,
        Premises premises, Model& model)
      : program(program),
        layout(layout),
        graph(graph),
        premises(premises),
        budget(model.budget),
        nodes(model.nodes),
        facts(model.facts),
        paths(model.paths),
        memory(model.memory) {}

  const program::Program& program;
  const Layout& layout;
  const Graph& graph;
  Premises premises;
  Budget& budget;
  Nodes& nodes;
  Facts& facts;
  Paths& paths;
  Memory& memory;

  State state;
  ActivationId activation;
  program::InstructionId at;
  std::vector<Slot> written;
  std::vector<Offer> offers;
  const analysis::Edit* edit =
      nullptr;  ///< Its expressions and predicates stand for the program's.
  /// Set by whatever can abend, or leave defined behaviour. The interpretation goes on all the
  /// same.
  bool mayHalt = false;

  const program::Expr& expr(program::ExprId id) const;
  const program::Predicate& predicate(program::PredicateId id) const;

  bool isIbm() const { return program.dialect().isIbm(); }
  const ValueSet& valuesOf(NodeId node) const { return facts.valuesOf(state.facts, node); }
  NodeId constant(const Integer& value) { return nodes.constant(value); }
  /// Like Nodes::make, but with all that is known here.
  NodeId make(Operator op, NodeId a, NodeId b = {}, NodeId c = {});
  NodeId make(Operator op, NodeId a, const Integer& b) { return make(op, a, constant(b)); }
  NodeId either(NodeId a, NodeId b);
  NodeId isWithin(NodeId node, const Integer& low, const Integer& high);
  NodeId look(const Pieces& pieces, View view);
  /// Does the one to storage in the runs in which `condition` holds, and the other in the rest.
  void when(
      NodeId condition, const std::function<void()>& then,
      const std::function<void()>& otherwise = [] {});
};

/// Where a place is.
struct Location {
  enum class Kind : uint8_t {
    Exact,     ///< At `address`.
    Indexed,   ///< At `address`, plus what the dimensions add.
    Vague,     ///< Within `reach`, with a size that is not known.
    Anywhere,  ///< In a record whose address is not known.
  };
  Kind kind = Kind::Anywhere;
  int64_t address = 0;
  uint32_t size = 0;
  std::vector<Dimension> dimensions;
  Extent reach;  ///< All that it can touch.

  bool hasSize() const { return kind == Kind::Exact || kind == Kind::Indexed; }
};

Location locate(Scope& scope, program::PlaceId place);
/// The location has a size.
Pieces read(Scope& scope, const Location& from);
/// `pieces` have the location's size, and will most likely be read through `view`.
void write(Scope& scope, const Location& to, const Pieces& pieces, View view = {});
void forget(Scope& scope, const Location& location);

/// The value is units / 10^scale.
struct Number {
  NodeId units;  ///< None if nothing is known.
  int scale = 0;
  /// If not, the value has digits below `scale`, and only lies within the bounds of `units`.
  bool isExact = true;
  NodeId valid;  ///< Whether its item is NUMERIC; none if it surely is.
  /// A quotient that was cut at `scale` can be up to one unit further from zero.
  int spillBelow = 0;
  int spillAbove = 0;
  /// At most what IBM's compiler allows it before and after the point.
  int places = 0;
  int decimals = 0;
  bool exceedsPlaces = false;
  bool mayBeMinusZero = false;
};

Number readNumber(Scope& scope, const Location& from, const storage::Format& format);
/// 1 if the item is NUMERIC.
NodeId validityOf(Scope& scope, const Location& from, const storage::Format& format);
/// Of what is made from the item: compiled code can pass invalid digits on, or mend them.
NodeId validityAfter(Scope& scope, const Location& from, const storage::Format& format);
/// GnuCOBOL's ADD can carry into the unused first half-byte, which some of its tests then see.
bool hasSpareDigit(const Scope& scope, const storage::Format& format);
/// The value of an operand or expression outside an arithmetic statement.
Number numberOf(Scope& scope, program::ExprId expr);
/// Both sides of a relation, at one scale.
std::pair<Number, Number> relatedNumbers(Scope& scope, program::ExprId left, program::ExprId right);
/// At another scale; low digits are cut toward zero.
Number cutTo(Scope& scope, Number number, int scale);

struct Storing {
  uint32_t receiver = UINT32_MAX;
  bool rounded = false;
  bool guarded = false;
  bool adds = false;
};

/// Returns whether a guarded store meets a size error.
NodeId store(Scope& scope, const Number& value, const Location& to, const storage::Format& format,
             const Storing& how);

/// An operand of a move or comparison as text.
struct Text {
  Pieces pieces;
  storage::ByteView pattern;  ///< Of a figurative constant or ALL literal, which has no pieces.

  bool isKnown() const { return !pieces.empty() || !pattern.empty(); }
};

/// `from` is where a Read is. A number is its digits, or its own bytes if `raw`.
Text textOf(Scope& scope, const program::Expr& expr, const Location& from, bool raw);
/// Cut, or padded with spaces.
Pieces fitted(Scope& scope, const Text& text, uint32_t size, bool justified = false);

void perform(Scope& scope, const program::Move& operation);
void perform(Scope& scope, const program::Fill& operation);
void perform(Scope& scope, const program::Compute& operation);
void perform(Scope& scope, const program::Inspect& operation);
void perform(Scope& scope, const program::Effect& operation);
void perform(Scope& scope, const program::Cancel& operation);
/// Anything may now be in the places that the instruction can write.
void forgetWrites(Scope& scope);

void enterCallee(Scope& scope, const program::Call& operation, const Activation& callee);
void leaveCallee(Scope& scope);
void callAbsent(Scope& scope, const program::Call& operation);

/// All but its block.
Evaluation evaluate(Scope& scope, program::PredicateId predicate);
/// What is known after the outcome; nothing if it cannot occur.
std::optional<Tree> factsAfter(Scope& scope, const Evaluation& evaluation, bool outcome);

/// What an instruction does to storage.
void execute(Scope& scope, const program::Operation& operation);
/// The states after the true and the false outcome of the predicate that was just evaluated.
std::array<std::optional<State>, 2> sidesOf(Scope& scope, const Evaluation& evaluation);
/// Their paths exclude each other.
State mergeAll(Scope& scope, const std::vector<State>& states);

}  // namespace cobeq::prove
