// What IBM's rules for intermediate results take from the text of a statement, whatever its values.
#pragma once

#include <vector>

#include "cobeq/front/program/program.hpp"

namespace cobeq::core {

/// Of a hexadecimal float. The value is the number of its hexadecimal digits.
enum class FloatForm : uint8_t { Short = 6, Long = 14, Extended = 28 };

/// Of a whole statement or relation.
struct Precision {
  int dmax = 0;
  int dmaxWithoutDivisors = 0;  ///< Another reading, in which no part of a divisor counts.
  bool floating = false;
  FloatForm needs = FloatForm::Short;  ///< If `floating`. ARITH(COMPAT) has no more than Long.
  bool dividesInside = false;          ///< A quotient feeds another operation.
  bool raises = false;
  bool dividesInExponent = false;  ///< Or raises to a power there.
  bool isBinary = true;            ///< So are all the items that it reads.
};

void addPrecision(const program::Program& program, program::ExprId expr, Precision& precision);
/// Sets `widest` to the decimals that the receivers need, with one more for ROUNDED.
Precision precisionOf(const program::Program& program, const program::Compute& operation,
                      int& widest);
/// Of the two sides of a relation.
std::pair<Precision, Precision> precisionOf(const program::Program& program,
                                            const program::Predicate& predicate);

/// The manuals leave open whether the operands of a compound divisor count toward dmax, and whether
/// ROUNDED adds its place when an operand sets dmax. Returns the dmax of each reading that differs.
std::vector<int> otherDmaxes(const program::Program& program, const program::Compute& operation);

/// An answer to both of those questions. The default is the working rules'.
struct Reading {
  bool leavesOutDivisors = false;
  bool roundsOperands = false;
};
inline int dmaxUnder(const Precision& precision, Reading reading) {
  return reading.leavesOutDivisors ? precision.dmaxWithoutDivisors : precision.dmax;
}
int dmaxUnder(const program::Program& program, const program::Compute& operation, Reading reading);

/// It has only literals, so that the compiler knows its value.
bool isConstant(const program::Program& program, program::ExprId expr);
bool dividesOrRaises(const program::Program& program, program::ExprId id);

inline bool isOperator(program::ExprKind kind) {
  return kind >= program::ExprKind::Add && kind <= program::ExprKind::Power;
}
inline bool isArithmetic(program::ExprKind kind) {
  return kind == program::ExprKind::Negate || isOperator(kind);
}

}  // namespace cobeq::core
