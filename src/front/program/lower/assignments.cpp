// MOVE, the arithmetic verbs and SET.
#include <array>
#include <string_view>

#include "cobeq/base/mapped.hpp"
#include "lower/lowering.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

using storage::Category;

struct Pair {
  ItemId from;
  ItemId to;
};

bool canCorrespond(const UnitContext& unit, ItemId id) {
  const Item& item = unit.program.items[id];
  const storage::Usage usage = unit.formatOf(id).usage;
  return !item.name.empty() && !item.redefines && !item.occurs && usage != storage::Usage::Index &&
         usage != storage::Usage::Pointer;
}

void addPairs(const UnitContext& unit, Pair groups, std::vector<Pair>& pairs) {
  const auto& items = unit.program.items;
  std::map<std::string_view, ItemId> receivers;
  for (const ItemId child : items[groups.to].children) {
    if (canCorrespond(unit, child)) receivers.emplace(items[child].name, child);
  }
  for (const ItemId child : items[groups.from].children) {
    const auto found = receivers.find(items[child].name);
    if (found == receivers.end() || !canCorrespond(unit, child)) continue;
    if (items[child].children.empty() || items[found->second].children.empty()) {
      pairs.push_back({child, found->second});
    } else {
      addPairs(unit, {child, found->second}, pairs);
    }
  }
}

/// By the table of valid elementary moves.
bool isValidMove(const storage::Format& from, const storage::Format& to) {
  const auto isNumber = [](const storage::Format& format) {
    return format.category == Category::NumericEdited || classOf(format) == OperandClass::Number;
  };
  if (from.category == Category::Group || to.category == Category::Group) return true;
  if (isNumber(to)) {
    return from.category != Category::Alphabetic && from.category != Category::AlphanumericEdited;
  }
  if (from.category == Category::National) return to.category == Category::National;
  if (to.category == Category::Alphabetic) return !isNumber(from);
  return from.category != Category::Float && !(from.isNumeric() && from.scale > 0);
}

/// The items of two groups that CORRESPONDING pairs, and their places.
class Correspondence {
 public:
  Correspondence(UnitContext& unit, const syntax::Expr& from, const syntax::Expr& to)
      : unit_(unit), from_(from), to_(to) {
    const Pair groups{resolveItem(unit, from), resolveItem(unit, to)};
    fromRows_ = rowsOf(unit, groups.from, from);
    toRows_ = rowsOf(unit, groups.to, to);
    if (!from.slice.empty() || !to.slice.empty()) {
      unit.refuse(from.tokens, "CORRESPONDING takes no reference modification");
    }
    addPairs(unit, groups, pairs_);
  }

  const std::vector<Pair>& pairs() const { return pairs_; }
  ExprId sender(Pair pair) const {
    const PlaceId place =
        placeAt(unit_, pair.from, fromRows_, Role::Sending, textOf(pair.from, from_));
    return readOf(unit_, place, unit_.locate(from_.tokens));
  }
  PlaceId receiver(Pair pair) const {
    return placeAt(unit_, pair.to, toRows_, Role::Receiving, textOf(pair.to, to_));
  }

 private:
  std::string textOf(ItemId item, const syntax::Expr& group) const {
    return unit_.program.items[item].name + " OF " + unit_.textOf(group.tokens);
  }

  UnitContext& unit_;
  const syntax::Expr& from_;
  const syntax::Expr& to_;
  std::vector<Row> fromRows_;
  std::vector<Row> toRows_;
  std::vector<Pair> pairs_;
};

bool isRounded(const syntax::Receiver& receiver) {
  if (receiver.mode == "TRUNCATION") return false;
  if (receiver.mode.empty() || receiver.mode == "NEAREST-AWAY-FROM-ZERO") return receiver.rounded;
  throw NotModelled{"ROUNDED MODE " + receiver.mode + " is not modelled"};
}

/// As a balanced tree past a few operands, so that a very long list cannot exhaust the stack.
ExprId sumOf(UnitContext& unit, std::span<const syntax::Expr> operands) {
  if (operands.size() == 1) return numberOf(unit, operands.front());
  const size_t split = operands.size() > 200 ? operands.size() / 2 : operands.size() - 1;
  const ExprId left = sumOf(unit, operands.first(split));
  return combine(unit, ExprKind::Add, left, sumOf(unit, operands.subspan(split)));
}

struct Form {
  ArithmeticVerb verb;
  Combine combine;
  ExprKind giving;
  bool otherFirst;  ///< `SUBTRACT A FROM B GIVING` is B - A.
};

Form formOf(syntax::ArithmeticVerb verb) {
  constexpr std::array<Form, 6> forms = {{
      {ArithmeticVerb::Add, Combine::Add, ExprKind::Add, false},
      {ArithmeticVerb::Subtract, Combine::Subtract, ExprKind::Subtract, true},
      {ArithmeticVerb::Multiply, Combine::Multiply, ExprKind::Multiply, false},
      {ArithmeticVerb::Divide, Combine::Divide, ExprKind::Divide, true},
      {ArithmeticVerb::Divide, Combine::Divide, ExprKind::Divide, false},
      {ArithmeticVerb::Compute, Combine::Replace, ExprKind::Add, false},
  }};
  return forms.at(static_cast<size_t>(verb));
}

void lowerCorresponding(Lowering& at, const syntax::Arithmetic& arithmetic) {
  UnitContext& unit = at.unit;
  const Form form = formOf(arithmetic.verb);
  Compute compute{.verb = form.verb, .guarded = !at.source->phrases.empty()};
  for (const syntax::Receiver& receiver : arithmetic.receivers) {
    const Correspondence groups(unit, arithmetic.operands.front(), receiver.item);
    for (const Pair pair : groups.pairs()) {
      if (classOf(unit.formatOf(pair.from)) != OperandClass::Number ||
          classOf(unit.formatOf(pair.to)) != OperandClass::Number) {
        continue;
      }
      compute.value = groups.sender(pair);
      compute.receivers = {{groups.receiver(pair), form.combine, isRounded(receiver)}};
      at.emit(compute);
      compute.keepsRaised = true;
    }
  }
  if (compute.keepsRaised || !compute.guarded) return;
  // With no pair there is no size error, whatever an earlier statement met.
  const PlaceId unused = placeOfItem(unit, unit.addCounter("NO-PAIR"));
  compute.value = integerOf(unit, 0);
  compute.receivers = {{unused}};
  at.emit(compute);
}

void lowerCompute(Lowering& at, const syntax::Arithmetic& arithmetic) {
  UnitContext& unit = at.unit;
  const Form form = formOf(arithmetic.verb);
  const Combine combined = arithmetic.giving ? Combine::Replace : form.combine;
  if (arithmetic.verb == syntax::ArithmeticVerb::DivideBy && !arithmetic.giving) {
    unit.refuse(at.source->head, "DIVIDE BY has no GIVING");
  }
  Compute compute{.verb = form.verb,
                  .value = sumOf(unit, arithmetic.operands),
                  .guarded = !at.source->phrases.empty()};
  if (arithmetic.other) {
    const ExprId other = numberOf(unit, *arithmetic.other);
    compute.value = form.otherFirst ? combine(unit, form.giving, other, compute.value)
                                    : combine(unit, form.giving, compute.value, other);
  }
  for (const syntax::Receiver& receiver : arithmetic.receivers) {
    compute.receivers.push_back({numericPlace(unit, receiver.item, combined == Combine::Replace),
                                 combined, isRounded(receiver)});
  }
  if (arithmetic.remainder) {
    if (!arithmetic.other || compute.receivers.size() != 1) {
      unit.refuse(at.source->head, "REMAINDER needs GIVING with one item");
    }
    compute.remainder = numericPlace(unit, *arithmetic.remainder, true);
  }
  at.emit(std::move(compute));
}

void setConditionName(Lowering& at, const syntax::Expr& name, bool truth) {
  UnitContext& unit = at.unit;
  const Symbol symbol = resolve(unit, name.text, name.qualifiers, name.tokens);
  if (symbol.kind != SymbolKind::ConditionName) {
    unit.refuse(name.tokens, name.text + " is not a condition name");
  }
  const syntax::DataEntry& entry = *unit.facts(symbol.item).conditions[symbol.number];
  const syntax::Expr* value = entry.whenFalse ? &*entry.whenFalse : nullptr;
  if (truth) value = entry.values.empty() ? nullptr : &entry.values.front().low;
  if (value == nullptr) unit.refuse(name.tokens, name.text + " has no value to be set to");
  const ExprId from = at.program.exprs.add(conditionValue(unit, symbol.item, *value));
  const PlaceId to = conditionVariable(unit, symbol.item, name, Role::Receiving);
  // IBM places text as a VALUE clause does, without editing or JUSTIFIED. GnuCOBOL moves it.
  const storage::Format& format = at.program.formatOf(to);
  const bool reshapes = format.category == Category::AlphanumericEdited ||
                        format.category == Category::NumericEdited ||
                        (format.justified && format.category != Category::National);
  if (reshapes && unit.dialect.isIbm() && at.program.exprs[from].kind != ExprKind::Number) {
    at.program.places[to].format = unit.textFormat(at.program.places[to].size);
  }
  emitMove(at, from, {to});
}

void setSwitch(Lowering& at, const syntax::Expr& name, bool on) {
  UnitContext& unit = at.unit;
  for (const syntax::Mnemonic& mnemonic : unit.source.configuration.mnemonics) {
    const auto found = unit.context.switches.find(mnemonic.device);
    if (mnemonic.name != name.text || found == unit.context.switches.end()) continue;
    at.emit(Move{integerOf(unit, on ? 1 : 0), {placeOfItem(unit, found->second)}});
    return;
  }
  resolve(unit, name.text, name.qualifiers, name.tokens);
  unit.refuse(name.tokens, name.text + " is not a switch");
}

void setAddress(Lowering& at, const syntax::Expr& target, ExprId pointer) {
  const Item& item = at.program.items[resolveItem(at.unit, target)];
  if (item.parent || at.program.regions[item.region].section != Section::Linkage) {
    at.unit.refuse(target.tokens, item.name + " is not a record of the LINKAGE SECTION");
  }
  if (classOf(at.program, pointer) != OperandClass::Pointer) {
    at.unit.refuse(target.tokens, toText(at.program, pointer) + " is not a pointer");
  }
  at.emit(Bind{item.region, pointer});
}

/// IBM copies an offset to or from an index data item, where the model copies a row's number. They
/// agree as long as the item serves rows of one size.
void checkIndexCopy(UnitContext& unit, PlaceId from, PlaceId to) {
  if (!isIndex(unit.program, from) || !isIndex(unit.program, to)) return;
  ItemFacts& sender = unit.facts(unit.program.places[from].item);
  ItemFacts& receiver = unit.facts(unit.program.places[to].item);
  // Only a data item has an entry.
  if (sender.entry == nullptr && receiver.entry == nullptr) return;
  if (!sender.indexed) sender.indexed = receiver.indexed;
  if (!receiver.indexed) receiver.indexed = sender.indexed;
  if (sender.indexed == receiver.indexed) return;
  const auto& items = unit.program.items;
  const bool differs =
      unit.dialect.isIbm() && items[sender.indexed].size != items[receiver.indexed].size;
  unit.noteDoubt(differs ? "an index data item for rows of two sizes is not modelled" : "");
}

void setValue(Lowering& at, const syntax::Assignment& assignment, const syntax::Expr& value) {
  UnitContext& unit = at.unit;
  const Combine combined = assignment.kind == syntax::SetKind::To     ? Combine::Replace
                           : assignment.kind == syntax::SetKind::UpBy ? Combine::Add
                                                                      : Combine::Subtract;
  Compute compute{.verb = ArithmeticVerb::Set};
  for (const syntax::Expr& target : assignment.targets) {
    const bool isAddress = target.kind == syntax::ExprKind::AddressOf;
    const PlaceId place = isAddress ? PlaceId() : placeOf(unit, target);
    if (isAddress || at.program.formatOf(place).category == Category::Pointer) {
      if (combined != Combine::Replace)
        throw NotModelled{"arithmetic on a pointer is not modelled"};
      const ExprId pointer = valueOf(unit, value);
      isAddress ? setAddress(at, target.operands.front(), pointer) : emitMove(at, pointer, {place});
    } else if (classOf(at.program.formatOf(place)) == OperandClass::Number) {
      compute.receivers.push_back({place, combined});
    } else {
      unit.refuse(target.tokens, at.program.places[place].text + " is no index, number or pointer");
    }
  }
  if (compute.receivers.empty()) return;
  compute.value = numberOf(unit, value);
  for (const Receiver& receiver : compute.receivers) {
    checkIndexCopy(unit, at.program.exprs[compute.value].place, receiver.place);
  }
  at.emit(std::move(compute));
}

}  // namespace

void emitMove(Lowering& at, ExprId from, std::vector<PlaceId> to) {
  const OperandClass sender = classOf(at.program, from);
  for (const PlaceId place : to) {
    const OperandClass receiver = classOf(at.program.formatOf(place));
    if (sender == OperandClass::Arithmetic ||
        (sender == OperandClass::Pointer) != (receiver == OperandClass::Pointer)) {
      at.unit.refuse(at.source->head, toText(at.program, from) + " cannot be moved to " +
                                          at.program.places[place].text);
    }
  }
  at.emit(Move{from, std::move(to)});
}

void lower(Lowering& at, const syntax::Move& move) {
  UnitContext& unit = at.unit;
  at.attempt(at.source->head, [&] {
    if (!move.corresponding) {
      const ExprId from = valueOf(unit, move.from);
      const auto receiverOf = [&](const syntax::Expr& to) { return placeOf(unit, to); };
      return emitMove(at, from, mapped(move.to, receiverOf));
    }
    for (const syntax::Expr& receiver : move.to) {
      const Correspondence groups(unit, move.from, receiver);
      for (const Pair pair : groups.pairs()) {
        // Under IBM, items correspond only if the move is valid. GnuCOBOL tries it anyway.
        const ExprId from = groups.sender(pair);
        const PlaceId to = groups.receiver(pair);
        const Label moves = at.newLabel();
        const Label done = at.newLabel();
        if (!isValidMove(unit.formatOf(pair.from), unit.formatOf(pair.to))) {
          at.jump(unit.dialect.isIbm() ? done : moves);
        }
        at.bind(moves);
        emitMove(at, from, {to});
        at.bind(done);
      }
    }
  });
}

void lower(Lowering& at, const syntax::Arithmetic& arithmetic) {
  at.attempt(at.source->head, [&] {
    arithmetic.corresponding ? lowerCorresponding(at, arithmetic) : lowerCompute(at, arithmetic);
  });
  lowerPhrases(at);
}

void lower(Lowering& at, const syntax::Set& set) {
  using enum syntax::SetKind;
  at.attempt(at.source->head, [&] {
    for (const syntax::Assignment& assignment : set.assignments) {
      if (assignment.value) {
        setValue(at, assignment, *assignment.value);
        continue;
      }
      for (const syntax::Expr& target : assignment.targets) {
        if (assignment.kind == On || assignment.kind == Off) {
          setSwitch(at, target, assignment.kind == On);
        } else {
          setConditionName(at, target, assignment.kind == True);
        }
      }
    }
  });
}

}  // namespace cobeq::program
