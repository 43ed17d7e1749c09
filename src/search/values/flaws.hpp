// What keeps an input from being taken for a real case.
#pragma once

#include <functional>
#include <span>

#include "cobeq/analysis/staging.hpp"
#include "input/slot.hpp"
#include "wording.hpp"

namespace cobeq::search {

class Space;
struct Fixed;
struct Parcel;

/// All after `Unlikely` make it no value of its type.
enum class Flaw : uint8_t { None, Unlikely, NoNumber, NoMoment, NoText, PastColumn, OutOfOrder };

struct Flaws {
  uint32_t invalid = 0;  ///< The number of such values.
  bool isUnlikely = false;
  const Slot* slot = nullptr;  ///< Of the first invalid one.
  Flaw first = Flaw::None;

  void add(const Slot& its, Flaw flaw);
  Message message() const;
};

/// `values` are the slot's own.
Flaw flawOf(const storage::CodePage& codePage, const Slot& slot, std::span<const int64_t> values);
/// It is the day of a date in parts, and not every month has it.
bool isLateDay(const Slot& slot, int64_t value);
/// Of a late day. `valueOf` reads the month and the year, which lie beside it.
Flaw flawOfDay(const Space& space, const Slot& day, int64_t value,
               const std::function<int64_t(const Slot&)>& valueOf);
Input withoutUnlikelyValues(const Space& space, Input input);
/// Of all the calls, records and replies of a fixture.
Flaws flawsOf(const analysis::Decision& decision, const Space& space, const Fixed& fixed);
Flaws flawsOf(const analysis::Decision& decision, const Space& space, analysis::TableId table,
              const analysis::Row& row);

/// Follows the keys of one file's records, where the program relies on their order.
class KeyOrder {
 public:
  void add(const Space& space, const Parcel& parcel, uint32_t layout, storage::ByteView record,
           Flaws& flaws);

 private:
  const Slot* first_ = nullptr;
  storage::Bytes key_;
};

}  // namespace cobeq::search
