#include "coverage.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cobeq::replay {
namespace {

/// The first `all` are kept, then every second of as many again, then every third, and so on.
bool isInSample(uint64_t hit, uint64_t all) {
  return all == 0 || hit % ((hit + all - 1) / all) == 0;
}

std::string fixtureThatFires(const formats::Suite& suite, const std::string& rule) {
  const formats::Fixture* best = nullptr;
  const auto rankOf = [&](const formats::Fixture& one) {
    return std::pair(one.rule != rule, !one.id.starts_with(rule + "-"));
  };
  for (const formats::Fixture& fixture : suite.fixtures) {
    if (std::ranges::count(fixture.fires, rule) > 0 &&
        (best == nullptr || rankOf(fixture) < rankOf(*best)))
      best = &fixture;
  }
  return best != nullptr ? best->id : "";
}

}  // namespace

std::vector<formats::RuleHits> ruleHitsOf(const Model& model, const formats::Inventory& inventory,
                                          std::span<const uint64_t> counts) {
  std::map<std::string_view, uint64_t> hits;
  for (size_t at = 0; at < counts.size(); ++at)
    hits[model.decided().rules[analysis::RuleId(at)].id] = counts[at];
  std::vector<formats::RuleHits> all;
  for (const formats::InventoryRule& rule : inventory.rules) {
    formats::RuleHits& one = all.emplace_back(formats::RuleHits{rule.id, hits[rule.id]});
    if (one.hits > 0) continue;
    one.fixture = fixtureThatFires(model.suite, rule.id);
    if (one.fixture.empty())
      one.reason = fmt::format("{}: {}", nameOf(rule.status), rule.reason.text);
  }
  return all;
}

Coverage::Coverage(const ReplayJob& job, const Secrecy& secrecy)
    : job_(job),
      secrecy_(secrecy),
      kinds_(target::kindsOf(job.model.suite)),
      hits_(job.model.decided().rules.size()) {
  const SideWatch watch = job.newSideWatch();
  for (const formats::Fixture& fixture : job.model.suite.fixtures) {
    for (const formats::BoundarySide* side : watch(fixture.given)) watchable_.insert(side);
  }
}

void Coverage::addEffect(const Prediction& prediction, const formats::Object& amended) {
  Effect& effect = effects_[prediction.entries];
  ++effect.records;
  for (const auto& [key, value] : amended) {
    const auto kind = kinds_.find(key);
    const formats::Value* legacy = formats::find(prediction.legacy, key);
    if (kind == kinds_.end() || kind->second != formats::FieldKind::Number || legacy == nullptr ||
        *legacy == value || secrecy_.covers(key))
      continue;
    const auto was = target::decimalOf(*legacy);
    const auto now = target::decimalOf(value);
    if (!was || !now) continue;
    effect.totals[key] = effect.totals[key] + (*now - *was);
    ++effect.changes[key];
  }
}

bool Coverage::add(const Prediction& prediction,
                   std::span<const formats::BoundarySide* const> sides) {
  bool isNew = false;
  bool isKept = prediction.fires.empty() && isInSample(++withoutRule_, job_.sample);
  for (const analysis::RuleId rule : prediction.fires) {
    const uint64_t hit = ++hits_[rule.index];
    isNew = isNew || hit == 1;
    isKept = isKept || isInSample(hit, job_.sample);
  }
  for (const formats::BoundarySide* side : sides) isNew = reached_.insert(side).second || isNew;
  if (isNew) seeds_.push_back(secrecy_.without(prediction.given, prediction.legacy));
  if (prediction.amended) addEffect(prediction, *prediction.amended);
  return isKept || isNew;
}

void Coverage::describeSides(formats::ParallelRun& run) const {
  size_t unwatched = 0;
  for (const formats::Boundary& boundary : job_.inventory.boundaries) {
    for (const formats::BoundarySide& side : boundary.sides) {
      const bool isReached = reached_.contains(&side);
      if (!isReached && !watchable_.contains(&side)) {
        unwatched += side.status == formats::SideStatus::Unreachable ? 0 : 1;
        continue;
      }
      ++run.sides;
      if (!isReached)
        run.missedSides.push_back({sideId(boundary, side), boundary.text, side.fixture});
    }
  }
  if (unwatched == 0) return;
  run.notes.push_back(fmt::format(
      "sides of boundaries that are not counted, since traffic cannot be watched for them: {}",
      unwatched));
}

void Coverage::describe(formats::ParallelRun& run) const {
  run.rules = ruleHitsOf(job_.model, job_.inventory, hits_);
  describeSides(run);
  std::map<std::vector<uint32_t>, Effect> effects = effects_;
  for (const auto& amendment : job_.model.reach) {
    const auto namesIt = [&](const auto& one) {
      return std::ranges::count(one.first, amendment.first) > 0;
    };
    if (std::ranges::none_of(effects, namesIt)) effects[{amendment.first}] = {};
  }
  for (const auto& [entries, effect] : effects) {
    formats::AmendmentEffect& one =
        run.amendments.emplace_back(formats::AmendmentEffect{entries, effect.records});
    for (const auto& [key, total] : effect.totals) {
      one.totals.emplace_back(key, total.toString());
      if (effect.changes.at(key) == 1) one.tellsOfOne.push_back(key);
    }
  }
}

}  // namespace cobeq::replay
