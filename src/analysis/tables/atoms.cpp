// The parts of an SQL statement that only certain rows show, and which rows those are.
#include <algorithm>

#include "tables/catalogue.hpp"

namespace cobeq::analysis {
namespace {

using sql::AtomKind;
using sql::Expr;
using sql::Op;
using sql::Query;

using ColumnAt = std::pair<uint32_t, uint32_t>;  ///< A slot, and a column of its row.

/// Its operands are conditions, or the values of a test.
bool isCondition(const Expr& expr) { return expr.op >= Op::Compare; }

/// Visits the columns whose null makes the whole expression null.
template <class Visitor>
void inEachPassingNull(const Expr& expr, const Visitor& visit) {
  if (expr.op == Op::Column) visit(expr);
  if ((expr.op != Op::Function && expr.op != Op::Duration) || expr.name == "COALESCE") return;
  for (const Expr& operand : expr.operands) inEachPassingNull(operand, visit);
}

class AtomFinder {
 public:
  AtomFinder(const program::Program& program, const Catalogue& catalogue,
             const program::Request& request, const program::Request* receiving,
             sql::Statement& statement)
      : program_(program),
        catalogue_(catalogue),
        request_(request),
        receiving_(receiving),
        statement_(statement),
        tables_(tablesBySlot(statement)) {}

  void run() {
    const Query& query = statement_.query;
    const auto presume = [&](const Expr& column) { presumed_.insert(placeOf(column)); };
    for (uint32_t at = 0; at < query.items.size(); ++at) {
      if (!takesNull(at)) inEachPassingNull(query.items[at].value, presume);
    }
    for (const Expr& test : query.where) {
      for (size_t at = 0; test.op == Op::Compare && at < 2; ++at)
        inEachPassingNull(test.operands[at], presume);
    }
    visit(query, true);
    for (uint32_t at = 0; at < query.items.size(); ++at) {
      const std::optional<int> scale = scaleOfReceiver(at);
      if (scale && scaleOf(query.items[at].value) > *scale)
        add(AtomKind::Cut, nameOfItem(at), 0, at).scale = *scale;
    }
    if (!query.from.empty() && query.from.front().table) addPairs(query);
  }

 private:
  static ColumnAt placeOf(const Expr& column) { return {column.slot, column.index}; }

  const program::Parameter& receiverOf(uint32_t item) const {
    return receiving_->parameters[receiversOf(*receiving_)[item]];
  }

  bool takesNull(uint32_t item) const {
    if (receiving_ != nullptr) return bool(receiverOf(item).indicator);
    return statement_.table &&
           catalogue_.tables[statement_.table].record.columns[statement_.columns[item]].isNullable;
  }

  std::string nameOfItem(uint32_t item) const {
    if (receiving_ != nullptr) return "the value for " + receiverOf(item).key;
    return "the value for " +
           catalogue_.tables[statement_.table].record.columns[statement_.columns[item]].name;
  }

  std::optional<int> scaleOfReceiver(uint32_t item) const {
    if (receiving_ != nullptr) {
      const storage::Format& format = hostFormatOf(program_, receiverOf(item));
      return format.isNumeric() ? std::optional(format.scale) : std::nullopt;
    }
    if (!statement_.table) return std::nullopt;
    const TableColumn& column =
        catalogue_.tables[statement_.table].columns[statement_.columns[item]];
    return column.kind == sql::Kind::Number ? std::optional(column.type.scale) : std::nullopt;
  }

  /// The most decimals that it can have.
  int scaleOf(const Expr& expr) const {
    constexpr int ofQuotient = 31;
    if (expr.op == Op::Number) return expr.number.scale;
    if (expr.op == Op::Host) return hostFormatOf(program_, request_.parameters[expr.index]).scale;
    if (expr.op == Op::Column)
      return catalogue_.tables[tables_[expr.slot]].columns[expr.index].type.scale;
    if (expr.op == Op::Subquery) return scaleOf(expr.query.front().items.front().value);
    if (isCondition(expr) || isOneOf(expr.name, "COUNT INTEGER SMALLINT BIGINT LENGTH")) return 0;
    if (isOneOf(expr.name, "ROUND DECIMAL")) {
      const bool hasScale = expr.operands.size() == (expr.name == "ROUND" ? 2 : 3);
      return hasScale ? static_cast<int>(expr.operands.back().number.units.toInt64()) : 0;
    }
    int scale = 0;
    for (const Expr& one : expr.operands)
      scale = expr.name == "*" ? scale + scaleOf(one) : std::max(scale, scaleOf(one));
    return scale > 0 && isOneOf(expr.name, "/ AVG") ? ofQuotient : scale;
  }

  /// One of each kind and place is enough.
  sql::Atom& add(AtomKind kind, std::string text, uint32_t slot, uint32_t index = 0) {
    const auto known = std::ranges::find_if(statement_.atoms, [&](const sql::Atom& one) {
      return one.kind == kind && one.slot == slot && one.index == index;
    });
    if (known != statement_.atoms.end()) return *known;
    return statement_.atoms.emplace_back(sql::Atom{.text = std::move(text),
                                                   .kind = kind,
                                                   .slot = slot,
                                                   .index = index,
                                                   .sidesTaken = kind != AtomKind::TestedNull,
                                                   .sidesMet = kind != AtomKind::TestedNull});
  }

  bool isNullable(const Expr& column) const {
    return catalogue_.tables[tables_[column.slot]].record.columns[column.index].isNullable;
  }

  /// Where a test stands: whether a row can be taken if it is true, and if it is false.
  struct Stand {
    bool ifTrue = true;
    bool ifFalse = false;
    bool isAlone = true;  ///< No row is taken unless the test goes that way.
  };

  /// In a subquery under NOT, a row that is taken keeps one of the outer query out.
  void visitSubquery(const Query& query, Stand stand) {
    const Stand outer =
        std::exchange(outer_, {stand.ifTrue ? outer_.ifTrue : outer_.ifFalse, false, false});
    outer_.ifFalse =
        !outer_.ifTrue || (stand.ifTrue && stand.ifFalse) || (outer.ifTrue && outer.ifFalse);
    visit(query, false);
    for (const sql::Item& item : query.items) {
      if (item.value.op == Op::Aggregate && query.groupBy.empty() && query.from.front().table)
        add(AtomKind::Several, item.value.name, query.from.front().slot);
    }
    outer_ = outer;
  }

  void place(sql::Atom& atom, uint8_t met, uint8_t missed) const {
    atom.sidesMet |= met;
    atom.sidesTaken |= (outer_.ifTrue ? met : 0) | (outer_.ifFalse ? missed : 0);
    atom.sidesMissed |= (outer_.ifTrue ? missed : 0) | (outer_.ifFalse ? met : 0);
  }

  void visit(const Query& query, bool isOutermost) {
    for (const sql::Source& source : query.from) {
      if (source.isOuter && source.table)
        add(AtomKind::NoPartner, "LEFT JOIN " + source.name, source.slot);
      for (const Expr& one : source.on) visitCondition(one, {});
    }
    for (const Expr& one : query.where) visitCondition(one, {});
    for (const Expr& one : query.having) visitCondition(one, {});
    for (const Expr& one : query.groupBy) visitValue(one);
    for (const sql::Item& key : query.order) visitValue(key.value);
    for (const sql::Item& item : query.items) {
      // The search has a null for each indicator variable.
      if (!isOutermost || receiving_ == nullptr || item.value.op != Op::Column)
        visitValue(item.value);
    }
  }

  void visitValue(const Expr& expr) {
    if (expr.op == Op::Column && isNullable(expr) && !presumed_.contains(placeOf(expr)))
      add(AtomKind::UsedNull, expr.name, expr.slot, expr.index);
    for (const Query& query : expr.query) visitSubquery(query, {true, true});
    for (const Expr& operand : expr.operands)
      isCondition(operand) ? visitCondition(operand, {true, true, false}) : visitValue(operand);
  }

  void visitCondition(const Expr& expr, Stand stand) {
    if (expr.op < Op::And) return visitTest(expr, stand);
    if (expr.op == Op::Not) std::swap(stand.ifTrue, stand.ifFalse);
    if (expr.op == (stand.ifTrue ? Op::Or : Op::And)) stand.isAlone = false;
    for (const Expr& operand : expr.operands) visitCondition(operand, stand);
  }

  void visitTest(const Expr& test, Stand stand) {
    const bool isEquality = test.sides == 2 && stand.isAlone && stand.ifTrue;
    sql::Atom& atom = statement_.atoms[test.atom.value_or(0)];
    const uint8_t all = (1U << atom.countOfSides()) - 1;
    const uint8_t holds = test.sides != 0 ? test.sides : 2;
    const uint8_t taken = (stand.ifTrue ? holds : 0) | (stand.ifFalse ? all & ~holds : 0);
    place(atom, taken, all & ~taken);
    // Any row that is taken lies on the only side that a lone test lets through.
    if (stand.isAlone && !outer_.ifFalse && (taken == 2 || test.sides == 0)) atom.sidesTaken = 0;
    for (const Query& query : test.query) visitSubquery(query, stand);
    if (test.op == Op::IsNull) return;
    if (test.op == Op::Like) addPattern(test, stand);
    for (const Expr& operand : test.operands) {
      if (operand.op != Op::Column || !isEquality)
        visitTested(operand, stand.ifTrue && stand.ifFalse);
    }
  }

  void addPattern(const Expr& test, Stand stand) {
    const std::string& pattern = test.operands[1].name;
    if (test.operands[1].op != Op::Text || test.operands.size() > 2 ||
        pattern.find_first_not_of("%_") == std::string::npos)
      return;
    const auto addSide = [&](AtomKind kind, bool holds) {
      sql::Atom& atom =
          add(kind, statement_.atoms[test.atom.value_or(0)].text, 0, test.atom.value_or(0));
      const bool isMet = holds ? stand.ifTrue : stand.ifFalse;
      atom.sidesTaken = atom.sidesMet = 0;
      place(atom, isMet, !isMet);
    };
    if (pattern.find('%') != std::string::npos) addSide(AtomKind::Wildcard, true);
    if (!pattern.starts_with('%') || !pattern.ends_with('%')) addSide(AtomKind::Anchor, false);
    addSide(AtomKind::LastLetter, false);
  }

  /// `isTaken` if a row with a null there can be taken.
  void visitTested(const Expr& expr, bool isTaken) {
    if (expr.op == Op::Case || expr.op == Op::Subquery || expr.op == Op::Aggregate)
      return visitValue(expr);
    if (expr.op == Op::Column && isNullable(expr)) {
      place(add(AtomKind::TestedNull, expr.name, expr.slot, expr.index),
            isTaken && !presumed_.contains(placeOf(expr)), 1);
    }
    for (const Expr& operand : expr.operands)
      visitTested(operand, isTaken || expr.name == "COALESCE");
  }

  void addPairs(const Query& query) {
    const uint32_t slot = query.from.front().slot;
    const auto nameOf = [](const Expr& key, uint32_t at) {
      return key.op == Op::Column ? key.name : "key " + std::to_string(at + 1);
    };
    if (query.isDistinct) add(AtomKind::Distinct, "DISTINCT", slot);
    sql::inEachClause(query, [&](const Expr& clause) { addAggregates(clause, slot); });
    for (uint32_t at = 0; at < query.groupBy.size(); ++at)
      add(AtomKind::GroupKey, "GROUP BY " + nameOf(query.groupBy[at], at), slot, at);
    const bool hasOrder = statement_.verb == sql::Verb::Open || query.most != SIZE_MAX;
    for (uint32_t at = 0; hasOrder && at < query.order.size(); ++at)
      add(AtomKind::OrderKey, "ORDER BY " + nameOf(query.order[at].value, at), slot, at);
    if (query.most != SIZE_MAX && (!query.isGrouped || !query.groupBy.empty()))
      add(AtomKind::Limit, "FETCH FIRST " + std::to_string(query.most), slot).sidesTaken =
          statement_.verb != sql::Verb::Open;
  }

  void addAggregates(const Expr& expr, uint32_t slot) {
    for (const Expr& operand : expr.operands) addAggregates(operand, slot);
    if (expr.op != Op::Aggregate) return;
    add(AtomKind::Several, expr.name, slot);
    if (expr.isDistinct && !expr.name.starts_with('M')) add(AtomKind::Distinct, "DISTINCT", slot);
  }

  const program::Program& program_;
  const Catalogue& catalogue_;
  const program::Request& request_;
  const program::Request* receiving_;
  sql::Statement& statement_;
  std::vector<TableId> tables_;
  Stand outer_;  ///< Of the subquery that is being visited.
  std::set<ColumnAt>
      presumed_;  ///< No row that is used has a null there, or the program takes it so.
};

bool canBeNull(const Catalogue& catalogue, const Query& query, const Expr& expr) {
  const auto can = [&](const Expr& one) { return canBeNull(catalogue, query, one); };
  if (expr.op == Op::Column) {
    const sql::Source& source = *std::ranges::find(query.from, expr.slot, &sql::Source::slot);
    const formats::ColumnRecord& column = catalogue.tables[source.table].record.columns[expr.index];
    return source.isOuter || column.isNullable || column.isInferred;
  }
  if (expr.op == Op::Aggregate)
    return expr.name != "COUNT" && (query.groupBy.empty() || can(expr.operands.front()));
  if (expr.op == Op::Function && expr.name == "COALESCE")
    return std::ranges::all_of(expr.operands, can);
  if (expr.op == Op::Function || expr.op == Op::Duration)
    return expr.name == "NULLIF" || std::ranges::any_of(expr.operands, can);
  return expr.op != Op::Number && expr.op != Op::Text && expr.op != Op::Current;
}

}  // namespace

void addAtoms(const program::Program& program, const Catalogue& catalogue,
              const program::Request& request, const program::Request* receiving,
              sql::Statement& statement) {
  AtomFinder(program, catalogue, request, receiving, statement).run();
}

bool canRefuseNull(const Catalogue& catalogue, const sql::Statement& statement,
                   const program::Request& receiving) {
  const std::vector<uint32_t> receivers = receiversOf(receiving);
  for (size_t at = 0; at < statement.query.items.size(); ++at) {
    if (!receiving.parameters[receivers[at]].indicator &&
        canBeNull(catalogue, statement.query, statement.query.items[at].value))
      return true;
  }
  return false;
}

}  // namespace cobeq::analysis
