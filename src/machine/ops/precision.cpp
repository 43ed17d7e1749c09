// What IBM's rules for intermediate results take from the text of a statement, whatever its values.
#include <algorithm>

#include "intrinsics/intrinsics.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::Expr;
using program::ExprKind;

enum class Role : uint8_t { Operand, Divisor, InDivisor, Exponent };

bool dividesOrRaises(const program::Program& program, program::ExprId id) {
  const Expr& expr = program.exprs[id];
  return expr.kind == ExprKind::Divide || expr.kind == ExprKind::Power ||
         (expr.left && dividesOrRaises(program, expr.left)) ||
         (expr.right && dividesOrRaises(program, expr.right));
}

void addOperand(int decimals, Role role, Precision& precision) {
  if (role == Role::Exponent) precision.floating = precision.floating || decimals > 0;
  if (role == Role::Operand || role == Role::InDivisor)
    precision.dmax = std::max(precision.dmax, decimals);
  if (role == Role::Operand) {
    precision.dmaxWithoutDivisors = std::max(precision.dmaxWithoutDivisors, decimals);
  }
}

void addFormat(const storage::Format& format, Precision& precision) {
  const bool isFloat = format.category == storage::Category::Float;
  precision.floating = precision.floating || isFloat;
  precision.needs = std::max(precision.needs, !isFloat           ? FloatForm::Extended
                                              : format.size == 8 ? FloatForm::Long
                                                                 : FloatForm::Short);
}

void walk(const program::Program& program, program::ExprId id, Role role, bool isInner,
          Precision& precision) {
  const Expr& expr = program.exprs[id];
  const bool keepsForm = expr.kind == ExprKind::Read || expr.kind == ExprKind::Negate ||
                         expr.kind == ExprKind::Add || expr.kind == ExprKind::Subtract ||
                         expr.kind == ExprKind::Divide;
  if (!keepsForm) precision.needs = FloatForm::Extended;
  if (expr.kind == ExprKind::Number) {
    precision.floating = precision.floating || expr.floating;
    addOperand(expr.number.scale, role, precision);
  } else if (expr.kind == ExprKind::Read) {
    const storage::Format& format = program.formatOf(expr.place);
    addFormat(format, precision);
    precision.isBinary = precision.isBinary && format.isBinary();
    addOperand(format.scale, role, precision);
  } else if (expr.kind == ExprKind::Function) {
    precision.floating = precision.floating || isFloatingFunction(expr);
    precision.isBinary = false;
    const Intrinsic* function = findIntrinsic(expr.function);
    if (function == nullptr || function->result == ResultKind::Integer) return;
    for (const program::ExprId argument : expr.arguments)
      walk(program, argument, role, false, precision);
  } else if (expr.kind == ExprKind::Negate) {
    walk(program, expr.left, role, isInner, precision);
  } else if (isOperator(expr.kind)) {
    const Role inside = role == Role::Divisor ? Role::InDivisor : role;
    const Role right = role == Role::Exponent || expr.kind == ExprKind::Power ? Role::Exponent
                       : expr.kind == ExprKind::Divide                        ? Role::Divisor
                                                                              : inside;
    precision.dividesInside = precision.dividesInside || (isInner && expr.kind == ExprKind::Divide);
    walk(program, expr.left, inside, true, precision);
    walk(program, expr.right, right, true, precision);
    if (expr.kind == ExprKind::Power) {
      precision.raises = true;
      precision.dividesInExponent =
          precision.dividesInExponent || dividesOrRaises(program, expr.right);
    }
  }
}

}  // namespace

void addPrecision(const Run& run, program::ExprId expr, Precision& precision) {
  walk(run.program, expr, Role::Operand, false, precision);
  precision.floating = precision.floating || (precision.dividesInExponent && precision.dmax > 0);
}

Precision precisionOf(const Run& run, const program::Compute& operation, int& widest) {
  Precision precision;
  for (const program::Receiver& receiver : operation.receivers) {
    const storage::Format& format = run.program.formatOf(receiver.place);
    addFormat(format, precision);
    if (receiver.combine == program::Combine::Multiply) precision.needs = FloatForm::Extended;
    if (receiver.combine != program::Combine::Replace && !format.isBinary())
      precision.isBinary = false;
    widest = std::max(widest, format.scale + (receiver.rounded ? 1 : 0));
  }
  precision.dmax = precision.dmaxWithoutDivisors = widest;
  if (run.isIbm) addPrecision(run, operation.value, precision);
  return precision;
}

bool isConstant(const program::Program& program, program::ExprId id) {
  const Expr& expr = program.exprs[id];
  if (!expr.left) return expr.kind == ExprKind::Number || expr.kind == ExprKind::Zero;
  return isConstant(program, expr.left) && (!expr.right || isConstant(program, expr.right));
}

}  // namespace cobeq::machine
