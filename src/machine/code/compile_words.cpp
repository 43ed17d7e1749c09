// Turns core code into operations on words. Each guard is taken to be false, and becomes a check.
#include <algorithm>

#include "code/words.hpp"
#include "ops/operations.hpp"
#include "ops/word_codec.hpp"

namespace cobeq::machine {
namespace {

/// A literal is padded or repeated beforehand, up to this size.
constexpr int64_t longestPrepared = 4096;
constexpr Wide widestWord = ~(Wide(1) << 127);

std::optional<Wide> wideOf(const Integer& value) {
  if (value.fitsInt64()) return value.toInt64();
  const Integer& radix = Integer::powerOfTen(wordDigits);
  const Integer high = value / radix;
  if (!high.fitsInt64()) return std::nullopt;
  return Wide(high.toInt64()) * radix.toInt64() + (value % radix).toInt64();
}

/// For each relation: a bit each for less, equal and greater, if it then holds.
int ordersOf(program::Test test) {
  int orders = 0;
  for (const int order : {-1, 0, 1})
    orders |= static_cast<int>(core::holds(test, order, 0).isTrue()) << (order + 1);
  return orders;
}

/// Nothing can give it another address.
bool staysAtHome(const program::Program& program, program::RegionId region) {
  const auto bindsIt = [&](const program::Entry& entry) {
    return entry.returning == region || std::ranges::count(entry.parameters, region) > 0;
  };
  return program.regions[region].section != program::Section::Linkage &&
         std::ranges::none_of(program.units, [&](const program::Unit& unit) {
           return std::ranges::any_of(unit.entries, bindsIt);
         });
}

class WordCompiler {
  using Kind = WordOperation::Kind;
  using Operator = solver::Operator;
  using StepId = core::StepId;

 public:
  WordCompiler(const Run& run, WordStore& store, const core::Code& code, bool isWatched)
      : run_(run),
        store_(store),
        program_(*run.decision.program),
        code_(code),
        isWatched_(isWatched),
        registers_(code.steps.size()),
        texts_(code.steps.size()) {}

  std::optional<Words> compile() {
    auto hook = code_.hooks.begin();
    for (const StepId id : code_.steps.ids()) {
      for (; hook != code_.hooks.end() && hook->before == id; ++hook) add(*hook);
      at_ = id;
      std::visit([this](const auto& step) { add(step); }, code_.steps[id]);
    }
    for (; hook != code_.hooks.end(); ++hook) add(*hook);
    Words words{&code_};
    if (code_.result) words.result = valueOf(code_.result);
    if (code_.result && isWatched_ &&
        !std::holds_alternative<core::Relate>(code_.steps[code_.result]))
      words.result = emit({.kind = Kind::TellTruth, .a = words.result});

    operations_.insert(operations_.begin(), bases_.begin(), bases_.end());
    const auto writes = [](const WordOperation& one) { return one.kind >= Kind::PutBytes; };
    const auto declines = [](const WordOperation& one) { return one.kind <= Kind::RelateBytes; };
    words.declinesLate =
        std::any_of(std::ranges::find_if(operations_, writes), operations_.end(), declines);
    if (isHopeless_ || (isWatched_ && words.declinesLate) || code_.steps.size() > UINT16_MAX)
      return std::nullopt;
    words.first = store_.operations.size();
    store_.operations.insert(store_.operations.end(), operations_.begin(), operations_.end());
    words.end = store_.operations.size();
    return words;
  }

 private:
  Register fresh() {
    isHopeless_ = isHopeless_ || last_ + 1 == firstConstant;
    return isHopeless_ ? last_ : ++last_;
  }

  Register constant(Wide value) {
    if (const auto old = store_.constants.find(value); old != store_.constants.end())
      return old->second;
    isHopeless_ = isHopeless_ || store_.registers.size() > UINT16_MAX;
    if (isHopeless_) return 0;
    store_.registers.push_back(value);
    return store_.constants[value] = static_cast<Register>(store_.registers.size() - 1);
  }

  std::optional<Wide> known(Register at) const {
    if (at != 0 && at < firstConstant) return std::nullopt;
    return store_.registers[at];
  }

  Register emit(WordOperation operation) {
    operation.step = static_cast<uint16_t>(at_.index);
    if (operation.kind < Kind::PutBytes) operation.to = fresh();
    operations_.push_back(operation);
    return operation.to;
  }
  void yield(const WordOperation& operation) { registers_[at_] = emit(operation); }

  /// Arithmetic is compiled when something first needs it.
  Register valueOf(StepId id) {
    if (const std::optional<Register> done = registers_[id]) return *done;
    const auto* arithmetic = std::get_if<core::Arithmetic>(&code_.steps[id]);
    Register value = 0;
    if (arithmetic != nullptr) {
      value = valueOf(*arithmetic);
    } else if (const auto word = wideOf(std::get<core::Constant>(code_.steps[id]).value)) {
      value = constant(*word);
    } else {
      isHopeless_ = true;
    }
    registers_[id] = value;
    return value;
  }
  Register conditionOf(StepId when) { return when ? valueOf(when) : constant(1); }

  /// Whether the guards that it rests on make it false.
  bool isFalse(StepId id) {
    if (const std::optional<Register> done = registers_[id]) return known(*done) == 0;
    const auto* step = std::get_if<core::Arithmetic>(&code_.steps[id]);
    return step != nullptr && step->op == Operator::And && (isFalse(step->a) || isFalse(step->b));
  }

  Register valueOf(const core::Arithmetic& step) {
    if (step.op == Operator::And && (isFalse(step.a) || isFalse(step.b))) return 0;
    const Register a = valueOf(step.a);
    const std::optional<Wide> first = known(a);
    if (step.op == Operator::Choose && first) return valueOf(*first != 0 ? step.b : step.c);
    if (step.op == Operator::Not && first) return constant(*first == 0 ? 1 : 0);
    if (step.op == Operator::And && first) return *first != 0 ? valueOf(step.b) : a;
    const Register b = step.b ? valueOf(step.b) : 0;
    if (step.op == Operator::And && known(b)) return known(b) != 0 ? a : b;
    return emit({.kind = kindOf(step.op), .a = a, .b = b, .c = step.c ? valueOf(step.c) : b});
  }

  Kind kindOf(Operator op) {
    switch (op) {
      case Operator::Add:
        return Kind::Add;
      case Operator::Subtract:
        return Kind::Subtract;
      case Operator::Multiply:
        return Kind::Multiply;
      case Operator::Divide:
        return Kind::Divide;
      case Operator::Remainder:
        return Kind::Remainder;
      case Operator::Choose:
        return Kind::Choose;
      case Operator::DayNumber:
        return Kind::DayNumber;
      case Operator::Equal:
        return Kind::Equal;
      case Operator::Less:
        return Kind::Less;
      case Operator::And:
        return Kind::And;
      default:
        isHopeless_ = isHopeless_ || op != Operator::Not;
        return Kind::Not;
    }
  }

  void expectWithin(Register value, Wide low, Wide high) {
    std::vector<WordOperation>& all = operations_;
    if (const std::optional<Wide> certain = known(value)) {
      isHopeless_ = isHopeless_ || *certain < low || *certain > high;
    } else if (!all.empty() && all.back().kind == Kind::Within && all.back().a == value) {
      all.back().b = constant(std::max(store_.registers[all.back().b], low));
      all.back().c = constant(std::min(store_.registers[all.back().c], high));
    } else {
      emit({.kind = Kind::Within, .a = value, .b = constant(low), .c = constant(high)});
    }
  }

  /// The run is declined unless the truth is as wanted.
  void expect(StepId truth, bool wanted) {
    const auto* step = std::get_if<core::Arithmetic>(&code_.steps[truth]);
    if (step != nullptr && step->op == Operator::Not) return expect(step->a, !wanted);
    if (step != nullptr && step->op == Operator::And && wanted) {
      expect(step->a, true);
      return expect(step->b, true);
    }
    if (step != nullptr && step->op == Operator::Less && !wanted) {
      const Register a = valueOf(step->a);
      const Register b = valueOf(step->b);
      if (const std::optional<Wide> low = known(b)) return expectWithin(a, *low, widestWord);
      if (const std::optional<Wide> high = known(a)) return expectWithin(b, -widestWord, *high);
    }
    expectWithin(valueOf(truth), wanted ? 1 : 0, wanted ? 1 : 0);
  }

  WordText literalOf(ByteView bytes, bool repeats = false) {
    const auto offset = static_cast<uint32_t>(store_.literals.size());
    store_.literals += bytes;
    return {repeats ? repeatedBase : literalBase, constant(bytes.size()), offset};
  }

  /// A literal as an item of that size holds it.
  WordText fitted(StepId id, size_t size) {
    const auto& literal = std::get<core::Literal>(code_.steps[id]);
    storage::Bytes bytes = literal.bytes;
    while (literal.repeats && bytes.size() < size) bytes += literal.bytes;
    bytes.resize(size, static_cast<char>(run_.codePage.of(' ')));
    return literalOf(bytes);
  }

  std::optional<size_t> shortSizeOf(const WordText& text) const {
    const std::optional<Wide> size = known(text.size);
    if (!size || *size < 1 || *size > longestPrepared) return std::nullopt;
    return static_cast<size_t>(*size);
  }

  void expectSet(const WordText& text, Kind kind = Kind::IsSet) {
    if (!text.isLiteral()) emit({.kind = kind, .text = text});
  }

  void add(const core::Hook& hook) {
    if (hook.kind == core::Hook::Kind::Doubt) expect(hook.value, false);
    if (hook.kind != core::Hook::Kind::Index || !isWatched_) return;
    emit({.kind = Kind::Index,
          .a = valueOf(hook.value),
          .b = valueOf(hook.shift),
          .number = static_cast<int32_t>(hook.place.index)});
  }

  void add(const core::Constant& /*step*/) {}
  void add(const core::Arithmetic& /*step*/) {}
  /// A Load declines a negative zero.
  void add(const core::IsMinusZero& /*step*/) { registers_[at_] = 0; }
  void add(const core::Raised& /*step*/) { yield({.kind = Kind::Raised}); }
  void add(const core::Require& step) { expect(step.truth, true); }
  void add(const core::Halt& step) { expect(step.truth, false); }
  void add(const core::Literal& step) { texts_[at_] = literalOf(step.bytes, step.repeats); }
  void add(const core::Spell& /*step*/) { isHopeless_ = true; }
  void add(const core::Translate& /*step*/) { isHopeless_ = true; }
  void add(const core::Raise& step) { emit({.kind = Kind::Raise, .a = valueOf(step.truth)}); }

  void add(const core::Guard& step) {
    expect(step.truth, false);
    registers_[at_] = 0;
  }

  void add(const core::Locate& step) {
    const program::RegionId region = program_.places[step.place].region;
    const Register offset = valueOf(step.offset);
    const Register size = valueOf(step.size);
    const auto number = static_cast<int32_t>(region.index);
    const Wide first = known(offset).value_or(-1);
    const Wide end = first + known(size).value_or(-1);
    if (first < 0 || end < first || end > INT32_MAX) {
      texts_[at_] = {emit({.kind = Kind::Locate, .a = offset, .b = size, .number = number}), size};
    } else if (const Binding& home = run_.homes[region]; staysAtHome(program_, region)) {
      isHopeless_ = isHopeless_ || home.address + end > home.end;
      texts_[at_] = {0, size, static_cast<uint32_t>(home.address + first)};
    } else {
      auto base = std::ranges::find(bases_, number, &WordOperation::number);
      if (base == bases_.end())
        base = bases_.insert(base, {.kind = Kind::Base, .to = fresh(), .number = number});
      base->text.offset = std::max(base->text.offset, static_cast<uint32_t>(end));
      texts_[at_] = {base->to, size, static_cast<uint32_t>(first)};
    }
  }

  static bool isPlainDigits(const storage::Format& format) {
    return format.usage == storage::Usage::Display && !format.isSigned;
  }

  void add(const core::Load& step) {
    isHopeless_ = isHopeless_ || !isWordFormat(*step.format);
    yield({.kind = isPlainDigits(*step.format) ? Kind::LoadDigits : Kind::Load,
           .number = static_cast<int32_t>(step.format->size),
           .text = texts_[step.from],
           .format = step.format});
  }

  void add(const core::Digits& step) {
    const size_t size = shortSizeOf(texts_[step.text]).value_or(SIZE_MAX);
    isHopeless_ = isHopeless_ || size > wordDigits;
    yield({.kind = Kind::LoadDigits,
           .number = static_cast<int32_t>(size),
           .text = texts_[step.text]});
  }

  void add(const core::IsNumeric& step) {
    const WordText& text = texts_[step.text];
    if (step.format == nullptr) {
      expectSet(text, Kind::IsSetAndConcrete);
      return yield({.kind = Kind::IsNumeric, .text = text});
    }
    // A number that is not valid is no usual one.
    add(core::Load{step.text, step.format});
    registers_[at_] = constant(1);
  }

  void add(const core::InClass& step) {
    expectSet(texts_[step.text], Kind::IsSetAndConcrete);
    yield({.kind = Kind::InClass, .text = texts_[step.text]});
  }

  void add(const core::Relate& step) {
    const int orders = ordersOf(step.test);
    if (!step.isText) {
      return yield({.kind = isWatched_ ? Kind::TellNumbers : Kind::RelateNumbers,
                    .a = valueOf(step.left),
                    .b = valueOf(step.right),
                    .number = orders});
    }
    WordText left = texts_[step.left];
    WordText right = texts_[step.right];
    const std::optional<size_t> size = shortSizeOf(left);
    const bool isPlain = !isWatched_ && size && !left.isLiteral();
    if (isPlain && right.isLiteral() && shortSizeOf(right).value_or(SIZE_MAX) <= size)
      right = fitted(step.right, *size);
    expectSet(right);
    const bool isOfOneSize = isPlain && shortSizeOf(right) == size;
    if (!isOfOneSize) expectSet(left);
    yield({.kind = isOfOneSize ? Kind::RelateBytes : Kind::RelateTexts,
           .number = orders,
           .text = left,
           .other = right});
  }

  void add(const core::Offer& step) {
    if (!isWatched_) return;
    if (step.when) expect(step.when, true);
    emit({.kind = Kind::Offer, .a = valueOf(step.exact), .b = valueOf(step.units)});
  }

  void add(const core::Put& step) {
    if (step.minusZero) expect(step.minusZero, false);
    isHopeless_ = isHopeless_ || !isWordFormat(*step.format);
    const Register units = valueOf(step.units);
    const Register when = conditionOf(step.when);
    const WordText& to = texts_[step.to];
    if (const std::optional<Wide> certain = known(units);
        certain && known(when) == 1 && !isHopeless_) {
      storage::Bytes bytes(step.format->size, '\0');
      writeWord(*step.format, run_.dialect(), static_cast<int64_t>(*certain), bytes.data());
      return putBytes(to, literalOf(bytes));
    }
    emit({.kind = isPlainDigits(*step.format) ? Kind::PutDigits : Kind::Put,
          .a = units,
          .c = when,
          .number = static_cast<int32_t>(step.format->size),
          .text = to,
          .format = step.format});
  }

  void putBytes(const WordText& to, const WordText& bytes) {
    emit({.kind = Kind::PutBytes,
          .number = static_cast<int32_t>(store_.registers[bytes.size]),
          .text = to,
          .other = bytes});
  }

  void add(const core::Edit& step) {
    bases_.push_back({.kind = Kind::UsualReadings, .number = -1});
    emit({.kind = Kind::Edit,
          .a = valueOf(step.units),
          .b = valueOf(step.negative),
          .c = conditionOf(step.when),
          .text = texts_[step.to]});
  }

  void add(const core::Copy& step) {
    const WordText& from = texts_[step.from];
    const WordText& to = texts_[step.to];
    const std::optional<size_t> size = shortSizeOf(to);
    if (from.isLiteral() && size && !step.justified) return putBytes(to, fitted(step.from, *size));
    if (copiesNumber(program_, code_, step)) expectSet(from);
    const bool isWhole = !from.isLiteral() && size && shortSizeOf(from) == size;
    emit({.kind = isWhole ? Kind::CopyAll : Kind::Copy, .text = to, .other = from});
  }

  void add(const core::Fill& step) {
    const WordText to = texts_[step.to];
    const std::optional<Wide> size = known(to.size);
    isHopeless_ = isHopeless_ || !size;
    forEachFilledRun(*step.operation, static_cast<uint32_t>(size.value_or(0)),
                     [&](uint32_t start, ByteView bytes) {
                       putBytes({to.base, 0, to.offset + start}, literalOf(bytes));
                     });
  }

  const Run& run_;
  WordStore& store_;
  const program::Program& program_;
  const core::Code& code_;
  bool isWatched_;
  Register last_ = repeatedBase;
  std::vector<WordOperation> operations_;
  std::vector<WordOperation> bases_;  ///< They go first, so that they never decline late.
  Store<StepId, std::optional<Register>> registers_;
  Store<StepId, WordText> texts_;
  StepId at_;
  bool isHopeless_ = false;
};

}  // namespace

std::optional<Words> compileWords(const Run& run, WordStore& store, const core::Code& code,
                                  bool isWatched) {
  return WordCompiler(run, store, code, isWatched).compile();
}

}  // namespace cobeq::machine
