// Short paths for the usual case: concrete, valid numbers of at most 18 digits, in places that are
// in range. Each gives just what the general operation would, or declines before it has done
// anything. A run with a journal takes none of them.
#pragma once

#include <array>

#include "ops/operand.hpp"

namespace cobeq::machine {

/// A Number that fits a machine word.
struct Word {
  int64_t units = 0;
  int scale = 0;
  int integerPlaces = 0;
};

/// Reads without a trace, until `report` tells the observer of the subscripts that it has used.
class WordReader {
 public:
  explicit WordReader(const Run& run) : run_(run) {}

  bool locate(program::PlaceId id, Ref& ref) {
    const program::Place& place = run_.program.places[id];
    ref.extent.address = place.offset;
    ref.extent.size = place.size;
    ref.format = &run_.program.formats[place.format];
    if (!place.isFixed() && !applyVariableParts(id, ref)) return false;
    const Binding& binding = run_.bindings[place.region];
    if (uint64_t{binding.address} + ref.extent.address + ref.extent.size > binding.end)
      return false;
    ref.extent.address += binding.address;
    return true;
  }
  bool read(const Ref& ref, Word& word) const;
  /// Declines a quotient or a power, and any result of which IBM would not carry all places.
  bool evaluate(program::ExprId id, Word& word);
  bool apply(program::ExprKind kind, Word& left, Word right) const;
  void report() const {
    if (count_ != 0) reportRows();
  }

 private:
  struct Row {
    uint32_t place;
    uint32_t row;
    uint32_t shift;
  };
  bool applyVariableParts(program::PlaceId id, Ref& ref);
  bool evaluateWithin(program::ExprId id, uint32_t highest, uint32_t& value);
  void reportRows() const;

  const Run& run_;
  uint32_t count_ = 0;
  std::array<Row, 8> rows_;
};

inline bool isPlainText(const storage::Format& format) {
  return (format.category == storage::Category::Alphanumeric ||
          format.category == storage::Category::Group) &&
         !format.justified;
}

bool literalWord(const program::Expr& expr, Word& word);
/// Gives both the larger of their scales.
bool align(Word& left, Word& right);

bool performOnWords(Run& run, const program::Compute& operation);
bool moveOnWords(Run& run, const program::Move& operation);
/// Stores units of the item's own scale, if that loses neither a digit nor the sign.
bool writeWord(Run& run, const Ref& to, int64_t units);

}  // namespace cobeq::machine
