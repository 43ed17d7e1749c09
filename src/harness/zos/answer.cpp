#include "zos/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/target/compare.hpp"
#include "zos/cards.hpp"
#include "zos/jobs.hpp"

namespace cobeq::harness::zos {
namespace {

constexpr size_t straysShown = 10;

bool isRuntimeMessage(const std::string& line) {
  static const std::regex message(" *(CEE|IGZ)[0-9]{4}[IWESC] .*");
  return std::regex_match(line, message);
}

std::optional<storage::Bytes> bytesAt(const Witness& witness, storage::Bytes Block::*side,
                                      uint32_t place, uint32_t size) {
  storage::Bytes bytes;
  while (bytes.size() < size) {
    const uint32_t at = place + bytes.size();
    const auto block = witness.blocks.find(at / blockSize);
    if (block == witness.blocks.end()) return std::nullopt;
    bytes += (block->second.*side).substr(at % blockSize, size - bytes.size());
  }
  return bytes;
}

/// The elementary item of the region's first record that holds the byte, with its subscripts.
std::optional<program::Reference> itemAt(const program::Program& program, program::RegionId region,
                                         uint32_t offset) {
  program::Reference found;
  uint32_t shift = 0;
  for (const auto* items = &program.regions[region].records; !items->empty();) {
    const auto holder = std::ranges::find_if(*items, [&](program::ItemId id) {
      const program::Item& item = program.items[id];
      return offset >= item.offset + shift &&
             offset - item.offset - shift < item.size * (item.occurs ? item.occurs->maximum : 1);
    });
    if (holder == items->end()) return std::nullopt;
    const program::Item& item = program.items[*holder];
    if (item.occurs) {
      found.subscripts.push_back((offset - item.offset - shift) / item.size + 1);
      shift += (found.subscripts.back() - 1) * item.size;
    }
    found.item = *holder;
    items = &item.children;
  }
  return found;
}

/// GnuCOBOL puts the sign of a zoned number that it reads back in its preferred form.
bool isRespelled(char before, char after) {
  constexpr std::string_view plus = "{ABCDEFGHI";
  return before >= '0' && before <= '9' ? after == plus[before - '0']
                                        : before == ' ' && (after == '{' || after == '+');
}

void addStray(Answer& answer, const Bench& bench, uint32_t place, char before, char after,
              const char* note) {
  const program::Program& program = bench.program;
  std::string key = "a byte between the records";
  for (const Area& area : bench.plan.areas) {
    if (place < area.place || place - area.place >= area.size) continue;
    const uint32_t offset = place - area.place + area.start;
    key = fmt::format("{}({}:1)", program.regions[area.region].name, offset + 1);
    if (offset >= program.regions[area.region].size) note = "it lies past the end of the record";
    const std::optional<program::Reference> found = itemAt(program, area.region, offset);
    if (!found || !found->item) continue;
    if (program.formats[program.items[found->item].format].usage == storage::Usage::Pointer) return;
    key += ", in " + referenceText(program, found->item, found->subscripts);
  }
  if (answer.strays.size() == straysShown) return;
  answer.strays.push_back({key, formats::hex({&before, 1}), formats::hex({&after, 1}), note});
}

/// For each byte of the image: the fixture does not say that it stays as it is.
std::vector<bool> changeableBytes(const Bench& bench, const Case& one) {
  std::vector<bool> isChangeable(bench.plan.imageSize);
  const auto allow = [&](program::RegionId region, uint32_t offset, uint32_t size) {
    const auto area = std::ranges::find(bench.plan.areas, region, &Area::region);
    if (area == bench.plan.areas.end()) return;
    const uint32_t end = std::min(offset + size, area->start + area->size);
    for (uint32_t at = std::max(offset, area->start); at < end; ++at) {
      isChangeable[area->place + at - area->start] = true;
    }
  };
  const auto allowKey = [&](const std::string& key) {
    const auto field = key.starts_with('$') ? std::nullopt : bench.fieldOf(key);
    if (field) allow(field->region, field->offset, field->size);
  };
  for (const auto& [key, value] : one.expect) allowKey(key);
  for (const std::string& key : one.unset) allowKey(key);
  const analysis::Interface& interface = bench.decision.interface;
  for (const auto& range : interface.scratch) allow(range.region, range.offset, range.size);
  for (const Area& area : bench.plan.areas) {
    if (std::ranges::count(interface.visible, area.region) == 0) {
      allow(area.region, 0, bench.program.regions[area.region].size);
    }
  }
  return isChangeable;
}

void addStrays(Answer& answer, const Bench& bench, const Case& one, const Witness& witness) {
  std::map<uint32_t, char> loaded;
  for (const auto* patches : {&bench.common, &one.patches}) {
    for (const Patch& patch : *patches) {
      const uint32_t end = patch.place + patch.bytes.size();
      for (auto block = witness.blocks.lower_bound(patch.place / blockSize);
           block != witness.blocks.end() && block->first * blockSize < end; ++block) {
        const uint32_t start = block->first * blockSize;
        for (uint32_t at = std::max(start, patch.place); at < std::min(start + blockSize, end);
             ++at) {
          loaded[at] = patch.bytes[at - patch.place];
        }
      }
    }
  }
  const std::vector<bool> isChangeable = changeableBytes(bench, one);
  for (const auto& [number, block] : witness.blocks) {
    for (uint32_t at = 0; at < blockSize; ++at) {
      const uint32_t place = number * blockSize + at;
      const char before = block.before[at];
      const char after = block.after[at];
      if (const auto input = loaded.find(place); input != loaded.end() && input->second != before) {
        addStray(answer, bench, place, input->second, before, "that is before the call");
      } else if (before != after && !isChangeable[place] &&
                 !(bench.subject.isRehearsal() && isRespelled(before, after))) {
        addStray(answer, bench, place, before, after,
                 "`expect` does not list it, so it must not change");
      }
    }
  }
}

void addFields(Answer& answer, const Bench& bench, const Witness& witness,
               const formats::Object& like) {
  for (const auto& [key, value] : like) {
    const auto field = key.starts_with('$') ? std::nullopt : bench.fieldOf(key);
    if (!field) continue;
    const auto place = bench.plan.placeOf(field->region, field->offset, field->size);
    const auto bytes = place ? bytesAt(witness, &Block::after, *place, field->size) : std::nullopt;
    if (!bytes) continue;
    answer.values.emplace_back(
        key, rawBytesOf(value) ? formats::hex(*bytes) : decode(bench.program, *field, *bytes));
  }
}

/// A keyed file gives its records in the order of their keys, whatever order they were written in.
void putInOrder(formats::List& records, const formats::List& like) {
  for (size_t at = 0; at < std::min(records.size(), like.size()); ++at) {
    const auto same = std::find_if(records.begin() + at, records.end(), [&](const auto& record) {
      return target::compare({{"$files", like[at]}}, {{"$files", record}}, {}).empty();
    });
    if (same != records.end()) std::iter_swap(records.begin() + at, same);
  }
}

void addFiles(Answer& answer, const Bench& bench, const Case& one, const Witness& witness,
              const formats::Object& like) {
  const bool abends = !abendOf(witness).empty();
  analysis::Observed observed{.files = decltype(observed.files)(bench.program.files.size())};
  std::set<std::string> unordered;
  for (const auto& [slot, records] : witness.files) {
    const DataSet& dataSet = bench.plan.dataSets[slot];
    const program::File& file = bench.program.files[dataSet.file];
    if (bench.decision.ports->files[dataSet.file].isUpdated) {
      if (!abends) observed.files[dataSet.file] = records;
      continue;
    }
    const bool isAsStaged = std::ranges::equal(records, one.files[dataSet.file], {},
                                               &analysis::Buffer::bytes, &analysis::Buffer::bytes);
    if (isAsStaged && entriesAt(membersAt(like, "$written"), file.name).empty()) continue;
    for (const analysis::Buffer& record : records) {
      observed.changes.push_back({.file = dataSet.file, .record = record});
    }
    if (dataSet.isVsam() && file.access != program::Access::Sequential) unordered.insert(file.name);
  }
  formats::Object effects;
  std::vector<std::string> unset;
  addObserved(bench.decision, observed, effects, unset, &like, one.unset);
  for (auto& [key, value] : effects) {
    auto* files = std::get_if<formats::Object>(&value.data);
    if (files == nullptr || (key != "$written" && (key != "$files" || abends))) continue;
    for (auto& [name, records] : *files) {
      auto* list = std::get_if<formats::List>(&records.data);
      if (list == nullptr || list->size() < 2 || !unordered.contains(name)) continue;
      putInOrder(*list, entriesAt(membersAt(like, key), name));
      answer.caveats.push_back(name + " is compared by its records, not by their order");
    }
    answer.values.emplace_back(key, std::move(value));
  }
}

/// The log has a line in pieces, and does not show how many spaces it ends in.
void addDisplay(Answer& answer, const Bench& bench, const Witness& witness,
                const formats::Object& like) {
  const auto giveUp = [&](std::string_view why) {
    answer.unseen.insert("$display");
    answer.caveats.push_back(fmt::format("displayed lines are not compared, since {}", why));
  };
  if (!witness.log) return giveUp("the log lacks the fixture");
  const formats::List& expected = entriesAt(like, "$display");
  const auto textOf = [&](size_t at) {
    const auto* text = at < expected.size() ? expected[at].as<std::string>() : nullptr;
    return text != nullptr ? std::string(trimTrailingSpaces(*text)) : std::string();
  };
  const std::vector<std::string>& log = *witness.log;
  formats::List lines;
  for (size_t at = 0; at < log.size();) {
    const std::string wanted = textOf(lines.size());
    if (isRuntimeMessage(log[at]) && log[at] != wanted) {
      if (abendOf(witness).empty()) return giveUp("run-time messages are among them");
      break;
    }
    if (log[at].empty() && !lines.empty() && (lines.size() >= expected.size() || !wanted.empty())) {
      answer.caveats.emplace_back("blank displayed lines are not compared");
      ++at;
      continue;
    }
    const size_t size = bench.codePage.encode(wanted).value_or("").size();
    storage::Bytes line;
    while (at < log.size() && (line.empty() || line.size() < size)) {
      storage::Bytes piece = bench.codePage.encode(log[at++]).value_or("");
      piece.resize(logLineSize, bench.codePage.of(' '));
      line += piece;
    }
    lines.push_back(formats::text(std::string(trimTrailingSpaces(bench.codePage.decode(line)))));
  }
  answer.values.emplace_back("$display", formats::Value{std::move(lines)});
}

/// JCL can only be asked whether a step has ended with a certain code.
void addStepCode(Answer& answer, const Bench& bench, const Witness& witness,
                 const formats::Object& like) {
  const int wanted = stepCodeOf(like);
  const formats::Value* expected = formats::find(like, "$returnCode");
  for (const std::string& note : witness.notes) {
    if (!note.starts_with("RC=")) continue;
    const long code = std::strtol(note.c_str() + 3, nullptr, 10);
    const bool isSame = code == (bench.subject.isRehearsal() ? wanted % 256 : wanted);
    answer.values.emplace_back("$returnCode",
                               isSame && expected != nullptr ? *expected : formats::number(code));
    return;
  }
  if (scheduleOf(bench).stepCodes.contains(wanted)) {
    answer.values.emplace_back("$returnCode", formats::text("another, which the job's log has"));
  } else {
    answer.unseen.insert("$returnCode");
    answer.doubt = "the job does not ask for its return code";
  }
}

}  // namespace

std::string abendOf(const Witness& witness) {
  if (witness.returnCode || std::ranges::count(witness.notes, "ABEND") == 0) return {};
  for (const std::string& note : witness.notes) {
    if (note != "ABEND") return note;
  }
  static const std::regex user("CEE3250C .* abend +([US]) ?([0-9A-F]{3,4})");
  static const std::regex system("CEE32[0-9]{2}S .*Completion Code=([0-9A-F]{3})");
  for (const std::string& line : witness.log.value_or(std::vector<std::string>())) {
    std::smatch match;
    if (std::regex_search(line, match, user)) return match.str(1) + match.str(2);
    if (std::regex_search(line, match, system)) return "S" + match.str(1);
  }
  return "?";
}

std::string siteFaultOf(const Witness& witness) {
  if (!witness.fault.empty()) return "the driver could not run it: " + witness.fault;
  if (witness.returnCode) return {};
  if (witness.notes.empty()) return "the job ended while it ran, as when it is cancelled";
  for (const std::string& line : witness.log.value_or(std::vector<std::string>())) {
    if (trim(line).starts_with("CEE3501S")) return "a module that it calls is in no library";
  }
  static const std::regex lack("S(.37|[12]22|722|806|80A|878|913)");
  const std::string abend = abendOf(witness);
  if (!std::regex_match(abend, lack)) return {};
  return fmt::format("its step ended with {}, which is not the program's doing", abend);
}

Answer answerOf(const Bench& bench, const Case& one, const Witness& witness,
                const formats::Object& like) {
  Answer answer;
  const std::string abend = abendOf(witness);
  if (witness.returnCode) {
    addFields(answer, bench, witness, like);
    answer.values.emplace_back("$returnCode", formats::number(*witness.returnCode));
    if (formats::find(like, "$abend") == nullptr) addStrays(answer, bench, one, witness);
  } else if (abend.empty()) {
    addStepCode(answer, bench, witness, like);
  } else {
    answer.values.emplace_back("$abend", formats::text(abend));
  }
  addFiles(answer, bench, one, witness, like);
  addDisplay(answer, bench, witness, like);
  return answer;
}

}  // namespace cobeq::harness::zos
