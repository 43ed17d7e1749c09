// The mistakes that a rewrite can make, as edits of the IR.
#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "goals/plan.hpp"

namespace cobeq::search {
namespace {

using program::Expr;
using program::ExprId;
using program::ExprKind;
using program::InstructionId;
using program::Test;
using prove::Side;

const char* symbolOf(Test test) {
  constexpr std::array symbols{"=", "NOT =", "<", "<=", ">", ">="};
  return symbols[static_cast<size_t>(test)];
}

bool divides(const program::Program& program, ExprId id) {
  if (!id) return false;
  const Expr& expr = program.exprs[id];
  return expr.kind == ExprKind::Divide || expr.kind == ExprKind::Power ||
         divides(program, expr.left) || divides(program, expr.right);
}

/// The mutants of one instruction.
class Mutator {
 public:
  Mutator(Planning& planning, InstructionId site)
      : planning_(planning),
        program_(planning.program),
        site_(site),
        instruction_(program_.instructions[site]) {}

  void operator()(const program::Branch& branch) {
    const program::Predicate& predicate = program_.predicates[branch.predicate];
    if (predicate.origin == program::Origin::Internal ||
        predicate.origin == program::Origin::Phrase)
      return;
    const bool isValue =
        predicate.origin == program::Origin::ConditionName && predicate.test == Test::Equal;
    const auto force = [&](bool truth) {
      const InstructionId target = truth ? branch.whenTrue : branch.whenFalse;
      add(isValue ? "88 value" : "connective",
          {Says::TakenToBe, {predicate.text, truth ? "true" : "false"}},
          replacing(program::Branch{branch.predicate, target, target}),
          {truth ? Side::False : Side::True});
    };
    force(false);
    if (isValue) {
      if (startsItsList(predicate)) takeFirstRow(predicate.left);
      return;
    }
    force(true);
    if (predicate.test > Test::NotEqual && predicate.test <= Test::GreaterOrEqual)
      changeRelation(branch.predicate);
    for (const ExprId side : {predicate.left, predicate.right}) {
      const bool isLiteral = side && program_.exprs[side].kind <= ExprKind::Zero;
      if (side && !isLiteral &&
          (predicate.origin == program::Origin::Written ||
           !program_.places[program_.exprs[side].place].isFixed()))
        mutate(side, false);
    }
    if (predicate.right && program_.dialect().isIbm() &&
        (dependsOnOrder(predicate) || divides(program_, predicate.left) ||
         divides(program_, predicate.right))) {
      add("platform", {Says::DecidedInAscii, {predicate.text}}, {.modernAt = site_}, {},
          Purpose::Extra);
    }
  }

  void operator()(const program::Move& move) {
    drop();
    if (program_.exprs[move.from].kind != ExprKind::Address) mutate(move.from, true);
  }

  void operator()(const program::Compute& compute) {
    const bool steers = program_.statements[instruction_.statement].verb.starts_with("SEARCH");
    if (steers) return;
    drop();
    mutate(compute.value, true);
    for (size_t at = 0; at < compute.receivers.size(); ++at) {
      const program::Receiver& receiver = compute.receivers[at];
      const program::Place& place = program_.places[receiver.place];
      program::Compute changed = compute;
      if (receiver.combine >= program::Combine::Multiply ||
          scaleOf(program_, compute.value) > program_.formats[place.format].scale) {
        changed.receivers[at].rounded = !receiver.rounded;
        add("rounding",
            {receiver.rounded ? Says::CutNotRounded : Says::RoundedNotCut, {place.text}},
            replacing(changed));
      }
      if (receiver.combine == program::Combine::Replace) continue;
      changed.receivers[at] = {receiver.place, program::Combine::Replace, receiver.rounded};
      add("operator", {Says::Replaced, {place.text}}, replacing(changed), {}, Purpose::Extra);
      changed.receivers[at].combine = receiver.combine == program::Combine::Add
                                          ? program::Combine::Subtract
                                          : program::Combine::Add;
      add("operator",
          {receiver.combine == program::Combine::Add ? Says::SubtractedFrom : Says::AddedTo,
           {place.text}},
          replacing(changed));
    }
    const Expr& root = program_.exprs[compute.value];

    if (program_.dialect().isIbm() &&
        (divides(program_, root.left) || divides(program_, root.right))) {
      add("intermediate", {Says::ExactIntermediates}, {.modernAt = site_});
    }
  }

  void operator()(const program::String& string) {
    drop();
    for (const program::StringSource& source : string.sources) {
      mutate(source.text, true);
      if (!source.delimiter || program_.exprs[source.delimiter].bytes.size() < 2) continue;
      Expr shorter = program_.exprs[source.delimiter];
      shorter.bytes.pop_back();
      add("constant", {Says::ShorterDelimiter, {shorter.text}},
          {.exprs = {{source.delimiter, shorter}}});
    }
  }

  void operator()(const program::Unstring& unstring) {
    drop();
    for (size_t at = 0; at < unstring.delimiters.size(); ++at) {
      program::Unstring changed = unstring;
      const std::string text = program::toText(program_, unstring.delimiters[at].text);
      changed.delimiters[at].all = !changed.delimiters[at].all;
      add("operator", {changed.delimiters[at].all ? Says::AllAdded : Says::AllDropped, {text}},
          replacing(changed));
      changed.delimiters.erase(changed.delimiters.begin() + at);
      add("constant", {Says::DelimiterDropped, {text}}, replacing(changed));
    }
  }

  void operator()(const program::Inspect& inspect) {
    using program::InspectMode;
    drop();
    for (size_t at = 0; at < inspect.phrases.size(); ++at) {
      const program::InspectPhrase& phrase = inspect.phrases[at];
      if (phrase.pattern) mutate(phrase.pattern, true);
      if (phrase.mode == InspectMode::Characters || phrase.mode == InspectMode::Converting)
        continue;
      program::Inspect changed = inspect;
      changed.phrases[at].mode =
          phrase.mode == InspectMode::All ? InspectMode::First : InspectMode::All;
      add("operator",
          {phrase.mode == InspectMode::All ? Says::OnlyFirst : Says::Every,
           {program::toText(program_, phrase.pattern)}},
          replacing(changed));
    }
  }

  void operator()(const program::Jump&) {
    if (program_.statements[instruction_.statement].verb == "GO TO" &&
        program_.statements[instruction_.statement].start == site_)
      drop();
  }
  void operator()(const program::Perform&) { drop(); }
  void operator()(const program::Call&) { drop(); }
  void operator()(const program::Fill&) { drop(); }
  void operator()(const auto&) {}

 private:
  void add(std::string kind, Message message, Edit edit, std::vector<Side> needs = {},
           Purpose purpose = Purpose::Mutant) {
    planning_.add({.purpose = purpose,
                   .site = site_,
                   .fault = Fault::Edited,
                   .edit = std::make_shared<Edit>(std::move(edit)),
                   .name = std::move(kind),
                   .message = std::move(message),
                   .needs = std::move(needs)});
  }
  Edit replacing(program::Operation operation) const {
    return {.operations = {{site_, std::move(operation)}}};
  }
  void drop() { add("dropped statement", droppedPart(), analysis::dropping(site_)); }

  /// The statement, or what the instruction does if its statement does more.
  Message droppedPart() const {
    const program::Statement& statement = program_.statements[instruction_.statement];
    const program::Accesses own = program::accessesOf(program_, site_);
    const std::vector<program::PlaceId>& written = own.writes.empty() ? own.mayWrite : own.writes;
    if (written.empty() || std::holds_alternative<program::Call>(instruction_.operation))
      return {Says::LeftOut, {statement.text}};
    const std::string& name = program_.places[written.front()].text;
    if (statement.verb == "PERFORM") {
      const bool steps =
          std::holds_alternative<program::Compute>(instruction_.operation) &&
          std::get<program::Compute>(instruction_.operation).receivers.front().combine !=
              program::Combine::Replace;
      return {steps ? Says::StepLeftOut : Says::FirstValueLeftOut, {statement.text, name}};
    }
    const auto storesToo = [&](InstructionId id) {
      if (id.index >= program_.instructions.size() ||
          program_.instructions[id].statement != instruction_.statement)
        return false;
      const program::Accesses its = program::accessesOf(program_, id);
      return !its.writes.empty() || !its.mayWrite.empty();
    };
    return storesToo(InstructionId(site_.index - 1)) || storesToo(InstructionId(site_.index + 1))
               ? Message{Says::PartLeftOut, {statement.text, name}}
               : Message{Says::LeftOut, {statement.text}};
  }

  bool dependsOnOrder(const program::Predicate& predicate) const {
    const auto isText = [&](ExprId id) {
      const Expr& expr = program_.exprs[id];
      return expr.kind == ExprKind::Text ||
             (expr.kind == ExprKind::Read && !program_.formatOf(expr.place).isNumeric() &&
              !planning_.usage.isDate(id));
    };
    return predicate.test > Test::NotEqual && isText(predicate.left) && isText(predicate.right);
  }

  /// Moves the threshold one step either way, and loses its far side.
  void changeRelation(program::PredicateId id) {
    const program::Predicate& predicate = program_.predicates[id];
    const bool isStrict = predicate.test == Test::Less || predicate.test == Test::Greater;
    const bool holdsBelow = predicate.test == Test::Less || predicate.test == Test::LessOrEqual;
    const char* kind = predicate.inLoop ? "loop bound" : "relation";
    const auto change = [&](Test test, Side side) {
      program::Predicate changed = predicate;
      changed.test = test;
      add(kind, {Says::OtherRelation, {predicate.text, symbolOf(test), symbolOf(predicate.test)}},
          {.predicates = {{id, changed}}}, {side});
    };
    change(holdsBelow ? (isStrict ? Test::LessOrEqual : Test::Less)
                      : (isStrict ? Test::GreaterOrEqual : Test::Greater),
           Side::At);
    const Side moved = holdsBelow == isStrict ? Side::Below : Side::Above;
    if (predicate.origin == program::Origin::Written && !predicate.inLoop) {
      change(isStrict ? Test::NotEqual : Test::Equal,
             moved == Side::Below ? Side::Above : Side::Below);
    }
    if (program_.exprs[predicate.right].kind != ExprKind::Number ||
        planning_.usage.isDate(predicate.left))
      return;
    const Decimal step{moved == Side::Below ? -1 : 1,
                       std::min(scaleOf(program_, predicate.left), 6)};
    if (auto edit = shifted(predicate.right, program_.exprs[predicate.right].number, step)) {
      add(predicate.inLoop ? kind : "constant",
          {Says::ThresholdOff, {predicate.text, step.toString()}}, std::move(*edit), {moved});
    }
  }

  std::optional<Edit> shifted(ExprId id, const Decimal& value, const Decimal& step) const {
    Expr changed{.kind = ExprKind::Number, .number = value + step};
    const Expr& old = program_.exprs[id];
    std::string digits = changed.number.units.abs().toString();
    changed.digits =
        std::max<int>({old.digits, static_cast<int>(digits.size()), changed.number.scale});
    digits.insert(0, changed.digits - digits.size(), '0');
    changed.bytes = program_.dialect().codePage.encode(digits).value_or("");
    return Edit{.exprs = {{id, std::move(changed)}}};
  }

  void changeConstant(ExprId id, const Decimal& value) {
    if (auto edit = shifted(id, value, {1, value.scale})) {
      add("constant",
          {Says::Is, {program::toText(program_, id), (value + Decimal{1, value.scale}).toString()}},
          std::move(*edit));
    }
  }

  void mutate(ExprId id, bool isValue) {
    const Expr& expr = program_.exprs[id];
    if (expr.kind == ExprKind::Number || expr.kind == ExprKind::Zero)
      changeConstant(id, expr.number);
    if (expr.kind == ExprKind::Text && !expr.bytes.empty()) {
      Expr changed = expr;
      const storage::CodePage& codePage = program_.dialect().codePage;
      changed.bytes.front() = static_cast<char>(
          codePage.of(expr.bytes.front() == static_cast<char>(codePage.of('8')) ? '9' : '8'));
      add("constant", {Says::OtherCharacter, {expr.text}}, {.exprs = {{id, changed}}});
    }
    if (expr.kind == ExprKind::Read) mutateRead(id, isValue);
    if (expr.kind >= ExprKind::Add && expr.kind <= ExprKind::Divide) {
      Expr changed = expr;
      changed.kind = expr.kind == ExprKind::Add      ? ExprKind::Subtract
                     : expr.kind == ExprKind::Divide ? ExprKind::Multiply
                                                     : ExprKind::Add;
      const char* symbol = changed.kind == ExprKind::Add        ? "+"
                           : changed.kind == ExprKind::Subtract ? "-"
                                                                : "*";
      add("operator", {Says::OtherOperator, {program::toText(program_, id), symbol}},
          {.exprs = {{id, changed}}});
    }
    for (const ExprId operand : {expr.left, expr.right}) {
      if (operand) mutate(operand, true);
    }
  }

  bool startsItsList(const program::Predicate& predicate) const {
    const auto* before =
        site_.index == 0 ? nullptr
                         : std::get_if<program::Branch>(
                               &program_.instructions[InstructionId(site_.index - 1)].operation);
    return before == nullptr ||
           program_.predicates[before->predicate].conditionName != predicate.conditionName;
  }

  void takeFirstRow(ExprId id) {
    const Expr& expr = program_.exprs[id];
    if (expr.kind != ExprKind::Read) return;
    const program::Place& place = program_.places[expr.place];
    if (place.subscripts.empty() || place.subscripts.back().count < 2) return;
    program::Place first = place;
    first.subscripts.pop_back();
    add("operand", {Says::FirstRow, {place.text}}, {.places = {{expr.place, first}}}, {},
        Purpose::Extra);
  }

  void mutateRead(ExprId id, bool isValue) {
    const Expr& expr = program_.exprs[id];
    const program::Place& place = program_.places[expr.place];
    const storage::Format& format = program_.formats[place.format];
    takeFirstRow(id);
    if (!place.isFixed()) return;
    if (place.size > 1 && place.size < program_.items[place.item].size) {
      program::Place part = place;
      --part.size;
      add("operand", {Says::Short, {place.text}}, {.places = {{expr.place, part}}}, {},
          Purpose::Extra);
      const program::Item& item = program_.items[place.item];
      for (const uint32_t offset : {place.offset - 1, place.offset + 1}) {
        if (offset < item.offset || offset == UINT32_MAX ||
            offset + place.size > item.offset + item.size)
          continue;
        part = place;
        part.offset = offset;
        add("operand", {Says::Shifted, {place.text}}, {.places = {{expr.place, part}}}, {},
            Purpose::Extra);
      }
    }
    if (!planning_.isConstant(place.item)) return replaceOperand(id);
    const storage::Bytes& initial = program_.regions[place.region].initial;
    if (!format.isNumeric() || !isValue || place.offset + place.size > initial.size()) return;
    changeConstant(id, {storage::decodeNumber(format, program_.dialect(),
                                              initial.substr(place.offset, place.size))
                            .units,
                        format.scale});
  }

  /// Takes the nearest other items of the same PICTURE that the paragraph names.
  void replaceOperand(ExprId id) {
    constexpr uint32_t reach = 12;
    const program::Place& place = program_.places[program_.exprs[id].place];
    const storage::Format& format = program_.formats[place.format];
    std::vector<Span> taken{reachOf(place)};
    const program::Accesses own = program::accessesOf(program_, site_);
    for (const program::PlaceId written : own.writes)
      taken.push_back(reachOf(program_.places[written]));
    const size_t most = taken.size() + 2;
    for (uint32_t step = 0; step < 2 * reach && taken.size() < most; ++step) {
      const InstructionId near(site_.index + (step % 2 == 0 ? step / 2 : -(step / 2 + 1)));
      if (near.index >= program_.instructions.size() ||
          program_.instructions[near].paragraph != instruction_.paragraph)
        continue;
      program::Accesses accesses = program::accessesOf(program_, near);
      accesses.reads.insert(accesses.reads.end(), accesses.writes.begin(), accesses.writes.end());
      for (const program::PlaceId otherId : accesses.reads) {
        const program::Place& other = program_.places[otherId];
        const storage::Format& its = program_.formats[other.format];
        const bool isAlike = its.category == format.category && its.digits == format.digits &&
                             its.scale == format.scale && other.size == place.size;
        if (!isAlike || !other.isFixed() || taken.size() == most ||
            std::ranges::any_of(taken,
                                [&](const Span& span) { return span.overlaps(reachOf(other)); }))
          continue;
        Expr changed = program_.exprs[id];
        changed.place = otherId;
        taken.push_back(reachOf(other));
        add("operand", {Says::StandsFor, {other.text, place.text}}, {.exprs = {{id, changed}}}, {},
            taken.size() == most ? Purpose::Extra : Purpose::Mutant);
      }
    }
  }

  Planning& planning_;
  const program::Program& program_;
  InstructionId site_;
  const program::Instruction& instruction_;
};

}  // namespace

void planMutants(Planning& planning) {
  for (const InstructionId id : planning.program.instructions.ids()) {
    if (planning.isLive(id))
      std::visit(Mutator(planning, id), planning.program.instructions[id].operation);
  }
  planWidthMutants(planning);
  planLogicMutants(planning);
}

}  // namespace cobeq::search
