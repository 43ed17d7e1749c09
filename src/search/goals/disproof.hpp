// Holds the proofs to the runs that were made: what some run does is never called impossible.
#pragma once

#include "cobeq/formats/inventory.hpp"
#include "emit/selection.hpp"

namespace cobeq::search {

/// Withdraws the proof of each rule and side that a sample meets, so that it is searched for.
void withdrawProofs(Context& context, Runner& runner, const Pool& pool);

/// The same for the choices, which take those goals, and any other rule that they alone fire, as
/// duties. If some run has kept to all that a proof takes for granted and yet fired its rule, the
/// prover is at fault: that is a finding, and no proof stands.
void settleProofs(Context& context, Crew& crew, std::vector<Choice>& choices,
                  formats::Inventory& inventory);

}  // namespace cobeq::search
