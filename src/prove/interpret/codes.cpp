#include "interpret/codes.hpp"

namespace cobeq::prove {

Readings readingsOf(const program::Program& program, program::InstructionId at,
                    const program::Operation& operation) {
  const program::ParagraphId paragraph = program.instructions[at].paragraph;
  const program::Unit& unit =
      paragraph ? program.units[program.paragraphs[paragraph].unit] : program.mainUnit();
  return core::lowerEachReading(program, unit, operation);
}

const Readings& Codes::of(program::InstructionId id) const {
  Lazy<Readings>& lazy = instructions_[id.index];
  std::call_once(lazy.once, [&] {
    lazy.value = readingsOf(program_, id, program_.instructions[id].operation);
  });
  return lazy.value;
}

const std::optional<core::Code>& Codes::of(program::PlaceId id) const {
  Lazy<std::optional<core::Code>>& lazy = places_[id.index];
  std::call_once(lazy.once, [&] { lazy.value = core::lower(program_, program_.mainUnit(), id); });
  return lazy.value;
}

}  // namespace cobeq::prove
