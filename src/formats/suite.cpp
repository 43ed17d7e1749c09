#include "cobeq/formats/suite.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/files.hpp"
#include "cobeq/base/large_files.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/long_list.hpp"
#include "descriptions.hpp"
#include "json/json.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 2> fieldKindNames{"number", "text"};
/// As a tree they would take several times the file's size, so they are read and written singly.
constexpr std::string_view fixturesKey = "fixtures";
constexpr std::string_view isDialect = R"({"enum": ["ibm", "gnucobol"]})";

/// Written for other programs, and never read.
struct GivenHash : Codec<std::string> {
  static Value write(const Object& given) { return text(hashOfGiven(given)); }
  static void read(const Place& /*place*/, Object& /*given*/) {}
};

/// The fixture of a suite without classes only reads as ordinary, and is not to be called so.
void removeDefaultClass(Value& fixture) {
  if (memberAs<std::string>(fixture, "class") == nameOf(FixtureClass::Ordinary))
    removeKey(std::get<Object>(fixture.data), "class");
}

void removeDefaultClasses(Object& suite) {
  for (auto& [key, value] : suite) {
    if (key == fixturesKey || key == "superseded" || key == "excluded")
      std::ranges::for_each(std::get<List>(value.data), removeDefaultClass);
  }
}

}  // namespace

Names namesOf(FieldKind /*any*/) { return fieldKindNames; }

Description describe(DialectRecord& dialect) {
  return {{optional("name", dialect.name).with(isDialect), optional("codePage", dialect.codePage),
           optional("trunc", dialect.trunc).with(R"({"enum": ["std", "bin", "opt"]})"),
           optional("arith", dialect.arith).with(R"({"enum": ["compat", "extend"]})"),
           optional("numproc", dialect.numproc).with(R"({"enum": ["nopfd", "pfd"]})"),
           ifAny("options", dialect.options, "The configuration's `compiler_options`.")},
          "dialect"};
}

Description describe(SourceFile& file) {
  return {{required("path", file.path), required("hash", file.hash).with(isHash)}};
}

Description describe(Origin& origin) {
  constexpr std::string_view isFormat = R"({"enum": ["fixed", "free", "variable"]})";
  return {
      {optional("program", origin.program), ifAny("entry", origin.entry, "An ENTRY name."),
       ifAny("paragraph", origin.paragraph, "Absent for a whole program."),
       ifAny("copybookFolders", origin.copybookFolders),
       ifAny("configuration", origin.configuration),
       optional("dialect", origin.dialect, "The options in force, CBL lines included."),
       optional("encoding", origin.encoding),
       optional("sourceFormat", origin.sourceFormat).with(isFormat),
       optional("tabWidth", origin.tabWidth).within(1, 256),
       optional("files", origin.files, "The source, its copybooks and its callees."),
       optional("sourceHash", origin.sourceHash, "A hash of all `files`."),
       ifAny("searchHash", origin.searchHash, "A hash of what steered the search."),
       ifAny("modelRevision", origin.revision, "Grows with each correction.").with(isPositive),
       ifAny("keepsState", origin.keepsState, "Tables and CICS files are state, and not replies.")},
      "origin"};
}

Description describe(FieldRecord& field) {
  return {
      {required("key", field.key, "Its name in `given` and `expect`."),
       ifAny("reference", field.reference, "Its COBOL name, if not `key`.").orElse(field.key),
       ifAny("picture", field.picture), ifAny("usage", field.usage, "Of a column: its SQL type."),
       required("kind", field.kind, "An edited field is text."),
       ifAny("scale", field.scale, "Its decimal places.").within(-400, 400),
       ifAny("offset", field.offset, "In bytes, from 0 at the start of its record."),
       optional("length", field.length, "In bytes."), ifAny("input", field.isInput),
       ifAny("output", field.isOutput),
       ifAny("kept", field.isKept, "It is an input only since some path leaves it alone."),
       ifAny("isKey", field.isKey, "It is a part of the primary key of its file or table.")},
      "field"};
}

Description describe(SqlStatement& statement) {
  return {{always("call", statement.call, "As in `$calls`."),
           always("text", statement.text, "With `?` for each host variable.")}};
}

Description describe(InexactStore& store) {
  return {
      {ifAny("exact", store.exact), ifAny("more", store.hasMoreDigits, "Digits follow `exact`."),
       ifAny("stored", store.stored), ifAny("statement", store.statement),
       ifAny("rounded", store.isRounded)},
      "store"};
}

Description describe(Provenance& provenance) {
  return {{required("key", provenance.key), ifAny("rule", provenance.rule),
           ifAny("file", provenance.file), ifAny("lines", provenance.lines),
           ifAny("steps", provenance.steps, "The arithmetic, with its operands' values."),
           ifAny("lastStore", provenance.lastStore, "The step that gave it, if that lost digits."),
           ifAny("earlierStores", provenance.earlierStores, "Other steps that lost digits.")},
          "provenance"};
}

Description describe(PlatformDifference& platform) {
  return {{always("reasons", platform.reasons),
           always("dialect", platform.dialect, "The other dialect.").with(isDialect),
           always("expect", platform.expect, "Its answer; empty if it has none.").with(isExpect),
           always("fires", platform.fires),
           ifAny("onlySpelling", platform.onlySpelling, "Only DISPLAY's spelling differs."),
           ifAny("comparesText", platform.comparesText, "The runs part at a test of text.")},
          "platform"};
}

Description describe(LegacyAnswer& legacy) {
  return {{ifAny("given", legacy.given, "Only if an amendment has added inputs.").with(isGiven),
           always("expect", legacy.expect, "Empty if no result is known.").with(isExpect),
           ifAny("unset", legacy.unset), always("fires", legacy.fires),
           ifAny("restsOn", legacy.restsOn), ifAny("platform", legacy.platform)},
          "legacy"};
}

Names namesOf(FixtureClass /*any*/) {
  static constexpr std::array<std::string_view, 4> names{"ordinary", "extreme", "invalid",
                                                         "failure"};
  return names;
}

Description describe(Fixture& fixture) {
  constexpr std::string_view isAnswer =
      R"({"$ref": "common.schema.json#/$defs/expect", "minProperties": 1})";
  return {{required("id", fixture.id),
           optional("rule", fixture.rule),
           optional("class", fixture.fixtureClass, "`ordinary` if it is absent."),
           ifAny("classReason", fixture.classReason, "What makes it other than ordinary."),
           ifAny("why", fixture.why),
           ifAny("table", fixture.table, "The constant table for one of whose rows it exists."),
           ifAny("goals", fixture.goals, "The rules and mutants that `why` names."),
           ifAny("boundaries", fixture.boundaries, "The sides that it exercises, as `B3.below`."),
           ifAny("keptFor", fixture.keptFor, "The rules that the suite keeps it for."),
           optional("fires", fixture.fires, "The rules that its run fires."),
           ifAny("own", fixture.isOwn, "The user added its inputs."),
           required("given", fixture.given).with(isGiven),
           required("expect", fixture.expect).with(isAnswer),
           storedBy<Object, GivenHash>(optional("givenHash", fixture.given, "For a results file.")),
           ifAny("seal", fixture.seal, "A hash that shows an edit. Absent if written by hand."),
           ifAny("unset", fixture.unset, "Keys left out of `expect`, since nothing set them."),
           ifAny("provenance", fixture.provenance, "Where each expected value came from."),
           ifAny("restsOn", fixture.restsOn, "Working rules that only a mainframe can confirm."),
           ifAny("stubs", fixture.stubs, "The requests whose replies were freely chosen."),
           ifAny("platform", fixture.platform, "The other dialect's answer, if it differs."),
           ifAny("legacy", fixture.legacy, "The source's answer, if the ledger changed `expect`."),
           ifAny("adopted", fixture.isAdopted, "`expect` is what a mainframe answered.")},
          "fixture",
          [&](const Record& record) {
            if (fixture.id.empty()) record.fail("id", "`id` is empty");
            if (fixture.expect.empty())
              record.fail("expect", "`expect` is empty, so any answer would pass");
          }};
}

Description describe(RetiredFixture& retired) {
  Description description = describe(retired.fixture);
  description.name = "retired";
  description.keys.insert(
      description.keys.end(),
      {optional("decidedRule", retired.decidedRule, "Empty if it is excluded for its class.")
           .orElse(retired.fixture.rule),
       required("reviewer", retired.reviewer), required("date", retired.date),
       required("reason", retired.reason),
       ifAny("successor", retired.successor, "The fixture that replaced it."),
       ifAny("entry", retired.entry, "The ledger's entry that retired it.").with(isPositive)});
  return description;
}

Description describe(Hazard& hazard) {
  return {{always("id", hazard.id), always("text", hazard.text), ifAny("file", hazard.file),
           ifAny("line", hazard.line), always("given", hazard.given).with(isGiven)},
          "hazard"};
}

Description describe(LedgerHead& head) {
  return {{ifAny("entries", head.entries).with(isPositive),
           ifAny("hash", head.hash, "That of the last entry.").with(isHash)}};
}

Description describe(Suite& suite) {
  return {{versionKey(), required("decision", suite.decision),
           required("source", suite.source, "Relative to this file, as all paths are."),
           optional("origin", suite.origin, "What the suite was generated from."),
           ifAny("ledger", suite.ledger, "How much of the ledger the suite has taken in.")
               .with(R"({"required": ["entries", "hash"]})"),
           optional("fields", suite.fields).uniqueBy("key"),
           ifAny("recordFields", suite.recordFields, "The values inside `$` keys.").uniqueBy("key"),
           ifAny("sql", suite.sql, "What `$calls` cannot show of each SQL request."),
           ifAny("tables", suite.tables, "The tables and CICS files that are state."),
           ifAny("scripted", suite.scripted, "The data access that is not, and why."),
           optional("normalisations", suite.normalisations, "How an answer may differ."),
           ifAny("paths", suite.paths, "Where a service keeps its keys."),
           required(fixturesKey, suite.fixtures).uniqueBy("id"),
           optional("superseded", suite.superseded, "Fixtures that an amendment has replaced."),
           optional("excluded", suite.excluded, "Fixtures of excluded rules and classes."),
           optional("hazards", suite.hazards, "Inputs for which COBOL defines no result.")}};
}

void setSteps(Provenance& provenance, std::span<const ProvenanceStep> steps) {
  provenance.steps.clear();
  for (const ProvenanceStep& step : steps) {
    provenance.steps.push_back(step.text);
    if (!step.isMove || !step.store.exact.empty()) provenance.lastStore = step.store;
  }
  for (const auto& [text, isMove, store] : steps) {
    if (!store.exact.empty() && store.statement != provenance.lastStore.statement)
      provenance.earlierStores.push_back({store.exact, store.hasMoreDigits, store.stored});
  }
}

std::string sealOf(const Fixture& fixture) {
  std::vector<std::string> unset = fixture.unset;
  std::ranges::sort(unset);
  std::string line = "[";
  appendSorted(line, fixture.given);
  appendSorted(line += ", ", fixture.expect);
  appendSorted(line += ", ", asValue(unset));
  if (std::optional<LegacyAnswer> legacy = fixture.legacy) {
    // Seals are older than this key.
    if (legacy->platform) legacy->platform->comparesText = false;
    appendSorted(line += ", ", encode(*legacy));
  }
  if (fixture.fixtureClass != FixtureClass::Ordinary)
    appendSorted(line += ", ", asValue(nameOf(fixture.fixtureClass)));
  return shortHashOfLine(line += ']');
}

Suite frameOf(const Suite& suite) {
  // All are named, so that a new member cannot be forgotten here.
  const auto& [decision, source, origin, fields, fixtures, superseded, excluded, hazards,
               recordFields, sql, tables, scripted, normalisations, paths, ledger] = suite;
  return {decision, source, origin,   fields,         {},    {},    {}, {}, recordFields,
          sql,      tables, scripted, normalisations, paths, ledger};
}

bool isDulyRetired(const Suite& suite, const RetiredFixture& retired) {
  return suite.origin.searchHash.empty() ||
         (retired.entry != 0 && retired.entry <= suite.ledger.entries);
}

bool isEditedByHand(const Fixture& fixture) {
  return !fixture.seal.empty() && fixture.seal != sealOf(fixture);
}

// The letter keeps a spreadsheet from taking it for a number.
std::string hashOfGiven(const Object& given) {
  std::string line;
  appendSorted(line, given);
  return "g" + shortHashOfLine(line);
}

Value toValue(const std::vector<Hazard>& hazards) { return encode(hazards); }

bool isOfEarlierModel(const Suite& suite) {
  return !suite.origin.searchHash.empty() && suite.origin.revision < modelRevision;
}

Suite readSuite(const std::filesystem::path& path) {
  try {
    std::vector<Fixture> fixtures;
    std::set<std::string> ids;
    const Document frame(path, fixturesKey, [&](const Record& record) {
      fixtures.push_back(decode<Fixture>(record));
      record.checkUnique("id", ids);
    });
    auto suite = decode<Suite>(frame.root());
    suite.fixtures = std::move(fixtures);
    return suite;
  } catch (const InputError&) {
    // The whole document has the place of the mistake.
  }
  const Document document(path, "restore the suite, or write it again with `cobeq generate`");
  const Record root = document.root();
  if (!root.find("fixtures") && root.find("rules")) {
    root.fail("rules", "this is an inventory, not a suite",
              "name the .fixtures.json file, or the folder that holds rules/ and fixtures/");
  }
  return decode<Suite>(root);
}

void writeSuite(const std::filesystem::path& path, const Suite& suite) {
  const bool isShort = suite.fixtures.size() < 2;
  Description description = describe(const_cast<Suite&>(suite));
  std::vector<Fixture> none;
  if (!isShort) std::ranges::find(description.keys, fixturesKey, &Key::name)->member = &none;
  Object members = writeKeys(description);
  if (!hasClasses(suite)) removeDefaultClasses(members);
  if (isShort) return writeFile(path, toJsonFile({std::move(members)}));
  const Frame frame = frameOfJsonFile(members, fixturesKey);
  DraftFile file(path);
  for (const Fixture& fixture : suite.fixtures) {
    file.append(&fixture == suite.fixtures.data() ? frame.before : frame.between);
    Value entry = encode(fixture);
    if (!hasClasses(suite)) removeDefaultClass(entry);
    file.append(toJsonEntry(entry));
  }
  file.append(frame.after);
  file.commit();
}

}  // namespace cobeq::formats
