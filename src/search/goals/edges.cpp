// The boundaries that no IF names: rounding, overflow, hazards, the ends of inputs.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "goals/plan.hpp"

namespace cobeq::search {
namespace {

using program::ExprKind;
using program::InstructionId;

/// Without the prover's bounds, a MOVE overflows only from more digits, and arithmetic always can.
void planRange(Planning& planning, InstructionId site, uint32_t receiver,
               const program::Place& place, const storage::Format* sender) {
  const storage::Format& format = planning.program.formats[place.format];
  const auto bounds = planning.prover.offeredAt(site, receiver);
  const Decimal largest{Integer::powerOfTen(format.digits) - 1, format.scale};
  bool overflows =
      sender == nullptr || sender->digits - sender->scale > format.digits - format.scale;
  bool losesSign = !format.isSigned && (sender == nullptr || sender->isSigned);
  if (bounds) {
    overflows = overflows && (bounds->high > largest || bounds->low + largest < Decimal());
    losesSign = losesSign && bounds->low < Decimal();
  }
  const auto addBoundary = [&](BoundaryKind kind) {
    return planning.addBoundary(site, kind, place.text + " PIC " + format.picture, place.text);
  };
  const auto add = [&](BoundaryId boundary, Edge edge, const char* name, Says kind) {
    planning.addSide(boundary, {.site = site,
                                .aim = AtStore{receiver, edge},
                                .fault = Fault::OffByOne,
                                .name = name,
                                .message = {kind, {place.text}}});
  };
  if (overflows && !format.fillsBytes) {
    const BoundaryId boundary = addBoundary(BoundaryKind::Size);
    add(boundary, Edge::FirstOver, "overflows", Says::JustTooLarge);
    add(boundary, Edge::LastFit, "fits", Says::JustFits);
  }
  if (losesSign) add(addBoundary(BoundaryKind::Sign), Edge::Negative, "negative", Says::LosesSign);
}

void planRounding(Planning& planning, InstructionId site, uint32_t receiver,
                  const program::Place& place, bool rounded) {
  const BoundaryId boundary =
      planning.addBoundary(site, rounded ? BoundaryKind::Rounding : BoundaryKind::Truncation,
                           place.text + (rounded ? " ROUNDED" : ""), rounded ? place.text : "");
  const auto add = [&](Edge edge, const char* name, Says kind) {
    planning.addSide(boundary, {.site = site,
                                .aim = AtStore{receiver, edge},
                                .fault = Fault::OffByOne,
                                .name = name,
                                .message = {kind, {place.text}}});
  };
  if (!rounded) return add(Edge::Cut, "cut", Says::Cut);
  add(Edge::Tie, "tie", Says::Tie);
  add(Edge::UnderTie, "down", Says::RoundedDown);
  add(Edge::Cut, "up", Says::RoundedUp);
}

void planReceiver(Planning& planning, InstructionId site, uint32_t index,
                  const program::Receiver& receiver, int scale, const storage::Format* sender) {
  const program::Place& place = planning.program.places[receiver.place];
  const storage::Format& format = planning.program.formats[place.format];
  if (format.digits == 0 || format.usage == storage::Usage::Index ||
      planning.program.regions[place.region].section == program::Section::Hidden)
    return;
  if (receiver.combine == program::Combine::Multiply) scale += format.scale;
  if (scale > format.scale || receiver.combine == program::Combine::Divide)
    planRounding(planning, site, index, place, receiver.rounded);
  planRange(planning, site, index, place, sender);
}

bool isHazardous(const program::Program& program, program::ExprId id) {
  if (!id) return false;
  const program::Expr& expr = program.exprs[id];
  return expr.kind == ExprKind::Function ||
         (expr.kind == ExprKind::Divide && program.exprs[expr.right].kind != ExprKind::Number) ||
         isHazardous(program, expr.left) || isHazardous(program, expr.right);
}

void planHazard(Planning& planning, InstructionId site) {
  const program::Program& program = planning.program;
  const auto* compute = std::get_if<program::Compute>(&program.instructions[site].operation);
  const program::Accesses accesses = program::accessesOf(program, site);
  const auto varies = [&](program::PlaceId place) { return !program.places[place].isFixed(); };
  const bool divides = compute != nullptr && !compute->guarded &&
                       (isHazardous(program, compute->value) ||
                        compute->receivers.front().combine == program::Combine::Divide);
  if (divides || std::ranges::any_of(accesses.reads, varies) ||
      std::ranges::any_of(accesses.mayWrite, varies)) {
    planning.add({.purpose = Purpose::Extra, .site = site, .aim = AtHazard{}, .name = "hazard"});
  }
}

std::vector<int64_t> rowsOf(uint32_t count, uint32_t most) {
  std::vector<int64_t> rows;
  const int64_t wanted = std::min(count, most);
  for (int64_t at = 0; at < wanted; ++at)
    rows.push_back(wanted == 1 ? 1 : 1 + at * (count - 1) / (wanted - 1));
  return rows;
}

/// A long table has the ends of its values tried in a few of its rows, evenly spread.
bool isSampled(const Planning& planning, const Slot& slot) {
  if (slot.field == nullptr || slot.field->rows.empty()) return true;
  const std::vector<program::ItemId> tables = program::tablesOf(planning.program, slot.field->item);
  uint32_t most = std::clamp<uint32_t>(planning.tableRows, 2, 12);
  for (size_t at = std::min(tables.size(), slot.field->rows.size()); at-- > 0;) {
    const program::Item& table = planning.program.items[tables[at]];
    const std::vector<int64_t> rows =
        rowsOf(table.occurs.value_or(program::Occurs()).maximum, most);
    if (!std::ranges::binary_search(rows, slot.field->rows[at])) return false;
    most = std::max<uint32_t>(2 * most / rows.size(), 2);
  }
  return true;
}

/// The slots whose ends are tried. Each has the first calculation that reads it, or else the first
/// instruction of any kind.
std::vector<std::pair<const Slot*, InstructionId>> readersOf(const Planning& planning) {
  std::vector<std::pair<const Slot*, InstructionId>> readers;
  std::multimap<std::pair<program::RegionId, uint32_t>, size_t> byStart;
  uint32_t longest = 0;
  for (const Slot& slot : planning.space.slots()) {
    const bool isFirstRow = !slot.row || &slot == &planning.space.slots()[slot.kin];
    if (slot.kind == SlotKind::Text || slot.kind == SlotKind::Choice || !isFirstRow ||
        !isSampled(planning, slot))
      continue;
    if (slot.column != nullptr) continue;
    byStart.emplace(std::pair(slot.home.region, slot.home.offset), readers.size());
    readers.emplace_back(&slot, InstructionId());
    longest = std::max(longest, slot.home.size);
  }
  const auto calculates = [&](InstructionId id) {
    return std::holds_alternative<program::Compute>(planning.program.instructions[id].operation);
  };
  for (const InstructionId id : planning.program.instructions.ids()) {
    if (!planning.isLive(id)) continue;
    for (const program::PlaceId place : program::accessesOf(planning.program, id).reads) {
      const Span span = reachOf(planning.program.places[place]);
      const auto end = byStart.lower_bound({span.region, span.offset + span.size});
      for (auto it =
               byStart.lower_bound({span.region, span.offset - std::min(span.offset, longest)});
           it != end; ++it) {
        auto& [slot, reader] = readers[it->second];
        // Most fields of a record are only copied, along with the rest of it.
        if (slot->row && span.size > slot->home.size) continue;
        if (slot->home.overlaps(span) && (!reader || (calculates(id) && !calculates(reader))))
          reader = id;
      }
    }
  }
  return readers;
}

}  // namespace

void planStores(Planning& planning) {
  const program::Program& program = planning.program;
  for (const InstructionId id : program.instructions.ids()) {
    if (!planning.isLive(id)) continue;
    planHazard(planning, id);
    const program::Operation& operation = program.instructions[id].operation;
    if (const auto* compute = std::get_if<program::Compute>(&operation)) {
      for (uint32_t at = 0;
           at < compute->receivers.size() && compute->verb != program::ArithmeticVerb::Set; ++at) {
        planReceiver(planning, id, at, compute->receivers[at], scaleOf(program, compute->value),
                     nullptr);
      }
    }
    const auto* move = std::get_if<program::Move>(&operation);
    if (move == nullptr || program.exprs[move->from].kind != ExprKind::Read) continue;
    const storage::Format& sender = program.formatOf(program.exprs[move->from].place);
    for (uint32_t at = 0; at < move->to.size() && sender.isNumeric(); ++at) {
      planReceiver(planning, id, at, {move->to[at]}, sender.scale, &sender);
    }
  }
}

void planInputs(Planning& planning) {
  for (const auto& reader : readersOf(planning)) {
    const Slot& slot = *reader.first;
    if (!reader.second && slot.kind != SlotKind::Clock) continue;
    const InstructionId site = reader.second ? reader.second : planning.decision.start;
    const BoundaryId boundary = planning.addBoundary(
        site, slot.kind == SlotKind::Number ? BoundaryKind::Input : BoundaryKind::Date, slot.name);
    const auto add = [&](const char* name, const AtInput& aim, Says kind = Says::Is) {
      const bool isAtLimit =
          kind == Says::Smallest ||
          (kind == Says::Largest && aim.range.high == planning.space.variable(slot.first).high);
      planning.addSide(boundary,
                       {.purpose = Purpose::Extra,
                        .site = site,
                        .aim = aim,
                        .fault = slot.kind == SlotKind::Number ? Fault::PlainInput : Fault::None,
                        .name = name,
                        .message = {kind, {slot.name, name}},
                        .isAtLimit = isAtLimit});
      // Where that instruction is guarded against the value, it is still tried on the way in.
      planning.addSide(boundary, {.purpose = slot.row ? Purpose::Extra : Purpose::Boundary,
                                  .site = planning.decision.start,
                                  .aim = aim,
                                  .name = name,
                                  .message = {kind, {slot.name, name}},
                                  .isAtLimit = isAtLimit});
    };
    const solver::Variable& variable = planning.space.variable(slot.first);
    if (slot.kind == SlotKind::Number) {
      const auto rows = planning.usage.rows.find(slot.home);
      const Integer largest = rows == planning.usage.rows.end()
                                  ? variable.high
                                  : std::min<Integer>(variable.high, rows->second);
      add("largest", {slot.first, {largest, largest}}, Says::Largest);
      if (variable.low <= 0) add("zero", {slot.first, {0, 0}});
      if (variable.low >= 0) continue;
      add("negative", {slot.first, {variable.low + 1, -1}});
      add("smallest", {slot.first, {variable.low, variable.low}}, Says::Smallest);
      continue;
    }
    for (const auto& [name, monthAndDay] : {std::pair("1 January", 101),
                                            {"31 January", 131},
                                            {"1 February", 201},
                                            {"28 February", 228},
                                            {"29 February", 229},
                                            {"1 March", 301},
                                            {"30 March", 330},
                                            {"31 March", 331},
                                            {"1 April", 401},
                                            {"30 December", 1230},
                                            {"31 December", 1231}}) {
      add(name, {.variable = slot.first, .monthAndDay = monthAndDay});
    }
    add("29 February 2000", {slot.first, {20000229, 20000229}});
    if (variable.high < 21000301) continue;
    add("28 February 2100", {slot.first, {21000228, 21000228}}, Says::LastOfMonth);
    add("1 March 2100", {slot.first, {21000301, 21000301}});
  }
}

}  // namespace cobeq::search
