// Files and tables that the configuration pins to real data, which the search then does not invent.
#pragma once

#include <optional>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/formats/configuration.hpp"

namespace cobeq::search {

/// The most records or rows of one extract.
inline constexpr size_t extractLimit = 10'000;

/// A comparison of a column with a host variable.
struct Criterion {
  std::string column;
  program::Test test = program::Test::Equal;
  uint32_t parameter = 0;
};

/// A SELECT, or a cursor with its FETCH, on a table that is pinned.
struct Lookup {
  program::RequestId request;  ///< The SELECT or the OPEN.
  analysis::PortId delivers;   ///< The SELECT's port, or the FETCH's.
  std::vector<Criterion> criteria;
  /// Those that meet the comparisons with literals, in the statement's order.
  std::vector<formats::Object> rows;
  std::vector<analysis::Reply> replies;  ///< For each of `rows`.
  size_t most = SIZE_MAX;                ///< FETCH FIRST.
};

struct Extracts {
  Store<program::FileId, std::optional<std::vector<analysis::Buffer>>> files;
  std::vector<Lookup> lookups;
};

/// Throws an InputError for an extract that names nothing, cannot be read or does not fit.
Extracts readExtracts(const analysis::Decision& decision,
                      const formats::DecisionConfiguration& configuration);

/// Its `criteria`, `rows` and `most`. Nothing if the rows lack a column that the query tests.
std::optional<Lookup> lookupOf(const storage::CodePage& codePage, const program::SqlQuery& query,
                               std::vector<formats::Object> rows);
/// The text of a cell, unless it is null or its column is missing.
std::optional<std::string> cellOf(const formats::Object& row, const std::string& column);
bool holds(program::Test test, std::strong_ordering order);

}  // namespace cobeq::search
