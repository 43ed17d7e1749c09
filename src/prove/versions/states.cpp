#include "versions/states.hpp"

#include <algorithm>
#include <map>

namespace cobeq::prove::versions {

/// A state on its way up the tree of ways, with what sets it apart from where it has come to.
struct Ways::Rising {
  State state;
  Way below;
  FormulaId first;  ///< The condition of the branch that it has last come up, if it is just one.
};

WayId Ways::add(Way way) {
  way.whole = formulas_.both(ways_[way.parent].whole, way.condition);
  return ways_.add(std::move(way));
}

std::vector<FormulaId> Ways::conditionsOf(WayId id) const {
  std::vector<FormulaId> conditions;
  for (; id != root; id = ways_[id].parent) conditions.push_back(ways_[id].condition);
  std::ranges::reverse(conditions);
  return conditions;
}

void Ways::blend(FormulaId truth, const State& other, State& state) {
  for (const uint32_t address : state.storage.differences(other.storage)) {
    state.storage.set(address,
                      formulas_.pick(truth, other.storage.at(address), state.storage.at(address)));
  }
  for (size_t at = 0; at < state.registers.size(); ++at) {
    FormulaId& own = state.registers[at];
    own = at == raisedRegister ? formulas_.choose(truth, other.registers[at], own)
                               : formulas_.pick(truth, other.registers[at], own);
  }
}

void Ways::join(Rising& into, Rising other) {
  const bool areSides = into.first && other.first && into.first == formulas_.negation(other.first);
  if (into.state.registers.empty()) {
    into.state = std::move(other.state);
  } else if (!other.state.registers.empty()) {
    blend(areSides ? other.first : other.below.condition, other.state, into.state);
  }
  Way& sum = into.below;
  const uint32_t halvings = std::max(sum.halvings, other.below.halvings);
  sum.parts = sum.parts * Integer(2).power(halvings - sum.halvings) +
              other.below.parts * Integer(2).power(halvings - other.below.halvings);
  sum.halvings = halvings;
  sum.condition = formulas_.either(sum.condition, other.below.condition);
  if (sum.parts == Integer(2).power(halvings)) sum = {};
  into.first = {};
}

/// A way comes after its parent, so the states that have parted last merge first.
State Ways::merge(std::vector<State> states) {
  std::map<WayId, Rising> rising;
  const auto put = [&](WayId at, Rising one) {
    const auto there = rising.find(at);
    there != rising.end() ? join(there->second, std::move(one))
                          : void(rising.emplace(at, std::move(one)));
  };
  for (State& state : states) {
    const WayId way = state.way;
    put(way, {std::move(state)});
  }
  while (rising.size() > 1) {
    auto last = rising.extract(std::prev(rising.end()));
    const Way& way = ways_[last.key()];
    Rising& one = last.mapped();
    one.below.condition = formulas_.both(way.condition, one.below.condition);
    one.below.parts *= way.parts;
    one.below.halvings += way.halvings;
    one.first = way.condition;
    put(way.parent, std::move(one));
  }
  auto& [way, all] = *rising.begin();
  all.below.parent = way;
  all.state.way = all.below.condition == Formulas::always ? way : add(all.below);
  return std::move(all.state);
}

}  // namespace cobeq::prove::versions
