// PostgreSQL as the independent witness of what a decision's tables answer.
#pragma once

#include <future>

#include "cobeq/harness/gnucobol.hpp"
#include "postgres/hearing.hpp"
#include "staging/trial.hpp"

namespace cobeq::harness::postgres {

/// Of a trial that has its script, and still has the fixture's own replies.
Deposition depositionOf(const Trial& trial, const gnucobol::ScriptSource& scripts);

class Witness {
 public:
  /// The server starts meanwhile. The decision outlives it.
  explicit Witness(const analysis::Decision& decision);

  /// One for each. A deposition without a script is of a fixture that has not run.
  std::vector<Testimony> hearAll(std::span<const Deposition> depositions, size_t threads);
  /// For the evidence: what it has confirmed, and what rests on the model alone.
  std::vector<std::string> notesOn(std::span<const Testimony> testimonies) const;

 private:
  void start();

  const analysis::Decision& decision_;
  std::optional<Server> server_;
  std::vector<std::unique_ptr<Session>> sessions_;
  int version_ = 0;
  std::string absence_;  ///< Why there is no session.
  std::shared_future<void> started_;
};

}  // namespace cobeq::harness::postgres
