// Asks a target fresh inputs, a batch at a time, while the next batch is made.
#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <future>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "fuzz/sieve.hpp"

namespace cobeq::search {
namespace {

using Batch = std::vector<FreshInput>;
using Clock = std::chrono::steady_clock;

/// Each hang costs the whole time limit and each death a start, and one is enough to fail the run.
constexpr uint64_t mostHangs = 5;
constexpr uint64_t mostDeaths = 200;
constexpr size_t leastAtOnce = 4;

class Fuzzer {
 public:
  Fuzzer(const LiveModel& model, const target::LiveTarget& target, const FuzzOptions& options)
      : model_(model),
        target_(target),
        options_(options),
        inputs_(model, options, target.isCompiled ? Detail::Platform : Detail::Answer),
        fuzzed_{.sample = JudgedSample(options.isForExperiments)},
        hits_(model.decision.rules.size()) {}

  Fuzzed run() {
    Batch batch = make(std::min<uint64_t>(options_.runs, 64));
    for (uint64_t made = batch.size(); !batch.empty(); made += batch.size()) {
      const uint64_t size = std::min({options_.runs - made, made, uint64_t{512}});
      std::future<Batch> next = std::async(std::launch::async, [&] { return make(size); });
      const bool goesOn = askAll(batch);
      isStopped_ = !goesOn;
      batch = next.get();
      if (!goesOn) break;
    }
    return conclude();
  }

 private:
  Batch make(uint64_t size) {
    Batch batch;
    batch.reserve(size);
    while (batch.size() < size && !isExhausted_ && !isStopped_) {
      std::optional<FreshInput> fresh = target_.isSlow ? sifted() : inputs_.next();
      isExhausted_ = !fresh;
      if (fresh) batch.push_back(*std::move(fresh));
    }
    return batch;
  }

  /// The first go as they come, since they try the new system's literals in turn.
  std::optional<FreshInput> sifted() {
    if (++sifted_ <= options_.runs / 3) return inputs_.next();
    if (!sieve_) sieve_.emplace(inputs_);
    return sieve_->next();
  }

  /// So many at once as take a moment, so that a slow target shows progress and can be stopped.
  bool askAll(std::span<FreshInput> batch) {
    while (!batch.empty()) {
      if (!options_.goesOn() || hangs_ >= mostHangs || deaths_ >= mostDeaths) return false;
      const std::span<FreshInput> part = batch.first(std::min(batch.size(), atOnce_));
      const Clock::time_point start = Clock::now();
      ask(part);
      const bool wasQuick = Clock::now() - start < std::chrono::milliseconds(200);
      // A command gains nothing from more at once, and each of them may hang.
      const size_t most = target_.isCompiled ? 512 : target_.restart ? leastAtOnce : 64;
      atOnce_ = std::clamp(wasQuick ? 2 * atOnce_ : atOnce_ / 2, leastAtOnce, most);
      batch = batch.subspan(part.size());
      options_.progress(fmt::format("{}: compared {} of {} inputs; {} differ",
                                    model_.suite.decision, fuzzed_.run.runs, options_.runs,
                                    fuzzed_.run.different));
    }
    return true;
  }

  void ask(std::span<FreshInput> part) {
    std::vector<formats::FixtureResult> results =
        target_.judge(mapped(part, [](const FreshInput& one) { return &one.fixture; }));
    for (size_t at = 0; at < part.size(); ++at) {
      hangs_ += results[at].mishap == formats::Mishap::Hung ? 1 : 0;
      deaths_ += results[at].mishap == formats::Mishap::Died ? 1 : 0;
      count(part[at], std::move(results[at]));
      before_ = std::move(part[at].fixture.given);
    }
  }

  void count(const FreshInput& input, formats::FixtureResult result) {
    if (result.status == formats::Status::Skipped) {
      ++skipped_[result.cause];
      return;
    }
    ++fuzzed_.run.runs;
    for (const analysis::RuleId rule : input.fires) ++hits_[rule.index];
    if (result.status == formats::Status::Failed && fuzzed_.run.different++ == 0)
      fuzzed_.firstDifferent = fuzzed_.run.runs;
    fuzzed_.sample.add(input.fixture.given, std::move(result), before_);
  }

  Fuzzed conclude() {
    formats::FuzzRun& run = fuzzed_.run;
    for (const analysis::RuleId rule : model_.decision.rules.ids()) {
      if (hits_[rule.index] != 0)
        run.rules.emplace_back(model_.decision.rules[rule].id, hits_[rule.index]);
    }
    for (const auto& [cause, count] : skipped_)
      run.notes.push_back(
          fmt::format("{} not compared: {}", counted(count, "further input"), cause));
    if (isStopped_ && options_.goesOn()) {
      const bool hangs = hangs_ >= mostHangs;
      run.notes.push_back(fmt::format("it stopped early, since the target {} on {}",
                                      hangs ? "hung" : "died",
                                      counted(hangs ? hangs_ : deaths_, "input")));
    } else if (isExhausted_) {
      run.notes.emplace_back("it stopped early, since no further new input was found");
    }
    run.isUnfinished = !options_.goesOn();
    fuzzed_.literals = inputs_.literals();
    return std::move(fuzzed_);
  }

  const LiveModel& model_;
  const target::LiveTarget& target_;
  const FuzzOptions& options_;
  FreshInputs inputs_;
  std::optional<Sieve> sieve_;
  uint64_t sifted_ = 0;
  Fuzzed fuzzed_;
  std::vector<uint64_t> hits_;
  std::map<std::string, uint64_t> skipped_;
  formats::Object before_;
  size_t atOnce_ = leastAtOnce;
  uint64_t hangs_ = 0;
  uint64_t deaths_ = 0;
  bool isExhausted_ = false;
  std::atomic<bool> isStopped_ = false;
};

}  // namespace

Fuzzed fuzz(const LiveModel& model, const target::LiveTarget& target, const FuzzOptions& options) {
  return Fuzzer(model, target, options).run();
}

}  // namespace cobeq::search
