// What became of each rule and boundary, why, and what the search noticed on the way.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "emit/write_up.hpp"
#include "strategy/call_pursuit.hpp"

namespace cobeq::search {
namespace {

using formats::because;
using formats::FindingKind;
using formats::Reason;
using formats::ReasonKind;
using program::InstructionId;

Reason noInputFor(const Goal& goal) { return because(ReasonKind::NoInput, {say(goal.message)}); }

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
      rule.reason = rule.status == formats::RuleStatus::Covered ? Reason() : whyNot(goal);
      if (rule.status != formats::RuleStatus::Unreachable) continue;
      rule.needsValidData = goals_[goal].needsValidData;
      inventory.findings.push_back({FindingKind::Unreachable,
                                    say(Says::NeverFires, {rule.id, rule.reason.text}), rule.id,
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
    Store<analysis::RuleId, const formats::Fixture*> showers(inventory.rules.size());
    for (const GoalId id : goals_.ids()) {
      const Goal& goal = goals_[id];
      if (owners_[id].fixture == nullptr) continue;
      const formats::Fixture& owner = owners_[id].fixture->fixture;
      const formats::Fixture*& shower = showers[goal.rule];
      if (goal.purpose == Purpose::Rule) shower = &owner;
      const bool drops =
          goal.message.kind >= Says::LeftOut && goal.message.kind <= Says::FirstValueLeftOut;
      if (!drops || !owns(goal)) continue;
      if (!std::exchange(inventory.rules[goal.rule.index].observed, true) ||
          owner.fixtureClass < shower->fixtureClass)
        shower = &owner;
    }
    // The one that shows a rule comes first, and gives the rule its class.
    for (const analysis::RuleId id : showers.ids()) {
      std::vector<std::string>& all = inventory.rules[id.index].fixtures;
      const auto shower =
          showers[id] != nullptr ? std::ranges::find(all, showers[id]->id) : all.end();
      if (shower != all.end()) std::rotate(all.begin(), shower, shower + 1);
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
                                line.line,
                                {},
                                boundary.item};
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
      const std::string deed(machine::describe(hazard));
      const std::string text = statement ? program_.statements[statement].text + " " + deed
                                         : say(Says::HazardOfParagraph, {deed});
      const program::ArmId arm = statement ? program_.statements[statement].arm : program::ArmId();
      const bool hasOneRule = context_.decision.rules.size() == 1;
      const analysis::RuleId rule = hasOneRule ? analysis::RuleId(0)
                                    : arm      ? context_.decision.ruleOfArm[arm]
                                               : analysis::RuleId();
      const formats::Object given = runner_.givenOf(pool_.samples[met.sample].input);
      inventory.findings.push_back({FindingKind::Hazard, text,
                                    rule ? context_.decision.rules[rule].id : "", line.file,
                                    line.line, given});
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
    // Only its fault tells that a fixture has rows on that side.
    if (!side.shows && context_.plan.boundaries[goal.boundary].kind == BoundaryKind::Rows)
      side = {goal.name, formats::SideStatus::Unreached};
    const auto* test = std::get_if<AtTest>(&goal.aim);
    if (test != nullptr && test->want != Want::Beside && goal.tolerance > 1 &&
        goal.tolerance < 1e9) {
      side.reason = because(ReasonKind::OnlyNear, {fmt::format("{:.0f}", goal.tolerance)});
    }
    if (!side.shows)
      side.reason = goal.hidden.empty() ? because(ReasonKind::NotShown)
                                        : because(ReasonKind::CannotShow, {goal.hidden});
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
        !fallingThrough_.emplace(rule.id, goal.message.arguments).second)
      return;
    const std::string subject = say(goal.message);
    inventory.findings.push_back({FindingKind::DeclaredValue, say(Says::FallsThrough, {subject}),
                                  rule.id, line.file, line.line, owners_[id].fixture->fixture.given,
                                  subject});
  }

  Reason whyNoFixture(const Input& input) {
    if (const auto broken = runner_.brokenAssumption(input))
      return because(ReasonKind::BreaksAssumption, {program_.assumptions[*broken].text});
    if (const analysis::RuleId rule = runner_.excludedRule(input))
      return because(ReasonKind::FiresExcluded, {context_.decision.rules[rule].id});
    const machine::Outcome& outcome = runner_.run(input);
    if (outcome.hasAnswer()) return because(ReasonKind::NoOutput);
    return because(ReasonKind::NoResult, {}, machine::stopOf(program_, outcome));
  }

  /// The first instruction that no run has visited, of those on every way to the site. All that
  /// lies behind it is out of reach for one reason.
  InstructionId gatewayTo(InstructionId site) const {
    const auto& dominator = context_.decision.dominator;
    while (dominator[site] && pool_.visitors[dominator[site]].isEmpty()) site = dominator[site];
    return site;
  }

  struct Turn {
    InstructionId test;
    bool outcome = false;
  };

  bool hasOccurred(Turn turn) const {
    return (pool_.covered[turn.test].tiers.front() & (turn.outcome ? wasTrue : ranOnce)) != 0;
  }

  /// Where several ways lead to the site, the test that has closed the shortest.
  std::optional<Turn> nearestMissingTurn(InstructionId site) const {
    std::vector<InstructionId> open{site};
    std::set<InstructionId> seen{site};
    for (size_t at = 0; at < open.size(); ++at) {
      for (const InstructionId source : stepsInto(context_.influence, open[at])) {
        const auto* branch = std::get_if<program::Branch>(&program_.instructions[source].operation);
        if (pool_.visitors[source].isEmpty()) {
          if (seen.insert(source).second) open.push_back(source);
        } else if (branch != nullptr) {
          return Turn{source, branch->whenTrue == open[at]};
        }
      }
    }
    return std::nullopt;
  }

  Reason whyNotVisited(GoalId id, InstructionId site) {
    const InstructionId last =
        context_.decision.dominator[site] ? context_.decision.dominator[site] : site;
    if (const auto stop = pool_.stops.find(last);
        stop != pool_.stops.end() && stop->second.ending == machine::Ending::Unsupported) {
      return because(ReasonKind::BehindStop, {}, machine::stopOf(program_, stop->second));
    }
    if (pool_.visitors[last].isEmpty()) {
      const bool hasOtherEntry = program_.mainUnit().entries.size() > 1 && !context_.decision.first;
      const bool lacksCode = std::ranges::any_of(program_.instructions, [](const auto& one) {
        const auto* unsupported = std::get_if<program::Unsupported>(&one.operation);
        return unsupported != nullptr && !unsupported->missingCopybooks.empty();
      });
      if (hasOtherEntry) return because(ReasonKind::OtherEntry);
      return because(lacksCode ? ReasonKind::MissingCode : ReasonKind::LateReturn);
    }
    Trace trace;
    runner_.trace(pool_.samples[pool_.visitors[last].best()].input, id, trace);
    const std::vector<uint32_t> points =
        turningPoints(trace, Route(context_.decision, context_.influence, site));
    const auto from = std::ranges::find(trace.path, last) - trace.path.begin();
    const bool turnedAway = !points.empty() && std::ranges::any_of(points, [&](uint32_t at) {
      return trace.events[at].step >= from;
    });
    if (!turnedAway && !trace.outcome.hasAnswer())
      return because(ReasonKind::StopsBefore, {}, machine::stopOf(program_, trace.outcome));
    if (points.empty()) return because(ReasonKind::NoWayOn, {machine::placeOf(program_, last)});
    Turn turn{trace.events[points.front()].at, !trace.events[points.front()].outcome};
    if (hasOccurred(turn)) turn = nearestMissingTurn(site).value_or(turn);
    const auto& branch = std::get<program::Branch>(program_.instructions[turn.test].operation);
    return because(ReasonKind::NoInputForTest,
                   {program_.predicates[branch.predicate].text, turn.outcome ? "true" : "false",
                    machine::placeOf(program_, turn.test)},
                   pool_.stops.empty() ? formats::Stop()
                                       : machine::stopOf(program_, pool_.stops.begin()->second));
  }

  Reason whyNot(GoalId id) {
    const Goal& goal = goals_[id];
    if (!goal.impossible.empty()) return formats::proved(goal.impossible);
    if (!goal.callsNeeded) return whyNotInOneCall(id);
    if (*goal.callsNeeded == 0) {
      // What stops a single call is no reason if a sequence gets past it.
      const bool isPassed =
          pool_.visitors[goal.site].isEmpty() && context_.reachedInCalls[gatewayTo(goal.site)];
      const Reason once = isPassed ? noInputFor(goal) : whyNotInOneCall(id);
      return because(once.kind, once.arguments, once.stop, mostCallsOf(context_));
    }
    return because(ReasonKind::TooManyCalls,
                   {std::to_string(*goal.callsNeeded), std::to_string(mostCallsOf(context_))});
  }

  Reason whyNotInOneCall(GoalId id) {
    const Goal& goal = goals_[id];
    const Shortlist& visitors = pool_.visitors[goal.site];
    if (visitors.isEmpty()) {
      const auto [known, isNew] = unvisited_.try_emplace(gatewayTo(goal.site));
      if (isNew) known->second = whyNotVisited(id, known->first);
      return known->second;
    }
    const Shortlist& meeting = pool_.meeting(id, goal);
    const Sample& best = pool_.samples[(meeting.isEmpty() ? visitors : meeting).best()];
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
  std::map<InstructionId, Reason> unvisited_;
  std::set<std::pair<std::string, std::vector<std::string>>> fallingThrough_;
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
