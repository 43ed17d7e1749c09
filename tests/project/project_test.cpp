// From arguments and configuration to decisions, and from a stored suite back to its source.
#include "cobeq/formats/origin.hpp"
#include "cobeq/project/first_configuration.hpp"
#include "cobeq/project/suite_run.hpp"
#include "support.hpp"

namespace cobeq::project {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string doubling = "IF N > 9 COMPUTE N = N * 2.";

std::vector<std::string> sourcesOf(const std::vector<Request>& requests) {
  std::vector<std::string> names;
  names.reserve(requests.size());
  for (const Request& request : requests) names.push_back(request.source().filename().string());
  return names;
}

TEST_F(Project, AFolderStandsForItsProgramsInTheOrderOfTheirNames) {
  write("src/B.cbl", programText("B", doubling));
  write("src/A.cbl", programText("A", doubling));
  write("src/BODY.cpy", "       MOVE 2 TO N.\n");
  EXPECT_THAT(sourcesOf(findRequests({.sources = {folder.path() / "src"}})),
              ElementsAre("A.cbl", "B.cbl"));
}

TEST_F(Project, AnOptionOverridesTheConfiguration) {
  write("A.cbl", programText("A", doubling));
  const fs::path file =
      write("cobeq.toml", "dialect = 'gnucobol'\n[[decision]]\nname = 'D'\nsource = 'A.cbl'\n");
  EXPECT_FALSE(loadOnly({.configuration = file}).decision.program->dialect().isIbm());
  EXPECT_TRUE(
      loadOnly({.dialect = "IBM", .configuration = file}).decision.program->dialect().isIbm());
}

TEST_F(Project, AProgramWithAnErrorIsAnAttemptAndNoException) {
  const fs::path source = write("A.cbl", programText("A", "MOVE 1 TO MISSING-ITEM."));
  const std::vector<Attempt> attempts = load(findRequests({.sources = {source}}).at(0));
  ASSERT_EQ(attempts.size(), 1U);
  EXPECT_FALSE(attempts[0].loaded);
  EXPECT_THAT(attempts[0].errors.back().message, HasSubstr("MISSING-ITEM"));
}

TEST_F(Project, ASuiteFindsItsDecisionAfterItsProjectHasMoved) {
  write("old/src/A.cbl", programText("A", "COPY BODY."));
  write("old/lib/BODY.cpy", "       IF N = 1 MOVE 2 TO N.\n");
  const fs::path configuration = write(
      "old/cobeq.toml", "[[decision]]\nname = 'D'\nsource = 'src/A.cbl'\naliases = {N = 'n'}\n");
  const fs::path out = folder.path() / "old/out";
  Skeleton skeleton = skeletonOf(loadOnly({.copybookFolders = {folder.path() / "old/lib"},
                                           .dialect = "gnucobol",
                                           .configuration = configuration}),
                                 out);
  EXPECT_EQ(skeleton.inventory.rules.at(0).file, "BODY.cpy");
  EXPECT_THAT(skeleton.inventory.rules[0].copiedBy, ElementsAre(formats::SourceLine{"A.cbl", 7}));
  skeleton.inventory.rules[0].id = "R9";
  formats::writeInventory(formats::inventoryPath(out, "D"), skeleton.inventory);
  write("old/cobeq.toml",
        "[[decision]]\nname = 'D'\nsource = 'src/A.cbl'\naliases = {N = 'later'}\n");
  fs::rename(folder.path() / "old", folder.path() / "new");

  const Loaded loaded =
      loadOfSuite(skeleton.suite, formats::suitePath(folder.path() / "new/out", "D"), true);
  EXPECT_FALSE(loaded.decision.program->dialect().isIbm());
  EXPECT_EQ(loaded.decision.interface.inputs.at(0).key, "n");
  EXPECT_EQ(loaded.decision.rules.begin()->id, "R9");
  EXPECT_TRUE(loaded.otherDialect && loaded.otherDialect->program->dialect().isIbm() &&
              loaded.otherDialect->rules.begin()->id == "R9");
}

TEST_F(Project, AnEditedSourceIsNoticedByItsSuite) {
  const fs::path source = write("A.cbl", programText("A", doubling));
  const LoadedSuite stored{formats::suitePath(folder.path(), "A"),
                           skeletonOf(loadOnly({.sources = {source}}), folder.path()).suite};
  EXPECT_THAT(sourceStateOf(stored).changed, IsEmpty());
  write("A.cbl", programText("A", "IF N > 8 COMPUTE N = N * 2."));
  EXPECT_EQ(sourceStateOf(stored).changed.size(), 1U);
  EXPECT_THAT(errorOf([&] { refuseChangedSource(stored); }), HasSubstr("A.cbl"));
}

TEST_F(Project, AFirstConfigurationFindsCopybooksAndIsNeverWrittenTwice) {
  write("cbl/A.cbl", programText("A", "COPY BODY."));
  write("cpy/BODY.cpy", "       IF N = 1 MOVE 2 TO N.\n");
  const SourceOptions options{.sources = {folder.path() / "cbl"},
                              .configuration = folder.path() / "cobeq.toml"};
  const FirstConfiguration first = writeFirstConfiguration(options, {});
  EXPECT_EQ(first.programs, 1U);
  EXPECT_EQ(loadOnly({.configuration = first.file}).decision.rules.size(), 2U);
  EXPECT_THAT(errorOf([&] { writeFirstConfiguration(options, {}); }), HasSubstr("exists"));
}

TEST(FixtureChoice, SelectsByRuleAndByIdAndRefusesWhatIsNotThere) {
  std::vector<SuiteRun> runs(1);
  runs[0].whole.suite.fixtures = {{.id = "R1", .rule = "R1"},
                                  {.id = "R1-in", .rule = "R1"},
                                  {.id = "R2", .rule = "R2"},
                                  {.id = "R3", .rule = "R3"}};
  chooseFixtures({.rules = {"r1"}, .fixtures = {"R3"}}, runs);
  std::vector<std::string> ids;
  for (const formats::Fixture& fixture : runs[0].chosen().fixtures) ids.push_back(fixture.id);
  EXPECT_THAT(ids, ElementsAre("R1", "R1-in", "R3"));
  EXPECT_THAT(errorOf([&] { chooseFixtures({.rules = {"R4"}}, runs); }), HasSubstr("R4"));
}

}  // namespace
}  // namespace cobeq::project
