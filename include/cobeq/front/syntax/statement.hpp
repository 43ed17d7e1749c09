// The statements of the procedure division, as written.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/front/syntax/expression.hpp"

namespace cobeq::syntax {

struct Statement;

/// An arm, or the body of an inline PERFORM.
struct Block {
  TokenRange header;  ///< `IF c THEN`, `ELSE`, all its WHENs, `NOT AT END`, `PERFORM UNTIL c`.
  TokenRange body;    ///< Starts at `header.end`, even if it is empty.
  std::vector<Statement> statements;
};

struct Move {
  Expr from;
  std::vector<Expr> to;
  bool corresponding = false;
};

struct Receiver {
  Expr item;
  bool rounded = false;
  std::string mode;  ///< After ROUNDED MODE, which IBM does not have: `NEAREST-EVEN`.
};

enum class ArithmeticVerb : uint8_t { Add, Subtract, Multiply, DivideInto, DivideBy, Compute };

/// `VERB operands TO|FROM|BY|INTO receivers`, or, if `giving`,
/// `VERB operands [TO|FROM|BY|INTO other] GIVING receivers`. COMPUTE has one operand.
struct Arithmetic {
  ArithmeticVerb verb = ArithmeticVerb::Compute;
  std::vector<Expr> operands;
  std::optional<Expr> other;
  std::vector<Receiver> receivers;
  std::optional<Expr> remainder;
  bool giving = false;
  bool corresponding = false;
};

struct If {
  Condition condition;
  Block then;
  std::optional<Block> otherwise;
};

enum class SelectionKind : uint8_t {
  Any,
  True,
  False,
  Value,      ///< [NOT] `value` [THRU `through`]. A lone name may yet be a condition name.
  Condition,  ///< Has no subject of its own in `WHEN > 5` and `WHEN NUMERIC`.
};

/// A subject of EVALUATE, or an object of WHEN.
struct Selection {
  SelectionKind kind = SelectionKind::Any;
  bool negated = false;
  std::optional<Expr> value;
  std::optional<Expr> through;
  std::optional<Condition> condition;  ///< Also set for a Value without THRU, NOT included.
  TokenRange tokens;
};

/// One WHEN, with an object for each subject.
struct Choice {
  std::vector<Selection> objects;
  TokenRange tokens;
};

/// WHENs that share their statements. One that WHEN OTHER or the statement's end follows at once
/// has no statements.
struct When {
  std::vector<Choice> choices;
  Block block;
};

struct Evaluate {
  std::vector<Selection> subjects;
  std::vector<When> whens;
  std::optional<Block> other;
};

struct SearchWhen {
  Condition condition;
  Block block;
};

/// Its AT END is among the statement's phrases.
struct Search {
  Expr table;
  bool all = false;
  std::optional<Expr> varying;
  std::vector<SearchWhen> whens;
};

struct ProcedureRange {
  Name first;
  std::optional<Name> last;
};

struct Varying {
  Expr counter;
  Expr from;
  Expr by;
  Condition until;
};

/// Has `range` or `body`, and at most one of `times`, `until`, `varying` and `forever`.
struct Perform {
  std::optional<ProcedureRange> range;
  std::optional<Block> body;
  std::optional<Expr> times;
  std::optional<Condition> until;
  std::vector<Varying> varying;  ///< VARYING, then each AFTER.
  bool forever = false;
  bool testAfter = false;
};

struct GoTo {
  std::vector<Name> targets;  ///< None in one that waits for an ALTER.
  std::optional<Expr> dependingOn;
};

struct Alteration {
  Name paragraph;
  Name target;
};

struct Alter {
  std::vector<Alteration> alterations;
};

enum class ControlKind : uint8_t {
  Continue,
  NextSentence,
  Exit,
  ExitProgram,
  ExitParagraph,
  ExitSection,
  ExitPerform,
  ExitPerformCycle,
  GoBack,
  StopRun,
};

struct Control {
  ControlKind kind = ControlKind::Continue;
  std::optional<Expr> returning;  ///< GnuCOBOL's STOP RUN RETURNING and its kin.
};

enum class SetKind : uint8_t { To, UpBy, DownBy, True, False, On, Off };

struct Assignment {
  SetKind kind = SetKind::To;
  std::vector<Expr> targets;  ///< References, or AddressOf.
  std::optional<Expr> value;
};

/// Only switches make more than one assignment. SET TO ENTRY is Opaque.
struct Set {
  std::vector<Assignment> assignments;
};

struct Replacement {
  std::string category;  ///< `NUMERIC`, `ALPHANUMERIC-EDITED`.
  Expr value;
};

struct Initialize {
  std::vector<Expr> items;
  bool withFiller = false;
  std::string toValue;  ///< The category before TO VALUE, or `ALL`; empty without that phrase.
  std::vector<Replacement> replacing;
  bool toDefault = false;
};

struct StringSource {
  std::vector<Expr> texts;
  std::optional<Expr> delimiter;  ///< None for SIZE.
};

struct String {
  std::vector<StringSource> sources;
  Expr into;
  std::optional<Expr> pointer;
};

struct UnstringDelimiter {
  Expr text;
  bool all = false;
};

struct UnstringReceiver {
  Expr into;
  std::optional<Expr> delimiter;
  std::optional<Expr> count;
};

struct Unstring {
  Expr from;
  std::vector<UnstringDelimiter> delimiters;
  std::vector<UnstringReceiver> receivers;
  std::optional<Expr> pointer;
  std::optional<Expr> tallying;
};

enum class InspectMode : uint8_t { Characters, All, Leading, First, Trailing, Converting };

/// Each has its own counter and mode, even where the source gives them once for several.
struct InspectPhrase {
  InspectMode mode = InspectMode::All;
  std::optional<Expr> pattern;
  std::optional<Expr> counter;
  std::optional<Expr> replacement;
  std::optional<Expr> before;
  std::optional<Expr> after;
};

struct Inspect {
  Expr subject;
  std::vector<InspectPhrase> tallying;
  std::vector<InspectPhrase> replacing;  ///< Or the one of CONVERTING.
};

enum class Passing : uint8_t { Reference, Content, Value, Omitted };

struct Argument {
  Passing passing = Passing::Reference;
  std::optional<Expr> value;  ///< None if Omitted.
};

struct Call {
  Expr program;
  std::vector<Argument> arguments;
  std::optional<Expr> returning;
};

struct Cancel {
  std::vector<Expr> programs;
};

struct Entry {
  std::string name;  ///< As written.
  std::vector<Argument> parameters;
};

/// One with a screen phrase, such as AT or LINE, is Opaque.
struct Display {
  std::vector<Expr> items;
  std::string upon;
  bool noAdvancing = false;
};

/// One with a screen phrase is Opaque.
struct Accept {
  Expr into;
  std::string from;  ///< `DATE`, `DATE YYYYMMDD`, `DAY-OF-WEEK`, `SYSIN`; empty without FROM.
};

struct OpenFile {
  std::string mode;  ///< INPUT, OUTPUT, I-O or EXTEND.
  Name file;
};

struct Open {
  std::vector<OpenFile> files;
};

struct CloseFile {
  Name file;
  std::string option;  ///< Empty, `REEL` (also for UNIT), `LOCK` or `NO REWIND`.
};

struct Close {
  std::vector<CloseFile> files;
};

/// READ, or RETURN.
struct Read {
  Name file;
  bool isReturn = false;
  bool next = false;
  bool previous = false;
  std::optional<Expr> into;
  std::optional<Expr> key;
};

enum class WriteVerb : uint8_t { Write, Rewrite, Release };

struct Advancing {
  bool before = false;
  std::optional<Expr> lines;  ///< None for PAGE. A Reference may be a mnemonic name.
};

struct Write {
  WriteVerb verb = WriteVerb::Write;
  Expr record;
  std::optional<Expr> from;
  std::optional<Advancing> advancing;
};

struct Delete {
  Name file;
};

struct Start {
  Name file;
  Relation relation = Relation::Equal;
  std::optional<Expr> key;
};

struct SortKey {
  bool ascending = true;
  std::optional<Name> item;  ///< None where a table's element is its own key.
};

/// SORT or MERGE.
struct Sort {
  bool merge = false;
  Expr subject;  ///< A file or a table.
  std::vector<SortKey> keys;
  bool duplicatesInOrder = false;
  std::string collatingSequence;
  std::vector<Name> inputFiles;
  std::vector<Name> outputFiles;
  std::optional<ProcedureRange> inputProcedure;
  std::optional<ProcedureRange> outputProcedure;
};

/// `:ITEM`, `:GROUP.ITEM` (as ITEM OF GROUP) or `:ITEM :INDICATOR` in SQL.
struct HostVariable {
  Expr item;
  std::optional<Expr> indicator;
  bool output = false;  ///< It is in an INTO list, or is assigned by SET or GET DIAGNOSTICS.
};

/// `NAME` or `NAME(argument)` in a CICS or DLI command.
struct ExecOption {
  std::string name;
  std::optional<Expr> argument;  ///< None unless the parentheses hold one COBOL expression.
  TokenRange inside;             ///< What the parentheses hold.
};

struct Exec {
  std::string language;  ///< `SQL`, `CICS` or `DLI`.
  std::string command;   ///< Its first word: `SELECT`, `LINK`, `GU`.
  TokenRange body;       ///< From the command to just before END-EXEC.
  std::vector<HostVariable> hostVariables;
  std::vector<ExecOption> options;  ///< The command is the first.
};

/// A statement that is not taken apart, such as XML PARSE or a screen's ACCEPT, or the place of a
/// copybook that was not found.
struct Opaque {
  std::string what;         ///< `XML PARSE`, `DISPLAY with screen phrases`, `COPY CUSTPROC`.
  std::vector<Name> names;  ///< Every word in it that may name something.
  std::string missingCopybook;
};

using Action =
    std::variant<Control, Move, Arithmetic, If, Evaluate, Search, Perform, GoTo, Alter, Set,
                 Initialize, String, Unstring, Inspect, Call, Cancel, Entry, Display, Accept, Open,
                 Close, Read, Write, Delete, Start, Sort, Exec, Opaque>;

enum class PhraseKind : uint8_t { SizeError, Overflow, Exception, AtEnd, InvalidKey, EndOfPage };

struct Phrase {
  PhraseKind kind = PhraseKind::SizeError;
  bool negated = false;
  Block block;
};

struct Statement {
  std::string verb;  ///< `MOVE`, `GO TO`, `NEXT SENTENCE`, `EXEC SQL`, `STOP RUN`, `EXIT PERFORM`.
  Action action;
  std::vector<Phrase> phrases;  ///< In source order.
  TokenRange head;              ///< Up to its first arm, phrase or nested statement.
  TokenRange tokens;            ///< All of it, but never the sentence's period.
  bool terminated = false;      ///< Its last token is its own END-IF or the like.
};

/// A statement's arms, phrases and inline body, in source order.
std::vector<const Block*> blocksOf(const Statement& statement);

}  // namespace cobeq::syntax
