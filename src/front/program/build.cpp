#include "cobeq/front/program/build.hpp"

#include <cassert>

#include "build_steps.hpp"
#include "data/declare.hpp"
#include "linking.hpp"
#include "lower/lowering.hpp"

namespace cobeq::program {
namespace {

void declare(UnitContext& unit) {
  if (std::exchange(unit.declared, true)) return;
  if (unit.container != nullptr) declare(*unit.container);
  declareData(unit);
}

/// Lowering a unit adds those that it calls.
void buildUnits(Context& context) {
  for (size_t at = 0; at < context.units.size(); ++at) {
    UnitContext& unit = *context.units[at];
    try {
      declare(unit);
      findStanding(unit);
      lowerProcedure(unit);
    } catch (const InputError& error) {
      context.errorsOfFile[unit.fileIndex] = error.diagnostics();
      return;
    }
  }
}

void resolveLabels(Context& context) {
  const auto resolve = [&](InstructionId& target) {
    target = context.labels[Label(target.index)];
    assert(target.index < context.program.instructions.size());
  };
  for (Instruction& instruction : context.program.instructions) {
    if (auto* branch = std::get_if<Branch>(&instruction.operation)) {
      resolve(branch->whenTrue);
      resolve(branch->whenFalse);
    } else if (auto* jump = std::get_if<Jump>(&instruction.operation)) {
      resolve(jump->target);
    } else if (auto* unsupported = std::get_if<Unsupported>(&instruction.operation)) {
      for (InstructionId& alternative : unsupported->alternatives) resolve(alternative);
    }
  }
}

}  // namespace

Program buildProgram(const Bundle& bundle, uint32_t indexInFile, const storage::Dialect& dialect) {
  std::set<uint32_t> absentFiles;
  Diagnostics absences;
  for (;;) {
    Context context(bundle, dialect);
    context.absentFiles = absentFiles;
    context.program.sources = bundle.sources;
    context.program.requests = context.requests;
    context.program.warnings = absences;
    unitOf(context, 0, indexInFile);
    buildUnits(context);
    for (auto& [file, errors] : context.errorsOfFile) {
      if (errors.empty()) continue;
      if (file == 0) throw InputError(std::move(errors));
      absentFiles.insert(file);
      absences.push_back(absenceWarning(bundle.files[file]->programs.front().name, errors));
    }
    if (absentFiles.size() == context.absentFiles.size()) {
      sendPointees(context);
      lowerAssumptions(*context.units.front());
      resolveLabels(context);
      finishOptions(context.program);
      return std::move(context.program);
    }
  }
}

}  // namespace cobeq::program
