#include "input/space.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/mapped.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::search {
namespace {

using solver::Sort;
using storage::Category;

/// Of a longer text, only the start varies.
constexpr uint32_t longestText = 2048;
constexpr uint32_t startOfText = 256;

Span spanOf(const analysis::Field& field) { return {field.region, field.offset, field.size}; }

std::pair<program::ItemId, Span> findItem(const analysis::Decision& decision,
                                          const formats::Placed& name) {
  for (const analysis::Field& field : decision.interface.inputs) {
    if (field.key == name.text) return {field.item, spanOf(field)};
  }
  const auto found = program::findReference(*decision.program, name.text);
  if (const auto* error = std::get_if<program::ReferenceError>(&found)) {
    throw InputError({formats::errorAt(name, error->message, error->advice)});
  }
  const auto& reference = std::get<program::Reference>(found);
  const program::Item& item = decision.program->items[reference.item];
  return {reference.item, {item.region, reference.offset, item.size}};
}

/// Each date with its pattern, in every row of the tables that it is in.
std::map<Span, std::string> datesOf(const analysis::Decision& decision, const Usage& usage,
                                    const formats::DecisionConfiguration& configuration) {
  const program::Program& program = *decision.program;
  std::map<Span, std::string> patterns;
  for (const Span& span : usage.dates) {
    const auto hint = usage.hints.find(span);
    const bool hasOwn = hint != usage.hints.end() && hint->second.dateLayout.size() == 8;
    patterns[span] = hasOwn ? hint->second.dateLayout : "YYYYMMDD";
  }
  for (const formats::DateField& date : configuration.dates) {
    const auto [item, span] = findItem(decision, date.field);
    const storage::Format& format = program.formats[program.items[item].format];
    const bool isInput = std::ranges::any_of(decision.interface.inputs,
                                             [&, span = span](const auto& field) {
                                               return span.overlaps(spanOf(field));
                                             }) ||
                         isInRecord(decision, item);
    if (!isInput)
      throw InputError(
          {formats::errorAt(date.field, date.field.text + " is not an input of the decision",
                            "`cobeq rules` lists the inputs")});
    const bool hasMarks = date.format.text.find_first_not_of("YMD") != std::string::npos;
    if (format.isNumeric() ? hasMarks || std::cmp_greater(date.format.text.size(), format.digits)
                           : date.format.text.size() != span.size) {
      throw InputError({formats::errorAt(
          date.format,
          fmt::format("{} cannot hold a date as {}", date.field.text, date.format.text),
          "the format needs a character for each of the field's, and a number holds no "
          "separators")});
    }
    patterns[span] = date.format.text;
  }
  for (const analysis::Field& field : decision.interface.inputs) {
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
size_t fieldsOfDate(const analysis::Decision& decision, size_t first, const Span& date) {
  const std::vector<analysis::Field>& fields = decision.interface.inputs;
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

Space::Space(const analysis::Decision& decision, const Usage& usage,
             const formats::DecisionConfiguration& configuration)
    : decision_(decision),
      usage_(usage),
      alphabet_(decision.program->dialect()
                    .codePage
                    .encode("ABCDEFGHIJKLMNOPQRSTUVWXYZ1234567890 "
                            "-.,/+*$#@&()':;=<>?%_abcdefghijklmnopqrstuvwxyz")
                    .value_or("")) {
  const std::vector<analysis::Field>& fields = decision.interface.inputs;
  const std::map<Span, std::string> dates = datesOf(decision, usage, configuration);
  for (size_t at = 0; at < fields.size();) {
    const analysis::Field& field = fields[at];
    if (field.isKept) {
      ++at;
      continue;
    }
    Slot slot{.span = spanOf(field),
              .home = spanOf(field),
              .format = decision.program->formats[field.format],
              .name = field.key,
              .field = &field};
    slot.kind = slot.format.isNumeric() ? SlotKind::Number : SlotKind::Text;
    const auto date = dates.lower_bound({field.region, field.offset, 0});
    const size_t covered = date == dates.end() ? 0 : fieldsOfDate(decision, at, date->first);
    if (covered > 0) {
      slot.kind = SlotKind::Date;
      slot.span = slot.home = date->first;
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
    slot.ordinal = slots_.size();
    addSlot(slot);
  }
  if (decision.interface.readsClock) {
    addSlot({.kind = SlotKind::Clock,
             .format = digitsFormat(machine::clockSize),
             .name = "$clock",
             .ordinal = static_cast<uint32_t>(slots_.size())});
  }
  interfaceSlots_ = slots_.size();
  fitToCics();
  orderKeys();
  replyVariables_ = planReplyVariables(decision, configuration, dates, *this);
  laterRows_.resize(streams().size());
  for (const formats::Examples& examples : configuration.examples) addExamples(examples);
}

void Space::addVariable(Sort sort, const Integer& low, const Integer& high, int64_t plain) {
  variables_.push_back({sort, std::max<Integer>(low, -largestUnits),
                        std::min<Integer>(high, largestUnits), static_cast<uint32_t>(slots_.size()),
                        alphabet_});
  plain_.push_back(plain);
}

/// A terminal sends one of a few keys, and a COMMAREA is as long as the program expects.
void Space::fitToCics() {
  const analysis::Interface& interface = decision_.interface;
  const program::Program& program = *decision_.program;
  for (const Slot& slot : slots_) {
    if (slot.field == nullptr) continue;
    solver::Variable& variable = variables_[slot.first];
    int64_t& plain = plain_[slot.first];
    if (slot.field->reference == "EIBAID") {
      attentionKeys_ = program.dialect().codePage.encode("'3_%>,12456789:#@ABCDEFGHI").value_or("");
      variable.alphabet = attentionKeys_;
      plain = static_cast<uint8_t>(attentionKeys_.front());
    }
    if (!interface.commareaLength || slot.field != &interface.inputs[*interface.commareaLength])
      continue;
    const auto dependsOnLength = [&](const program::Item& item) {
      return item.region == interface.commarea && item.occurs && item.occurs->dependingOn;
    };
    uint32_t length = interface.commarea ? program.regions[interface.commarea].size : 1;
    if (std::any_of(program.items.begin(), program.items.end(), dependsOnLength)) length = 1;
    for (const auto* fields : {&interface.inputs, &interface.outputs}) {
      for (const analysis::Field& field : *fields) {
        if (field.region == interface.commarea)
          length = std::max(length, field.offset + field.size);
      }
    }
    variable.highestLikely = INT16_MAX;
    variable.high = INT16_MAX;
    variable.low = 0;
    plain = std::min<Integer>(length, variable.high).toInt64();
  }
}

/// A table that SEARCH ALL looks through starts in the order of its keys.
void Space::orderKeys() {
  const program::Program& program = *decision_.program;
  for (const program::Instruction& instruction : program.instructions) {
    const auto* check = std::get_if<program::CheckOrder>(&instruction.operation);
    if (check == nullptr || !check->isFound) continue;
    for (const program::OrderedKey& key : check->keys) {
      const program::ItemId item = program.places[key.place].item;
      const std::vector<program::ItemId> tables = program::tablesOf(program, item);
      for (const Slot& slot : slots_) {
        program::ItemId holder = slot.field != nullptr ? slot.field->item : program::ItemId();
        while (holder && holder != item) holder = program.items[holder].parent;
        if (!holder || tables.empty() || slot.field->rows.size() < tables.size()) continue;
        const int64_t count =
            program.items[tables.back()].occurs.value_or(program::Occurs()).maximum;
        const int64_t row = slot.field->rows[tables.size() - 1];
        spread(slot, key.ascending ? row - 1 : count - row, count);
      }
    }
  }
}

/// Gives it the plain value of that rank among `count`, apart from its neighbours if there is room.
void Space::spread(const Slot& slot, int64_t rank, int64_t count) {
  int64_t* plain = &plain_[slot.first];
  if (slot.kind == SlotKind::Date) {
    *plain = (2001 + rank / 12) * 10000 + (1 + rank % 12) * 100 + 15;
  } else if (slot.kind == SlotKind::Number) {
    const int64_t largest = variables_[slot.first].high.toInt64();
    const int64_t step = std::min<int64_t>(largest / count, 10);
    *plain = step > 0 ? (rank + 1) * step : rank * largest / count;
    takeForReal(slot, *plain);
  } else {
    int64_t room = 1;
    uint32_t letters = 0;
    for (; room < count && letters < slot.count; ++letters) room *= 26;
    int64_t rest = room < count ? rank * room / count : rank;
    for (uint32_t at = slot.count; at-- > 0;) {
      plain[at] = static_cast<uint8_t>(alphabet_[at < letters ? rest % 26 : 0]);
      if (at < letters) rest /= 26;
    }
  }
}

/// Of its first variable, or of all its bytes.
std::vector<int64_t> Space::plainValuesOf(const Slot& slot) const {
  const program::Program& program = *decision_.program;
  if (slot.kind == SlotKind::Number) return {plainNumber(program, usage_, slot)};
  if (slot.kind != SlotKind::Text) return {plainDate(slot)};
  storage::Bytes text = plainText(program, usage_, slot);
  if (text.size() > longestText) text.resize(startOfText);
  return mapped(text, [](char byte) -> int64_t { return static_cast<uint8_t>(byte); });
}

const int64_t* Space::makePlainRow(StreamId id, uint32_t row) const {
  const Stream& stream = streams()[id];
  std::vector<int64_t> values(plain_.begin() + stream.first, plain_.begin() + stream.end);
  for (uint32_t first = stream.first; first < stream.end; first += slotOf(first).count) {
    if (slotOf(first).kind == SlotKind::Choice || slotOf(first).isSteady) continue;
    Slot slot = slotOf(first);
    slot.row = slot.row.value_or(0) + row;
    std::vector<int64_t> own = slot.examples.empty()
                                   ? plainValuesOf(slot)
                                   : slot.examples[*slot.row % slot.examples.size()];
    own.front() =
        std::clamp<Integer>(own.front(), variables_[first].low, variables_[first].high).toInt64();
    std::ranges::copy(own, values.begin() + (first - stream.first));
  }
  const std::scoped_lock lock(rowsMutex_);
  return laterRows_[id.index][row] = rowValues_.emplace_back(std::move(values)).data();
}

void Space::giveMeaning(Slot& slot) {
  slot.meaning = &meanings_.emplace_back(meaningOf(*decision_.program, usage_, slot));
}

void Space::takeForReal(const Slot& slot, int64_t value) {
  if (slot.kind != SlotKind::Number) return;
  Meaning& meaning = *ownMeanings_.at(slot.first);
  solver::Variable& variable = variables_[slot.first];
  variable.lowestLikely = meaning.low = std::min(meaning.low, value);
  variable.highestLikely = meaning.high = std::max(meaning.high, value);
}

void Space::takeForReal(const Input& input) {
  for (const SlotAt at : differences(input)) takeForReal(*at.slot, valueOf(input, at.key()));
}

uint32_t Space::addSlot(Slot slot) {
  const program::Program& program = *decision_.program;
  slot.first = variables_.size();
  slot.isText = slot.field != nullptr && !program.formats[slot.field->format].isNumeric();
  giveMeaning(slot);
  ownMeanings_[slot.first] = &meanings_.back();
  const std::vector<int64_t> plain = plainValuesOf(slot);
  if (slot.kind == SlotKind::Text) {
    for (const int64_t byte : plain) addVariable(Sort::Character, 0, 255, byte);
  } else if (slot.kind == SlotKind::Number) {
    const storage::UnitRange range = storage::pictureRange(slot.format);
    addVariable(Sort::Number, range.low, range.high, plain.front());
  } else {
    const bool mustBeValid = slot.kind == SlotKind::Clock;
    addVariable(Sort::Date, mustBeValid ? 19700101 : 0, mustBeValid ? 20991231 : 99999999,
                plain.front());
  }
  if (slot.kind != SlotKind::Text) {
    const bool isNumber = slot.kind == SlotKind::Number;
    variables_.back().lowestLikely = isNumber ? slot.meaning->low : 19000101;
    variables_.back().highestLikely = isNumber ? slot.meaning->high : 22001231;
  }
  if (slot.kind == SlotKind::Clock) {
    addVariable(Sort::Number, 0, 86399, 37815);
    addVariable(Sort::Number, 0, 99, 25);
  } else if (slot.kind != SlotKind::Text) {
    const bool isTested = std::ranges::any_of(
        usage_.testedNumeric, [&](const Span& span) { return span.overlaps(slot.home); });
    const bool mayHoldText =
        (isTested || slot.isText) && !slot.format.isBinary() && slot.pattern.empty();
    addVariable(Sort::Number, mayHoldText ? withLetter : 1, 1, 1);
  }
  slot.count = variables_.size() - slot.first;
  slots_.push_back(std::move(slot));
  return slots_.size() - 1;
}

uint32_t Space::addChoice(int64_t last, int64_t plain, StreamId stream,
                          std::optional<int64_t> pastCount) {
  const auto variable = static_cast<uint32_t>(variables_.size());
  addVariable(Sort::Number, 0, last, plain);
  slots_.push_back({.kind = SlotKind::Choice,
                    .stream = stream,
                    .pastCount = pastCount,
                    .first = variable,
                    .count = 1});
  return variable;
}

void Space::narrow(uint32_t variable, int64_t low, int64_t high) {
  variables_[variable].low = low;
  variables_[variable].high = high;
  const int64_t plain = std::clamp(plain_[variable], low, high);
  if (std::exchange(plain_[variable], plain) != plain)
    slots_[variables_[variable].group].isSteady = true;
  if (variable == slotOf(variable).first) takeForReal(slotOf(variable), plain);
}

void Space::addExamples(const formats::Examples& examples) {
  const program::Program& program = *decision_.program;
  const auto [item, span] = findItem(decision_, examples.field);
  bool isTaken = false;
  for (Slot& slot : slots_) {
    if (slot.home != span || !slot.pattern.empty()) continue;
    isTaken = true;
    analysis::Field field = *slot.field;
    if (field.size != span.size)
      field = {slot.name,
               slot.name,
               item,
               span.region,
               span.offset,
               span.size,
               program.items[item].format};
    for (const formats::Value& value : examples.values) {
      const auto encoded = analysis::encode(program, field, value);
      if (const auto* error = std::get_if<analysis::FieldError>(&encoded)) {
        throw InputError({formats::errorAt(examples.field, error->message,
                                           "give examples that fit the field's PICTURE")});
      }
      const auto& bytes = std::get<storage::Bytes>(encoded);
      std::vector<int64_t>& own = slot.examples.emplace_back();
      if (slot.kind == SlotKind::Text) {
        for (const uint8_t byte : bytes.substr(0, slot.count)) own.push_back(byte);
      } else {
        const Integer units = storage::decodeNumber(slot.format, program.dialect(), bytes).units;
        own.push_back(
            std::clamp(units, variables_[slot.first].low, variables_[slot.first].high).toInt64());
        takeForReal(slot, own.back());
      }
      if (slot.meaning->role == Role::Code) ownMeanings_.at(slot.first)->codes.push_back(own);
    }
    if (slot.examples.empty()) continue;
    std::ranges::copy(slot.examples[slot.row.value_or(0) % slot.examples.size()],
                      plain_.begin() + slot.first);
  }
  if (isTaken) return;
  throw InputError({formats::errorAt(
      examples.field, examples.field.text + " is not an input that takes examples",
      "name a key of `given` that is a number, text or a YYYYMMDD date")});
}

}  // namespace cobeq::search
