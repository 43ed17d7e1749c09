// The LINAGE clause: a file's LINAGE-COUNTER, and the end of its page.
#include <algorithm>

#include "lower/operands.hpp"
#include "names.hpp"
#include "requests/file_statement.hpp"
#include "requests/requests.hpp"

namespace cobeq::program {
namespace {

/// The number after FOOTING or TOP.
std::optional<syntax::Expr> linesAfter(const UnitContext& unit, Tokens entry,
                                       std::string_view word) {
  const std::vector<source::Token>& tokens = unit.file.tokens;
  uint32_t at = entry.begin;
  while (at < entry.end && !tokens[at].isWord(word)) ++at;
  if (++at < entry.end && tokens[at].isWord("AT")) ++at;
  if (at >= entry.end) return std::nullopt;
  syntax::Expr line{.text = tokens[at].text, .tokens = {at, at + 1}};
  if (tokens[at].kind == source::TokenKind::Number) line.kind = syntax::ExprKind::Number;
  for (++at; at + 1 < entry.end && (tokens[at].isWord("OF") || tokens[at].isWord("IN")); at += 2) {
    line.qualifiers.push_back(tokens[at + 1].text);
  }
  return line;
}

/// IBM's counter is laid out as the page's size is: as that item, or binary with as many digits.
storage::Clauses counterClauses(UnitContext& unit, const syntax::Expr& lines) {
  const Expr size = unit.program.exprs[numberOf(unit, lines)];
  if (!unit.dialect.isIbm()) return {.picture = "9(9)", .usage = storage::Usage::NativeBinary};
  if (!size.place) {
    return {.picture = std::string(std::clamp(size.digits, 1, 9), '9'),
            .usage = storage::Usage::Binary};
  }
  const storage::Format& format = unit.program.formatOf(size.place);
  return {.picture = std::string(std::clamp(format.digits, 1, 18), '9'), .usage = format.usage};
}

/// Items of the clause count as they are at the start of each page.
void measurePage(Lowering& at, const Linage& linage) {
  at.set(linage.heldLines, numberOf(at.unit, linage.lines));
  if (!linage.footing) return;
  at.set(linage.heldFooting, numberOf(at.unit, *linage.footing));
}

void startPage(Lowering& at, const Linage& linage) {
  measurePage(at, linage);
  at.set(linage.counter, integerOf(at.unit, 1));
}

}  // namespace

void declareLinage(UnitContext& unit, FileId file) {
  const syntax::FileDescription& description = *unit.context.fileFacts[file].description;
  if (!description.linage) return;
  Linage linage{*description.linage, linesAfter(unit, description.tokens, "FOOTING")};
  if (linage.footing) numberOf(unit, *linage.footing);
  const std::optional<syntax::Expr> top = linesAfter(unit, description.tokens, "TOP");
  linage.counter =
      unit.addLoneItem("LINAGE-COUNTER", Section::Register, counterClauses(unit, linage.lines));
  linage.heldLines = unit.addCounter("LINAGE");
  linage.heldFooting = unit.addCounter("FOOTING");
  unit.facts(linage.counter).file = file;
  Region& region = unit.program.regions[unit.program.items[linage.counter].region];
  region.isSet.assign(region.size, false);
  declareSymbol(unit, "LINAGE-COUNTER", {.item = linage.counter, .global = description.global});
  unit.program.files[file].page = {placeOfItem(unit, linage.counter),
                                   placeOfItem(unit, linage.heldLines),
                                   top ? numberOf(unit, *top) : ExprId()};
  unit.context.fileFacts[file].linage = std::move(linage);
}

void startPage(Lowering& at, FileId file) {
  const std::optional<Linage> linage = at.unit.context.fileFacts[file].linage;
  if (linage) at.attempt({}, [&] { startPage(at, *linage); });
}

void advancePage(Lowering& at, FileId file, ExprId lines, Label ended, Label goesOn) {
  UnitContext& unit = at.unit;
  const Linage linage = unit.context.fileFacts[file].linage.value_or(Linage());
  const auto branch = [&](Test test, ItemId left, ExprId right, Label whenTrue) {
    at.branchInternally(test, readOf(unit, left), right, whenTrue, fallThrough);
  };
  if (!lines) {
    startPage(at, file);
    return at.jump(goesOn);
  }
  const Label isOpened = at.newLabel();
  const Label overflows = at.newLabel();
  // A paragraph may start with its file open, on a line that is no input.
  branch(Test::NotEqual, linage.heldLines, integerOf(unit, 0), isOpened);
  if (!at.source->phrases.empty() || isMentioned(at, "LINAGE-COUNTER")) {
    at.stop({"the place on a page that the decision has not opened is not modelled"}, {}, {ended},
            {placeOfItem(unit, linage.counter)});
  }
  at.jump(goesOn);
  at.bind(isOpened);
  const ItemId line = unit.addCounter("the new LINAGE-COUNTER");
  at.set(line, combine(unit, ExprKind::Add, readOf(unit, linage.counter), lines));
  branch(Test::Greater, line, readOf(unit, linage.heldLines), overflows);
  at.set(linage.counter, readOf(unit, line));
  if (linage.footing) branch(Test::GreaterOrEqual, line, readOf(unit, linage.heldFooting), ended);
  at.jump(goesOn);
  at.bind(overflows);
  startPage(at, file);
  at.jump(ended);
}

}  // namespace cobeq::program
