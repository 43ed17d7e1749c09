#include "cobeq/core/code.hpp"

#include "lower/lowering.hpp"

namespace cobeq::core {

std::optional<Code> lower(const program::Program& program, const program::Unit& unit,
                          const program::Operation& operation) {
  const auto* branch = std::get_if<program::Branch>(&operation);
  const auto* move = std::get_if<program::Move>(&operation);
  const auto* fill = std::get_if<program::Fill>(&operation);
  const auto* compute = std::get_if<program::Compute>(&operation);
  if (branch == nullptr && move == nullptr && fill == nullptr && compute == nullptr)
    return std::nullopt;
  try {
    Lowering lowering(program, unit);
    if (move != nullptr) lowering.lower(*move);
    if (fill != nullptr) lowering.lower(*fill);
    if (compute != nullptr) lowering.lower(*compute);
    if (branch == nullptr) return lowering.builder.finish();
    const Tracked truth = lowering.test(program.predicates[branch->predicate]);
    return lowering.builder.finish(lowering.builder.stepOf(truth));
  } catch (const Inexpressible&) {
    return std::nullopt;
  }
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
