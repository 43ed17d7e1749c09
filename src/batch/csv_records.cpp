#include "csv_records.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "encoding.hpp"

namespace cobeq::batch {
namespace {

/// A record without fields is one column.
std::string headingOf(const analysis::Field& field) {
  return field.key.empty() ? "RECORD" : field.key;
}

std::string csvLineOf(std::vector<std::string> cells) {
  for (std::string& cell : cells) {
    if (cell.find_first_of(",\"") == std::string::npos && (cells.size() > 1 || !cell.empty()))
      continue;
    replaceAll(cell, "\"", "\"\"");
    cell = fmt::format("\"{}\"", cell);
  }
  return join(cells, ",") + "\n";
}

formats::Value valueInCell(const storage::Format& format, const std::string& cell, char separator) {
  if (!format.isNumeric()) return formats::text(cell);
  const bool hasDecimalComma = separator == ';' && cell.find(',') != std::string::npos;
  const std::optional<Decimal> number = numberInCell(cell, hasDecimalComma ? ',' : '.');
  return formats::text(number ? number->toString() : cell);
}

}  // namespace

CsvColumns::CsvColumns(const analysis::Decision& decision, program::FileId file)
    : decision_(decision),
      shape_(*shapeOf(decision, file)),
      isRelative_(decision.program->files[file].organization == program::Organization::Relative) {
  if (isRelative_) names_.emplace_back("$key");
  for (const analysis::Layout& layout : shape_.layouts) {
    for (const analysis::Part& part : layout.parts) {
      if (!part.field.key.starts_with("FILLER(") &&
          columnOf(headingOf(part.field)) == names_.size())
        names_.push_back(headingOf(part.field));
    }
  }
}

size_t CsvColumns::columnOf(const std::string& name) const {
  return std::ranges::find(names_, name) - names_.begin();
}

std::string CsvColumns::header() const { return csvLineOf(names_); }

std::string CsvColumns::rowOf(const analysis::Buffer& record) const {
  const auto layouts = likeliestLayoutsOf(*decision_.program, shape_, record);
  const analysis::Layout& layout = *layouts.front();
  for (size_t at = 1; at < layouts.size(); ++at)
    requireSameText(*decision_.program, layout, *layouts[at]);
  if (record.bytes.size() != layout.blank.size())
    throw Misfit{"CSV cannot hold a record that is not as long as its fields"};
  std::vector<std::string> cells(names_.size());
  if (isRelative_) cells.front() = std::to_string(record.number);
  for (const analysis::Part& part : layout.parts) {
    const analysis::Field& field = part.field;
    if (!record.isSet.empty() && !record.isSet[field.offset]) continue;
    const size_t column = columnOf(headingOf(field));
    if (column == names_.size()) {
      if (record.bytes.compare(field.offset, field.size, layout.blank, field.offset, field.size) ==
          0)
        continue;
      throw Misfit{"CSV has no column for a FILLER that is not blank"};
    }
    const formats::Value value =
        analysis::decode(*decision_.program, field,
                         storage::ByteView(record.bytes).substr(field.offset, field.size));
    if (formats::spellingOf(value) == nullptr)
      throw Misfit{fmt::format("CSV cannot hold the bytes of {}", field.key)};
    cells[column] = *formats::spellingOf(value);
  }
  return csvLineOf(std::move(cells));
}

std::vector<size_t> CsvColumns::placesIn(const CsvReader& reader) const {
  std::vector<size_t> places;
  for (const std::string& name : names_) {
    const std::vector<size_t> columns = reader.columnsNamed(name);
    if (columns.size() != 1) {
      throw InputError(reader.positionOf(reader.header()),
                       fmt::format("the header has {} for {}",
                                   columns.empty() ? "no column" : "several columns", name),
                       "write one column for each field");
    }
    places.push_back(columns.front());
  }
  return places;
}

analysis::Buffer CsvColumns::recordIn(const CsvReader& reader, const std::vector<size_t>& places,
                                      const CsvRow& row, std::optional<uint32_t> likely) const {
  const program::Program& program = *decision_.program;
  const auto cellOf = [&](const std::string& name) {
    const size_t place = places[columnOf(name)];
    return place < row.cells.size() ? row.cells[place] : "";
  };
  const auto fits = [&](const analysis::Layout& layout) {
    return std::all_of(names_.begin() + (isRelative_ ? 1 : 0), names_.end(), [&](const auto& name) {
      return trim(cellOf(name)).empty() || std::ranges::any_of(layout.parts, [&](const auto& part) {
               return headingOf(part.field) == name;
             });
    });
  };
  const auto layout = likely && fits(shape_.layouts.at(*likely))
                          ? shape_.layouts.begin() + *likely
                          : std::ranges::find_if(shape_.layouts, fits);
  if (layout == shape_.layouts.end())
    throw InputError(reader.positionOf(row), "this row fills the fields of two kinds of record");
  analysis::Buffer record{.bytes = layout->blank, .layout = layout - shape_.layouts.begin()};
  if (isRelative_) record.number = parseInteger<uint32_t>(trim(cellOf("$key"))).value_or(0);
  for (const analysis::Part& part : layout->parts) {
    const analysis::Field& field = part.field;
    if (columnOf(headingOf(field)) == names_.size()) continue;
    const std::string cell = cellOf(headingOf(field));
    // An empty cell is spaces, which equal no number.
    std::variant<storage::Bytes, analysis::FieldError> bytes =
        storage::Bytes(field.size, static_cast<char>(program.dialect().codePage.of(' ')));
    if (!trim(cell).empty()) {
      bytes = analysis::encode(
          program, field, valueInCell(program.formats[field.format], cell, reader.separator()));
    }
    if (const auto* error = std::get_if<analysis::FieldError>(&bytes))
      throw InputError(reader.positionOf(row), error->message);
    record.bytes.replace(field.offset, field.size, std::get<storage::Bytes>(bytes));
  }
  return record;
}

}  // namespace cobeq::batch
