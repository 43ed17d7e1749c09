// Shows that an edit of one instruction changes no answer: from each state in which it is reached,
// the code with and without it comes to one point with the same live bytes.
#pragma once

#include "cobeq/analysis/edit.hpp"
#include "equivalence/walk.hpp"
#include "unreachable/reasons.hpp"

namespace cobeq::prove {

class Equivalence {
 public:
  /// `usual` has no premise about inputs. Throws GaveUp.
  Equivalence(const analysis::Decision& decision, const Layout& layout, const Graph& graph,
              const Codes& codes, const Findings& usual);

  std::optional<Harmless> prove(program::InstructionId site, const analysis::Edit& edit,
                                uint32_t effort) const;

 private:
  class Comparison;

  void noteUse(program::InstructionId instruction, program::ExprId expr);
  void noteUse(program::InstructionId instruction, program::PlaceId place);
  bool isConfinedTo(program::InstructionId site, const analysis::Edit& edit) const;
  bool resizesDeadItem(const analysis::Edit& edit) const;
  bool isDeadStore(program::InstructionId id, program::PlaceId place) const;
  std::unique_ptr<program::Program> borrowCopy() const;
  std::optional<Harmless> compare(const Edited& edit, uint32_t effort) const;

  const program::Program& program_;
  const Layout& layout_;
  const Graph& graph_;
  const Codes& codes_;
  Liveness liveness_;
  std::unique_ptr<Findings> findings_;
  BlockIndex blocks_;
  Store<BlockId, bool> isInLoop_;
  Store<program::ExprId, program::InstructionId> user_;
  Store<program::ExprId, bool> isShared_;
  Store<program::PlaceId, std::vector<program::InstructionId>> usersOfPlace_;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<program::Program>> copies_;  ///< Editable, and not in use.
};

}  // namespace cobeq::prove
