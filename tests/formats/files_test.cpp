#include <gmock/gmock.h>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/origin.hpp"
#include "json/json.hpp"

namespace cobeq::formats {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

Suite sampleSuite() {
  const Fixture fixture{"R4-in",
                        "R4",
                        "just \"below\"",
                        {"B1.below"},
                        {"R4"},
                        {"R2", "R4"},
                        {{"balance", text("4999.99")}, {"WS-AGE", number(52)}},
                        {{"fee", text("18.00")}, {"WS-FLAG", hex("\xFF")}},
                        {"WS-NOTE"},
                        {{"fee", "R4", "FEE.cbl", {81}, {"WS-FEE = 18.00"}}},
                        {"a working rule"},
                        PlatformDifference{{"order"}, "gnucobol", {{"fee", text("0.00")}}, {"R5"}}};
  return {"Fee",
          "../FEE.cbl",
          {"FEE",
           "",
           "2000-FEE",
           {"../copy"},
           "../cobeq.toml",
           {"ibm", "1047", "bin", "extend", "pfd"},
           "IBM037",
           "free",
           4,
           {{"../FEE.cbl", "12"}},
           "34"},
          {{"balance", "WS-BAL", "S9(9)V99", "COMP-3", FieldKind::Number, 2, 6, true, false},
           {"fee", "WS-FEE", "S9(5)V99", "COMP-3", FieldKind::Number, 2, 4, false, true}},
          {fixture},
          {{fixture, "R4", "reviewer", "2025-01-31", "new tariff", "R4-in"}},
          {{fixture, "R2", "reviewer", "2025-01-31", "retired product"}},
          {{"H1", "divides by zero", "FEE.cbl", 90, {{"WS-AGE", number(0)}}}}};
}

TEST(Json, KeepsTheTextOfNumbersAndTheOrderOfKeys) {
  const std::string json =
      R"({"z": [1.10, 1.2e1, 123456789012345678901234567890, -7], "a": {"b": null, "c": true}, )"
      R"("t": "é \"\\\n\u0001"})";
  EXPECT_EQ(toJsonLine(parseJson(json, "f")), json);
  EXPECT_EQ(toJsonLine(text("a\xFF")), "\"a\xEF\xBF\xBD\"");
}

TEST(Json, NamesThePlaceOfAMistake) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{\"a\": 1,\n \"a\": 2}", "f:2:2: error: the key \"a\" is there twice"},
      {"[1,\n2,]", "f:2:3: error: this is not JSON: unexpected ']'"},
      {"{} {}", "f:1:4: error: this is not JSON"},
      {std::string("{}\0x", 4), "f:1:3: error: this is not JSON"},
      {"\"\xE9\"", "ill-formed UTF-8"},
      {"", "f:1:1: error: this is not JSON"},
      {std::string(100000, '['), "f:1:65: error: JSON is nested more than 64 deep"}};
  for (const auto& one : cases) {
    EXPECT_THAT(errorOf([&] { parseJson(one.first, "f"); }), HasSubstr(one.second));
  }
}

TEST(Json, TheQuickParserAgreesWithTheLibrary) {
  const std::string sound =
      R"({"a": [0, -1.50, true, false, null, {}], "b": "é\u00e9\n", "c": "a longer \"text\" \\"})";
  ASSERT_TRUE(parseQuickly(sound));
  for (size_t at = 0; at < sound.size(); ++at) {
    for (const std::string_view put : {"", "0", "-", ".", "e", "a", ",", ":", "\"", "\\", "]", "}",
                                       " ", "\n", "\x1F", "\x7F", "\x80"}) {
      for (const std::string& json :
           {std::string(sound).replace(at, 1, put), sound.substr(0, at).append(put)}) {
        const std::optional<Value> quick = parseQuickly(json);
        // Only the library takes a byte order mark.
        EXPECT_TRUE(!quick || *quick == parseJson("\xEF\xBB\xBF" + json, "f")) << json;
      }
    }
  }
}

TEST(Files, ASuiteInPiecesHasTheBytesOfTheWhole) {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "file.json";
  Suite suite = sampleSuite();
  for (const char* id : {"second", "third"}) {
    suite.fixtures.push_back({.id = id, .why = std::string(200'000, 'y'), .expect = {{"a", {}}}});
  }
  writeSuite(path, suite);
  const std::string written = readFile(path);
  EXPECT_TRUE(written == toJsonFile(parseJson(written, "f")));
  EXPECT_TRUE(readSuite(path) == suite);
  writeFile(path, "\xEF\xBB\xBF" + written);
  EXPECT_TRUE(readSuite(path) == suite);
}

TEST(Json, FillsTheLinesOfAFile) {
  Object given;
  given.reserve(50);
  for (int i = 0; i < 50; ++i) given.emplace_back("FIELD-" + std::to_string(i), number(i));
  const Value value{Object{{"given", {given}}, {"empty", {List()}}}};
  const std::string file = toJsonFile(value);
  EXPECT_TRUE(parseJson(file, "f") == value);
  EXPECT_LT(std::count(file.begin(), file.end(), '\n'), 15);
  EXPECT_THAT(file, testing::Not(testing::ContainsRegex("[^\n]{101}| \n")));
}

TEST(Files, ReadBackAsTheyWereWritten) {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "file.json";
  writeSuite(path, sampleSuite());
  EXPECT_TRUE(readSuite(path) == sampleSuite());

  const Inventory inventory{
      "Fee",
      "../FEE.cbl",
      "34",
      {"balance"},
      {"fee"},
      {{"WS-MINIMUM", "1500.00"}},
      {"WS-AGE > 0"},
      {{"R4",
        "anchor",
        "FEE",
        "2000-FEE",
        {"A < B"},
        {"MOVE 1 TO C"},
        "FEE.cpy",
        {3, 4},
        {{"FEE.cbl", 9}},
        {{"MAIN", "FEE.cbl", 5}},
        RuleStatus::Unreached,
        because(ReasonKind::NoWayOn, {"FEE.cbl:2"}, {"what", "A:1", {"B"}}, 4),
        true,
        {"R4-in"}}},
      {{"B1",
        "R4",
        BoundaryKind::Rounding,
        "A < B",
        "FEE.cpy",
        3,
        {{"below", SideStatus::Exercised, "R4-in", true, proved("note")}}}},
      {{FindingKind::State, "text", "R4", "FEE.cpy", 3, Object()},
       {FindingKind::FirstLook, "text"}},
      9};
  writeInventory(path, inventory);
  EXPECT_TRUE(readInventory(path) == inventory);

  const Evidence evidence{
      EvidenceKind::Confirm,
      "Fee",
      "cobc",
      {"note"},
      {{"R4-in", "56", Status::Failed, "cause", {{"fee", text("1"), Value(), "note"}, {"x"}}}}};
  writeEvidence(path, evidence);
  EXPECT_TRUE(readEvidence(path) == evidence);
  EXPECT_FALSE(readEvidence(folder.path() / "none.json"));
}

TEST(Files, AMalformedSuiteIsRefusedAtItsPlace) {
  const std::string head = R"({"formatVersion": 1, "decision": "D", "source": "S", "fixtures": [)";
  const std::string good = R"({"id": "a", "given": {}, "expect": {"x": 1}})";
  const std::vector<std::pair<std::string, std::string>> cases{
      {" \n", "the file is empty"},
      {"[]", ":1:1: error: an object"},
      {R"({"formatVersion": 2})", ":1:19: error: the file has format 2"},
      {R"({"formatVersion": 1.5})", "`formatVersion` must be a whole number"},
      {R"({"formatVersion": 1, "rules": []})", "an inventory, not a suite"},
      {head + good + ",\n" + good + "]}", ":2:8: error: the id \"a\" is used twice"},
      {head + "\n"
              R"({"id": "a", "given": {}, "expect": {}}]})",
       ":2:36: error: `expect` is empty"},
      {head + "\n"
              R"({"id": "a", "given": 7, "expect": {}}]})",
       ":2:22: error: `given` must be"},
      {head + R"({"id": "a", "given": {}, "expected": {}}]})",
       "is `expected` meant to be `expect`"}};
  const ScratchFolder folder;
  for (const auto& [json, message] : cases) {
    writeFile(folder.path() / "s.json", json);
    EXPECT_THAT(errorOf([&] { readSuite(folder.path() / "s.json"); }), HasSubstr(message));
  }
}

TEST(Files, ARelationHasOneOfSixSigns) {
  const ScratchFolder folder;
  const auto errorWith = [&](const char* sign) {
    const Tree one{TreeKind::Number, "1"};
    Inventory inventory{.decision = "D", .source = "S"};
    inventory.trees["1 < 1"] = {TreeKind::Relation, sign, {one, one}};
    writeInventory(folder.path() / "i.json", inventory);
    return errorOf([&] { readInventory(folder.path() / "i.json"); });
  };
  EXPECT_THAT(errorWith("<"), testing::Not(HasSubstr("i.json")));
  EXPECT_THAT(errorWith("< <="), HasSubstr("i.json"));
}

bool staysCurrent(EvidenceKind kind, const std::function<void(Suite&, Evidence&)>& change) {
  Suite suite = sampleSuite();
  Evidence evidence{kind, "Fee", "target"};
  evidence.results.push_back({"R4-in", bindingsOf(suite, kind, "target")[0], Status::Passed});
  change(suite, evidence);
  return currentResults(suite, evidence)[0] != nullptr;
}

TEST(Evidence, GoesStaleOnlyWhenWhatWasCheckedChanges) {
  const std::vector<std::function<void(Suite&, Evidence&)>> harmless{
      [](Suite& s, Evidence&) { s.fields[1].key = s.fixtures[0].expect[0].first = "charge"; },
      [](Suite& s, Evidence&) { std::swap(s.fixtures[0].given[0], s.fixtures[0].given[1]); },
      [](Suite& s, Evidence&) { s.fixtures[0].id = s.fixtures[0].why = s.decision = "other"; },
      [](Suite& s, Evidence&) { s.source = s.origin.files[0].path = "moved/FEE.cbl"; }};
  const std::vector<std::function<void(Suite&, Evidence&)>> fatal{
      [](Suite& s, Evidence&) { s.origin.sourceHash = "other"; },
      [](Suite& s, Evidence&) { s.origin.files[0].hash = "other"; },
      [](Suite& s, Evidence&) { s.origin.paragraph = "OTHER"; },
      [](Suite& s, Evidence&) { s.origin.dialect.trunc = "std"; },
      [](Suite& s, Evidence&) { s.fixtures[0].given[1].second = number(53); },
      [](Suite& s, Evidence&) { s.fixtures[0].expect[0].second = text("18.01"); },
      [](Suite& s, Evidence&) { s.fixtures[0].expect.pop_back(); },
      [](Suite& s, Evidence&) { std::swap(s.fields[0].key, s.fields[1].key); },
      [](Suite&, Evidence& e) { e.target = "another"; }};
  for (size_t i = 0; i < harmless.size(); ++i) {
    EXPECT_TRUE(staysCurrent(EvidenceKind::Run, harmless[i])) << i;
  }
  for (size_t i = 0; i < fatal.size(); ++i) {
    EXPECT_FALSE(staysCurrent(EvidenceKind::Run, fatal[i])) << i;
    EXPECT_FALSE(staysCurrent(EvidenceKind::Confirm, fatal[i])) << i;
  }
}

TEST(Origin, FindsItsSourceAndNoticesAChange) {
  const ScratchFolder folder;
  const std::vector<fs::path> files{folder.path() / "FEE.cbl", folder.path() / "copy/A.cpy"};
  const fs::path suiteFile = suitePath(folder.path() / "out", "FEE.MAIN");
  for (const fs::path& file : files) writeFile(file, file.stem().string() + "\n");
  Origin origin;
  recordSources(origin, files, suiteFile);
  EXPECT_EQ(origin.files.at(1).path, "../../copy/A.cpy");
  EXPECT_EQ(evidencePath(suiteFile, EvidenceKind::Run),
            folder.path() / "out/results/FEE.MAIN.run.json");

  writeFile(files[0], "FEE\r\n");
  EXPECT_TRUE(checkSources(origin, suiteFile).changed.empty());
  writeFile(files[0], "FEES\n");
  fs::remove(files[1]);
  EXPECT_EQ(checkSources(origin, suiteFile).changed.at(0).filename(), "FEE.cbl");
  EXPECT_EQ(checkSources(origin, suiteFile).missing.at(0).filename(), "A.cpy");
}

}  // namespace
}  // namespace cobeq::formats
