// STRING, UNSTRING and INSPECT.
#include "lower/lowering.hpp"
#include "lower/operands.hpp"

namespace cobeq::program {
namespace {

PlaceId counterOf(UnitContext& unit, const std::optional<syntax::Expr>& counter) {
  const PlaceId place = placeOf(unit, counter);
  if (counter && !unit.program.formatOf(place).isNumeric()) {
    unit.refuse(counter->tokens, unit.program.places[place].text + " is not a number");
  }
  return place;
}

PlaceId receiverOf(UnitContext& unit, const syntax::Expr& receiver) {
  const PlaceId place = placeOf(unit, receiver);
  if (classOf(unit.program.formatOf(place)) == OperandClass::Pointer) {
    unit.refuse(receiver.tokens, unit.program.places[place].text + " cannot receive text");
  }
  return place;
}

void emitInspect(Lowering& at, const syntax::Expr& subject,
                 const std::vector<syntax::InspectPhrase>& phrases) {
  if (phrases.empty()) return;
  UnitContext& unit = at.unit;
  Inspect inspect{.subject = stringOf(unit, subject)};
  if (phrases.front().replacement && at.program.exprs[inspect.subject].kind != ExprKind::Read) {
    unit.refuse(subject.tokens, unit.textOf(subject.tokens) + " is not a data item");
  }
  for (const syntax::InspectPhrase& phrase : phrases) {
    inspect.phrases.push_back({.mode = static_cast<InspectMode>(phrase.mode),
                               .pattern = stringOf(unit, phrase.pattern),
                               .counter = counterOf(unit, phrase.counter),
                               .replacement = stringOf(unit, phrase.replacement),
                               .before = stringOf(unit, phrase.before),
                               .after = stringOf(unit, phrase.after)});
  }
  at.emit(std::move(inspect));
}

}  // namespace

void lower(Lowering& at, const syntax::String& string) {
  UnitContext& unit = at.unit;
  at.attempt(at.source->head, [&] {
    String lowered;
    for (const syntax::StringSource& source : string.sources) {
      for (const syntax::Expr& text : source.texts) {
        lowered.sources.push_back({stringOf(unit, text), stringOf(unit, source.delimiter)});
      }
    }
    lowered.into = receiverOf(unit, string.into);
    lowered.pointer = counterOf(unit, string.pointer);
    at.emit(std::move(lowered));
  });
  lowerPhrases(at);
}

void lower(Lowering& at, const syntax::Unstring& unstring) {
  UnitContext& unit = at.unit;
  at.attempt(at.source->head, [&] {
    Unstring lowered{.from = stringOf(unit, unstring.from)};
    for (const syntax::UnstringDelimiter& delimiter : unstring.delimiters) {
      lowered.delimiters.push_back({stringOf(unit, delimiter.text), delimiter.all});
    }
    for (const syntax::UnstringReceiver& receiver : unstring.receivers) {
      lowered.receivers.push_back(
          {receiverOf(unit, receiver.into),
           receiver.delimiter ? receiverOf(unit, *receiver.delimiter) : PlaceId(),
           counterOf(unit, receiver.count)});
    }
    lowered.pointer = counterOf(unit, unstring.pointer);
    lowered.tallying = counterOf(unit, unstring.tallying);
    at.emit(std::move(lowered));
  });
  lowerPhrases(at);
}

void lower(Lowering& at, const syntax::Inspect& inspect) {
  at.attempt(at.source->head, [&] {
    emitInspect(at, inspect.subject, inspect.tallying);
    emitInspect(at, inspect.subject, inspect.replacing);
  });
}

}  // namespace cobeq::program
