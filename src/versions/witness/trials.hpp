// Runs inputs through both versions, and keeps the plainest for each change and each output.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "blame/blame.hpp"

namespace cobeq::versions {

/// An input on which the versions part.
struct Find {
  formats::Object given;
  Parting parting;
  Plainness plainness;
  Blame blame;
  std::vector<std::string> plainKeys;  ///< Those with their plain values, once it is shrunk.
};

/// The number of threads decides nothing.
class Trials {
 public:
  Trials(const Stage& stage, size_t threads);

  /// If they `areAimed`, more of those that differ are traced to their changes.
  void run(std::span<const formats::Object> givens, bool areAimed);
  /// The kept inputs, shrunk, with about so much work. No two have the same `given`.
  std::vector<Find> witnesses(uint64_t work);

  /// One for each output that differs.
  std::vector<formats::Object> givensOfOutputs() const;
  bool hasFinds() const { return !ofOutput_.empty(); }
  bool shows(uint32_t change) const { return ofChange_.contains(change); }
  bool shows(const std::string& output) const { return ofOutput_.contains(output); }
  uint64_t work() const { return work_; }
  uint64_t inputs() const { return inputs_; }
  /// The first reason for which an input could not be compared, and how many could not.
  const std::pair<std::string, uint64_t>& refusals() const { return refusals_; }
  JointRunner& runner() { return workers_.front()->runner; }

 private:
  using Kept = std::shared_ptr<const Find>;
  struct Worker {
    Worker(const Stage& stage, const Signatures& signatures)
        : runner(stage), blamer(runner, signatures) {}

    JointRunner runner;
    Blamer blamer;
  };
  /// What one witness is to show.
  struct Duties {
    Kept find;
    std::vector<uint32_t> changes;
    std::vector<std::string> outputs;
  };

  void runBatch(std::span<const formats::Object> givens, bool areAimed);
  bool isWorthTracing(const Parting& parting, bool isAimed);
  void keep(const Kept& find);
  void noteAgreement(const formats::Object& given, const Parting& parting);
  /// Forgets the changes that other changes make up for.
  void acquit();
  std::vector<Duties> duties() const;
  std::optional<Find> shrink(Worker& worker, const Duties& duties, uint64_t work) const;

  const Stage& stage_;
  Signatures signatures_;
  std::vector<std::unique_ptr<Worker>> workers_;
  formats::Object plain_;  ///< The plain values of both versions' fields.
  std::map<uint32_t, Kept> ofChange_;
  std::map<std::string, Kept> ofOutput_;
  /// For each change of the code, a few inputs that run it and get the same answer from both.
  std::map<uint32_t, std::vector<std::shared_ptr<const formats::Object>>> agreeing_;
  std::set<uint32_t> acquitted_;
  std::unordered_set<uint64_t> seen_;
  /// How often the versions have parted in each way: in the same outputs, past the same changes.
  std::unordered_map<uint64_t, uint64_t> ways_;
  uint64_t work_ = 0;
  uint64_t tracing_ = 0;  ///< Of that work.
  uint64_t inputs_ = 0;
  std::pair<std::string, uint64_t> refusals_;
};

}  // namespace cobeq::versions
