// The fixtures that no single goal asks for: pairs of rules, records in turn, and rows of tables.
#pragma once

#include <set>

#include "cobeq/formats/inventory.hpp"
#include "emit/selection.hpp"
#include "variety/job_ending.hpp"

namespace cobeq::search {

/// What a fixture's `goals` has, if it is one of these.
inline constexpr const char* pairsKey = "pairs";
inline constexpr const char* recordsKey = "records";

inline bool isOfFile(const Stream& stream) {
  return stream.kind == StreamKind::Records && stream.mostRows > 1;
}
/// It reads a file in sequence, and no terminal in a loop.
bool hasFiles(const Context& context);
/// Whether further inputs can be made from its own. A fixture's records cannot be turned back.
bool canStartFrom(const Context& context, const Choice& choice);
/// So many more fixtures with that key may be added.
size_t roomFor(const std::vector<Choice>& choices, const char* key, size_t most);

/// The slots that are no choices.
std::vector<const Slot*> fieldsOf(const Space& space, const Stream& stream);

/// A record, and the arms that do something before the next record of its file is read.
struct RecordTurn {
  uint32_t row = 0;
  std::set<program::ArmId> arms;
};
/// Those of the last survey. Only the first `most` have their arms.
std::vector<RecordTurn> turnsIn(const Runner& runner, StreamId file, size_t most);

/// Adds files with neighbouring records such as no choice has: two with one key, or a rejected one
/// before a good one.
void addRecordsInTurn(const Context& context, Crew& crew, std::vector<Choice>& choices);

/// Where records count towards a threshold, adds a file that has some like them that do not.
void addNearMisses(const Context& context, Crew& crew, std::vector<Choice>& choices);

/// Gives each choice of a batch program a good ending, unless the choice is about a bad one.
void endJobsWell(Crew& crew, const JobEnding& ending, std::vector<Choice>& choices);

/// Finds which pairs of rules the choices show together, and tells the inventory. Adds choices for
/// the other pairs that have a rule for which `isSought`.
void addPairsOfRules(const Context& context, Crew& crew, const Pool& pool, const JobEnding& ending,
                     const std::function<bool(analysis::RuleId)>& isSought,
                     std::vector<Choice>& choices, formats::Inventory& inventory);

/// Likewise for the cells of constant tables.
void addTableRows(const Context& context, Crew& crew, bool adds, std::vector<Choice>& choices,
                  formats::Inventory& inventory);

/// Gives the `added` choices the goals that they show, and that none of the `others` does as well.
void adoptLeftovers(const Context& context, Crew& crew, std::span<Choice> added,
                    std::span<Choice> others);

}  // namespace cobeq::search
