#include "execute/coverage.hpp"

namespace cobeq::search {

using program::InstructionId;

Coverage::Coverage(const program::Program& program) : marks_(program.instructions.size()) {
  for (const InstructionId id : program.instructions.ids()) {
    if (const auto* branch = std::get_if<program::Branch>(&program.instructions[id].operation))
      marks_[id].whenTrue = branch->whenTrue;
  }
}

void Coverage::read(std::span<const InstructionId> path) {
  for (const Visit& visit : visits_) marks_[visit.at] = {.whenTrue = marks_[visit.at].whenTrue};
  visits_.clear();
  again_.resize(path.size());
  hash_ = 0;
  InstructionId next(Coverage::never - 1);
  for (auto step = static_cast<uint32_t>(path.size()); step-- > 0;) {
    const InstructionId id = path[step];
    Mark& mark = marks_[id];
    if (mark.count++ == 0) visits_.push_back({id});
    again_[step] = std::exchange(mark.first, step);
    mark.features |= std::exchange(next, id) == mark.whenTrue ? wasTrue : ranOnce;
    hash_ = (hash_ + id.index) * 0x9E3779B97F4A7C15U;
  }
  for (Visit& visit : visits_) {
    const Mark& mark = marks_[visit.at];
    visit.features =
        mark.features | (mark.count > 1 ? ranTwice : 0) | (mark.count > 2 ? ranThrice : 0);
  }
}

}  // namespace cobeq::search
