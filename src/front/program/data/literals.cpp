// Literals, figurative constants and level-78 constants.
#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/front/source/sources.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

using Kind = syntax::ExprKind;

constexpr int maxLiteralDigits = 38;

std::optional<Symbol> constantNamed(UnitContext& unit, const syntax::Expr& expr) {
  if (expr.kind != Kind::Reference || !expr.operands.empty() || !expr.slice.empty()) {
    return std::nullopt;
  }
  const std::vector<Symbol> symbols = lookUp(unit, expr.text, expr.qualifiers);
  if (symbols.size() != 1 || (symbols.front().kind != SymbolKind::Constant &&
                              symbols.front().kind != SymbolKind::Character)) {
    return std::nullopt;
  }
  return symbols.front();
}

Expr parsedNumber(const UnitContext& unit, const std::string& text) {
  const std::optional<Decimal> number = Decimal::parse(text);
  Expr expr{.kind = ExprKind::Number, .text = text};
  for (const char digit : text.substr(0, text.find('E'))) {
    if (isDigit(digit)) expr.bytes += static_cast<char>(unit.dialect.codePage.of(digit));
  }
  if (!number || expr.bytes.size() > maxLiteralDigits) {
    throw NotModelled{"the number " + text + " has more digits than a literal can have"};
  }
  expr.number = *number;
  expr.digits = static_cast<int>(expr.bytes.size());
  expr.floating = text.find('E') != std::string::npos;
  return expr;
}

storage::Bytes encoded(UnitContext& unit, const syntax::Expr& expr) {
  const storage::CodePage& codePage = unit.dialect.codePage;
  if (expr.text.empty()) return {static_cast<char>(codePage.of(' '))};
  const std::optional<storage::Bytes> bytes = codePage.encode(expr.text);
  if (std::ranges::any_of(expr.text, [](unsigned char byte) { return byte > 127; })) {
    unit.noteDoubt(bytes ? ""
                         : "the literal " + unit.textOf(expr.tokens) +
                               " has a character that is not in code page " + codePage.name);
  }
  if (bytes) return *bytes;
  const auto characters =
      std::ranges::count_if(expr.text, [](char at) { return (at & 0xC0) != 0x80; });
  storage::Bytes standIn(std::max<size_t>(characters, 1), static_cast<char>(codePage.of('?')));
  return standIn;
}

/// See inLatin1 in source/built_in/areas.cpp.
storage::Bytes hexBytes(const UnitContext& unit, const syntax::Expr& expr) {
  if (!unit.dialect.codePage.isEbcdic || expr.tokens.empty()) return expr.text;
  const source::File& file = unit.program.sources->fileOf(unit.locate(expr.tokens));
  if (file.origin != source::FileOrigin::BuiltIn || !file.path.string().starts_with("<DFH")) {
    return expr.text;
  }
  return convertEncoding(expr.text, "ISO-8859-1", "IBM037").value_or(expr.text);
}

Expr repeated(char byte) { return {.kind = ExprKind::Repeat, .bytes = {byte}}; }

Expr namedConstant(UnitContext& unit, const syntax::Expr& expr) {
  const Symbol symbol = resolve(unit, expr.text, expr.qualifiers, expr.tokens);
  if (symbol.kind == SymbolKind::Character) return repeated(static_cast<char>(symbol.number));
  if (symbol.kind != SymbolKind::Constant)
    unit.refuse(expr.tokens, expr.text + " is not a literal");
  if (symbol.literal == nullptr) {
    throw NotModelled{"the value of the constant " + expr.text + " is not modelled"};
  }
  return literalOf(unit, *symbol.literal);
}

Expr bareLiteral(UnitContext& unit, const syntax::Expr& expr) {
  const auto native = [&](char ascii) {
    return static_cast<char>(unit.dialect.codePage.of(ascii));
  };
  switch (expr.kind) {
    case Kind::Number:
      return parsedNumber(unit, expr.text);
    case Kind::Text:
      return {.kind = ExprKind::Text, .bytes = encoded(unit, expr)};
    case Kind::Hex:
    case Kind::NationalHex:
      if (expr.text.empty()) unit.refuse(expr.tokens, "a hexadecimal literal has no digits");
      return {.kind = ExprKind::Text,
              .national = expr.kind != Kind::Hex,
              .bytes = hexBytes(unit, expr)};
    case Kind::National: {
      const auto bytes = convertEncoding(expr.text.empty() ? " " : expr.text, "UTF-8", "UTF-16BE");
      if (!bytes) unit.refuse(expr.tokens, "a national literal is not valid text");
      return {.kind = ExprKind::Text, .national = true, .bytes = *bytes};
    }
    case Kind::Zero:
      return {.kind = ExprKind::Zero, .digits = 1, .bytes = {native('0')}};
    case Kind::Space:
      return repeated(native(' '));
    case Kind::HighValue:
      return repeated(unit.highValue);
    case Kind::LowValue:
      return repeated(unit.lowValue);
    case Kind::Quote:
      return repeated(native(unit.dialect.quote));
    case Kind::Null:
      return {.kind = ExprKind::Address};
    case Kind::All: {
      Expr all = literalOf(unit, expr.operands.front());
      if (all.kind == ExprKind::Text || all.kind == ExprKind::Number) all.kind = ExprKind::Repeat;
      return all;
    }
    case Kind::CicsResponse:
    case Kind::CicsValue:
      if (const std::optional<int> number = syntax::cicsNumber(expr))
        return numberExpr(unit, *number);
      throw NotModelled{"the number of " + unit.textOf(expr.tokens) + " is not known"};
    case Kind::Reference:
      return namedConstant(unit, expr);
    default:
      if (const auto number = integerConstant(unit, expr, true)) return numberExpr(unit, *number);
      throw NotModelled{unit.textOf(expr.tokens) + " as a constant is not modelled"};
  }
}

std::optional<Integer> constantLength(UnitContext& unit, const syntax::Expr& operand,
                                      bool perDialect) {
  if (operand.kind != Kind::Reference || !operand.slice.empty()) return std::nullopt;
  const std::vector<Symbol> symbols = lookUp(unit, operand.text, operand.qualifiers);
  if (symbols.size() != 1 || symbols.front().kind != SymbolKind::Item) return std::nullopt;
  const ItemId id = symbols.front().item;
  const Item& item = unit.program.items[id];
  const ItemFacts& facts = unit.facts(id);
  if (!item.format || !item.unmodelled.empty()) return std::nullopt;
  if (!perDialect &&
      (facts.sizeVariesByDialect || !unit.facts(facts.record).variableTables.empty())) {
    return std::nullopt;
  }
  return item.size;
}

std::optional<Integer> constantArithmetic(UnitContext& unit, const syntax::Expr& expr,
                                          bool perDialect) {
  const std::optional<Integer> left = integerConstant(unit, expr.operands.front(), perDialect);
  if (!left || !left->fitsInt64()) return std::nullopt;
  if (expr.kind == Kind::Negate) return -*left;
  const std::optional<Integer> right = integerConstant(unit, expr.operands.back(), perDialect);
  if (!right || !right->fitsInt64()) return std::nullopt;
  if (expr.kind == Kind::Add) return *left + *right;
  if (expr.kind == Kind::Subtract) return *left - *right;
  if (expr.kind == Kind::Multiply) return *left * *right;
  if (right->isZero() || !(*left % *right).isZero()) return std::nullopt;
  return *left / *right;
}

}  // namespace

Expr literalOf(UnitContext& unit, const syntax::Expr& expr) {
  Expr literal = bareLiteral(unit, expr);
  if (expr.kind != Kind::Number && !expr.tokens.empty()) literal.text = unit.textOf(expr.tokens);
  if (literal.text.empty()) literal.text = expr.text;
  literal.location = unit.locate(expr.tokens);
  return literal;
}

Expr conditionValue(UnitContext& unit, ItemId item, const syntax::Expr& value) {
  UnitContext& owner = *unit.context.units[unit.program.items[item].unit.index];
  Expr literal = literalOf(owner, value);
  if (&owner != &unit && owner.doubt)
    unit.noteDoubt(std::exchange(owner.doubt, std::nullopt).value_or(""));
  return literal;
}

bool isLiteral(UnitContext& unit, const syntax::Expr& expr) {
  return (expr.kind >= Kind::Number && expr.kind <= Kind::All) || expr.kind == Kind::CicsResponse ||
         expr.kind == Kind::CicsValue || constantNamed(unit, expr).has_value();
}

std::optional<Integer> integerConstant(UnitContext& unit, const syntax::Expr& expr,
                                       bool perDialect) {
  switch (expr.kind) {
    case Kind::Number:
      return expr.text.size() <= maxLiteralDigits ? Integer::parse(expr.text) : std::nullopt;
    case Kind::Zero:
      return 0;
    case Kind::Reference: {
      const std::optional<Symbol> symbol = constantNamed(unit, expr);
      if (!symbol || symbol->literal == nullptr) return std::nullopt;
      return integerConstant(unit, *symbol->literal, perDialect);
    }
    case Kind::LengthOf:
      return constantLength(unit, expr.operands.front(), perDialect);
    case Kind::Negate:
    case Kind::Add:
    case Kind::Subtract:
    case Kind::Multiply:
    case Kind::Divide:
      return constantArithmetic(unit, expr, perDialect);
    default:
      return std::nullopt;
  }
}

const syntax::Expr* constantLiteral(UnitContext& unit, const syntax::Expr& expr) {
  if (const std::optional<Symbol> other = constantNamed(unit, expr)) return other->literal;
  if (expr.kind == Kind::All && expr.operands.front().kind == Kind::Reference) return nullptr;
  if (isLiteral(unit, expr)) return &expr;
  const std::optional<Integer> number = integerConstant(unit, expr, true);
  if (!number) return nullptr;
  return &unit.constants.emplace_back(
      syntax::Expr{.kind = Kind::Number, .text = number->toString(), .tokens = expr.tokens});
}

Expr numberExpr(const UnitContext& unit, const Integer& value) {
  return parsedNumber(unit, value.toString());
}

}  // namespace cobeq::program
