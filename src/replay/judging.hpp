// One replayed record: what it is held to, and what became of it.
#pragma once

#include "oracle.hpp"
#include "records/traffic.hpp"

namespace cobeq::replay {

/// In the order of the summary.
enum class Fate : uint8_t {
  Same,
  Different,
  Decided,
  Excluded,
  Thinned,
  Unjudged,
  Uncompared,
  Bad
};

struct Trial {
  Exchange exchange;
  Prediction prediction;
  std::vector<const formats::BoundarySide*> sides;
  formats::Object authority;  ///< The legacy model's answer, under what was recorded.
  std::optional<formats::Object> decided;
  std::optional<target::Answer> answer;
  Fate fate = Fate::Uncompared;
  std::vector<Discrepancy> discrepancies;

  const formats::Object& expect() const { return decided ? *decided : authority; }
};

/// Without tolerances, which are granted to the new system, and would hide a fault of the model.
std::vector<formats::Normalisation> normalisationsForLegacy(const formats::Suite& suite);

/// One thread's.
class Judge {
 public:
  explicit Judge(const ReplayJob& job);

  /// Runs the model, and holds it to what was recorded. The fate is `Uncompared` if a target could
  /// be judged on the record.
  Trial prepare(Exchange exchange);
  /// Once it has the target's answer, if it is to get one.
  void conclude(Trial& trial);

 private:
  void checkModel(Trial& trial) const;
  void checkAnswer(Trial& trial, const target::Answer& answer) const;

  const ReplayJob& job_;
  Oracle oracle_;
  SideWatch watch_;
  target::FieldKinds kinds_;
  std::vector<formats::Normalisation> forLegacy_;
};

}  // namespace cobeq::replay
