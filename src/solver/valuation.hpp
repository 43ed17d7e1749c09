// The values of terms under inputs that differ in a few variables from the run that made them.
#pragma once

#include <span>
#include <vector>

#include "cobeq/solver/query.hpp"

namespace cobeq::solver {

class Valuation {
 public:
  explicit Valuation(const Terms& terms) : terms_(terms) {}

  const Terms& terms() const { return terms_; }
  /// Goes back to the run's own inputs, and takes in terms made since the last time.
  void reset();
  /// `variable` is a Variable term.
  void set(TermId variable, const Integer& value);
  void undo();
  /// Terms computed or looked at so far: a measure of time that is the same on every machine.
  uint64_t work() const { return work_; }
  void count(uint64_t work) { work_ += work; }
  size_t depth() const { return log_.size(); }
  void undoTo(size_t depth);
  size_t timesChanged(TermId variable) const;
  bool touches(TermId term) const { return (terms_[term].groups & changed_).any(); }

  const Integer& operator[](TermId term);
  /// The first of `truths` that is false.
  TermId firstFalse(std::span<const TermId> truths);
  std::vector<Change> changes() const;
  /// The Variable terms under `roots`, in the order in which a walk meets them.
  std::vector<TermId> variablesOf(std::span<const TermId> roots);

 private:
  struct Step {
    TermId variable;
    Integer value;
    Groups before;
  };
  Integer compute(TermId id);

  const Terms& terms_;
  std::vector<Step> log_;
  Groups changed_;
  std::vector<Integer> memo_;
  std::vector<uint64_t> stamps_;
  uint64_t version_ = 1;
  uint64_t work_ = 0;
};

/// Those of `truths` that share a variable with `groups`, directly or through one another, without
/// repeats. `groups` grows to hold theirs.
std::vector<TermId> related(const Terms& terms, std::span<const TermId> truths, Groups& groups);

}  // namespace cobeq::solver
