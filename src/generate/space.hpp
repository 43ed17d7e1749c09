// A decision's inputs as a row of integer variables, which the search changes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cobeq/machine/machine.hpp"
#include "cobeq/suite/configuration.hpp"
#include "usage.hpp"

namespace cobeq::generate {

/// A value for each variable. A number of more than 18 digits keeps to 18.
using Input = std::vector<int64_t>;

enum class SlotKind : uint8_t {
  Number,  ///< Its units, then 1 if it holds them, 0 for spaces, or -1 if it has a letter.
  Date,    ///< YYYYMMDD, then the same. It can span several fields.
  Text,    ///< A variable for each byte.
  Clock,   ///< The date, the second of the day and the hundredths.
};

struct Slot {
  SlotKind kind = SlotKind::Text;
  Span span;
  storage::Format format;
  std::string pattern;  ///< Of a Date that is not eight plain digits, such as `DD/MM/YYYY`.
  std::string name;
  uint32_t field = 0;  ///< The first of the interface's inputs that it covers.
  uint32_t first = 0;  ///< Its variables.
  uint32_t count = 0;
};

class Space {
 public:
  /// Throws an InputError for a date or example of the configuration that fits no input.
  Space(const decision::Decision& decision, const Usage& usage,
        const suite::DecisionConfiguration& configuration);

  const std::vector<Slot>& slots() const { return slots_; }
  size_t size() const { return variables_.size(); }
  const solver::Variable& variable(uint32_t index) const { return variables_[index]; }
  /// Distinct, round and not zero; then the same with each further example of the configuration.
  const std::vector<Input>& plainInputs() const { return plain_; }

  /// Further starts: text of digits, blank text, ones and negative amounts, and a letter in each
  /// number that is tested.
  std::vector<Input> unusualInputs() const;

  /// Makes the variables, in order, in terms that have none yet.
  std::vector<machine::Tracked> declare(solver::Terms& terms, const Input& input) const;
  void load(machine::Machine& machine, const Input& input) const;
  void load(machine::Machine& machine, solver::Terms* terms,
            const std::vector<machine::Tracked>& variables) const;
  /// Leaves the machine loaded with `input`.
  suite::Object givenOf(machine::Machine& machine, const Input& input) const;

  /// It has a date that is none, a number that is not digits, or a character that few would type.
  bool isOdd(const Input& input) const;
  bool differ(const Slot& slot, const Input& a, const Input& b) const;

 private:
  storage::Bytes plainText(const Slot& slot, uint32_t ordinal) const;
  void addSlot(Slot slot, bool mayHoldSpaces);
  void addVariable(solver::Sort sort, const Integer& low, const Integer& high, int64_t plain);
  void addExamples(const suite::Examples& examples);
  template <class Variables>
  void put(machine::Machine& machine, const Variables& variables) const;

  const decision::Decision& decision_;
  const Usage& usage_;
  std::string alphabet_;
  std::bitset<256> isInAlphabet_;
  std::vector<Slot> slots_;
  std::vector<solver::Variable> variables_;
  std::vector<Input> plain_{1};
};

}  // namespace cobeq::generate
