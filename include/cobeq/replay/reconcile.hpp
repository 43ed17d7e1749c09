// Compares the records that two systems left behind.
#pragma once

#include "cobeq/replay/job.hpp"

namespace cobeq::replay {

struct ReconcileJob {
  const Model* model = nullptr;  ///< For its normalisations, and with `inputs` for rules.
  Handling handling;
  RecordedFile legacy;
  RecordedFile actual;
  std::optional<RecordedFile> inputs;
  std::vector<std::string> keys;
  std::vector<std::string> ignored;
  std::vector<std::string> numbers;  ///< Compared by value, where nothing else says so.
  std::vector<std::string> sums;     ///< Besides the numbers that have decimals.
  std::vector<std::string> groupedBy;
  std::string watermark;  ///< `FIELD=VALUE`: a key with a later record is left out.
};

/// Without its label and basis. Records wait in scratch files, so that memory holds few at a time.
/// Throws an InputError if a file cannot be read on, or lacks a field.
formats::ParallelRun reconcile(const ReconcileJob& job);

}  // namespace cobeq::replay
