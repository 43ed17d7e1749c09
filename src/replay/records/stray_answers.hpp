// Names in recorded files that no field takes, and under which the legacy's answer may stand.
#pragma once

#include <map>
#include <mutex>
#include <set>

#include "records/records.hpp"

namespace cobeq::replay {

class StrayAnswers {
 public:
  /// `inputs` and `outputs` are the decision's columns.
  StrayAnswers(const Model& model, const Columns& inputs, const Columns& outputs,
               std::span<const std::string> ignored);

  /// For the first of `strays` that has `outputPrefix`, unless it repeats one of `given`, or that
  /// may be one of the outputs that `recorded` lacks. That is any if they `areAnswers`, and else
  /// any that is named like such an output. Threads may call it at once.
  std::optional<Fault> faultOf(const formats::Object& strays, bool areAnswers,
                               const formats::Object& recorded,
                               const formats::Object& given = {}) const;

 private:
  bool repeatsInput(const std::string& name, const formats::Value& value,
                    const formats::Object& given) const;
  const Column* lackedOutputLike(const std::string& name, const formats::Object& recorded) const;
  const Column* lackedOutputIn(const std::string& name, const formats::Value& value, bool isAnswer,
                               const formats::Object& recorded) const;

  const program::Program& program_;
  Columns inputColumns_;
  ColumnIndex inputs_;
  Columns outputs_;
  std::set<std::string> ignored_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::vector<const Column*>> lookalikes_;
};

}  // namespace cobeq::replay
