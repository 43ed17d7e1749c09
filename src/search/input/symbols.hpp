// The variables of one input as terms, each made when a run first reads it.
#pragma once

#include <unordered_map>

#include "input/space.hpp"

namespace cobeq::search {

class Symbols {
 public:
  explicit Symbols(const Space& space) : space_(space) {}

  solver::Terms terms;

  void clear();
  /// Numbers the slot's variables, and returns the first number. Nothing if they were declared
  /// with other values, as for a fault that changes an input.
  std::optional<uint32_t> declare(SlotAt at, std::span<const int64_t> values);
  machine::Tracked operator[](uint32_t number);
  Key keyOf(solver::VariableId variable) const { return keys_[variable]; }
  /// The slots that a term may depend on.
  std::vector<SlotAt> slotsOf(const solver::Groups& groups) const;

 private:
  struct Entry {
    Key key;
    int64_t value = 0;
    solver::TermId term;
    uint32_t group = UINT32_MAX;  ///< Kept by the first of its slot.
  };

  const Space& space_;
  std::unordered_map<uint64_t, uint32_t> firsts_;
  std::vector<Entry> entries_;
  Store<solver::VariableId, Key> keys_;
  std::vector<SlotAt> groups_;
};

}  // namespace cobeq::search
