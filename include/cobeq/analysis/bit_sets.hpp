// Sets of numbers that share their structure, so that each point of a program can have its own.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace cobeq::analysis {

/// The numbers from `from` to `to - 1`.
struct Span {
  uint64_t from = 0;
  uint64_t to = 0;

  uint64_t size() const { return to - from; }
  bool operator==(const Span&) const = default;
};

/// A handle into one BitSets. 0 is the empty set.
using Set = uint32_t;

/// Each set is a binary tree over the numbers. An operation costs as much as its operands differ,
/// and gives back its first operand if that is the answer.
class BitSets {
 public:
  explicit BitSets(uint64_t universe);

  Set of(Span span) { return build({&span, 1}, 0, height_); }
  /// They are in order, and do not overlap.
  Set ofAll(std::span<const Span> spans) { return build(spans, 0, height_); }
  Set with(Set set, Span span) { return unite(set, of(span)); }
  Set unite(Set a, Set b) { return combine(Operator::Unite, a, b, height_); }
  Set intersect(Set a, Set b) { return combine(Operator::Intersect, a, b, height_); }
  Set subtract(Set a, Set b) { return combine(Operator::Subtract, a, b, height_); }

  bool contains(Set set, uint64_t number) const { return meets(set, {number, number + 1}); }
  bool meets(Set set, Span span) const { return next(set, span) < span.to; }
  bool isSubset(Set a, Set b) const { return isSubset(a, b, height_); }
  /// The first member within `span`, else its end.
  uint64_t next(Set set, Span span) const { return find(set, true, span, 0, height_); }
  /// The longest runs of members within `span`, or of the others, in order.
  std::vector<Span> runs(Set set, Span span, bool ofMembers = true) const;
  /// The tree nodes made so far, as a measure of work and memory.
  size_t nodeCount() const { return nodes_.size(); }

 private:
  enum class Operator : uint8_t { Unite, Intersect, Subtract };
  static constexpr Set full = 1;

  static uint64_t widthAt(int height) { return uint64_t{64} << height; }
  Set lower(Set set) const { return static_cast<Set>(nodes_[set]); }
  Set upper(Set set) const { return static_cast<Set>(nodes_[set] >> 32); }
  uint64_t bits(Set set) const { return set == full ? ~uint64_t{0} : nodes_[set]; }

  Set make(uint64_t node, int height);
  Set build(std::span<const Span> spans, uint64_t start, int height);
  Set combine(Operator how, Set a, Set b, int height);
  Set combineParts(Operator how, Set a, Set b, int height);
  bool isSubset(Set a, Set b, int height) const;
  uint64_t find(Set set, bool member, Span span, uint64_t start, int height) const;

  /// One recent operation. A program does the same to the same long table again and again.
  struct Recalled {
    Operator how = Operator::Unite;
    Set a = 0;
    Set b = 0;
    Set result = 0;
  };

  int height_ = 0;
  std::vector<Recalled> recalled_;
  std::vector<uint64_t> nodes_;  ///< Two handles, or at height 0 the members themselves.
};

}  // namespace cobeq::analysis
