// What the model says of a fixture at another time than its own, since no job can set the clock.
#pragma once

#include <set>
#include <string>

#include "zos/cases.hpp"

namespace cobeq::harness::zos {

struct Retiming {
  /// The run takes the fixture's path all the time that it can have read the clock.
  bool keepsPath = false;
  formats::Object expect;         ///< At the start, if it does.
  std::set<std::string> moved;    ///< The keys that are not as at the fixture's own time.
  std::set<std::string> ticking;  ///< Those of them that change between the start and the end.
};

/// The times are as FUNCTION CURRENT-DATE gives them. Nothing if one is no time.
std::optional<Retiming> retime(const Bench& bench, const Case& one, std::string_view start,
                               std::string_view end);

/// What is known before the run, from a few times other than the fixture's.
struct ClockForecast {
  bool pathCanChange = false;
  std::set<std::string> moved;
};

ClockForecast forecast(const Bench& bench, const Case& one);

/// `$written.REJECTS.RUN-DATE` for `$written.REJECTS[2].RUN-DATE`.
std::string withoutIndexes(const std::string& key);

}  // namespace cobeq::harness::zos
