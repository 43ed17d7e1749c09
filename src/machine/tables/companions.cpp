// A second match beside one that a query has, so that the two show DISTINCT, a group or an order.
#include <algorithm>

#include "tables/births.hpp"

namespace cobeq::machine {
namespace {

using sql::AtomKind;

/// Gathers the cells of a companion from those of the first match.
class Likening {
 public:
  /// `direction` is 1 for a companion that comes after the first match, and -1 for one before it.
  Likening(Run& run, const sql::Query& query, const RowList& first, int direction)
      : run_(run), query_(query), first_(first), direction_(direction) {}

  Likeness likenessFor(const sql::Atom& atom) {
    const auto isNullOne = [&](const sql::Expr& key) {
      const sql::Expr* column = mainColumnOf(key);
      return atom.kind == AtomKind::UsedNull && column != nullptr && column->slot == atom.slot &&
             column->index == atom.index;
    };
    if (atom.kind == AtomKind::OrderKey ||
        (atom.kind == AtomKind::Limit && !query_.order.empty())) {
      // The later keys would give the other order.
      for (uint32_t at = 0; at < query_.order.size(); ++at) {
        const int steps = at < atom.index ? 0 : at == atom.index ? 1 : -1;
        take(query_.order[at].value, query_.order[at].descends ? -steps : steps);
      }
      return finish();
    }
    for (uint32_t at = 0; at < query_.groupBy.size(); ++at)
      take(query_.groupBy[at], atom.kind == AtomKind::GroupKey && at == atom.index ? 1 : 0);
    if (atom.kind == AtomKind::UsedNull) {
      own_ |= 1U << atom.slot;
      const auto key = std::ranges::find_if(query_.order, isNullOne, &sql::Item::value);
      for (auto one = query_.order.begin(); key != query_.order.end() && one != key; ++one)
        take(one->value, 0);
    }
    for (const sql::Item& item : query_.items) {
      sql::inEachExpr(item.value, [&](const sql::Expr& one) {
        if (one.op == sql::Op::Aggregate && atom.kind == AtomKind::Several) take(one, 1);
        if (one.op == sql::Op::Column &&
            (atom.kind == AtomKind::Distinct || atom.kind == AtomKind::Limit))
          take(one, 0);
      });
    }
    return finish();
  }

 private:
  void take(const sql::Expr& value, int steps) {
    const sql::Expr* column = mainColumnOf(value);
    for (size_t at = 0; column != nullptr && at < first_.size(); ++at) {
      if (query_.from[at].slot != column->slot || !first_[at]) continue;
      const Datum& cell = first_[at]->cells[column->index];
      const std::optional<Datum> next = steps == 0 ? cell : stepped(run_, cell, steps * direction_);
      if (next) likeness_.cells.emplace_back(column, *next);
      if (steps != 0) own_ |= 1U << column->slot;
    }
  }

  /// The sources without a cell that differs keep their rows.
  Likeness finish() {
    if (own_ == 0) own_ = 1U << query_.from.back().slot;
    likeness_.shared = first_;
    for (size_t at = 0; at < first_.size(); ++at) {
      if ((own_ >> query_.from[at].slot & 1) != 0) likeness_.shared[at] = nullptr;
    }
    return std::move(likeness_);
  }

  Run& run_;
  const sql::Query& query_;
  const RowList& first_;
  int direction_;
  uint32_t own_ = 0;  ///< A bit for each slot that needs a new row.
  Likeness likeness_;
};

}  // namespace

bool takesCompanion(const sql::Statement& statement, const Nearness& aim) {
  const sql::Atom& atom = statement.atoms[aim.atom];
  const sql::Query& query = statement.query;
  return (atom.needsPair() && !query.from.empty() && atom.slot == query.from.front().slot) ||
         (atom.kind == AtomKind::UsedNull && (query.isGrouped || !query.order.empty()));
}

TableView bearCompanion(Run& run, const RowScan& scan, const RowList& first, WantedMatch wanted) {
  const sql::Atom& atom = scan.statement->atoms[wanted.nearness.value_or(Nearness()).atom];
  if (atom.needsPair()) wanted.nearness.reset();
  TableView born;
  // Where a key forbids a second row of one source, the companion gets rows of its own in all.
  for (const auto& [direction, shares] : {std::pair(1, true), {-1, true}, {1, false}}) {
    if (!born.empty() || first.empty() || (!shares && first.size() == 1)) break;
    const bool isKnown = tryUnobserved(run, [&, direction = direction] {
      wanted.likeness = Likening(run, scan.statement->query, first, direction).likenessFor(atom);
      return true;
    });
    if (!shares) std::ranges::fill(wanted.likeness.shared, nullptr);
    if (isKnown) born = bearMatch(run, scan, wanted);
  }
  return born;
}

void bearCompanion(Run& run, const RowScan& scan, const std::optional<Nearness>& aim) {
  if (!aim || !takesCompanion(*scan.statement, *aim)) return;
  std::vector<ResultRow> results;
  tryUnobserved(run, [&] {
    return !(results = Evaluator(run, scan).resultsOf(scan.statement->query)).empty();
  });
  if (!results.empty())
    bearCompanion(run, scan, results.front().rows, {.serial = 2, .nearness = aim});
}

}  // namespace cobeq::machine
