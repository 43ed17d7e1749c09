#include "versions/execution.hpp"

#include <algorithm>

#include "cobeq/base/overloaded.hpp"

namespace cobeq::prove::versions {
namespace {

/// Bytes times the offsets that they can be at.
constexpr size_t mostPicks = 150'000;

/// Its record has no other way to lay those bytes out.
bool hasOneView(const program::Program& program, program::PlaceId place) {
  const program::ItemId own = program.places[place].item;
  const program::Region& region = program.regions[program.places[place].region];
  if (!own || region.records.size() != 1) return false;
  for (program::ItemId id = own; program.items[id].parent; id = program.items[id].parent) {
    const auto redefinesIt = [&](program::ItemId it) { return program.items[it].redefines == id; };
    if (program.items[id].redefines ||
        std::ranges::any_of(program.items[program.items[id].parent].children, redefinesIt))
      return false;
  }
  return true;
}

bool onlyAdds(const program::Program& program, program::ExprId id) {
  const program::Expr& expr = program.exprs[id];
  return expr.kind <= program::ExprKind::Subtract && (!expr.left || onlyAdds(program, expr.left)) &&
         (!expr.right || onlyAdds(program, expr.right));
}

bool onlyAdds(const program::Program& program, const program::Operation& operation) {
  const auto* compute = std::get_if<program::Compute>(&operation);
  if (compute == nullptr) return !std::holds_alternative<program::Branch>(operation);
  return onlyAdds(program, compute->value) &&
         std::ranges::all_of(compute->receivers, [](const program::Receiver& it) {
           return it.combine <= program::Combine::Subtract;
         });
}

void performExactly(Execution& run) {
  using namespace program;
  std::visit(Overloaded{
                 [&](const OneOf<String, Unstring, Inspect, CheckOrder, Effect> auto& it) {
                   perform(run, it);
                 },
                 [&](const auto&) {
                   const std::optional<core::Code>& code = run.side.codeOf(run.unit, run.at);
                   code ? run.evaluate(*code) : throw Inexact{};
                 },
             },
             run.program.instructions[run.at].operation);
}

void commitHalts(const Execution& run, const State& state, FormulaId when) {
  for (const auto& [truth, abend] : run.halts) {
    const FormulaId happens = run.f.both(when, truth);
    abend ? run.side.abend(state, happens, abend) : run.side.leaveUndefined(state, happens, run.at);
  }
}

}  // namespace

Execution::Execution(Side& side, State state, ActivationId activation, program::InstructionId at)
    : side(side),
      r(side.r),
      f(side.r.f),
      program(side.program),
      unit(side.unitOf(activation)),
      at(at),
      state(std::move(state)),
      activation_(activation) {
  r.enter(this->state.way);
}

FormulaId Execution::abendNamed(std::string_view code) {
  Integer number;
  for (const unsigned char letter : code) number = number * 256 + letter;
  return f.constant(number);
}

FormulaId Execution::settle(FormulaId value) {
  const bool stays =
      side.version == Version::New && onlyAdds(program, program.instructions[at].operation);
  return stays ? value : r.settle(side.version, value);
}

Extent Execution::recordOf(program::PlaceId place) const {
  const auto record =
      extentOf(side.graph, side.layout, program, activation_, program.places[place].region);
  return record ? *record : throw Inexact{};
}

FormulaId Execution::isInside(const Span& span) {
  const FormulaId end = f.make(Operator::Add, span.offset, span.size);
  return r.decided(
      f.negation(f.any({f.less(span.offset, Formulas::never), f.less(span.size, Formulas::never),
                        f.less(f.constant(span.record.size()), end)})));
}

FormulaId Execution::leavesCommarea(const Span& span) {
  if (!side.commareaLength) return Formulas::never;
  const Extent commarea = side.layout.homes[side.decision.interface.commarea].extent;
  if (!commarea.contains(span.record)) return Formulas::never;
  const FormulaId end = f.make(Operator::Add, f.make(Operator::Add, span.offset, span.size),
                               span.record.begin - commarea.begin);
  return r.decided(f.less(side.commareaLength, end));
}

FormulaId Execution::overlap(const Span& a, const Span& b) {
  if (!a.record.overlaps(b.record)) return Formulas::never;
  const FormulaId gap = f.make(Operator::Add, f.make(Operator::Subtract, b.offset, a.offset),
                               Integer(b.record.begin) - a.record.begin);
  const FormulaId isBefore = f.less(gap, a.size);
  return r.decided(
      f.both(isBefore, f.less(f.make(Operator::Subtract, Formulas::never, gap), b.size)));
}

std::vector<int64_t> Execution::offsetsOf(const Span& span) {
  const Integer shortest = std::max(r.rangeOf(span.size).low, Integer());
  const Range range = r.rangeOf(span.offset) & Range{0, Integer(span.record.size()) - shortest};
  const solver::Affine affine = f.affineOf(span.offset);
  const Integer step = std::max(affine.factor.abs(), Integer(1));
  std::vector<int64_t> offsets;
  for (Integer it = range.low + floorModulo(affine.constant - range.low, step); it <= range.high;
       it += step)
    offsets.push_back(it.toInt64());
  if (offsets.size() > 1 && offsets.size() * std::max(longest(span), 16U) > mostPicks)
    throw Inexact{};
  return offsets;
}

uint32_t Execution::longest(const Span& span) {
  const Integer first = std::max(r.rangeOf(span.offset).low, Integer());
  const Integer& size = r.rangeOf(span.size).high;
  if (f.isConstant(span.size)) return std::max<int64_t>(size.toInt64(), 0);
  return std::max<int64_t>(std::min(size, Integer(span.record.size()) - first).toInt64(), 0);
}

Chars Execution::read(const Span& span) {
  Chars text{Bytes(longest(span), space()), span.size};
  const std::vector<int64_t> offsets = offsetsOf(span);
  for (auto offset = offsets.rbegin(); offset != offsets.rend(); ++offset) {
    const FormulaId isThere = offset == offsets.rbegin()
                                  ? Formulas::always
                                  : f.make(Operator::Equal, span.offset, *offset);
    const size_t count = std::min<size_t>(text.bytes.size(), span.record.size() - *offset);
    for (size_t index = 0; index < count && isThere != Formulas::never; ++index) {
      const FormulaId byte = r.plain(state.storage.at(span.record.begin + *offset + index));
      text.bytes[index] = f.pick(isThere, byte, text.bytes[index]);
    }
  }
  for (size_t index = 0; !f.isConstant(span.size) && index < text.bytes.size(); ++index) {
    text.bytes[index] =
        f.pick(r.decided(f.less(f.constant(index), span.size)), text.bytes[index], space());
  }
  return text;
}

void Execution::write(const Span& span, const Bytes& bytes, FormulaId when) {
  const std::vector<int64_t> offsets = offsetsOf(span);
  for (const int64_t offset : offsets) {
    const FormulaId isThere =
        offsets.size() == 1 ? when : f.both(when, f.make(Operator::Equal, span.offset, offset));
    const size_t count = std::min<size_t>(bytes.size(), span.record.size() - offset);
    for (size_t index = 0; index < count && isThere != Formulas::never; ++index) {
      const uint32_t address = span.record.begin + offset + index;
      if (!bytes[index]) continue;
      const FormulaId isWritten = f.both(isThere, r.decided(f.less(f.constant(index), span.size)));
      state.storage.set(address, f.pick(isWritten, bytes[index], state.storage.at(address)));
    }
  }
}

void Execution::noteNumber(const Span& span, const storage::Format& format) {
  if (!format.isNumeric() || span.size != f.constant(format.size)) return;
  for (const int64_t offset : offsetsOf(span))
    side.numberAt.try_emplace(span.record.begin + offset, Numeral{&format, &unit.dialect});
}

Decoded Execution::decode(const Span& span, const storage::Format& format) {
  if (span.size != f.constant(format.size)) throw Inexact{};
  noteNumber(span, format);
  Decoded number = r.numbers.decode({&format, &unit.dialect}, read(span).bytes);
  number.units = r.plain(number.units);
  number.sign = r.plain(number.sign);
  number.isRegular = r.decided(number.isRegular);
  number.isExcused = r.decided(number.isExcused);
  return number;
}

Decoded Execution::load(const Span& span, const storage::Format& format, program::PlaceId place) {
  Decoded number = decode(span, format);
  const FormulaId isInvalid = f.both(number.isExcused, f.negation(number.isRegular));
  if (isInvalid != Formulas::never) {
    Trust& trust = side.common.trust;
    const bool isOld = side.version == Version::Old;
    // A record of another layout is valid, whatever it has in the place of this field.
    const program::Section section = program.regions[program.places[place].region].section;
    const bool isField = section == program::Section::Linkage || hasOneView(program, place);
    if (isOld && isField && section == program::Section::File) trust.invalid.insert(isInvalid);
    const bool isAssumed =
        isOld ? isField
              : trust.invalid.contains(isInvalid) && !trust.tested.contains(number.isNumeric);
    if (isAssumed) r.exclude(isInvalid, side.endings.hasAbended);
    if (isAssumed || r.isExcluded(isInvalid, side.endings.hasAbended) ||
        (!isOld && side.holds(f.negation(isInvalid))))
      number.isRegular = number.isExcused;
  }
  if (number.isRegular != Formulas::never && side.holds(number.isRegular))
    number.isRegular = Formulas::always;
  require(number.isRegular);
  number.units = settle(number.units);
  return number;
}

void Execution::put(const Span& span, const storage::Format& format, FormulaId units,
                    FormulaId sign, FormulaId when) {
  noteNumber(span, format);
  write(span, r.numbers.encode({&format, &unit.dialect}, units, sign), when);
}

Bytes Execution::fitted(const Chars& text, size_t size) const {
  Bytes bytes = text.bytes;
  while (text.repeats && bytes.size() < size)
    bytes.push_back(bytes[bytes.size() - text.bytes.size()]);
  bytes.resize(size, space());
  return bytes;
}

FormulaId Execution::compare(Operator op, const Chars& left, const Chars& right) {
  constexpr size_t mostDigits = 31;
  const size_t size = std::max<size_t>(
      {left.repeats ? 0 : left.bytes.size(), right.repeats ? 0 : right.bytes.size(), 1});
  Bytes a = fitted(left, size);
  Bytes b = fitted(right, size);
  // A pattern goes only as far as the other side.
  for (const auto& [pattern, other] : {std::pair(&left, &right), {&right, &left}}) {
    if (!pattern->repeats || other->repeats) continue;
    for (size_t index = 1; index < size; ++index) {
      FormulaId& byte = (pattern == &left ? a : b)[index];
      byte = f.pick(f.less(f.constant(index), other->length), byte, space());
    }
  }
  const int zero = unit.dialect.codePage.of('0');
  const auto isDigit = [&](FormulaId it) {
    return f[it].range.low >= zero && f[it].range.high <= zero + 9;
  };
  if (size <= mostDigits && std::ranges::all_of(a, isDigit) && std::ranges::all_of(b, isDigit)) {
    const FormulaId first = r.numbers.decode(a).units;
    return f.make(op, first, r.numbers.decode(b).units);
  }
  std::vector<FormulaId> equal;
  FormulaId isLess = Formulas::never;
  for (size_t index = size; index-- > 0;) {
    equal.push_back(f.equal(a[index], b[index]));
    if (op == Operator::Less)
      isLess = f.either(f.less(a[index], b[index]), f.both(equal.back(), isLess));
  }
  return op == Operator::Less ? isLess : f.all(equal);
}

FormulaId execute(Side& side, State& state, ActivationId activation, program::InstructionId at) {
  Formulas& f = side.r.f;
  Execution exact(side, state, activation, at);
  try {
    performExactly(exact);
    if (exact.isRegular != Formulas::never && side.holds(exact.isRegular))
      exact.isRegular = Formulas::always;
  } catch (const Inexact&) {
    exact.isRegular = Formulas::never;
  }
  const FormulaId isRegular = exact.isRegular;
  commitHalts(exact, state, isRegular);
  if (isRegular == Formulas::always) {
    state = std::move(exact.state);
    return exact.truth;
  }
  Execution opaque(side, state, activation, at);
  try {
    performOpaquely(opaque);
  } catch (const Inexact&) {
    if (!side.holds(isRegular, Stake::Step)) side.stick(Obstacle::Kind::Unmodelled, at);
  }
  state = opaque.state;
  commitHalts(opaque, state, f.negation(isRegular));
  if (isRegular != Formulas::never) side.r.ways.blend(isRegular, exact.state, state);
  return f.choose(isRegular, exact.truth, opaque.truth);
}

}  // namespace cobeq::prove::versions
