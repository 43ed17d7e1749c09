// Inputs on which one version of a decision may part from another, and how plain such an input is.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "cobeq/search/generate.hpp"
#include "cobeq/search/live.hpp"

namespace cobeq::search {

struct Surroundings {
  std::vector<program::InstructionId> changed;
  std::span<const formats::Object> seeds;  ///< Those that the decision refuses are left out.
  /// The other version's inputs have reached the rules, so only those above a change are sought.
  bool isSecond = false;
};

struct Sought {
  std::vector<formats::Object> givens;
  size_t chosen = 0;  ///< The first so many each serve a goal. The others were met on the way.
  std::vector<program::ArmId> deadArms;  ///< Proved never to be entered, for valid data.
  uint64_t work = 0;                     ///< In units of about one instruction.
  uint64_t workOfGeneration = 0;         ///< An estimate of what `generate` would take.
};

/// Searches as `generate` does, but for the boundaries and mutants of the changed instructions
/// only.
Sought seekAround(const Job& job, const Surroundings& surroundings);

/// Makes ordinary and extreme inputs from the model's fixtures, until it finds no new one. The
/// model outlives it.
std::function<std::optional<formats::Object>()> freshInputsOf(const LiveModel& model);

/// What keeps an input from being a plain one.
struct Standing {
  formats::FixtureClass kind = formats::FixtureClass::Ordinary;
  bool isUnlikely = false;
  bool hasInvalidDigits = false;
};

/// Serves one thread. The model outlives it.
class Grader {
 public:
  explicit Grader(const LiveModel& model);
  ~Grader();
  Grader(const Grader&) = delete;
  Grader& operator=(const Grader&) = delete;

  /// Nothing if it has no one answer, or if any of its calls breaks an assumption.
  std::optional<Standing> standingOf(const formats::Object& given);
  /// With the other dialect's answer, and the working rules that its own rests on. Its `expect` is
  /// empty if it has no standing.
  formats::Fixture fixtureOf(const formats::Object& given);
  /// The plain value of each field of the interface.
  formats::Object plainFields();

 private:
  struct Tools;
  std::unique_ptr<Tools> tools_;
};

}  // namespace cobeq::search
