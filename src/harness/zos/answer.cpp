#include "zos/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "cobeq/base/text.hpp"
#include "zos/cards.hpp"
#include "zos/jobs.hpp"

namespace cobeq::harness::zos {
namespace {

bool isRuntimeMessage(const std::string& line) {
  static const std::regex message(" *(CEE|IGZ)[0-9]{4}[IWESC] .*");
  return std::regex_match(line, message);
}

/// Joins the blocks that lie side by side. Returns the changes in what pads an area's last block.
std::vector<formats::Difference> addExtents(std::vector<Extent>& extents, const Bench& bench,
                                            const Witness& witness) {
  std::vector<formats::Difference> strays;
  for (const Area& area : bench.areas.all) {
    for (auto next = witness.blocks.lower_bound(area.place / blockSize);
         next != witness.blocks.end() && next->first * blockSize < area.place + area.size; ++next) {
      const auto& [before, after] = next->second;
      const uint32_t at = next->first * blockSize - area.place;
      const uint32_t size = std::min(blockSize, area.size - at);
      if (extents.empty() || extents.back().region != area.region ||
          extents.back().offset + extents.back().after.size() != area.start + at) {
        extents.push_back({area.region, area.start + at});
      }
      extents.back().before.append(before, 0, size);
      extents.back().after.append(after, 0, size);
      if (before.substr(size) == after.substr(size)) continue;
      strays.push_back({"the bytes between the records", formats::hex(before.substr(size)),
                        formats::hex(after.substr(size))});
    }
  }
  return strays;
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

void addFiles(Observation& seen, const Bench& bench, const Case& one, const Witness& witness,
              const formats::Object& like) {
  if (!seen.abend) seen.effects.files = decltype(seen.effects.files)(bench.program.files.size());
  for (const auto& [slot, records] : witness.files) {
    const program::FileId file = bench.plan.dataSets[slot].file;
    if (bench.decision.ports->files[file].isUpdated) {
      if (!seen.abend) seen.effects.files[file] = records;
      continue;
    }
    const bool isAsStaged = std::ranges::equal(records, one.calls.back().staged.files[file], {},
                                               &analysis::Buffer::bytes, &analysis::Buffer::bytes);
    const std::string& name = bench.program.files[file].name;
    if (isAsStaged && target::recordsOf(like, "$written", name).empty()) continue;
    for (const analysis::Buffer& record : records) {
      seen.effects.changes.push_back({.file = file, .record = record});
    }
  }
}

void orderKeyedFiles(PartialAnswer& answer, const Bench& bench, const formats::Object& like) {
  std::set<std::string> keyed;
  for (const DataSet& dataSet : bench.plan.dataSets) {
    const program::File& file = bench.program.files[dataSet.file];
    if (dataSet.isVsam() && file.access != program::Access::Sequential &&
        !bench.decision.ports->files[dataSet.file].isUpdated) {
      keyed.insert(file.name);
    }
  }
  for (auto& [key, value] : answer.effects) {
    if (key != "$written") continue;
    for (auto& [name, records] : std::get<formats::Object>(value.data)) {
      auto& list = std::get<formats::List>(records.data);
      if (list.size() < 2 || !keyed.contains(name)) continue;
      putInOrder(list, target::recordsOf(like, key, name));
      answer.caveats.push_back(name + " is compared by its records, not by their order");
    }
  }
}

/// The log has a line in pieces, and does not show how many spaces it ends in.
std::vector<storage::Bytes> linesOf(PartialAnswer& answer, const Bench& bench,
                                    const Witness& witness, const formats::Object& like) {
  const auto giveUp = [&](std::string_view why) {
    answer.unseen.insert("$display");
    answer.caveats.push_back(fmt::format("displayed lines are not compared, since {}", why));
    return std::vector<storage::Bytes>();
  };
  if (!witness.log) return giveUp("the log lacks the fixture");
  const formats::List& expected = memberAs<formats::List>(like, "$display");
  const auto textOf = [&](size_t at) {
    const auto* text = at < expected.size() ? expected[at].as<std::string>() : nullptr;
    return text != nullptr ? std::string(trimTrailingSpaces(*text)) : std::string();
  };
  const std::vector<std::string>& log = *witness.log;
  std::vector<storage::Bytes> lines;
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
    lines.push_back(std::move(line));
  }
  return lines;
}

/// JCL can only be asked whether a step has ended with a certain code.
std::optional<formats::Value> stepCodeIn(PartialAnswer& answer, const Bench& bench,
                                         const Witness& witness, const formats::Object& like) {
  const int wanted = stepCodeOf(like);
  const formats::Value* expected = formats::find(like, "$returnCode");
  for (const std::string& note : witness.notes) {
    if (!note.starts_with("RC=")) continue;
    const long code = std::strtol(note.c_str() + 3, nullptr, 10);
    const bool isSame = code == (bench.subject.isRehearsal() ? wanted % 256 : wanted);
    return isSame && expected != nullptr ? *expected : formats::number(code);
  }
  if (scheduleOf(bench).stepCodes.contains(wanted)) {
    return formats::text("another, which the job's log has");
  }
  answer.unseen.insert("$returnCode");
  answer.doubt = "the job does not ask for its return code";
  return std::nullopt;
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

PartialAnswer partialAnswerOf(const Bench& bench, const Judge& judge, const Case& one,
                              const Witness& witness, const formats::Object& like) {
  PartialAnswer answer;
  Observation seen;
  std::vector<formats::Difference> damage;
  if (witness.returnCode) {
    seen.returnCode = formats::number(*witness.returnCode);
    damage = addExtents(seen.extents, bench, witness);
    std::vector<analysis::Assignment> inputs = bench.common;
    std::ranges::copy(one.calls.back().assignments, std::back_inserter(inputs));
    std::ranges::move(lostInputsOf(bench.program, inputs, seen.extents),
                      std::back_inserter(damage));
  } else if (std::string abend = abendOf(witness); !abend.empty()) {
    seen.abend = std::move(abend);
  } else {
    seen.returnCode = stepCodeIn(answer, bench, witness, like);
  }
  addFiles(seen, bench, one, witness, like);
  seen.effects.displayed = linesOf(answer, bench, witness, like);
  static_cast<Answer&>(answer) = judge.answerOf(one, seen, like);
  std::ranges::move(damage, std::back_inserter(answer.strays));
  orderKeyedFiles(answer, bench, like);
  return answer;
}

}  // namespace cobeq::harness::zos
