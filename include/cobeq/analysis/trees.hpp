// Gives an inventory's COBOL to the parser, and keeps what it finds as plain trees.
#pragma once

#include "cobeq/formats/inventory.hpp"

namespace cobeq::analysis {

/// Leaves it with a tree for each condition, statement and condition name, and no other.
/// It needs no source, and parses only what has no tree yet. What does not parse becomes Text.
void addTrees(formats::Inventory& inventory);
/// The same for one rule that is in no inventory.
void addTrees(formats::Trees& trees, const formats::RuleText& rule);

}  // namespace cobeq::analysis
