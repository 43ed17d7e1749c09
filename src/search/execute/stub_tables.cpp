// Answers SQL from the rows of an extract.
#include <algorithm>

#include "cobeq/base/text.hpp"
#include "execute/stub_world.hpp"

namespace cobeq::search {
namespace {

using machine::Tracked;

struct Standing {
  Tracked isLess;  ///< The column is, than the host variable.
  Tracked isEqual;
};

Standing compareNumber(const std::string& cell, const Tracked& units, int scale) {
  const Decimal value = Decimal::parse(trim(cell)).value_or(Decimal());
  const int finer = std::max(scale, value.scale);
  const Tracked host = units * Integer::powerOfTen(finer - scale);
  const Integer column = value.cutTo(finer).units;
  return {less(column, host), equal(column, host)};
}

/// `runs` are the host variable's `size` bytes, as Machine::valuesOf packs them.
Standing compareText(const storage::CodePage& codePage, const std::string& cell,
                     const std::vector<Tracked>& runs, size_t size) {
  constexpr size_t runSize = 15;
  storage::Bytes bytes = codePage.encode(trimTrailingSpaces(cell)).value_or("");
  Standing standing{0, bytes.size() <= size};
  bytes.resize(size, static_cast<char>(codePage.of(' ')));
  for (size_t run = runs.size(); run-- > 0;) {
    Integer packed;
    for (const uint8_t byte : storage::ByteView(bytes).substr(run * runSize, runSize))
      packed = packed * 256 + byte;
    const Tracked same = equal(packed, runs[run]);
    standing = {either(less(packed, runs[run]), both(same, standing.isLess)),
                both(same, standing.isEqual)};
  }
  return standing;
}

Tracked truthOf(program::Test test, const Standing& standing) {
  const Tracked isAtMost = either(standing.isLess, standing.isEqual);
  const std::array truths{standing.isEqual, negation(standing.isEqual), standing.isLess,
                          isAtMost,         negation(isAtMost),         negation(standing.isLess)};
  return truths[static_cast<size_t>(test)];
}

std::vector<size_t> matchingRows(machine::Machine& machine, const Lookup& lookup,
                                 std::span<const machine::Held> sent) {
  const program::Program& program = *machine.decision().program;
  std::vector<Tracked> matches(lookup.rows.size(), 1);
  for (const Criterion& criterion : lookup.criteria) {
    const program::ExprId value =
        requestOf(program, lookup.request).parameters[criterion.parameter].value;
    const machine::Held& held = sent[criterion.parameter];
    const program::FormatId format = program.places[program.exprs[value].place].format;
    const std::vector<Tracked> host = machine.valuesOf({.region = machine::spareRegion,
                                                        .offset = held.offset,
                                                        .size = held.size,
                                                        .format = format});
    for (size_t row = 0; row < matches.size(); ++row) {
      const std::string cell = cellOf(lookup.rows[row], criterion.column).value_or("");
      matches[row] =
          both(matches[row],
               truthOf(criterion.test,
                       program.formats[format].isNumeric()
                           ? compareNumber(cell, host.front(), program.formats[format].scale)
                           : compareText(program.dialect().codePage, cell, host, held.size)));
    }
  }
  std::vector<size_t> rows;
  for (size_t row = 0; row < matches.size() && rows.size() < lookup.most; ++row) {
    if (machine.choose(matches[row])) rows.push_back(row);
  }
  return rows;
}

}  // namespace

bool StubWorld::answerFromExtract(machine::Machine& machine, program::RequestId request,
                                  std::span<const machine::Held> sent,
                                  machine::Response& response) {
  const std::vector<Lookup>& lookups = replyVariables_.extracts.lookups;
  const analysis::PortId id = decision_.ports->wiring[request].port;
  auto lookup = std::ranges::find(lookups, request, &Lookup::request);
  if (lookup == lookups.end()) lookup = std::ranges::find(lookups, id, &Lookup::delivers);
  if (lookup == lookups.end()) return false;
  std::vector<size_t>& rows = rowsLeft_[lookup->delivers];
  if (lookup->request == request) rows = matchingRows(machine, *lookup, sent);
  if (lookup->delivers != id) return true;
  const std::vector<program::Status>& statuses = decision_.ports->all[id].statuses;
  const bool isAmbiguous = lookup->request == request && rows.size() > 1;
  auto status = std::ranges::find(statuses,
                                  rows.empty()  ? "100"
                                  : isAmbiguous ? "-811"
                                                : "0",
                                  &program::Status::name);
  if (status == statuses.end()) {
    status = std::ranges::find(statuses, program::StatusKind::Failure, &program::Status::kind);
  } else if (status->kind == program::StatusKind::Success) {
    // A text of the row is too long for its host variable.
    const auto warned = std::ranges::find(statuses, lookup->replies[rows.front()].status.warnings,
                                          &program::Status::warnings);
    if (warned != statuses.end()) status = warned;
  }
  response = {&*status};
  if (response.status->kind != program::StatusKind::Success) return true;
  for (const analysis::Piece& piece : lookup->replies[rows.front()].pieces) {
    const analysis::Buffer& value = piece.buffer;
    response.deliveries.push_back(
        {piece.member,
         piece.offset,
         {machine.hold(value.bytes), static_cast<uint32_t>(value.bytes.size()), value.layout},
         value.isNull});
  }
  rows.erase(rows.begin());
  return true;
}

}  // namespace cobeq::search
