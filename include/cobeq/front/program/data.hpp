// The data division, laid out: regions of storage, the items in them, and files.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/front/program/ids.hpp"
#include "cobeq/front/source/location.hpp"
#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::program {

enum class Section : uint8_t {
  File,
  Working,
  Local,
  Linkage,   ///< Has no storage until USING or SET ADDRESS OF gives it some.
  Register,  ///< Special registers, such as RETURN-CODE, and index names.
  Hidden,    ///< Made by lowering: loop counters, ALTER state, SEARCH ALL's bounds.
};

/// One level-01 or level-77 record, with those that redefine it or share its file. EXTERNAL
/// records of one name are one region.
struct Region {
  std::string name;
  Section section = Section::Working;
  UnitId unit;
  uint32_t size = 0;
  std::vector<ItemId> records;
  bool external = false;
  /// A copybook that was not found belongs in it, so its size and later offsets are unknown.
  std::string missingCopybook;
  /// What VALUE clauses put there. Other bytes hold what GnuCOBOL puts there, spaces or a valid
  /// zero, in the dialect's code page. Empty for Linkage.
  storage::Bytes initial;
  std::vector<bool> isSet;  ///< For each byte of `initial`: a VALUE clause gave it.
};

struct ValueRange {
  ExprId low;
  ExprId high;  ///< None unless THRU.
};

/// A level-88 entry.
struct ConditionName {
  std::string name;
  std::vector<ValueRange> values;
  ExprId whenFalse;
  source::Location location;
};

struct TableKey {
  ItemId item;
  bool ascending = true;
};

struct Occurs {
  uint32_t minimum = 0;
  uint32_t maximum = 0;
  ItemId dependingOn;
  std::vector<TableKey> keys;
  std::vector<ItemId> indexes;
};

struct Item {
  std::string name;  ///< Upper case; empty for FILLER.
  int level = 1;
  UnitId unit;
  ItemId parent;
  std::vector<ItemId> children;  ///< Without level-66 items, whose `parent` is their record.
  ItemId redefines;
  RegionId region;
  uint32_t offset = 0;  ///< In its region, in the first row of each table, all at their maximum.
  uint32_t size = 0;    ///< Of one occurrence, slack bytes included.
  FormatId format;
  std::optional<Occurs> occurs;
  bool hasValue = false;
  /// Why its offset, size, format or first value cannot be relied on; empty if they can. Only an
  /// Unsupported instruction names such an item.
  std::string unmodelled;
  std::vector<ConditionName> conditionNames;
  source::Location location;

  std::string nameOrFiller() const { return name.empty() ? "FILLER" : name; }
  uint32_t rows() const { return occurs ? occurs->maximum : 1; }
  /// The bytes of all its rows.
  uint64_t extent() const { return uint64_t{size} * rows(); }
};

enum class Organization : uint8_t { Sequential, LineSequential, Indexed, Relative, Sort };

enum class Access : uint8_t { Sequential, Random, Dynamic };

/// Lengths of records, ends included.
struct Lengths {
  uint32_t low = 0;
  uint32_t high = UINT32_MAX;
};

/// Where a file with LINAGE is on its page.
struct Page {
  PlaceId counter;
  PlaceId lines;  ///< Of the page's body; 0 if the decision has not opened the file.
  ExprId top;     ///< None if it has no margin there.
};

struct File {
  std::string name;
  std::string assignment;
  UnitId unit;
  Organization organization = Organization::Sequential;
  bool optional = false;
  RegionId region;  ///< Its record area.
  PlaceId status;
  PlaceId recordLength;  ///< RECORD VARYING ... DEPENDING ON.
  source::Location location;
  std::vector<PlaceId> keys;  ///< The RECORD KEY and then the alternate ones, or the RELATIVE KEY.
  std::vector<bool> allowsDuplicates;  ///< For each of `keys`.
  Access access = Access::Sequential;
  uint32_t shortest = 0;  ///< Of its records, which vary in length if these differ.
  uint32_t longest = 0;
  /// Each record keeps its own length, even one that is shorter than `shortest`.
  bool isVariable = false;
  /// Those that a READ takes without the status 04.
  Lengths conforming;
  uint32_t longestEntry = 0;  ///< Of its level-01 entries. IBM cuts a longer record to this.
  bool external = false;
  std::optional<Page> page;
};

}  // namespace cobeq::program
