// Rows and records that a run must not touch, each as near as can be to those that it asks for.
#include <algorithm>

#include "tables/answers.hpp"
#include "tables/births.hpp"

namespace cobeq::machine {
namespace {

/// An IN list has an atom for each value.
constexpr size_t mostOfScan = 16;
constexpr size_t scansOfStatement = 2;

/// The slot whose row is to miss the atom; nothing if it has no column.
std::optional<uint32_t> slotOfAtom(const sql::Statement& statement, uint32_t atom) {
  if (statement.atoms[atom].isOfPattern())
    return slotOfAtom(statement, statement.atoms[atom].index);
  if (statement.atoms[atom].kind != sql::AtomKind::Test) return statement.atoms[atom].slot;
  std::optional<uint32_t> slot;
  sql::inEachClause(statement.query, [&](const sql::Expr& clause) {
    sql::inEachExpr(clause, [&](const sql::Expr& one) {
      if (one.atom != atom) return;
      if (one.op == sql::Op::Exists) slot = 0;
      for (const sql::Expr& operand : one.operands) {
        if (const sql::Expr* column = mainColumnOf(operand))
          slot = std::max(slot.value_or(0), column->slot);
      }
    });
  });
  return slot;
}

/// A row that the query takes only if the atom goes the other way on that side.
bool addNeighbour(Run& run, const RowScan& scan, Nearness nearness, uint32_t slot) {
  const sql::Query& query = scan.statement->query;
  const TurnedSide turned{{nearness.atom, static_cast<uint8_t>(nearness.side)}};
  TableView first;
  sql::inEachQuery(query, [&](const sql::Query& one) {
    for (const sql::Source& source : one.from) {
      if (source.table) first[source.table] = stateOf(run, source.table).given;
    }
  });
  const auto matchesWith = [&](const TurnedSide& side) {
    Evaluator evaluator(run, scan);
    evaluator.view = &first;
    evaluator.turned = side;
    return evaluator.matchesOf(query);
  };
  // A row that shows the side may be there, but of an inequality it need not be the nearest.
  const uint8_t sides = scan.statement->atoms[nearness.atom].sides;
  const bool isInequality = ((sides ^ sides >> 2) & 1) != 0;
  if (!isInequality && !tryUnobserved(run, [&] { return matchesWith(turned) == matchesWith({}); }))
    return false;
  const auto bear = [&](uint32_t reused) {
    return tryUnobserved(run, [&] {
      Birth birth(run, scan, 0);
      birth.nearness = nearness;
      birth.evaluator().turned = turned;
      if (!birth.draft(query, {}, reused)) return false;
      birth.evade();
      return birth.refusedSlots(true) == 0 && birth.isValid() && !birth.admit().empty();
    });
  };
  return (scan.statement->slots > 1 && bear(~(1U << slot))) || bear(0);
}

void addNeighboursOf(Run& run, const RowScan& scan) {
  const sql::Statement& statement = *scan.statement;
  size_t added = 0;
  for (uint32_t atom = 0; atom < statement.atoms.size() && added < mostOfScan; ++atom) {
    const std::optional<uint32_t> slot = slotOfAtom(statement, atom);
    for (uint32_t side = 0; side < sql::sideCount && slot; ++side) {
      if ((statement.atoms[atom].sidesMissed >> side & 1) != 0 &&
          addNeighbour(run, scan, {atom, static_cast<sql::Side>(side)}, *slot))
        ++added;
    }
  }
}

}  // namespace

void addNeighbours(Run& run) {
  Tables& tables = run.seam.tables;
  if (run.seam.world == nullptr || !run.outcome.hasAnswer()) return;
  std::map<const sql::Statement*, size_t> counts;
  for (size_t at = 0; at < tables.scans.size(); ++at) {
    if (counts[tables.scans[at].statement]++ < scansOfStatement && at >= tables.scansWithNeighbours)
      addNeighboursOf(run, tables.scans[at]);
  }
  tables.scansWithNeighbours = tables.scans.size();
  for (const TableId id : tables.all.ids()) addNeighbourRecords(run, id);
}

}  // namespace cobeq::machine
