// The order in which the views of redefined storage are offered as keys: best first.
#pragma once

#include <optional>
#include <vector>

#include "flow/usage.hpp"

namespace cobeq::analysis {

class Views {
 public:
  /// `preferred` items, such as those with an alias, win over any other.
  Views(const program::Program& program, const Usage& usage,
        const std::vector<program::ItemId>& preferred);

  /// A group's children, or a region's records, with each item and those that redefine it sorted.
  const std::vector<program::ItemId>& childrenOf(program::ItemId group);
  std::vector<program::ItemId> recordsOf(program::RegionId region);

  /// Text that is long enough to be taken for a buffer, or a table of single bytes that is never
  /// subscripted. It says nothing of what it holds.
  bool isOpaque(program::ItemId id) const;

 private:
  struct Score {
    uint32_t preferred = 0;
    uint32_t used = 0;        ///< Elementary items that the decision reads or writes through.
    uint32_t usedByName = 0;  ///< Those that it names, as against those that only match a use.
    uint32_t usedNumbers = 0;
    uint32_t usedBinary = 0;  ///< Those that would not be text in another view.
    uint32_t mentions = 0;    ///< Groups and buffers that it names.
    uint32_t named = 0;
    uint64_t usedBytes = 0;
    uint64_t namedBytes = 0;
  };

  Score scoreOf(program::ItemId id);
  void sortViews(std::vector<program::ItemId>::iterator first,
                 std::vector<program::ItemId>::iterator last);

  const program::Program& program_;
  const Usage& usage_;
  Store<program::ItemId, bool> preferred_;
  Store<program::ItemId, std::optional<Score>> scores_;
  Store<program::ItemId, std::vector<program::ItemId>> children_;
};

/// `item` is `group`, or lies in it.
bool isWithin(const program::Program& program, program::ItemId item, program::ItemId group);
/// All of its bytes are characters.
bool isDisplay(const program::Program& program, program::ItemId id);

}  // namespace cobeq::analysis
