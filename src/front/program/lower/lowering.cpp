// Emitting instructions, and recording the statements and arms that they come from.
#include "lower/lowering.hpp"

#include <algorithm>
#include <array>

#include "lower/operands.hpp"

namespace cobeq::program {
namespace {

void addLines(const UnitContext& unit, Tokens tokens, std::vector<source::Location>& lines) {
  for (const source::Token& token : unit.file.tokensOf(tokens)) {
    if (lines.empty() || lines.back().line != token.location.line ||
        lines.back().inclusion != token.location.inclusion) {
      lines.push_back(token.location);
    }
  }
}

bool calculates(const syntax::Action& action) {
  if (const auto* move = std::get_if<syntax::Move>(&action)) {
    return move->from.kind == syntax::ExprKind::Function;
  }
  return std::holds_alternative<syntax::Arithmetic>(action) ||
         std::holds_alternative<syntax::String>(action) ||
         std::holds_alternative<syntax::Unstring>(action) ||
         std::holds_alternative<syntax::Inspect>(action);
}

void enterCalculation(Lowering& at) {
  at.calculation = ArmId(at.program.arms.size());
  at.program.arms.add({.kind = ArmKind::Calculation,
                       .statement = at.statement,
                       .paragraph = at.paragraph,
                       .enter = at.emit(Enter{at.calculation}),
                       .lines = at.program.statements[at.statement].lines,
                       .body = {at.source->tokens.begin, at.source->tokens.end}});
}

void lowerStatement(Lowering& at, const syntax::Statement& written) {
  Statement statement{.verb = written.verb,
                      .text = at.unit.textOf(written.head),
                      .paragraph = at.paragraph,
                      .arm = at.arm,
                      .tokens = {written.tokens.begin, written.tokens.end}};
  addLines(at.unit, written.head, statement.lines);
  const StatementId outer =
      std::exchange(at.statement, at.program.statements.add(std::move(statement)));
  const syntax::Statement* outerSource = std::exchange(at.source, &written);
  const uint32_t outerArms = std::exchange(at.armCount, 0);

  (at.arm ? at.program.arms[at.arm].statements : at.inNoArm).push_back(at.statement);
  if (!at.arm && !at.calculation && !at.unit.isBuiltIn &&
      (calculates(written.action) ||
       std::ranges::count(at.unit.context.bundle.calculations,
                          std::pair(at.unit.fileIndex, written.tokens.begin)) > 0)) {
    enterCalculation(at);
  }
  at.program.statements[at.statement].start = InstructionId(at.program.instructions.size());
  std::visit([&](const auto& action) { lower(at, action); }, written.action);

  at.statement = outer;
  at.source = outerSource;
  at.armCount = outerArms;
}

std::string phraseName(syntax::PhraseKind kind) {
  constexpr std::array<const char*, 6> names = {"ON SIZE ERROR", "ON OVERFLOW", "ON EXCEPTION",
                                                "AT END",        "INVALID KEY", "AT END-OF-PAGE"};
  return names[static_cast<size_t>(kind)];
}

}  // namespace

Label Lowering::newLabel() { return unit.context.labels.add({}); }

void Lowering::bind(Label label) {
  unit.context.labels[label] = InstructionId(program.instructions.size());
}

Label Lowering::labelHere() {
  return unit.context.labels.add(InstructionId(program.instructions.size()));
}

InstructionId Lowering::emit(Operation operation) {
  if (const std::optional<std::string> doubt = std::exchange(unit.doubt, std::nullopt)) {
    const Label next = newLabel();
    emit(doubt->empty() ? Operation(Jump{targetOf(next)}) : Unsupported{.reason = *doubt});
    bind(next);
  }
  return program.instructions.add({std::move(operation), statement, paragraph});
}

void Lowering::jump(Label target) { emit(Jump{targetOf(target)}); }

void Lowering::branch(Predicate predicate, Label whenTrue, Label whenFalse) {
  const Label next = newLabel();
  const auto target = [&](Label label) { return targetOf(label == fallThrough ? next : label); };
  predicate.branch =
      emit(Branch{PredicateId(program.predicates.size()), target(whenTrue), target(whenFalse)});
  program.predicates.add(std::move(predicate));
  bind(next);
}

void Lowering::branchInternally(Test test, ExprId left, ExprId right, Label whenTrue,
                                Label whenFalse) {
  branch({.test = test,
          .left = left,
          .right = right,
          .origin = Origin::Internal,
          .text = toText(program, left) + " " + relationText(test) + " " + toText(program, right),
          .location = program.statements[statement].lines.front()},
         whenTrue, whenFalse);
}

void Lowering::branchOnNumber(Test test, ItemId item, const Integer& number, Label whenTrue,
                              Label whenFalse) {
  const ExprId left = readOf(unit, item);
  branchInternally(test, left, integerOf(unit, number), whenTrue, whenFalse);
}

void Lowering::branchIfRaised(Origin origin, Label whenTrue, Label whenFalse) {
  const bool written = origin == Origin::Phrase;
  branch({.test = Test::Raised,
          .origin = origin,
          .text = written ? phraseName(source->phrases.front().kind) : source->verb + " fails",
          .location = unit.locate(written ? source->phrases.front().block.header : source->head)},
         whenTrue, whenFalse);
}

void Lowering::set(PlaceId to, ExprId value, Combine combine) {
  emit(Compute{.verb = ArithmeticVerb::Set, .value = value, .receivers = {{to, combine}}});
}

void Lowering::set(ItemId to, ExprId value, Combine combine) {
  set(placeOfItem(unit, to), value, combine);
}

void Lowering::stop(const NotModelled& cause, Tokens touched,
                    const std::vector<Label>& alternatives,
                    const std::vector<PlaceId>& alsoTouched) {
  unit.doubt.reset();
  Unsupported unsupported{.reason = cause.reason,
                          .touches = placesNamedIn(unit, touched),
                          .missingCopybooks = cause.missingCopybooks};
  unsupported.touches.insert(unsupported.touches.end(), alsoTouched.begin(), alsoTouched.end());
  for (const Label label : alternatives) unsupported.alternatives.push_back(targetOf(label));
  emit(std::move(unsupported));
}

bool Lowering::attempt(Tokens tokens, const std::function<void()>& lower,
                       const std::vector<Label>& alternatives) {
  try {
    lower();
    return true;
  } catch (const NotModelled& cause) {
    stop(cause, tokens, alternatives);
    return false;
  }
}

void Lowering::lowerArm(ArmKind kind, std::vector<std::string> outcome,
                        const syntax::Block* block) {
  // Our own programs have no arms, and so no rules.
  if (unit.isBuiltIn) return block == nullptr ? void() : lowerStatements(block->statements);
  const ArmId id(program.arms.size());
  Arm added{.kind = kind,
            .written = block != nullptr,
            .statement = statement,
            .paragraph = paragraph,
            .ordinal = armCount++,
            .outcome = std::move(outcome),
            .enter = emit(Enter{id}),
            .lines = program.statements[statement].lines,
            .body = {source->tokens.end, source->tokens.end}};
  if (block != nullptr) {
    if (block->header.begin >= source->head.end) addLines(unit, block->header, added.lines);
    added.body = {block->body.begin, block->body.end};
  }
  program.arms.add(std::move(added));
  if (block == nullptr) return;
  const ArmId outer = std::exchange(arm, id);
  lowerStatements(block->statements);
  arm = outer;
}

void Lowering::lowerStatements(const std::vector<syntax::Statement>& statements) {
  for (const syntax::Statement& written : statements) lowerStatement(*this, written);
}

void lowerPhrases(Lowering& at, const std::function<void()>& onSuccess, const PhraseTest& test) {
  const std::vector<syntax::Phrase>& phrases = at.source->phrases;
  if (phrases.empty() && !onSuccess && !test) return;
  const Label end = at.newLabel();
  if (phrases.empty() && test) {
    test(end, end);
    return at.bind(end);
  }
  if (phrases.empty()) {
    at.branchIfRaised(Origin::Internal, end, fallThrough);
    at.attempt(at.source->head, onSuccess);
    return at.bind(end);
  }
  std::vector<Label> labels(std::max<size_t>(phrases.size(), 2));
  for (Label& label : labels) label = at.newLabel();
  const bool notFirst = phrases.front().negated;
  if (phrases.size() > 2 || (phrases.size() == 2 && phrases.back().negated == notFirst)) {
    labels.push_back(end);
    at.stop({"phrases of different kinds on one statement are not modelled"}, {}, labels);
    labels.pop_back();
  } else if (test) {
    test(labels[notFirst ? 1 : 0], labels[notFirst ? 0 : 1]);
  } else {
    at.branchIfRaised(Origin::Phrase, labels[notFirst ? 1 : 0], labels[notFirst ? 0 : 1]);
  }
  for (size_t index = 0; index < labels.size(); ++index) {
    const bool written = index < phrases.size();
    const syntax::Phrase& phrase = phrases[written ? index : 0];
    const bool negated = phrase.negated == written;
    if (index != 0) at.jump(end);
    at.bind(labels[index]);
    if (negated && onSuccess) at.attempt(at.source->head, onSuccess);
    at.lowerArm(negated ? ArmKind::NotRaised : ArmKind::Raised,
                {(negated ? "NOT " : "") + phraseName(phrase.kind)},
                written ? &phrase.block : nullptr);
  }
  at.bind(end);
}

}  // namespace cobeq::program
