// A release note as a document, for a terminal and for a browser.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/report/release_note.hpp"
#include "cobeq/target/compare.hpp"
#include "render/document.hpp"

namespace cobeq::report {
namespace {

using versions::newer;
using versions::older;
using NoteVerdict = versions::Verdict;

/// How much of a long list a page has.
struct NoteRoom {
  size_t witnesses = SIZE_MAX;
  size_t edits = SIZE_MAX;  ///< Of one list.
  size_t values = SIZE_MAX;
  bool isHtml = false;
};

std::string toneOf(NoteVerdict verdict) {
  return verdict == NoteVerdict::Same        ? "equal"
         : verdict == NoteVerdict::Different ? "different"
                                             : "untested";
}

/// `FEES.cbl:12-14`: the first lines that follow each other, and so without an END-IF far below.
std::string placeOfLines(const std::vector<formats::SourceLine>& lines) {
  if (lines.empty()) return {};
  const formats::SourceLine& first = lines.front();
  uint32_t last = first.line;
  for (const formats::SourceLine& line : lines)
    last += line.file == first.file && line.line == last + 1 ? 1 : 0;
  return fmt::format("{}:{}{}", first.file, first.line,
                     last > first.line ? fmt::format("-{}", last) : "");
}

/// `Changed condition in 2000-FEE`.
std::string titleOfEdit(const versions::Edit& edit) {
  constexpr std::array kinds{"statement in", "condition in", "declaration of", "constant",
                             "row of"};
  const analysis::SourceChange& change = edit.change;
  return fmt::format("{} {} {}",
                     change.older.text.empty()   ? "Added"
                     : change.newer.text.empty() ? "Removed"
                     : change.isMoved            ? "Moved"
                                                 : "Changed",
                     kinds.at(static_cast<size_t>(change.kind)),
                     change.subject.empty() ? "the procedure" : change.subject);
}

Text sideOfEdit(const versions::Edit& edit, size_t side) {
  const analysis::SourceChange::Side& own = versions::sideOf(edit.change, side);
  if (own.text.empty()) return {};
  const std::string place =
      placeOfLines(own.lines) + (edit.rules[side].empty() ? "" : ", " + edit.rules[side]);
  return code(own.text) + (place.empty() ? Text() : " " + faint("(" + place + ")"));
}

Text moreOf(size_t count, std::string_view noun) {
  return faint(
      fmt::format("and {}, which --all lists", counted(count, fmt::format("more {}", noun))));
}

/// Those that the difference needs come first.
Text givenInLine(const versions::Witness& witness, size_t most) {
  formats::Object values = witness.given;
  std::stable_partition(values.begin(), values.end(), [&](const auto& one) {
    return std::ranges::count(witness.plainKeys, one.first) == 0;
  });
  std::vector<Text> parts;
  for (const auto& [key, value] : std::span(values).first(std::min(most, values.size()))) {
    const bool isPlain = std::ranges::count(witness.plainKeys, key) > 0;
    parts.push_back((isPlain ? Text(key) : strong(key)) + " = " +
                    code(most == SIZE_MAX ? formats::toJsonLine(value) : target::excerptOf(value)));
  }
  if (values.size() > most) parts.push_back(moreOf(values.size() - most, "value"));
  return values.empty() ? Text("a blank input") : joined(parts, ", ");
}

class NoteWriter {
 public:
  NoteWriter(const versions::Comparison& comparison, const NoteRoom& room, std::string prefix,
             int level, Document& document)
      : comparison_(comparison),
        room_(room),
        prefix_(std::move(prefix)),
        level_(level),
        document_(document) {}

  void write() {
    addSummary();
    addWitnesses();
    addEdits(versions::Account::Unknown, "Changes that are neither shown nor proved harmless");
    addEdits(versions::Account::Harmless, "Changes that are proved harmless");
    addOutputs();
    addRefuted();
  }

 private:
  size_t countOf(versions::Account account) const {
    return std::ranges::count(comparison_.edits, account, &versions::Edit::account);
  }
  size_t countOf(NoteVerdict verdict) const {
    return std::ranges::count(comparison_.outputs, verdict, &versions::Output::verdict);
  }
  std::string anchorOf(size_t witness) const {
    return fmt::format("{}difference-{}", prefix_, witness + 1);
  }
  void addHeading(std::string text, std::string anchor = {}) {
    document_.emplace_back(Heading{level_, std::move(text), std::move(anchor)});
  }

  Text conclusion() const {
    const char* scope = comparison_.assumptions.empty() ? "" : " that meet the assumptions";
    if (comparison_.verdict == NoteVerdict::Same) {
      return strong("The same.") + fmt::format(
                                       " This is proved for every sequence of inputs with valid "
                                       "digits{}, wherever the old version has a defined result.",
                                       scope);
    }
    if (comparison_.verdict == NoteVerdict::Unknown) {
      return strong("Unknown.") +
             fmt::format(" The proof is not whole, and no difference was found in {}{}.",
                         counted(comparison_.inputsRun, "input"), scope);
    }
    const size_t count = comparison_.witnesses.size();
    const size_t confirmed = std::ranges::count(
        comparison_.witnesses, versions::Confirmation::Confirmed, &versions::Witness::confirmation);
    return strong("Different.") + fmt::format(" {} {} it, and GnuCOBOL has confirmed {}.",
                                              counted(count, "input"),
                                              count == 1 ? "shows" : "show",
                                              confirmed == 0 ? "none" : std::to_string(confirmed));
  }

  Text fewNames(const std::vector<std::string>& names) const {
    return room_.edits == SIZE_MAX ? codeList(names) : code(fewOf(names, 6));
  }

  void addSummary() {
    document_.emplace_back(Prose{conclusion(), "conclusion " + toneOf(comparison_.verdict)});
    for (const std::string& warning : comparison_.warnings)
      document_.emplace_back(Prose{warning, "warning"});
    Facts facts{{{"Old", code(comparison_.files[older])}, {"New", code(comparison_.files[newer])}}};
    if (room_.isHtml) facts.items.emplace_back("Dialect", comparison_.dialect);
    if (!comparison_.assumptions.empty())
      facts.items.emplace_back("Assumed", stacked(mapped(comparison_.assumptions, code)));
    facts.items.emplace_back("Changes", comparison_.edits.empty()
                                            ? "none in the statements or the data"
                                            : fmt::format("{} shown, {} harmless, {} unknown",
                                                          countOf(versions::Account::Shown),
                                                          countOf(versions::Account::Harmless),
                                                          countOf(versions::Account::Unknown)));
    facts.items.emplace_back(
        "Outputs",
        fmt::format("{} different, {} proved the same, {} unknown", countOf(NoteVerdict::Different),
                    countOf(NoteVerdict::Same), countOf(NoteVerdict::Unknown)));
    const auto addNames = [&](const char* label, const std::vector<std::string>& names) {
      if (!names.empty()) facts.items.emplace_back(label, fewNames(names));
    };
    const auto inWords = [](const analysis::Renaming& one) { return one.from + " to " + one.to; };
    addNames("Renamed", mapped(comparison_.renamings, inWords));
    addNames("Fields matched", mapped(comparison_.matched, inWords));
    addNames("Only in the old", comparison_.unmatched[older]);
    addNames("Only in the new", comparison_.unmatched[newer]);
    document_.emplace_back(std::move(facts));
  }

  void addEditList(const std::vector<const versions::Edit*>& edits) {
    const std::span shown = std::span(edits).first(std::min(room_.edits, edits.size()));
    if (room_.isHtml) {
      Table table{.columns = {"Change", "Old", "New"}, .shown = 20, .widths = {22, 39, 39}};
      for (const versions::Edit* edit : shown)
        table.rows.push_back(
            {{titleOfEdit(*edit), sideOfEdit(*edit, older), sideOfEdit(*edit, newer)}});
      document_.emplace_back(std::move(table));
      return;
    }
    for (const versions::Edit* edit : shown) {
      std::vector<Text> lines{titleOfEdit(*edit)};
      if (!edit->change.older.text.empty()) lines.push_back("- " + sideOfEdit(*edit, older));
      if (!edit->change.newer.text.empty()) lines.push_back("+ " + sideOfEdit(*edit, newer));
      document_.emplace_back(Prose{stacked(lines)});
    }
    if (shown.size() < edits.size())
      document_.emplace_back(Prose{moreOf(edits.size() - shown.size(), "change")});
  }

  /// The differences that its own edits make come first.
  void addRun(const versions::Witness& witness, const std::set<std::string>& own) {
    std::vector<const formats::Difference*> all =
        mapped(witness.differences, [](const auto& one) { return &one; });
    std::stable_partition(all.begin(), all.end(), [&](const formats::Difference* one) {
      return std::ranges::any_of(own,
                                 [&](const std::string& key) { return one->key.starts_with(key); });
    });
    const auto shown = [](const std::optional<formats::Value>& value) {
      return value ? code(target::excerptOf(*value)) : faint("nothing");
    };
    Facts facts{{{"Given", givenInLine(witness, room_.values)}}};
    for (const size_t side : versions::bothSides) {
      if (!witness.hazards[side].empty())
        facts.items.emplace_back(side == older ? "In the old run" : "In the new run",
                                 fewOf(witness.hazards[side], 2));
    }
    facts.items.emplace_back(
        "GnuCOBOL",
        witness.confirmation == versions::Confirmation::Confirmed
            ? "confirms both answers"
            : (witness.confirmation == versions::Confirmation::Refuted ? "refutes it: "
                                                                       : "has not confirmed it: ") +
                  witness.reason);
    document_.emplace_back(std::move(facts));
    Table table{.columns = {"Output", "Old", "New"},
                .shown = std::min<size_t>(room_.edits, room_.isHtml ? 8 : SIZE_MAX),
                .widths = {34, 33, 33}};
    for (const formats::Difference* one : all)
      table.rows.push_back({{code(one->key), shown(one->expected), shown(one->actual)}});
    document_.emplace_back(std::move(table));
  }

  void addWitnesses() {
    const size_t count = comparison_.witnesses.size();
    std::vector<std::vector<const versions::Edit*>> editsOf(count);
    for (const versions::Edit& edit : comparison_.edits) {
      if (edit.witness) editsOf[*edit.witness].push_back(&edit);
    }

    for (size_t at = 0; at < std::min(count, room_.witnesses); ++at) {
      const versions::Witness& witness = comparison_.witnesses[at];
      std::vector<std::string> subjects;
      std::set<std::string> outputs;
      for (const versions::Edit* edit : editsOf[at]) {
        if (std::ranges::count(subjects, edit->change.subject) == 0 &&
            !edit->change.subject.empty())
          subjects.push_back(edit->change.subject);
        outputs.insert(edit->outputs.begin(), edit->outputs.end());
      }
      addHeading(fmt::format("Difference {}: {}", at + 1,
                             fewOf(subjects.empty() ? witness.outputs : subjects, 3)),
                 anchorOf(at));
      addEditList(editsOf[at]);
      if (editsOf[at].empty()) addCauses(witness);
      addRun(witness, outputs);
    }
    if (count > room_.witnesses)
      addHeading(fmt::format("And {}, which --all lists",
                             counted(count - room_.witnesses, "more difference")));
  }

  /// Of a witness that is kept for an output, and for no change.
  void addCauses(const versions::Witness& witness) {
    std::set<size_t> others;
    for (const size_t edit : witness.edits)
      others.insert(comparison_.edits[edit].witness.value_or(0) + 1);
    const auto numbers = mapped(others, [](size_t one) { return std::to_string(one); });
    document_.emplace_back(
        Prose{others.empty()
                  ? "It could not be traced to one change."
                  : fmt::format("It is due to the changes of difference {}.", fewOf(numbers))});
  }

  void addEdits(versions::Account account, const char* title) {
    std::map<std::string, std::vector<const versions::Edit*>> byReason;
    for (const versions::Edit& edit : comparison_.edits) {
      if (edit.account == account) byReason[edit.reason].push_back(&edit);
    }
    if (!byReason.empty()) addHeading(title);
    for (const auto& [reason, edits] : byReason) {
      if (account == versions::Account::Harmless && comparison_.verdict != NoteVerdict::Same)
        document_.emplace_back(Prose{"For each of these, " + reason + ".", "note"});
      addEditList(edits);
    }
  }

  void addOutputs() {
    addHeading("Outputs");
    std::map<std::tuple<int, size_t, std::string>, std::vector<std::string>> groups;
    for (const versions::Output& output : comparison_.outputs)
      groups[{-static_cast<int>(output.verdict), output.witness.value_or(0), output.reason}]
          .push_back(output.key);
    Table table{.columns = {"Verdict", "Outputs", "Why"}, .widths = {14, 46, 40}};
    Facts facts;
    for (const auto& [group, keys] : groups) {
      const auto verdict = static_cast<NoteVerdict>(-std::get<0>(group));
      const Text why =
          verdict == NoteVerdict::Different
              ? linked(fmt::format("difference {}", std::get<1>(group) + 1),
                       anchorOf(std::get<1>(group)))
              : joined({verdict == NoteVerdict::Same ? "proved" : "", std::get<2>(group)}, " ");
      table.rows.push_back({{strong(formats::nameOf(verdict)), fewNames(keys), why}});
      facts.items.emplace_back(formats::nameOf(verdict), fewNames(keys) + " (" + why + ")");
    }
    document_.push_back(room_.isHtml ? Block(std::move(table)) : Block(std::move(facts)));
  }

  void addRefuted() {
    for (const versions::Witness& witness : comparison_.refuted) {
      addHeading("Refuted by GnuCOBOL, and not counted");
      addRun(witness, {});
    }
  }

  const versions::Comparison& comparison_;
  const NoteRoom& room_;
  std::string prefix_;
  int level_;
  Document& document_;
};

std::string titleOfPair(const versions::Both<std::string>& names) {
  return names[older] == names[newer] ? names[newer] : names[older] + " to " + names[newer];
}

bool hasChapter(const versions::Comparison& one) {
  return one.verdict != NoteVerdict::Same || !one.edits.empty();
}

void addPrograms(const ReleaseNote& note, Document& document) {
  const auto countOf = [&](NoteVerdict verdict) {
    return std::ranges::count(note.comparisons, verdict, &versions::Comparison::verdict);
  };
  const std::string counts = fmt::format(
      " {} different, {} proved the same, {} unknown, {} added, {} removed, {} not read.",
      countOf(NoteVerdict::Different), countOf(NoteVerdict::Same), countOf(NoteVerdict::Unknown),
      note.unpaired[newer].size(), note.unpaired[older].size(), note.failures.size());
  const NoteVerdict verdict = verdictOf(note);
  document.emplace_back(Prose{strong(verdict == NoteVerdict::Same      ? "The same."
                                     : verdict == NoteVerdict::Unknown ? "Unknown."
                                                                       : "Different.") +
                                  counts,
                              "conclusion " + toneOf(verdict)});
  Table table{.columns = {"Program", "Verdict", "Changes"}, .widths = {36, 16, 48}};
  for (size_t at = 0; at < note.comparisons.size(); ++at) {
    const versions::Comparison& one = note.comparisons[at];
    const Text name = titleOfPair(one.names);
    table.rows.push_back({{hasChapter(one) ? linked(name, fmt::format("program-{}", at + 1)) : name,
                           std::string(formats::nameOf(one.verdict)),
                           one.edits.empty() ? "none" : std::to_string(one.edits.size())}});
  }
  for (const size_t side : {newer, older}) {
    for (const std::string& name : note.unpaired[side])
      table.rows.push_back({{name, side == newer ? "added" : "removed", ""}});
  }
  for (const ReleaseNote::Failure& one : note.failures)
    table.rows.push_back({{one.files[newer], "not read", one.reason}});
  document.emplace_back(std::move(table));
}

Document documentOfNote(const ReleaseNote& note, const NoteRoom& room) {
  Document document;
  if (note.isOfOnePair()) {
    document.emplace_back(
        Heading{1, "What has changed: " + titleOfPair(note.comparisons.front().names)});
    NoteWriter(note.comparisons.front(), room, "", 2, document).write();
    return document;
  }
  const Heading title{1, "What has changed: " + titleOfPair(note.paths)};
  // A terminal shows the end of a long text, and a browser its start.
  const auto addWhole = [&] {
    document.emplace_back(title);
    addPrograms(note, document);
  };
  if (room.isHtml) addWhole();
  for (size_t at = 0; at < note.comparisons.size(); ++at) {
    const versions::Comparison& one = note.comparisons[at];
    if (!hasChapter(one)) continue;
    document.emplace_back(
        Heading{2, titleOfPair(one.names), fmt::format("program-{}", at + 1), "chapter"});
    NoteWriter(one, room, fmt::format("program-{}-", at + 1), 3, document).write();
  }
  if (!room.isHtml) addWhole();
  return document;
}

}  // namespace

std::string toPlainText(const ReleaseNote& note, bool isWhole) {
  return plainTextOf(documentOfNote(
      note, isWhole ? NoteRoom() : NoteRoom{.witnesses = 20, .edits = 8, .values = 24}));
}

std::string toHtml(const ReleaseNote& note) {
  const Document document = documentOfNote(note, {.isHtml = true});
  return htmlOf(document, std::get<Heading>(document.front()).text);
}

}  // namespace cobeq::report
