#include "postgres/replies.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "postgres/cells.hpp"

namespace cobeq::harness::postgres {
namespace {

bool isReceived(const program::Parameter& parameter) {
  return parameter.place && !parameter.unsaid;
}

/// As the host variable holds it, but for the spaces that fill one of a fixed length.
std::string textInHost(const program::Parameter& parameter, const storage::Format& host,
                       std::string_view text) {
  text = text.substr(0, host.size);
  return std::string(parameter.lengthOut ? text : trimTrailingSpaces(text));
}

}  // namespace

std::string wordsOfReply(const Delivered& answer) {
  std::string words = fmt::format("SQLCODE {}", answer.code);
  if (!answer.values.empty()) words += " with " + wordsOfCells(answer.values);
  if (answer.isCut) words += ", cut to fit";
  if (answer.changed > 0) words += " for " + counted(answer.changed, "row");
  return answer.error.empty() ? words : words + " (" + answer.error + ")";
}

std::vector<int> sqlCodesOf(const std::string& state, const std::string& command) {
  static const std::map<std::string, std::vector<int>> codes{{"21000", {-811}},
                                                             {"22001", {-404, -302}},
                                                             {"22003", {-802, -413, -406, -302}},
                                                             {"22007", {-180, -20448}},
                                                             {"22008", {-181, -183, -20448}},
                                                             {"22012", {-802}},
                                                             {"22018", {-420}},
                                                             {"22025", {-130}},
                                                             {"23001", {-532}},
                                                             {"23502", {-407}},
                                                             {"23503", {-530, -531}},
                                                             {"23505", {-803}},
                                                             {"23514", {-406, -302}}};
  const auto found = codes.find(state == "23503" && command == "SQL DELETE" ? "23001" : state);
  return found != codes.end() ? found->second : std::vector<int>();
}

Delivered deliveredOf(const analysis::Decision& decision, program::RequestId id,
                      const analysis::Reply& reply) {
  const program::Program& program = *decision.program;
  const program::Status& status = reply.status;
  // A warning's SQLCODE can only have been injected.
  if (status.kind != program::StatusKind::Success) return {status.number};
  Delivered answer{.isCut = (status.warnings >> program::truncationWarning & 1U) != 0,
                   .changed = static_cast<size_t>(std::max(status.detail, 0))};
  const analysis::Wiring& wiring = decision.ports->wiring[id];
  const std::vector<program::Parameter>& parameters = requestOf(program, id).parameters;
  for (size_t at = 0; at < parameters.size(); ++at) {
    const std::optional<uint32_t> member = wiring.receives[at];
    const auto piece = std::ranges::find(reply.pieces, member, &analysis::Piece::member);
    if (!isReceived(parameters[at]) || piece == reply.pieces.end()) continue;
    const analysis::ShapeId shape = decision.ports->all[wiring.port].receives[piece->member].shape;
    const storage::Format& format =
        program.formats[decision.ports->shapes[shape].layouts.front().parts.front().field.format];
    Cell cell = cellOf(piece->buffer, format, program.dialect());
    const storage::Format& host = program.formatOf(parameters[at].place);
    if (cell) {
      const std::optional<Decimal> number = host.isNumeric() ? Decimal::parse(*cell) : std::nullopt;
      cell =
          number ? number->cutTo(host.scale).toString() : textInHost(parameters[at], host, *cell);
    }
    answer.values.push_back(std::move(cell));
  }
  return answer;
}

Delivered deliveredOf(const analysis::Decision& decision, program::RequestId id, const Cells& row,
                      std::span<const Oid> types) {
  constexpr int outOfRange = -304;
  constexpr int nullWithoutIndicator = -305;
  constexpr int noNumber = -420;
  const program::Program& program = *decision.program;
  const std::vector<program::Parameter>& parameters = requestOf(program, id).parameters;
  Delivered answer;
  size_t column = 0;
  for (size_t at = 0; at < parameters.size() && column < types.size(); ++at) {
    if (!isReceived(parameters[at])) continue;
    const bool isMoment = isMomentType(types[column]);
    const Cell& cell = row[column++];
    if (!cell && !parameters[at].indicator) return {nullWithoutIndicator};
    if (!decision.ports->wiring[id].receives[at]) continue;
    const storage::Format& host = program.formatOf(parameters[at].place);
    if (!cell) {
      answer.values.emplace_back();
    } else if (host.isNumeric()) {
      const std::optional<Decimal> number = Decimal::parse(trim(*cell));
      if (!number) return {noNumber};
      const Decimal cut = number->cutTo(host.scale);
      const storage::UnitRange range = storage::servedRange(host);
      if (cut.units < range.low || cut.units > range.high) return {outOfRange};
      answer.values.emplace_back(cut.toString());
    } else {
      answer.isCut = answer.isCut || (!isMoment && trimTrailingSpaces(*cell).size() > host.size);
      answer.values.emplace_back(textInHost(parameters[at], host, *cell));
    }
  }
  return answer;
}

}  // namespace cobeq::harness::postgres
