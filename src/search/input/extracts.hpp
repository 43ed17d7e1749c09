// Files and tables that the configuration pins to real data, which the search then does not invent.
#pragma once

#include <optional>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/formats/configuration.hpp"

namespace cobeq::search {

/// The most records or rows of one extract.
inline constexpr size_t extractLimit = 10'000;

struct Extracts {
  Store<program::FileId, std::optional<std::vector<analysis::Buffer>>> files;
  Store<analysis::TableId, std::optional<std::vector<analysis::Row>>> tables;
};

/// Throws an InputError for an extract that names nothing, cannot be read or does not fit.
Extracts readExtracts(const analysis::Decision& decision,
                      const formats::DecisionConfiguration& configuration);

}  // namespace cobeq::search
