// The types of columns that have no definition, by what they meet, and the kinds of expressions.
#include <fmt/core.h>

#include <algorithm>

#include "tables/catalogue.hpp"

namespace cobeq::analysis {
namespace {

using sql::Expr;
using sql::Kind;
using sql::Op;
using ColumnKey = std::pair<TableId, uint32_t>;

/// The widest of all that a column meets.
struct Evidence {
  Kind moment = Kind::Unknown;
  int characters = 0;
  int wholeDigits = 0;
  int scale = 0;
  uint32_t binarySize = 0;
  bool isVarying = false;
  bool isNullable = false;
  bool hasOnlyLiterals = true;

  void add(const Evidence& other) {
    moment = std::max(moment, other.moment);
    characters = std::max(characters, other.characters);
    wholeDigits = std::max(wholeDigits, other.wholeDigits);
    scale = std::max(scale, other.scale);
    binarySize = std::max(binarySize, other.binarySize);
    isVarying = isVarying || other.isVarying;
    hasOnlyLiterals = hasOnlyLiterals && other.hasOnlyLiterals;
  }

  std::string type() const {
    if (moment != Kind::Unknown)
      return moment == Kind::Date ? "DATE" : moment == Kind::Time ? "TIME" : "TIMESTAMP";
    if (characters > 0) return fmt::format("{}CHAR({})", isVarying ? "VAR" : "", characters);
    const int ofBinary = binarySize == 2 ? 4 : binarySize == 4 ? 9 : 18;
    if (scale == 0 && binarySize > 0 && wholeDigits <= ofBinary)
      return binarySize == 2 ? "SMALLINT" : binarySize == 4 ? "INTEGER" : "BIGINT";
    if (scale == 0 && hasOnlyLiterals && wholeDigits <= 9) return "INTEGER";
    const int whole = std::max(wholeDigits, hasOnlyLiterals ? 7 : binarySize > 0 ? ofBinary : 0);
    return fmt::format("DECIMAL({},{})", std::min(whole + scale, 31), scale);
  }
};

class Typer {
 public:
  Typer(const program::Program& program, Catalogue& catalogue,
        Store<program::RequestId, Wiring>& wiring)
      : program_(program), catalogue_(catalogue), wiring_(wiring) {}

  void gather(const DataAccess& access) {
    const sql::Statement& statement = start(access);
    const std::vector<sql::Item>& items = statement.query.items;
    if (statement.verb == sql::Verb::Select || statement.verb == sql::Verb::Fetch) {
      const std::vector<uint32_t> receivers = receiversOf(*request_);
      if (receivers.size() < items.size())
        throw sql::Obstacle{"it has fewer host variables than values"};
      for (size_t at = 0; at < items.size(); ++at)
        meet(items[at].value, {.op = Op::Host, .index = receivers[at]});
    }
    if (statement.verb == sql::Verb::Fetch) return;
    for (size_t at = 0; at < statement.columns.size(); ++at)
      meetColumn({statement.table, statement.columns[at]}, items[at].value, true);
    sql::inEachClause(statement.query, [&](const Expr& clause) {
      sql::inEachExpr(clause, [&](const Expr& expr) { gather(expr); });
    });
  }

  void settle() {
    for (int round = 0; round < 3; ++round) {
      for (const auto& [a, b] : equals_) {
        evidence_[a].add(evidenceOf(b));
        evidence_[b].add(evidenceOf(a));
      }
    }
    for (const TableId id : catalogue_.tables.ids()) {
      Table& table = catalogue_.tables[id];
      for (uint32_t at = 0; at < table.columns.size(); ++at) {
        formats::ColumnRecord& record = table.record.columns[at];
        const Evidence& evidence = evidence_[{id, at}];
        if (record.isInferred && evidence.isNullable) record.isNullable = true;
        if (!record.type.empty()) continue;
        record.type = evidence.type();
        table.columns[at] = columnOfType(record.type);
      }
    }
    for (const auto& [host, key] : hostColumns_) {
      const Table& table = catalogue_.tables[key.first];
      const TableColumn& column = table.columns[key.second];
      if (table.record.columns[key.second].isInferred && !isMoment(column.kind)) continue;
      std::vector<program::Column>& columns = wiring_[host.first].columns;
      columns.resize(std::max<size_t>(columns.size(), host.second + 1));
      columns[host.second] = column.type;
    }
  }

  void check(DataAccess& access) {
    if (access.statement.verb == sql::Verb::Fetch) return;
    sql::Statement& statement = access.statement;
    start(access);
    const auto type = [&](Expr& clause) {
      sql::inEachExpr(clause, [&](Expr& one) { check(one); });
    };
    sql::inEachClause(statement.query, type);
    sql::inEachQuery(statement.query, [&](sql::Query& query) {
      for (sql::Source& source : query.from) std::ranges::for_each(source.local, type);
    });
    for (size_t at = 0; at < statement.columns.size(); ++at)
      convert(statement.query.items[at].value, kindOf({statement.table, statement.columns[at]}));
  }

 private:
  const sql::Statement& start(const DataAccess& access) {
    id_ = access.request;
    request_ = &requestOf(program_, id_);
    for (const program::Parameter& parameter : request_->parameters) {
      const storage::Format& format = hostFormatOf(program_, parameter);
      const bool isText = format.category == storage::Category::Alphanumeric ||
                          format.category == storage::Category::Alphabetic;
      if (!parameter.unsaid && !isText && !(format.isNumeric() && format.scale >= 0))
        throw sql::Obstacle{"the type of its host variable for " + parameter.key +
                            " is not modelled"};
    }
    const bool isFetch = access.statement.verb == sql::Verb::Fetch;
    const sql::Statement& statement = access.statement;
    slots_ = tablesBySlot(isFetch ? access.opening->statement : statement);
    return statement;
  }

  ColumnKey keyOf(const Expr& column) const { return {slots_[column.slot], column.index}; }

  Kind kindOf(ColumnKey key) const {
    const Table& table = catalogue_.tables[key.first];
    const formats::ColumnRecord& record = table.record.columns[key.second];
    if (table.columns[key.second].kind != Kind::Unknown) return table.columns[key.second].kind;
    throw sql::Obstacle{fmt::format("the type {} of {} is not modelled", record.type, record.name)};
  }

  Evidence evidenceOf(ColumnKey key) {
    const TableColumn& column = catalogue_.tables[key.first].columns[key.second];
    if (column.kind == Kind::Unknown) return evidence_[key];
    if (isMoment(column.kind)) return {column.kind};
    if (column.kind == Kind::Text) return {.characters = column.type.length};
    return {.wholeDigits = column.type.length - column.type.scale,
            .scale = column.type.scale,
            .hasOnlyLiterals = false};
  }

  Evidence evidenceOfHost(const program::Parameter& parameter) const {
    const storage::Format& format = hostFormatOf(program_, parameter);
    Evidence evidence{.isVarying = parameter.length || parameter.lengthOut,
                      .hasOnlyLiterals = false};
    if (!format.isNumeric()) {
      evidence.characters = static_cast<int>(format.size);
    } else if (format.isBinary() && format.scale == 0) {
      evidence.binarySize = format.size;
    } else {
      evidence.wholeDigits = format.digits - format.scale;
      evidence.scale = format.scale;
    }
    return evidence;
  }

  /// The column holds, or is compared with, values like `peer`.
  void meetColumn(ColumnKey key, const Expr& peer, bool isDirect) {
    Evidence& evidence = evidence_[key];
    if (peer.op == Op::Host) {
      const program::Parameter& parameter = request_->parameters[peer.index];
      evidence.add(evidenceOfHost(parameter));
      evidence.isNullable = evidence.isNullable || (isDirect && parameter.indicator);
      if (isDirect) hostColumns_[{id_, peer.index}] = key;
      program::PlaceId& host = catalogue_.hosts[key];
      if (parameter.place || !host)
        host = parameter.place ? parameter.place : program_.exprs[parameter.value].place;
    } else if (peer.op == Op::Column) {
      equals_.emplace_back(key, keyOf(peer));
    } else if (peer.op == Op::Number) {
      evidence.add({.wholeDigits = peer.number.units.digitCount() - peer.number.scale,
                    .scale = peer.number.scale});
    } else if (peer.op == Op::Text) {
      evidence.add({.characters = std::max<int>(peer.bytes.size(), 1)});
    } else if (isMoment(peer.kind)) {
      evidence.add({peer.kind});
    } else if (peer.op == Op::Null) {
      evidence.isNullable = true;
    } else {
      inEachCarried(peer, [&](const Expr& one) { meetColumn(key, one, false); });
    }
  }

  /// The parts of an expression that have the type of the whole.
  template <class Visitor>
  static void inEachCarried(const Expr& expr, const Visitor& visit) {
    if (expr.op == Op::Subquery) return visit(expr.query.front().items.front().value);
    const bool carries =
        expr.op == Op::Case || isOneOf(expr.name,
                                       "COALESCE NULLIF + - ABS SUM AVG MIN MAX UPPER LOWER "
                                       "TRIM LTRIM RTRIM SUBSTR CONCAT ROUND");
    const size_t count = isOneOf(expr.name, "SUBSTR ROUND") ? 1 : expr.operands.size();
    for (size_t at = 0; carries && at < std::min(count, expr.operands.size()); ++at) {
      const bool isCondition = expr.op == Op::Case && at % 2 == 0 && at + 1 < count;
      if (!isCondition && expr.operands[at].op != Op::Duration) visit(expr.operands[at]);
    }
    if (isOneOf(expr.name, "* /") && expr.op == Op::Function) visit(expr.operands.front());
  }

  void meet(const Expr& own, const Expr& peer, bool isDirect = true) {
    if (own.op == Op::Column) return meetColumn(keyOf(own), peer, isDirect);
    inEachCarried(own, [&](const Expr& one) { meet(one, peer, false); });
  }

  void gather(const Expr& expr) {
    if (expr.operands.empty()) return;
    const Expr& first = expr.operands.front();
    if (expr.op == Op::Compare || expr.op == Op::In || expr.op == Op::Like) {
      const Expr& other =
          expr.op == Op::In ? expr.query.front().items.front().value : expr.operands[1];
      meet(first, other, expr.op != Op::Like);
      meet(other, first);
    }
    if (first.op != Op::Column) return;
    Evidence& evidence = evidence_[keyOf(first)];
    if (expr.op == Op::IsNull || expr.name == "COALESCE") evidence.isNullable = true;
    if (expr.name == "LENGTH") evidence.isVarying = true;
    if (expr.name == "DATE") evidence.add({Kind::Timestamp});
    if (isOneOf(expr.name, "YEAR MONTH DAY DAYS") || expr.operands.back().op == Op::Duration)
      evidence.add({Kind::Date});
  }

  /// Db2 reads a string as a moment before it looks at any row.
  static void convert(Expr& expr, Kind kind) {
    if (!isMoment(kind) || expr.kind != Kind::Text) return;
    Expr converted{.op = Op::Function, .name = "MOMENT", .kind = kind, .slots = expr.slots};
    converted.operands.push_back(std::move(expr));
    expr = std::move(converted);
  }

  void check(Expr& expr) const {
    if (expr.op == Op::Column) expr.kind = kindOf(keyOf(expr));
    if (expr.op == Op::Host) {
      const bool isNumber = hostFormatOf(program_, request_->parameters[expr.index]).isNumeric();
      expr.kind = isNumber ? Kind::Number : Kind::Text;
    }
    if (expr.op == Op::Compare) {
      convert(expr.operands[0], expr.operands[1].kind);
      convert(expr.operands[1], expr.operands[0].kind);
      const Kind left = expr.operands[0].kind;
      const Kind right = expr.operands[1].kind;
      if (left != right && (isMoment(left) || isMoment(right)))
        throw sql::Obstacle{"it compares a date or time with a value of another type"};
    }
    if (expr.op == Op::Function && isOneOf(expr.name, "+ -")) {
      const bool hasDuration = expr.operands[1].op == Op::Duration;
      const Kind left = expr.operands[0].kind;
      if (hasDuration ? left != Kind::Date && left != Kind::Timestamp
                      : left != Kind::Number || expr.operands[1].kind != Kind::Number)
        throw sql::Obstacle{"of arithmetic on dates, only days, months and years are modelled"};
    }
    if (expr.op < Op::Compare && expr.kind == Kind::Unknown)
      inEachCarried(expr, [&](const Expr& one) { expr.kind = std::max(expr.kind, one.kind); });
    if (expr.op == Op::Case || (expr.op == Op::Function && expr.name == "COALESCE")) unite(expr);
  }

  const TableColumn& columnOf(const Expr& column) const {
    return catalogue_.tables[keyOf(column).first].columns[column.index];
  }

  bool isDecimal(const Expr& expr) const {
    if (expr.kind != Kind::Number) return false;
    if (expr.op == Op::Number) return expr.name.find('.') != std::string::npos;
    if (expr.op == Op::Column) return columnOf(expr).type.name == "DECIMAL";
    if (expr.op == Op::Host) {
      const storage::Format& format = hostFormatOf(program_, request_->parameters[expr.index]);
      return !format.isBinary() || format.scale != 0;
    }
    bool any = expr.name == "DECIMAL";
    const auto add = [&](const Expr& one) { any = any || isDecimal(one); };
    if (isOneOf(expr.name, "* / MOD")) std::ranges::for_each(expr.operands, add);
    inEachCarried(expr, add);
    return any;
  }

  /// Of a CHAR column or host variable; else 0.
  int fixedLengthOf(const Expr& expr) const {
    if (expr.kind != Kind::Text) return 0;
    if (expr.op == Op::Column) return columnOf(expr).isVarying() ? 0 : columnOf(expr).type.length;
    if (expr.op != Op::Host) return 0;
    const Evidence host = evidenceOfHost(request_->parameters[expr.index]);
    return host.isVarying ? 0 : host.characters;
  }

  /// Whichever result a CASE or COALESCE takes, it has a type that would hold them all.
  void unite(Expr& choice) const {
    std::vector<Expr*> results;
    for (size_t at = 0; at < choice.operands.size(); ++at) {
      const bool isResult =
          choice.op != Op::Case || at % 2 == 1 || at + 1 == choice.operands.size();
      if (isResult && choice.operands[at].op != Op::Null) results.push_back(&choice.operands[at]);
    }
    int longest = 0;
    for (const Expr* result : results) longest = std::max(longest, fixedLengthOf(*result));
    const bool pads =
        std::ranges::all_of(results, [&](const Expr* one) { return fixedLengthOf(*one) > 0; });
    const bool widens = isDecimal(choice);
    for (Expr* result : results) {
      if (pads && fixedLengthOf(*result) < longest) {
        const storage::Bytes spaces(longest - fixedLengthOf(*result),
                                    static_cast<char>(program_.dialect().codePage.of(' ')));
        extend(*result, "CONCAT", {.op = Op::Text, .bytes = spaces, .kind = Kind::Text});
      } else if (widens && result->op == Op::Number && !isDecimal(*result)) {
        result->name += '.';
      } else if (widens && result->kind == Kind::Number && !isDecimal(*result)) {
        extend(*result, "+", {.op = Op::Number, .name = "0.", .kind = Kind::Number});
      }
    }
  }

  static void extend(Expr& expr, std::string operation, Expr operand) {
    Expr whole{
        .op = Op::Function, .name = std::move(operation), .kind = expr.kind, .slots = expr.slots};
    whole.operands.push_back(std::move(expr));
    whole.operands.push_back(std::move(operand));
    expr = std::move(whole);
  }

  const program::Program& program_;
  Catalogue& catalogue_;
  Store<program::RequestId, Wiring>& wiring_;
  program::RequestId id_;
  const program::Request* request_ = nullptr;
  std::vector<TableId> slots_;
  std::map<ColumnKey, Evidence> evidence_;
  std::vector<std::pair<ColumnKey, ColumnKey>> equals_;
  std::map<std::pair<program::RequestId, uint32_t>, ColumnKey> hostColumns_;
};

}  // namespace

void inferTypes(const program::Program& program, Catalogue& catalogue, std::span<DataAccess*> all,
                Store<program::RequestId, Wiring>& wiring) {
  Typer typer(program, catalogue, wiring);
  const auto inEach = [&](const auto& work) {
    for (DataAccess* access : all) {
      try {
        if (access->obstacle.empty()) work(*access);
      } catch (sql::Obstacle& obstacle) {
        access->obstacle = std::move(obstacle.reason);
      }
    }
  };
  inEach([&](DataAccess& access) {
    if (access.statement.verb == sql::Verb::Fetch) {
      // Only the columns of the cursor meet the host variables of a FETCH.
      access.statement.query.items = access.opening->statement.query.items;
      for (sql::Item& item : access.statement.query.items) {
        sql::inEachExpr(item.value, [](Expr& one) {
          if (one.op == Op::Host) one.op = Op::Null;
        });
      }
    }
    typer.gather(access);
  });
  typer.settle();
  inEach([&](DataAccess& access) { typer.check(access); });
}

}  // namespace cobeq::analysis
