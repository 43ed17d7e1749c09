// Takes back one change of literals or operators in the new version, to see whether it matters.
#pragma once

#include <map>

#include "cobeq/analysis/edit.hpp"
#include "witness/joint_run.hpp"

namespace cobeq::versions {

/// Serves one thread.
class Undoer {
 public:
  explicit Undoer(const Stage& stage) : stage_(stage) {}

  /// Whether the new version's answer, whose digest this is, is another with the old text of that
  /// change alone. False too if the two texts differ in more than literals and operators.
  bool altersAnswer(uint32_t change, const formats::Object& given, uint64_t digest,
                    uint64_t stepLimit);

 private:
  const Stage& stage_;
  std::map<uint32_t, std::optional<analysis::Edit>> edits_;
  std::unique_ptr<program::Program> copy_;
  std::unique_ptr<machine::Machine> machine_;
};

}  // namespace cobeq::versions
