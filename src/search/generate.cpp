#include "cobeq/search/generate.hpp"

#include "cobeq/analysis/calling.hpp"
#include "emit/existing_fixtures.hpp"
#include "emit/kept_outputs.hpp"
#include "emit/write_up.hpp"
#include "execute/kept_state.hpp"
#include "execute/recorded_inputs.hpp"
#include "goals/disproof.hpp"
#include "schedule/call_search.hpp"
#include "schedule/focus.hpp"
#include "schedule/meant_losses.hpp"
#include "variety/variety.hpp"

namespace cobeq::search {
namespace {

std::string givenLineOf(Runner& runner, const Choice& choice) {
  const Runner::Pin pin(runner, choice.fixed.get());
  return formats::toJsonLine({runner.givenOf(choice.input)});
}

/// A choice that comes to the `given` of a kept one is no new fixture: that one takes its duties.
void addToKept(Crew& crew, std::vector<Choice> fresh, std::vector<Choice>& choices) {
  const size_t kept = choices.size();
  std::vector<std::string> givens(kept == 0 || fresh.empty() ? 0 : kept + fresh.size());
  crew.forEach(givens.size(), [&](size_t at, Runner& runner) {
    givens[at] = givenLineOf(runner, at < kept ? choices[at] : fresh[at - kept]);
  });
  std::map<std::string_view, size_t> known;
  for (size_t at = 0; at < std::min(kept, givens.size()); ++at) known.emplace(givens[at], at);
  for (size_t at = 0; at < fresh.size(); ++at) {
    const auto same = known.empty() ? known.end() : known.find(givens[kept + at]);
    if (same == known.end()) {
      choices.push_back(std::move(fresh[at]));
    } else {
      std::ranges::copy(fresh[at].duties, std::back_inserter(choices[same->second].duties));
    }
  }
}

/// Leaves each duty of a sequence to a kept fixture that does it as well, or else takes it away.
void shareDuties(std::vector<Choice>& sequences, std::vector<Choice>& kept) {
  std::map<GoalId, bool> shows;
  for (const Choice& choice : sequences) {
    for (const Duty& duty : choice.duties) shows[duty.goal] = duty.shows;
  }
  for (Choice& choice : kept) {
    std::erase_if(choice.duties, [&](const Duty& duty) {
      const auto rival = shows.find(duty.goal);
      if (rival == shows.end()) return false;
      if (rival->second && !duty.shows) return true;
      shows.erase(rival);
      return false;
    });
  }
  for (Choice& choice : sequences)
    std::erase_if(choice.duties, [&](const Duty& duty) { return !shows.contains(duty.goal); });
  std::erase_if(sequences, [](const Choice& choice) { return choice.duties.empty(); });
}

/// A ledger's entry leaves alone all that it does not amend.
void addVariety(const Job& job, const Context& context, Crew& crew, const Pool& pool,
                std::vector<Choice>& choices, formats::Inventory& inventory) {
  const bool adds = !job.isSettled && !context.isFirstLook;
  const auto isSought = [&](analysis::RuleId rule) {
    return adds && (!job.focus || job.focus->amended.contains(context.decision.rules[rule].id));
  };
  const size_t chosen = choices.size();
  if (adds && !job.focus) {
    addRecordsInTurn(context, crew, choices);
    addNearMisses(context, crew, choices);
  }
  if (!context.isFirstLook) {
    const JobEnding ending(crew.first(), pool);
    endJobsWell(crew, ending, choices);
    addPairsOfRules(context, crew, pool, ending, isSought, choices, inventory);
  }
  addTableRows(context, crew, adds, choices, inventory);
  adoptLeftovers(context, crew, std::span(choices).subspan(chosen),
                 std::span(choices).first(chosen));
}

std::vector<Choice> choose(const Job& job, Context& context, Crew& crew, const Pool& pool,
                           formats::Inventory& inventory) {
  std::vector<Choice> sequences = searchCalls(context, crew, pool);
  std::vector<bool> wanted = worthServing(context, pool);
  std::vector<Choice> choices = keep(crew, job.isSettled ? nullptr : &pool, job, wanted);
  const bool isFirst =
      std::ranges::all_of(job.kept, &formats::Fixture::isOwn) ||
      (job.earlier != nullptr && formats::isFirstLook(*job.earlier) && !context.isFirstLook);
  for (const GoalId id : context.plan.goals.ids()) {
    const Goal& goal = context.plan.goals[id];
    // A kept fixture is not watched for these, so each generation would add them again.
    const auto* input = std::get_if<AtInput>(&goal.aim);
    const bool isUnwatched = (input != nullptr && context.space.slotOf(input->variable).row) ||
                             std::holds_alternative<AtBreach>(goal.aim);
    if (job.isSettled ? goal.purpose != Purpose::Rule : !isFirst && isUnwatched)
      wanted[id.index] = false;
  }
  for (const Choice& choice : sequences) {
    for (const Duty& duty : choice.duties) wanted[duty.goal.index] = false;
  }
  shareDuties(sequences, choices);
  std::vector<Choice> fresh = select(context, crew, pool, std::move(wanted));
  std::ranges::move(sequences, std::back_inserter(fresh));
  addToKept(crew, std::move(fresh), choices);
  if (!job.isSettled) addPairsOfCalls(crew, pool.meanSteps(), choices);
  addKeptOutputs(context, crew, choices);
  addVariety(job, context, crew, pool, choices, inventory);
  return choices;
}

/// Where values or proofs rest on the guess that nothing calls the program.
void noteMainProgram(const analysis::Decision& decision, formats::Inventory& inventory) {
  const program::Program& program = *decision.program;
  const program::Unit& unit = program.mainUnit();
  const auto returns = [&](program::InstructionId id) {
    return decision.connected[id] &&
           std::holds_alternative<program::Return>(program.instructions[id].operation);
  };
  bool canReturn = false;
  for (const program::InstructionId id : unit.instructions) canReturn = canReturn || returns(id);
  const bool decidesProofs = canReturn &&
                             analysis::callingOf(decision) == analysis::Calling::JobStep &&
                             std::ranges::count(inventory.rules, formats::RuleStatus::Unreachable,
                                                &formats::InventoryRule::status) > 0;
  if (unit.standing == program::Standing::Main || (!decidesProofs && !unit.ignoresExitProgram))
    return;
  const formats::SourceLine line = lineOf(program, unit.location);
  inventory.findings.push_back(
      {formats::FindingKind::MainProgram,
       say(unit.ignoresExitProgram ? Says::MainIgnoresExit : Says::MainForProofs, {unit.name}), "",
       line.file, line.line});
}

void noteFirstLook(const Job& job, const Context& context, formats::Inventory& inventory) {
  if (!context.isFirstLook) return;
  const formats::SourceLine line =
      lineOf(context.program, locationOf(context.program, job.decision.start));
  inventory.findings.insert(
      inventory.findings.begin(),
      {formats::FindingKind::FirstLook, say(Says::FirstLook), "", line.file, line.line});
}

}  // namespace

void generate(const Job& job, formats::Suite& suite, formats::Inventory& inventory) {
  Context context(job.decision, job.otherDialect, job.configuration);
  context.normalised = NormalisedDifference(suite);
  Crew crew(context, job.threads, job.progress);
  context.meantLosses = meantLossesOf(crew.first().machine(), job.kept);
  focusSearch(job, context, crew);
  addRecordedSeeds(job, context, crew.first());
  const Pool pool = search(context, crew);
  std::vector<Choice> choices = choose(job, context, crew, pool, inventory);
  settleProofs(context, crew, choices, inventory);
  std::set<std::string> takenIds = job.retiredIds;
  for (const formats::Fixture& fixture : job.kept) takenIds.insert(fixture.id);
  std::vector<Written> fixtures = writeFixtures(context, crew, choices, takenIds);
  writeProperties(crew.first(), pool, choices, inventory);
  writeAccount(context, crew.first(), pool, fixtures, suite, inventory);
  for (Written& written : fixtures) suite.fixtures.push_back(std::move(written.fixture));
  noteState(crew.first(), suite, inventory);
  keepAccount(job, suite, inventory);
  noteMainProgram(job.decision, inventory);
  noteFirstLook(job, context, inventory);
  for (formats::Fixture& fixture : suite.fixtures) fixture.seal = formats::sealOf(fixture);
}

}  // namespace cobeq::search
