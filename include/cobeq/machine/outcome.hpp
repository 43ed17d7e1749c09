// How a run ended, and the hazards that it met.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/front/program/instruction.hpp"

namespace cobeq::machine {

enum class Hazard : uint8_t {
  // The result is defined.
  Overflow,
  SignLost,
  PastTable,
  ZeroDivisor,
  DataException,
  BrokenAssumption,
  // The model has a working rule, which only a mainframe can confirm.
  UnsetStorage,
  InvalidDigits,
  TextAsNumber,
  FloatEdge,
  LostDigits,
  TruncOpt,
  OverlappingMove,
  NegativeZero,
  SortOrder,
  EqualKeys,
  AbendCode,
  StaticCancel,
  EndOfMain,
  MainOrCalled,
  OtherLayout,
  KeptReturnCode,
  UnverifiedRule,
  // There is no known result.
  OutsideRecord,
  OverlappingPerform,
  OutsideDomain,
  KeyOrder,
  Endless,
};

inline bool isWorkingRule(Hazard hazard) {
  return hazard >= Hazard::UnsetStorage && hazard <= Hazard::UnverifiedRule;
}

/// What the statement does, in words: `divides by zero`.
std::string_view describe(Hazard hazard);

struct Note {
  Hazard hazard = Hazard::Overflow;
  program::InstructionId at;

  bool operator==(const Note&) const = default;
};

enum class Ending : uint8_t {
  Finished,
  Abend,        ///< `reason` is its code.
  Undefined,    ///< The last note is a hazard with no known result.
  Unsupported,  ///< `reason` names what the model cannot execute.
};

struct Outcome {
  Ending ending = Ending::Finished;
  program::InstructionId at;  ///< The last instruction.
  std::string reason;
  std::vector<Note> notes;  ///< Each once, in the order met.
  /// It used a working rule that has no one other reading, so the answer must be taken to rest on
  /// it.
  bool restsOnRule = false;
  /// The abend was asked for, or is that of a condition or file error that nothing handles, so
  /// that it is the same in both dialects.
  bool abendIsOrderly = false;
  bool leavesOrderOpen = false;  ///< A query has given rows in an order that Db2 need not keep.
  bool endsRunUnit = false;      ///< By STOP RUN, so that no call can follow.
  /// The first of the configuration's assumptions that a record or reply did not meet.
  std::optional<uint32_t> brokenAssumption;
  /// The requests that have failed as no data could make them, and the first of those.
  uint32_t failures = 0;
  const std::string* failedPort = nullptr;
  const std::string* failure = nullptr;
  uint64_t steps = 0;

  bool hasAnswer() const { return ending == Ending::Finished || ending == Ending::Abend; }
  bool isEndless() const {
    return ending == Ending::Undefined && notes.back().hazard == Hazard::Endless;
  }
};

}  // namespace cobeq::machine
