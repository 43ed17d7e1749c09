#include "causes/write_cause.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "causes/mapper.hpp"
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

std::vector<Gauge> gaugesOf(CaseRunner& runner, Case input) {
  std::optional<CaseRun> run = runner.run(input);
  return run ? std::move(run->gauges) : std::vector<Gauge>();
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
    addContext(atoms);
    addRangesOfInputs(atoms);
    // What nearly all valid inputs meet only says that this one is valid.
    const auto isTrivial = [&](const Atom& atom) { return shareOfPasses(atom) > 0.98; };
    if (!std::ranges::all_of(atoms, isTrivial)) std::erase_if(atoms, isTrivial);
    std::ranges::stable_sort(atoms, {}, [&](const Atom& atom) { return shareOfPasses(atom); });
    dropImplied(atoms);
    cause_.when = inWords(experiments_.quantities(), atoms);
    if (cause_.when.empty())
      cause_.when = {cause_.differed == cause_.tried ? "always" : "no condition was found"};
    if (turn) addTurn(*turn, alone);
    for (const Atom& atom : atoms) {
      if (atom.kind == Atom::Kind::Lacks) addTestThatSkips(atom.quantity, *alone.front());
    }
    for (const Atom& atom : atoms) {
      const Gauge* own = gaugeOf(atom);
      const InstructionId at =
          own != nullptr ? own->at : experiments_.quantities()[atom.quantity].at;
      // What most inputs meet only lets the mistake show.
      if (!at || shareOfPasses(atom) > 0.5) continue;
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
    rules_.insert(ruleAt(turn.at, turn.fires));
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

  const Gauge* gaugeOf(const Atom& atom) {
    const auto own = std::ranges::find_if(gauges_, [&](const Gauge& gauge) {
      return experiments_.quantities().of(gauge) == atom.quantity;
    });
    return own == gauges_.end() ? nullptr : &*own;
  }

  /// Of the suite's own inputs that get past the validations.
  double shareOfPasses(const Atom& atom) {
    Rate rate;
    for (const Observation& one : experiments_.all()) {
      if (one.judged == nullptr || !one.run.isDeep || !one.hasPassed()) continue;
      ++rate.tried;
      rate.differed += atom.holds(one.facts) ? 1 : 0;
    }
    return rate.tried == 0 ? 0 : rate.share();
  }

  /// `SCORE < 720` says nothing after `SCORE < 580`. The rarest come first.
  void dropImplied(Conjunction& atoms) {
    const auto subjectOf = [&](const Atom& atom) {
      const std::string& text = experiments_.quantities()[atom.quantity].text;
      return atom.kind == Atom::Kind::Lacks ? "" : text.substr(0, text.find(' '));
    };
    for (auto atom = atoms.begin(); atom != atoms.end();) {
      const bool isImplied = std::any_of(atoms.begin(), atom, [&](const Atom& rarer) {
        return subjectOf(rarer) == subjectOf(*atom) &&
               std::ranges::all_of(experiments_.all(), [&](const Observation& one) {
                 return !rarer.holds(one.facts) || atom->holds(one.facts);
               });
      });
      atom = isImplied ? atoms.erase(atom) : atom + 1;
    }
  }

  /// A range of a result says little by itself, so the inputs that matter get theirs too.
  void addRangesOfInputs(Conjunction& atoms) {
    const Quantities& quantities = experiments_.quantities();
    if (std::ranges::none_of(
            atoms, [&](const Atom& atom) { return quantities[atom.quantity].remoteness == 2; }))
      return;
    for (const Fact& fact : suspect_.witness->facts) {
      const Quantity& quantity = quantities[fact.quantity];
      const auto isIt = [&](const Cure& cure) { return quantity.cell->isSamePlace(cure.cell); };
      if (!quantity.isWholeCell || quantity.kind > Quantity::Kind::Date || quantity.isOfAnyRow ||
          std::ranges::none_of(suspect_.cures, isIt) ||
          std::ranges::count(atoms, fact.quantity, &Atom::quantity) > 0)
        continue;
      Atom range{fact.quantity, Atom::Kind::Within, fact.value, fact.value};
      for (const Observation& one : experiments_.all()) {
        if (!overlap(one.symptoms, suspect_.symptoms) || !suspect_.holds(experiments_, one))
          continue;
        for (const Fact& its : valuesOf(one.facts, fact.quantity)) {
          range.low = std::min(range.low, its.value);
          range.high = std::max(range.high, its.value);
        }
      }
      if (shareOfPasses(range) < 0.2) atoms.push_back(range);
    }
    // A limit that most of its values are within only says that the COBOL gets there.
    const bool hasRange = std::ranges::any_of(atoms, [&](const Atom& atom) {
      return quantities[atom.quantity].isWholeCell && atom.kind == Atom::Kind::Within;
    });
    std::erase_if(atoms, [&](const Atom& atom) {
      Rate rate;
      for (const Observation& one : experiments_.all()) {
        rate.tried += valuesOf(one.facts, atom.quantity).empty() ? 0 : 1;
        rate.differed += atom.holds(one.facts) ? 1 : 0;
      }
      return hasRange && quantities[atom.quantity].remoteness == 2 && rate.share() > 0.75 &&
             shareOfPasses({atom.quantity}) < 0.2;
    });
  }

  /// A test is only made after certain others, which a reader without the COBOL must be told.
  void addContext(Conjunction& atoms) {
    constexpr ptrdiff_t reach = 4;
    for (const Atom& atom : Conjunction(atoms)) {
      const Gauge* own = atom.kind == Atom::Kind::Has ? gaugeOf(atom) : nullptr;
      for (ptrdiff_t back = 1; own != nullptr && back <= std::min(reach, own - gauges_.data());
           ++back) {
        const Gauge& earlier = *(own - back);
        const Atom before{experiments_.quantities().of(earlier)};
        if (earlier.kind == Gauge::Kind::Store || !before.quantity ||
            std::ranges::count(atoms, before) > 0)
          continue;
        const bool isImplied = std::ranges::all_of(experiments_.all(), [&](const Observation& one) {
          return !atom.holds(one.facts) || before.holds(one.facts);
        });
        const bool isOfSameStatement =
            program_.instructions[earlier.at].statement == program_.instructions[own->at].statement;
        if (isImplied && shareOfPasses(before) < (isOfSameStatement ? 0.8 : 0.5))
          atoms.push_back(before);
      }
    }
  }

  void addValuesThatMatter(const Observation& shown, const Observation* plain) {
    constexpr size_t mostValues = 8;
    const analysis::Decision& decision = runner_.model().decision;
    const Case& input = shown.input;
    const auto add = [&](formats::Object& values, const Case& from, const Cell& cell) {
      const std::string key = keyOf(decision, cell);
      if (values.size() < mostValues && formats::find(values, key) == nullptr)
        values.emplace_back(key, from.value(cell));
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

  /// The rule that a calculation stands in, or that a test has chosen.
  RuleId ruleAt(InstructionId at, const std::vector<RuleId>& fires) const {
    const program::Instruction& instruction = program_.instructions[at];
    const analysis::Decision& decision = runner_.model().decision;
    const auto* enter = std::get_if<program::Enter>(&instruction.operation);
    for (const RuleId rule : fires) {
      const program::ArmId arm = decision.rules[rule].arm;
      if (!arm || (enter != nullptr && enter->arm == arm)) return rule;
      if (std::holds_alternative<program::Branch>(instruction.operation) &&
          program_.arms[arm].kind != program::ArmKind::Calculation &&
          program_.arms[arm].statement == instruction.statement)
        return rule;
    }
    const RuleId own = runner_.ruleOf(at);
    return std::ranges::binary_search(fires, own) ? own : RuleId();
  }

  /// Where the run first parts from that of a cured input, on the way to what differs.
  const Gauge* partingFrom(const Case& control) {
    std::set<uint32_t> lines;
    for (const formats::Provenance& provenance : cause_.provenance)
      lines.insert(provenance.lines.begin(), provenance.lines.end());
    const std::vector<Gauge> others = gaugesOf(runner_, control);
    for (const Gauge& gauge : gauges_) {
      const program::Statement& statement =
          program_.statements[program_.instructions[gauge.at].statement];
      const bool isStore = gauge.kind == Gauge::Kind::Store;
      const auto isSame = [&](const Gauge& other) {
        return isStore ? other == gauge : other.at == gauge.at && other.holds == gauge.holds;
      };
      const Atom outcome{experiments_.quantities().of(gauge)};
      const auto hasIt = [&](const Observation* one) { return outcome.holds(one->facts); };
      if (std::ranges::none_of(others, isSame) &&
          (isStore ? !statement.lines.empty() && lines.contains(statement.lines.front().line)
                   : std::ranges::all_of(suspect_.failures, hasIt)))
        return &gauge;
    }
    return nullptr;
  }

  /// The mistake needs each value that matters, so it lies where the last of them is first used, or
  /// later.
  void placeByControls() {
    const Gauge* last = nullptr;
    for (const Case& control : controls_)
      last = std::max(last, partingFrom(control), std::less<>());
    if (last == nullptr) return;
    sites_ = {last->at};
    if (last->kind != Gauge::Kind::Store && !cause_.provenance.empty())
      addTest(last->at, last->holds);
  }

  /// Code that other inputs use rightly is not at fault, where the rule that leads there always
  /// fails.
  void preferRulesThatAlwaysFail(const Observation& shown) {
    std::map<RuleId, Rate> rates;
    for (const Observation& one : experiments_.all()) {
      const bool differs =
          overlap(one.symptoms, suspect_.symptoms) && suspect_.holds(experiments_, one);
      for (size_t at = 0; (differs || one.hasPassed()) && at < one.run.fires.size(); ++at) {
        ++rates[one.run.fires[at]].tried;
        rates[one.run.fires[at]].differed += differs ? 1 : 0;
      }
    }
    const auto alwaysFails = [&](RuleId rule) {
      return rates[rule].differed >= 5 && rates[rule].share() >= 0.98;
    };
    const auto own = std::ranges::find_if(shown.run.fires, alwaysFails);
    if (own == shown.run.fires.end() || std::ranges::any_of(rules_, alwaysFails)) return;
    rules_ = {*own};
    cause_.tests.clear();
    tested_.clear();
    const auto paragraphOf = [&](RuleId rule) {
      return program_.arms[runner_.model().decision.rules[rule].arm].paragraph;
    };
    for (const auto& [rule, rate] : rates) {
      if (rule != *own && alwaysFails(rule) && paragraphOf(rule) == paragraphOf(*own))
        rules_.insert(rule);
    }
  }

  /// Copies of a statement, as a pricer has for each year, share the blame where they differ.
  void addRules(const Observation& shown, const Observations& explained) {
    constexpr size_t mostFailures = 600;
    if (!cause_.fault.empty() || std::ranges::count(cause_.outputs, "$error") > 0)
      cause_.provenance.clear();
    const bool isGuess = sites_.empty();
    if (isGuess) placeByControls();
    for (const InstructionId at : sites_) rules_.insert(ruleAt(at, shown.run.fires));
    for (const Observation* one :
         std::span(explained).first(std::min(explained.size(), mostFailures))) {
      const std::vector<Gauge> its = gaugesOf(runner_, one->input);
      for (const InstructionId at : sites_) {
        const auto own = std::ranges::find(gauges_, at, &Gauge::at);
        if (own == gauges_.end() || std::ranges::count(its, at, &Gauge::at) > 0) continue;
        const auto copy = std::ranges::find_if(its, [&](const Gauge& gauge) {
          return experiments_.quantities().of(gauge) == experiments_.quantities().of(*own);
        });
        if (copy != its.end()) rules_.insert(ruleAt(copy->at, one->run.fires));
      }
    }
    rules_.erase(RuleId());
    if (isGuess) preferRulesThatAlwaysFail(shown);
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
    cause.matters = {{key, state.input.value(*state.ignored)}};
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
