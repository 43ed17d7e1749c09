// The conditions under which control gets to a point, as a tree in which a path adds one condition
// to its parent's. Paths that are followed at the same time exclude each other.
#pragma once

#include <cstddef>

#include "cobeq/front/program/ids.hpp"
#include "domain/nodes.hpp"

namespace cobeq::prove {

using PathId = Id<struct PathTag>;

/// At least how much of its parent a path is, if each branch halves: parts / 2^halvings. Paths
/// whose shares come to one are together their parent.
struct Share {
  Integer parts;
  uint32_t halvings = 0;
};

struct Path {
  PathId parent;
  uint32_t depth = 0;
  NodeId condition;
  Share share;
  program::PredicateId test;  ///< The one that was branched on, or the first of several.
  bool outcome = false;
  bool isMerged = false;
};

class Paths {
 public:
  static constexpr PathId root{0};

  Paths(Nodes& nodes, Budget& budget) : nodes_(nodes), budget_(budget) { paths_.add({}); }
  Paths(const Paths& base, Nodes& nodes, Budget& budget)
      : nodes_(nodes), budget_(budget), paths_(&base.paths_) {}

  const Path& operator[](PathId id) const { return paths_[id.index]; }
  /// One of the two sides of a branch on `truth`.
  PathId side(PathId parent, NodeId truth, bool outcome, program::PredicateId test);
  /// One of several ways on, of which `condition` holds for no other.
  PathId alternative(PathId parent, NodeId condition);
  PathId commonAncestor(PathId a, PathId b);

  struct Merged {
    PathId path;
    NodeId cameByFirst;
  };
  Merged merge(PathId a, PathId b);

 private:
  struct Descent;
  PathId add(Path path) { return PathId(paths_.add(std::move(path))); }
  Descent descend(PathId ancestor, PathId path) const;
  NodeId conjunction(const Descent& descent, size_t skipped);

  Nodes& nodes_;
  Budget& budget_;
  Layered<Path> paths_;
};

}  // namespace cobeq::prove
