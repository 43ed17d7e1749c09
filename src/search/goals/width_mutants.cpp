// Mutants that change an item's PICTURE.
#include <algorithm>
#include <map>

#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "goals/plan.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

struct Uses {
  std::vector<program::PlaceId> places;
  InstructionId writer;  ///< The first that gives it something other than a literal.
  std::optional<Decimal> largest =
      Decimal();  ///< The magnitude that it is given, if that is known.
};

std::optional<storage::Format> resized(const program::Program& program,
                                       const storage::Format& format, int whole, int decimals) {
  if (!format.isNumeric()) return storage::textFormat(format.size + whole);
  whole += format.digits - format.scale;
  decimals += format.scale;
  if (whole < 0 || decimals < 0 || whole + decimals == 0 || format.scale < 0) return std::nullopt;
  const std::string picture =
      (format.isSigned ? "S" : "") + std::string(whole, '9') + "V" + std::string(decimals, '9');
  auto made = storage::makeFormat({picture, format.usage, format.sign}, program.dialect());
  auto* result = std::get_if<storage::Format>(&made);
  return result != nullptr ? std::optional(std::move(*result)) : std::nullopt;
}

void addResized(Planning& planning, const Uses& uses, int whole, int decimals, Says kind) {
  const program::Program& program = planning.program;
  const program::Item& item = program.items[program.places[uses.places.front()].item];
  const storage::Format& old = program.formats[item.format];
  const auto format = resized(program, old, whole, decimals);
  if (!format || format->size > analysis::spareSize) return;
  storage::Bytes start = storage::initializedBytes(*format, program.dialect());
  Edit edit{.spareFormat = format,
            .patches = {{analysis::spareRegion(program), 0, std::move(start)}}};
  for (const program::PlaceId id : uses.places) {
    program::Place place = program.places[id];
    place.region = analysis::spareRegion(program);
    place.offset -= item.offset;
    if (place.format == item.format) {
      place.size = format->size;
      place.format = analysis::spareFormat(program);
    }
    edit.places.emplace_back(id, std::move(place));
  }
  const bool isScored = decimals < 0 || (decimals == 0 && old.isNumeric());
  Goal goal{.purpose = isScored ? Purpose::Mutant : Purpose::Extra,
            .site = uses.writer,
            .fault = Fault::Edited,
            .edit = std::make_shared<Edit>(std::move(edit)),
            .name = decimals == 0 ? "width" : "scale",
            .message = {kind, {item.name}}};
  const Decimal fitsBoth{Integer::powerOfTen(std::min(old.digits, format->digits)) - 1, old.scale};
  if (decimals == 0 && old.isNumeric() && uses.largest && *uses.largest <= fitsBoth)
    goal.impossible = say(Says::NeverGivenMore, {item.name, uses.largest->trimmed().toString()});
  planning.add(std::move(goal));
}

std::optional<Decimal> largestOffered(const Planning& planning, InstructionId id,
                                      program::PlaceId place) {
  const program::Operation& operation = planning.program.instructions[id].operation;
  std::optional<prove::Bounds> bounds;
  if (const auto* move = std::get_if<program::Move>(&operation)) {
    bounds = planning.prover.offeredAt(id, std::ranges::find(move->to, place) - move->to.begin());
  } else if (const auto* compute = std::get_if<program::Compute>(&operation)) {
    if (compute->remainder == compute->receivers.front().place) return std::nullopt;
    // A remainder comes after the receivers.
    bounds = planning.prover.offeredAt(
        id, std::ranges::find(compute->receivers, place, &program::Receiver::place) -
                compute->receivers.begin());
  }
  return bounds ? std::optional(std::max(bounds->high, Decimal() - bounds->low)) : std::nullopt;
}
/// It starts as INITIALIZE leaves it, and nothing but INITIALIZE reaches it through another name.
bool canMove(const Planning& planning, const program::Item& item,
             const std::vector<std::pair<Span, program::ItemId>>& views, program::ItemId id) {
  const program::Program& program = planning.program;
  const storage::Format& format = program.formats[item.format];
  const Span span{item.region, item.offset, item.size};
  const program::Region& region = program.regions[item.region];
  const auto isField = [&](const analysis::Field& field) {
    return span.overlaps({field.region, field.offset, field.size});
  };
  const bool startsBlank =
      region.section == program::Section::Working &&
      (format.isNumeric()
           ? storage::decodeNumber(format, program.dialect(),
                                   region.initial.substr(item.offset, item.size))
                 .units.isZero()
           : format.category == storage::Category::Alphanumeric && !item.hasValue && item.size > 2);
  return startsBlank && program::tablesOf(program, id).empty() &&
         std::ranges::none_of(planning.decision.interface.inputs, isField) &&
         std::ranges::none_of(planning.decision.interface.outputs, isField) &&
         std::ranges::all_of(views, [&](const auto& view) {
           return !view.first.overlaps(span) ||
                  (view.second == id && (view.first == span || !format.isNumeric()));
         });
}

}  // namespace

void planWidthMutants(Planning& planning) {
  const program::Program& program = planning.program;
  std::map<program::ItemId, Uses> uses;
  std::map<program::RegionId, std::vector<std::pair<Span, program::ItemId>>> views;
  for (const InstructionId id : program.instructions.ids()) {
    const program::Operation& operation = program.instructions[id].operation;
    if (!planning.isLive(id) || std::holds_alternative<program::Fill>(operation)) continue;
    const program::Accesses accesses = program::accessesOf(program, id);
    const auto* move = std::get_if<program::Move>(&operation);
    const bool movesLiteral =
        move != nullptr && program.exprs[move->from].kind <= program::ExprKind::Zero;
    for (const auto* places : {&accesses.reads, &accesses.writes, &accesses.mayWrite}) {
      for (const program::PlaceId placeId : *places) {
        const program::Place& place = program.places[placeId];
        views[place.region].emplace_back(reachOf(place),
                                         place.isFixed() ? place.item : program::ItemId());
        if (!place.item || !place.isFixed()) continue;
        Uses& its = uses[place.item];
        if (std::ranges::count(its.places, placeId) == 0) its.places.push_back(placeId);
        if (places == &accesses.reads) continue;
        if (!its.writer && !movesLiteral) its.writer = id;
        const auto largest = largestOffered(planning, id, placeId);
        its.largest =
            largest && its.largest ? std::optional(std::max(*largest, *its.largest)) : std::nullopt;
      }
    }
  }
  for (const auto& [id, its] : uses) {
    const program::Item& item = program.items[id];
    if (!its.writer || !canMove(planning, item, views[item.region], id)) continue;
    addResized(planning, its, 1, 0, Says::Wider);
    if (program.formats[item.format].isNumeric()) addResized(planning, its, -1, 0, Says::Narrower);
    if (program.formats[item.format].scale <= 0) continue;
    addResized(planning, its, 0, -1, Says::DecimalLess);
    addResized(planning, its, 0, 1, Says::DecimalMore);
  }
}

}  // namespace cobeq::search
