// From what a driver has seen of a run to an answer, and from that to the fixture's result.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cobeq/target/compare.hpp"
#include "judging/stored_data.hpp"
#include "judging/strays.hpp"

namespace cobeq::harness {

/// What a driver has seen of a run that came to an end.
struct Observation {
  std::optional<std::string> abend;  ///< Its code.
  std::optional<formats::Value> returnCode;
  std::vector<Extent> extents;
  analysis::Observed effects;
};

/// An Observation in a fixture's terms.
struct Answer {
  std::string cause;  ///< Why it cannot be compared.
  formats::Object fields;
  target::FieldKinds kinds;  ///< Of `fields`.
  /// The `$` keys. Whatever has happened is here, even where the analysis says that it cannot.
  formats::Object effects;
  std::vector<formats::Difference> strays;
};

class Judge {
 public:
  explicit Judge(const Setting& setting);

  /// Keyed as `like` is, which is the trial's `expect` or that at another time.
  Answer answerOf(const Trial& trial, const Observation& seen, const formats::Object& like) const;
  /// Those of the keys of `expect`, and any effect that it lacks. The strays are not among them.
  std::vector<formats::Difference> compare(const Trial& trial, const formats::Object& expect,
                                           const Answer& answer) const;

 private:
  void addFields(Answer& answer, const Observation& seen, const formats::Object& like) const;
  void addEffects(Answer& answer, const Trial& trial, const Observation& seen,
                  const formats::Object& like) const;

  const Setting& setting_;
  ScriptCheck scriptCheck_;
  target::FieldKinds kinds_;
  target::Normalisations normalisations_;  ///< Only a target gets the suite's.
};

/// Failed if there is a cause, a difference or a stray; else skipped if there is a `doubt`.
formats::FixtureResult resultOf(Answer answer, std::vector<formats::Difference> differences,
                                const std::string& doubt = "");

}  // namespace cobeq::harness
