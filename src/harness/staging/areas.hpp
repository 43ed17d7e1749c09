// The storage that a driver fills and watches, and how it finds that in the source.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::harness {

/// How a driver gets at an area.
enum class AreaKind : uint8_t {
  Parameter,  ///< The driver's own, passed in the call.
  Bound,      ///< The driver's own, given to a LINKAGE record that is no parameter.
  External,   ///< The run-time's, found by name.
  Owned,      ///< The program's, which is edited to hand it over.
  Index,      ///< Likewise, but as an occurrence number.
};

/// A region as a driver knows it.
struct Area {
  program::RegionId region;
  AreaKind kind = AreaKind::Parameter;
  program::ItemId item;  ///< By which COBOL names it, where the driver needs that.
  uint32_t start = 0;    ///< In the region. Only FILLER lies before it.
  uint32_t size = 0;     ///< The driver's own have a margin, which shows a write past their end.
  uint32_t place = 0;    ///< In the image, which is all the areas in a row.
  bool isVisible = true;
  bool checksSize = false;  ///< `item` must be compiled to the size that cobeq gave it.

  bool isDrivers() const { return kind == AreaKind::Parameter || kind == AreaKind::Bound; }
};

struct Areas {
  std::vector<Area> all;
  std::vector<uint32_t> parameters;               ///< In `all`.
  std::map<program::RegionId, uint32_t> numbers;  ///< In `all`.
  uint64_t imageSize = 0;

  /// The area that has all these bytes of the region; else null.
  const Area* holding(program::RegionId region, uint32_t offset, size_t size) const;
};

/// What one driver can get at.
struct Reach {
  bool passesParameters = true;
  uint32_t alignment = 1;  ///< Of each area's place.
  /// Cuts a whole region down to what the driver can get at; false if that is nothing. `fieldEnd`
  /// is where the last field of the interface in it ends, or 0.
  std::function<bool(Area& area, uint32_t fieldEnd)> narrow;
};

/// The entry's parameters, then each other visible region.
Areas areasOf(const analysis::Decision& decision, const Reach& reach);

const syntax::Program& treeOf(const program::Unit& unit);
/// Those of the FILE, WORKING-STORAGE, LOCAL-STORAGE and LINKAGE sections.
std::vector<const syntax::DataEntry*> dataEntriesOf(const syntax::Program& tree);
/// Whether the decision can reach an entry point of the unit.
bool isCalled(const analysis::Decision& decision, const program::Unit& unit);

/// What a build calls a paragraph or section, by its name in the source.
using Labels = std::map<std::string, std::string>;
/// `FIRST` or `FIRST THRU LAST`, for a PERFORM of the decision's paragraphs.
std::string performedRange(const analysis::Decision& decision, const Labels& labels = {});

/// The item itself if COBOL can name it, else the first in it that it can.
program::ItemId firstNamed(const program::Program& program, program::ItemId id);
/// How COBOL names the item, in the first row of each table that it is in.
std::string firstOccurrence(const program::Program& program, program::ItemId id,
                            const std::string& otherName = "");

/// What every call finds in the driver's own areas.
std::vector<analysis::Assignment> blankLinkage(const analysis::Decision& decision,
                                               const Areas& areas, char marginByte);
/// What a fixture's first call finds in the fields of the interface. Nothing else is touched, so
/// that each VALUE is the compiler's.
std::vector<analysis::Assignment> blankInterface(const analysis::Decision& decision,
                                                 const Areas& areas);

}  // namespace cobeq::harness
