// Changes to the model that make it answer as the target does: another rounding, or a test that
// goes the other way.
#pragma once

#include "causes/experiments.hpp"

namespace cobeq::search {

struct Rounding {
  enum class Mode : uint8_t { Cut, HalfUp, HalfEven, HalfDown, Up, ExactSteps };
  /// The one calculation, all with the same receiver, or all that round as it does.
  enum class Scope : uint8_t { Statement, Receiver, Program };

  program::InstructionId at;
  Mode mode = Mode::Cut;
  Scope scope = Scope::Statement;
  size_t support = 0;        ///< The different answers of the target that it gives.
  std::vector<Mode> rivals;  ///< Those that no experiment has told from it.
};

/// Those that give the target's answer to this failure.
std::vector<Rounding> roundingsOf(Experiments& experiments, const Observation& failure);
bool isInScope(const CaseRunner& runner, const Rounding& rounding, program::InstructionId at);
bool changesAnswer(Experiments& experiments, const Rounding& rounding, const Case& input);
bool reproduces(Experiments& experiments, const Rounding& rounding, const Observation& failure);
/// One of its rivals gives another answer than it does.
bool partsRivals(Experiments& experiments, const Rounding& rounding, const Case& input);
/// The one that no pass contradicts and most failures bear out, if enough do.
std::optional<Rounding> bestRounding(Experiments& experiments, std::vector<Rounding> candidates);
std::string hintOf(const CaseRunner& runner, const Rounding& rounding);

/// A test, with all that have the same words.
struct Turn {
  program::InstructionId at;
  bool holds = false;  ///< In the model.
  QuantityId outcome;  ///< None for the test of a loop.
  size_t support = 0;
  std::vector<analysis::RuleId> fires;  ///< With the test turned, for the first failure.
};

bool changesAnswer(Experiments& experiments, const Turn& turn, const Case& input);
bool reproduces(Experiments& experiments, const Turn& turn, const Observation& failure);
/// The test whose other outcome gives the target's answer to the first of these failures, and to
/// most of the others.
std::optional<Turn> turnOf(Experiments& experiments, const Observations& failures);

}  // namespace cobeq::search
