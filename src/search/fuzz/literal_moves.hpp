// Puts the new system's literals, their neighbours and their combinations into the cells they fit.
#pragma once

#include "cases/changer.hpp"
#include "fuzz/literals.hpp"

namespace cobeq::search {

class LiteralMoves {
 public:
  LiteralMoves(std::vector<Literal> literals, const CaseRunner& runner, Changer& changer);

  bool isEmpty() const { return novel_.empty() && common_.empty(); }
  /// How many different ones the COBOL does not have.
  size_t novelCount() const { return novel_.size(); }

  /// Takes the next literal in turn, and some of those near it. Returns whether the input changed.
  bool apply(Case& input, const CaseRun& run);

 private:
  using Places = std::vector<uint32_t>;  ///< All that one value has among the literals.

  bool fitsAnyCell(const Literal& literal) const;
  int fitOf(const Literal& literal, const Case& input, const Cell& cell) const;
  const Cell* anyCellFor(const Literal& literal, const Case& input, std::span<const Cell*> taken);
  bool put(uint32_t place, Case& input, const Cell& cell);
  bool putText(const std::string& text, Case& input, const Cell& cell);
  bool approach(const Decimal& number, Case& input, const CaseRun& run);

  std::vector<Literal> literals_;
  const CaseRunner& runner_;
  Changer& changer_;
  Dice& dice_;
  std::vector<Places> novel_;
  std::vector<Places> common_;
  size_t turn_ = 0;
};

}  // namespace cobeq::search
