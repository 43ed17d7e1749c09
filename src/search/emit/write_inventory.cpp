// What became of each rule and boundary, why, and what the search noticed on the way.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "emit/write_up.hpp"
#include "strategy/call_pursuit.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

std::string noInputFor(const Goal& goal) {
  return "no input was found for this, and no proof that there is none: " + goal.text;
}

class Account {
 public:
  Account(const Context& context, Runner& runner, const Pool& pool, std::vector<Written>& fixtures)
      : context_(context),
        program_(context.program),
        goals_(context.plan.goals),
        runner_(runner),
        pool_(pool),
        fixtures_(fixtures),
        owners_(goals_.size()) {
    for (Written& written : fixtures) {
      for (size_t at = 0; at < written.duties.size(); ++at)
        owners_[written.duties[at].goal] = {&written, at};
    }
  }

  void writeRules(formats::Inventory& inventory) {
    std::map<std::string, formats::InventoryRule*> byId;
    for (const analysis::RuleId id : context_.decision.rules.ids()) {
      const GoalId goal(id.index);
      formats::InventoryRule& rule = inventory.rules[id.index];
      byId[rule.id] = &rule;
      rule.observed = owners_[goal].fixture != nullptr &&
                      owners_[goal].fixture->duties[owners_[goal].duty].shows;
      rule.status = owners_[goal].fixture != nullptr  ? formats::RuleStatus::Covered
                    : goals_[goal].impossible.empty() ? formats::RuleStatus::Unreached
                                                      : formats::RuleStatus::Unreachable;
      rule.reason = rule.status == formats::RuleStatus::Covered ? "" : whyNot(goal);
      if (rule.status != formats::RuleStatus::Unreachable) continue;
      rule.needsValidData = goals_[goal].needsValidData;
      inventory.findings.push_back(
          {"unreachable", fmt::format("{} can never fire: {}", rule.id, rule.reason), rule.id,
           rule.file, rule.lines.empty() ? 0 : rule.lines.front()});
    }
    for (Written& written : fixtures_) {
      // A rule that nothing fires is not tested by the fixtures that just miss it.
      std::erase_if(written.fixture.keptFor, [&](const std::string& id) {
        return byId.at(id)->status != formats::RuleStatus::Covered;
      });
      for (const std::string& id : written.fixture.keptFor)
        byId.at(id)->fixtures.push_back(written.fixture.id);
    }
    for (const GoalId id : goals_.ids()) {
      const Goal& goal = goals_[id];
      if (goal.name == "dropped statement" && owners_[id].fixture != nullptr && owns(goal))
        inventory.rules[goal.rule.index].observed = true;
    }
  }

  void writeBoundaries(formats::Inventory& inventory) {
    for (const Boundary& boundary : context_.plan.boundaries) {
      const formats::SourceLine line = lineOf(program_, boundary.location);
      formats::Boundary written{fmt::format("B{}", inventory.boundaries.size() + 1),
                                context_.decision.rules[boundary.rule].id,
                                boundary.kind,
                                boundary.text,
                                line.file,
                                line.line};
      for (const GoalId id : boundary.sides) {
        const Goal& goal = goals_[id];
        const Owner& owner = owners_[id];
        const bool isListed =
            std::ranges::count(written.sides, goal.name, &formats::BoundarySide::name) > 0;
        if (isListed || (goal.purpose == Purpose::Extra && owner.fixture == nullptr)) continue;
        written.sides.push_back(sideOf(id));
        if (owner.fixture == nullptr) continue;
        owner.fixture->fixture.boundaries.push_back(formats::sideId(written, written.sides.back()));
        noteFallThrough(id, line, inventory);
      }
      if (!written.sides.empty()) inventory.boundaries.push_back(std::move(written));
    }
  }

  void writeHazards(formats::Suite& suite, formats::Inventory& inventory) {
    for (const auto& [what, met] : pool_.hazards) {
      const auto [at, hazard] = what;
      const auto outside = pool_.hazards.find({at, machine::Hazard::OutsideRecord});
      if (hazard == machine::Hazard::PastTable && outside != pool_.hazards.end() &&
          pool_.samples[met.sample].grade == Grade::NoAnswer)
        continue;
      const program::StatementId statement = program_.instructions[at].statement;
      const formats::SourceLine line = lineOf(program_, locationOf(program_, at));
      const std::string text = fmt::format(
          "{} {}", statement ? program_.statements[statement].text : "The end of a paragraph",
          machine::describe(hazard));
      const program::ArmId arm = statement ? program_.statements[statement].arm : program::ArmId();
      const bool hasOneRule = context_.decision.rules.size() == 1;
      const analysis::RuleId rule = hasOneRule ? analysis::RuleId(0)
                                    : arm      ? context_.decision.ruleOfArm[arm]
                                               : analysis::RuleId();
      const formats::Object given = runner_.givenOf(pool_.samples[met.sample].input);
      inventory.findings.push_back({"hazard", text, rule ? context_.decision.rules[rule].id : "",
                                    line.file, line.line, given});
      if (hazard >= machine::Hazard::OutsideRecord)
        suite.hazards.push_back(
            {fmt::format("H{}", suite.hazards.size() + 1), text, line.file, line.line, given});
    }
  }

 private:
  struct Owner {
    Written* fixture = nullptr;
    size_t duty = 0;
  };

  bool owns(const Goal& goal) const {
    return program_.statements[program_.instructions[goal.site].statement].arm ==
           context_.decision.rules[goal.rule].arm;
  }

  formats::BoundarySide sideOf(GoalId id) {
    const Goal& goal = goals_[id];
    const Owner& owner = owners_[id];
    if (owner.fixture == nullptr) {
      return {.name = goal.name,
              .status = goal.impossible.empty() ? formats::SideStatus::Unreached
                                                : formats::SideStatus::Unreachable,
              .reason = whyNot(id),
              .needsValidData = goal.needsValidData};
    }
    formats::BoundarySide side{goal.name, formats::SideStatus::Exercised, owner.fixture->fixture.id,
                               owner.fixture->duties[owner.duty].shows};
    const auto* test = std::get_if<AtTest>(&goal.aim);
    if (test != nullptr && test->want != Want::Beside && goal.tolerance > 1 &&
        goal.tolerance < 1e9) {
      side.reason = fmt::format("the nearest value found is up to {:.0f} steps from the threshold",
                                goal.tolerance);
    }
    if (!side.shows)
      side.reason = goal.hidden.empty()
                        ? "no input was found for which a mistake here changes an output"
                        : "a mistake here changes no output: " + goal.hidden;
    return side;
  }

  void noteFallThrough(GoalId id, const formats::SourceLine& line, formats::Inventory& inventory) {
    const Goal& goal = goals_[id];
    const auto* value = std::get_if<AtValue>(&goal.aim);
    if (value == nullptr || !value->inside) return;
    const analysis::Rule& rule =
        context_.decision.rules[owners_[id].fixture->rules[owners_[id].duty]];
    const program::Arm& arm = program_.arms[rule.arm];
    if (arm.kind != program::ArmKind::Other ||
        arm.statement != program_.instructions[goal.site].statement)
      return;
    // A value that a WHEN names may fall through for the sake of some other condition.
    const auto names = [&](const program::Predicate& predicate) {
      return predicate.conditionName == value->declaredBy &&
             program_.instructions[predicate.branch].statement == arm.statement;
    };
    if (std::ranges::any_of(program_.predicates, names) ||
        !fallingThrough_.emplace(rule.id, goal.text).second)
      return;
    inventory.findings.push_back(
        {"declared value",
         fmt::format("{}, and no WHEN names it: it falls into WHEN OTHER", goal.text), rule.id,
         line.file, line.line, owners_[id].fixture->fixture.given});
  }

  std::string whyNoFixture(const Input& input) {
    if (const auto broken = runner_.brokenAssumption(input)) {
      return fmt::format("the only inputs found break the assumption {}",
                         program_.assumptions[*broken].text);
    }
    if (const analysis::RuleId rule = runner_.excludedRule(input)) {
      return fmt::format("the only inputs found fire {}, which is out of scope",
                         context_.decision.rules[rule].id);
    }
    const machine::Outcome& outcome = runner_.run(input);
    if (outcome.hasAnswer()) return "the runs that reach it set no output";
    return "the runs that reach it have no known result: " +
           machine::whyNoAnswer(program_, outcome);
  }

  /// The first instruction that no run has visited, of those on every way to the site. All that
  /// lies behind it is out of reach for one reason.
  InstructionId gatewayTo(InstructionId site) const {
    const auto& dominator = context_.decision.dominator;
    while (dominator[site] && pool_.visitors[dominator[site]].isEmpty()) site = dominator[site];
    return site;
  }

  std::string whyNotVisited(GoalId id, InstructionId site) {
    const InstructionId last =
        context_.decision.dominator[site] ? context_.decision.dominator[site] : site;
    if (const auto stop = pool_.stops.find(last);
        stop != pool_.stops.end() && stop->second.ending == machine::Ending::Unsupported) {
      return "it lies behind a statement at which runs stop: " +
             machine::whyNoAnswer(program_, stop->second);
    }
    if (pool_.visitors[last].isEmpty()) {
      return program_.mainUnit().entries.size() > 1 && !context_.decision.first
                 ? "only another ENTRY leads to it; a decision with that `entry` can test it"
                 : "only a copybook that is missing can lead to it";
    }
    Trace trace;
    runner_.trace(pool_.samples[pool_.visitors[last].samples().front()].input, id, trace);
    const std::vector<uint32_t> points =
        turningPoints(trace, Route(context_.decision, context_.influence, site));
    const auto from = std::ranges::find(trace.path, last) - trace.path.begin();
    const bool turnedAway = !points.empty() && std::ranges::any_of(points, [&](uint32_t at) {
      return trace.events[at].step >= from;
    });
    if (!turnedAway && !trace.outcome.hasAnswer())
      return "runs stop before it: " + machine::whyNoAnswer(program_, trace.outcome);
    if (points.empty())
      return "no run was found that goes on to it from " + machine::placeOf(program_, last);
    const Event& event = trace.events[points.front()];
    const auto& branch = std::get<program::Branch>(program_.instructions[event.at].operation);
    std::string reason =
        fmt::format("no input was found for which {} is {} at {}, and no proof that there is none",
                    program_.predicates[branch.predicate].text, !event.outcome,
                    machine::placeOf(program_, event.at));
    if (pool_.stops.empty()) return reason;
    return reason +
           "; some runs stop early: " + machine::whyNoAnswer(program_, pool_.stops.begin()->second);
  }

  std::string whyNot(GoalId id) {
    const Goal& goal = goals_[id];
    if (!goal.impossible.empty()) return goal.impossible;
    if (!goal.callsNeeded) return whyNotInOneCall(id);
    if (*goal.callsNeeded == 0) {
      // What stops a single call is no reason if a sequence gets past it.
      const bool isPassed =
          pool_.visitors[goal.site].isEmpty() && context_.reachedInCalls[gatewayTo(goal.site)];
      return fmt::format("{}; sequences of up to {} calls were tried too",
                         isPassed ? noInputFor(goal) : whyNotInOneCall(id), mostCallsOf(context_));
    }
    return fmt::format("it appears to take about {} calls, and a fixture has at most {}",
                       *goal.callsNeeded, mostCallsOf(context_));
  }

  std::string whyNotInOneCall(GoalId id) {
    const Goal& goal = goals_[id];
    const Shortlist& visitors = pool_.visitors[goal.site];
    if (visitors.isEmpty()) {
      const auto [known, isNew] = unvisited_.try_emplace(gatewayTo(goal.site));
      if (isNew) known->second = whyNotVisited(id, known->first);
      return known->second;
    }
    const Shortlist& meeting =
        std::holds_alternative<AtSite>(goal.aim) ? visitors : pool_.progress[id].meeting;
    const Sample& best = pool_.samples[(meeting.isEmpty() ? visitors : meeting).samples().front()];
    if (best.grade >= Grade::Excluded) return whyNoFixture(best.input);
    return noInputFor(goal);
  }

  const Context& context_;
  const program::Program& program_;
  const Store<GoalId, Goal>& goals_;
  Runner& runner_;
  const Pool& pool_;
  std::vector<Written>& fixtures_;
  Store<GoalId, Owner> owners_;
  std::map<InstructionId, std::string> unvisited_;
  std::set<std::pair<std::string, std::string>> fallingThrough_;
};

}  // namespace

void writeAccount(const Context& context, Runner& runner, const Pool& pool,
                  std::vector<Written>& fixtures, formats::Suite& suite,
                  formats::Inventory& inventory) {
  Account account(context, runner, pool, fixtures);
  account.writeRules(inventory);
  account.writeBoundaries(inventory);
  account.writeHazards(suite, inventory);
}

}  // namespace cobeq::search
