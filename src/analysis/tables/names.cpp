// Resolves the names of SQL statements. A table without a definition has the columns that they use.
#include <algorithm>

#include "tables/catalogue.hpp"

namespace cobeq::analysis {
namespace {

using sql::Expr;
using sql::Op;
using sql::Query;
using sql::Source;

bool hasAggregate(const Expr& expr) {
  return expr.op == Op::Aggregate || std::ranges::any_of(expr.operands, hasAggregate);
}

/// An ORDER BY may name an item by its place or its alias.
void expandOrder(Query& query) {
  for (sql::Item& key : query.order) {
    for (size_t at = 0; at < query.items.size(); ++at) {
      const Expr& value = key.value;
      if (value.op == Op::Number ? value.number == Decimal{at + 1}
                                 : value.op == Op::Column && value.qualifier.empty() &&
                                       value.name == query.items[at].alias) {
        key.value = query.items[at].value;
        break;
      }
    }
  }
}

/// Finds what a row of each source must meet by itself, also by way of a column that it equals.
void findLocals(Query& query) {
  const auto isEquality = [](const Expr& one) { return one.op == Op::Compare && one.sides == 2; };
  const auto isSame = [](const Expr& a, const Expr& b) {
    return a.op == Op::Column && b.op == Op::Column && a.slot == b.slot && a.index == b.index;
  };
  for (Source& source : query.from) {
    const uint32_t own = 1U << source.slot;
    const std::vector<Expr>& binding = source.isOuter ? source.on : query.where;
    for (const Expr& one : binding) {
      if ((one.slots & ~own) == 0) source.local.push_back(one);
      for (size_t side = 0; side < 2 && isEquality(one) && (one.slots & ~own) != 0; ++side) {
        const Expr& column = one.operands[side];
        for (const Expr& other : query.where) {
          for (size_t its = 0; its < 2 && isEquality(other) && column.slots == own; ++its) {
            if (other.operands[1 - its].slots != 0 ||
                !isSame(other.operands[its], one.operands[1 - side]))
              continue;
            Expr& derived = source.local.emplace_back(other);
            derived.operands[its] = column;
            derived.slots = own;
            derived.atom.reset();
          }
        }
      }
    }
  }
}

class NameResolver {
 public:
  explicit NameResolver(Catalogue& catalogue) : catalogue_(catalogue) {}

  /// The first pass learns the columns whose table is certain, and the second takes the others.
  void resolve(sql::Statement& statement, bool isLastPass) {
    isLastPass_ = isLastPass;
    scopes_.clear();
    if (!statement.target.empty()) statement.table = catalogue_.tableNamed(statement.target);
    resolve(statement.query);
    if (!statement.table) return;
    statement.columns.clear();
    for (const std::string& name : statement.columnNames)
      statement.columns.push_back(catalogue_.addColumn(statement.table, name));
    if (statement.verb == sql::Verb::Insert && statement.columnNames.empty()) {
      requireDefinition(statement.table);
      for (uint32_t at = 0; at < catalogue_.tables[statement.table].columns.size(); ++at)
        statement.columns.push_back(at);
    }
    if (statement.columns.size() != statement.query.items.size())
      throw sql::Obstacle{"it has not as many values as columns"};
  }

  /// Of the tables that all joins which name a column have, it is taken to belong to the one that
  /// the fewest queries name: the others are then parents, which more statements read.
  void placeAmbiguous() {
    for (const auto& [name, candidates] : ambiguous_) {
      for (const std::vector<TableId>& tables : candidates) {
        const auto hasIt = [&name = name, this](TableId id) {
          return catalogue_.findColumn(id, name).has_value();
        };
        if (std::ranges::any_of(tables, hasIt)) continue;
        const auto merit = [&candidates = candidates, this](TableId id) {
          const auto joins = std::ranges::count_if(
              candidates, [&](const auto& other) { return std::ranges::count(other, id) > 0; });
          return std::tuple(joins, -uses_[id], id);
        };
        const TableId best = std::ranges::max(tables, {}, merit);
        const uint32_t column = catalogue_.addColumn(best, name);
        catalogue_.tables[best].record.columns[column].isGuessed = true;
      }
    }
  }

 private:
  void requireDefinition(TableId id) const {
    if (catalogue_.declared.contains(id)) return;
    throw sql::Obstacle{"it does not name the columns of " + catalogue_.tables[id].record.name +
                        ", which has no definition"};
  }

  void expandStars(Query& query) const {
    std::vector<sql::Item> items;
    for (sql::Item& item : query.items) {
      const Expr& star = item.value;
      if (star.op != Op::Column || star.name != "*") {
        items.push_back(std::move(item));
        continue;
      }
      for (const Source& source : query.from) {
        if (!source.table || (!star.qualifier.empty() && star.qualifier != nameOf(source)))
          continue;
        requireDefinition(source.table);
        for (const formats::ColumnRecord& column : catalogue_.tables[source.table].record.columns)
          items.push_back({{.op = Op::Column, .name = column.name, .qualifier = nameOf(source)}});
      }
    }
    query.items = std::move(items);
  }

  static const std::string& nameOf(const Source& source) {
    return source.alias.empty() ? source.name : source.alias;
  }

  void resolve(Query& query) {
    for (Source& source : query.from) {
      if (source.name != "SYSDUMMY1") source.table = catalogue_.tableNamed(source.name);
      ++uses_[source.table];
    }
    expandStars(query);
    if (!isLastPass_) expandOrder(query);
    scopes_.push_back(&query);
    sql::inEachClause(query, [&](Expr& one) { resolve(one); });
    scopes_.pop_back();
    query.isGrouped = !query.groupBy.empty() || !query.having.empty() ||
                      std::ranges::any_of(query.items, hasAggregate, &sql::Item::value);
    if (isLastPass_) findLocals(query);
  }

  void resolve(Expr& expr) {
    expr.slots = 0;
    if (expr.op == Op::Column) resolveColumn(expr);
    for (Expr& operand : expr.operands) {
      resolve(operand);
      expr.slots |= operand.slots;
    }
    for (Query& query : expr.query) {
      if (expr.op == Op::Exists &&
          !std::ranges::any_of(query.items, hasAggregate, &sql::Item::value))
        query.items.clear();
      resolve(query);
      if (expr.op != Op::Exists && query.items.size() != 1)
        throw sql::Obstacle{"a subquery of several columns is not modelled"};
      for (const Source& source : query.from) expr.slots |= 1U << source.slot;
      sql::inEachClause(query, [&](const Expr& one) { expr.slots |= one.slots; });
    }
  }

  void resolveColumn(Expr& column) {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
      std::vector<const Source*> open;
      for (const Source& source : (*scope)->from) {
        if (!source.table || (!column.qualifier.empty() && column.qualifier != nameOf(source)))
          continue;
        if (catalogue_.findColumn(source.table, column.name)) return bind(column, source);
        if (!catalogue_.declared.contains(source.table)) open.push_back(&source);
      }
      if (open.size() == 1) return bind(column, *open.front());
      if (open.empty()) continue;
      std::vector<TableId>& tables = ambiguous_[column.name].emplace_back();
      for (const Source* source : open) tables.push_back(source->table);
      return;
    }
    throw sql::Obstacle{"none of its tables has a column " + column.name};
  }

  void bind(Expr& column, const Source& source) {
    column.slot = source.slot;
    column.slots = 1U << source.slot;
    column.index = catalogue_.addColumn(source.table, column.name);
  }

  Catalogue& catalogue_;
  bool isLastPass_ = false;
  std::vector<const Query*> scopes_;
  std::map<std::string, std::vector<std::vector<TableId>>> ambiguous_;
  std::map<TableId, int> uses_;
};

}  // namespace

void resolveNames(Catalogue& catalogue, std::span<DataAccess*> all) {
  NameResolver resolver(catalogue);
  for (const bool isLastPass : {false, true}) {
    if (isLastPass) resolver.placeAmbiguous();
    for (DataAccess* access : all) {
      try {
        if (access->obstacle.empty()) resolver.resolve(access->statement, isLastPass);
      } catch (sql::Obstacle& obstacle) {
        access->obstacle = std::move(obstacle.reason);
      }
    }
  }
}

}  // namespace cobeq::analysis
