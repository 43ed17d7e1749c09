#include "cobeq/analysis/transfers.hpp"

#include <algorithm>
#include <utility>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/program/request.hpp"
#include "flow/footprints.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// A larger table counts as one stretch of bytes.
constexpr size_t mostStartsOfReach = 20'000;

void repeatInRows(Reach& reach, uint32_t stride, uint32_t count) {
  if (count <= 1) return;
  if (reach.starts.size() * count > mostStartsOfReach) {
    const auto [first, last] = std::ranges::minmax(reach.starts);
    reach = {reach.region, {first}, last - first + (count - 1) * stride + reach.size, false};
    return;
  }
  const size_t ofRow = reach.starts.size();
  for (size_t at = 0; at < ofRow * (count - 1); ++at)
    reach.starts.push_back(reach.starts[at] + stride);
}

}  // namespace

Reach reachOf(const Program& program, PlaceId id) {
  const Place& place = program.places[id];
  Reach reach{place.region, {place.offset}, place.size, !place.sliceStart && place.movedBy.empty()};
  for (const Subscript& subscript : place.subscripts)
    repeatInRows(reach, subscript.stride, subscript.count);
  return reach;
}

Reach reachOf(const Program& program, ItemId id) {
  const Item& item = program.items[id];
  Reach reach{item.region, {item.offset}, item.size};
  for (const ItemId table : tablesOf(program, id)) {
    if (const std::optional<Occurs>& occurs = program.items[table].occurs)
      repeatInRows(reach, program.items[table].size, occurs->maximum);
  }
  return reach;
}

std::vector<PlaceId> placesCopiedBy(const Program& program, ExprId id) {
  if (!id) return {};
  const Expr& expr = program.exprs[id];
  if (expr.kind == ExprKind::Read) return {expr.place};
  if (expr.kind == ExprKind::Slice) return placesCopiedBy(program, expr.arguments.front());
  std::vector<PlaceId> places;
  for (const ExprId argument : expr.arguments)
    std::ranges::copy(placesCopiedBy(program, argument), std::back_inserter(places));
  return places;
}

bool MarkedBytes::mark(const Reach& reach) {
  std::vector<bool>& marks = marks_[reach.region];
  bool isNew = false;
  for (const uint32_t start : reach.starts) {
    marks.resize(std::max<size_t>(marks.size(), start + reach.size));
    const auto first = marks.begin() + start;
    isNew = isNew || std::find(first, first + reach.size, false) != first + reach.size;
    std::fill_n(first, reach.size, true);
  }
  return isNew;
}

bool MarkedBytes::markLike(const Reach& from, const Reach& to) {
  if (!meets(from)) return false;
  const std::vector<bool>& marks = marks_.at(from.region);
  std::vector<bool> pattern(std::min(from.size, to.size));
  for (const uint32_t start : from.starts) {
    for (size_t at = 0; at < pattern.size() && start + at < marks.size(); ++at)
      pattern[at] = pattern[at] || marks[start + at];
  }
  bool isNew = false;
  for (auto run = pattern.begin(); (run = std::find(run, pattern.end(), true)) != pattern.end();) {
    const auto end = std::find(run, pattern.end(), false);
    Reach part{to.region, to.starts, static_cast<uint32_t>(end - run)};
    for (uint32_t& start : part.starts) start += run - pattern.begin();
    isNew = mark(part) || isNew;
    run = end;
  }
  return isNew;
}

bool MarkedBytes::meets(const Reach& reach) const {
  const auto found = marks_.find(reach.region);
  if (found == marks_.end()) return false;
  const std::vector<bool>& marks = found->second;
  return std::ranges::any_of(reach.starts, [&](uint32_t start) {
    for (size_t at = start; at < std::min<size_t>(marks.size(), start + reach.size); ++at) {
      if (marks[at]) return true;
    }
    return false;
  });
}

class Transfers::Finder {
 public:
  Finder(const Program& program, std::vector<Transfer>& all) : program_(program), all_(all) {}

  /// Returns whether the instruction passes on nothing else.
  bool addCopies(const Operation& operation) {
    if (const auto* move = std::get_if<Move>(&operation)) {
      for (const PlaceId to : move->to) copy(move->from, to, true);
      return program_.exprs[move->from].kind == ExprKind::Read &&
             program_.places[program_.exprs[move->from].place].isFixed();
    }
    if (const auto* call = std::get_if<Call>(&operation)) {
      for (const Callee& callee : call->candidates) pass(*call, callee);
      return !call->request;
    }
    if (const auto* compute = std::get_if<Compute>(&operation)) {
      for (const Receiver& receiver : compute->receivers) {
        if (receiver.combine == Combine::Replace) copy(compute->value, receiver.place);
        if (receiver.combine != Combine::Multiply && receiver.combine != Combine::Divide)
          addTerms(compute->value, receiver.place);
      }
    } else if (const auto* string = std::get_if<String>(&operation)) {
      for (const StringSource& source : string->sources) copy(source.text, string->into);
    } else if (const auto* unstring = std::get_if<Unstring>(&operation)) {
      for (const UnstringReceiver& receiver : unstring->receivers)
        copy(unstring->from, receiver.into);
    } else if (const auto* bind = std::get_if<Bind>(&operation)) {
      address(*bind);
    } else if (const auto* effect = std::get_if<Effect>(&operation)) {
      sort(*effect);
    }
    return false;
  }

  void addDependences(const Accesses& accesses) {
    for (const auto* written : {&accesses.writes, &accesses.mayWrite}) {
      for (const PlaceId to : *written) {
        for (const PlaceId from : accesses.reads)
          all_.push_back({reachOf(program_, from), reachOf(program_, to)});
      }
    }
  }

 private:
  Reach wholeOf(RegionId region) const { return {region, {0}, program_.regions[region].size}; }

  void copy(ExprId from, PlaceId to, bool isMove = false) {
    for (const PlaceId place : placesCopiedBy(program_, from)) {
      const bool isByteForByte = isMove && program_.exprs[from].kind == ExprKind::Read &&
                                 copiesBytes(program_, program_.places[place], program_.places[to]);
      all_.push_back({reachOf(program_, place), reachOf(program_, to), isByteForByte});
    }
  }

  /// Where the other terms are zero or known, a sum is as good as a copy.
  void addTerms(ExprId sum, PlaceId to) {
    const Expr& expr = program_.exprs[sum];
    if (expr.kind == ExprKind::Add || expr.kind == ExprKind::Subtract ||
        expr.kind == ExprKind::Negate) {
      addTerms(expr.left, to);
      if (expr.kind != ExprKind::Negate) addTerms(expr.right, to);
      return;
    }
    for (const PlaceId place : placesCopiedBy(program_, sum))
      all_.push_back({reachOf(program_, place), reachOf(program_, to), false, true});
  }

  void share(const Reach& one, const Reach& other) {
    all_.push_back({one, other, true});
    all_.push_back({other, one, true});
  }

  void pass(const Call& call, const Callee& callee) {
    const Entry& entry = program_.units[callee.unit].entries[callee.entry];
    for (const auto& [argument, parameter] : passedTo(program_, call, callee)) {
      for (const PlaceId place : placesCopiedBy(program_, argument.value)) {
        all_.push_back({reachOf(program_, place), wholeOf(parameter), true});
        if (argument.passing == Passing::Reference)
          all_.push_back({wholeOf(parameter), reachOf(program_, place), true});
      }
    }
    if (call.returning && entry.returning)
      all_.push_back({wholeOf(entry.returning), reachOf(program_, call.returning)});
  }

  void sort(const Effect& effect) {
    if (effect.kind != EffectKind::Sort || !effect.request || !effect.file) return;
    const FileId sortFile = requestOf(program_, effect.request).sortFile;
    if (!sortFile) return;
    const Reach own = wholeOf(program_.files[effect.file].region);
    const Reach sorted = wholeOf(program_.files[sortFile].region);
    if (effect.command == "USING") all_.push_back({own, sorted, true});
    if (effect.command == "GIVING") all_.push_back({sorted, own, true});
  }

  /// A pointer may hold any address that the program takes.
  void address(const Bind& bind) {
    const Expr& pointer = program_.exprs[bind.pointer];
    for (const Expr& expr : program_.exprs) {
      if (expr.kind != ExprKind::Address || !expr.place ||
          (pointer.kind == ExprKind::Address && &expr != &pointer))
        continue;
      Reach reach = reachOf(program_, expr.place);
      reach.size = std::max(reach.size, program_.regions[bind.region].size);
      share(reach, wholeOf(bind.region));
    }
  }

  const Program& program_;
  std::vector<Transfer>& all_;
};

Transfers::Transfers(const Program& program, Kind kind) {
  Finder finder(program, all_);
  for (const InstructionId id : program.instructions.ids()) {
    if (!finder.addCopies(program.instructions[id].operation) && kind == Kind::All)
      finder.addDependences(accessesOf(program, id));
  }
}

bool onlySetsData(const Operation& operation) {
  return std::holds_alternative<Move>(operation) || std::holds_alternative<Fill>(operation) ||
         std::holds_alternative<Compute>(operation) || std::holds_alternative<String>(operation) ||
         std::holds_alternative<Unstring>(operation) || std::holds_alternative<Inspect>(operation);
}

MarkedBytes bytesThatSteer(const Decision& decision) {
  const Program& program = *decision.program;
  MarkedBytes bytes;
  for (const Unit& unit : program.units) {
    if (unit.returnCode) bytes.mark(reachOf(program, unit.returnCode));
  }
  for (const InstructionId id : program.instructions.ids()) {
    const Operation& operation = program.instructions[id].operation;
    const auto* call = std::get_if<Call>(&operation);
    if (!decision.connected[id] || onlySetsData(operation) || (call && !call->request)) continue;
    for (const PlaceId place : accessesOf(program, id).reads) bytes.mark(reachOf(program, place));
  }
  return bytes;
}

MarkedBytes Transfers::spread(MarkedBytes bytes, bool isOnward) const {
  for (bool hasGrown = true; std::exchange(hasGrown, false);) {
    for (const Transfer& one : all_) {
      if (one.isTerm && !isOnward) continue;
      const Reach& from = isOnward ? one.from : one.to;
      const Reach& to = isOnward ? one.to : one.from;
      const bool isNew = one.isByteForByte && from.isExact && to.isExact
                             ? bytes.markLike(from, to)
                             : bytes.meets(from) && bytes.mark(to);
      hasGrown = hasGrown || isNew;
    }
  }
  return bytes;
}

}  // namespace cobeq::analysis
