#include "interpret/invariant.hpp"

#include <algorithm>

namespace cobeq::prove {
namespace {

constexpr size_t mostGuesses = 300;
constexpr uint32_t longestFlag = 15;
/// After this many, nothing is guessed of the item.
constexpr int mostGrowths = 6;

ValueSet valuesIn(Scope& scope, const State& state, const Slot& slot) {
  scope.state = state;
  return scope.valuesOf(scope.look(
      scope.memory.read(state.memory, slot.extent.begin, slot.extent.size()), slot.view));
}

}  // namespace

bool Invariant::addSlots(std::span<const Slot> written) {
  const size_t before = guesses_.size();
  const auto add = [&](const Slot& slot) {
    const std::array key{slot.extent.begin, slot.extent.end, slot.view.code()};
    if (guesses_.size() < mostGuesses && guesses_.try_emplace(key, Guess{slot}).second) {
      changed_.push_back(slot.extent);
    }
  };
  for (const Slot& slot : written) {
    if (slot.view.aspect == Aspect::Text && slot.extent.size() > longestFlag) continue;
    add(slot);
    if (slot.view.aspect == Aspect::Units && slot.view.usage != storage::Usage::Binary) {
      add({slot.extent, slot.view.as(Aspect::Validity)});
    }
  }
  return guesses_.size() > before;
}

void Invariant::start(Scope& scope, const State& before, const State& entry,
                      std::span<const Slot> written) {
  hasWidened_ = hasTightened_ = false;
  if (!changed_.empty()) return;
  changed_ = scope.memory.changes(before.memory, entry.memory, {});
  addSlots(written);
}

State Invariant::head(Scope& scope, const State& entry) {
  State head = entry;
  head.raised = {};
  havoc_ = scope.memory.havoc();
  for (const Extent& extent : changed_) scope.memory.apply(head.memory, havoc_, extent);
  for (auto& [key, guess] : guesses_) {
    if (guess.growths > mostGrowths) continue;
    guess.seen = valuesIn(scope, entry, guess.slot);
    guess.values = guess.values | guess.seen;
    scope.memory.define(havoc_, guess.slot.extent, guess.slot.view,
                        scope.nodes.unknown(guess.values));
  }
  headMemory_ = head.memory;
  return head;
}

/// A flag takes its few values one by one. A number that moves is likely to go on moving.
void Invariant::widen(Guess& guess, const ValueSet& back) {
  const ValueSet old = guess.values;
  guess.values = old | back;
  if (++guess.growths < (guess.slot.view.aspect == Aspect::Text ? mostGrowths : 2)) return;
  const ValueSet all = validValues(guess.slot.view, guess.slot.extent.size());
  guess.values = {back.low() < old.low() ? std::min(back.low(), all.low()) : old.low(),
                  back.high() > old.high() ? std::max(back.high(), all.high()) : old.high()};
  hasWidened_ = true;
}

bool Invariant::covers(Scope& scope, const State& back, std::span<const Slot> written,
                       bool isPatient) {
  const std::vector<Extent> more = scope.memory.changes(headMemory_, back.memory, havoc_);
  changed_.insert(changed_.end(), more.begin(), more.end());
  bool holds = more.empty();
  for (auto& [key, guess] : guesses_) {
    if (guess.growths > mostGrowths) continue;
    const ValueSet values = valuesIn(scope, back, guess.slot);
    guess.seen = guess.seen | values;
    if (guess.values.includes(values)) continue;
    if (isPatient) {
      guess.values = guess.values | values;
    } else {
      widen(guess, values);
    }
    holds = false;
  }
  return !addSlots(written) && holds;
}

bool Invariant::tighten() {
  if (!hasWidened_ || std::exchange(hasTightened_, true)) return false;
  bool isTighter = false;
  for (auto& [key, guess] : guesses_) {
    if (guess.growths < 2 || guess.growths > mostGrowths ||
        guess.seen.hull() == guess.values.hull()) {
      continue;
    }
    guess.values = guess.seen.hull();
    isTighter = true;
  }
  return isTighter;
}

}  // namespace cobeq::prove
