// How a decision uses storage: which items it names, which bytes it looks at and does not merely
// copy, and through which other records it sees the same bytes.
#pragma once

#include <cstdint>
#include <set>
#include <tuple>
#include <vector>

#include "flow/footprints.hpp"

namespace cobeq::analysis {

enum class Link : uint8_t {
  Shared = 1,      ///< An argument and its parameter, or a record and what it is based on.
  CopiedTo = 2,    ///< A MOVE of the bytes as they are.
  CopiedFrom = 4,  ///< The same, seen from its receiver.
};

constexpr Link operator|(Link a, Link b) {
  return static_cast<Link>(static_cast<uint8_t>(a) | static_cast<uint8_t>(b));
}

/// Where some of a range's bytes turn up.
struct Image {
  ByteRange range;
  uint32_t origin = 0;    ///< The offset of the first of them in the region that was asked about.
  bool isOneRow = false;  ///< They came through a subscript, so other rows turn up there too.
  bool isTextField = false;  ///< A MOVE names them as a text field of a larger record.
};

class Usage {
 public:
  /// The most images that are looked for.
  static constexpr size_t imageLimit = 200;

  explicit Usage(Footprints& footprints);

  bool isNamed(program::ItemId item) const { return named_[item]; }
  /// An item that is named lies exactly here, or where these bytes are copied or passed.
  bool isSeenAsItem(const ByteRange& range) const;
  /// Some of the bytes decide something, here or where they are copied or passed, or are copied
  /// into `alsoIn`.
  bool isExamined(const ByteRange& range, Set alsoIn) const;
  /// Some of the bytes are given a value, and not just padded or copied from group to group.
  bool isFilled(const ByteRange& range) const;
  /// The configuration says that the bytes matter.
  void insistOn(program::ItemId item, Set bytes);

  /// Nearest first, starting with the range itself.
  std::vector<Image> imagesOf(const ByteRange& range, Link links) const;

 private:
  struct Overlay {
    Link link = Link::Shared;
    uint32_t offset = 0;
    ByteRange other;
    std::vector<program::Subscript> rows;  ///< Of this side.
    bool isTextField = false;              ///< Of the other side.
  };

  void addOverlay(Link link, const ByteRange& from, const ByteRange& to,
                  const std::vector<program::Subscript>& rows = {}, bool isTextField = false);
  void share(const ByteRange& outer, program::RegionId inner);
  void note(program::InstructionId instruction);
  void noteCall(const program::Call& call, const Callees& callees);
  bool noteCopy(const program::Place& from, const program::Place& to);
  void noteMove(const program::Move& move, program::Accesses& accesses);
  bool isTextField(const program::Place& place) const;
  bool isWholeGroup(program::PlaceId place) const;

  Footprints& footprints_;
  const program::Program& program_;
  Store<program::ItemId, bool> named_;
  std::set<std::pair<uint64_t, uint32_t>> itemShapes_;  ///< First byte and size.
  Set examined_ = 0;
  Set filled_ = 0;
  Store<program::RegionId, std::vector<Overlay>> overlays_;
  std::set<std::tuple<Link, uint64_t, uint64_t, uint32_t, size_t>> knownOverlays_;
};

}  // namespace cobeq::analysis
