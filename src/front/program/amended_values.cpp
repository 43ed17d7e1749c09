#include "amended_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/text.hpp"

namespace cobeq::program {
namespace {

using storage::Category;

bool holdsAmount(const storage::Format& format) {
  return format.isNumeric() || format.category == Category::Float;
}

class ValueCheck {
 public:
  ValueCheck(const Program& program, const std::string& option)
      : program_(program), option_(option) {}

  void comparison(const Predicate& test) const {
    const bool isEquality = test.test == Test::Equal || test.test == Test::NotEqual;
    const std::array orders{std::pair(test.left, test.right), std::pair(test.right, test.left)};
    for (const auto& [one, other] : orders) {
      if (isAmount(one) && isText(other) && !(isEquality && isCodeTest(one, other))) {
        refuse(fmt::format("{} is an amount, and cannot be compared with the text {}",
                           toText(program_, one), toText(program_, other)),
               "write an amount without quotes, and text between them");
      }
    }
    for (const auto& [one, other] : orders) {
      if (program_.exprs[one].kind == ExprKind::Read) fit(other, program_.exprs[one].place);
    }
  }

  void move(ExprId from, PlaceId to) const {
    const storage::Format& format = program_.formats[program_.places[to].format];
    const Expr& value = program_.exprs[from];
    const std::string& name = program_.places[to].text;
    const bool isEdited = format.category == Category::NumericEdited;
    if (holdsAmount(format) || isEdited) {
      // Text that is moved to a whole number is the usual way to read a code's digits.
      const bool isCode =
          format.scale == 0 && (value.kind == ExprKind::Read || digitsOf(value).has_value());
      const bool isEditedAmount =
          value.kind == ExprKind::Read &&
          program_.formatOf(value.place).category == Category::NumericEdited;
      if (isText(from) && !isCode && !isEditedAmount &&
          !(isEdited && value.kind == ExprKind::Repeat)) {
        refuse(fmt::format("{} holds an amount, and {} is text", name, toText(program_, from)),
               "write the amount without quotes");
      }
    } else if (value.kind == ExprKind::Number && !allDigits(value.text)) {
      refuse(fmt::format("{} holds text, and {} is an amount", name, value.text),
             "write text between quotes");
    }
    fit(from, to);
  }

  void computation(const Compute& compute) const {
    const std::optional<Decimal> value = constantOf(compute.value);
    for (const Receiver& receiver : compute.receivers) {
      if (receiver.combine == Combine::Multiply || receiver.combine == Combine::Divide) continue;
      const storage::Format& format = program_.formatOf(receiver.place);
      if (value) {
        Decimal stored = receiver.rounded ? value->roundedTo(format.scale) : *value;
        if (receiver.combine != Combine::Replace && stored < Decimal()) stored = Decimal() - stored;
        fitAmount(stored, receiver.place);
      }
      checkPoints(compute.value, receiver.place);
    }
  }

 private:
  [[noreturn]] void refuse(std::string message, std::string advice) const {
    throw InputError({option_}, std::move(message), std::move(advice));
  }

  bool isAmount(ExprId id) const {
    const Expr& expr = program_.exprs[id];
    if (expr.kind == ExprKind::Read) return holdsAmount(program_.formatOf(expr.place));
    return expr.kind == ExprKind::Number ||
           (expr.kind >= ExprKind::Negate && expr.kind <= ExprKind::Power);
  }

  bool isText(ExprId id) const {
    const Expr& expr = program_.exprs[id];
    if (expr.kind != ExprKind::Read)
      return expr.kind == ExprKind::Text || expr.kind == ExprKind::Repeat;
    const storage::Format& format = program_.formatOf(expr.place);
    return !holdsAmount(format) && format.category != Category::Pointer;
  }

  /// Of a literal that has nothing else, whether in quotes or not.
  static std::optional<std::string> digitsOf(const Expr& expr) {
    std::string text = expr.text;
    if (expr.kind == ExprKind::Text && text.starts_with('\''))
      text = text.substr(1, text.size() - 2);
    const bool isLiteral = expr.kind == ExprKind::Text || expr.kind == ExprKind::Number;
    return isLiteral && !text.empty() && allDigits(text) ? std::optional(text) : std::nullopt;
  }

  /// A test for a blank field, or of a code whose digits are the same as a number and as text.
  bool isCodeTest(ExprId amount, ExprId text) const {
    const Expr& left = program_.exprs[amount];
    const Expr& right = program_.exprs[text];
    const bool isLeftRead = left.kind == ExprKind::Read;
    const Expr& field = isLeftRead ? left : right;
    if (field.kind != ExprKind::Read) return false;
    const storage::Format& format = program_.formatOf(field.place);
    if (format.usage != storage::Usage::Display) return false;
    if (right.kind == ExprKind::Repeat) return true;
    const std::optional<std::string> digits = digitsOf(isLeftRead ? right : left);
    return digits && digits->size() == format.size && format.scale == 0 && !format.isSigned;
  }

  std::optional<Decimal> constantOf(ExprId id) const {
    const Expr& expr = program_.exprs[id];
    if (expr.kind == ExprKind::Number) return expr.number;
    if (expr.kind < ExprKind::Negate || expr.kind > ExprKind::Multiply) return std::nullopt;
    const std::optional<Decimal> left = constantOf(expr.left);
    if (!left) return std::nullopt;
    if (expr.kind == ExprKind::Negate) return Decimal() - *left;
    const std::optional<Decimal> right = constantOf(expr.right);
    if (!right) return std::nullopt;
    if (expr.kind == ExprKind::Multiply) return *left * *right;
    return expr.kind == ExprKind::Add ? *left + *right : *left - *right;
  }

  void fitAmount(const Decimal& value, PlaceId place) const {
    const storage::Format& format = program_.formatOf(place);
    if (!format.isNumeric() && format.category != Category::NumericEdited) return;
    const storage::UnitRange range =
        format.isNumeric() ? storage::storedRange(format) : storage::pictureRange(format);
    const Decimal low{range.low, format.scale};
    const Decimal high{range.high, format.scale};
    if (value >= low && value <= high && value.cutTo(format.scale) == value) return;
    refuse(fmt::format("{} does not fit {}", value.toString(), program_.places[place].text),
           fmt::format("that holds {} to {}, in steps of {}", low.toString(), high.toString(),
                       Decimal{1, format.scale}.toString()));
  }

  /// In much of the world `4.000` is four thousand. A factor is no amount, and may be a rate.
  void checkPoints(ExprId id, PlaceId place) const {
    const Expr& expr = program_.exprs[id];
    const bool isSum = expr.kind == ExprKind::Add || expr.kind == ExprKind::Subtract;
    if (isSum || expr.kind == ExprKind::Negate) checkPoints(expr.left, place);
    if (isSum) checkPoints(expr.right, place);
    const storage::Format& format = program_.formatOf(place);
    const size_t point = expr.text.find('.');
    if (expr.kind != ExprKind::Number || format.scale >= 3 || format.category == Category::Float ||
        point == std::string::npos || expr.text.size() - point != 4 ||
        expr.number.cutTo(0) == Decimal())
      return;
    const bool endsInZero = expr.text.ends_with('0');
    refuse(fmt::format("{} is ambiguous: its point could mark thousands or decimals", expr.text),
           fmt::format("write {} for thousands, or {} for decimals",
                       expr.text.substr(0, point) + expr.text.substr(point + 1),
                       endsInZero ? expr.text.substr(0, point + 3) : expr.text + "0"));
  }

  void fit(ExprId id, PlaceId place) const {
    const Expr& expr = program_.exprs[id];
    const storage::Format& format = program_.formatOf(place);
    if (holdsAmount(format) || format.category == Category::NumericEdited) {
      std::optional<Decimal> value = constantOf(id);
      if (const auto digits = digitsOf(expr); digits && !value) value = Decimal::parse(*digits);
      if (value) fitAmount(*value, place);
      checkPoints(id, place);
      return;
    }
    if ((expr.kind != ExprKind::Text && expr.kind != ExprKind::Number) || expr.national) return;
    const char space = static_cast<char>(program_.dialect().codePage.of(' '));
    const uint32_t room = program_.places[place].size;
    if (expr.bytes.find_last_not_of(space) + 1 <= room) return;
    refuse(fmt::format("{} does not fit {}", expr.text, program_.places[place].text),
           "that holds " + counted(room, "character"));
  }

  const Program& program_;
  const std::string& option_;
};

bool isComparison(const Predicate& test) {
  return test.test <= Test::GreaterOrEqual && test.origin == Origin::Written;
}

}  // namespace

void checkAmendedValues(const Program& amended, const Instruction& instruction,
                        const Program& original, const std::string& option) {
  const ValueCheck check(amended, option);
  if (const auto* branch = std::get_if<Branch>(&instruction.operation)) {
    const Predicate& test = amended.predicates[branch->predicate];
    if (!isComparison(test)) return;
    const auto sides = std::pair(toText(amended, test.left), toText(amended, test.right));
    const auto isSame = [&](const Predicate& old) {
      return isComparison(old) && toText(original, old.left) == sides.first &&
             toText(original, old.right) == sides.second;
    };
    if (std::ranges::none_of(original.predicates, isSame)) check.comparison(test);
    return;
  }
  const Statement& statement = amended.statements[instruction.statement];
  if (std::ranges::count(original.statements, statement.text, &Statement::text) > 0) return;
  if (const auto* compute = std::get_if<Compute>(&instruction.operation))
    check.computation(*compute);
  if (const auto* move = std::get_if<Move>(&instruction.operation);
      move && statement.verb == "MOVE") {
    for (const PlaceId to : move->to) check.move(move->from, to);
  }
}

}  // namespace cobeq::program
