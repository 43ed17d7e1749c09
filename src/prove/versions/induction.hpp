// A relation between the two versions' states that holds at each turn of two loops, or at each
// call. It starts as all that is equal on entry, and loses what a turn does not keep.
#pragma once

#include "versions/side.hpp"

namespace cobeq::prove::versions {

/// The old version's, and the new one's.
using States = std::array<State, 2>;

class Induction {
 public:
  /// Bytes that are not live count as equal only where they have one formula.
  Induction(std::array<Side*, 2> sides, std::function<bool(size_t side, uint32_t address)> isLive)
      : sides_(sides), r_(sides[0]->r), isLive_(std::move(isLive)) {}

  /// `turn` takes both versions from the states that it is given round to the next turn, and gives
  /// nothing if no run gets there. It is called, and taken back, until its states stand for those
  /// of any turn.
  void solve(const States& entry, const std::function<std::optional<States>(const States&)>& turn,
             const std::function<void()>& takeBack);

 private:
  /// A value that turns can change.
  struct Slot {
    enum class Kind : uint8_t { Register, Byte, Dead, Units, Sign };

    Kind kind = Kind::Byte;
    size_t side = 0;
    uint32_t address = 0;  ///< Or the register.
    Numeral numeral;       ///< A number has a slot for its units, and then one for its sign.
    Range range;
    uint8_t origins = 0;
    std::optional<std::set<FormulaId>> values;  ///< If they are a few constants.
    uint32_t group = 0;                         ///< The slots of one group are equal.
  };

  FormulaId valueOf(const Slot& slot, const States& states);
  Decoded numberOf(const Slot& slot, const States& states);
  std::vector<FormulaId> truthsOf(const States& states);
  FormulaId anyValueOf(const Slot& slot);
  States anyTurn(const States& entry);
  void addByte(size_t side, uint32_t address);
  void addSlot(size_t side, uint32_t address);
  void addChanges(const States& before, const States& after);
  std::vector<bool> proved(const std::vector<FormulaId>& truths,
                           const std::vector<FormulaId>& claims);
  static Range widestRange(const Slot& slot);
  bool weakenNumbers(const States& states);
  bool addValues(Slot& slot, FormulaId value);
  bool splitGroups(const States& states);
  bool weaken(const States& states);

  std::array<Side*, 2> sides_;
  Reasoner& r_;
  std::function<bool(size_t, uint32_t)> isLive_;
  std::vector<Slot> slots_;
  std::array<std::set<uint32_t>, 2> covered_;
  bool hasNewSlots_ = false;
};

}  // namespace cobeq::prove::versions
