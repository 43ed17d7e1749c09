#include "space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/calendar.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/program/reference.hpp"
#include "cobeq/solver/plain_values.hpp"
#include "cobeq/storage/numbers.hpp"

namespace cobeq::generate {
namespace {

using machine::Tracked;
using solver::Sort;
using storage::Category;

constexpr int withLetter = -1;
constexpr int64_t largestUnits = 999'999'999'999'999'999;

Span spanOf(const decision::Field& field) { return {field.region, field.offset, field.size}; }

storage::Format digitsFormat(int digits) {
  return {.category = Category::Numeric,
          .size = static_cast<uint32_t>(digits),
          .digits = digits,
          .picture = fmt::format("9({})", digits)};
}

/// What a name says of a whole number, if it has one of a few words.
std::optional<int64_t> typicalOfName(const std::string& name, int digits, uint32_t ordinal) {
  const std::string words = "-" + name + "-";
  const auto has = [&](const char* word) { return words.find(word) != std::string::npos; };
  if (digits == 4 && (has("-YEAR-") || has("YYYY-") || has("CCYY-"))) return 2015 + ordinal % 5;
  if (digits >= 2 && has("-AGE-")) return 40 + ordinal % 9;
  if (digits == 2 && (has("-MM-") || has("-MONTH-"))) return 3 + ordinal % 8;
  return std::nullopt;
}

/// A round value between the middle two thresholds, or a little under the only one.
std::optional<int64_t> typicalOfThresholds(const std::set<Decimal>& thresholds,
                                           const storage::Format& format) {
  const auto upper = std::next(thresholds.begin(), thresholds.size() / 2);
  const Integer high =
      std::min(upper->cutTo(format.scale).units, storage::pictureRange(format).high);
  const Integer low =
      upper == thresholds.begin() ? high / 8 : std::prev(upper)->cutTo(format.scale).units;
  const Integer top = std::min(high - 2, low * 8);
  if (low + 2 > top) return std::nullopt;
  return solver::roundest({low + 2, top}, (low + top) / 2).toInt64();
}

/// A count is a few, a rate is near one, and an amount is some hundreds; no two are alike.
int64_t plainUnits(const storage::Format& format, uint32_t ordinal) {
  const int whole = format.digits - format.scale;
  const int64_t few = 2 + ordinal % 7;
  Decimal value{few + int64_t{10} * (ordinal / 7 % 3), 0};
  if (format.scale > 0 && whole <= 0) value = {few * 5, 2 - whole};
  if (format.scale > 0 && whole > 0 && whole <= 2) value = {100 + 5 * few + ordinal / 7 % 5, 2};
  if (format.scale > 0 && whole > 2)
    value = {(few * 10 + ordinal / 7 % 10) * (whole > 4 ? 10 : 1), 0};
  if (format.scale <= 0 && whole == 1) value = {few, 0};
  const Integer units = format.scale < 0 ? Integer(few) : value.cutTo(format.scale).units;
  return std::min(units.toInt64(), largestUnits);
}

void putWithLetter(machine::Machine& machine, const Slot& slot, const Integer& units) {
  const storage::Dialect& dialect = machine.decision().program->dialect();
  storage::Bytes bytes(slot.span.size, '\0');
  storage::encodeNumber(slot.format, dialect, units, bytes);
  const bool isZoned = slot.format.usage == storage::Usage::Display;
  bytes[(bytes.size() - 1) / 2] = static_cast<char>(isZoned ? dialect.codePage.of('X') : 0xAA);
  machine.put(slot.span.region, slot.span.offset, bytes);
}

/// Puts a date's digits where the pattern has letters.
void putPattern(machine::Machine& machine, const Slot& slot, const Tracked& date) {
  const storage::CodePage& codePage = machine.decision().program->dialect().codePage;
  const bool isOrdinal = slot.pattern.find("DDD") != std::string::npos;
  Tracked number;
  for (size_t at = 0; at < slot.pattern.size();) {
    const char symbol = slot.pattern[at];
    const size_t end = std::min(slot.pattern.find_first_not_of(symbol, at), slot.pattern.size());
    const Tracked part = symbol == 'Y'   ? date / 10000
                         : symbol == 'M' ? date / 100
                         : isOrdinal ? dayNumber(date) - dayNumber(date / 10000 * 10000 + 101) + 1
                                     : date;
    const Integer& radix = Integer::powerOfTen(end - at);
    number = concatenate(number, absolute(part) % radix, radix);
    for (; at < end && !slot.format.isNumeric(); ++at) {
      const bool isDigit = symbol == 'Y' || symbol == 'M' || symbol == 'D';
      machine.putByte(
          slot.span.region, slot.span.offset + at,
          isDigit ? absolute(part) / Integer::powerOfTen(end - at - 1) % 10 + codePage.of('0')
                  : Tracked(codePage.of(symbol)));
    }
    at = end;
  }
  if (slot.format.isNumeric())
    machine.putNumber(slot.span.region, slot.span.offset, slot.format, number, 1);
}

std::pair<program::ItemId, Span> findItem(const decision::Decision& decision,
                                          const suite::Placed& name) {
  for (const decision::Field& field : decision.interface.inputs) {
    if (field.key == name.text) return {field.item, spanOf(field)};
  }
  const auto found = program::findReference(*decision.program, name.text);
  if (const auto* error = std::get_if<program::ReferenceError>(&found)) {
    throw InputError({suite::errorAt(name, error->message, error->advice)});
  }
  const auto& reference = std::get<program::Reference>(found);
  const program::Item& item = decision.program->items[reference.item];
  return {reference.item, {item.region, reference.offset, item.size}};
}

/// Each date with its pattern, in every row of the tables that it is in.
std::map<Span, std::string> datesOf(const decision::Decision& decision, const Usage& usage,
                                    const suite::DecisionConfiguration& configuration) {
  const program::Program& program = *decision.program;
  std::map<Span, std::string> patterns;
  for (const Span& span : usage.dates) patterns[span] = "YYYYMMDD";
  for (const suite::DateField& date : configuration.dates) {
    const auto [item, span] = findItem(decision, date.field);
    const storage::Format& format = program.formats[program.items[item].format];
    const bool isInput = std::ranges::any_of(
        decision.interface.inputs,
        [&, span = span](const auto& field) { return span.overlaps(spanOf(field)); });
    if (!isInput)
      throw InputError(
          {suite::errorAt(date.field, date.field.text + " is not an input of the decision",
                          "`cobeq rules` lists the inputs")});
    const bool hasMarks = date.format.text.find_first_not_of("YMD") != std::string::npos;
    if (format.isNumeric() ? hasMarks || std::cmp_greater(date.format.text.size(), format.digits)
                           : date.format.text.size() != span.size) {
      throw InputError({suite::errorAt(
          date.format,
          fmt::format("{} cannot hold a date as {}", date.field.text, date.format.text),
          "the format needs a character for each of the field's, and a number holds no "
          "separators")});
    }
    patterns[span] = date.format.text;
  }
  for (const decision::Field& field : decision.interface.inputs) {
    if (field.rows.empty()) continue;
    const auto first = patterns.lower_bound({field.region, program.items[field.item].offset, 0});
    if (first == patterns.end() || first->first.region != field.region ||
        first->first.offset != program.items[field.item].offset)
      continue;
    patterns.emplace(Span{field.region, field.offset, first->first.size}, first->second);
  }
  return patterns;
}

/// The number of fields from `first` on that are exactly the date, or 0.
size_t fieldsOfDate(const decision::Decision& decision, size_t first, const Span& date) {
  const std::vector<decision::Field>& fields = decision.interface.inputs;
  if (spanOf(fields[first]) == date) return 1;
  uint32_t end = date.offset;
  for (size_t at = first;
       at < fields.size() && fields[at].offset == end && date.contains(spanOf(fields[at])); ++at) {
    if (decision.program->formats[fields[at].format].usage != storage::Usage::Display) return 0;
    end += fields[at].size;
    if (end == date.offset + date.size) return at - first + 1;
  }
  return 0;
}

}  // namespace

Space::Space(const decision::Decision& decision, const Usage& usage,
             const suite::DecisionConfiguration& configuration)
    : decision_(decision),
      usage_(usage),
      alphabet_(decision.program->dialect()
                    .codePage
                    .encode("ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890 "
                            "-.,/+*$#@&()':;=<>?%_abcdefghijklmnopqrstuvwxyz")
                    .value_or("")) {
  for (const uint8_t byte : alphabet_) isInAlphabet_.set(byte);
  const std::vector<decision::Field>& fields = decision.interface.inputs;
  const std::map<Span, std::string> dates = datesOf(decision, usage, configuration);
  for (size_t at = 0; at < fields.size();) {
    const decision::Field& field = fields[at];
    Slot slot{.span = spanOf(field),
              .format = decision.program->formats[field.format],
              .name = field.key,
              .field = static_cast<uint32_t>(at)};
    slot.kind = slot.format.isNumeric() ? SlotKind::Number : SlotKind::Text;
    const auto date = dates.lower_bound({field.region, field.offset, 0});
    const size_t covered = date == dates.end() ? 0 : fieldsOfDate(decision, at, date->first);
    if (covered > 0) {
      slot.kind = SlotKind::Date;
      slot.span = date->first;
      if (date->second != "YYYYMMDD") slot.pattern = date->second;
      if (covered > 1)
        slot.name = decision.program->items[decision.program->items[field.item].parent].name;
      if (covered > 1 || !slot.format.isNumeric()) {
        slot.format = slot.pattern.empty() ? digitsFormat(8) : storage::textFormat(slot.span.size);
      }
    }
    at += std::max<size_t>(covered, 1);
    // The rest stay as INITIALIZE leaves them: any bytes would do, but few would be a value.
    const Category category = slot.format.category;
    if (category > Category::AlphanumericEdited && category != Category::Numeric) continue;
    const bool isText = !decision.program->formats[field.format].isNumeric();
    const bool isTested = std::ranges::any_of(
        usage.testedNumeric, [&](const Span& span) { return span.overlaps(slot.span); });
    addSlot(slot, (isTested || isText) && !slot.format.isBinary());
  }
  if (decision.interface.readsClock) {
    addSlot({.kind = SlotKind::Clock, .format = digitsFormat(machine::clockSize), .name = "$clock"},
            false);
  }
  for (const suite::Examples& examples : configuration.examples) addExamples(examples);
}

void Space::addVariable(Sort sort, const Integer& low, const Integer& high, int64_t plain) {
  variables_.push_back({sort, std::max<Integer>(low, -largestUnits),
                        std::min<Integer>(high, largestUnits), static_cast<uint32_t>(slots_.size()),
                        alphabet_});
  plain_.front().push_back(plain);
}

/// Letters, but digits or an amount where the program reads a number.
storage::Bytes Space::plainText(const Slot& slot, uint32_t ordinal) const {
  constexpr uint32_t longest = 40;
  const program::Program& program = *decision_.program;
  const auto isIn = [](const std::set<Span>& spans, const Span& span) {
    return std::ranges::any_of(spans, [&](const Span& other) { return other.overlaps(span); });
  };
  std::string text(slot.span.size, ' ');
  if (isIn(usage_.amounts, slot.span)) {
    const std::string amount =
        fmt::format("{}25{}50", 1 + ordinal % 9, program.mainUnit().decimalComma ? ',' : '.');
    const size_t size =
        text.size() < amount.size() ? std::min<size_t>(text.size(), 3) : amount.size();
    return program.dialect().codePage.encode(text.replace(0, size, amount, 0, size)).value_or("");
  }
  for (uint32_t at = 0; at < std::min(slot.span.size, longest); ++at) {
    const Span byte{slot.span.region, slot.span.offset + at, 1};
    const bool isDigit = isIn(usage_.testedNumeric, byte) || isIn(usage_.digits, byte);
    text[at] = static_cast<char>(isDigit ? '1' + (ordinal + at) % 9 : 'A' + (ordinal + at) % 26);
  }
  return program.dialect().codePage.encode(text).value_or("");
}

std::vector<Input> Space::unusualInputs() const {
  const storage::CodePage& codePage = decision_.program->dialect().codePage;
  std::vector<Input> inputs(4, plain_.front());
  for (const Slot& slot : slots_) {
    for (uint32_t at = 0; at < slot.count && slot.kind == SlotKind::Text; ++at) {
      inputs[0][slot.first + at] = codePage.of(static_cast<char>('1' + (slot.field + at) % 9));
      inputs[1][slot.first + at] = codePage.of(' ');
    }
    if (slot.kind == SlotKind::Number) inputs[2][slot.first] = 1;
    if (slot.kind == SlotKind::Text && usage_.amounts.contains(slot.span))
      inputs[2][slot.first] = codePage.of('-');
    if (slot.kind == SlotKind::Number || slot.kind == SlotKind::Date) {
      inputs[3][slot.first + 1] = variables_[slot.first + 1].low.toInt64();
    }
  }
  return inputs;
}

void Space::addSlot(Slot slot, bool mayHoldSpaces) {
  const auto ordinal = static_cast<uint32_t>(slots_.size());
  const bool isBirth =
      slot.name.find("BIRTH") != std::string::npos || slot.name.find("DOB") != std::string::npos;
  const int64_t day =
      dayNumberOfDate(isBirth ? 19800305 : 20200615).value_or(1) + int64_t{3} * (ordinal % 60);
  slot.first = variables_.size();
  if (slot.kind == SlotKind::Text) {
    for (const uint8_t byte : plainText(slot, ordinal)) addVariable(Sort::Character, 0, 255, byte);
  } else if (slot.kind == SlotKind::Number) {
    const storage::UnitRange range = storage::pictureRange(slot.format);
    const program::Item& item =
        decision_.program->items[decision_.interface.inputs[slot.field].item];
    const auto thresholds = usage_.thresholds.find({item.region, item.offset, item.size});
    auto typical = slot.format.scale == 0 ? typicalOfName(item.name, slot.format.digits, ordinal)
                                          : std::nullopt;
    if (!typical && thresholds != usage_.thresholds.end())
      typical = typicalOfThresholds(thresholds->second, slot.format);
    if (const auto rows = usage_.rows.find(slot.span); rows != usage_.rows.end()) {
      typical = std::min<int64_t>({2, rows->second, range.high.toInt64()});
    }
    addVariable(Sort::Number, range.low, range.high,
                std::min(typical.value_or(plainUnits(slot.format, ordinal)), largestUnits));
  } else {
    const bool mustBeValid = slot.kind == SlotKind::Clock;
    addVariable(Sort::Date, mustBeValid ? 19700101 : 0, mustBeValid ? 20991231 : 99999999,
                dateOfDayNumber(day));
  }
  if (slot.kind == SlotKind::Clock) {
    addVariable(Sort::Number, 0, 86399, 37815);
    addVariable(Sort::Number, 0, 99, 25);
  } else if (slot.kind != SlotKind::Text) {
    addVariable(Sort::Number, mayHoldSpaces && slot.pattern.empty() ? withLetter : 1, 1, 1);
  }
  slot.count = variables_.size() - slot.first;
  slots_.push_back(std::move(slot));
}

void Space::addExamples(const suite::Examples& examples) {
  const program::Program& program = *decision_.program;
  const auto [item, span] = findItem(decision_, examples.field);
  const auto slot = std::ranges::find(slots_, span, &Slot::span);
  if (slot == slots_.end() || !slot->pattern.empty()) {
    throw InputError({suite::errorAt(
        examples.field, examples.field.text + " is not an input that takes examples",
        "name a key of `given` that is a number, text or a YYYYMMDD date")});
  }
  decision::Field field = decision_.interface.inputs[slot->field];
  if (field.size != span.size)
    field = {slot->name,
             slot->name,
             item,
             span.region,
             span.offset,
             span.size,
             program.items[item].format};
  if (plain_.size() < examples.values.size()) plain_.resize(examples.values.size(), plain_.front());
  for (size_t at = 0; at < plain_.size() && !examples.values.empty(); ++at) {
    const auto encoded =
        decision::encode(program, field, examples.values[at % examples.values.size()]);
    if (const auto* error = std::get_if<decision::FieldError>(&encoded)) {
      throw InputError({suite::errorAt(examples.field, error->message,
                                       "give examples that fit the field's PICTURE")});
    }
    const auto& bytes = std::get<storage::Bytes>(encoded);
    if (slot->kind == SlotKind::Text) {
      std::ranges::transform(bytes, plain_[at].begin() + slot->first,
                             [](uint8_t byte) { return byte; });
    } else {
      const Integer units = storage::decodeNumber(slot->format, program.dialect(), bytes).units;
      plain_[at][slot->first] =
          std::clamp(units, variables_[slot->first].low, variables_[slot->first].high).toInt64();
    }
  }
}

std::vector<Tracked> Space::declare(solver::Terms& terms, const Input& input) const {
  std::vector<Tracked> tracked;
  tracked.reserve(input.size());
  for (size_t at = 0; at < input.size(); ++at) {
    const solver::TermId term = terms.variable(variables_[at], input[at]);
    tracked.push_back(variables_[at].low == variables_[at].high ? Tracked(input[at])
                                                                : Tracked(terms, term));
  }
  return tracked;
}

template <class Variables>
void Space::put(machine::Machine& machine, const Variables& variables) const {
  storage::Bytes bytes;
  for (const Slot& slot : slots_) {
    const auto* own = &variables[slot.first];
    if (slot.kind == SlotKind::Clock) {
      const Tracked second = own[1];
      const Tracked time =
          second / 3600 * 1000000 + second / 60 % 60 * 10000 + second % 60 * 100 + own[2];
      machine.putNumber(machine::clockRegion, 0, slot.format, concatenate(own[0], time, 100000000),
                        1);
    } else if (!slot.pattern.empty()) {
      putPattern(machine, slot, own[0]);
    } else if (slot.kind != SlotKind::Text) {
      const Tracked content = own[1];
      if (content.value == withLetter) {
        putWithLetter(machine, slot, Tracked(own[0]).value);
      } else {
        machine.putNumber(slot.span.region, slot.span.offset, slot.format, own[0],
                          less(0, content));
      }
    } else if constexpr (std::is_same_v<Variables, Input>) {
      bytes.assign(own, own + slot.count);
      machine.put(slot.span.region, slot.span.offset, bytes);
    } else {
      for (uint32_t at = 0; at < slot.count; ++at)
        machine.putByte(slot.span.region, slot.span.offset + at, own[at]);
    }
  }
}

void Space::load(machine::Machine& machine, const Input& input) const {
  machine.reset();
  put(machine, input);
}

void Space::load(machine::Machine& machine, solver::Terms* terms,
                 const std::vector<Tracked>& variables) const {
  machine.reset(terms);
  put(machine, variables);
}

suite::Object Space::givenOf(machine::Machine& machine, const Input& input) const {
  const program::Program& program = *decision_.program;
  load(machine, input);
  suite::Object given;
  given.reserve(decision_.interface.inputs.size() + 1);
  for (const decision::Field& field : decision_.interface.inputs) {
    given.emplace_back(field.key, decision::decode(program, field, machine.bytesOf(field)));
  }
  if (decision_.interface.readsClock) {
    const storage::ByteView digits =
        machine.bytesOf({.region = machine::clockRegion, .size = machine::clockSize});
    given.emplace_back("$clock",
                       suite::text(machine::clockText(program.dialect().codePage.decode(digits))));
  }
  return given;
}

bool Space::isOdd(const Input& input) const {
  return std::ranges::any_of(slots_, [&](const Slot& slot) {
    if (slot.kind == SlotKind::Text) {
      return std::any_of(input.begin() + slot.first, input.begin() + slot.first + slot.count,
                         [&](int64_t byte) { return !isInAlphabet_[byte]; });
    }
    return (slot.kind != SlotKind::Clock && input[slot.first + 1] != 1) ||
           (slot.kind != SlotKind::Number && !dayNumberOfDate(input[slot.first]));
  });
}

bool Space::differ(const Slot& slot, const Input& a, const Input& b) const {
  return !std::equal(a.begin() + slot.first, a.begin() + slot.first + slot.count,
                     b.begin() + slot.first);
}

}  // namespace cobeq::generate
