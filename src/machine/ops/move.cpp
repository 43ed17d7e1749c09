// MOVE between every pair of categories, and INITIALIZE's fill.
#include <algorithm>

#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "gnucobol/faults.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/int64_fast_path.hpp"
#include "ops/operations.hpp"
#include "services/requests.hpp"

namespace cobeq::machine {
namespace {

using program::ExprKind;
using storage::Category;

void fill(Run& run, ByteView pattern, Extent to) {
  const storage::ByteSpan out = run.memory.overwrite(to);
  if (pattern.size() == 1) {
    std::ranges::fill(out, pattern[0]);
    return;
  }
  for (size_t at = 0; at < out.size(); ++at) out[at] = pattern[at % pattern.size()];
}

void pad(Run& run, Extent to, bool national) {
  const char space = static_cast<char>(run.codePage.of(' '));
  fill(run, national ? ByteView("\0 ", 2) : ByteView(&space, 1), to);
}

void copyBytes(Run& run, const Text& from, uint32_t to) {
  if (from.literal != nullptr) {
    std::ranges::copy(view(run, from), run.memory.overwrite({to, from.size()}).begin());
    return;
  }
  // Compiled code copies a byte at a time from the left, so a sender just before repeats itself.
  const uint32_t start = from.extent.address;
  if (start < to && to < start + from.size() && !run.doubt(Hazard::OverlappingMove)) {
    for (uint32_t at = 0; at < from.size(); ++at) run.memory.copy(to + at, start + at, 1);
  } else {
    run.memory.copy(to, start, from.size());
  }
}

void moveText(Run& run, const Text& from, const Ref& to) {
  if (!to.format->justified || from.repeats) return copyText(run, from, to.extent);
  const uint32_t size = std::min(from.size(), to.extent.size);
  const uint32_t gap = to.extent.size - size;
  copyBytes(run, from.part(from.size() - size, size), to.extent.address + gap);
  pad(run, {to.extent.address, gap}, from.national);
}

Text repeated(Run& run, const Text& text, uint32_t size) {
  const Extent extent = run.temporary(size);
  fill(run, view(run, text), extent);
  return {nullptr, extent};
}

void moveToEditedText(Run& run, Text from, const Ref& to) {
  if (from.repeats) from = repeated(run, from, to.extent.size);
  if (!isSet(run, from)) run.restOn(Hazard::UnsetStorage);
  const storage::Bytes bytes(view(run, from));
  std::vector<Tracked> sent;
  for (uint32_t at = 0; isSymbolic(run, from) && at < from.size(); ++at) {
    sent.push_back(byteAt(run, from, at));
  }
  storage::editText(*to.format, run.dialect(), bytes, run.memory.overwrite(to.extent));
  auto next = sent.begin();
  for (uint32_t at = 0; at < to.format->symbols.size() && next != sent.end(); ++at) {
    if (ByteView("XA9").find(to.format->symbols[at]) != ByteView::npos) {
      run.memory.setByte(to.extent.address + at, *next++);
    }
  }
}

/// Between items of one layout. IBM's code may copy bad digits and signs, or mend them.
void copyNumber(Run& run, Extent from, const Ref& to) {
  const storage::Format& format = *to.format;
  const bool isBad = run.isIbm && format.isNumeric() && run.memory.isSet(from) &&
                     !storage::decodeNumber(format, run.dialect(), run.memory.view(from)).valid;
  if (isBad && run.doubt(Hazard::InvalidDigits)) {
    storage::encodeNumber(format, run.dialect(), Integer::powerOfTen(format.digits) * 7 / 9,
                          run.memory.overwrite(to.extent));
  } else {
    run.memory.copy(to.extent.address, from.address, to.extent.size);
  }
}

void moveToNumber(Run& run, const Operand& from, const Ref& to, uint32_t receiver) {
  const storage::Format& format = *to.format;
  Storing how{.receiver = receiver, .isMove = true};
  if (from.kind == ExprKind::Repeat) {
    if (!isAllDigits(run, view(run, from.text))) return fill(run, view(run, from.text), to.extent);
    const Text digits = repeated(run, from.text, format.digits);
    const ByteView pattern = view(run, from.text);
    const bool isOneDigit = pattern.find_first_not_of(pattern[0]) == ByteView::npos;
    if (!run.isIbm && pattern[0] != '0' && format.isBinary()) {
      run.unsupported("GnuCOBOL garbles an ALL literal that is moved to a binary item");
    }
    // It is an unsigned integer, but the manual does not say of how many digits.
    if (!isOneDigit && (format.scale != 0 || format.usage != storage::Usage::Display)) {
      if (!run.isIbm)
        run.unsupported("where GnuCOBOL puts the digits of this ALL literal is not modelled");
      run.restOn(Hazard::UnverifiedRule);
    }
    store(run, {run.memory.digitsAt(digits.extent), 0}, to, how);
  } else if (from.format != nullptr && format.category != Category::NumericEdited &&
             haveOneLayout(*from.format, format)) {
    copyNumber(run, from.text.extent, to);
  } else {
    Number number = numberOf(run, from, &format);
    if (!run.isIbm && from.kind == ExprKind::Function && from.isNumber)
      gnucobol::checkFunctionMove(run, number, format);
    if (!run.isIbm) gnucobol::adjustMove(run, from, format, number);
    const bool negative = number.units.value < 0 || number.negativeZero;
    how.keepsMinus = negative && (run.isIbm || gnucobol::keepsMinusOfZero(from, number, format));
    store(run, number, to, how);
  }
}

void moveToPointer(Run& run, const Operand& from, const Ref& to) {
  Integer address = from.isNumber ? numberOf(run, from).units.value : Integer();
  const storage::ByteSpan out = run.memory.overwrite(to.extent);
  for (auto byte = out.rbegin(); byte != out.rend(); ++byte) {
    *byte = static_cast<char>((address % 256).toInt64());
    address = address / 256;
  }
}

}  // namespace

bool haveOneLayout(const storage::Format& a, const storage::Format& b) {
  return &a == &b || (a.category == b.category && a.usage == b.usage && a.size == b.size &&
                      a.digits == b.digits && a.scale == b.scale && a.isSigned == b.isSigned &&
                      a.sign == b.sign && a.fillsBytes == b.fillsBytes);
}

void copyText(Run& run, const Text& from, Extent to) {
  if (from.repeats) return fill(run, view(run, from), to);
  const uint32_t size = std::min(from.size(), to.size);
  copyBytes(run, from.part(0, size), to.address);
  if (size < to.size) pad(run, {to.address + size, to.size - size}, from.national);
}

void move(Run& run, const Operand& from, const Ref& to, uint32_t receiver) {
  const Category category = to.format->category;
  if (!run.isIbm) gnucobol::checkMove(run, from, *to.format);
  if (from.isGroup() || category == Category::Group) {
    const bool hasBytes = from.format != nullptr || !from.isNumber;
    Text bytes = hasBytes ? from.text : textOf(run, from);
    bytes.national = false;
    return moveText(run, bytes, to);
  }
  switch (category) {
    case Category::Numeric:
    case Category::NumericEdited:
    case Category::Float:
      return moveToNumber(run, from, to, receiver);
    case Category::Pointer:
      return moveToPointer(run, from, to);
    case Category::National:
      return moveText(run, nationalOf(run, textOf(run, from)), to);
    default:
      break;
  }
  if (!run.isIbm && gnucobol::copiesPlainly(run, from, to)) {
    return copyText(run, from.text, to.extent);
  }
  const Text text = textOf(run, from);
  if (text.national)
    run.unsupported("moving national text to an alphanumeric item is not modelled");
  if (category == Category::AlphanumericEdited) return moveToEditedText(run, text, to);
  moveText(run, text, to);
}

void perform(Run& run, const program::Move& operation) {
  if (run.options.journal == nullptr && moveOnWords(run, operation)) return;
  const Operand from = fetch(run, operation.from);
  for (uint32_t at = 0; at < operation.to.size(); ++at) {
    const Ref to = resolve(run, operation.to[at]);
    const bool spreads = from.isNumber && from.format != nullptr &&
                         to.format->category != Category::Group &&
                         isLeftUndefined(run, from.text.extent);
    if (spreads) run.memory.mark(from.text.extent, true);
    move(run, from, to, at);
    if (!spreads) continue;
    run.memory.mark(from.text.extent, false);
    run.memory.mark(to.extent, false);
  }
}

void perform(Run& run, const program::Fill& operation) {
  const Ref to = resolve(run, operation.to);
  const uint32_t size = std::min<size_t>(to.extent.size, operation.image.size());
  const auto mask = operation.mask.begin();
  for (uint32_t start = 0; start < size;) {
    const uint32_t end = std::find(mask + start, mask + size, false) - mask;
    if (!run.isIbm && start == 0 && end < size)
      gnucobol::checkFill(run, operation, {to.extent.address, size});
    std::copy(operation.image.begin() + start, operation.image.begin() + end,
              run.memory.overwrite({to.extent.address + start, end - start}).begin());
    start = end + 1;
  }
}

}  // namespace cobeq::machine
