// The state of lowering one unit's procedure division, and the lowering of each kind of statement.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "context.hpp"
#include "linking.hpp"

namespace cobeq::program {

/// The GO TO of a paragraph that ALTER names goes to the target whose number is in `state`.
struct AlteredGoTo {
  ItemId state;
  std::vector<ParagraphId> targets;
};

struct ParagraphFacts {
  const syntax::Paragraph* source = nullptr;
  Label start;
  Label end;
  ParagraphId namedUntil;  ///< The end of the longest range that a statement starts here.
};

struct InlinePerform {
  Label cycle;
  Label exit;
};

/// Where control can go without a statement's saying so.
struct Handlers {
  ItemId diversion;
  std::vector<ParagraphId> declaratives;
  std::map<std::string, syntax::Name> whenever;  ///< The GO TO in force for each SQL condition.
  std::map<std::string, const syntax::Exec*> cursors;
  std::map<std::string, const syntax::Exec*> tables;
  std::vector<ParagraphId> cicsLabels;
  bool ignoresConditions = false;
  /// Shared code after the unit's end, each with the statement that first needed it.
  Label cicsDispatch;
  StatementId cicsStatement;
  Label unknownCode;
  StatementId unknownStatement;
};

/// In place of a branch's label: the instruction after the branch.
inline constexpr Label fallThrough;

struct Lowering {
  explicit Lowering(UnitContext& lowered)
      : unit(lowered), program(lowered.program), calledNames(lowered.source) {}

  UnitContext& unit;
  Program& program;
  CalledNames calledNames;
  uint32_t firstParagraph = 0;
  std::vector<ParagraphFacts> paragraphs;
  /// Under `NAME`, and under `NAME OF SECTION`.
  std::unordered_map<std::string, std::vector<ParagraphId>> paragraphsByName;
  std::map<ParagraphId, AlteredGoTo> altered;
  Handlers handlers;
  mutable std::optional<std::set<std::string>> words;  ///< See isMentioned.

  ParagraphId paragraph;
  StatementId statement;
  const syntax::Statement* source = nullptr;
  ArmId arm;
  uint32_t armCount = 0;  ///< Of `statement`, so far.
  ArmId calculation;
  std::vector<StatementId> inNoArm;  ///< Of `paragraph`.
  Label sentenceEnd;
  std::vector<InlinePerform> performs;

  ParagraphFacts& facts(ParagraphId id) { return paragraphs[id.index - firstParagraph]; }

  Label newLabel();
  void bind(Label label);
  /// A new label, bound to the next instruction.
  Label labelHere();
  InstructionId emit(Operation operation);
  void jump(Label target);
  void branch(Predicate predicate, Label whenTrue, Label whenFalse);
  void branchInternally(Test test, ExprId left, ExprId right, Label whenTrue, Label whenFalse);
  void branchOnNumber(Test test, ItemId item, const Integer& number, Label whenTrue,
                      Label whenFalse);
  void branchIfRaised(Origin origin, Label whenTrue, Label whenFalse);
  /// SET `to` TO `value`, or its UP BY or DOWN BY.
  void set(PlaceId to, ExprId value, Combine combine = Combine::Replace);
  void set(ItemId to, ExprId value, Combine combine = Combine::Replace);
  /// Adds an Unsupported, which touches what `touched` names and `alsoTouched`.
  void stop(const NotModelled& cause, Tokens touched, const std::vector<Label>& alternatives = {},
            const std::vector<PlaceId>& alsoTouched = {});
  /// If `lower` throws NotModelled, adds an Unsupported for `tokens` and gives false. Labels that
  /// `lower` jumps to must be bound whether it throws or not.
  bool attempt(Tokens tokens, const std::function<void()>& lower,
               const std::vector<Label>& alternatives = {});

  /// Enters the next arm of `statement`, and lowers its block if it is written.
  void lowerArm(ArmKind kind, std::vector<std::string> outcome, const syntax::Block* block);
  void lowerStatements(const std::vector<syntax::Statement>& statements);
};

/// Until the labels are resolved, an instruction's targets hold them.
inline InstructionId targetOf(Label label) { return InstructionId(label.index); }

void lowerProcedure(UnitContext& unit);

// Paragraph names.
ParagraphId findParagraph(Lowering& at, const syntax::Name& name);
/// Reports a name that is unknown or ambiguous, and throws NotModelled.
ParagraphId resolveParagraph(Lowering& at, const syntax::Name& name);
Perform resolveRange(Lowering& at, const syntax::ProcedureRange& range);
/// Code that performs each paragraph that no statement names, as a missing copybook might.
Label unknownCode(Lowering& at);

/// Goes to the first label if a statement's condition has been met, and else to the second.
using PhraseTest = std::function<void(Label, Label)>;
/// The arms of the statement's phrases, if it has any. `onSuccess` comes before the NOT arm.
/// Without a `test`, the condition is that of the last operation.
void lowerPhrases(Lowering& at, const std::function<void()>& onSuccess = nullptr,
                  const PhraseTest& test = nullptr);
std::vector<RegionId> parameterRegions(Lowering& at,
                                       const std::vector<syntax::Argument>& parameters);
ItemId diversionOf(Lowering& at);
void noteAlter(Lowering& at, const syntax::Alter& alter);
/// Before any statement is lowered: CICS HANDLE labels and SQL cursors.
void noteExec(Lowering& at, const syntax::Exec& exec);
void noteWhenever(Lowering& at, const syntax::Exec& exec);
void lowerCicsDispatch(Lowering& at);

void lower(Lowering& at, const syntax::Control& control);
void lower(Lowering& at, const syntax::Perform& perform);
void lower(Lowering& at, const syntax::GoTo& goTo);
void lower(Lowering& at, const syntax::Alter& alter);
void lower(Lowering& at, const syntax::Opaque& opaque);

void lower(Lowering& at, const syntax::If& statement);
void lower(Lowering& at, const syntax::Evaluate& evaluate);
void lower(Lowering& at, const syntax::Search& search);

void lower(Lowering& at, const syntax::Move& move);
void lower(Lowering& at, const syntax::Arithmetic& arithmetic);
void lower(Lowering& at, const syntax::Set& set);
void lower(Lowering& at, const syntax::Initialize& initialize);
/// Refuses a pair that no compiler moves.
void emitMove(Lowering& at, ExprId from, std::vector<PlaceId> to);

void lower(Lowering& at, const syntax::String& string);
void lower(Lowering& at, const syntax::Unstring& unstring);
void lower(Lowering& at, const syntax::Inspect& inspect);

void lower(Lowering& at, const syntax::Call& call);
void lower(Lowering& at, const syntax::Cancel& cancel);
void lower(Lowering& at, const syntax::Entry& entry);

void lower(Lowering& at, const syntax::Display& display);
void lower(Lowering& at, const syntax::Accept& accept);
void lower(Lowering& at, const syntax::Open& open);
void lower(Lowering& at, const syntax::Close& close);
void lower(Lowering& at, const syntax::Read& read);
void lower(Lowering& at, const syntax::Write& write);
void lower(Lowering& at, const syntax::Delete& statement);
void lower(Lowering& at, const syntax::Start& start);
void lower(Lowering& at, const syntax::Sort& sort);
/// It may throw NotModelled.
void lowerTableSort(Lowering& at, const syntax::Sort& sort);
void lower(Lowering& at, const syntax::Exec& exec);

}  // namespace cobeq::program
