// What `replay` and `reconcile` share: the suite that they stand on, and what they leave behind.
#pragma once

#include "cobeq/app/commands/parallel_run.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/target/credentials.hpp"

namespace cobeq::commands {

/// A suite with its model. Throws an InputError unless it is in step with its source and ledger.
struct ModelledSuite {
  ModelledSuite(const std::filesystem::path& argument, const Console& console,
                bool otherDialect = false);
  ModelledSuite(const ModelledSuite&) = delete;
  ModelledSuite& operator=(const ModelledSuite&) = delete;

  project::LoadedSuite stored;
  formats::Inventory inventory;
  ledger::AppliedLedger decided;
  replay::Model model;
};

/// `modelled` may be null; then `read` is how a copybook is read.
replay::RecordedFile recordedFileOf(const RecordedFileOptions& file,
                                    const std::string& formatOption, const ModelledSuite* modelled,
                                    const source::ReadOptions& read = {});
replay::Handling handlingOf(const ParallelRunOptions& options, int jobs, const Console& console);

/// Throws an InputError, before any work, for a label or an output that would not do.
void checkOutputs(const ParallelRunOptions& options, const ModelledSuite* modelled,
                  std::vector<std::filesystem::path> read,
                  std::vector<std::filesystem::path> written);

/// Gives `run` its label and basis, and writes the evidence if there is a suite. Returns it as it
/// is kept.
formats::ParallelRun keepRun(formats::ParallelRun& run, const ParallelRunOptions& options,
                             const ModelledSuite* modelled);
void hideCredentials(const target::Credentials& credentials, formats::DifferenceGroup& group);
void markUnfinished(formats::ParallelRun& run);
/// Replaces the label's run, so that a command that stops midway leaves none that meets the gate.
void beginRun(formats::ParallelRun empty, const ParallelRunOptions& options,
              const ModelledSuite* modelled);
/// Keeps it, writes the report that was asked for, and says how it stands.
Outcome concludeRun(formats::ParallelRun run, const ParallelRunOptions& options,
                    const ModelledSuite* modelled, bool hasNewSystem);

// replay_night.cpp
/// Whether any option is one for a batch program's whole files.
bool isNight(const ReplayOptions& options);
Outcome replayNight(const ReplayOptions& options, const Console& console);

}  // namespace cobeq::commands
