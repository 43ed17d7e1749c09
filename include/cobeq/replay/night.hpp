// Runs a batch program's whole files through the model, and compares the files that it leaves.
#pragma once

#include "cobeq/base/process.hpp"
#include "cobeq/replay/job.hpp"

namespace cobeq::replay {

/// Each list of files has folders, and entries NAME=PATH. Of two for one file, the later counts.
struct Night {
  std::vector<std::string> files;
  std::vector<std::string> legacyFiles;  ///< What the legacy program left.
  std::vector<std::string> newFiles;     ///< What the new job has left already.
  /// FORM or NAME=FORM, for all but the new job's files, which have the configuration's forms.
  std::vector<std::string> forms;
  std::string legacyStatus;  ///< A return code or an abend code, if it is known.
  std::optional<int> newStatus;
  std::string clock;
  std::string parm;
  std::filesystem::path written;  ///< A folder, which gets the model's files.
  std::optional<int> millionSteps;

  bool operator==(const Night&) const = default;
};

struct NightJob {
  const Model& model;
  const formats::Inventory& inventory;
  Handling handling;
  Night night;
  std::string command;  ///< The new job, if it is to be started.
  std::vector<formats::WantedForm> formsOfJob;
  TimeLimit limit{};
  /// Gets the files that will be read and those that will be written, before any work.
  std::function<void(std::vector<std::filesystem::path>, std::vector<std::filesystem::path>)> begin;
  std::function<void(std::string_view)> onErrors;  ///< Gets the job's standard error.
};

/// Without its label and basis. Memory grows with keyed and sort files alone. Throws an InputError
/// for bad input, and once an Interruption has come.
formats::ParallelRun replayNight(const NightJob& job);

}  // namespace cobeq::replay
