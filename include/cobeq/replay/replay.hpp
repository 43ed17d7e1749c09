// Streams recorded inputs through the model and a target.
#pragma once

#include <span>

#include "cobeq/replay/job.hpp"
#include "cobeq/replay/secrecy.hpp"
#include "cobeq/target/live.hpp"

namespace cobeq::replay {

/// Returns the sides that an input reaches and no earlier one has. Each thread has its own.
using SideWatch = std::function<std::vector<const formats::BoundarySide*>(const formats::Object&)>;

struct ReplayJob {
  const Model& model;
  const formats::Inventory& inventory;
  Handling handling;
  RecordedFile inputs;
  /// Record for record with the inputs: what the legacy program gave, and what the new system did.
  std::optional<RecordedFile> outputs;
  std::optional<RecordedFile> results;
  std::vector<std::string> ignored;  ///< Names in the files that are no recorded answers.
  /// In place of `results`: one answer for each question. Empty if there is no target.
  std::function<std::vector<target::Answer>(std::span<const target::Question>)> ask;
  /// Gets each record that the target has answered and that the model alone judges, in order.
  std::function<void(const formats::Object& given, formats::FixtureResult result)> onJudged;
  std::function<SideWatch()> newSideWatch;
  /// The target gets so many records of each rule, and then ever fewer; 0 for all.
  uint64_t sample = 0;
  std::set<uint64_t> promoted;  ///< The records to promote; if empty, the first of each group.
  /// Of a live stream: called after each record and while none comes, with a way to the findings so
  /// far. False ends the replay.
  std::function<bool(const std::function<formats::ParallelRun()>&)> goesOn;
};

/// No input here has a sensitive field, and no example a sensitive value.
struct Replayed {
  formats::ParallelRun run;               ///< Without its label and basis.
  std::vector<formats::Object> seeds;     ///< The first input to reach each rule and side.
  std::vector<formats::Object> promoted;  ///< Lines for `generate --add`.
  std::vector<std::string> promotionWarnings;
  Secrecy secrecy;
};

/// Memory does not grow with the records. Throws an InputError if a file cannot be read on.
Replayed replay(const ReplayJob& job);

}  // namespace cobeq::replay
