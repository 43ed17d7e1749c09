// PERFORM, GO TO, ALTER, the EXIT forms, and statements that are not taken apart.
#include <algorithm>

#include "lower/conditions.hpp"
#include "lower/operands.hpp"

namespace cobeq::program {
namespace {

/// A paragraph that is not defined is in a missing copybook, whose code may perform any other.
void attemptTransfer(Lowering& at, const std::function<void()>& lower) {
  try {
    lower();
  } catch (const NotModelled& cause) {
    at.stop(cause, {},
            cause.missingCopybooks.empty() ? std::vector<Label>() : std::vector{unknownCode(at)});
  }
}

void jumpTo(Lowering& at, const syntax::Name& name) {
  attemptTransfer(at, [&] { at.jump(at.facts(resolveParagraph(at, name)).start); });
}

void lowerBody(Lowering& at, const syntax::Perform& perform, Label exit) {
  if (const auto& range = perform.range) {
    return attemptTransfer(at, [&] { at.emit(resolveRange(at, *range)); });
  }
  const Label cycle = at.newLabel();
  at.performs.push_back({cycle, exit});
  if (perform.body) at.lowerStatements(perform.body->statements);
  at.performs.pop_back();
  at.bind(cycle);
}

void lowerTimes(Lowering& at, const syntax::Perform& perform, const syntax::Expr& times,
                Label exit) {
  UnitContext& unit = at.unit;
  const ItemId left = unit.addCounter("TIMES-LEFT");
  at.attempt(times.tokens, [&] { at.set(left, numberOf(unit, times)); });
  const Label loop = at.labelHere();
  at.branchOnNumber(Test::Greater, left, 0, fallThrough, exit);
  at.set(left, integerOf(unit, 1), Combine::Subtract);
  lowerBody(at, perform, exit);
  at.jump(loop);
}

/// Goes on at `done` if the condition holds, else with the next instruction.
void lowerUntil(Lowering& at, const syntax::Condition& until, Label done) {
  lowerLogic(at, logicOf(at.unit, until), done, fallThrough, true);
}

void start(Lowering& at, std::span<const syntax::Varying> counters) {
  for (const syntax::Varying& varying : counters) {
    at.attempt({varying.counter.tokens.begin, varying.from.tokens.end}, [&] {
      const PlaceId counter = numericPlace(at.unit, varying.counter);
      const ExprId from = numberOf(at.unit, varying.from);
      if (isIndex(at.program, counter) || isIndex(at.program, at.program.exprs[from].place) ||
          classOf(at.program, from) == OperandClass::Arithmetic) {
        return at.set(counter, from);
      }
      at.emit(Move{from, {counter}});
    });
  }
}

void step(Lowering& at, const syntax::Varying& varying) {
  at.attempt({varying.counter.tokens.begin, varying.until.tokens.begin}, [&] {
    const PlaceId counter = numericPlace(at.unit, varying.counter);
    at.emit(
        Compute{.verb = isIndex(at.program, counter) ? ArithmeticVerb::Set : ArithmeticVerb::Add,
                .value = numberOf(at.unit, varying.by),
                .receivers = {{counter, Combine::Add}},
                .stepsLoop = true});
  });
}

/// An inner counter starts again after the outer one has stepped.
void lowerVaryingBefore(Lowering& at, const syntax::Perform& perform, Label exit) {
  const std::span<const syntax::Varying> counters = perform.varying;
  std::vector<InlinePerform> loops;
  start(at, counters);
  for (const syntax::Varying& varying : counters) {
    loops.push_back({at.labelHere(), at.newLabel()});
    lowerUntil(at, varying.until, loops.back().exit);
  }
  lowerBody(at, perform, exit);
  for (size_t level = counters.size(); level-- > 0;) {
    step(at, counters[level]);
    start(at, counters.subspan(level + 1));
    at.jump(loops[level].cycle);
    at.bind(loops[level].exit);
  }
}

void lowerVaryingAfter(Lowering& at, const syntax::Perform& perform, Label exit) {
  const std::span<const syntax::Varying> counters = perform.varying;
  std::vector<Label> loops;
  for (size_t level = 0; level < counters.size(); ++level) {
    start(at, counters.subspan(level, 1));
    loops.push_back(at.labelHere());
  }
  lowerBody(at, perform, exit);
  for (size_t level = counters.size(); level-- > 0;) {
    const Label done = at.newLabel();
    lowerUntil(at, counters[level].until, done);
    step(at, counters[level]);
    at.jump(loops[level]);
    at.bind(done);
  }
}

void lowerDepending(Lowering& at, const syntax::GoTo& goTo, const syntax::Expr& selector) {
  UnitContext& unit = at.unit;
  const std::string name = unit.textOf(selector.tokens);
  for (size_t number = 1; number <= goTo.targets.size(); ++number) {
    const syntax::Name& target = goTo.targets[number - 1];
    const Label taken = at.newLabel();
    const Label next = at.newLabel();
    const std::string text = name + " = " + std::to_string(number);
    at.attempt(selector.tokens,
               [&] {
                 at.branch({.left = numberOf(unit, selector),
                            .right = integerOf(unit, number),
                            .text = text,
                            .location = unit.locate(target.tokens)},
                           taken, next);
               },
               {taken, next});
    at.bind(taken);
    const syntax::Block block{.body = target.tokens};
    at.lowerArm(ArmKind::Target, {text}, &block);
    jumpTo(at, target);
    at.bind(next);
  }
  at.lowerArm(ArmKind::NoTarget,
              {name + " < 1 OR " + name + " > " + std::to_string(goTo.targets.size())}, nullptr);
}

/// An independent segment gets its first GO TOs back whenever another segment enters it.
bool isInIndependentSegment(Lowering& at, ParagraphId paragraph) {
  const ParagraphId section = at.program.paragraphs[paragraph].section;
  if (!section) return false;
  const auto header = at.unit.file.tokensOf(at.facts(section).source->header);
  return header.size() > 2 && header[2].kind == source::TokenKind::Number &&
         Integer::parse(header[2].text).value_or(0) >= 50;
}

void lowerStop(Lowering& at, const syntax::Control& control) {
  if (const auto& code = control.returning) {
    at.attempt(code->tokens, [&] {
      const ExprId value = numberOf(at.unit, *code);
      at.set(placeOfItem(at.unit, at.program.places[at.program.units[at.unit.id].returnCode].item),
             value);
    });
  }
  at.emit(control.kind == syntax::ControlKind::StopRun ? Operation(Stop{}) : Return{});
}

void lowerExitProgram(Lowering& at, const syntax::Control& control) {
  Unit& unit = at.program.units[at.unit.id];
  if (unit.isInDoubt) {
    const Label next = at.newLabel();
    at.emit(Jump{targetOf(next), true});
    at.bind(next);
  }
  if (!unit.isMain()) return lowerStop(at, control);
  unit.ignoresExitProgram = true;
  if (unit.standing == Standing::Main) return;
  at.unit.warn(at.source->head, "EXIT PROGRAM does nothing, since this is taken for a main program",
               R"(Set runs_as to "main" or "subprogram" in the configuration.)");
}

}  // namespace

void lower(Lowering& at, const syntax::Control& control) {
  using enum syntax::ControlKind;
  const Paragraph& paragraph = at.program.paragraphs[at.paragraph];
  switch (control.kind) {
    case Continue:
    case Exit:
      return;
    case NextSentence:
      if (!at.sentenceEnd) at.sentenceEnd = at.newLabel();
      return at.jump(at.sentenceEnd);
    case ExitParagraph:
      return at.jump(at.facts(at.paragraph).end);
    case ExitSection:
      if (!paragraph.isSection && !paragraph.section) {
        return at.stop({"EXIT SECTION stands in no section"}, {});
      }
      return at.jump(at.facts(paragraph.isSection ? paragraph.last
                                                  : at.program.paragraphs[paragraph.section].last)
                         .end);
    case ExitPerform:
    case ExitPerformCycle:
      if (at.performs.empty()) {
        return at.unit.warn(at.source->head, "EXIT PERFORM stands in no inline PERFORM",
                            "It does nothing, as under IBM's compiler.");
      }
      return at.jump(control.kind == ExitPerform ? at.performs.back().exit
                                                 : at.performs.back().cycle);
    case StopRun:
      // There it follows an Unsupported, and is no way out of the caller.
      if (at.unit.isBuiltIn) return;
      return lowerStop(at, control);
    case ExitProgram:
      return lowerExitProgram(at, control);
    case GoBack:
      return lowerStop(at, control);
  }
}

void lower(Lowering& at, const syntax::Perform& perform) {
  const Label exit = at.newLabel();
  if (perform.times) {
    lowerTimes(at, perform, *perform.times, exit);
  } else if (!perform.varying.empty()) {
    perform.testAfter ? lowerVaryingAfter(at, perform, exit)
                      : lowerVaryingBefore(at, perform, exit);
  } else if (perform.until || perform.forever) {
    const Label loop = at.labelHere();
    if (perform.until && !perform.testAfter) lowerUntil(at, *perform.until, exit);
    lowerBody(at, perform, exit);
    if (perform.until && perform.testAfter) lowerUntil(at, *perform.until, exit);
    at.jump(loop);
  } else {
    lowerBody(at, perform, exit);
  }
  at.bind(exit);
}

void lower(Lowering& at, const syntax::GoTo& goTo) {
  if (goTo.dependingOn) return lowerDepending(at, goTo, *goTo.dependingOn);
  if (const auto found = at.altered.find(at.paragraph); found != at.altered.end()) {
    const AlteredGoTo& altered = found->second;
    for (size_t index = 0; index < altered.targets.size(); ++index) {
      at.branchOnNumber(Test::Equal, altered.state, index + 1,
                        at.facts(altered.targets[index]).start, fallThrough);
    }
  }
  if (goTo.targets.empty()) return at.stop({"a GO TO without a name runs before any ALTER"}, {});
  jumpTo(at, goTo.targets.front());
}

void noteAlter(Lowering& at, const syntax::Alter& alter) {
  for (const syntax::Alteration& alteration : alter.alterations) {
    const ParagraphId paragraph = findParagraph(at, alteration.paragraph);
    const ParagraphId target = findParagraph(at, alteration.target);
    if (!paragraph || !target) continue;
    AlteredGoTo& altered = at.altered[paragraph];
    if (!altered.state) {
      altered.state = at.unit.addLoneItem("ALTERED-" + alteration.paragraph.word, Section::Hidden,
                                          {.picture = "S9(9)", .usage = storage::Usage::Binary});
    }
    if (std::ranges::count(altered.targets, target) == 0) altered.targets.push_back(target);
  }
}

void lower(Lowering& at, const syntax::Alter& alter) {
  for (const syntax::Alteration& alteration : alter.alterations) {
    attemptTransfer(at, [&] {
      const ParagraphId paragraph = resolveParagraph(at, alteration.paragraph);
      const ParagraphId target = resolveParagraph(at, alteration.target);
      const std::vector<syntax::Sentence>& sentences = at.facts(paragraph).source->sentences;
      const bool isGoTo = !sentences.empty() && !sentences.front().statements.empty() &&
                          sentences.front().statements.front().verb == "GO TO";
      if (!isGoTo) {
        at.unit.refuse(alteration.paragraph.tokens,
                       alteration.paragraph.word + " is not a lone GO TO");
      }
      if (isInIndependentSegment(at, paragraph)) {
        at.stop({"ALTER of a GO TO in an independent segment is not modelled"}, {});
      }
      const AlteredGoTo& altered = at.altered[paragraph];
      const auto number = std::ranges::find(altered.targets, target) - altered.targets.begin() + 1;
      at.set(altered.state, integerOf(at.unit, number));
    });
  }
}

void lower(Lowering& at, const syntax::Opaque& opaque) {
  if (!opaque.missingCopybook.empty()) {
    return at.stop(
        {"copybook " + opaque.missingCopybook + " was not found", {opaque.missingCopybook}}, {},
        {unknownCode(at)});
  }
  at.stop({opaque.what + " is not modelled"}, at.source->head);
  // Such as the PROCESSING PROCEDURE of XML PARSE.
  std::optional<syntax::ProcedureRange> range;
  for (const syntax::Name& name : opaque.names) {
    if (!findParagraph(at, name)) continue;
    if (!range) range = {name, name};
    range->last = name;
  }
  if (range) at.emit(resolveRange(at, *range));
  lowerPhrases(at);
}

}  // namespace cobeq::program
