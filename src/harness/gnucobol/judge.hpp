// Compares all that a run of the legacy program showed with what its fixture says.
#pragma once

#include <string>
#include <vector>

#include "cobeq/formats/evidence.hpp"
#include "cobeq/target/compare.hpp"
#include "gnucobol/trial.hpp"

namespace cobeq::harness::gnucobol {

struct Judgement {
  std::string cause;  ///< Why the run gave no answer, or one that cannot be compared.
  std::vector<formats::Difference> differences;

  bool holds() const { return cause.empty() && differences.empty(); }
};

class Judge {
 public:
  Judge(const formats::Suite& suite, const Setting& setting, uint32_t processorSeconds);

  /// Expected keys count by their values. Every other visible byte must be as it was.
  Judgement ofAnswer(const Trial& trial, const Observation& seen) const;
  /// Of a run of the build with probes: the same answer, by the rules that the fixture lists.
  Judgement ofRules(const Trial& trial, const Observation& seen) const;

 private:
  /// For each area, the ranges that may change.
  using Spans = std::vector<std::vector<std::pair<uint32_t, uint32_t>>>;

  Judgement ofFields(const Trial& trial, const Observation& seen) const;
  std::string whyNoAnswer(const Observation& seen) const;
  void allow(Spans& spans, program::RegionId region, uint32_t offset, uint32_t size) const;
  void addStrayChanges(Judgement& judgement, Spans spans, const Observation& seen) const;
  uint32_t addStrayChange(Judgement& judgement, size_t area, uint32_t offset,
                          const Observation& seen) const;

  const analysis::Decision& decision_;
  const program::Program& program_;
  const Areas& areas_;
  const Keys& keys_;
  std::string subject_;  ///< What messages call the program.
  uint32_t processorSeconds_;
  target::FieldKinds kinds_;
  target::Normalisations normalisations_;  ///< Only a target gets the suite's.
  Spans scratch_;
};

}  // namespace cobeq::harness::gnucobol
