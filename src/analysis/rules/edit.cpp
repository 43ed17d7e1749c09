#include "cobeq/analysis/edit.hpp"

namespace cobeq::analysis {

program::RegionId spareRegion(const program::Program& original) {
  return program::RegionId(original.regions.size());
}

program::FormatId spareFormat(const program::Program& original) {
  return program::FormatId(original.formats.size());
}

program::Program editableCopy(const program::Program& original) {
  program::Program copy = original;
  copy.regions.add({.section = program::Section::Hidden,
                    .size = spareSize,
                    .initial = storage::Bytes(spareSize, '\0')});
  copy.formats.add({});
  return copy;
}

Edit dropping(program::InstructionId instruction) {
  return {
      .operations = {{instruction, program::Jump{program::InstructionId(instruction.index + 1)}}}};
}

AppliedEdit::AppliedEdit(program::Program& program, Edit& edit) : program_(program), other_(edit) {
  // It stays when the edit goes, since the terms that a run leaves in storage refer to it.
  if (edit.spareFormat)
    program_.formats[program::FormatId(program_.formats.size() - 1)] = *edit.spareFormat;
  exchange();
}

void AppliedEdit::exchange() noexcept {
  for (auto& [id, operation] : other_.operations)
    program_.instructions[id].operation.swap(operation);
  for (auto& [id, expr] : other_.exprs) std::swap(program_.exprs[id], expr);
  for (auto& [id, predicate] : other_.predicates) std::swap(program_.predicates[id], predicate);
  for (auto& [id, place] : other_.places) std::swap(program_.places[id], place);
}

}  // namespace cobeq::analysis
