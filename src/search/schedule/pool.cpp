#include "schedule/pool.hpp"

#include <algorithm>

namespace cobeq::search {

uint64_t hashOf(const Input& input) {
  uint64_t hash = 0;
  for (const int64_t value : input)
    hash = ((hash ^ static_cast<uint64_t>(value)) * 0x9E3779B97F4A7C15U) ^ (hash >> 31);
  return hash;
}

void Shortlist::offer(SampleId sample, uint64_t pathHash, double rank) {
  constexpr size_t most = 6;
  const auto otherDialect = std::ranges::find(best_, pathHash, &Entry::pathHash);
  if (otherDialect != best_.end() && otherDialect->rank <= rank) return;
  if (otherDialect != best_.end()) best_.erase(otherDialect);
  const auto place = std::ranges::upper_bound(best_, rank, {}, &Entry::rank);

  if (place - best_.begin() < static_cast<int>(most)) {
    best_.insert(place, {sample, pathHash, rank});
    best_.resize(std::min(best_.size(), most));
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

SampleId Pool::find(const Input& input) const {
  const auto [first, last] = byHash_.equal_range(hashOf(input));
  const auto same = std::find_if(
      first, last, [&](const auto& entry) { return samples[entry.second].input == input; });
  return same == last ? SampleId() : same->second;
}

SampleId Pool::add(Survey survey) {
  if (const SampleId known = find(survey.input)) return known;
  const SampleId id(samples.size());
  byHash_.emplace(hashOf(survey.input), id);
  samples.add({std::move(survey.input), survey.grade, survey.pathHash});
  // A long run that meets no hazard is the most likely to carry a difference to an output.
  const double rank = 1e6 * static_cast<int>(survey.grade) -
                      static_cast<double>(survey.visited.size()) +
                      static_cast<double>(survey.outcome.steps) / 200;
  steps += survey.outcome.steps;
  for (const program::InstructionId instruction : survey.visited)
    visitors[instruction].offer(id, survey.pathHash, rank);
  for (const Reading& reading : survey.readings) {
    Progress& its = progress[reading.goal];
    if (reading.met) its.meeting.offer(id, survey.pathHash, rank);
    if (!reading.met)
      its.nearest.offer(id, survey.pathHash, reading.distance * (1 + 1e-9 * rank) + 1e-12 * rank);
    const bool isNearer = its.fewestSteps == 0 || reading.steps < its.fewestSteps;
    if (reading.steps > 0 && isNearer && survey.grade <= Grade::Unconfirmable)
      its.fewestSteps = reading.steps;
  }
  if (survey.grade != Grade::Excluded) {
    for (const machine::Note& note : survey.outcome.notes) {
      if (note.hazard == machine::Hazard::BrokenAssumption) continue;
      Met& met = hazards.try_emplace({note.at, note.hazard}, Met{id, SIZE_MAX}).first->second;
      if (survey.outcome.notes.size() < met.others) met = {id, survey.outcome.notes.size()};
    }
  }
  if (!survey.outcome.hasAnswer()) stops.try_emplace(survey.outcome.at, survey.outcome);
  return id;
}

void Pool::credit(GoalId goal, program::InstructionId site, SampleId sample, Merit merit) {
  Progress& its = progress[goal];
  if (its.witness && its.merit.rank() <= merit.rank()) return;
  its.witness = sample;
  its.merit = merit;
  std::vector<SampleId>& known = witnessesAt[site];
  if (!merit.isUsable() || !merit.shows || std::ranges::count(known, sample) > 0) return;
  known.insert(known.begin(), sample);
  known.resize(std::min<size_t>(known.size(), 10));
}

}  // namespace cobeq::search
