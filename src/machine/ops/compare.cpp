// Atomic predicates: relations between numbers or texts, and class tests.
#include <algorithm>
#include <array>
#include <bitset>

#include "cobeq/core/gnucobol.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "gnucobol/faults.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/floating.hpp"
#include "ops/operations.hpp"
#include "ops/word_codec.hpp"

namespace cobeq::machine {
namespace {

using program::Test;

using core::holds;

void compareNumbers(Run& run, const Number& left, const Number& right, Tested& tested) {
  tested.compared = Compared::Numbers;
  tested.scale = std::max(left.scale, right.scale);
  tested.left = cutTo(left, tested.scale);
  tested.right = cutTo(right, tested.scale);
  if (!left.inexact && !right.inexact) return;
  if (run.isIbm) {
    const int order = orderOfFloats(run, left, right);
    if (order == (tested.left.value - tested.right.value).sign()) return;
    tested.left = tested.right.value + order;
    tested.right = tested.right.value;
    return;
  }
  const Integer gap = (tested.left.value - tested.right.value).abs();
  if (gap * Integer::powerOfTen(13) < tested.left.value.abs()) run.doubt(Hazard::FloatEdge);
}

using ShortText = std::array<char, Memory::packLimit>;

/// The text at the length of the comparison. A short literal is padded in `buffer`.
Text padded(Run& run, const Text& text, uint32_t size, ShortText& buffer) {
  if (text.size() == size) return text.part(0, size);
  if (text.literal != nullptr && !text.repeats && !text.national && size <= buffer.size()) {
    buffer.fill(static_cast<char>(run.codePage.of(' ')));
    std::ranges::copy(view(run, text), buffer.begin());
    return {buffer.data(), {0, size}};
  }
  const Extent extent = run.temporary(size);
  copyText(run, text, extent);
  return {nullptr, extent, false, text.national};
}

Tracked packed(Run& run, const Text& text) {
  return text.literal != nullptr ? packedValue(view(run, text)) : run.memory.packedAt(text.extent);
}

Tracked digitsOf(Run& run, const Text& text) {
  if (isSymbolic(run, text)) return run.memory.digitsAt(text.extent);
  Integer value;
  for (uint32_t at = 0; at < text.size(); at += wordDigits) {
    const ByteView part = view(run, text).substr(at, wordDigits);
    int64_t word = 0;
    for (const unsigned char byte : part) word = word * 10 + (byte & 15);
    value = at == 0 ? word : value * Integer::powerOfTen(part.size()) + word;
  }
  return value;
}

/// -1, 0 or 1, for texts too long for one number.
Tracked orderOfLong(Run& run, const Text& left, const Text& right) {
  Tracked order;
  for (uint32_t end = left.size(); end > 0;) {
    const uint32_t size = (end - 1) % Memory::packLimit + 1;
    end -= size;
    const Tracked a = packed(run, left.part(end, size));
    const Tracked b = packed(run, right.part(end, size));
    const Tracked same = equal(a, b);
    order = choose(same, order, choose(less(a, b), -1, 1));
  }
  return order;
}

int collatedOrder(const Run& run, const Text& left, const Text& right) {
  const ByteView a = view(run, left);
  const ByteView b = view(run, right);
  const size_t size = std::max(left.repeats ? 0 : a.size(), right.repeats ? 0 : b.size());
  const auto at = [&](const Text& text, ByteView bytes, size_t index) -> uint8_t {
    if (index < bytes.size()) return bytes[index];
    if (text.repeats) return bytes[index % bytes.size()];
    return !text.national ? run.codePage.of(' ') : index % 2 == 0 ? 0 : ' ';
  };
  for (size_t index = 0; index < std::max<size_t>(size, 1); ++index) {
    const uint8_t x = at(left, a, index);
    const uint8_t y = at(right, b, index);
    if (x == y) continue;
    const auto& ranks = run.unit().collation;
    if (left.national) return x < y ? -1 : 1;
    if (!ranks && run.isModern())
      return run.codePage.toUnicode[x] < run.codePage.toUnicode[y] ? -1 : 1;
    if (!ranks) return x < y ? -1 : 1;
    if ((*ranks)[x] != (*ranks)[y]) return (*ranks)[x] < (*ranks)[y] ? -1 : 1;
  }
  return 0;
}

inline int concreteOrder(const Run& run, const Text& left, const Text& right) {
  const ByteView a = view(run, left);
  const ByteView b = view(run, right);
  if (run.isModern() || run.unit().collation) return collatedOrder(run, left, right);
  for (size_t at = 0; at < std::min(a.size(), b.size()); ++at) {
    if (a[at] != b[at]) return static_cast<uint8_t>(a[at]) < static_cast<uint8_t>(b[at]) ? -1 : 1;
  }
  return a.size() == b.size() ? 0 : collatedOrder(run, left, right);
}

/// Storage that nothing has set may hold blanks or zeros of either kind, but is taken not to spell
/// a word by chance.
bool cannotMatch(const Run& run, const Text& unset, const Text& word) {
  if (word.repeats || word.national || !isSet(run, word)) return false;
  const ByteView held = view(run, unset);
  const ByteView wanted = view(run, word);
  const std::array<uint8_t, 4> fillers{0, 0xFF, run.codePage.of(' '), run.codePage.of('0')};
  int letters = 0;
  for (uint32_t at = 0; at < std::min(held.size(), wanted.size()) && letters < 2; ++at) {
    const bool isFiller = std::ranges::count(fillers, static_cast<uint8_t>(wanted[at])) > 0;
    letters += held[at] != wanted[at] && !isFiller ? 1 : 0;
  }
  return letters == 2;
}

void doubtUnset(Run& run, bool isEquality, const Text& left, const Text& right) {
  if (isEquality && (cannotMatch(run, left, right) || cannotMatch(run, right, left))) {
    run.note(Hazard::UnsetStorage);
  } else {
    run.doubt(Hazard::UnsetStorage);
  }
}

void compareExpressions(Run& run, const program::Predicate& predicate, Tested& tested) {
  auto [first, second] = core::precisionOf(run.program, predicate);
  const Number left = calculate(run, predicate.left, first);
  compareNumbers(run, left, calculate(run, predicate.right, second), tested);
  // The manuals leave open whether the operands of a compound divisor count toward dmax.
  if (!run.isIbm || run.isModern() || second.floating ||
      (first.dmax == first.dmaxWithoutDivisors && second.dmax == second.dmaxWithoutDivisors)) {
    return;
  }
  first.dmax = first.dmaxWithoutDivisors;
  second.dmax = second.dmaxWithoutDivisors;
  const std::optional<Decimal> a = valueUnder(run, predicate.left, first);
  const std::optional<Decimal> b = valueUnder(run, predicate.right, second);
  if (!a || !b ||
      holds(predicate.test, (*a - *b).units, 0).isTrue() !=
          holds(predicate.test, tested.left.value, tested.right.value).isTrue()) {
    run.doubt(Hazard::UnverifiedRule);
  }
}

void relate(Run& run, const program::Predicate& predicate, Tested& tested) {
  if (core::isArithmetic(run.program.exprs[predicate.left].kind) ||
      core::isArithmetic(run.program.exprs[predicate.right].kind)) {
    return compareExpressions(run, predicate, tested);
  }
  Operand left = fetch(run, predicate.left);
  const Operand right = fetch(run, predicate.right);
  if (left.countsAsNumber() && right.countsAsNumber()) {
    if (!run.isIbm) gnucobol::checkRelation(run, predicate);
    left.keepsSign = !run.isIbm && core::gnucobol::keepsSign(predicate, left, right);
    Number first = numberOf(run, left);
    Number second = numberOf(run, right);
    if (!run.isIbm) gnucobol::adjustRelation(run, left, right, first, second);
    return compareNumbers(run, first, second, tested);
  }
  const auto side = [&](const Operand& operand, const Operand& other) {
    if (core::comparesOwnBytes(operand, other, run.dialect())) return operand.text;
    const Text text = textOf(run, operand);
    return core::dropsZerosOfP(operand) ? text.part(0, operand.format->digits) : text;
  };
  const Text first = side(left, right);
  compareTexts(run, predicate.test, first, side(right, left), tested);
}

Tracked isNumeric(Run& run, const Operand& operand) {
  if (operand.format == nullptr && operand.isNumber) return 1;
  return machine::isNumeric(run, operand.text, operand.isNumber ? operand.format : nullptr);
}

/// Braces would clear all its bytes with a string instruction, which costs more than most tests.
inline Tested untested(program::PredicateId id) {
  Tested tested;
  tested.predicate = id;
  return tested;
}

Tested test(Run& run, program::PredicateId id) {
  const program::Predicate& predicate = run.program.predicates[id];
  Tested tested = untested(id);
  if (predicate.test == Test::Raised) {
    tested.truth = run.raised;
  } else if (predicate.test == Test::Numeric) {
    tested.truth = isNumeric(run, fetch(run, predicate.left));
  } else if (predicate.test == Test::InClass) {
    tested.truth = isInClass(run, fetch(run, predicate.left).text, predicate.members);
  } else {
    relate(run, predicate, tested);
    tested.truth = holds(predicate.test, tested.left, tested.right);
  }
  return tested;
}

}  // namespace

void compareTexts(Run& run, Test test, Text left, Text right, Tested& tested) {
  constexpr uint32_t longestDigits = 31;
  constexpr uint32_t longestSymbolic = 2000;
  if (left.national || right.national) {
    left = nationalOf(run, left);
    right = nationalOf(run, right);
  }
  const bool isEquality = test == Test::Equal || test == Test::NotEqual;
  if (!isSet(run, left) || !isSet(run, right)) doubtUnset(run, isEquality, left, right);
  tested.compared = Compared::Text;
  const int order = concreteOrder(run, left, right);
  tested.left = order;
  if (run.options.observer == nullptr) return;

  const bool symbolic = isSymbolic(run, left) || isSymbolic(run, right);
  const uint32_t size = std::max(left.repeats ? 1 : left.size(), right.repeats ? 1 : right.size());
  if ((isEquality && !symbolic) || size > longestSymbolic) return;
  std::array<ShortText, 2> buffers;
  left = padded(run, left, size, buffers[0]);
  right = padded(run, right, size, buffers[1]);
  const auto holdsNumber = [&](const Text& text) {
    return text.literal == nullptr && run.memory.holdsCell(text.extent);
  };
  Tracked a;
  Tracked b;
  Compared compared = Compared::Text;
  if (size <= longestDigits && (!isEquality || holdsNumber(left) || holdsNumber(right)) &&
      isAllDigits(run, view(run, left)) && isAllDigits(run, view(run, right))) {
    a = digitsOf(run, left);
    b = digitsOf(run, right);
    compared = Compared::Digits;
  } else if (size > Memory::packLimit) {
    if (!symbolic) return;
    a = orderOfLong(run, left, right);
  } else {
    a = packed(run, left);
    b = packed(run, right);
    if (size == 1) compared = Compared::Digits;
  }
  // Terms know the native order alone. Under another, they are kept only while they agree.
  if ((a.value - b.value).sign() != order) return;
  tested.compared = isEquality ? Compared::Text : compared;
  tested.left = std::move(a);
  tested.right = std::move(b);
}

Tracked isNumeric(Run& run, const Text& text, const storage::Format* format) {
  if (text.literal != nullptr) return isAllDigits(run, view(run, text));
  if (!isSet(run, text)) run.doubt(Hazard::UnsetStorage);
  if (text.national) run.unsupported("the NUMERIC test of national text is not modelled");
  if (format == nullptr) return run.memory.areDigits(text.extent);
  if (!format->isNumeric()) return 1;
  const auto decoded = decodeQuickly(*format, run.dialect(), view(run, text));
  if (decoded.hasOnlySpareDigit) run.doubt(Hazard::InvalidDigits);
  const bool valid = decoded.valid;
  if (!isSymbolic(run, text)) return valid;
  const Cell* cell = run.memory.cellAt(text.extent);
  const Tracked truth = cell != nullptr ? cell->valid : run.memory.areDigits(text.extent);
  return truth.isTrue() == valid ? truth : Tracked(valid);
}

Tracked isInClass(Run& run, const Text& text, ByteView members) {
  if (!isSet(run, text)) run.doubt(Hazard::UnsetStorage);
  if (text.national) run.unsupported("the class test of national text is not modelled");
  std::bitset<257> isMember;
  for (const unsigned char member : members) isMember.set(member);
  Tracked all = 1;
  for (uint32_t at = 0; at < text.size(); ++at) {
    const Tracked byte = byteAt(run, text, at);
    Tracked found = !byte.isSymbolic() && isMember[byte.value.toInt64()];
    for (int low = 0; byte.isSymbolic() && low < 256; ++low) {
      int end = low;
      while (isMember[end]) ++end;
      if (end > low) found = either(found, within(byte, low, end - 1));
      low = end;
    }
    all = both(all, found);
  }
  return all;
}

bool judge(Run& run, const Tested& tested) {
  return run.options.observer != nullptr ? run.options.observer->tested(tested)
                                         : tested.truth.isTrue();
}

program::PredicateId predicateOf(const Run& run) {
  return std::get<program::Branch>(run.program.instructions[run.outcome.at].operation).predicate;
}

bool decideTexts(Run& run, Test test, const Text& left, const Text& right) {
  Tested tested = untested(predicateOf(run));
  if (run.options.observer == nullptr ||
      (test <= Test::NotEqual && !isSymbolic(run, left) && !isSymbolic(run, right))) {
    tested.compared = Compared::Text;
    tested.left.value = concreteOrder(run, left, right);
  } else {
    compareTexts(run, test, left, right, tested);
  }
  tested.truth = holds(test, tested.left, tested.right);
  return judge(run, tested);
}

bool decideBranch(Run& run, program::PredicateId id) {
  run.doubted = false;
  const bool taken = judge(run, test(run, id));
  if (run.doubted) run.outcome.restsOnRule = true;
  return taken;
}

Tracked orderOfKeys(Run& run, const Ref& left, const Ref& right) {
  Tested tested;
  const auto numberAt = [&](const Ref& key) {
    const auto decoded =
        storage::decodeNumber(*key.format, run.dialect(), run.memory.view(key.extent));
    // HIGH-VALUES are the usual filling of the rows that are not in use.
    if (!decoded.valid && run.memory.view(key.extent).starts_with('\xFF')) {
      return Number{Integer::powerOfTen(key.format->digits), key.format->scale};
    }
    if (!decoded.valid || !run.memory.isSymbolic(key.extent))
      return Number{decoded.units, key.format->scale};
    Operand operand = operandOf(key);
    operand.keepsSign = true;
    return numberOf(run, operand);
  };
  if (left.format->isNumeric()) {
    compareNumbers(run, numberAt(left), numberAt(right), tested);
  } else if (left.format->category == storage::Category::Float) {
    compareNumbers(run, numberOf(run, operandOf(left)), numberOf(run, operandOf(right)), tested);
  } else {
    compareTexts(run, Test::Less, operandOf(left).text, operandOf(right).text, tested);
  }
  return choose(less(tested.left, tested.right), -1, less(tested.right, tested.left));
}

Tracked matchesAt(Run& run, const Text& text, uint32_t index, const Text& pattern) {
  const Text part = text.part(index, pattern.size());
  if (!isSymbolic(run, part) && !isSymbolic(run, pattern)) {
    return view(run, part) == view(run, pattern);
  }
  Tracked all = 1;
  for (uint32_t at = 0; at < pattern.size(); ++at) {
    const Tracked byte = byteAt(run, part, at);
    all = both(all, equal(byte, byteAt(run, pattern, at)));
  }
  return all;
}

}  // namespace cobeq::machine
