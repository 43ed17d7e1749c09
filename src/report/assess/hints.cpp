#include "assess/hints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

/// What storing did to an exact result. The first four are those that a mistake can show in.
enum Drop : uint8_t { CutBelowRounding, RoundedUp, TieAboveEven, TieAboveOdd, Harmless, Overflow };

/// A step that stored something other than its exact result.
struct Inexact {
  std::string statement;
  Decimal exact;
  bool isWhole = true;  ///< `exact` has all the digits.
  Decimal stored;
  bool isRounded = false;
  Drop drop = Harmless;
};

Decimal magnitudeOf(const Decimal& value) { return {value.units.abs(), value.scale}; }

Drop dropOf(const Inexact& step) {
  const Decimal cut = step.exact.cutTo(step.stored.scale);
  const Decimal rounded = step.exact.roundedTo(step.stored.scale);
  if (step.stored != cut && step.stored != rounded) return Overflow;
  if (cut == rounded) return Harmless;
  if (step.stored == cut) return CutBelowRounding;
  if (!step.isWhole || magnitudeOf(step.exact - cut) != Decimal{5, cut.scale + 1}) return RoundedUp;
  return (cut.units % 2).isZero() ? TieAboveEven : TieAboveOdd;
}

std::optional<Inexact> inexactOf(const formats::InexactStore& store) {
  const auto exact = Decimal::parse(store.exact);
  const auto stored = Decimal::parse(store.stored);
  if (!exact || !stored) return {};
  Inexact inexact{store.statement, *exact, !store.hasMoreDigits, *stored, store.isRounded};
  inexact.drop = dropOf(inexact);
  return inexact;
}

bool explains(const formats::Provenance& provenance, std::string_view path) {
  return path.starts_with(provenance.key) &&
         (path.size() == provenance.key.size() || path[provenance.key.size()] == '.' ||
          path[provenance.key.size()] == '[');
}

std::string decimalsOf(const Decimal& value) {
  return value.scale <= 0 ? "a whole number" : counted(value.scale, "decimal");
}

/// For a number that is not at its field's scale.
std::string hintOfDigits(const Decimal& expected, const Decimal& actual,
                         const std::optional<Inexact>& last) {
  const Decimal dust{1, expected.scale + 3};
  if (last && last->drop != Overflow && magnitudeOf(actual - last->exact) < dust) {
    return fmt::format("the result is not cut or rounded. COBOL keeps {}, and {} here.",
                       decimalsOf(expected),
                       last->isRounded ? "rounds half up" : "drops the other digits");
  }
  const Decimal error = magnitudeOf(actual - expected);
  const bool hasFloatDigits = actual.trimmed().units.digitCount() >= 7 &&
                              error * Decimal{10'000'000} < magnitudeOf(expected);
  if (error >= dust && !hasFloatDigits) return {};
  return "this looks like binary floating point. COBOL counts in exact decimals: use a decimal "
         "type, such as BigDecimal, from reading the input to writing the answer.";
}

/// For a number that is a few units off, after digits were dropped before its last step.
std::string hintOfEarlierSteps(const formats::Provenance& provenance, const Decimal& error) {
  std::vector<std::string> stores;
  for (const formats::InexactStore& store : provenance.earlierStores) {
    const auto inexact = inexactOf(store);
    if (!inexact || inexact->drop == Overflow) continue;
    stores.push_back(fmt::format("{}{} as {}", inexact->exact.toString(),
                                 inexact->isWhole ? "" : "...", inexact->stored.toString()));
  }
  if (stores.empty()) return {};
  return fmt::format(
      "the difference is only {}, and COBOL loses digits on the way: it stores {}. Check that "
      "each step above is cut or rounded as it is there.",
      error.toString(), join(stores, ", and "));
}

}  // namespace

bool Checked::differsIn(const formats::Provenance& provenance) const {
  return std::ranges::any_of(result->differences, [&](const formats::Difference& difference) {
    return explains(provenance, difference.key);
  });
}

Hints::Hints(const formats::Suite& suite, const formats::Inventory& inventory,
             std::span<const Checked> all)
    : suite_(suite), kinds_(target::kindsOf(suite)) {
  for (const Checked& one : all) {
    byId_.emplace(one.fixture->id, &one);
    if (!one.result->cause.empty()) continue;
    for (const formats::Provenance& provenance : one.fixture->provenance) {
      const auto last = inexactOf(provenance.lastStore);
      if (last) (one.differsIn(provenance) ? wrong_ : right_).emplace(last->statement, last->drop);
    }
  }
  for (const formats::InventoryRule& rule : inventory.rules) {
    for (const std::string& statement : rule.then) owners_.emplace(statement, rule.id);
  }
  for (const formats::Boundary& boundary : inventory.boundaries) {
    for (const formats::BoundarySide& side : boundary.sides) {
      if (boundary.kind == formats::BoundaryKind::Threshold && side.name == formats::atThreshold &&
          side.shows)
        limits_.emplace(side.fixture, &boundary);
    }
  }
}

std::optional<Hint> Hints::of(const Checked& failed) const {
  const std::vector<formats::Difference>& differences = failed.result->differences;
  if (differences.empty()) return std::nullopt;
  if (auto hint = ofSuperseded(failed)) return hint;
  if (auto hint = ofPlatform(failed)) return hint;
  // One cause must account for all of them: a cent that differs beside a wrong code is no rounding.
  std::optional<Hint> best;
  for (const formats::Difference& difference : differences) {
    std::optional<Hint> hint = ofNumber(failed, difference);
    if (!hint) return ofLimit(failed);
    if (!best || (best->rule.empty() && !hint->rule.empty())) best = std::move(hint);
  }
  return best;
}

bool Hints::answeredAs(const formats::FixtureResult& result, const formats::Object& other) const {
  const std::optional<formats::Object> answer = answerIn(result, other);
  return answer && target::compare(other, *answer, kinds_, suite_.normalisations).empty();
}

std::optional<Hint> Hints::ofSuperseded(const Checked& failed) const {
  const formats::Fixture& fixture = *failed.fixture;
  for (auto old = suite_.superseded.rbegin(); old != suite_.superseded.rend(); ++old) {
    if (old->fixture.given != fixture.given || !answeredAs(*failed.result, old->fixture.expect))
      continue;
    return Hint{fmt::format("this is the superseded answer. {} changed rule {} on {}: {}",
                            old->reviewer, old->decidedRule, old->date, old->reason),
                old->decidedRule};
  }
  if (!fixture.legacy || !answeredAs(*failed.result, fixture.legacy->expect)) return std::nullopt;
  return Hint{"this is the superseded answer, which the COBOL gives. A reviewer has changed it."};
}

std::optional<Hint> Hints::ofPlatform(const Checked& failed) const {
  const auto& platform = failed.fixture->platform;
  if (!platform || !answeredAs(*failed.result, platform->expect)) return std::nullopt;
  const auto& origins = failed.fixture->provenance;
  const auto origin =
      std::ranges::find_if(origins, [&](const auto& one) { return failed.differsIn(one); });
  const std::string rule = origin == origins.end() ? "" : origin->rule;
  if (platform->dialect == "ibm")
    return Hint{"this is the mainframe's answer, and the suite expects GnuCOBOL's.", rule};
  return Hint{
      platform->comparesText
          ? "this is the answer in ASCII order. The mainframe compares text in EBCDIC, where "
            "lower case comes before upper case, and letters before digits."
          : "this is the answer off the mainframe, which computes this in its own way.",
      rule};
}

std::optional<Hint> Hints::ofNumber(const Checked& failed,
                                    const formats::Difference& difference) const {
  const auto expected = target::decimalOf(difference.expected.value_or(formats::Value()));
  const auto actual = target::decimalOf(difference.actual.value_or(formats::Value()));
  if (!expected || !actual) return std::nullopt;
  if (*expected == *actual) {
    return Hint{"the field is text, so its zeros count. A number, or a spreadsheet, loses them."};
  }
  const auto& all = failed.fixture->provenance;
  const auto found =
      std::ranges::find_if(all, [&](const auto& one) { return explains(one, difference.key); });
  const formats::Provenance provenance = found == all.end() ? formats::Provenance() : *found;
  auto last = inexactOf(provenance.lastStore);
  if (last && last->stored != *expected) last.reset();
  const std::string rule = last ? ownerOf(last->statement, *failed.fixture) : "";
  const auto hint = [&](std::string text) {
    if (text.empty()) return std::optional<Hint>();
    return std::optional(Hint{std::move(text), rule.empty() ? provenance.rule : rule});
  };
  if (last && last->drop == Overflow &&
      magnitudeOf(*actual - last->exact) <= Decimal{1, expected->scale}) {
    return hint("the result does not fit its COBOL field, which loses its sign or high digits.");
  }
  if (actual->trimmed().scale > expected->scale)
    return hint(hintOfDigits(*expected, *actual, last));

  const Decimal error = magnitudeOf(*actual - *expected);
  const auto earlier =
      error <= Decimal{2, expected->scale} ? hintOfEarlierSteps(provenance, error) : "";
  const auto isRight = [&](Drop drop) { return right_.contains({last->statement, drop}); };
  const auto isWrong = [&](Drop drop) { return wrong_.contains({last->statement, drop}); };
  // The same statement, got right on another fixture with such digits, rules its mode out.
  if (last && last->drop == CutBelowRounding && !isRight(CutBelowRounding) &&
      *actual == last->exact.roundedTo(expected->scale)) {
    return hint(fmt::format(
        "this is rounded, where COBOL truncates: without ROUNDED it cuts toward zero, to {}.",
        decimalsOf(*expected)));
  }
  if (last && last->drop != CutBelowRounding && *actual == last->exact.cutTo(expected->scale)) {
    if (isWrong(RoundedUp) && !isRight(RoundedUp) && !isRight(TieAboveEven) &&
        !isRight(TieAboveOdd)) {
      return hint("this is truncated, where COBOL rounds: ROUNDED is half up, away from zero.");
    }
    if (last->drop == TieAboveEven && !isWrong(TieAboveOdd) && !isRight(TieAboveEven)) {
      return hint(
          "the exact result is a tie, and this is rounded half-even. COBOL's ROUNDED is half up, "
          "away from zero.");
    }
    if (earlier.empty() && (last->drop == TieAboveEven || last->drop == TieAboveOdd)) {
      return hint(
          "the exact result is a tie, which COBOL rounds half up, away from zero. Binary floating "
          "point often misses a tie.");
    }
  }
  return earlier.empty() ? std::nullopt : std::optional(Hint{earlier});
}

std::string Hints::ownerOf(std::string_view statement, const formats::Fixture& fixture) const {
  const auto [first, last] = owners_.equal_range(statement);
  const auto fired = std::find_if(first, last, [&](const auto& owner) {
    return std::ranges::count(fixture.fires, owner.second) != 0;
  });
  return fired == last ? "" : std::string(fired->second);
}

const Checked* Hints::passed(const std::string& fixture) const {
  const auto found = byId_.find(fixture);
  return found == byId_.end() || found->second->hasFailed() ? nullptr : found->second;
}

std::optional<Hint> Hints::ofLimit(const Checked& failed) const {
  const auto [first, last] = limits_.equal_range(failed.fixture->id);
  for (auto limit = first; limit != last; ++limit) {
    const formats::Boundary& boundary = *limit->second;
    std::string like;
    bool othersPassed = true;
    for (const formats::BoundarySide& side : boundary.sides) {
      if (side.name == formats::atThreshold || side.fixture.empty()) continue;
      const Checked* other = passed(side.fixture);
      othersPassed = othersPassed && other != nullptr;
      if (other && answeredAs(*failed.result, other->fixture->expect)) like = side.name;
    }
    if (!othersPassed || like.empty()) continue;
    return Hint{fmt::format("this fixture is exactly on the boundary of the test at {}, and the "
                            "answer is the one for just {} it. Check whether the test is inclusive "
                            "(< or <=, > or >=), and the value that it tests.",
                            placeOf(boundary.file, boundary.line), like),
                boundary.rule};
  }
  return std::nullopt;
}

}  // namespace cobeq::report
