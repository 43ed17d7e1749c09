#include "cobeq/search/version_inputs.hpp"

#include <algorithm>
#include <set>

#include "cobeq/formats/members.hpp"
#include "cobeq/machine/answer.hpp"
#include "emit/kept_outputs.hpp"
#include "execute/recorded_inputs.hpp"
#include "fuzz/fresh_inputs.hpp"
#include "schedule/call_search.hpp"
#include "strategy/random_mutation.hpp"
#include "variety/variety.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;
using Sites = Store<InstructionId, bool>;

/// The changed instructions, the arms that hold them, and the arms that they choose among.
Sites sitesAround(const program::Program& program, std::span<const InstructionId> changed) {
  Sites sites(program.instructions.size());
  std::set<program::StatementId> statements;
  for (const InstructionId id : changed) {
    sites[id] = true;
    const program::StatementId statement = program.instructions[id].statement;
    if (!statement || !statements.insert(statement).second) continue;
    const program::ArmId arm = program.statements[statement].arm;
    if (arm && program.arms[arm].enter) sites[program.arms[arm].enter] = true;
  }
  for (const program::Arm& arm : program.arms) {
    if (arm.enter && statements.contains(arm.statement)) sites[arm.enter] = true;
  }
  return sites;
}

void restGoalsBeyond(const Sites& sites, bool isSecond, Context& context) {
  Sites isAbove(sites.size());
  for (const InstructionId site : sites.ids()) {
    for (InstructionId id = site; sites[site] && id && !isAbove[id];
         id = context.decision.dominator[id])
      isAbove[id] = true;
  }
  for (Goal& goal : context.plan.goals) {
    const bool isChanged = sites[goal.site] || std::ranges::any_of(goal.edited, [&](auto id) {
                             return static_cast<bool>(sites[id]);
                           });
    if (isChanged && !std::holds_alternative<AtBreach>(goal.aim)) continue;
    goal.isAtRest = goal.purpose != Purpose::Rule || (isSecond && !isAbove[goal.site]);
    if (goal.purpose == Purpose::Rule) goal.fault = Fault::None;
  }
}

/// One for each sample that is the best for some goal. Returns those samples.
std::set<SampleId> addGoalWitnesses(const Pool& pool, std::vector<Choice>& choices) {
  std::map<SampleId, size_t> places;
  std::set<SampleId> taken;
  for (const GoalId id : pool.progress.ids()) {
    const Progress& progress = pool.progress[id];
    if (!progress.witness || !progress.merit.isUsable()) continue;
    const Sample& sample = pool.samples[progress.witness];
    const auto [place, isNew] = places.try_emplace(progress.witness, choices.size());
    if (isNew) choices.push_back({.input = sample.input, .grade = sample.grade});
    choices[place->second].duties.push_back({id, progress.merit.shows});
    taken.insert(progress.witness);
  }
  return taken;
}

void addVarietyAround(const Sites& sites, const Context& context, Crew& crew,
                      std::vector<Choice>& choices) {
  addKeptOutputs(context, crew, choices);
  if (context.isFirstLook) return;
  addRecordsInTurn(context, crew, choices);
  addNearMisses(context, crew, choices);
  const auto isChanged = [&](const ConstantTable& table) {
    return std::ranges::any_of(table.readers,
                               [&](const auto& one) -> bool { return sites[one.first]; });
  };
  formats::Inventory unused;
  if (std::ranges::any_of(context.plan.tables, isChanged))
    addTableRows(context, crew, true, choices, unused);
}

/// The factor is the lower third of those measured on the cases in tests/cases and on three
/// pricers.
uint64_t workOfGeneration(const Context& context, const Pool& pool) {
  constexpr uint64_t runsForGoal = 450;
  const uint64_t work =
      context.plan.goals.size() * runsForGoal * std::max<uint64_t>(pool.meanSteps(), 40);
  return std::min<uint64_t>(work, 300'000'000) * context.effort;
}

std::vector<Input> solvedFrom(Runner& runner, const Input& start, std::span<const GoalId> goals,
                              uint32_t variant) {
  const Context& context = runner.context();
  SymbolicRun run(context.space);
  run.trace(runner, start, goals, false);
  std::vector<bool> isRun(context.program.instructions.size());
  for (const InstructionId id : run.original.path) isRun[id.index] = true;
  std::vector<Input> inputs;
  for (size_t at = 0; at < goals.size(); ++at) {
    const InstructionId site = context.plan.goals[goals[at]].site;
    if (!isRun[site.index]) continue;
    const Route route(context.decision, context.influence, site);
    Moves moves(runner, run, goals[at], route, 0);
    moves.startDirectly(at, variant, false);
    if (moves.hasMet() || moves.list().empty()) continue;
    if (std::optional<Input> input = moves.solve(moves.list().front()))
      runner.settle(inputs.emplace_back(*std::move(input)));
  }
  return inputs;
}

/// Walks at random from an input that meets the goal, and solves the goals from each step.
std::vector<Input> solvedAround(Scout& scout, GoalId id, std::span<const GoalId> goals) {
  constexpr int steps = 6;
  constexpr int triesForStep = 12;
  Runner& runner = scout.runner();
  const SampleId first = scout.pool().progress[id].witness;
  const InstructionId site = runner.context().plan.goals[id].site;
  RandomMutator mutator(scout, site, {first});
  Input input = scout.pool().samples[first].input;
  const Grade worst = std::max(scout.pool().samples[first].grade, Grade::Unlikely);
  scout.visit(input, {.findsSlots = true});
  std::vector<Input> all;
  for (int step = 0; step < steps; ++step) {
    for (int tries = 0; tries < triesForStep; ++tries) {
      const Survey& survey = runner.survey(mutator.mutated(input), std::span<const GoalId>());
      if (survey.grade <= worst && runner.coverage().countAt(site) > 0) input = survey.input;
    }
    std::ranges::move(solvedFrom(runner, input, goals, step), std::back_inserter(all));
  }
  return all;
}

/// Two ways to compute one value may agree at most ties, and part at a few. So each tie of a
/// changed calculation that has been met is met again, with many other operands.
void addFurtherTies(const Context& context, Crew& crew, const Pool& pool, uint64_t work,
                    std::vector<Choice>& choices) {
  constexpr size_t walksForGoal = 24;
  constexpr size_t walksAtOnce = 4;
  std::vector<GoalId> goals;
  for (const GoalId id : context.plan.goals.ids()) {
    const Goal& goal = context.plan.goals[id];
    const auto* store = std::get_if<AtStore>(&goal.aim);
    if (store != nullptr && store->edge <= Edge::Tie && !goal.isAtRest && pool.progress[id].witness)
      goals.push_back(id);
  }
  const uint64_t limit = crew.work() + work;
  for (size_t first = 0; first < walksForGoal * goals.size() && crew.work() < limit;
       first += walksAtOnce) {
    std::vector<std::vector<Input>> found(walksAtOnce);
    crew.forEach(found.size(), [&](size_t at, Runner& runner) {
      Scout scout(runner, pool, first + at + 1);
      const size_t turn = (first + at) % goals.size();
      found[at] = solvedAround(scout, goals[turn], {&goals[turn], 1});
    });
    for (std::vector<Input>& inputs : found) {
      for (Input& input : inputs) choices.push_back({.input = std::move(input)});
    }
  }
}

bool holdsInvalidDigits(const Case& input) {
  return std::ranges::any_of(
      input.cells(), [&](const Cell& cell) { return cell.isNumeric && input.text(cell).empty(); });
}

}  // namespace

Sought seekAround(const Job& job, const Surroundings& surroundings) {
  Context context(job.decision, nullptr, job.configuration);
  Crew crew(context, job.threads, job.progress);
  const Sites sites = sitesAround(context.program, surroundings.changed);
  restGoalsBeyond(sites, surroundings.isSecond, context);
  addRecordedSeeds(job, context, crew.first());
  machine::Machine& model = crew.first().machine();
  for (const formats::Object& given : surroundings.seeds) {
    // Records and replies cannot be turned back into an input to search from.
    if (context.space.supplies().isEmpty && !machine::loadGiven(model, given))
      context.seeds.push_back(context.space.inputOf(model));
  }
  const Pool pool = search(context, crew);
  std::vector<Choice> choices = searchCalls(context, crew, pool);
  const std::set<SampleId> taken = addGoalWitnesses(pool, choices);
  addVarietyAround(sites, context, crew, choices);

  Sought sought{.chosen = choices.size(), .workOfGeneration = workOfGeneration(context, pool)};
  if (!context.isFirstLook)
    addFurtherTies(context, crew, pool, sought.workOfGeneration / 12, choices);
  for (const SampleId id : pool.samples.ids()) {
    if (!taken.contains(id) && isUsable(pool.samples[id].grade))
      choices.push_back({.input = pool.samples[id].input});
  }
  sought.givens.resize(choices.size());
  crew.forEach(choices.size(), [&](size_t at, Runner& runner) {
    const Choice& choice = choices[at];
    const Runner::Pin pin(runner, choice.fixed.get());
    sought.givens[at] = choice.hasEarlierCalls() ? runner.givenOf(*choice.fixed)  //
                                                 : runner.givenOf(choice.input);
  });
  for (const analysis::RuleId id : job.decision.rules.ids()) {
    const program::ArmId arm = job.decision.rules[id].arm;
    if (arm && !context.plan.goals[GoalId(id.index)].impossible.empty())
      sought.deadArms.push_back(arm);
  }
  sought.work = crew.work();
  return sought;
}

std::function<std::optional<formats::Object>()> freshInputsOf(const LiveModel& model) {
  const FuzzOptions options{.classes = {FixtureClass::Ordinary, FixtureClass::Extreme}};
  return [inputs = std::make_shared<FreshInputs>(model, options, Detail::Answer)] {
    std::optional<FreshInput> fresh = inputs->next();
    return fresh ? std::optional(std::move(fresh->fixture.given)) : std::nullopt;
  };
}

struct Grader::Tools {
  explicit Tools(const LiveModel& model) : runner(model), machine(model.decision) {}

  bool meetsAssumptions(const formats::Object& call) {
    return std::ranges::all_of(runner.program().assumptions, [&](const program::Assumption& one) {
      return !machine::loadGiven(machine, call) &&
             machine.run({.start = one.start}).at == one.holds;
    });
  }

  CaseRunner runner;
  machine::Machine machine;
};

Grader::Grader(const LiveModel& model) : tools_(std::make_unique<Tools>(model)) {}
Grader::~Grader() = default;

std::optional<Standing> Grader::standingOf(const formats::Object& given) {
  std::optional<Case> input = tools_->runner.caseOf(given);
  const std::optional<CaseRun> run = input ? tools_->runner.run(*input) : std::nullopt;
  if (!input || !run) return std::nullopt;
  Standing standing{run->kind, run->isUnlikely, holdsInvalidDigits(*input)};
  for (const formats::Value& earlier : memberAs<formats::List>(given, "$before")) {
    formats::Object call = *earlier.as<formats::Object>();
    const formats::Value* clock = formats::find(given, "$clock");
    if (clock != nullptr && formats::find(call, "$clock") == nullptr)
      call.emplace_back("$clock", *clock);
    const std::optional<Case> alone = tools_->runner.caseOf(call);
    if (!alone || !tools_->meetsAssumptions(call)) return std::nullopt;
    standing.hasInvalidDigits = standing.hasInvalidDigits || holdsInvalidDigits(*alone);
  }
  return standing;
}

formats::Fixture Grader::fixtureOf(const formats::Object& given) {
  std::optional<Case> input = tools_->runner.caseOf(given);
  return input && tools_->runner.run(*input) ? tools_->runner.fixtureOf(*input, Detail::Platform)
                                             : formats::Fixture();
}

formats::Object Grader::plainFields() {
  const Space& space = tools_->runner.space();
  tools_->machine.reset();
  for (const Slot& slot : space.interfaceSlots()) {
    if (slot.count != 0) put(tools_->machine, slot, space.plainOf({&slot}).data());
  }
  return space.fieldsOf(tools_->machine);
}

}  // namespace cobeq::search
