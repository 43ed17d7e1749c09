// Changes the cells of drafted rows until they meet a query's conditions.
#include <algorithm>

#include "cobeq/base/text.hpp"
#include "tables/births.hpp"

namespace cobeq::machine {
namespace {

using sql::Op;

bool joinsColumns(const sql::Expr& condition) {
  return condition.op == Op::Compare && mainColumnOf(condition.operands[0]) != nullptr &&
         mainColumnOf(condition.operands[1]) != nullptr;
}

/// It copies cells from one row to another, or may: a subquery can be correlated.
bool copiesCells(const sql::Expr& condition) {
  bool hasSubquery = false;
  sql::inEachExpr(condition,
                  [&](const sql::Expr& one) { hasSubquery = hasSubquery || !one.query.empty(); });
  return hasSubquery || joinsColumns(condition);
}

/// A text that the pattern matches.
std::string textLike(std::string pattern) {
  std::erase(pattern, '%');
  std::ranges::replace(pattern, '_', 'A');
  return pattern;
}

/// A text that shows that atom of the pattern.
std::string textNear(std::string pattern, sql::AtomKind kind) {
  if (kind == sql::AtomKind::Anchor)
    return pattern.starts_with('%') ? textLike(pattern) + "Q" : "Q" + textLike(pattern);
  char& last = pattern[pattern.find_last_not_of("%_")];
  if (kind == sql::AtomKind::LastLetter) last = last == 'Q' ? 'Z' : 'Q';
  if (kind == sql::AtomKind::Wildcard) std::ranges::replace(pattern, '%', 'Q');
  return textLike(pattern);
}

/// The value of a column that gives `operand` the value `goal`, if the operand takes a part of it.
std::optional<Datum> withPart(Run& run, const sql::Expr& operand, const Datum& cell,
                              const Datum& goal) {
  if (operand.op != Op::Function || cell.kind <= sql::Kind::Number || goal.isNull.isTrue())
    return std::nullopt;
  std::string text = stringOf(run, cell);
  std::string part =
      goal.kind == sql::Kind::Number ? unitsAtScale(goal, 0).value.toString() : stringOf(run, goal);
  size_t start = 0;
  if (isOneOf(operand.name, "MONTH DAY")) {
    start = operand.name == "MONTH" ? 5 : 8;
    part.insert(0, part.size() < 2 ? "0" : "");
  } else if (operand.name == "SUBSTR" && operand.operands[1].op == Op::Number) {
    start = operand.operands[1].number.units.toInt64() - 1;
    part = trimTrailingSpaces(part);
  } else if (!isOneOf(operand.name, "YEAR DATE")) {
    return std::nullopt;
  }
  if (start > text.size()) return std::nullopt;
  return textDatum(run, text.replace(start, part.size(), part));
}

}  // namespace

bool Birth::holds(const sql::Expr& condition, bool wanted) {
  const Truth truth = evaluator_.truthOf(condition);
  return (wanted ? truth.isTrue : truth.isFalse).isTrue();
}

bool Birth::hasNearAtom(const sql::Expr& condition) const {
  bool has = false;
  if (!nearness || isNear_) return false;
  const sql::Atom& atom = scan_.statement->atoms[nearness->atom];
  sql::inEachExpr(condition, [&](const sql::Expr& one) {
    has = has || one.atom == (atom.isOfPattern() ? atom.index : nearness->atom) ||
          (atom.kind != sql::AtomKind::Test && !atom.isOfPattern() && !one.query.empty() &&
           std::ranges::count(one.query.front().from, atom.slot, &sql::Source::slot) > 0);
  });
  return has;
}

/// Its row is to lie on the side that is aimed at, whether or not the subquery takes it there.
void Birth::draftInner(const sql::Expr& subquery, const Wishes& wishes) {
  const TurnedSide was = evaluator_.turned;
  if (nearness && hasNearAtom(subquery)) {
    const auto side = static_cast<uint8_t>(nearness->side);
    const bool isMet = (scan_.statement->atoms[nearness->atom].sidesMet >> side & 1) != 0;
    evaluator_.turned = isMet ? TurnedSide() : TurnedSide({nearness->atom, side});
  }
  const sql::Atom* several = aimedAs(sql::AtomKind::Several);
  if (several != nullptr && several->slot == subquery.query.front().from.front().slot &&
      !std::exchange(isNear_, true))
    draft(subquery.query.front(), {});
  draft(subquery.query.front(), wishes);
  evaluator_.turned = was;
}

/// Leads each CASE to the test that is aimed at, and puts that test on its side.
void Birth::fitChoices(const sql::Expr& value) {
  const std::vector<sql::Expr>& parts = value.operands;
  const auto near =
      std::ranges::find_if(parts, [&](const sql::Expr& one) { return hasNearAtom(one); });
  if (near == parts.end()) return;
  const size_t at = near - parts.begin();
  const size_t test = at - at % 2;
  fitChoices(*near);
  if (value.op != Op::Case) return;
  if (test + 1 < parts.size()) fit(parts[test], true);
  if (test + 1 < parts.size() && nearness && hasNearAtom(parts[test])) {
    // On that side the arm is taken only if the test goes the other way.
    const TurnedSide was =
        std::exchange(evaluator_.turned, {{nearness->atom, static_cast<uint8_t>(nearness->side)}});
    fit(parts[test], true);
    evaluator_.turned = was;
  }
  for (size_t earlier = 0; earlier < test; earlier += 2) fit(parts[earlier], false);
}

/// A subquery among the values gets a row only for an atom of its own.
void Birth::fitSubqueries(const sql::Expr& value) {
  if (value.op == Op::Subquery && hasNearAtom(value)) draftInner(value, {});
  for (const sql::Expr& operand : value.operands) fitSubqueries(operand);
}

/// Moves the item's column until rounding would change the item.
bool Birth::fitCut(const sql::Query& query, const sql::Atom& cut) {
  constexpr int mostTries = 24;
  const sql::Expr& item = query.items[cut.index].value;
  const sql::Expr* column = mainColumnOf(item);
  Draft* own = draftOf(column);
  isNear_ = true;
  if (own == nullptr) return true;
  const Datum before = own->row->cells[column->index];
  for (int step = 0; step < mostTries; ++step) {
    const std::optional<Datum> next = stepped(run_, before, step * step * step + query.isGrouped);
    if (!next || !set(*own, column->index, *next, false) || !isMatch()) continue;
    if (query.isGrouped) return true;
    const Datum value = evaluator_.valueOf(item);
    if (unitsAtScale(rounded(value, cut.scale), cut.scale).value !=
        unitsAtScale(value, cut.scale).value)
      return true;
  }
  return false;
}

bool Birth::isMatch() {
  const sql::Query& query = scan_.statement->query;
  evaluator_.bind(query, match_);
  return evaluator_.meetsAll(conditions_.empty() ? query.where : conditions_).isTrue();
}

/// Makes one of the tests false that the scan puts to the draft by itself.
bool Birth::evade(const RowScan& scan, Draft& draft) {
  bool evades = false;
  sql::inEachQuery(scan.statement->query, [&](const sql::Query& query) {
    for (const sql::Source& source : query.from) {
      for (size_t at = source.local.size(); source.table == draft.table && !evades && at-- > 0;) {
        if (!source.local[at].query.empty()) continue;
        const std::vector<Datum> before = draft.row->cells;
        Birth other(run_, scan, 0);
        other.drafts_.push_back({draft.table, source.slot, draft.row, draft.isFixed});
        other.evaluator_.slots[source.slot] = draft.row.get();
        evades = other.fit(source.local[at], false) && other.drafts_.size() == 1 && isMatch();
        if (!evades) draft.row->cells = before;
      }
    }
  });
  return evades;
}

bool Birth::fitAll(std::span<const sql::Expr> conditions) {
  // The cells that host variables decide are fixed first, so that joins can copy them.
  for (const sql::Expr& condition : conditions) {
    if (!copiesCells(condition) && hasNearAtom(condition)) fit(condition, true);
  }
  for (int pass = 0; pass < 3; ++pass) {
    bool fits = true;
    for (const sql::Expr& condition : conditions)
      fits = (pass > 0 || !copiesCells(condition)) && fit(condition, true) && fits;
    if (fits && evaluator_.meetsAll(conditions).isTrue()) return true;
  }
  return false;
}

/// Rows take the alternatives in turn.
bool Birth::fitAny(const sql::Expr& condition, bool wanted) {
  const std::vector<sql::Expr>& all = condition.operands;
  const auto near =
      std::ranges::find_if(all, [&](const sql::Expr& one) { return hasNearAtom(one); });
  if (near != all.end()) {
    if (!fit(*near, wanted)) return false;
    for (const sql::Expr& other : all) {
      if (&other != &*near) fit(other, !wanted);
    }
    return holds(condition, wanted);
  }
  for (size_t at = 0; at < all.size(); ++at) {
    const sql::Expr& one = all[(serial_ + at) % all.size()];
    const auto isRuledOut = [&](const sql::Expr& part) {
      return part.slots == 0 && !holds(part, wanted);
    };
    if (one.op == (wanted ? Op::And : Op::Or) && std::ranges::any_of(one.operands, isRuledOut))
      continue;
    if (fit(one, wanted)) return true;
  }
  return false;
}

bool Birth::fit(const sql::Expr& condition, bool wanted) {
  // A cell that is equal by chance is still to be fixed, and to have the host variable's term.
  const bool isBinding =
      condition.op == Op::Compare && condition.sides == 2 && wanted && !joinsColumns(condition);
  if (!isBinding && !hasNearAtom(condition) && holds(condition, wanted)) return true;
  if (condition.op == Op::Not) return fit(condition.operands.front(), !wanted);
  if (condition.op == (wanted ? Op::Or : Op::And)) return fitAny(condition, wanted);
  if (condition.op >= Op::And) {
    for (const sql::Expr& operand : condition.operands) fit(operand, wanted);
  } else if (condition.op == Op::Compare) {
    fitComparison(condition, wanted);
  } else {
    fitAtom(condition, wanted);
  }
  return holds(condition, wanted);
}

void Birth::fitAtom(const sql::Expr& atom, bool wanted) {
  if (nearness && atom.atom == nearness->atom) {
    wanted = nearness->side == sql::Side::Equal;
    isNear_ = true;
  }
  if (atom.op == Op::Exists || atom.op == Op::In) {
    const sql::Query& inner = atom.query.front();
    if (!wanted && !hasNearAtom(atom)) return;
    const Wishes wishes(atom.op == Op::In ? 1 : 0,
                        atom.op == Op::In ? evaluator_.valueOf(atom.operands.front()) : Datum());
    draftInner(atom, wishes);
    const sql::Expr* own = atom.op == Op::In ? mainColumnOf(atom.operands.front()) : nullptr;
    if (Draft* outer = draftOf(own);
        outer != nullptr && match_.size() == inner.from.size() && !inner.isGrouped)
      set(*outer, own->index, evaluator_.resultOf(inner, match_).values.front(), true);
    return;
  }
  const sql::Expr* column = mainColumnOf(atom.operands.front());
  Draft* own = draftOf(column);
  if (own == nullptr) return;
  if (atom.op == Op::IsNull && wanted) set(*own, column->index, nullDatum(), true);
  const sql::Atom* aim = nearness ? &scan_.statement->atoms[nearness->atom] : nullptr;
  if (aim != nullptr && aim->isOfPattern() && atom.atom == aim->index) {
    isNear_ =
        set(*own, column->index, textDatum(run_, textNear(atom.operands[1].name, aim->kind)), true);
    return;
  }
  if (atom.op != Op::Like || !wanted) return;
  const Datum pattern = evaluator_.valueOf(atom.operands[1]);
  if (pattern.kind == sql::Kind::Text)
    set(*own, column->index, textDatum(run_, textLike(stringOf(run_, pattern))), false);
}

/// Sets the column of that operand to values around the other operand.
bool Birth::tryValues(const sql::Expr& atom, bool wanted, size_t operand) {
  const sql::Expr& subject = atom.operands[operand];
  const sql::Expr* column = mainColumnOf(subject);
  Draft* own = draftOf(column);
  if (own == nullptr) return false;
  const Datum before = own->row->cells[column->index];
  Datum goal = evaluator_.valueOf(atom.operands[1 - operand]);
  if (goal.kind == sql::Kind::Number && before.kind == sql::Kind::Number &&
      before.scale > goal.scale)
    goal = numberDatum(unitsAtScale(goal, before.scale), before.scale);
  const bool isAimed = nearness && atom.atom == nearness->atom && !isNear_;
  const int far = 1 + static_cast<int>(serial_);
  std::vector<int> steps = serial_ == 0 ? std::vector{0, 1, -1} : std::vector{far, -far, 0, 1, -1};
  if (isAimed) steps = {(static_cast<int>(nearness->side) - 1) * (operand == 0 ? 1 : -1)};
  const auto takes = [&](const std::optional<Datum>& value) {
    if (!value || !set(*own, column->index, *value, false) || !holds(atom, wanted)) return false;
    const sql::Expr* other = mainColumnOf(atom.operands[1 - operand]);
    own->isFixed[column->index] =
        isAimed || (atom.sides == 2 && wanted && draftOf(other) == nullptr);
    isNear_ = isNear_ || isAimed;
    return true;
  };
  for (const int step : steps) {
    if (atom.sides == 2 && wanted && !isAimed && step != 0) continue;
    const std::optional<Datum> near = stepped(run_, goal, step);
    if (takes(near) || (near && takes(withPart(run_, subject, before, *near)))) return true;
  }
  // The operand is some function of its column.
  for (const int step : {0, 1, -1, 31, -31, 400, -400, 4000, -4000}) {
    if (subject.op == Op::Column || isAimed || before.kind == sql::Kind::Text) break;
    const bool hasClock = isMoment(before.kind) && run_.decision.interface.readsClock;
    const int scaled = before.kind == sql::Kind::Number ? step * std::abs(step) : step;
    if (takes(stepped(run_, hasClock ? currentMoment(run_, before.kind) : before, scaled)))
      return true;
  }
  own->row->cells[column->index] = before;
  return false;
}

void Birth::fitComparison(const sql::Expr& atom, bool wanted) {
  for (const sql::Expr& operand : atom.operands) {
    if (operand.op == Op::Subquery &&
        (hasNearAtom(operand) || evaluator_.valueOf(operand).isNull.isTrue()))
      draftInner(operand, {});
  }
  // Of two columns, that of the later table gives way.
  const sql::Expr* left = mainColumnOf(atom.operands[0]);
  const sql::Expr* right = mainColumnOf(atom.operands[1]);
  const size_t first = left != nullptr && right != nullptr && right->slot > left->slot ? 1 : 0;
  if (!tryValues(atom, wanted, first)) tryValues(atom, wanted, 1 - first);
}

}  // namespace cobeq::machine
