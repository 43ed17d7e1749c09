// Which instructions read what another one writes, whatever the order in which they run.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "input/usage.hpp"

namespace cobeq::search {

class Readers {
 public:
  explicit Readers(const analysis::Decision& decision);

  void addThoseOf(program::InstructionId writer, std::set<program::InstructionId>& readers) const;

 private:
  const program::Program& program_;
  std::map<program::RegionId, std::vector<std::pair<Span, program::InstructionId>>> reads_;
};

}  // namespace cobeq::search
