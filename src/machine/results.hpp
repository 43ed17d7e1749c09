// What a run has written and sent, in the parts that `expect` has of it.
#pragma once

#include "run.hpp"

namespace cobeq::machine {

analysis::Observed observedOf(const Run& run);
analysis::Staged stagedOf(const Run& run);
uint64_t digestOf(const Run& run);
std::vector<Tracked> effectValuesOf(Run& run);
std::vector<analysis::Field> effectFieldsOf(const Run& run);
/// Adds a number's units, or a text's bytes in runs, with their terms.
void addValues(Run& run, Extent extent, const storage::Format& format,
               std::vector<Tracked>& values);

}  // namespace cobeq::machine
