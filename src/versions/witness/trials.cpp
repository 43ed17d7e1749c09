#include "witness/trials.hpp"

#include <algorithm>
#include <bit>

#include "cobeq/base/mixed.hpp"
#include "cobeq/base/parallel.hpp"
#include "load/keys.hpp"
#include "witness/shrink.hpp"

namespace cobeq::versions {
namespace {

using formats::Object;

/// An input that only one version's search has made lacks what only the other version reads.
Object completed(Object given, const Object& plain) {
  for (const auto& member : plain) {
    if (formats::find(given, member.first) == nullptr) given.push_back(member);
  }
  return given;
}

auto rankOf(const Find& find) {
  return std::tuple(find.plainness, find.blame.outputsOfChange.size(), find.parting.work);
}

}  // namespace

Trials::Trials(const Stage& stage, size_t threads) : stage_(stage), signatures_(stage) {
  while (workers_.size() < threads)
    workers_.push_back(std::make_unique<Worker>(stage, signatures_));
  for (const size_t side : bothSides) {
    for (auto& member : runner().grader(side).plainFields()) {
      const auto field = fieldNamed(stage.pair.decision(side), member.first);
      const bool isShared = !stage.interfaces.unmatched(side).contains(member.first);
      if (isShared && !(field && field->isKept) && formats::find(plain_, member.first) == nullptr)
        plain_.push_back(std::move(member));
    }
  }
}

void Trials::run(std::span<const Object> givens, bool areAimed) {
  constexpr size_t batchSize = 64;
  std::vector<Object> batch;
  const auto add = [&](Object given) {
    if (seen_.insert(std::hash<std::string>()(formats::toJsonLine({given}))).second)
      batch.push_back(std::move(given));
  };
  for (const Object& one : givens) {
    Object given = stage_.interfaces.withoutDoubts(completed(one, plain_));
    // It is a better witness without the values that only one version takes.
    Object shared = stage_.interfaces.narrowed(older, given).value_or(given);
    shared = stage_.interfaces.narrowed(newer, shared).value_or(shared);
    if (shared.size() != given.size() || shared != given) add(std::move(shared));
    add(std::move(given));
    if (batch.size() < batchSize && &one != &givens.back()) continue;
    runBatch(batch, areAimed);
    batch.clear();
  }
}

bool Trials::isWorthTracing(const Parting& parting, bool isAimed) {
  // Tracing may take a few times as much work as all the runs, and this much besides.
  constexpr uint64_t freeWork = 4'000'000;
  uint64_t way = parting.needsOwnInputs ? 1 : 0;
  bool isNew = false;
  for (const std::string& output : parting.outputs) {
    way = mixed(way, std::hash<std::string>()(output));
    isNew = isNew || !shows(output);
  }
  bool passesOpenChange = false;
  for (const uint32_t change : parting.changesRun) {
    way = mixed(way, change);
    passesOpenChange = passesOpenChange || !shows(change);
  }
  const uint64_t times = ++ways_[way];
  const uint64_t share = isAimed && passesOpenChange ? 12 : isAimed ? 2 : 1;
  if (tracing_ > freeWork + share * (work_ - tracing_)) return isNew && std::has_single_bit(times);
  return isNew || std::has_single_bit(times) || (isAimed && (passesOpenChange || times < 16));
}

void Trials::runBatch(std::span<const Object> givens, bool areAimed) {
  std::vector<Parting> partings(givens.size());
  parallelFor(givens.size(), workers_.size(), [&](size_t at, size_t worker) {
    partings[at] = workers_[worker]->runner.run(givens[at]);
  });
  std::vector<Find> finds;
  inputs_ += givens.size();
  for (size_t at = 0; at < givens.size(); ++at) {
    work_ += partings[at].work;
    if (!partings[at].refusal.empty() && refusals_.second++ == 0)
      refusals_.first = partings[at].refusal;
    if (partings[at].isCompared && !partings[at].differs()) noteAgreement(givens[at], partings[at]);
    if (partings[at].differs() && isWorthTracing(partings[at], areAimed))
      finds.push_back({givens[at], std::move(partings[at])});
  }
  std::vector<uint8_t> counts(finds.size());
  parallelFor(finds.size(), workers_.size(), [&](size_t at, size_t worker) {
    Find& find = finds[at];
    const auto plainness = workers_[worker]->runner.plainnessOf(find.given, find.parting);
    if (!plainness) return;
    counts[at] = 1;
    find.plainness = *plainness;
    find.blame = workers_[worker]->blamer.blameOf(find.given, find.parting);
  });
  for (size_t at = 0; at < finds.size(); ++at) {
    const uint64_t work = 3 * finds[at].parting.work + finds[at].blame.work;
    work_ += work;
    tracing_ += work;
    if (counts[at] != 0) keep(std::make_shared<const Find>(std::move(finds[at])));
  }
}

void Trials::keep(const Kept& find) {
  const auto offer = [&](Kept& best) {
    if (!best || rankOf(*find) < rankOf(*best)) best = find;
  };
  for (const auto& blamed : find->blame.outputsOfChange) offer(ofChange_[blamed.first]);
  for (const std::string& output : find->parting.outputs) offer(ofOutput_[output]);
}

std::vector<Object> Trials::givensOfOutputs() const {
  std::vector<Object> givens;
  for (const auto& [output, find] : ofOutput_) {
    if (std::ranges::count(givens, find->given) == 0) givens.push_back(find->given);
  }
  return givens;
}

void Trials::noteAgreement(const Object& given, const Parting& parting) {
  constexpr size_t mostKept = 8;
  std::shared_ptr<const Object> kept;
  for (const uint32_t change : parting.changesRun) {
    if (stage_.pair.source.changes[change].kind > analysis::SourceChange::Kind::Condition ||
        agreeing_[change].size() == mostKept)
      continue;
    if (!kept) kept = std::make_shared<const Object>(given);
    agreeing_[change].push_back(kept);
  }
}

void Trials::acquit() {
  for (const auto& entry : ofChange_) {
    // Where the versions agree, taking back a change alters the answer only if it has a partner.
    const auto hasPartner = [&](const auto& given) {
      return workers_.front()->blamer.mattersFor(entry.first, *given);
    };
    if (std::ranges::any_of(agreeing_[entry.first], hasPartner)) acquitted_.insert(entry.first);
  }
  for (const uint32_t change : acquitted_) ofChange_.erase(change);
}

std::vector<Trials::Duties> Trials::duties() const {
  std::vector<Duties> all;
  for (const auto& [change, find] : ofChange_) {
    auto same = std::ranges::find(all, find, &Duties::find);
    if (same == all.end()) same = all.insert(same, {find});
    same->changes.push_back(change);
  }
  for (const auto& entry : ofOutput_) {
    auto same = std::ranges::find_if(all, [&](const Duties& one) {
      return one.find->plainness <= entry.second->plainness &&
             std::ranges::count(one.find->parting.outputs, entry.first) > 0;
    });
    if (same == all.end()) same = all.insert(same, {entry.second});
    same->outputs.push_back(entry.first);
  }
  return all;
}

std::optional<Find> Trials::shrink(Worker& worker, const Duties& duties, uint64_t work) const {
  JointRunner& runner = worker.runner;
  Find best = *duties.find;
  const auto stillShows = [&](const Object& given) {
    Find find{given, runner.run(given)};
    const auto isShown = [&](const std::string& output) {
      return std::ranges::count(find.parting.outputs, output) > 0;
    };
    if (!find.parting.differs() || !std::ranges::all_of(duties.outputs, isShown) ||
        !std::ranges::includes(find.parting.changesRun, duties.changes))
      return false;
    const std::optional<Plainness> plainness = runner.plainnessOf(given, find.parting);
    if (!plainness || *plainness > best.plainness) return false;
    find.plainness = *plainness;
    find.blame = worker.blamer.blameOf(given, find.parting);
    if (find.blame.outputsOfChange.size() > best.blame.outputsOfChange.size() ||
        !std::ranges::all_of(duties.changes, [&](uint32_t change) {
          return find.blame.outputsOfChange.contains(change);
        }))
      return false;
    best = std::move(find);
    return true;
  };
  const uint64_t workOfTry = 3 * best.parting.work + best.blame.work / 2;
  best.given = shrunk(best.given, plain_, std::min<uint64_t>(work / workOfTry, 600), stillShows);
  for (const auto& [key, value] : best.given) {
    const formats::Value* plain = formats::find(plain_, key);
    if (plain != nullptr && *plain == value) best.plainKeys.push_back(key);
  }
  // A run that was only taken to be endless must be so for `cobeq eval` too.
  if (best.parting.isEndless && !runner.run(best.given, true).isEndless) return std::nullopt;
  return best;
}

std::vector<Find> Trials::witnesses(uint64_t work) {
  constexpr size_t mostRead = 20;
  acquit();
  std::vector<Duties> all = duties();
  // The rows of a table can be many, and a reader comes to them last.
  std::stable_partition(all.begin(), all.end(), [&](const Duties& one) {
    return one.changes.empty() || !std::ranges::all_of(one.changes, [&](uint32_t change) {
             return stage_.pair.source.changes[change].kind == analysis::SourceChange::Kind::Row;
           });
  });
  std::vector<std::optional<Find>> small(all.size());
  parallelFor(all.size(), workers_.size(), [&](size_t at, size_t worker) {
    const size_t sharers = at < mostRead ? std::min(mostRead, all.size()) : all.size();
    small[at] = shrink(*workers_[worker], all[at], work / 2 / sharers);
    if (!small[at]) return;
    for (const uint32_t change : acquitted_) small[at]->blame.outputsOfChange.erase(change);
  });
  std::vector<Find> finds;
  std::set<std::string> givens;
  for (std::optional<Find>& find : small) {
    if (find && givens.insert(formats::toJsonLine({find->given})).second)
      finds.push_back(*std::move(find));
  }
  return finds;
}

}  // namespace cobeq::versions
