// What the model says of one record, and how an answer stands to that.
#pragma once

#include "cobeq/machine/journal.hpp"
#include "cobeq/target/compare.hpp"
#include "records/records.hpp"

namespace cobeq::replay {

struct Prediction {
  formats::Object given;  ///< In the form of a fixture's, with each input as the model took it.
  std::string problem;    ///< Why the legacy model has no result; empty if it has one.
  formats::Object legacy;
  std::optional<formats::Object> amended;  ///< If it is another. Empty if it has no result.
  std::vector<uint32_t> entries;           ///< The amendments that make it so.
  std::vector<analysis::RuleId> fires;     ///< As decided, each once, the last entered last.
  bool isExcluded = false;
  bool lacksInput = false;  ///< The record does.
};

struct Discrepancy {
  formats::GroupKind kind = formats::GroupKind::Value;
  formats::Difference difference;
  std::string rule;
};

/// One thread's machines.
class Oracle {
 public:
  explicit Oracle(const Model& model);

  /// Takes the members of the record that are inputs. A fault if the decision refuses them.
  std::variant<Prediction, Fault> predict(const Record& record);
  /// Sets each `rule`: the one whose statement gave the field its value, else the last that fired.
  void blame(const Prediction& prediction, std::span<Discrepancy> discrepancies);

 private:
  /// Null if it lacks none but outputs that may be kept.
  const analysis::Field* lackedInput(const formats::Object& given) const;
  std::optional<Fault> load(const Record& record, formats::Object& given);
  /// `call` is the one that the machine has loaded.
  formats::Object asTaken(const formats::Object& call) const;
  /// Likewise, and leaves it loaded.
  formats::Object withEarlierCallsAsTaken(const formats::Object& given);
  std::string run(machine::Machine& machine, formats::Object& answer,
                  std::vector<analysis::RuleId>& fires);
  void addLegacy(Prediction& prediction, std::string problem);
  analysis::RuleId writerOf(const machine::Journal& journal, const std::string& path) const;

  const Model& model_;
  machine::Machine decided_;
  std::optional<machine::Machine> legacy_;  ///< If that is another.
  target::FieldKinds kinds_;
  std::map<std::string_view, const analysis::Field*> inputs_;
  size_t neededInputs_ = 0;
  std::vector<const formats::Fixture*> adopted_;
  std::vector<program::InstructionId> path_;
  std::vector<bool> hasFired_;
};

/// `authority`, which the legacy program gave, with each value that an amendment has changed. That
/// is only one on which the legacy model agrees with it. Nothing if none is changed.
std::optional<formats::Object> asDecided(const formats::Object& authority,
                                         const Prediction& prediction,
                                         const target::FieldKinds& kinds, bool takesNewKeys);

/// How the new system's answer differs from some expected values.
using DifferencesFrom = std::function<std::vector<formats::Difference>(const formats::Object&)>;

/// Of the kinds Value, Superseded and Decided.
std::vector<Discrepancy> discrepanciesOf(const formats::Object& authority,
                                         const std::optional<formats::Object>& decided,
                                         const DifferencesFrom& differencesFrom);

}  // namespace cobeq::replay
