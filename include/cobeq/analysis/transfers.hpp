// Which bytes of storage can get their value from which others, in whatever order a program runs.
#pragma once

#include <map>
#include <vector>

#include "cobeq/front/program/program.hpp"

namespace cobeq::analysis {

/// The bytes that a place or an item can stand for: `size` of them, from each of `starts`.
struct Reach {
  program::RegionId region;
  std::vector<uint32_t> starts;
  uint32_t size = 0;
  bool isExact = true;  ///< Else what it stands for lies anywhere among them.
};

Reach reachOf(const program::Program& program, program::PlaceId place);
/// In all rows of its tables.
Reach reachOf(const program::Program& program, program::ItemId item);

class MarkedBytes {
 public:
  /// These two return whether a byte was not marked before.
  bool mark(const Reach& reach);
  /// Each byte of `to` whose counterpart in `from` is marked.
  bool markLike(const Reach& from, const Reach& to);
  bool meets(const Reach& reach) const;

 private:
  std::map<program::RegionId, std::vector<bool>> marks_;
};

class Transfers {
 public:
  enum class Kind : uint8_t {
    Copies,  ///< Whole, in part, or in another form; but no result of arithmetic.
    All,
  };

  Transfers(const program::Program& program, Kind kind);

  /// With all that can get its value from those bytes.
  MarkedBytes onwardFrom(MarkedBytes bytes) const { return spread(std::move(bytes), true); }
  /// With all that can give its value to those bytes.
  MarkedBytes backFrom(MarkedBytes bytes) const { return spread(std::move(bytes), false); }

 private:
  class Finder;
  struct Transfer {
    Reach from;
    Reach to;
    bool isByteForByte = false;
    bool isTerm = false;  ///< Of a sum, which may show its terms though no term shows the sum.
  };

  MarkedBytes spread(MarkedBytes bytes, bool isOnward) const;

  std::vector<Transfer> all_;
};

struct Decision;

/// It changes storage, and neither decides what runs next nor has an effect.
bool onlySetsData(const program::Operation& operation);
/// The return codes, and all that a test or a request reads.
MarkedBytes bytesThatSteer(const Decision& decision);

/// The places whose value `expr` passes on, whole, in part or in another form.
std::vector<program::PlaceId> placesCopiedBy(const program::Program& program, program::ExprId expr);

}  // namespace cobeq::analysis
