// EXEC SQL, as a request keyed by columns, with the tests that WHENEVER puts behind it.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "lower/operands.hpp"
#include "names.hpp"
#include "requests/control_blocks.hpp"
#include "requests/requests.hpp"
#include "requests/sql_text.hpp"

namespace cobeq::program {
namespace {

/// What holds one column's value.
struct HostField {
  ItemId data;
  ItemId length;  ///< Of a VARCHAR.
  PlaceId indicator;
};

void addHostFields(const UnitContext& unit, ItemId id, std::vector<HostField>& fields) {
  const Item& item = unit.program.items[id];
  if (item.occurs) throw NotModelled{"the host variable array " + item.name + " is not modelled"};
  const std::vector<ItemId>& children = item.children;
  if (children.empty()) return fields.push_back({id});
  if (children.size() == 2 && unit.program.items[children[0]].level == 49) {
    return fields.push_back({children[1], children[0]});
  }
  for (const ItemId child : children) {
    if (!unit.program.items[child].redefines) addHostFields(unit, child, fields);
  }
}

/// A host structure's indicators are the rows of a table, or the fields of a group.
std::vector<PlaceId> indicatorsOf(UnitContext& unit, ItemId id, size_t most) {
  const Item item = unit.program.items[id];
  std::vector<PlaceId> places;
  for (const ItemId child : item.children) {
    const std::vector<PlaceId> inner = indicatorsOf(unit, child, most);
    places.insert(places.end(), inner.begin(), inner.end());
  }
  if (!item.children.empty()) return places;
  if (tablesOf(unit.program, id).size() != (item.occurs ? 1 : 0)) {
    throw NotModelled{"the indicator " + item.name + " inside a table is not modelled"};
  }
  if (!item.occurs) return {placeOfItem(unit, id)};
  for (uint32_t number = 1; number <= item.occurs->maximum && number <= most; ++number) {
    const Row row{.number = number};
    places.push_back(placeAt(unit, id, {&row, 1}, Role::Receiving,
                             item.name + "(" + std::to_string(number) + ")"));
  }
  return places;
}

std::vector<HostField> hostFieldsOf(UnitContext& unit, const syntax::HostVariable& variable) {
  const ItemId item = resolveItem(unit, variable.item);
  if (!tablesOf(unit.program, item).empty()) {
    throw NotModelled{"the host variable array " + variable.item.text + " is not modelled"};
  }
  placeOfItem(unit, item);  // It throws if a copybook is missing from the structure.
  std::vector<HostField> fields;
  addHostFields(unit, item, fields);
  if (!variable.indicator) return fields;
  const std::vector<PlaceId> indicators =
      indicatorsOf(unit, resolveItem(unit, *variable.indicator), fields.size());
  for (size_t index = 0; index < std::min(fields.size(), indicators.size()); ++index) {
    fields[index].indicator = indicators[index];
  }
  return fields;
}

/// Reads the host variables of one statement into its request.
class SqlParameters {
 public:
  SqlParameters(Lowering& at, Request& request) : at_(at), unit_(at.unit), request_(request) {}

  void send(const syntax::Exec& exec, const SqlText& sql) {
    std::vector<std::string> columns = sql.columns();
    if (columns.empty()) columns = declaredColumns(sql);
    size_t spread = 0;  // The values that host structures have added to a row of VALUES.
    for (uint32_t index = 0; index < exec.hostVariables.size(); ++index) {
      const syntax::HostVariable& variable = exec.hostVariables[index];
      request_.hostWidths.push_back(0);
      if (variable.output) continue;
      const SqlUse use = sql.useOf(index);
      const std::vector<HostField> fields = hostFieldsOf(unit_, variable);
      request_.hostWidths.back() = fields.size();
      for (size_t field = 0; field < fields.size(); ++field) {
        Parameter parameter = sent(fields[field], unit_.locate(variable.item.tokens));
        const size_t column = use.position.value_or(0) + spread + field;
        parameter.key = use.position && column < columns.size() ? columns[column] : use.key;
        parameter.column = declaredType(sql, parameter.key);
        ++sentCount_;
        if (exec.command == "CALL") {
          parameter.key = "arg" + std::to_string(sentCount_);
          parameter.place = placeOfItem(unit_, fields[field].data);
          parameter.isPatch = true;
          if (fields[field].length) parameter.lengthOut = placeOfItem(unit_, fields[field].length);
        }
        if (parameter.key.empty()) parameter.key = "?" + std::to_string(sentCount_);
        addParameter(request_, std::move(parameter));
        keyOfVariable_[index] = request_.parameters.back().key;
      }
      if (use.position) spread += fields.size() - 1;
    }
  }

  void receive(const syntax::Exec& exec, const SqlText& query) {
    std::vector<SqlResult> results = query.results();
    if (results.empty()) {
      for (const std::string& column : declaredColumns(query)) results.push_back({column});
    }
    size_t count = 0;
    for (const syntax::HostVariable& variable : exec.hostVariables) {
      if (!variable.output) continue;
      for (const HostField& field : hostFieldsOf(unit_, variable)) {
        const SqlResult result = count < results.size() ? results[count] : SqlResult();
        ++count;
        Parameter parameter{.key = result.key.empty() ? "?" + std::to_string(count) : result.key,
                            .place = placeOfItem(unit_, field.data),
                            .indicator = field.indicator};
        if (field.length) parameter.lengthOut = placeOfItem(unit_, field.length);
        parameter.column = declaredType(query, result.key);
        if (result.equals && exec.command != "FETCH") {
          parameter.repeatedKeys = keyOfVariable_[*result.equals];
        }
        addParameter(request_, std::move(parameter));
      }
    }
  }

 private:
  Parameter sent(const HostField& field, source::Location location) {
    Parameter parameter{
        .value = readOf(unit_, placeOfItem(unit_, field.data, Role::Sending), location),
        .indicator = field.indicator};
    if (field.length) parameter.length = readOf(unit_, field.length);
    return parameter;
  }

  /// `key` may be as `WHERE AMOUNT >`.
  Column declaredType(const SqlText& sql, std::string_view key) const {
    const auto found = at_.handlers.tables.find(sql.table());
    if (found == at_.handlers.tables.end() || key.ends_with("LIKE")) return {};
    if (key.starts_with("WHERE ")) key.remove_prefix(key.find(' ') + 1);
    return SqlText(unit_.file, *found->second).typeOf(key.substr(0, key.find(' ')));
  }

  /// Those of DECLARE TABLE, as DCLGEN writes it.
  std::vector<std::string> declaredColumns(const SqlText& sql) const {
    const auto found = at_.handlers.tables.find(sql.table());
    if (found == at_.handlers.tables.end()) return {};
    return SqlText(unit_.file, *found->second).columns();
  }

  Lowering& at_;
  UnitContext& unit_;
  Request& request_;
  size_t sentCount_ = 0;
  std::map<uint32_t, std::string> keyOfVariable_;
};

std::string cursorNamedBy(const SqlText& sql) {
  if (sql.word(0) != "FETCH") return sql.word(1);
  if (sql.has("FROM")) return sql.word(sql.find("FROM") + 1);
  return sql.word(isOneOf(sql.word(1), "NEXT PRIOR FIRST LAST CURRENT") ? 2 : 1);
}

const syntax::Exec& cursorDeclaration(const Lowering& at, const std::string& cursor) {
  const auto found = at.handlers.cursors.find(cursor);
  if (found != at.handlers.cursors.end()) return *found->second;
  const std::string what = "the cursor " + cursor + " is not declared";
  const auto& missing = at.unit.file.missingCopybooks;
  throw missing.empty() ? NotModelled{what} : becauseOfCopybook(what, missing.front().name);
}

std::string_view sqlVariantOf(const SqlText& sql) {
  if (sql.word(0) == "INSERT") return sql.has("VALUES") ? "" : "QUERY";
  const size_t where = sql.find("WHERE");
  if (sql.word(where + 1) == "CURRENT" && sql.word(where + 2) == "OF") return "POSITIONED";
  if (sql.word(0) == "DELETE" && !sql.has("WHERE")) return "ALL";
  return sql.isAggregate() ? "AGGREGATE" : "";
}

void describeSql(Lowering& at, const syntax::Exec& exec, const SqlText& sql, Request& request) {
  const std::string verb = exec.command == "WITH" ? "SELECT" : exec.command;
  const KnownCommand* known = knownCommand("SQL " + verb, sqlVariantOf(sql));
  if (known == nullptr) throw NotModelled{"EXEC SQL " + verb + " is not modelled"};
  for (const std::string phrase : {"DESCRIPTOR", "ROWSET"}) {
    if (sql.has(phrase)) throw NotModelled{"EXEC SQL with a " + phrase + " is not modelled"};
  }
  request.command = &known->command;
  request.text = sql.text();
  SqlParameters parameters(at, request);
  if (!isOneOf(verb, "OPEN FETCH CLOSE")) {
    if (isOneOf(verb, "CALL PREPARE EXECUTE")) {
      request.resource = sql.nameAt(1);
    } else if (!isOneOf(verb, "SET VALUES")) {
      request.resource = sql.table();
    }
    parameters.send(exec, sql);

    return parameters.receive(exec, sql);
  }
  request.resource = cursorNamedBy(sql);
  if (verb == "CLOSE") return;
  const syntax::Exec& declaration = cursorDeclaration(at, request.resource);
  const SqlText query(at.unit.file, declaration);
  if (verb == "OPEN") request.text = query.text();
  // USING stands in for the declaration's host variables.
  const bool sendsDeclared = verb == "OPEN" && exec.hostVariables.empty();
  parameters.send(sendsDeclared ? declaration : exec, sendsDeclared ? query : sql);

  parameters.receive(exec, query);
}

void addSqlStatusPlaces(UnitContext& unit, Request& request) {
  addStatusPlace(unit, request, "SQLCODE", Facet::Number);
  addStatusPlace(unit, request, "SQLSTATE", Facet::Text);
  const ItemId details = declaredItem(unit, "SQLERRD");
  if (!details || tablesOf(unit.program, details).size() != 1) return;
  const Row third{.number = 3};
  request.statusPlaces.push_back(
      {placeAt(unit, details, {&third, 1}, Role::Receiving, "SQLERRD(3)"), Facet::Detail});
}

void lowerWhenever(Lowering& at, const std::string& condition, const syntax::Name& target) {
  UnitContext& unit = at.unit;
  const Label taken = at.newLabel();
  const Label passed = at.newLabel();
  const auto test = [&](Test relation, int code, Label whenTrue) {
    const ItemId sqlCode = resolveItem(unit, "SQLCODE", {}, target.tokens);
    at.branchOnNumber(relation, sqlCode, code, whenTrue, passed);
  };
  at.attempt({},
             [&] {
               if (condition == "SQLERROR") return test(Test::Less, 0, taken);
               if (condition == "NOT") return test(Test::Equal, 100, taken);
               if (const ItemId flag = declaredItem(unit, "SQLWARN0")) {
                 at.branchInternally(Test::Equal, readOf(unit, flag),
                                     valueOf(unit, syntax::Expr{syntax::ExprKind::Text, "W"}),
                                     taken, fallThrough);
               }
               test(Test::Greater, 0, fallThrough);
               test(Test::NotEqual, 100, taken);
             },
             {passed});
  at.bind(taken);
  at.attempt({}, [&] { at.jump(at.facts(resolveParagraph(at, target)).start); });
  at.bind(passed);
}

}  // namespace

void lowerSql(Lowering& at, const syntax::Exec& exec) {
  noteWhenever(at, exec);
  const SqlText sql(at.unit.file, exec);
  const bool declaresOnly = exec.command == "DECLARE" && sql.word(1) != "GLOBAL";
  if (declaresOnly || isOneOf(exec.command, "WHENEVER INCLUDE BEGIN END")) return;
  Request request;
  std::vector<PlaceId> status;
  try {
    addSqlStatusPlaces(at.unit, request);
    status = mapped(request.statusPlaces, &StatusPlace::place);
    describeSql(at, exec, sql, request);
    addSqlca(at, request);
    emitRequest(at, {.kind = EffectKind::Sql, .command = exec.command}, std::move(request));
  } catch (const NotModelled& cause) {
    at.stop(cause, exec.body, {}, status);
  }
  for (const auto& [condition, target] : at.handlers.whenever) lowerWhenever(at, condition, target);
}

void noteSql(Lowering& at, const syntax::Exec& exec) {
  if (exec.command != "DECLARE") return;
  const SqlText sql(at.unit.file, exec);
  (sql.has("CURSOR") ? at.handlers.cursors : at.handlers.tables)[sql.nameAt(1)] = &exec;
  if (!sql.has("CURSOR")) at.unit.context.requests->declaredTables.push_back(sql.text());
}

void noteWhenever(Lowering& at, const syntax::Exec& exec) {
  if (exec.language != "SQL" || exec.command != "WHENEVER") return;
  const std::string condition = SqlText(at.unit.file, exec).word(1);
  const Tokens last{exec.body.end - 1, exec.body.end};
  const std::string& target = at.unit.file.tokens[last.begin].text;
  if (target == "CONTINUE") {
    at.handlers.whenever.erase(condition);
  } else {
    at.handlers.whenever[condition] = {.word = target, .tokens = last};
  }
}

}  // namespace cobeq::program
