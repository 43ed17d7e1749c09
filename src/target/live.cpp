#include "cobeq/target/live.hpp"

namespace cobeq::target {

formats::FixtureResult resultOf(const formats::Fixture& fixture, const Answer& answer,
                                const formats::Suite& suite, const FieldKinds& kinds) {
  formats::FixtureResult result;
  if (const auto* silence = std::get_if<NoAnswer>(&answer)) {
    result.cause = silence->cause;
    result.mishap = silence->mishap;
    if (!silence->wasAsked) result.status = formats::Status::Skipped;
    return result;
  }
  result.differences =
      compareAnswer(fixture.given, fixture.expect, std::get<formats::Object>(answer), kinds,
                    suite.normalisations);
  if (!result.differences.empty()) return result;
  result.status = formats::Status::Passed;
  if (comparesNothing(fixture.expect, suite.normalisations)) {
    result.status = formats::Status::Skipped;
    result.cause = "the normalisations leave nothing to compare";
  }
  return result;
}

}  // namespace cobeq::target
