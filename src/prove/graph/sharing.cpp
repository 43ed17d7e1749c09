#include "graph/sharing.hpp"

#include <algorithm>

#include "cobeq/analysis/successors.hpp"
#include "cobeq/front/program/request.hpp"

namespace cobeq::prove {
namespace {

using program::PlaceId;
using program::RegionId;
using program::Section;

class Marker {
 public:
  explicit Marker(const program::Program& program)
      : marks(program.regions.size()), program_(program) {}

  Marks marks;

  void addRegion(RegionId region) { marks[region].push_back({0, program_.regions[region].size}); }

  void add(PlaceId id) {
    const program::Place& place = program_.places[id];
    if (!place.isFixed()) return addRegion(place.region);
    marks[place.region].push_back({place.offset, place.offset + place.size});
  }

  void add(program::InstructionId id) {
    const program::Accesses accesses = program::accessesOf(program_, id);
    for (const PlaceId place : accesses.writes) add(place);
    for (const PlaceId place : accesses.mayWrite) add(place);
    const program::Operation& operation = program_.instructions[id].operation;
    if (const auto* call = std::get_if<program::Call>(&operation)) {
      for (const program::Argument& argument : call->arguments) add(argument);
    } else if (const auto* effect = std::get_if<program::Effect>(&operation)) {
      for (const PlaceId place : effect->receives) add(place);
      for (const PlaceId place : overrunPlaces(program_, *effect)) addRest(place);
    } else if (const auto* unsupported = std::get_if<program::Unsupported>(&operation)) {
      for (const PlaceId place : unsupported->touches) addRegion(program_.places[place].region);
    }
  }

  void add(const program::Argument& argument) {
    if (argument.passing != program::Passing::Reference) return;
    const program::Expr& expr = program_.exprs[argument.value];
    if (expr.kind == program::ExprKind::Read) addRest(expr.place);
  }

  /// A callee's record can be longer than its argument.
  void addRest(PlaceId id) {
    const program::Place& place = program_.places[id];
    marks[place.region].push_back(
        {place.isFixed() ? place.offset : 0, program_.regions[place.region].size});
  }

 private:
  const program::Program& program_;
};

/// A statement that is not modelled may write more than it is seen to name: a name from a missing
/// copybook can be a condition name of any item, or redefine it.
bool mayWriteAnything(const analysis::Decision& decision, program::InstructionId id) {
  const auto* unsupported =
      std::get_if<program::Unsupported>(&decision.program->instructions[id].operation);
  return unsupported != nullptr &&
         (decision.connected[id] || !unsupported->missingCopybooks.empty());
}

/// What a callee hands on is its caller's. Returns whether a further record is marked.
bool handOnToCallers(const program::Program& program, const program::Call& call, Marker& handed) {
  bool isNews = false;
  for (const program::Callee& callee : call.candidates) {
    for (const auto& [argument, parameter] : analysis::passedTo(program, call, callee)) {
      if (handed.marks[parameter].empty() || !argument.value) continue;
      const PlaceId place = program.exprs[argument.value].place;
      if (!place) continue;
      const std::vector<Extent>& its = handed.marks[program.places[place].region];
      const bool wasEmpty = its.empty();
      handed.add(argument);
      isNews = isNews || (wasEmpty && !its.empty());
    }
  }
  return isNews;
}

}  // namespace

Marks writtenBytes(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  bool everything = false;
  Marker writes(program);
  for (const program::InstructionId id : program.instructions.ids()) {
    // Others may call a callee at any entry, and the rest of a program runs around a range.
    const program::ParagraphId paragraph = program.instructions[id].paragraph;
    if (decision.connected[id] || decision.first || !paragraph ||
        !isWithin(program, program.paragraphs[paragraph].unit, program::UnitId(0))) {
      writes.add(id);
    }
    everything = everything || mayWriteAnything(decision, id);
  }
  for (const program::Expr& expr : program.exprs) {
    if (expr.kind == program::ExprKind::Address && expr.place) {
      writes.addRegion(program.places[expr.place].region);
    }
  }
  for (const RegionId id : program.regions.ids()) {
    const Section section = program.regions[id].section;
    if (everything || (section != Section::Working && section != Section::Local)) {
      writes.addRegion(id);
    }
  }
  return std::move(writes.marks);
}

Marks sharedBytes(const program::Program& program) {
  Marker handed(program);
  std::vector<const program::Call*> calls;
  for (const program::InstructionId id : program.instructions.ids()) {
    const program::Operation& operation = program.instructions[id].operation;
    const auto* call = std::get_if<program::Call>(&operation);
    const auto* effect = std::get_if<program::Effect>(&operation);
    if (call != nullptr) calls.push_back(call);
    if (std::holds_alternative<program::Unsupported>(operation) ||
        (call != nullptr && (call->request || call->candidates.empty()))) {
      handed.add(id);
    }
    if (effect == nullptr || !effect->request) continue;
    const program::Request& request = requestOf(program, effect->request);
    for (const program::Parameter& parameter : request.parameters) {
      if (request.command->name == "CICS LINK" && parameter.isPatch && parameter.place)
        handed.addRest(parameter.place);
    }
  }
  for (bool grows = true; std::exchange(grows, false);) {
    for (const program::Call* call : calls)
      grows = handOnToCallers(program, *call, handed) || grows;
  }
  for (const RegionId id : program.regions.ids()) {
    const program::Region& region = program.regions[id];
    if (region.external || region.name == "DFHEIBLK") handed.addRegion(id);
  }
  for (const program::File& file : program.files) {
    if (file.external && file.region) handed.addRegion(file.region);
  }
  return std::move(handed.marks);
}

std::vector<PlaceId> overrunPlaces(const program::Program& program, const program::Effect& effect) {
  std::vector<PlaceId> places;
  if (!effect.request) return places;
  const program::Request& request = requestOf(program, effect.request);
  // The length of a VARCHAR is that of what it sends.
  if (request.command->service == program::Service::Sql) return places;
  for (const program::Parameter& parameter : request.parameters) {
    if (!parameter.place) continue;
    const program::Place& place = program.places[parameter.place];
    bool fits = parameter.key != "IO-AREA";
    if (parameter.length) {
      const program::Expr& length = program.exprs[parameter.length];
      fits = length.kind == program::ExprKind::Length
                 ? program.places[length.place].text == place.text
                 : length.kind == program::ExprKind::Number && !place.sliceStart &&
                       length.number.cutTo(0).units <= place.size;
    }
    if (!fits) places.push_back(parameter.place);
  }
  return places;
}

bool letsAddressOut(const program::Program& program) {
  Store<program::ExprId, bool> isKept(program.exprs.size());
  std::vector<const program::Place*> keepers;
  for (const program::Instruction& instruction : program.instructions) {
    const auto* move = std::get_if<program::Move>(&instruction.operation);
    if (move == nullptr || program.exprs[move->from].kind != program::ExprKind::Address) continue;
    isKept[move->from] = true;
    if (!program.exprs[move->from].place) continue;
    for (const PlaceId id : move->to) keepers.push_back(&program.places[id]);
  }
  const auto isLoose = [&](program::ExprId id) {
    const program::Expr& expr = program.exprs[id];
    return expr.kind == program::ExprKind::Address && expr.place && !isKept[id];
  };
  const auto isSeen = [&](const program::Place* keeper) {
    const program::Region& region = program.regions[keeper->region];
    if (!keeper->isFixed() || region.external || region.section != Section::Working) return true;
    for (const program::InstructionId id : program.instructions.ids()) {
      const program::Operation& operation = program.instructions[id].operation;
      const bool passesOn = std::holds_alternative<program::Call>(operation) ||
                            std::holds_alternative<program::Effect>(operation);
      for (const PlaceId read : program::accessesOf(program, id).reads) {
        const program::Place& place = program.places[read];
        const bool overlaps = place.offset < keeper->offset + keeper->size &&
                              keeper->offset < place.offset + place.size;
        if (place.region == keeper->region && (passesOn || overlaps || !place.isFixed()))
          return true;
      }
    }
    return false;
  };
  for (const program::ExprId id : program.exprs.ids()) {
    if (isLoose(id)) return true;
  }
  constexpr size_t mostKeepers = 16;
  return keepers.size() > mostKeepers || std::ranges::any_of(keepers, isSeen);
}

}  // namespace cobeq::prove
