#include "cobeq/core/precision.hpp"

#include <algorithm>

#include "cobeq/core/intrinsics.hpp"

namespace cobeq::core {
namespace {

using program::Expr;
using program::ExprKind;

enum class Role : uint8_t { Operand, Divisor, InDivisor, Exponent };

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
    precision.isBinary = false;
    const Intrinsic* function = findIntrinsic(expr.function);
    if (function == nullptr || function->result == ResultKind::Integer) return;
    precision.floating = precision.floating || function->result == ResultKind::Float;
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

void addPrecision(const program::Program& program, program::ExprId expr, Precision& precision) {
  walk(program, expr, Role::Operand, false, precision);
  precision.floating = precision.floating || (precision.dividesInExponent && precision.dmax > 0);
}

Precision precisionOf(const program::Program& program, const program::Compute& operation,
                      int& widest) {
  Precision precision;
  for (const program::Receiver& receiver : operation.receivers) {
    const storage::Format& format = program.formatOf(receiver.place);
    addFormat(format, precision);
    if (receiver.combine == program::Combine::Multiply) precision.needs = FloatForm::Extended;
    if (receiver.combine != program::Combine::Replace && !format.isBinary())
      precision.isBinary = false;
    widest = std::max(widest, format.scale + (receiver.rounded ? 1 : 0));
  }
  precision.dmax = precision.dmaxWithoutDivisors = widest;
  if (program.dialect().isIbm()) addPrecision(program, operation.value, precision);
  return precision;
}

std::pair<Precision, Precision> precisionOf(const program::Program& program,
                                            const program::Predicate& predicate) {
  Precision first;
  addPrecision(program, predicate.left, first);
  Precision second = predicate.separatePrecision ? Precision() : first;
  addPrecision(program, predicate.right, second);
  return {predicate.separatePrecision ? first : second, second};
}

std::vector<int> otherDmaxes(const program::Program& program, const program::Compute& operation) {
  int widest = 0;
  const Precision precision = precisionOf(program, operation, widest);
  std::vector<int> others;
  if (precision.floating || (!precision.dividesInside && !precision.raises)) return others;
  if (precision.dmaxWithoutDivisors != precision.dmax)
    others.push_back(precision.dmaxWithoutDivisors);
  Precision operands;
  addPrecision(program, operation.value, operands);
  if (operation.receivers.front().rounded && operands.dmax + 1 > precision.dmax)
    others.push_back(operands.dmax + 1);
  return others;
}

int dmaxUnder(const program::Program& program, const program::Compute& operation, Reading reading) {
  int widest = 0;
  const int dmax = dmaxUnder(precisionOf(program, operation, widest), reading);
  if (!reading.roundsOperands ||
      std::ranges::none_of(operation.receivers, &program::Receiver::rounded))
    return dmax;
  Precision operands;
  addPrecision(program, operation.value, operands);
  return std::max(dmax, dmaxUnder(operands, reading) + 1);
}

bool dividesOrRaises(const program::Program& program, program::ExprId id) {
  const Expr& expr = program.exprs[id];
  return expr.kind == ExprKind::Divide || expr.kind == ExprKind::Power ||
         (expr.left && dividesOrRaises(program, expr.left)) ||
         (expr.right && dividesOrRaises(program, expr.right));
}

bool isConstant(const program::Program& program, program::ExprId id) {
  const Expr& expr = program.exprs[id];
  if (!expr.left) return expr.kind == ExprKind::Number || expr.kind == ExprKind::Zero;
  return isConstant(program, expr.left) && (!expr.right || isConstant(program, expr.right));
}

}  // namespace cobeq::core
