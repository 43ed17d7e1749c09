// A source file as plain values: its programs, their divisions and entries.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/front/source/reader.hpp"
#include "cobeq/front/syntax/statement.hpp"

namespace cobeq::syntax {

/// `low` [THRU `high`] [ALSO ...], of a VALUE, CLASS or ALPHABET clause.
struct ValueRange {
  Expr low;
  std::optional<Expr> high;
  std::vector<Expr> also;
};

struct Alphabet {
  std::string name;
  std::string standard;  ///< NATIVE, EBCDIC, STANDARD-1, STANDARD-2 or ASCII; else empty.
  std::vector<ValueRange> characters;  ///< A Number is an ordinal, from 1.
};

struct CharacterClass {
  std::string name;
  std::vector<ValueRange> characters;
};

struct SymbolicCharacter {
  std::string name;
  uint32_t ordinal = 1;
  std::string alphabet;
};

struct Currency {
  Expr sign;
  std::string pictureSymbol;  ///< Empty if the sign is its own symbol.
};

/// `C01 IS TOP-OF-PAGE`, or `UPSI-0 IS SWITCH ON STATUS IS A OFF STATUS IS B`.
struct Mnemonic {
  std::string device;
  std::string name;
  std::string whenOn;
  std::string whenOff;
};

/// The CONFIGURATION SECTION. A nested program has a copy of its container's.
struct Configuration {
  bool decimalComma = false;
  std::string collatingSequence;
  std::vector<Currency> currencies;
  std::vector<Alphabet> alphabets;
  std::vector<CharacterClass> classes;
  std::vector<SymbolicCharacter> symbolicCharacters;
  std::vector<Mnemonic> mnemonics;
};

enum class Organization : uint8_t { Sequential, LineSequential, Indexed, Relative };
enum class Access : uint8_t { Sequential, Random, Dynamic };

struct FileKey {
  Name item;
  bool duplicates = false;
  std::vector<Name> parts;  ///< Of a split key, whose `item` names no data.
};

/// A SELECT entry.
struct FileControl {
  Name name;
  bool optional = false;
  std::string assignment;  ///< A word, or a literal's value.
  Organization organization = Organization::Sequential;
  Access access = Access::Sequential;
  std::optional<FileKey> recordKey;
  std::vector<FileKey> alternateKeys;
  std::optional<Name> relativeKey;
  std::optional<Name> status;
  std::optional<Name> extendedStatus;
  TokenRange tokens;
};

enum class Usage : uint8_t {
  Display,
  Binary,        ///< BINARY, COMP and COMP-4.
  NativeBinary,  ///< COMP-5.
  Packed,        ///< PACKED-DECIMAL and COMP-3.
  Float,         ///< COMP-1.
  Double,        ///< COMP-2.
  National,
  Dbcs,  ///< DISPLAY-1.
  Index,
  Pointer,
  ProcedurePointer,  ///< Also FUNCTION-POINTER.
  Other,             ///< See `usageWord`: COMP-X, BINARY-LONG, OBJECT REFERENCE, SQL TYPE.
};

struct Occurs {
  std::optional<Expr> minimum;  ///< A Number, or a Reference to a level-78 constant.
  std::optional<Expr> maximum;  ///< None for UNBOUNDED.
  std::optional<Name> dependingOn;
  std::vector<SortKey> keys;
  std::vector<Name> indexes;
};

struct SignClause {
  bool leading = false;
  bool separate = false;
};

/// Entries stay a flat list; their levels give the structure.
struct DataEntry {
  int level = 1;                ///< 1 to 49, 66, 77, 78 or 88; 0 where a copybook is missing.
  std::string name;             ///< Empty for FILLER.
  std::string missingCopybook;  ///< At level 0: the entries that belong here are unknown.
  std::string picture;          ///< In upper case, with the program's own point and currency sign.
  std::optional<Usage> usage;
  std::string usageWord;
  std::optional<Name> redefines;
  std::optional<ProcedureRange> renames;  ///< Data names, `first` THRU `last`.
  std::optional<Occurs> occurs;
  std::optional<SignClause> sign;
  std::vector<ValueRange> values;  ///< One, except at level 88. At level 78, any expression.
  std::optional<Expr> whenFalse;
  bool justified = false;
  bool blankWhenZero = false;
  bool synchronized = false;
  bool external = false;
  bool global = false;
  bool nationalGroup = false;
  std::string otherClause;  ///< One that changes its storage and is not taken apart: `BASED`.
  TokenRange tokens;        ///< With its period.
};

/// An FD or SD entry, with its records.
struct FileDescription {
  Name name;
  bool sort = false;
  bool external = false;
  bool global = false;
  bool varying = false;       ///< RECORD VARYING, RECORD CONTAINS a TO b, or RECORDING MODE V.
  std::string recordingMode;  ///< `F`, `V`, `U` or `S`, if given.
  std::optional<uint32_t> minimumSize;
  std::optional<uint32_t> maximumSize;
  std::optional<Name> dependingOn;
  std::optional<Expr> linage;
  bool hasReports = false;
  std::vector<DataEntry> records;
  TokenRange tokens;  ///< Without its records.
};

/// A division or section. If it is not written, both ranges are empty and lie where it would go.
struct Extent {
  TokenRange header;  ///< With its period.
  TokenRange tokens;  ///< All of it.

  bool written() const { return !header.empty(); }
};

struct DataSection {
  Extent extent;
  std::vector<DataEntry> entries;
};

struct Sentence {
  std::vector<Statement> statements;
  TokenRange tokens;  ///< With its period, if it has one.
  bool hasPeriod = true;
};

/// The USE sentence of a declarative section.
struct Use {
  bool debugging = false;
  bool reporting = false;
  bool global = false;
  std::string mode;  ///< INPUT, OUTPUT, I-O or EXTEND; or empty, with `files`.
  std::vector<Name> files;
  TokenRange tokens;
};

/// A section's header, with any sentences before its first paragraph, is a Paragraph too. The
/// paragraphs up to the next such header are that section's.
struct Paragraph {
  std::string name;  ///< Empty for sentences before the first header.
  bool isSection = false;
  bool declarative = false;
  std::optional<Use> use;
  std::vector<Sentence> sentences;
  TokenRange header;  ///< With its period.
  TokenRange tokens;  ///< Its header and sentences.
};

struct Program {
  std::string name;  ///< In upper case.
  TokenRange nameTokens;
  std::optional<uint32_t> container;  ///< In the file's `programs`.
  bool initial = false;
  bool common = false;
  bool recursive = false;
  std::vector<source::CompilerOption> options;  ///< Those that apply to it, in order.

  Configuration configuration;
  std::vector<FileControl> fileControls;
  std::vector<std::vector<Name>> sameRecordAreas;

  std::vector<FileDescription> files;
  DataSection workingStorage;
  DataSection localStorage;
  DataSection linkage;
  /// What the CICS translator would add and the source does not declare: DFHEIBLK, a one-byte
  /// DFHCOMMAREA, and DLIDIB for EXEC DLI. Their tokens follow those of the file's last program.
  std::vector<DataEntry> implicitEntries;
  std::vector<Exec> declarations;  ///< EXEC blocks in the data division, such as DECLARE CURSOR.
  /// Names that the REPORT, SCREEN and COMMUNICATION sections declare. Their entries are not kept.
  std::vector<std::string> opaqueNames;

  std::vector<Argument> parameters;
  std::optional<Expr> returning;
  std::vector<Paragraph> paragraphs;
  bool usesCics = false;  ///< It has an EXEC CICS, so the translator would give it an EIB.
  bool usesDli = false;

  Extent identification;
  Extent environment;
  Extent data;
  Extent fileSection;
  Extent procedure;         ///< Without nested programs and END PROGRAM.
  TokenRange declaratives;  ///< From DECLARATIVES to the period after END DECLARATIVES.
  TokenRange endMarker;     ///< `END PROGRAM name.`, or empty.
  TokenRange tokens;        ///< All of it, nested programs included.
};

struct SourceFile {
  std::filesystem::path path;
  std::vector<source::Token> tokens;  ///< After COPY and REPLACE, without comment entries.
  std::vector<Program> programs;      ///< In the order of their headers, nested ones included.
  std::vector<source::MissingCopybook> missingCopybooks;
  Diagnostics warnings;

  std::span<const source::Token> tokensOf(TokenRange range) const {
    return std::span(tokens).subspan(range.begin, range.end - range.begin);
  }
  /// Of the range's first token.
  source::Location locationOf(TokenRange range) const {
    return range.begin < tokens.size() ? tokens[range.begin].location : source::Location();
  }
  /// See source::normalText.
  std::string textOf(TokenRange range) const { return source::normalText(tokensOf(range)); }
};

}  // namespace cobeq::syntax
