// A decision's interface: inferred from the flow of data, then corrected by the configuration.
#pragma once

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/configuration.hpp"
#include "ports/wiring.hpp"

namespace cobeq::analysis {

Interface inferInterface(const Decision& decision, Survey& survey, AddedFormats& formats,
                         const formats::DecisionConfiguration& wanted, Diagnostics& warnings);

/// The interface of `decision` with the same keys, as the program of `survey` lays them out.
Interface relocateInterface(const Decision& decision, Survey& survey, AddedFormats& formats);

std::vector<RegionImage> blankOf(const Decision& decision);
/// Puts into the field's place in `bytes` what INITIALIZE leaves there.
void initializeField(const program::Program& program, const Field& field, storage::Bytes& bytes);

/// Sets the flags for `$` keys, and `writtenFiles`.
void findEffects(const program::Program& program,
                 const Store<program::InstructionId, bool>& reached, Interface& interface);

/// The program's caller supplies it, or any program can see it.
inline bool isShared(const program::Region& region) {
  return region.section == program::Section::Linkage || region.external;
}

}  // namespace cobeq::analysis
