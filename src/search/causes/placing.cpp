#include "causes/placing.hpp"

#include <algorithm>

#include "causes/mapper.hpp"

namespace cobeq::search {

using analysis::RuleId;
using program::InstructionId;

std::vector<Gauge> gaugesOf(CaseRunner& runner, Case input) {
  std::optional<CaseRun> run = runner.run(input);
  return run ? std::move(run->gauges) : std::vector<Gauge>();
}

RuleId ruleAt(const CaseRunner& runner, InstructionId at, const std::vector<RuleId>& fires) {
  const program::Program& program = runner.program();
  const program::Instruction& instruction = program.instructions[at];
  const analysis::Decision& decision = runner.model().decision;
  const auto* enter = std::get_if<program::Enter>(&instruction.operation);
  for (const RuleId rule : fires) {
    const program::ArmId arm = decision.rules[rule].arm;
    if (!arm || (enter != nullptr && enter->arm == arm)) return rule;
    if (std::holds_alternative<program::Branch>(instruction.operation) &&
        program.arms[arm].kind != program::ArmKind::Calculation &&
        program.arms[arm].statement == instruction.statement)
      return rule;
  }
  const RuleId own = runner.ruleOf(at);
  return std::ranges::binary_search(fires, own) ? own : RuleId();
}

const Gauge* partingFrom(Experiments& experiments, const Suspect& suspect,
                         std::span<const Gauge> gauges,
                         std::span<const formats::Provenance> origins, const Case& control) {
  const program::Program& program = experiments.runner().program();
  std::set<uint32_t> lines;
  for (const formats::Provenance& provenance : origins)
    lines.insert(provenance.lines.begin(), provenance.lines.end());
  const std::vector<Gauge> others = gaugesOf(experiments.runner(), control);
  for (const Gauge& gauge : gauges) {
    const program::Statement& statement =
        program.statements[program.instructions[gauge.at].statement];
    const bool isStore = gauge.kind == Gauge::Kind::Store;
    const auto isSame = [&](const Gauge& other) {
      return isStore ? other == gauge : other.at == gauge.at && other.holds == gauge.holds;
    };
    const Atom outcome{experiments.quantities().of(gauge)};
    const auto hasIt = [&](const Observation* one) { return outcome.holds(one->facts); };
    if (std::ranges::none_of(others, isSame) &&
        (isStore ? !statement.lines.empty() && lines.contains(statement.lines.front().line)
                 : std::ranges::all_of(suspect.failures, hasIt)))
      return &gauge;
  }
  return nullptr;
}

std::set<RuleId> rulesOfCopies(Experiments& experiments, std::span<const Gauge> gauges,
                               std::span<const InstructionId> sites,
                               const Observations& explained) {
  constexpr size_t mostFailures = 600;
  std::set<RuleId> rules;
  for (const Observation* one :
       std::span(explained).first(std::min(explained.size(), mostFailures))) {
    const std::vector<Gauge> its = gaugesOf(experiments.runner(), one->input);
    for (const InstructionId at : sites) {
      const auto own = std::ranges::find(gauges, at, &Gauge::at);
      if (own == gauges.end() || std::ranges::count(its, at, &Gauge::at) > 0) continue;
      const auto copy = std::ranges::find_if(its, [&](const Gauge& gauge) {
        return experiments.quantities().of(gauge) == experiments.quantities().of(*own);
      });
      if (copy != its.end()) rules.insert(ruleAt(experiments.runner(), copy->at, one->run.fires));
    }
  }
  return rules;
}

std::set<RuleId> rulesThatAlwaysFail(Experiments& experiments, const Suspect& suspect,
                                     const Observation& shown, const std::set<RuleId>& guessed) {
  const analysis::Decision& decision = experiments.runner().model().decision;
  std::map<RuleId, Rate> rates;
  for (const Observation& one : experiments.all()) {
    const bool differs = overlap(one.symptoms, suspect.symptoms) && suspect.holds(experiments, one);
    for (size_t at = 0; (differs || one.hasPassed()) && at < one.run.fires.size(); ++at) {
      ++rates[one.run.fires[at]].tried;
      rates[one.run.fires[at]].differed += differs ? 1 : 0;
    }
  }
  const auto alwaysFails = [&](RuleId rule) {
    return rates[rule].differed >= 5 && rates[rule].share() >= 0.98;
  };
  const auto own = std::ranges::find_if(shown.run.fires, alwaysFails);
  if (own == shown.run.fires.end() || std::ranges::any_of(guessed, alwaysFails)) return {};
  std::set<RuleId> rules{*own};
  const auto paragraphOf = [&](RuleId rule) {
    return decision.program->arms[decision.rules[rule].arm].paragraph;
  };
  for (const auto& [rule, rate] : rates) {
    if (rule != *own && alwaysFails(rule) && paragraphOf(rule) == paragraphOf(*own))
      rules.insert(rule);
  }
  return rules;
}

}  // namespace cobeq::search
