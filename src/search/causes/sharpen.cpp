// Moves each limit of a condition's ranges to where the target starts to differ, by bisection.
#include <algorithm>

#include "causes/mapper.hpp"
#include "cobeq/solver/plain_values.hpp"

namespace cobeq::search {

/// `from` has `now` for the atom's quantity.
const Observation* Mapper::askAt(const Atom& atom, const Observation& from, int64_t now,
                                 int64_t value) {
  const Quantity quantity = experiments_.quantities()[atom.quantity];
  Case input = from.input;
  const auto cell = std::ranges::find_if(input.cells(), [&](const Cell& one) {
    return quantity.isWholeCell && one.kin() == quantity.cell->kin() && input.number(one) == now;
  });
  const auto nearest = [&](const Case& moved, const CaseRun& run) -> std::optional<int64_t> {
    const Facts facts = experiments_.quantities().factsOf(moved, run);
    const std::span<const Fact> values = valuesOf(facts, atom.quantity);
    if (values.empty() || !holds(suspect_.condition, facts, &atom)) return std::nullopt;
    return std::ranges::min(values, {},
                            [&](const Fact& one) { return std::abs(one.value - value); })
        .value;
  };
  if (cell == input.cells().end()) {
    experiments_.changer().approach(input, nearest, value);
  } else {
    if (cell->kind == CellKind::Date && dice_.chance(60))
      experiments_.changer().drawer().shiftDates(input, value - now, &*cell);
    input.setNumber(*cell, value);
  }
  std::optional<Observation> one = experiments_.look(std::move(input));
  if (!one || one->run.kind > from.run.kind || (from.run.isDeep && !one->run.isDeep) ||
      atom.holds(one->facts) || !holds(suspect_.condition, one->facts, &atom) ||
      !suspect_.canShowIn(experiments_, *one) || isOfAnother(*one))
    return nullptr;
  return experiments_.ask(*std::move(one));
}

void Mapper::sharpen(Atom& atom, bool isLow) {
  constexpr int mostSteps = 32;
  int64_t& limit = isLow ? atom.low : atom.high;
  const int64_t outward = isLow ? -1 : 1;
  const auto nextBeyond = [&](const Observation& one) {
    std::optional<int64_t> next;
    for (const Fact& fact : valuesOf(one.facts, atom.quantity)) {
      if ((fact.value - limit) * outward > 0 && (!next || (fact.value - *next) * outward < 0))
        next = fact.value;
    }
    return next;
  };
  std::optional<int64_t> passing;
  const auto notePass = [&](const Observation& one) {
    const std::optional<int64_t> next = nextBeyond(one);
    if (next && (!passing || (*next - *passing) * outward < 0)) passing = next;
  };
  for (const Observation& one : experiments_.all()) {
    if (holds(suspect_.condition, one.facts, &atom) && !atom.holds(one.facts) && isClear(one) &&
        suspect_.canShowIn(experiments_, one))
      notePass(one);
  }
  for (int step = 0, misses = 0;
       passing && std::abs(*passing - limit) > 1 && step < mostSteps && misses < 6; ++step) {
    // Limits are mostly round, so a round value and its neighbour are tried before the middle.
    const int64_t gap = std::abs(*passing - limit);
    const auto [low, high] = std::minmax(limit, *passing);
    const int64_t round =
        solver::roundest({low + 1 + gap / 8, high - 1 - gap / 8}, low + gap / 2).toInt64();
    const int64_t value = step % 3 == 2 ? (limit % 10 == 0      ? limit + outward
                                           : *passing % 10 == 0 ? *passing - outward
                                                                : round)
                                        : round;
    const Observation& from = *dice_.anyOf(suspect_.failures);
    const std::span<const Fact> values = valuesOf(from.facts, atom.quantity);
    const auto own = std::ranges::find_if(values, [&](const Fact& one) {
      return atom.holds({&one, 1});
    });
    const Observation* asked = own == values.end() ? nullptr : askAt(atom, from, own->value, value);
    const std::optional<int64_t> reached = asked != nullptr ? nextBeyond(*asked) : std::nullopt;
    if (!reached || (*reached - *passing) * outward >= 0 ||
        (!isClear(*asked) && !suspect_.gives(experiments_, *asked).value_or(isLike(*asked)))) {
      ++misses;
    } else if (isClear(*asked)) {
      suspect_.passes.push_back(asked);
      notePass(*asked);
    } else {
      limit = *reached;
      take({asked});
    }
  }
}

void Mapper::sharpen() {
  if (suspect_.rounding || rate().share() < 0.85) return;
  for (Atom& atom : suspect_.condition) {
    if (atom.kind != Atom::Kind::Within) continue;
    if (atom.low != INT64_MIN) sharpen(atom, true);
    if (atom.high != INT64_MAX) sharpen(atom, false);
  }
}

}  // namespace cobeq::search
