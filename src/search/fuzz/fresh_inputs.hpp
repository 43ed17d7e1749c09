// Makes inputs that no fixture has, one after another, each with the model's answer.
#pragma once

#include <unordered_set>

#include "fuzz/corpus.hpp"
#include "fuzz/literal_moves.hpp"

namespace cobeq::search {

struct FreshInput {
  formats::Fixture fixture;
  std::vector<analysis::RuleId> fires;
};

class FreshInputs {
 public:
  FreshInputs(const LiveModel& model, const FuzzOptions& options, Detail detail);

  size_t literals() const { return literals_.novelCount(); }
  /// Nothing once no new input is found.
  std::optional<FreshInput> next();
  const std::vector<const Seed*>& seeds() const { return seeds_; }
  /// One try at the fixture with copies of its records among them.
  std::optional<FreshInput> crowded(const Seed& seed);
  /// The input that has just been given.
  const std::optional<Parent>& last() const { return last_; }

 private:
  struct Attempt {
    Case input;
    std::optional<CaseRun> run;
    const CaseRun* parent = nullptr;
    bool mayBeUnlikely = false;
  };

  Attempt attempt(FixtureClass kind);
  Attempt nearSeed(FixtureClass kind);
  Attempt afterLast(FixtureClass kind);
  Attempt fromCorpus(FixtureClass kind, bool usesLiterals);
  std::optional<FreshInput> accept(Attempt one);
  bool approachBoundary(Case& input, const CaseRun& run);
  const Seed& anySeed();
  bool isWanted(const Attempt& attempt, FixtureClass kind, bool isLenient);
  /// Notes it, and returns whether it is new.
  bool isNew(uint64_t hash);

  CaseRunner runner_;
  Changer changer_;
  Dice& dice_;
  LiteralMoves literals_;
  Corpus corpus_;
  Detail detail_;
  std::vector<FixtureClass> classes_;
  std::vector<const Seed*> seeds_;  ///< Of those classes and milder ones, shuffled.
  size_t turn_ = 0;
  std::optional<Parent> last_;
  std::vector<uint64_t> seen_;  ///< A later hash replaces an earlier one in its place.
  uint64_t made_ = 0;
  uint64_t shallow_ = 0;
};

}  // namespace cobeq::search
