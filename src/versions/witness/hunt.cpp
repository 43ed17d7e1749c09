#include "witness/hunt.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/base/mixed.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/formats/members.hpp"
#include "load/keys.hpp"

namespace cobeq::versions {
namespace {

using formats::Object;
using program::InstructionId;

bool testsDigits(const analysis::Decision& decision) {
  return std::ranges::any_of(decision.program->predicates, [&](const program::Predicate& one) {
    return one.test == program::Test::Numeric && one.branch && decision.connected[one.branch];
  });
}

bool keepsState(const analysis::Decision& decision) {
  const analysis::Calling calling = analysis::callingOf(decision);
  return !decision.interface.state.empty() &&
         (calling == analysis::Calling::Subprogram || calling == analysis::Calling::Unclear);
}

/// The input after some of the others, now and then after many calls with one of them.
Object afterEarlierCalls(Object given, std::span<const Object> others, uint64_t dice) {
  formats::List calls = memberAs<formats::List>(given, "$before");
  formats::removeKey(given, "$before");
  const bool repeats = dice % 16 == 0;
  for (uint64_t count = repeats ? 2 + dice / 16 % 12 : 1 + dice / 16 % 2; count > 0; --count) {
    Object earlier = others[mixed(dice, repeats ? 0 : count) % others.size()];
    // Only one call may give a file's records.
    for (const char* key : {"$before", "$files", "$tables"}) formats::removeKey(earlier, key);
    calls.push_back({std::move(earlier)});
  }
  given.emplace_back("$before", formats::Value{std::move(calls)});
  return given;
}

class Hunter {
 public:
  Hunter(const Stage& stage, prove::VersionsProof proof, const CompareOptions& options)
      : stage_(stage),
        pair_(stage.pair),
        proof_(std::move(proof)),
        options_(options),
        trials_(stage, options.threads),
        hasState_(keepsState(pair_.decision(older)) || keepsState(pair_.decision(newer))) {}

  Hunted run() {
    constexpr uint64_t leastWorkToShrink = 12'000'000;
    trials_.run(proof_.suspects, true);
    for (const size_t side : {newer, older}) {
      if (!isDone()) seek(side);
    }
    if (!proof_.isSame()) proveFully();
    if (!isDone() && !proof_.isSame()) fuzz();
    options_.progress(pair_.decision(newer).name + ": shrinking the witnesses");
    hunted_.finds = trials_.witnesses(std::max(leastWorkToShrink, yardstick_ / 4));
    hunted_.proof = std::move(proof_);
    hunted_.inputs = trials_.inputs();
    hunted_.refusals = trials_.refusals();
    return std::move(hunted_);
  }

 private:
  bool isOpen(uint32_t change) const {
    const auto isConnected = [&](size_t side) {
      return std::ranges::any_of(
          sideOf(pair_.source.changes[change], side).instructions,
          [&](InstructionId id) -> bool { return pair_.decision(side).connected[id]; });
    };
    return !trials_.shows(change) && (isConnected(older) || isConnected(newer));
  }

  bool hasOpenChange() const {
    for (uint32_t change = 0; change < pair_.source.changes.size(); ++change) {
      if (isOpen(change)) return true;
    }
    return false;
  }

  /// Once the versions are known to differ, how they end is not worth more work by itself.
  bool hasOpenOutput() const {
    return !trials_.hasFinds() ||
           std::ranges::any_of(proof_.outputs, [&](const prove::ComparedOutput& output) {
             return output.obstacle && output.key != "$abend" && !trials_.shows(output.key);
           });
  }

  bool isDone() const { return !hasOpenOutput() && !hasOpenChange(); }

  /// The solver is slow where the versions differ, so it comes after the search.
  void proveFully() {
    constexpr size_t mostSeeds = 48;
    const int effort = pair_.loaded[older].request.wanted.settings.effort.value_or(1);
    if (effort == 0 || !hasOpenOutput()) return;
    options_.progress(pair_.decision(newer).name + ": proving");
    prove::VersionsQuestion question{.seeds = trials_.givensOfOutputs(),
                                     .effort = static_cast<uint32_t>(effort)};
    const std::vector<Object>& chosen = chosen_[newer];
    for (size_t at = 0; at < chosen.size(); at += 1 + chosen.size() / mostSeeds)
      question.seeds.push_back(chosen[at]);
    proof_ = prove::proveVersions(pair_.decision(older), pair_.decision(newer), question);
    trials_.run(proof_.suspects, true);
  }

  /// Those of the changes that are still open, unless `isWhole`. If the source has not changed, or
  /// only in what names no instruction, all are.
  std::vector<InstructionId> changedIn(size_t side, bool isWhole,
                                       bool withDigitTests = false) const {
    const program::Program& program = pair_.program(side);
    const bool isAll = std::ranges::all_of(pair_.source.changes, [](const auto& change) {
      return change.older.instructions.empty() && change.newer.instructions.empty();
    });
    std::vector<InstructionId> changed;
    for (const InstructionId id : program.instructions.ids()) {
      const auto* test = std::get_if<program::Branch>(&program.instructions[id].operation);
      const bool isOfDigits = withDigitTests && test != nullptr &&
                              program.predicates[test->predicate].test == program::Test::Numeric;
      const bool isChanged = std::ranges::any_of(stage_.changesAt[side][id], [&](uint32_t change) {
        return isWhole || !trials_.shows(change);
      });
      // No proof covers the inputs that a NUMERIC test refuses.
      if (isOfDigits || (!proof_.isSame() && (isAll || isChanged))) changed.push_back(id);
    }
    return changed;
  }

  void seek(size_t side) {
    const bool isSecond = side == older;
    std::vector<Object> seeds;
    for (const Object& given : chosen_[otherSide(side)])
      seeds.push_back(stage_.interfaces.narrowed(side, given).value_or(given));
    formats::DecisionConfiguration configuration = pair_.loaded[side].request.wanted;
    if (proof_.isSame()) configuration.settings.effort = 0;
    const search::Job job{.decision = pair_.decision(side),
                          .configuration = configuration,
                          .threads = options_.threads,
                          .progress = options_.progress};
    search::Sought sought = search::seekAround(
        job, {changedIn(side, !isSecond || !hasOpenChange(), true), seeds, isSecond});
    sought_ += sought.work;
    yardstick_ = std::max(yardstick_, sought.workOfGeneration);
    hunted_.deadArms[side] = std::move(sought.deadArms);
    const std::span<const Object> givens(sought.givens);
    trials_.run(givens.first(sought.chosen), true);
    trials_.run(variantsOf(givens.first(sought.chosen), 1), true);
    trials_.run(givens.subspan(sought.chosen), false);
    sought.givens.resize(sought.chosen);
    chosen_[side] = std::move(sought.givens);
  }

  /// Of one input in so many: the same after earlier calls, and with values in the outputs that a
  /// version may leave as they came.
  std::vector<Object> variantsOf(std::span<const Object> givens, size_t stride) {
    std::vector<Object> variants;
    for (size_t at = 0; at < givens.size(); at += stride) {
      if (hasState_) variants.push_back(afterEarlierCalls(givens[at], givens, mixed(++turn_, 0)));
      if (std::optional<Object> filled = withFilledOutputs(givens[at]))
        variants.push_back(*std::move(filled));
    }
    return variants;
  }

  std::optional<Object> withFilledOutputs(Object given) const {
    bool hasAny = false;
    for (const size_t side : bothSides) {
      for (const analysis::Field& field : pair_.decision(side).interface.inputs) {
        if (!field.isKept) continue;
        const storage::Format& format = pair_.program(side).formats[field.format];
        const formats::Value value =
            formats::text(format.isNumeric() ? Decimal{7, format.scale}.toString() : "7");
        if (analysis::encode(pair_.program(side), field, value).index() != 0) continue;
        formats::removeKey(given, field.key);
        given.emplace_back(field.key, value);
        hasAny = true;
      }
    }
    return hasAny ? std::optional(std::move(given)) : std::nullopt;
  }

  /// Those that pass a change which no witness shows, or else any change.
  formats::Suite startsFor(size_t side) {
    constexpr size_t mostStarts = 400;
    const std::vector<InstructionId> changed = changedIn(side, !hasOpenChange());
    std::array<std::vector<formats::Fixture>, 2> starts;
    std::vector<uint64_t> counts(pair_.program(side).instructions.size());
    for (const std::vector<Object>& givens : chosen_) {
      for (const Object& given : givens) {
        if (formats::find(given, "$before") != nullptr) continue;
        for (const InstructionId id : changed) counts[id.index] = 0;
        if (trials_.runner().runOne(side, given, {.counts = counts.data(), .stepLimit = 1'000'000}))
          continue;
        const bool passes =
            std::ranges::any_of(changed, [&](InstructionId id) { return counts[id.index] > 0; });
        starts[passes ? 0 : 1].push_back(
            {.given = stage_.interfaces.narrowed(side, given).value_or(given)});
      }
    }
    const std::vector<formats::Fixture>& all = starts[starts[0].empty() ? 1 : 0];
    formats::Suite suite = stage_.frames[side];
    for (size_t at = 0, count = std::min(mostStarts, all.size()); at < count; ++at)
      suite.fixtures.push_back(all[at * all.size() / count]);
    return suite;
  }

  void fuzz() {
    constexpr size_t batchSize = 128;

    const Both<formats::Suite> suites{startsFor(older), startsFor(newer)};
    const Both<search::LiveModel> models{stage_.modelOf(older, suites[older]),
                                         stage_.modelOf(newer, suites[newer])};
    Both<std::function<std::optional<Object>()>> makers;
    // Making an input takes about as much work again as comparing it.
    const uint64_t spent = sought_ + trials_.work();
    const uint64_t left = std::max(yardstick_ * 3 / 2, spent + yardstick_ / 4) - spent;
    const uint64_t start = trials_.work();
    const uint64_t budget = left / 2;
    for (bool goesOn = true; goesOn && !isDone();) {
      const uint64_t known = trials_.inputs();
      Both<std::vector<Object>> batches;
      parallelFor(2, options_.threads, [&](size_t side, size_t) {
        if (!makers[side]) makers[side] = search::freshInputsOf(models[side]);
        while (batches[side].size() < batchSize) {
          std::optional<Object> next = makers[side]();
          if (!next) break;
          batches[side].push_back(*std::move(next));
        }
      });
      for (const std::vector<Object>& batch : batches) {
        trials_.run(batch, false);
        trials_.run(variantsOf(batch, 6), false);
      }
      options_.progress(
          fmt::format("{}: compared {} inputs", pair_.decision(newer).name, trials_.inputs()));
      goesOn = trials_.inputs() - known >= batchSize / 8 &&
               trials_.work() - start < (trials_.hasFinds() ? budget / 4 : budget);
    }
  }

  const Stage& stage_;
  const Pair& pair_;
  prove::VersionsProof proof_;
  const CompareOptions& options_;
  Trials trials_;
  bool hasState_;
  Both<std::vector<Object>> chosen_;
  Hunted hunted_;
  uint64_t sought_ = 0;     ///< The work of the two searches.
  uint64_t yardstick_ = 0;  ///< The work of a generation, which the whole may not take twice.
  uint64_t turn_ = 0;
};

}  // namespace

Hunted hunt(const Stage& stage, const CompareOptions& options) {
  const Pair& pair = stage.pair;
  options.progress(pair.decision(newer).name + ": proving");
  prove::VersionsProof proof =
      prove::proveVersions(pair.decision(older), pair.decision(newer), {.effort = 0});
  const bool hasOtherInputs =
      testsDigits(pair.decision(older)) || testsDigits(pair.decision(newer));
  if (proof.isSame() && (proof.isInStep || !hasOtherInputs)) return {.proof = std::move(proof)};
  return Hunter(stage, std::move(proof), options).run();
}

}  // namespace cobeq::versions
