// The file of one replay or reconciliation.
#include "cobeq/formats/parallel_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/formats/origin.hpp"
#include "descriptions.hpp"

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

constexpr std::string_view isAmount = R"({"$ref": "#/$defs/amount"})";
constexpr std::string_view isDate = R"({"format": "date"})";

/// For the schema alone.
Key addedLater(std::string_view name, std::string_view schema) {
  return Key{.name = name, .meaning = "Only in a report or a summary."}.with(schema);
}

}  // namespace

Names namesOf(GroupKind /*any*/) { return groupKindNames; }

Description describe(GroupExample& example) {
  return {{always("record", example.record, "Counted from 1."),
           ifAny("given", example.given, "The inputs, or the key."),
           ifAny("expected", example.expected), ifAny("actual", example.actual),
           ifAny("note", example.note)},
          "example"};
}

Description describe(DifferenceGroup& group) {
  return {{always("id", group.id).with(R"({"pattern": "^G[0-9a-f]{10}$"})"),
           required("kind", group.kind), ifAny("rule", group.rule), ifAny("field", group.field),
           always("count", group.count),
           ifAny("total", group.total, "The sum of actual less expected.").with(isAmount),
           ifAny("gross", group.gross, "The same sum without signs.").with(isAmount),
           always("examples", group.examples), addedLater("state", R"({"$ref": "#/$defs/state"})"),
           addedLater("triage", R"({"$ref": "#/$defs/triage"})")},
          "differenceGroup"};
}

Description describe(RuleHits& one) {
  return {{always("rule", one.rule), always("hits", one.hits),
           ifAny("fixture", one.fixture, "A fixture that fires the rule."),
           ifAny("reason", one.reason, "Why the rule has no fixture.")},
          "ruleHits"};
}

Description describe(MissedSide& one) {
  return {{always("side", one.side), always("text", one.text), always("fixture", one.fixture)},
          "missedSide"};
}

Description describe(DateRange& one) {
  return {{always("field", one.field), ifAny("first", one.first).with(isDate),
           ifAny("last", one.last).with(isDate), always("invalid", one.invalid),
           always("atMonthEnd", one.atMonthEnd), always("isBusinessDate", one.isBusinessDate)},
          "dateRange"};
}

Description describe(AmendmentEffect& one) {
  return {{always("entries", one.entries, "Entries of the ledger."),
           always("records", one.records, "The records whose answers they change together."),
           always("totals", one.totals, "For each amount, the amended sum less the legacy sum.")
               .with(R"({"additionalProperties": {"$ref": "#/$defs/amount"}})")},
          "amendment"};
}

Description describe(ControlTotal& one) {
  return {{ifAny("group", one.group, "Without a group, the total is of all records."),
           ifAny("field", one.field, "Without a field, the total is the records' count."),
           always("legacy", one.legacy).with(isAmount), always("new", one.actual).with(isAmount),
           always("difference", one.difference).with(isAmount)},
          "controlTotal"};
}

// A report holds runs too, and there they have neither a version nor a seal.
Description describe(ParallelRun& run) {
  return {{Key{.name = "formatVersion"}.with(R"({"const": 1})"),
           always("command", run.command).with(R"({"enum": ["replay", "reconcile"]})"),
           always("label", run.label).with(R"({"pattern": "^[A-Za-z0-9_-]{1,40}$"})"),
           ifAny("basis", run.basis, "A hash of what the run was judged by.").with(isHash),
           always("facts", run.facts, "What was compared, and how."), always("counts", run.counts),
           always("compared", run.compared, "The records on which the new system was judged."),
           ifAny("hits", run.rules, "How often the records fired each rule."),
           ifAny("sides", run.sides, "The sides of boundaries that records can be seen to reach."),
           ifAny("missedSides", run.missedSides), ifAny("dates", run.dates),
           ifAny("amendments", run.amendments), ifAny("controlTotals", run.totals),
           always("groups", run.groups, "The differences."), ifAny("causes", run.causes),
           ifAny("notes", run.notes),
           ifAny("unfinished", run.isUnfinished, "It has not reached its last record."),
           addedLater("stale", R"({"type": "boolean"})"), sealKey(Presence::Optional)},
          "run"};
}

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
  // A cause's input is made from a record, and its condition and amount may tell of one.
  for (Cause& cause : run.causes) {
    cause = {.id = cause.id,
             .isTested = cause.isTested,
             .count = cause.count,
             .outputs = cause.outputs,
             .fixtureClass = cause.fixtureClass,
             .tests = cause.tests,
             .rules = cause.rules};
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

Object toObject(const GroupExample& example) { return std::get<Object>(encode(example).data); }
Object toObject(const DifferenceGroup& group) { return std::get<Object>(encode(group).data); }
Object toObject(const ParallelRun& run) { return std::get<Object>(encode(run).data); }

void checkLabel(const std::string& label) {
  if (isLabel(label)) return;
  throw InputError({}, fmt::format("--label cannot be `{}`", label),
                   "use at most 40 letters, digits, hyphens and underscores");
}

std::filesystem::path parallelRunPath(const std::filesystem::path& suiteFile,
                                      const std::string& label) {
  return resultPath(suiteFile, label + std::string(parallelEnding));
}

void writeParallelRun(const std::filesystem::path& path, const ParallelRun& run) {
  Object members = toObject(run);
  members.insert(members.begin(), {"formatVersion", number(formatVersion)});
  // Text that is not UTF-8 changes on its way into the file, and the seal must be of what is there.
  writeFile(path, toJsonFile(withSeal(parseJson(toJsonLine({members}), path.string()))));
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
  auto run = decode<ParallelRun>(root);
  if (!matchesSeal(root))
    root.fail("seal", "these results were edited: they do not match their seal");
  return run;
}

}  // namespace cobeq::formats
