// A decision's inputs as a row of integer variables, which the search changes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "cobeq/formats/configuration.hpp"
#include "input/reply_variables.hpp"
#include "input/slot.hpp"

namespace cobeq::search {

class Space {
 public:
  /// Throws an InputError for a date or example of the configuration that fits no input.
  Space(const analysis::Decision& decision, const Usage& usage,
        const formats::DecisionConfiguration& configuration);

  const std::vector<Slot>& slots() const { return slots_; }
  /// The first ones, which every run has. The others belong to records and replies.
  std::span<const Slot> interfaceSlots() const { return {slots_.data(), interfaceSlots_}; }
  const ReplyVariables& supplies() const { return replyVariables_; }
  size_t size() const { return variables_.size(); }
  const solver::Variable& variable(uint32_t index) const { return variables_[index]; }
  /// Distinct, round and not zero; then the same with each further example of the configuration.
  const std::vector<Input>& plainInputs() const { return plain_; }

  /// Further starts: text of digits, blank text, ones and negative amounts, and a letter in each
  /// number that is tested.
  std::vector<Input> unusualInputs() const;

  /// Makes the variables, in order, in terms that have none yet.
  std::vector<machine::Tracked> declare(solver::Terms& terms, const Input& input) const;
  /// The fields and the clock of `given`, from a machine that is loaded and has not run.
  formats::Object fieldsOf(const machine::Machine& machine) const;

  /// The plain input, with the fields of such a machine.
  Input inputOf(const machine::Machine& machine) const;

  /// It is a date that is none, a number that is not digits, or a character that few would type.
  bool isOdd(const Slot& slot, const Input& input) const;
  bool differ(const Slot& slot, const Input& a, const Input& b) const;

  // For `planReplyVariables`.
  /// Returns the slot's index.
  uint32_t addSlot(Slot slot, uint32_t ordinal);
  /// Returns the variable, which goes from 0 to `last`.
  uint32_t addChoice(int64_t last, int64_t plain);
  void narrow(uint32_t variable, int64_t low, int64_t high);

 private:
  void addVariable(solver::Sort sort, const Integer& low, const Integer& high, int64_t plain);
  void addExamples(const formats::Examples& examples);
  void fitToCics();
  void orderKeys();
  void spread(const Slot& slot, int64_t rank, int64_t count);

  const analysis::Decision& decision_;
  const Usage& usage_;
  std::string alphabet_;
  std::string attentionKeys_;
  std::bitset<256> isInAlphabet_;
  std::vector<Slot> slots_;
  size_t interfaceSlots_ = 0;
  ReplyVariables replyVariables_;
  std::vector<solver::Variable> variables_;
  std::vector<Input> plain_{1};
};

}  // namespace cobeq::search
