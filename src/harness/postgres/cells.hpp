// Values on their way to PostgreSQL and back.
#pragma once

#include "cobeq/analysis/staging.hpp"
#include "postgres/server.hpp"

namespace cobeq::harness::postgres {

/// PostgreSQL has no NUL in a text, so the next byte stands in for it.
std::string withoutNuls(std::string_view bytes);
/// Db2 pads the shorter of two texts and PostgreSQL does not, so these sort differently.
bool hasControlBytes(const Cell& cell);

std::string quotedName(std::string_view name);
std::string quotedText(std::string_view bytes);

/// Throws a Silence for a number that is not valid.
Cell cellOf(const analysis::Buffer& buffer, const storage::Format& format,
            const storage::Dialect& dialect);
bool isWhollySet(const analysis::Buffer& buffer);

/// Spells each date and time of a result as Db2's ISO format does.
void respellMoments(Rows& rows);
bool isMomentType(Oid type);

/// For a message: `('C1', 12.50, NULL)`.
std::string wordsOfCells(const Cells& cells);

}  // namespace cobeq::harness::postgres
