// The inputs that the search has kept, and what each goal and instruction knows of them.
#pragma once

#include <cmath>
#include <map>
#include <unordered_map>
#include <vector>

#include "execute/runner.hpp"

namespace cobeq::search {

using SampleId = Id<struct SampleTag>;

struct Sample {
  Input input;
  Grade grade = Grade::Clean;
  uint64_t pathHash = 0;
  uint32_t variety = 0;  ///< See Survey.
  uint64_t steps = 0;    ///< If it does not end, only as far as it does anything new.
};

/// The best few samples for a purpose and the latest few, no two of which take the same path.
class Shortlist {
 public:
  /// A lower rank is better.
  void offer(SampleId sample, uint64_t pathHash, double rank);
  bool isEmpty() const { return best_.empty(); }
  SampleId best() const { return best_.front().sample; }
  /// The best and the latest in turn.
  std::vector<SampleId> samples() const;

 private:
  struct Entry {
    SampleId sample;
    uint32_t pathHash = 0;
    double rank = 0;
  };
  std::vector<Entry> best_;
  std::vector<SampleId> latest_;
};

/// How well an input serves a goal that it meets.
struct Merit {
  bool shows = false;
  Grade grade = Grade::NoAnswer;

  bool isAboutPlatform = false;  ///< Its goal is an input that GnuCOBOL cannot confirm.

  bool isOfRule = false;  ///< Its class counts for more than whether it shows.

  bool isUsable() const { return search::isUsable(grade); }
  bool isFinal() const { return shows && (isAboutPlatform ? isUsable() : isConfirmable(grade)); }
  /// Lower is better.
  int rank() const {
    const int first = !isUsable() ? 4 : isOfRule ? static_cast<int>(classOf(grade)) : 0;
    return 128 * first + (shows || !isUsable() ? 0 : 64) + static_cast<int>(grade);
  }
};

Merit meritFor(const Goal& goal, bool shows, Grade grade);

/// How near any run has come to a goal.
struct Approach {
  double distance = INFINITY;
  double fewestSteps = 0;       ///< From its threshold, on the wanted side; 0 if no run was there.
  Grade met = Grade::NoAnswer;  ///< The best of the runs that met it, if `isMet`.
  bool isMet = false;

  /// Takes the reading in, and returns whether it is a clear step nearer.
  bool advance(const Reading& reading, Grade grade);
};

struct Progress {
  Shortlist meeting;
  Shortlist nearest;
  Approach approach;
  SampleId closest;  ///< It has the approach's `fewestSteps`.
  SampleId witness;
  SampleId furthest;  ///< The best that its last pursuit came to.
  SampleId carrier;   ///< It passes the site, and has shown the fault of the rule there.
  Merit merit;
  uint32_t climbs = 0;            ///< The tries that have come further than where they started.
  uint32_t advances = 0;          ///< How often its approach has come nearer.
  uint32_t misses = 0;            ///< What the tries of its fault have cost in vain.
  std::vector<uint64_t> refuted;  ///< The slices of the queries that have had no answer.
};

/// The features that runs have had at one instruction: any run, one that can be a fixture, an
/// ordinary one, and a clean one.
struct Covered {
  std::array<uint8_t, 4> tiers{};

  /// Returns whether any is new for that grade.
  bool add(uint8_t features, Grade grade);
};

struct Claim {
  GoalId goal;
  Merit merit;
};

/// An input that is worth keeping, with all that the pool learns from it.
struct Find {
  Survey survey;
  uint64_t pathHash = 0;
  uint64_t steps = 0;  ///< See Sample.
  std::vector<Visit> visits;
  std::vector<Reading> readings;
  std::vector<Ask> asks;
  std::vector<Claim> claims;
  GoalId bestFor;
  bool isRepaired = false;  ///< See repair_flag.hpp.
};

/// Changed only between rounds, and in the order of their tasks, so that threads decide nothing.
struct Pool {
  explicit Pool(const Plan& plan)
      : visitors(plan.aimedAt.size()),
        covered(plan.aimedAt.size()),
        witnessesAt(plan.aimedAt.size()),
        progress(plan.goals.size()),
        wanted(plan) {}

  SampleId add(const Context& context, const Find& find);
  /// Returns whether the claim is better than the goal's witness.
  bool credit(const Claim& claim, program::InstructionId site, SampleId sample);
  /// Of the runs that have ended.
  uint64_t meanSteps() const { return 1 + steps / std::max<uint64_t>(ended, 1); }
  /// The samples that meet the goal.
  const Shortlist& meeting(GoalId id, const Goal& goal) const {
    return std::holds_alternative<AtSite>(goal.aim) ? visitors[goal.site] : progress[id].meeting;
  }

  Store<SampleId, Sample> samples;
  Store<program::InstructionId, Shortlist> visitors;
  Store<program::InstructionId, Covered> covered;
  /// The latest that showed a fault there.
  Store<program::InstructionId, std::vector<SampleId>> witnessesAt;
  Store<GoalId, Progress> progress;
  Wanted wanted;
  std::vector<SampleId> repaired;
  SampleId richest;  ///< The first clean one whose variety no other has clearly passed.
  uint32_t thrift =
      1;  ///< The more, the fewer faults are tried on runs that were not made for them.
  uint64_t ended = 0;
  uint64_t steps = 0;
  uint64_t mostSteps = 0;
  /// For each hazard at each instruction, the sample that meets it and the fewest others.
  struct Met {
    SampleId sample;
    size_t others = 0;
  };
  std::map<std::pair<program::InstructionId, machine::Hazard>, Met> hazards;
  /// Why runs have ended at an instruction without an answer.
  std::map<program::InstructionId, machine::Outcome> stops;

 private:
  void noteOutcome(SampleId id, const Survey& survey, bool isAtPrompt);

  std::unordered_map<uint64_t, SampleId> byHash_;
};

/// The mildest class in which the goal may be met, to judge by its kind and by the runs so far.
FixtureClass mildestFor(const Context& context, const Pool& pool, GoalId goal);
/// No proof or ledger entry has settled it, and a better input than this one's would count.
bool isOpen(const Goal& goal, const Merit& merit);

}  // namespace cobeq::search
