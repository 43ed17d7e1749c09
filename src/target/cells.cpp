#include "cobeq/target/cells.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"

namespace cobeq::target {

formats::Value valueOfCell(const std::string& key, std::string cell, bool isNumber,
                           const DecimalPoint& point, const Position& position) {
  const bool isStructure =
      key.starts_with('$') && !isNumber && key != "$error" && key != "$abend" && key != "$clock";
  if (isStructure || cell.starts_with("{\"hex\"")) {
    try {
      return formats::parseJson(cell, {});
    } catch (const InputError& error) {
      throw InputError(position, fmt::format("the cell under `{}` must be JSON: {}", key,
                                             error.diagnostics().front().message));
    }
  }
  if (hasLostDigits(cell)) {
    throw InputError(
        position,
        fmt::format("{} under `{}` has lost digits, as a spreadsheet saves a long number",
                    trim(cell), key),
        "import that column as text, or use the file as it was before it was opened");
  }
  // This is how a spreadsheet is told to leave leading zeros alone.
  if (cell.size() >= 3 && cell.starts_with("=\"") && cell.ends_with('"'))
    cell = cell.substr(2, cell.size() - 3);
  const auto number = isNumber ? point.read(cell, position) : std::nullopt;
  if (number) return {formats::Number{number->toString()}};
  return formats::text(isNumber || key == "$abend" ? std::string(trim(cell)) : std::move(cell));
}

}  // namespace cobeq::target
