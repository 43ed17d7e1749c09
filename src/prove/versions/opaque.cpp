// An instruction as an unknown function of its signature and its operands. A new verb needs no
// more.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/core/gnucobol.hpp"
#include "cobeq/front/program/request.hpp"
#include "versions/execution.hpp"

namespace cobeq::prove::versions {
namespace {

using program::PlaceId;

struct Found {
  Operand operand;
  Span span;
  const storage::Format* format = nullptr;  ///< Null if the span is more than the item.
};

class Opaque {
 public:
  explicit Opaque(Execution& run)
      : run_(run),
        r_(run.r),
        f_(run.f),
        operation_(run.program.instructions[run.at].operation),
        effect_(std::get_if<program::Effect>(&operation_)),
        signature_(run.side.signatureAt(run.at)),
        channels_(run.side.common.channels.of(run.program, operation_)),
        name_(signatureOf(run.unit) + signature_.text) {}

  void perform() {
    // An address that is only kept is a value like any other.
    if ((signature_.usesAddresses && run_.side.layout.usesPointers) ||
        std::holds_alternative<program::Bind>(operation_) ||
        std::holds_alternative<program::Unsupported>(operation_) ||
        (std::holds_alternative<program::Call>(operation_) && channels_.empty()))
      throw Inexact{};
    for (const Operand& operand : signature_.operands) find(operand);
    findAreas();
    noteOverlaps();
    const FormulaId digest = ask();
    writeResults(digest);
    if (std::holds_alternative<program::Branch>(operation_)) {
      run_.truth = truthOf("truth", digest);
    } else if (setsRaised()) {
      run_.state.registers[raisedRegister] = truthOf("raised", digest);
    }
    addHalts(digest);
  }

 private:
  FormulaId truthOf(const std::string& name, FormulaId digest) {
    return f_.equal(r_.unknown(name, {0, 1}, {digest}), Formulas::always);
  }

  bool setsRaised() const {
    if (effect_ != nullptr)
      return !channels_.empty() && effect_->kind != program::EffectKind::Display;
    return std::visit(
        []<class T>(const T&) {
          return OneOf<T, program::Compute, program::String, program::Unstring, program::Call>;
        },
        operation_);
  }

  Span wholeOf(Extent record) { return {record, Formulas::never, f_.constant(record.size())}; }

  /// A subscript that the instruction itself changes may be read before or after that.
  bool changesItsSubscripts() {
    return std::ranges::any_of(signature_.operands, [&](const Operand& subscript) {
      return subscript.locates && std::ranges::any_of(signature_.operands, [&](const Operand& it) {
               if (!it.isWritten ||
                   !run_.recordOf(it.place).overlaps(run_.recordOf(subscript.place)))
                 return false;
               const Span span = run_.locate(it.place);
               return run_.overlap(span, run_.locate(subscript.place)) != Formulas::never;
             });
    });
  }

  std::optional<Span> spanOf(PlaceId id) {
    const program::Place& place = run_.program.places[id];
    if (place.isFixed())
      return Span{run_.recordOf(id), f_.constant(place.offset), f_.constant(place.size)};
    const State before = run_.state;
    std::optional<Span> span;
    try {
      if (!changesItsSubscripts()) span = run_.locate(id);
      if (span) run_.read(*span);
    } catch (const Inexact&) {
      span.reset();
    }
    run_.state = before;
    run_.halts.clear();
    return std::exchange(run_.isRegular, Formulas::always) == Formulas::always ? span
                                                                               : std::nullopt;
  }

  /// A place that cannot be found stands for its whole record.
  void find(const Operand& operand) {
    const program::Place& place = run_.program.places[operand.place];
    if (const std::optional<Span> span = spanOf(operand.place)) {
      found_.push_back({operand, *span, &run_.program.formats[place.format]});
      if (!place.isFixed()) {
        arguments_.push_back(f_.make(Operator::Subtract, span->offset, place.offset));
        arguments_.push_back(span->size);
      }
      arguments_.push_back(run_.isInside(*span));
    } else {
      found_.push_back({operand, wholeOf(run_.recordOf(operand.place))});
      name_ += fmt::format(" whole {} {}", place.offset, found_.back().span.record.size());
    }
  }

  /// Those that no operand names: a file's record area, and EXTERNAL data for another program.
  void findAreas() {
    std::map<std::string, program::RegionId> areas;
    for (const program::FileId file : signature_.files)
      areas.emplace(run_.program.files[file].name, run_.program.files[file].region);
    const bool leaves = std::holds_alternative<program::Call>(operation_);
    for (const program::RegionId id : run_.program.regions.ids()) {
      if (leaves && run_.program.regions[id].external)
        areas.emplace(run_.program.regions[id].name, id);
    }
    const bool sendsRecord =
        effect_ != nullptr && effect_->file &&
        (effect_->kind == program::EffectKind::Write ||
         effect_->kind == program::EffectKind::Rewrite || effect_->command == "RELEASE");
    for (const auto& [name, region] : areas) {
      if (!region) continue;
      // The file decides how long a record is, and can take more than the one that is named.
      const bool sendsMore =
          sendsRecord && found_.front().span.size != f_.constant(run_.program.regions[region].size);
      found_.push_back({{.isRead = leaves || sendsMore, .isWritten = true},
                        wholeOf(run_.side.layout.homes[region].extent)});
      name_ += fmt::format(" area {} {}", name, run_.program.regions[region].size);
    }
  }

  void noteOverlaps() {
    for (size_t one = 0; one < found_.size(); ++one) {
      for (size_t other = 0; other < one; ++other) {
        const Span& a = found_[one].span;
        const Span& b = found_[other].span;
        if (!found_[one].operand.isWritten && !found_[other].operand.isWritten) continue;
        const FormulaId overlaps = run_.overlap(a, b);
        if (overlaps == Formulas::never) continue;
        name_ += fmt::format(" over {} {}", one, other);
        arguments_.push_back(f_.make(Operator::Add, f_.make(Operator::Subtract, a.offset, b.offset),
                                     Integer(a.record.begin) - b.record.begin));
      }
    }
  }

  /// A valid number is its value, which is more often one formula in both versions than its bytes.
  Bytes contentsOf(const Found& it) {
    Bytes bytes = run_.read(it.span).bytes;
    if (it.format == nullptr) return bytes;
    if (!it.format->isNumeric() || it.span.size != f_.constant(it.format->size)) {
      if (!f_.isConstant(it.span.size))
        bytes.resize(std::max<size_t>(bytes.size(), run_.program.places[it.operand.place].size),
                     run_.space());
      return bytes;
    }
    const Decoded number = run_.decode(it.span, *it.format);
    const bool isRegular = number.isRegular != Formulas::never && !r_.numbers.isForeign(bytes[0]) &&
                           run_.side.holds(number.isRegular);
    if (isRegular)
      return {r_.settle(run_.side.version, number.units), number.sign, Formulas::always};
    const FormulaId other = f_.make(Operator::Add, r_.digestOf("bytes", bytes), 2);
    return {f_.choose(number.isRegular, number.units, Formulas::never),
            f_.choose(number.isRegular, number.sign, Formulas::never),
            f_.pick(number.isRegular, Formulas::always, other)};
  }

  FormulaId ask() {
    const bool onlyAppends = channels_.size() == 1 &&
                             channels_[0]->requests != channels_[0]->contents &&
                             effect_->kind == program::EffectKind::Write;
    Bytes record;
    for (const Found& it : found_) {
      if (!it.operand.isRead) continue;
      const Bytes contents = contentsOf(it);
      Bytes& to = onlyAppends && (&it == found_.data() || !it.operand.place) ? record : arguments_;
      to.insert(to.end(), contents.begin(), contents.end());
      name_ += fmt::format(" {}", contents.size());
    }
    std::vector<FormulaId>& registers = run_.state.registers;
    const auto* compute = std::get_if<program::Compute>(&operation_);
    if (compute != nullptr && compute->keepsRaised) arguments_.push_back(registers[raisedRegister]);
    if (signature_.mayReadClock) arguments_.push_back(r_.digestOf("clock", run_.side.common.clock));
    for (const Channels::Channel* channel : channels_)
      arguments_.push_back(r_.plain(registers[channel->requests]));
    const FormulaId digest = r_.settle(run_.side.version, r_.digestOf(name_, arguments_));
    for (size_t at = 0; at < channels_.size(); ++at) {
      const auto [key, requests, contents] = *channels_[at];
      if (contents != requests) {
        record.insert(record.end(), {digest, r_.plain(registers[contents])});
        registers[contents] = r_.settle(run_.side.version, r_.digestOf("contents", record));
      }
      registers[requests] = at == 0 ? digest : r_.unknown("next", anyDigest, {digest});
    }
    return digest;
  }

  /// Those that it writes in full, whatever they held. GnuCOBOL stores nothing after a zero
  /// divisor.
  std::vector<PlaceId> replacedPlaces() const {
    const auto* compute = std::get_if<program::Compute>(&operation_);
    const bool isSure =
        compute != nullptr
            ? run_.unit.dialect.isIbm() || !core::dividesOrRaises(run_.program, compute->value)
            : effect_ != nullptr || std::holds_alternative<program::Move>(operation_);
    return isSure ? program::accessesOf(run_.program, run_.at).writes : std::vector<PlaceId>();
  }

  FormulaId resultByte(FormulaId digest, const Found& it, size_t at, FormulaId old,
                       bool isForeign) {
    Bytes arguments{digest, f_.constant(&it - found_.data()), f_.constant(at), old};
    return isForeign
               ? r_.numbers.foreignByte(std::move(arguments))
               : r_.unknown("result", {0, UINT8_MAX}, std::move(arguments), r_.numbers.digits());
  }

  /// GnuCOBOL may give a sign to a zoned item that it reads.
  void punch(FormulaId digest, const Found& it) {
    if (it.format != nullptr) {
      const Decoded number = run_.decode(it.span, *it.format);
      const FormulaId punches =
          f_.both(f_.make(Operator::Equal, number.sign, int{Unpunched}),
                  f_.equal(resultByte(digest, it, 0, Formulas::never, false), Formulas::never));
      if (number.isRegular == Formulas::always)
        return run_.put(it.span, *it.format, number.units, Formulas::never, punches);
    }
    Bytes bytes = run_.read(it.span).bytes;
    for (size_t at = 0; at < bytes.size(); ++at) {
      if (it.format == nullptr || at == 0 || at + 1 == bytes.size())
        bytes[at] = resultByte(digest, it, at, bytes[at], r_.numbers.isForeign(bytes[at]));
    }
    run_.write(it.span, bytes);
  }

  /// What the program itself has put into a place may stay there, and is then no valid reply.
  FormulaId changes(FormulaId digest, const Found& it, const Bytes& bytes) {
    const bool readsRecord =
        effect_ != nullptr && (effect_->kind == program::EffectKind::Read ||
                               (effect_->file && effect_->command == "RETURN"));
    if (channels_.empty() || readsRecord || std::ranges::none_of(bytes, [&](FormulaId byte) {
          return (r_.numbers.originsOf(byte) & Own) != 0;
        }))
      return Formulas::always;
    return f_.negation(
        r_.rarely("keeps", {digest, f_.constant(&it - found_.data()), r_.digestOf("kept", bytes)}));
  }

  void writeResults(FormulaId digest) {
    const std::vector<PlaceId> replaced = replacedPlaces();
    for (const Found& it : found_) {
      if (it.operand.isWritten) {
        const bool isReplaced = std::ranges::count(replaced, it.operand.place) > 0;
        Bytes bytes = run_.read(it.span).bytes;
        const FormulaId isChanged = isReplaced ? Formulas::always : changes(digest, it, bytes);
        for (size_t at = 0; at < bytes.size(); ++at)
          bytes[at] = resultByte(digest, it, at, isReplaced ? Formulas::never : bytes[at],
                                 !channels_.empty());
        run_.write(it.span, bytes, isChanged);
      } else if (it.operand.isRead && !run_.unit.dialect.isIbm() &&
                 core::gnucobol::isPunched(run_.program.formatOf(it.operand.place))) {
        punch(digest, it);
      }
    }
  }

  /// Without a FILE STATUS an error is an abend, though IBM goes on after some of OPEN and CLOSE.
  void handleErrors(const FileErrors& errors, FormulaId digest, FormulaId code) {
    const program::File& file = run_.program.files[effect_->file];
    FormulaId skips = r_.rarely("fails", {digest});
    if (!file.status) {
      const FormulaId isLeft =
          errors.takesRaised ? skips : f_.either(skips, r_.rarely("raises", {digest}));
      const bool maySurvive =
          effect_->kind == program::EffectKind::Open || effect_->kind == program::EffectKind::Close;
      run_.halts.push_back({maySurvive ? r_.rarely("abends", {digest}) : isLeft, code});
      if (!maySurvive) skips = Formulas::never;
    }
    if (!effect_->diversion) return;
    run_.put(run_.locate(effect_->diversion), run_.program.formatOf(effect_->diversion),
             f_.choose(skips, f_.constant(errors.skip), Formulas::never), Formulas::never);
  }

  void addHalts(FormulaId digest) {
    const FormulaId code = r_.unknown("code", anyDigest, {digest});
    for (const Found& it : found_) {
      if (it.format != nullptr && (effect_ != nullptr ? !effect_->request : channels_.empty()))
        run_.halts.push_back({run_.leavesCommarea(it.span)});
    }
    if (channels_.empty()) {
      bool mayFail = signature_.isPartial || std::holds_alternative<program::Inspect>(operation_);
      bool isPacked = false;
      for (const Found& it : found_) {
        const program::Place& place = run_.program.places[it.operand.place];
        const storage::Format& format = run_.program.formats[place.format];
        mayFail = mayFail || !place.isFixed() || run_.isInside(it.span) != Formulas::always ||
                  format.category == storage::Category::Float;
        isPacked = isPacked || (it.operand.isRead && format.usage == storage::Usage::Packed);
      }
      if (run_.unit.dialect.isIbm() && (mayFail || isPacked))
        run_.halts.push_back({r_.rarely("abends", {digest}), code});
      if (mayFail) run_.halts.push_back({r_.rarely("undefined", {digest})});
      return;
    }
    const program::RequestId id =
        effect_ != nullptr ? effect_->request : std::get<program::Call>(operation_).request;
    if (!id) return;
    const program::Request& request = requestOf(run_.program, id);
    const bool isCics = request.command->service == program::Service::Cics;
    const bool isAsked = request.command->leaves == program::Leaves::Abend;
    const bool lacksStatus = std::ranges::any_of(
        signature_.files, [&](program::FileId file) { return !run_.program.files[file].status; });
    if (signature_.fileErrors) handleErrors(*signature_.fileErrors, digest, code);
    if (isAsked && !isCics) {
      run_.halts.push_back({Formulas::always, code});
    } else if (isAsked || (lacksStatus && !signature_.fileErrors) ||
               (isCics && !request.takesConditions) || run_.unit.dialect.checksRanges) {
      run_.halts.push_back({r_.rarely("abends", {digest}), code});
    }
  }

  Execution& run_;
  Reasoner& r_;
  Formulas& f_;
  const program::Operation& operation_;
  const program::Effect* effect_;
  const Signature& signature_;
  std::vector<const Channels::Channel*> channels_;
  std::string name_;
  Bytes arguments_;
  std::vector<Found> found_;
};

}  // namespace

void performOpaquely(Execution& run) {
  if (!std::holds_alternative<program::CheckOrder>(run.program.instructions[run.at].operation))
    return Opaque(run).perform();
  const Signature& signature = run.side.signatureAt(run.at);
  const auto& check = std::get<program::CheckOrder>(run.program.instructions[run.at].operation);
  // It reads all the rows, and not only the one that its keys name.
  const program::Place& key = run.program.places[check.keys.front().place];
  const Extent record = run.recordOf(check.keys.front().place);
  Bytes bytes = run.state.storage.read(record.begin, record.size());
  for (const Operand& operand : signature.operands) {
    if (!run.program.places[operand.place].isFixed()) continue;
    const Bytes own = run.read(run.locate(operand.place)).bytes;
    bytes.insert(bytes.end(), own.begin(), own.end());
  }
  const FormulaId digest = run.r.digestOf(fmt::format("{} {}", signature.text, key.offset), bytes);
  run.halts.push_back({run.r.rarely("undefined", {run.r.settle(run.side.version, digest)})});
}

/// A table of constants is in order, or else is left opaque.
void perform(Execution& run, const program::CheckOrder& operation) {
  Formulas& f = run.f;
  const program::Place& first = run.program.places[operation.keys.front().place];
  if (first.subscripts.size() != 1 || !first.movedBy.empty() || run.unit.collation) throw Inexact{};
  const uint32_t rows = first.subscripts.front().count;
  const program::Expr& count = run.program.exprs[operation.count];
  if (count.kind != program::ExprKind::Number) {
    if (count.kind != program::ExprKind::Read) throw Inexact{};
    const storage::Format& format = run.program.formatOf(count.place);
    run.require(
        f.less(run.load(run.locate(count.place), format, count.place).units, f.constant(rows + 1)));
  }
  for (uint32_t row = 1; row < rows; ++row) {
    FormulaId isBefore = Formulas::always;
    for (size_t at = operation.keys.size(); at-- > 0;) {
      const program::OrderedKey& key = operation.keys[at];
      const program::Place& place = run.program.places[key.place];
      const storage::Format& format = run.program.formats[place.format];
      std::array<Chars, 2> pair;
      for (const uint32_t side : {0U, 1U}) {
        const Span span{run.recordOf(key.place),
                        f.constant(place.offset + (row - 1 + side) * operation.stride),
                        f.constant(place.size)};
        Chars& text = pair.at(key.ascending ? side : 1 - side) = run.read(span);
        if (run.isInside(span) != Formulas::always ||
            format.category > storage::Category::Numeric ||
            !std::ranges::all_of(text.bytes, [&](FormulaId it) { return f.isConstant(it); }))
          throw Inexact{};
        if (format.isNumeric()) text.bytes = {run.load(span, format, key.place).units};
      }
      const FormulaId isEqual = run.compare(Operator::Equal, pair[0], pair[1]);
      isBefore = f.choose(isEqual, isBefore, run.compare(Operator::Less, pair[0], pair[1]));
    }
    run.require(isBefore);
  }
}

}  // namespace cobeq::prove::versions
