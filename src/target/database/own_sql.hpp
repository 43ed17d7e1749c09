// The user's own SQL, checked so that it changes only tables that cobeq knows of.
#pragma once

#include <string>
#include <vector>

#include "cobeq/formats/configuration.hpp"

namespace cobeq::target {

struct OwnSql {
  std::vector<std::string> pieces{""};  ///< What stands around each `:NAME`, without comments.
  std::vector<std::string> names;
  std::string table;  ///< The one that it changes, if it does.
};

/// Each throws an InputError unless it is one such statement: an INSERT or UPDATE, or a query.
OwnSql changeIn(const formats::Placed& written);
OwnSql queryIn(const formats::Placed& written);

/// A name, plain or in double quotes, that may have its schema's before it.
bool isTableName(const std::string& text);

}  // namespace cobeq::target
