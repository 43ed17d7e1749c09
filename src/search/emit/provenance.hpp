// Where each value of an answer comes from: its lines, and its arithmetic.
#pragma once

#include "cobeq/formats/inventory.hpp"
#include "cobeq/machine/journal.hpp"

namespace cobeq::search {

formats::SourceLine lineOf(const program::Program& program, source::Location location);

/// Of the run that `journal` has recorded. Only the last few steps are kept, unless it `isWhole`.
/// `others` are explained as outputs are.
std::vector<formats::Provenance> provenanceOf(const machine::Machine& machine,
                                              const machine::Journal& journal,
                                              const std::vector<analysis::RuleId>& fires,
                                              bool isWhole = false,
                                              std::span<const analysis::Field> others = {});

}  // namespace cobeq::search
