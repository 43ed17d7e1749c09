#include "cobeq/formats/suite.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/seals.hpp"
#include "json/document.hpp"
#include "normalisations/in_suite.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 2> fieldKindNames{"number", "text"};

Object writeOrigin(const Origin& origin) {
  const DialectRecord& dialect = origin.dialect;
  const auto writeSourceFile = [](const SourceFile& file) {
    return Members().add("path", file.path).add("hash", file.hash).take();
  };
  return Members()
      .add("program", origin.program)
      .addIfAny("entry", origin.entry)
      .addIfAny("paragraph", origin.paragraph)
      .addIfAny("copybookFolders", origin.copybookFolders)
      .addIfAny("configuration", origin.configuration)
      .add("dialect", Members()
                          .add("name", dialect.name)
                          .add("codePage", dialect.codePage)
                          .add("trunc", dialect.trunc)
                          .add("arith", dialect.arith)
                          .add("numproc", dialect.numproc)
                          .addIfAny("options", dialect.options)
                          .take())
      .add("encoding", origin.encoding)
      .add("sourceFormat", origin.sourceFormat)
      .add("tabWidth", origin.tabWidth)
      .add("files", listOf(origin.files, writeSourceFile))
      .add("sourceHash", origin.sourceHash)
      .addIfAny("searchHash", origin.searchHash)
      .addIfAny("modelRevision", origin.revision)
      .take();
}

DialectRecord readDialect(const Record& record) {
  const DialectRecord usual;
  return {record.text("name", usual.name),       record.text("codePage", usual.codePage),
          record.text("trunc", usual.trunc),     record.text("arith", usual.arith),
          record.text("numproc", usual.numproc), record.text("options", usual.options)};
}

Origin readOrigin(const Record& record) {
  const Origin usual;
  const Value* dialect = record.find("dialect");
  const auto readSourceFile = [](const Record& file) {
    file.require({"path", "hash"});
    return SourceFile{file.text("path"), file.text("hash")};
  };
  return {.program = record.text("program"),
          .entry = record.text("entry"),
          .paragraph = record.text("paragraph"),
          .copybookFolders = record.texts("copybookFolders"),
          .configuration = record.text("configuration"),
          .dialect = dialect ? readDialect(record.child(*dialect)) : usual.dialect,
          .encoding = record.text("encoding", usual.encoding),
          .sourceFormat = record.text("sourceFormat", usual.sourceFormat),
          .tabWidth = record.integer("tabWidth", 1, 256, usual.tabWidth),
          .files = record.each("files", readSourceFile),
          .sourceHash = record.text("sourceHash"),
          .searchHash = record.text("searchHash"),
          .revision = record.count("modelRevision")};
}

Object writeField(const FieldRecord& field) {
  return Members()
      .add("key", field.key)
      .addIfAny("reference", field.reference == field.key ? "" : field.reference)
      .addIfAny("picture", field.picture)
      .addIfAny("usage", field.usage)
      .add("kind", fieldKindNames.at(static_cast<size_t>(field.kind)))
      .addIfAny("scale", field.scale)
      .add("length", field.length)
      .addIfAny("input", field.isInput)
      .addIfAny("output", field.isOutput)
      .addIfAny("kept", field.isKept)
      .take();
}

FieldRecord readField(const Record& record, std::set<std::string>& keys) {
  return {.key = record.unique("key", keys),
          .reference = record.text("reference", record.text("key")),
          .picture = record.text("picture"),
          .usage = record.text("usage"),
          .kind = static_cast<FieldKind>(record.choice("kind", fieldKindNames)),
          .scale = record.integer("scale", -400, 400),
          .length = record.count("length"),
          .isInput = record.flag("input"),
          .isOutput = record.flag("output"),
          .isKept = record.flag("kept")};
}

Object writeSql(const SqlStatement& statement) {
  return Members().add("call", statement.call).add("text", statement.text).take();
}

SqlStatement readSql(const Record& record) { return {record.text("call"), record.text("text")}; }

Object writeProvenance(const Provenance& provenance) {
  return Members()
      .add("key", provenance.key)
      .addIfAny("rule", provenance.rule)
      .addIfAny("file", provenance.file)
      .addIfAny("lines", provenance.lines)
      .addIfAny("steps", provenance.steps)
      .take();
}

Provenance readProvenance(const Record& record) {
  return {record.require({"key"}).text("key"), record.text("rule"), record.text("file"),
          record.counts("lines"), record.texts("steps")};
}

Object writePlatform(const std::optional<PlatformDifference>& platform) {
  if (!platform) return {};
  return Members()
      .add("reasons", platform->reasons)
      .add("dialect", platform->dialect)
      .add("expect", platform->expect)
      .add("fires", platform->fires)
      .addIfAny("onlySpelling", platform->onlySpelling)
      .take();
}

std::optional<PlatformDifference> readPlatform(const Record& owner) {
  const Value* value = owner.find("platform");
  if (value == nullptr) return std::nullopt;
  const Record record = owner.child(*value);
  return PlatformDifference{record.texts("reasons"), record.text("dialect"),
                            record.object("expect"), record.texts("fires"),
                            record.flag("onlySpelling")};
}

Object writeLegacy(const std::optional<LegacyAnswer>& legacy) {
  if (!legacy) return {};
  return Members()
      .addIfAny("given", legacy->given)
      .add("expect", legacy->expect)
      .addIfAny("unset", legacy->unset)
      .add("fires", legacy->fires)
      .addIfAny("restsOn", legacy->restsOn)
      .addIfAny("platform", writePlatform(legacy->platform))
      .take();
}

std::optional<LegacyAnswer> readLegacy(const Record& fixture) {
  const Value* value = fixture.find("legacy");
  if (value == nullptr) return std::nullopt;
  const Record record = fixture.child(*value);
  return LegacyAnswer{record.object("given"), record.object("expect"), record.texts("unset"),
                      record.texts("fires"),  record.texts("restsOn"), readPlatform(record)};
}

Members fixtureMembers(const Fixture& fixture) {
  Members members;
  members.add("id", fixture.id)
      .add("rule", fixture.rule)
      .addIfAny("why", fixture.why)
      .addIfAny("boundaries", fixture.boundaries)
      .addIfAny("keptFor", fixture.keptFor)
      .add("fires", fixture.fires)
      .addIfAny("own", fixture.isOwn)
      .add("given", fixture.given)
      .add("expect", fixture.expect)
      .add("givenHash", hashOfGiven(fixture.given))
      .addIfAny("seal", fixture.seal)
      .addIfAny("unset", fixture.unset)
      .addIfAny("provenance", listOf(fixture.provenance, writeProvenance))
      .addIfAny("restsOn", fixture.restsOn)
      .addIfAny("stubs", fixture.stubs)
      .addIfAny("platform", writePlatform(fixture.platform))
      .addIfAny("legacy", writeLegacy(fixture.legacy))
      .addIfAny("adopted", fixture.isAdopted);
  return members;
}

Fixture readFixture(const Record& record, std::set<std::string>& ids) {
  record.require({"id", "given", "expect"});
  Fixture fixture{.id = record.unique("id", ids),
                  .rule = record.text("rule"),
                  .why = record.text("why"),
                  .boundaries = record.texts("boundaries"),
                  .keptFor = record.texts("keptFor"),
                  .fires = record.texts("fires"),
                  .given = record.object("given"),
                  .expect = record.object("expect"),
                  .unset = record.texts("unset"),
                  .provenance = record.each("provenance", readProvenance),
                  .restsOn = record.texts("restsOn"),
                  .platform = readPlatform(record),
                  .seal = record.text("seal"),
                  .isOwn = record.flag("own"),
                  .stubs = record.texts("stubs"),
                  .legacy = readLegacy(record),
                  .isAdopted = record.flag("adopted")};
  if (fixture.expect.empty()) record.fail("expect", "`expect` is empty, so any answer would pass");
  return fixture;
}

Object writeRetired(const RetiredFixture& retired) {
  return fixtureMembers(retired.fixture)
      .add("decidedRule", retired.decidedRule)
      .add("reviewer", retired.reviewer)
      .add("date", retired.date)
      .add("reason", retired.reason)
      .addIfAny("successor", retired.successor)
      .addIfAny("entry", retired.entry)
      .take();
}

RetiredFixture readRetired(const Record& record) {
  record.require({"reviewer", "date", "reason"});
  std::set<std::string> ids;  // A fixture can be superseded more than once.
  return {readFixture(record, ids), record.text("decidedRule", record.text("rule")),
          record.text("reviewer"),  record.text("date"),
          record.text("reason"),    record.text("successor"),
          record.count("entry")};
}

Object writeHazard(const Hazard& hazard) {
  return Members()
      .add("id", hazard.id)
      .add("text", hazard.text)
      .addIfAny("file", hazard.file)
      .addIfAny("line", hazard.line)
      .add("given", hazard.given)
      .take();
}

Hazard readHazard(const Record& record) {
  return {record.text("id"), record.text("text"), record.text("file"), record.count("line"),
          record.object("given")};
}

Object writeHead(const LedgerHead& head) {
  return Members().addIfAny("entries", head.entries).addIfAny("hash", head.hash).take();
}

LedgerHead readHead(const Record& root) {
  const Value* value = root.find("ledger");
  if (value == nullptr) return {};
  return {root.child(*value).count("entries"), root.child(*value).text("hash")};
}

void sortKeys(Value& value) {
  if (auto* list = std::get_if<List>(&value.data)) std::ranges::for_each(*list, sortKeys);
  if (auto* object = std::get_if<Object>(&value.data)) {
    std::ranges::sort(*object, {}, &Object::value_type::first);
    for (auto& [key, member] : *object) sortKeys(member);
  }
}

}  // namespace

std::string shortHashOf(Value value) {
  sortKeys(value);
  return sha256(toJsonLine(value)).substr(0, 16);
}

std::string sealOf(const Fixture& fixture) {
  std::vector<std::string> unset = fixture.unset;
  std::ranges::sort(unset);
  List parts{{fixture.given}, {fixture.expect}, asValue(unset)};
  if (fixture.legacy) parts.push_back({writeLegacy(fixture.legacy)});
  return shortHashOf({std::move(parts)});
}

bool isDulyRetired(const Suite& suite, const RetiredFixture& retired) {
  return suite.origin.searchHash.empty() ||
         (retired.entry != 0 && retired.entry <= suite.ledger.entries);
}

bool isEditedByHand(const Fixture& fixture) {
  return !fixture.seal.empty() && fixture.seal != sealOf(fixture);
}

// The letter keeps a spreadsheet from taking it for a number.
std::string hashOfGiven(const Object& given) { return "g" + shortHashOf({given}); }

Value toValue(const std::vector<Hazard>& hazards) { return listOf(hazards, writeHazard); }

bool isOfEarlierModel(const Suite& suite) {
  return !suite.origin.searchHash.empty() && suite.origin.revision < modelRevision;
}

Suite readSuite(const std::filesystem::path& path) {
  const Document document(path, "restore the suite, or write it again with `cobeq generate`");
  const Record root = document.root();
  if (!root.find("fixtures") && root.find("rules")) {
    root.fail("rules", "this is an inventory, not a suite",
              "name the .fixtures.json file, or the folder that holds rules/ and fixtures/");
  }
  root.require({"decision", "source", "fixtures"});
  const Value* origin = root.find("origin");
  std::set<std::string> keys;
  std::set<std::string> paths;
  std::set<std::string> ids;
  return {
      .decision = root.text("decision"),
      .source = root.text("source"),
      .origin = origin ? readOrigin(root.child(*origin)) : Origin(),
      .fields = root.each("fields", [&](const Record& one) { return readField(one, keys); }),
      .fixtures = root.each("fixtures", [&](const Record& one) { return readFixture(one, ids); }),
      .superseded = root.each("superseded", readRetired),
      .excluded = root.each("excluded", readRetired),
      .hazards = root.each("hazards", readHazard),
      .recordFields =
          root.each("recordFields", [&](const Record& one) { return readField(one, paths); }),
      .sql = root.each("sql", readSql),
      .normalisations = readNormalisations(root),
      .paths = readPaths(root),
      .ledger = readHead(root)};
}

void writeSuite(const std::filesystem::path& path, const Suite& suite) {
  const auto writeFixture = [](const Fixture& fixture) { return fixtureMembers(fixture).take(); };
  writeFile(path, toJsonFile({Members()
                                  .add("formatVersion", formatVersion)
                                  .add("decision", suite.decision)
                                  .add("source", suite.source)
                                  .add("origin", writeOrigin(suite.origin))
                                  .addIfAny("ledger", writeHead(suite.ledger))
                                  .add("fields", listOf(suite.fields, writeField))
                                  .addIfAny("recordFields", listOf(suite.recordFields, writeField))
                                  .addIfAny("sql", listOf(suite.sql, writeSql))
                                  .add("normalisations", toValue(suite.normalisations))
                                  .addIfAny("paths", toObject(suite.paths))
                                  .add("fixtures", listOf(suite.fixtures, writeFixture))
                                  .add("superseded", listOf(suite.superseded, writeRetired))
                                  .add("excluded", listOf(suite.excluded, writeRetired))
                                  .add("hazards", toValue(suite.hazards))
                                  .take()}));
}

}  // namespace cobeq::formats
