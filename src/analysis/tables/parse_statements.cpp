// SQL's statements and the clauses of its queries.
#include "tables/parser.hpp"

namespace cobeq::analysis::sql {
namespace {

constexpr std::string_view endsSource =
    "WHERE GROUP HAVING ORDER FETCH FOR WITH OPTIMIZE QUERYNO JOIN INNER LEFT RIGHT FULL CROSS ON "
    "SET UNION EXCEPT INTERSECT SKIP LIMIT OFFSET USING";
constexpr uint32_t mostSlots = 32;
constexpr int deepestNesting = 40;
constexpr size_t mostTokens = 20'000;

}  // namespace

Parser::Parser(const program::Program& program, const program::Request& request)
    : program_(program), request_(request), in_(request.text) {
  uint32_t parameter = 0;
  for (int depth = 0; !in_.isAtEnd(); in_.next()) {
    depth += isOneOf(in_.word(), "( CASE") ? 1 : isOneOf(in_.word(), ") END") ? -1 : 0;
    if (depth > deepestNesting || in_.position() > mostTokens)
      throw Obstacle{"it is too long or too deeply nested"};
    if (in_.word() != "?") continue;
    if (hosts_.size() == request.hostWidths.size()) throw Obstacle{"it is dynamic SQL"};
    const uint32_t width = request.hostWidths[hosts_.size()];
    hosts_[in_.position()] = {parameter, width};
    parameter += width;
  }
  in_.moveTo(0);
}

void Parser::refuse() const {
  if (in_.isAtEnd()) throw Obstacle{"it ends too early"};
  throw Obstacle{"SQL with " + spelling(in_.peek()) + " at that place is not modelled"};
}

void Parser::expect(std::string_view phrase) {
  if (!in_.take(phrase)) refuse();
}

Statement Parser::statement() {
  if (in_.take("DECLARE")) {
    cursor();
  } else if (isOneOf(in_.word(), "SET VALUES")) {
    assignment();
  } else if (in_.take("INSERT INTO")) {
    insert();
  } else if (const bool isUpdate = in_.take("UPDATE"); isUpdate || in_.take("DELETE FROM")) {
    change(isUpdate);
  } else {
    statement_.query = query();
  }
  skipOptions(statement_.query);
  if (!in_.isAtEnd()) refuse();
  return std::move(statement_);
}

void Parser::cursor() {
  statement_.verb = Verb::Open;
  while (!in_.isAtEnd() && !in_.take("FOR")) {
    if (in_.word() == "SENSITIVE") refuse();
    if (in_.take("WITH HOLD")) {
      statement_.isHeld = true;
    } else {
      in_.next();
    }
  }
  if (!isOneOf(in_.word(), "SELECT WITH (")) throw Obstacle{"it is dynamic SQL"};
  statement_.query = query();
}

void Parser::skipReceivers() {
  do {
    expect("?");
  } while (in_.take(","));
}

void Parser::assignment() {
  std::vector<Item>& items = statement_.query.items;
  const auto values = [&] {
    const bool isList = in_.word(1) != "SELECT" && in_.take("(");
    do {
      items.push_back({sum()});
    } while (isList && in_.take(","));
    if (isList) expect(")");
  };
  if (in_.take("VALUES")) {
    values();
    expect("INTO");
    skipReceivers();
  } else if (expect("SET"); in_.take("(")) {
    skipReceivers();
    expect(") =");
    values();
  } else {
    do {
      expect("? =");
      items.push_back({sum()});
    } while (in_.take(","));
  }
}

void Parser::addValue(std::vector<Item>& items) {
  const auto host = hosts_.find(in_.position());
  if (host == hosts_.end() || host->second.second < 2) {
    items.push_back({in_.take("DEFAULT") ? Expr{Op::Default} : sum()});
    return;
  }
  in_.next();
  for (uint32_t field = 0; field < host->second.second; ++field)
    items.push_back({{.op = Op::Host, .index = host->second.first + field}});
}

void Parser::insert() {
  statement_.verb = Verb::Insert;
  statement_.target = in_.name();
  if (in_.word(1) != "SELECT" && in_.take("(")) {
    do {
      statement_.columnNames.push_back(in_.name());
    } while (in_.take(","));
    expect(")");
  }
  if (!in_.take("VALUES")) {
    statement_.query = query();
    return;
  }
  const bool isList = in_.take("(");
  do {
    addValue(statement_.query.items);
  } while (isList && in_.take(","));
  if (isList) expect(")");
}

void Parser::assignments() {
  do {
    const bool isList = in_.take("(");
    do {
      statement_.columnNames.push_back(in_.name());
    } while (isList && in_.take(","));
    expect(isList ? ") = (" : "=");
    do {
      addValue(statement_.query.items);
    } while (isList && in_.take(","));
    if (isList) expect(")");
  } while (in_.take(","));
}

void Parser::change(bool isUpdate) {
  statement_.verb = isUpdate ? Verb::Update : Verb::Delete;
  statement_.query.from.push_back(source());
  statement_.target = statement_.query.from.front().name;
  if (isUpdate) {
    expect("SET");
    assignments();
  }
  if (in_.take("WHERE CURRENT OF")) {
    while (!in_.isAtEnd()) statement_.cursorName += in_.next().text;
  } else if (in_.take("WHERE")) {
    addConditions(statement_.query.where);
  }
}

/// Those that change no result, and FETCH FIRST.
void Parser::skipOptions(Query& query) {
  for (size_t before = SIZE_MAX; std::exchange(before, in_.position()) != in_.position();) {
    if (in_.take("FETCH FIRST")) {
      const bool hasCount = in_.peek().kind == TokenKind::Number;
      query.most = hasCount ? parseInteger<size_t>(in_.next().text).value_or(0) : 1;
      if (!in_.take("ROW ONLY")) expect("ROWS ONLY");
    }
    if (in_.take("FOR UPDATE") && in_.take("OF")) {
      do {
        in_.name();
      } while (in_.take(","));
    }
    if (in_.take("OPTIMIZE FOR") || in_.take("QUERYNO")) in_.next();
    for (const char* phrase :
         {"FOR FETCH ONLY", "FOR READ ONLY", "WITH UR", "WITH CS", "WITH RS", "WITH RR", "ROWS",
          "ROW", "SKIP LOCKED DATA", "USE AND KEEP UPDATE LOCKS", "USE AND KEEP SHARE LOCKS",
          "USE AND KEEP EXCLUSIVE LOCKS"})
      in_.take(phrase);
  }
}

void Parser::selectList(Query& query) {
  do {
    Item& item = query.items.emplace_back();
    if (in_.word(1) == "." && in_.word(2) == "*") {
      item.value.qualifier = in_.next().text;
      in_.next();
    }
    if (in_.take("*")) {
      item.value.op = Op::Column;
      item.value.name = "*";
      continue;
    }
    item.value = sum();
    if (in_.take("AS") || (in_.peek().kind == TokenKind::Word && !isOneOf(in_.word(), "INTO FROM")))
      item.alias = in_.name();
  } while (in_.take(","));
}

Source Parser::source() {
  if (in_.peek().kind != TokenKind::Word || isOneOf(in_.word(), "FINAL OLD TABLE SESSION"))
    refuse();
  if (statement_.slots == mostSlots) throw Obstacle{"it names too many tables"};
  Source source{.name = in_.name(), .slot = statement_.slots++};
  if (in_.take("AS") || (in_.peek().kind == TokenKind::Word && !isOneOf(in_.word(), endsSource)))
    source.alias = in_.name();
  return source;
}

void Parser::addConditions(std::vector<Expr>& conditions) {
  const auto add = [&](const auto& self, Expr one) -> void {
    if (one.op != Op::And) return conditions.push_back(std::move(one));
    for (Expr& part : one.operands) self(self, std::move(part));
  };
  add(add, condition());
}

void Parser::from(Query& query) {
  query.from.push_back(source());
  while (true) {
    const bool isOuter = in_.take("LEFT OUTER JOIN") || in_.take("LEFT JOIN");
    const bool hasOn = isOuter || in_.take("INNER JOIN") || in_.take("JOIN");
    if (!hasOn && !in_.take(",") && !in_.take("CROSS JOIN")) return;
    Source joined = source();
    joined.isOuter = isOuter;
    if (hasOn) {
      expect("ON");
      addConditions(isOuter ? joined.on : query.where);
    }
    query.from.push_back(std::move(joined));
  }
}

Query Parser::query() {
  Query query;
  const bool isEnclosed = in_.take("(");
  expect("SELECT");
  query.isDistinct = !in_.take("ALL") && in_.take("DISTINCT");
  selectList(query);
  if (in_.take("INTO")) skipReceivers();
  expect("FROM");
  from(query);
  if (in_.take("WHERE")) addConditions(query.where);
  for (bool more = in_.take("GROUP BY"); more; more = in_.take(",")) query.groupBy.push_back(sum());
  if (in_.take("HAVING")) addConditions(query.having);
  for (bool more = in_.take("ORDER BY"); more; more = in_.take(",")) {
    query.order.push_back({sum()});
    query.order.back().descends = !in_.take("ASC") && in_.take("DESC");
  }
  skipOptions(query);
  if (isEnclosed) expect(")");
  return query;
}

Statement parseStatement(const program::Program& program, const program::Request& request) {
  return Parser(program, request).statement();
}

}  // namespace cobeq::analysis::sql
