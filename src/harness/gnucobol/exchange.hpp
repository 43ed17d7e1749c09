// Runs a built program on a batch of trials, through the two files that the driver reads and
// writes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "gnucobol/areas.hpp"
#include "gnucobol/compile/build.hpp"
#include "gnucobol/compile/probes.hpp"
#include "judging/judge.hpp"

namespace cobeq::harness::gnucobol {

/// In the order of driver.h.
enum class Ending : uint8_t {
  Aborted,  ///< libcob stopped it; `message` is libcob's.
  Returned,
  Stopped,
  Abended,  ///< `message` is the code.
  Refused,  ///< It reached a stub; `message` says which.
  Flooded,
  Hung,
  Crashed,  ///< `message` names the signal.
  Misfit,   ///< Area `code` was compiled to another size, which `message` gives.
};

struct Run {
  Ending ending = Ending::Aborted;
  int32_t code = 0;
  std::string message;
  Observation seen;  ///< This and the probes are only there if the program `hasAnswered`.
  ProbeCounts probes;

  bool hasAnswered() const { return ending >= Ending::Returned && ending <= Ending::Abended; }
};

struct Batch {
  const analysis::Decision& decision;
  const Areas& areas;
  std::span<const Callee> callees;
  std::filesystem::path program;
  std::filesystem::path folder;  ///< A new one, in which it runs.
  uint32_t processorSeconds = 0;
  std::span<const Trial* const> trials;
};

/// Calls `observe` for each trial in turn.
void run(const Batch& batch, const std::function<void(size_t, const Run&)>& observe);

/// The file `requests`, which tells the driver about the decision and gives it the inputs.
std::string driverInputOf(const Batch& batch);

}  // namespace cobeq::harness::gnucobol
