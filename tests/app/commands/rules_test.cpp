#include <gmock/gmock.h>

#include <algorithm>

#include "cobeq/app/commands/sources.hpp"
#include "cobeq/base/files.hpp"
#include "project/support.hpp"

namespace cobeq::commands {
namespace {

namespace fs = std::filesystem;
using project::programText;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

const fs::path example = fs::path(COBEQ_ROOT) / "examples/ddafee";

class Rules : public project::Project {
 protected:
  Outcome list(project::SourceOptions options, int width = 100) {
    options.out = folder.path();
    return rules({std::move(options), width},
                 {.diagnose = [this](const Diagnostic& one) { said += render(one); }});
  }

  std::string refusal(const project::SourceOptions& options) {
    try {
      list(options);
    } catch (const InputError& error) {
      return error.what();
    }
    return "no error";
  }

  static std::string totals(const Outcome& outcome) {
    std::string text;
    for (const char* key : {"programs", "failed", "rules"}) {
      text += formats::toJsonLine(*formats::find(outcome.summary, key)) + " ";
    }
    return text;
  }

  project::SourceOptions fee() const {
    return {.sources = {example / "DDAFEE01.cbl"}, .paragraph = "2000-monthly-fee"};
  }

  std::string said;
};

TEST_F(Rules, TheFeeParagraphHasSix) {
  const formats::Inventory inventory =
      skeletonOf(project::loadOnly(fee()), folder.path()).inventory;
  EXPECT_EQ(inventory.decision, "DDAFEE01.2000-MONTHLY-FEE");
  EXPECT_THAT(inventory.inputs,
              ElementsAre("WS-ACCT-TIER", "WS-AVG-BAL", "WS-DIRECT-DEP-CNT", "WS-HOLDER-AGE"));
  EXPECT_THAT(inventory.outputs, ElementsAre("WS-FEE"));
  EXPECT_THAT(inventory.constants, ElementsAre(formats::Constant{"WS-BASIC-MINIMUM", "1500.00"}));
  ASSERT_EQ(inventory.rules.size(), 6);
  EXPECT_THAT(inventory.rules[3].when,
              testing::IsSupersetOf({"NOT TIER-BASIC", "TIER-PLUS", "WS-AVG-BAL < 5000.00",
                                     "WS-DIRECT-DEP-CNT = ZERO"}));
  EXPECT_THAT(inventory.rules[3].then, ElementsAre("MOVE 18.00 TO WS-FEE"));
  EXPECT_THAT(inventory.rules[5].then, ElementsAre("MOVE 30.00 TO WS-FEE"));
}

TEST_F(Rules, TheTableKeepsToItsWidth) {
  const std::string text = list(fee(), 72).text;
  EXPECT_THAT(text, HasSubstr("AND TIER-PLUS"));
  for (size_t start = text.find('\n') + 1; start < text.size();
       start = text.find('\n', start) + 1) {
    EXPECT_LE(text.find('\n', start) - start, 72);
  }
}

TEST_F(Rules, LongConditionsReferToEarlierRules) {
  std::string exits;
  std::string whens = "EVALUATE N\n";
  for (int at = 0; at < 50; ++at) {
    exits += "IF N = " + std::to_string(at) + " GOBACK.\n";
    whens += "WHEN " + std::to_string(at) + " MOVE 1 TO N\n";
  }
  const std::string chain = list({.sources = {write("A.cbl", programText("A", exits))}}).text;
  EXPECT_THAT(chain, HasSubstr("(as R98)"));
  EXPECT_LT(std::ranges::count(chain, '\n'), 300);
  const std::string choice =
      list({.sources = {write("B.cbl", programText("B", whens + "."))}}).text;
  EXPECT_THAT(choice, HasSubstr("(the first 48 conditions of R49)"));
  EXPECT_LT(std::ranges::count(choice, '\n'), 300);
}

TEST_F(Rules, AFolderGoesOnPastAProgramThatFails) {
  write("BAD", programText("BAD", "MOVE NOWHERE TO N."));
  write("JOB.cbl", "//JOB1 JOB\n//STEP1 EXEC PGM=A\n");
  write("RECORD.cbl", "       01  R PIC X.\n");
  write("sub/TWO.txt", programText("A", "P. IF N = 1 MOVE 2 TO N.") + programText("B", "GOBACK."));
  const Outcome outcome = list({.sources = {folder.path()}, .jobs = 2});
  EXPECT_EQ(outcome.status, ExitStatus::BadInput);
  EXPECT_EQ(totals(outcome), "3 1 3 ");
  EXPECT_THAT(said, HasSubstr("BAD:7:6: error"));
  EXPECT_EQ(totals(list({.sources = {folder.path() / "sub"}, .paragraph = "P"})), "1 0 2 ");
  EXPECT_EQ(totals(list({.sources = {folder.path() / "sub"}, .decision = "b"})), "1 0 1 ");
  write("sub/C.cbl", programText("C", "GOBACK."));
  EXPECT_THAT(refusal({.sources = {folder.path() / "sub"}, .paragraph = "Q"}),
              HasSubstr("with the paragraph Q"));
}

TEST_F(Rules, BadOptionsAreNamed) {
  project::SourceOptions options = fee();
  options.paragraph = "2000-MONTLY-FEE";
  EXPECT_EQ(list(options).status, ExitStatus::BadInput);
  EXPECT_THAT(said, HasSubstr("did you mean 2000-MONTHLY-FEE?"));
  options.codePage = "42";
  EXPECT_THAT(refusal(options), HasSubstr("unknown code page 42"));
  EXPECT_THAT(refusal({.sources = {folder.path()}}), HasSubstr("no COBOL program"));
}

TEST_F(Rules, AMissingCopybookThatTheParagraphDoesNotNeedIsAWarning) {
  project::SourceOptions options = fee();
  options.sources = {write("DDAFEE01.cbl", readFile(example / "DDAFEE01.cbl"))};
  const Outcome outcome = list(options);
  EXPECT_EQ(outcome.status, ExitStatus::Holds);
  EXPECT_EQ(totals(outcome), "1 0 6 ");
  EXPECT_THAT(said, testing::AllOf(HasSubstr("warning"), HasSubstr("DDAACCT")));
}

TEST_F(Rules, TheConfigurationNamesDecisions) {
  project::SourceOptions options{.configuration = example / "cobeq.toml"};
  EXPECT_EQ(project::loadOnly(options).decision.name, "MonthlyMaintenanceFee");
  options.sources = {example / "../ddafee/DDAFEE01.cbl"};
  EXPECT_EQ(project::loadOnly(options).decision.interface.outputs.at(0).key, "fee");
  options.paragraph = "2000-monthly-fee";
  EXPECT_EQ(project::loadOnly(options).decision.name, "MonthlyMaintenanceFee");
  options.paragraph = "1000-CHARGE-ACCOUNT";
  EXPECT_EQ(project::loadOnly(options).decision.name, "DDAFEE01.1000-CHARGE-ACCOUNT");
}

TEST_F(Rules, DumpShowsOnlyTheStageAskedFor) {
  const std::string source = dump({.source = fee(), .expandedSource = true}, {}).text;
  EXPECT_THAT(source, testing::AllOf(HasSubstr("ACCT-HOLDER-AGE"), HasSubstr("EVALUATE TRUE")));
  const std::string layout = dump({.source = fee(), .layout = true}, {}).text;
  EXPECT_THAT(layout, testing::AllOf(HasSubstr("ACCT-HOLDER-AGE"), Not(HasSubstr("EVALUATE"))));
  EXPECT_THAT(dump({.source = fee(), .instructions = true}, {}).text,
              HasSubstr("2000-MONTHLY-FEE"));
  EXPECT_THROW(dump({.source = fee()}, {}), InputError);
}

}  // namespace
}  // namespace cobeq::commands
