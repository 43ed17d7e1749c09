// The suite file: a decision's fixtures, and all that is needed to find and build its source.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/tables.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

/// In the configuration's words. The options are those in force, CBL and PROCESS lines included.
struct DialectRecord {
  std::string name = "ibm";
  std::string codePage = "037";
  std::string trunc = "std";
  std::string arith = "compat";
  std::string numproc = "nopfd";
  std::string options;  ///< The configuration's `compiler_options`.

  bool operator==(const DialectRecord&) const = default;
};

struct SourceFile {
  std::string path;
  std::string hash;

  bool operator==(const SourceFile&) const = default;
};

/// It grows whenever a release corrects expected values or proofs. The first release had none.
inline constexpr uint32_t modelRevision = 1;

/// What a suite was generated from. Paths are relative to the suite file's folder; origin.hpp
/// makes them, and the hashes.
struct Origin {
  std::string program;
  std::string entry;      ///< An ENTRY name, or empty.
  std::string paragraph;  ///< Empty for a whole program.
  std::vector<std::string> copybookFolders;
  std::string configuration;  ///< Empty if there was none.
  DialectRecord dialect;
  std::string encoding = "UTF-8";
  std::string sourceFormat = "fixed";
  int tabWidth = 8;
  std::vector<SourceFile> files;  ///< The source, its copybooks and its callees.
  std::string sourceHash;         ///< Of all `files`.
  std::string searchHash;         ///< Of what steers the search. No evidence is bound to it.
  uint32_t revision = 0;          ///< The `modelRevision` that generated it. Nor to this.
  /// Tables and CICS files are state. In the first release, all data access was requests and
  /// replies.
  bool keepsState = false;

  bool operator==(const Origin&) const = default;
};

/// Edited fields are Text.
enum class FieldKind : uint8_t { Number, Text };

struct FieldRecord {
  std::string key;
  std::string reference;
  std::string picture;
  std::string usage;  ///< Of a column: its SQL type, such as `DECIMAL(9,2)`.
  FieldKind kind = FieldKind::Text;
  int scale = 0;
  uint32_t length = 0;  ///< In bytes.
  bool isInput = false;
  bool isOutput = false;
  bool isKept = false;             ///< It is an input only since some path leaves it as it came.
  bool isKey = false;              ///< It is a part of the primary key of its file or table.
  std::optional<uint32_t> offset;  ///< From the start of its record or area, if it is in one.

  bool operator==(const FieldRecord&) const = default;
};

/// A result that was cut or rounded to fit its receiver.
struct InexactStore {
  std::string exact;           ///< Empty if there is no such store.
  bool hasMoreDigits = false;  ///< Than `exact` shows.
  std::string stored;
  std::string statement;
  bool isRounded = false;

  bool operator==(const InexactStore&) const = default;
};

/// Where one expected value came from. A key that the run left alone needs none.
struct Provenance {
  std::string key;
  std::string rule;
  std::string file;  ///< Without its folders.
  std::vector<uint32_t> lines;
  std::vector<std::string> steps;  ///< The arithmetic, with its operands' values, in order.
  InexactStore lastStore;          ///< The one that the value comes from by MOVEs alone.
  std::vector<InexactStore> earlierStores;  ///< By other statements; only their numbers.

  bool operator==(const Provenance&) const = default;
};

struct ProvenanceStep {
  std::string text;
  bool isMove = false;
  InexactStore store;
};

void setSteps(Provenance& provenance, std::span<const ProvenanceStep> steps);

/// What the other dialect answers, where that is not `expect`.
struct PlatformDifference {
  std::vector<std::string> reasons;
  std::string dialect;  ///< The other one's name.
  Object expect;        ///< Its whole answer; empty if it has none.
  std::vector<std::string> fires;
  bool onlySpelling = false;  ///< They differ in nothing but how DISPLAY spells the same numbers.
  bool comparesText = false;  ///< The runs part at a test of text, by EBCDIC and ASCII.

  bool operator==(const PlatformDifference&) const = default;
};

/// What the model answers for the source as it stands, where a decision has made `expect` another.
struct LegacyAnswer {
  Object given;   ///< Empty unless an amendment has added inputs.
  Object expect;  ///< Empty if the source has no known result for these inputs.
  std::vector<std::string> unset;
  std::vector<std::string> fires;
  std::vector<std::string> restsOn;
  std::optional<PlatformDifference> platform;

  bool operator==(const LegacyAnswer&) const = default;
};

/// The mildest first. A fixture has the last that fits it.
enum class FixtureClass : uint8_t { Ordinary, Extreme, Invalid, Failure };
Names namesOf(FixtureClass any);

struct Fixture {
  std::string id;
  std::string rule;
  std::string why;
  std::vector<std::string> boundaries;  ///< The sides that it exercises; see `sideId`.
  std::vector<std::string> keptFor;     ///< The rules that the suite keeps it for.
  std::vector<std::string> fires;
  Object given;
  Object expect;                   ///< Never empty.
  std::vector<std::string> unset;  ///< Keys left out of `expect`, since nothing has set them.
  std::vector<Provenance> provenance;
  std::vector<std::string> restsOn;  ///< Working rules that only a mainframe can confirm.
  std::optional<PlatformDifference> platform;
  std::string seal;    ///< `sealOf` it when it was generated; empty if it was written by hand.
  bool isOwn = false;  ///< The user added its inputs.
  std::vector<std::string> stubs;  ///< The requests on whose freely chosen replies it rests.
  std::optional<LegacyAnswer> legacy;
  bool isAdopted = false;  ///< `expect` is what a mainframe answered, and not what the model does.
  /// What `why` names apart from sides: a rule by its id, a mutant by a short hash.
  std::vector<std::string> goals;
  FixtureClass fixtureClass = FixtureClass::Ordinary;
  std::string classReason;  ///< What makes it other than ordinary.
  std::string table;        ///< The constant table for one of whose rows it exists, if it does.

  bool operator==(const Fixture&) const = default;
};

/// A short hash of `given`, `expect`, `unset`, `legacy` and `class`, whatever the order of keys.
std::string sealOf(const Fixture& fixture);
/// It has a seal, and that is not `sealOf` it.
bool isEditedByHand(const Fixture& fixture);
/// What ties a line of a results file to its inputs. The suite file has it as `givenHash`.
std::string hashOfGiven(const Object& given);

/// A fixture that no longer binds, and who decided so.
struct RetiredFixture {
  Fixture fixture;
  std::string decidedRule;  ///< The rule that was amended or excluded; else the fixture's own.
  std::string reviewer;
  std::string date;
  std::string reason;
  std::string successor;  ///< The fixture that replaced a superseded one.
  uint32_t entry = 0;     ///< The ledger's entry that retired it.

  bool operator==(const RetiredFixture&) const = default;
};

struct Hazard {
  std::string id;
  std::string text;
  std::string file;
  uint32_t line = 0;
  Object given;

  bool operator==(const Hazard&) const = default;
};

/// What `$calls` cannot show of an SQL request: its operators and literals.
struct SqlStatement {
  std::string call;  ///< As in `$calls`.
  std::string text;  ///< With `?` for each host variable.

  bool operator==(const SqlStatement&) const = default;
};

/// How much of the ledger a suite or an inventory has taken in.
struct LedgerHead {
  uint32_t entries = 0;
  std::string hash;  ///< Of the last of them.

  bool operator==(const LedgerHead&) const = default;
};

struct Suite {
  std::string decision;
  std::string source;  ///< Relative to the suite file's folder.
  Origin origin;
  std::vector<FieldRecord> fields;
  std::vector<Fixture> fixtures;
  std::vector<RetiredFixture> superseded;
  std::vector<RetiredFixture> excluded;
  std::vector<Hazard> hazards;
  /// The values inside `$` keys, each under its file, table or request: `TRAN-FILE.TR-AMOUNT`,
  /// `XFR_LOG.FEE`, `CICS LINK ERRLOG01.COMMAREA.ER-CODE`.
  std::vector<FieldRecord> recordFields;
  std::vector<SqlStatement> sql;
  std::vector<TableRecord> tables;
  std::vector<ScriptedRequest> scripted;
  /// All of them, so at first the one default: trailing spaces are ignored in every field.
  std::vector<Normalisation> normalisations{Normalisation()};
  ServicePaths paths;
  LedgerHead ledger;

  bool operator==(const Suite&) const = default;
};

/// It without its fixtures and hazards.
Suite frameOf(const Suite& suite);

/// False if it was moved there by hand: in a generated suite, only a ledger's entry retires one.
bool isDulyRetired(const Suite& suite, const RetiredFixture& retired);

/// It was generated, and before the last corrections to the model.
bool isOfEarlierModel(const Suite& suite);

Value toValue(const std::vector<Hazard>& hazards);

/// Throws an InputError with the place of what is malformed. Only the keys `formatVersion`,
/// `decision`, `source` and `fixtures`, and a fixture's `id`, `given` and `expect`, must be there.
Suite readSuite(const std::filesystem::path& path);
void writeSuite(const std::filesystem::path& path, const Suite& suite);

}  // namespace cobeq::formats
