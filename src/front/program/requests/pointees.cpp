// A request that sends a pointer also sends what the pointer leads to.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "build_steps.hpp"
#include "cobeq/front/program/request.hpp"
#include "requests/requests.hpp"

namespace cobeq::program {
namespace {

/// The further pointers of one request are not followed, and stop a run if they lead anywhere.
constexpr size_t mostFollowed = 32;

void addPointers(const Program& program, const PointerAt& at, std::vector<PointerAt>& all) {
  const Item& item = program.items[at.item];
  if (item.children.empty()) {
    if (item.unmodelled.empty() && item.format &&
        program.formats[item.format].category == storage::Category::Pointer)
      all.push_back(at);
    return;
  }
  for (const ItemId id : item.children) {
    const Item& child = program.items[id];
    const size_t before = all.size();
    for (uint32_t row = 0; row < child.rows(); ++row) {
      PointerAt inner{id, at.offset + child.offset - item.offset + row * child.size, at.rows};
      if (child.occurs) inner.rows.push_back(row + 1);
      addPointers(program, inner, all);
      if (all.size() == before) break;
    }
  }
}

/// The item and its groups, outermost first. A redefinition stands beside what it redefines.
std::vector<ItemId> lineageOf(const Program& program, ItemId id) {
  std::vector<ItemId> lineage;
  for (; id; id = program.items[id].parent) lineage.insert(lineage.begin(), id);
  return lineage;
}

/// It goes by the declarations and not by offsets, so that each dialect has the same answer.
bool mayShareBytes(const Program& program, ItemId one, ItemId other) {
  if (!one || !other || program.items[one].region != program.items[other].region) return false;
  const std::vector<ItemId> left = lineageOf(program, one);
  const std::vector<ItemId> right = lineageOf(program, other);
  const auto [mine, theirs] = std::ranges::mismatch(left, right);
  if (mine == left.end() || theirs == right.end() || mine == left.begin()) return true;
  return std::ranges::any_of(std::array{*mine, *theirs}, [&](ItemId id) {
    return program.items[id].redefines || program.items[id].level == 66;
  });
}

class PointeeSender {
 public:
  explicit PointeeSender(Program& program) : program_(program) {
    for (const ExprId id : program.exprs.ids()) {
      if (program.exprs[id].kind == ExprKind::Address && program.exprs[id].place)
        addresses_.push_back(id);
    }
  }

  void extend(Request& request) {
    if (addresses_.empty() || !request.command->isRecorded) return;
    followed_.clear();
    const size_t own = request.parameters.size();
    // What is added may hold further pointers. Each gets its key by the shortest way to it.
    for (size_t at = 0; at < request.parameters.size(); ++at) {
      const Parameter parameter = request.parameters[at];
      if (!parameter.value) continue;
      const Expr sent = program_.exprs[parameter.value];
      if (sent.kind == ExprKind::Address && sent.place) {
        send(request, parameter.key, parameter.value, {});
      } else if (sent.kind == ExprKind::Read) {
        follow(request, parameter.key, sent.place);
      }
    }
    auto* effect = std::get_if<Effect>(&program_.instructions[request.at].operation);
    for (size_t at = own; effect != nullptr && at < request.parameters.size(); ++at) {
      if (const ExprId value = request.parameters[at].value) effect->sends.push_back(value);
    }
  }

 private:
  void send(Request& request, const std::string& way, ExprId address, PlaceId pointer) {
    const Expr taken = program_.exprs[address];
    const std::string key = way + "->" + program_.places[taken.place].text;
    const ExprId value = program_.exprs.add(
        {.kind = ExprKind::Read, .place = taken.place, .location = taken.location});
    addParameter(request, {.key = key, .value = value, .indicator = pointer});
  }

  void follow(Request& request, const std::string& key, PlaceId id) {
    const Place holder = program_.places[id];
    if (!holder.item) return;
    for (const PointerAt& at : pointersIn(program_, holder.item)) {
      const std::vector<ExprId>& addresses = addressesIn(at.item);
      if (addresses.empty()) continue;
      const bool isWhole = program_.formats[holder.format].category == storage::Category::Pointer;
      const PlaceId pointer = isWhole ? id : placeWithin(holder, at);
      if (!followed_.emplace(at.item, program_.places[pointer].text).second) continue;
      std::string way = key;
      if (!isWhole) {
        way += "->" + program_.items[at.item].nameOrFiller();
        if (!at.rows.empty()) way += fmt::format("({})", fmt::join(at.rows, ", "));
      }
      std::set<std::string> sent;
      for (const ExprId address : addresses) {
        const Place& target = program_.places[program_.exprs[address].place];
        if (followed_.size() <= mostFollowed && canName(request, target) &&
            sent.insert(target.text).second) {
          send(request, way, address, pointer);
        }
      }
      request.parameters.push_back({.key = way + "->", .indicator = pointer});
    }
  }

  /// A subscript may have changed since the address was taken.
  bool canName(const Request& request, const Place& target) const {
    const UnitId unit = program_.paragraphs[program_.instructions[request.at].paragraph].unit;
    return target.isFixed() && program_.items[target.item].unit == unit;
  }

  /// Its text is a range of the holder, since the pointer need not have a name of its own.
  PlaceId placeWithin(const Place& holder, const PointerAt& at) {
    const Item& item = program_.items[at.item];
    const bool isRange = program_.formats[holder.format].category != storage::Category::Group ||
                         holder.size != program_.items[holder.item].size;
    Place place = holder;
    place.offset = (isRange && holder.subscripts.empty() && !holder.sliceStart
                        ? program_.items[holder.item].offset
                        : holder.offset) +
                   at.offset;
    place.size = item.size;
    place.format = item.format;
    place.shortenedBy.clear();
    place.sliceStart = place.sliceLength = {};
    const size_t range = holder.text.rfind('(');
    if (isRange && holder.text.find(':') != std::string::npos) place.text.resize(range);
    place.text += fmt::format("({}:{})", at.offset + 1, item.size);
    return program_.places.add(std::move(place));
  }

  /// Each ADDRESS OF that the pointer may hold. One that is copied into may hold any.
  const std::vector<ExprId>& addressesIn(ItemId pointer) {
    const auto [known, isNew] = held_.try_emplace(pointer);
    if (!isNew) return known->second;
    const RegionId home = program_.items[pointer].region;
    const auto covers = [&](PlaceId place) {
      return mayShareBytes(program_, program_.places[place].item, pointer);
    };
    const bool isAddressed = std::ranges::any_of(addresses_, [&](ExprId address) {
      return program_.places[program_.exprs[address].place].region == home;
    });
    bool holdsAny =
        program_.regions[home].section == Section::Linkage || program_.regions[home].external;
    for (const Instruction& instruction : program_.instructions) {
      if (const auto* move = std::get_if<Move>(&instruction.operation)) {
        const Expr& from = program_.exprs[move->from];
        if (!from.place || std::ranges::none_of(move->to, covers)) continue;
        holdsAny = holdsAny || from.kind == ExprKind::Read;
        if (from.kind == ExprKind::Address) known->second.push_back(move->from);
      } else if (const auto* call = std::get_if<Call>(&instruction.operation)) {
        const auto isHome = [&](PlaceId id) { return id && program_.places[id].region == home; };
        const auto passesHome = [&](const Argument& argument) {
          return argument.value && isHome(program_.exprs[argument.value].place);
        };
        holdsAny = holdsAny ||
                   (!call->candidates.empty() &&
                    (isHome(call->returning) || std::ranges::any_of(call->arguments, passesHome)));
      } else if (std::holds_alternative<Bind>(instruction.operation)) {
        holdsAny = holdsAny || isAddressed;
      }
    }
    if (holdsAny) known->second = addresses_;
    return known->second;
  }

  Program& program_;
  std::vector<ExprId> addresses_;
  std::map<ItemId, std::vector<ExprId>> held_;
  std::set<std::pair<ItemId, std::string>> followed_;  ///< The pointers of the present request.
};

}  // namespace

std::vector<PointerAt> pointersIn(const Program& program, ItemId item) {
  std::vector<PointerAt> all;
  addPointers(program, {item}, all);
  return all;
}

void sendPointees(Context& context) {
  PointeeSender sender(context.program);
  for (Request& request : context.requests->all) {
    if (request.command->service != Service::File) sender.extend(request);
  }
}

}  // namespace cobeq::program
