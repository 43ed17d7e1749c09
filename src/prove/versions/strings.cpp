// STRING, UNSTRING, INSPECT and DISPLAY in their common forms, byte by byte, so that a loop or a
// MOVE can be proved to do the same. Any other form is left opaque.
#include <algorithm>
#include <numeric>

#include "cobeq/base/mapped.hpp"
#include "versions/execution.hpp"

namespace cobeq::prove::versions {
namespace {

using program::InspectMode;

/// Of a text whose parts can start anywhere.
constexpr size_t longestSplit = 96;
constexpr size_t longestInspected = 512;

void expect(bool isCommon) {
  if (!isCommon) throw Inexact{};
}

/// Several phrases of an INSPECT can add to one item.
bool areOneCounter(const Execution& run, const Operand& a, const Operand& b) {
  const program::Place& one = run.program.places[a.place];
  const program::Place& other = run.program.places[b.place];
  return std::holds_alternative<program::Inspect>(run.program.instructions[run.at].operation) &&
         a.isRead && b.isRead && b.isWritten && one.isFixed() && other.isFixed() &&
         one.item == other.item && one.offset == other.offset;
}

/// No operand is written where another one is, so the order of their evaluation does not matter.
void requireApart(Execution& run) {
  const std::vector<Operand>& operands = run.side.signatureAt(run.at).operands;
  for (const Operand& written : operands) {
    expect(run.program.formatOf(written.place).category != storage::Category::National);
    for (const Operand& other : operands) {
      if (!written.isWritten || written.place == other.place || areOneCounter(run, written, other))
        continue;
      const Span span = run.locate(written.place);
      run.require(run.f.negation(run.overlap(span, run.locate(other.place))));
    }
  }
}

Bytes fixedBytesOf(Execution& run, program::ExprId id) {
  const Chars text = charsOf(run, id);
  expect(run.f.isConstant(text.length) && !text.bytes.empty());
  return text.bytes;
}

FormulaId byteOf(Execution& run, program::ExprId id) {
  const Bytes bytes = fixedBytesOf(run, id);
  const program::PlaceId place = run.program.exprs[id].place;
  expect(bytes.size() == 1 && (!place || !run.program.formatOf(place).isSigned));
  return bytes[0];
}

FormulaId standsAt(Formulas& f, const Bytes& text, size_t index, const Bytes& pattern) {
  if (index + pattern.size() > text.size()) return Formulas::never;
  std::vector<FormulaId> all;
  for (const FormulaId byte : pattern) all.push_back(f.equal(text[index++], byte));
  return f.all(all);
}

/// A POINTER, COUNT or TALLYING item.
class Counter {
 public:
  Counter(Execution& run, program::PlaceId place)
      : run_(run), place_(place), format_(run.program.formatOf(place)), span_(run.locate(place)) {
    expect(format_.isNumeric() && format_.scale == 0);
  }

  FormulaId load() { return run_.load(span_, format_, place_).units; }
  void store(FormulaId units, FormulaId when) {
    const storage::UnitRange range = storage::pictureRange(format_);
    const storage::UnitRange stored = storage::storedRange(format_);
    const FormulaId fits = run_.f.within(units, {0, std::min(range.high, stored.high)});
    run_.require(run_.f.either(run_.f.negation(when), fits));
    run_.put(span_, format_, run_.settle(units), Formulas::never, when);
  }

 private:
  Execution& run_;
  program::PlaceId place_;
  const storage::Format& format_;
  Span span_;
};

/// From 0. A pointer that is outside the text is irregular.
FormulaId startIn(Execution& run, program::PlaceId pointer, size_t size) {
  if (!pointer) return Formulas::never;
  const FormulaId position = Counter(run, pointer).load();
  const FormulaId isInside = run.r.decided(run.f.within(position, {1, size}));
  run.require(isInside);
  return run.f.choose(isInside, run.f.make(Operator::Subtract, position, 1), Formulas::never);
}

FormulaId lesser(Execution& run, FormulaId a, FormulaId b) {
  return run.f.choose(run.r.decided(run.f.less(a, b)), a, b);
}

Span partOf(Execution& run, const Span& whole, FormulaId start, FormulaId size) {
  return {whole.record, run.f.make(Operator::Add, whole.offset, start), size};
}

/// For each byte: it is behind the first AFTER, and before the first BEFORE.
std::vector<FormulaId> reachOf(Execution& run, const Bytes& text,
                               const program::InspectPhrase& phrase) {
  expect(!phrase.before || !phrase.after);
  std::vector<FormulaId> reach(text.size(), Formulas::always);
  if (!phrase.before && !phrase.after) return reach;
  const FormulaId mark = byteOf(run, phrase.before ? phrase.before : phrase.after);
  FormulaId isMet = Formulas::never;
  for (size_t at = 0; at < text.size(); ++at) {
    const FormulaId wasMet = std::exchange(isMet, run.f.either(isMet, run.f.equal(text[at], mark)));
    reach[at] = phrase.before ? run.f.negation(isMet) : wasMet;
  }
  return reach;
}

void convert(Execution& run, const program::InspectPhrase& phrase, Bytes& text) {
  const Bytes from = fixedBytesOf(run, phrase.pattern);
  const Chars given = charsOf(run, phrase.replacement);
  expect(run.f.isConstant(given.length) && (given.repeats || given.bytes.size() == from.size()));
  const Bytes to = run.fitted(given, from.size());
  std::array<uint8_t, 256> table{};
  std::iota(table.begin(), table.end(), 0);
  for (size_t at = from.size(); at-- > 0;) {
    expect(run.f.isConstant(from[at]) && run.f.isConstant(to[at]));
    table.at(from[at].index) = to[at].index;
  }
  const std::vector<FormulaId> reach = reachOf(run, text, phrase);
  for (size_t at = 0; at < text.size(); ++at)
    text[at] = run.f.pick(reach[at], run.translate(text[at], table), text[at]);
}

/// Which bytes the phrase takes, of those that no earlier one has.
std::vector<FormulaId> hitsOf(Execution& run, const Bytes& text,
                              const program::InspectPhrase& phrase,
                              const std::vector<FormulaId>& taken) {
  Formulas& f = run.f;
  expect(phrase.mode != InspectMode::Trailing);
  std::vector<FormulaId> hits = reachOf(run, text, phrase);
  const FormulaId pattern = phrase.pattern ? byteOf(run, phrase.pattern) : FormulaId();
  FormulaId isActive = Formulas::always;
  for (size_t at = 0; at < text.size(); ++at) {
    const FormulaId isOutside = f.negation(hits[at]);
    const FormulaId matches =
        f.all({hits[at], isActive, pattern ? f.equal(text[at], pattern) : Formulas::always});
    hits[at] = f.both(matches, f.negation(taken[at]));
    // GnuCOBOL's LEADING steps over what an earlier phrase has taken.
    if (phrase.mode == InspectMode::Leading)
      isActive = f.choose(isOutside, isActive, run.unit.dialect.isIbm() ? hits[at] : matches);
    if (phrase.mode == InspectMode::First) isActive = f.both(isActive, f.negation(hits[at]));
  }
  return hits;
}

}  // namespace

Chars charsOf(Execution& run, program::ExprId id) {
  using program::ExprKind;
  const program::Expr& expr = run.program.exprs[id];
  if (expr.kind == ExprKind::Read) return run.read(run.locate(expr.place));
  expect(expr.kind <= ExprKind::Zero && !expr.national);
  return {mapped(expr.bytes, Formulas::ofByte), run.f.constant(expr.bytes.size()),
          expr.kind >= ExprKind::Repeat};
}

void perform(Execution& run, const program::Effect& operation) {
  expect(operation.kind == program::EffectKind::Display);
  const size_t channel = run.side.common.channels.all().at("$display").contents;
  Bytes line{run.r.plain(run.state.registers[channel])};
  for (const program::ExprId id : operation.sends) {
    const program::Expr& expr = run.program.exprs[id];
    const storage::Format* format =
        expr.kind == program::ExprKind::Read ? &run.program.formatOf(expr.place) : nullptr;
    expect(format != nullptr ? format->category <= storage::Category::NumericEdited &&
                                   format->category != storage::Category::National
                             : expr.kind != program::ExprKind::Number);
    if (format == nullptr || !format->isNumeric()) {
      std::ranges::copy(fixedBytesOf(run, id), std::back_inserter(line));
      continue;
    }
    // GnuCOBOL punches the sign of what it shows.
    const Decoded number = run.decode(run.locate(expr.place), *format);
    run.require(number.isRegular);
    run.require(run.f.negation(run.f.make(Operator::Equal, number.sign, int{Unpunched})));
    line.push_back(run.r.digestOf("shown " + signatureOf(run.unit) + signatureOf(*format),
                                  {run.r.settle(run.side.version, number.units), number.sign}));
  }
  const FormulaId digest =
      run.r.digestOf("display " + operation.command + "," + operation.option, line);
  run.state.registers[channel] = run.r.settle(run.side.version, digest);
}

void perform(Execution& run, const program::String& operation) {
  Formulas& f = run.f;
  requireApart(run);
  const Span into = run.locate(operation.into);
  expect(f.isConstant(into.size));
  FormulaId offset = startIn(run, operation.pointer, run.longest(into));
  FormulaId overflows = Formulas::never;
  for (const program::StringSource& source : operation.sources) {
    const program::PlaceId place = run.program.exprs[source.text].place;
    expect(!place || (place != operation.into && place != operation.pointer));
    const Bytes text = fixedBytesOf(run, source.text);
    FormulaId size = f.constant(text.size());
    if (source.delimiter) {
      const Bytes delimiter = fixedBytesOf(run, source.delimiter);
      for (size_t at = text.size(); at-- > 0;)
        size = f.choose(standsAt(f, text, at, delimiter), f.constant(at), size);
    }
    expect((f.isConstant(offset) && f.isConstant(size)) || run.longest(into) <= longestSplit);
    const FormulaId room = f.make(Operator::Subtract, into.size, offset);
    overflows = f.either(overflows, run.r.decided(f.less(room, size)));
    const FormulaId end = lesser(run, f.make(Operator::Add, offset, size), into.size);
    run.write(partOf(run, into, offset, f.make(Operator::Subtract, end, offset)), text);
    offset = end;
  }
  if (operation.pointer)
    Counter(run, operation.pointer).store(f.make(Operator::Add, offset, 1), Formulas::always);
  run.state.registers[raisedRegister] = overflows;
}

void perform(Execution& run, const program::Unstring& operation) {
  Formulas& f = run.f;
  requireApart(run);
  const program::PlaceId source = run.program.exprs[operation.from].place;
  expect(run.program.exprs[operation.from].kind == program::ExprKind::Read &&
         !operation.delimiters.empty() && !operation.tallying);
  const Span from = run.locate(source);
  const Bytes text = fixedBytesOf(run, operation.from);
  expect(text.size() <= longestSplit);
  FormulaId offset = startIn(run, operation.pointer, text.size());
  for (const program::UnstringReceiver& receiver : operation.receivers) {
    const storage::Format& format = run.program.formatOf(receiver.into);
    expect(format.category <= storage::Category::Alphanumeric && !format.justified &&
           !receiver.delimiter && receiver.into != source);
    FormulaId end = from.size;
    FormulaId next = from.size;
    for (size_t at = text.size(); at-- > 0;) {
      const FormulaId isLeft = f.less(offset, f.constant(at + 1));
      for (size_t which = operation.delimiters.size(); which-- > 0;) {
        expect(!operation.delimiters[which].all);
        const Bytes delimiter = fixedBytesOf(run, operation.delimiters[which].text);
        const FormulaId splits = f.both(isLeft, standsAt(f, text, at, delimiter));
        end = f.choose(splits, f.constant(at), end);
        next = f.choose(splits, f.constant(at + delimiter.size()), next);
      }
    }
    const FormulaId isFilled = f.less(offset, from.size);
    const FormulaId size = f.make(Operator::Subtract, end, offset);
    const Span into = run.locate(receiver.into);
    run.write(into, run.fitted(run.read(partOf(run, from, offset, size)), run.longest(into)),
              isFilled);
    if (receiver.count) Counter(run, receiver.count).store(size, isFilled);
    offset = next;
  }
  if (operation.pointer)
    Counter(run, operation.pointer).store(f.make(Operator::Add, offset, 1), Formulas::always);
  run.state.registers[raisedRegister] = f.less(offset, from.size);
}

void perform(Execution& run, const program::Inspect& operation) {
  Formulas& f = run.f;
  requireApart(run);
  const program::Expr& subject = run.program.exprs[operation.subject];
  expect(subject.kind == program::ExprKind::Read && !run.program.formatOf(subject.place).isSigned);
  const Bytes text = fixedBytesOf(run, operation.subject);
  expect(text.size() <= longestInspected);
  Bytes result = text;
  std::vector<FormulaId> taken(text.size(), Formulas::never);
  std::vector<FormulaId> counts;
  for (const program::InspectPhrase& phrase : operation.phrases) {
    if (phrase.mode == InspectMode::Converting) {
      convert(run, phrase, result);
      continue;
    }
    const std::vector<FormulaId> hits = hitsOf(run, text, phrase, taken);
    FormulaId& count = counts.emplace_back(Formulas::never);
    for (size_t at = 0; at < text.size(); ++at) {
      taken[at] = f.either(taken[at], hits[at]);
      if (phrase.counter) count = f.make(Operator::Add, count, hits[at]);
      if (phrase.replacement)
        result[at] = f.pick(hits[at], byteOf(run, phrase.replacement), result[at]);
    }
  }
  if (operation.phrases.front().replacement) return run.write(run.locate(subject.place), result);
  for (size_t at = 0; at < counts.size(); ++at) {
    Counter counter(run, operation.phrases[at].counter);
    counter.store(f.make(Operator::Add, counter.load(), counts[at]), Formulas::always);
  }
}

}  // namespace cobeq::prove::versions
