// Shortcuts, recalled instructions and snapshots must leave just what a plain run leaves.
#include <gtest/gtest.h>

#include "cobeq/analysis/edit.hpp"
#include "random_calls.hpp"

namespace cobeq::search {
namespace {

constexpr uint32_t programs = 60;

/// For each call: its path, its hazards and its answer.
std::vector<std::vector<uint64_t>> recordOf(machine::Machine& machine, const Sequence& sequence) {
  std::vector<std::vector<uint64_t>> calls;
  std::vector<program::InstructionId> path;
  run(machine, sequence, {.path = &path}, [&](const Ended& ended) {
    std::vector<uint64_t>& record = calls.emplace_back();
    for (const program::InstructionId id : std::exchange(path, {})) record.push_back(id.index);
    for (const machine::Note& note : ended.outcome.notes)
      record.push_back(static_cast<uint64_t>(note.hazard));
    record.push_back(machine.digest());
  });
  return calls;
}

TEST(FastPaths, GiveWhatTheGeneralOperationsGive) {
  size_t steps = 0;
  for (uint32_t seed = 1; seed <= programs; ++seed) {
    const std::string text = RandomProgram(seed).text();
    SCOPED_TRACE(text);
    const analysis::Decision decision = decisionOf(text, seed);
    // A machine takes no shortcut in a copy of the program until it is told what is edited.
    const program::Program copy = analysis::editableCopy(*decision.program);
    machine::Machine general(decision, copy);
    machine::Machine fast(decision);
    std::mt19937 random(seed);
    for (int count = 0; count < 30; ++count) {
      const Sequence sequence(decision, random, count % 2 == 0);
      const auto expected = recordOf(general, sequence);
      ASSERT_EQ(recordOf(fast, sequence), expected);
      ASSERT_EQ(recordOf(fast, sequence), expected) << "once it has been recalled";
      steps += expected.front().size();
    }
  }
  EXPECT_GT(steps, 10'000U);
}

TEST(Snapshots, ARestoredRunEndsAsItDidAndAsAPlainRunDoes) {
  size_t pauses = 0;
  for (uint32_t seed = 1; seed <= programs; ++seed) {
    const std::string text = RandomProgram(seed).text();
    SCOPED_TRACE(text);
    const analysis::Decision decision = decisionOf(text, seed);
    machine::Machine machine(decision);
    std::mt19937 random(seed);
    const Fields input = randomInput(decision, random, true);
    const auto load = [&] {
      machine.reset();
      for (size_t at = 0; at < input.size(); ++at)
        machine.put(decision.interface.inputs[at].region, decision.interface.inputs[at].offset,
                    input[at]);
    };
    load();
    const uint64_t steps = machine.run({.stepLimit = stepLimit}).steps;
    const uint64_t digest = machine.digest();
    load();
    machine.start({.stepLimit = stepLimit});
    for (uint64_t pause = 0; pause < steps && machine.runTo(pause); pause += 1 + steps / 8) {
      ++pauses;
      machine.save();
      for (int forks = 0; forks < 2; ++forks) {
        ASSERT_EQ(machine.finish({.stepLimit = stepLimit}).steps, steps);
        ASSERT_EQ(machine.digest(), digest);
        machine.restore();
        ASSERT_EQ(machine.outcome().steps, pause);
      }
    }
  }
  EXPECT_GT(pauses, 200U);
}

}  // namespace
}  // namespace cobeq::search
