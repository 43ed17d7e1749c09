#include "cobeq/prove/prove.hpp"

namespace cobeq::prove {

struct Prover::Knowledge {
  const decision::Decision& decision;

  std::optional<Proof> unconnected(program::InstructionId instruction) const {
    if (decision.connected[instruction]) return std::nullopt;
    const program::Program& program = *decision.program;
    const program::Paragraph& paragraph =
        program.paragraphs[program.instructions[instruction].paragraph];
    if (decision.connected[paragraph.start]) return Proof{"control never gets to this statement"};
    return Proof{"nothing performs paragraph " + paragraph.name};
  }
};

Prover::Prover(const decision::Decision& decision)
    : knowledge_(std::make_unique<Knowledge>(Knowledge{decision})) {}
Prover::~Prover() = default;

std::optional<Proof> Prover::quickly(program::ArmId arm) const {
  return knowledge_->unconnected(knowledge_->decision.program->arms[arm].enter);
}

std::optional<Proof> Prover::thoroughly(program::ArmId arm, uint32_t) const { return quickly(arm); }

std::optional<Proof> Prover::quickly(program::PredicateId predicate, Side) const {
  return knowledge_->unconnected(knowledge_->decision.program->predicates[predicate].branch);
}

std::optional<Proof> Prover::thoroughly(program::PredicateId predicate, Side side, uint32_t) const {
  return quickly(predicate, side);
}

std::optional<Bounds> Prover::differenceAt(program::PredicateId) const { return std::nullopt; }

std::optional<Bounds> Prover::offeredAt(program::InstructionId, uint32_t) const {
  return std::nullopt;
}

}  // namespace cobeq::prove
