// The kinds of instruction, expression and test, in the groups that the prover treats alike. Each
// kind is named, so that a new one does not compile until it has its place.
#pragma once

#include <stdexcept>

#include "cobeq/analysis/successors.hpp"

namespace cobeq::prove {

using analysis::OneOf;

enum class Form : uint8_t { Literal, Item, Measure, Arithmetic, Function };

inline Form formOf(program::ExprKind kind) {
  using enum program::ExprKind;
  switch (kind) {
    case Number:
    case Text:
    case Repeat:
    case Zero:
      return Form::Literal;
    case Read:
      return Form::Item;
    case Length:
    case Address:
      return Form::Measure;
    case Negate:
    case Add:
    case Subtract:
    case Multiply:
    case Divide:
    case Power:
      return Form::Arithmetic;
    case Function:
    case Slice:
      return Form::Function;
  }
  throw std::logic_error("an expression of no kind");
}

/// What answers an effect. Only a service runs code that is not at hand.
enum class Party : uint8_t { Device, File, Sorter, Service };

inline Party partyOf(program::EffectKind kind) {
  using enum program::EffectKind;
  switch (kind) {
    case Display:
    case Clock:
    case Accept:
      return Party::Device;
    case Open:
    case Close:
    case Write:
    case Read:
    case Rewrite:
    case Delete:
    case Start:
      return Party::File;
    case Sort:
      return Party::Sorter;
    case Sql:
    case Cics:
    case Dli:
    case Routine:
      return Party::Service;
  }
  throw std::logic_error("an effect of no kind");
}

}  // namespace cobeq::prove
