#include "tables/answers.hpp"

#include <algorithm>

#include "ops/operations.hpp"
#include "tables/values.hpp"

namespace cobeq::machine {
namespace {

using program::Status;
using program::StatusKind;
using sql::Verb;

/// Rows can bring the failure about, so that it need not be injected.
bool isOfData(const Run& run, const sql::Statement& statement, const Status& status) {
  if (statement.verb == Verb::Select) return status.name == "-811" && !statement.query.from.empty();
  if (statement.verb == Verb::Write) return status.name == "DUPREC" && status.remark.empty();
  if (statement.verb == Verb::Insert) {
    const analysis::Table& table = tableOf(run, statement.table);
    return (status.name == "-803" && !table.keys.empty()) ||
           (status.name == "-530" && !table.references.empty());
  }
  return false;
}

bool leavesItToTables(const Run& run, const TableRequest& asked, const Response& response) {
  const Status& status = *response.status;
  if (run.seam.world != nullptr)
    return status.kind != StatusKind::Failure || isOfData(run, asked.statement, status);
  return status.kind == StatusKind::Success && response.deliveries.empty();
}

/// A status outlives the run, since its outcome can point at it.
const Status& statusOf(Run& run, const analysis::Port& port, const TableAnswer& answer,
                       const Status& success) {
  const auto named = std::ranges::find(port.statuses, answer.status, &Status::name);
  const Status* listed = answer.status.empty()          ? &success
                         : named != port.statuses.end() ? &*named
                                                        : nullptr;
  if (listed != nullptr && answer.warnings == 0 &&
      answer.detail.value_or(listed->detail) == listed->detail)
    return *listed;
  Status status = listed != nullptr ? *listed
                                    : findStatus(*port.command, answer.status)
                                          .value_or(Status{answer.status, StatusKind::Failure});
  status.detail = answer.detail.value_or(status.detail);
  for (uint32_t flag = 1; flag < program::warningNames.size(); ++flag) {
    if ((answer.warnings >> flag & 1) != 0) addWarning(status, flag);
  }
  const auto key = std::tuple(port.command, status.name, status.detail, status.warnings);
  return run.seam.statuses.try_emplace(key, std::move(status)).first->second;
}

/// The World's choice counts only where it is a failure to inject.
Tracked choiceOf(const analysis::Port& port, const Response& wish, const Status& status) {
  const std::vector<Status>& all = port.statuses;
  if (&status == wish.status) return wish.choice;
  const auto own = std::ranges::find_if(all, [&](const Status& one) { return &one == &status; });
  if (own == all.end()) return std::ranges::find(all, status.name, &Status::name) - all.begin();
  const auto first = std::ranges::find(all, StatusKind::Failure, &Status::kind) - all.begin();
  const Tracked injects =
      both(lessOrEqual(first, wish.choice), negation(equal(wish.choice, wish.choice.value)));
  return choose(injects, wish.choice, own - all.begin());
}

}  // namespace

const Delivery* TableRequest::wishFor(size_t parameter) const {
  if (wish == nullptr || !wish->status->hasData()) return nullptr;
  const auto found =
      std::ranges::find(wish->deliveries, wiring.receives[parameter], &Delivery::member);
  return found != wish->deliveries.end() ? &*found : nullptr;
}

const Status* answerFromTables(Run& run, program::RequestId id, std::span<const SentValue> sent,
                               Response& response) {
  const analysis::Wiring& wiring = run.decision.ports->wiring[id];
  const analysis::Port& port = run.decision.ports->all[wiring.port];
  const TableRequest asked{id,
                           requestOf(run.program, id),
                           wiring,
                           port,
                           *wiring.access,
                           sent,
                           run.seam.world != nullptr ? &response : nullptr};
  if (!leavesItToTables(run, asked, response)) return nullptr;
  TableAnswer answer =
      asked.statement.verb < Verb::Read ? executeSql(run, asked) : useCicsFile(run, asked);
  const Status& plain = port.statuses.front();
  const Status& wished = *response.status;
  const bool isSuccess = wished.kind == StatusKind::Success;
  // A success with a warning that no row brings about is injected, and the rows give the rest.
  const bool isInjected =
      isSuccess && answer.status.empty() &&
      (wished.name != plain.name || (wished.warnings & ~answer.warnings & ~1U) != 0);
  const bool isAsWished =
      isInjected || (isSuccess && wished.name == plain.name && wished.warnings == 0 &&
                     wished.detail == answer.detail.value_or(plain.detail));
  const Status& status = statusOf(run, port, answer, isAsWished ? wished : plain);
  response = {&status, choiceOf(port, response, status), std::move(answer.deliveries),
              answer.length};
  return isInjected ? &wished : &plain;
}

void followReply(Run& run, program::RequestId id, const Asked& asked) {
  const sql::Statement* statement = run.decision.ports->wiring[id].access.get();
  const Status& status = asked.status();
  // Db2 has rolled back the unit of work that it chose as a deadlock's victim.
  if (status.name == "-911") return rollBack(run);
  if (statement == nullptr || statement->verb < Verb::Identity) return;
  if (status.name == "ROLLEDBACK") return rollBack(run);
  if (status.kind != StatusKind::Success) return;
  if (statement->verb != Verb::Identity)
    return statement->verb == Verb::Commit ? commit(run) : rollBack(run);
  const program::Parameter& receiver = requestOf(run.program, id).parameters.front();
  const Ref place = resolve(run, receiver.place);
  if (asked.response.deliveries.empty() || asked.response.deliveries.front().isNull.isTrue() ||
      !place.format->isNumeric())
    return;
  const Number number = numberOf(run, operandOf(place));
  giveIdentity(run, numberDatum(number.units, number.scale));
}

}  // namespace cobeq::machine
