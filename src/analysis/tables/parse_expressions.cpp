// SQL's conditions and values.
#include <algorithm>
#include <array>

#include "tables/parser.hpp"

namespace cobeq::analysis::sql {
namespace {

struct Signature {
  std::string_view names;  ///< The first is the one that a tree has.
  size_t least = 1;
  size_t most = 1;
  Kind result = Kind::Unknown;  ///< Else it is that of the first argument which has one.
};

constexpr std::array<Signature, 26> signatures{{
    {"COALESCE VALUE IFNULL NVL", 2, 64}, {"NULLIF", 2, 2},
    {"UPPER UCASE", 1, 1, Kind::Text},    {"LOWER LCASE", 1, 1, Kind::Text},
    {"TRIM STRIP", 1, 1, Kind::Text},     {"LTRIM", 1, 1, Kind::Text},
    {"RTRIM", 1, 1, Kind::Text},          {"SUBSTR", 2, 3, Kind::Text},
    {"CONCAT", 2, 2, Kind::Text},         {"CHAR", 1, 2, Kind::Text},
    {"LENGTH", 1, 1, Kind::Number},       {"ABS", 1, 1, Kind::Number},
    {"MOD", 2, 2, Kind::Number},          {"ROUND", 2, 2, Kind::Number},
    {"INTEGER INT", 1, 1, Kind::Number},  {"SMALLINT", 1, 1, Kind::Number},
    {"BIGINT", 1, 1, Kind::Number},       {"DECIMAL DEC NUMERIC", 2, 3, Kind::Number},
    {"DATE", 1, 1, Kind::Date},           {"TIME", 1, 1, Kind::Time},
    {"TIMESTAMP", 1, 2, Kind::Timestamp}, {"TIMESTAMP_FORMAT TO_TIMESTAMP", 2, 2, Kind::Timestamp},
    {"YEAR", 1, 1, Kind::Number},         {"MONTH", 1, 1, Kind::Number},
    {"DAY", 1, 1, Kind::Number},          {"DAYS", 1, 1, Kind::Number},
}};

Expr functionOf(const std::string& name, std::vector<Expr> operands) {
  const auto* found = std::ranges::find_if(
      signatures, [&](const Signature& one) { return isOneOf(name, one.names); });
  if (found == signatures.end() || operands.size() < found->least || operands.size() > found->most)
    throw Obstacle{"the SQL function " + name + " is not modelled with these arguments"};
  return {.op = Op::Function,
          .name = std::string(found->names.substr(0, found->names.find(' '))),
          .operands = std::move(operands),
          .kind = found->result};
}

Expr applied(Op op, std::string name, Expr left, std::optional<Expr> right = {}) {
  Expr expr{op, std::move(name)};
  expr.operands.push_back(std::move(left));
  if (right) expr.operands.push_back(*std::move(right));
  return expr;
}

Kind momentNamed(std::string_view word) {
  if (word == "DATE") return Kind::Date;
  if (word == "TIME") return Kind::Time;
  return word == "TIMESTAMP" ? Kind::Timestamp : Kind::Unknown;
}

}  // namespace

std::string Parser::textSince(size_t first) const {
  std::string text = in_.textSince(first);
  size_t at = 0;
  for (auto host = hosts_.lower_bound(first); host != hosts_.lower_bound(in_.position()); ++host) {
    const program::ExprId value = request_.parameters[host->second.first].value;
    const std::string name = ":" + toText(program_, value);
    at = text.find('?', at);
    text.replace(at, 1, name);
  }
  return text;
}

Expr Parser::condition() {
  Expr any = applied(Op::Or, "", conjunction());
  while (in_.take("OR")) any.operands.push_back(conjunction());
  return any.operands.size() == 1 ? std::move(any.operands.front()) : std::move(any);
}

Expr Parser::conjunction() {
  Expr all = applied(Op::And, "", negation());
  while (in_.take("AND")) all.operands.push_back(negation());
  return all.operands.size() == 1 ? std::move(all.operands.front()) : std::move(all);
}

Expr Parser::negation() {
  bool isNegated = false;
  while (in_.take("NOT")) isNegated = !isNegated;
  const size_t first = in_.position();
  bool isGroup = in_.word() == "(" && in_.word(1) != "SELECT";
  if (isGroup) {
    in_.skip();
    isGroup =
        !isOneOf(in_.word(), "= < > <= >= <> != ! ^ + - * / || CONCAT IS IN LIKE BETWEEN NOT");
    in_.moveTo(first + (isGroup ? 1 : 0));
  }
  Expr expr = isGroup ? condition() : predicate();
  if (isGroup) expect(")");
  return isNegated ? applied(Op::Not, "", std::move(expr)) : std::move(expr);
}

Expr Parser::asAtom(Expr atom, std::string text) {
  atom.atom = statement_.atoms.size();
  statement_.atoms.push_back({std::move(text), atom.sides});
  return atom;
}

Expr Parser::comparison(Expr left, std::string_view relation, Expr right, std::string text) {
  Expr expr = applied(Op::Compare, "", std::move(left), std::move(right));
  for (const char sign : relation)
    expr.sides |= sign == '<' ? 1 : sign == '=' ? 2 : sign == '>' ? 4 : 0;
  if (relation.starts_with('!') || relation.starts_with('^')) expr.sides ^= 7;
  return asAtom(std::move(expr), std::move(text));
}

Expr Parser::predicate() {
  const size_t first = in_.position();
  if (in_.take("EXISTS")) {
    Expr exists = subquery(Op::Exists);
    return asAtom(std::move(exists), textSince(first));
  }
  Expr left = sum();
  const std::string subject = textSince(first);
  if (!isOneOf(in_.word(), "= < > <= >= <> != ! ^")) {
    const bool isNegated = in_.word(1) == "NOT" || in_.take("NOT");
    Expr expr = predicateOf(left, subject, in_.position());
    return isNegated ? applied(Op::Not, "", std::move(expr)) : std::move(expr);
  }
  std::string relation = in_.next().text;
  if (relation.size() == 1 && isOneOf(in_.word(), "= < >")) relation += in_.next().text;
  Expr right = sum();
  return comparison(std::move(left), relation, std::move(right), textSince(first));
}

Expr Parser::predicateOf(const Expr& left, const std::string& subject, size_t first) {
  const auto against = [&](const std::string& relation) {
    const size_t start = in_.position();
    Expr right = sum();
    return comparison(left, relation, std::move(right),
                      subject + " " + relation + " " + textSince(start));
  };
  if (in_.take("IS NULL") || in_.take("IS NOT NULL"))
    return asAtom(applied(Op::IsNull, "", left), subject + " IS NULL");
  if (in_.take("BETWEEN")) {
    Expr low = against(">=");
    expect("AND");
    return applied(Op::And, "", std::move(low), against("<="));
  }
  Expr expr{Op::Or};
  if (in_.take("LIKE")) {
    expr = applied(Op::Like, "", left, sum());
    if (in_.take("ESCAPE")) expr.operands.push_back(sum());
  } else if (expect("IN"); in_.word(1) == "SELECT") {
    expr = subquery(Op::In);
    expr.operands.push_back(left);
  } else {
    expect("(");
    do {
      expr.operands.push_back(against("="));
    } while (in_.take(","));
    expect(")");
    return expr;
  }
  return asAtom(std::move(expr), subject + " " + textSince(first));
}

Expr Parser::subquery(Op op) {
  Expr expr{op};
  expect("(");
  expr.query.push_back(query());
  expect(")");
  return expr;
}

Expr Parser::sum() {
  constexpr int mostTerms = 200;
  Expr left = product();
  for (int terms = 0; isOneOf(in_.word(), "+ -") && terms < mostTerms; ++terms) {
    const std::string sign = in_.next().text;
    left = applied(Op::Function, sign, std::move(left), product());
  }
  return left;
}

Expr Parser::product() {
  constexpr int mostFactors = 200;
  Expr left = unary();
  for (int factors = 0; isOneOf(in_.word(), "* / || CONCAT") && factors < mostFactors; ++factors) {
    const std::string sign = in_.next().text;
    left = applied(Op::Function, sign == "||" ? "CONCAT" : sign, std::move(left), unary());
    left.kind = left.name == "CONCAT" ? Kind::Text : Kind::Number;
  }
  return left;
}

Expr Parser::unary() {
  const bool isNegative = !in_.take("+") && in_.take("-");
  Expr expr = primary();
  if (isNegative && expr.op == Op::Number) {
    expr.number.units = -expr.number.units;
  } else if (isNegative) {
    expr = applied(Op::Function, "-", {.op = Op::Number, .kind = Kind::Number}, std::move(expr));
  }
  if (!isOneOf(in_.word(), "DAY DAYS MONTH MONTHS YEAR YEARS")) return expr;
  std::string unit = in_.next().text;
  if (!unit.ends_with('S')) unit += 'S';
  return applied(Op::Duration, unit, std::move(expr));
}

Expr Parser::literal() {
  const Token& token = in_.peek();
  Expr expr{.op = Op::Text, .name = token.text, .kind = Kind::Text};
  const std::optional<storage::Bytes> bytes = token.kind == TokenKind::Hex
                                                  ? fromHex(token.text)
                                                  : program_.dialect().codePage.encode(token.text);
  if (token.kind == TokenKind::Number) {
    expr = {.op = Op::Number,
            .number = Decimal::parse(token.text).value_or(Decimal()),
            .kind = Kind::Number};
    // It tells a decimal number from an integer, even without decimals.
    expr.name = token.text;
  } else if (bytes) {
    expr.bytes = *bytes;
  } else {
    refuse();
  }
  in_.next();
  return expr;
}

Expr Parser::choice() {
  Expr expr{Op::Case};
  const size_t first = in_.position();
  const std::optional<Expr> subject = in_.word() == "WHEN" ? std::nullopt : std::optional(sum());
  const std::string name = textSince(first);
  while (in_.take("WHEN")) {
    const size_t start = in_.position();
    Expr test = subject ? sum() : condition();
    expr.operands.push_back(
        subject ? comparison(*subject, "=", std::move(test), name + " = " + textSince(start))
                : std::move(test));
    expect("THEN");
    expr.operands.push_back(sum());
  }
  expr.operands.push_back(in_.take("ELSE") ? sum() : Expr());
  expect("END");

  return expr;
}

Expr Parser::cast() {
  std::vector<Expr> operands{sum()};
  expect("AS");
  if (in_.word() == "CHAR") refuse();
  const std::string type = in_.name();
  for (bool more = in_.take("("); more; more = in_.take(",")) operands.push_back(sum());
  if (operands.size() > 1) expect(")");
  expect(")");
  if (type == "TIMESTAMP" && operands.size() > 1) throw Obstacle{"that CAST is not modelled"};
  return functionOf(type, std::move(operands));
}

Expr Parser::call(const std::string& name) {
  if (name == "CAST") return cast();
  if (isOneOf(name, "COUNT COUNT_BIG SUM AVG MIN MAX")) {
    Expr expr{Op::Aggregate, name == "COUNT_BIG" ? "COUNT" : name};
    expr.isDistinct = !in_.take("ALL") && in_.take("DISTINCT");
    if (!in_.take("*")) expr.operands.push_back(sum());
    expect(")");
    if (!name.starts_with('M')) expr.kind = Kind::Number;
    return expr;
  }
  std::vector<Expr> operands;
  for (bool more = in_.word() != ")"; more; more = in_.take(",")) {
    const bool isStyle = name == "CHAR" && !operands.empty();
    if (isStyle && !isOneOf(in_.word(), "ISO USA EUR JIS")) refuse();
    operands.push_back(isStyle ? Expr{Op::Null, in_.name()} : sum());
  }
  expect(")");
  return functionOf(name, std::move(operands));
}

Expr Parser::primary() {
  if (const auto host = hosts_.find(in_.position()); host != hosts_.end()) {
    if (host->second.second != 1) throw Obstacle{"a host structure stands where one value must"};
    in_.next();
    return {.op = Op::Host, .index = host->second.first};
  }
  if (in_.word() == "(" && in_.word(1) == "SELECT") return subquery(Op::Subquery);
  if (in_.take("(")) {
    Expr inner = sum();
    expect(")");
    return inner;
  }
  if (in_.peek().kind == TokenKind::Symbol) refuse();
  if (in_.peek().kind != TokenKind::Word) return literal();
  if (in_.take("NULL")) return {};
  if (in_.take("CASE")) return choice();
  constexpr std::string_view joined = "CURRENT_";
  if (in_.word().starts_with(joined) &&
      momentNamed(in_.word().substr(joined.size())) != Kind::Unknown)
    return {.op = Op::Current, .kind = momentNamed(in_.next().text.substr(joined.size()))};
  if (in_.take("CURRENT")) {
    if (momentNamed(in_.word()) == Kind::Unknown) refuse();
    return {.op = Op::Current, .kind = momentNamed(in_.next().text)};
  }
  if (isOneOf(in_.word(), "USER SESSION_USER ANY ALL SOME")) refuse();
  if (isOneOf(in_.word(), "NEXT PREVIOUS NEXTVAL PREVVAL") && isOneOf(in_.word(1), "VALUE FOR"))
    throw Obstacle{"a sequence is not modelled"};
  Expr column{Op::Column, in_.next().text};
  if (in_.take("(")) return call(column.name);
  while (in_.take(".")) column.qualifier = std::exchange(column.name, in_.next().text);
  return column;
}

}  // namespace cobeq::analysis::sql
