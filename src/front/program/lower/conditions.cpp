#include "lower/conditions.hpp"

#include <algorithm>
#include <array>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

const syntax::Expr& zero() {
  static const syntax::Expr expr{.kind = syntax::ExprKind::Zero, .text = "ZERO"};
  return expr;
}

Test opposite(Test relation) {
  constexpr std::array<Test, 6> opposites = {Test::NotEqual,       Test::Equal,
                                             Test::GreaterOrEqual, Test::Greater,
                                             Test::LessOrEqual,    Test::Less};
  return opposites.at(static_cast<size_t>(relation));
}

/// Reads a condition from left to right, remembering the last subject and operator.
class Expander {
 public:
  Expander(UnitContext& unit, const syntax::Expr* subject) : unit_(unit), subject_(subject) {}

  Logic expand(const syntax::Condition& condition) {
    using Kind = syntax::ConditionKind;
    if (condition.kind == Kind::Not) return negation(expand(condition.parts.front()));
    if (condition.kind == Kind::And || condition.kind == Kind::Or) {
      auto parts =
          mapped(condition.parts, [&](const syntax::Condition& part) { return expand(part); });
      return joined(condition.kind == Kind::And ? LogicKind::And : LogicKind::Or, std::move(parts));
    }
    Logic logic = atom(condition);
    logic.tokens = condition.tokens;
    const bool isNegatedClass = condition.kind == Kind::Class && condition.negated;
    return isNegatedClass ? negation(std::move(logic)) : logic;
  }

 private:
  Logic relation(Test test, const syntax::Expr& object) const {
    return {.kind = LogicKind::Relation, .left = subject_, .relation = test, .right = &object};
  }

  Logic sign(const syntax::Condition& condition) const {
    const Test test = condition.word == "POSITIVE"   ? Test::Greater
                      : condition.word == "NEGATIVE" ? Test::Less
                                                     : Test::Equal;
    return relation(condition.negated ? opposite(test) : test, zero());
  }

  Logic atom(const syntax::Condition& condition) {
    using Kind = syntax::ConditionKind;
    if (condition.subject) subject_ = &*condition.subject;
    const syntax::Expr& object = condition.object ? *condition.object : zero();
    if (condition.kind == Kind::Operand && object.kind == syntax::ExprKind::Reference) {
      if (subject_ != nullptr && unit_.classes.contains(object.text)) {
        return {.kind = LogicKind::Class, .left = subject_, .word = object.text};
      }
      if (isConditionName(unit_, object) || lookUp(unit_, object.text, object.qualifiers).empty()) {
        return {.kind = LogicKind::Name, .left = &object};
      }
    }
    if (subject_ == nullptr) {
      return {.kind = LogicKind::Invalid,
              .word = unit_.textOf(condition.tokens) + " is not a condition"};
    }
    if (condition.kind == Kind::Class) {
      return {.kind = LogicKind::Class, .left = subject_, .word = condition.word};
    }
    if (condition.kind == Kind::Sign) return sign(condition);
    if (condition.kind == Kind::Compare) relation_ = static_cast<Test>(condition.relation);
    return relation(relation_, object);
  }

  UnitContext& unit_;
  const syntax::Expr* subject_;
  Test relation_ = Test::Equal;
};

std::string operandText(const UnitContext& unit, const syntax::Expr& expr) {
  return expr.tokens.empty() ? expr.text : unit.textOf(expr.tokens);
}

/// Looks through NOTs, turning `holds` over for each.
const Logic& withoutNot(const Logic& logic, bool& holds) {
  if (logic.kind != LogicKind::Not) return logic;
  holds = !holds;
  return withoutNot(logic.parts.front(), holds);
}

std::string textOf(const UnitContext& unit, const Logic& whole, bool holds) {
  const Logic& logic = withoutNot(whole, holds);
  const std::string negated = holds ? "" : "NOT ";
  switch (logic.kind) {
    case LogicKind::Relation:
      return operandText(unit, *logic.left) + " " +
             relationText(holds ? logic.relation : opposite(logic.relation)) + " " +
             operandText(unit, *logic.right);
    case LogicKind::Name:
      return negated + operandText(unit, *logic.left);
    case LogicKind::Class:
      return operandText(unit, *logic.left) + " IS " + negated + logic.word;
    case LogicKind::Always:
      return holds ? "TRUE" : "FALSE";
    case LogicKind::Invalid:
      return negated + unit.textOf(logic.tokens);
    default:
      break;
  }
  std::vector<std::string> parts;
  for (const Logic& part : logic.parts) {
    bool partHolds = true;
    const LogicKind kind = withoutNot(part, partHolds).kind;
    const bool mixes = partHolds && kind >= LogicKind::And && kind != logic.kind;
    parts.push_back(mixes ? "(" + textOf(unit, part, true) + ")" : textOf(unit, part, true));
  }
  const std::string text = join(parts, logic.kind == LogicKind::And ? " AND " : " OR ");
  return holds ? text : "NOT (" + text + ")";
}

void checkComparable(UnitContext& unit, const Predicate& predicate, Tokens where) {
  using enum OperandClass;
  const OperandClass left = classOf(unit.program, predicate.left);
  const OperandClass right = classOf(unit.program, predicate.right);
  const bool mixesPointer = (left == Pointer) != (right == Pointer) ||
                            (left == Pointer && predicate.test > Test::NotEqual);
  if (mixesPointer || (left == Arithmetic && right == Text) ||
      (left == Text && right == Arithmetic)) {
    unit.refuse(where, "the two sides of " + predicate.text + " cannot be compared");
  }
}

storage::Bytes membersOf(Lowering& at, const Logic& logic) {
  const std::string upper = "ABCDEFGHIJKLMNOPQRSTUVWXYZ ";
  const auto native = [&](const std::string& letters) {
    return at.unit.dialect.codePage.encode(letters).value_or("");
  };
  if (logic.word == "ALPHABETIC") return native(upper + lowerCase(trim(upper)));
  if (logic.word == "ALPHABETIC-UPPER") return native(upper);
  if (logic.word == "ALPHABETIC-LOWER") return native(lowerCase(upper));
  if (const auto found = at.unit.classes.find(logic.word); found != at.unit.classes.end()) {
    return found->second;
  }
  if (logic.word == "DBCS" || logic.word == "KANJI") {
    throw NotModelled{"the class " + logic.word + " is not modelled"};
  }
  resolve(at.unit, logic.word, {}, logic.tokens);
  at.unit.refuse(logic.tokens, logic.word + " is not a class");
}

class Brancher {
 public:
  Brancher(Lowering& at, bool inLoop) : at_(at), unit_(at.unit), inLoop_(inLoop) {}

  void lower(const Logic& logic, Label whenTrue, Label whenFalse) {
    if (logic.kind == LogicKind::Always) return at_.jump(whenTrue);
    if (logic.kind == LogicKind::Not) return lower(logic.parts.front(), whenFalse, whenTrue);
    if (logic.kind == LogicKind::And || logic.kind == LogicKind::Or) {
      const bool isAnd = logic.kind == LogicKind::And;
      for (const Logic& part : std::span(logic.parts).first(logic.parts.size() - 1)) {
        const Label next = at_.newLabel();
        lower(part, isAnd ? next : whenTrue, isAnd ? whenFalse : next);
        at_.bind(next);
      }
      return lower(logic.parts.back(), whenTrue, whenFalse);
    }
    try {
      lowerAtom(logic, whenTrue, whenFalse);
    } catch (const NotModelled& cause) {
      // An abbreviated relation's subject is not among its tokens.
      const Tokens subject = logic.left != nullptr ? logic.left->tokens : Tokens();
      at_.stop(cause, logic.tokens, {whenTrue, whenFalse}, placesNamedIn(unit_, subject));
    }
  }

 private:
  void lowerAtom(const Logic& logic, Label whenTrue, Label whenFalse) {
    if (logic.kind == LogicKind::Invalid) unit_.refuse(logic.tokens, logic.word);
    Predicate predicate{.test = logic.relation,
                        .inLoop = inLoop_,
                        .separatePrecision = logic.separatePrecision,
                        .text = textOf(unit_, logic, true),
                        .location = unit_.locate(logic.tokens)};
    if (logic.kind == LogicKind::Name)
      return lowerName(*logic.left, predicate, whenTrue, whenFalse);
    if (logic.kind == LogicKind::Relation) {
      predicate.left = valueOf(unit_, *logic.left);
      predicate.right = valueOf(unit_, *logic.right);
      source::Location& location = at_.program.exprs[predicate.right].location;
      if (logic.right == &zero()) location = predicate.location;
      checkComparable(unit_, predicate, logic.tokens);
    } else {
      fillClassTest(logic, predicate);
    }
    at_.branch(std::move(predicate), whenTrue, whenFalse);
  }

  void fillClassTest(const Logic& logic, Predicate& predicate) {
    if (logic.word == "OMITTED") {
      const PlaceId place = placeOf(unit_, *logic.left, Role::Address);
      predicate.left = at_.program.exprs.add({.kind = ExprKind::Address, .place = place});
      predicate.right = at_.program.exprs.add({.kind = ExprKind::Address});
      return;
    }
    predicate.left = stringOf(unit_, *logic.left);
    predicate.test = logic.word == "NUMERIC" ? Test::Numeric : Test::InClass;
    const PlaceId place = at_.program.exprs[predicate.left].place;
    if (place && at_.program.formatOf(place).category == storage::Category::National) {
      throw NotModelled{"a class test of a national item is not modelled"};
    }
    if (predicate.test == Test::InClass) predicate.members = membersOf(at_, logic);
  }

  void lowerName(const syntax::Expr& name, Predicate& predicate, Label whenTrue, Label whenFalse) {
    const Symbol symbol = resolve(unit_, name.text, name.qualifiers, name.tokens);
    predicate.conditionName = name.text;
    if (symbol.kind == SymbolKind::Switch) {
      predicate.left = readOf(unit_, symbol.item);
      predicate.right = integerOf(unit_, symbol.number);
      return at_.branch(predicate, whenTrue, whenFalse);
    }
    predicate.origin = Origin::ConditionName;
    const syntax::DataEntry& entry = *unit_.facts(symbol.item).conditions[symbol.number];
    if (entry.values.empty()) unit_.refuse(name.tokens, name.text + " has no VALUE");
    // Whatever can throw does so here, before any label is left unbound.
    std::vector<Predicate> tests;
    for (const syntax::ValueRange& range : entry.values) {
      const Test first = range.high ? Test::GreaterOrEqual : Test::Equal;
      tests.push_back(valueTest(predicate, name, symbol.item, first, range.low));
      if (range.high) {
        tests.push_back(valueTest(predicate, name, symbol.item, Test::LessOrEqual, *range.high));
      }
    }
    for (size_t index = 0; index < tests.size(); ++index) {
      const bool isRange = tests[index].test == Test::GreaterOrEqual;
      const Label next = index + (isRange ? 2 : 1) == tests.size() ? whenFalse : at_.newLabel();
      if (isRange) at_.branch(std::move(tests[index++]), fallThrough, next);
      at_.branch(std::move(tests[index]), whenTrue, next);
      if (next != whenFalse) at_.bind(next);
    }
  }

  Predicate valueTest(Predicate predicate, const syntax::Expr& name, ItemId variable, Test test,
                      const syntax::Expr& value) {
    predicate.test = test;
    const PlaceId place = conditionVariable(unit_, variable, name, Role::Sending);
    predicate.left = readOf(unit_, place, predicate.location);
    predicate.right = at_.program.exprs.add(conditionValue(unit_, variable, value));
    predicate.text = at_.program.places[place].text + " " + relationText(test) + " " +
                     at_.program.exprs[predicate.right].text;
    checkComparable(unit_, predicate, name.tokens);
    return predicate;
  }

  Lowering& at_;
  UnitContext& unit_;
  bool inLoop_;
};

}  // namespace

Logic logicOf(UnitContext& unit, const syntax::Condition& condition, const syntax::Expr* subject) {
  return Expander(unit, subject).expand(condition);
}

Logic negation(Logic logic) {
  Logic result{.kind = LogicKind::Not};
  result.parts.push_back(std::move(logic));
  return result;
}

Logic joined(LogicKind kind, std::vector<Logic> parts) {
  if (parts.empty()) return kind == LogicKind::And ? Logic() : negation({});
  if (parts.size() == 1) return std::move(parts.front());
  return {.kind = kind, .parts = std::move(parts)};
}

bool isConditionName(UnitContext& unit, const syntax::Expr& expr) {
  if (expr.kind != syntax::ExprKind::Reference) return false;
  return std::ranges::any_of(lookUp(unit, expr.text, expr.qualifiers), [](const Symbol& symbol) {
    return symbol.kind == SymbolKind::ConditionName || symbol.kind == SymbolKind::Switch;
  });
}

void addOutcome(const UnitContext& unit, const Logic& whole, bool holds,
                std::vector<std::string>& outcome) {
  const Logic& logic = withoutNot(whole, holds);
  if (logic.kind == (holds ? LogicKind::And : LogicKind::Or)) {
    for (const Logic& part : logic.parts) addOutcome(unit, part, holds, outcome);
  } else if (logic.kind != LogicKind::Always || !holds) {
    outcome.push_back(textOf(unit, logic, holds));
  }
}

void addEarlierWhen(const UnitContext& unit, const Logic& when, size_t ordinal,
                    std::vector<std::string>& earlier) {
  constexpr size_t spelledOutWhens = 60;
  if (ordinal <= spelledOutWhens) return addOutcome(unit, when, false, earlier);
  earlier = {"NO EARLIER WHEN"};
}

void lowerLogic(Lowering& at, const Logic& logic, Label whenTrue, Label whenFalse, bool inLoop) {
  const Label next = at.newLabel();
  const auto target = [&](Label label) { return label == fallThrough ? next : label; };
  Brancher(at, inLoop).lower(logic, target(whenTrue), target(whenFalse));
  at.bind(next);
}

}  // namespace cobeq::program
