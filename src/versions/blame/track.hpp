// The steps of two runs on one input: what each read and wrote, and its twin in the other run.
#pragma once

#include "cobeq/machine/journal.hpp"
#include "witness/joint_run.hpp"

namespace cobeq::versions {

using StepId = Id<struct TrackStepTag>;

/// A value that a step read or wrote.
struct Use {
  program::PlaceId place;
  uint32_t offset = 0;  ///< In its region.
  storage::Bytes bytes;
  uint64_t name = 0;   ///< A hash that is the same in both versions.
  uint64_t value = 0;  ///< Likewise, whatever its PICTURE and USAGE.
  /// Of a read: the step that wrote each byte. Empty if no step wrote any.
  std::vector<StepId> writers;
};

struct Step {
  program::InstructionId at;
  bool holds = false;  ///< Of a test.
  StepId caller;       ///< The PERFORM or CALL that it runs under.
  /// The step of the other run that has the same text, and as many such steps before it.
  StepId twin;
  std::vector<Use> reads;
  std::vector<Use> writes;
};

struct Track {
  Store<StepId, Step> steps;
  std::vector<StepId> writers;                  ///< Of each address, at the end.
  std::map<program::RegionId, uint32_t> homes;  ///< The address of each region that was used.
};

/// What tells a statement or an item in both versions, whatever has been renamed.
class Signatures {
 public:
  explicit Signatures(const Stage& stage);

  /// 0 for an instruction that does nothing of its own.
  uint64_t of(size_t side, program::InstructionId id) const { return instructions_[side][id]; }
  uint64_t of(size_t side, program::ItemId id) const { return id ? items_[side][id] : 0; }

 private:
  Both<Store<program::InstructionId, uint64_t>> instructions_;
  Both<Store<program::ItemId, uint64_t>> items_;
};

/// Both versions take the input. Of a run that does not end, only the start is kept.
Both<Track> tracksOf(JointRunner& runner, const Signatures& signatures,
                     const formats::Object& given);

}  // namespace cobeq::versions
