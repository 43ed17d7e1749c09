#include "judging.hpp"

#include <algorithm>

namespace cobeq::replay {
namespace {

using formats::GroupKind;
using formats::Object;

Object authorityOf(const Object& modelled, const Object& recorded) {
  if (recorded.empty()) return modelled;
  Object authority = recorded;
  if (formats::find(recorded, "$abend") != nullptr || formats::find(modelled, "$abend") != nullptr)
    return authority;
  for (const auto& member : modelled) {
    if (formats::find(recorded, member.first) == nullptr) authority.push_back(member);
  }
  return authority;
}

}  // namespace

std::vector<formats::Normalisation> normalisationsForLegacy(const formats::Suite& suite) {
  std::vector<formats::Normalisation> all = suite.normalisations;
  std::erase_if(all, [](const formats::Normalisation& one) {
    return one.kind == formats::NormalisationKind::Tolerance;
  });
  return all;
}

Judge::Judge(const ReplayJob& job)
    : job_(job),
      oracle_(job.model),
      watch_(job.newSideWatch()),
      kinds_(target::kindsOf(job.model.suite)),
      forLegacy_(normalisationsForLegacy(job.model.suite)) {}

void Judge::checkModel(Trial& trial) const {
  const Object& recorded = trial.exchange.recorded;
  if (!trial.prediction.problem.empty()) {
    trial.discrepancies.push_back({GroupKind::Model, {.note = trial.prediction.problem}});
    return;
  }
  Object modelled = trial.prediction.legacy;
  std::erase_if(modelled, [&](const auto& member) {
    return member.first != "$abend" && formats::find(recorded, member.first) == nullptr;
  });
  for (formats::Difference& one : target::compare(modelled, recorded, kinds_, forLegacy_)) {
    std::swap(one.expected, one.actual);
    trial.discrepancies.push_back({GroupKind::Model, std::move(one)});
  }
}

Trial Judge::prepare(Exchange exchange) {
  Trial trial{.exchange = std::move(exchange), .fate = Fate::Bad};
  Record& record = trial.exchange.record;
  if (record.fault) return trial;
  auto predicted = oracle_.predict(record);
  if (auto* fault = std::get_if<Fault>(&predicted)) {
    record.fault = std::move(*fault);
    return trial;
  }
  const Prediction& prediction = trial.prediction = std::get<Prediction>(std::move(predicted));
  trial.sides = watch_(prediction.given);
  trial.fate = prediction.isExcluded ? Fate::Excluded : Fate::Uncompared;
  if (prediction.isExcluded) return trial;
  if (!trial.exchange.recorded.empty()) checkModel(trial);
  trial.authority = authorityOf(prediction.legacy, trial.exchange.recorded);
  trial.decided = asDecided(trial.authority, prediction, kinds_, true);
  const bool isAmendedToNothing = prediction.amended && prediction.amended->empty();
  if (trial.expect().empty() || isAmendedToNothing) {
    trial.fate = Fate::Unjudged;
    trial.discrepancies.push_back(
        {GroupKind::NoResult,
         {.note =
              isAmendedToNothing ? "as amended, the decision has no result" : prediction.problem}});
  }
  return trial;
}

void Judge::checkAnswer(Trial& trial, const target::Answer& answer) const {
  const auto* members = std::get_if<Object>(&answer);
  const formats::Value* error = members != nullptr ? formats::find(*members, "$error") : nullptr;
  if (members == nullptr || error != nullptr) {
    trial.fate = Fate::Different;
    trial.discrepancies.push_back(
        {GroupKind::NoAnswer,
         {.note = error != nullptr ? target::excerptOf(*error)
                                   : std::get<target::NoAnswer>(answer).cause}});
    return;
  }
  const auto& normalisations = job_.model.suite.normalisations;
  std::vector<Discrepancy> found =
      discrepanciesOf(trial.authority, trial.decided, [&](const Object& expect) {
        return target::compareAnswer(trial.prediction.given, expect, *members, kinds_,
                                     normalisations);
      });
  if (found.empty() && target::comparesNothing(trial.expect(), normalisations)) return;
  const size_t decided = std::ranges::count(found, GroupKind::Decided, &Discrepancy::kind);
  trial.fate = found.empty()             ? Fate::Same
               : decided == found.size() ? Fate::Decided
                                         : Fate::Different;
  std::ranges::move(found, std::back_inserter(trial.discrepancies));
}

void Judge::conclude(Trial& trial) {
  if (trial.answer) {
    checkAnswer(trial, *trial.answer);
  } else if (trial.fate == Fate::Uncompared && !trial.exchange.recorded.empty()) {
    trial.fate = trial.discrepancies.empty() ? Fate::Same : Fate::Different;
  }
  oracle_.blame(trial.prediction, trial.discrepancies);
}

}  // namespace cobeq::replay
