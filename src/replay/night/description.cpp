#include "night/description.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/machine/answer.hpp"

namespace cobeq::replay {
namespace {

void describeInputs(formats::ParallelRun& run, const NightFiles& files, const ModelRun& model) {
  for (const batch::JobFile& file : files.own) {
    if (!model.decision().ports->files[file.id].input) continue;
    const std::filesystem::path* path = files.given.find(file.id);
    run.facts.emplace_back(
        "Input " + ddNameOf(file),
        path == nullptr ? "not given, and so empty"
                        : fmt::format("{}, as {}; {} read", path->string(), nameOf(file.form),
                                      counted(model.recordsRead(file.id), "record")));
  }
  if (!files.given.stream.empty())
    run.facts.emplace_back("Standard input", files.given.stream.string());
}

std::string countsInWords(const RecordCounts& counts) {
  std::vector<std::string> parts;
  for (const auto& [count, word] : {std::pair(counts.same, "same"),
                                    {counts.different, "different"},
                                    {counts.missing, "missing"},
                                    {counts.extra, "extra"},
                                    {counts.duplicate, "duplicate"},
                                    {counts.uncompared, "uncompared"}}) {
    if (count > 0) parts.push_back(fmt::format("{} {}", count, word));
  }
  return parts.empty() ? "no record" : join(parts, ", ");
}

std::string endingInWords(const ModelRun& model) {
  const machine::Outcome& outcome = model.outcome();
  const program::Program& program = *model.decision().program;
  if (!outcome.hasAnswer()) return "no result: " + whyNoAnswer(program, outcome);
  return outcome.ending == machine::Ending::Abend
             ? fmt::format("abend {} at {}", outcome.reason, machine::placeOf(program, outcome.at))
             : fmt::format("return code {}", model.returnCode());
}

std::string authorityInWords(const NightJob& job, const NightFiles& files) {
  std::vector<std::string> recorded;
  for (const auto& [file, path] : files.legacy.paths) recorded.push_back(path.string());
  if (!files.legacy.stream.empty()) recorded.push_back(files.legacy.stream.string());
  if (!job.night.legacyStatus.empty()) recorded.push_back("the status " + job.night.legacyStatus);
  const bool isAmended = job.model.amended != nullptr;
  const std::string model =
      isAmended ? "cobeq's model of the COBOL as amended" : "cobeq's model of the COBOL";
  if (recorded.empty()) return model + "; no legacy output was recorded";
  return isAmended ? fmt::format("{}; the model without amendments is held to {}", model,
                                 join(recorded, ", "))
                   : fmt::format("the legacy's recorded {}, and otherwise the model's",
                                 join(recorded, ", "));
}

void noteHazards(formats::ParallelRun& run, const ModelRun& model) {
  constexpr size_t mostTold = 8;
  std::vector<std::string> losses;
  std::vector<std::string> doubts;
  for (const machine::Note& note : model.outcome().notes) {
    if (note.hazard > machine::Hazard::UnverifiedRule) continue;
    (isWorkingRule(note.hazard) ? doubts : losses)
        .push_back(describe(*model.decision().program, note));
  }
  if (!losses.empty()) run.notes.push_back("in this night, " + fewOf(losses, mostTold));
  if (!doubts.empty()) {
    run.notes.push_back("the model's files may rest on working rules, since " +
                        fewOf(doubts, mostTold));
  }
}

void noteEmptySlots(formats::ParallelRun& run, const NightFiles& files, const ModelRun& model) {
  std::vector<std::string> names;
  for (size_t at = 0; at < files.own.size(); ++at) {
    const batch::JobFile& file = files.own[at];
    const bool isCsv = file.form.framing == batch::Framing::Csv &&
                       files.ofJob[at].form.framing == batch::Framing::Csv;
    if (!isCsv && batch::shapeOf(model.decision(), file.id) != nullptr &&
        model.decision().program->files[file.id].organization == program::Organization::Relative)
      names.push_back(ddNameOf(file));
  }
  if (names.empty()) return;
  run.notes.push_back(fmt::format(
      "in {}, a record of all zero bytes is read as an empty slot; only the form csv can hold one",
      join(names, ", ")));
}

void noteExclusions(formats::ParallelRun& run, const NightJob& job, const ModelRun& model) {
  const std::vector<uint64_t> hits = model.hits();
  std::vector<std::string> fired;
  for (const analysis::RuleId id : model.decision().rules.ids()) {
    const std::string& rule = model.decision().rules[id].id;
    if (hits[id.index] > 0 && job.model.excluded.contains(rule)) fired.push_back(rule);
  }
  if (fired.empty()) return;
  run.notes.push_back("a night is one run, so what these excluded rules did is compared too: " +
                      fewOf(fired));
}

}  // namespace

void describeNight(formats::ParallelRun& run, const NightJob& job, const NightFiles& files,
                   const ModelRun& model, const FileTallies& tallies) {
  describeInputs(run, files, model);
  if (!job.night.clock.empty()) run.facts.emplace_back("Clock", job.night.clock);
  run.facts.emplace_back("The model ends with", endingInWords(model));
  run.facts.emplace_back("Expected values", authorityInWords(job, files));
  std::vector<std::string> withUnset;
  for (const auto& [name, counts] : tallies) {
    run.facts.emplace_back("Output " + name, countsInWords(counts));
    if (counts.withUnset > 0)
      withUnset.push_back(counted(counts.withUnset, "record") + " of " + name);
  }
  if (!withUnset.empty())
    run.notes.push_back("bytes that the program never sets are not compared, in " +
                        join(withUnset, ", "));
  noteEmptySlots(run, files, model);
  noteHazards(run, model);
  noteExclusions(run, job, model);
}

}  // namespace cobeq::replay
