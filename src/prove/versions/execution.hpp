// One instruction, for all the runs of a state. It has its exact meaning where the core or
// strings.cpp gives one. Otherwise it is an unknown function of its operands, which is enough to
// show that the same statement does the same.
#pragma once

#include "versions/side.hpp"

namespace cobeq::prove::versions {

/// `size` bytes from `offset` in a record.
struct Span {
  Extent record;
  FormulaId offset;
  FormulaId size;
};

/// Spaces follow the first `length` of its bytes.
struct Chars {
  Bytes bytes;
  FormulaId length;
  bool repeats = false;
};

/// Thrown where the exact meaning would be too large, or is not written.
struct Inexact {};

/// Works on a copy of the state.
class Execution {
 public:
  Execution(Side& side, State state, ActivationId activation, program::InstructionId at);

  struct Halt {
    FormulaId truth;
    FormulaId abend;  ///< None if the run is undefined.
  };

  Side& side;
  Reasoner& r;
  Formulas& f;
  const program::Program& program;
  const program::Unit& unit;
  const program::InstructionId at;
  State state;
  FormulaId isRegular = Formulas::always;  ///< Only then does the rest mean anything.
  FormulaId truth = Formulas::never;       ///< Of a Branch.
  std::vector<Halt> halts;

  void require(FormulaId condition) { isRegular = f.both(isRegular, r.decided(condition)); }
  FormulaId space() const { return Formulas::ofByte(unit.dialect.codePage.of(' ')); }
  FormulaId abendNamed(std::string_view code);
  /// See Reasoner. A value that is only moved or added stays the sum that it is: one that is equal
  /// on this way alone would not merge with the other ways' into a sum.
  FormulaId settle(FormulaId value);

  // execution.cpp
  /// Throws Inexact if the record has no known address.
  Extent recordOf(program::PlaceId place) const;
  FormulaId isInside(const Span& span);
  /// DFHCOMMAREA ends at EIBCALEN.
  FormulaId leavesCommarea(const Span& span);
  FormulaId overlap(const Span& a, const Span& b);
  Chars read(const Span& span);
  /// As many bytes as the span can have.
  uint32_t longest(const Span& span);
  void write(const Span& span, const Bytes& bytes, FormulaId when = Formulas::always);
  /// With `isRegular` left to the caller.
  Decoded decode(const Span& span, const storage::Format& format);
  /// Requires it to be regular, or assumes that of a field of a record or reply.
  Decoded load(const Span& span, const storage::Format& format, program::PlaceId place);
  void put(const Span& span, const storage::Format& format, FormulaId units, FormulaId sign,
           FormulaId when = Formulas::always);
  void noteNumber(const Span& span, const storage::Format& format);
  /// Padded or repeated to so many bytes.
  Bytes fitted(const Chars& text, size_t size) const;
  /// `op` is Equal or Less.
  FormulaId compare(Operator op, const Chars& left, const Chars& right);

  // evaluate.cpp
  void evaluate(const core::Code& code);
  Span locate(program::PlaceId place);
  FormulaId translate(FormulaId byte, const std::array<uint8_t, 256>& table);

 private:
  std::vector<int64_t> offsetsOf(const Span& span);

  ActivationId activation_;
};

// strings.cpp
void perform(Execution& run, const program::String& operation);
void perform(Execution& run, const program::Unstring& operation);
void perform(Execution& run, const program::Inspect& operation);
/// A DISPLAY.
void perform(Execution& run, const program::Effect& operation);
/// An item's bytes, or a literal's.
Chars charsOf(Execution& run, program::ExprId id);

// opaque.cpp
void performOpaquely(Execution& run);
void perform(Execution& run, const program::CheckOrder& operation);

/// All but where control goes; of a Call, that of an absent program. Returns a Branch's truth.
FormulaId execute(Side& side, State& state, ActivationId activation, program::InstructionId at);

}  // namespace cobeq::prove::versions
