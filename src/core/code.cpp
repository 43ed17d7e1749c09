#include "cobeq/core/code.hpp"

#include <set>

#include "lower/lowering.hpp"

namespace cobeq::core {

namespace {

std::optional<Code> lowerBy(Lowering& lowering, const program::Operation& operation) {
  const auto* branch = std::get_if<program::Branch>(&operation);
  const auto* move = std::get_if<program::Move>(&operation);
  const auto* fill = std::get_if<program::Fill>(&operation);
  const auto* compute = std::get_if<program::Compute>(&operation);
  if (branch == nullptr && move == nullptr && fill == nullptr && compute == nullptr)
    return std::nullopt;
  try {
    if (move != nullptr) lowering.lower(*move);
    if (fill != nullptr) lowering.lower(*fill);
    if (compute != nullptr) lowering.lower(*compute);
    if (branch == nullptr) return lowering.builder.finish();
    const Tracked truth = lowering.test(lowering.program.predicates[branch->predicate]);
    return lowering.builder.finish(lowering.builder.stepOf(truth));
  } catch (const Inexpressible&) {
    return std::nullopt;
  }
}

/// Of a Compute, or of each side of a relation.
std::pair<int, int> dmaxesOf(const program::Program& program, const program::Operation& operation,
                             Reading reading) {
  if (const auto* compute = std::get_if<program::Compute>(&operation))
    return {dmaxUnder(program, *compute, reading), 0};
  const auto* branch = std::get_if<program::Branch>(&operation);
  if (branch == nullptr || !program.predicates[branch->predicate].right) return {};
  const auto [first, second] = precisionOf(program, program.predicates[branch->predicate]);
  return {dmaxUnder(first, reading), dmaxUnder(second, reading)};
}

}  // namespace

std::optional<Code> lower(const program::Program& program, const program::Unit& unit,
                          const program::Operation& operation) {
  Lowering lowering(program, unit);
  return lowerBy(lowering, operation);
}

std::vector<Code> lowerEachReading(const program::Program& program, const program::Unit& unit,
                                   const program::Operation& operation) {
  std::vector<Code> codes;
  std::set<std::pair<int, int>> seen;
  for (const Reading reading : {Reading(), {true, false}, {false, true}, {true, true}}) {
    if (!seen.insert(dmaxesOf(program, operation, reading)).second) continue;
    Lowering lowering(program, unit);
    lowering.reading = reading;
    std::optional<Code> code = lowerBy(lowering, operation);
    if (!code) return {};
    codes.push_back(std::move(*code));
    if (!lowering.isIbm || !lowering.restsOnDmax) break;
  }
  return codes;
}

std::optional<Code> lower(const program::Program& program, const program::Unit& unit,
                          program::PlaceId place) {
  try {
    Lowering lowering(program, unit);
    return lowering.builder.finish(lowering.locate(place).text->step);
  } catch (const Inexpressible&) {
    return std::nullopt;
  }
}

}  // namespace cobeq::core
