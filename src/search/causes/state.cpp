#include "causes/state.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"

namespace cobeq::search {
namespace {

using formats::Status;

/// The second one's result, if the first passes and the second fails.
std::optional<formats::FixtureResult> failsAfter(Experiments& experiments, const Case& first,
                                                 const Case& second) {
  // One at a time, since a service takes several at once in any order.
  const auto before = experiments.askAgain({&first, 1});
  auto after = experiments.askAgain({&second, 1});
  if (before.empty() || after.empty() || before.front().status != Status::Passed ||
      after.front().status != Status::Failed)
    return std::nullopt;
  return std::move(after.front());
}

class CacheProbe {
 public:
  CacheProbe(Experiments& experiments, const Observation& plain)
      : experiments_(experiments), plain_(plain) {}

  /// A mistake in one of two values of a cell fails that value. A cache fails whichever is second.
  std::optional<TargetState> run() {
    constexpr size_t mostCells = 60;
    size_t tried = 0;
    for (const Cell& cell : plain_.input.cells()) {
      if (cell.link != 0 || tried == mostCells) continue;
      std::optional<std::pair<Case, Case>> twins = freshTwins(cell, std::nullopt);
      if (!twins) continue;
      ++tried;
      const auto& [first, second] = *twins;
      std::optional<formats::FixtureResult> result = failsAfter(experiments_, first, second);
      if (!result || !isAnswerTo(first, second, *result)) continue;
      const auto others = freshTwins(cell, twins);
      const auto reversed =
          others ? failsAfter(experiments_, others->second, others->first) : std::nullopt;
      if (reversed && isAnswerTo(others->second, others->first, *reversed))
        return TargetState{nullptr, second, *std::move(result), first, cell};
    }
    return std::nullopt;
  }

 private:
  /// Some value that differs is that of the earlier input.
  bool isAnswerTo(const Case& earlier, const Case& input, const formats::FixtureResult& result) {
    CaseRunner& runner = experiments_.runner();
    const auto stale = experiments_.differencesOf(runner.fixtureOf(input, Detail::Answer).expect,
                                                  runner.fixtureOf(earlier, Detail::Answer).expect);
    return std::ranges::any_of(result.differences, [&](const formats::Difference& one) {
      const auto same = std::ranges::find(stale, one.key, &formats::Difference::key);
      return same != stale.end() && isSameValue(same->actual, one.actual);
    });
  }

  std::optional<formats::Object> answerIfOrdinary(Case input) {
    const std::optional<CaseRun> run = experiments_.runner().run(input);
    if (!run || !run->isDeep || run->kind != FixtureClass::Ordinary) return std::nullopt;
    return experiments_.runner().answerWith(input, {});
  }

  /// Two inputs that no cache can know, whose answers differ for the cell alone. With `like`, they
  /// have its two values there.
  std::optional<std::pair<Case, Case>> freshTwins(
      const Cell& cell, const std::optional<std::pair<Case, Case>>& like) {
    ValueDrawer& drawer = experiments_.changer().drawer();
    for (int tries = 0; tries < 4; ++tries) {
      Case first = like ? like->first : plain_.input;
      for (const Cell& other : plain_.input.cells()) {
        Case changed = first;
        if (&other != &cell && other.link == 0 &&
            drawer.change(changed, other, FixtureClass::Ordinary) &&
            (plain_.input.cells().size() > 100 ? experiments_.dice().chance(10) : true) &&
            answerIfOrdinary(changed))
          first = std::move(changed);
      }
      Case second = first;
      like ? second.setBytes(cell, like->second.bytes(cell))
           : drawer.change(second, cell, FixtureClass::Ordinary);
      const std::optional<formats::Object> answer = answerIfOrdinary(second);
      if (answer && answer != answerIfOrdinary(first)) return std::pair(first, second);
    }
    return std::nullopt;
  }

  Experiments& experiments_;
  const Observation& plain_;
};

/// Of the first failures, asked again in the other order.
Observations nowPassing(Experiments& experiments, Observations failures) {
  constexpr size_t most = 64;
  failures.resize(std::min<size_t>({failures.size(), most, experiments.allowance() / 8}));
  std::ranges::reverse(failures);
  experiments.restart();
  const auto results = experiments.askAgain(mapped(failures, &Observation::input));
  Observations passing;
  for (size_t at = results.size(); at-- > 0;) {
    if (results[at].status == Status::Passed) passing.push_back(failures[at]);
  }
  return passing;
}

/// The request before one of them, if those two are enough to make it fail.
TargetState withEarlierRequest(Experiments& experiments, const Observations& passing) {
  constexpr size_t mostTries = 4;
  for (const Observation* one : std::span(passing).first(std::min(passing.size(), mostTries))) {
    const std::optional<Case> before = one->judged->before.empty()
                                           ? std::nullopt
                                           : experiments.runner().caseOf(one->judged->before);
    if (!before) continue;
    experiments.restart();
    if (auto result = failsAfter(experiments, *before, one->input))
      return {one, one->input, *std::move(result), before};
  }
  return {passing.front(), passing.front()->input, passing.front()->result};
}

}  // namespace

std::optional<TargetState> findTargetState(Experiments& experiments, const Observations& failures,
                                           const Observation* plain) {
  constexpr size_t mostRestarts = 6;
  if (experiments.target().isCompiled) return std::nullopt;
  const Observations passing = nowPassing(experiments, failures);
  // A fresh start has emptied any cache, so that some failure would have passed.
  const bool mayCache = plain != nullptr && (!passing.empty() || !experiments.target().restart);
  std::optional<TargetState> state =
      mayCache ? CacheProbe(experiments, *plain).run() : std::nullopt;
  if (!state && !passing.empty()) state = withEarlierRequest(experiments, passing);
  size_t restarts = 0;
  for (const Observation* one : failures) {
    if (!state || std::ranges::count(passing, one) > 0) continue;
    if (restarts++ == mostRestarts || !experiments.restart()) break;
    const auto results = experiments.askAgain({&one->input, 1});
    if (!results.empty() && results.front().status == Status::Failed) state->steady.push_back(one);
  }
  return state;
}

}  // namespace cobeq::search
