// Which field of one version a key of the other means.
#pragma once

#include <optional>

#include "cobeq/versions/pairs.hpp"

namespace cobeq::versions {

/// The inputs, then the outputs.
std::vector<const analysis::Field*> interfaceOf(const analysis::Decision& decision);

/// A field of the interface, or else any elementary item that the key names.
std::optional<analysis::Field> fieldNamed(const analysis::Decision& decision,
                                          const std::string& key);

/// The aliases that give one version's fields the keys which the other has for them. It matches
/// fields with one name, renamed items, and renamed fields in the same place of a parameter.
std::vector<formats::Alias> aliasesToMatch(const Pair& pair, size_t side);

/// A condition in the old version's names, in those of the new.
std::string inNewNames(const Pair& pair, const std::string& condition);

}  // namespace cobeq::versions
