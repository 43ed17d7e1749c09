#include "records/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "records/streams.hpp"

namespace cobeq::replay {
namespace {

constexpr std::array<std::string_view, 5> framingNames{"jsonl", "csv", "fixed", "rdw", "lines"};

std::string formatByName(const RecordedFile& file) {
  const std::string ending = lowerCase(file.path.extension().string());
  if (ending == ".jsonl" || ending == ".ndjson" || ending == ".json") return "jsonl";
  if (ending == ".csv" || ending == ".tsv") return "csv";
  if (ending == ".xlsx" || ending == ".xls" || ending == ".ods")
    throw InputError({file.path.string()}, "this is a workbook", "save its sheet as CSV UTF-8");
  if (file.layout) return ending == ".txt" ? "lines" : "fixed";
  if (file.path == "-" || file.path == "/dev/stdin") return "jsonl";
  throw InputError({file.path.string()}, "the file's name does not tell its format",
                   fmt::format("give {} jsonl or csv, or --layout with the copybook of its records",
                               file.formatOption));
}

storage::CodePage codePageOf(const RecordedFile& file, const RecordLayout& layout, Framing framing,
                             const std::string& encoding) {
  const storage::CodePage& own = layout.program->dialect().codePage;
  if (encoding == "ascii" || (encoding.empty() && framing == Framing::Lines))
    return storage::gnuCobolDialect().codePage;
  if (encoding.empty() || (encoding == "ebcdic" && own.isEbcdic)) return own;
  const auto page = storage::findCodePage(encoding == "ebcdic" ? "037" : encoding);
  if (page && (framing != Framing::Lines || !page->isEbcdic)) return *page;
  throw InputError({}, fmt::format("{} cannot be `{}`", file.formatOption, file.format),
                   "the encoding is ascii, ebcdic or a code page such as 1047; lines are ascii");
}

}  // namespace

void Sighting::see(const formats::Value& value) {
  const auto* number = value.as<formats::Number>();
  const std::string* text = spellingOf(value);
  if (text == nullptr && value.as<std::monostate>() == nullptr) form = Form::Text;
  if (text == nullptr || trim(*text).empty() || form == Form::Text) return;
  auto parsed = numberInCell(*text, '.');
  if (!parsed) parsed = numberInCell(*text, ',');
  const bool hasPoint = text->find_first_of(".,") != std::string::npos;
  // A leading zero or a letter is that of a code, in which each character counts.
  const std::string_view digits = trim(*text);
  const bool isCode = number == nullptr && !hasPoint &&
                      (digits.find_first_of("eE") != std::string::npos ||
                       (digits.size() > 1 && digits.front() == '0'));
  if (!parsed || isCode) {
    form = Form::Text;
  } else if (hasPoint || number != nullptr) {
    form = Form::Number;
    hasDecimals = hasDecimals || hasPoint;
  }
}

std::vector<std::optional<size_t>> RecordReader::place(const Columns& columns,
                                                       std::span<const std::string> names,
                                                       const Position& position) {
  std::vector<std::optional<size_t>> places = ColumnIndex(columns).match(names, position);
  std::vector<bool> isUsed(names.size());
  std::vector<std::string>& found = headings.emplace();
  for (const std::optional<size_t>& at : places) {
    found.push_back(at ? names[*at] : "");
    if (at) isUsed[*at] = true;
  }
  for (size_t at = 0; at < names.size(); ++at) {
    if (!isUsed[at] && !names[at].empty()) unused.push_back(names[at]);
  }
  return places;
}

Reading readingOf(const RecordedFile& file) {
  const std::string format = file.format.empty() ? formatByName(file) : lowerCase(file.format);
  const size_t colon = std::min(format.find(':'), format.size());
  const auto* const found = std::ranges::find(framingNames, format.substr(0, colon));
  Reading reading{file, static_cast<Framing>(found - framingNames.begin())};
  if (found == framingNames.end() || (!reading.isLaidOut() && colon < format.size())) {
    throw InputError(
        {}, fmt::format("{} cannot be `{}`", file.formatOption, file.format),
        "use jsonl or csv, or else fixed, rdw or lines, as in fixed:ascii or rdw:1047");
  }
  if (!reading.isLaidOut()) return reading;
  if (!file.layout) {
    throw InputError({shownPath(file.path)}, "records of this format need a layout",
                     "give --layout with their copybook");
  }
  reading.codePage = codePageOf(file, *file.layout, reading.framing,
                                format.substr(std::min(colon + 1, format.size())));
  return reading;
}

std::unique_ptr<RecordReader> openRecords(const Reading& reading, const Columns& columns) {
  std::unique_ptr<RecordReader> reader = reading.file.layout && reading.isLaidOut()
                                             ? openLaidOut(reading, *reading.file.layout, columns)
                                         : reading.framing == Framing::Csv
                                             ? openCsv(reading, columns)
                                             : openJsonLines(reading, columns);
  reader->name = shownPath(reading.file.path);
  reader->description = fmt::format("{} ({})", reader->name, reader->description);
  return reader;
}

std::vector<Sighting> sightingsIn(const Reading& reading, std::span<const std::string> someNames) {
  if (reading.file.layout && reading.isLaidOut()) return sightingsInLayout(*reading.file.layout);
  if (std::filesystem::exists(reading.file.path) &&
      !std::filesystem::is_regular_file(reading.file.path))
    throw InputError({reading.file.path.string()}, "this is no plain file, and it is read twice",
                     "save it first");
  return reading.framing == Framing::Csv ? sightingsInCsv(reading, someNames)
                                         : sightingsInJsonLines(reading);
}

Diagnostic diagnosticOf(const RecordReader& reader, const Record& record, const Fault& fault,
                        const Secrecy& secrecy) {
  // Any field may hold a copy of a sensitive one.
  const bool isSecret = !secrecy.isEmpty() && fault.mayQuote;
  return {Severity::Error,
          {reader.name, record.line},
          fmt::format(
              "record {}: {}{}", record.number, fault.field.empty() ? "" : fault.field + ": ",
              isSecret ? "it is refused, and not shown since it may be sensitive" : fault.message),
          fault.advice};
}

std::string firstFewOf(const std::vector<std::string>& names) { return fewOf(names, 12); }

}  // namespace cobeq::replay
