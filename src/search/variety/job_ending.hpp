// Gives a batch job the last records with which it ends well, such as a trailer that adds up.
#pragma once

#include <map>

#include "schedule/pool.hpp"

namespace cobeq::search {

class JobEnding {
 public:
  /// Learns from the pool's run that ends best.
  JobEnding(Runner& runner, const Pool& pool);

  /// Nothing if it ends well already, or if its duties do not let it.
  std::optional<Input> of(Runner& runner, const Input& input, std::span<const Duty> duties) const;

 private:
  std::optional<Input> ledToEnd(Runner& runner, Input input, std::span<const Duty> duties) const;

  std::optional<Input> guide_;
  std::map<program::InstructionId, bool> outcomes_;  ///< Of the guide's tests outside any loop.
};

}  // namespace cobeq::search
