// Puts an input into a machine, and answers for its files and services from the input's variables.
#pragma once

#include <functional>
#include <vector>

#include "cobeq/machine/world.hpp"
#include "goals/properties.hpp"
#include "input/loaded_input.hpp"
#include "input/space.hpp"

namespace cobeq::search {

class StubWorld : public machine::World {
 public:
  /// Is told of each request, its occurrence and the index of its status.
  using Listener = std::function<void(program::InstructionId, uint32_t, const machine::Tracked&)>;

  StubWorld(const analysis::Decision& decision, const Space& space)
      : decision_(decision), space_(space), replyVariables_(space.supplies()) {}

  /// Resets the machine. The values outlive its run.
  void load(machine::Machine& machine, const Input& input);
  void load(machine::Machine& machine, solver::Terms* terms,
            const std::vector<machine::Tracked>& variables);
  /// While there is one, it is loaded in place of any input.
  void pin(const Fixed* fixed) { fixed_ = fixed; }
  const Fixed* pinned() const { return fixed_; }
  /// Until the next load.
  void listen(Listener listener) { listener_ = std::move(listener); }

  /// The slots of the records and replies that the last run had.
  const std::vector<uint32_t>& slotsUsed() const { return slotsUsed_; }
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
  std::optional<machine::Tracked> lengthOf(uint32_t offset) const override;
  machine::Response respond(machine::Machine& machine, program::RequestId request,
                            uint32_t occurrence, std::span<const machine::Held> sent,
                            const machine::Room& room) override;

 private:
  struct Unpacked {
    ParcelId parcel;
    machine::Held held;
  };

  /// One request that is being answered.
  struct Asking {
    machine::Machine& machine;
    program::RequestId id;
    const program::Request& request;
    const analysis::Wiring& wiring;
    uint32_t occurrence = 0;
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
  machine::Tracked choice(uint32_t variable);
  /// `layouts` are those that will do, if not all.
  machine::Held unpack(machine::Machine& machine, ParcelId id,
                       std::span<const uint32_t> layouts = {});
  void note(const machine::Machine& machine, program::RequestId request,
            const program::Status& status, std::span<const machine::Held> sent);
  /// Returns whether the request is one of a pinned table.
  bool answerFromExtract(machine::Machine& machine, program::RequestId request,
                         std::span<const machine::Held> sent, machine::Response& response);
  void patch(machine::Machine& machine, const Parcel& parcel, const machine::Delivery& whole,
             std::vector<machine::Delivery>& deliveries);

  const analysis::Decision& decision_;
  const Space& space_;
  const ReplyVariables& replyVariables_;
  const Fixed* fixed_ = nullptr;
  const Input* input_ = nullptr;
  const std::vector<machine::Tracked>* variables_ = nullptr;
  Listener listener_;
  bool hasUsedTerminal_ = false;
  std::vector<uint32_t> offered_;  ///< For each file.
  std::vector<Unpacked> unpacked_;
  std::vector<std::pair<program::FileId, machine::Held>> pinnedRecords_;  ///< By offset.
  std::vector<uint32_t> slotsUsed_;
  std::vector<Exchange> exchanges_;
  std::map<analysis::PortId, std::vector<size_t>> rowsLeft_;  ///< Of each cursor on an extract.
};

/// Makes a reply one that the service could give: a record holds the key that it was asked for by.
void repeatKeys(machine::Machine& machine, program::RequestId request,
                std::span<const machine::Held> sent, std::span<const machine::Delivery> deliveries);

}  // namespace cobeq::search
