// Which rows of constant tables a run uses, and how to make it use another.
#pragma once

#include <map>
#include <set>

#include "execute/runner.hpp"

namespace cobeq::search {

/// Surveys the input, and returns the rows that it uses of each of the plan's tables. Of those that
/// a long search only passes, it has none.
std::vector<std::set<uint32_t>> rowsUsedBy(Runner& runner, const Input& input);

/// How one input chooses a row: as a subscript, or with the value of a column.
struct Link {
  SlotAt at;
  size_t dimension = 0;
  const TableColumn* column = nullptr;
  int64_t offset = 0;  ///< Added to a number. For text, the cell's place in the input, or minus
                       ///< the input's place in the cell.
};

/// An input that uses one row, with the links that move it to others.
class RowLookup {
 public:
  /// Tries each input that the table's readers depend on.
  RowLookup(Runner& runner, size_t table, Input input, uint32_t row);

  /// Nothing if no link leads there. With a `column`, the inputs that were at that cell's value
  /// follow it too.
  std::optional<Input> inputFor(uint32_t row, const TableColumn* column = nullptr) const;
  /// The earlier row that has all this one's keys.
  std::optional<uint32_t> twinOf(uint32_t row) const;

 private:
  std::vector<Link> linksOf(SlotAt at, size_t dimension) const;
  bool follow(const Link& link, uint32_t row, Input& input) const;
  void findKeys(Runner& runner, size_t dimension, std::span<const SlotAt> slots);
  std::optional<int64_t> unitsOf(const TableColumn& column, uint32_t row, const Slot& slot) const;

  const Context* context_;
  size_t index_;
  const ConstantTable* table_;
  Input input_;
  uint32_t row_;
  std::vector<Link> keys_;
  std::vector<Link> edges_;
};

}  // namespace cobeq::search
