// Seeded sequences of calls for the random programs.
#pragma once

#include <functional>
#include <numeric>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/front/program/build.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/machine.hpp"
#include "random_program.hpp"
#include "random_world.hpp"

namespace cobeq::search {

inline analysis::Decision decisionOf(const std::string& text, uint32_t seed) {
  const program::Bundle bundle =
      program::readBundleText("MAIN.cbl", text, {.format = source::Format::Free});
  formats::DecisionConfiguration configuration;
  if (seed % 8 == 7) configuration.paragraph = formats::Placed{"P0"};
  Diagnostics warnings;
  return analysis::analyse(
      program::buildProgram(bundle, 0,
                            seed % 3 == 0 ? storage::gnuCobolDialect() : storage::ibmDialect()),
      configuration, warnings);
}

/// Of `FIRST:COUNT`.
inline std::vector<uint32_t> seedsOf(const std::string& range) {
  std::vector<uint32_t> seeds(std::stoul(range.substr(range.find(':') + 1)));
  std::iota(seeds.begin(), seeds.end(), std::stoul(range));
  return seeds;
}

inline constexpr uint64_t stepLimit = 4000;

using Fields = std::vector<storage::Bytes>;

inline Fields randomInput(const analysis::Decision& decision, std::mt19937& random, bool allValid) {
  const storage::Dialect& dialect = decision.program->dialect();
  Fields input;
  for (const analysis::Field& field : decision.interface.inputs) {
    const storage::Format& format = decision.program->formats[field.format];
    storage::Bytes& bytes = input.emplace_back(field.size, '\0');
    const std::string_view alphabet = format.isNumeric() ? " 1Z*" : "YN12AB 0";
    for (char& byte : bytes)
      byte = static_cast<char>(dialect.codePage.of(alphabet[random() % alphabet.size()]));
    if (field.reference == "EIBCALEN") {
      const program::RegionId commarea = decision.interface.commarea;
      storage::encodeNumber(format, dialect,
                            commarea ? decision.program->regions[commarea].size : 0, bytes);
      continue;
    }
    if (!format.isNumeric() || (!allValid && random() % 4 == 0)) continue;
    const storage::UnitRange range = storage::pictureRange(format);
    const Integer any = range.low + random() % (range.high - range.low + 1).toInt64();
    storage::encodeNumber(format, dialect, random() % 2 == 0 ? any : any % 4, bytes);
  }
  return input;
}

struct Call {
  Fields input;
  program::InstructionId entry;  ///< None for the decision's own.
};

/// Calls of one program in one storage. Half of them repeat the one before, as counters need.
struct Sequence {
  Sequence(const analysis::Decision& decision, std::mt19937& random, bool allValid)
      : seed(random()) {
    const std::vector<program::Entry>& entries = decision.program->mainUnit().entries;
    for (uint32_t length = 1 + random() % (random() % 2 == 0 ? 2 : 8); length > 0; --length) {
      const bool repeats = !calls.empty() && random() % 2 == 0;
      Call call{repeats ? calls.back().input : randomInput(decision, random, allValid)};
      if (entries.size() > 1 && !decision.first && random() % 4 == 0)
        call.entry = entries.back().start;
      calls.push_back(std::move(call));
    }
  }

  uint32_t seed;  ///< Of the replies.
  std::vector<Call> calls;
};

inline bool usesBadDigits(const machine::Outcome& outcome) {
  return std::ranges::any_of(outcome.notes, [](const machine::Note& note) {
    return note.hazard == machine::Hazard::InvalidDigits ||
           note.hazard == machine::Hazard::UnsetStorage;
  });
}
struct Ended {
  const Call& call;
  const machine::Outcome& outcome;
  bool isValid = true;  ///< No call so far has used invalid digits.
  bool isFirst = true;
  bool hasAsked = false;
};

/// Goes on for as long as the program can be called again.
inline void run(machine::Machine& machine, const Sequence& sequence, machine::RunOptions options,
                const std::function<void(const Ended&)>& see) {
  const std::vector<analysis::Field>& fields = machine.decision().interface.inputs;
  RandomWorld world(sequence.seed);
  machine.reset();
  machine.connect(world);
  options.stepLimit = stepLimit;
  bool isValid = true;
  for (const Call& call : sequence.calls) {
    for (size_t at = 0; at < fields.size(); ++at)
      machine.put(fields[at].region, fields[at].offset, call.input[at]);
    options.start = call.entry;
    const machine::Outcome& outcome = machine.run(options);
    isValid = isValid && !usesBadDigits(outcome);
    see({call, outcome, isValid, &call == sequence.calls.data(),
         std::exchange(world.requests, 0) > 0});
    if (outcome.ending != machine::Ending::Finished || outcome.endsRunUnit) return;
    machine.callAgain();
  }
}

}  // namespace cobeq::search
