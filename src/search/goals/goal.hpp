// What the search looks for. A goal is an aim at one instruction, and a fault that an input which
// meets the aim should expose.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/analysis/edit.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/machine/observer.hpp"
#include "cobeq/prove/prove.hpp"
#include "cobeq/solver/plain_values.hpp"
#include "wording.hpp"

namespace cobeq::search {

using analysis::Edit;
using formats::BoundaryKind;
using GoalId = Id<struct GoalTag>;
using BoundaryId = Id<struct BoundaryTag>;

/// The instruction runs.
struct AtSite {};

enum class Want : uint8_t { True, False, Below, At, Above, Beside };

struct AtTest {
  Want want = Want::True;
  int stepScale = 0;   ///< One step is 10^-stepScale.
  bool dated = false;  ///< Between two dates, a step is a day.
  int64_t row = 0;     ///< Only while its subscript has this value.
};

/// When the test is made, its subject is in one of the ranges, or in none.
struct AtValue {
  analysis::Field subject;
  std::vector<solver::Range> ranges;
  bool inside = true;
  std::string declaredBy;
};

enum class Edge : uint8_t { UnderTie, Tie, Cut, LastFit, FirstOver, Negative };

struct AtStore {
  uint32_t receiver = 0;
  Edge edge = Edge::Tie;
};

struct AtRow {
  program::PlaceId place;
  int64_t row = 0;
  std::optional<int64_t> shift;  ///< Only while its other subscripts move it by so many bytes.
};

/// The instruction runs, and one variable is in a range; that of a record's field, in any record.
struct AtInput {
  uint32_t variable = 0;
  solver::Range range;
  int64_t monthAndDay = 0;  ///< Of a date in any year, in place of the range.
};

/// A loop's test runs exactly so often. Its fault ends the loop a pass early.
struct AtCount {
  uint32_t times = 0;
};

/// The instruction divides by zero, or leaves its table or its function's domain.
struct AtHazard {};

/// The request gets the status of this index, and so many of its name have gone before it.
struct AtReply {
  uint32_t status = 0;
  std::optional<uint32_t> earlier;
};

/// The run ends with a property of the configuration broken.
struct AtBreach {
  bool isPair = false;
  uint32_t index = 0;  ///< Among the pairs, or among the program's properties.
};

using Aim = std::variant<AtSite, AtTest, AtValue, AtStore, AtRow, AtInput, AtCount, AtHazard,
                         AtReply, AtBreach>;

/// No single event of a run meets it.
inline bool isOfWholeRun(const Aim& aim) {
  return std::holds_alternative<AtSite>(aim) || std::holds_alternative<AtInput>(aim) ||
         std::holds_alternative<AtCount>(aim) || std::holds_alternative<AtHazard>(aim);
}

enum class Fault : uint8_t {
  None,
  Invert,      ///< The test goes the other way wherever the aim is met.
  OtherArm,    ///< Each test that leads into the site goes the other way.
  OffByOne,    ///< The store is one unit off wherever the aim is met.
  PlainInput,  ///< The variable has its plain value.
  Edited,
};

enum class Purpose : uint8_t {
  Rule,
  Boundary,
  Mutant,
  Extra,  ///< Worth a fixture if it can be had. Often it cannot, and then nothing is said.
};

struct Goal {
  Purpose purpose = Purpose::Boundary;
  program::InstructionId site;
  Aim aim;
  Fault fault = Fault::None;
  std::shared_ptr<const Edit> edit;
  std::vector<program::InstructionId> edited;  ///< The instructions that the edit changes.
  analysis::RuleId rule;                       ///< The one that it belongs to.
  std::string name;  ///< What the stored files call its side, or its kind of mutant.
  Message message;   ///< What it is.
  BoundaryId boundary;
  /// The side across the threshold from this one, which it should differ from in one input alone.
  GoalId sibling;
  /// It can be met only where the predicate at its site is on one of these sides.
  std::vector<prove::Side> needs;
  std::string impossible;       ///< Why no input can meet it, if that is proved.
  bool needsValidData = false;  ///< Of that proof.
  std::string hidden;           ///< Why its fault can change no output, if that is proved.
  /// How many steps from its threshold still count, once no nearer value has been found.
  double tolerance = 1;
  bool isAtLimit = false;  ///< It puts an input at the limit of its PICTURE.
  bool isAtRest = false;   ///< It is not pursued. See focus.hpp.
  /// Set once sequences of calls were tried: how many calls it appears to take, or 0.
  std::optional<uint64_t> callsNeeded;

  /// Its tolerance has been widened, so it no longer stands right at an item's limit.
  void loosen() {
    if (message.kind == Says::JustTooLarge) message.kind = Says::TooLarge;
    if (message.kind == Says::JustFits) message.kind = Says::Fits;
  }
  prove::Proof proof() const { return {impossible, needsValidData}; }
  void setProof(const prove::Proof& proof) {
    impossible = proof.reason;
    needsValidData = proof.needsValidData;
  }
};

struct Boundary {
  BoundaryKind kind = BoundaryKind::Threshold;
  std::string text;
  source::Location location;
  analysis::RuleId rule;
  bool isRulesOwn = false;  ///< It is in the condition of the rule's own arm.
  std::vector<GoalId> sides;
  std::string item;
};

/// How an event stands to an aim.
struct Match {
  machine::Tracked truth;
  machine::Tracked closer;  ///< Easier to make true than `truth`, and a step toward it.
  double distance = 0;
  double steps = 0;                  ///< From a threshold, if it is on the wanted side of one.
  double gap = 0;                    ///< Like `distance`, with the sign of the side that it is on.
  std::array<double, 2> operands{};  ///< Of a comparison of numbers.
};

Match matchTest(const Goal& goal, const AtTest& aim, const machine::Tested& test);
Match matchValue(const AtValue& aim, const machine::Tracked& subject);
Match matchStore(const Goal& goal, const AtStore& aim, const machine::Stored& store);
Match matchInput(const AtInput& aim, const machine::Tracked& value);

}  // namespace cobeq::search
