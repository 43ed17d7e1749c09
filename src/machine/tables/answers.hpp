// The tables answer a request. If a World has given a reply, they make rows that fit it first.
#pragma once

#include "tables/births.hpp"

namespace cobeq::machine {

struct TableRequest {
  program::RequestId id;
  const program::Request& request;
  const analysis::Wiring& wiring;
  const analysis::Port& port;
  const sql::Statement& statement;
  std::span<const SentValue> sent;
  const Response* wish = nullptr;  ///< The World's reply.

  bool wishes(std::string_view status) const {
    return wish != nullptr && wish->status->name == status;
  }
  bool wishesSuccess() const {
    return wish != nullptr && wish->status->kind == program::StatusKind::Success;
  }
  /// Null unless the wish has a value for that parameter.
  const Delivery* wishFor(size_t parameter) const;
};

struct TableAnswer {
  std::string status;  ///< Its name; empty for a success.
  std::optional<int> detail;
  uint32_t warnings = 0;
  std::vector<Delivery> deliveries;
  std::optional<Tracked> length;
};

/// Replaces a reply with what the tables answer, unless it is one that they cannot give. Returns
/// the status that `given` needs for that, or null if it needs the reply itself.
const program::Status* answerFromTables(Run& run, program::RequestId request,
                                        std::span<const SentValue> sent, Response& response);
/// Does to the tables what a commit, a rollback or an identity's value does, once it is delivered.
void followReply(Run& run, program::RequestId request, const Asked& asked);

// sql_statements.cpp, sql_changes.cpp
TableAnswer executeSql(Run& run, const TableRequest& asked);
/// Returns how many rows it has changed. Throws an SqlError.
size_t changeRows(Run& run, const TableRequest& asked, const RowScan& scan, uint32_t& warnings);
void giveIdentity(Run& run, const Datum& value);
/// Of the instruction that is running.
TurnedSide turnedSideOf(const Run& run);
/// The atom of the statement that the wish is to have shown, if any.
std::optional<Nearness> aimOf(const TableRequest& asked, const sql::Statement& statement);
/// The same, unless it takes a companion to show it.

std::optional<Nearness> nearnessOf(const TableRequest& asked, const sql::Statement& statement);

// cics_files.cpp, cics_records.cpp
TableAnswer useCicsFile(Run& run, const TableRequest& asked);
void addNeighbourRecords(Run& run, TableId file);

}  // namespace cobeq::machine
