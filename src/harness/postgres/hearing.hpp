// Runs the SQL of one fixture on PostgreSQL, and holds the model's script to what that answers.
#pragma once

#include "postgres/session.hpp"

namespace cobeq::harness::postgres {

struct ScriptedCall {
  std::string clock;
  Store<analysis::PortId, std::vector<analysis::Reply>> given;  ///< The fixture's `$replies`.
  std::vector<analysis::Sent> requests;
};

struct Deposition {
  Store<analysis::TableId, std::vector<analysis::Row>> tables;  ///< The given rows.
  std::vector<ScriptedCall> calls;
  const analysis::Script* script = nullptr;
  bool abends = false;
  std::string obstacle;  ///< Why its requests are not all known.
};

struct Testimony {
  enum class Kind : uint8_t { NoSql, Agrees, Disagrees, Silent };
  Kind kind = Kind::NoSql;
  std::string text;  ///< Both answers, or why PostgreSQL cannot tell.
};

/// Whether the tables have executed any SQL for it.
bool executesSql(const analysis::Decision& decision, const Deposition& deposition);

Testimony hear(Session& session, const analysis::Decision& decision, const Deposition& deposition);

}  // namespace cobeq::harness::postgres
