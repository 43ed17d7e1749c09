// A limit on the work of one analysis, counted in steps so that results never depend on time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace cobeq::prove {

/// Thrown where an analysis cannot go on soundly. Nothing that it found may then be used.
struct GaveUp {};

class Budget {
 public:
  explicit Budget(uint64_t limit) : limit_(limit) {}

  void spend(uint64_t steps) {
    spent_ += steps;
    if (spent_ > limit_) throw GaveUp{};
  }
  uint64_t spent() const { return spent_; }
  bool isTight() const { return spent_ > limit_ / 2; }

 private:
  uint64_t limit_;
  uint64_t spent_ = 0;
};

}  // namespace cobeq::prove
