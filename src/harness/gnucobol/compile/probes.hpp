// Counters that tell which rules a run of the compiled program fired.
//
// A written arm gets a probe of its own. Writing out an ELSE or a phrase could change what the
// next one belongs to, or what the statement does, so an unwritten arm gets none: its statement is
// counted instead, and it has fired if the statement ran more often than its written arms.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "gnucobol/compile/expanded.hpp"

namespace cobeq::harness::gnucobol {

/// How often each probe ran, for those that did.
using ProbeCounts = std::map<uint32_t, uint32_t>;

uint32_t probeCount(const program::Program& program);

std::vector<Insertion> probesFor(const program::Program& program, const syntax::SourceFile& file);

/// Their ids, in source order.
std::vector<std::string> firedRules(const analysis::Decision& decision, const ProbeCounts& counts);

}  // namespace cobeq::harness::gnucobol
