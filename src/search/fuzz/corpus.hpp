// The inputs that further ones are made from: those that do what few have done so far.
#pragma once

#include <unordered_map>

#include "cases/values.hpp"

namespace cobeq::search {

struct Parent {
  Case input;
  CaseRun run;
};

/// Its memory does not grow with the inputs.
class Corpus {
 public:
  explicit Corpus(Dice& dice) : dice_(dice), counts_(size_t{1} << 20) {}

  bool isEmpty() const { return entries_.empty(); }
  /// Counts the run's rules, pairs of rules and codes, and the sizes of what it computes. Keeps the
  /// input if one of those is rare, and it `canBeParent`.
  void add(const Case& input, const CaseRun& run, bool canBeParent);
  /// Mostly one whose rarest feature is still rare.
  const Parent& pick();

 private:
  struct Entry {
    Parent parent;
    uint32_t rarest = 0;
    uint32_t uses = 0;
  };

  void noteRecords(const Case& input, const CaseRun& run);
  uint64_t commonnessOf(const Entry& entry) const { return counts_[entry.rarest] + entry.uses / 2; }

  Dice& dice_;
  std::vector<uint16_t> counts_;  ///< By a hash of the feature.
  std::vector<Entry> entries_;
  /// For each calculation, the inputs with its least and its greatest result. Caps and floors lie
  /// toward those.
  struct Record {
    int64_t value = 0;
    std::shared_ptr<const Parent> holder;
  };
  std::unordered_map<uint32_t, size_t> recordsOfSite_;
  std::vector<Record> records_;
  size_t bytes_ = 0;
  std::vector<uint32_t> atoms_;
  std::vector<uint32_t> features_;
};

}  // namespace cobeq::search
