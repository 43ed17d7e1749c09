#include "causes/suspect.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

class Shrinker {
 public:
  Shrinker(Experiments& experiments, const Suspects& known, const Observation& failure,
           const Symptoms& symptoms)
      : experiments_(experiments), now_(&failure), symptoms_(symptoms) {
    for (const Suspect& suspect : known) {
      (suspect.holds(experiments, failure) ? present_ : avoided_).push_back(&suspect);
    }
  }

  Suspect run(const Observation* plain) {
    dropEntries();
    Suspect suspect;
    if (plain != nullptr) {
      moveDates(plain->input);
      for (const Observation* before = nullptr; std::exchange(before, now_) != now_;)
        revert(curesToward(plain->input));
      for (const Cure& cure : curesToward(plain->input)) {
        suspect.essential.push_back(cure.cell);
        if (std::optional<Cure> found = workingCure(cure))
          suspect.cures.push_back(*std::move(found));
      }
    }
    suspect.witness = now_;
    suspect.failures = {now_};
    suspect.passes = std::move(passes_);
    return suspect;
  }

 private:
  /// Null unless it is as mild an input, and gets as far.
  const Observation* ask(Case input) {
    std::optional<Observation> one = experiments_.look(std::move(input));
    if (!one || one->run.kind > now_->run.kind || (now_->run.isDeep && !one->run.isDeep) ||
        (one->run.isDoubtful && !now_->run.isDoubtful) ||
        std::ranges::any_of(avoided_,
                            [&](const Suspect* other) { return other->holds(experiments_, *one); }))
      return nullptr;
    const Observation* asked = experiments_.ask(*std::move(one));
    if (asked != nullptr && asked->hasPassed()) passes_.push_back(asked);
    return asked;
  }

  bool isGivenByKnown(const Observation& one) {
    return std::ranges::any_of(present_, [&](const Suspect* known) {
      return known->gives(experiments_, one).value_or(false);
    });
  }

  bool takes(Case input) {
    const Observation* asked = ask(std::move(input));
    if (asked == nullptr || asked == now_ || !overlap(asked->symptoms, symptoms_)) return false;
    if (isGivenByKnown(*asked)) return false;
    now_ = asked;
    return true;
  }

  /// Records, replies and earlier calls: first halves of a list, then single entries.
  void dropEntries() {
    CaseRunner& runner = experiments_.runner();
    formats::Object given = runner.givenOf(now_->input);
    for (size_t list = 0; list < listsIn(given).size(); ++list) {
      const auto sizeOf = [&] {
        return list < listsIn(given).size() ? listsIn(given)[list].second->size() : 0;
      };
      for (size_t count = sizeOf(); count > 0; count /= 2) {
        for (size_t first = 0; first + count <= sizeOf();) {
          formats::Object fewer = given;
          formats::List& entries = *listsIn(fewer)[list].second;
          entries.erase(entries.begin() + first, entries.begin() + first + count);
          std::optional<Case> input = runner.caseOf(fewer);
          if (input && takes(*std::move(input))) {
            given = std::move(fewer);
          } else {
            first += count;
          }
        }
      }
    }
  }

  /// What a rule needs of dates is often only the days between them.
  void moveDates(const Case& plain) {
    const auto date = std::ranges::find(now_->input.cells(), CellKind::Date, &Cell::kind);
    const Cell* its = date == now_->input.cells().end() ? nullptr : plain.counterpartOf(*date);
    if (its == nullptr) return;
    const std::optional<int64_t> from = now_->input.number(*date);
    const std::optional<int64_t> to = plain.number(*its);
    Case moved = now_->input;
    if (from && to && experiments_.changer().drawer().shiftDates(moved, *to - *from))
      takes(std::move(moved));
  }

  std::vector<Cure> curesToward(const Case& plain) const {
    std::vector<Cure> cures;
    for (const Cell& cell : now_->input.cells()) {
      const Cell* its = cell.link != 0 || cell.isFrozen ? nullptr : plain.counterpartOf(cell);
      if (its != nullptr && plain.bytes(*its) != now_->input.bytes(cell))
        cures.push_back({cell, storage::Bytes(plain.bytes(*its))});
    }
    return cures;
  }

  void revert(std::span<const Cure> cures) {
    Case input = now_->input;
    for (const Cure& cure : cures) cure.applyTo(input);
    if (cures.empty() || takes(std::move(input)) || cures.size() == 1) return;
    revert(cures.first(cures.size() / 2));
    revert(cures.subspan(cures.size() / 2));
  }

  /// The plain value may not go with the other cells.
  std::optional<Cure> workingCure(Cure cure) {
    for (int tries = 0, asked = 0; tries < 12 && asked < 3; ++tries) {
      Case input = now_->input;
      const Cell* cell = input.counterpartOf(cure.cell);
      if (tries == 0
              ? !cure.applyTo(input)
              : !experiments_.changer().drawer().change(input, *cell, FixtureClass::Ordinary))
        continue;
      cure.bytes = input.bytes(*cell);
      const Observation* one = ask(std::move(input));
      if (one != nullptr && (!overlap(one->symptoms, symptoms_) || isGivenByKnown(*one)))
        return cure;
      asked += one != nullptr ? 1 : 0;
    }
    return std::nullopt;
  }

  Experiments& experiments_;
  const Observation* now_;
  const Symptoms& symptoms_;
  std::vector<const Suspect*> avoided_;
  std::vector<const Suspect*> present_;
  Observations passes_;
};

}  // namespace

bool Cure::applyTo(Case& input) const {
  const Cell* its = input.counterpartOf(cell);
  return its != nullptr && input.setBytes(*its, bytes);
}

bool Suspect::holds(Experiments& experiments, const Observation& one) const {
  return search::holds(condition, one.facts) && canShowIn(experiments, one);
}

bool Suspect::canShowIn(Experiments& experiments, const Observation& one) const {
  if (!rounding && !turn) return true;
  if (turn && turn->outcome && valuesOf(one.facts, turn->outcome).empty()) return false;
  const auto [place, isNew] = showings.try_emplace(one.run.hash);
  if (isNew)
    place->second = turn ? changesAnswer(experiments, *turn, one.input)
                         : changesAnswer(experiments, *rounding, one.input);
  return place->second;
}

std::optional<bool> Suspect::gives(Experiments& experiments, const Observation& failure) const {
  if (turn) return reproduces(experiments, *turn, failure);
  return rounding ? std::optional(reproduces(experiments, *rounding, failure)) : std::nullopt;
}

void Suspect::addSymptoms(const Symptoms& more) {
  for (const target::Symptom& symptom : more) {
    if (!overlap({symptom}, symptoms)) symptoms.push_back(symptom);
  }
}

Suspect shrink(Experiments& experiments, const Suspects& known, const Observation& failure,
               const Symptoms& symptoms, const Observation* plain) {
  Suspect suspect = Shrinker(experiments, known, failure, symptoms).run(plain);
  // What another suspect accounts for is no symptom of this one.
  for (const target::Symptom& symptom : suspect.witness->symptoms) {
    if (overlap({symptom}, symptoms) || !overlap({symptom}, failure.symptoms))
      suspect.symptoms.push_back(symptom);
  }
  return suspect;
}

}  // namespace cobeq::search
