#include "causes/counterfactuals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/machine/answer.hpp"

namespace cobeq::search {
namespace {

using Mode = Rounding::Mode;
using Scope = Rounding::Scope;
using program::InstructionId;

bool reproduces(std::span<const formats::Difference> predicted, const Observation& failure) {
  return !predicted.empty() && std::ranges::equal(predicted, failure.result.differences,
                                                  [](const auto& a, const auto& b) {
                                                    return a.key == b.key &&
                                                           isSameValue(a.actual, b.actual);
                                                  });
}

bool isRounded(const program::Program& program, InstructionId at) {
  const auto* compute = std::get_if<program::Compute>(&program.instructions[at].operation);
  return compute != nullptr && std::ranges::any_of(compute->receivers, &program::Receiver::rounded);
}

/// Those whose results feed another operation.
void addInnerQuotients(const program::Program& program, program::ExprId id,
                       std::vector<std::string>& texts) {
  for (const program::ExprId operand : {program.exprs[id].left, program.exprs[id].right}) {
    if (!operand) continue;
    addInnerQuotients(program, operand, texts);
    if (program.exprs[operand].kind == program::ExprKind::Divide)
      texts.push_back(toText(program, operand));
  }
}

std::string cutsInWords(const program::Program& program, InstructionId at) {
  std::vector<std::string> quotients;
  if (const auto* compute = std::get_if<program::Compute>(&program.instructions[at].operation))
    addInnerQuotients(program, compute->value, quotients);
  return quotients.empty() ? "cuts an intermediate result"
                           : "cuts the quotient " + join(quotients, " and the quotient ");
}

/// Stores as a rounding would, and notes each instruction that has digits to drop.
class Rounder : public machine::Observer {
 public:
  Rounder(const CaseRunner& runner, const Rounding* rounding)
      : runner_(runner), rounding_(rounding) {}

  int stored(const machine::Stored& store) override {
    const int dropped = store.scale - store.format->scale;
    if (dropped <= 0) return 0;
    const Integer& unit = Integer::powerOfTen(dropped);
    const Integer size = store.exact->value.abs();
    const Integer twice = size % unit * 2;
    if (!twice.isZero() && std::ranges::count(inexact, store.at) == 0) inexact.push_back(store.at);
    if (rounding_ == nullptr || rounding_->mode == Mode::ExactSteps ||
        !isInScope(runner_, *rounding_, store.at))
      return 0;
    const Mode mode = rounding_->mode;
    const bool isOdd = !(size / unit % 2).isZero();
    const bool goesUp = mode == Mode::Up ? !twice.isZero()
                        : twice == unit  ? mode == Mode::HalfUp || (mode == Mode::HalfEven && isOdd)
                                         : mode != Mode::Cut && twice > unit;
    const Integer wanted = (size / unit + (goesUp ? 1 : 0)) * store.exact->value.sign();
    const auto error =
        static_cast<int>(std::clamp<int64_t>((wanted - store.scaled->value).toInt64(), -1, 1));
    hasChanged = hasChanged || error != 0;
    return error;
  }

  std::vector<InstructionId> inexact;
  bool hasChanged = false;

 private:
  const CaseRunner& runner_;
  const Rounding* rounding_;
};

std::vector<formats::Difference> differencesBy(Experiments& experiments, const Rounding& rounding,
                                               const Case& input) {
  CaseRunner& runner = experiments.runner();
  Rounder rounder(runner, &rounding);
  std::vector<InstructionId> path;
  std::optional<formats::Object> answer =
      runner.answerWith(input, {.observer = &rounder, .path = &path});
  if (rounding.mode == Mode::ExactSteps) {
    const auto site = std::ranges::find_if(path, [&](InstructionId at) {
      return std::holds_alternative<program::Compute>(
                 runner.program().instructions[at].operation) &&
             isInScope(runner, rounding, at);
    });
    rounder.hasChanged = site != path.end();
    if (rounder.hasChanged) answer = runner.answerWith(input, {.modernAt = *site});
  }
  const auto expect = rounder.hasChanged ? runner.answerWith(input, {}) : std::nullopt;
  return answer && expect ? experiments.differencesOf(*expect, *answer)
                          : std::vector<formats::Difference>();
}

/// 0 if a pass contradicts it, or if it gets many slight differences wrong.
size_t supportOf(Experiments& experiments, const Rounding& rounding) {
  constexpr size_t mostLooks = 2500;
  std::set<std::string> answers;
  size_t missed = 0;
  const std::deque<Observation>& all = experiments.all();
  // The latest are the experiments that were made for it.
  for (size_t back = 0; back < all.size(); back += back < 200 ? 1 : 1 + all.size() / mostLooks) {
    const Observation& one = all[all.size() - 1 - back];
    const std::vector<formats::Difference> predicted =
        differencesBy(experiments, rounding, one.input);
    if (predicted.empty()) continue;
    if (one.hasPassed()) return 0;
    if (reproduces(predicted, one)) {
      answers.insert(formats::toJsonLine(formats::toValue(predicted)));
    } else if (areSlight(one.symptoms) || rounding.scope == Scope::Program) {
      ++missed;
    }
  }
  return (rounding.scope == Scope::Statement ? 2 : 4) * missed > answers.size() ? 0
                                                                                : answers.size();
}

/// Makes tests with the same words go the other way: each time, or only the one time.
class Turner : public machine::Observer {
 public:
  Turner(const program::Program& program, const Turn& turn, std::optional<size_t> only)
      : program_(program),
        turn_(turn),
        only_(only),
        text_(program
                  .predicates[std::get<program::Branch>(program.instructions[turn.at].operation)
                                  .predicate]
                  .text) {}

  bool tested(const machine::Tested& test) override {
    const bool holds = test.truth.isTrue();
    if (holds != turn_.holds || program_.predicates[test.predicate].text != text_) return holds;
    const size_t time = times++;
    return only_.value_or(time) == time ? !holds : holds;
  }

  size_t times = 0;

 private:
  const program::Program& program_;
  const Turn& turn_;
  std::optional<size_t> only_;
  const std::string& text_;
};

/// Whether some way of turning it makes differences that `fit`. Leaves that run in `path`.
bool someTurning(Experiments& experiments, const Turn& turn, const Case& input,
                 std::vector<InstructionId>& path,
                 const std::function<bool(std::span<const formats::Difference>)>& fit) {
  constexpr size_t mostTimes = 6;
  CaseRunner& runner = experiments.runner();
  const std::optional<formats::Object> expect = runner.answerWith(input, {});
  const auto gives = [&](Turner& turner) {
    path.clear();
    const auto answer = runner.answerWith(input, {.observer = &turner, .path = &path});
    return answer && expect && *answer != *expect &&
           fit(experiments.differencesOf(*expect, *answer));
  };
  Turner always(runner.program(), turn, std::nullopt);
  if (gives(always)) return true;
  for (size_t time = 0; always.times > 1 && time < std::min(always.times, mostTimes); ++time) {
    Turner once(runner.program(), turn, time);
    if (gives(once)) return true;
  }
  return false;
}

bool reproduces(Experiments& experiments, const Turn& turn, const Observation& failure,
                std::vector<InstructionId>& path) {
  return someTurning(experiments, turn, failure.input, path,
                     [&](std::span<const formats::Difference> predicted) {
                       return reproduces(predicted, failure);
                     });
}

}  // namespace

bool isInScope(const CaseRunner& runner, const Rounding& rounding, InstructionId at) {
  const program::Program& program = runner.program();
  if (at == rounding.at || rounding.scope == Scope::Statement) return at == rounding.at;
  if (isRounded(program, at) != isRounded(program, rounding.at)) return false;
  const program::PlaceId receiver = runner.receiverOf(at, 0);
  const program::PlaceId own = runner.receiverOf(rounding.at, 0);
  if (!receiver || !own) return false;
  return rounding.scope == Scope::Program
             ? program.formatOf(receiver).scale > 0
             : program.places[receiver].item == program.places[own].item;
}

std::vector<Rounding> roundingsOf(Experiments& experiments, const Observation& failure) {
  constexpr size_t mostSites = 40;
  CaseRunner& runner = experiments.runner();
  Case input = failure.input;
  const std::optional<CaseRun> run = runner.run(input);
  Rounder rounder(runner, nullptr);
  runner.answerWith(input, {.observer = &rounder});
  std::vector<InstructionId> sites = rounder.inexact;
  for (size_t at = 0; run && at < run->gauges.size(); ++at) {
    const Gauge& gauge = run->gauges[at];
    if (gauge.kind == Gauge::Kind::Store && std::ranges::count(sites, gauge.at) == 0)
      sites.push_back(gauge.at);
  }
  sites.resize(std::min(sites.size(), mostSites));
  std::vector<Rounding> found;
  for (const Scope scope : {Scope::Statement, Scope::Receiver, Scope::Program}) {
    for (const InstructionId at : sites) {
      for (const Mode mode :
           {Mode::Cut, Mode::HalfUp, Mode::HalfEven, Mode::HalfDown, Mode::Up, Mode::ExactSteps}) {
        const Rounding rounding{at, mode, scope};
        const bool isKnown = std::ranges::any_of(found, [&](const Rounding& one) {
          return one.scope == scope && one.mode == mode && isInScope(runner, one, at);
        });
        const bool isPossible = mode == Mode::ExactSteps
                                    ? scope != Scope::Program
                                    : std::ranges::count(rounder.inexact, at) > 0;
        if (isPossible && !isKnown &&
            reproduces(differencesBy(experiments, rounding, input), failure))
          found.push_back(rounding);
      }
    }
  }
  return found;
}

bool changesAnswer(Experiments& experiments, const Rounding& rounding, const Case& input) {
  return !differencesBy(experiments, rounding, input).empty();
}

bool reproduces(Experiments& experiments, const Rounding& rounding, const Observation& failure) {
  return reproduces(differencesBy(experiments, rounding, failure.input), failure);
}

bool partsRivals(Experiments& experiments, const Rounding& rounding, const Case& input) {
  const std::vector<formats::Difference> own = differencesBy(experiments, rounding, input);
  return std::ranges::any_of(rounding.rivals, [&](Mode mode) {
    return differencesBy(experiments, {rounding.at, mode, rounding.scope}, input) != own;
  });
}

std::optional<Rounding> bestRounding(Experiments& experiments, std::vector<Rounding> candidates) {
  constexpr size_t leastSupport = 3;
  for (Rounding& one : candidates) one.support = supportOf(experiments, one);
  const auto best = std::ranges::max_element(candidates, {}, &Rounding::support);
  if (best == candidates.end() || best->support < leastSupport) return std::nullopt;
  for (const Rounding& other : candidates) {
    if (other.support == best->support && other.at == best->at && other.scope == best->scope &&
        other.mode != best->mode)
      best->rivals.push_back(other.mode);
  }
  return *best;
}

std::string hintOf(const CaseRunner& runner, const Rounding& rounding) {
  constexpr std::array deeds{"drops the further digits", "rounds half up",
                             "rounds half-even",         "rounds half down",
                             "rounds away from zero",    "keeps every digit until the last step"};
  const program::Program& program = runner.program();
  std::vector<std::string> modes{deeds.at(static_cast<size_t>(rounding.mode))};
  for (const Mode mode : rounding.rivals) modes.emplace_back(deeds.at(static_cast<size_t>(mode)));
  const auto isToNearest = [](Mode mode) { return mode >= Mode::HalfUp && mode <= Mode::HalfDown; };
  if (!rounding.rivals.empty() && isToNearest(rounding.mode) &&
      std::ranges::all_of(rounding.rivals, isToNearest) && !isRounded(program, rounding.at))
    modes = {"rounds to the nearest"};
  const program::PlaceId receiver = runner.receiverOf(rounding.at, 0);
  const std::string place = machine::placeOf(program, rounding.at);
  const std::string where =
      rounding.scope == Scope::Statement ? "at " + place
      : rounding.scope == Scope::Receiver
          ? fmt::format("wherever it computes {}, as at {}", program.places[receiver].text, place)
          : "everywhere, as at " + place;
  const std::string own = rounding.mode == Mode::ExactSteps
                              ? cutsInWords(program, rounding.at) + " before it goes on,"
                          : isRounded(program, rounding.at) ? "rounds half up, away from zero"
                                                            : "drops the further digits";
  return fmt::format(
      "the COBOL {} {}. A copy that {} there gave {} different answers of the target, and failed "
      "no input that the target passed.{}",
      own, where, join(modes, ", or that "), rounding.support,
      own.starts_with("cuts the quotient")
          ? " A quotient keeps the dividend's decimals less the divisor's. It keeps at least as "
            "many as any field or literal of the statement has, but for divisors; ROUNDED adds "
            "one to the result's."
          : "");
}

bool changesAnswer(Experiments& experiments, const Turn& turn, const Case& input) {
  std::vector<InstructionId> path;
  return someTurning(
      experiments, turn, input, path,
      [](std::span<const formats::Difference> predicted) { return !predicted.empty(); });
}

bool reproduces(Experiments& experiments, const Turn& turn, const Observation& failure) {
  std::vector<InstructionId> path;
  return reproduces(experiments, turn, failure, path);
}

std::optional<Turn> turnOf(Experiments& experiments, const Observations& failures) {
  constexpr size_t mostTests = 150;
  constexpr size_t leastSupport = 3;
  Case input = failures.front()->input;
  const std::optional<CaseRun> run = experiments.runner().run(input);
  if (!run || failures.size() < leastSupport) return std::nullopt;
  std::set<std::pair<InstructionId, bool>> tried;
  std::optional<Turn> best;
  // The last is the nearest to what differs.
  for (auto gauge = run->gauges.rbegin(); gauge != run->gauges.rend() && tried.size() < mostTests;
       ++gauge) {
    if (gauge->kind == Gauge::Kind::Store || !tried.emplace(gauge->at, gauge->holds).second)
      continue;
    Turn turn{gauge->at, gauge->holds, experiments.quantities().of(*gauge), failures.size()};
    std::vector<InstructionId> path;
    const auto gives = [&](const Observation* one) {
      return reproduces(experiments, turn, *one, path);
    };
    if (!gives(failures.front())) continue;
    turn.fires = firesOf(experiments.runner().model().decision, path);
    size_t missed = 0;
    const auto isMissedTooOften = [&](const Observation* one) {
      return !gives(one) && 4 * ++missed > failures.size();
    };
    if (std::any_of(failures.begin() + 1, failures.end(), isMissedTooOften)) continue;
    turn.support -= missed;
    if (!best || turn.support > best->support) best = std::move(turn);
    if (missed == 0) break;
  }
  return best;
}

}  // namespace cobeq::search
