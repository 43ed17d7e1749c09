#include "schedule/pool.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

using program::InstructionId;

/// Steps that each take off a share keep the pool small, however far away the goal starts.
bool isClearlyLess(double value, double known) { return value < known * (known > 32 ? 0.6 : 1); }

/// A dialogue that nobody leaves is no hazard of the program's.
bool isAtPrompt(const Context& context, const Find& find) {
  const machine::Outcome& outcome = find.survey.outcome;
  return outcome.isEndless() && std::ranges::any_of(find.asks, [&](const Ask& ask) {
           return context.space.streams()[ask.stream].isTerminal && ask.step > outcome.steps / 2;
         });
}

}  // namespace

void Shortlist::offer(SampleId sample, uint64_t pathHash, double rank) {
  constexpr size_t most = 6;
  const auto hash = static_cast<uint32_t>(pathHash >> 32);
  const auto same = std::ranges::find(best_, hash, &Entry::pathHash);
  if (same != best_.end() && same->rank <= rank) return;
  if (same != best_.end()) best_.erase(same);
  if (best_.size() < most || rank < best_.back().rank) {
    if (best_.size() == most) best_.pop_back();
    best_.insert(std::ranges::upper_bound(best_, rank, {}, &Entry::rank), {sample, hash, rank});
  } else if (latest_.size() < 2 * most) {
    latest_.push_back(sample);
  } else if (pathHash >> 62 == 0) {
    latest_[(pathHash >> 20) % latest_.size()] = sample;
  }
}

std::vector<SampleId> Shortlist::samples() const {
  std::vector<SampleId> all;
  for (size_t at = 0; at < std::max(best_.size(), latest_.size()); ++at) {
    if (at < best_.size()) all.push_back(best_[at].sample);
    if (at < latest_.size()) all.push_back(latest_[at]);
  }
  return all;
}

bool Approach::advance(const Reading& reading, Grade grade) {
  bool isNearer = false;
  if (reading.met) {
    isNearer = !std::exchange(isMet, true) || std::max(grade, Grade::Unconfirmable) < met;
    met = std::min(met, grade);
  } else if (!isMet && isClearlyLess(reading.distance, distance)) {
    distance = reading.distance;
    isNearer = true;
  }
  if (reading.steps > 0 && isUsable(grade) &&
      (fewestSteps == 0 || isClearlyLess(reading.steps, fewestSteps))) {
    fewestSteps = reading.steps;
    isNearer = true;
  }
  return isNearer;
}

bool Covered::add(uint8_t features, Grade grade) {
  const size_t tier = grade == Grade::Clean ? 3 : isOrdinary(grade) ? 2 : isUsable(grade) ? 1 : 0;
  if ((features & ~tiers[tier]) == 0) return false;
  for (size_t at = 0; at <= tier; ++at) tiers[at] |= features;
  return true;
}

void Pool::noteOutcome(SampleId id, const Survey& survey, bool isAtPrompt) {
  if (survey.outcome.hasAnswer()) {
    ++ended;
    steps += survey.outcome.steps;
    mostSteps = std::max(mostSteps, survey.outcome.steps);
  } else {
    stops.try_emplace(survey.outcome.at, survey.outcome);
  }
  if (survey.grade == Grade::Excluded || survey.isCutShort || isAtPrompt) return;
  for (const machine::Note& note : survey.outcome.notes) {
    if (note.hazard == machine::Hazard::BrokenAssumption) continue;
    Met& met = hazards.try_emplace({note.at, note.hazard}, Met{id, SIZE_MAX}).first->second;
    if (survey.outcome.notes.size() < met.others) met = {id, survey.outcome.notes.size()};
  }
}

SampleId Pool::add(const Context& context, const Find& find) {
  const Survey& survey = find.survey;
  const auto [known, isNew] = byHash_.try_emplace(survey.input.hash(), samples.size());
  const bool isKnown = !isNew && samples[known->second].input == survey.input;
  const SampleId id = isKnown ? known->second : SampleId(samples.size());
  // A long run that meets no hazard is the most likely to carry a difference to an output. But a
  // dialogue should do one thing, and a run that has no end is best cut early.
  const bool isBrief = context.tails.isDialogue() || !survey.outcome.hasAnswer();
  const double rank = 1e6 * static_cast<int>(survey.grade) +
                      static_cast<double>(survey.outcome.steps) / 200 +
                      (isBrief ? 4.0 * static_cast<double>(find.asks.size())
                               : -static_cast<double>(find.visits.size() + 8 * survey.variety));
  if (!isKnown) {
    samples.add({survey.input, survey.grade, find.pathHash, survey.variety, find.steps});
    noteOutcome(id, survey, isAtPrompt(context, find));
    if (survey.grade == Grade::Clean &&
        (!richest || survey.variety > samples[richest].variety * 17 / 16))
      richest = id;
    for (const Visit& visit : find.visits) {
      visitors[visit.at].offer(id, find.pathHash, rank);
      covered[visit.at].add(visit.features, survey.grade);
    }
  }
  if (find.bestFor) {
    progress[find.bestFor].furthest = id;
    ++progress[find.bestFor].climbs;
  }
  if (find.isRepaired) repaired.insert(repaired.begin(), id);
  for (const Reading& reading : find.readings) {
    Progress& its = progress[reading.goal];
    if (reading.met) its.meeting.offer(id, find.pathHash, rank);
    if (!reading.met)
      its.nearest.offer(id, find.pathHash, reading.distance * (1 + 1e-9 * rank) + 1e-12 * rank);
    const double fewest = its.approach.fewestSteps;
    if (its.approach.advance(reading, survey.grade)) ++its.advances;
    if (its.approach.fewestSteps != fewest) its.closest = id;
  }
  return id;
}

bool Pool::credit(const Claim& claim, InstructionId site, SampleId sample) {
  Progress& its = progress[claim.goal];
  if (its.witness && its.merit.rank() <= claim.merit.rank()) return false;
  its.witness = sample;
  its.merit = claim.merit;
  std::vector<SampleId>& known = witnessesAt[site];
  if (claim.merit.isUsable() && claim.merit.shows && std::ranges::count(known, sample) == 0) {
    known.insert(known.begin(), sample);
    known.resize(std::min<size_t>(known.size(), 10));
  }
  return true;
}

Merit meritFor(const Goal& goal, bool shows, Grade grade) {
  return {shows, goal.isAtLimit ? raisedTo(grade, FixtureClass::Extreme) : grade,
          (goal.edit && goal.edit->modernAt) || std::holds_alternative<AtHazard>(goal.aim),
          goal.purpose == Purpose::Rule};
}

FixtureClass mildestFor(const Context& context, const Pool& pool, GoalId id) {
  const Goal& goal = context.plan.goals[id];
  if (context.decision.rules[goal.rule].isTechnical || std::holds_alternative<AtReply>(goal.aim))
    return FixtureClass::Failure;
  const InstructionId before = context.decision.dominator[goal.site];
  const Shortlist& visitors =
      pool.visitors[goal.purpose == Purpose::Rule && before ? before : goal.site];
  const FixtureClass reached =
      visitors.isEmpty() ? FixtureClass::Ordinary : classOf(pool.samples[visitors.best()].grade);
  const auto* store = std::get_if<AtStore>(&goal.aim);
  const bool isExtreme = goal.isAtLimit || (store != nullptr && store->edge >= Edge::FirstOver) ||
                         std::holds_alternative<AtHazard>(goal.aim) ||
                         goal.message.kind == Says::Wider;
  return std::max(reached, isExtreme ? FixtureClass::Extreme : FixtureClass::Ordinary);
}

bool isOpen(const Goal& goal, const Merit& merit) {
  const bool isAllItCanBe = !goal.hidden.empty() && isConfirmable(merit.grade);
  return goal.impossible.empty() && !goal.isAtRest && !merit.isFinal() && !isAllItCanBe;
}

}  // namespace cobeq::search
