// A fault, as a change to the IR that can be put in and taken out again.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::analysis {

struct Edit {
  std::vector<std::pair<program::InstructionId, program::Operation>> operations;
  std::vector<std::pair<program::ExprId, program::Expr>> exprs;
  std::vector<std::pair<program::PredicateId, program::Predicate>> predicates;
  std::vector<std::pair<program::PlaceId, program::Place>> places;
  std::optional<storage::Format> spareFormat;
  std::vector<Assignment> patches;  ///< Bytes that differ when the run starts.
  program::InstructionId modernAt;  ///< See machine::RunOptions.
};

/// An item that an edit widens moves to a spare region, with a spare format.
inline constexpr uint32_t spareSize = 256;
program::RegionId spareRegion(const program::Program& original);
program::FormatId spareFormat(const program::Program& original);
/// A copy of the program that has both.
program::Program editableCopy(const program::Program& original);

/// An Edit that turns an instruction into nothing.
Edit dropping(program::InstructionId instruction);

/// Keeps an edit in an editable copy for as long as it lives. Meanwhile `edit` holds what it has
/// replaced, so no other thread may use that.
class AppliedEdit {
 public:
  AppliedEdit(program::Program& program, Edit& edit);
  ~AppliedEdit() { exchange(); }
  AppliedEdit(const AppliedEdit&) = delete;
  AppliedEdit& operator=(const AppliedEdit&) = delete;

 private:
  void exchange() noexcept;

  program::Program& program_;
  Edit& other_;
};

}  // namespace cobeq::analysis
