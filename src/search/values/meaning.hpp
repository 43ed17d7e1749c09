// What an input stands for, as its name, its PICTURE and its use tell: which of its values could be
// real, and which are no values of it at all.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "input/slot.hpp"

namespace cobeq::search {

enum class Role : uint8_t {
  Other,
  Moment,  ///< A date, a time or a part of one.
  Code,
  Flag,
  Identifier,
  Words,  ///< A name, an address or a description.
  Rate,
  Amount,
};

struct Meaning {
  Role role = Role::Other;
  std::string calendar;   ///< Of a Moment: see moments.hpp.
  bool isStrict = false;  ///< Anything but such a moment is invalid, and not just unlikely.
  int64_t days = 0;       ///< From the day on which the case takes place.
  std::span<const std::string_view> words;
  Hint hint;
  /// The values that the program names for it, as a slot has them.
  std::vector<std::vector<int64_t>> codes;
  int64_t low = 0;  ///< The likely units of a number.
  int64_t high = 0;
  int64_t most = largestUnits;  ///< The units or characters that its column holds.
  bool isOnScreen = false;      ///< A person types it, and LOW-VALUES say that none has.
  bool breaksControl = false;   ///< Of a record: the program relies on the order of its values.

  bool isOfBirth() const { return days < -3650; }
};

/// Needs no variables of the slot yet.
Meaning meaningOf(const program::Program& program, const Usage& usage, const Slot& slot);

// plain_values.cpp
/// Distinct, round and not zero. The slot's `ordinal` tells it from others; its rows ascend.
int64_t plainNumber(const program::Program& program, const Usage& usage, const Slot& slot);
int64_t plainDate(const Slot& slot);
storage::Bytes plainText(const program::Program& program, const Usage& usage, const Slot& slot);

/// Whether the name has one of these between its hyphens.
bool hasWord(const std::string& name, std::initializer_list<const char*> words);

}  // namespace cobeq::search
