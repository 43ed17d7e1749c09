#include <algorithm>
#include <random>
#include <set>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/analysis/flow.hpp"
#include "flow/graph.hpp"
#include "support.hpp"

namespace cobeq::analysis {
namespace {

using namespace program;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

std::string withFields(const std::string& procedure, const std::string& more = "") {
  return programText("01 F PIC 9. 01 G PIC 9.",
                     "01 REC. 05 A PIC 9. 05 B PIC 9. 05 C PIC 9. 05 X PIC 99.", procedure) +
         more;
}

RuleId ruleThat(const Decision& decision, const std::string& action) {
  for (const RuleId id : decision.rules.ids()) {
    if (std::ranges::count(decision.rules[id].then, action) > 0) return id;
  }
  throw std::out_of_range("no rule does " + action);
}

/// `+A = 1` for the THEN arm of `IF A = 1`, and `-A = 1` for its ELSE.
Texts guardsOfMove(const Decision& decision) {
  Texts guards;
  for (const ArmId id : guardsOf(decision, ruleThat(decision, "MOVE 77 TO X"))) {
    const Arm& arm = decision.program->arms[id];
    guards.push_back((arm.kind == ArmKind::Then ? "+" : "-") +
                     decision.program->statements[arm.statement].text.substr(3));
  }
  return guards;
}

bool isConnected(const Decision& decision) {
  const Rule& rule = decision.rules[ruleThat(decision, "MOVE 77 TO X")];
  return decision.connected[decision.program->arms[rule.arm].enter];
}

const std::string target = "IF C = 1 MOVE 77 TO X END-IF";

TEST(Rules, GuardsAreTheArmsOnEveryPath) {
  const std::vector<std::pair<std::string, Texts>> cases = {
      {"IF A = 1 MOVE 1 TO X END-IF " + target + " GOBACK.", {"+C = 1"}},
      {"IF A = 1 GOBACK END-IF " + target + " GOBACK.", {"-A = 1", "+C = 1"}},
      {"PERFORM P THRU PX GOBACK. P. IF A = 1 GO TO PX END-IF " + target + ". PX. EXIT.",
       {"-A = 1", "+C = 1"}},
      // An exit from the range guards nothing behind the PERFORM, but one from the program does.
      {"PERFORM P THRU PX " + target + " GOBACK. P. IF A = 1 GO TO PX. PX. EXIT.", {"+C = 1"}},
      {"PERFORM P " + target + " GOBACK. P. IF A = 1 GOBACK.", {"-A = 1", "+C = 1"}},
      {"IF B = 1 PERFORM P ELSE PERFORM P END-IF " + target + " GOBACK. P. IF A = 1 STOP RUN.",
       {"-A = 1", "+C = 1"}},
      {"IF B = 1 PERFORM P END-IF IF A = 1 PERFORM P " + target + " END-IF GOBACK. P. ADD 1 TO X.",
       {"+A = 1", "+C = 1"}},
      {"IF A = 1 IF B = 1 PERFORM P END-IF PERFORM P END-IF GOBACK. P. " + target + ".",
       {"+A = 1", "+C = 1"}},
      {"PERFORM UNTIL B = 1 IF A = 1 GOBACK END-IF END-PERFORM " + target + " GOBACK.", {"+C = 1"}},
      {"GOBACK. DEAD. IF A = 1 " + target + " END-IF.", {"+A = 1", "+C = 1"}},
  };
  for (const auto& [procedure, guards] : cases) {
    EXPECT_EQ(guardsOfMove(decisionOf(withFields(procedure))), guards) << procedure;
  }
}

TEST(Rules, AConditionThatHoldsAgainIsListedAgain) {
  const Decision decision = decisionOf(
      withFields("IF A = 1 IF A = 1 MOVE B TO A IF A NOT = 1 MOVE C TO A IF A = 1 MOVE 77 TO X."));
  EXPECT_THAT(whenOf(decision, ruleThat(decision, "MOVE 77 TO X")),
              ElementsAre("A = 1", "A NOT = 1", "A = 1"));
}

TEST(Rules, ACalleeIsGuardedByItsCaller) {
  const std::string callee = programText("", "01 REC. 05 FILLER PIC XX. 05 C PIC 9. 05 X PIC 99.",
                                         target + " GOBACK.", "SUB");
  const Decision decision =
      decisionOf(withFields("IF A = 1 CALL 'SUB' USING REC. GOBACK.", callee));
  EXPECT_THAT(guardsOfMove(decision), ElementsAre("+A = 1", "+C = 1"));
  EXPECT_EQ(describeRule(decision, ruleThat(decision, "MOVE 77 TO X")).program, "SUB");
}

TEST(Rules, ConnectedFollowsThePerformStack) {
  const std::vector<std::pair<std::string, bool>> cases = {
      {"PERFORM P GOBACK. P. EXIT. Q. " + target + ".", false},
      {"PERFORM P. P. EXIT. Q. " + target + ".", true},
      {"PERFORM P GOBACK. P. GO TO Q. PX. EXIT. Q. " + target + ".", true},
      {"PERFORM P " + target + " GOBACK. P. STOP RUN.", false},
      // The outer range's end is reached from within the inner one: it returns, and does not fall.
      {"PERFORM P THRU PX " + target + " GOBACK. P. PERFORM Q. PX. EXIT. Q. GO TO PX.", true},
      {"PERFORM P THRU PX GOBACK. Q. GO TO PX. P. PERFORM Q. PX. EXIT. R. " + target + ".", false},
      {"PERFORM P THRU PX PERFORM Q GOBACK. Q. GO TO PX. P. PERFORM Q. PX. EXIT. R. " + target +
           ".",
       true},
      {"PERFORM P " + target + " GOBACK. P. IF A = 1 PERFORM P.", true},
      {"PERFORM P " + target + " GOBACK. P. PERFORM P.", false},
      {"GOBACK. P. ENTRY 'OTHER' USING REC. " + target + ".", true},
      {"IF A = 1 PERFORM IN-COPYBOOK. GOBACK. P. " + target + ". COPY ABSENT.", true},
  };
  for (const auto& [procedure, connected] : cases) {
    EXPECT_EQ(isConnected(decisionOf(withFields(procedure))), connected) << procedure;
  }
}

TEST(Rules, EachArmIsARuleUnlessItOnlyChooses) {
  const std::vector<std::pair<std::string, size_t>> cases = {
      {"MOVE 1 TO X GOBACK.", 1},
      {"ADD 1 TO X PERFORM P UNTIL X > 9 GOBACK. P. ADD 2 TO X.", 1},
      {"IF A = 1 MOVE 1 TO X. GOBACK.", 2},
      {"IF A = 1 IF B = 1 MOVE 1 TO X. GOBACK.", 3},
      {"IF A = 1 MOVE 2 TO X IF B = 1 MOVE 1 TO X. GOBACK.", 4},
      {"ADD 1 TO X IF A = 1 MOVE 1 TO X. GOBACK.", 3},
      {"EVALUATE A WHEN 1 WHEN 2 MOVE 1 TO X WHEN 3 MOVE 2 TO X END-EVALUATE GOBACK.", 3},
      {"GO TO P Q DEPENDING ON A. P. EXIT. Q. GOBACK.", 3},
      {"GOBACK. DEAD. IF A = 1 MOVE 1 TO X.", 2},
  };
  for (const auto& [procedure, count] : cases) {
    EXPECT_EQ(decisionOf(withFields(procedure)).rules.size(), count) << procedure;
  }
}

TEST(Rules, AParagraphHasOnlyWhatItReaches) {
  const std::string text = withFields(
      "S SECTION. P. IF A = 1 PERFORM R. Q. IF B = 1 MOVE 2 TO X. T SECTION. R. " + target + ".");
  EXPECT_EQ(decisionOf(text, paragraph("q")).rules.size(), 2);
  EXPECT_EQ(decisionOf(text, paragraph("P")).rules.size(), 4);
  EXPECT_EQ(decisionOf(text, paragraph("S")).rules.size(), 6);
  EXPECT_EQ(decisionOf(text, paragraph("q through r")).name, "MAIN.Q-THRU-R");
  EXPECT_THAT(errorOf(text, paragraph("Q THRU NOWHERE")), HasSubstr("named NOWHERE"));
}

TEST(Rules, ViaListsSeveralPerforms) {
  const Decision once = decisionOf(withFields("PERFORM P GOBACK. P. " + target + "."));
  EXPECT_TRUE(once.rules[RuleId(0)].via.empty());
  const Decision twice = decisionOf(withFields("PERFORM P\nPERFORM P GOBACK. P. " + target + "."));
  const std::vector<formats::Via> via = describeRule(twice, RuleId(0)).via;
  ASSERT_EQ(via.size(), 2);
  EXPECT_EQ(via[1].line, via[0].line + 1);
}

TEST(Rules, IdsSurviveEditsAndAreNeverUsedAgain) {
  const std::string start = "PERFORM P PERFORM Q GOBACK.\n";
  const std::string p = "P. IF A = 1 MOVE 1 TO X.\n";
  const auto idsAfter = [&](formats::Inventory& inventory, const std::string& paragraphs) {
    Decision decision = decisionOf(withFields(start + paragraphs));
    keepRuleIds(decision, inventory);
    inventory = inventoryOf(decision);
    Texts ids;
    for (const Rule& rule : decision.rules) ids.push_back(rule.id);
    return ids;
  };
  formats::Inventory inventory;
  EXPECT_THAT(idsAfter(inventory, p + "Q. IF A = 1 MOVE 2 TO X."),
              ElementsAre("R1", "R2", "R3", "R4"));
  EXPECT_THAT(idsAfter(inventory, "Q. *> moved\nif a = 1\nmove 3 to x.\n" + p),
              ElementsAre("R3", "R4", "R1", "R2"));
  EXPECT_THAT(idsAfter(inventory, p + "Q. EXIT."), ElementsAre("R1", "R2"));
  EXPECT_THAT(idsAfter(inventory, p + "Q. IF B = 1 EXIT."), ElementsAre("R1", "R2", "R5", "R6"));
}

TEST(Rules, AChainOfEarlyExitsSharesItsGuards) {
  constexpr size_t exits = 500;
  std::string procedure;
  for (size_t at = 0; at < exits; ++at) procedure += "IF X = " + std::to_string(at) + " GOBACK.\n";
  const Decision decision = decisionOf(withFields(procedure));
  EXPECT_EQ(whenOf(decision, RuleId(2 * exits - 1)).size(), exits);
  EXPECT_LE(decision.guards.size(), 2 * exits);
}

TEST(Rules, AProgramThatIsTooTangledLosesNoPath) {
  std::string performs = "MAIN-LINE.\n";
  std::string paragraphs;
  for (int at = 0; at < 1000; ++at) {
    performs += "PERFORM P" + std::to_string(at) + ".\n";
    paragraphs += "P" + std::to_string(at) + ". IF A = 1 GO TO MAIN-LINE.\n";
  }
  Diagnostics warnings;
  const Decision decision =
      decisionOf(withFields(performs + target + " GOBACK.\n" + paragraphs), {}, &warnings);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_THAT(warnings[0].message, HasSubstr("too tangled"));
  EXPECT_TRUE(isConnected(decision));
  EXPECT_THAT(guardsOfMove(decision), ElementsAre("+C = 1"));
  EXPECT_THAT(inputsOf(decision), ElementsAre("A", "C"));
}

TEST(Rules, AMissingCopybookIsAnErrorOnlyIfNothingCanRun) {
  const auto withCopy = [](const std::string& procedure) {
    return programText("COPY ABSENT.", "01 REC PIC 9.", procedure);
  };
  EXPECT_EQ(errorOf(withCopy("IF REC = 1 MOVE 1 TO LOST ELSE MOVE 2 TO REC. GOBACK.")), "no error");
  EXPECT_THAT(errorOf(withCopy("MOVE 1 TO LOST IF REC = 1 MOVE 2 TO REC. GOBACK.")),
              HasSubstr("MAIN.cbl:5:1: error: copybook ABSENT was not found, and no rule"));
  EXPECT_THAT(errorOf(programText("", "COPY ABSENT.", "GOBACK.")), HasSubstr("called with REC"));
}

PredicateId predicateOf(const Decision& decision, const std::string& text) {
  for (const PredicateId id : decision.program->predicates.ids()) {
    if (decision.program->predicates[id].text == text) return id;
  }
  throw std::out_of_range("no predicate " + text);
}

TEST(Influence, FollowsFlagsThroughPerforms) {
  const Decision decision = decisionOf(withFields(
      "IF A = 1 PERFORM P END-IF IF C = 1 MOVE 1 TO X END-IF IF C = 2 MOVE F TO G END-IF "
      "IF G = 1 MOVE 2 TO X END-IF GOBACK. P. IF B = 1 MOVE 1 TO F."));
  const Influence influence(decision);
  Texts influencers;
  for (const PredicateId id : influencersOf(influence, predicateOf(decision, "G = 1"))) {
    influencers.push_back(decision.program->predicates[id].text);
  }
  EXPECT_THAT(influencers, ElementsAre("C = 2", "B = 1", "A = 1"));
}

std::string randomProcedure(std::mt19937& random) {
  constexpr unsigned paragraphs = 7;
  const auto name = [&] { return "P" + std::to_string(random() % paragraphs); };
  const auto field = [&] { return std::string(1, "ABCX"[random() % 4]); };
  const auto simple = [&]() -> std::string {
    const unsigned kind = random() % 16;
    const std::string first = kind < 9 ? name() : field();
    if (kind < 4) return "PERFORM " + first;
    if (kind < 6) return "PERFORM " + first + " THRU " + name();
    if (kind < 8) return "GO TO " + first;
    if (kind < 9) return "GOBACK";
    return "MOVE " + (kind < 14 ? "1" : field()) + " TO " + first;
  };
  std::string text;
  for (unsigned paragraph = 0; paragraph < paragraphs; ++paragraph) {
    text += "P" + std::to_string(paragraph) + ".\n";
    for (unsigned count = 1 + random() % 3; count > 0; --count) {
      const bool branches = random() % 2 == 0;
      if (branches) text += "IF " + field() + " = 1 ";
      text += simple();
      if (branches && random() % 2 == 0) text += " ELSE " + simple();
      text += ".\n";
    }
  }
  return text;
}

/// Runs the instructions with a real PERFORM stack, tossing a coin at each Branch.
class RandomWalk {
 public:
  RandomWalk(const Decision& decision, const Neighbours& steps, std::mt19937& random)
      : decision_(decision), program_(*decision.program), random_(random) {
    InstructionId at = decision.start;
    for (int count = 0; at && count < 200; ++count) {
      check(at);
      const size_t depth = stack_.size();
      const InstructionId next = step(at);
      if (next) {
        // A return is a step past its PERFORM.
        const InstructionId from = stack_.size() < depth ? InstructionId(next.index - 1) : at;
        EXPECT_THAT(steps[from], Contains(next));
      }
      at = next;
    }
  }

 private:
  void check(InstructionId at) {
    EXPECT_TRUE(decision_.connected[at]);
    EXPECT_TRUE(at == decision_.start || visited_.contains(decision_.dominator[at]));
    visited_.insert(at);
    const auto* enter = std::get_if<Enter>(&program_.instructions[at].operation);
    if (enter != nullptr && decision_.ruleOfArm[enter->arm]) {
      for (const ArmId guard : guardsOf(decision_, decision_.ruleOfArm[enter->arm])) {
        EXPECT_TRUE(visited_.contains(program_.arms[guard].enter));
      }
    }
    const Accesses accesses = accessesOf(program_, at);
    for (const PlaceId read : accesses.reads) {
      const std::string& name = program_.places[read].text;
      EXPECT_TRUE(written_.contains(name) ||
                  std::ranges::count(keysOf(decision_.interface.inputs), name) > 0);
    }
    for (const PlaceId write : accesses.writes) {
      written_.insert(program_.places[write].text);
      EXPECT_THAT(keysOf(decision_.interface.outputs), Contains(program_.places[write].text));
    }
  }

  InstructionId step(InstructionId at) {
    const Operation& operation = program_.instructions[at].operation;
    const InstructionId next(at.index + 1);
    if (const auto* branch = std::get_if<Branch>(&operation)) {
      return random_() % 2 == 0 ? branch->whenTrue : branch->whenFalse;
    }
    if (const auto* jump = std::get_if<Jump>(&operation)) return jump->target;
    if (const auto* perform = std::get_if<Perform>(&operation)) {
      stack_.emplace_back(perform->last, next);
      return program_.paragraphs[perform->first].start;
    }
    const auto* end = std::get_if<EndParagraph>(&operation);
    for (size_t depth = stack_.size(); end != nullptr && depth-- > 0;) {
      if (stack_[depth].first != end->paragraph) continue;
      const InstructionId back = stack_[depth].second;
      stack_.resize(depth);
      return back;
    }
    return std::holds_alternative<Return>(operation) ? InstructionId() : next;
  }

  const Decision& decision_;
  const Program& program_;
  std::mt19937& random_;
  std::vector<std::pair<ParagraphId, InstructionId>> stack_;
  std::set<InstructionId> visited_;
  std::set<std::string> written_;
};

TEST(Rules, NoRunOfATangledProgramContradictsTheAnalysis) {
  std::mt19937 random(2);
  for (int round = 0; round < 400 && !HasFailure(); ++round) {
    const std::string procedure = randomProcedure(random);
    SCOPED_TRACE(procedure);
    const Decision decision = decisionOf(withFields(procedure));
    const Neighbours steps = FlowGraph(*decision.program, decision.start, decision.last)
                                 .merged(FlowGraph::Stepping::Into);
    for (int walk = 0; walk < 8 && !HasFailure(); ++walk) RandomWalk(decision, steps, random);
  }
}

}  // namespace
}  // namespace cobeq::analysis
