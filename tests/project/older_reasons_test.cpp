// Files without the keys for reasons get them from their words, which are the first release's.
#include "cobeq/project/migration.hpp"
#include "project/support.hpp"

namespace cobeq::project {
namespace {

using formats::ReasonKind;
using testing::ElementsAre;

class OlderReasons : public Project {
 protected:
  formats::InventoryRule ruleWith(const std::string& keys) const {
    const std::string head = R"({"formatVersion": 1, "decision": "A", "source": "A.cbl", )";
    return openInventory(write("a.json", head + R"("rules": [{"id": "R1", )" + keys + "}]}"))
        .rules.at(0);
  }
  formats::Reason reasonOf(const std::string& words) const {
    return ruleWith(R"("status": "unreached", "reason": ")" + words + "\"").reason;
  }
  formats::RuleArm armOf(const std::string& anchor) const {
    return ruleWith(R"("status": "covered", "anchor": ")" + anchor + "\"").arm;
  }
};

TEST_F(OlderReasons, GiveTheirKindsArgumentsAndStops) {
  const formats::Reason test = reasonOf(
      "no input was found for which A > 1 is true at A.cbl:7, and no proof that there is none; "
      "some runs stop early: B is not declared, and copybooks C, D were not found (A.cbl:9); "
      "sequences of up to 12 calls were tried too");
  EXPECT_EQ(test.kind, ReasonKind::NoInputForTest);
  EXPECT_THAT(test.arguments, ElementsAre("A > 1", "true", "A.cbl:7"));
  EXPECT_EQ(test.stop.place, "A.cbl:9");
  EXPECT_THAT(test.stop.copybooks, ElementsAre("C", "D"));
  EXPECT_EQ(test.callsTried, 12U);
  const std::string unnamed = "a copybook of the PROCEDURE DIVISION was not found";
  EXPECT_TRUE(reasonOf("runs stop before it: " + unnamed + " (A.cbl:3)").stop ==
              (formats::Stop{unnamed, "A.cbl:3"}));
  EXPECT_EQ(reasonOf("runs stop before it: ADD at A.cbl:3 never ends").stop.place, "");
  EXPECT_EQ(gistOf(reasonOf("written by hand")), "written by hand");
}

TEST_F(OlderReasons, GiveAProofItsProvisoOrTakeItAway) {
  const std::string proof = R"("status": "unreachable", "reason": "A is always 1 )";
  EXPECT_TRUE(ruleWith(proof + R"x((provided that numbers hold valid digits)")x").needsValidData);
  const auto lapsed = ruleWith(proof + R"x((on a first call; state kept between calls may do)")x");
  EXPECT_EQ(lapsed.status, formats::RuleStatus::Unreached);
  EXPECT_EQ(lapsed.reason.kind, ReasonKind::LapsedProof);
}

TEST_F(OlderReasons, GiveAnAnchorsArm) {
  using enum formats::ArmKind;
  EXPECT_TRUE(armOf("A/P/IF B / 2 > 1/else/1") == (formats::RuleArm{Else, "IF B / 2 > 1"}));
  EXPECT_TRUE(armOf("A//EVALUATE TRUE/when B / 2 = 1/3") ==
              (formats::RuleArm{When, "EVALUATE TRUE", "B / 2 = 1"}));
  EXPECT_TRUE(armOf("A/P/EVALUATE TRUE/when B = 1/1/amended") == formats::RuleArm());
}

TEST_F(OlderReasons, GiveAFixtureItsStoresAndKeepItsSeal) {
  const auto path = write("a.json", R"({"formatVersion": 1, "decision": "A", "source": "A.cbl",
    "fixtures": [{"id": "F", "why": "fires R4; N is zero", "given": {}, "expect": {"N": 1},
      "legacy": {"platform": {"reasons": ["since EBCDIC and ASCII differ"]}},
      "provenance": [{"key": "N", "steps": [
        "COMPUTE A = 1 / 3, gives 0.33333333..., stored as 0.33",
        "COMPUTE B ROUNDED = A * 2, where A = 0.33, gives 0.66, stored as 1", "MOVE B TO N"]}]}]})");
  const formats::Fixture fixture = openSuite(path).fixtures.at(0);
  using formats::InexactStore;
  EXPECT_TRUE(fixture.provenance.at(0).lastStore ==
              (InexactStore{"0.66", false, "1", "COMPUTE B ROUNDED = A * 2", true}));
  EXPECT_THAT(fixture.provenance.at(0).earlierStores,
              ElementsAre(InexactStore{"0.33333333", true, "0.33"}));
  EXPECT_THAT(fixture.goals, ElementsAre("R4"));
  EXPECT_TRUE(fixture.legacy && fixture.legacy->platform && fixture.legacy->platform->comparesText);
  EXPECT_EQ(sealOf(fixture), sealOf(formats::readSuite(path).fixtures.at(0)));
}

TEST_F(OlderReasons, GiveAnOmissionItsCopybook) {
  const formats::Omission omission = openOmission(write("a.json", R"x({"formatVersion": 1,
    "source": "A.cbl", "reason": "copybook C was not found, and no rule can run (A.cbl:5)"})x"));
  EXPECT_THAT(omission.copybooks, ElementsAre("C"));
  EXPECT_EQ(omission.place, "A.cbl:5");
}

}  // namespace
}  // namespace cobeq::project
