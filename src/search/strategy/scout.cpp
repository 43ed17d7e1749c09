#include "strategy/scout.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

/// What a try that gains nothing adds to a goal's misses.
constexpr uint32_t missOfTrial = 1;
constexpr uint64_t workOfMiss = 400;
constexpr uint32_t missOfGrade = 40;

uint64_t usefulStepsOf(const machine::Outcome& outcome, const Coverage& coverage) {
  constexpr uint64_t stepsOfPass = 300;
  if (!outcome.isEndless()) return outcome.steps;
  uint32_t last = 0;
  for (const Visit& visit : coverage.visits())
    last = std::max(last, coverage.firstStepAt(visit.at));
  return std::min(outcome.steps, last + stepsOfPass);
}

}  // namespace

Merit Scout::meritOf(GoalId goal) const {
  const auto own = merits_.find(goal.index);
  return own != merits_.end() ? own->second : pool_.progress[goal].merit;
}

bool Scout::isFresh(GoalId goal, uint64_t slice) const {
  return std::ranges::count(pool_.progress[goal].refuted, slice) == 0;
}

bool Scout::coversMore(Grade grade) {
  // How often an instruction runs matters where one record leaves something for the next.
  const uint8_t counted = context_.space.supplies().isEmpty || context_.tails.isDialogue() ||
                                  grade > Grade::Worst || context_.isFirstLook
                              ? ranOnce | wasTrue
                              : UINT8_MAX;
  bool isNew = false;
  for (const Visit& visit : runner_.coverage().visits()) {
    Covered known = pool_.covered[visit.at];
    if (!known.add(visit.features & counted, grade)) continue;
    isNew = covered_[visit.at.index].add(visit.features & counted, grade) || isNew;
  }
  return isNew;
}

bool Scout::comesNearer(Grade grade) {
  bool isNearer = false;
  for (const Reading& reading : runner_.readings().all()) {
    const Progress& progress = pool_.progress[reading.goal];
    const Goal& goal = context_.plan.goals[reading.goal];
    if (std::holds_alternative<AtSite>(goal.aim) ||
        !Approach(progress.approach).advance(reading, grade))
      continue;
    Approach& own = approaches_.try_emplace(reading.goal.index, progress.approach).first->second;
    isNearer = own.advance(reading, grade) || isNearer;
  }
  return isNearer;
}

bool Scout::meetsNewHazard(const Survey& survey) {
  if (survey.grade == Grade::Excluded || survey.isCutShort) return false;
  bool isNew = false;
  for (const machine::Note& note : survey.outcome.notes) {
    if (note.hazard == machine::Hazard::Endless || note.hazard == machine::Hazard::BrokenAssumption)
      continue;
    if (!pool_.hazards.contains({note.at, note.hazard}))
      isNew = hazards_.emplace(note.at, note.hazard).second || isNew;
  }
  return isNew;
}

std::vector<Trial> Scout::trialsOf(Grade grade, const Errand& errand, bool isNovel) {
  // One draw serves all goals, so that most runs need no second pass for their faults.
  const size_t patience = (isNovel ? 24 * 1024 : 1024) / (1 + below(1024)) / pool_.thrift;
  std::vector<Trial> trials;
  for (const Reading& reading : runner_.readings().all()) {
    const Goal& goal = context_.plan.goals[reading.goal];
    const int best = meritFor(goal, true, grade).rank();
    if (!reading.met || !goal.impossible.empty() || goal.isAtRest ||
        best >= pool_.progress[reading.goal].merit.rank())
      continue;
    const Merit known = meritOf(reading.goal);
    if (best >= known.rank()) continue;
    const auto own = misses_.find(reading.goal.index);
    const uint32_t misses =
        pool_.progress[reading.goal].misses + (own != misses_.end() ? own->second : 0);
    const bool isOwed = (goal.purpose <= Purpose::Boundary && !known.isUsable()) ||
                        (goal.purpose == Purpose::Rule && classOf(grade) < classOf(known.grade));
    const bool isAsked =
        reading.goal == errand.goal || std::ranges::count(errand.others, reading.goal) > 0;
    if (isAsked || isOwed || misses < patience)
      trials.push_back({reading.goal, reading.step, isOwed || (isAsked && below(8) == 0)});
  }
  return trials;
}

std::vector<Claim> Scout::claimsOf(const Survey& survey, std::span<const Trial> trials,
                                   Grade& grade) {
  const auto miss = [&](GoalId goal, uint32_t cost) {
    misses_[goal.index] += cost;
    haul_.misses.emplace_back(goal, cost);
  };
  const auto isBetter = [&](const Claim& claim) {
    return claim.merit.isUsable() && claim.merit.rank() < meritOf(claim.goal).rank();
  };
  std::vector<Claim> claims;
  for (const Trial& trial : trials) {
    const Goal& goal = context_.plan.goals[trial.goal];
    const Claim claim{trial.goal, meritFor(goal, trial.shows, grade)};
    if ((trial.shows || goal.purpose <= Purpose::Boundary) && isBetter(claim))
      claims.push_back(claim);
    if (!trial.shows)
      miss(trial.goal, missOfTrial + (trial.isLive ? 1 + trial.work / workOfMiss : 0));
  }
  if (claims.empty()) return claims;
  const Grade first = std::exchange(grade, runner_.gradeOf(survey.input));
  for (Claim& claim : claims) {
    claim.merit = meritFor(context_.plan.goals[claim.goal], claim.merit.shows, grade);
    if (grade > first) miss(claim.goal, missOfGrade);
  }
  std::erase_if(claims, std::not_fn(isBetter));
  for (const Claim& claim : claims) merits_[claim.goal.index] = claim.merit;
  return claims;
}

const Survey& Scout::surveyOf(Input input, const Errand& errand) {
  // A run that takes far longer than any that has ended is most likely in an endless loop.
  const uint64_t limit = errand.isPatient ? UINT64_MAX : 5000 + 8 * pool_.mostSteps;
  SurveyOptions options{true, limit, errand.trace,
                        errand.trace != nullptr ? errand.goal : GoalId()};
  options.closelyWatched = errand.goal ? std::span(&errand.goal, 1) : errand.others;
  const Survey& survey = runner_.survey(std::move(input), pool_.wanted, options);
  if (!survey.outcome.isEndless()) return survey;
  const auto isNew = [&](const Visit& visit) {
    const uint8_t features = visit.features & (ranOnce | wasTrue);
    return (features & ~pool_.covered[visit.at].tiers.front()) != 0 &&
           (features & ~covered_[visit.at.index].tiers.front()) != 0;
  };
  const bool isAtLimit = survey.outcome.steps > limit;
  if (isAtLimit && std::ranges::any_of(runner_.coverage().visits(), isNew)) {
    options.stepLimit = UINT64_MAX;
    runner_.survey(survey.input, pool_.wanted, options);
  }
  if (survey.outcome.isEndless() && (!survey.isCutShort || context_.tails.isDialogue()))
    std::ranges::copy(runner_.endlessStreams(), std::back_inserter(haul_.endless));
  return survey;
}

Probe Scout::visit(Input input, const Errand& errand) {
  const Survey& survey = surveyOf(std::move(input), errand);
  Probe probe{survey.input, survey.grade, survey.variety};
  if (const Reading* reading = errand.goal ? runner_.readings().of(errand.goal) : nullptr)
    probe.reading = *reading;
  const bool covers = coversMore(survey.grade);
  const bool isNearer = comesNearer(survey.grade);
  const bool isNovel = meetsNewHazard(survey) || covers || isNearer || errand.keeps;
  std::vector<Trial>& trials = trials_;
  trials.clear();
  if (survey.grade <= Grade::Worst) trials = trialsOf(survey.grade, errand, isNovel);
  runner_.charge(20 + runner_.coverage().visits().size() / 4 + runner_.readings().all().size());
  if (errand.findsSlots) {
    slots_ = runner_.slotsUsed();
    runner_.charge(slots_.size() / 4);
  }
  if (isNovel || !trials.empty() || errand.findsSlots) asks_ = runner_.asks();
  const auto withoutFault = std::stable_partition(
      trials.begin(), trials.end(),
      [&](const Trial& trial) { return context_.plan.goals[trial.goal].fault != Fault::None; });
  for (Trial& trial : std::span(withoutFault, trials.end())) trial.shows = true;
  runner_.tryFaults({trials.begin(), withoutFault});
  if (const auto own = std::ranges::find(trials, errand.goal, &Trial::goal); own != trials.end()) {
    probe.infects = own->infects;
    probe.isLive = own->isLive;
    probe.shows = own->shows;
  } else if (probe.isMet()) {
    // It could do no better than the witness.
    probe.shows = meritOf(errand.goal).shows;
  }
  std::vector<Claim> claims = claimsOf(survey, trials, probe.grade);
  if (!isNovel && claims.empty()) return probe;
  Find& find = haul_.finds.emplace_back(Find{survey,
                                             runner_.coverage().hash(),
                                             usefulStepsOf(survey.outcome, runner_.coverage()),
                                             runner_.coverage().visits(),
                                             {},
                                             asks_,
                                             std::move(claims)});
  find.survey.grade = probe.grade;
  std::ranges::copy_if(runner_.readings().all(), std::back_inserter(find.readings),
                       [&](const Reading& one) {
                         return !std::holds_alternative<AtSite>(context_.plan.goals[one.goal].aim);
                       });
  runner_.charge(2 * find.visits.size() + 4 * find.readings.size());
  return probe;
}

}  // namespace cobeq::search
