#include "causes/experiments.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::search {
namespace {

/// In requests: about what the start of a process costs, and the whole time limit.
constexpr uint64_t costOfStart = 10;
constexpr uint64_t costOfHang = 2500;

}  // namespace

bool covers(const Symptoms& known, const target::Symptom& symptom) {
  return std::ranges::any_of(known, [&](const target::Symptom& one) {
    return one.output == symptom.output && (symptom.isSlight || !one.isSlight);
  });
}

bool overlap(const Symptoms& a, const Symptoms& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

double likenessOf(const Symptoms& a, const Symptoms& b) {
  const size_t shared = std::ranges::count_if(a, [&](const target::Symptom& one) {
    return std::ranges::count(b, one.output, &target::Symptom::output) > 0;
  });
  return static_cast<double>(shared) /
         static_cast<double>(std::max<size_t>(std::max(a.size(), b.size()), 1));
}

bool areSlight(const Symptoms& symptoms) {
  return std::ranges::all_of(symptoms, &target::Symptom::isSlight);
}

bool isSameValue(const std::optional<formats::Value>& a, const std::optional<formats::Value>& b) {
  if (!a || !b || *a == *b) return a == b;
  const std::optional<Decimal> number = target::decimalOf(*a);
  if (number) return number == target::decimalOf(*b);
  return a->as<std::string>() != nullptr && b->as<std::string>() != nullptr &&
         trimTrailingSpaces(*a->as<std::string>()) == trimTrailingSpaces(*b->as<std::string>());
}

size_t distanceBetween(const Case& input, const Case& other) {
  return std::ranges::count_if(input.cells(), [&](const Cell& cell) {
    const Cell* its = other.counterpartOf(cell);
    return its == nullptr || !its->isSamePlace(cell) || other.bytes(*its) != input.bytes(cell);
  });
}

Experiments::Experiments(const LiveModel& model, const target::LiveTarget& target,
                         const CauseOptions& options)
    : target_(target),
      options_(options),
      runner_(model),
      changer_(runner_, 1),
      quantities_(runner_, options.isSecret),
      kinds_(target::kindsOf(model.suite)),
      allowance_(options.mostRequests) {}

const Observation* Experiments::add(const Judged& judged) {
  std::optional<Case> input = runner_.caseOf(judged.given);
  std::optional<Observation> one = input ? look(*std::move(input)) : std::nullopt;
  if (!one) return nullptr;
  one->result = judged.result;
  one->symptoms = target::symptomsOf(judged.result);
  one->judged = &judged;
  const Observation& added = all_.emplace_back(*std::move(one));
  byHash_.emplace(added.run.hash, &added);
  return &added;
}

std::optional<Observation> Experiments::look(Case input) {
  std::optional<CaseRun> run = runner_.run(input);
  return run ? look(std::move(input), *std::move(run)) : std::nullopt;
}

std::optional<Observation> Experiments::look(Case input, CaseRun run) {
  Facts facts = options_.mostRequests == 0 ? Facts() : quantities_.factsOf(input, run);
  run.gauges = std::vector<Gauge>();
  return Observation{std::move(input), std::move(run), std::move(facts)};
}

std::vector<formats::FixtureResult> Experiments::askAgain(std::span<const Case> inputs) {
  constexpr size_t mostAtOnce = 16;
  std::vector<formats::FixtureResult> results;
  if (inputs.size() > allowance()) return results;
  // A few at a time, since any of them may hang.
  while (!inputs.empty() && allowance() > 0) {
    const std::span<const Case> part =
        inputs.first(std::min(inputs.size(), target_.isCompiled ? 512 : mostAtOnce));
    inputs = inputs.subspan(part.size());
    const std::vector<formats::Fixture> fixtures = mapped(part, [&](const Case& input) {
      return runner_.fixtureOf(input, target_.isCompiled ? Detail::Platform : Detail::Answer);
    });
    std::vector<formats::FixtureResult> judged =
        target_.judge(mapped(fixtures, [](const auto& one) { return &one; }));
    for (size_t at = 0; at < part.size(); ++at) {
      using enum formats::Mishap;
      const formats::Mishap mishap = results.emplace_back(std::move(judged[at])).mishap;
      allowance_ -= std::min(allowance_, mishap == Hung   ? costOfHang
                                         : mishap == Died ? costOfStart
                                                          : 1);
      if (results.back().status == formats::Status::Failed &&
          fixtures[at].fixtureClass < FixtureClass::Invalid &&
          runner_.isOutsideMappings(fixtures[at]))
        results.back().status = formats::Status::Skipped;
    }
    requests_ += part.size();
    options_.progress(fmt::format("{}: looking for causes; {} further requests",
                                  runner_.model().suite.decision, requests_));
  }
  if (!inputs.empty()) results.clear();
  return results;
}

Observations Experiments::ask(std::vector<Observation> fresh) {
  Observations asked;
  std::set<uint64_t> hashes;
  std::erase_if(fresh, [&](const Observation& one) {
    const auto known = byHash_.find(one.run.hash);
    if (known != byHash_.end()) asked.push_back(known->second);
    return known != byHash_.end() || runner_.model().excludedClasses.contains(one.run.kind) ||
           !hashes.insert(one.run.hash).second;
  });
  std::vector<formats::FixtureResult> results = askAgain(mapped(fresh, &Observation::input));
  for (size_t at = 0; at < results.size(); ++at) {
    if (results[at].status == formats::Status::Skipped) continue;
    fresh[at].symptoms = target::symptomsOf(results[at]);
    fresh[at].result = std::move(results[at]);
    asked.push_back(&all_.emplace_back(std::move(fresh[at])));
    byHash_.emplace(asked.back()->run.hash, asked.back());
  }
  return asked;
}

const Observation* Experiments::ask(Observation one) {
  std::vector<Observation> alone;
  alone.push_back(std::move(one));
  const Observations asked = ask(std::move(alone));
  return asked.empty() ? nullptr : asked.front();
}

bool Experiments::restart() {
  if (!target_.restart || allowance() <= costOfStart) return false;
  allowance_ -= costOfStart;
  target_.restart();
  return true;
}

std::vector<formats::Difference> Experiments::differencesOf(const formats::Object& expect,
                                                            const formats::Object& answer) const {
  return target::compare(expect, answer, kinds_, runner_.model().suite.normalisations);
}

}  // namespace cobeq::search
