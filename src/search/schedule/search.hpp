// Rounds of tasks against a frozen pool, in the order of their yield, and proofs for what is left.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "schedule/pool.hpp"

namespace cobeq::search {

/// The threads of one generation, each with its runner.
class Crew {
 public:
  Crew(const Context& context, size_t threads, std::function<void(std::string_view)> progress);

  Runner& first() { return *runners_.front(); }
  void forEach(size_t count, const std::function<void(size_t, Runner&)>& work);
  /// Of all runners, which is the same however the tasks fell to them.
  uint64_t work() const;
  void report(std::string_view line) const { progress_(line); }

 private:
  std::vector<std::unique_ptr<Runner>> runners_;
  std::function<void(std::string_view)> progress_;
};

/// Marks the goals that the prover shows cannot be met. The pool spares it the questions that a run
/// has answered.
void proveImpossible(Context& context, Crew& crew, const std::vector<GoalId>& goals,
                     prove::Depth depth, const Pool* pool = nullptr);
/// Also marks impossible goals, and widens the tolerance of those that cannot be met exactly.
Pool search(Context& context, Crew& crew);

}  // namespace cobeq::search
