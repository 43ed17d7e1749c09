// From `given` to `expect`: the contract's JSON on either side of a run.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/formats/reasons.hpp"
#include "cobeq/formats/value.hpp"
#include "cobeq/machine/machine.hpp"

namespace cobeq::machine {

/// Resets the machine, runs the calls of `$before` with the options `earlier`, and puts `given` in.
/// Returns what is wrong with it, if anything. `script` gets the earlier calls.
std::optional<std::string> loadGiven(Machine& machine, const formats::Object& given,
                                     const RunOptions& earlier = {},
                                     analysis::Script* script = nullptr);

/// `2024-02-29T23:59:58.12`, from the clock's digits in ASCII.
std::string clockText(std::string_view digits);

struct Answer {
  formats::Object expect;
  std::vector<std::string> unset;  ///< Outputs that hold bytes that nothing has set.
};

/// Of a run whose outcome `hasAnswer`.
Answer answerOf(const Machine& machine);

/// Runs `given`, and says what the tables have answered; else why it has no answer.
std::variant<analysis::Script, std::string> scriptOf(Machine& machine,
                                                     const formats::Object& given);

/// Whether the answer of the run that the machine holds is another when queries give their rows in
/// another order that they allow. `rerun` runs the same input with those options. The machine then
/// holds some other run, unless no query has left an order open.
bool dependsOnRowOrder(Machine& machine, const std::function<void(const RunOptions&)>& rerun);
inline constexpr std::string_view orderOfRowsDecides =
    "the answer depends on the order of rows that no ORDER BY tells apart";

/// `FILE:LINE`, with the file's name alone.
std::string placeOf(const program::Program& program, program::InstructionId instruction);
/// `COMPUTE at FEES.cbl:12 divides by zero`.
std::string describe(const program::Program& program, const Note& note);
/// Why a run has no answer.
formats::Stop stopOf(const program::Program& program, const Outcome& outcome);
std::string whyNoAnswer(const program::Program& program, const Outcome& outcome);

}  // namespace cobeq::machine
