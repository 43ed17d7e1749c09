#include "causes/mapper.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::search {

bool Mapper::isOfAnother(const Observation& one) const {
  // A cause that the witness cannot be rid of is in every experiment.
  return std::ranges::any_of(known_, [&](const Suspect& other) {
    return &other != &suspect_ && &other != partner_ && !other.rounding &&
           other.holds(experiments_, one) && !other.holds(experiments_, *suspect_.witness);
  });
}

bool Mapper::isLike(const Observation& one) const {
  if (isWidening_)
    return likenessOf(one.symptoms, suspect_.symptoms) > 0 ||
           (partner_ != nullptr && likenessOf(one.symptoms, partner_->symptoms) > 0);
  return overlap(one.symptoms, suspect_.symptoms) ||
         (partner_ != nullptr && overlap(one.symptoms, partner_->symptoms));
}

/// It passes, or has wrong values in other outputs only. So a mistake within another's reach shows.
bool Mapper::isClear(const Observation& one) const {
  if (one.hasPassed()) return true;
  const bool hasValues = one.result.cause.empty() && one.symptoms.front().output != "$error";
  return hasValues && likenessOf(one.symptoms, suspect_.symptoms) == 0 &&
         (partner_ == nullptr || likenessOf(one.symptoms, partner_->symptoms) == 0) &&
         std::ranges::any_of(known_, [&](const Suspect& other) {
           return &other != &suspect_ && !other.rounding &&
                  other.holds(experiments_, *suspect_.witness) &&
                  overlap(other.symptoms, one.symptoms);
         });
}

std::optional<Observation> Mapper::drawn(const Draws& draws) {
  const Observation& parent = *dice_.anyOf(draws.parents);
  Changer& changer = experiments_.changer();
  const FixtureClass kind = suspect_.witness->run.kind;
  const FixtureClass aim = dice_.chance(30) ? kind : FixtureClass::Ordinary;
  Case input = parent.input;
  const Cell* cell = draws.cell != nullptr ? input.counterpartOf(*draws.cell) : nullptr;
  if (cell != nullptr && (draws.mostChanges == 1 || dice_.chance(75))) {
    changer.drawer().change(input, *cell, aim);
  } else {
    for (size_t changes = 1 + dice_.below(draws.mostChanges); changes > 0; --changes)
      changer.change(input, dice_.anyOf(experiments_.all()).input, aim);
  }
  std::optional<CaseRun> run = experiments_.runner().run(input);
  if (!run || run->kind > std::max(kind, parent.run.kind) ||
      (run->readsUnset && !parent.run.readsUnset) ||
      (run->isUnlikely && !parent.run.isUnlikely && dice_.chance(70)) ||
      (!run->isDeep && parent.run.isDeep && dice_.chance(90)))
    return std::nullopt;
  std::optional<Observation> one = experiments_.look(std::move(input), *std::move(run));
  if (!one || experiments_.wasAsked(*one) || !draws.isWanted(*one) || isOfAnother(*one))
    return std::nullopt;
  return one;
}

Observations Mapper::askNear(const Draws& draws) {
  std::vector<Observation> found;
  for (size_t tries = 0; found.size() < draws.count && tries < draws.triesForEach * draws.count &&
                         experiments_.allowance() > 0;
       ++tries) {
    if (std::optional<Observation> one = drawn(draws)) found.push_back(*std::move(one));
  }
  Observations asked = experiments_.ask(std::move(found));
  std::ranges::copy_if(asked, std::back_inserter(suspect_.passes),
                       [&](const Observation* one) { return isClear(*one); });
  return asked;
}

/// Those that fail as the witness does, and that its cures mend: else another mistake is at work.
Observations Mapper::confirmed(const Observations& asked, bool needsAllCures) {
  constexpr size_t mostCures = 2;
  Observations failures;
  for (const Observation* one : asked) {
    if (!isLike(*one)) continue;
    size_t tried = 0;
    size_t mended = 0;
    for (const Cure& cure : suspect_.cures) {
      if (tried == mostCures || (needsAllCures ? mended < tried : mended > 0)) break;
      Case input = one->input;
      auto control = cure.applyTo(input) ? experiments_.look(std::move(input)) : std::nullopt;
      if (!control || control->run.kind > one->run.kind ||
          (one->run.isDeep && !control->run.isDeep) || isOfAnother(*control))
        continue;
      const Observation* answered = experiments_.ask(*std::move(control));
      if (answered == nullptr) continue;
      ++tried;
      mended += isLike(*answered) ? 0 : 1;
      if (isClear(*answered)) suspect_.passes.push_back(answered);
    }
    if (needsAllCures ? mended == tried : mended > 0 || tried == 0) failures.push_back(one);
  }
  return failures;
}

void Mapper::take(const Observations& failures) {
  for (const Observation* one : failures) {
    if (std::ranges::count(suspect_.failures, one) == 0) suspect_.failures.push_back(one);
  }
}

/// From its own passes and some others, and again with each further pass that meets the result.
Conjunction Mapper::learn(const Observations& failures, bool dropsTurn) const {
  constexpr size_t atOnce = 200;
  const auto facts = mapped(failures, [](const Observation* one) { return &one->facts; });
  std::set<const Observation*> taken;
  std::vector<const Facts*> passes;
  const auto tells = [&](const Observation& one) {
    return dropsTurn || suspect_.canShowIn(experiments_, one);
  };
  for (const Observation* one : suspect_.passes) {
    if (taken.insert(one).second && tells(*one)) passes.push_back(&one->facts);
  }
  const bool isSlight = std::ranges::all_of(
      failures, [](const Observation* one) { return areSlight(one->symptoms); });
  Conjunction atoms;
  for (int round = 0; round < 4; ++round) {
    Observations met;
    for (const Observation& one : experiments_.all()) {
      if (holds(atoms, one.facts) && !taken.contains(&one) && isClear(one)) met.push_back(&one);
    }
    if (round > 0 && met.size() < 2) break;
    for (size_t at = 0; at < met.size(); at += 1 + met.size() / atOnce) {
      taken.insert(met[at]);
      if (tells(*met[at])) passes.push_back(&met[at]->facts);
    }
    atoms = learnCondition(experiments_.quantities(), facts, passes, isSlight);
  }
  return atoms;
}

void Mapper::count(const Observation& one, Rate& rate) const {
  const bool differs = isLike(one);
  rate.differed += differs ? 1 : 0;
  rate.tried += differs || isClear(one) ? 1 : 0;
}

Rate Mapper::rate() const {
  Rate rate;
  for (const Observation& one : experiments_.all()) {
    if (suspect_.holds(experiments_, one) && !isOfAnother(one)) count(one, rate);
  }
  return rate;
}

bool Mapper::findRounding() {
  const std::vector<Rounding> candidates = roundingsOf(experiments_, *suspect_.witness);
  if (candidates.empty()) return false;
  const auto matters = [&](const Observation& one) {
    return changesAnswer(experiments_, dice_.anyOf(candidates), one.input);
  };
  Observations others{suspect_.witness};
  for (int count = 0; count < 20; ++count) others.push_back(&dice_.anyOf(experiments_.all()));
  Observations asked = askNear({others, 24, matters, 6});
  std::ranges::copy(askNear({suspect_.failures, 16, matters}), std::back_inserter(asked));
  suspect_.rounding = bestRounding(experiments_, candidates);
  if (suspect_.rounding && !suspect_.rounding->rivals.empty()) {
    // Only a tie tells the ways of rounding apart, and about one input in a hundred has one.
    const auto tellsApart = [&, best = *suspect_.rounding](const Observation& one) {
      return partsRivals(experiments_, best, one.input);
    };
    Observations parents = asked;
    parents.push_back(suspect_.witness);
    askNear({.parents = parents, .count = 8, .isWanted = tellsApart, .triesForEach = 400});
    suspect_.rounding = bestRounding(experiments_, candidates);
  }
  if (!suspect_.rounding) return false;
  std::erase_if(asked, [&](const Observation* one) {
    return !isLike(*one) || !suspect_.holds(experiments_, *one);
  });
  take(asked);
  return true;
}

/// Collects failures of the same mistake that have as little else in common as can be.
void Mapper::explore() {
  const Observations witness{suspect_.witness};
  for (const Cell& cell : suspect_.essential) {
    const Observations asked =
        askNear({.parents = witness, .count = 5, .mostChanges = 1, .cell = &cell});
    Observations failures = confirmed(asked, false);
    std::erase_if(failures, [&](const Observation* one) {
      return likenessOf(one->symptoms, suspect_.witness->symptoms) <= 0.5;
    });
    if (2 * failures.size() > asked.size() &&
        (failures.size() > 2 || !cell.meaning().hint.isLookedUp))
      take(failures);
  }
  const auto keepsEssentials = [&](const Observation& one) {
    return std::ranges::all_of(suspect_.cures, [&](const Cure& cure) {
      const Cell* cell = one.input.counterpartOf(cure.cell);
      return cell != nullptr &&
             std::ranges::any_of(suspect_.failures, [&](const Observation* known) {
               const Cell* its = known->input.counterpartOf(cure.cell);
               return its != nullptr && known->input.bytes(*its) == one.input.bytes(*cell);
             });
    });
  };
  const size_t mostChanges = std::clamp<size_t>(suspect_.witness->input.cells().size() / 3, 3, 24);
  for (int round = 0; round < 4; ++round)
    take(confirmed(askNear({suspect_.failures, 12, keepsEssentials, mostChanges}), true));
}

/// Whether so many of the inputs that a wider condition gains differ too.
bool Mapper::isBorneOut(const Conjunction& wider, const Observations& failures, double least,
                        Observations& asked) {
  const auto isGained = [&](const Observation& one) {
    return holds(wider, one.facts) && !suspect_.holds(experiments_, one) &&
           (partner_ == nullptr || !partner_->holds(experiments_, one));
  };
  Rate known;
  for (const Observation& one : experiments_.all()) {
    if (isGained(one) && !isOfAnother(one)) count(one, known);
  }
  if (known.tried > 8 && known.share() < least * 0.6) return false;
  // Near each side, since those near the new failures would fail for any mistake of their own.
  bool isSo = true;
  for (const Observations* side : {&std::as_const(suspect_.failures), &failures}) {
    Rate fresh;
    for (const Observation* one : askNear({*side, 6, isGained, side == &failures ? 8U : 3U})) {
      count(*one, fresh);
      count(*one, known);
      if (isLike(*one)) asked.push_back(one);
    }
    isSo = isSo && (fresh.tried < 3 || fresh.share() >= least * 0.8);
  }
  return isSo && known.share() >= least && experiments_.allowance() > 0;
}

/// It may describe two mistakes together by what they happen to share.
bool Mapper::isStrained(const Conjunction& wider, const Observations& failures) const {
  const Quantities& quantities = experiments_.quantities();
  const auto isPlain = [&](const Atom& atom) { return quantities[atom.quantity].remoteness == 0; };
  const auto isMetByAll = [&](const Atom& atom) {
    return atom.kind == Atom::Kind::Has &&
           std::ranges::all_of(failures,
                               [&](const Observation* one) { return atom.holds(one->facts); });
  };
  // The COBOL's own tests have told what it is, and the others meet none of those.
  const bool isSettled =
      (suspect_.turn || (partner_ != nullptr &&
                         (partner_->turn || std::ranges::all_of(suspect_.condition, isPlain)))) &&
      !(partner_ != nullptr && !suspect_.condition.empty() &&
        isMetByAll(suspect_.condition.front()));
  const bool looksOther = likenessOf(failures.front()->symptoms, suspect_.witness->symptoms) <= 0.5;
  return std::ranges::any_of(wider, [&](const Atom& atom) {
    const bool isRemote = quantities[atom.quantity].remoteness == 2;
    if (isRemote)
      return (isSettled || looksOther) &&
             std::ranges::count(suspect_.condition, atom.quantity, &Atom::quantity) == 0;
    return looksOther && atom.values.size() > 1 &&
           std::ranges::count(suspect_.condition, atom) == 0;
  });
}

bool Mapper::widen(const Observations& failures, Suspect* other) {
  partner_ = other;
  const auto isOfTurn = [&](const Observation* one) {
    return reproduces(experiments_, *suspect_.turn, *one);
  };
  const bool fitsTurn = suspect_.turn && std::ranges::all_of(failures, isOfTurn);
  const double inside = fitsTurn ? 1 : rate().share();
  // Cents that come and go have no edge to be found, and nothing tells two such mistakes apart.
  const bool isScattered =
      inside < 0.85 && areSlight(suspect_.symptoms) && areSlight(failures.front()->symptoms) &&
      likenessOf(failures.front()->symptoms, suspect_.symptoms) > 0.5 &&
      (other == nullptr || Mapper(experiments_, known_, *other).rate().share() < 0.97);
  isWidening_ = inside > 0.85;
  Observations all = suspect_.failures;
  all.insert(all.end(), failures.begin(), failures.end());
  bool isWider = false;
  Conjunction wider;
  for (int round = 0; round < 3 && !isWider; ++round) {
    Conjunction next = learn(all, !fitsTurn);
    if (round > 0 && next == wider) break;
    wider = std::move(next);
    Observations asked;
    isWider =
        isScattered ||
        (!isStrained(wider, failures) &&
         (fitsTurn || isBorneOut(wider, failures, inside * (inside > 0.85 ? 0.75 : 0.5), asked)));
    if (!isWider) continue;
    if (!fitsTurn) suspect_.turn.reset();
    take(failures);
    take(asked);
    for (const Observation* one : failures) {
      if (fitsTurn || likenessOf(one->symptoms, suspect_.symptoms) > 0.99)
        suspect_.addSymptoms(one->symptoms);
    }
    suspect_.condition = wider;
  }
  partner_ = nullptr;
  isWidening_ = false;
  return isWider;
}

/// Returns whether the target differs in the same way without the atom.
bool Mapper::challenge(const Atom& atom) {
  const std::optional<Cell> cell = experiments_.quantities()[atom.quantity].cell;
  const auto lacksOnlyIt = [&](const Observation& one) {
    return !atom.holds(one.facts) && holds(suspect_.condition, one.facts, &atom) &&
           suspect_.canShowIn(experiments_, one);
  };
  const Observations failures =
      confirmed(askNear({suspect_.failures, 8, lacksOnlyIt, 3, cell ? &*cell : nullptr}), false);
  return !failures.empty() &&
         (widen(failures) || (failures.size() > 1 && widen({failures.front()})));
}

void Mapper::map() {
  explore();
  suspect_.turn = turnOf(experiments_, suspect_.failures);
  if (suspect_.turn)
    std::erase_if(suspect_.failures, [&](const Observation* one) {
      return !reproduces(experiments_, *suspect_.turn, *one);
    });
  suspect_.condition = learn(suspect_.failures);
  if (suspect_.turn) {
    // The mistake may reach further than that one test.
    const auto isBeyond = [&](const Observation& one) {
      return holds(suspect_.condition, one.facts) && !suspect_.canShowIn(experiments_, one);
    };
    const Observations failures = confirmed(askNear({suspect_.failures, 10, isBeyond}), true);
    if (!failures.empty()) widen(failures);
  }
  tryAtoms();
}

void Mapper::tryAtoms() {
  constexpr int mostRounds = 16;
  std::vector<Atom> needed;
  const auto meetsAll = [&](const Observation& one) { return suspect_.holds(experiments_, one); };
  for (int round = 0, quiet = 0; round < mostRounds && quiet < 2 && experiments_.allowance() > 0;
       ++round) {
    const auto open = std::ranges::find_if(suspect_.condition, [&](const Atom& atom) {
      return std::ranges::count(needed, atom) == 0;
    });
    if (open != suspect_.condition.end()) {
      const Atom atom = *open;
      if (!challenge(*open)) {
        needed.push_back(atom);
        --round;
      }
      continue;
    }
    Observations asked = askNear({suspect_.failures, 12, meetsAll, 10});
    std::erase_if(asked, [&](const Observation* one) {
      return !isLike(*one) || (suspect_.turn && !reproduces(experiments_, *suspect_.turn, *one));
    });
    take(asked);
    Conjunction relearned = learn(suspect_.failures);
    quiet = relearned == suspect_.condition ? quiet + 1 : 0;
    suspect_.condition = std::move(relearned);
  }
  sharpen();
}

}  // namespace cobeq::search
