#include "versions/induction.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::prove::versions {
namespace {

using solver::Verdict;

/// Slots of one group that have one formula.
struct Bunch {
  uint32_t group = 0;
  FormulaId value;
  std::array<bool, 2> hasSide{};
  std::optional<size_t> joins;  ///< The bunch of the old version that it is taken to equal.
};

/// Finds for each bunch of the new version alone one of the old version that is proved equal.
class Matcher {
 public:
  Matcher(Reasoner& r, std::vector<FormulaId> truths, std::vector<Bunch>& bunches)
      : r_(r), truths_(std::move(truths)), bunches_(bunches) {}

  void match() {
    constexpr int rounds = 12;
    constexpr size_t mostAlone = 24;
    for (int round = 0; round < rounds; ++round) {
      const std::vector<size_t> guessed = guess();
      const Verdict verdict = check(guessed);
      if (verdict == Verdict::Unsat) return;
      if (verdict == Verdict::Unknown) break;
    }
    size_t asked = 0;
    for (const size_t at : guess()) {
      if (++asked > mostAlone || check({at}) != Verdict::Unsat) bunches_[at].joins.reset();
    }
  }

 private:
  std::vector<size_t> guess() {
    constexpr size_t mostSamples = 48;
    std::vector<solver::Sample*> samples = r_.samplesOf(truths_, SIZE_MAX);
    if (samples.size() > mostSamples) samples.erase(samples.begin(), samples.end() - mostSamples);
    const auto lookOf = [&](const Bunch& bunch) {
      return std::pair(bunch.group, mapped(samples, [&](solver::Sample* it) {
                         return it->valueOf(bunch.value);
                       }));
    };
    std::set<uint32_t> open;
    for (const Bunch& bunch : bunches_) {
      if (!bunch.hasSide[0]) open.insert(bunch.group);
    }
    std::map<std::pair<uint32_t, std::vector<Integer>>, std::vector<size_t>> byLook;
    for (size_t at = 0; at < bunches_.size(); ++at) {
      if (bunches_[at].hasSide[0] && open.contains(bunches_[at].group))
        byLook[lookOf(bunches_[at])].push_back(at);
    }
    std::vector<size_t> guessed;
    std::set<size_t> taken;
    for (size_t at = 0; at < bunches_.size(); ++at) {
      bunches_[at].joins.reset();
      const auto like = bunches_[at].hasSide[0] ? byLook.end() : byLook.find(lookOf(bunches_[at]));
      if (like == byLook.end()) continue;
      const auto free = std::ranges::find_if(
          like->second, [&](size_t it) { return !bunches_[it].hasSide[1] && !taken.contains(it); });
      bunches_[at].joins =
          *taken.insert(free != like->second.end() ? *free : like->second.front()).first;
      guessed.push_back(at);
    }
    return guessed;
  }

  Verdict check(const std::vector<size_t>& guessed) {
    const auto pairs = mapped(guessed, [&](size_t at) {
      return std::pair(bunches_[at].value, bunches_[bunches_[at].joins.value()].value);
    });
    std::vector<FormulaId> truths = truths_;
    truths.push_back(r_.f.negation(
        r_.f.all(mapped(pairs, [&](const auto& it) { return r_.f.equal(it.first, it.second); }))));
    return r_.check(std::move(truths), Stake::Step, pairs).verdict;
  }

  Reasoner& r_;
  std::vector<FormulaId> truths_;
  std::vector<Bunch>& bunches_;
};

}  // namespace

Decoded Induction::numberOf(const Slot& slot, const States& states) {
  const Storage& storage = states.at(slot.side).storage;
  return r_.numbers.decode(slot.numeral, storage.read(slot.address, slot.numeral.format->size));
}

FormulaId Induction::valueOf(const Slot& slot, const States& states) {
  const State& state = states.at(slot.side);
  r_.enter(state.way);
  if (slot.kind == Slot::Kind::Register) return r_.plain(state.registers[slot.address]);
  if (slot.kind <= Slot::Kind::Dead) return r_.plain(state.storage.at(slot.address));
  const Decoded number = numberOf(slot, states);
  return r_.plain(slot.kind == Slot::Kind::Units ? number.units : number.sign);
}

std::vector<FormulaId> Induction::truthsOf(const States& states) {
  std::vector<FormulaId> truths;
  for (size_t side = 0; side < states.size(); ++side) {
    for (const FormulaId truth : r_.ways.conditionsOf(states.at(side).way)) truths.push_back(truth);
    truths.push_back(r_.f.negation(sides_.at(side)->endings.hasAbended));
  }
  return truths;
}

FormulaId Induction::anyValueOf(const Slot& slot) {
  if (slot.origins == Foreign) return r_.numbers.foreignByte({r_.f.variable(anyDigest)});
  if (!slot.values || slot.values->empty()) return r_.f.variable(slot.range);
  FormulaId value;
  for (const FormulaId one : *slot.values)
    value = value ? r_.f.pick(r_.f.variable({0, 1}), one, value) : one;
  return value;
}

States Induction::anyTurn(const States& entry) {
  std::map<uint32_t, Slot> groups;
  for (const Slot& slot : slots_) {
    Slot& all = groups.try_emplace(slot.group, slot).first->second;
    if (!(all.range & slot.range).isEmpty()) all.range = all.range & slot.range;
    all.origins |= slot.origins;
  }
  std::map<uint32_t, FormulaId> values;
  for (const auto& [group, all] : groups) values[group] = anyValueOf(all);
  States states = entry;
  for (const Slot& slot : slots_) {
    State& state = states.at(slot.side);
    const FormulaId value = values[slot.group];
    if (slot.kind == Slot::Kind::Register) {
      state.registers[slot.address] =
          slot.address == raisedRegister ? r_.f.equal(value, Formulas::always) : value;
    } else if (slot.kind <= Slot::Kind::Dead) {
      state.storage.set(slot.address, value);
    } else if (slot.kind == Slot::Kind::Units) {
      state.storage.write(slot.address,
                          r_.numbers.encode(slot.numeral, value, values[(&slot + 1)->group]));
    }
  }
  return states;
}

void Induction::addByte(size_t side, uint32_t address) {
  covered_.at(side).insert(address);
  slots_.push_back({isLive_(side, address) ? Slot::Kind::Byte : Slot::Kind::Dead,
                    side,
                    address,
                    {},
                    {0, UINT8_MAX}});
  if (slots_.back().kind == Slot::Kind::Byte) slots_.back().values.emplace();
}

void Induction::addSlot(size_t side, uint32_t address) {
  const std::map<uint32_t, Numeral>& numbers = sides_.at(side)->numberAt;
  std::set<uint32_t>& covered = covered_.at(side);
  const auto behind = numbers.upper_bound(address);
  if (behind == numbers.begin() || !isLive_(side, address)) return addByte(side, address);
  const auto& [start, numeral] = *std::prev(behind);
  const uint32_t end = start + numeral.format->size;
  if (end <= address || covered.lower_bound(start) != covered.lower_bound(end))
    return addByte(side, address);
  for (uint32_t at = start; at < end; ++at) covered.insert(at);
  const Integer high = std::min(storage::pictureRange(*numeral.format).high,
                                storage::servedRange(*numeral.format).high);
  slots_.push_back({Slot::Kind::Units, side, start, numeral, {0, high}, 0, std::set<FormulaId>()});
  slots_.push_back({Slot::Kind::Sign, side, start, numeral, {0, 0}});
}

void Induction::addChanges(const States& before, const States& after) {
  const size_t known = slots_.size();
  for (size_t side = 0; side < before.size(); ++side) {
    for (const uint32_t address : before.at(side).storage.differences(after.at(side).storage)) {
      if (!covered_.at(side).contains(address)) addSlot(side, address);
    }
    for (uint32_t at = 0; at < before.at(side).registers.size(); ++at) {
      const auto isIt = [&](const Slot& it) {
        return it.kind == Slot::Kind::Register && it.side == side && it.address == at;
      };
      if (before.at(side).registers[at] != after.at(side).registers[at] &&
          std::ranges::none_of(slots_, isIt))
        slots_.push_back(
            {Slot::Kind::Register, side, at, {}, at == raisedRegister ? Range{0, 1} : anyDigest});
    }
  }
  hasNewSlots_ = hasNewSlots_ || slots_.size() > known;
}

std::vector<bool> Induction::proved(const std::vector<FormulaId>& truths,
                                    const std::vector<FormulaId>& claims) {
  std::vector<bool> stands = mapped(claims, [](FormulaId it) { return it != Formulas::never; });
  for (;;) {
    std::vector<FormulaId> open;
    for (size_t at = 0; at < claims.size(); ++at) {
      if (stands[at]) open.push_back(claims[at]);
    }
    std::vector<FormulaId> doubt = truths;
    doubt.push_back(r_.f.negation(r_.f.all(open)));
    const solver::Finding finding = r_.check(std::move(doubt), Stake::Step);
    if (finding.verdict == Verdict::Unsat) return stands;
    for (size_t at = 0; at < claims.size(); ++at) {
      stands[at] = stands[at] && (finding.sample != nullptr ? finding.sample->holds(claims[at])
                                                            : claims[at] == Formulas::always);
    }
  }
}

Range Induction::widestRange(const Slot& slot) {
  const storage::UnitRange all = storage::servedRange(*slot.numeral.format);
  return slot.kind == Slot::Kind::Sign ? Range{0, int{Unpunched}} : Range{all.low, all.high};
}

/// Each number is taken to be valid, not negative, within its PICTURE and plainly signed.
bool Induction::weakenNumbers(const States& states) {
  std::vector<FormulaId> claims;
  for (const Slot& slot : slots_) {
    if (slot.kind < Slot::Kind::Units) continue;
    const FormulaId value = valueOf(slot, states);
    const Decoded number = numberOf(slot, states);
    const Range all = widestRange(slot);
    claims.push_back(r_.decided(number.isRegular));
    claims.push_back(slot.range.low <= all.low
                         ? Formulas::always
                         : r_.decided(r_.f.less(r_.f.constant(slot.range.low - 1), value)));
    claims.push_back(slot.range.high >= all.high
                         ? Formulas::always
                         : r_.decided(r_.f.less(value, r_.f.constant(slot.range.high + 1))));
  }
  const std::vector<bool> stands = proved(truthsOf(states), claims);
  auto next = stands.begin();
  for (Slot slot : std::exchange(slots_, {})) {
    if (slot.kind < Slot::Kind::Units) {
      slots_.push_back(std::move(slot));
      continue;
    }
    const auto claim = std::exchange(next, next + 3);
    const Range all = widestRange(slot);
    const bool isSign = slot.kind == Slot::Kind::Sign;
    if (!claim[1])
      slot.range.low = std::max(all.low, slot.range.low < 0 ? all.low : -slot.range.high);
    if (!claim[2]) slot.range.high = all.high;
    if (claim[0]) slots_.push_back(slot);
    for (uint32_t at = 0; !claim[0] && !isSign && at < slot.numeral.format->size; ++at)
      addByte(slot.side, slot.address + at);
    hasNewSlots_ = hasNewSlots_ || !claim[0];
  }
  return std::ranges::count(stands, false) > 0;
}

/// A flag keeps the few values that it can have. Returns whether it has got another.
bool Induction::addValues(Slot& slot, FormulaId value) {
  const size_t mostValues = slot.kind == Slot::Kind::Byte ? 4 : 1;
  if (!slot.values) return false;
  std::set<FormulaId> leaves;
  for (std::vector open{value};
       !open.empty() && r_.f[value].leaves > 0 && (mostValues > 1 || r_.f.isConstant(value));) {
    const FormulaId next = r_.plain(open.back());
    if (r_.f[next].form == solver::Form::Sum || r_.f[next].isTruth()) {
      leaves.clear();
      break;
    }
    open.pop_back();
    if (r_.f.isConstant(next)) leaves.insert(next);
    if (!r_.f.isConstant(next))
      open.insert(open.end(), r_.f[next].operands.begin() + 1, r_.f[next].operands.end());
  }
  const size_t known = slot.values->size();
  for (const FormulaId leaf : leaves) {
    if (slot.values->contains(leaf) || slot.values->size() > mostValues) continue;
    if (leaves.size() != 2 || !sides_.at(slot.side)->holds(r_.f.negation(r_.f.equal(value, leaf))))
      slot.values->insert(leaf);
  }
  if (!leaves.empty() && slot.values->size() <= mostValues) return slot.values->size() > known;
  slot.values.reset();
  return true;
}

bool Induction::splitGroups(const States& states) {
  std::vector<Bunch> bunches;
  std::map<std::pair<uint32_t, FormulaId>, size_t> bunchOf;
  std::set<uint32_t> before;
  std::vector<size_t> own;
  bool hasChanged = false;
  for (Slot& slot : slots_) {
    const FormulaId value = valueOf(slot, states);
    hasChanged = addValues(slot, value) || hasChanged;
    const bool wasForeign = slot.origins == Foreign;
    if (slot.kind == Slot::Kind::Byte) slot.origins |= r_.numbers.originsOf(value);
    hasChanged = hasChanged || wasForeign != (slot.origins == Foreign);
    const auto [bunch, isNew] = bunchOf.try_emplace({slot.group, value}, bunches.size());
    if (isNew) bunches.push_back({slot.group, value});
    bunches[bunch->second].hasSide.at(slot.kind == Slot::Kind::Dead ? 0 : slot.side) = true;
    own.push_back(bunch->second);
    before.insert(slot.group);
  }
  Matcher(r_, truthsOf(states), bunches).match();
  std::set<uint32_t> after;
  for (size_t at = 0; at < slots_.size(); ++at)
    after.insert(slots_[at].group = bunches[own[at]].joins.value_or(own[at]));
  return hasChanged || after.size() > before.size();
}

bool Induction::weaken(const States& states) {
  const bool isWeaker = weakenNumbers(states);
  const bool startsAgain = std::exchange(hasNewSlots_, false);
  for (size_t at = 0; startsAgain && at < slots_.size(); ++at) {
    Slot& slot = slots_[at];
    const bool isRaised = slot.kind == Slot::Kind::Register && slot.address == raisedRegister;
    slot.group = isRaised ? UINT32_MAX : static_cast<uint8_t>(slot.kind);
  }
  return splitGroups(states) || isWeaker || startsAgain;
}

void Induction::solve(const States& entry,
                      const std::function<std::optional<States>(const States&)>& turn,
                      const std::function<void()>& takeBack) {
  constexpr int mostRounds = 40;
  for (int round = 0; round < mostRounds; ++round) {
    weaken(entry);
    const States before = anyTurn(entry);
    const std::optional<States> after = turn(before);
    if (!after) return;
    addChanges(before, *after);
    if (!weaken(*after)) return;
    takeBack();
  }
  sides_[0]->stick(Obstacle::Kind::Limit);
}

}  // namespace cobeq::prove::versions
