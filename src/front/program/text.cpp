// COBOL's words for the parts of a Program.
#include <array>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/program.hpp"

namespace cobeq::program {
namespace {

int precedenceOf(ExprKind kind) {
  using enum ExprKind;
  return valueFor(
      kind, {{Add, 1}, {Subtract, 1}, {Multiply, 2}, {Divide, 2}, {Power, 3}, {Negate, 4}}, 5);
}

std::string operandText(const Program& program, ExprId operand, int leastPrecedence) {
  const std::string text = toText(program, operand);
  return precedenceOf(program.exprs[operand].kind) < leastPrecedence ? "(" + text + ")" : text;
}

/// Every operator groups from the left, and the order matters to intermediate precision.
std::string binaryText(const Program& program, const Expr& expr, const std::string& sign) {
  const int precedence = precedenceOf(expr.kind);
  return operandText(program, expr.left, precedence) + sign +
         operandText(program, expr.right, precedence + 1);
}

std::string functionText(const Program& program, const Expr& expr) {
  const auto arguments = mapped(expr.arguments, [&](ExprId id) { return toText(program, id); });
  if (expr.function.starts_with("TRIM-")) {
    return "FUNCTION TRIM(" + join(arguments, ", ") + " " + expr.function.substr(5) + ")";
  }
  return "FUNCTION " + expr.function + (arguments.empty() ? "" : "(" + join(arguments, ", ") + ")");
}

}  // namespace

std::string relationText(Test relation) {
  constexpr std::array<const char*, 6> signs = {"=", "NOT =", "<", "<=", ">", ">="};
  return signs.at(static_cast<size_t>(relation));
}

std::string toText(const Program& program, ExprId id) {
  const Expr& expr = program.exprs[id];
  switch (expr.kind) {
    case ExprKind::Number:
      return expr.text.empty() ? expr.number.toString() : expr.text;
    case ExprKind::Text:
    case ExprKind::Repeat:
    case ExprKind::Zero:
      return expr.text;
    case ExprKind::Read:
      return program.places[expr.place].text;
    case ExprKind::Length:
      return "LENGTH OF " + program.places[expr.place].text;
    case ExprKind::Address:
      return expr.place ? "ADDRESS OF " + program.places[expr.place].text : "NULL";
    case ExprKind::Negate:
      return "- " + operandText(program, expr.left, precedenceOf(expr.kind) + 1);
    case ExprKind::Add:
      return binaryText(program, expr, " + ");
    case ExprKind::Subtract:
      return binaryText(program, expr, " - ");
    case ExprKind::Multiply:
      return binaryText(program, expr, " * ");
    case ExprKind::Divide:
      return binaryText(program, expr, " / ");
    case ExprKind::Power:
      return binaryText(program, expr, " ** ");
    case ExprKind::Function:
      return functionText(program, expr);
    case ExprKind::Slice:
      return toText(program, expr.arguments[0]) + "(" + toText(program, expr.arguments[1]) + ":" +
             (expr.arguments.size() > 2 ? toText(program, expr.arguments[2]) : "") + ")";
  }
  return {};
}

}  // namespace cobeq::program
