#include "ports/statuses.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/text.hpp"
#include "flow/footprints.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;

/// A status is followed through so many copies.
constexpr size_t mostCopies = 32;

struct NarrowSqlCode {
  int code;
  std::string_view commands;
};

/// The SQLCODEs that only some statements can have.
constexpr std::array<NarrowSqlCode, 13> narrowSqlCodes{{{-305, "SELECT FETCH SET VALUES"},
                                                        {-404, "INSERT UPDATE MERGE"},
                                                        {-407, "INSERT UPDATE MERGE"},
                                                        {-501, "FETCH CLOSE"},
                                                        {-502, "OPEN"},
                                                        {-507, "UPDATE DELETE"},
                                                        {-508, "UPDATE DELETE"},
                                                        {-530, "INSERT UPDATE MERGE"},
                                                        {-531, "UPDATE MERGE"},
                                                        {-532, "DELETE"},
                                                        {-545, "INSERT UPDATE MERGE"},
                                                        {-803, "INSERT UPDATE MERGE"},
                                                        {-811, "SELECT SET VALUES"}}};

bool canFailWith(const Command& command, int64_t code) {
  const auto* narrow = std::ranges::find(narrowSqlCodes, code, &NarrowSqlCode::code);
  if (narrow == narrowSqlCodes.end()) return code < 0;
  const std::string verb = command.name.substr(command.name.find(' ') + 1);
  return verb.starts_with("EXECUTE") || narrow->commands.find(verb) != std::string_view::npos;
}

/// The SQLCODE of a null for a host variable without an indicator.
constexpr int nullWithoutIndicator = -305;

bool takesAnyNull(const Request& request) {
  const auto receives = [](const Parameter& parameter) {
    return parameter.place && !parameter.unsaid;
  };
  const auto refusesNull = [](const Parameter& parameter) {
    return parameter.place && !parameter.unsaid && !parameter.indicator;
  };
  return std::ranges::any_of(request.parameters, receives) &&
         std::ranges::none_of(request.parameters, refusesNull);
}

}  // namespace

std::vector<StatusPlace> statusPlacesOf(const Program& program, const Request& request) {
  std::vector<StatusPlace> places = request.statusPlaces;
  std::erase_if(places, [](const StatusPlace& place) { return place.facet > Facet::Text; });
  const auto* effect = effectAt(program, request.at);
  if (effect != nullptr && effect->file && program.files[effect->file].status) {
    places.push_back({program.files[effect->file].status, Facet::Text});
  }
  return places;
}

NamedStatuses::NamedStatuses(const Program& program, const Store<InstructionId, bool>& reached)
    : program_(program) {
  const auto placeOf = [&](ExprId id) {
    return id && program.exprs[id].kind == ExprKind::Read ? program.exprs[id].place : PlaceId();
  };
  for (const InstructionId id : program.instructions.ids()) {
    if (!reached[id]) continue;
    const Operation& operation = program.instructions[id].operation;
    if (const auto* move = std::get_if<Move>(&operation); move != nullptr && placeOf(move->from)) {
      const PlaceId from = placeOf(move->from);
      for (const PlaceId to : move->to) moves_.insert({program.places[from].region, {from, to}});
    }
    const auto* branch = std::get_if<Branch>(&operation);
    if (branch == nullptr) continue;
    const Predicate& predicate = program.predicates[branch->predicate];
    for (const auto& [side, other] :
         {std::pair(predicate.left, predicate.right), {predicate.right, predicate.left}}) {
      if (!placeOf(side) || !other || !isLiteral(program.exprs[other])) continue;
      comparisons_.insert({program.places[placeOf(side)].region, {placeOf(side), other}});
    }
  }
}

const std::vector<NamedStatuses::Mention>& NamedStatuses::mentionsOf(PlaceId status) {
  const Place& first = program_.places[status];
  const auto [known, isNew] = mentions_.try_emplace({first.region, first.offset});
  if (!isNew) return known->second;
  std::vector<ByteRange> copies{{first.region, first.offset, first.size}};
  for (size_t at = 0; at < std::min(copies.size(), mostCopies); ++at) {
    const ByteRange copy = copies[at];
    for (auto [one, end] = moves_.equal_range(copy.region); one != end; ++one) {
      const Place& from = program_.places[one->second.first];
      const Place& to = program_.places[one->second.second];
      const ByteRange next{to.region, to.offset, to.size};
      if (from.offset != copy.offset || from.size != copy.size) continue;
      if (std::ranges::count(copies, next) == 0) copies.push_back(next);
    }
    for (auto [one, end] = comparisons_.equal_range(copy.region); one != end; ++one) {
      const Place& place = program_.places[one->second.first];
      if (place.offset < copy.offset || place.offset + place.size > copy.offset + copy.size)
        continue;
      known->second.push_back({one->second.second, place.offset - copy.offset, place.size});
    }
  }
  return known->second;
}

bool NamedStatuses::names(const Mention& mention, Facet facet, const Status& status) const {
  const Expr& literal = program_.exprs[mention.literal];
  const std::optional<int64_t> number = constantOf(program_, mention.literal);
  if (facet == Facet::Number) return number == status.number;
  if (facet != Facet::Text || mention.offset >= status.text.size()) return false;
  const std::string text = status.text.substr(mention.offset, mention.size);
  if (number) {
    const std::optional<Decimal> digits = Decimal::parse(text);
    return digits && digits->units == *number;
  }
  return trimTrailingSpaces(program_.dialect().codePage.decode(literal.bytes)) ==
         trimTrailingSpaces(text);
}

std::set<int64_t> NamedStatuses::numbersComparedWith(PlaceId place) {
  std::set<int64_t> numbers;
  for (const Mention& mention : mentionsOf(place)) {
    if (const auto number = constantOf(program_, mention.literal)) numbers.insert(*number);
  }
  return numbers;
}

void NamedStatuses::addTo(Port& port) {
  // The requests share their statuses. One that only some can have is for the program to name.
  const size_t takingNulls = std::ranges::count_if(
      port.requests, [&](RequestId id) { return takesAnyNull(requestOf(program_, id)); });
  for (const RequestId id : port.requests) {
    for (const Status& status : requestOf(program_, id).command->statuses) {
      if (std::ranges::count(port.statuses, status.name, &Status::name) > 0) continue;
      if (status.number == nullWithoutIndicator && takingNulls > 0) continue;
      port.statuses.push_back(status);
    }
  }
  for (const RequestId id : port.requests) {
    for (const StatusPlace& place : statusPlacesOf(program_, requestOf(program_, id))) {
      for (const Mention& mention : mentionsOf(place.place)) {
        const auto named = std::ranges::find_if(port.statuses, [&](const Status& status) {
          return names(mention, place.facet, status);
        });
        if (named != port.statuses.end()) {
          named->isUsual = true;
          continue;
        }
        const std::optional<int64_t> code = constantOf(program_, mention.literal);
        if (port.command->service != Service::Sql || place.facet != Facet::Number || !code ||
            !canFailWith(*port.command, *code) ||
            (*code == nullWithoutIndicator && takingNulls == port.requests.size())) {
          continue;
        }
        if (std::optional<Status> status = findStatus(*port.command, std::to_string(*code))) {
          status->isUsual = true;
          port.statuses.push_back(*std::move(status));
        }
      }
    }
  }
}

}  // namespace cobeq::analysis
