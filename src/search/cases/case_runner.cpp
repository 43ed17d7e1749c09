#include "cases/case_runner.hpp"

#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/answer.hpp"
#include "emit/provenance.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

class Gauging : public machine::Observer {
 public:
  Gauging(const program::Program& program, std::vector<Gauge>& gauges)
      : program_(program), gauges_(gauges) {}

  bool tested(const machine::Tested& test) override {
    const bool hasNumbers = test.compared == machine::Compared::Numbers;
    gauges_.push_back({.at = program_.predicates[test.predicate].branch,
                       .kind = hasNumbers ? Gauge::Kind::Numbers : Gauge::Kind::OtherTest,
                       .holds = test.truth.isTrue(),
                       .scale = static_cast<int8_t>(test.scale),
                       .left = hasNumbers ? bounded(test.left.value) : 0,
                       .right = hasNumbers ? bounded(test.right.value) : 0});
    return test.truth.isTrue();
  }

  int stored(const machine::Stored& store) override {
    const int dropped = store.scale - store.format->scale;
    gauges_.push_back(
        {.at = store.at,
         .holds = dropped > 0 && !(store.exact->value % Integer::powerOfTen(dropped)).isZero(),
         .scale = static_cast<int8_t>(store.format->scale),
         .receiver = static_cast<uint8_t>(store.receiver),
         .left = bounded(store.scaled->value)});
    return 0;
  }

 private:
  static int64_t bounded(const Integer& value) {
    return std::clamp(value.toInt64(), -largestUnits, largestUnits);
  }

  const program::Program& program_;
  std::vector<Gauge>& gauges_;
};

bool isWorthGauging(const program::Program& program, const program::Instruction& instruction) {
  if (!instruction.statement) return false;
  if (const auto* branch = std::get_if<program::Branch>(&instruction.operation))
    return program.predicates[branch->predicate].origin != program::Origin::Internal;
  const auto* compute = std::get_if<program::Compute>(&instruction.operation);
  return compute != nullptr && !compute->stepsLoop && compute->verb != program::ArithmeticVerb::Set;
}

bool isAtLimit(const Case& input, const Cell& cell) {
  const std::optional<int64_t> units = input.number(cell);
  if (cell.kind != CellKind::Number || !units) return false;
  const storage::UnitRange range = storage::pictureRange(cell.slot().format);
  return (*units > cell.meaning().high && range.high == *units) ||
         (*units < std::min<int64_t>(cell.meaning().low, 0) && range.low == *units);
}

}  // namespace

CaseRunner::CaseRunner(const LiveModel& model)
    : model_(model),
      usage_(findUsage(model.decision)),
      space_(model.decision, usage_, model.configuration),
      machine_(model.decision),
      mappings_(model.suite),
      meantLosses_(meantLossesOf(machine_, model.suite.fixtures)) {
  for (const analysis::Rule& rule : model.decision.rules)
    isExcluded_.push_back(model.excluded.contains(rule.id));
  constexpr uint8_t firstPasses = 12;
  for (const program::Instruction& instruction : program().instructions)
    passesWatched_.push_back(isWorthGauging(program(), instruction) ? firstPasses : 0);
  uint64_t longest = 0;
  for (const formats::Fixture& fixture : model.suite.fixtures) {
    std::optional<Case> input = caseOf(fixture.given);
    std::optional<CaseRun> its = input ? run(*input) : std::nullopt;
    if (!input || !its) continue;
    longest = std::max(longest, machine_.outcome().steps);
    its->kind = std::max(its->kind, fixture.fixtureClass);
    seeds_.push_back({*std::move(input), *std::move(its), &fixture});
  }
  if (!seeds_.empty()) stepLimit_ = 8 * longest + 100'000;
  if (model.otherDialect != nullptr && program().dialect().isIbm())
    otherDialect_.emplace(model.decision, *model.otherDialect, !space_.supplies().isEmpty,
                          stepLimit_);
  findDeepSites();
}

/// The calculations that an output comes from in nearly all the fixtures that make them.
void CaseRunner::findDeepSites() {
  std::map<InstructionId, std::pair<int, int>> madeAndShown;
  for (const Seed& seed : seeds_) {
    std::set<uint32_t> lines;
    for (const formats::Provenance& provenance : seed.fixture->provenance)
      lines.insert(provenance.lines.begin(), provenance.lines.end());
    for (const Gauge& gauge : seed.run.gauges) {
      if (gauge.kind != Gauge::Kind::Store || !seed.fixture->table.empty()) continue;
      const program::Statement& statement =
          program().statements[program().instructions[gauge.at].statement];
      ++madeAndShown[gauge.at].first;
      if (!statement.lines.empty() && lines.contains(statement.lines.front().line))
        ++madeAndShown[gauge.at].second;
    }
  }
  isDeepSite_.assign(program().instructions.size(), false);
  for (const auto& [at, counts] : madeAndShown)
    isDeepSite_[at.index] = 10 * counts.second >= 9 * counts.first;
  size_t deep = 0;
  for (Seed& seed : seeds_) {
    seed.run.isDeep = std::ranges::any_of(
        seed.run.gauges, [&](const Gauge& gauge) { return isDeepSite_[gauge.at.index]; });
    deep += seed.run.isDeep ? 1 : 0;
  }
  if (3 * deep >= seeds_.size()) return;
  isDeepSite_.clear();
  for (Seed& seed : seeds_) seed.run.isDeep = true;
}

std::optional<Case> CaseRunner::caseOf(const formats::Object& given) {
  return Case::of(space_, machine_, given);
}

formats::Object CaseRunner::givenOf(const Case& input) { return givenOf(input, input.fixed()); }

formats::Object CaseRunner::givenOf(const Case& input, const Fixed& fixed) {
  loadFixed(machine_, {fixed.start, fixed.staged});
  formats::Object given = space_.fieldsOf(machine_);
  if (!input.frame().sequence.empty()) {
    std::ranges::copy(input.frame().sequence, std::back_inserter(given));
  } else if (!space_.supplies().isEmpty) {
    analysis::addStaged(model_.decision, *fixed.staged, given);
  }
  return given;
}

bool CaseRunner::breaksAssumption(const Fixed& fixed) {
  for (const program::Assumption& assumption : program().assumptions) {
    loadFixed(machine_, {fixed.start, fixed.staged});
    if (machine_.run({.start = assumption.start}).at != assumption.holds) return true;
  }
  if (program().assumptions.empty() || space_.supplies().isEmpty) return false;
  loadFixed(machine_, {fixed.start, fixed.staged});
  machine_.run({.stepLimit = stepLimit_});
  return machine_.brokenAssumption(*fixed.staged).has_value();
}

std::optional<CaseRun> CaseRunner::run(Case& input) {
  if (input.isUnsettled()) {
    std::optional<Case> settled = caseOf(givenOf(input));
    if (!settled) return std::nullopt;
    input = *std::move(settled);
  }
  const Fixed fixed = input.fixed();
  if (breaksAssumption(fixed) || !loadFixed(machine_, fixed, {.stepLimit = stepLimit_}))
    return std::nullopt;
  CaseRun run;
  run.gauges.reserve(128);
  Gauging gauging(program(), run.gauges);
  watched_ = passesWatched_;
  path_.clear();
  const machine::Outcome& outcome = machine_.run(
      {.observer = &gauging, .watched = watched_.data(), .path = &path_, .stepLimit = stepLimit_});
  work_ += outcome.steps + fixed.earlierSteps + 8 * input.cells().size();
  if (!outcome.hasAnswer() || outcome.brokenAssumption) return std::nullopt;
  run.fires = firesOf(model_.decision, path_);
  if (std::ranges::any_of(run.fires, [&](analysis::RuleId id) { return isExcluded_[id.index]; }))
    return std::nullopt;
  const Flaws flaws = flawsOf(model_.decision, space_, fixed);
  run.kind = classOf(meantLosses_, outcome, flaws).kind;
  run.isUnlikely = flaws.isUnlikely;
  if (run.kind == FixtureClass::Ordinary && flaws.isUnlikely &&
      std::ranges::any_of(input.cells(), [&](const Cell& cell) { return isAtLimit(input, cell); }))
    run.kind = FixtureClass::Extreme;
  run.notes = outcome.notes;
  run.isDoubtful = std::ranges::any_of(run.notes, machine::isWorkingRule, &machine::Note::hazard);
  run.readsUnset =
      std::ranges::count(run.notes, machine::Hazard::UnsetStorage, &machine::Note::hazard) > 0;
  run.isDeep = isDeepSite_.empty() || std::ranges::any_of(run.gauges, [&](const Gauge& gauge) {
                 return isDeepSite_[gauge.at.index];
               });
  const auto rerun = [&](const machine::RunOptions& options) {
    if (loadFixed(machine_, fixed, options)) machine_.run(options);
  };
  if (machine::dependsOnRowOrder(machine_, rerun)) return std::nullopt;
  run.hash = input.frame().hash + std::hash<storage::ByteView>()(input.allBytes());
  for (const analysis::Assignment& bytes : fixed.start)
    run.hash = run.hash * 31 + std::hash<storage::Bytes>()(bytes.bytes);
  return run;
}

formats::Fixture CaseRunner::fixtureOfLastRun(const Case& input) {
  // Only fields are sure to come back from their values as the same bytes.
  if (!space_.supplies().isEmpty) return fixtureOf(input, Detail::Answer);
  machine::Answer answer = machine::answerOf(machine_);
  return {.given = givenOf(input),
          .expect = std::move(answer.expect),
          .unset = std::move(answer.unset)};
}

formats::Fixture CaseRunner::fixtureOf(const Case& input, Detail detail,
                                       std::span<const analysis::Field> explained) {
  Fixed fixed = input.fixed();
  formats::Fixture fixture{.given = givenOf(input, fixed)};
  if (machine::loadGiven(machine_, fixture.given)) return fixture;
  machine::Journal journal(machine_);
  path_.clear();
  const machine::Outcome outcome =
      machine_.run({.journal = detail == Detail::Provenance ? &journal : nullptr,
                    .path = &path_,
                    .stepLimit = stepLimit_});
  if (!outcome.hasAnswer()) return fixture;
  machine::Answer answer = machine::answerOf(machine_);
  fixture.expect = std::move(answer.expect);
  fixture.unset = std::move(answer.unset);
  if (detail == Detail::Answer) return fixture;

  const std::vector<analysis::RuleId> fires = firesOf(model_.decision, path_);
  fixture.fires = idsOf(model_.decision, fires);
  if (!fires.empty()) fixture.rule = fixture.fires.back();
  if (detail == Detail::Provenance)
    fixture.provenance = provenanceOf(machine_, journal, fires, true, explained);
  const Flaws flaws = flawsOf(model_.decision, space_, fixed);
  fixture.fixtureClass = classOf(meantLosses_, outcome, flaws).kind;
  fixture.classReason = reasonOf(program(), meantLosses_, outcome, flaws);
  const auto isRule = [](const machine::Note& note) { return machine::isWorkingRule(note.hazard); };
  if (outcome.restsOnRule || (std::ranges::any_of(outcome.notes, isRule) &&
                              answerWith(input, {.otherReadings = true}) != fixture.expect)) {
    for (const machine::Note& note : outcome.notes) {
      if (isRule(note)) fixture.restsOn.push_back(machine::describe(program(), note));
    }
  }
  if (!otherDialect_) return fixture;
  fixed.given = fixture.given;
  const Fixed* sequence = fixed.earlier.empty() ? nullptr : &fixed;
  const auto load = [&] { loadFixed(machine_, fixed); };
  load();
  if (otherDialect_->differs(machine_, sequence))
    fixture.platform = otherDialect_->describe(machine_, sequence, load);
  return fixture;
}

std::optional<formats::Object> CaseRunner::answerWith(const Case& input,
                                                      machine::RunOptions options) {
  options.stepLimit = stepLimit_;
  if (!loadFixed(machine_, input.fixed(), {.otherReadings = options.otherReadings}) ||
      !machine_.run(options).hasAnswer())
    return std::nullopt;
  return machine::answerOf(machine_).expect;
}

bool CaseRunner::isOutsideMappings(const formats::Fixture& fixture) const {
  return !mappings_.keys().empty() &&
         (std::ranges::any_of(mappings_.valuesIn(fixture.given), &target::MappedValue::isStray) ||
          std::ranges::any_of(mappings_.valuesIn(fixture.expect), &target::MappedValue::isStray));
}

analysis::RuleId CaseRunner::ruleOf(InstructionId instruction) const {
  if (!model_.decision.rules[analysis::RuleId(0)].arm) return analysis::RuleId(0);
  const program::StatementId statement = program().instructions[instruction].statement;
  const program::ArmId arm = statement ? program().statements[statement].arm : program::ArmId();
  return arm ? model_.decision.ruleOfArm[arm] : analysis::RuleId();
}

program::PlaceId CaseRunner::receiverOf(InstructionId instruction, uint32_t receiver) const {
  const program::Operation& operation = program().instructions[instruction].operation;
  if (const auto* compute = std::get_if<program::Compute>(&operation))
    return receiver < compute->receivers.size() ? compute->receivers[receiver].place
                                                : compute->remainder;
  const auto* move = std::get_if<program::Move>(&operation);
  return move != nullptr && receiver < move->to.size() ? move->to[receiver] : program::PlaceId();
}

std::vector<formats::Fixture> fixturesOf(const LiveModel& model,
                                         std::span<const formats::Object> givens) {
  std::vector<formats::Fixture> fixtures(givens.size());
  if (givens.empty()) return fixtures;
  CaseRunner runner(model);
  for (size_t at = 0; at < givens.size(); ++at) {
    std::optional<Case> input = runner.caseOf(givens[at]);
    if (input && runner.run(*input)) fixtures[at] = runner.fixtureOf(*input, Detail::Provenance);
  }
  return fixtures;
}

}  // namespace cobeq::search
