#include "cobeq/versions/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/source/sources.hpp"
#include "masking.hpp"
#include "witness/confirm.hpp"
#include "witness/hunt.hpp"
#include "wording.hpp"

namespace cobeq::versions {
namespace {

Comparison frameOf(const Stage& stage) {
  const Pair& pair = stage.pair;
  Comparison comparison{
      .dialect = stage.frames[older].origin.dialect.name,
      .assumptions = mapped(pair.program(older).assumptions, &program::Assumption::text),
      .renamings = pair.source.renamings,
      .matched = pair.matched};
  for (const analysis::SourceChange& change : pair.source.changes)
    comparison.edits.push_back({change});
  for (const size_t side : bothSides) {
    comparison.names[side] = pair.decision(side).name;
    comparison.files[side] = pair.loaded[side].request.source().string();
    const std::set<std::string>& unmatched = stage.interfaces.unmatched(side);
    comparison.unmatched[side].assign(unmatched.begin(), unmatched.end());
    for (Edit& edit : comparison.edits) {
      if (const analysis::RuleId rule = sideOf(edit.change, side).rule)
        edit.rules[side] = pair.decision(side).rules[rule].id;
    }
  }
  return comparison;
}

std::vector<formats::SourceLine> linesOf(const Pair& pair, size_t side, const Blame& blame) {
  std::set<std::pair<std::string, uint32_t>> lines;
  for (const auto& blamed : blame.outputsOfChange) {
    for (const formats::SourceLine& line : sideOf(pair.source.changes[blamed.first], side).lines)
      lines.emplace(line.file, line.line);
  }
  const program::Program& program = pair.program(side);
  for (const program::StatementId id :
       lines.empty() ? blame.setters[side] : std::set<program::StatementId>()) {
    for (const source::Location location : program.statements[id].lines)
      lines.emplace(program.sources->fileOf(location).path.filename().string(),
                    static_cast<uint32_t>(location.line));
  }
  return mapped(lines, [](const auto& one) { return formats::SourceLine{one.first, one.second}; });
}

Witness witnessOf(JointRunner& runner, const Find& find) {
  const Stage& stage = runner.stage();
  Witness witness{.given = find.given,
                  .plainKeys = find.plainKeys,
                  .differences = runner.run(find.given, find.parting.isEndless).differences,
                  .outputs = find.parting.outputs};
  for (const auto& blamed : find.blame.outputsOfChange) witness.edits.push_back(blamed.first);
  for (const size_t side : bothSides) {
    witness.answers[side] = runner.answerOf(side);
    witness.lines[side] = linesOf(stage.pair, side, find.blame);
    const std::vector<machine::Note>& others = runner.machine(otherSide(side)).outcome().notes;
    for (const machine::Note& note : runner.machine(side).outcome().notes) {
      if (std::ranges::count(others, note.hazard, &machine::Note::hazard) == 0)
        witness.hazards[side].push_back(describe(stage.pair.program(side), note));
    }
  }
  return witness;
}

/// Where one version only lacks the other's aliases, both take the COBOL's names.
void respell(const Stage& stage, const Find& find, Witness& witness) {
  for (const size_t side : bothSides)
    witness.ownGiven[side] = stage.interfaces.spelledFor(side, witness.given);
  std::optional<formats::Object>& own = witness.ownGiven[witness.ownGiven[older] ? older : newer];
  if (!own || find.parting.needsOwnInputs || !stage.pair.matched.empty()) return;
  for (size_t at = 0; at < own->size(); ++at)
    std::ranges::replace(witness.plainKeys, witness.given[at].first, (*own)[at].first);
  witness.given = *own;
  witness.ownGiven = {};
}

void addWitnesses(const Stage& stage, const Hunted& hunted, const CompareOptions& options,
                  Comparison& comparison, std::vector<const Find*>& finds) {
  if (hunted.finds.empty()) return;
  JointRunner runner(stage);
  std::vector<Witness> all =
      mapped(hunted.finds, [&](const Find& one) { return witnessOf(runner, one); });
  confirmWitnesses(stage, options, all);
  for (size_t at = 0; at < all.size(); ++at) {
    respell(stage, hunted.finds[at], all[at]);
    const bool counts = all[at].confirmation != Confirmation::Refuted;
    (counts ? comparison.witnesses : comparison.refuted).push_back(std::move(all[at]));
    if (counts) finds.push_back(&hunted.finds[at]);
  }
}

/// A witness beats a proof.
void judgeOutputs(const Pair& pair, const prove::VersionsProof& proof,
                  std::span<const Find* const> finds, Comparison& comparison) {
  std::vector<Output>& outputs = comparison.outputs;
  for (const prove::ComparedOutput& one : proof.outputs) {
    outputs.push_back({.key = one.key,
                       .verdict = one.obstacle ? Verdict::Unknown : Verdict::Same,
                       .reason = one.obstacle ? wordsOf(pair, *one.obstacle) : ""});
  }
  const auto withdraw = [&](const std::string& key, const char* reason) {
    for (Output& output : outputs) {
      if (output.verdict == Verdict::Same && (key.empty() || output.key == key))
        output = {output.key, Verdict::Unknown, {}, reason};
    }
  };
  for (size_t at = 0; at < finds.size(); ++at) {
    for (const std::string& key : finds[at]->parting.outputs) {
      auto output = std::ranges::find(outputs, key, &Output::key);
      if (output == outputs.end()) {
        // In the proof, the requests stand for the tables that they change.
        if (key.starts_with("$tables") || key.starts_with("$files"))
          withdraw("$calls", "its requests leave other stored data");
        output = outputs.insert(outputs.end(), {key});
      }
      if (output->verdict == Verdict::Same && !finds[at]->plainness.hasInvalidDigits) {
        comparison.warnings.push_back(
            fmt::format("A run contradicts the proof that {} is the same, so no part of that proof "
                        "counts. This is a fault in cobeq.",
                        key));
        withdraw("", "a run contradicts the proof");
      }
      if (!output->witness) *output = {key, Verdict::Different, at};
    }
  }
  for (const Witness& witness : comparison.refuted) {
    for (const std::string& key : witness.outputs)
      withdraw(key, "the models differ, but GnuCOBOL refutes a model");
  }
  const auto ending = std::ranges::find(outputs, "$abend", &Output::key);
  for (Output& output : outputs) {
    if (output.verdict == Verdict::Same && ending != outputs.end() &&
        ending->verdict != Verdict::Same)
      output.reason = "where both versions end alike";
  }
  comparison.verdict =
      outputs.empty() ? Verdict::Unknown : std::ranges::max(outputs, {}, &Output::verdict).verdict;
}

/// The header of an added or removed paragraph goes with the statements in it.
void showHeaders(std::vector<Edit>& edits) {
  for (Edit& header : edits) {
    const analysis::SourceChange& change = header.change;
    const size_t side = change.older.text.empty() ? newer : older;
    if (header.witness || !sideOf(change, otherSide(side)).text.empty() ||
        sideOf(change, side).text != change.subject + ".")
      continue;
    const auto shown = std::ranges::find_if(edits, [&](const Edit& one) {
      return one.witness && one.change.subject == change.subject &&
             sideOf(one.change, otherSide(side)).text.empty();
    });
    if (shown != edits.end())
      header = {change, header.rules, Account::Shown, shown->witness, shown->outputs};
  }
}

void accountForEdits(const Pair& pair, const Hunted& hunted, std::span<const Find* const> finds,
                     Comparison& comparison) {
  for (size_t at = 0; at < finds.size(); ++at) {
    for (const auto& [change, outputs] : finds[at]->blame.outputsOfChange) {
      Edit& edit = comparison.edits[change];
      const auto rank = [&](size_t its) {
        return std::pair(finds[its]->plainness, finds[its]->blame.outputsOfChange.size());
      };
      if (edit.witness && rank(*edit.witness) <= rank(at)) continue;
      edit.account = Account::Shown;
      edit.witness = at;
      edit.outputs.assign(outputs.begin(), outputs.end());
    }
  }
  showHeaders(comparison.edits);
  std::set<std::string> same;
  for (const Output& output : comparison.outputs) {
    if (output.verdict == Verdict::Same) same.insert(output.key);
  }
  std::optional<HarmlessChanges> harmless;
  for (Edit& edit : comparison.edits) {
    if (edit.witness) continue;
    if (comparison.verdict != Verdict::Same && !harmless)
      harmless.emplace(pair, hunted.deadArms, same);
    edit.reason =
        harmless ? wordsOf(harmless->of(edit.change)) : "the versions are proved the same";
    edit.account = edit.reason.empty() ? Account::Unknown : Account::Harmless;
    if (edit.reason.empty())
      edit.reason = "no run has shown a difference that is due to it, and no proof rules one out";
  }
}

}  // namespace

Comparison compare(const Pair& pair, const CompareOptions& options) {
  const replay::Secrecy secrecy = secrecyOf(pair);
  const Stage stage(pair);
  Comparison comparison = frameOf(stage);
  const Hunted hunted = hunt(stage, options);
  comparison.inputsRun = hunted.inputs;
  std::vector<const Find*> finds;
  addWitnesses(stage, hunted, options, comparison, finds);
  judgeOutputs(pair, hunted.proof, finds, comparison);
  accountForEdits(pair, hunted, finds, comparison);
  if (hunted.refusals.second > 0 && comparison.verdict != Verdict::Same) {
    comparison.warnings.push_back(
        fmt::format("{} of the {} could not be compared{}.", hunted.refusals.second,
                    counted(hunted.inputs, "input"),
                    secrecy.isEmpty() ? ". The first reason: " + hunted.refusals.first : ""));
  }
  for (auto* witnesses : {&comparison.witnesses, &comparison.refuted}) {
    for (Witness& witness : *witnesses) mask(secrecy, witness);
  }
  return comparison;
}

}  // namespace cobeq::versions
