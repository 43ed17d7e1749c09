// Runs a built program on a batch of inputs, through the two files that the driver reads and
// writes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "gnucobol/areas.hpp"
#include "gnucobol/compile/build.hpp"
#include "gnucobol/compile/probes.hpp"

namespace cobeq::harness::gnucobol {

struct Call {
  std::vector<analysis::Assignment> assignments;
  std::string clock;  ///< As COB_CURRENT_DATE takes it; empty for the real one.
  analysis::Staged staged;
};

/// Those of `$before`, then the one that is observed. That one has the files, which outlive a call.
using Input = std::vector<Call>;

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
  Misfit,   ///< Area `returnCode` was compiled to another size, which `message` gives.
};

/// The rest is only there if the program `hasAnswered`.
struct Observation {
  Ending ending = Ending::Aborted;
  int32_t returnCode = 0;
  std::string message;
  std::vector<storage::ByteView> before;  ///< Each area, with the inputs in it.
  std::vector<storage::ByteView> after;
  analysis::Observed effects;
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
  std::span<const Input* const> inputs;
};

/// Calls `observe` for each input in turn. An Observation's views last only for that call.
void run(const Batch& batch, const std::function<void(size_t, const Observation&)>& observe);

}  // namespace cobeq::harness::gnucobol
