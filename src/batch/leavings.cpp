#include "leavings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/records.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/target/leeway.hpp"
#include "encoding.hpp"

namespace cobeq::batch {
namespace {

using analysis::Buffer;
using formats::List;
using formats::Object;
using formats::Value;
using program::Organization;

using Expected = std::vector<std::optional<Buffer>>;

/// Past this, a job has not written what any fixture expects.
constexpr uint64_t largestFile = uint64_t{64} << 20;

Expected expectedRecordsOf(const analysis::Decision& decision, const analysis::Shape& shape,
                           const List& records) {
  return mapped(records, [&](const Value& value) {
    std::optional<Buffer> record = analysis::recordFrom(*decision.program, shape, value);
    const Value* key = value.member("$key");
    if (record && key) record->number = parseInteger<uint64_t>(toJsonLine(*key)).value_or(0);
    return record;
  });
}

/// A keyed file does not show in what order it was written, so each record goes to the place of the
/// expected one with its key. The others fill the gaps.
std::vector<Record> inExpectedOrder(const program::Program& program, const program::File& file,
                                    const Expected& expected, std::vector<Record> records) {
  const auto keyOf = [&](const Buffer& record) {
    if (file.organization == Organization::Relative) return std::to_string(record.number);
    const program::Place& key = program.places[file.keys.front()];
    return record.bytes.substr(std::min<size_t>(key.offset, record.bytes.size()), key.size);
  };
  const auto matches = [&](size_t wanted, size_t got) {
    const std::optional<Buffer>& one = expected[wanted];
    return one && keyOf(*one) == keyOf(records[got].buffer);
  };
  return mapped(target::matchedOrder(expected.size(), records.size(), matches),
                [&](size_t at) { return std::move(records[at]); });
}

std::vector<Record> recordsIn(const analysis::Decision& decision, const PlacedFile& placed,
                              const analysis::Shape& shape, const List& like) {
  const program::File& file = decision.program->files[placed.file->id];
  const bool isKeyed = file.organization == Organization::Relative ||
                       (file.organization == Organization::Indexed && !file.keys.empty());
  const Expected expected = expectedRecordsOf(decision, shape, like);
  const auto likelyAt = [&](size_t at) -> std::optional<uint32_t> {
    if (isKeyed || at >= expected.size()) return std::nullopt;
    return expected[at].value_or(Buffer()).layout;
  };
  std::vector<Record> records;
  RecordReader reader(decision, *placed.file, placed.path);
  while (std::optional<Record> record = reader.next(likelyAt(records.size())))
    records.push_back(*std::move(record));
  return isKeyed ? inExpectedOrder(*decision.program, file, expected, std::move(records)) : records;
}

/// Text in UTF-8, or else in Latin-1. Where a line's bytes are expected, it is taken as bytes.
Value displayIn(const storage::CodePage& codePage, std::string_view output, const List& like) {
  List lines;
  for (const std::string& line : splitLines(output)) {
    const std::string text = convertEncoding(line, "UTF-8", "UTF-8")
                                 .value_or(convertEncoding(line, "LATIN1", "UTF-8").value_or(""));
    const auto wanted = lines.size() < like.size() ? bytesOf(like[lines.size()]) : std::nullopt;
    lines.push_back(
        wanted ? formats::hex(line == *wanted ? line : codePage.encode(text).value_or(line))
               : formats::text(text));
  }
  return {std::move(lines)};
}

/// Nothing has set these in the COBOL's run, so the job may have anything there.
void removeUnset(Object& answer, std::span<const std::string> unset) {
  for (auto& [key, files] : answer) {
    for (auto& [name, records] : std::get<Object>(files.data)) {
      size_t at = 0;
      for (Value& record : std::get<List>(records.data)) {
        const std::string prefix = fmt::format("{}.{}[{}].", key, name, at++);
        auto* fields = std::get_if<Object>(&record.data);
        for (const std::string& path : unset) {
          if (fields && path.starts_with(prefix)) removeKey(*fields, path.substr(prefix.size()));
        }
      }
    }
  }
}

}  // namespace

Object leavingsOf(const analysis::Decision& decision, std::span<const PlacedFile> files,
                  std::string_view output, const formats::Fixture& fixture,
                  target::Normalisations normalisations) {
  analysis::Observed observed{
      .files = Store<program::FileId, std::vector<Buffer>>(decision.program->files.size())};
  for (const PlacedFile& placed : files) {
    const JobFile& file = *placed.file;
    const analysis::FilePort& port = decision.ports->files[file.id];
    if (target::isMasked(normalisations, file.key)) continue;
    if (!std::filesystem::exists(placed.path)) {
      if (!placed.given || port.isUpdated || port.output) continue;
      throw InputError({placed.path.string()}, "it is gone, and the program only reads it");
    }
    const bool isUnchanged = readFile(placed.path, largestFile) == placed.given.value_or("");
    const List& like =
        target::recordsOf(fixture.expect, port.isUpdated ? "$files" : "$written", file.key);
    if (isUnchanged && !port.isUpdated && like.empty()) continue;
    if (!port.isUpdated && !port.output)
      throw InputError({placed.path.string()}, "it has changed, and the program never writes it");
    for (Record& record : recordsIn(decision, placed, *shapeOf(decision, file.id), like)) {
      if (port.isUpdated) {
        observed.files[file.id].push_back(std::move(record.buffer));
      } else {
        observed.changes.push_back(
            {.file = file.id, .record = std::move(record.buffer), .advance = record.advance});
      }
    }
  }
  Object answer;
  std::vector<std::string> unset;
  analysis::addObserved(decision, observed, answer, unset, &fixture.expect, fixture.unset);
  std::erase_if(answer, [](const auto& one) { return !isOneOf(one.first, "$written $files"); });
  removeUnset(answer, fixture.unset);
  answer.emplace_back("$display", displayIn(decision.program->dialect().codePage, output,
                                            memberAs<List>(fixture.expect, "$display")));
  return answer;
}

bool expectsEmptySlot(const analysis::Decision& decision, const JobFile& file,
                      const Object& expect) {
  const analysis::Shape* shape = shapeOf(decision, file.id);
  if (shape == nullptr || file.form.framing == Framing::Csv ||
      decision.program->files[file.id].organization != Organization::Relative)
    return false;
  const List& records = target::recordsOf(
      expect, decision.ports->files[file.id].isUpdated ? "$files" : "$written", file.key);
  return std::ranges::any_of(expectedRecordsOf(decision, *shape, records), [](const auto& record) {
    return record && looksLikeEmptySlot(record->bytes);
  });
}

}  // namespace cobeq::batch
