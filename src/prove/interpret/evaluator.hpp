// Evaluates one Code of the core IR for all runs at once.
#pragma once

#include "interpret/scope.hpp"

namespace cobeq::prove {

class Evaluator {
 public:
  /// `operation` is what the code was lowered from; null for a place.
  Evaluator(Scope& scope, const core::Code& code, const program::Operation* operation);

  /// Does the code to the scope's state. Where the run is irregular, it can have done anything that
  /// the operation can.
  void run() { runFrom(0); }

  /// Of a Branch.
  Relation relation() const;
  /// Of a place. None if some run finds it in a way that the code does not say.
  std::optional<Location> location() const;

 private:
  struct Value {
    NodeId node;
    core::StepId load;  ///< A Load that it is made of.
  };

  /// What a step has read or found.
  struct Found {
    Location location;
    Text text;
    NodeId stray;  ///< See Number.
  };

  /// How the runs go on that cannot go past a step.
  enum class Exit : uint8_t { Abend, Unknown, UnknownOrAbend, NotDigits };

  struct Gate {
    NodeId passes;
    Exit exit = Exit::Unknown;
  };

  void runFrom(uint32_t first);
  Gate gateOf(core::StepId id);
  void leave(Exit exit);
  void perform(core::StepId id);

  // Integers, which are worked out when they are first needed.
  const Value& valueOf(core::StepId id);
  NodeId nodeOf(core::StepId id) { return valueOf(id).node; }
  Value calculate(const core::Arithmetic& step);
  NodeId orAny(NodeId stray, NodeId node, const ValueSet& any);
  Value load(core::StepId id, const core::Load& step);
  NodeId isMinusZero(const core::IsMinusZero& step);
  Relation relateNumbers(const core::Relate& step);
  NodeId relate(core::StepId id, const core::Relate& step);

  // Texts and places.
  Text textOf(core::StepId id);
  Location locate(const core::Locate& step);
  const Location& locationOf(core::StepId id) const { return found_.at(id).location; }
  program::PlaceId placeOf(core::StepId id) const;
  Text spell(const core::Spell& step);

  // Actions.
  void split(
      NodeId condition, const std::function<void()>& then,
      const std::function<void()>& otherwise = [] {});
  NodeId whenOf(core::StepId when);
  NodeId validityOfSource();
  void offer(const core::Offer& step);
  void put(const core::Put& step);
  void putUnits(const core::Put& step);
  void edit(const core::Edit& step);
  void copy(const core::Copy& step);
  void raise(const core::Raise& step);

  Scope& scope_;
  const core::Code& code_;
  const program::Operation* operation_;
  const program::Compute* compute_;
  State start_;
  std::vector<Value> values_;
  std::map<core::StepId, Found> found_;
  const core::Offer* offer_ = nullptr;  ///< The last one.
  /// That some item so far has read as a number that no valid one holds. Lowering has simplified
  /// the code for valid ones, so its results then say nothing. None if that cannot be.
  NodeId anyStray_;
  core::StepId lastLoad_;
  NodeId regular_;         ///< That the run gets to the end; none if all do.
  bool hasEnded_ = false;  ///< Some run gets to the end.
  bool isLost_ = false;    ///< Some run leaves the code, and not by an abend.
  Relation relation_;
};

}  // namespace cobeq::prove
