// The stream of a replay: batches of records through the model, the target and the tallies.
#include "cobeq/replay/replay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/parallel.hpp"
#include "cobeq/formats/members.hpp"
#include "coverage.hpp"
#include "groups.hpp"
#include "judging.hpp"

namespace cobeq::replay {
namespace {

constexpr std::array<const char*, 8> fateNames{"same",    "different", "decided",    "excluded",
                                               "thinned", "unjudged",  "uncompared", "bad"};
constexpr size_t recordsOfChunk = 64;
constexpr size_t bytesOfBatch = size_t{8} << 20;
constexpr size_t mostNamesIgnored = 100;

size_t batchSizeOf(const ReplayJob& job) {
  constexpr size_t fieldsOfBatch = 100'000;
  if (job.goesOn) return 1;
  return std::clamp<size_t>(fieldsOfBatch / (job.model.suite.fields.size() + 1), 128, 4096);
}

class Replay {
 public:
  explicit Replay(const ReplayJob& job)
      : job_(job),
        traffic_(job, job.goesOn ? [this] { return goesOn(); } : std::function<bool()>()),
        coverage_(job, traffic_.secrecy()),
        groups_(job.handling, traffic_.secrecy(), target::kindsOf(job.model.suite)),
        kinds_(target::kindsOf(job.model.suite)),
        judges_(job.handling.threads) {}

  Replayed run() {
    for (std::vector<RawRecords> batch = read(); !batch.empty(); batch = read()) {
      trials_.resize(batch.size());
      inParallel([&](size_t at, Judge& judge) {
        trials_[at] = judge.prepare(traffic_.decode(std::move(batch[at])));
      });
      askTarget();
      inParallel([&](size_t at, Judge& judge) { judge.conclude(trials_[at]); });
      for (const Trial& trial : trials_) count(trial);
      job_.handling.progress(fmt::format("replayed {} records", records_));
      if (job_.goesOn && !goesOn()) break;
    }
    groups_.finish();
    for (const uint64_t record : job_.promoted) {
      if (record > records_)
        warnings_.push_back(fmt::format("there is no record {} to promote", record));
    }
    return {findings(), coverage_.seeds(), std::move(promoted_), std::move(warnings_),
            traffic_.secrecy()};
  }

 private:
  bool goesOn() {
    return job_.goesOn([this] { return findings(); });
  }

  std::vector<RawRecords> read() {
    std::vector<RawRecords> batch;
    const size_t most = batchSizeOf(job_);
    for (size_t bytes = 0; batch.size() < most && bytes < bytesOfBatch;) {
      std::optional<RawRecords> raw = traffic_.next();
      if (!raw) break;
      bytes += raw->inputs.bytes.size() + raw->outputs.bytes.size() + raw->results.bytes.size();
      batch.push_back(std::move(*raw));
    }
    return batch;
  }

  /// A thread takes its records in their order, so the first to reach a side is always told.
  void inParallel(const std::function<void(size_t, Judge&)>& work) {
    const size_t chunks = (trials_.size() + recordsOfChunk - 1) / recordsOfChunk;
    parallelFor(chunks, judges_.size(), [&](size_t chunk, size_t worker) {
      if (!judges_[worker]) judges_[worker] = std::make_unique<Judge>(job_);
      const size_t end = std::min(trials_.size(), (chunk + 1) * recordsOfChunk);
      for (size_t at = chunk * recordsOfChunk; at < end; ++at) work(at, *judges_[worker]);
    });
  }

  void askTarget() {
    std::vector<target::Question> questions;
    std::vector<Trial*> asked;
    for (Trial& trial : trials_) {
      if (trial.fate == Fate::Bad) continue;
      const bool isKept = coverage_.add(trial.prediction, trial.sides);
      if (trial.fate != Fate::Uncompared) continue;
      const bool opensDay = traffic_.dates().isFirstOfItsDay(trial.exchange.record.values);
      if (job_.results) {
        trial.answer = std::move(trial.exchange.results);
      } else if (job_.ask && !isKept && !opensDay) {
        trial.fate = Fate::Thinned;
      } else if (job_.ask) {
        questions.push_back({&trial.prediction.given, &trial.expect()});
        asked.push_back(&trial);
      }
    }
    if (questions.empty()) return;
    std::vector<target::Answer> answers = job_.ask(questions);
    for (size_t at = 0; at < asked.size(); ++at) asked[at]->answer = std::move(answers.at(at));
  }

  /// Those of its outputs, whoever gave them.
  Secrets secretsOf(const Trial& trial) const {
    Secrets secrets;
    const auto* answer = trial.answer ? std::get_if<formats::Object>(&*trial.answer) : nullptr;
    for (const formats::Object* outputs :
         {&trial.prediction.legacy, &trial.authority, &trial.expect(), answer}) {
      if (outputs != nullptr) traffic_.secrecy().collect(*outputs, secrets);
    }
    return secrets;
  }

  void count(const Trial& trial) {
    const Record& record = trial.exchange.record;
    ++records_;
    ++fates_.at(static_cast<size_t>(trial.fate));
    bool isFirstOfGroup = false;
    if (record.fault) {
      groups_.addBadRecord(*trial.exchange.reader, record, *record.fault);
    } else {
      countOddities(trial);
    }
    if (job_.onJudged && trial.answer) handOver(trial);
    const Secrets secrets = trial.discrepancies.empty() ? Secrets() : secretsOf(trial);
    for (const Discrepancy& one : trial.discrepancies) {
      const bool isFirst = groups_.add(one, record.number, trial.prediction.given, secrets);
      isFirstOfGroup = isFirstOfGroup || (isFirst && one.kind != formats::GroupKind::Decided);
    }
    if (job_.promoted.empty() ? isFirstOfGroup : job_.promoted.contains(record.number))
      promote(trial);
  }

  /// Where the model does not give what the legacy program recorded, no experiment can be judged.
  void handOver(const Trial& trial) const {
    const Prediction& prediction = trial.prediction;
    if (std::ranges::count(trial.discrepancies, formats::GroupKind::Model, &Discrepancy::kind) > 0)
      return;
    if (trial.fate == Fate::Same || trial.fate == Fate::Decided)
      job_.onJudged(prediction.given, {.status = formats::Status::Passed});
    if (trial.fate != Fate::Different) return;
    formats::FixtureResult result = target::resultOf(
        {.given = prediction.given, .expect = prediction.amended.value_or(prediction.legacy)},
        *trial.answer, job_.model.suite, kinds_);
    if (result.status == formats::Status::Failed)
      job_.onJudged(prediction.given, std::move(result));
  }

  void countOddities(const Trial& trial) {
    const bool isJudged = trial.answer && trial.fate != Fate::Uncompared;
    compared_ += isJudged ? 1 : 0;
    if (job_.ask || job_.results ? isJudged : trial.fate != Fate::Excluded)
      traffic_.dates().add(trial.exchange.record.values);
    withRecorded_ += trial.exchange.recorded.empty() ? 0 : 1;
    withoutInput_ += trial.prediction.lacksInput ? 1 : 0;
    for (const std::string& name : trial.exchange.ignored) {
      if (ignored_.size() < mostNamesIgnored) ignored_.insert(name);
    }
  }

  /// Why a fixture of the record would not expect what it was held to; empty if it would.
  static std::string obstacleToPromotion(const Trial& trial) {
    if (trial.fate == Fate::Bad) return "it could not be read";
    if (trial.fate == Fate::Excluded) return "it fires a rule that is out of scope";
    if (trial.fate == Fate::Unjudged) return "the model has no result for it";
    const bool refutes =
        std::ranges::count(trial.discrepancies, formats::GroupKind::Model, &Discrepancy::kind) > 0;
    return refutes ? "the model does not give what the legacy program recorded" : "";
  }

  void promote(const Trial& trial) {
    const uint64_t number = trial.exchange.record.number;
    if (const std::string obstacle = obstacleToPromotion(trial); !obstacle.empty()) {
      warnings_.push_back(fmt::format("record {} is not promoted: {}", number, obstacle));
      return;
    }
    const formats::Object given =
        traffic_.secrecy().without(trial.prediction.given, trial.authority);
    if (given != trial.prediction.given) {
      warnings_.push_back(fmt::format(
          "record {} is promoted without its sensitive fields, so it may no longer differ",
          number));
    }
    const std::string why = trial.fate == Fate::Different
                                ? "a recorded input on which the new system differed"
                                : "a recorded input";
    promoted_.push_back(formats::Members().add("why", why).add("given", given).take());
  }

  formats::ParallelRun findings() const {
    formats::ParallelRun run{
        .command = "replay", .counts = {{"records", records_}}, .compared = compared_};
    for (size_t at = 0; at < fates_.size(); ++at)
      run.counts.emplace_back(fateNames.at(at), fates_.at(at));
    traffic_.describe(run);
    run.facts.emplace_back(
        "Expected values",
        withRecorded_ == 0
            ? "cobeq's model of the COBOL; no legacy output was recorded"
            : fmt::format("the legacy's recorded outputs in {} records, and otherwise the model's",
                          withRecorded_));
    if (job_.sample != 0 && job_.ask) {
      run.facts.emplace_back("Sample",
                             fmt::format("the first {} records of each rule, then ever fewer; "
                                         "counts and totals of differences are the sample's",
                                         job_.sample));
    }
    if (withoutInput_ > 0) {
      run.notes.push_back(fmt::format(
          "records that lack an input, which was taken as zero or spaces: {}", withoutInput_));
    }
    if (!ignored_.empty())
      run.notes.push_back("names that are no input or output: " +
                          firstFewOf({ignored_.begin(), ignored_.end()}));
    coverage_.describe(run);
    run.groups = groups_.groups();
    return run;
  }

  const ReplayJob& job_;
  Traffic traffic_;
  Coverage coverage_;
  GroupTally groups_;
  target::FieldKinds kinds_;
  std::vector<std::unique_ptr<Judge>> judges_;
  std::vector<Trial> trials_;
  uint64_t records_ = 0;
  std::array<uint64_t, fateNames.size()> fates_{};
  uint64_t compared_ = 0;
  uint64_t withRecorded_ = 0;
  uint64_t withoutInput_ = 0;
  std::set<std::string> ignored_;
  std::vector<formats::Object> promoted_;
  std::vector<std::string> warnings_;
};

}  // namespace

Replayed replay(const ReplayJob& job) { return Replay(job).run(); }

}  // namespace cobeq::replay
