// From the keys of `given` to the fields that they stand for.
#pragma once

#include <optional>
#include <shared_mutex>
#include <string>
#include <unordered_map>
#include <variant>

#include "cobeq/analysis/decision.hpp"

namespace cobeq::analysis {

/// Threads may share it.
class KeyIndex {
 public:
  explicit KeyIndex(const Interface& interface);

  /// Null for an item outside the interface. The field lives as long as the index.
  std::variant<const Field*, FieldError> find(const Decision& decision,
                                              const std::string& key) const;

 private:
  std::unordered_map<std::string, Field> fields_;  ///< By key and by reference.
  /// Other spellings and views, as they turn up: a stream of records repeats the same ones.
  mutable std::unordered_map<std::string, std::optional<Field>> others_;
  mutable std::shared_mutex othersMutex_;
};

}  // namespace cobeq::analysis
