#include "exchange.hpp"

#include <algorithm>
#include <cstring>

#include "cobeq/base/files.hpp"
#include "cobeq/base/process.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::legacy {
namespace {

using decision::Assignment;

/// What a margin holds: neither a space nor a digit, nor a valid byte of a packed number.
constexpr char marginByte = '\xEE';

enum class Event : uint8_t { DisplayPart, DisplayLine, Record, NewFile };

class Writer {
 public:
  void number(size_t value) {
    const auto word = static_cast<uint32_t>(value);
    bytes_.append(reinterpret_cast<const char*>(&word), sizeof word);
  }
  void text(std::string_view value) {
    number(value.size());
    bytes_.append(value).push_back('\0');
  }
  const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
};

/// The program shares memory with the driver and may have overwritten anything in it.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool atEnd() const { return rest_.empty(); }
  uint32_t number() {
    uint32_t word = 0;
    std::memcpy(&word, take(sizeof word).data(), sizeof word);
    return word;
  }
  std::string_view text() { return take(number()); }

 private:
  std::string_view take(size_t size) {
    if (size > rest_.size()) {
      throw InputError({}, "the legacy program overwrote the driver's record of its run",
                       "look for a subscript or pointer that leaves its record");
    }
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

std::string encoded(const Areas& areas, std::span<const Assignment> assignments) {
  Writer list;
  size_t count = 0;
  for (const Assignment& assignment : assignments) {
    const std::optional<uint32_t> area = areas.holding(assignment);
    if (!area) continue;
    ++count;
    list.number(*area);
    list.number(assignment.offset);
    list.text(assignment.bytes);
  }
  Writer head;
  head.number(count);
  return head.bytes() + list.bytes();
}

/// What every fixture starts with. In the program's own storage, only the interface is touched, so
/// that each VALUE is the compiler's.
std::vector<Assignment> commonAssignments(const decision::Decision& decision, const Areas& areas) {
  std::map<program::RegionId, storage::ByteView> blank;
  for (const decision::RegionImage& image : decision.blank) blank[image.region] = image.bytes;
  std::vector<Assignment> assignments;
  for (const Area& area : areas.all) {
    if (area.kind != AreaKind::Parameter && area.kind != AreaKind::Bound) continue;
    storage::Bytes bytes(blank[area.region]);
    bytes.resize(decision.program->regions[area.region].size, ' ');
    bytes.resize(area.size, marginByte);
    assignments.push_back({area.region, 0, std::move(bytes)});
  }
  for (const auto* fields : {&decision.interface.inputs, &decision.interface.outputs}) {
    for (const decision::Field& field : *fields) {
      const storage::ByteView image = blank[field.region];
      if (field.offset + field.size > image.size()) continue;
      assignments.push_back(
          {field.region, field.offset, storage::Bytes(image.substr(field.offset, field.size))});
    }
  }
  return assignments;
}

/// As cobc spells it in its call of cob_external_addr.
std::string externalName(const program::Program& program, const Area& area) {
  if (area.kind != AreaKind::External) return "";
  std::string name = program.regions[area.region].name;
  std::ranges::replace(name, '-', '_');
  return name;
}

std::string requestsOf(const Batch& batch) {
  const program::Program& program = *batch.decision.program;
  Writer out;
  out.text(toLatin1(upperCase(batch.areas.entry->name)));
  out.number(batch.processorSeconds);
  out.number(probeCount(program));
  out.number(batch.areas.loadsItself ? 1 : 0);
  out.number(batch.callees.size());
  for (const Callee& callee : batch.callees) {
    out.text(callee.calledAs);
    out.text(callee.program);
  }
  out.number(batch.areas.all.size());
  for (const Area& area : batch.areas.all) {
    out.number(area.size);
    out.text(externalName(program, area));
  }
  out.number(batch.areas.parameters.size());
  for (const uint32_t parameter : batch.areas.parameters) out.number(parameter);
  out.text(encoded(batch.areas, commonAssignments(batch.decision, batch.areas)));
  out.number(batch.inputs.size());
  for (const Input* input : batch.inputs) {
    out.text(input->clock);
    out.text(encoded(batch.areas, input->assignments));
  }
  return out.bytes();
}

void applyChanges(Reader& in, storage::Bytes& image) {
  for (std::string_view bytes = in.text(); !bytes.empty(); bytes = in.text()) {
    image.replace(in.number(), bytes.size(), bytes);
  }
}

std::vector<storage::ByteView> split(const Areas& areas, storage::ByteView image) {
  std::vector<storage::ByteView> parts;
  for (const Area& area : areas.all) {
    parts.push_back(image.substr(0, area.size));
    image.remove_prefix(area.size);
  }
  return parts;
}

void readEvents(Reader events, Observation& seen) {
  bool lineIsOpen = false;
  while (!events.atEnd()) {
    const std::string_view code = events.text();
    const std::string_view name = events.text();
    const std::string_view bytes = events.text();
    const auto event = static_cast<Event>(code.empty() ? 0 : code.front());
    if (event == Event::Record) {
      seen.written[upperCase(name)].emplace_back(bytes);
    } else if (event == Event::NewFile) {
      seen.written.erase(upperCase(name));
    } else {
      if (!lineIsOpen) seen.displayed.emplace_back();
      seen.displayed.back() += bytes;
      lineIsOpen = event == Event::DisplayPart;
    }
  }
}

void runDriver(const Batch& batch) {
  writeFile(batch.folder / "requests", requestsOf(batch));
  // The driver limits each fixture by itself.
  const ProcessResult result = runProcess(
      {{std::filesystem::absolute(batch.program).string()}, batch.folder}, std::chrono::hours(240));
  if (result.end.succeeded()) return;
  throw InputError({}, "the legacy driver " + describe(result.end) + "\n" + result.errors,
                   "check that programs may run in the temporary folder and that it has room, or "
                   "set TMPDIR to another");
}

}  // namespace

void run(const Batch& batch, const std::function<void(size_t, const Observation&)>& observe) {
  runDriver(batch);
  const std::string answers = readFile(batch.folder / "answers");
  std::filesystem::remove_all(batch.folder);
  size_t imageSize = 0;
  for (const Area& area : batch.areas.all) imageSize += area.size;
  // Each image is sent as its changes from the one before it.
  storage::Bytes before;
  storage::Bytes after(imageSize, '\0');
  Reader in(answers);
  for (size_t index = 0; index < batch.inputs.size(); ++index) {
    Observation seen;
    seen.ending = static_cast<Ending>(in.number());
    seen.returnCode = static_cast<int32_t>(in.number());
    seen.message = in.text();
    if (seen.hasAnswered()) {
      applyChanges(in, after);
      before = after;
      applyChanges(in, after);
      seen.before = split(batch.areas, before);
      seen.after = split(batch.areas, after);
      readEvents(Reader(in.text()), seen);
      for (uint32_t count = in.number(); count != 0; count = in.number()) {
        seen.probes[in.number()] = count;
      }
    }
    observe(index, seen);
  }
}

}  // namespace cobeq::legacy
