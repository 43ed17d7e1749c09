// A release note as JSON.
#include <algorithm>

#include "cobeq/formats/members.hpp"
#include "cobeq/report/release_note.hpp"

namespace cobeq::report {
namespace {

using formats::Members;
using versions::newer;
using versions::older;

formats::Value linesInJson(const std::vector<formats::SourceLine>& lines) {
  return formats::listOf(lines, [](const formats::SourceLine& one) {
    return Members().add("file", one.file).add("line", one.line).take();
  });
}

formats::Value renamingsInJson(const std::vector<analysis::Renaming>& renamings) {
  return formats::listOf(renamings, [](const analysis::Renaming& one) {
    return Members().add("old", one.from).add("new", one.to).take();
  });
}

formats::Object differenceInJson(const formats::Difference& difference) {
  Members members;
  members.add("key", difference.key);
  if (difference.expected) members.add("old", *difference.expected);
  if (difference.actual) members.add("new", *difference.actual);
  return members.take();
}

formats::Object witnessInJson(const versions::Witness& witness) {
  Members members;
  members.add("given", witness.given);
  if (const auto& own = witness.ownGiven[older]) members.add("oldGiven", *own);
  if (const auto& own = witness.ownGiven[newer]) members.add("newGiven", *own);
  return members.add("old", witness.answers[older])
      .add("new", witness.answers[newer])
      .add("outputs", witness.outputs)
      .add("differences", formats::listOf(witness.differences, differenceInJson))
      .add("oldLines", linesInJson(witness.lines[older]))
      .add("newLines", linesInJson(witness.lines[newer]))
      .add("edits", witness.edits)
      .addIfAny("oldHazards", witness.hazards[older])
      .addIfAny("newHazards", witness.hazards[newer])
      .add("confirmation", formats::nameOf(witness.confirmation))
      .addIfAny("reason", witness.reason)
      .take();
}

formats::Object editInJson(const versions::Edit& edit) {
  constexpr std::array kinds{"statement", "condition", "declaration", "constant", "row"};
  Members members;
  members.add("kind", kinds.at(static_cast<size_t>(edit.change.kind)))
      .add("subject", edit.change.subject)
      .addIfAny("isMoved", edit.change.isMoved);
  for (const size_t side : versions::bothSides) {
    const analysis::SourceChange::Side& own = versions::sideOf(edit.change, side);
    if (own.text.empty()) continue;
    members.add(side == older ? "old" : "new", Members()
                                                   .add("text", own.text)
                                                   .add("lines", linesInJson(own.lines))
                                                   .addIfAny("rule", edit.rules[side])
                                                   .take());
  }
  members.add("status", formats::nameOf(edit.account));
  if (edit.witness) members.add("change", *edit.witness);
  return members.addIfAny("outputs", edit.outputs).addIfAny("reason", edit.reason).take();
}

formats::Object outputInJson(const versions::Output& output) {
  Members members;
  members.add("key", output.key).add("verdict", formats::nameOf(output.verdict));
  if (output.witness) members.add("change", *output.witness);
  return members.addIfAny("reason", output.reason).take();
}

/// The outputs and lines that are neither shown to differ nor proved not to.
formats::Object leftInJson(const versions::Comparison& comparison) {
  std::vector<std::string> outputs;
  for (const versions::Output& output : comparison.outputs) {
    if (output.verdict == versions::Verdict::Unknown) outputs.push_back(output.key);
  }
  versions::Both<std::vector<formats::SourceLine>> lines;
  for (const versions::Edit& edit : comparison.edits) {
    if (edit.account != versions::Account::Unknown) continue;
    for (const size_t side : versions::bothSides)
      std::ranges::copy(versions::sideOf(edit.change, side).lines, std::back_inserter(lines[side]));
  }
  return Members()
      .add("outputs", outputs)
      .add("oldLines", linesInJson(lines[older]))
      .add("newLines", linesInJson(lines[newer]))
      .take();
}

formats::Object comparisonInJson(const versions::Comparison& comparison) {
  const auto versionOf = [&](size_t side) {
    return Members()
        .add("decision", comparison.names[side])
        .add("source", comparison.files[side])
        .add("unmatched", comparison.unmatched[side])
        .take();
  };
  return Members()
      .add("verdict", formats::nameOf(comparison.verdict))
      .add("old", versionOf(older))
      .add("new", versionOf(newer))
      .add("dialect", comparison.dialect)
      .add("assumptions", comparison.assumptions)
      .add("changes", formats::listOf(comparison.witnesses, witnessInJson))
      .add("refuted", formats::listOf(comparison.refuted, witnessInJson))
      .add("edits", formats::listOf(comparison.edits, editInJson))
      .add("outputs", formats::listOf(comparison.outputs, outputInJson))
      .add("left", leftInJson(comparison))
      .add("renamed", renamingsInJson(comparison.renamings))
      .add("matched", renamingsInJson(comparison.matched))
      .add("inputsRun", comparison.inputsRun)
      .add("warnings", comparison.warnings)
      .take();
}

}  // namespace

versions::Verdict verdictOf(const ReleaseNote& note) {
  const bool isWhole = note.failures.empty() && !note.comparisons.empty() &&
                       note.unpaired[older].empty() && note.unpaired[newer].empty();
  versions::Verdict verdict = isWhole ? versions::Verdict::Same : versions::Verdict::Unknown;
  for (const versions::Comparison& one : note.comparisons) verdict = std::max(verdict, one.verdict);
  return verdict;
}

formats::Object toJson(const ReleaseNote& note) {
  if (note.isOfOnePair()) return comparisonInJson(note.comparisons.front());
  formats::List changes;
  for (const versions::Comparison& one : note.comparisons) {
    for (const versions::Witness& witness : one.witnesses) {
      formats::Object change = witnessInJson(witness);
      change.emplace(change.begin(), "decision", formats::text(one.names[newer]));
      changes.push_back({std::move(change)});
    }
  }
  Members members;
  members.add("verdict", formats::nameOf(verdictOf(note)));
  for (const auto verdict :
       {versions::Verdict::Same, versions::Verdict::Different, versions::Verdict::Unknown}) {
    members.add(formats::nameOf(verdict),
                std::ranges::count(note.comparisons, verdict, &versions::Comparison::verdict));
  }
  const auto failureInJson = [](const ReleaseNote::Failure& one) {
    return Members()
        .add("old", one.files[older])
        .add("new", one.files[newer])
        .add("reason", one.reason)
        .take();
  };
  return members.add("removed", note.unpaired[older])
      .add("added", note.unpaired[newer])
      .add("failed", formats::listOf(note.failures, failureInJson))
      .add("changes", formats::Value{std::move(changes)})
      .add("programs", formats::listOf(note.comparisons, comparisonInJson))
      .take();
}

}  // namespace cobeq::report
