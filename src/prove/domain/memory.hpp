// Storage in all runs at once. Each address holds a byte of some content, and the value of a range
// is worked out only when it is read, for the way in which it is read.
#pragma once

#include <array>
#include <map>
#include <unordered_map>
#include <variant>

#include "domain/facts.hpp"
#include "domain/layout.hpp"

namespace cobeq::prove {

using Pieces = std::vector<Piece>;

/// A way to read bytes. The default layout is unsigned digits, one to a byte.
struct View {
  Aspect aspect = Aspect::Text;
  storage::Usage usage = storage::Usage::Display;
  uint8_t digits = 0;  ///< 0 where the size says it all.
  bool isSigned = false;
  storage::SignPosition sign = storage::SignPosition::Trailing;
  bool littleEndian = false;

  View as(Aspect other) const { return {other, usage, digits, isSigned, sign, littleEndian}; }
  bool isPlain() const { return usage == storage::Usage::Display && digits == 0; }
  uint32_t code() const;
  bool operator==(const View&) const = default;
};

/// The units of a Numeric format.
View viewOf(const storage::Format& format);
/// All that `size` bytes can be, if they are valid.
ValueSet validValues(View view, uint32_t size);
/// What a compiler makes of invalid digits is not known, and can be far outside the PICTURE.
ValueSet invalidValues(View view, uint32_t size);

inline constexpr uint32_t longestText = 133;   ///< That is read as one value.
inline constexpr uint32_t longestDigits = 38;  ///< Likewise.

/// A subscript, count or start that is not known: it adds index * stride to an address.
struct Dimension {
  NodeId index;
  int64_t low = 0;  ///< The rows that it can select in its table.
  int64_t high = 0;
  uint32_t stride = 0;
  bool mayLeave = false;  ///< It can also be outside the table.
};

struct WordsHash {
  size_t operator()(const std::array<uint32_t, 4>& words) const {
    size_t hash = 0;
    for (const uint32_t word : words) hash = (hash ^ word ^ (hash >> 32)) * 0x9E3779B97F4A7C15U;
    return hash;
  }
};

/// Storage with what is known there.
struct Snapshot {
  Tree memory;
  Tree facts;
};

class Memory {
 public:
  Memory(const program::Program& program, const Layout& layout, Nodes& nodes, Facts& facts,
         Budget& budget);

  Memory(const Memory& base, Nodes& nodes, Facts& facts, Budget& budget);

  /// When the decision starts. The bytes that are followed have their VALUE on a first call.
  Tree initial(bool isFirstCall);
  /// Nothing is known but the constants.
  Tree unknown();
  /// Gives a region its VALUEs again.
  void restore(Tree& memory, program::RegionId region);
  void forget(Tree& memory, Extent extent);
  void write(Tree& memory, uint32_t address, const Pieces& pieces);
  Pieces read(Tree memory, uint32_t address, uint32_t size);
  /// Makes `memory` the same as `from` there.
  void copy(Tree& memory, Tree from, Extent extent);
  /// `a` where `selector` is true, else `b`.
  Tree merge(NodeId selector, Snapshot a, Snapshot b);

  /// `bytes` outlive the analysis, and repeat to fill the size.
  Piece literal(storage::ByteView bytes, uint32_t size);
  Piece unknownBytes(uint32_t size);
  /// Unknown bytes that no premise takes for valid digits.
  Piece unknownText(uint32_t size);
  /// Unknown bytes that follow from what the key names, and so are the same for the same key.
  Piece derived(std::vector<int64_t> key, uint32_t size);
  NodeId derivedNumber(std::vector<int64_t> key, const ValueSet& values);
  /// Holds `units` if `valid`, and else any bytes.
  Piece number(View view, uint32_t size, NodeId units, NodeId valid, bool mayBeMinusZero = false);
  /// The row that the dimensions select, where `address` is that of index 0 in each.
  Piece row(Tree memory, int64_t address, uint32_t size, const std::vector<Dimension>& dimensions);

  /// Units are those that the bytes hold if they are valid.
  NodeId look(const Pieces& pieces, View view);
  /// Whether they are surely the digits of numbers that were stored as such.
  bool areStoredDigits(const Pieces& pieces) const;

  /// A truth that implies that the two hold the same bytes there.
  NodeId areSame(Snapshot a, Snapshot b, Extent extent);

  /// Unknown bytes that stand for what a loop changes, each at its own address.
  struct Havoc {
    ContentId content;
    uint32_t source = 0;
  };
  Havoc havoc();
  void apply(Tree& memory, Havoc havoc, Extent extent);
  /// Says what one view of the havoc's bytes is, before anything has read it.
  void define(Havoc havoc, Extent extent, View view, NodeId node);
  /// Where `after` differs from `before`, but for where `before` has the havoc.
  std::vector<Extent> changes(Tree before, Tree after, Havoc havoc);

 private:
  struct Unknown {
    bool isText = false;
  };
  struct Literal {
    storage::ByteView bytes;
  };
  struct Stored {
    View view;
    uint32_t size = 0;
    NodeId units;
    NodeId valid;
    bool mayBeMinusZero = false;
  };
  struct Joined {
    Pieces pieces;
  };
  struct Merged {
    NodeId selector;
    Snapshot a;
    Snapshot b;
  };
  struct Row {
    Tree memory;
    int64_t address = 0;
    std::vector<Dimension> dimensions;
  };
  using Content = std::variant<Unknown, Literal, Stored, Joined, Merged, Row>;

  /// An address holds the content's byte at that address plus `shift`, modulo 2^32.
  struct Source {
    ContentId content;
    uint32_t shift = 0;
  };

  ContentId add(Content content);
  uint32_t sourceOf(ContentId content, uint32_t shift);
  void putValues(Tree& memory, program::RegionId region, Start first, Start last);

  NodeId look(Piece piece, View view);
  NodeId lookAtUnknown(Piece piece, View view);
  NodeId lookAtBytes(Piece piece, storage::ByteView bytes, View view);
  NodeId lookAtStored(Piece piece, const Stored& stored, View view);
  NodeId lookAtJoined(Piece piece, const Pieces& pieces, View view);
  NodeId lookAtMerged(Piece piece, const Merged& merged, View view);
  NodeId lookAtRow(Piece piece, const Row& row, View view, size_t dimension, int64_t address);
  bool holdsText(Piece piece) const;
  NodeId textOfDigits(NodeId units, uint32_t size);

  bool appendLiteral(Piece piece, storage::Bytes& bytes) const;

  struct Operand {
    Pieces pieces;
    Tree facts;
  };
  NodeId areSame(const Pieces& a, Tree factsOfA, const Pieces& b, Tree factsOfB);
  NodeId arePartsSame(const Operand& a, const Operand& b, View view);
  const Stored* wholeNumber(Piece piece) const;
  const Merged* recentMerge(Piece piece) const;

  const program::Program& program_;
  const Layout& layout_;

  Nodes& nodes_;
  Facts& facts_;
  Budget& budget_;
  RangeTrees trees_;
  Tree constants_;
  Layered<Content> contents_;
  Layered<Source> sources_;  ///< The first stands for none.
  LayeredMap<std::map<std::vector<int64_t>, ContentId>> composites_;
  LayeredMap<std::unordered_map<std::array<uint32_t, 4>, NodeId, WordsHash>> seen_;
  int depth_ = 0;
};

/// The bytes from `offset`, `size` of them.
Pieces partOf(const Pieces& pieces, uint32_t offset, uint32_t size);
uint32_t sizeOf(const Pieces& pieces);

}  // namespace cobeq::prove
