// A program with those that it calls: laid out, resolved and lowered for one dialect.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/front/program/data.hpp"
#include "cobeq/front/program/expression.hpp"
#include "cobeq/front/program/instruction.hpp"
#include "cobeq/front/source/location.hpp"
#include "cobeq/front/storage/format.hpp"

namespace cobeq::source {
class Sources;
}
namespace cobeq::syntax {
struct SourceFile;
}

namespace cobeq::program {

struct Requests;

/// Tokens `begin` to `end - 1` of the unit's source file, after COPY and REPLACE.
struct TokenRange {
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct Statement {
  std::string verb;  ///< `MOVE`, `GO TO`, `EXEC SQL`.
  std::string text;  ///< Normalised, on one line, without the statements in its arms or body.
  ParagraphId paragraph;
  ArmId arm;  ///< Its innermost arm, else its paragraph's Calculation if there is one.
  InstructionId start;
  std::vector<source::Location> lines;  ///< The first token on each line of `text`.
  TokenRange tokens;                    ///< All of it, arms included.
};

enum class ArmKind : uint8_t {
  Then,
  Else,
  When,  ///< Of EVALUATE or SEARCH. WHENs that share their statements are one arm.
  Other,
  Target,     ///< One name of GO TO DEPENDING.
  NoTarget,   ///< Its value names none.
  Raised,     ///< AT END, INVALID KEY, ON SIZE ERROR, ON OVERFLOW, ON EXCEPTION.
  NotRaised,  ///< Their NOT forms.
  /// Owns the statements of a paragraph that stand in no arm, if one of them calculates. It is
  /// entered just before the first that does.
  Calculation,
};

struct Arm {
  ArmKind kind = ArmKind::Then;
  bool written = true;    ///< False for an ELSE, WHEN OTHER or phrase that the source leaves out.
  StatementId statement;  ///< The one that branches; for a Calculation, the first that calculates.
  ParagraphId paragraph;
  uint32_t ordinal = 0;  ///< Among its statement's arms.
  /// What holds when its statement takes it, as a conjunction in COBOL's words, with abbreviations
  /// spelled out and earlier WHENs negated: {"NOT TIER-BASIC", "TIER-PLUS"}.
  std::vector<std::string> outcome;
  std::vector<StatementId> statements;  ///< Those that it owns, with inline PERFORMs' bodies.
  InstructionId enter;
  std::vector<source::Location> lines;  ///< Of its condition, and its ELSE or phrase.
  TokenRange body;                      ///< Its statements; empty if it is not written.
};

/// A section's header, with any statements before its first paragraph, is a Paragraph too.
struct Paragraph {
  std::string name;  ///< Empty for statements before the first header.
  UnitId unit;
  bool isSection = false;
  bool declarative = false;
  ParagraphId section;
  ParagraphId last;  ///< Where a PERFORM of it ends: itself, or a section's last paragraph.
  InstructionId start;
  InstructionId end;  ///< Its EndParagraph.
  source::Location location;
  TokenRange tokens;
};

struct Entry {
  std::string name;
  InstructionId start;
  std::vector<RegionId> parameters;
  RegionId returning;
};

/// How a program is started, by the configuration or else by the look of its source.
enum class Standing : uint8_t {
  Called,
  Unknown,     ///< It takes nothing from a caller, and ends in GOBACK.
  LikelyMain,  ///< It takes nothing from a caller, and can end in STOP RUN or by a CICS command.
  Main,        ///< The configuration says so.
};

/// One COBOL program.
struct Unit {
  std::string name;
  UnitId container;  ///< The program that it is nested in.
  bool initial = false;
  bool recursive = false;
  Standing standing = Standing::Called;
  bool isInDoubt = false;           ///< Its EXIT PROGRAMs make sense whether or not it is called.
  bool ignoresExitProgram = false;  ///< It `isMain`, and has an EXIT PROGRAM.
  /// Of the CALLs that name it. CANCEL does nothing to a program that is linked statically.
  storage::Linking linking = storage::Linking::Dynamic;
  bool isBuiltIn = false;    ///< Our own COBOL for a service, such as CEEDAYS. It has no rules.
  storage::Dialect dialect;  ///< With the options of its CBL and PROCESS lines.
  bool decimalComma = false;
  /// Each byte's rank, if it has a PROGRAM COLLATING SEQUENCE that is not the native one.
  std::optional<std::array<uint8_t, 256>> collation;
  std::vector<Entry> entries;  ///< The PROCEDURE DIVISION's, then each ENTRY's.
  PlaceId returnCode;
  IdRange<ParagraphId> paragraphs;
  IdRange<InstructionId> instructions;
  std::shared_ptr<const syntax::SourceFile> file;
  uint32_t indexInFile = 0;
  source::Location location;

  bool isMain() const { return standing >= Standing::LikelyMain; }
};

/// A condition on the inputs, as code that no unit leads to: Internal branches, of no statement,
/// that end at one of two Stops.
struct Assumption {
  std::string text;
  InstructionId start;
  InstructionId holds;  ///< The Stop at which it is true.
};

struct Program {
  std::shared_ptr<const source::Sources> sources;  ///< Turns a Location into a Position.
  Store<UnitId, Unit> units;                       ///< The first is the one asked for.
  Store<RegionId, Region> regions;
  Store<ItemId, Item> items;
  Store<FileId, File> files;
  Store<FormatId, storage::Format> formats;
  Store<PlaceId, Place> places;
  Store<ExprId, Expr> exprs;
  Store<PredicateId, Predicate> predicates;
  Store<InstructionId, Instruction> instructions;
  Store<StatementId, Statement> statements;
  Store<ArmId, Arm> arms;
  Store<ParagraphId, Paragraph> paragraphs;
  std::shared_ptr<const Requests> requests;
  /// The items of all units, in source order, without hidden ones. See reference.hpp.
  std::unordered_map<std::string, std::vector<ItemId>> itemsByName;
  std::vector<Assumption> assumptions;  ///< Their instructions follow those of all units.
  std::vector<Assumption> properties;   ///< Likewise: conditions that should hold at the exit.
  Diagnostics warnings;  ///< Of layout and lowering. The Bundle has those of reading.

  const Unit& mainUnit() const { return units[UnitId(0)]; }
  const storage::Dialect& dialect() const { return mainUnit().dialect; }
  const storage::Format& formatOf(PlaceId place) const { return formats[places[place].format]; }
  /// The main unit has an EIB.
  bool isUnderCics() const {
    return std::ranges::any_of(regions, [](const Region& region) {
      return region.unit == UnitId(0) && region.name == "DFHEIBLK";
    });
  }
};

/// An expression in COBOL's words, with only the parentheses that it needs.
std::string toText(const Program& program, ExprId expr);
/// `=`, `NOT =`, `<`, `<=`, `>` or `>=`.
std::string relationText(Test relation);

/// What an instruction itself names, subscripts and lengths included, but not what it performs
/// or what a callee touches. A place that is only partly or sometimes written is in `mayWrite`.
struct Accesses {
  std::vector<PlaceId> reads;
  std::vector<PlaceId> writes;
  std::vector<PlaceId> mayWrite;
  std::vector<PlaceId> blocks;  ///< Those of its request, which it may write as well.
};
Accesses accessesOf(const Program& program, InstructionId instruction);
/// All that an instruction evaluates, with their parts and the subscripts of its places.
std::vector<ExprId> exprsOf(const Program& program, InstructionId instruction);

}  // namespace cobeq::program
