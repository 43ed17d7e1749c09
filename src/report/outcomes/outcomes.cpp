// Finds the outputs and requests of a decision, and the working values on which they depend.
#include "cobeq/report/outcomes.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/analysis/transfers.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "outcomes/decision_tables.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

using analysis::Step;
using program::EffectKind;
using program::ItemId;

/// The steps that set one item, or make one request.
struct Target {
  ItemId item;
  std::string request;
  std::vector<const Step*> steps;
  bool isOutput = false;
  bool isTaken = false;
};

std::string formatInWords(const storage::Format& format) {
  if (format.category == storage::Category::Group) return "a group of fields";
  if (format.category == storage::Category::Float) return "a floating-point number";
  if (!format.isNumeric()) return "text of " + counted(format.size, "character");
  const std::string digits = counted(std::max(format.digits - format.scale, 0), "digit");
  return fmt::format("{} of {}{}", format.isSigned ? "a number" : "a number without a sign", digits,
                     format.scale > 0 ? " and " + counted(format.scale, "decimal") : "");
}

class OutcomeFinder {
 public:
  OutcomeFinder(const analysis::Decision& decision, const std::set<std::string>& dead)
      : decision_(decision),
        program_(*decision.program),
        dead_(dead),
        steps_(stepsOf(decision)),
        reader_(decision, steps_),
        isWaySeen_(steps_.ways.size()),
        isShown_(decision.rules.size()) {}

  Outcomes run() {
    gatherTargets();
    // RETURN-CODE depends on nearly all, and a log is only worth showing if there is nothing else.
    for (const bool isLate : {false, true}) {
      for (size_t at = 0; at < targets_.size(); ++at) {
        const ItemId item = targets_[at].item;
        if (targets_[at].isOutput && isLate == (item && program_.items[item].name == "RETURN-CODE"))
          takeWithSources(at);
      }
    }
    const auto log = std::ranges::find(targets_, "DISPLAY", &Target::request);
    if (reading_.all.empty() && log != targets_.end()) takeWithSources(log - targets_.begin());
    countRules();
    reading_.decision = decision_.name;
    reading_.common.assign(reader_.commonConditions().begin(), reader_.commonConditions().end());
    reading_.isComplete = steps_.isComplete;
    for (const analysis::ConstantRows& table : analysis::describeConstantTables(decision_))
      reading_.constants.push_back({table.name, table.columns, table.rows});
    return std::move(reading_);
  }

 private:
  bool isDead(program::ArmId arm) const {
    return arm && decision_.ruleOfArm[arm] &&
           dead_.contains(decision_.rules[decision_.ruleOfArm[arm]].id);
  }

  bool isOfPart(const Step& step) const {
    return std::holds_alternative<program::Perform>(
        program_.instructions[step.instruction].operation);
  }

  bool isShownRequest(const Step& step) const {
    const auto* effect =
        std::get_if<program::Effect>(&program_.instructions[step.instruction].operation);
    constexpr std::array quiet{EffectKind::Display, EffectKind::Clock, EffectKind::Accept,
                               EffectKind::Open,    EffectKind::Close, EffectKind::Read,
                               EffectKind::Start};
    if (effect == nullptr) return !isOfPart(step);
    return (
        std::ranges::count(quiet, effect->kind) == 0 &&
        !isOneOf(effect->command, "HANDLE IGNORE ASKTIME FORMATTIME ASSIGN CLOSE ENDBR ENQ DEQ"));
  }

  /// It blanks an item for the next call.
  bool onlyTidies(const Step& step) const {
    const program::Operation& operation = program_.instructions[step.instruction].operation;
    const auto* move = std::get_if<program::Move>(&operation);
    const program::Expr* from = move != nullptr ? &program_.exprs[move->from] : nullptr;
    return step.isForLaterCall &&
           (std::holds_alternative<program::Fill>(operation) ||
            (from != nullptr &&
             (from->kind == program::ExprKind::Zero || from->kind == program::ExprKind::Repeat ||
              (from->kind == program::ExprKind::Number && from->number.units.isZero()))));
  }

  void gatherTargets() {
    analysis::MarkedBytes outputs;
    for (const analysis::Field& field : decision_.interface.outputs)
      outputs.mark({field.region, {field.offset}, field.size});
    for (const program::Unit& unit : program_.units) {
      if (unit.returnCode) outputs.mark(analysis::reachOf(program_, unit.returnCode));
    }
    const auto isOutput = [&](program::PlaceId place) {
      const std::vector<ItemId> holders =
          reader_.arguments().holdersOf(program_.places[place].item);
      return outputs.meets(analysis::reachOf(program_, place)) ||
             std::any_of(holders.begin() + 1, holders.end(), [&](ItemId one) {
               return outputs.meets(analysis::reachOf(program_, one));
             });
    };
    Store<analysis::WayId, bool> isDeadWay;
    for (const analysis::Way& way : steps_.ways)
      isDeadWay.add(isDead(way.arm) || (way.before && isDeadWay[way.before]));
    std::map<std::pair<ItemId, std::string>, Target> all;
    for (const Step& step : steps_.all) {
      if ((step.way && isDeadWay[step.way]) || onlyTidies(step)) continue;
      const ItemId item = step.receiver
                              ? reader_.arguments().homeOf(program_.places[step.receiver].item)
                              : ItemId();
      const std::string request = step.receiver ? "" : nameOfRequest(decision_, step.instruction);
      Target& target = all.try_emplace({item, request}, Target{item, request}).first->second;
      target.steps.push_back(&step);
      for (const program::PlaceId place :
           item ? std::vector<program::PlaceId>() : writesOf(program_, step))
        filled_[program_.places[place].region].emplace(program_.places[place].item, request);
      target.isOutput =
          target.isOutput ||
          (item ? isOutput(step.receiver)
                : isShownRequest(step) || std::ranges::any_of(writesOf(program_, step), isOutput));
    }
    for (auto& [key, target] : all) {
      for (const ItemId holder : reader_.arguments().holdersOf(target.item)) {
        if (holder) ofRegion_[program_.items[holder].region].emplace_back(holder, targets_.size());
      }
      targets_.push_back(std::move(target));
    }
  }

  /// Adds the targets that write what the instruction reads.
  void addSources(program::InstructionId at, std::vector<size_t>& sources) {
    for (const program::PlaceId place : accessesOf(program_, at).reads) {
      for (const ItemId read : reader_.arguments().holdersOf(program_.places[place].item)) {
        if (!read) continue;
        for (const auto& [written, other] : ofRegion_[program_.items[read].region]) {
          if (!targets_[other].isTaken && overlap(program_, read, written))
            sources.push_back(other);
        }
      }
    }
  }

  /// Those of its values first, and then those of its conditions.
  std::vector<size_t> sourcesOf(const Target& target) {
    std::vector<size_t> sources;
    for (const Step* step : target.steps) addSources(step->instruction, sources);
    for (const Step* step : target.steps) {
      for (analysis::WayId id = step->way; id && !isWaySeen_[id]; id = steps_.ways[id].before) {
        isWaySeen_[id] = true;
        const program::ArmId arm = steps_.ways[id].arm;
        if (const program::ParagraphId part = steps_.ways[id].part) {
          const auto own =
              std::ranges::find(targets_, nameOfPart(program_, part), &Target::request);
          if (own != targets_.end()) sources.push_back(own - targets_.begin());
        }
        if (!arm) continue;
        for (const program::InstructionId test : testsOf(program_.arms[arm].statement))
          addSources(test, sources);
      }
    }
    return sources;
  }

  const std::vector<program::InstructionId>& testsOf(program::StatementId statement) {
    if (tests_.empty()) {
      tests_ = decltype(tests_)(program_.statements.size());
      for (const program::InstructionId id : program_.instructions.ids()) {
        const program::Instruction& one = program_.instructions[id];
        if (one.statement && (std::holds_alternative<program::Branch>(one.operation) ||
                              std::holds_alternative<program::Effect>(one.operation)))
          tests_[one.statement].push_back(id);
      }
    }
    return tests_[statement];
  }

  void takeWithSources(size_t first) {
    for (std::vector<size_t> waiting{first}; !waiting.empty();) {
      Target& target = targets_[waiting.back()];
      const bool isFirst = waiting.back() == first;
      waiting.pop_back();
      if ((target.isOutput && !isFirst) || std::exchange(target.isTaken, true)) continue;
      addOutcome(target, targets_[first]);
      const std::vector<size_t> sources = sourcesOf(target);
      waiting.insert(waiting.end(), sources.rbegin(), sources.rend());
    }
  }

  std::string nameOf(const Target& target) const {
    return target.item ? withoutAsides(
                             namesInWords(reader_.glossary(), referenceText(program_, target.item)))
                       : capitalised(target.request);
  }

  std::string aboutOf(const Target& target, const Target& user) {
    if (!target.item)
      return isOfPart(*target.steps.front()) ? "A part of the program that is used in many places. "
                                               "Its steps apply each time that it is carried out."
                                             : "What the program writes, or asks of others.";
    const program::Item& item = program_.items[target.item];
    std::string about = fmt::format(
        "{}: {}.",
        target.isOutput ? "An output" : "A working value, first used for " + nameOf(user),
        formatInWords(program_.formats[item.format]));
    if (item.hasValue && item.children.empty() && tablesOf(program_, target.item).empty())
      about += " It starts as " +
               namesInWords(reader_.glossary(), analysis::firstValueOf(program_, target.item)) +
               ".";
    const auto holdsIt = [&](const analysis::ByteRange& range) {
      return range.region == item.region && range.offset < item.offset + item.size &&
             item.offset < range.offset + range.size;
    };
    if (std::ranges::any_of(decision_.interface.state, holdsIt))
      about +=
          " It can keep a value from an earlier call. Steps that only clear it for the next call "
          "are left out.";
    std::vector<std::string> sharers;
    for (const auto& [written, other] : ofRegion_[item.region]) {
      if (targets_[other].item != target.item && overlap(program_, target.item, written))
        sharers.push_back(nameOf(targets_[other]));
    }
    for (const auto& [other, request] : filled_[item.region]) {
      if (overlap(program_, target.item, other) && std::ranges::count(sharers, request) == 0)
        sharers.push_back(request);
    }
    return sharers.empty() ? about : about + " It is also set by " + fewOf(sharers) + ".";
  }

  void addOutcome(const Target& target, const Target& user) {
    std::vector<Case> cases;
    for (const Step* step : target.steps) {
      std::optional<Case> own = reader_.caseOf(*step);
      if (!own) continue;
      cases.push_back(*std::move(own));
      if (const analysis::RuleId rule = ruleOfStep(decision_, *step)) isShown_[rule] = true;
    }
    if (cases.empty()) return;
    Outcome outcome{nameOf(target), aboutOf(target, user), !target.isOutput};
    addDecisionTables(decision_, steps_, reader_.glossary(), std::move(cases), outcome);
    reading_.all.push_back(std::move(outcome));
  }

  void countRules() {
    RuleCounts& counts = reading_.counts;
    for (const analysis::RuleId id : decision_.rules.ids()) {
      const analysis::Rule& rule = decision_.rules[id];
      const auto onlyHas = [&](std::string_view verbs) {
        return std::ranges::all_of(rule.then, [&](const std::string& one) {
          return isOneOf(one.substr(0, one.find(' ')), verbs);
        });
      };
      const bool isDeadRule = dead_.contains(rule.id) ||
                              (rule.arm && !decision_.connected[program_.arms[rule.arm].enter]);
      ++(isShown_[id]                                                ? counts.shown
         : isDeadRule                                                ? counts.dead
         : rule.isTechnical                                          ? counts.technical
         : onlyHas("CONTINUE NEXT")                                  ? counts.idle
         : onlyHas("CONTINUE NEXT PERFORM GO GOBACK EXIT STOP CALL") ? counts.steering
                                                                     : counts.unseen);
    }
  }

  const analysis::Decision& decision_;
  const program::Program& program_;
  const std::set<std::string>& dead_;
  analysis::Steps steps_;
  CaseReader reader_;
  std::vector<Target> targets_;
  /// Each item that a target writes, with the target.
  std::map<program::RegionId, std::vector<std::pair<ItemId, size_t>>> ofRegion_;
  std::map<program::RegionId, std::set<std::pair<ItemId, std::string>>>
      filled_;  ///< By the requests so named.
  Store<program::StatementId, std::vector<program::InstructionId>> tests_;
  Store<analysis::WayId, bool> isWaySeen_;
  Store<analysis::RuleId, bool> isShown_;
  Outcomes reading_;
};

}  // namespace

Outcomes outcomesOf(const analysis::Decision& decision, const formats::Inventory* inventory) {
  std::set<std::string> dead;
  for (size_t at = 0; inventory != nullptr && at < inventory->rules.size(); ++at) {
    const formats::InventoryRule& rule = inventory->rules[at];
    if (rule.status == formats::RuleStatus::Unreachable && !rule.needsValidData)
      dead.insert(rule.id);
  }
  return OutcomeFinder(decision, dead).run();
}

}  // namespace cobeq::report
