#include "cobeq/project/removals.hpp"

#include <algorithm>
#include <set>

#include "cobeq/analysis/transfers.hpp"
#include "cobeq/front/program/reference.hpp"

namespace cobeq::project {
namespace {

using analysis::MarkedBytes;
using program::InstructionId;

template <class... Kinds>
bool isAnyOf(const program::Operation& operation) {
  return (std::holds_alternative<Kinds>(operation) || ...);
}

/// What a rule's own statements do, with the paragraphs that they perform.
class Deeds {
 public:
  Deeds(const program::Program& program, std::span<const InstructionId> own) : program_(program) {
    for (const InstructionId id : own) add(id, true);
  }

  bool sets(const MarkedBytes& bytes) const {
    return std::ranges::any_of(written_, [&](program::PlaceId place) {
      return bytes.meets(analysis::reachOf(program_, place));
    });
  }
  /// It decides what runs next, or has an effect.
  bool doesMore() const { return doesMore_; }

 private:
  void add(InstructionId id, bool isOwn) {
    using namespace program;
    const Operation& operation = program_.instructions[id].operation;
    if (const auto* perform = std::get_if<Perform>(&operation)) return addPerformed(*perform);
    if (!analysis::onlySetsData(operation)) {
      const bool staysInside =
          isAnyOf<Enter, EndParagraph>(operation) || (!isOwn && isAnyOf<Branch, Jump>(operation));
      doesMore_ = doesMore_ || !staysInside;
      if (!std::holds_alternative<program::Effect>(operation)) return;
    }
    const Accesses accesses = accessesOf(program_, id);
    for (const auto* places : {&accesses.writes, &accesses.mayWrite})
      written_.insert(places->begin(), places->end());
  }

  void addPerformed(const program::Perform& perform) {
    const uint32_t end = program_.paragraphs[perform.last].end.index;
    if (!performed_.emplace(perform.first, perform.last).second) return;
    for (uint32_t at = program_.paragraphs[perform.first].start.index; at <= end; ++at)
      add(InstructionId(at), false);
  }

  const program::Program& program_;
  std::set<program::PlaceId> written_;
  std::set<std::pair<program::ParagraphId, program::ParagraphId>> performed_;
  bool doesMore_ = false;
};

Store<analysis::RuleId, std::vector<InstructionId>> instructionsOfRules(
    const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  Store<analysis::RuleId, std::vector<InstructionId>> all(decision.rules.size());
  const bool hasOneRule = !decision.rules[analysis::RuleId(0)].arm;
  for (const InstructionId id : program.instructions.ids()) {
    const program::StatementId statement = program.instructions[id].statement;
    if (!statement || !decision.connected[id]) continue;
    const program::ArmId arm = program.statements[statement].arm;
    const analysis::RuleId rule = hasOneRule ? analysis::RuleId(0)
                                  : arm      ? decision.ruleOfArm[arm]
                                             : analysis::RuleId();
    if (rule) all[rule].push_back(id);
  }
  return all;
}

/// The outputs that are compared, and all that a test or a request reads.
MarkedBytes bytesThatCount(const analysis::Decision& decision) {
  MarkedBytes bytes = analysis::bytesThatSteer(decision);
  for (const analysis::Field& field : decision.interface.outputs)
    bytes.mark({field.region, {field.offset}, field.size});
  return bytes;
}

MarkedBytes bytesNamed(const program::Program& program, const std::string& name) {
  MarkedBytes bytes;
  const auto found = program::findReference(program, name);
  if (const auto* reference = std::get_if<program::Reference>(&found)) {
    analysis::Reach reach = analysis::reachOf(program, reference->item);
    if (!reference->subscripts.empty()) reach.starts = {reference->offset};
    bytes.mark(reach);
  }
  return bytes;
}

}  // namespace

void recordRemovedNames(const formats::DecisionConfiguration& wanted,
                        formats::Inventory& inventory) {
  const auto textsOf = [](const formats::Corrections& corrections) {
    std::vector<std::string> names;
    names.reserve(corrections.remove.size());
    for (const formats::Placed& name : corrections.remove) names.push_back(name.text);
    return names;
  };
  inventory.removedInputs = textsOf(wanted.inputs);
  inventory.removedOutputs = textsOf(wanted.outputs);
}

void recordRemovals(const Loaded& loaded, formats::Inventory& inventory) {
  recordRemovedNames(loaded.request.wanted, inventory);
  if (inventory.removedOutputs.empty()) return;
  const analysis::Decision& decision = loaded.decision;
  const analysis::Transfers transfers(*decision.program, analysis::Transfers::Kind::All);
  const MarkedBytes counting = transfers.backFrom(bytesThatCount(decision));
  std::vector<MarkedBytes> leading;
  leading.reserve(inventory.removedOutputs.size());
  for (const std::string& name : inventory.removedOutputs)
    leading.push_back(transfers.backFrom(bytesNamed(*decision.program, name)));
  const auto instructions = instructionsOfRules(decision);
  for (const analysis::RuleId id : decision.rules.ids()) {
    const auto rule =
        std::ranges::find(inventory.rules, decision.rules[id].id, &formats::InventoryRule::id);
    if (rule == inventory.rules.end()) continue;
    const Deeds deeds(*decision.program, instructions[id]);
    for (size_t at = 0; at < leading.size(); ++at) {
      if (deeds.sets(leading[at])) rule->setsRemoved.push_back(inventory.removedOutputs[at]);
    }
    rule->setsOnlyRemoved =
        !rule->setsRemoved.empty() && !deeds.doesMore() && !deeds.sets(counting);
  }
}

}  // namespace cobeq::project
