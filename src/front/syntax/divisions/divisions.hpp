// Reading each division of a program. Each function starts at `at`, and gives where it stopped.
#pragma once

#include "parsing.hpp"

namespace cobeq::syntax {

uint32_t readIdentification(Parsing& parsing, uint32_t at, Program& program);
uint32_t readEnvironment(Parsing& parsing, uint32_t at, Program& program);
uint32_t readData(Parsing& parsing, uint32_t at, Program& program);
uint32_t readProcedure(Parsing& parsing, uint32_t at, Program& program);

/// Data entries, up to the next file description or header.
uint32_t readEntries(Parsing& parsing, uint32_t at, Program& program,
                     std::vector<DataEntry>& entries);

/// Whether a division, a section or a paragraph of the first three divisions starts at the token.
bool startsHeader(const Parsing& parsing, uint32_t at);
/// Whether that starts the data division, whose own header may be left out.
bool startsData(const Parsing& parsing, uint32_t at);
/// Moves past the period at `at`, or warns that there is none.
uint32_t takePeriod(Parsing& parsing, uint32_t at);

}  // namespace cobeq::syntax
