// The flow of control: the loop over instructions, branches, PERFORM and CALL.
#include <algorithm>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/analysis/successors.hpp"
#include "cobeq/base/overloaded.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/machine/journal.hpp"
#include "ops/operations.hpp"
#include "seam.hpp"
#include "services/commarea.hpp"
#include "services/requests.hpp"
#include "tables/store.hpp"

namespace cobeq::machine {
namespace {

using analysis::after;
using analysis::isWithin;
using program::InstructionId;
using program::RegionId;
using program::Section;

/// GnuCOBOL's own stack of PERFORMs holds 255.
constexpr size_t performLimit = 250;

InstructionId branch(Run& run, const program::Branch& operation) {
  return decideBranch(run, operation.predicate) ? operation.whenTrue : operation.whenFalse;
}

InstructionId startPerform(Run& run, const program::Perform& operation) {
  const size_t base = run.activations.back().performs;
  if (run.performs.size() - base >= performLimit) {
    run.undefined(Hazard::OverlappingPerform, "PERFORMs that never end have piled up");
  }
  // IBM keeps one return address a statement, so an earlier use of it can no longer return.
  for (size_t at = base; run.isIbm && at < run.performs.size(); ++at) {
    if (run.performs[at].perform == run.outcome.at) run.performs[at].spoiled = true;
  }
  run.performs.push_back({run.outcome.at, operation.last});
  return run.program.paragraphs[operation.first].start;
}

/// GnuCOBOL forgets the PERFORMs inside the one that returns; IBM does not.
InstructionId endParagraph(Run& run, program::ParagraphId paragraph) {
  const size_t base = run.activations.back().performs;
  const auto depth = analysis::returningPerform(std::span(run.performs).subspan(base), paragraph,
                                                &PerformFrame::last);
  if (!depth) return after(run.outcome.at);
  const size_t at = base + *depth;
  const PerformFrame frame = run.performs[at];
  if (frame.spoiled) {
    if (frame.perform) run.outcome.at = frame.perform;
    run.undefined(Hazard::OverlappingPerform,
                  "where " + run.program.paragraphs[paragraph].name + " returns to is not known");
  }
  const auto inner = run.performs.erase(run.performs.begin() + at);
  std::for_each(inner, run.performs.end(), [](PerformFrame& left) { left.spoiled = true; });
  if (!run.isIbm) run.performs.resize(at);
  return frame.perform ? after(frame.perform) : InstructionId();
}

const program::Callee* findCallee(Run& run, program::ExprId name,
                                  const std::vector<program::Callee>& candidates) {
  const Text text = examined(run, name);
  for (const program::Callee& callee : candidates) {
    if (callee.name.size() > text.size()) continue;
    const Text padded{nullptr, run.temporary(text.size())};
    copyText(run, {callee.name.data(), {0, static_cast<uint32_t>(callee.name.size())}},
             padded.extent);
    if (run.decide(Assumption::Chosen, matchesAt(run, text, 0, padded))) return &callee;
  }
  return nullptr;
}

Binding pass(Run& run, const program::Argument& argument, const program::Region* parameter) {
  if (argument.passing == program::Passing::Omitted) return {};
  const program::Expr& expr = run.program.exprs[argument.value];
  if (argument.passing == program::Passing::Reference && expr.kind == program::ExprKind::Read) {
    const uint32_t end = endForCallee(run, run.program.places[expr.place].region);
    const WholeCommarea whole(run);
    return {resolve(run, expr.place).extent.address, end};
  }
  const Operand operand = fetch(run, argument.value);
  const bool hasBytes = operand.format != nullptr || !operand.isNumber;
  if (!hasBytes && parameter == nullptr) return {};
  const storage::Format* wanted =
      hasBytes ? nullptr
               : &run.program.formats[run.program.items[parameter->records.front()].format];
  // A literal, length or address has the layout that the compiler chooses, which is only known to
  // suit a binary or pointer parameter.
  if (wanted != nullptr && wanted->category != storage::Category::Pointer &&
      !(wanted->isBinary() && wanted->size == 4 && operand.kind != program::ExprKind::Number)) {
    run.unsupported("passing a numeric literal or expression to a program is not modelled");
  }
  const Extent copy = run.temporary(hasBytes ? operand.text.size() : wanted->size);
  if (hasBytes) {
    copyText(run, operand.text.part(0, copy.size), copy);
  } else {
    move(run, operand, {copy, wanted}, UINT32_MAX);
  }
  return {copy.address, copy.address + copy.size};
}

void requireModelledOptions(Run& run, const program::Unit& unit) {
  if (unit.dialect.unmodelledOptions.empty()) return;
  run.unsupported(unit.name + " has the compiler option " + unit.dialect.unmodelledOptions.front() +
                  ", which is not modelled");
}

InstructionId call(Run& run, const program::Call& operation) {
  const program::Callee* callee = findCallee(run, operation.name, operation.candidates);
  if (callee == nullptr && operation.request) {
    checkTraffic(run);
    makeRequest(run, operation.request, nullptr);
    return after(run.outcome.at);
  }
  if (callee == nullptr) {
    const std::string name = run.codePage.decode(view(run, examined(run, operation.name)));
    run.unsupported("the source of the called program " + std::string(trim(name)) +
                    " is not at hand");
  }
  const program::Unit& unit = run.program.units[callee->unit];
  if (std::ranges::count(run.activations, callee->unit, &Activation::unit) != 0) {
    run.unsupported("the recursive CALL of " + unit.name + " is not modelled");
  }
  requireModelledOptions(run, unit);
  const program::Entry& entry = unit.entries[callee->entry];
  std::vector<Binding> passed;
  for (size_t at = 0; at < operation.arguments.size(); ++at) {
    passed.push_back(
        pass(run, operation.arguments[at],
             at < entry.parameters.size() ? &run.program.regions[entry.parameters[at]] : nullptr));
  }
  passed.resize(entry.parameters.size());
  for (size_t at = 0; at < passed.size(); ++at) run.bindings[entry.parameters[at]] = passed[at];
  if (entry.returning) {
    const Extent result = run.temporary(run.program.regions[entry.returning].size);
    run.memory.restore(result);
    run.bindings[entry.returning] = {result.address, result.address + result.size};
  }
  restoreStorage(run, callee->unit, unit.initial);
  run.activations.push_back(
      {callee->unit, run.outcome.at, callee->entry, run.performs.size(), run.temporaryTop});
  return entry.start;
}

InstructionId leaveProgram(Run& run) {
  if (run.activations.size() == 1) {
    const bool fallsOff = !run.program.instructions[run.outcome.at].statement;
    if (fallsOff && run.isIbm && run.unit().isMain() && !run.decision.first) {
      run.restOn(Hazard::EndOfMain);
      run.abend(Hazard::EndOfMain, "U4038");
    }
    checkReturnedPointers(run);
    return {};
  }
  const Activation ended = run.activations.back();
  const program::Unit& unit = run.unit();
  const RegionId result = unit.entries[ended.entry].returning;
  const auto& call = std::get<program::Call>(run.program.instructions[ended.call].operation);
  Ref returned = resolve(run, unit.returnCode);
  if (result && call.returning) {
    const program::Item& item = run.program.items[run.program.regions[result].records.front()];
    returned = {{run.bindings[result].address, item.size}, &run.program.formats[item.format]};
  }
  run.activations.pop_back();
  std::erase_if(run.seam.traffic.handling,
                [&](const Handling& one) { return one.depth > run.activations.size(); });
  run.performs.resize(ended.performs);
  move(run, operandOf(returned),
       resolve(run, call.returning ? call.returning : run.unit().returnCode), UINT32_MAX);
  run.raised = 0;
  return after(ended.call);
}

void perform(Run& run, const program::Cancel& operation) {
  const program::Callee* callee = findCallee(run, operation.name, operation.candidates);
  if (callee == nullptr) return;
  if (std::ranges::count(run.activations, callee->unit, &Activation::unit) != 0) {
    run.undefined(Hazard::OutsideDomain, "the cancelled program is running");
  }
  const storage::Linking linking = run.program.units[callee->unit].linking;
  const bool isStatic =
      linking == storage::Linking::Static ||
      (linking == storage::Linking::Unknown && run.isIbm && run.doubt(Hazard::StaticCancel));
  if (!isStatic) restoreStorage(run, callee->unit, true);
}

void perform(Run& run, const program::Bind& operation) {
  const int64_t address = integerOf(run, operation.pointer).value.toInt64() - pointerBias;
  Binding binding;
  const auto enclose = [&](const Binding& record) {
    if (address < record.address || address >= record.end || binding.end != 0) return;
    binding = {static_cast<uint32_t>(address), record.end};
  };
  std::ranges::for_each(run.homes, enclose);
  std::ranges::for_each(run.bindings, enclose);
  run.bindings[operation.region] = binding;
}

InstructionId stop(Run& run) {
  run.outcome.endsRunUnit = true;
  move(run, operandOf(resolve(run, run.unit().returnCode)),
       resolve(run, run.program.mainUnit().returnCode), UINT32_MAX);
  return {};
}

void execute(Run& run, uint64_t steps) {
  RunOptions& options = run.options;
  const bool hasAssumptions =
      !options.start && !run.program.assumptions.empty() && run.seam.job == nullptr;
  Observer* const observer = options.observer;
  // A halt leaves the run ended.
  InstructionId next = std::exchange(run.next, {});
  if (!next) return;
  const bool takesRoutines = run.takesRoutines && options.journal == nullptr;
  const bool isTraced = options.path != nullptr || options.counts != nullptr;
  while (next && run.outcome.steps < steps) {
    run.outcome.at = next;
    if (++run.outcome.steps > options.stepLimit) {
      run.undefined(Hazard::Endless,
                    "it has run for " + std::to_string(options.stepLimit) + " steps");
    }
    if (isTraced) {
      if (options.path != nullptr) options.path->push_back(next);
      if (options.counts != nullptr) ++options.counts[next.index];
    }
    if (options.watched != nullptr) {
      uint8_t& left = options.watched[next.index];
      options.observer = left != 0 ? observer : nullptr;
      if (left != 0 && left != always) --left;
    }
    run.temporaryTop = run.activations.back().temporary;
    const bool isWatched = options.observer != nullptr;
    if (isWatched) run.told = {};
    if (!takesRoutines || next == options.modernAt || !run.routines.take(run, next, isWatched)) {
      next = step(run, run.program.instructions[next].operation);
      if (options.journal != nullptr) options.journal->finish(run.outcome.at);
    }
    if (!hasAssumptions) continue;
    const std::vector<Arrival>& arrivals = run.seam.traffic.arrivals;
    const bool delivered = !arrivals.empty() && arrivals.back().step + 1 == run.outcome.steps;
    run.arriving.follow(run, delivered);
  }
  options.observer = observer;
  run.next = next;
  if (next || options.start) return;
  completeFiles(run);
  completeTables(run);
}

}  // namespace

InstructionId step(Run& run, const program::Operation& operation) {
  // The commonest go first, since a visit costs a call through a pointer.
  if (const auto* it = std::get_if<program::EndParagraph>(&operation))
    return endParagraph(run, it->paragraph);
  if (const auto* it = std::get_if<program::Perform>(&operation)) return startPerform(run, *it);
  const InstructionId next = after(run.outcome.at);
  return std::visit(
      Overloaded{
          [&](const program::Branch& it) { return branch(run, it); },
          [&](const program::Jump& it) {
            if (it.guessesCaller) run.restOn(Hazard::MainOrCalled);
            return it.target;
          },
          [&](const program::Enter&) { return next; },
          [&](const program::Perform& it) { return startPerform(run, it); },
          [&](const program::EndParagraph& it) { return endParagraph(run, it.paragraph); },
          [&](const program::Call& it) { return call(run, it); },
          [&](const program::Return&) { return leaveProgram(run); },
          [&](const program::Stop&) { return stop(run); },
          [&](const program::Unsupported& it) -> InstructionId { run.unsupported(it.reason); },
          [&](const auto& it) {
            perform(run, it);
            return next;
          },
      },
      operation);
}

void restoreStorage(Run& run, program::UnitId unit, bool everything) {
  for (const RegionId id : run.program.regions.ids()) {
    const program::Region& region = run.program.regions[id];
    const bool restores = everything ? isWithin(run.program, region.unit, unit) && !region.external
                                     : region.unit == unit && region.section == Section::Local;
    const Binding& home = run.homes[id];
    if (restores && region.section != Section::Linkage)
      run.memory.restore({home.address, home.end - home.address});
  }
  for (const program::UnitId id : run.program.units.ids()) {
    if (everything && isWithin(run.program, id, unit)) closeFilesOf(run, id);
  }
}

void enter(Run& run) {
  const analysis::Decision& decision = run.decision;
  const program::UnitId unit =
      decision.first ? run.program.paragraphs[decision.first].unit : program::UnitId(0);
  run.activations.assign(1, {.unit = unit, .temporary = run.temporaries.address});
  run.performs.clear();
  run.outcome = {};
  run.next = {};
  run.doubted = false;
  if (!run.options.start) {
    run.outcome.notes = run.earlier.notes;
    run.outcome.restsOnRule = run.earlier.restsOnRule;
    run.outcome.leavesOrderOpen = run.earlier.leavesOrderOpen;
    run.outcome.failures = run.earlier.failures;
    run.outcome.failedPort = run.earlier.failedPort;
    run.outcome.failure = run.earlier.failure;
    limitCommarea(run);
  }
  if (decision.last) run.performs.push_back({{}, decision.last});
  run.outcome.at = decision.start;
  requireModelledOptions(run, run.unit());
  if (const program::Assumption* late = run.arriving.waitsFor(run.options.start)) {
    run.outcome.at = late->holds;
    return;
  }
  run.arriving.reset();
  run.next = run.options.start ? run.options.start : decision.start;
}

bool goesOn(Run& run, uint64_t steps) {
  try {
    execute(run, steps);
  } catch (const Halt&) {
    return false;  // The outcome says why.
  }
  return static_cast<bool>(run.next);
}

}  // namespace cobeq::machine
