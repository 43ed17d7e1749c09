#include "wording.hpp"

#include <fmt/core.h>

#include "cobeq/machine/answer.hpp"
#include "cobeq/versions/comparison.hpp"

namespace cobeq::versions {

formats::Names namesOf(Verdict /*any*/) {
  static constexpr std::array<std::string_view, 3> names{"same", "unknown", "different"};
  return names;
}

formats::Names namesOf(Account /*any*/) {
  static constexpr std::array<std::string_view, 3> names{"shown", "harmless", "unknown"};
  return names;
}

formats::Names namesOf(Confirmation /*any*/) {
  static constexpr std::array<std::string_view, 3> names{"confirmed", "unconfirmed", "refuted"};
  return names;
}

std::string wordsOf(const Pair& pair, const prove::Obstacle& obstacle) {
  using Kind = prove::Obstacle::Kind;
  const size_t side = obstacle.version == prove::Version::Old ? older : newer;
  const std::string place = obstacle.at
                                ? fmt::format(" at {} of the {} version",
                                              machine::placeOf(pair.program(side), obstacle.at),
                                              side == older ? "old" : "new")
                                : "";
  switch (obstacle.kind) {
    case Kind::Differs:
      return "the solver finds that it may differ, but no run has shown that";
    case Kind::Limit:
      return "the proof came to its limit" + place;
    case Kind::Unmodelled:
      return "the proof does not model the statement" + place;
    case Kind::Loop:
      return fmt::format("the loop{} has no bound, and no like in the other version", place);
    case Kind::Ending:
      return fmt::format("one version may abend or have no result{}, where the other goes on",
                         place);
    case Kind::Interface:
      return obstacle.key + " has no like in the other version";
    case Kind::NoInput:
      return "no input meets the assumptions and has a defined result in the old version";
  }
  return {};
}

std::string wordsOf(Harmless harmless) {
  switch (harmless) {
    case Harmless::DoesNothing:
      return "it does nothing";
    case Harmless::IsUnused:
      return "no statement uses its record";
    case Harmless::NeverRuns:
      return "nothing leads to it";
    case Harmless::NeverRunsOnValidData:
      return "it cannot run, for valid data";
    case Harmless::ReachesOnlySameOutputs:
      return "its values reach only outputs that are proved the same";
    case Harmless::NotProved:
      break;
  }
  return {};
}

}  // namespace cobeq::versions
