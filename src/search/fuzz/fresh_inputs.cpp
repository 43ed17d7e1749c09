#include "fuzz/fresh_inputs.hpp"

#include <algorithm>

#include "fuzz/record_moves.hpp"

namespace cobeq::search {
namespace {

/// Rejections have their own rules and boundaries, but most mistakes lie behind them.
constexpr uint64_t inputsForEachShallow = 13;

bool haveSameTests(const CaseRun& a, const CaseRun& b) {
  return std::ranges::equal(a.gauges, b.gauges, [](const Gauge& one, const Gauge& other) {
    const auto sideOf = [](const Gauge& gauge) {
      return gauge.kind == Gauge::Kind::Store
                 ? 0
                 : std::clamp<int64_t>(gauge.left - gauge.right, -2, 2);
    };
    return one.at == other.at && (one.holds == other.holds || one.kind == Gauge::Kind::Store) &&
           sideOf(one) == sideOf(other);
  });
}

}  // namespace

FreshInputs::FreshInputs(const LiveModel& model, const FuzzOptions& options, Detail detail)
    : runner_(model),
      changer_(runner_, options.seed),
      dice_(changer_.dice()),
      literals_(readLiterals(options.literals), runner_, changer_),
      corpus_(dice_),
      detail_(detail),
      classes_(options.classes),
      seen_(size_t{1} << 19) {
  for (const Seed& seed : runner_.seeds()) {
    isNew(seed.run.hash);
    if (seed.run.kind != FixtureClass::Ordinary && std::ranges::count(classes_, seed.run.kind) == 0)
      continue;
    seeds_.push_back(&seed);
    std::swap(seeds_.back(), seeds_[dice_.below(seeds_.size())]);
  }
}

bool FreshInputs::isNew(uint64_t hash) {
  return std::exchange(seen_[(hash ^ hash >> 32) % seen_.size()], hash) != hash;
}

const Seed& FreshInputs::anySeed() {
  const Seed* seed = dice_.anyOf(seeds_);
  for (int tries = 0; tries < 4 && (!seed->run.isDeep || seed->run.isUnlikely); ++tries)
    seed = dice_.anyOf(seeds_);
  return *seed;
}

/// Each fixture in turn, with its boundaries and ties in other surroundings.
FreshInputs::Attempt FreshInputs::nearSeed(FixtureClass kind) {
  const Seed& seed = *seeds_[turn_++ % seeds_.size()];
  Attempt best{seed.input, {}, &seed.run, true};
  if (!seed.run.isDeep && shallow_ * inputsForEachShallow > made_ + 3 * inputsForEachShallow)
    return best;
  for (int tries = 0; tries < 6; ++tries) {
    Case input = seed.input;
    for (size_t changes = tries < 3 ? 1 + dice_.below(3) : 1; changes > 0; --changes)
      changer_.changeOneCell(input, seed.run.kind == kind ? FixtureClass::Ordinary : kind);
    std::optional<CaseRun> run = changer_.runMended(input, seed.input, seed.run);
    if (!run || (tries < 5 && !haveSameTests(*run, seed.run))) continue;
    return {std::move(input), std::move(run), &seed.run, seed.run.isUnlikely};
  }
  return best;
}

/// A cache whose key lacks the changed field gives the last answer again.
FreshInputs::Attempt FreshInputs::afterLast(FixtureClass kind) {
  if (!last_) return nearSeed(kind);
  Attempt attempt{last_->input, {}, &last_->run};
  for (int tries = 0; tries < 3; ++tries) {
    attempt.input = last_->input;
    changer_.changeOneCell(attempt.input, kind);
    attempt.run = runner_.run(attempt.input);
    if (attempt.run && attempt.run->gauges != last_->run.gauges) break;
  }
  return attempt;
}

bool FreshInputs::approachBoundary(Case& input, const CaseRun& run) {
  const Gauge* test = run.gauges.empty() ? nullptr : &dice_.anyOf(run.gauges);
  if (test == nullptr || test->kind != Gauge::Kind::Numbers) return false;
  const auto measure = [at = test->at](const Case&, const CaseRun& its) {
    const auto found = std::ranges::find(its.gauges, at, &Gauge::at);
    return found == its.gauges.end() ? std::nullopt : std::optional(found->left - found->right);
  };
  return changer_.approach(input, measure, dice_.between(-1, 1));
}

FreshInputs::Attempt FreshInputs::fromCorpus(FixtureClass kind, bool usesLiterals) {
  const Case* from = nullptr;
  const CaseRun* run = nullptr;
  if (corpus_.isEmpty() || dice_.chance(made_ < 2000 ? 50 : 20)) {
    const Seed& seed = anySeed();
    std::tie(from, run) = std::pair(&seed.input, &seed.run);
  } else {
    const Parent& parent = corpus_.pick();
    std::tie(from, run) = std::pair(&parent.input, &parent.run);
  }
  Attempt attempt{*from, {}, run, usesLiterals || dice_.chance(8)};
  const int64_t most = std::clamp<int64_t>(std::ssize(from->cells()) / 3, 3, 24);
  for (int64_t changes = usesLiterals ? dice_.between(0, 1) : dice_.ofAnySize(most) + 1;
       changes > 0; --changes)
    changer_.change(attempt.input, anySeed().input, kind);
  if (usesLiterals && !literals_.apply(attempt.input, *run)) return attempt;
  if (!usesLiterals && dice_.chance(4)) approachBoundary(attempt.input, *run);
  attempt.run = dice_.chance(95) ? changer_.runMended(attempt.input, *from, *run)
                                 : runner_.run(attempt.input);
  return attempt;
}

FreshInputs::Attempt FreshInputs::attempt(FixtureClass kind) {
  // Until each fixture has had its turn, they come first.
  if (dice_.chance(turn_ < seeds_.size() ? 45 : 10)) return nearSeed(kind);
  if (dice_.chance(8)) return afterLast(kind);
  return fromCorpus(kind, !literals_.isEmpty() && dice_.chance(45));
}

bool FreshInputs::isWanted(const Attempt& attempt, FixtureClass kind, bool isLenient) {
  if (!attempt.run) return false;
  const CaseRun& run = *attempt.run;
  if (run.kind != kind && (!isLenient || std::ranges::count(classes_, run.kind) == 0)) return false;
  // A changed path may ask for a reply that the input does not have.
  if (run.readsUnset && !attempt.parent->readsUnset) return false;
  if (isLenient) return true;
  if (kind == FixtureClass::Ordinary && run.isUnlikely && !attempt.mayBeUnlikely) return false;
  if (run.isDeep || kind > FixtureClass::Extreme) return true;
  return !attempt.parent->isDeep || (shallow_ + 1) * inputsForEachShallow < made_ * 9 / 10;
}

std::optional<FreshInput> FreshInputs::next() {
  constexpr int strictTries = 60;
  constexpr int mostTries = 3000;
  if (seeds_.empty()) return std::nullopt;
  const FixtureClass kind = dice_.chance(33) ? classes_.front() : dice_.anyOf(classes_);
  for (int tries = 0; tries < mostTries; ++tries) {
    Attempt one = attempt(kind);
    if (!isWanted(one, kind, tries >= strictTries)) continue;
    if (std::optional<FreshInput> fresh = accept(std::move(one))) return fresh;
  }
  return std::nullopt;
}

std::optional<FreshInput> FreshInputs::crowded(const Seed& seed) {
  Attempt one{seed.input, {}, &seed.run};
  if (dice_.chance(50)) changer_.changeOneCell(one.input, classes_.front());
  for (int64_t copies = dice_.between(0, 6); copies > 0; --copies)
    one.input = withSpoiltCopy(runner_, changer_, one.input).value_or(one.input);
  if (dice_.chance(50)) one.input = withTwinKey(runner_, dice_, one.input).value_or(one.input);
  one.run = changer_.runMended(one.input, seed.input, seed.run);
  return isWanted(one, classes_.front(), true) ? accept(std::move(one)) : std::nullopt;
}

/// It has just run. Nothing if it is not new, or cannot be sent.
std::optional<FreshInput> FreshInputs::accept(Attempt one) {
  if (!one.run || !isNew(one.run->hash)) return std::nullopt;
  FreshInput fresh{detail_ == Detail::Answer ? runner_.fixtureOfLastRun(one.input)
                                             : runner_.fixtureOf(one.input, detail_),
                   one.run->fires};
  if (fresh.fixture.expect.empty() ||
      (one.run->kind < FixtureClass::Invalid && runner_.isOutsideMappings(fresh.fixture)))
    return std::nullopt;
  ++made_;
  shallow_ += one.run->isDeep ? 0 : 1;
  corpus_.add(one.input, *one.run,
              one.run->isDeep && (!one.run->isUnlikely || one.run->kind != FixtureClass::Ordinary));
  last_ = {std::move(one.input), *std::move(one.run)};
  return fresh;
}

}  // namespace cobeq::search
