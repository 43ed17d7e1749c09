// From a qualified word to what it names in a unit or, if GLOBAL, in the units around it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "context.hpp"

namespace cobeq::program {

using Qualifiers = std::span<const std::string>;

void declareSymbol(UnitContext& unit, const std::string& word, Symbol symbol);

/// All that the name can mean. A special register is declared when it is first looked up.
std::vector<Symbol> lookUp(UnitContext& unit, const std::string& word, Qualifiers qualifiers = {});

/// These report a name that is undefined or ambiguous, and throw NotModelled.
Symbol resolve(UnitContext& unit, const std::string& word, Qualifiers qualifiers, Tokens where);
ItemId resolveItem(UnitContext& unit, const std::string& word, Qualifiers qualifiers, Tokens where);
ItemId resolveItem(UnitContext& unit, const syntax::Name& name);
ItemId resolveItem(UnitContext& unit, const syntax::Expr& reference);
/// An ambiguous name means the item in the records of `file`.
ItemId resolveKey(UnitContext& unit, syntax::Name name, const std::string& file);
FileId resolveFile(UnitContext& unit, const syntax::Name& name);

FileId findFile(const UnitContext& unit, const std::string& word);

/// RETURN-CODE, which a nested program shares with its container.
ItemId returnCodeOf(UnitContext& unit);

/// `Did you mean X?`, or `otherwise` if no candidate is near.
std::string suggest(const std::string& word, std::span<const std::string> candidates,
                    const std::string& otherwise);

}  // namespace cobeq::program
