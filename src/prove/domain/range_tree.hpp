// Maps from ranges of keys to numbers. A change makes a new version that shares the rest with the
// old one, so copying is free, and comparing two versions costs only what differs.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "budget.hpp"
#include "domain/layered.hpp"

namespace cobeq::prove {

/// One version: a number for all of its keys, or a split into two halves.
struct Tree {
  static constexpr uint32_t splitBit = 1U << 31;
  uint32_t code = 0;

  bool isUniform() const { return (code & splitBit) == 0; }
  bool operator==(const Tree&) const = default;
};

class RangeTrees {
 public:
  /// Keys are below `size`, which is a power of two.
  RangeTrees(uint32_t size, Budget& budget) : size_(size), budget_(budget) {}

  RangeTrees(const RangeTrees& base, Budget& budget)
      : size_(base.size_), budget_(budget), splits_(&base.splits_) {}

  uint32_t at(Tree tree, uint32_t key) const {
    for (uint32_t half = size_ / 2; !tree.isUniform(); half /= 2) {
      tree = halfOf(tree, (key & half) != 0);
    }
    return tree.code;
  }

  /// Gives the keys from `begin` to `end - 1` the number.
  Tree assign(Tree tree, uint32_t begin, uint32_t end, uint32_t number) {
    return begin < end ? assign(tree, {0, size_}, {begin, end}, number) : tree;
  }

  /// Calls visitor(begin, end, number) for the runs that make up the range, in order.
  template <class Visitor>
  void visit(Tree tree, uint32_t begin, uint32_t end, const Visitor& visitor) const {
    if (begin < end) visit(tree, {0, size_}, {begin, end}, visitor);
  }

  /// Where the two differ, has 0 if either has, and else what `choose` gives for both numbers.
  template <class Choose>
  Tree combine(Tree a, Tree b, const Choose& choose) {
    if (a == b) return a;
    if (a.code == 0 || b.code == 0) return {};
    if (a.isUniform() && b.isUniform()) return {choose(a.code, b.code)};
    const Tree lower = combine(halfOf(a, false), halfOf(b, false), choose);
    return split(a, lower, combine(halfOf(a, true), halfOf(b, true), choose));
  }

  /// Calls visitor(begin, end, number in `a`) for the runs in which the two differ, in order.
  template <class Visitor>
  void differences(Tree a, Tree b, const Visitor& visitor) {
    differences(a, b, {0, size_}, visitor);
  }

 private:
  struct Span {
    uint32_t begin;
    uint32_t end;

    Span lower() const { return {begin, begin + (end - begin) / 2}; }
    Span upper() const { return {begin + (end - begin) / 2, end}; }
  };

  Tree halfOf(Tree tree, bool upper) const {
    return tree.isUniform() ? tree : splits_[tree.code - Tree::splitBit][upper ? 1 : 0];
  }

  Tree split(Tree like, Tree lower, Tree upper) {
    budget_.spend(1);
    if (lower == upper && lower.isUniform()) return lower;
    if (lower == halfOf(like, false) && upper == halfOf(like, true)) return like;
    return {splits_.add({lower, upper}) + Tree::splitBit};
  }

  Tree assign(Tree tree, Span span, Span wanted, uint32_t number) {
    if (wanted.end <= span.begin || span.end <= wanted.begin) return tree;
    if (wanted.begin <= span.begin && span.end <= wanted.end) return {number};
    const Tree lower = assign(halfOf(tree, false), span.lower(), wanted, number);
    return split(tree, lower, assign(halfOf(tree, true), span.upper(), wanted, number));
  }

  template <class Visitor>
  void visit(Tree tree, Span span, Span wanted, const Visitor& visitor) const {
    if (wanted.end <= span.begin || span.end <= wanted.begin) return;
    if (tree.isUniform()) {
      return visitor(std::max(span.begin, wanted.begin), std::min(span.end, wanted.end), tree.code);
    }
    visit(halfOf(tree, false), span.lower(), wanted, visitor);
    visit(halfOf(tree, true), span.upper(), wanted, visitor);
  }

  template <class Visitor>
  void differences(Tree a, Tree b, Span span, const Visitor& visitor) {
    if (a == b) return;
    budget_.spend(1);
    if (a.isUniform() && b.isUniform()) return visitor(span.begin, span.end, a.code);
    differences(halfOf(a, false), halfOf(b, false), span.lower(), visitor);
    differences(halfOf(a, true), halfOf(b, true), span.upper(), visitor);
  }

  uint32_t size_;
  Budget& budget_;
  Layered<std::array<Tree, 2>, std::vector<std::array<Tree, 2>>> splits_;
};

}  // namespace cobeq::prove
