// The fixtures that a suite has already, and the user's own inputs, as choices with duties.
#pragma once

#include <map>
#include <string>

#include "cobeq/search/generate.hpp"
#include "emit/selection.hpp"

namespace cobeq::search {

/// What an earlier inventory, if there is one, says of the present goals.
class EarlierAccount {
 public:
  EarlierAccount(const Context& context, const formats::Inventory* inventory);

  /// Each is null if it says nothing.
  const formats::InventoryRule* ruleOf(const Goal& goal) const;
  const formats::BoundarySide* sideOf(const Goal& goal) const;

 private:
  const Context& context_;
  std::map<std::string, const formats::InventoryRule*> rules_;
  std::map<BoundaryId, const formats::Boundary*> boundaries_;
};

/// One choice for each of `job.kept` that the model still takes and answers.
/// Clears `wanted` for each goal that one of them serves: as well as the witness of
/// `rivals` does, or without those at all.
std::vector<Choice> keep(Crew& crew, const Pool* rivals, const Job& job, std::vector<bool>& wanted);

/// Gives each boundary the id that it has in `job.earlier`, and a new one an id that none has
/// there. What was not searched for again keeps the reason that it was not found.
void keepAccount(const Job& job, formats::Suite& suite, formats::Inventory& inventory);

}  // namespace cobeq::search
