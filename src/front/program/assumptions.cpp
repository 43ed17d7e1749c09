// The configuration's conditions on the inputs. Faults are InputErrors at the configuration's
// place.
#include "build_steps.hpp"
#include "cobeq/front/syntax/parse.hpp"
#include "lower/conditions.hpp"

namespace cobeq::program {
namespace {

[[noreturn]] void refuse(const WrittenAssumption& assumption, const std::string& reason,
                         const std::string& advice) {
  throw InputError({{Severity::Error, assumption.position,
                     (assumption.isProperty ? "the property '" : "the assumption '") +
                         assumption.text + "' cannot be used: " + reason,
                     advice, assumption.sourceLine}});
}

void checkIsModelled(UnitContext& unit, const WrittenAssumption& assumption, InstructionId start) {
  if (const Diagnostics& errors = unit.context.errorsOfFile[unit.fileIndex]; !errors.empty()) {
    refuse(assumption, errors.front().message, errors.front().advice);
  }
  for (InstructionId id = start; id.index < unit.program.instructions.size(); ++id.index) {
    const Operation& operation = unit.program.instructions[id].operation;
    if (const auto* unsupported = std::get_if<Unsupported>(&operation)) {
      refuse(assumption, unsupported->reason, "Correct it, or leave it out.");
    }
    if (const auto* branch = std::get_if<Branch>(&operation)) {
      unit.program.predicates[branch->predicate].origin = Origin::Internal;
    }
  }
}

}  // namespace

void parseAssumption(source::Sources& sources, syntax::SourceFile& file,
                     WrittenAssumption& assumption) {
  try {
    assumption.condition = std::make_shared<const syntax::Condition>(
        syntax::parseCondition(sources, file, "assume", assumption.text));
  } catch (const InputError& error) {
    refuse(assumption, error.diagnostics().front().message,
           "Write a COBOL condition, such as WS-AGE >= 18 AND WS-AGE <= 120.");
  }
}

void lowerAssumptions(UnitContext& unit) {
  Lowering at(unit);
  at.paragraph = ParagraphId(unit.program.units[unit.id].paragraphs.last - 1);
  for (const WrittenAssumption& written : unit.context.bundle.assumptions) {
    const InstructionId start(unit.program.instructions.size());
    const Label holds = at.newLabel();
    const Label fails = at.newLabel();
    lowerLogic(at, logicOf(unit, *written.condition), holds, fails);
    checkIsModelled(unit, written, start);
    at.bind(holds);
    (written.isProperty ? unit.program.properties : unit.program.assumptions)
        .push_back({written.text, start, at.emit(Stop{})});
    at.bind(fails);
    at.emit(Stop{});
  }
}

}  // namespace cobeq::program
