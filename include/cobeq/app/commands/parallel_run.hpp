// `cobeq replay` and `reconcile`: real records through both systems.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/app/commands/run.hpp"
#include "cobeq/replay/night.hpp"

namespace cobeq::commands {

/// See replay::RecordedFile.
struct RecordedFileOptions {
  std::filesystem::path path;
  std::string format;
  std::string layout;
};

struct ParallelRunOptions {
  std::filesystem::path suite;
  RecordedFileOptions inputs;
  std::vector<std::string> names;  ///< Each is NAME=FIELD.
  replay::Handling handling;       ///< As it was typed: `handlingOf` completes it.
  std::string label;               ///< If empty, the command's name.
  std::string build;
  bool keepsValues = false;  ///< The files that it leaves may have production values.
  std::filesystem::path output;
};

struct ReplayOptions {
  ParallelRunOptions common;
  TargetOptions target;        ///< May name none. Its `jobs` are the model's threads too.
  std::optional<int> timeout;  ///< In place of the target's, whose default is not that of a night.
  replay::Night night;
  RecordedFileOptions outputs;
  RecordedFileOptions results;       ///< Its path is that of `target.results`.
  std::vector<std::string> ignored;  ///< Each is a name, or several with commas between.
  bool isShadow = false;
  std::optional<int> sample;
  int summarySeconds = 10;
  std::filesystem::path seeds;
  std::filesystem::path promote;
  std::vector<std::string> promoted;  ///< Numbers of records.
};

Outcome replay(const ReplayOptions& options, const Console& console);

struct ReconcileOptions {
  ParallelRunOptions common;  ///< Its suite may be empty, and its inputs' path.
  RecordedFileOptions legacy;
  RecordedFileOptions actual;  ///< Without a layout, it has the legacy file's.
  /// Each is a name, or several with commas between.
  std::vector<std::string> keys;
  std::vector<std::string> ignored;
  std::vector<std::string> numbers;
  std::vector<std::string> sums;
  std::vector<std::string> groupedBy;
  std::string watermark;
  std::optional<std::string> sourceFormat;  ///< Of a copybook, where no suite says.
  int jobs = 0;
};

Outcome reconcile(const ReconcileOptions& options, const Console& console);

}  // namespace cobeq::commands
