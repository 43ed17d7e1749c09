// Files of recorded data, as a command line describes them.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cobeq/analysis/interface.hpp"
#include "cobeq/front/source/options.hpp"

namespace cobeq::replay {

/// How a field of a REDEFINES stands to the record.
struct View {
  /// It is of another record that the file may hold, or is named only by a level 66 or 88. So it is
  /// read only to be compared with a file that has such a field too.
  bool isSpare = false;
  /// It only writes the same value in another way, as the parts of a date do: it is the one view of
  /// what it redefines, and one of the two is a single field.
  bool isRespelling = false;
};

/// A record's elementary items, without FILLER.
struct RecordLayout {
  std::shared_ptr<const program::Program> program;
  std::string name;
  uint32_t size = 0;
  std::vector<analysis::Field> fields;  ///< Their offsets count from the record's start.
  std::vector<View> views;  ///< For each of the last `fields`, which are those of a REDEFINES.
  /// Of a record that ends in an OCCURS DEPENDING table: the index of its count among `fields`,
  /// where it starts, and the size of a row.
  std::optional<size_t> count;
  uint32_t tableOffset = 0;
  uint32_t rowSize = 0;
  std::vector<std::string> omissions;  ///< `FILLER`, if some of it has no name in any view.

  /// Null for a field that redefines nothing.
  const View* viewOf(size_t field) const {
    const size_t first = fields.size() - views.size();
    return field >= first && field < fields.size() ? &views[field - first] : nullptr;
  }
  bool isCharacters(size_t field) const {
    return program->formats[fields[field].format].usage == storage::Usage::Display;
  }
};

/// `name` is a record of `program`, which may be null, or `COPYBOOK` or `COPYBOOK:RECORD`. Throws
/// an InputError if it is none of those.
RecordLayout layoutNamed(const std::string& name, std::shared_ptr<const program::Program> program,
                         const source::ReadOptions& read, const storage::Dialect& dialect);

struct RecordedFile {
  std::filesystem::path path;  ///< `-` for standard input.
  /// `jsonl`, `csv`, or `fixed`, `rdw` or `lines` with an optional `:ENCODING`. If it is empty, the
  /// file's name decides.
  std::string format;
  std::string formatOption;  ///< The option that sets it, for advice.
  std::optional<RecordLayout> layout;
};

/// A name in a file, and the field that it stands for.
using NameMap = std::vector<std::pair<std::string, std::string>>;

}  // namespace cobeq::replay
