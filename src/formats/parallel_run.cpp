// The file of one replay or reconciliation.
#include "cobeq/formats/parallel_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <functional>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/formats/seals.hpp"
#include "json/document.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 10> groupKindNames{
    "value",     "superseded", "missing",   "extra",      "duplicate",
    "no-answer", "model",      "no-result", "bad-record", "decided"};
constexpr std::string_view parallelEnding = ".parallel.json";

bool isLabel(std::string_view label) {
  return !label.empty() && label.size() <= 40 && std::ranges::all_of(label, [](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) || c == '-' || c == '_';
  });
}

/// Traffic can outgrow the counts of the other files.
uint64_t largeCountIn(const Record& record, std::string_view key) {
  const Value* value = record.find(key);
  uint64_t count = 0;
  if (const Number* digits = value != nullptr ? value->as<Number>() : nullptr)
    std::from_chars(digits->text.data(), digits->text.data() + digits->text.size(), count);
  return count;
}

Object objectOfTexts(const NamedTexts& texts) {
  Members members;
  for (const auto& [name, words] : texts) members.add(name, words);
  return members.take();
}

template <class Read>
auto namedValuesIn(const Record& record, std::string_view key, Read read) {
  std::vector<std::pair<std::string, decltype(read(record, key))>> all;
  if (const Value* value = record.find(key)) {
    const Record own = record.child(*value);
    for (const auto& member : own.members())
      all.emplace_back(member.first, read(own, member.first));
  }
  return all;
}

NamedTexts namedTextsIn(const Record& record, std::string_view key) {
  return namedValuesIn(record, key,
                       [](const Record& own, std::string_view name) { return own.text(name); });
}

GroupExample readGroupExample(const Record& record) {
  const auto valueOf = [&](std::string_view key) {
    const Value* value = record.find(key);
    return value != nullptr ? std::optional(*value) : std::nullopt;
  };
  return {largeCountIn(record, "record"), record.object("given"), valueOf("expected"),
          valueOf("actual"), record.text("note")};
}

DifferenceGroup readDifferenceGroup(const Record& record) {
  return {record.text("id"),
          static_cast<GroupKind>(record.choice("kind", groupKindNames)),
          record.text("rule"),
          record.text("field"),
          largeCountIn(record, "count"),
          record.text("total"),
          record.text("gross"),
          record.each("examples", readGroupExample)};
}

Object writeRuleHits(const RuleHits& one) {
  return Members()
      .add("rule", one.rule)
      .add("hits", one.hits)
      .addIfAny("fixture", one.fixture)
      .addIfAny("reason", one.reason)
      .take();
}

RuleHits readRuleHits(const Record& record) {
  return {record.text("rule"), largeCountIn(record, "hits"), record.text("fixture"),
          record.text("reason")};
}

Object writeMissedSide(const MissedSide& one) {
  return Members().add("side", one.side).add("text", one.text).add("fixture", one.fixture).take();
}

MissedSide readMissedSide(const Record& record) {
  return {record.text("side"), record.text("text"), record.text("fixture")};
}

Object writeDateRange(const DateRange& one) {
  return Members()
      .add("field", one.field)
      .addIfAny("first", one.first)
      .addIfAny("last", one.last)
      .add("invalid", one.invalid)
      .add("atMonthEnd", one.atMonthEnd)
      .add("isBusinessDate", one.isBusinessDate)
      .take();
}

DateRange readDateRange(const Record& record) {
  return {record.text("field"),
          record.text("first"),
          record.text("last"),
          largeCountIn(record, "invalid"),
          largeCountIn(record, "atMonthEnd"),
          record.flag("isBusinessDate")};
}

Object writeAmendmentEffect(const AmendmentEffect& one) {
  return Members()
      .add("entries", one.entries)
      .add("records", one.records)
      .add("totals", objectOfTexts(one.totals))
      .take();
}

AmendmentEffect readAmendmentEffect(const Record& record) {
  return {record.counts("entries"), largeCountIn(record, "records"),
          namedTextsIn(record, "totals")};
}

Object writeControlTotal(const ControlTotal& one) {
  return Members()
      .addIfAny("group", one.group)
      .addIfAny("field", one.field)
      .add("legacy", one.legacy)
      .add("new", one.actual)
      .add("difference", one.difference)
      .take();
}

ControlTotal readControlTotal(const Record& record) {
  return {record.text("group"), record.text("field"), record.text("legacy"), record.text("new"),
          record.text("difference")};
}

}  // namespace

std::string_view nameOf(GroupKind kind) { return groupKindNames.at(static_cast<size_t>(kind)); }

ParallelRun withoutValues(ParallelRun run) {
  size_t withheld = std::erase_if(run.totals, std::mem_fn(&ControlTotal::tellsOfOne)) +
                    std::erase_if(run.dates, std::mem_fn(&DateRange::tellsOfOne));
  for (DifferenceGroup& group : run.groups) {
    for (GroupExample& example : group.examples) example = {example.record};
    if (group.total.empty() || !group.hasLoneSign) continue;
    ++withheld;
    group.gross.clear();
    if (group.recordsInTotal == 1) group.total.clear();
  }
  for (AmendmentEffect& effect : run.amendments) {
    withheld += std::erase_if(effect.totals, [&](const auto& total) {
      return std::ranges::count(effect.tellsOfOne, total.first) > 0;
    });
  }
  if (withheld != 0) {
    run.notes.emplace_back(
        "totals and dates from which one record's value would follow are left out; --keep-values "
        "keeps them");
  }
  return run;
}

Object toObject(const GroupExample& example) {
  Members members;
  members.add("record", example.record).addIfAny("given", example.given);
  if (example.expected) members.add("expected", *example.expected);
  if (example.actual) members.add("actual", *example.actual);
  return members.addIfAny("note", example.note).take();
}

Object toObject(const DifferenceGroup& group) {
  return Members()
      .add("id", group.id)
      .add("kind", nameOf(group.kind))
      .addIfAny("rule", group.rule)
      .addIfAny("field", group.field)
      .add("count", group.count)
      .addIfAny("total", group.total)
      .addIfAny("gross", group.gross)
      .add("examples", listOf(group.examples, [](const auto& one) { return toObject(one); }))
      .take();
}

Object toObject(const ParallelRun& run) {
  Members counts;
  for (const auto& [name, count] : run.counts) counts.add(name, count);
  return Members()
      .add("command", run.command)
      .add("label", run.label)
      .addIfAny("basis", run.basis)
      .add("facts", objectOfTexts(run.facts))
      .add("counts", counts.take())
      .add("compared", run.compared)
      .addIfAny("hits", listOf(run.rules, writeRuleHits))
      .addIfAny("sides", run.sides)
      .addIfAny("missedSides", listOf(run.missedSides, writeMissedSide))
      .addIfAny("dates", listOf(run.dates, writeDateRange))
      .addIfAny("amendments", listOf(run.amendments, writeAmendmentEffect))
      .addIfAny("controlTotals", listOf(run.totals, writeControlTotal))
      .add("groups", listOf(run.groups, [](const auto& one) { return toObject(one); }))
      .addIfAny("notes", run.notes)
      .take();
}

void checkLabel(const std::string& label) {
  if (isLabel(label)) return;
  throw InputError({}, fmt::format("--label cannot be `{}`", label),
                   "use at most 40 letters, digits, hyphens and underscores");
}

std::filesystem::path parallelRunPath(const std::filesystem::path& suiteFile,
                                      const std::string& label) {
  const std::string name =
      fmt::format("{}.{}{}", nameOfSuiteFile(suiteFile), label, parallelEnding);
  return (outFolderOf(suiteFile) / "results" / name).lexically_normal();
}

void writeParallelRun(const std::filesystem::path& path, const ParallelRun& run) {
  Object members = toObject(run);
  members.insert(members.begin(), {"formatVersion", number(formatVersion)});
  // Text that is not UTF-8 changes on its way into the file, and the seal must be of what is there.
  members = *parseJson(toJsonLine({members}), path.string()).as<Object>();
  members.emplace_back("seal", text(shortHashOf({members})));
  writeFile(path, toJsonFile({members}));
}

std::vector<std::filesystem::path> parallelRunFiles(const std::filesystem::path& suiteFile) {
  const std::string start = nameOfSuiteFile(suiteFile) + ".";
  std::vector<std::filesystem::path> paths;
  std::error_code absent;
  for (const auto& entry :
       std::filesystem::directory_iterator(outFolderOf(suiteFile) / "results", absent)) {
    const std::string name = entry.path().filename().string();
    if (name.size() > start.size() + parallelEnding.size() && name.starts_with(start) &&
        name.ends_with(parallelEnding) &&
        isLabel(name.substr(start.size(), name.size() - start.size() - parallelEnding.size())))
      paths.push_back(entry.path().lexically_normal());
  }
  std::ranges::sort(paths);
  return paths;
}

ParallelRun readParallelRun(const std::filesystem::path& path) {
  const Document document(path, "delete the file, and repeat the replay or reconciliation");
  const Record root = document.root();
  ParallelRun run{root.text("command"),
                  root.text("label"),
                  root.text("basis"),
                  namedTextsIn(root, "facts"),
                  namedValuesIn(root, "counts", largeCountIn),
                  largeCountIn(root, "compared"),
                  root.each("hits", readRuleHits),
                  largeCountIn(root, "sides"),
                  root.each("missedSides", readMissedSide),
                  root.each("dates", readDateRange),
                  root.each("amendments", readAmendmentEffect),
                  root.each("controlTotals", readControlTotal),
                  root.each("groups", readDifferenceGroup),
                  root.texts("notes")};
  // The seal is of the file's own members, so that a number's spelling does not matter to it.
  Object sealed = root.members();
  removeKey(sealed, "seal");
  if (root.text("seal") != shortHashOf({std::move(sealed)}))
    root.fail("seal", "these results were edited: they do not match their seal");
  return run;
}

}  // namespace cobeq::formats
