#include "cobeq/analysis/successors.hpp"

#include <array>

#include "support.hpp"

namespace cobeq::analysis {
namespace {

using testing::ElementsAre;

/// The ways out of the statements with that verb, each with the paragraph or program that it leads
/// to. For `end`, those of the ends of paragraphs.
Texts waysOutOf(const std::string& verb, const std::string& procedure) {
  constexpr std::array kinds{"next", "jump", "perform", "end", "call", "absent", "return"};
  const program::Program built =
      build(programText("01 N PIC 9. 01 PGM PIC X(8).", "", procedure) +
            programText("", "", "S. GOBACK.", "SUB1") + programText("", "", "T. GOBACK.", "SUB2"));
  Texts ways;
  for (const program::InstructionId id : built.mainUnit().instructions) {
    const program::StatementId statement = built.instructions[id].statement;
    if ((statement ? built.statements[statement].verb : "end") != verb) continue;
    for (const Successor& it : successorsOf(built, id)) {
      std::string way = kinds.at(static_cast<size_t>(it.kind));
      if (it.callee != nullptr) {
        way += " " + built.units[it.callee->unit].name;
      } else if (it.to && it.to != after(id)) {
        way += " " + built.paragraphs[built.instructions[it.to].paragraph].name;
      }
      ways.push_back(it.last ? way + " thru " + built.paragraphs[it.last].name : way);
    }
  }
  return ways;
}

TEST(Successors, FollowTheStatement) {
  const std::string rest = ". B. EXIT. C. EXIT. D. EXIT.";
  EXPECT_THAT(waysOutOf("MOVE", "A. MOVE 1 TO N" + rest), ElementsAre("next"));
  EXPECT_THAT(waysOutOf("GO TO", "A. GO TO C" + rest), ElementsAre("jump C"));
  EXPECT_THAT(waysOutOf("PERFORM", "A. PERFORM B THRU C" + rest), ElementsAre("perform B thru C"));
  EXPECT_THAT(waysOutOf("GOBACK", "A. GOBACK" + rest), ElementsAre("return"));
  EXPECT_THAT(waysOutOf("STOP RUN", "A. STOP RUN" + rest), ElementsAre());
  EXPECT_THAT(waysOutOf("end", "A. EXIT" + rest),
              testing::IsSupersetOf({"end thru A", "end thru D", "return"}));
}

TEST(Successors, OfAGoToAreAllItsTargets) {
  const std::string rest = ". B. EXIT. C. EXIT. D. EXIT.";
  for (const std::string start : {"A. GO TO C D DEPENDING ON N", "M. ALTER A TO D. A. GO TO C"})
    EXPECT_THAT(waysOutOf("GO TO", start + rest), testing::IsSupersetOf({"jump C", "jump D"}));
}

TEST(Successors, OfACallAreTheProgramsThatItCanName) {
  EXPECT_THAT(waysOutOf("CALL", "CALL 'SUB2'."), ElementsAre("call SUB2"));
  EXPECT_THAT(waysOutOf("CALL", "CALL 'OTHER'."), ElementsAre("absent"));
  EXPECT_THAT(waysOutOf("CALL", "CALL PGM."), ElementsAre("call SUB1", "call SUB2", "absent"));
}

TEST(Successors, OfAStatementThatIsNotModelledLeadPastItsProcedureToo) {
  EXPECT_THAT(waysOutOf("XML PARSE", "A. XML PARSE PGM PROCESSING PROCEDURE B. B. EXIT."),
              ElementsAre("jump", "jump A", "perform B thru B"));
}

TEST(Successors, TheInnermostPerformThatEndsThereReturns) {
  using program::ParagraphId;
  const std::array active{ParagraphId(1), ParagraphId(2), ParagraphId(1), ParagraphId(3)};
  EXPECT_EQ(returningPerform(active, ParagraphId(3)), 3U);
  EXPECT_EQ(returningPerform(active, ParagraphId(1)), 2U);
  EXPECT_EQ(returningPerform(active, ParagraphId(2)), 1U);
  EXPECT_EQ(returningPerform(active, ParagraphId(4)), std::nullopt);
}

}  // namespace
}  // namespace cobeq::analysis
