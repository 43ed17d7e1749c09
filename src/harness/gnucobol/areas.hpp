// The storage that the driver fills and watches, and how it gets at each piece.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::harness::gnucobol {

enum class AreaKind : uint8_t {
  Parameter,  ///< The driver's own, passed in the call.
  Bound,      ///< The driver's own, given to a LINKAGE record that is no parameter.
  External,   ///< libcob's, found by name.
  Owned,      ///< The program's, which tells the driver where it is.
};

/// A region as the driver knows it.
struct Area {
  program::RegionId region;
  AreaKind kind = AreaKind::Parameter;
  uint32_t size = 0;     ///< The driver's own have a margin, which shows a write past their end.
  program::ItemId item;  ///< By which COBOL names a Bound or Owned area.
  bool isVisible = true;
  bool checksSize = false;  ///< `item` must be compiled to the size that cobeq gave it.
};

struct Areas {
  std::string calledName;  ///< Of the entry point, or of the outermost program around it.
  std::vector<Area> all;
  std::vector<uint32_t> parameters;  ///< In `all`.
  /// The program is edited to ask for its inputs, once its own storage exists.
  bool loadsItself = false;
  std::map<program::RegionId, uint32_t> numbers;  ///< In `all`.

  void add(const Area& area);
  std::optional<uint32_t> find(program::RegionId region) const;
  /// The area that has all the bytes of the assignment.
  std::optional<uint32_t> holding(const analysis::Assignment& assignment) const;
};

/// Throws an InputError for a decision with more parameters than a driver can pass.
Areas areasOf(const analysis::Decision& decision);

/// Whether the item, or one in it, has OCCURS DEPENDING ON.
bool hasVaryingTable(const program::Program& program, program::ItemId id);

}  // namespace cobeq::harness::gnucobol
