// From the pool's many witnesses to a suite: few inputs, plain ones, and pairs that differ in one.
#pragma once

#include "schedule/search.hpp"

namespace cobeq::search {

/// An input that will be a fixture, and the goals that it is kept for, the chief one first.
struct Choice {
  Input input;
  Grade grade = Grade::Clean;
  std::vector<Duty> duties;
  /// Of a fixture that is kept, or has earlier calls: its bytes, which stand in for `input`. It may
  /// have no duty.
  std::shared_ptr<const Fixed> fixed;
  const formats::Fixture* kept = nullptr;
  std::vector<std::string> keptOutputs;  ///< In place of duties: it shows these left as they came.

  /// Likewise: the pairs of rules, the records or the table's row that it is for.
  Message about;
  analysis::RuleId rule;  ///< That it goes under, if it has no duty.

  bool isOfTable() const {
    return about.kind == Says::RowOfTable || (kept != nullptr && !kept->table.empty());
  }
  bool hasEarlierCalls() const { return fixed && !fixed->earlier.empty(); }
};

/// At most so many, evenly spread.
template <class T>
std::vector<T> spreadOver(const std::vector<T>& all, size_t most) {
  std::vector<T> some(std::min(most, all.size()));
  for (size_t at = 0; at < some.size(); ++at) some[at] = all[at * all.size() / some.size()];
  return some;
}

/// The goals that have a usable witness, and no better goal for the same side.
std::vector<bool> worthServing(const Context& context, const Pool& pool);
/// Each of the `wanted` goals is the duty of one choice, and no choice is without one.
std::vector<Choice> select(const Context& context, Crew& crew, const Pool& pool,
                           std::vector<bool> wanted);

}  // namespace cobeq::search
