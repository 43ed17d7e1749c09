// Takes the failures in turn: each that no suspect explains leads to a new one, or widens one.
#include <algorithm>

#include "causes/mapper.hpp"
#include "causes/write_cause.hpp"
#include "cobeq/base/mapped.hpp"

namespace cobeq::search {
namespace {

constexpr size_t mostSuspects = 24;
/// Mapping a suspect takes a few hundred requests, and half a map misleads.
constexpr uint64_t leastAllowance = 100;

bool haveAmount(const Symptoms& all) {
  return std::ranges::any_of(all, &target::Symptom::isAmount);
}

class CauseFinder {
 public:
  CauseFinder(const LiveModel& model, const target::LiveTarget& target, const CauseOptions& options)
      : experiments_(model, target, options) {}

  FoundCauses find(std::span<const Judged> judged) {
    for (const Judged& one : judged) {
      const bool hasFailed = one.result.status == formats::Status::Failed;
      if (!hasFailed &&
          (one.result.status != formats::Status::Passed || experiments_.allowance() == 0))
        continue;
      const Observation* added = experiments_.add(one);
      if (hasFailed) added != nullptr ? failures_.push_back(added) : ungrouped_.push_back(&one);
    }
    if (experiments_.allowance() >= leastAllowance) experiment();
    return {std::move(conclude()), experiments_.requests()};
  }

 private:
  /// A partial run, or a short replay, has too few passes to tell a condition by.
  void askSomeSeeds() {
    constexpr size_t enough = 40;
    if (experiments_.all().size() >= enough) return;
    std::vector<Observation> more;
    const std::vector<Seed>& seeds = experiments_.runner().seeds();
    for (size_t at = 0; at < seeds.size(); at += 1 + seeds.size() / (2 * enough)) {
      std::optional<Observation> one = experiments_.look(seeds[at].input);
      if (one && seeds[at].run.kind == FixtureClass::Ordinary) more.push_back(*std::move(one));
    }
    experiments_.ask(std::move(more));
  }

  void choosePlain() {
    const auto oddityOf = [&](const Observation& one) {
      return std::tuple(one.run.kind, !one.run.isDeep, one.run.isDoubtful, one.run.isUnlikely,
                        one.run.fires.size() + one.input.cells().size());
    };
    for (const Observation& one : experiments_.all()) {
      if (one.hasPassed() && (plain_ == nullptr || oddityOf(one) < oddityOf(*plain_)))
        plain_ = &one;
    }
  }

  void experiment() {
    // An input that hangs costs too much to vary.
    Observations open = failures_;
    std::erase_if(
        open, [](const Observation* one) { return one->result.mishap == formats::Mishap::Hung; });
    if (open.empty()) return;
    askSomeSeeds();
    choosePlain();
    if (const std::optional<TargetState> state = findTargetState(experiments_, open, plain_)) {
      std::erase_if(
          open, [&](const Observation* one) { return std::ranges::count(state->steady, one) > 0; });
      causes_.push_back(causeOf(experiments_, *state, open));
      std::erase_if(failures_,
                    [&](const Observation* one) { return std::ranges::count(open, one) > 0; });
      return;
    }
    std::ranges::stable_sort(open, {}, [](const Observation* one) {
      return std::tuple(one->run.kind, one->run.isDoubtful, areSlight(one->symptoms),
                        one->symptoms.size());
    });
    for (const Observation* one : open) {
      if (holding(*one).empty()) trace(*one, *one);
    }
    lookBehindSuspects(open);
    mergeSuspects();
  }

  std::vector<Suspect*> holding(const Observation& one) {
    std::vector<Suspect*> found;
    for (Suspect& suspect : suspects_) {
      if (suspect.holds(experiments_, one)) found.push_back(&suspect);
    }
    return found;
  }

  Symptoms unexplained(const Observation& one) {
    Symptoms left = one.symptoms;
    const std::vector<Suspect*> suspects = holding(one);
    const std::optional<bool> isGiven =
        suspects.size() == 1 ? suspects.front()->gives(experiments_, one) : std::nullopt;
    if (isGiven && !suspects.front()->origins.contains(&one)) return *isGiven ? Symptoms() : left;
    for (const Suspect* suspect : suspects)
      std::erase_if(
          left, [&](const target::Symptom& symptom) { return covers(suspect->symptoms, symptom); });
    return left;
  }

  /// Finds the suspect of a failure, which is `origin` or has been made from it.
  void trace(const Observation& failure, const Observation& origin) {
    // Shrinking can slip into another mistake, which the second try then keeps clear of.
    for (int tries = 0;
         tries < 2 && experiments_.allowance() >= leastAllowance && suspects_.size() < mostSuspects;
         ++tries) {
      const Symptoms symptoms = unexplained(failure);
      if (symptoms.empty()) return;
      Suspect fresh = shrink(experiments_, suspects_, failure, symptoms, plain_);
      Suspect* suspect = takerOf(fresh, true);
      if (suspect == nullptr && !Mapper(experiments_, suspects_, fresh).findRounding()) {
        Mapper(experiments_, suspects_, fresh).map();
        suspect = takerOf(fresh, false);
      }
      if (suspect == nullptr) suspect = &suspects_.emplace_back(std::move(fresh));
      suspect->origins.insert(&origin);
      Mapper mapper(experiments_, suspects_, *suspect);
      if (!suspect->rounding && !suspect->holds(experiments_, failure) && mapper.widen({&failure}))
        mapper.tryAtoms();
      if (suspect->holds(experiments_, failure)) return;
    }
  }

  /// Only its turn, or a limit of one of its ranges, is between the suspect and the failure.
  bool isNear(const Suspect& suspect, const Observation& failure) {
    if (suspect.turn) return reproduces(experiments_, *suspect.turn, failure);
    return overlap(suspect.symptoms, failure.symptoms) &&
           std::ranges::all_of(suspect.condition, [&](const Atom& atom) {
             return atom.kind == Atom::Kind::Within || atom.holds(failure.facts);
           });
  }

  bool takesIn(Suspect& suspect, Suspect& other, bool isMapped) {
    // An amount that is wrong only in a corner of another mistake has a cause of its own.
    const bool looksOther = haveAmount(suspect.symptoms) != haveAmount(other.symptoms) ||
                            (areSlight(suspect.symptoms) && !areSlight(other.symptoms));
    if (!suspect.turn && looksOther &&
        !(isMapped && suspect.holds(experiments_, *other.witness) &&
          other.holds(experiments_, *suspect.witness)))
      return false;
    const bool isPossible = isNear(suspect, *other.witness) ||
                            (isMapped && likenessOf(suspect.symptoms, other.symptoms) > 0);
    if (suspect.rounding || other.rounding || !isPossible ||
        !Mapper(experiments_, suspects_, suspect)
             .widen(other.failures, isMapped ? &other : nullptr))
      return false;
    suspect.addSymptoms(other.symptoms);
    suspect.origins.merge(other.origins);
    Mapper(experiments_, suspects_, suspect).tryAtoms();
    return true;
  }

  /// The suspect that has taken in the fresh one, if one has.
  Suspect* takerOf(Suspect& fresh, bool isOnlyWitness) {
    for (Suspect& suspect : suspects_) {
      if (suspect.rounding && reproduces(experiments_, *suspect.rounding, *fresh.witness)) {
        suspect.addSymptoms(fresh.symptoms);
        return &suspect;
      }
      const bool isBehindIt = !suspect.turn && suspect.holds(experiments_, *fresh.witness);
      if (!isBehindIt && takesIn(suspect, fresh, !isOnlyWitness)) return &suspect;
    }
    return nullptr;
  }

  /// The least change that takes a failure out of every suspect's condition.
  std::optional<Observation> cured(const Observation& failure) {
    constexpr int mostTries = 24;
    const std::vector<Suspect*> suspects = holding(failure);
    for (int tries = 0; tries < mostTries; ++tries) {
      Case input = failure.input;
      for (const Suspect* suspect : suspects) {
        if (suspect->cures.empty() || experiments_.dice().chance(tries * 4)) {
          experiments_.changer().changeOneCell(input, FixtureClass::Ordinary);
        } else {
          experiments_.dice().anyOf(suspect->cures).applyTo(input);
        }
      }
      std::optional<Observation> one = experiments_.look(std::move(input));
      if (one && one->run.kind <= failure.run.kind && (one->run.isDeep || !failure.run.isDeep) &&
          one->run.readsUnset == failure.run.readsUnset && holding(*one).empty())
        return one;
    }
    return std::nullopt;
  }

  /// A failure that meets a suspect's condition may have another cause as well.
  void lookBehindSuspects(const Observations& open) {
    uint64_t allowance = experiments_.allowance() / 3;
    for (const Observation* failure : open) {
      const bool isExplained = unexplained(*failure).empty();
      if (holding(*failure).empty()) trace(*failure, *failure);
      const std::vector<Suspect*> known = holding(*failure);
      const bool isGiven =
          known.size() == 1 && known.front()->gives(experiments_, *failure).value_or(false);
      if (known.empty() || isGiven || (isExplained && allowance == 0)) continue;
      int mended = 0;
      for (int tries = 0; tries < (isExplained && open.size() > 300 ? 1 : 2); ++tries) {
        std::optional<Observation> other = cured(*failure);
        const Observation* asked = other ? experiments_.ask(*std::move(other)) : nullptr;
        allowance -= std::min<uint64_t>(allowance, 1);
        if (asked != nullptr && !asked->hasPassed()) trace(*asked, *failure);
        mended += asked != nullptr && asked->hasPassed() ? 1 : 0;
      }
      const Symptoms left = unexplained(*failure);
      if (left.empty()) continue;
      const std::vector<Suspect*> suspects = holding(*failure);
      const auto like = std::ranges::find_if(suspects, [&](const Suspect* one) {
        return overlap(one->symptoms, failure->symptoms) &&
               (!areSlight(one->symptoms) || areSlight(left));
      });
      // One wrong amount can cross a threshold, and so change further outputs.

      if (mended == 2 && like != suspects.end() &&
          (suspects.size() > 1 || (*like)->gives(experiments_, *failure).value_or(true)) &&
          (haveAmount((*like)->symptoms) || !haveAmount(left))) {
        (*like)->addSymptoms(left);
      } else {
        trace(*failure, *failure);
      }
    }
  }

  /// Nearly all its failures meet the other's condition, and have its symptoms.
  bool isWithin(const Suspect& suspect, const Suspect& other) {
    // The model's rounding may be only nearly the target's.
    const auto isOfSameStore = [&](const Atom& atom) {
      const Quantity& quantity = experiments_.quantities()[atom.quantity];
      return quantity.isOfRounding &&
             isInScope(experiments_.runner(), *other.rounding, quantity.at);
    };
    if (other.rounding && std::ranges::any_of(suspect.condition, isOfSameStore)) return true;
    const size_t within = std::ranges::count_if(suspect.failures, [&](const Observation* one) {
      return other.holds(experiments_, *one) &&
             std::ranges::any_of(one->symptoms, [&](const auto& symptom) {
               return covers(other.symptoms, symptom);
             });
    });
    return !suspect.rounding && 10 * within >= 9 * suspect.failures.size() &&
           std::ranges::all_of(suspect.witness->symptoms, [&](const auto& symptom) {
             return covers(other.symptoms, symptom);
           });
  }

  void mergeSuspects() {
    for (auto suspect = suspects_.begin(); suspect != suspects_.end();) {
      const auto other = std::ranges::find_if(suspects_, [&](const Suspect& one) {
        return &one != &*suspect && isWithin(*suspect, one);
      });
      if (other != suspects_.end()) other->origins.merge(suspect->origins);
      suspect = other != suspects_.end() ? suspects_.erase(suspect) : std::next(suspect);
    }
    for (auto first = suspects_.begin(); first != suspects_.end(); ++first) {
      for (auto other = std::next(first); other != suspects_.end();) {
        other = takesIn(*first, *other, true) ? suspects_.erase(other) : std::next(other);
      }
    }
  }

  /// Of those that explain it, the one that has the fewest failures so far, so that none has none.
  Suspect* chiefSuspectOf(const Observation& one,
                          std::map<const Suspect*, Observations>& explained) {
    Suspect* chief = nullptr;
    std::tuple<bool, int, size_t> best;
    for (Suspect& suspect : suspects_) {
      const bool isOrigin = suspect.origins.contains(&one);
      if (!isOrigin && !suspect.holds(experiments_, one)) continue;
      const size_t covered = std::ranges::count_if(
          one.symptoms, [&](const auto& symptom) { return covers(suspect.symptoms, symptom); });
      const std::optional<bool> isGiven = suspect.gives(experiments_, one);
      if (!isOrigin && covered == 0 && !isGiven.value_or(false)) continue;
      const std::tuple rank(explained[&suspect].empty(), isGiven ? (*isGiven ? 1 : -1) : 0,
                            covered);
      if (chief == nullptr || rank > best) std::tie(chief, best) = std::pair(&suspect, rank);
    }
    return chief;
  }

  std::vector<formats::Cause>& conclude() {
    std::map<const Suspect*, Observations> explained;
    std::deque<formats::Fixture> fixtures;
    std::vector<target::Failure> others;
    for (const Observation* one : failures_) {
      if (const Suspect* chief = chiefSuspectOf(*one, explained)) {
        explained[chief].push_back(one);
        continue;
      }
      fixtures.push_back(experiments_.runner().fixtureOf(one->input, Detail::Provenance));
      fixtures.back().id = one->result.id;
      others.push_back({&fixtures.back(), &one->result, one->judged->weight});
    }
    for (const Judged* one : ungrouped_) {
      fixtures.push_back({.id = one->result.id, .given = one->given});
      others.push_back({&fixtures.back(), &one->result, one->weight});
    }
    if (!suspects_.empty()) experiments_.restart();
    for (Suspect& suspect : suspects_)
      causes_.push_back(causeOf(experiments_, suspects_, suspect, explained[&suspect], plain_));
    std::ranges::move(target::groupFailures(others, experiments_.runner().model().suite),
                      std::back_inserter(causes_));
    return causes_;
  }

  Experiments experiments_;
  Observations failures_;
  std::vector<const Judged*> ungrouped_;  ///< The model has no answer for these.
  const Observation* plain_ = nullptr;
  Suspects suspects_;
  std::vector<formats::Cause> causes_;
};

}  // namespace

FoundCauses findCauses(const LiveModel& model, const target::LiveTarget& target,
                       std::span<const Judged> judged, const CauseOptions& options) {
  const auto hasFailed = [](const Judged& one) {
    return one.result.status == formats::Status::Failed;
  };
  if (std::ranges::none_of(judged, hasFailed)) return {};
  return CauseFinder(model, target, options).find(judged);
}

}  // namespace cobeq::search
