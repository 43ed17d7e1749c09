// Shows that a program keeps state: an earlier call changes a later one's answer.
#pragma once

#include "cobeq/formats/inventory.hpp"
#include "emit/selection.hpp"

namespace cobeq::search {

/// Adds pairs of the choices' own inputs, for the outputs that no sequence among them changes yet.
void addPairsOfCalls(Crew& crew, uint64_t meanSteps, std::vector<Choice>& choices);

/// Adds a finding for each fixture whose earlier calls are the first to change some output.
void noteState(Runner& runner, const formats::Suite& suite, formats::Inventory& inventory);

/// Empty unless the call finishes.
formats::Object finishedAnswerOf(machine::Machine& model, const formats::Object& given,
                                 std::vector<program::InstructionId>* path = nullptr);

}  // namespace cobeq::search
