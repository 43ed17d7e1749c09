// Puts an input into a machine, and answers for its files and services from the input's variables.
#pragma once

#include <functional>
#include <vector>

#include "cobeq/machine/world.hpp"
#include "goals/properties.hpp"
#include "input/loaded_input.hpp"
#include "input/symbols.hpp"
#include "input/tails.hpp"
#include "values/flaws.hpp"

namespace cobeq::search {

class StubWorld : public machine::World {
 public:
  /// Is told of each request, its occurrence and the index of its status.
  using Listener = std::function<void(program::InstructionId, uint32_t, const machine::Tracked&)>;

  StubWorld(const analysis::Decision& decision, const Space& space)
      : decision_(decision), space_(space), replyVariables_(space.supplies()) {}

  /// Resets the machine. The input outlives its run, which is symbolic if there are `symbols`.
  /// The input itself has terms only if it `isVaried`.
  void load(machine::Machine& machine, const Input& input, Symbols* symbols = nullptr,
            bool isVaried = true);
  /// Likewise, and adds a tail to the input wherever a dialogue asks past its end.
  void loadAndEnd(machine::Machine& machine, Input& input, const Tails& tails);
  /// Puts another input into a machine that has been called again.
  void loadNext(machine::Machine& machine, const Input& input, bool isVaried);
  /// While there is one, it is loaded in place of any input.
  void pin(const Fixed* fixed) { fixed_ = fixed; }
  const Fixed* pinned() const { return fixed_; }
  /// Until the next load.
  void listen(Listener listener) { listener_ = std::move(listener); }

  /// The slots of the interface, and of the records and replies that the last run had.
  std::vector<SlotAt> slotsUsed() const;
  /// Drops from the last run's input what that run has not taken.
  void trim(Input& input) const;
  /// The rows that the last run took.
  std::vector<Ask> asks(const machine::Machine& machine) const;
  /// The requests that the last run made far too often, if it did not end.
  std::vector<StreamId> endlessStreams() const;
  /// The last run was ended for asking on and on.
  bool hasStarved() const { return hasStarved_; }
  /// Of the last run's input, unless that is pinned.
  const Flaws& flaws() const { return flaws_; }
  /// What it cost to load the last run, in steps.
  uint64_t work() const { return work_; }
  /// A variable of the last run: one of the interface, or that of a field in each record.
  std::vector<machine::Tracked> valuesOf(uint32_t variable);
  /// What a fixture of the last run has. Of an extract that is only looked up, that is what was
  /// found.
  analysis::Staged staged(const machine::Machine& machine) const;
  const std::vector<Exchange>& exchanges() const { return exchanges_; }
  /// Gives each record of the last run the layout that `path` read it through. Returns whether that
  /// is a change.
  bool fitLayouts(const machine::Machine& machine, const std::vector<program::InstructionId>& path,
                  Input& input) const;

  machine::Stock stock(machine::Machine& machine, program::FileId file) override;
  std::optional<machine::Offer> offer(machine::Machine& machine, program::FileId file) override;
  std::optional<machine::Tracked> lengthOf(uint32_t offset) override;
  machine::Response respond(machine::Machine& machine, program::RequestId request,
                            uint32_t occurrence, std::span<const machine::Held> sent,
                            const machine::Room& room) override;
  void answered(program::RequestId request, uint32_t occurrence,
                const machine::Response& response) override;
  const std::vector<analysis::Row>* extractOf(analysis::TableId table) override;
  machine::Held plainCell(machine::Machine& machine, analysis::TableId table, uint32_t column,
                          uint32_t row) override;
  bool isValid(analysis::TableId table, const analysis::Row& row) override;

 private:
  struct Unpacked {
    ParcelId parcel;
    uint32_t row = 0;
    machine::Held held;
  };

  /// One request that is being answered.
  struct Asking {
    machine::Machine& machine;
    program::RequestId id;
    const program::Request& request;
    const analysis::Wiring& wiring;
    const ReplySupply& supply;
    uint32_t row = 0;
    std::span<const machine::Held> sent;
    const machine::Room& room;
    bool takesFirstInput = false;  ///< Its key and cursor are those that the task began with.
  };

  // stub_replies.cpp
  /// Data that cannot fit is cut, and the request's options say what that is answered with.
  void fitStatus(const Asking& asking, machine::Response& response) const;
  void addValues(const Asking& asking, machine::Response& response);
  void addValue(const Asking& asking, size_t at, uint32_t member, machine::Response& response);
  void addField(const Asking& asking, size_t at, uint32_t member, machine::Response& response);
  void measure(const Asking& asking, machine::Response& response);

  void start(machine::Machine& machine);
  void putInterface(machine::Machine& machine);
  void putSlot(machine::Machine& machine, SlotAt at, uint32_t base);
  /// The plain bytes of a view in a row.
  storage::ByteView imageOf(machine::Machine& machine, ParcelId id, uint32_t layout, uint32_t row);
  uint32_t nextRow(machine::Machine& machine, StreamId id);
  void addTail(machine::Machine& machine, StreamId id, uint32_t row);
  [[noreturn]] void starve(machine::Machine& machine);
  machine::Tracked valueOf(Key key);
  machine::Tracked choice(uint32_t variable, uint32_t row);
  /// `layouts` are those that will do, if not all.
  machine::Held unpack(machine::Machine& machine, ParcelId id, uint32_t row,
                       std::span<const uint32_t> layouts = {});
  void note(const machine::Machine& machine, program::RequestId request,
            const program::Status& status, std::span<const machine::Held> sent);
  void patch(machine::Machine& machine, const Parcel& parcel, uint32_t row,
             const machine::Delivery& whole, std::vector<machine::Delivery>& deliveries);

  const analysis::Decision& decision_;
  const Space& space_;
  const ReplyVariables& replyVariables_;
  const Fixed* fixed_ = nullptr;
  const Input* input_ = nullptr;
  Symbols* symbols_ = nullptr;
  bool isVaried_ = false;
  const Tails* tails_ = nullptr;
  Input* ended_ = nullptr;  ///< The input, if it takes tails.
  Listener listener_;
  bool hasUsedTerminal_ = false;
  bool hasStarved_ = false;
  Flaws flaws_;
  uint64_t work_ = 0;
  struct Taken {
    uint32_t rows = 0;
    uint32_t tails = 0;
  };
  Store<StreamId, Taken> taken_;
  std::vector<Ask> asks_;  ///< But for the records of files.
  std::vector<Unpacked> unpacked_;
  std::vector<std::pair<program::FileId, machine::Held>> pinnedRecords_;  ///< By offset.
  std::vector<Key> choices_;
  std::vector<int64_t> values_;
  /// Plain bytes, once some run has needed them. They do not depend on the run.
  std::optional<std::vector<analysis::Assignment>> plainInterface_;
  std::unordered_map<uint64_t, storage::Bytes> images_;
  std::vector<Exchange> exchanges_;
};

/// Makes a reply one that the service could give: a record holds the key that it was asked for by.
void repeatKeys(machine::Machine& machine, program::RequestId request,
                std::span<const machine::Held> sent, std::span<const machine::Delivery> deliveries);

}  // namespace cobeq::search
