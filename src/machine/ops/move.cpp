// MOVE between every pair of categories, and INITIALIZE's fill.
#include <algorithm>

#include "cobeq/core/gnucobol.hpp"
#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "gnucobol/faults.hpp"
#include "gnucobol/refusals.hpp"
#include "ops/operations.hpp"
#include "ops/word_codec.hpp"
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
                     !decodeQuickly(format, run.dialect(), run.memory.view(from)).valid;
  if (isBad && run.doubt(Hazard::InvalidDigits)) {
    storage::encodeNumber(format, run.dialect(), Integer::powerOfTen(format.digits) * 7 / 9,
                          run.memory.overwrite(to.extent));
  } else {
    run.memory.copy(to.extent.address, from.address, to.extent.size);
  }
}

void moveRepeatedDigits(Run& run, const program::Expr& literal, const Ref& to, const Storing& how) {
  if (!run.isIbm && !core::gnucobol::placesRepeatedDigits(literal, *to.format)) {
    run.unsupported(literal.bytes[0] != '0' && to.format->isBinary()
                        ? "GnuCOBOL garbles an ALL literal that is moved to a binary item"
                        : "where GnuCOBOL puts the digits of this ALL literal is not modelled");
  }
  if (core::isWidthOpen(literal, *to.format)) run.restOn(Hazard::UnverifiedRule);
  store(run, {core::repeatedDigits(literal, *to.format), 0}, to, how);
}

void moveNumber(Run& run, const Operand& from, const Ref& to, const Storing& how) {
  const storage::Format& format = *to.format;
  Number number = numberOf(run, from, &format);
  if (!run.isIbm && from.kind == ExprKind::Function && from.isNumber)
    gnucobol::checkFunctionMove(run, number, format);
  if (!run.isIbm) gnucobol::adjustMove(run, from, format, number);
  const bool negative = number.units.value < 0 || number.negativeZero;
  const bool keepsMinus =
      negative && (run.isIbm || core::gnucobol::keepsMinusOfZero(from, number, format).isTrue());
  store(run, number, to, how, keepsMinus);
}

Text alphanumericOf(Run& run, const Operand& from) {
  const Text text = textOf(run, from);
  if (text.national)
    run.unsupported("moving national text to an alphanumeric item is not modelled");
  return text;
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

void copyText(Run& run, const Text& from, Extent to, bool justified) {
  if (from.repeats) return fill(run, view(run, from), to);
  const uint32_t size = std::min(from.size(), to.size);
  const uint32_t gap = to.size - size;
  copyBytes(run, from.part(justified ? from.size() - size : 0, size),
            to.address + (justified ? gap : 0));
  if (gap > 0) pad(run, {to.address + (justified ? 0 : size), gap}, from.national);
}

bool copiesNumber(const program::Program& program, const core::Code& code, const core::Copy& step) {
  const auto* from = std::get_if<core::Locate>(&code.steps[step.from]);
  return from != nullptr && program.formatOf(from->place).isNumeric();
}

void move(Run& run, const Operand& from, const Ref& to, uint32_t receiver) {
  using enum core::MoveCase;
  const storage::Format& format = *to.format;
  if (!run.isIbm) gnucobol::checkMove(run, from, format);
  const Storing how{.receiver = receiver, .isMove = true};
  switch (core::caseOfMove(from, format, from.text.size() >= to.extent.size, run.dialect())) {
    case Bytes:
      return copyText(run, {from.text.literal, from.text.extent, from.text.repeats}, to.extent,
                      format.justified);
    case PlainBytes:
      return copyText(run, from.text, to.extent);
    case GroupOfText:
    case Text:
      return copyText(run, alphanumericOf(run, from), to.extent, format.justified);
    case EditedText:
      return moveToEditedText(run, alphanumericOf(run, from), to);
    case National:
      return copyText(run, nationalOf(run, textOf(run, from)), to.extent, format.justified);
    case SameNumber:
      return copyNumber(run, from.text.extent, to);
    case RepeatedDigits:
      return moveRepeatedDigits(run, *from.literal, to, how);
    case Number:
      return moveNumber(run, from, to, how);
    case Pointer:
      return moveToPointer(run, from, to);
  }
}

void perform(Run& run, const program::Move& operation) {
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

void forEachFilledRun(const program::Fill& operation, uint32_t size,
                      const std::function<void(uint32_t, ByteView)>& put) {
  size = std::min<size_t>(size, operation.image.size());
  const auto mask = operation.mask.begin();
  for (uint32_t start = 0; start < size;) {
    const uint32_t end = std::find(mask + start, mask + size, false) - mask;
    if (end > start) put(start, ByteView(operation.image).substr(start, end - start));
    start = end + 1;
  }
}

void applyFill(Run& run, const program::Fill& operation, Extent to) {
  forEachFilledRun(operation, to.size, [&](uint32_t start, ByteView bytes) {
    const Extent extent{to.address + start, static_cast<uint32_t>(bytes.size())};
    std::ranges::copy(bytes, run.memory.overwrite(extent).begin());
  });
}

void perform(Run& run, const program::Fill& operation) {
  const Extent to = resolve(run, operation.to).extent;
  if (!run.isIbm) gnucobol::checkFill(run, operation, to);
  applyFill(run, operation, to);
}

}  // namespace cobeq::machine
