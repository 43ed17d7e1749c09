#include "emit/provenance.hpp"

#include <algorithm>
#include <set>

#include "cobeq/front/source/sources.hpp"

namespace cobeq::search {
namespace {

using analysis::RuleId;

/// How much a derivation explains: most if it calculates, then if a rule has chosen it. One that
/// only has a blank, or what was read, explains nothing.
int worthOf(const program::Program& program, const machine::Derivation& derivation) {
  if (derivation.isComputed) return 3;
  if (derivation.statements.empty()) return 0;
  const program::Statement& last = program.statements[derivation.statements.back()];
  if (last.verb == "INITIALIZE" || last.verb == "READ" || last.verb.starts_with("EXEC")) return 0;
  return last.arm ? 2 : 1;
}

/// Of all outputs, and of the fields that explain most among those that are written and sent.
std::vector<std::pair<std::string, machine::Derivation>> derivationsOf(
    const machine::Machine& machine, const machine::Journal& journal, bool isWhole) {
  const analysis::Decision& decision = machine.decision();
  constexpr size_t mostEffects = 40;
  std::vector<std::pair<std::string, machine::Derivation>> all;
  for (const analysis::Field& field : decision.interface.outputs) {
    if (machine.outcome().ending != machine::Ending::Finished || !machine.isSet(field)) continue;
    all.emplace_back(field.key, journal.derivationOf(field, isWhole));
  }
  const size_t outputs = all.size();
  for (const analysis::Field& field : machine.effectFields()) {
    machine::Derivation derivation = journal.derivationOf(field, isWhole);
    if (worthOf(*decision.program, derivation) > 0)
      all.emplace_back(field.key, std::move(derivation));
  }
  std::ranges::stable_sort(all.begin() + outputs, all.end(), std::greater<>(),
                           [&](const auto& one) { return worthOf(*decision.program, one.second); });
  all.resize(std::min(all.size(), outputs + mostEffects));
  return all;
}

}  // namespace

formats::SourceLine lineOf(const program::Program& program, source::Location location) {
  return {program.sources->fileOf(location).path.filename().string(),
          static_cast<uint32_t>(location.line)};
}

std::vector<formats::Provenance> provenanceOf(const machine::Machine& machine,
                                              const machine::Journal& journal,
                                              const std::vector<RuleId>& fires, bool isWhole,
                                              std::span<const analysis::Field> others) {
  const analysis::Decision& decision = machine.decision();
  const program::Program& program = *decision.program;
  auto derivations = derivationsOf(machine, journal, isWhole);
  for (const analysis::Field& field : others)
    derivations.emplace_back(field.key, journal.derivationOf(field));
  // Hundreds of outputs share their early steps, which would make up most of the file.
  const size_t mostSteps =
      isWhole ? SIZE_MAX
              : std::max<size_t>(
                    2, 400 / (1 + std::max(derivations.size(), decision.interface.outputs.size())));
  std::vector<formats::Provenance> all;
  for (auto& [key, derivation] : derivations) {
    if (derivation.statements.empty()) continue;
    const size_t dropped = derivation.steps.size() - std::min(derivation.steps.size(), mostSteps);

    derivation.statements.erase(derivation.statements.begin(),
                                derivation.statements.begin() + dropped);
    formats::Provenance provenance{.key = key};
    setSteps(provenance, journal.show(std::span(derivation.steps).subspan(dropped)));
    std::set<uint32_t> lines;
    for (auto id = derivation.statements.rbegin(); id != derivation.statements.rend(); ++id) {
      const program::Statement& statement = program.statements[*id];
      const RuleId rule = statement.arm ? decision.ruleOfArm[statement.arm] : RuleId();
      // A paragraph's own rule also has the statements before its first calculation, where it
      // fires.
      if (provenance.rule.empty() && rule && std::ranges::binary_search(fires, rule))
        provenance.rule = decision.rules[rule].id;
      for (const source::Location location : statement.lines) {
        const formats::SourceLine line = lineOf(program, location);
        if (provenance.file.empty()) provenance.file = line.file;
        if (line.file == provenance.file) lines.insert(line.line);
        // The other lines of a MOVE or INITIALIZE name other receivers.
        if (statement.lines.size() > 3 &&
            (statement.verb == "MOVE" || statement.verb == "INITIALIZE"))
          break;
      }
    }
    if (!decision.rules[RuleId(0)].arm) provenance.rule = decision.rules[RuleId(0)].id;
    provenance.lines.assign(lines.begin(), lines.end());
    all.push_back(std::move(provenance));
  }
  return all;
}

}  // namespace cobeq::search
