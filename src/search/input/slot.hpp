// One input of a decision as integer variables: its kind, its plain value and its way into storage.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/analysis/tables.hpp"
#include "cobeq/machine/machine.hpp"
#include "input/tape.hpp"
#include "values/usage.hpp"

namespace cobeq::search {

/// A number of more than 18 digits keeps to 18.
inline constexpr int64_t largestUnits = 999'999'999'999'999'999;
inline constexpr int withLetter = -1;

enum class SlotKind : uint8_t {
  Number,  ///< Its units, then 1 if it holds them, 0 for spaces, or `withLetter`.
  Date,    ///< YYYYMMDD, then the same. It can span several fields.
  Text,    ///< A variable for each byte.
  Clock,   ///< The date, the second of the day and the hundredths.
  Choice,  ///< One variable that is in no storage: a count of records, a status, a layout.
};

struct Meaning;

struct Slot {
  SlotKind kind = SlotKind::Text;
  Span span;  ///< In a record or reply, the offset counts from its start.
  Span home;  ///< Where the program reads it.
  storage::Format format;
  std::string pattern;  ///< Of a Date that is not eight plain digits, such as `DD/MM/YYYY`.
  std::string name;
  const analysis::Field* field = nullptr;  ///< The first that it covers.
  /// Of a field of a record or reply: the row whose plain values its stream starts with, and the
  /// first slot of the same field in any stream.
  std::optional<uint32_t> row;
  uint32_t kin = 0;
  StreamId stream;  ///< If it has rows.
  uint32_t ordinal = 0;
  bool isSteady = false;             ///< Its plain value is the same in each row.
  std::optional<int64_t> pastCount;  ///< Of a Choice: its plain value past its stream's count.
  std::vector<std::vector<int64_t>>
      examples;         ///< The configuration's, which its rows take in turn.
  bool isText = false;  ///< By its PICTURE, though it may be a Date.
  bool isOnScreen = false;
  /// Of a table's column or a CICS file's record. Only its plain values are used.
  const analysis::TableColumn* column = nullptr;
  bool isInSequence = false;         ///< Of a record of a sequential file.
  const Meaning* meaning = nullptr;  ///< Of all but a Choice.
  uint32_t first = 0;                ///< Its variables.
  uint32_t count = 0;
};

/// A slot in one row.
struct SlotAt {
  const Slot* slot = nullptr;
  uint32_t row = 0;

  Key key(uint32_t offset = 0) const { return {row, slot->first + offset}; }
  auto operator<=>(const SlotAt&) const = default;  // NOLINT(modernize-use-nullptr)
};

storage::Format digitsFormat(int digits);

/// `values` are the slot's own, and `base` is added to its offset. Text takes no Tracked values.
void put(machine::Machine& machine, const Slot& slot, const int64_t* values, uint32_t base = 0);
void put(machine::Machine& machine, const Slot& slot, const machine::Tracked* values,
         uint32_t base = 0);

}  // namespace cobeq::search
