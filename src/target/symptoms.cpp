#include "cobeq/target/symptoms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::target {
namespace {

using formats::Cause;
using formats::Difference;
using formats::FixtureResult;

Decimal magnitudeOf(const Decimal& value) { return {value.units.abs(), value.scale}; }

std::optional<Decimal> numberIn(const std::optional<formats::Value>& value) {
  return value ? decimalOf(*value) : std::nullopt;
}

/// Of a number with decimals. One that the answer lacks differs by all of it.
std::optional<Decimal> amountOf(const Difference& difference) {
  const std::optional<Decimal> expected = numberIn(difference.expected);
  if (!expected || expected->scale <= 0) return std::nullopt;
  const std::optional<Decimal> actual = numberIn(difference.actual);
  if (difference.actual && !actual) return std::nullopt;
  return magnitudeOf(*expected - actual.value_or(Decimal()));
}

/// A cent that is lost early may be multiplied later.
bool isSlight(const Difference& difference) {
  const std::optional<Decimal> amount = amountOf(difference);
  if (!amount || !difference.actual) return false;
  const Decimal expected = magnitudeOf(numberIn(difference.expected).value_or(Decimal()));
  return *amount <= Decimal{5, expected.scale} || *amount * Decimal{5000} <= expected;
}

bool isEdited(const Difference& difference) {
  return difference.expected && difference.expected->as<std::string>() != nullptr &&
         !numberIn(difference.expected);
}

/// Empty if the target gave values and they are wrong.
std::string faultOf(const FixtureResult& result) {
  if (!result.cause.empty())
    return std::string(trim(result.cause.substr(0, result.cause.find_first_of("\":[{"))));
  return std::ranges::count(result.differences, "$error", &Difference::key) > 0 ? "$error" : "";
}

bool explains(const formats::Provenance& provenance, std::string_view path) {
  return path.starts_with(provenance.key) &&
         (path.size() == provenance.key.size() || path[provenance.key.size()] == '.' ||
          path[provenance.key.size()] == '[');
}

std::string hintOfNumber(const Difference& difference, const formats::Fixture& fixture) {
  const std::optional<Decimal> expected = numberIn(difference.expected);
  const std::optional<Decimal> actual = numberIn(difference.actual);
  if (!expected || !actual) return {};
  if (*expected == *actual)
    return "the field is text, so its zeros count. A number, or a spreadsheet, loses them.";
  for (const formats::Provenance& provenance : fixture.provenance) {
    const std::optional<Decimal> exact = Decimal::parse(provenance.lastStore.exact);
    if (!explains(provenance, difference.key) || !exact) continue;
    const Decimal unit{1, expected->scale};
    if (magnitudeOf(*exact - *expected) > unit && magnitudeOf(*actual - *exact) <= unit) {
      return "the answer is the whole result. It does not fit its COBOL field, which loses the "
             "sign or the high digits.";
    }
  }
  if (actual->trimmed().scale <= expected->scale) return {};
  return fmt::format("the answer has {}, and the COBOL's field holds {}.",
                     counted(actual->trimmed().scale, "decimal"), std::max(expected->scale, 0));
}

/// Each of these is a fact about this one answer, so it needs no experiment.
std::string hintOfAnswer(const formats::Fixture& fixture, const FixtureResult& result,
                         const formats::Suite& suite) {
  if (result.differences.empty()) return {};
  for (auto old = suite.superseded.rbegin(); old != suite.superseded.rend(); ++old) {
    if (old->fixture.given == fixture.given && answeredAs(result, old->fixture.expect, suite)) {
      return hintOfSuperseded(old->reviewer, old->decidedRule, old->date, old->reason);
    }
  }
  if (fixture.legacy && answeredAs(result, fixture.legacy->expect, suite))
    return "this is the superseded answer, which the COBOL gives. A reviewer has changed it.";
  if (fixture.platform && answeredAs(result, fixture.platform->expect, suite)) {
    if (fixture.platform->dialect == "ibm")
      return "this is the mainframe's answer, and the suite expects GnuCOBOL's.";
    return fixture.platform->comparesText
               ? "this is the answer in ASCII order. The mainframe compares text in EBCDIC, where "
                 "lower case comes before upper case, and letters before digits."
               : "this is the answer off the mainframe, which computes this in its own way.";
  }
  for (const Difference& difference : result.differences) {
    if (std::string hint = hintOfNumber(difference, fixture); !hint.empty()) return hint;
  }
  return {};
}

/// Where a total differs with one of its parts, the part says more in fewer steps.
std::vector<const formats::Provenance*> originsOf(const formats::Fixture& fixture,
                                                  const FixtureResult& result) {
  std::vector<const formats::Provenance*> origins;
  for (const formats::Provenance& provenance : fixture.provenance) {
    if (faultOf(result).empty() && differsIn(result, provenance)) origins.push_back(&provenance);
  }
  std::ranges::stable_sort(origins, {}, [](const auto* one) { return one->steps.size(); });
  return origins;
}

std::string groupOf(const Failure& failure) {
  std::string group = failure.fixture->table;
  for (const Symptom& symptom : symptomsOf(*failure.result)) group += "\n" + symptom.output;
  const auto origins = originsOf(*failure.fixture, *failure.result);
  if (origins.empty() || origins.front()->lines.empty()) return group;
  return fmt::format("{}\n{}:{}", group, origins.front()->file, origins.front()->lines.back());
}

}  // namespace

std::string withoutNumbers(std::string_view key) {
  std::string plain;
  for (size_t at = 0; at < key.size(); ++at) {
    if (!isDigit(key[at]) || at == 0 || !isDigit(key[at - 1]))
      plain += isDigit(key[at]) ? 'n' : key[at];
  }
  return plain;
}

std::vector<Symptom> symptomsOf(const FixtureResult& result) {
  if (result.status != formats::Status::Failed) return {};
  if (std::string fault = faultOf(result); !fault.empty() || result.differences.empty())
    return {{std::move(fault)}};
  // An amount's printed copy is as slight as the amount.
  const bool areSlight = std::ranges::any_of(result.differences, isSlight) &&
                         std::ranges::all_of(result.differences, [](const Difference& one) {
                           return isSlight(one) || isEdited(one);
                         });
  std::vector<Symptom> symptoms = mapped(result.differences, [&](const Difference& one) {
    return Symptom{withoutNumbers(one.key), areSlight || isSlight(one), amountOf(one).has_value()};
  });
  std::ranges::sort(symptoms);
  symptoms.erase(std::unique(symptoms.begin(), symptoms.end()), symptoms.end());
  return symptoms;
}

bool answeredAs(const FixtureResult& result, const formats::Object& other,
                const formats::Suite& suite) {
  const std::optional<formats::Object> answer = answerIn(result, other);
  return answer && compare(other, *answer, kindsOf(suite), suite.normalisations).empty();
}

std::string hintOfSuperseded(std::string_view reviewer, std::string_view rule,
                             std::string_view date, std::string_view reason) {
  return fmt::format("this is the superseded answer. {} changed rule {} on {}: {}", reviewer, rule,
                     date, reason);
}

bool differsIn(const FixtureResult& result, const formats::Provenance& provenance) {
  return std::ranges::any_of(result.differences,
                             [&](const Difference& one) { return explains(provenance, one.key); });
}

void addAmounts(const FixtureResult& result, Cause& cause) {
  for (const Difference& difference : result.differences) {
    const std::optional<Decimal> amount = amountOf(difference);
    if (!amount || *amount <= Decimal::parse(cause.largest).value_or(Decimal())) continue;
    cause.largest = amount->toString();
    cause.largestOutput = difference.key;
  }
}

Cause causeShownBy(const formats::Fixture& fixture, const FixtureResult& result,
                   const formats::Suite& suite) {
  constexpr size_t mostOrigins = 2;
  Cause cause{.outputs = mapped(result.differences, &Difference::key),
              .fixtureClass = fixture.fixtureClass,
              .classReason = fixture.classReason,
              .given = fixture.given,
              .expect = fixture.expect,
              .differences = result.differences,
              .fault = result.cause,
              .fires = fixture.fires,
              .hint = hintOfAnswer(fixture, result, suite),
              .restsOn = fixture.restsOn};
  if (fixture.platform) std::ranges::copy(fixture.platform->reasons, back_inserter(cause.restsOn));
  std::vector<const formats::Provenance*> origins = originsOf(fixture, result);
  const auto ofAmount = std::ranges::find_if(origins, [&](const formats::Provenance* origin) {
    return std::ranges::any_of(result.differences, [&](const Difference& one) {
      return explains(*origin, one.key) && amountOf(one);
    });
  });
  if (ofAmount != origins.end()) std::rotate(origins.begin(), ofAmount, ofAmount + 1);
  for (const formats::Provenance* origin : origins) {
    if (cause.provenance.size() < mostOrigins) cause.provenance.push_back(*origin);
  }
  addAmounts(result, cause);
  return cause;
}

std::vector<Failure> failuresOf(const formats::Suite& suite, const formats::Evidence& evidence) {
  std::map<std::string_view, const FixtureResult*> failed;
  for (const FixtureResult& result : evidence.results) {
    if (result.status == formats::Status::Failed) failed.emplace(result.id, &result);
  }
  std::vector<Failure> failures;
  for (const formats::Fixture& fixture : suite.fixtures) {
    if (const auto found = failed.find(fixture.id); found != failed.end())
      failures.push_back({&fixture, found->second});
  }
  return failures;
}

std::vector<Cause> groupFailures(std::span<const Failure> failures, const formats::Suite& suite) {
  std::map<std::string, std::vector<const Failure*>> groups;
  for (const Failure& failure : failures) groups[groupOf(failure)].push_back(&failure);
  std::vector<Cause> causes;
  for (const auto& [group, members] : groups) {
    const Failure& plainest = **std::ranges::min_element(members, {}, [](const Failure* one) {
      return std::pair(one->fixture->fixtureClass, one->fixture->fires.size());
    });
    Cause& cause = causes.emplace_back(causeShownBy(*plainest.fixture, *plainest.result, suite));
    if (!plainest.fixture->table.empty())
      cause.when = {"a row of the table " + plainest.fixture->table + " is used"};
    if (!cause.provenance.empty() && !cause.provenance.front().rule.empty()) {
      cause.rules = {cause.provenance.front().rule};
    } else if (faultOf(*plainest.result).empty() && !plainest.fixture->rule.empty()) {
      cause.rules = {plainest.fixture->rule};
    }
    if (!plainest.fixture->id.empty()) cause.fixtures = {plainest.fixture->id};
    for (const Failure* failure : members) {
      cause.count += failure->weight;
      addAmounts(*failure->result, cause);
      if (failure != &plainest && !failure->fixture->id.empty())
        cause.fixtures.push_back(failure->fixture->id);
    }
  }
  return causes;
}

void sortCauses(std::vector<Cause>& causes) {
  // A wrong code or a missing answer is worse than cents, and an overflow needs a rare input.
  std::ranges::stable_sort(causes, std::greater(), [](const Cause& cause) {
    const bool isWorseThanCents = !std::ranges::all_of(
        symptomsOf({.cause = cause.fault, .differences = cause.differences}), &Symptom::isSlight);
    return std::tuple(isWorseThanCents, cause.fixtureClass == formats::FixtureClass::Ordinary,
                      Decimal::parse(cause.largest).value_or(Decimal()), cause.count);
  });
}

void rankCauses(std::vector<Cause>& causes, char letter) {
  sortCauses(causes);
  for (size_t at = 0; at < causes.size(); ++at) causes[at].id = fmt::format("{}{}", letter, at + 1);
}

}  // namespace cobeq::target
