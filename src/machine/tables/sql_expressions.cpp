// The values and the truths of SQL's expressions.
#include <algorithm>
#include <array>

#include "tables/evaluator.hpp"

namespace cobeq::machine {
namespace {

using sql::Op;

Truth certainly(const Tracked& truth) { return {truth, negation(truth)}; }

std::string turnedPattern(std::string pattern, sql::AtomKind kind) {
  if (kind == sql::AtomKind::Anchor) return "%" + pattern + "%";
  if (kind == sql::AtomKind::LastLetter) pattern[pattern.find_last_not_of("%_")] = '_';
  if (kind == sql::AtomKind::Wildcard) std::erase(pattern, '%');
  return pattern;
}

bool readsColumn(const sql::Expr& expr, const sql::Atom& atom) {
  if (expr.op == Op::Column) return expr.slot == atom.slot && expr.index == atom.index;
  return std::ranges::any_of(expr.operands,
                             [&](const sql::Expr& one) { return readsColumn(one, atom); });
}

}  // namespace

Unobserved::Unobserved(Run& run)
    : run_(run),
      observer_(std::exchange(run.options.observer, nullptr)),
      notes_(run.outcome.notes.size()),
      restsOnRule_(run.outcome.restsOnRule),
      leavesOrderOpen_(run.outcome.leavesOrderOpen) {}

Unobserved::~Unobserved() {
  run_.options.observer = observer_;
  run_.outcome.notes.resize(notes_);
  run_.outcome.restsOnRule = restsOnRule_;
  run_.outcome.leavesOrderOpen = leavesOrderOpen_;
}

const sql::Atom* Evaluator::turnedAs(sql::AtomKind kind) const {
  return turned && statement_.atoms[turned->first].kind == kind ? &statement_.atoms[turned->first]
                                                                : nullptr;
}

bool Evaluator::turns(sql::AtomKind kind, uint32_t slot, uint32_t index) const {
  const sql::Atom* atom = turnedAs(kind);
  return atom != nullptr && atom->slot == slot && atom->index == index;
}

Datum Evaluator::cellOf(const sql::Expr& column) {
  if (slots[column.slot] == nullptr) return nullDatum();
  const Datum& cell = slots[column.slot]->cells[column.index];
  if (isChoosingRows_ || !cell.isNull.isTrue() ||
      !turns(sql::AtomKind::UsedNull, column.slot, column.index))
    return cell;
  // A low value, so that it changes an order too, and one that no fallback is likely to be.
  constexpr std::array texts{"", "", "#", "1901-01-01", "00.00.01", "1901-01-01-00.00.01"};
  if (column.kind <= sql::Kind::Number) return numberDatum(isAveraging_ ? 0 : -7);
  return convertedTo(run_, textDatum(run_, texts[static_cast<size_t>(column.kind)]), column.kind);
}

Datum Evaluator::choiceOf(const sql::Expr& expr) {
  size_t at = 0;
  while (at + 1 < expr.operands.size() &&
         !run_.decide(Assumption::Chosen, truthOf(expr.operands[at]).isTrue))
    at += 2;
  return valueOf(expr.operands[std::min(at + 1, expr.operands.size() - 1)]);
}

Datum Evaluator::functionOf(const sql::Expr& expr) {
  constexpr uint32_t adjustedDate = 1U << 6;
  std::vector<Datum> arguments;
  for (const sql::Expr& operand : expr.operands) {
    if (expr.name == "CHAR" && !arguments.empty()) break;
    Datum value = valueOf(operand);
    const bool lacks = isNull(value);
    if (expr.name == "COALESCE") {
      if (!lacks)
        return value.kind == sql::Kind::Text ? convertedTo(run_, value, expr.kind) : value;
    } else if (lacks) {
      return expr.name == "NULLIF" && !arguments.empty() ? arguments[0] : nullDatum();
    } else {
      arguments.push_back(std::move(value));
    }
  }
  if (arguments.empty()) return nullDatum();
  if (expr.name == "NULLIF")
    return run_.decide(Assumption::Chosen, compared(run_, arguments[0], arguments[1]).isEqual)
               ? nullDatum()
               : arguments[0];
  if (expr.operands.back().op != Op::Duration || arguments[0].kind == sql::Kind::Unknown)
    return applyFunction(run_, expr, arguments);
  const int64_t count =
      run_.pin(unitsAtScale(convertedTo(run_, arguments[1], sql::Kind::Number), 0));
  bool isAdjusted = false;
  Datum moved = movedMoment(run_, arguments[0], expr.operands.back().name,
                            expr.name == "-" ? -count : count, isAdjusted);
  if (isAdjusted) warnings |= adjustedDate;
  return moved;
}

Datum Evaluator::valueOf(const sql::Expr& expr) {
  constexpr int severalRows = -811;
  switch (expr.op) {
    case Op::Number: {
      const bool isWhole =
          expr.name.find('.') == std::string::npos && expr.number.units.fitsInt64();
      return numberDatum(expr.number.units, expr.number.scale,
                         !isWhole                              ? 0
                         : expr.number.units.abs() > INT32_MAX ? 8
                                                               : 4);
    }
    case Op::Text:
      return {.kind = sql::Kind::Text,
              .literal = expr.bytes.data(),
              .extent = {0, static_cast<uint32_t>(expr.bytes.size())}};
    case Op::Host:
      return hosts_[expr.index];
    case Op::Column:
      return cellOf(expr);
    case Op::Current:
      return currentMoment(run_, expr.kind);
    case Op::Function:
      return functionOf(expr);
    case Op::Aggregate:
      return aggregateOf(expr);
    case Op::Duration:
      return valueOf(expr.operands.front());
    case Op::Case:
      return choiceOf(expr);
    case Op::Subquery: {
      const std::vector<ResultRow> results = resultsOf(expr.query.front());
      if (results.size() > 1) throw SqlError{severalRows};
      return results.empty() ? nullDatum() : results.front().values.front();
    }
    default:
      return nullDatum();
  }
}

Truth Evaluator::comparisonOf(const sql::Expr& expr) {
  const Datum left = valueOf(expr.operands[0]);
  const Datum right = valueOf(expr.operands[1]);
  if (isNull(left) || isNull(right)) return {0, 0};
  if (!left.isSet || !right.isSet) run_.restOn(Hazard::UnsetStorage);
  const Standing standing = compared(run_, left, right);
  const bool isTurned = turned && expr.atom == turned->first;
  const uint8_t sides = expr.sides ^ (isTurned ? 1U << turned->second : 0U);
  // Those that hold above are the negations of the others.
  const bool holdsAbove = (sides & 4U) != 0;
  const unsigned others = holdsAbove ? ~sides : sides;
  const Tracked truth =
      either((others & 1U) != 0 ? standing.isBelow : 0, (others & 2U) != 0 ? standing.isEqual : 0);
  return certainly(holdsAbove ? negation(truth) : truth);
}

Truth Evaluator::membershipOf(const sql::Expr& expr) {
  const bool took = std::exchange(takesOrder, false);
  const std::vector<ResultRow> results = resultsOf(expr.query.front());
  takesOrder = took;
  if (expr.op == Op::Exists) return certainly(!results.empty());
  const Datum value = valueOf(expr.operands.front());
  Truth any{0, 1};
  for (const ResultRow& result : results) {
    const bool isUnknown = isNull(value) || isNull(result.values.front());
    const Truth one =
        isUnknown ? Truth() : certainly(compared(run_, value, result.values.front()).isEqual);
    any = {either(any.isTrue, one.isTrue), both(any.isFalse, one.isFalse)};
  }
  return any;
}

Truth Evaluator::atomOf(const sql::Expr& expr) {
  if (expr.op == Op::In || expr.op == Op::Exists) return membershipOf(expr);
  Datum subject = valueOf(expr.operands.front());
  if (subject.kind == sql::Kind::Unknown && !subject.isNull.isTrue())
    compared(run_, subject, subject);
  if (expr.op == Op::IsNull) return certainly(subject.isNull);
  Datum pattern = valueOf(expr.operands[1]);
  if (const sql::Atom* own = turned ? &statement_.atoms[turned->first] : nullptr;
      own != nullptr && own->isOfPattern() && expr.atom == own->index) {
    pattern = textDatum(run_, turnedPattern(expr.operands[1].name, own->kind));
    // Without its wildcards it is an equality, in which trailing spaces do not count.
    if (own->kind == sql::AtomKind::Wildcard && subject.kind == sql::Kind::Text)
      subject = trimmed(run_, subject);
  }
  const Datum escape = expr.operands.size() > 2 ? valueOf(expr.operands[2]) : Datum();
  if (isNull(subject) || isNull(pattern) || isNull(escape)) return {0, 0};
  if (subject.kind != sql::Kind::Text || pattern.kind != sql::Kind::Text)
    throw SqlError{0, "LIKE of anything but texts is not modelled"};
  if (!subject.isSet || !pattern.isSet) run_.restOn(Hazard::UnsetStorage);
  return certainly(
      isLike(bytesOf(run_, subject), bytesOf(run_, pattern), bytesOf(run_, escape), run_.codePage));
}

Truth Evaluator::testOf(const sql::Expr& expr) {
  Truth truth = expr.op == Op::Compare ? comparisonOf(expr) : atomOf(expr);
  if (expr.op != Op::Compare && turned && expr.atom == turned->first)
    return certainly(turned->second == static_cast<uint8_t>(sql::Side::Below));
  const sql::Atom* null = turnedAs(sql::AtomKind::TestedNull);
  if (null == nullptr || expr.op == Op::IsNull || !readsColumn(expr, *null) ||
      slots[null->slot] == nullptr || !slots[null->slot]->cells[null->index].isNull.isTrue())
    return truth;
  // What was unknown now lets a row through, under a NOT too.
  return {negation(truth.isTrue), negation(truth.isFalse)};
}

Truth Evaluator::truthOf(const sql::Expr& expr) {
  if (expr.op < Op::And) return testOf(expr);
  Truth all = truthOf(expr.operands.front());
  if (expr.op == Op::Not) return {all.isFalse, all.isTrue};
  for (const sql::Expr& operand : std::span(expr.operands).subspan(1)) {
    const Truth one = truthOf(operand);
    all = expr.op == Op::And
              ? Truth{both(all.isTrue, one.isTrue), either(all.isFalse, one.isFalse)}
              : Truth{either(all.isTrue, one.isTrue), both(all.isFalse, one.isFalse)};
  }
  return all;
}

Tracked Evaluator::meetsAll(std::span<const sql::Expr> conditions) {
  Tracked all = 1;
  const bool was = std::exchange(isChoosingRows_, true);
  for (const sql::Expr& condition : conditions) {
    all = both(all, truthOf(condition).isTrue);
    if (!all.isSymbolic() && !all.isTrue()) break;
  }
  isChoosingRows_ = was;
  return all;
}

}  // namespace cobeq::machine
