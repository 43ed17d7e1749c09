// What tests, MOVEs and SQL columns say of the values that a field is meant to hold.
#include <algorithm>

#include "cobeq/analysis/ports.hpp"

#include "cobeq/front/program/request.hpp"
#include "values/usage.hpp"

#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::search {
namespace {

using program::ExprKind;

constexpr size_t mostCodes = 64;
constexpr uint32_t keysOfTable = 24;

template <class Value>
void addOnce(std::vector<Value>& all, const Value& value) {
  if (all.size() < mostCodes && std::ranges::count(all, value) == 0) all.push_back(value);
}

void merge(Hint& hint, const Hint& other) {
  for (const storage::Bytes& text : other.texts) addOnce(hint.texts, text);
  for (const Decimal& number : other.numbers) addOnce(hint.numbers, number);
  hint.thresholds.insert(other.thresholds.begin(), other.thresholds.end());
  if (hint.column.name.empty()) hint.column = other.column;
  if (hint.dateLayout.empty()) hint.dateLayout = other.dateLayout;
  hint.room = std::min(hint.room, other.room);
  hint.takesBlank = hint.takesBlank || other.takesBlank;
  hint.isLookedUp = hint.isLookedUp || other.isLookedUp;
  hint.isComputed = hint.isComputed || other.isComputed;
  hint.isKey = hint.isKey || other.isKey;
}

class HintFinder {
 public:
  explicit HintFinder(const analysis::Decision& decision)
      : program_(*decision.program),
        ports_(*decision.ports),
        constants_(decision.interface.constants.begin(), decision.interface.constants.end()) {}

  std::map<Span, Hint> run(const Copies& copies) {
    const std::set<std::pair<Span, Span>> isCopied(copies.begin(), copies.end());
    for (const program::Predicate& predicate : program_.predicates) {
      if (!predicate.right || predicate.origin == program::Origin::Internal) continue;
      readTest(predicate, predicate.left, predicate.right, isCopied);
      readTest(predicate, predicate.right, predicate.left, isCopied);
    }
    for (const program::Item& item : program_.items) {
      readNames(item);
      readParts(item);
    }
    for (const program::InstructionId id : program_.instructions.ids()) readStore(id);
    for (const program::File& file : program_.files) {
      for (const program::PlaceId key : file.keys) hintOf(key).isKey = true;
    }
    for (const program::RequestId id : ports_.wiring.ids())
      readColumns(requestOf(program_, id), ports_.wiring[id]);
    passBack(isCopied);
    return std::move(hints_);
  }

 private:
  Hint& hintOf(program::PlaceId place) { return hints_[firstRowOf(program_, place)]; }

  void addText(Hint& hint, const storage::Bytes& bytes) const {
    const storage::CodePage& codePage = program_.dialect().codePage;
    if (bytes.find_first_not_of(static_cast<char>(codePage.of(' '))) == bytes.npos) {
      hint.takesBlank = true;
    } else if (std::ranges::none_of(bytes, [&](char byte) { return isControl(codePage, byte); })) {
      addOnce(hint.texts, bytes);
      if (const auto number = Integer::parse(codePage.decode(bytes)))
        addOnce(hint.numbers, Decimal{*number, 0});
    }
  }

  void addLiteral(Hint& hint, const program::Expr& expr) const {
    if (expr.kind == ExprKind::Text) return addText(hint, expr.bytes);
    if (expr.kind == ExprKind::Number && !expr.number.units.isZero()) {
      addOnce(hint.numbers, expr.number);
      return addOnce(hint.texts, expr.bytes);
    }
    if (expr.kind <= ExprKind::Zero) hint.takesBlank = true;
  }

  /// The values of an item that keeps its VALUE: of a few rows, if it is in a table.
  void addConstant(Hint& hint, const program::Place& place, bool isOrdered) const {
    const storage::Format& format = program_.formats[place.format];
    const storage::Bytes& initial = program_.regions[place.region].initial;
    const program::Subscript table =
        place.subscripts.empty() ? program::Subscript{{}, 0, 1} : place.subscripts.back();
    const uint32_t rows = std::min(table.count, keysOfTable);
    hint.isLookedUp = hint.isLookedUp || (!isOrdered && table.count > 1);
    for (uint32_t row = 0; row < rows; ++row) {
      const size_t offset = place.offset + size_t{row} * table.count / rows * table.stride;
      if (offset + place.size > initial.size()) return;
      const storage::Bytes bytes = initial.substr(offset, place.size);
      if (!isOrdered && format.usage == storage::Usage::Display && !format.isSigned &&
          format.scale == 0)
        addText(hint, bytes);
      if (!format.isNumeric()) continue;
      const Decimal value{storage::decodeNumber(format, program_.dialect(), bytes).units,
                          format.scale};
      // The last row of a table of bands is often all nines.
      if (isOrdered && value.units != storage::pictureRange(format).high)
        hint.thresholds.insert(value);
      if (!isOrdered) addOnce(hint.numbers, value);
    }
  }

  void readTest(const program::Predicate& predicate, program::ExprId subject, program::ExprId to,
                const std::set<std::pair<Span, Span>>& isCopied) {
    if (program_.exprs[subject].kind != ExprKind::Read) return;
    const program::PlaceId place = program_.exprs[subject].place;
    const program::Expr& other = program_.exprs[to];
    const bool isOrdered = predicate.test > program::Test::NotEqual;
    Hint& hint = hintOf(place);
    if (other.kind == ExprKind::Read && constants_.contains(program_.places[other.place].item)) {
      addConstant(hint, program_.places[other.place], isOrdered);
    } else if (other.kind == ExprKind::Read) {
      // It is compared with its own value in the record before.
      if (!isOrdered &&
          isCopied.contains({firstRowOf(program_, other.place), firstRowOf(program_, place)}))
        hint.breaksControl = true;
    } else if (isOrdered && other.kind == ExprKind::Number && !other.number.units.isZero()) {
      hint.thresholds.insert(other.number);
    } else if (!isOrdered || other.kind != ExprKind::Text) {
      addLiteral(hint, other);
    }
  }

  void readNames(const program::Item& item) {
    for (const program::ConditionName& name : item.conditionNames) {
      for (const program::ValueRange& range : name.values) {
        Hint& hint = hints_[{item.region, item.offset, item.size}];
        addLiteral(hint, program_.exprs[range.low]);
        if (range.high) addLiteral(hint, program_.exprs[range.high]);
      }
    }
  }

  void readParts(const program::Item& item) {
    if (item.children.size() < 3 || (item.size != 6 && item.size != 8 && item.size != 10)) return;
    const program::Item& first = program_.items[item.children.front()];
    const std::string part = partOfDate(first.name, first.size);
    if (part != "MM" && part != "DD") return;
    const std::string mark = item.size == 10 ? "/" : "";
    hints_[{item.region, item.offset, item.size}].dateLayout =
        part + mark + (part == "MM" ? "DD" : "MM") + mark + (item.size == 6 ? "YY" : "YYYY");
  }

  void readStore(program::InstructionId id) {
    const program::Operation& operation = program_.instructions[id].operation;
    if (std::holds_alternative<program::Compute>(operation)) {
      for (const program::PlaceId place : program::accessesOf(program_, id).reads)
        hintOf(place).isComputed = true;
    }
    const auto* move = std::get_if<program::Move>(&operation);
    if (move == nullptr || program_.exprs[move->from].kind != ExprKind::Read) return;
    for (const program::PlaceId to : move->to) {
      const storage::Format& format = program_.formatOf(to);
      Hint& hint = hintOf(program_.exprs[move->from].place);
      if (format.digits > 0) hint.room = std::min(hint.room, format.digits - format.scale);
    }
  }

  void readColumns(const program::Request& request, const analysis::Wiring& wiring) {
    for (size_t at = 0; at < request.parameters.size(); ++at) {
      const program::Parameter& parameter = request.parameters[at];
      const bool isKnown = at < wiring.columns.size() && !wiring.columns[at].name.empty();
      const program::Column& column = isKnown ? wiring.columns[at] : parameter.column;
      if (column.name.empty()) continue;
      if (parameter.place) hintOf(parameter.place).column = column;
      if (parameter.value && program_.exprs[parameter.value].kind == ExprKind::Read)
        hintOf(program_.exprs[parameter.value].place).column = column;
    }
  }

  /// What holds of a receiver holds of its senders, unless it is a work field for many.
  void passBack(const std::set<std::pair<Span, Span>>& copies) {
    constexpr size_t mostSenders = 4;
    std::map<Span, size_t> senders;
    for (const auto& [to, from] : copies) ++senders[to];
    for (int hops = 0; hops < 4; ++hops) {
      std::vector<std::pair<Span, const Hint*>> found;
      for (const auto& [to, from] : copies) {
        for (auto it = hints_.lower_bound({to.region, to.offset, 0});
             senders[to] <= mostSenders && it != hints_.end() && to.overlaps(it->first); ++it) {
          const Span part{from.region, from.offset + it->first.offset - to.offset, it->first.size};
          if (it->first == to || from.contains(part))
            found.emplace_back(it->first == to ? from : part, &it->second);
        }
      }
      for (const auto& [span, hint] : found) {
        if (Hint& own = hints_[span]; &own != hint) merge(own, *hint);
      }
    }
  }

  const program::Program& program_;
  const analysis::Ports& ports_;
  std::set<program::ItemId> constants_;
  std::map<Span, Hint> hints_;
};

}  // namespace

std::map<Span, Hint> findHints(const analysis::Decision& decision, const Copies& copies) {
  return HintFinder(decision).run(copies);
}

}  // namespace cobeq::search
