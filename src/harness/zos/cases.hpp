// A suite's trials, and why a batch job cannot run some of them.
#pragma once

#include <string>
#include <vector>

#include "cobeq/harness/zos.hpp"
#include "staging/trial.hpp"
#include "zos/plan.hpp"

namespace cobeq::harness::zos {

struct Case : Trial {
  std::string id;
  std::string hash;
  bool stopsRun = false;  ///< The driver's step ends with it, by STOP RUN.
};

/// A suite with all that is needed to stage and judge its fixtures.
struct Bench : Setting {
  explicit Bench(const Subject& subject);

  /// Where bytes of a region are in the image, if an area has them all.
  std::optional<uint32_t> placeOf(program::RegionId region, uint32_t offset, size_t size) const;

  const Subject& subject;
  const storage::CodePage& codePage;
  Plan plan;
  std::vector<analysis::Assignment> common;  ///< What every fixture starts from.
  std::vector<Case> cases;                   ///< One for each of the suite's fixtures.
};

/// The return code that the job's step has if the program stops the run with this answer.
int stepCodeOf(const formats::Object& expect);

/// What of a fixture's answer the driver cannot see, which is known before it runs.
struct BlindSpot {
  std::string key;   ///< `$display`, `$written.REPORT`.
  std::string text;  ///< What is not compared, and why.
  /// It holds results that nothing else shows, so the fixture cannot pass without it.
  bool isEssential = false;
};

std::vector<BlindSpot> blindSpotsOf(const Bench& bench, const Case& one);

}  // namespace cobeq::harness::zos
