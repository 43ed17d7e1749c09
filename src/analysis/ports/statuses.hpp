// Where a request's status goes in the program, and which statuses the program names there.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "cobeq/analysis/ports.hpp"

namespace cobeq::analysis {

class NamedStatuses {
 public:
  NamedStatuses(const program::Program& program,
                const Store<program::InstructionId, bool>& reached);

  /// Fills the port's `statuses`.
  void addTo(Port& port);
  bool isCompared(program::PlaceId place) { return !mentionsOf(place).empty(); }
  std::set<int64_t> numbersComparedWith(program::PlaceId place);

 private:
  /// A literal that some bytes of a status are compared with.
  struct Mention {
    program::ExprId literal;
    uint32_t offset = 0;
    uint32_t size = 0;
  };

  const std::vector<Mention>& mentionsOf(program::PlaceId status);
  bool names(const Mention& mention, program::Facet facet, const program::Status& status) const;

  const program::Program& program_;
  std::multimap<program::RegionId, std::pair<program::PlaceId, program::PlaceId>> moves_;
  std::multimap<program::RegionId, std::pair<program::PlaceId, program::ExprId>> comparisons_;
  std::map<std::pair<program::RegionId, uint32_t>, std::vector<Mention>> mentions_;
};

/// Those of the request that tell one status from another, and its file's FILE STATUS.
std::vector<program::StatusPlace> statusPlacesOf(const program::Program& program,
                                                 const program::Request& request);

}  // namespace cobeq::analysis
