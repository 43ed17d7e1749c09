// The steps from a unit's environment and data divisions to its regions, items and files.
#pragma once

#include <span>

#include "context.hpp"

namespace cobeq::program {

/// Takes all the steps below.
void declareData(UnitContext& unit);

/// CBL options, the collating sequence, classes, symbolic characters and switches.
void declareSpecialNames(UnitContext& unit);
/// The rank of each byte in the alphabet; nothing if that is the native order.
std::optional<std::array<uint8_t, 256>> collationOf(UnitContext& unit, const std::string& alphabet);

/// Where a list of entries stands.
struct Area {
  Section section = Section::Working;
  FileId file;
  bool global = false;
};

/// A place in a record from which its layout is unknown.
struct Gap {
  ItemId before;  ///< The last item before it.
  NotModelled cause;
};

/// Makes items of the entries and lays out each record. Adds the gaps that it meets.
void declareRecords(UnitContext& unit, std::span<const syntax::DataEntry> entries, const Area& area,
                    std::vector<Gap>& gaps);

/// Gives the record's items their formats, offsets and sizes.
void layOut(UnitContext& unit, ItemId record, std::vector<Gap>& gaps);

/// Keeps the first cause.
void markUnmodelled(UnitContext& unit, ItemId item, const NotModelled& cause);

/// Ends the build with an error at `where`.
[[noreturn]] void refuseSize(const UnitContext& unit, Tokens where, const std::string& what,
                             uint32_t limit);

/// Fills the `initial` of the record's region.
void applyValues(UnitContext& unit, ItemId record);

}  // namespace cobeq::program
