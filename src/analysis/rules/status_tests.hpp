// The statements that test nothing but a request's status, and the statuses that take each arm.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ports/wiring.hpp"

namespace cobeq::analysis {

/// What an arm is there for, by the statuses that lead to it.
enum class ArmPurpose : uint8_t {
  Other,  ///< An answer about the data, such as no such record; or it tests more than a status.
  Success,
  FailureOrAbsence,  ///< It cannot tell a failure from "not found" or "end of file".
  Failure,           ///< Also an arm that no known status leads to.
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
  ArmPurpose purposeOf(program::ArmId arm) const;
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

}  // namespace cobeq::analysis
