// From the parser's trees, which index tokens, to the inventory's, which stand alone.
#pragma once

#include <set>
#include <string>

#include "cobeq/formats/rule_tree.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::analysis {

using ConditionNames = std::set<std::string, std::less<>>;

formats::Tree treeOf(const syntax::SourceFile& file, const syntax::Expr& expr);
/// It has no abbreviations, so a name that stands alone is a condition name.
formats::Tree treeOf(const syntax::SourceFile& file, const syntax::Condition& condition);
/// Of its head. `names` tell `UNTIL A = 1 OR B` from an abbreviation; if they do not, B is Text.
formats::Tree treeOf(const syntax::SourceFile& file, const syntax::Statement& statement,
                     const ConditionNames& names);

}  // namespace cobeq::analysis
