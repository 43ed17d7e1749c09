// What a result of PostgreSQL comes to for the program, beside the model's reply.
#pragma once

#include "cobeq/analysis/staging.hpp"
#include "postgres/server.hpp"

namespace cobeq::harness::postgres {

/// An answer as the program's host variables and SQLCA have it.
struct Delivered {
  int code = 0;
  Cells values;  ///< Of the host variables that the program can read.
  bool isCut = false;
  size_t changed = 0;  ///< 0 where the program cannot tell.
  std::string error;   ///< PostgreSQL's own words.

  bool operator==(const Delivered&) const = default;
};

std::string wordsOfReply(const Delivered& answer);

/// The SQLCODEs that Db2 may have for an SQLSTATE of PostgreSQL or of db2.sql, the usual one first.
/// Empty for an error that the data cannot cause.
std::vector<int> sqlCodesOf(const std::string& state, const std::string& command);

Delivered deliveredOf(const analysis::Decision& decision, program::RequestId id,
                      const analysis::Reply& reply);
/// Of one row of a result whose values have these types. Further host variables get nothing.
Delivered deliveredOf(const analysis::Decision& decision, program::RequestId id, const Cells& row,
                      std::span<const Oid> types);

}  // namespace cobeq::harness::postgres
