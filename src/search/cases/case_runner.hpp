// Runs cases through the model: what each does there, and the fixture that it makes.
#pragma once

#include "cases/case.hpp"
#include "cobeq/search/live.hpp"
#include "cobeq/target/mappings.hpp"
#include "execute/classes.hpp"
#include "execute/other_dialect.hpp"

namespace cobeq::search {

/// What one test or one calculation of a run came to.
struct Gauge {
  enum class Kind : uint8_t { Store, Numbers, OtherTest };

  program::InstructionId at;
  Kind kind = Kind::Store;
  bool holds = false;  ///< Or the result has digits to drop.
  int8_t scale = 0;
  uint8_t receiver = 0;
  int64_t left = 0;  ///< Or the units that are stored.
  int64_t right = 0;

  bool operator==(const Gauge&) const = default;
};

struct CaseRun {
  FixtureClass kind = FixtureClass::Ordinary;
  bool isUnlikely = false;
  bool isDoubtful = false;  ///< It meets a working rule.
  bool readsUnset = false;
  /// It gets past the validations, to arithmetic whose result is an output. All runs do so in a
  /// program that mostly does not calculate.
  bool isDeep = false;
  uint64_t hash = 0;  ///< Of the input.
  std::vector<analysis::RuleId> fires;
  std::vector<Gauge> gauges;  ///< Of a loop, only its first passes.
  std::vector<machine::Note> notes;
};

/// A fixture of the suite.
struct Seed {
  Case input;
  CaseRun run;
  const formats::Fixture* fixture = nullptr;
};

/// How much of a fixture is made.
enum class Detail : uint8_t { Answer, Platform, Provenance };

class CaseRunner {
 public:
  explicit CaseRunner(const LiveModel& model);

  const LiveModel& model() const { return model_; }
  const program::Program& program() const { return *model_.decision.program; }
  const Space& space() const { return space_; }
  const std::vector<Seed>& seeds() const { return seeds_; }
  /// Steps of the model so far.
  uint64_t work() const { return work_; }

  std::optional<Case> caseOf(const formats::Object& given);
  formats::Object givenOf(const Case& input);
  /// Nothing if it has no answer, breaks an assumption or fires an excluded rule. It settles the
  /// input.
  std::optional<CaseRun> run(Case& input);
  /// Its `expect` is empty if there is no answer.
  formats::Fixture fixtureOf(const Case& input, Detail detail,
                             std::span<const analysis::Field> explained = {});
  /// Of the input that has just run, and quicker.
  formats::Fixture fixtureOfLastRun(const Case& input);
  /// The answer with these options, if there is one.
  std::optional<formats::Object> answerWith(const Case& input, machine::RunOptions options);
  /// A mapping of the configuration has no form for one of its values.
  bool isOutsideMappings(const formats::Fixture& fixture) const;

  /// The rule that a statement stands in; none if there is none.
  analysis::RuleId ruleOf(program::InstructionId instruction) const;
  program::PlaceId receiverOf(program::InstructionId instruction, uint32_t receiver) const;

 private:
  void findDeepSites();
  bool breaksAssumption(const Fixed& fixed);
  formats::Object givenOf(const Case& input, const Fixed& fixed);

  const LiveModel& model_;
  Usage usage_;
  Space space_;
  machine::Machine machine_;
  std::optional<OtherDialect> otherDialect_;
  target::Mappings mappings_;
  MeantLosses meantLosses_;
  std::vector<bool> isExcluded_;  ///< For each rule.
  std::vector<uint8_t> passesWatched_;
  std::vector<uint8_t> watched_;
  std::vector<bool> isDeepSite_;  ///< Empty if all runs are deep.
  std::vector<program::InstructionId> path_;
  std::vector<Seed> seeds_;
  uint64_t stepLimit_ = machine::defaultStepLimit;
  uint64_t work_ = 0;
};

}  // namespace cobeq::search
