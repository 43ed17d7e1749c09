// The ledger's file: entries of `key: value` lines, with an empty line between two.
#include "cobeq/ledger/entries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/origin.hpp"

namespace cobeq::ledger {
namespace {

constexpr std::array<std::string_view, 9> entryKindNames{
    "amend", "exclude", "adopt", "approve", "name", "preserve", "withdraw", "sign-off", "triage"};
constexpr uint64_t largestLedger = 64U << 20;
constexpr const char* restoreLedger =
    "restore the ledger from version control; to undo a decision, use `cobeq withdraw`";

/// A value that a line could not hold as it is stands in quotes, as in JSON.
void addLine(std::string& lines, std::string_view key, const std::string& value) {
  if (value.empty()) return;
  const bool isPlain = trim(value) == value && !value.starts_with('"') &&
                       std::ranges::none_of(value, [](unsigned char one) { return one < ' '; });
  lines +=
      fmt::format("{}: {}\n", key, isPlain ? value : formats::toJsonLine(formats::text(value)));
}

std::string unlessZero(uint32_t count) { return count == 0 ? "" : std::to_string(count); }

std::string hashedTextOf(const Entry& entry) {
  std::string lines = signedTextOf(entry);
  addLine(lines, "signature", entry.signature);
  return lines;
}

std::string wholeTextOf(const Entry& entry) {
  std::string lines = hashedTextOf(entry);
  addLine(lines, "hash", entry.hash);
  return lines;
}

/// Takes the first word off `rest`.
std::string takeWord(std::string& rest) {
  const size_t space = rest.find(' ');
  std::string word = rest.substr(0, space);
  rest = space == std::string::npos ? "" : rest.substr(space + 1);
  return word;
}

uint32_t countIn(const std::string& digits) { return parseInteger<uint32_t>(digits).value_or(0); }

formats::Value jsonAt(const std::string& json, const Position& place) {
  try {
    return formats::parseJson(json, place.file);
  } catch (const InputError& error) {
    throw InputError(place, "this line was edited: " + error.diagnostics().front().message,
                     restoreLedger);
  }
}

std::string* textMember(Entry& entry, std::string_view key) {
  const std::array<std::pair<std::string_view, std::string*>, 15> members{
      {{"decision", &entry.decision},
       {"reviewer", &entry.reviewer},
       {"time", &entry.time},
       {"reason", &entry.reason},
       {"then", &entry.then},
       {"when", &entry.when},
       {"was", &entry.was},
       {"at", &entry.at},
       {"name", &entry.name},
       {"evidence", &entry.evidence},
       {"category", &entry.category},
       {"owner", &entry.owner},
       {"previous", &entry.previous},
       {"signature", &entry.signature},
       {"hash", &entry.hash}}};
  const auto* const found =
      std::ranges::find(members, key, [](const auto& one) { return one.first; });
  return found == members.end() ? nullptr : found->second;
}

void readLine(Entry& entry, const std::string& line, const Position& place) {
  std::string value = line;
  const std::string label = takeWord(value);
  const std::string key = label.substr(0, label.size() - 1);
  if (value.starts_with('"')) value = *jsonAt(value, place).as<std::string>();
  if (std::string* member = textMember(entry, key)) {
    *member = std::move(value);
  } else if (key == "entry") {
    entry.number = countIn(takeWord(value));
    const auto kind = entryKindOf(value);
    if (!kind) {
      throw InputError(place, fmt::format("this cobeq knows no entry of the kind `{}`", value),
                       "use the newer cobeq that wrote it, or restore the ledger");
    }
    entry.kind = *kind;
  } else if (key == "rule") {
    entry.rules.push_back({takeWord(value), takeWord(value), value});
  } else if (const auto named = formats::classNamed(value); key == "class" && named) {
    entry.classes.push_back(*named);
  } else if (key == "adopt") {
    std::string binding = takeWord(value);
    entry.adoptions.push_back({value, std::move(binding)});
  } else if (key == "answer" && !entry.adoptions.empty() && value.starts_with('{')) {
    entry.adoptions.back().expect = *jsonAt(value, place).as<formats::Object>();
  } else if (key == "statement") {
    entry.statement = countIn(value);
  } else if (key == "withdraws") {
    entry.withdraws = countIn(value);
  } else if (key == "added") {
    entry.added = splitWords(value);
  } else if (key == "group") {
    entry.groups.push_back(std::move(value));
  } else if (key == "note") {
    entry.notes.push_back(std::move(value));
  } else {
    throw InputError(place, "this line is no part of an entry",
                     line.starts_with("<<<<<<<")
                         ? "two branches have each added entries: keep one branch's ledger and "
                           "suite, and make the other's decisions again"
                         : restoreLedger);
  }
}

Entry readEntry(std::span<const std::string> lines, const Position& start, const Ledger& before) {
  Entry entry;
  Position place = start;
  for (const std::string& line : lines) {
    readLine(entry, line, place);
    ++place.line;
  }
  const size_t due = before.size() + 1;
  const auto fail = [&](const std::string& what) { return InputError(start, what, restoreLedger); };
  if (entry.hash != hashOf(entry) || wholeTextOf(entry) != join(lines, "\n") + "\n")
    throw fail(fmt::format("entry {} was edited: it does not match its hash", due));
  if (entry.number != due) {
    throw fail(
        fmt::format("entry {} stands where entry {} must: one was dropped, moved or repeated",
                    entry.number, due));
  }
  if (entry.previous != headOf(before).hash) {
    throw fail(
        fmt::format("entry {} was not written after the entry before it: that one was "
                    "replaced",
                    due));
  }
  const bool needsOneRule = entry.kind == EntryKind::Amend || entry.kind == EntryKind::Name;
  const bool mayHaveClasses =
      entry.kind == EntryKind::Exclude &&
      std::ranges::count(entry.classes, formats::FixtureClass::Ordinary) == 0;
  if ((needsOneRule && entry.rules.size() != 1) || (!mayHaveClasses && !entry.classes.empty()) ||
      entry.withdraws >= due || (entry.kind == EntryKind::Withdraw) != (entry.withdraws != 0))
    throw fail(fmt::format("entry {} does not say what it decides", due));
  return entry;
}

}  // namespace

std::string_view nameOf(EntryKind kind) { return entryKindNames.at(static_cast<size_t>(kind)); }

std::optional<EntryKind> entryKindOf(std::string_view name) {
  const auto* const found = std::ranges::find(entryKindNames, name);
  if (found == entryKindNames.end()) return std::nullopt;
  return static_cast<EntryKind>(found - entryKindNames.begin());
}

std::filesystem::path ledgerPath(const std::filesystem::path& suiteFile) {
  return (formats::outFolderOf(suiteFile) / "ledger" /
          (formats::nameOfSuiteFile(suiteFile) + ".ledger"))
      .lexically_normal();
}

std::string signedTextOf(const Entry& entry) {
  std::string lines = fmt::format("entry: {} {}\n", entry.number, nameOf(entry.kind));
  addLine(lines, "decision", entry.decision);
  addLine(lines, "reviewer", entry.reviewer);
  addLine(lines, "time", entry.time);
  addLine(lines, "reason", entry.reason);
  for (const BoundRule& rule : entry.rules)
    addLine(lines, "rule", fmt::format("{} {} {}", rule.id, rule.binding, rule.anchor));
  for (const std::string& name : formats::namesOfClasses(entry.classes))
    addLine(lines, "class", name);
  addLine(lines, "at", entry.at);
  addLine(lines, "statement", unlessZero(entry.statement));
  addLine(lines, "was", entry.was);
  addLine(lines, "when", entry.when);
  addLine(lines, "then", entry.then);
  addLine(lines, "added", join(entry.added, " "));
  for (const Adoption& adoption : entry.adoptions) {
    addLine(lines, "adopt", fmt::format("{} {}", adoption.binding, adoption.fixture));
    addLine(lines, "answer", formats::toJsonLine({adoption.expect}));
  }
  addLine(lines, "name", entry.name);
  addLine(lines, "withdraws", unlessZero(entry.withdraws));
  addLine(lines, "evidence", entry.evidence);
  for (const std::string& group : entry.groups) addLine(lines, "group", group);
  addLine(lines, "category", entry.category);
  addLine(lines, "owner", entry.owner);
  for (const std::string& note : entry.notes) addLine(lines, "note", note);
  addLine(lines, "previous", entry.previous);
  return lines;
}

std::string hashOf(const Entry& entry) { return sha256(hashedTextOf(entry)); }

Ledger readLedger(const std::filesystem::path& path) {
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) return {};
  std::vector<std::string> lines = splitLines(readFile(path, largestLedger));
  for (std::string& line : lines) line.resize(trimTrailingSpaces(line).size());
  Ledger ledger;
  for (auto start = lines.begin(); start != lines.end();) {
    const auto end = std::find(start, lines.end(), "");
    const Position place{path.string(), static_cast<uint32_t>(start - lines.begin() + 1), 1};
    if (start != end) ledger.push_back(readEntry({start, end}, place, ledger));
    start = end == lines.end() ? end : end + 1;
  }
  return ledger;
}

// The file is replaced whole, since a kill could tear an append.
void appendEntry(const std::filesystem::path& path, const Entry& entry) {
  std::string content = std::filesystem::exists(path) ? readFile(path, largestLedger) : "";
  if (!content.empty()) content += content.ends_with('\n') ? "\n" : "\n\n";
  writeFile(path, content + wholeTextOf(entry));
}

formats::LedgerHead headOf(const Ledger& ledger) {
  return ledger.empty() ? formats::LedgerHead()
                        : formats::LedgerHead{ledger.back().number, ledger.back().hash};
}

void requireHead(const Ledger& ledger, const formats::Suite& suite,
                 const std::filesystem::path& suiteFile) {
  const formats::LedgerHead& head = suite.ledger;
  const Position place{ledgerPath(suiteFile).string()};
  if (head.entries > ledger.size()) {
    throw InputError(place,
                     fmt::format("entry {} of the ledger is missing, though {} has taken it in",
                                 ledger.size() + 1, suiteFile.filename().string()),
                     restoreLedger);
  }
  if (head.entries > 0 && ledger[head.entries - 1].hash != head.hash) {
    throw InputError(place,
                     fmt::format("the entries up to {} are not those that {} has taken in",
                                 head.entries, suiteFile.filename().string()),
                     restoreLedger);
  }
}

}  // namespace cobeq::ledger
