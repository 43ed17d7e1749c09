// The inputs that the search has kept, and what each goal and instruction knows of them.
#pragma once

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
};

/// The best few samples for a purpose and the latest few, no two of which take the same path.
class Shortlist {
 public:
  /// A lower rank is better.
  void offer(SampleId sample, uint64_t pathHash, double rank);
  bool isEmpty() const { return best_.empty(); }
  /// The best and the latest in turn.
  std::vector<SampleId> samples() const;

 private:
  struct Entry {
    SampleId sample;
    uint64_t pathHash = 0;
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

  bool isUsable() const { return grade <= Grade::Unconfirmable; }
  bool isFinal() const {
    return shows && (isAboutPlatform ? isUsable() : grade <= Grade::Doubtful);
  }
  /// Lower is better.
  int rank() const { return static_cast<int>(grade) + (isUsable() ? (shows ? 0 : 4) : 8); }
};

struct Progress {
  Shortlist meeting;
  Shortlist nearest;
  SampleId witness;
  Merit merit;
  double fewestSteps = 0;  ///< From its threshold, on the wanted side; 0 if no run was there.
};

/// Changed only between rounds, and in the order of the goals, so that threads decide nothing.
struct Pool {
  Pool(size_t instructions, size_t goals)
      : visitors(instructions),
        witnessesAt(instructions),
        repeaters(instructions),
        progress(goals) {}

  SampleId add(Survey survey);
  SampleId find(const Input& input) const;
  uint64_t meanSteps() const { return 1 + steps / samples.size(); }
  void credit(GoalId goal, program::InstructionId site, SampleId sample, Merit merit);

  Store<SampleId, Sample> samples;
  Store<program::InstructionId, Shortlist> visitors;
  /// The latest that showed a fault there.
  Store<program::InstructionId, std::vector<SampleId>> witnessesAt;
  /// Some that run it for several records.
  Store<program::InstructionId, std::vector<SampleId>> repeaters;
  Store<GoalId, Progress> progress;
  std::vector<SampleId> passingValidation;  ///< See pass_validation.hpp.
  uint64_t steps = 0;                       ///< Of all the samples' runs.
  /// For each hazard at each instruction, the sample that meets it and the fewest others.
  struct Met {
    SampleId sample;
    size_t others = 0;
  };
  std::map<std::pair<program::InstructionId, machine::Hazard>, Met> hazards;
  /// Why runs have ended at an instruction without an answer.
  std::map<program::InstructionId, machine::Outcome> stops;

 private:
  std::unordered_multimap<uint64_t, SampleId> byHash_;
};

uint64_t hashOf(const Input& input);

}  // namespace cobeq::search
