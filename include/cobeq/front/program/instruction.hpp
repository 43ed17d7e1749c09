// The small set of instructions that every statement is lowered to. Control passes to the next
// instruction unless one says otherwise.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/front/program/expression.hpp"
#include "cobeq/front/program/ids.hpp"
#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::program {

/// MOVE, and SET of a condition name or pointer. `from` is evaluated once.
struct Move {
  ExprId from;
  std::vector<PlaceId> to;
};

/// INITIALIZE with constant values: copies the bytes of `image` that `mask` selects. `image`
/// has the place's laid-out size.
struct Fill {
  PlaceId to;
  storage::Bytes image;
  std::vector<bool> mask;
};

enum class Combine : uint8_t { Replace, Add, Subtract, Multiply, Divide };

inline ExprKind operatorOf(Combine combine) {
  switch (combine) {
    case Combine::Add:
      return ExprKind::Add;
    case Combine::Subtract:
      return ExprKind::Subtract;
    case Combine::Multiply:
      return ExprKind::Multiply;
    case Combine::Divide:
      return ExprKind::Divide;
    case Combine::Replace:
      break;
  }
  throw std::logic_error("a receiver that is only replaced has no operator");
}

/// Gets the value, or `place` combined with the value: `SUBTRACT A B FROM C` is C - (A + B).
struct Receiver {
  PlaceId place;
  Combine combine = Combine::Replace;
  bool rounded = false;
};

enum class ArithmeticVerb : uint8_t { Compute, Add, Subtract, Multiply, Divide, Set };

/// The arithmetic verbs, and the steps of SET, VARYING and SEARCH. `value` is evaluated once.
struct Compute {
  ArithmeticVerb verb = ArithmeticVerb::Compute;
  ExprId value;
  std::vector<Receiver> receivers;
  PlaceId remainder;         ///< Then `value` is a Divide, and there is one receiver.
  bool guarded = false;      ///< It has ON SIZE ERROR or NOT ON SIZE ERROR.
  bool keepsRaised = false;  ///< A later pair of CORRESPONDING, which clears no earlier error.
  bool stepsLoop = false;    ///< The step of a PERFORM VARYING.
};

struct StringSource {
  ExprId text;
  ExprId delimiter;  ///< None for SIZE.
};

struct String {
  std::vector<StringSource> sources;
  PlaceId into;
  PlaceId pointer;
};

struct UnstringDelimiter {
  ExprId text;
  bool all = false;
};

struct UnstringReceiver {
  PlaceId into;
  PlaceId delimiter;
  PlaceId count;
};

struct Unstring {
  ExprId from;
  std::vector<UnstringDelimiter> delimiters;
  std::vector<UnstringReceiver> receivers;
  PlaceId pointer;
  PlaceId tallying;
};

enum class InspectMode : uint8_t { Characters, All, Leading, First, Trailing, Converting };

struct InspectPhrase {
  InspectMode mode = InspectMode::All;
  ExprId pattern;
  PlaceId counter;     ///< Of TALLYING.
  ExprId replacement;  ///< Of REPLACING and CONVERTING.
  ExprId before;
  ExprId after;
};

/// All phrases tally, or all replace: a statement with both is two Inspects. One that replaces
/// has a Read as its subject.
struct Inspect {
  ExprId subject;
  std::vector<InspectPhrase> phrases;
};

struct OrderedKey {
  PlaceId place;  ///< In the row of the table's index.
  bool ascending = true;
};

/// Follows the probes of a SEARCH ALL. A run whose table is out of order has no known result.
struct CheckOrder {
  ExprId row;  ///< The index, as the last probe left it.
  ExprId count;
  uint32_t stride = 0;
  std::vector<OrderedKey> keys;  ///< Those that the WHEN tests, the most significant first.
  bool isFound = false;
};

/// SET ADDRESS OF.
struct Bind {
  RegionId region;
  ExprId pointer;
};

struct Branch {
  PredicateId predicate;
  InstructionId whenTrue;
  InstructionId whenFalse;
};

struct Jump {
  InstructionId target;
  bool guessesCaller = false;  ///< Of an EXIT PROGRAM in a unit that `isInDoubt`.
};

/// The first instruction of an arm. Each arm has exactly one.
struct Enter {
  ArmId arm;
};

/// Goes to the start of `first`, and comes back when control reaches the end of `last`. Loops
/// and inline PERFORMs are Branches and Jumps.
struct Perform {
  ParagraphId first;
  ParagraphId last;
};

/// The last instruction of each paragraph: returns from a PERFORM that ends here, else falls on.
struct EndParagraph {
  ParagraphId paragraph;
};

enum class Passing : uint8_t { Reference, Content, Value, Omitted };

struct Argument {
  Passing passing = Passing::Reference;
  ExprId value;  ///< A Read if passed by reference.
};

/// An entry point of a program whose source is at hand.
struct Callee {
  storage::Bytes name;  ///< In the dialect's code page.
  UnitId unit;
  uint32_t entry = 0;  ///< In the unit's `entries`.
};

/// Calls the candidate that `name` names. If none does, the call goes out through the seam.
struct Call {
  ExprId name;
  std::vector<Callee> candidates;
  std::vector<Argument> arguments;
  PlaceId returning;
  bool guarded = false;  ///< It has ON EXCEPTION or ON OVERFLOW.
  RequestId request;     ///< What goes out, unless a candidate is certain to be called.
};

struct Cancel {
  ExprId name;
  std::vector<Callee> candidates;
};

/// GOBACK, EXIT PROGRAM, or the end of a unit's last paragraph.
struct Return {};

/// STOP RUN.
struct Stop {};

enum class EffectKind : uint8_t {
  Display,  ///< `sends`; `command` is the UPON device, and `option` is `NO ADVANCING` or empty.
  Clock,    ///< ACCEPT into `receives`; `command` is DATE, DATE YYYYMMDD, DAY, DAY YYYYDDD,
            ///< DAY-OF-WEEK or TIME.
  Accept,   ///< Any other ACCEPT; `command` is the device.
  Open,     ///< One `file`; `command` is INPUT, OUTPUT, I-O or EXTEND.
  Close,
  Write,  ///< `sends` has the record, then the count of lines if it has one; `option` is empty or
          ///< `AFTER`, `BEFORE`, `AFTER PAGE` or `BEFORE PAGE`. FROM is a Move before it.
  Read,   ///< INTO is a Move after it, on the successful path.
  Rewrite,
  Delete,
  Start,
  Sort,  ///< SORT, MERGE, RELEASE and RETURN, by `command`.
  Sql,   ///< `command` is the verb, as for the two below: `SELECT`, `LINK`, `GU`.
  Cics,
  Dli,
  Routine,  ///< A CALL of a routine that the table of commands has, such as MQGET or CEE3ABD.
};

/// A request that crosses the seam. `receives` has all that a reply can write, status included.
struct Effect {
  EffectKind kind = EffectKind::Display;
  FileId file;
  std::string command;
  std::string option;
  std::vector<ExprId> sends;
  std::vector<PlaceId> receives;
  /// A hidden number, which is 0 unless the reply sets it, and which Branches behind the effect
  /// test: 1 runs the file's declarative, and n goes to the unit's nth CICS HANDLE label.
  PlaceId diversion;
  RequestId request;  ///< Of all but Display and Clock. See request.hpp.
  /// Of a mutant: an atom of its SQL, and the side on which that goes the other way.
  std::optional<std::pair<uint32_t, uint8_t>> turnedSide;
};

/// Stops the runs that reach it. Analyses take it to read and write the places that it names.
struct Unsupported {
  std::string reason;  ///< Reads after "not reached, because": `XML PARSE is not modelled`.
  std::vector<PlaceId> touches;
  /// Where else it may go on, if it stands for a condition that cannot be evaluated.
  std::vector<InstructionId> alternatives;
  std::vector<std::string> missingCopybooks;  ///< Those whose absence is the reason.
};

using Operation =
    std::variant<Move, Fill, Compute, String, Unstring, Inspect, CheckOrder, Bind, Branch, Jump,
                 Enter, Perform, EndParagraph, Call, Cancel, Return, Stop, Effect, Unsupported>;

struct Instruction {
  Operation operation;
  StatementId statement;  ///< None for the end of a paragraph or unit.
  ParagraphId paragraph;
};

}  // namespace cobeq::program
