// What instructions are interpreted in, and the meaning of each for all runs at once.
#pragma once

#include <functional>
#include <span>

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
        const Codes& codes, Premises premises, Model& model)
      : program(program),
        layout(layout),
        graph(graph),
        codes(codes),
        premises(premises),
        budget(model.budget),
        nodes(model.nodes),
        facts(model.facts),
        paths(model.paths),
        memory(model.memory) {}

  const program::Program& program;
  const Layout& layout;
  const Graph& graph;
  const Codes& codes;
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
  /// Set by whatever can abend, or leave defined behaviour. The interpretation goes on all the
  /// same.
  bool mayHalt = false;

  bool isIbm() const { return program.dialect().isIbm(); }
  const ValueSet& valuesOf(NodeId node) const { return facts.valuesOf(state.facts, node); }
  NodeId constant(const Integer& value) { return nodes.constant(value); }
  /// Like Nodes::make, but with all that is known here.
  NodeId make(Operator op, NodeId a, NodeId b = {}, NodeId c = {});
  NodeId make(Operator op, NodeId a, const Integer& b) { return make(op, a, constant(b)); }
  /// A Choose whose values are those that each side can have where it is chosen.
  NodeId choose(NodeId truth, NodeId a, NodeId b);
  NodeId either(NodeId a, NodeId b);
  NodeId isWithin(NodeId node, const Integer& low, const Integer& high);
  NodeId look(const Pieces& pieces, View view);
  /// Does the one to storage in the runs in which `condition` holds, and the other in the rest.
  void when(
      NodeId condition, const std::function<void()>& then,
      const std::function<void()>& otherwise = [] {});

 private:
  ValueSet valuesWhere(NodeId truth, bool outcome, NodeId id);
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
/// `indexes` are the values of the step's strides.
Location locationOfStep(Scope& scope, const core::Locate& step, std::span<const NodeId> indexes,
                        NodeId size);
Location anywhereInRecord(Scope& scope, program::PlaceId place);
/// The location has a size.
Pieces read(Scope& scope, const Location& from);
/// `pieces` have the location's size, and will most likely be read through `view`.
void write(Scope& scope, const Location& to, const Pieces& pieces, View view = {});
void forget(Scope& scope, const Location& location);

struct Number {
  NodeId units;
  NodeId stray;   ///< That no valid item holds those units. None if one surely does.
  Pieces pieces;  ///< None if it is not known where the item is.
};

/// An item with invalid digits reads as any number.
Number readNumber(Scope& scope, const Location& from, const storage::Format& format);
/// 1 if the item is NUMERIC.
NodeId validityOf(Scope& scope, const Location& from, const storage::Format& format);
/// Of what is made from an item: compiled code can pass invalid digits on, or mend them.
NodeId validityAfter(Scope& scope, NodeId valid);
/// GnuCOBOL's ADD can carry into the unused first half-byte.
bool hasSpareDigit(const Scope& scope, const storage::Format& format);
/// The item then holds `units` if `valid`, and else any bytes.
void putNumber(Scope& scope, const Location& to, const storage::Format& format, NodeId units,
               NodeId valid, bool mayBeMinusZero);
void putAnyNumber(Scope& scope, const Location& to, const storage::Format& format, NodeId valid);
/// Gives the item that was just read a sign, as GnuCOBOL does.
void punch(Scope& scope, const Location& at, const storage::Format& format, const Number& number);
/// `units` is none if nothing is known of the value.
void noteOffer(Scope& scope, uint32_t receiver, NodeId units, int scale = 0, int scaleOfItem = 0);

inline bool isSum(const program::Receiver& receiver) {
  return receiver.combine == program::Combine::Add ||
         receiver.combine == program::Combine::Subtract;
}

struct Text {
  Pieces pieces;
  storage::ByteView pattern;  ///< Of a figurative constant or ALL literal, which has no pieces.

  bool isKnown() const { return !pieces.empty() || !pattern.empty(); }
};

/// What a Branch tests: two sides, or else a truth. Each is none if nothing is known of it.
struct Relation {
  Operands operands = Operands::Unknown;
  NodeId left;
  NodeId right;
  int scale = 0;      ///< Of Numbers.
  uint32_t size = 0;  ///< Of Text.
  NodeId truth;
};

/// Cut, or padded with spaces.
Pieces fitted(Scope& scope, const Text& text, uint32_t size, bool justified = false);
Text translated(Scope& scope, const Text& text, const std::array<uint8_t, 256>& table);
Relation relateTexts(Scope& scope, const Text& left, const Text& right);
/// Without a format, it asks for digits alone.
NodeId isNumeric(Scope& scope, const Text& text, const storage::Format* format);
NodeId isInClass(Scope& scope, const Text& text, storage::ByteView members);
void fill(Scope& scope, const Location& to, const program::Fill& operation);

/// An unknown truth that is the same whenever the instruction runs: the compiler has taken the
/// reading of that number.
NodeId isReading(Scope& scope, size_t reading);
Relation eitherRelation(Scope& scope, NodeId isFirst, const Relation& first, const Relation& other);

/// A Move, Fill or Compute, by the Code of any of its readings.
void perform(Scope& scope, const program::Operation& operation, std::span<const core::Code> codes);
/// Its receivers may now hold whatever such an operation can leave, which `isText` if it has read
/// text that is no number.
void forgetResults(Scope& scope, const program::Operation& operation, bool isText);
/// It is a Move that cannot end the run, whatever it makes of its bytes.
bool isHarmlessMove(Scope& scope, const program::Operation& operation);
void perform(Scope& scope, const program::Inspect& operation);
void perform(Scope& scope, const program::Effect& operation);
void perform(Scope& scope, const program::Cancel& operation);
/// Anything may now be in the places that the instruction can write.
void forgetWrites(Scope& scope);

void enterCallee(Scope& scope, const program::Call& operation, const Activation& callee);
void leaveCallee(Scope& scope);
void callAbsent(Scope& scope, const program::Call& operation);

/// All but its block.
Evaluation evaluate(Scope& scope, const program::Operation& branch, program::Test test,
                    std::span<const core::Code> codes);
/// What is known after the outcome; nothing if it cannot occur.
std::optional<Tree> factsAfter(Scope& scope, const Evaluation& evaluation, bool outcome);

/// What the instruction at hand does to storage.
void execute(Scope& scope);
/// The states after the true and the false outcome of the predicate that was just evaluated.
std::array<std::optional<State>, 2> sidesOf(Scope& scope, const Evaluation& evaluation);
/// Their paths exclude each other.
State mergeAll(Scope& scope, const std::vector<State>& states);

}  // namespace cobeq::prove
