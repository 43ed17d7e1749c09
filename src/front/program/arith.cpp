#include "cobeq/front/program/arith.hpp"

#include <algorithm>
#include <set>

namespace cobeq::program {
namespace {

constexpr int compatibleDigits = 18;

/// P counts as a digit.
int digitPositions(const storage::Format& format) {
  return std::max(format.digits, format.scale) - std::min(format.scale, 0);
}

UnitId outermost(const Program& program, UnitId unit) {
  while (program.units[unit].container) unit = program.units[unit].container;
  return unit;
}

bool namesArith(const Unit& unit) {
  return std::ranges::any_of(unit.dialect.options,
                             [](const std::string& option) { return option.starts_with("AR"); });
}

}  // namespace

void implyExtendedArithmetic(Program& program) {
  if (!program.dialect().isIbm()) return;
  std::set<UnitId> extended;
  for (const Item& item : program.items) {
    if (!item.format || !item.unit) continue;
    const storage::Format& format = program.formats[item.format];
    if (!format.picture.empty() && digitPositions(format) > compatibleDigits) {
      extended.insert(outermost(program, item.unit));
    }
  }
  for (const UnitId id : program.units.ids()) {
    Unit& unit = program.units[id];
    if (extended.contains(outermost(program, id)) && !namesArith(unit)) {
      unit.dialect.arith = storage::Arith::Extend;
    }
  }
}

}  // namespace cobeq::program
