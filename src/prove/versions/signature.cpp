#include "versions/signature.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/successors.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/program/request.hpp"

namespace cobeq::prove::versions {
namespace {

using namespace program;

/// Writes values one after another, so that no two lists give one text.
class Text {
 public:
  std::string text;

  template <class... Values>
  void put(const Values&... values) {
    (putOne(values), ...);
  }

 private:
  void putOne(std::string_view bytes) { text += fmt::format("{}:", bytes.size()) += bytes; }
  void putOne(const Integer& number) { text += number.toString() + ","; }
  void putOne(const std::array<uint8_t, 256>& ranks) { text.append(ranks.begin(), ranks.end()); }
  void putOne(const std::pair<uint32_t, uint8_t>& pair) { put(pair.first, pair.second); }
  template <class T>
  requires std::is_integral_v<T> || std::is_enum_v<T>
  void putOne(T value) { text += std::to_string(static_cast<int64_t>(value)) + ","; }
  template <class T>
  void putOne(const std::optional<T>& value) {
    value ? put(true, *value) : put(false);
  }
  template <class T>
  void putOne(const std::vector<T>& values) {
    put(values.size());
    for (const auto& value : values) putOne(static_cast<const T&>(value));
  }
};

class Signer : Text {
 public:
  explicit Signer(const Program& program) : program_(program) {}

  Signature take() {
    signature_.text = std::move(text);
    return std::move(signature_);
  }

  void sign(const Instruction& instruction) {
    // Running off a program's end is another thing than GOBACK.
    put(instruction.operation.index(), static_cast<bool>(instruction.statement));
    statement_ = instruction.statement;
    std::visit([&](const auto& it) { sign(it); }, instruction.operation);
  }

  void sign(FileId id) {
    if (!has(id)) return;
    const File& file = program_.files[id];
    signature_.files.push_back(id);
    put(file.name, file.assignment, file.organization, file.optional, file.allowsDuplicates,
        file.access, file.shortest, file.longest, file.isVariable, file.conforming.low,
        file.conforming.high, file.longestEntry, file.external, file.keys.size());
    written(file.status);
    updated(file.recordLength);
    for (const PlaceId key : file.keys) {
      if (program_.places[key].region == file.region) put(program_.places[key].offset);
      operand(key, true, file.organization == Organization::Relative);
    }
    put(file.page.has_value());
    if (!file.page) return;
    updated(file.page->counter);
    updated(file.page->lines);
    read(file.page->top);
  }

 private:
  template <class Id>
  bool has(Id id) {
    put(static_cast<bool>(id));
    return static_cast<bool>(id);
  }

  template <class Values, class Function>
  void each(const Values& values, const Function& function) {
    put(values.size());
    for (const auto& value : values) function(value);
  }

  void operand(PlaceId id, bool isRead, bool isWritten) {
    if (!has(id)) return;
    const Place& place = program_.places[id];
    const storage::Format& format = program_.formats[place.format];
    signature_.operands.push_back({id, isRead, isWritten, isLocating_});
    signature_.usesAddresses |= format.category == storage::Category::Pointer;
    put(signatureOf(format), place.size);
    const bool wasLocating = std::exchange(isLocating_, true);
    each(place.subscripts, [&](const Subscript& it) {
      put(it.stride, it.count);
      read(it.value);
    });
    for (const std::vector<Shrink>* tables : {&place.movedBy, &place.shortenedBy}) {
      each(*tables, [&](const Shrink& it) {
        put(it.stride, it.maximum);
        read(it.count);
      });
    }
    read(place.sliceStart);
    read(place.sliceLength);
    isLocating_ = wasLocating;
    // SSRANGE checks the address against the outermost table.
    if (place.subscripts.empty() || !place.item) return;
    for (const ItemId table : tablesOf(program_, place.item))
      put(int64_t{place.offset} - program_.items[table].offset, program_.items[table].extent());
  }
  void written(PlaceId place) { operand(place, false, true); }
  void updated(PlaceId place) { operand(place, true, true); }

  void read(ExprId id) {
    if (!has(id)) return;
    const Expr& expr = program_.exprs[id];
    put(expr.kind, expr.number.units, expr.number.scale, expr.digits, expr.floating, expr.national,
        expr.bytes, expr.function,
        std::string_view(expr.kind == ExprKind::Number ? expr.text : ""));
    signature_.usesAddresses |= expr.kind == ExprKind::Address;
    signature_.mayReadClock |= expr.kind == ExprKind::Function;
    signature_.isPartial |= expr.kind >= ExprKind::Divide || expr.floating;
    operand(expr.place, expr.kind == ExprKind::Read, false);
    read(expr.left);
    read(expr.right);
    each(expr.arguments, [&](ExprId it) { read(it); });
  }

  void sign(const Move& move) {
    read(move.from);
    each(move.to, [&](PlaceId it) { written(it); });
  }

  void sign(const Fill& fill) {
    written(fill.to);
    put(fill.image, std::string(fill.mask.begin(), fill.mask.end()));
  }

  void sign(const Compute& compute) {
    put(compute.verb, compute.guarded, compute.keepsRaised, compute.stepsLoop);
    read(compute.value);
    each(compute.receivers, [&](const program::Receiver& it) {
      put(it.combine, it.rounded);
      signature_.isPartial |= it.combine == Combine::Divide;
      operand(it.place, it.combine != Combine::Replace, true);
    });
    written(compute.remainder);
  }

  void sign(const String& string) {
    each(string.sources, [&](const StringSource& it) {
      read(it.text);
      read(it.delimiter);
    });
    written(string.into);
    updated(string.pointer);
  }

  void sign(const Unstring& unstring) {
    read(unstring.from);
    each(unstring.delimiters, [&](const UnstringDelimiter& it) {
      put(it.all);
      read(it.text);
    });
    each(unstring.receivers, [&](const UnstringReceiver& it) {
      for (const PlaceId place : {it.into, it.delimiter, it.count}) written(place);
    });
    updated(unstring.pointer);
    updated(unstring.tallying);
  }

  void sign(const Inspect& inspect) {
    read(inspect.subject);
    if (inspect.phrases.front().replacement) written(program_.exprs[inspect.subject].place);
    each(inspect.phrases, [&](const InspectPhrase& it) {
      put(it.mode);
      for (const ExprId expr : {it.pattern, it.replacement, it.before, it.after}) read(expr);
      updated(it.counter);
      if (!it.before || !it.after) return;
      // GnuCOBOL minds which of the two is written first.
      const source::Location before = program_.exprs[it.before].location;
      const source::Location after = program_.exprs[it.after].location;
      put(before.line != after.line ? before.line < after.line : before.column < after.column);
    });
  }

  void sign(const CheckOrder& check) {
    put(check.stride, check.isFound);
    read(check.row);
    read(check.count);
    each(check.keys, [&](const OrderedKey& it) {
      put(it.ascending);
      operand(it.place, true, false);
    });
  }

  void sign(const Bind& bind) {
    signature_.usesAddresses = true;
    read(bind.pointer);
  }

  void sign(const Branch& branch) {
    const Predicate& predicate = program_.predicates[branch.predicate];
    put(predicate.test, predicate.members, predicate.separatePrecision);
    read(predicate.left);
    read(predicate.right);
  }

  void sign(const Call& call) {
    put(call.guarded);
    read(call.name);
    each(call.arguments, [&](const Argument& it) {
      put(it.passing);
      read(it.value);
      if (it.passing == Passing::Reference) written(program_.exprs[it.value].place);
    });
    written(call.returning);
    sign(call.request);
  }

  void sign(const Cancel& cancel) { read(cancel.name); }

  void signErrors(const Effect& effect) {
    const bool takesRaised = std::ranges::any_of(program_.arms, [&](const Arm& arm) {
      return arm.statement == statement_ && arm.kind == ArmKind::Raised && arm.written;
    });
    const std::vector<Handler>& handlers = requestOf(program_, effect.request).handlers;
    if (handlers.size() > 1 || (handlers.size() == 1 && handlers[0].name != "ERROR"))
      return put(takesRaised);
    signature_.fileErrors = {handlers.empty() ? 0 : handlers[0].diversion, takesRaised};
  }

  void sign(const Effect& effect) {
    put(effect.kind, effect.command, effect.option, effect.turnedSide);
    signature_.mayReadClock |= effect.kind != EffectKind::Display;
    each(effect.sends, [&](ExprId it) { read(it); });
    each(effect.receives, [&](PlaceId it) { written(it); });
    if (effect.file && effect.kind != EffectKind::Sort) signErrors(effect);
    if (!signature_.fileErrors) written(effect.diversion);
    sign(effect.file);
    sign(effect.request);
  }

  void sign(const Parameter& it) {
    put(it.key, it.isPatch, it.content, it.repeatedKeys, it.lengthKey, it.tellsOnlyWhatFits,
        it.unsaid, it.choices, it.most, it.column.name, it.column.length, it.column.scale);
    read(it.value);
    read(it.length);
    written(it.place);
    written(it.lengthOut);
    operand(it.indicator, static_cast<bool>(it.value), static_cast<bool>(it.place));
    each(it.outputs, [&](const Output& output) {
      put(output.isAlways);
      written(output.place);
    });
  }

  void sign(RequestId id) {
    if (!has(id)) return;
    const Request& request = requestOf(program_, id);
    put(request.command->name, request.resource, request.resourceParameter, request.options,
        request.text, request.hostWidths, request.takesConditions, request.key, request.keepsOrder,
        request.collation);
    each(request.parameters, [&](const Parameter& it) { sign(it); });
    each(request.statusPlaces, [&](const StatusPlace& it) {
      put(it.facet, it.index, it.bytes);
      written(it.place);
    });
    each(request.blocks, [&](PlaceId it) { written(it); });
    if (!signature_.fileErrors)
      each(request.handlers, [&](const Handler& it) { put(it.name, it.diversion); });
    each(request.sortKeys, [&](const SortKey& it) {
      const Place& place = program_.places[it.place];
      put(it.ascending, place.offset, place.size, signatureOf(program_.formats[place.format]));
    });
    sign(request.sortFile);
  }

  void sign(const Unsupported& unsupported) { put(unsupported.reason); }
  void sign(const analysis::OneOf<Jump, Enter, Perform, EndParagraph, Return, Stop> auto&) {}

  const Program& program_;
  Signature signature_;
  StatementId statement_;
  bool isLocating_ = false;
};

}  // namespace

Signature signatureOf(const Program& program, InstructionId instruction) {
  Signer signer(program);
  signer.sign(program.instructions[instruction]);
  return signer.take();
}

Signature signatureOf(const Program& program, FileId file) {
  Signer signer(program);
  signer.sign(file);
  return signer.take();
}

std::string signatureOf(const Unit& unit) {
  const storage::Dialect& it = unit.dialect;
  Text text;
  text.put(it.compiler, it.codePage.name, it.trunc, it.arith, it.numproc, it.vlr, it.zwb,
           it.separateSigns, it.checksRanges, it.allowsZeroLength, it.lilianDates,
           it.addsControlByte, it.hidesStatus97, it.fastSort, it.nIsDbcs, it.currency,
           it.invalidDataOptions, it.unmodelledOptions, unit.decimalComma, unit.collation);
  return std::move(text.text);
}

std::string signatureOf(const storage::Format& it) {
  Text text;
  text.put(it.category, it.usage, it.size, it.digits, it.scale, it.isSigned, it.sign, it.justified,
           it.blankWhenZero, it.littleEndian, it.fillsBytes, it.isRegister, it.symbols,
           it.decimalComma, it.currency);
  return std::move(text.text);
}

}  // namespace cobeq::prove::versions
