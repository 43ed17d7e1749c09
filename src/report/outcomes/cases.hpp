// One step of a decision in words: its conditions by their subjects, and its action with the values
// taken out.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "cobeq/analysis/steps.hpp"
#include "cobeq/base/decimal.hpp"
#include "outcomes/shared_storage.hpp"
#include "wording/clauses.hpp"

namespace cobeq::report {

struct Bound {
  Decimal value;
  bool isIncluded = false;

  bool operator==(const Bound&) const = default;
};

/// All that a step asks of one subject. One without a subject is a single clause in `others`.
struct Demand {
  std::string subject;
  std::optional<Bound> low;
  std::optional<Bound> high;
  std::string equal;                 ///< The literal that it is, if that is known.
  std::vector<std::string> unequal;  ///< Those that it is not.
  /// Its other tests in words, each with the words of its opposite if those are known.
  std::vector<std::pair<std::string, std::string>> others;
  bool isRetested =
      false;  ///< It held at an earlier test too, and the subject may have changed since.
  bool isFixed = false;  ///< The subject is an input that nothing changes.

  bool isEmpty() const {
    return !low && !high && equal.empty() && unequal.empty() && others.empty();
  }
  bool operator==(const Demand&) const = default;
};

/// `at least 18 and at most 64`.
std::string cellOf(const Demand& demand);
std::string sentenceOf(const Demand& demand);
/// What holds if either does, if a Demand can say that.
std::optional<Demand> unionOf(const Demand& a, const Demand& b);

/// No input meets both.
bool contradict(const Demand& a, const Demand& b);
/// Two literals that are surely not the same value.
bool areApart(const std::string& a, const std::string& b);

struct Case {
  std::vector<Demand> demands;  ///< In the order of their first tests.
  formats::Tree action;         ///< Each value is a Name without text.
  std::string remarks;          ///< They follow the action.
  std::string shape;            ///< The same for all cases that can share a table.
  std::vector<std::string> values;
  std::vector<const analysis::Step*> steps;
};

std::string nameOfPart(const program::Program& program, program::ParagraphId part);
/// Its receiver, or all that its request can fill.
std::vector<program::PlaceId> writesOf(const program::Program& program, const analysis::Step& step);

/// `READ ACCOUNTS`, `SQL SELECT RATES`, or else the statement's verb.
std::string nameOfRequest(const analysis::Decision& decision, program::InstructionId at);

class CaseReader {
 public:
  CaseReader(const analysis::Decision& decision, const analysis::Steps& steps);

  const Glossary& glossary() const { return glossary_; }
  const Arguments& arguments() const { return arguments_; }
  /// Tests of the inputs that most steps lie behind. A case that has them all says only so.
  const std::set<std::string>& commonConditions() const { return common_; }
  /// Nothing if its conditions contradict each other.
  std::optional<Case> caseOf(const analysis::Step& step);

 private:
  const std::vector<Clause>& clausesOf(analysis::WayId way);
  void nameRequest(analysis::WayId way, Comparison& comparison) const;
  /// Visits each of those steps, from `first` to before `last`, that can write the subject.
  template <class Visitor>
  void inEachWrite(const std::string& subject, uint32_t first, uint32_t last,
                   const Visitor& visit) const;

  void findCommonConditions();
  bool hasChanged(const Clause& clause, uint32_t since, analysis::WayId arm) const;
  /// Empty unless a step from `since` on, in a run that comes to `step`, sets one of the names
  /// again.
  std::string markOfEarlier(std::span<const std::string> names, uint32_t since,
                            const analysis::Step& step) const;
  std::string remarksOn(const analysis::Step& step, const formats::Tree& action) const;
  bool addTest(const Clause& clause, analysis::WayId arm, uint32_t testedAt,
               std::vector<Demand>& demands) const;
  bool addDemands(const analysis::Step& step, std::vector<Demand>& demands);
  void takeValues(formats::Tree& tree, Case& into) const;

  const analysis::Decision& decision_;
  const program::Program& program_;
  const analysis::Steps& steps_;
  Arguments arguments_;
  Glossary glossary_;
  std::set<std::string> fixed_;
  std::set<std::string> common_;
  std::unordered_map<uint32_t, std::vector<Clause>> clauses_;
  /// The steps that write each region, in order, with the bytes that they can write.
  std::map<program::RegionId, std::vector<std::pair<uint32_t, program::ItemId>>> writes_;
};

}  // namespace cobeq::report
