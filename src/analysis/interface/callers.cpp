#include "interface/callers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/calling.hpp"
#include "cobeq/analysis/ports.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "flow/lifetimes.hpp"
#include "ports/shapes.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

RegionId linkageNamed(const Program& program, std::string_view name) {
  for (const RegionId id : program.regions.ids()) {
    const Region& region = program.regions[id];
    if (region.unit == UnitId(0) && region.section == Section::Linkage && region.name == name) {
      return id;
    }
  }
  return {};
}

/// A job step has nobody to answer in its PARM.
bool writesParameter(const Program& program) {
  const auto isInIt = [&](PlaceId place) {
    return std::ranges::count(program.mainUnit().entries.front().parameters,
                              program.places[place].region) > 0;
  };
  for (const InstructionId id : program.mainUnit().instructions) {
    if (std::holds_alternative<Call>(program.instructions[id].operation)) continue;
    const Accesses accesses = accessesOf(program, id);
    if (std::ranges::any_of(accesses.writes, isInIt) ||
        std::ranges::any_of(accesses.mayWrite, isInIt)) {
      return true;
    }
  }
  return false;
}

/// It opens its input on the way to each GOBACK, and reads a file in a loop or sorts it. A routine
/// that keeps state opens its files on its first call, or reads a record at a time.
bool doesWholeJob(const Decision& decision) {
  const Program& program = *decision.program;
  const auto sorts = [&](InstructionId id) {
    const Effect* effect = effectAt(program, id);
    return effect != nullptr && effect->kind == EffectKind::Sort;
  };
  const auto opensInput = [&](InstructionId id) {
    const Effect* effect = effectAt(program, id);
    return sorts(id) || (effect != nullptr && effect->kind == EffectKind::Open &&
                         (effect->command == "INPUT" || effect->command == "I-O"));
  };
  bool readsAll = std::ranges::any_of(decision.ports->all, [](const Port& port) {
    return port.file && port.isInLoop && port.command->name == "READ";
  });
  for (const InstructionId id : program.mainUnit().instructions) {
    readsAll = readsAll || sorts(id);
    if (!decision.connected[id] ||
        !std::holds_alternative<Return>(program.instructions[id].operation))
      continue;
    InstructionId before = id;
    while (before && !opensInput(before)) before = decision.dominator[before];
    if (!before) return false;
  }
  return readsAll;
}

bool isCalled(const Decision& decision) {
  const Program& program = *decision.program;
  const Standing standing = program.mainUnit().standing;
  if (decision.first || standing == Standing::Called) return true;
  if (standing == Standing::Main || linkageNamed(program, "DFHEIBLK")) return false;
  // EXTERNAL records can stand in for parameters.
  const bool shares = !program.mainUnit().entries.front().parameters.empty() ||
                      std::ranges::any_of(program.regions, &Region::external);
  return (shares && program.files.empty()) || writesParameter(program);
}

}  // namespace

bool isWithin(const Program& program, UnitId unit, UnitId outer) {
  while (unit && unit != outer) unit = program.units[unit].container;
  return unit == outer;
}

bool isInitial(const Program& program, UnitId unit) {
  while (unit && !program.units[unit].initial) unit = program.units[unit].container;
  return static_cast<bool>(unit);
}

Calling callingOf(const Decision& decision) {
  const Program& program = *decision.program;
  const Unit& unit = program.mainUnit();
  if (isCalled(decision)) return Calling::Subprogram;
  if (linkageNamed(program, "DFHEIBLK")) {
    // Only a CALL needs the EIB to be named in USING.
    const bool namesBlock = unit.file->programs[unit.indexInFile].parameters.size() > 1;
    return unit.isMain() || !namesBlock ? Calling::Transaction : Calling::Unclear;
  }
  if (unit.standing == Standing::Main) return Calling::JobStep;
  return std::ranges::none_of(program.regions, &Region::external) && doesWholeJob(decision)
             ? Calling::JobStep
             : Calling::Unclear;
}

std::optional<ByteRange> findCommarea(Survey& survey, LayoutRequest& request,
                                      Interface& interface) {
  Footprints& footprints = survey.footprints;
  const Program& program = footprints.program();
  BitSets& sets = footprints.sets();
  const RegionId block = linkageNamed(program, "DFHEIBLK");
  if (!block) return std::nullopt;
  // Only CICS writes it, so what it holds afterwards is a reply and not an answer.
  request.outputs = sets.subtract(request.outputs, sets.of(footprints.spanOf(block)));
  const RegionId commarea = linkageNamed(program, "DFHCOMMAREA");
  const auto found = findReference(program, "EIBCALEN");
  const auto* reference = std::get_if<Reference>(&found);
  if (!commarea || reference == nullptr) return std::nullopt;
  const ByteRange length{block, reference->offset, program.items[reference->item].size};
  const Set touched = sets.unite(survey.flow.read, survey.flow.written);
  if (sets.meets(touched, footprints.spanOf(commarea))) {
    request.inputs = sets.with(request.inputs, footprints.spanOf(length));
    if (std::ranges::count(request.regions, block) == 0) request.regions.push_back(block);
  }
  if (!sets.meets(request.inputs, footprints.spanOf(length))) return std::nullopt;
  interface.commarea = commarea;
  return length;
}

void dropPadding(Survey& survey, const Usage& usage, RegionId commarea,
                 std::vector<LaidField>& fields) {
  Footprints& footprints = survey.footprints;
  BitSets& sets = footprints.sets();
  const Program& program = footprints.program();
  for (LaidField& laid : fields) {
    Field& field = laid.field;
    if (field.size < shortestPadding) continue;
    const Span span = footprints.spanOf(field.range());
    const bool isLookedAt = usage.isExamined(field.range(), 0);
    laid.isInput = laid.isInput && (isLookedAt || sets.meets(survey.ownReads, span));
    laid.isOutput = laid.isOutput && (isLookedAt || sets.meets(survey.ownWrites, span));
    const std::vector<Span> touched =
        sets.runs(sets.unite(survey.ownReads, survey.ownWrites), span);
    const Item& item = program.items[field.item];
    if (field.region != commarea || touched.empty() || touched.back().to == span.to ||
        field.format != item.format || !item.children.empty()) {
      continue;
    }
    field.size = touched.back().to - span.from;
    field.format = {};
    field.reference += fmt::format("(1:{})", field.size);
  }
  std::erase_if(fields, [](const LaidField& laid) {
    return laid.field.size >= shortestPadding && !laid.isInput && !laid.isOutput;
  });
}

std::vector<ByteRange> stateOf(const Decision& decision, Survey& survey) {
  Footprints& footprints = survey.footprints;
  const Program& program = footprints.program();
  const FlowGraph& graph = footprints.graph();
  if (decision.first || !graph.contexts()[graph.root()].leaves || !isCalled(decision)) {
    return {};
  }
  std::vector<ByteRange> state =
      footprints.rangesOf(footprints.sets().intersect(survey.flow.exposed, survey.flow.written));
  std::erase_if(state, [&](const ByteRange& range) {
    const Region& region = program.regions[range.region];
    const bool isIndex = region.section == Section::Register && !region.records.empty() &&
                         program.formats[program.items[region.records.front()].format].usage ==
                             storage::Usage::Index;
    const bool lasts =
        region.section == Section::Working || region.section == Section::Hidden || isIndex;
    return !lasts || program.units[region.unit].isBuiltIn ||
           (isInitial(program, region.unit) && !region.external);
  });
  // A file stays open, and keeps its position. Its record area stands for that.
  for (const File& file : program.files) {
    if (file.region && !program.units[file.unit].initial)
      state.push_back({file.region, 0, program.regions[file.region].size});
  }
  return state;
}

bool makesCalls(const Survey& survey) {
  const Program& program = survey.footprints.program();
  for (const InstructionId id : program.instructions.ids()) {
    const RequestId request =
        survey.reached[id] ? requestAt(survey.footprints.graph(), id) : RequestId();
    if (request && requestOf(program, request).command->isRecorded) return true;
  }
  return false;
}

}  // namespace cobeq::analysis
