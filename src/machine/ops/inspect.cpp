// INSPECT. A match of one character stays a term, so that a tally is a sum that a solver can aim
// at; a wider match moves the scan, and is decided.
#include <algorithm>
#include <array>
#include <numeric>

#include "cobeq/base/mapped.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::InspectMode;

struct Scan {
  const program::InspectPhrase* phrase = nullptr;
  Text pattern;
  Text replacement;
  uint32_t begin = 0;
  uint32_t end = 0;
  Tracked active = 1;
  uint32_t expected = 0;  ///< Where LEADING's next match must start.
  Tracked count;
};

uint32_t find(Run& run, const Text& text, const Text& pattern, uint32_t width) {
  for (uint32_t at = 0; at + pattern.size() <= text.size(); at += width) {
    if (run.decide(Assumption::Chosen, matchesAt(run, text, at, pattern))) return at;
  }
  return text.size();
}

bool isSignedZoned(const storage::Format* format) {
  return format != nullptr && format->isNumeric() && format->isSigned &&
         format->usage == storage::Usage::Display;
}

Extent digitsIn(const Operand& zoned) {
  const bool follow = zoned.format->sign == storage::SignPosition::LeadingSeparate;
  return zoned.text.part(follow ? 1 : 0, zoned.format->digits).extent;
}

/// The place among the digits of the one whose zone is the sign; none if the sign is separate.
std::optional<uint32_t> punchedPlace(const storage::Format& format) {
  if (format.sign == storage::SignPosition::Leading) return 0;
  if (format.sign == storage::SignPosition::Trailing) return format.digits - 1;
  return std::nullopt;
}

/// IBM only hides the sign's zone, so it inspects other bytes than digits as they are.
Text withoutSign(Run& run, const Operand& zoned) {
  const storage::Format& format = *zoned.format;
  if (!run.isIbm || storage::decodeNumber(format, run.dialect(), view(run, zoned.text)).valid) {
    return textOf(run, zoned).part(0, format.digits);
  }
  const Text digits{nullptr, run.temporary(format.digits)};
  run.memory.copy(digits.extent.address, digitsIn(zoned).address, digits.size());
  if (const auto at = punchedPlace(format)) {
    run.memory.setByte(digits.extent.address + *at, byteAt(run, digits, *at) % 16 + 0xF0);
  }
  return digits;
}

void restoreSign(Run& run, const Text& digits, const Operand& zoned) {
  const Text own{nullptr, digitsIn(zoned)};
  if (const auto at = punchedPlace(*zoned.format)) {
    run.memory.setByte(digits.extent.address + *at,
                       byteAt(run, own, *at) / 16 * 16 + byteAt(run, digits, *at) % 16);
  }
  run.memory.copy(own.extent.address, digits.extent.address, own.size());
}

Scan prepare(Run& run, const Text& subject, const program::InspectPhrase& phrase) {
  const uint32_t width = subject.national ? 2 : 1;
  const auto operand = [&](program::ExprId expr) {
    const program::Expr& written = run.program.exprs[expr];
    const bool hidesSign = run.isIbm && written.kind == program::ExprKind::Read &&
                           isSignedZoned(&run.program.formatOf(written.place));
    Text text = examined(run, expr);
    if (hidesSign) text = withoutSign(run, fetch(run, expr));
    return subject.national ? nationalOf(run, text) : text;
  };
  Scan scan{.phrase = &phrase, .end = subject.size()};
  if (phrase.pattern) scan.pattern = operand(phrase.pattern);
  if (phrase.replacement) scan.replacement = operand(phrase.replacement);
  if (phrase.after) {
    const Text mark = operand(phrase.after);
    scan.begin = std::min(find(run, subject, mark, width) + mark.size(), subject.size());
  }
  if (phrase.before) {
    // GnuCOBOL looks for a BEFORE that is written second only in what AFTER has left.
    const auto place = [&run](program::ExprId id) {
      const source::Location location = run.program.exprs[id].location;
      return std::pair<uint64_t, uint64_t>(location.line, location.column);
    };
    const bool narrows = !run.isIbm && phrase.after && place(phrase.after) < place(phrase.before);
    const uint32_t from = narrows ? scan.begin : 0;
    scan.end = from + find(run, subject.part(from, scan.end - from), operand(phrase.before), width);
  }
  if (phrase.mode == InspectMode::Trailing) {
    uint32_t start = scan.end;
    while (start >= scan.begin + scan.pattern.size() &&
           run.decide(Assumption::Chosen,
                      matchesAt(run, subject, start - scan.pattern.size(), scan.pattern))) {
      start -= scan.pattern.size();
    }
    scan.begin = start;
  }
  if (phrase.pattern && phrase.replacement && !scan.replacement.repeats &&
      scan.replacement.size() != scan.pattern.size()) {
    run.undefined(Hazard::OutsideDomain, "the replacement is not as long as what it replaces");
  }
  scan.expected = scan.begin;
  return scan;
}

/// Neighbouring bytes that become one byte, or neighbouring ones.
struct Stretch {
  Tracked first;
  int length = 1;
  Tracked replacement;
  bool ascends = false;
};

/// An alphabet is then a few tests on each byte, and not one for each letter.
std::vector<Stretch> stretchesOf(Run& run, const Scan& scan) {
  std::vector<Stretch> stretches;
  for (uint32_t at = 0; at < scan.pattern.size(); ++at) {
    Stretch next{byteAt(run, scan.pattern, at), 1, byteAt(run, scan.replacement, at)};
    const auto isPlain = [](const Stretch& one) {
      return !one.first.isSymbolic() && !one.replacement.isSymbolic();
    };
    if (!stretches.empty() && isPlain(next) && isPlain(stretches.back())) {
      Stretch& last = stretches.back();
      const bool ascends = next.replacement.value == last.replacement.value + last.length;
      if (next.first.value == last.first.value + last.length &&
          (ascends || next.replacement.value == last.replacement.value) &&
          (last.length == 1 || last.ascends == ascends)) {
        last.ascends = ascends;
        ++last.length;
        continue;
      }
    }
    stretches.push_back(std::move(next));
  }
  return stretches;
}

void convert(Run& run, const Text& subject, const Scan& scan) {
  if (subject.national) run.unsupported("INSPECT CONVERTING of national text is not modelled");
  const Text part = subject.part(scan.begin, std::max(scan.end, scan.begin) - scan.begin);
  if (!isSymbolic(run, part) && !isSymbolic(run, scan.pattern) &&
      !isSymbolic(run, scan.replacement)) {
    std::array<char, 256> table{};
    std::iota(table.begin(), table.end(), '\0');
    for (uint32_t at = scan.pattern.size(); at-- > 0;) {
      table.at(static_cast<uint8_t>(view(run, scan.pattern)[at])) =
          static_cast<char>(byteAt(run, scan.replacement, at).value.toInt64());
    }
    for (char& byte : run.memory.overwrite(part.extent))
      byte = table.at(static_cast<uint8_t>(byte));
    return;
  }
  const std::vector<Stretch> stretches = stretchesOf(run, scan);
  for (uint32_t at = scan.begin; at < scan.end; ++at) {
    const Tracked old = byteAt(run, subject, at);
    Tracked byte = old;
    for (auto stretch = stretches.rbegin(); stretch != stretches.rend(); ++stretch) {
      const Integer& first = stretch->first.value;
      const Tracked matches = stretch->length == 1
                                  ? equal(old, stretch->first)
                                  : within(old, first, first + (stretch->length - 1));
      if (!matches.isSymbolic() && !matches.isTrue()) continue;
      byte = choose(matches,
                    stretch->ascends ? old + Tracked(stretch->replacement.value - first)
                                     : stretch->replacement,
                    byte);
    }
    run.memory.setByte(subject.extent.address + at, byte);
  }
}

/// Tries each phrase at `at`, and returns how far the scan moves.
uint32_t step(Run& run, const Text& subject, uint32_t at, std::vector<Scan>& scans) {
  const uint32_t width = subject.national ? 2 : 1;
  Tracked taken;
  for (Scan& scan : scans) {
    const InspectMode mode = scan.phrase->mode;
    const uint32_t size = mode == InspectMode::Characters ? width : scan.pattern.size();
    if (at < scan.begin || at + size > scan.end) continue;
    if (mode == InspectMode::Leading && at != scan.expected) continue;
    Tracked hit = both(negation(taken), scan.active);
    if (mode != InspectMode::Characters) hit = both(hit, matchesAt(run, subject, at, scan.pattern));
    if (size > 1) hit = run.decide(Assumption::Chosen, hit);
    if (mode == InspectMode::Leading) {
      scan.active = hit;
      scan.expected += size;
    }
    if (mode == InspectMode::First) scan.active = both(scan.active, negation(hit));
    if (!hit.isSymbolic() && !hit.isTrue()) continue;
    scan.count = scan.count + choose(hit, 1, 0);
    for (uint32_t index = 0; scan.phrase->replacement && index < size; ++index) {
      const Tracked byte = byteAt(run, scan.replacement, index);
      run.memory.setByte(subject.extent.address + at + index,
                         choose(hit, byte, byteAt(run, subject, at + index)));
    }
    if (!hit.isSymbolic()) return size;
    taken = either(taken, hit);
  }
  return width;
}

/// ALL of one literal character, which often goes over a whole COMMAREA. Returns how many bytes it
/// has done at once: none where they have terms.
uint32_t stride(Run& run, const Text& subject, uint32_t at, Scan& scan) {
  const bool replaces = static_cast<bool>(scan.phrase->replacement);
  if (scan.phrase->mode != InspectMode::All || scan.pattern.size() != 1 || at < scan.begin ||
      at >= scan.end || scan.pattern.literal == nullptr ||
      (replaces && scan.replacement.literal == nullptr))
    return 0;
  const Text part = subject.part(at, std::min(scan.end - at, 256U));
  if (isSymbolic(run, part)) return 0;
  const ByteView bytes = view(run, part);
  const char wanted = *scan.pattern.literal;
  const auto hits = std::ranges::count(bytes, wanted);
  scan.count = scan.count + hits;
  if (!replaces || hits == 0) return part.size();
  if (isSet(run, part)) {
    std::ranges::replace(run.memory.overwrite(part.extent), wanted, *scan.replacement.literal);
    return part.size();
  }
  for (uint32_t index = 0; index < part.size(); ++index) {
    if (bytes[index] == wanted)
      run.memory.overwrite({part.extent.address + index, 1})[0] = *scan.replacement.literal;
  }
  return part.size();
}

/// GnuCOBOL takes each phrase over the whole item before the next, where the language tries all
/// phrases at each place. Its LEADING also steps over matches that an earlier phrase took.
void scanPhraseByPhrase(Run& run, const Text& subject, std::vector<Scan>& scans) {
  std::vector<Tracked> taken(subject.size());
  std::vector<Tracked> bytes;
  for (uint32_t at = 0; at < subject.size(); ++at) bytes.push_back(byteAt(run, subject, at));
  for (Scan& scan : scans) {
    const InspectMode mode = scan.phrase->mode;
    const uint32_t size = mode == InspectMode::Characters ? 1 : scan.pattern.size();
    for (uint32_t at = scan.begin; at + size <= scan.end; ++at) {
      Tracked hit = scan.active;
      if (mode != InspectMode::Characters)
        hit = both(hit, matchesAt(run, subject, at, scan.pattern));
      if (mode == InspectMode::Leading) scan.active = hit;
      for (uint32_t index = 0; index < size; ++index) hit = both(hit, negation(taken[at + index]));
      if (size > 1) hit = run.decide(Assumption::Chosen, hit);
      if (mode == InspectMode::First) scan.active = both(scan.active, negation(hit));
      scan.count = scan.count + choose(hit, 1, 0);
      for (uint32_t index = 0; index < size; ++index) {
        taken[at + index] = either(taken[at + index], hit);
        if (!scan.phrase->replacement) continue;
        bytes[at + index] = choose(hit, byteAt(run, scan.replacement, index), bytes[at + index]);
      }
      if (size > 1 && hit.isTrue()) at += size - 1;
    }
  }
  for (uint32_t at = 0; scans.front().phrase->replacement && at < subject.size(); ++at) {
    run.memory.setByte(subject.extent.address + at, bytes[at]);
  }
}

void scanAll(Run& run, const Text& subject, const program::Inspect& operation) {
  auto scans =
      mapped(operation.phrases, [&](const auto& one) { return prepare(run, subject, one); });
  if (scans.front().phrase->mode == InspectMode::Converting)
    return convert(run, subject, scans.front());
  if (!run.isIbm && !subject.national && scans.size() > 1) {
    scanPhraseByPhrase(run, subject, scans);
  } else {
    for (uint32_t at = 0; at < subject.size();) {
      const uint32_t done = scans.size() == 1 ? stride(run, subject, at, scans.front()) : 0;
      at += done > 0 ? done : step(run, subject, at, scans);
    }
  }
  for (const Scan& scan : scans) {
    if (!scan.phrase->counter) continue;
    const Ref counter = resolve(run, scan.phrase->counter);
    addToTally(run, scan.count, counter);
  }
}

}  // namespace

void perform(Run& run, const program::Inspect& operation) {
  const Operand subject = fetch(run, operation.subject);
  if (!isSet(run, subject.text)) run.restOn(Hazard::UnsetStorage);
  const storage::Format* format = subject.format;
  if (format == nullptr) return scanAll(run, textOf(run, subject), operation);
  if (!isSignedZoned(format)) return scanAll(run, subject.text, operation);
  // A signed number is inspected as its digits, and keeps its sign.
  const storage::DecodedNumber number =
      storage::decodeNumber(*format, run.dialect(), view(run, subject.text));
  const Text digits = withoutSign(run, subject);
  scanAll(run, digits, operation);
  if (!operation.phrases.front().replacement) return;
  const bool isNumber = isAllDigits(run, view(run, digits));
  if (run.isIbm && !(isNumber && number.valid)) return restoreSign(run, digits, subject);
  if (!isNumber) {
    run.unsupported("INSPECT that leaves a signed number without digits is not modelled");
  }
  const Tracked magnitude = run.memory.digitsAt(digits.extent);
  store(run, {number.negative ? -magnitude : magnitude, format->scale},
        {subject.text.extent, format}, {.receiver = UINT32_MAX, .isMove = true}, number.negative);
}

}  // namespace cobeq::machine
