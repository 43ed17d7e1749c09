// SQL's values: from and to host variables and columns, their order, and their neighbours.
#pragma once

#include "tables/store.hpp"

namespace cobeq::machine {

/// Ends a statement, which then has changed nothing.
struct SqlError {
  int code = 0;  ///< 0 if it is not known what Db2 does, so that the run stops.
  std::string reason;
};

inline Datum nullDatum() { return {.isNull = 1}; }
inline Datum numberDatum(Tracked units, int scale = 0, uint8_t integerBytes = 0) {
  return {.kind = sql::Kind::Number,
          .units = std::move(units),
          .scale = scale,
          .integerBytes = integerBytes};
}
Datum textDatum(Run& run, std::string_view text, sql::Kind kind = sql::Kind::Text);

inline Text textOf(const Datum& datum) { return {datum.literal, datum.extent}; }
inline ByteView bytesOf(const Run& run, const Datum& datum) { return view(run, textOf(datum)); }
/// In UTF-8.
inline std::string stringOf(const Run& run, const Datum& datum) {
  return run.codePage.decode(bytesOf(run, datum));
}
/// So many of its bytes from `start` on.
Datum partOf(const Datum& text, uint32_t start, uint32_t size);
Datum trimmed(const Run& run, const Datum& text);
uint8_t integerBytesOf(const program::Column& type);

/// A host variable's value, from a copy in spare storage.
Datum datumOfHost(Run& run, Extent extent, program::FormatId format);

/// As another kind. It is neither null nor generated. Throws an SqlError.
Datum convertedTo(Run& run, const Datum& datum, sql::Kind kind);
Tracked unitsAtScale(const Datum& number, int scale);
/// Half away from zero. What is no number, or has no more decimals, stays as it is.
Datum rounded(const Datum& datum, int scale);

/// As a column holds it. Throws an SqlError; `isOfHost` says which.
Datum assigned(Run& run, const Datum& datum, const analysis::Table& table, uint32_t column,
               bool isOfHost);

struct Standing {
  Tracked isBelow;
  Tracked isEqual;
};
/// Neither is null.
Standing compared(Run& run, const Datum& a, const Datum& b);
/// -1, 0 or 1, with null above all values, as ORDER BY has it.
int orderOf(Run& run, const Datum& a, const Datum& b);

/// The value that lies so many steps away in every code page: units, days or letters. Nothing if
/// there is none.
std::optional<Datum> stepped(Run& run, const Datum& datum, int steps);

// sql_dates.cpp
/// The clock as a moment.
Datum currentMoment(Run& run, sql::Kind kind);
/// The number of the day of a date or timestamp, as `dayNumberOfDate` counts.
Tracked dayOfMoment(Run& run, const Datum& moment);
/// `unit` is DAYS, MONTHS or YEARS. Sets `isAdjusted` if the day is past the end of its month.
Datum movedMoment(Run& run, const Datum& moment, std::string_view unit, int64_t count,
                  bool& isAdjusted);
Datum formattedTimestamp(Run& run, const Datum& text, const Datum& format);

// sql_functions.cpp
/// No argument is null.
Datum applyFunction(Run& run, const sql::Expr& call, std::span<const Datum> arguments);
Datum calculated(Run& run, char operation, const Datum& a, const Datum& b);
bool isLike(ByteView text, ByteView pattern, ByteView escape, const storage::CodePage& codePage);

}  // namespace cobeq::machine
