// All that can be said of a run, as values of named quantities, for a condition to choose from.
#pragma once

#include <map>
#include <unordered_map>

#include "cases/case_runner.hpp"

namespace cobeq::search {

using QuantityId = Id<struct QuantityTag>;

struct Quantity {
  enum class Kind : uint8_t {
    Flag,  ///< A run has it or has not: the outcome of a test, a rule, a hazard.
    Number,
    Date,
    Code,  ///< A number whose size means nothing.
    Text,
    Weekday,
  };

  std::string text;
  Kind kind = Kind::Flag;
  int scale = 0;
  /// 0 for what the COBOL itself tells apart, 1 for other inputs, 2 for what follows from them.
  int remoteness = 0;
  std::optional<Cell> cell;  ///< The input that it is, or is a part of.
  bool isWholeCell = false;
  program::InstructionId at;  ///< The first test or calculation that was seen to give it.
  bool isOfRounding = false;
  bool isOfAnyRow = false;
};

struct Fact {
  QuantityId quantity;
  int64_t value = 0;

  auto operator<=>(const Fact&) const = default;  // NOLINT(modernize-use-nullptr)
};

/// Sorted. A quantity of a loop or of several records has several values.
using Facts = std::vector<Fact>;

std::span<const Fact> valuesOf(const Facts& facts, QuantityId quantity);

/// Statements with the same words give the same quantity, so that a pricer's years are not told
/// apart for nothing.
class Quantities {
 public:
  Quantities(const CaseRunner& runner, std::function<bool(std::string_view)> isSecret);

  const Quantity& operator[](QuantityId id) const { return all_[id]; }
  size_t size() const { return all_.size(); }
  Facts factsOf(const Case& input, const CaseRun& run);
  /// The flag of a test's outcome, or the number that a calculation stores.
  QuantityId of(const Gauge& gauge) { return idsOf(gauge).front(); }
  std::string valueInWords(QuantityId id, int64_t value) const;
  /// `***` for a secret.
  formats::Value shownValue(const Case& input, const Cell& cell) const;

 private:
  bool namesSecret(std::string_view text) const;
  /// A date in parts is secret with any one of them.
  bool isSecret(const Cell& cell) const;
  QuantityId add(Quantity quantity);
  const std::vector<QuantityId>& idsOf(const Gauge& gauge);
  const std::vector<QuantityId>& idsOf(const Cell& cell);
  QuantityId idOf(analysis::RuleId rule);
  int64_t numberOfText(const std::string& text);
  void addCell(const Case& input, const Cell& cell, Facts& facts);
  void addDaysBetween(const Case& input, Facts& facts);
  void addTestsOfOnePass(const CaseRun& run, Facts& facts);
  void addHazards(const CaseRun& run, Facts& facts);

  const CaseRunner& runner_;
  std::function<bool(std::string_view)> isSecret_;
  Store<QuantityId, Quantity> all_;
  std::unordered_map<std::string, QuantityId> byText_;
  std::unordered_map<uint64_t, std::vector<QuantityId>> ofGauges_;
  std::map<std::tuple<const Slot*, uint32_t, uint32_t>, std::vector<QuantityId>> ofCells_;
  std::unordered_map<uint32_t, QuantityId> ofRules_;
  std::unordered_map<uint64_t, QuantityId> ofPairs_;
  std::vector<bool> isRepeated_;  ///< For each instruction: some fixture runs it twice.
  std::map<std::pair<const Slot*, const Slot*>, QuantityId> ofDays_;
  std::unordered_map<std::string, int64_t> numbersOfTexts_;
  std::vector<std::string> texts_;
};

/// The test as it holds, or its opposite.
std::string testInWords(const program::Program& program, program::InstructionId branch, bool holds);

}  // namespace cobeq::search
