// Where a request's status goes in the program, and which statuses the program names there.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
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

/// Whether the program can read the place after the request.
using IsRead = std::function<bool(const program::Request&, program::PlaceId)>;

/// Adds to the port's `statuses` those whose details the program can tell apart.
void addDetailedStatuses(const program::Program& program, NamedStatuses& named,
                         const IsRead& isRead, Port& port);

/// False unless the key of a reply names a detail, which the status then gets.
bool readDetail(const Port& port, const std::string& key, const formats::Value& value,
                const std::string& path, program::Status& status);
/// Adds the keys for the details in which the status differs from the port's first of that name.
void addDetails(const Port& port, const program::Status& status, formats::Object& reply);

}  // namespace cobeq::analysis
