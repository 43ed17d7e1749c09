// STRING and UNSTRING.
#include "cobeq/base/mapped.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

bool standsAt(Run& run, const Text& text, uint32_t index, const Text& pattern) {
  return pattern.size() > 0 && index + pattern.size() <= text.size() &&
         run.decide(Assumption::Chosen, matchesAt(run, text, index, pattern));
}

/// The offset that a POINTER item gives; nothing, with OVERFLOW raised, if it is outside the text.
std::optional<uint32_t> startOf(Run& run, const std::optional<Ref>& pointer, uint32_t size,
                                uint32_t width) {
  run.raised = 0;
  if (!pointer) return 0;
  const Tracked position = cutTo(numberOf(run, operandOf(*pointer)), 0);
  if (run.decide(Assumption::Chosen, within(position, 1, size / width))) {
    return (run.pin(position) - 1) * width;
  }
  run.raised = 1;
  return std::nullopt;
}

std::optional<Ref> resolveIfAny(Run& run, program::PlaceId place) {
  return place ? std::optional(resolve(run, place)) : std::nullopt;
}

Text inWidthOf(Run& run, const Text& text, uint32_t width) {
  return width == 2 ? nationalOf(run, text) : text;
}

struct Delimiter {
  Text text;
  bool all = false;
};

struct Split {
  uint32_t end = 0;   ///< Of the piece.
  uint32_t next = 0;  ///< After its delimiter.
  Text delimiter;
};

Split splitAt(Run& run, const Text& text, uint32_t start,
              const std::vector<Delimiter>& delimiters) {
  for (uint32_t end = start; end < text.size(); end += text.national ? 2 : 1) {
    for (const Delimiter& delimiter : delimiters) {
      if (!standsAt(run, text, end, delimiter.text)) continue;
      uint32_t next = end + delimiter.text.size();
      while (delimiter.all && standsAt(run, text, next, delimiter.text))
        next += delimiter.text.size();
      return {end, next, text.part(end, delimiter.text.size())};
    }
  }
  return {text.size(), text.size(), text.part(0, 0)};
}

/// An empty piece fills a number with zero, and text with spaces.
void movePiece(Run& run, const Text& piece, const Ref& to) {
  const bool isZero = piece.size() == 0 && to.format->isNumeric();
  move(run, isZero ? operandOf(Number{}) : operandOf(piece), to, UINT32_MAX);
}

/// What a receiver takes without DELIMITED BY. IBM counts only a number's integer places, unless
/// its sign is separate.
uint32_t charactersOf(const Run& run, const Ref& ref, uint32_t width) {
  const storage::Format& format = *ref.format;
  if (!format.isNumeric()) return ref.extent.size;
  const bool countsAll = !run.isIbm || format.sign == storage::SignPosition::LeadingSeparate ||
                         format.sign == storage::SignPosition::TrailingSeparate;
  return (format.digits - (countsAll ? 0 : std::clamp(format.scale, 0, format.digits))) * width;
}

bool overlaps(const Text& text, Extent other) {
  return text.literal == nullptr &&
         std::max(text.extent.address, other.address) <
             std::min(text.extent.address + text.size(), other.address + other.size);
}

struct Sender {
  Text text;
  std::optional<Text> delimiter;
};

struct Recipient {
  Ref into;
  std::optional<Ref> delimiter;
  std::optional<Ref> count;
};

/// IBM evaluates the subscripts and functions of all operands before it moves anything. GnuCOBOL
/// evaluates each operand when it comes to it.
template <class Written, class Evaluate>
class Operands {
 public:
  Operands(const Run& run, const std::vector<Written>& written, Evaluate evaluate)
      : written_(written), evaluate_(std::move(evaluate)) {
    if (run.isIbm) early_ = mapped(written, evaluate_);
  }

  auto operator[](size_t at) { return early_.empty() ? evaluate_(written_[at]) : early_[at]; }

 private:
  const std::vector<Written>& written_;
  Evaluate evaluate_;
  std::vector<std::invoke_result_t<Evaluate, const Written&>> early_;
};

}  // namespace

Text examined(Run& run, program::ExprId expr) {
  const Operand operand = fetch(run, expr);
  Text text = operand.format != nullptr ? operand.text : textOf(run, operand);
  if (!isSet(run, text)) run.restOn(Hazard::UnsetStorage);
  return text;
}

void perform(Run& run, const program::String& operation) {
  const Ref into = resolve(run, operation.into);
  const uint32_t width = into.format->category == storage::Category::National ? 2 : 1;
  const std::optional<Ref> pointer = resolveIfAny(run, operation.pointer);
  const auto start = startOf(run, pointer, into.extent.size, width);
  if (!start) return;
  Operands sources(run, operation.sources, [&](const program::StringSource& source) {
    const Operand operand = fetch(run, source.text);
    Sender sender{
        inWidthOf(run, operand.format != nullptr ? operand.text : textOf(run, operand), width)};
    if (source.delimiter) sender.delimiter = inWidthOf(run, examined(run, source.delimiter), width);
    return sender;
  });
  uint32_t offset = *start;
  for (size_t at = 0; at < operation.sources.size(); ++at) {
    const auto [text, delimiter] = sources[at];
    uint32_t size = text.size();
    if (delimiter) {
      size = splitAt(run, text, 0, {{*delimiter}}).end;
      if (!isSet(run, text.part(0, std::min(size + 1, text.size()))))
        run.restOn(Hazard::UnsetStorage);
    }
    const Extent to{into.extent.address + offset, std::min(size, into.extent.size - offset)};
    if (overlaps(text, {into.extent.address + *start, offset - *start})) {
      run.restOn(Hazard::OverlappingMove);
      run.memory.copy(to.address, text.extent.address, to.size);
    } else {
      copyText(run, text.part(0, to.size), to);
    }
    offset += to.size;
    if (to.size == size) continue;
    run.raised = 1;
    break;
  }
  if (pointer) storeInteger(run, offset / width + 1, *pointer);
}

void perform(Run& run, const program::Unstring& operation) {
  const Text text = examined(run, operation.from);
  const uint32_t width = text.national ? 2 : 1;
  const std::optional<Ref> pointer = resolveIfAny(run, operation.pointer);
  const auto start = startOf(run, pointer, text.size(), width);
  if (!start) return;
  const auto delimiters = mapped(operation.delimiters, [&](const program::UnstringDelimiter& one) {
    return Delimiter{inWidthOf(run, examined(run, one.text), width), one.all};
  });
  const std::optional<Ref> tally = resolveIfAny(run, operation.tallying);
  Operands receivers(run, operation.receivers, [&](const program::UnstringReceiver& receiver) {
    return Recipient{resolve(run, receiver.into), resolveIfAny(run, receiver.delimiter),
                     resolveIfAny(run, receiver.count)};
  });
  uint32_t offset = *start;
  size_t filled = 0;
  while (filled < operation.receivers.size() && offset < text.size()) {
    const auto [into, delimiter, count] = receivers[filled++];
    const uint32_t fixedEnd = std::min(text.size(), offset + charactersOf(run, into, width));
    const Split split = delimiters.empty() ? Split{fixedEnd, fixedEnd, text.part(0, 0)}
                                           : splitAt(run, text, offset, delimiters);
    movePiece(run, text.part(offset, split.end - offset), into);
    if (delimiter) movePiece(run, split.delimiter, *delimiter);
    if (count) storeInteger(run, (split.end - offset) / width, *count);
    offset = split.next;
    if (filled < operation.receivers.size() &&
        overlaps(text.part(offset, text.size() - offset), into.extent)) {
      run.restOn(Hazard::OverlappingMove);
    }
  }
  if (tally) addToTally(run, filled, *tally);
  if (pointer) storeInteger(run, offset / width + 1, *pointer);
  run.raised = offset < text.size();
}

}  // namespace cobeq::machine
