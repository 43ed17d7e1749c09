// Conditions with their abbreviations spelled out: as text, and as branches.
#pragma once

#include <string>
#include <vector>

#include "lower/lowering.hpp"

namespace cobeq::program {

enum class LogicKind : uint8_t {
  Relation,  ///< `left` `relation` `right`.
  Name,      ///< `left` is a condition name or switch status, or is not defined.
  Class,     ///< `left` is of the class `word`.
  Always,
  Invalid,  ///< `word` says why it is no condition.
  Not,
  And,
  Or,
};

struct Logic {
  LogicKind kind = LogicKind::Always;
  const syntax::Expr* left = nullptr;
  Test relation = Test::Equal;
  const syntax::Expr* right = nullptr;
  std::string word;
  bool separatePrecision = false;
  std::vector<Logic> parts;
  Tokens tokens;
};

/// `subject` is that of an EVALUATE, for a WHEN that leaves it out.
Logic logicOf(UnitContext& unit, const syntax::Condition& condition,
              const syntax::Expr* subject = nullptr);
Logic negation(Logic logic);
/// And or Or. One part stands for itself.
Logic joined(LogicKind kind, std::vector<Logic> parts);
bool isConditionName(UnitContext& unit, const syntax::Expr& expr);

/// Adds what is known when `logic` has the value `holds`, as a conjunction.
void addOutcome(const UnitContext& unit, const Logic& logic, bool holds,
                std::vector<std::string>& outcome);
/// Adds that the WHEN of this `ordinal`, from 1, fails. Past a limit, the earlier WHENs are named
/// as one, so that the text of a long EVALUATE stays linear.
void addEarlierWhen(const UnitContext& unit, const Logic& when, size_t ordinal,
                    std::vector<std::string>& earlier);

/// Control always goes on at one of the labels, of which one may be `fallThrough`. It never throws.
void lowerLogic(Lowering& at, const Logic& logic, Label whenTrue, Label whenFalse,
                bool inLoop = false);

}  // namespace cobeq::program
