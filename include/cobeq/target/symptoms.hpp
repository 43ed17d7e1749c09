// What a failure looks like from outside, and failures grouped by that alone.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/decimal.hpp"
#include "cobeq/formats/evidence.hpp"

namespace cobeq::target {

/// With `n` for each number. `DAY1-PAY` and `DAY2-PAY` mostly share their code, as rows of a list
/// do.
std::string withoutNumbers(std::string_view key);

/// An output that differs, `withoutNumbers`; or the kind of fault, if there are none.
struct Symptom {
  std::string output;
  bool isSlight = false;  ///< It is off by as little as a rounding can make.
  bool isAmount = false;

  auto operator<=>(const Symptom&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Sorted, and each once. None for a result that has not failed.
std::vector<Symptom> symptomsOf(const formats::FixtureResult& result);

/// Whether each value that differs is the one that `other` has.
bool answeredAs(const formats::FixtureResult& result, const formats::Object& other,
                const formats::Suite& suite);
std::string hintOfSuperseded(std::string_view reviewer, std::string_view rule,
                             std::string_view date, std::string_view reason);

/// Whether the value that `provenance` explains is among the differences.
bool differsIn(const formats::FixtureResult& result, const formats::Provenance& provenance);

/// Makes the cause's `largest` cover the amounts that differ in `result`.
void addAmounts(const formats::FixtureResult& result, formats::Cause& cause);

/// A cause that `fixture` shows, with no condition and no count.
formats::Cause causeShownBy(const formats::Fixture& fixture, const formats::FixtureResult& result,
                            const formats::Suite& suite);

struct Failure {
  const formats::Fixture* fixture = nullptr;
  const formats::FixtureResult* result = nullptr;
  uint64_t weight = 1;  ///< The failures that it stands for.
};

/// The failed fixtures of `evidence`, in the suite's order.
std::vector<Failure> failuresOf(const formats::Suite& suite, const formats::Evidence& evidence);

/// By the outputs that differ and the statements that set them. No target is asked.
std::vector<formats::Cause> groupFailures(std::span<const Failure> failures,
                                          const formats::Suite& suite);

/// Puts the worst first.
void sortCauses(std::vector<formats::Cause>& causes);
/// Likewise, and numbers them after `letter`.
void rankCauses(std::vector<formats::Cause>& causes, char letter);

}  // namespace cobeq::target
