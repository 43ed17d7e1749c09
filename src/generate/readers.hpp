// Which instructions read what another one writes, whatever the order in which they run.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "usage.hpp"

namespace cobeq::generate {

class Readers {
 public:
  explicit Readers(const decision::Decision& decision);

  void addThoseOf(program::InstructionId writer, std::set<program::InstructionId>& readers) const;

 private:
  const program::Program& program_;
  std::map<program::RegionId, std::vector<std::pair<Span, program::InstructionId>>> reads_;
};

}  // namespace cobeq::generate
