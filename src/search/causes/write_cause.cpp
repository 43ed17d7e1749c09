#include "causes/write_cause.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "causes/mapper.hpp"
#include "causes/placing.hpp"
#include "causes/readable.hpp"
#include "cobeq/base/mapped.hpp"
#include "emit/provenance.hpp"

namespace cobeq::search {
namespace {

using analysis::RuleId;
using program::InstructionId;

/// Where two causes meet, an amount may be the other's.
void addExplained(const Observations& explained,
                  const std::function<bool(const Observation&)>& isItsAlone,
                  formats::Cause& cause) {
  for (const Observation* one : explained) {
    cause.count += one->judged->weight;
    if (isItsAlone(*one)) target::addAmounts(one->result, cause);
    if (!one->result.id.empty()) cause.fixtures.push_back(one->result.id);
  }
}

class CauseWriter {
 public:
  CauseWriter(Experiments& experiments, const Suspects& all, Suspect& suspect)
      : experiments_(experiments),
        runner_(experiments.runner()),
        program_(runner_.program()),
        all_(all),
        suspect_(suspect) {}

  formats::Cause write(const Observations& explained, const Observation* plain) {
    const Observations alone = failuresOfItAlone(plain);
    const Observation& shown = *alone.front();
    const formats::Fixture fixture = runner_.fixtureOf(shown.input, Detail::Provenance);
    if (!failsAlone(shown))
      return causeOf(experiments_, {&shown, shown.input, shown.result}, explained);
    gauges_ = gaugesOf(runner_, shown.input);
    cause_ = target::causeShownBy(fixture, shown.result, runner_.model().suite);
    cause_.fixtureClass = std::max(cause_.fixtureClass, shown.run.kind);
    cause_.isTested = true;
    const Rate rate = Mapper(experiments_, all_, suspect_).rate();
    std::tie(cause_.tried, cause_.differed) = std::pair(rate.tried, rate.differed);
    addExplained(
        explained, [&](const Observation& one) { return othersHolding(one) == 0; }, cause_);
    addCondition(alone);
    addValuesThatMatter(shown, plain);
    addRules(shown, explained);
    addTestedValues(shown);
    return std::move(cause_);
  }

 private:
  /// Experiments that are much alike can fill a cache, which the suite's inputs did not.
  bool failsAlone(const Observation& shown) {
    const std::vector<formats::FixtureResult> results = experiments_.askAgain({&shown.input, 1});
    return results.empty() || results.front().status != formats::Status::Passed;
  }

  size_t othersHolding(const Observation& one) const {
    return std::ranges::count_if(all_, [&](const Suspect& other) {
      return &other != &suspect_ && other.holds(experiments_, one);
    });
  }

  /// Those that show the fewest other causes, the plainest first.
  Observations failuresOfItAlone(const Observation* plain) const {
    constexpr size_t most = 24;
    Observations alone;
    std::ranges::copy_if(suspect_.failures, std::back_inserter(alone), [&](const Observation* one) {
      return suspect_.holds(experiments_, *one);
    });
    if (alone.empty()) return {suspect_.witness};
    std::iter_swap(alone.begin(), std::ranges::min_element(alone, {}, [&](const Observation* one) {
                     return std::tuple(
                         othersHolding(*one), one->run.kind, one->run.isDoubtful,
                         one != suspect_.witness, one->judged != nullptr,
                         plain != nullptr ? distanceBetween(one->input, plain->input) : 0);
                   }));
    const size_t fewest = othersHolding(*alone.front());
    std::erase_if(alone, [&](const Observation* one) { return othersHolding(*one) > fewest; });
    // The late ones are the least like the witness.
    std::reverse(alone.begin() + 1, alone.end());
    alone.resize(std::min(alone.size(), most));
    return alone;
  }

  void addTest(InstructionId at, bool holds) {
    const auto* branch = std::get_if<program::Branch>(&program_.instructions[at].operation);
    const formats::SourceLine line =
        lineOf(program_, program_.predicates[branch->predicate].location);
    const formats::DecidingTest test{line.file, line.line, testInWords(program_, at, true), holds};
    if (std::ranges::count(cause_.tests, test) > 0) return;
    cause_.tests.push_back(test);
    const program::Predicate& predicate = program_.predicates[branch->predicate];
    for (const program::ExprId side : {predicate.left, predicate.right}) {
      if (!side || program_.exprs[side].kind != program::ExprKind::Read) continue;
      const program::Place& place = program_.places[program_.exprs[side].place];
      if (place.isFixed() && program_.formats[place.format].isNumeric() &&
          std::ranges::count(tested_, place.text, &analysis::Field::key) == 0)
        tested_.push_back({.key = place.text,
                           .region = place.region,
                           .offset = place.offset,
                           .size = place.size,
                           .format = place.format});
    }
  }

  /// What a deciding test has compared may be a calculation that no output comes from.
  void addTestedValues(const Observation& shown) {
    constexpr size_t most = 3;
    if (tested_.empty()) return;
    for (formats::Provenance& one :
         runner_.fixtureOf(shown.input, Detail::Provenance, tested_).provenance) {
      if (cause_.provenance.size() < most &&
          std::ranges::count(tested_, one.key, &analysis::Field::key) > 0 &&
          formats::find(cause_.expect, one.key) == nullptr)
        cause_.provenance.push_back(std::move(one));
    }
  }

  void addCondition(const Observations& alone) {
    if (suspect_.rounding) {
      const program::PlaceId receiver = runner_.receiverOf(suspect_.rounding->at, 0);
      cause_.when = {fmt::format("the way of rounding {} decides the answer",
                                 suspect_.rounding->scope == Rounding::Scope::Program || !receiver
                                     ? "a result"
                                     : program_.places[receiver].text)};
      cause_.hint = hintOf(runner_, *suspect_.rounding);
      sites_ = {suspect_.rounding->at};
      return;
    }
    const std::optional<Turn> turn = suspect_.turn ? suspect_.turn : turnOf(experiments_, alone);
    Conjunction atoms = suspect_.condition;
    if (suspect_.turn && turn->outcome && std::ranges::count(atoms, Atom{turn->outcome}) == 0)
      atoms.push_back({turn->outcome});
    atoms = readable(experiments_, suspect_, gauges_, std::move(atoms));
    cause_.when = inWords(experiments_.quantities(), atoms);
    spellOutGroups(runner_.model().decision, cause_.when);
    if (cause_.when.empty())
      cause_.when = {cause_.differed == cause_.tried ? "always" : "no condition was found"};
    if (turn) addTurn(*turn, alone);
    for (const Atom& atom : atoms) {
      if (atom.kind == Atom::Kind::Lacks) addTestThatSkips(atom.quantity, *alone.front());
    }
    for (const Atom& atom : atoms) {
      const Gauge* own = gaugeOf(experiments_, gauges_, atom);
      const InstructionId at =
          own != nullptr ? own->at : experiments_.quantities()[atom.quantity].at;
      // What most inputs meet only lets the mistake show.
      if (!at || shareOfPasses(experiments_, atom) > 0.5) continue;
      if (own != nullptr && own->kind != Gauge::Kind::Store) addTest(own->at, own->holds);
      if (!turn && (own == nullptr || own->kind != Gauge::Kind::Store) &&
          atom.kind == Atom::Kind::Has)
        sites_.push_back(at);
    }
  }

  /// The last test that goes another way for the nearest input that gets to the flag.
  void addTestThatSkips(QuantityId flag, const Observation& shown) {
    std::pair<size_t, const Observation*> nearest(SIZE_MAX, nullptr);
    for (const Observation* one : suspect_.passes) {
      const size_t distance =
          valuesOf(one->facts, flag).empty() ? SIZE_MAX : distanceBetween(one->input, shown.input);
      if (distance < nearest.first) nearest = {distance, one};
    }
    const Gauge* last = nullptr;
    for (const Gauge& other : nearest.second == nullptr
                                  ? std::vector<Gauge>()
                                  : gaugesOf(runner_, nearest.second->input)) {
      const auto own = std::ranges::find(gauges_, other.at, &Gauge::at);
      if (own != gauges_.end() && own->kind != Gauge::Kind::Store && own->holds != other.holds)
        last = &*own;
      if (experiments_.quantities().of(other) == flag) break;
    }
    if (last == nullptr) return;
    addTest(last->at, last->holds);
    sites_.push_back(last->at);
  }

  void addTurn(const Turn& turn, const Observations& alone) {
    const auto own = std::ranges::find_if(gauges_, [&](const Gauge& gauge) {
      return turn.outcome && experiments_.quantities().of(gauge) == turn.outcome;
    });
    const InstructionId at =
        own == gauges_.end() || std::ranges::count(gauges_, turn.at, &Gauge::at) > 0 ? turn.at
                                                                                     : own->at;
    addTest(at, turn.holds);
    sites_ = {at};
    rules_.insert(ruleAt(runner_, turn.at, turn.fires));
    const auto isGiven = [&](const Observation* one) {
      return reproduces(experiments_, turn, *one);
    };
    if (!cause_.hint.empty() || !std::ranges::all_of(alone, isGiven)) return;
    cause_.hint = fmt::format(
        "the target answers as if {} at {}. The COBOL with that test turned gave the target's "
        "answer to each of {} such inputs.",
        testInWords(program_, at, !turn.holds),
        fmt::format("{}:{}", cause_.tests.back().file, cause_.tests.back().line), alone.size());
  }

  void addValuesThatMatter(const Observation& shown, const Observation* plain) {
    constexpr size_t mostValues = 8;
    const analysis::Decision& decision = runner_.model().decision;
    const Case& input = shown.input;
    const auto add = [&](formats::Object& values, const Case& from, const Cell& cell) {
      const std::string key = keyOf(decision, cell);
      if (values.size() < mostValues && formats::find(values, key) == nullptr)
        values.emplace_back(key, experiments_.quantities().shownValue(from, cell));
    };
    for (const Cure& cure : suspect_.cures) {
      const Cell* cell = input.counterpartOf(cure.cell);
      Case cured = input;
      std::optional<Observation> control =
          cure.applyTo(cured) ? experiments_.look(cured) : std::nullopt;
      const Observation* asked = control ? experiments_.ask(*std::move(control)) : nullptr;
      if (cell == nullptr || asked == nullptr || !asked->hasPassed()) continue;
      add(cause_.matters, input, *cell);
      add(cause_.passesWith, cured, *cell);
      controls_.push_back(std::move(cured));
    }
    for (const Atom& atom : suspect_.condition) {
      const Quantity& quantity = experiments_.quantities()[atom.quantity];
      const Cell* cell =
          quantity.cell && !quantity.isOfAnyRow ? input.counterpartOf(*quantity.cell) : nullptr;
      if (cell != nullptr) add(cause_.matters, input, *cell);
    }
    for (const Cell& essential : suspect_.essential) {
      const Cell* cell = input.counterpartOf(essential);
      if (cell != nullptr && plain != nullptr) add(cause_.matters, input, *cell);
    }
  }

  /// The mistake needs each value that matters, so it lies where the last of them is first used, or
  /// later.
  void placeByControls() {
    const Gauge* last = nullptr;
    for (const Case& control : controls_)
      last =
          std::max(last, partingFrom(experiments_, suspect_, gauges_, cause_.provenance, control),
                   std::less<>());
    if (last == nullptr) return;
    sites_ = {last->at};
    if (last->kind != Gauge::Kind::Store && !cause_.provenance.empty())
      addTest(last->at, last->holds);
  }

  void addRules(const Observation& shown, const Observations& explained) {
    if (!cause_.fault.empty() || std::ranges::count(cause_.outputs, "$error") > 0)
      cause_.provenance.clear();
    const bool isGuess = sites_.empty();
    if (isGuess) placeByControls();
    for (const InstructionId at : sites_) rules_.insert(ruleAt(runner_, at, shown.run.fires));
    rules_.merge(rulesOfCopies(experiments_, gauges_, sites_, explained));
    rules_.erase(RuleId());
    std::set<RuleId> likelier;
    if (isGuess) likelier = rulesThatAlwaysFail(experiments_, suspect_, shown, rules_);
    if (!likelier.empty()) {
      rules_ = std::move(likelier);
      cause_.tests.clear();
      tested_.clear();
    }
    cause_.rules = idsOf(runner_.model().decision, {rules_.begin(), rules_.end()});
    if (cause_.rules.empty() && !cause_.provenance.empty() &&
        !cause_.provenance.front().rule.empty())
      cause_.rules = {cause_.provenance.front().rule};
    if (cause_.rules.empty() && !cause_.fires.empty()) cause_.rules = {cause_.fires.back()};
  }

  Experiments& experiments_;
  CaseRunner& runner_;
  const program::Program& program_;
  const Suspects& all_;
  Suspect& suspect_;
  formats::Cause cause_;
  std::vector<Gauge> gauges_;         ///< Of the input that is shown.
  std::vector<InstructionId> sites_;  ///< Where the cause lies.
  std::vector<analysis::Field> tested_;
  std::set<RuleId> rules_;
  std::vector<Case> controls_;  ///< That input, with each cure.
};

}  // namespace

formats::Cause causeOf(Experiments& experiments, const Suspects& all, Suspect& suspect,
                       const Observations& explained, const Observation* plain) {
  return CauseWriter(experiments, all, suspect).write(explained, plain);
}

formats::Cause causeOf(Experiments& experiments, const TargetState& state,
                       const Observations& explained) {
  CaseRunner& runner = experiments.runner();
  formats::Cause cause = target::causeShownBy(runner.fixtureOf(state.input, Detail::Provenance),
                                              state.result, runner.model().suite);
  cause.isTested = true;
  addExplained(
      explained, [](const Observation&) { return true; }, cause);
  if (state.before) cause.after = runner.givenOf(*state.before);
  cause.when = {"certain other requests have come before"};
  cause.hint =
      "the same input passed when it was asked again. The target keeps something from earlier "
      "requests, or does not always give the same answer. Mend this first: it can hide other "
      "causes.";
  if (state.ignored) {
    const std::string key = keyOf(runner.model().decision, *state.ignored);
    cause.when = {"an earlier request differs only in " + key};
    cause.matters = {{key, experiments.quantities().shownValue(state.input, *state.ignored)}};
    cause.hint = fmt::format(
        "of two inputs that differ only in {}, the second gets a value of the first, in either "
        "order. A cache whose key lacks it would do that. Mend this first: it can hide other "
        "causes.",
        key);
  }
  if (!cause.provenance.empty() && !cause.provenance.front().rule.empty()) {
    cause.rules = {cause.provenance.front().rule};
  } else if (!cause.fires.empty()) {
    cause.rules = {cause.fires.back()};
  }
  return cause;
}

}  // namespace cobeq::search
