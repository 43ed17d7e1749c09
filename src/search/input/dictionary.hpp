// The literals that a program tests its data against, as values for the search to try.
#pragma once

#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::search {

struct Dictionary {
  template <class Value>
  struct Entry {
    program::InstructionId at;
    Value value;
  };

  explicit Dictionary(const analysis::Decision& decision);

  /// Each in the order of the instructions.
  std::vector<Entry<Decimal>> numbers;
  std::vector<Entry<storage::Bytes>> texts;
  std::vector<storage::Bytes> delimiters;  ///< Of UNSTRING.
};

}  // namespace cobeq::search
