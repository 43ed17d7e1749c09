#include "emit/existing_fixtures.hpp"

#include "schedule/meant_losses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <deque>

#include "cobeq/base/mapped.hpp"
#include "emit/write_up.hpp"

namespace cobeq::search {
namespace {

struct Candidate {
  Choice choice;
  std::vector<program::InstructionId> visited;  ///< Sorted, as `met` is.
  std::vector<GoalId> met;
};

/// A pinned run has its replies staged, and so tells no watcher of them. They are read off the run.
void addRepliesMet(Runner& runner, Candidate& candidate) {
  const Context& context = runner.context();
  if (context.space.supplies().isEmpty) return;
  const analysis::Ports& ports = *context.decision.ports;
  std::map<program::InstructionId, analysis::PortId> portAt;
  for (const analysis::PortId id : ports.all.ids()) {
    for (const program::RequestId request : ports.all[id].requests)
      portAt[requestOf(context.program, request).at] = id;
  }
  std::vector<program::InstructionId> path;
  runner.run(candidate.choice.input, {.path = &path});
  analysis::Script script;
  runner.machine().addTo(script);
  std::map<analysis::PortId, std::vector<program::InstructionId>> asked;
  for (const program::InstructionId site : path) {
    if (const auto port = portAt.find(site); port != portAt.end())
      asked[port->second].push_back(site);
  }
  for (const auto& [port, sites] : asked) {
    const std::vector<analysis::Reply>& replies = script.replies.back()[port];
    // Else it is not known which statement had which reply.
    if (sites.size() != replies.size()) continue;
    for (uint32_t turn = 0; turn < sites.size(); ++turn) {
      for (const GoalId id : context.plan.aimedAt[sites[turn]]) {
        const auto* aim = std::get_if<AtReply>(&context.plan.goals[id].aim);
        if (aim != nullptr && aim->earlier.value_or(turn) == turn &&
            ports.all[port].statuses[aim->status].name == replies[turn].status.name)
          candidate.met.push_back(id);
      }
    }
  }
}

std::optional<Candidate> candidateOf(Runner& runner, const formats::Fixture& fixture,
                                     const Wanted& wanted) {
  const Context& context = runner.context();
  const auto fixed = fixedOf(runner.machine(), fixture.given);
  if (!fixed) return std::nullopt;
  Candidate candidate{
      {.input = context.space.inputOf(runner.machine()), .fixed = fixed, .kept = &fixture}};
  const Runner::Pin pin(runner, fixed.get());
  runner.survey(candidate.choice.input, wanted);
  candidate.visited = mapped(runner.coverage().visits(), &Visit::at);
  candidate.met = runner.readings().met();
  candidate.choice.grade = runner.gradeOf(candidate.choice.input);
  // The user's own inputs may break an assumption on purpose.
  if (candidate.choice.grade > (fixture.isOwn ? Grade::Excluded : Grade::Worst))
    return std::nullopt;
  const auto isAtLimit = [&](GoalId id) { return context.plan.goals[id].isAtLimit; };
  const bool wasAtLimit =
      fixture.fixtureClass == FixtureClass::Extreme &&
      (std::ranges::any_of(candidate.met, isAtLimit) || !context.space.supplies().isEmpty);
  if (wasAtLimit) candidate.choice.grade = raisedTo(candidate.choice.grade, FixtureClass::Extreme);
  addRepliesMet(runner, candidate);
  std::ranges::sort(candidate.visited);
  std::ranges::sort(candidate.met);
  return candidate;
}

/// Those that meet the goal: the one that had it first, then the cleanest, and among them single
/// calls and those that were kept for its rule.
std::vector<size_t> candidatesFor(const Context& context, const EarlierAccount& earlier,
                                  const std::vector<Candidate>& all, GoalId id) {
  constexpr size_t most = 400;
  const Goal& goal = context.plan.goals[id];
  std::vector<size_t> found;
  for (size_t at = 0; at < all.size(); ++at) {
    if (all[at].choice.grade <= Grade::Worst &&
        (isFaultOfEarlierCall(goal, all[at].choice.fixed.get()) ||
         (std::holds_alternative<AtSite>(goal.aim)
              ? std::ranges::binary_search(all[at].visited, goal.site)
              : std::ranges::binary_search(all[at].met, id))))
      found.push_back(at);
  }
  const std::string& rule = context.decision.rules[goal.rule].id;
  const formats::BoundarySide* side = earlier.sideOf(goal);
  const std::string key = keyOf(goal);
  std::ranges::stable_sort(found, {}, [&](size_t at) {
    const formats::Fixture& fixture = *all[at].choice.kept;
    return std::tuple(side == nullptr || side->fixture != fixture.id, classOf(all[at].choice.grade),
                      !isConfirmable(all[at].choice.grade), all[at].choice.isOfTable(),
                      all[at].choice.hasEarlierCalls(), std::ranges::count(fixture.goals, key) == 0,
                      std::ranges::count(fixture.keptFor, rule) == 0);
  });
  found.resize(std::min(found.size(), most));
  return found;
}

std::optional<std::pair<size_t, Duty>> serverOf(Runner& runner, const EarlierAccount& earlier,
                                                const std::vector<Candidate>& all, GoalId id,
                                                const Merit& rival) {
  const Goal& goal = runner.context().plan.goals[id];
  std::vector<size_t> found = candidatesFor(runner.context(), earlier, all, id);
  std::erase_if(found, [&](size_t at) {
    const Grade grade = all[at].choice.grade;
    return rival.isUsable() && std::pair(classOf(grade), !isConfirmable(grade)) >
                                   std::pair(classOf(rival.grade), !isConfirmable(rival.grade));
  });
  for (const size_t at : found) {
    const Runner::Pin pin(runner, all[at].choice.fixed.get());
    if (std::holds_alternative<AtReply>(goal.aim) || runner.meets(all[at].choice.input, id, true))
      return std::pair(at, Duty{id, true});
  }
  if (found.empty() || rival.shows || goal.purpose > Purpose::Boundary) return std::nullopt;
  return std::pair(found.front(), Duty{id, false});
}

std::vector<Candidate> candidatesOf(Crew& crew, const std::vector<formats::Fixture>& fixtures) {
  if (fixtures.empty()) return {};
  const Plan& plan = crew.first().context().plan;
  Wanted wanted(plan);
  for (const GoalId id : plan.goals.ids())
    wanted.set(id, !std::holds_alternative<AtSite>(plan.goals[id].aim));
  std::vector<std::optional<Candidate>> taken(fixtures.size());
  crew.forEach(taken.size(), [&](size_t at, Runner& runner) {
    taken[at] = candidateOf(runner, fixtures[at], wanted);
  });
  std::vector<Candidate> all;
  for (std::optional<Candidate>& candidate : taken) {
    if (candidate) all.push_back(std::move(*candidate));
  }
  return all;
}

std::vector<Choice> choicesOf(std::vector<Candidate> all) {
  std::vector<Choice> choices;
  choices.reserve(all.size());
  for (Candidate& candidate : all) choices.push_back(std::move(candidate.choice));
  return choices;
}

/// An inventory's boundaries, each to be claimed once by one with the same rule, kind and text.
class Namesakes {
 public:
  explicit Namesakes(const formats::Inventory& inventory) {
    for (const formats::Boundary& one : inventory.boundaries)
      left_[{one.rule, one.kind, one.text}].push_back(&one);
  }

  const formats::Boundary* claim(const std::string& rule, BoundaryKind kind,
                                 const std::string& text) {
    std::deque<const formats::Boundary*>& left = left_[{rule, kind, text}];
    if (left.empty()) return nullptr;
    const formats::Boundary* first = left.front();
    left.pop_front();
    return first;
  }

 private:
  std::map<std::tuple<std::string, BoundaryKind, std::string>, std::deque<const formats::Boundary*>>
      left_;
};

uint32_t lastBoundaryNumber(const formats::Inventory& inventory) {
  uint32_t last = 0;
  for (const formats::Boundary& boundary : inventory.boundaries) {
    uint32_t number = 0;
    if (boundary.id.starts_with('B'))
      std::from_chars(boundary.id.data() + 1, boundary.id.data() + boundary.id.size(), number);
    last = std::max(last, number);
  }
  return last;
}

void keepReasons(const formats::Boundary& was, formats::Boundary& now) {
  for (formats::BoundarySide& side : now.sides) {
    const auto old = std::ranges::find(was.sides, side.name, &formats::BoundarySide::name);
    if (old != was.sides.end() && side.status == formats::SideStatus::Unreached &&
        old->status == side.status)
      side.reason = old->reason;
  }
}

}  // namespace

EarlierAccount::EarlierAccount(const Context& context, const formats::Inventory* inventory)
    : context_(context) {
  if (inventory == nullptr) return;
  for (const formats::InventoryRule& rule : inventory->rules) rules_[rule.id] = &rule;
  Namesakes namesakes(*inventory);
  for (const BoundaryId id : context.plan.boundaries.ids()) {
    const Boundary& boundary = context.plan.boundaries[id];
    if (const formats::Boundary* found =
            namesakes.claim(context.decision.rules[boundary.rule].id, boundary.kind, boundary.text))
      boundaries_[id] = found;
  }
}

const formats::InventoryRule* EarlierAccount::ruleOf(const Goal& goal) const {
  const auto found = rules_.find(context_.decision.rules[goal.rule].id);
  return found == rules_.end() ? nullptr : found->second;
}

const formats::BoundarySide* EarlierAccount::sideOf(const Goal& goal) const {
  const auto found = boundaries_.find(goal.boundary);
  if (found == boundaries_.end()) return nullptr;
  const std::vector<formats::BoundarySide>& sides = found->second->sides;
  const auto side = std::ranges::find(sides, goal.name, &formats::BoundarySide::name);
  return side == sides.end() ? nullptr : &*side;
}

std::vector<Choice> keep(Crew& crew, const Pool* rivals, const Job& job,
                         std::vector<bool>& wanted) {
  const Context& context = crew.first().context();
  const Store<GoalId, Goal>& goals = context.plan.goals;
  const EarlierAccount earlier(context, job.earlier);
  std::vector<Candidate> all = candidatesOf(crew, job.kept);
  std::vector<std::optional<std::pair<size_t, Duty>>> servers(all.empty() ? 0 : goals.size());
  crew.forEach(servers.size(), [&](size_t at, Runner& runner) {
    const GoalId id(at);
    if (!goals[id].impossible.empty()) return;
    servers[at] = serverOf(runner, earlier, all, id,
                           wanted[at] && rivals != nullptr ? rivals->progress[id].merit : Merit());
  });
  for (const auto& server : servers) {
    if (!server) continue;
    all[server->first].choice.duties.push_back(server->second);
    wanted[server->second.goal.index] = false;
  }
  return choicesOf(std::move(all));
}

void keepAccount(const Job& job, formats::Suite& suite, formats::Inventory& inventory) {
  if (job.earlier == nullptr) return;
  const auto wasAtRest = [&](const std::string& rule) {
    return job.focus && !job.focus->amended.contains(rule);
  };
  Namesakes namesakes(*job.earlier);
  uint32_t last = lastBoundaryNumber(*job.earlier);
  std::map<std::string, std::string> ids;
  for (formats::Boundary& boundary : inventory.boundaries) {
    const formats::Boundary* was = namesakes.claim(boundary.rule, boundary.kind, boundary.text);
    boundary.id = ids[boundary.id] = was != nullptr ? was->id : fmt::format("B{}", ++last);
    if (was != nullptr && wasAtRest(boundary.rule)) keepReasons(*was, boundary);
  }
  for (formats::Fixture& fixture : suite.fixtures) {
    for (std::string& side : fixture.boundaries) {
      const size_t dot = side.find('.');
      side.replace(0, dot, ids.at(side.substr(0, dot)));
    }
  }
  std::map<std::string, formats::Reason> reasons;
  for (const formats::InventoryRule& rule : job.earlier->rules) {
    if (rule.status == formats::RuleStatus::Unreached) reasons[rule.id] = rule.reason;
  }
  for (formats::InventoryRule& rule : inventory.rules) {
    if (rule.status == formats::RuleStatus::Unreached && wasAtRest(rule.id) &&
        reasons.contains(rule.id))
      rule.reason = reasons.at(rule.id);
  }
}

std::vector<formats::Fixture> answer(const Job& job) {
  Context context(job.decision, job.otherDialect, job.configuration);
  Crew crew(context, job.threads, job.progress);
  context.meantLosses = meantLossesOf(crew.first().machine(), job.kept);
  const std::vector<Choice> choices = choicesOf(candidatesOf(crew, job.kept));
  std::vector<formats::Fixture> fixtures;
  for (Written& written : writeFixtures(context, crew, choices, {}))
    fixtures.push_back(std::move(written.fixture));
  return fixtures;
}

}  // namespace cobeq::search
