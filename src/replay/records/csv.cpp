// CSV as spreadsheets and databases save it.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/results.hpp"
#include "dates.hpp"
#include "records/records.hpp"
#include "records/streams.hpp"

namespace cobeq::replay {
namespace {

const std::filesystem::path& plainCsvFile(const std::filesystem::path& path) {
  if (path != "-" && (!std::filesystem::exists(path) || std::filesystem::is_regular_file(path)))
    return path;
  throw InputError({shownPath(path)}, "CSV is read from a plain file, and this is none",
                   "save it first, or stream JSON Lines");
}

std::vector<std::string> possibleHeadings(const Columns& columns) {
  std::vector<std::string> names = mapped(columns, &Column::name);
  for (const Column& column : columns) {
    names.insert(names.end(), column.synonyms.begin(), column.synonyms.end());
    names.insert(names.end(), column.mapped.begin(), column.mapped.end());
  }
  return names;
}

std::vector<std::string> headingsIn(const CsvReader& reader) {
  std::vector<std::string> names;
  for (const std::string& cell : reader.header().cells) names.emplace_back(trim(cell));
  return names;
}

template <class Visit>
void visitFirstRows(CsvReader& reader, Visit visit) {
  for (size_t count = 0; count < recordsSighted; ++count) {
    const std::optional<CsvRow> row = reader.nextUnchecked();
    if (!row) return;
    if (row->cells.size() >= reader.header().cells.size()) visit(*row);
  }
}

class CsvRecordReader : public RecordReader {
 public:
  CsvRecordReader(const std::filesystem::path& path, const Columns& columns)
      : columns_(columns),
        reader_(plainCsvFile(path), possibleHeadings(columns)),
        places_(place(columns, headingsIn(reader_), reader_.positionOf(reader_.header()))),
        point_(reader_.separator()) {
    description = "CSV";
    const std::vector<std::string>& header = reader_.header().cells;
    isSpaced_ = std::all_of(header.begin() + 1, header.end(),
                            [](const std::string& cell) { return cell.starts_with(' '); });
    CsvReader ahead(path, possibleHeadings(columns));
    visitFirstRows(ahead, [&](const CsvRow& row) {
      for (size_t at = 0; at < columns_.size(); ++at) {
        const std::optional<size_t>& cell = places_[at];
        if (cell && columns_[at].kind == formats::FieldKind::Number && !columns_[at].isSensitive)
          learnPoint(row.cells[*cell], ahead.positionOf(row));
      }
    });
  }

  std::optional<RawRecord> next() override {
    std::optional<CsvRow> row = reader_.nextUnchecked();
    if (!row) return std::nullopt;
    return RawRecord{++count_, std::move(*row)};
  }

  Record decode(RawRecord raw) const override {
    Record record{raw.number, raw.row.line};
    std::string_view field;
    try {
      reader_.check(raw.row);
      const Position position = reader_.positionOf(raw.row);
      record.values.reserve(raw.row.cells.size());
      for (size_t at = 0; at < columns_.size(); ++at) {
        const std::optional<size_t>& cell = places_[at];
        if (!cell) continue;
        field = columns_[at].name;
        if (*cell >= raw.row.cells.size()) throw InputError({}, "the row ends before this column");
        if (isSpaced_ && *cell > 0 && raw.row.cells[*cell].starts_with(' '))
          raw.row.cells[*cell].erase(0, 1);
        addCell(columns_[at], std::move(raw.row.cells[*cell]), position, record.values);
      }
    } catch (const InputError& error) {
      const Diagnostic& first = error.diagnostics().front();
      record.fault = {std::string(field), first.message, first.advice, !field.empty()};
    }
    return record;
  }

 private:
  void learnPoint(const std::string& cell, const Position& position) {
    try {
      point_.learn(cell, position);
    } catch (const InputError& error) {
      if (std::ranges::none_of(columns_, &Column::isSensitive)) throw;
      throw InputError(position, "a number has another decimal point than an earlier one",
                       error.diagnostics().front().advice);
    }
  }

  void addCell(const Column& column, std::string cell, const Position& position,
               formats::Object& values) const {
    const std::string key =
        column.name.substr(column.name.starts_with(outputPrefix) ? outputPrefix.size() : 0);
    const bool isNumber = column.kind == formats::FieldKind::Number;
    if (trim(cell).empty() && (isNumber || key.starts_with('$'))) {
      if (!key.starts_with('$')) values.emplace_back(column.name, formats::Value());
      return;
    }
    if (!column.dateFormat.empty() && isDateOfOtherForm(trim(cell), column.dateFormat)) {
      throw InputError({}, fmt::format("{} is not written as {}", trim(cell), column.dateFormat),
                       "a spreadsheet may have rewritten it: export the column as text");
    }
    values.emplace_back(column.name,
                        target::valueOfCell(key, std::move(cell), isNumber, point_, position));
  }

  Columns columns_;
  CsvReader reader_;
  std::vector<std::optional<size_t>> places_;
  DecimalPoint point_;
  bool isSpaced_ = false;  ///< As the header shows, a space follows each separator.
};

}  // namespace

std::unique_ptr<RecordReader> openCsv(const Reading& reading, const Columns& columns) {
  return std::make_unique<CsvRecordReader>(reading.file.path, columns);
}

std::vector<Sighting> sightingsInCsv(const Reading& reading,
                                     std::span<const std::string> someNames) {
  CsvReader reader(plainCsvFile(reading.file.path), someNames);
  std::vector<Sighting> sightings;
  for (std::string& name : headingsIn(reader)) sightings.push_back({std::move(name)});
  visitFirstRows(reader, [&](const CsvRow& row) {
    for (size_t at = 0; at < sightings.size(); ++at) {
      if (!sightings[at].name.empty()) {
        sightings[at].see(formats::text(row.cells[at]));
      } else if (!trim(row.cells[at]).empty()) {
        throw InputError(reader.positionOf(row),
                         fmt::format("column {} has a value and no heading", at + 1),
                         "give it one in the header row");
      }
    }
  });
  std::erase_if(sightings, [](const Sighting& one) { return one.name.empty(); });
  return sightings;
}

}  // namespace cobeq::replay
