// The evidence for the rules in which a cause lies. `gauges` are those of the input that shows it.
#pragma once

#include "causes/suspect.hpp"

namespace cobeq::search {

std::vector<Gauge> gaugesOf(CaseRunner& runner, Case input);

/// The rule that a calculation stands in, or that a test has chosen.
analysis::RuleId ruleAt(const CaseRunner& runner, program::InstructionId at,
                        const std::vector<analysis::RuleId>& fires);

/// Where the run first parts from that of a cured input, on the way to what differs; or null.
const Gauge* partingFrom(Experiments& experiments, const Suspect& suspect,
                         std::span<const Gauge> gauges,
                         std::span<const formats::Provenance> origins, const Case& control);

/// Copies of a statement, as a pricer has for each year, share the blame where they differ.
std::set<analysis::RuleId> rulesOfCopies(Experiments& experiments, std::span<const Gauge> gauges,
                                         std::span<const program::InstructionId> sites,
                                         const Observations& explained);

/// Code that other inputs use rightly is not at fault, where the rule that leads there always
/// fails. None if there is no such rule, or if one of `guessed` always fails too.
std::set<analysis::RuleId> rulesThatAlwaysFail(Experiments& experiments, const Suspect& suspect,
                                               const Observation& shown,
                                               const std::set<analysis::RuleId>& guessed);

}  // namespace cobeq::search
