// A choice as a fixture: its values, where each comes from, its name and why it exists.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/machine/journal.hpp"
#include "emit/write_up.hpp"
#include "variety/variety.hpp"

namespace cobeq::search {
namespace {

using analysis::RuleId;
using program::InstructionId;

/// A rule's own threshold names a fixture before the rule itself does, and mutants come last.
int precedenceOf(const Plan& plan, const Goal& goal) {
  const bool isTest = goal.purpose == Purpose::Boundary && std::holds_alternative<AtTest>(goal.aim);
  if (isTest) return plan.boundaries[goal.boundary].isRulesOwn ? 0 : 1;
  return goal.boundary ? 2 : goal.purpose == Purpose::Rule ? 3 : 4;
}

/// The rule that fires where the goal is met: the next one after a test, else the last one before.
RuleId ruleFiredFor(const Context& context, const Goal& goal, std::span<const InstructionId> onward,
                    const std::vector<RuleId>& fires) {
  const bool isTest =
      std::holds_alternative<program::Branch>(context.program.instructions[goal.site].operation);
  const bool firesOwn = std::ranges::binary_search(fires, goal.rule);
  if (firesOwn && !isTest) return goal.rule;
  for (const InstructionId id : onward) {
    const auto* enter = std::get_if<program::Enter>(&context.program.instructions[id].operation);
    if (enter != nullptr && context.decision.ruleOfArm[enter->arm])
      return context.decision.ruleOfArm[enter->arm];
  }
  return firesOwn || fires.empty() ? goal.rule : fires.back();
}

/// Adds the goals that it names to `keys`.
std::string whyOf(const Context& context, const std::vector<Duty>& duties,
                  std::vector<std::string>& keys) {
  constexpr size_t most = 6;
  std::vector<std::string> reasons;
  for (const Duty& duty : duties) {
    const Goal& goal = context.plan.goals[duty.goal];
    const bool isMistake = !goal.boundary && goal.purpose != Purpose::Rule;
    if (reasons.size() == most ||
        (!goal.boundary && !reasons.empty() && (isMistake || reasons.size() > 1)))
      break;
    std::string text = say(goal.message);
    if (std::holds_alternative<AtHazard>(goal.aim)) {
      text = say(Says::MeetsHazard, {machine::placeOf(context.program, goal.site)});
    } else if (isMistake && goal.fault != Fault::None) {
      text = say(Says::FailsIf, {text, machine::placeOf(context.program, goal.site)});
    }
    if (std::ranges::count(reasons, text) > 0) continue;
    reasons.push_back(std::move(text));
    if (std::string key = keyOf(goal); !key.empty()) keys.push_back(std::move(key));
  }
  return join(reasons, "; ");
}

/// The services whose replies the search was free to choose, and that the run asked.
std::vector<std::string> stubsOf(const Context& context, const std::vector<InstructionId>& path) {
  const analysis::Ports& ports = *context.decision.ports;

  std::vector<std::string> names;
  for (const analysis::PortId id : ports.all.ids()) {
    const analysis::Port& port = ports.all[id];
    const auto isAsked = [&](program::RequestId request) {
      return std::ranges::find(path, requestOf(context.program, request).at) != path.end();
    };
    const bool runsCode =
        port.command->service == program::Service::Program || port.command->name == "CICS LINK";
    if (port.file || port.command->leaves != program::Leaves::No ||
        (port.receives.empty() && !runsCode) || port.isOfTables ||
        std::ranges::none_of(port.requests, isAsked))
      continue;
    names.push_back(port.name);
  }
  return names;
}

/// Notes the rule that fires for each duty, and returns those that the fixture is kept for.
std::set<RuleId> assignRules(Runner& runner, const Input& input,
                             std::span<const InstructionId> path, const std::vector<RuleId>& fires,
                             Written& written) {
  const Context& context = runner.context();
  if (written.duties.empty()) return {};
  runner.survey(input, mapped(written.duties, &Duty::goal));
  std::set<RuleId> keptFor;
  for (const Duty& duty : written.duties) {
    const Goal& goal = context.plan.goals[duty.goal];
    const bool isTest =
        std::holds_alternative<program::Branch>(context.program.instructions[goal.site].operation);
    const bool isTraced = written.rules.empty() || (isTest && goal.boundary);
    const Reading* reading = runner.readings().of(duty.goal);
    const size_t step =
        reading != nullptr && reading->met ? std::min<size_t>(reading->step, path.size()) : 0;
    written.rules.push_back(isTraced ? ruleFiredFor(context, goal, path.subspan(step), fires)
                                     : goal.rule);
    // A mere value says nothing of a rule that it does not fire.
    const bool isOfValue =
        std::holds_alternative<AtInput>(goal.aim) || std::holds_alternative<AtValue>(goal.aim);
    if (!isOfValue || std::ranges::binary_search(fires, goal.rule)) keptFor.insert(goal.rule);
  }
  return keptFor;
}

void setClass(const Context& context, const Choice& choice, const machine::Outcome& outcome,
              const Flaws& flaws, formats::Fixture& fixture) {
  fixture.fixtureClass = classOf(context.meantLosses, outcome, flaws).kind;
  fixture.classReason = reasonOf(context.program, context.meantLosses, outcome, flaws);
  if (fixture.fixtureClass != FixtureClass::Ordinary ||
      classOf(choice.grade) != FixtureClass::Extreme)
    return;
  fixture.fixtureClass = FixtureClass::Extreme;
  fixture.classReason = say(Says::AtLimit);
}

bool isForVariety(const formats::Fixture& fixture) {
  return !fixture.table.empty() || std::ranges::count(fixture.goals, pairsKey) > 0 ||
         std::ranges::count(fixture.goals, recordsKey) > 0;
}

void describeVariety(const Message& about, Written& written) {
  formats::Fixture& fixture = written.fixture;
  fixture.why = say(about);
  if (about.kind == Says::RowOfTable) {
    fixture.table = about.arguments[1];
    written.stem = fixture.table + "-row" + about.arguments[0];
  } else {
    fixture.goals = {about.kind == Says::Together ? pairsKey : recordsKey};
    written.stem = fixture.rule + "-" + fixture.goals.front();
  }
}

Written write(Runner& runner, const Choice& choice) {
  const Context& context = runner.context();
  const analysis::Decision& decision = context.decision;
  const Runner::Pin pin(runner, choice.fixed.get());
  Written written{.duties = choice.duties, .kept = choice.kept};
  std::ranges::sort(written.duties, {}, [&](const Duty& duty) {
    return std::pair(precedenceOf(context.plan, context.plan.goals[duty.goal]), duty.goal);
  });
  formats::Fixture& fixture = written.fixture;
  fixture.given = runner.givenOf(choice.input);

  // The answer is that of `given` itself, read as any user's would be.
  machine::Machine& model = runner.machine();
  std::vector<InstructionId> path;
  machine::Journal journal(model);
  // Its `why` names the cells, and the same arithmetic a thousand times would be most of the file.
  const bool isOfLargeTable =
      choice.isOfTable() &&
      std::ranges::any_of(context.plan.tables,
                          [](const ConstantTable& table) { return table.shifts.size() > 100; });
  const std::shared_ptr<const Fixed> fixed =
      choice.fixed ? choice.fixed : fixedOf(model, fixture.given);
  if (const auto problem = machine::loadGiven(model, fixture.given))
    throw std::logic_error("a generated input is refused: " + *problem);
  const machine::Outcome outcome =
      model.run({.journal = isOfLargeTable ? nullptr : &journal, .path = &path});
  if (!outcome.hasAnswer())
    throw std::logic_error("a generated input has no answer: " +
                           machine::whyNoAnswer(context.program, outcome));
  setClass(context, choice, outcome, flawsOf(decision, context.space, *fixed), fixture);
  machine::Answer answer = machine::answerOf(model);
  fixture.expect = std::move(answer.expect);
  fixture.unset = std::move(answer.unset);
  const std::vector<RuleId> fires = firesOf(decision, path);
  if (!isOfLargeTable) fixture.provenance = provenanceOf(model, journal, fires);
  fixture.fires = idsOf(decision, fires);
  const size_t steps = path.size();
  if (choice.fixed) std::ranges::copy(choice.fixed->ranEarlier, std::back_inserter(path));
  fixture.stubs = stubsOf(context, path);
  // The grade of a searched input has settled both of these, if it is good.
  const bool isConfirmable = !choice.fixed && search::isConfirmable(choice.grade);
  if (!isConfirmable && runner.restsOnRules(choice.input, outcome, model.digest())) {
    for (const machine::Note& note : outcome.notes) {
      if (machine::isWorkingRule(note.hazard))
        fixture.restsOn.push_back(machine::describe(context.program, note));
    }
  }
  if (!isConfirmable && runner.isPlatformSensitive(choice.input))
    fixture.platform = runner.platformDifference(choice.input);

  std::set<RuleId> keptFor =
      assignRules(runner, choice.input, std::span(path).first(steps), fires, written);
  RuleId rule = !written.rules.empty() ? written.rules.front()
                : choice.rule          ? choice.rule
                : fires.empty()        ? RuleId(0)
                                       : fires.back();
  for (const RuleId fired : fires) {
    if (choice.kept != nullptr && decision.rules[fired].id == choice.kept->rule) rule = fired;
  }
  keptFor.insert(rule);
  fixture.rule = decision.rules[rule].id;
  fixture.keptFor = idsOf(decision, {keptFor.begin(), keptFor.end()});
  fixture.isOwn = choice.kept != nullptr && choice.kept->isOwn;
  if (choice.kept != nullptr &&
      (fixture.isOwn || written.duties.empty() || isForVariety(*choice.kept))) {
    fixture.table = choice.kept->table;
    fixture.why = choice.kept->why;
    fixture.goals = choice.kept->goals;
    return written;
  }
  if (choice.about.kind != Says::Nothing) {
    describeVariety(choice.about, written);
    return written;
  }
  if (written.duties.empty())
    written.stem = fixture.rule + (choice.keptOutputs.empty() ? "-sequence" : "-kept");
  fixture.why = !choice.keptOutputs.empty() ? say(Says::ShowsKept, {fewOf(choice.keptOutputs)})
                : written.duties.empty()    ? say(Says::OtherThanAlone)
                                            : whyOf(context, written.duties, fixture.goals);
  if (choice.hasEarlierCalls()) {
    fixture.why =
        say(Says::AfterCalls, {counted(choice.fixed->earlier.size(), "earlier call"), fixture.why});
  }
  for (const machine::Note& note : outcome.notes) {
    if (note.hazard == machine::Hazard::PastTable)
      fixture.why += "; " + machine::describe(context.program, note);
  }
  return written;
}

/// `R4-in` and `R4-out` lie on either side of a test that leads to R4.
std::string stemOf(const Context& context, const Written& written) {
  if (!written.stem.empty()) return written.stem;
  const Goal& goal = context.plan.goals[written.duties.front().goal];
  if (precedenceOf(context.plan, goal) <= 1) {
    const bool isIn = written.rules.front() == goal.rule;
    return context.decision.rules[goal.rule].id + (isIn ? "-in" : "-out");
  }
  if (goal.purpose == Purpose::Rule) return written.fixture.rule;
  const std::string_view word = goal.boundary ? nameOf(context.plan.boundaries[goal.boundary].kind)
                                : std::holds_alternative<AtHazard>(goal.aim) ? "hazard"
                                : std::holds_alternative<AtBreach>(goal.aim) ? "property"
                                : written.fixture.platform                   ? "platform"
                                                                             : "check";
  return fmt::format("{}-{}", written.fixture.rule, word);
}

}  // namespace

std::string keyOf(const Goal& goal) {
  if (goal.boundary || std::holds_alternative<AtHazard>(goal.aim)) return {};
  std::string arguments = join(goal.message.arguments, "\n");
  if (goal.purpose == Purpose::Rule) return arguments;
  // It only breaks ties among kept fixtures, so a release may renumber the kinds.
  return sha256(std::to_string(static_cast<int>(goal.message.kind)) + arguments).substr(0, 8);
}

std::vector<Written> writeFixtures(const Context& context, Crew& crew,
                                   const std::vector<Choice>& choices,
                                   const std::set<std::string>& takenIds) {
  std::vector<Written> all(choices.size());
  crew.forEach(choices.size(),
               [&](size_t at, Runner& runner) { all[at] = write(runner, choices[at]); });
  // Those that are kept stay first, in their order.
  const auto added = std::ranges::find(all, nullptr, &Written::kept);
  // Those for variety, state or outputs kept come last.
  const auto last =
      std::stable_partition(added, all.end(), [](const Written& one) { return one.stem.empty(); });
  std::ranges::sort(added, last, {}, [&](const Written& written) {
    const GoalId id = written.duties.front().goal;
    const Goal& goal = context.plan.goals[id];
    const int precedence = precedenceOf(context.plan, goal);
    return std::tuple(precedence <= 1 ? goal.rule : written.rules.front(), precedence, id);
  });
  std::map<std::string, int> uses;
  for (Written& written : all) {
    if (written.kept != nullptr) written.fixture.id = written.kept->id;
    while (written.fixture.id.empty()) {
      const std::string stem = stemOf(context, written);
      const int use = ++uses[stem];
      std::string id = use == 1 ? stem : fmt::format("{}-{}", stem, use);
      if (!takenIds.contains(id)) written.fixture.id = std::move(id);
    }
  }
  return all;
}

}  // namespace cobeq::search
