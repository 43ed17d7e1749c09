// Inputs with what the model and the target make of them, and the asking of further ones.
#pragma once

#include <deque>

#include "cases/changer.hpp"
#include "causes/facts.hpp"
#include "cobeq/target/symptoms.hpp"

namespace cobeq::search {

using Symptoms = std::vector<target::Symptom>;

/// A mistake that makes a large difference can make a slight one too.
bool covers(const Symptoms& known, const target::Symptom& symptom);
bool overlap(const Symptoms& a, const Symptoms& b);
/// The share of all their outputs that both have, however slightly.
double likenessOf(const Symptoms& a, const Symptoms& b);
bool areSlight(const Symptoms& symptoms);

struct Observation {
  Case input;
  CaseRun run;  ///< Without its gauges.
  Facts facts;
  formats::FixtureResult result;  ///< Once the target has been asked.
  Symptoms symptoms;
  const Judged* judged = nullptr;  ///< Null for an experiment.

  bool hasPassed() const { return result.status == formats::Status::Passed; }
};

using Observations = std::vector<const Observation*>;

class Experiments {
 public:
  Experiments(const LiveModel& model, const target::LiveTarget& target,
              const CauseOptions& options);

  CaseRunner& runner() { return runner_; }
  Changer& changer() { return changer_; }
  Dice& dice() { return changer_.dice(); }
  Quantities& quantities() { return quantities_; }
  const target::LiveTarget& target() const { return target_; }
  const std::deque<Observation>& all() const { return all_; }
  uint64_t requests() const { return requests_; }
  /// What is left of the limit, of which a hang or a death takes more than one.
  uint64_t allowance() const { return options_.goesOn() ? allowance_ : 0; }

  /// Null if the model has no answer for it.
  const Observation* add(const Judged& judged);
  /// By the model alone. Nothing if it has no answer, or is out of scope.
  std::optional<Observation> look(Case input);
  std::optional<Observation> look(Case input, CaseRun run);
  bool wasAsked(const Observation& one) const { return byHash_.contains(one.run.hash); }

  /// Leaves out those that it cannot ask or compare. An input is asked only once.
  Observations ask(std::vector<Observation> fresh);
  const Observation* ask(Observation one);
  /// Asks in this order, whatever was asked before. Empty if it cannot ask them all.
  std::vector<formats::FixtureResult> askAgain(std::span<const Case> inputs);
  /// Returns whether the target has forgotten all.
  bool restart();

  /// How `answer` differs from the model's.
  std::vector<formats::Difference> differencesOf(const formats::Object& expect,
                                                 const formats::Object& answer) const;

 private:
  const target::LiveTarget& target_;
  const CauseOptions& options_;
  CaseRunner runner_;
  Changer changer_;
  Quantities quantities_;
  target::FieldKinds kinds_;
  std::deque<Observation> all_;
  std::unordered_map<uint64_t, const Observation*> byHash_;
  uint64_t requests_ = 0;
  uint64_t allowance_;
};

/// Numbers by value, and text but for trailing spaces.
bool isSameValue(const std::optional<formats::Value>& a, const std::optional<formats::Value>& b);

/// The number of cells in which they differ, with each that only `input` has.
size_t distanceBetween(const Case& input, const Case& other);

}  // namespace cobeq::search
