// What became of each property: broken by an input, proved, or neither.
#include <algorithm>

#include "emit/write_up.hpp"

namespace cobeq::search {

void writeProperties(Runner& runner, const Pool& pool, const std::vector<Choice>& choices,
                     formats::Inventory& inventory) {
  using formats::FindingKind;
  const Context& context = runner.context();
  const program::Program& program = context.program;
  for (const GoalId id : context.plan.goals.ids()) {
    const Goal& goal = context.plan.goals[id];
    const auto* aim = std::get_if<AtBreach>(&goal.aim);
    if (aim == nullptr) continue;
    const std::string& text =
        aim->isPair ? context.pairs[aim->index].text : program.properties[aim->index].text;
    const auto chosen = std::ranges::find_if(choices, [&](const Choice& choice) {
      return !choice.fixed && std::ranges::count(choice.duties, id, &Duty::goal) > 0;
    });
    formats::Finding finding{FindingKind::UnprovedProperty, say(Says::NoCounterexample, {text})};
    program::InstructionId place = context.decision.start;
    const SampleId witness =
        pool.progress[id].merit.isUsable() ? pool.progress[id].witness : SampleId();
    if (witness) {
      const Input& input = chosen != choices.end() ? chosen->input : pool.samples[witness].input;
      finding.kind = FindingKind::BrokenProperty;
      finding.given = runner.givenOf(input);
      const program::InstructionId exit = runner.run(input).at;
      finding.text = say(Says::FalseAtEnd, {text});
      place = exit;
      if (const auto request = aim->isPair ? runner.unbalanced(aim->index) : std::nullopt) {
        place = requestOf(program, *request).at;
        finding.text = say(
            Says::Unbalanced,
            {text, context.decision.ports->all[context.decision.ports->wiring[*request].port].name,
             machine::placeOf(program, exit)});
      }
    } else if (const auto kept = std::ranges::find_if(choices,
                                                      [&](const Choice& choice) {
                                                        return std::ranges::count(choice.duties, id,
                                                                                  &Duty::goal) > 0;
                                                      });
               kept != choices.end()) {
      const bool isNew = kept->kept == nullptr;
      finding = {FindingKind::BrokenProperty,
                 isNew ? say(Says::FalseInLaterCall, {text})
                       : say(Says::FalseInFixture, {text, kept->kept->id})};
      const Runner::Pin pin(runner, kept->fixed.get());
      finding.given = isNew ? runner.givenOf(kept->input) : kept->kept->given;
    } else if (!aim->isPair && pool.progress[id].meeting.isEmpty()) {
      if (const auto proof =
              proveAtExit(context.decision, program.properties[aim->index], context.effort))
        finding = {FindingKind::ProvedProperty,
                   say(Says::Holds, {text, formats::provisoOf(proof->needsValidData)})};
    }
    const formats::SourceLine line = lineOf(program, locationOf(program, place));
    finding.file = line.file;
    finding.line = line.line;
    inventory.findings.push_back(std::move(finding));
  }
}

}  // namespace cobeq::search
