// The fields that are wanted of a file, and the names under which it may have them.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "cobeq/replay/job.hpp"
#include "cobeq/replay/secrecy.hpp"
#include "cobeq/target/mappings.hpp"

namespace cobeq::replay {

/// Starts the name of an output's column, since a field can be an input too.
inline constexpr std::string_view outputPrefix = "expect.";

struct Column {
  std::string name;
  std::vector<std::string> synonyms;
  formats::FieldKind kind = formats::FieldKind::Text;
  std::string dateFormat;
  std::vector<std::string> mapped;  ///< The user's names for it, which come before all others.
  bool isSensitive = false;
  /// It is an input only since some path leaves that output as it came, so a file need not have it.
  bool isKept = false;
};

using Columns = std::vector<Column>;

/// Finds a column by a name, in any letter case and with or without hyphens and underscores.
class ColumnIndex {
 public:
  explicit ColumnIndex(const Columns& columns);

  /// Nothing too if it fits several equally well.
  std::optional<size_t> find(const std::string& name) const;
  /// For each column, the best of `names`. Throws an InputError if two are equally good.
  std::vector<std::optional<size_t>> match(std::span<const std::string> names,
                                           const Position& position) const;

 private:
  struct Fit {
    size_t column = 0;
    int rank = 0;  ///< The lowest is the best.
    bool isAmbiguous = false;
  };
  const Fit* fitOf(const std::string& name) const;

  size_t count_;
  std::unordered_map<std::string, Fit> exact_;
  std::unordered_map<std::string, Fit> alike_;
};

/// Each by its key, its reference, and the item that the program's only MOVE fills it from.
Columns inputColumnsOf(const Model& model);
/// Likewise, with the items that nothing but a MOVE of the output fills. Names are keys.
Columns outputColumnsOf(const Model& model);
/// As a service has the outputs: a mapped value is no number, and a date in parts is one column.
Columns columnsOfService(Columns outputs, const target::Mappings& mappings);
/// With `outputPrefix`. A column keeps its plain names too, but for those that it has as an input.
Columns asOutputs(Columns outputs, const Columns& inputs);

/// Adds to `mapped`. Throws an InputError for a field that none of the lists has.
void applyNames(const NameMap& names, std::span<Columns* const> lists);

/// Sets `isSensitive`. Throws an InputError for a name that no column, item or file has.
Secrecy secrecyOf(const Model* model, const Handling& handling, std::span<Columns* const> lists,
                  std::span<const RecordedFile* const> files);

}  // namespace cobeq::replay
