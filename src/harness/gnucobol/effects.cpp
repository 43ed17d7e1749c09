#include "gnucobol/effects.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/latin1.hpp"

namespace cobeq::harness::gnucobol {
namespace {

using formats::Value;

/// A line mixes text, whose bytes depend on the code page, with numbers, whose bytes do not.
bool isSameLine(storage::ByteView expected, storage::ByteView actual,
                const storage::CodePage& codePage) {
  if (expected.size() != actual.size()) return false;
  const storage::Bytes text = storage::toLatin1(codePage, expected);
  for (size_t at = 0; at < actual.size(); ++at) {
    if (actual[at] != expected[at] && actual[at] != text[at]) return false;
  }
  return true;
}

/// Each line in the form that the fixture has for it: trimmed text, or all its bytes.
Value displayOf(const std::vector<storage::Bytes>& lines, const Value* expected,
                const storage::CodePage* codePage) {
  const formats::List* wanted = expected != nullptr ? expected->as<formats::List>() : nullptr;
  formats::List list;
  for (const storage::Bytes& line : lines) {
    const std::optional<storage::Bytes> bytes = wanted != nullptr && list.size() < wanted->size()
                                                    ? bytesOf((*wanted)[list.size()])
                                                    : std::nullopt;
    if (!bytes) {
      list.push_back(formats::text(fromLatin1(trimTrailingSpaces(line))));
    } else {
      const bool isSame = codePage != nullptr && isSameLine(*bytes, line, *codePage);
      list.push_back(formats::hex(isSame ? *bytes : line));
    }
  }
  return {std::move(list)};
}

/// A program that has no statement to write a file, or to make a call, has done so zero times.
void addEmptyLists(formats::Object& answer, const formats::Object& expect) {
  if (formats::find(answer, "$calls") == nullptr)
    answer.emplace_back("$calls", Value{formats::List()});
  const Value* wanted = formats::find(expect, "$written");
  if (wanted == nullptr || wanted->as<formats::Object>() == nullptr) return;
  if (formats::find(answer, "$written") == nullptr) {
    answer.emplace_back("$written", Value{formats::Object()});
  }
  auto& files = std::get<formats::Object>(
      std::ranges::find(answer, "$written", &formats::Object::value_type::first)->second.data);
  for (const auto& [name, records] : *wanted->as<formats::Object>()) {
    if (formats::find(files, name) == nullptr) files.emplace_back(name, Value{formats::List()});
  }
}

}  // namespace

std::variant<formats::Object, std::string> effectsOf(const analysis::Decision& decision,
                                                     const Trial& trial, const Observation& seen) {
  for (const analysis::Change& change : seen.effects.changes) {
    if (decision.ports->files[change.file].output) continue;
    return "it wrote to " + decision.program->files[change.file].name +
           ", which cobeq took for a file that it cannot write";
  }
  if (!seen.effects.calls.empty() && !decision.ports->recordsCalls) {
    return "it made a request, where cobeq found none that it can reach";
  }
  formats::Object answer;
  std::vector<std::string> unset;
  addObserved(decision, seen.effects, answer, unset, &trial.expect, trial.unset);
  formats::removeKey(answer, "$display");
  answer.emplace_back("$display",
                      displayOf(seen.effects.displayed, formats::find(trial.expect, "$display"),
                                trial.lineCodePage));
  if (seen.ending == Ending::Abended) {
    answer.emplace_back("$abend", formats::text(fromLatin1(trimTrailingSpaces(seen.message))));
  } else {
    answer.emplace_back("$returnCode", formats::number(seen.returnCode));
  }
  addEmptyLists(answer, trial.expect);
  std::erase_if(answer, [&](const auto& member) {
    return std::ranges::count(trial.unset, member.first) > 0;
  });
  return answer;
}

}  // namespace cobeq::harness::gnucobol
