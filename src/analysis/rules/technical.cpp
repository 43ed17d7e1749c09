// Tells the rules that only handle a status code from those of the business.
#include <algorithm>
#include <array>

#include "flow/lifetimes.hpp"
#include "rules/rules.hpp"
#include "rules/status_tests.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// What some statements do, with all that they perform and call.
struct Deeds {
  Set writes = 0;  ///< But for what a request writes.
  bool calculates = false;
  bool movesData = false;  ///< It reads or changes a file or a table.
  bool reports = false;    ///< It displays, makes another request, or ends the program.
  bool jumps = false;
};

class Classifier {
 public:
  Classifier(Decision& decision, Survey& survey)
      : decision_(decision),
        program_(*decision.program),
        footprints_(survey.footprints),
        graph_(footprints_.graph()),
        sets_(footprints_.sets()),
        tests_(decision, survey),
        carriers_(tests_.holders()),
        armsOf_(program_.statements.size()),
        ofContexts_(graph_.contexts().size()),
        handlesFailure_(program_.arms.size()),
        isTechnical_(program_.arms.size()) {
    for (const ArmId id : program_.arms.ids()) {
      const Arm& arm = program_.arms[id];
      if (arm.kind != ArmKind::Calculation) armsOf_[arm.statement].push_back(id);
    }
  }

  void run() {
    addFlags();
    for (const StatementId id : program_.statements.ids()) {
      if (!armsOf_[id].empty() && tests_.testsOnly(id, carriers_)) classify(armsOf_[id]);
    }
    const Store<InstructionId, bool> usual = reachedWithoutFailure();
    for (Rule& rule : decision_.rules) {
      if (!rule.arm) continue;
      const Arm& arm = program_.arms[rule.arm];
      const bool followsFailure = !usual[arm.enter];
      if (!isTechnical_[rule.arm] && !followsFailure && arm.kind != ArmKind::Calculation) continue;
      const Deeds deeds = deedsOf(arm);
      const bool resetsFlag =
          arm.kind == ArmKind::Calculation && deeds.writes != 0 && isInert(deeds);
      rule.isTechnical = !deeds.calculates && (isTechnical_[rule.arm] || resetsFlag ||
                                               (followsFailure && !deeds.movesData));
    }
  }

 private:
  void note(InstructionId id, Deeds& deeds) {
    const Operation& operation = program_.instructions[id].operation;
    const auto* effect = std::get_if<Effect>(&operation);
    if (const RequestId request = requestAt(graph_, id)) {
      const Command& command = *requestOf(program_, request).command;
      const bool isOfData =
          command.fetches || std::ranges::any_of(dataVerbs, [&](std::string_view verb) {
            return command.name.ends_with(verb);
          });
      deeds.movesData = deeds.movesData || isOfData;
      deeds.reports = deeds.reports || command.isRecorded;
    } else if (effect != nullptr || std::holds_alternative<Return>(operation) ||
               std::holds_alternative<Stop>(operation)) {
      deeds.reports = true;
    } else {
      const auto* compute = std::get_if<Compute>(&operation);
      deeds.writes = sets_.unite(deeds.writes, footprints_.of(id).writes);
      deeds.calculates = deeds.calculates || std::holds_alternative<Unsupported>(operation) ||
                         (compute != nullptr && compute->verb != ArithmeticVerb::Set &&
                          !writesConstant(program_, operation));
    }
  }

  void addEntered(InstructionId instruction, Deeds& deeds) {
    for (const ContextId entered : graph_.entered(instruction)) {
      std::optional<Deeds>& known = ofContexts_[entered];
      if (!known) {
        Deeds all;
        for (const ContextId context : graph_.postorder(std::array{entered}, true)) {
          for (const InstructionId id : graph_.contexts()[context].order) {
            note(id, all);
            if (all.calculates) break;
          }
          if (all.calculates) break;
        }
        known = all;
      }
      deeds.writes = sets_.unite(deeds.writes, known->writes);
      deeds.calculates = deeds.calculates || known->calculates;
      deeds.movesData = deeds.movesData || known->movesData;
      deeds.reports = deeds.reports || known->reports;
    }
  }

  /// Without the arms inside it, which are rules of their own.
  Deeds deedsOf(const Arm& arm) {
    Deeds deeds;
    for (const StatementId statement : arm.statements) {
      deeds.jumps = deeds.jumps || program_.statements[statement].verb == "GO TO";
      for (const InstructionId id : tests_.instructionsOf(statement)) {
        note(id, deeds);
        addEntered(id, deeds);
      }
    }
    return deeds;
  }

  bool isInert(const Deeds& deeds) const {
    return !deeds.calculates && !deeds.movesData && !deeds.jumps &&
           sets_.isSubset(deeds.writes, carriers_);
  }

  /// Every way on from `at` ends in an abend, within the steps that are left and before `last`
  /// ends.
  bool surelyAbends(InstructionId at, ParagraphId last, int& steps) const {
    using enum Successor::Kind;
    if (--steps <= 0) return false;
    const RequestId request = requestAt(graph_, at);
    if (request && requestOf(program_, request).command->leaves == Leaves::Abend) return true;
    const std::span<const Successor> all = graph_.successors(at);
    if (all.empty() || all[0].kind == Return) return false;
    if (all[0].kind == EndParagraph && (last ? all[0].last == last : graph_.endsRange(all[0].last)))
      return false;
    int inner = steps / 2;
    if (all[0].kind == Perform && surelyAbends(all[0].to, all[0].last, inner)) return true;
    if (all[0].kind == Perform || all[0].kind == Call) return surelyAbends(after(at), last, steps);
    return std::ranges::all_of(
        all, [&](const Successor& it) { return surelyAbends(it.to, last, steps); });
  }

  bool abends(ArmId arm) const {
    int steps = stepsToAbend;
    return !program_.arms[arm].statements.empty() &&
           surelyAbends(program_.arms[arm].enter, {}, steps);
  }

  /// It, or an arm of a test inside it.
  bool canAbend(ArmId arm) const {
    return abends(arm) || std::ranges::any_of(program_.arms[arm].statements, [&](StatementId id) {
             return std::ranges::any_of(armsOf_[id], [&](ArmId inner) { return abends(inner); });
           });
  }

  /// A flag only carries a status if it gets constants, under no other test than one of a status,
  /// and stands for a failure that ends the run.
  void addFlags() {
    Set underStatus = 0;
    Set spoiled = 0;
    for (const InstructionId id : program_.instructions.ids()) {
      const Instruction& instruction = program_.instructions[id];
      const ArmId arm =
          instruction.statement ? program_.statements[instruction.statement].arm : ArmId();
      const bool isInArm = arm && program_.arms[arm].kind != ArmKind::Calculation;
      const Footprint footprint = footprints_.of(id);
      const auto* branch = std::get_if<Branch>(&instruction.operation);
      if (branch != nullptr && program_.predicates[branch->predicate].inLoop) {
        spoiled = sets_.unite(spoiled, footprint.reads);
      }
      if (footprint.writes == 0) continue;
      if (!writesConstant(program_, instruction.operation) ||
          (isInArm && !tests_.testsOnly(program_.arms[arm].statement, carriers_))) {
        spoiled = sets_.unite(spoiled, footprint.writes);
      } else if (isInArm) {
        underStatus = sets_.unite(underStatus, footprint.writes);
      }
    }
    const Set candidates = sets_.unite(carriers_, sets_.subtract(underStatus, spoiled));
    for (const StatementId id : program_.statements.ids()) {
      if (armsOf_[id].empty() || !tests_.testsOnly(id, candidates)) continue;
      const Set flags = sets_.intersect(tests_.testedBy(id), candidates);
      if (sets_.isSubset(flags, carriers_)) continue;
      if (std::ranges::any_of(armsOf_[id], [&](ArmId arm) { return canAbend(arm); })) {
        carriers_ = sets_.unite(carriers_, flags);
      }
    }
  }

  /// An arm that does nothing is technical only if the others are, as it is their other side.
  void classify(const std::vector<ArmId>& arms) {
    std::vector<ArmId> idle;
    bool isAllTechnical = true;
    for (const ArmId id : arms) {
      const Deeds deeds = deedsOf(program_.arms[id]);
      const ArmPurpose purpose = tests_.purposeOf(id);
      const bool isOnlyFailure = purpose == ArmPurpose::Failure;
      handlesFailure_[id] = isOnlyFailure || (abends(id) && purpose != ArmPurpose::Success);
      if (isInert(deeds) && !deeds.reports && deeds.writes == 0 && !isOnlyFailure) {
        idle.push_back(id);
        continue;
      }
      // A test that cannot tell "not found" from a failure may still mean the first.
      const bool isAlarm = purpose == ArmPurpose::FailureOrAbsence && deeds.reports && !deeds.jumps;
      isTechnical_[id] = !deeds.calculates && !deeds.movesData &&
                         (handlesFailure_[id] || isAlarm || (isInert(deeds) && !deeds.reports));
      isAllTechnical = isAllTechnical && isTechnical_[id];
    }
    for (const ArmId id : idle) isTechnical_[id] = isAllTechnical;
  }

  Store<InstructionId, bool> reachedWithoutFailure() const {
    Store<InstructionId, bool> reached(program_.instructions.size());
    Store<InstructionId, ContextId> seenIn(program_.instructions.size());
    Store<ContextId, bool> isEntered(graph_.contexts().size());
    std::vector<ContextId> waiting{graph_.root()};
    if (!decision_.first) waiting = graph_.entries()[UnitId(0)];
    std::vector<Edge> edges;
    while (!waiting.empty()) {
      const ContextId context = waiting.back();
      waiting.pop_back();
      if (isEntered[context]) continue;
      isEntered[context] = true;
      for (std::vector<InstructionId> stack{graph_.contexts()[context].start}; !stack.empty();) {
        const InstructionId id = stack.back();
        stack.pop_back();
        if (std::exchange(seenIn[id], context) == context) continue;
        reached[id] = true;
        const auto* enter = std::get_if<Enter>(&program_.instructions[id].operation);
        if (enter != nullptr && handlesFailure_[enter->arm]) continue;
        std::ranges::copy(graph_.entered(id), std::back_inserter(waiting));
        graph_.edgesOf({context, id}, edges);
        for (const Edge& edge : edges) {
          if (edge.to) stack.push_back(edge.to);
        }
      }
    }
    // Code that nothing in the graph leads to is not known to follow a failure.
    for (const InstructionId id : reached.ids()) reached[id] = reached[id] || !graph_.reached()[id];
    return reached;
  }

  static constexpr int stepsToAbend = 400;
  static constexpr std::array<std::string_view, 9> dataVerbs{
      "READ", "WRITE", "DELETE", "START", "INSERT", "UPDATE", "ISRT", "REPL", "DLET"};

  Decision& decision_;
  const Program& program_;
  Footprints& footprints_;
  const FlowGraph& graph_;
  BitSets& sets_;
  StatusTests tests_;
  Set carriers_;  ///< Status fields, their copies, and flags that only carry them.
  Store<StatementId, std::vector<ArmId>> armsOf_;
  Store<ContextId, std::optional<Deeds>> ofContexts_;
  Store<ArmId, bool> handlesFailure_;
  Store<ArmId, bool> isTechnical_;
};

}  // namespace

void markTechnicalRules(Decision& decision, Survey& survey) {
  if (!decision.ports->all.empty()) Classifier(decision, survey).run();
}

}  // namespace cobeq::analysis
