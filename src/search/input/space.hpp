// A decision's inputs as integer variables, and the values that a tape gives them.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "cobeq/formats/configuration.hpp"
#include "input/reply_variables.hpp"
#include "input/slot.hpp"
#include "input/tape.hpp"
#include "values/meaning.hpp"

namespace cobeq::search {

/// Threads may share it.
class Space {
 public:
  /// Plain values repeat after so many rows.
  static constexpr uint32_t plainRows = 512;

  /// Throws an InputError for a date or example of the configuration that fits no input.
  Space(const analysis::Decision& decision, const Usage& usage,
        const formats::DecisionConfiguration& configuration);

  const std::vector<Slot>& slots() const { return slots_; }
  /// The first ones, which every run has. The others belong to records and replies.
  std::span<const Slot> interfaceSlots() const { return {slots_.data(), interfaceSlots_}; }
  const ReplyVariables& supplies() const { return replyVariables_; }
  const Store<StreamId, Stream>& streams() const { return replyVariables_.streams; }
  const Usage& usage() const { return usage_; }
  size_t size() const { return variables_.size(); }
  const solver::Variable& variable(uint32_t index) const { return variables_[index]; }
  const Slot& slotOf(uint32_t variable) const { return slots_[variables_[variable].group]; }

  /// Distinct, round and not zero.
  std::span<const int64_t> plainOf(SlotAt at) const;
  int64_t valueOf(const Input& input, Key key) const;
  /// Gives `values` those of the slot.
  void read(const Input& input, SlotAt at, std::vector<int64_t>& values) const;
  void set(Input& input, Key key, int64_t value) const;
  void set(Input& input, SlotAt at, std::span<const int64_t> values) const;
  /// A row with its plain values too, so that a copy of it is the same in any place.
  std::vector<Setting> wholeRow(const Input& input, StreamId stream, uint32_t row) const;
  /// The slots that have a value of their own in one input, and another in the other.
  std::vector<SlotAt> differences(const Input& a, const Input& b = {}) const;

  /// The plain input; then one with each further example of the configuration, one with text of
  /// digits, blank text, ones and negative amounts, a letter in each number that is tested, and
  /// each file with a record twice.
  std::vector<Input> firstInputs() const;
  /// The fields and the clock of `given`, from a machine that is loaded and has not run.
  formats::Object fieldsOf(const machine::Machine& machine) const;
  /// The plain input, with the fields of such a machine.
  Input inputOf(const machine::Machine& machine) const;

  /// Its numbers could be real, however large they are.
  void takeForReal(const Input& input);

  // For `planReplyVariables`.
  void giveMeaning(Slot& slot);
  /// Returns the slot's index.
  uint32_t addSlot(Slot slot);
  /// Returns the variable, which goes from 0 to `last`.
  uint32_t addChoice(int64_t last, int64_t plain, StreamId stream = {},
                     std::optional<int64_t> pastCount = {});
  void narrow(uint32_t variable, int64_t low, int64_t high);

 private:
  using PlainRows = std::array<std::atomic<const int64_t*>, plainRows>;

  void addVariable(solver::Sort sort, const Integer& low, const Integer& high, int64_t plain);
  std::vector<int64_t> plainValuesOf(const Slot& slot) const;
  const int64_t* makePlainRow(StreamId id, uint32_t row) const;
  void addExamples(const formats::Examples& examples);
  void addUnusual(SlotAt at, std::span<Input> inputs) const;
  void takeForReal(const Slot& slot, int64_t value);
  void fitToCics();
  void orderKeys();
  void spread(const Slot& slot, int64_t rank, int64_t count);

  const analysis::Decision& decision_;
  const Usage& usage_;
  std::string alphabet_;
  std::string attentionKeys_;
  std::deque<Meaning> meanings_;
  std::map<uint32_t, Meaning*> ownMeanings_;  ///< By their slots' first variables.
  std::vector<Slot> slots_;
  size_t interfaceSlots_ = 0;
  ReplyVariables replyVariables_;
  std::vector<solver::Variable> variables_;
  std::vector<int64_t> plain_;  ///< In row 0.
  /// For each stream, the later rows that some run has needed.
  mutable std::deque<PlainRows> laterRows_;
  mutable std::deque<std::vector<int64_t>> rowValues_;
  mutable std::mutex rowsMutex_;
};

}  // namespace cobeq::search
