// A suspect's condition as a reader needs it: with its context, and without what says nothing.
#pragma once

#include "causes/suspect.hpp"

namespace cobeq::search {

/// Of the suite's own inputs that get past the validations.
double shareOfPasses(const Experiments& experiments, const Atom& atom);
/// The test or calculation among `gauges` that gives the atom's quantity, or null.
const Gauge* gaugeOf(Experiments& experiments, std::span<const Gauge> gauges, const Atom& atom);
/// The rarest first. `gauges` are those of the input that is shown.
Conjunction readable(Experiments& experiments, const Suspect& suspect,
                     std::span<const Gauge> gauges, Conjunction atoms);
/// A group is no key of a request, so its first mention gets the inputs that it consists of.
void spellOutGroups(const analysis::Decision& decision, std::vector<std::string>& conditions);

}  // namespace cobeq::search
