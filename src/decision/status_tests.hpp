// The statements that test nothing but a request's status, and the statuses that take each arm.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "wiring.hpp"

namespace cobeq::decision {

/// The kinds of status that lead to an arm.
struct Takers {
  bool success = false;
  bool answer = false;  ///< No such record, no more of them, or one with that key already.
  bool absent = false;  ///< The answer "not found" or "end of file".
  bool failure = false;
};

class StatusTests {
 public:
  StatusTests(const Decision& decision, Survey& survey);

  /// The status fields, and the items that get nothing but copies of them and literals.
  Set holders() const { return holders_; }
  /// It is an IF or EVALUATE that reads nothing but `bytes`, or the phrases of a file verb.
  bool testsOnly(program::StatementId statement, Set bytes) const;
  /// The bytes that its conditions read.
  Set testedBy(program::StatementId statement) const;
  /// Nothing unless the arm's statement compares only status fields, with literals.
  std::optional<Takers> takersOf(program::ArmId arm) const;
  const std::vector<program::InstructionId>& instructionsOf(program::StatementId statement) const {
    return instructions_[statement];
  }

 private:
  struct Holder {
    ByteRange range;
    program::Facet facet = program::Facet::Number;
  };

  void addHolder(program::PlaceId place, program::Facet facet);
  void addCopies();
  const Holder* holderOf(program::ExprId expr) const;
  std::optional<bool> holds(const program::Predicate& predicate,
                            const program::Status& status) const;
  program::ArmId armTaken(program::StatementId statement, const program::Status& status) const;
  std::vector<program::Status> statusesAt(program::StatementId statement) const;

  const Decision& decision_;
  const program::Program& program_;
  Survey& survey_;
  Store<program::StatementId, std::vector<program::InstructionId>> instructions_;
  std::vector<Holder> places_;
  Set holders_ = 0;
};

/// It writes a literal, or a sum of literals as `ADD 8 TO ZERO GIVING` does.
bool writesConstant(const program::Program& program, const program::Operation& operation);

}  // namespace cobeq::decision
