// What an SQL statement's words say of its tables, and of the columns that host variables meet.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/front/program/request.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::program {

/// One value of a query, or of the right side of SET or VALUES.
struct SqlResult {
  std::string key;  ///< Its column or alias, or a short expression; else empty.
  /// The host variable, among the statement's, that the query says it equals.
  std::optional<uint32_t> equals;
};

/// Where an input host variable stands.
struct SqlUse {
  std::string key;  ///< `AMOUNT`, `WHERE CUST_ID`, `WHERE AMOUNT >`; empty if no column is known.
  /// In a row of VALUES: the index of its value, if each host structure counts as one.
  std::optional<uint32_t> position;
};

class SqlText {
 public:
  SqlText(const syntax::SourceFile& file, const syntax::Exec& exec);

  /// With `?` for each host variable.
  std::string text() const;
  /// Empty past the end, and for a literal.
  const std::string& word(size_t index) const;
  /// The first `word` outside parentheses, from `from` on; else the number of words.
  size_t find(std::string_view wanted, size_t from = 0) const;
  bool has(std::string_view wanted) const { return find(wanted) < words_.size(); }
  bool hasAnywhere(std::string_view wanted) const;
  /// The last part of the qualified name at `index`.
  std::string nameAt(size_t index) const;

  /// The table that it changes or declares, or the first that it reads.
  std::string table() const;
  /// The names in the parentheses behind the table of an INSERT or DECLARE TABLE.
  std::vector<std::string> columns() const;
  /// Of a DECLARE TABLE.
  Column typeOf(std::string_view column) const;
  /// Empty for `SELECT *`.
  std::vector<SqlResult> results() const;
  bool isAggregate() const;
  SqlUse useOf(uint32_t variable) const;

 private:
  struct Word {
    source::Token token;
    int depth = 0;  ///< A parenthesis has the depth outside it.
  };
  struct Range {
    size_t begin = 0;
    size_t end = 0;
  };
  /// A comparison: its operator's words, within all of it.
  struct Comparison {
    Range whole;
    Range relation;
  };

  std::string textOf(Range range) const;
  size_t nameEnd(size_t index) const;
  size_t closing(size_t open) const;
  size_t tableAt() const;
  std::vector<Range> items(Range list) const;
  std::vector<Range> resultItems() const;
  std::string resultKey(Range item) const;
  std::optional<uint32_t> equalVariable(Range column) const;
  std::string columnIn(Range range) const;
  size_t clauseOf(size_t index) const;
  std::optional<Comparison> comparisonAround(size_t index) const;
  std::string conditionKey(size_t index) const;
  std::string assignedColumn(size_t clause, size_t index) const;

  std::vector<Word> words_;
  std::vector<size_t> variables_;  ///< Where each host variable is among the words.
};

}  // namespace cobeq::program
