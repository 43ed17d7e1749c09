// Records as rows of CSV, with a column for each field of each layout. Failures are InputErrors.
#pragma once

#include "cobeq/base/csv.hpp"
#include "cobeq/batch/files.hpp"

namespace cobeq::batch {

class CsvColumns {
 public:
  CsvColumns(const analysis::Decision& decision, program::FileId file);

  const std::vector<std::string>& names() const { return names_; }
  /// Each ends in a line feed.
  std::string header() const;
  /// Throws a Misfit for a record that CSV cannot hold.
  std::string rowOf(const analysis::Buffer& record) const;

  /// Where `reader` has each of `names`.
  std::vector<size_t> placesIn(const CsvReader& reader) const;
  /// Its layout is the first that has each filled cell, and `likely` comes before all.
  analysis::Buffer recordIn(const CsvReader& reader, const std::vector<size_t>& places,
                            const CsvRow& row, std::optional<uint32_t> likely) const;

 private:
  size_t columnOf(const std::string& name) const;

  const analysis::Decision& decision_;
  const analysis::Shape& shape_;
  bool isRelative_;
  std::vector<std::string> names_;
};

}  // namespace cobeq::batch
