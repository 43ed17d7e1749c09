// A night from end to end: the model's run, the new job's, and the comparison of what they leave.
#include "cobeq/replay/night.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/batch/job_target.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/target/leeway.hpp"
#include "coverage.hpp"
#include "judging.hpp"
#include "night/description.hpp"
#include "night/endings.hpp"
#include "night/file_comparison.hpp"
#include "night/new_job.hpp"

namespace cobeq::replay {
namespace {

namespace fs = std::filesystem;
using formats::GroupKind;

void refuseServices(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  if (!program.requests) return;
  for (const program::Request& request : program.requests->all) {
    const program::Service service = request.command->service;
    const bool isServed = service == program::Service::Sql || service == program::Service::Cics ||
                          service == program::Service::Dli || service == program::Service::Mq;
    if (!isServed || !request.at || !decision.connected[request.at]) continue;
    throw InputError(
        {},
        fmt::format("{} makes the request {} at {}, and a night has only files", decision.name,
                    request.command->name, machine::placeOf(program, request.at)),
        "compare what the two systems leave with `cobeq reconcile`");
  }
}

bool hasSensitiveAmounts(const program::Program& program, const Secrecy& secrecy) {
  return std::ranges::any_of(program.items, [&](const program::Item& item) {
    return program.formats[item.format].scale > 0 && secrecy.covers(item.name);
  });
}

/// The new job has left a file that cannot be read. It never leaves this file.
struct Unreadable {
  std::string why;
};

/// A file that the night leaves, or the displayed lines.
struct Result {
  const batch::JobFile* own = nullptr;  ///< Null for the lines.
  const batch::JobFile* ofJob = nullptr;

  std::string name() const { return own != nullptr ? ddNameOf(*own) : std::string(displayName); }
  std::string key() const { return own != nullptr ? own->key : "$display"; }
  const fs::path* pathIn(const FileSet& set) const {
    return own != nullptr ? set.find(own->id) : set.stream.empty() ? nullptr : &set.stream;
  }
};

class NightReplay {
 public:
  explicit NightReplay(const NightJob& job)
      : job_(job),
        files_(nightFilesOf(job)),
        legacyEnding_(endingNamed(job.night.legacyStatus)),
        secrecy_(secrecyOf(&job.model, job.handling, {}, {})),
        kinds_(target::kindsOf(job.model.suite)),
        forLegacy_(normalisationsForLegacy(job.model.suite)),
        dates_(job.handling, clockColumn_) {
    for (size_t at = 0; at < files_.own.size(); ++at) {
      const program::FileId id = files_.own[at].id;
      if (isResult(job.model.decided(), id))
        results_.push_back({&files_.own[at], &files_.ofJob[at]});
    }
    results_.emplace_back();
  }

  formats::ParallelRun run() {
    begin();
    groups_.emplace(job_.handling, secrecy_, kinds_);
    const Model& model = job_.model;
    ModelRun& decided = decided_.emplace(job_, files_, model.decided());
    if (legacyEnding_ || !job_.night.legacyFiles.empty())
      checkModel(model.amended != nullptr ? legacy_.emplace(job_, files_, model.legacy) : decided);
    if (!job_.night.written.empty()) writeResults(decided);
    if (hasNewSystem()) checkNewJob();
    if (!decided.outcome().hasAnswer() && (!isLegacyKnown_ || model.amended != nullptr))
      addNote(GroupKind::NoResult, "", whyNoAnswer(*model.decided().program, decided.outcome()));
    countUncompared();
    groups_->finish();
    return findings();
  }

 private:
  bool hasNewSystem() const { return !job_.command.empty() || !job_.night.newFiles.empty(); }

  void begin() const {
    std::vector<fs::path> read;
    std::vector<fs::path> written;
    for (const FileSet* set : {&files_.given, &files_.legacy, &files_.actual}) {
      for (const auto& [file, path] : set->paths) read.push_back(path);
      read.push_back(set->stream);
    }
    for (const Result& result : results_) {
      if (!job_.night.written.empty()) written.push_back(job_.night.written / result.name());
    }
    job_.begin(std::move(read), std::move(written));
  }

  void addNote(GroupKind kind, const std::string& field, const std::string& note) {
    groups_->add({kind, {.key = field, .note = note}}, 1, {}, {});
  }

  static bool hasFinished(const ModelRun& run) {
    return run.outcome().ending == machine::Ending::Finished;
  }
  static NightRecords recordsOf(ModelRun& run, const Result& result) {
    return result.own != nullptr ? run.spoolOf(result.own->id).records()
                                 : linesIn(run.displayPath());
  }
  NightRecords legacyRecordsOf(const Result& result, const fs::path& path) const {
    return result.own != nullptr ? ownRecordsIn(job_, *result.own, path) : linesIn(path);
  }
  bool isMasked(const Result& result) const {
    return target::isMasked(job_.model.suite.normalisations, result.key());
  }

  RecordCounts compare(const analysis::Decision& decision, const Result& result,
                       const FileVersions& versions) {
    const RecordComparison comparison(
        decision, result.own, kinds_,
        versions.checksModel ? forLegacy_ : job_.model.suite.normalisations);
    return compareFile(
        comparison, versions,
        {job_.handling, secrecy_, *groups_, hasSensitiveAmounts(*decision.program, secrecy_)});
  }

  void tally(const Result& result, const RecordCounts& counts) {
    counts_ += counts;
    tallies_.emplace_back(result.name(), counts);
  }

  /// Holds the model to what the legacy program recorded.
  void checkModel(ModelRun& model) {
    isLegacyKnown_ = true;
    if (!model.outcome().hasAnswer())
      return addNote(GroupKind::Model, "", whyNoAnswer(*model.decision().program, model.outcome()));
    const JobEnding ending = endingOf(model);
    if (const auto difference = differenceOfModel(ending, legacyEnding_, forLegacy_))
      groups_->add({GroupKind::Model, *difference}, 1, {}, {});
    if (!hasFinished(model) || (legacyEnding_ && !legacyEnding_->abend.empty())) return;
    for (const Result& result : results_) {
      const fs::path* path = result.pathIn(files_.legacy);
      if (path == nullptr || isMasked(result)) continue;
      const RecordCounts counts = compare(
          model.decision(), result,
          {recordsOf(model, result), legacyRecordsOf(result, *path), fs::file_size(*path), true});
      if (counts.faults() > 0) refuted_.insert(result.own);
      if (!hasNewSystem()) tally(result, counts);
    }
  }

  void writeResults(ModelRun& model) {
    if (!hasFinished(model)) {
      notes_.emplace_back("the model's files are not written, since its run did not finish");
      return;
    }
    for (const Result& result : results_) {
      const fs::path path = job_.night.written / result.name();
      if (result.own != nullptr) {
        writeRecords(model.decision(), *result.own, path, recordsOf(model, result));
      } else {
        copyLines(model.displayPath(), path);
      }
    }
    if (secrecy_.isEmpty()) return;
    job_.handling.diagnose({Severity::Warning,
                            {job_.night.written.string()},
                            "the files here have all their values, the sensitive ones too"});
  }

  /// What was recorded is the authority, but for a program that reviewers have amended. Where the
  /// model agrees with it, the model's records also tell which bytes nothing has set.
  NightRecords authorityOn(const Result& result) {
    const fs::path* recorded =
        job_.model.amended == nullptr ? result.pathIn(files_.legacy) : nullptr;
    if (recorded != nullptr && (refuted_.contains(result.own) || !hasFinished(*decided_)))
      return legacyRecordsOf(result, *recorded);
    return hasFinished(*decided_) ? recordsOf(*decided_, result) : nullptr;
  }

  void checkNewJob() {
    std::optional<JobEnding> wanted = job_.model.amended == nullptr ? legacyEnding_ : std::nullopt;
    if (!wanted && decided_->outcome().hasAnswer()) wanted = endingOf(*decided_);
    if (!wanted && !isLegacyKnown_) return;
    std::optional<StartedJob> started;
    std::optional<ProcessEnd> end;
    if (job_.night.newStatus) end = {ProcessEnd::Kind::Exited, *job_.night.newStatus};
    if (!job_.command.empty()) end = started.emplace(job_, files_).end();
    jobEnd_ = end;
    const bool abends = wanted && !wanted->abend.empty();
    if (end && end->kind != ProcessEnd::Kind::Exited &&
        (!abends || end->kind != ProcessEnd::Kind::Signalled)) {
      notes_.push_back("the job " + describe(*end));
      return addNote(GroupKind::NoAnswer, "", notes_.back());
    }
    if (end && wanted) {
      isEndingCompared_ = abends;
      if (const auto difference = differenceOfJob(*wanted, *end, job_.model.suite))
        groups_->add({GroupKind::Value, *difference}, 1, {}, {});
    } else {
      notes_.emplace_back(
          "the new job's return code is not compared, since one side's is not known");
    }
    if (abends) {
      notes_.push_back(fmt::format(
          "no file and no displayed line was compared, since the night ends in abend {}{}",
          wanted->abend,
          end ? "; any failure of the job counts as that abend, so check why it ended" : ""));
      return;
    }
    for (const Result& result : results_) {
      const fs::path* path = result.pathIn(started ? started->left() : files_.actual);
      if (path == nullptr || isMasked(result)) continue;
      if (const NightRecords expected = authorityOn(result))
        tally(result, compareWithJob(result, expected, *path));
    }
    if (started) checkOtherFiles(*started);
  }

  RecordCounts compareWithJob(const Result& result, const NightRecords& expected,
                              const fs::path& path) {
    const NightRecords actual =
        result.own == nullptr
            ? linesIn(path)
            : recordsIn(job_.model.decided(), *result.ofJob, path,
                        "[decision.files] can choose another form", !secrecy_.isEmpty());
    const auto guarded = [&](NightRecord& record) {
      try {
        return actual(record);
      } catch (const InputError& error) {
        if (job_.command.empty()) throw;
        const Diagnostic& fault = error.diagnostics().front();
        throw Unreadable{fault.message + "; " + fault.advice};
      }
    };
    try {
      if (!fs::is_regular_file(path)) throw Unreadable{"it is no plain file"};
      return compare(job_.model.decided(), result, {expected, guarded, fs::file_size(path)});
    } catch (const Unreadable& fault) {
      notes_.push_back(fmt::format("the job left a wrong {}: {}", result.name(), fault.why));
      addNote(GroupKind::NoAnswer, result.key(), notes_.back());
      return {};
    }
  }

  /// The program leaves them as they were.
  void checkOtherFiles(const StartedJob& started) {
    for (size_t at = 0; at < files_.own.size(); ++at) {
      const Result other{&files_.own[at], &files_.ofJob[at]};
      const program::FileId id = other.own->id;
      if (isResult(job_.model.decided(), id) || isMasked(other)) continue;
      if (started.hasRemoved(id)) {
        notes_.push_back(
            fmt::format("the job removed {}, which the program only reads", other.name()));
        addNote(GroupKind::NoAnswer, other.key(), notes_.back());
        continue;
      }
      if (!started.hasChanged(id)) continue;
      const RecordCounts counts =
          compareWithJob(other, givenRecordsOf(job_, files_, *other.own), *started.left().find(id));
      if (counts.faults() == 0) continue;
      tally(other, counts);
      notes_.push_back(
          fmt::format("the job changed {}, which the program leaves as it was", other.name()));
    }
  }

  void countUncompared() {
    for (const Result& result : results_) {
      const auto isIt = [&](const auto& one) { return one.first == result.name(); };
      if (!hasFinished(*decided_) || std::ranges::any_of(tallies_, isIt)) continue;
      RecordCounts counts;
      const NightRecords records = recordsOf(*decided_, result);
      for (NightRecord record; records(record);) ++counts.uncompared;
      tally(result, counts);
    }
  }

  formats::ParallelRun findings() {
    formats::ParallelRun run{
        .command = "replay",
        .counts = {{"records", counts_.compared() + counts_.uncompared},
                   {"same", counts_.same},
                   {"different", counts_.different},
                   {"missing", counts_.missing},
                   {"extra", counts_.extra},
                   {"duplicate", counts_.duplicate},
                   {"uncompared", counts_.uncompared}},
        .compared = hasNewSystem() ? counts_.compared() + (isEndingCompared_ ? 1 : 0) : 0};
    describeNight(run, job_, files_, *decided_, tallies_);
    if (jobEnd_) run.facts.emplace_back("The job", describe(*jobEnd_));
    run.notes.insert(run.notes.end(), notes_.begin(), notes_.end());
    run.rules = ruleHitsOf(job_.model, job_.inventory, decided_->hits());
    if (!job_.night.clock.empty() || !job_.handling.asOf.empty()) {
      dates_.add({{"$clock", formats::text(job_.night.clock)}});
      dates_.describe(run, secrecy_);
      for (formats::DateRange& range : run.dates) range.atMonthEnd *= run.counts.front().second;
    }
    run.groups = groups_->groups();
    return run;
  }

  const NightJob& job_;
  const NightFiles files_;
  const std::optional<JobEnding> legacyEnding_;
  const Secrecy secrecy_;
  const target::FieldKinds kinds_;
  const std::vector<formats::Normalisation> forLegacy_;
  Columns clockColumn_{{"$clock"}};
  DateTally dates_;
  std::vector<Result> results_;
  std::optional<GroupTally> groups_;
  std::optional<ModelRun> decided_;
  std::optional<ModelRun> legacy_;
  /// The files in which the model does not give what was recorded.
  std::set<const batch::JobFile*> refuted_;
  std::optional<ProcessEnd> jobEnd_;
  bool isLegacyKnown_ = false;
  bool isEndingCompared_ = false;  ///< It is an abend, and so all that there is to compare.
  RecordCounts counts_;
  FileTallies tallies_;
  std::vector<std::string> notes_;
};

}  // namespace

formats::ParallelRun replayNight(const NightJob& job) {
  batch::requireJobStep(job.model.decided());
  refuseServices(job.model.decided());
  return NightReplay(job).run();
}

}  // namespace cobeq::replay
