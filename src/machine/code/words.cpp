#include "code/words.hpp"

#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "code/eight_bytes.hpp"
#include "ops/operations.hpp"
#include "ops/word_codec.hpp"

namespace cobeq::machine {
namespace {

bool isShort(Wide value) { return value == static_cast<int64_t>(value); }

Integer integerOfWide(Wide value) {
  if (isShort(value)) return static_cast<int64_t>(value);
  return Integer(static_cast<int64_t>(value >> 64)) * (Integer(UINT64_MAX) + 1) +
         static_cast<uint64_t>(value);
}

/// One run of a row of operations.
class WordRun {
 public:
  WordRun(Run& run, WordStore& store, const core::Code& code)
      : run_(run),
        code_(code),
        registers_(store.registers.data()),
        literals_(store.literals.data()) {}

  /// Returns false to decline.
  [[gnu::always_inline]] bool perform(const WordOperation& operation) {
    using enum WordOperation::Kind;
    Wide& to = registers_[operation.to];
    const Wide& a = registers_[operation.a];
    const Wide& b = registers_[operation.b];
    switch (operation.kind) {
      case Base:
        return locate(operation, 0, operation.text.offset, to);
      case Locate:
        return a >= 0 && b >= 0 && a <= INT32_MAX && b <= INT32_MAX &&
               locate(operation, static_cast<uint32_t>(a), static_cast<uint32_t>(b), to);
      case Within:
        return a >= b && a <= registers_[operation.c];
      case LoadDigits:
        return load<true>(operation, to);
      case Load:
        return load<false>(operation, to);
      case Add:
        return !__builtin_add_overflow(a, b, &to);
      case Subtract:
        return !__builtin_sub_overflow(a, b, &to);
      case Multiply:
        return !__builtin_mul_overflow(a, b, &to);
      case Divide:
      case Remainder:
        return divide(a, b, operation.kind == Divide, to);
      case IsSet:
        return run_.memory.isSet(extentOf(operation.text));
      case RelateNumbers:
        to = truthOf(operation, a < b ? -1 : a > b);
        return true;
      case RelateBytes:
        to = truthOf(operation, orderOfBytes(operation));
        return run_.memory.isSet(extentOf(operation.text));
      case Raise:
        if (run_.raised.isSymbolic() || run_.raised.isTrue() != (a != 0)) run_.raised = a != 0;
        return true;
      case PutBytes:
        copyFewBytes(overwrite(operation), literals_ + operation.other.offset, operation.number);
        return true;
      case PutDigits:
        if (registers_[operation.c] != 0)
          writeDigitsAtOnce(overwrite(operation), operation.number, zero(),
                            static_cast<uint64_t>(a));
        return true;
      case Put:
        if (registers_[operation.c] != 0)
          writeWord(*operation.format, run_.dialect(), static_cast<int64_t>(a),
                    overwrite(operation));
        return true;
      default:
        return performRare(operation);
    }
  }

 private:
  [[gnu::noinline]] bool performRare(const WordOperation& operation) {
    using enum WordOperation::Kind;
    Wide& to = registers_[operation.to];
    const Wide a = registers_[operation.a];
    const Wide b = registers_[operation.b];
    switch (operation.kind) {
      case IsSetAndConcrete:
        return run_.memory.isSetAndConcrete(extentOf(operation.text));
      case Raised:
        to = run_.raised.isTrue() ? 1 : 0;
        return !run_.raised.isSymbolic();
      case UsualReadings:
        return !run_.options.otherReadings;
      case Offer:
        return offer(stepOf<core::Offer>(operation), a, b);
      case Index:
        tellIndex(run_, program::PlaceId(operation.number), integerOfWide(a),
                  integerOfWide(b).toInt64());
        return true;
      case Edit:
        if (registers_[operation.c] != 0) edit(operation, a, b != 0);
        return true;
      case CopyAll:
        copyBytes(run_, textOf(operation.other), addressOf(operation.text));
        return true;
      case Copy:
        copyText(run_, textOf(operation.other), extentOf(operation.text),
                 stepOf<core::Copy>(operation).justified);
        return true;
      default:
        to = valueOf(operation, a, b);
        return true;
    }
  }

  Wide valueOf(const WordOperation& operation, Wide a, Wide b) {
    using enum WordOperation::Kind;
    switch (operation.kind) {
      case Choose:
        return a != 0 ? b : registers_[operation.c];
      case DayNumber:
        return isShort(a) ? dayNumberOfDate(static_cast<int64_t>(a)).value_or(0) : 0;
      case Equal:
        return a == b;
      case Less:
        return a < b;
      case And:
        return a != 0 && b != 0;
      case Not:
        return a == 0;
      case IsNumeric:
        return isAllDigits(run_, view(run_, textOf(operation.text)));
      case InClass:
        return view(run_, textOf(operation.text))
                   .find_first_not_of(stepOf<core::InClass>(operation).members) == ByteView::npos;
      case RelateTexts:
        return decideTexts(run_, stepOf<core::Relate>(operation).test, textOf(operation.text),
                           textOf(operation.other));
      case TellNumbers:
        return judge(run_,
                     {predicateOf(run_), truthOf(operation, a < b ? -1 : a > b), Compared::Numbers,
                      integerOfWide(a), integerOfWide(b), stepOf<core::Relate>(operation).scale});
      case TellTruth:
        return judge(run_, {predicateOf(run_), a != 0});
      default:
        throw std::logic_error("an operation on words has no meaning");
    }
  }

  template <class Kind>
  const Kind& stepOf(const WordOperation& operation) const {
    return std::get<Kind>(code_.steps[core::StepId(operation.step)]);
  }
  unsigned zero() const { return run_.codePage.of('0'); }
  uint32_t addressOf(const WordText& text) const {
    return static_cast<uint32_t>(registers_[text.base]) + text.offset;
  }
  Extent extentOf(const WordText& text) const {
    return {addressOf(text), static_cast<uint32_t>(registers_[text.size])};
  }
  Text textOf(const WordText& text) const {
    if (!text.isLiteral()) return {nullptr, extentOf(text)};
    return {literals_ + text.offset, {0, extentOf(text).size}, text.base == repeatedBase};
  }
  [[gnu::always_inline]] char* overwrite(const WordOperation& operation) {
    const Extent extent{addressOf(operation.text), static_cast<uint32_t>(operation.number)};
    return run_.memory.overwrite(extent).data();
  }

  bool locate(const WordOperation& operation, uint32_t offset, uint32_t size, Wide& address) const {
    const Binding& binding = run_.bindings[program::RegionId(operation.number)];
    address = binding.address + offset;
    return uint64_t{binding.address} + offset + size <= binding.end;
  }

  template <bool isPlain>
  [[gnu::always_inline]] bool load(const WordOperation& operation, Wide& units) const {
    const Extent extent{addressOf(operation.text), static_cast<uint32_t>(operation.number)};
    const char* bytes = run_.memory.view(extent).data();
    int64_t word = 0;
    const bool isValid = isPlain ? readDigitsAtOnce(bytes, extent.size, zero(), word)
                                 : readWord(*operation.format, run_.dialect(), bytes, word);
    units = word;
    return isValid && run_.memory.isSetAndConcrete(extent);
  }

  static bool divide(Wide a, Wide b, bool isQuotient, Wide& result) {
    if (b > 0 && isShort(a) && isShort(b)) {
      const auto dividend = static_cast<int64_t>(a);
      const auto divisor = static_cast<int64_t>(b);
      result = isQuotient ? dividend / divisor : dividend % divisor;
      return true;
    }
    if (b == -1) return !__builtin_sub_overflow(0, isQuotient ? a : 0, &result);
    result = b == 0 ? 0 : isQuotient ? a / b : a % b;
    return true;
  }

  static bool truthOf(const WordOperation& operation, int order) {
    return (operation.number >> (order + 1) & 1) != 0;
  }

  int orderOfBytes(const WordOperation& operation) const {
    const ByteView left = run_.memory.view(extentOf(operation.text));
    const char* right = view(run_, textOf(operation.other)).data();
    if (left.size() <= 8) {
      const uint64_t a = lastBytes(left.data(), left.size());
      const uint64_t b = lastBytes(right, left.size());
      return static_cast<int>(a > b) - static_cast<int>(a < b);
    }
    for (size_t at = 0; at < left.size(); ++at) {
      if (left[at] != right[at])
        return static_cast<uint8_t>(left[at]) < static_cast<uint8_t>(right[at]) ? -1 : 1;
    }
    return 0;
  }

  bool offer(const core::Offer& step, Wide exact, Wide units) {
    const Tracked whole = integerOfWide(exact);
    const Tracked scaled = integerOfWide(units);
    return tellStore(run_, {run_.outcome.at, step.receiver, step.format, &whole, step.scale,
                            &scaled}) == 0;
  }

  void edit(const WordOperation& operation, Wide units, bool negative) {
    const auto& step = stepOf<core::Edit>(operation);
    storage::editNumber(*step.format, run_.dialect(), {integerOfWide(units), step.scale}, negative,
                        run_.memory.overwrite(extentOf(operation.text)));
  }

  Run& run_;
  const core::Code& code_;
  Wide* registers_;
  const char* literals_;
};

}  // namespace

bool evaluateWords(Run& run, WordStore& store, const Words& words) {
  if (words.declinesLate) [[unlikely]] {
    if (run.memory.hasTerms()) return false;
    const Memory::Attempt attempt = run.memory.attempt();
    const bool isDone = evaluateWords(run, store, {words.code, words.first, words.end});
    run.memory.settle(attempt, isDone);
    return isDone;
  }
  WordRun evaluation(run, store, *words.code);
  const WordOperation* const end = store.operations.data() + words.end;
  for (const WordOperation* at = store.operations.data() + words.first; at != end; ++at) {
    if (!evaluation.perform(*at)) return false;
  }
  return true;
}

}  // namespace cobeq::machine
