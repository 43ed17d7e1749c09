// From written expressions and functions to Exprs.
#include <algorithm>

#include "cobeq/front/program/reference.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

using Kind = syntax::ExprKind;

ExprId add(UnitContext& unit, Expr expr, const syntax::Expr& written) {
  expr.location = unit.locate(written.tokens);
  return unit.program.exprs.add(std::move(expr));
}

/// Under IBM a length is a binary item of nine digits; GnuCOBOL makes it a literal.
ExprId lengthNumber(UnitContext& unit, uint32_t length, const syntax::Expr& written) {
  Expr expr = numberExpr(unit, length);
  if (unit.dialect.isIbm()) {
    expr.bytes.insert(0, 9 - expr.digits, static_cast<char>(unit.dialect.codePage.of('0')));
    expr.digits = 9;
  }
  expr.text = unit.textOf(written.tokens);
  return add(unit, std::move(expr), written);
}

/// Nothing if only the machine can work it out.
std::optional<ExprId> lengthOf(UnitContext& unit, const syntax::Expr& written, bool inCharacters) {
  const syntax::Expr& operand = written.operands.front();
  if (isLiteral(unit, operand)) {
    const Expr literal = literalOf(unit, operand);
    const uint32_t width = inCharacters && literal.national ? 2 : 1;
    return lengthNumber(unit, literal.bytes.size() / width, written);
  }
  if (operand.kind != Kind::Reference) return std::nullopt;
  const ItemId item = resolveItem(unit, operand);
  const bool national = inCharacters && unit.formatOf(item).category == storage::Category::National;
  // The length of a table's row needs no subscripts.
  const PlaceId id = operand.slice.empty() ? placeOfItem(unit, item, Role::Sending)
                                           : placeAs(unit, item, operand, Role::Sending);
  const Place& place = unit.program.places[id];
  if (place.shortenedBy.empty() && !place.sliceStart) {
    return lengthNumber(unit, place.size / (national ? 2 : 1), written);
  }
  const ExprId bytes = add(unit, {.kind = ExprKind::Length, .place = id}, written);
  return national ? combine(unit, ExprKind::Divide, bytes, integerOf(unit, 2)) : bytes;
}

/// Adds a Read for each row that the ALL subscripts stand for, the last one varying fastest.
void spellOut(UnitContext& unit, const syntax::Expr& argument, ItemId item, std::vector<Row>& rows,
              std::vector<ExprId>& arguments) {
  const auto every = std::ranges::find_if(rows, [](const Row& row) {
    return row.written != nullptr && row.written->kind == Kind::EveryRow;
  });
  if (every == rows.end()) {
    if (arguments.size() >= limits::spelledOutRows) {
      throw NotModelled{"ALL stands for more than " + std::to_string(limits::spelledOutRows) +
                        " rows"};
    }
    std::string text;
    for (const Row& row : rows) {
      text += text.empty() ? argument.text + "(" : ", ";
      text +=
          row.written != nullptr ? unit.textOf(row.written->tokens) : std::to_string(row.number);
    }
    const PlaceId place = placeAt(unit, item, rows, Role::Sending, text + ")");
    return arguments.push_back(readOf(unit, place, unit.locate(argument.tokens)));
  }
  const ItemId table = tablesOf(unit.program, item)[every - rows.begin()];
  const Occurs occurs = unit.program.items[table].occurs.value_or(Occurs());
  if (occurs.dependingOn || !argument.slice.empty()) {
    throw NotModelled{"ALL with OCCURS DEPENDING or reference modification is not modelled"};
  }
  const Row written = *every;
  for (uint32_t number = 1; number <= occurs.maximum; ++number) {
    *every = {.number = number};
    spellOut(unit, argument, item, rows, arguments);
  }
  *every = written;
}

/// What NUMVAL-C takes for its second argument: none for `$`. GnuCOBOL takes the PICTURE SYMBOL.
ExprId currencyOf(UnitContext& unit) {
  const std::vector<syntax::Currency>& currencies = unit.currencies;
  if (currencies.empty()) return {};
  if (currencies.size() > 1) {
    throw NotModelled{
        "NUMVAL-C of one argument beside several CURRENCY SIGN clauses is not modelled"};
  }
  syntax::Expr sign = currencies.front().sign;
  if (!unit.dialect.isIbm() && !currencies.front().pictureSymbol.empty()) {
    sign.kind = Kind::Text;
    sign.text = currencies.front().pictureSymbol;
  }
  return valueOf(unit, sign);
}

ExprId functionOf(UnitContext& unit, const syntax::Expr& written) {
  const std::string& name = written.text;
  if ((name == "LENGTH" || name == "BYTE-LENGTH") && written.operands.size() == 1) {
    if (const auto length = lengthOf(unit, written, name == "LENGTH")) return *length;
  }
  if (unit.dialect.lilianDates &&
      (name.starts_with("INTEGER-OF-") || name.ends_with("-OF-INTEGER") ||
       name.starts_with("FORMATTED-DATE"))) {
    throw NotModelled{"INTDATE(LILIAN) is not modelled"};
  }
  std::vector<ExprId> arguments;
  for (const syntax::Expr& argument : written.operands) {
    if (argument.kind == Kind::Reference &&
        std::ranges::count(argument.operands, Kind::EveryRow, &syntax::Expr::kind) != 0) {
      const ItemId item = resolveItem(unit, argument);
      std::vector<Row> rows = rowsOf(unit, item, argument);
      spellOut(unit, argument, item, rows, arguments);
    } else {
      arguments.push_back(valueOf(unit, argument));
    }
  }
  if (name.ends_with("NUMVAL-C") && arguments.size() == 1) {
    if (const ExprId currency = currencyOf(unit)) arguments.push_back(currency);
  }
  const ExprId function =
      add(unit, {.kind = ExprKind::Function, .function = name, .arguments = std::move(arguments)},
          written);
  if (written.slice.empty()) return function;
  Expr slice{.kind = ExprKind::Slice, .arguments = {function}};
  for (const syntax::Expr& bound : written.slice) slice.arguments.push_back(numberOf(unit, bound));
  return add(unit, std::move(slice), written);
}

ExprId arithmeticOf(UnitContext& unit, const syntax::Expr& written, ExprKind kind) {
  Expr expr{.kind = kind, .left = numberOf(unit, written.operands.front())};
  if (kind != ExprKind::Negate) expr.right = numberOf(unit, written.operands.back());
  return add(unit, std::move(expr), written);
}

/// `A ** B ** C` groups from the left under IBM, and from the right under GnuCOBOL.
ExprId powerOf(UnitContext& unit, const syntax::Expr& written) {
  std::vector<const syntax::Expr*> terms;
  const syntax::Expr* base = &written;
  do {
    terms.push_back(&base->operands.back());
    base = &base->operands.front();
  } while (base->kind == Kind::Power && base->tokens.end == base->operands.back().tokens.end);
  terms.push_back(base);
  std::vector<ExprId> values;
  values.reserve(terms.size());
  for (size_t at = terms.size(); at-- > 0;) values.push_back(numberOf(unit, *terms[at]));
  const bool fromTheLeft = unit.dialect.isIbm();
  if (!fromTheLeft) std::ranges::reverse(values);
  ExprId power = values.front();
  for (const ExprId value : std::span(values).subspan(1)) {
    power = add(unit,
                {.kind = ExprKind::Power,
                 .left = fromTheLeft ? power : value,
                 .right = fromTheLeft ? value : power},
                written);
  }
  return power;
}

}  // namespace

ExprId valueOf(UnitContext& unit, const syntax::Expr& expr) {
  switch (expr.kind) {
    case Kind::Reference: {
      const Symbol symbol = resolve(unit, expr.text, expr.qualifiers, expr.tokens);
      if (symbol.kind == SymbolKind::Item) {
        return readOf(unit, placeAs(unit, symbol.item, expr, Role::Sending),
                      unit.locate(expr.tokens));
      }
      if (!isLiteral(unit, expr)) unit.refuse(expr.tokens, expr.text + " is not a data item");
      break;
    }
    case Kind::Function:
      return functionOf(unit, expr);
    case Kind::LengthOf:
      if (const auto length = lengthOf(unit, expr, false)) return *length;
      return add(unit,
                 {.kind = ExprKind::Function,
                  .function = "BYTE-LENGTH",
                  .arguments = {valueOf(unit, expr.operands.front())}},
                 expr);
    case Kind::AddressOf:
      return add(
          unit,
          {.kind = ExprKind::Address, .place = placeOf(unit, expr.operands.front(), Role::Address)},
          expr);
    case Kind::Negate:
      return arithmeticOf(unit, expr, ExprKind::Negate);
    case Kind::Add:
      return arithmeticOf(unit, expr, ExprKind::Add);
    case Kind::Subtract:
      return arithmeticOf(unit, expr, ExprKind::Subtract);
    case Kind::Multiply:
      return arithmeticOf(unit, expr, ExprKind::Multiply);
    case Kind::Divide:
      return arithmeticOf(unit, expr, ExprKind::Divide);
    case Kind::Power:
      return powerOf(unit, expr);
    case Kind::EveryRow:
      unit.refuse(expr.tokens, "the subscript ALL is outside a function's arguments");
    default:
      break;
  }
  return unit.program.exprs.add(literalOf(unit, expr));
}

ExprId valueOf(UnitContext& unit, const std::optional<syntax::Expr>& expr) {
  return expr ? valueOf(unit, *expr) : ExprId();
}

ExprId numberOf(UnitContext& unit, const syntax::Expr& expr) {
  const ExprId value = valueOf(unit, expr);
  const OperandClass found = classOf(unit.program, value);
  if (found == OperandClass::Text || found == OperandClass::Pointer) {
    unit.refuse(expr.tokens, unit.textOf(expr.tokens) + " is not a number");
  }
  return value;
}

ExprId stringOf(UnitContext& unit, const syntax::Expr& expr) {
  const ExprId value = valueOf(unit, expr);
  const OperandClass found = classOf(unit.program, value);
  if (found == OperandClass::Arithmetic || found == OperandClass::Pointer) {
    unit.refuse(expr.tokens, unit.textOf(expr.tokens) + " is not text");
  }
  return value;
}

ExprId stringOf(UnitContext& unit, const std::optional<syntax::Expr>& expr) {
  return expr ? stringOf(unit, *expr) : ExprId();
}

ExprId readOf(UnitContext& unit, PlaceId place, source::Location location) {
  return unit.program.exprs.add({.kind = ExprKind::Read, .place = place, .location = location});
}

ExprId readOf(UnitContext& unit, ItemId item) {
  const PlaceId place = placeOfItem(unit, item, Role::Sending);
  return readOf(unit, place, unit.program.items[item].location);
}

ExprId integerOf(UnitContext& unit, const Integer& value) {
  return unit.program.exprs.add(numberExpr(unit, value));
}

ExprId combine(UnitContext& unit, ExprKind kind, ExprId left, ExprId right) {
  const source::Location location = unit.program.exprs[left].location;
  return unit.program.exprs.add({.kind = kind, .left = left, .right = right, .location = location});
}

ExprId rowCountOf(UnitContext& unit, const Occurs& occurs) {
  return occurs.dependingOn ? readOf(unit, occurs.dependingOn) : integerOf(unit, occurs.maximum);
}

OperandClass classOf(const storage::Format& format) {
  if (format.category == storage::Category::Pointer) return OperandClass::Pointer;
  const bool isNumber = format.isNumeric() || format.category == storage::Category::Float;
  return isNumber ? OperandClass::Number : OperandClass::Text;
}

OperandClass classOf(const Program& program, ExprId expr) {
  switch (program.exprs[expr].kind) {
    case ExprKind::Number:
    case ExprKind::Length:
      return OperandClass::Number;
    case ExprKind::Text:
    case ExprKind::Repeat:
    case ExprKind::Slice:
      return OperandClass::Text;
    case ExprKind::Zero:
    case ExprKind::Function:
      return OperandClass::Either;
    case ExprKind::Read:
      return classOf(program.formatOf(program.exprs[expr].place));
    case ExprKind::Address:
      return OperandClass::Pointer;
    default:
      return OperandClass::Arithmetic;
  }
}

}  // namespace cobeq::program
