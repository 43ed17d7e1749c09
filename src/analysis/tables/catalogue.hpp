// The tables that a decision's SQL names, with their columns: as defined, or else as it uses them.
#pragma once

#include <map>
#include <set>

#include "cobeq/analysis/ports.hpp"
#include "tables/tokens.hpp"

namespace cobeq::analysis {

/// One request for stored data.
struct DataAccess {
  program::RequestId request;
  PortId port;
  sql::Statement statement;
  std::string obstacle;                 ///< Why it stays a request with a reply.
  const DataAccess* opening = nullptr;  ///< The OPEN of its cursor.
};

/// Of the parameter's host variable.
const storage::Format& hostFormatOf(const program::Program& program,
                                    const program::Parameter& parameter);

struct Catalogue {
  std::span<const formats::TableRecord> definitions;
  Store<TableId, Table> tables;
  std::set<TableId> declared;  ///< No statement can add a column to these.
  /// The host variable that says most of what a column holds.
  std::map<std::pair<TableId, uint32_t>, program::PlaceId> hosts;

  TableId tableNamed(const std::string& name);
  std::optional<uint32_t> findColumn(TableId table, std::string_view name) const;
  uint32_t addColumn(TableId table, const std::string& name);
};

/// `CHAR(8)` as a name and numbers; its kind is Unknown if the type is not modelled.
TableColumn columnOfType(const std::string& type);

// names.cpp
/// Gives each table and column of the statements its id, or else the statement an obstacle.
void resolveNames(Catalogue& catalogue, std::span<DataAccess*> all);

// types.cpp
/// Gives a type to each column that has none, and a kind to each expression, or else the statement
/// an obstacle. `wiring` gets the types of the host variables' columns.
void inferTypes(const program::Program& program, Catalogue& catalogue, std::span<DataAccess*> all,
                Store<program::RequestId, Wiring>& wiring);

// atoms.cpp
/// Adds the atoms that are no tests. `receiving` gets the values of the query, if anything does.
void addAtoms(const program::Program& program, const Catalogue& catalogue,
              const program::Request& request, const program::Request* receiving,
              sql::Statement& statement);
/// Db2 can answer -305: a value that has no indicator variable may be null.
bool canRefuseNull(const Catalogue& catalogue, const sql::Statement& statement,
                   const program::Request& receiving);

}  // namespace cobeq::analysis
