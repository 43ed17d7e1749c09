// From the `$` keys of `given` to bytes, and from what a run has done to those of `expect`. The
// model and the legacy program are both staged and observed through this.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/analysis/ports.hpp"

namespace cobeq::analysis {

struct Buffer {
  storage::Bytes bytes;
  std::vector<bool> isSet;  ///< Empty if all are.
  /// The layout that it is known to have; else one is chosen by its bytes.
  std::optional<uint32_t> layout;
  bool isNull = false;
  uint64_t number = 0;  ///< Of a record of a relative file.
};

/// Bytes that a reply puts into a received parameter.
struct Piece {
  uint32_t member = 0;  ///< In the port's `receives`.
  uint32_t offset = 0;
  Buffer buffer;
};

struct Reply {
  program::Status status;  ///< For a file, plain success means that the file answers.
  std::vector<Piece> pieces;
  std::optional<int64_t> length;  ///< Of the data before it was cut, if the reply says.
};

/// A value for each column. A file's record is one.
using Row = std::vector<Buffer>;

struct Staged {
  /// Those of an indexed or relative file are in the order of their keys, which differ.
  Store<program::FileId, std::vector<Buffer>> files;
  Store<PortId, std::vector<Reply>> replies;
  Store<TableId, std::vector<Row>> tables;  ///< A file's records are in the order of their keys.
};

/// Its name in SELECT, with its program's if an earlier file of the decision has the same.
std::string keyOf(const Decision& decision, program::FileId file);

/// Reads `$files`, `$tables` and `$replies`. Each store has an entry for every file, port and
/// table.
std::variant<Staged, FieldError> stagedOf(const Decision& decision, const formats::Object& given);
/// The way back, without the replies at the end of a list that say nothing.
void addStaged(const Decision& decision, const Staged& staged, formats::Object& given);

/// How the paper moves for one WRITE.
struct Advance {
  uint32_t lines = 1;
  bool toPage = false;    ///< In place of the lines.
  bool isBefore = false;  ///< The line is printed before the paper moves.
  uint32_t margin = 0;    ///< The lines at the top of a page of a file with LINAGE.
};

/// Follows the paper of one file.
class Carriage {
 public:
  /// What comes between the last line and that of this WRITE. Each line feed ends a line that has
  /// no record, a form feed starts a page, and a carriage return prints over the last line.
  std::string leadOf(const Advance& advance);

 private:
  void move(const Advance& advance);

  bool hasPrinted_ = false;
  uint32_t pages_ = 0;
  uint32_t lines_ = 0;  ///< Since the last line or the top of the last page.
};

struct Change {
  /// The WRITE, REWRITE, DELETE or GIVING, where that is known.
  program::RequestId request;
  program::FileId file;
  program::EffectKind verb = program::EffectKind::Write;
  Buffer record;  ///< Of a DELETE, the record that was there.
  Advance advance;
};

struct Sent {
  program::RequestId request;
  std::vector<Buffer> values;  ///< For each parameter; empty for one that is not sent.
};

struct Observed {
  std::vector<storage::Bytes> displayed;
  std::vector<Change> changes;  ///< The successful ones since each file's last OPEN OUTPUT.
  std::vector<Sent> calls;      ///< Failed ones too. `$calls` lists those that are recorded.
  /// The final records of each updated file, in its order. Empty after an abend.
  Store<program::FileId, std::vector<Buffer>> files;
  Store<TableId, std::vector<Row>> tables;  ///< What is committed, in each that can change.
};

/// What the tables have answered in one run. With these replies a program needs no tables.
struct Script {
  std::vector<Store<PortId, std::vector<Reply>>> replies;  ///< For each of its calls.
  /// Each request of the last call that the tables have answered, or that `$calls` can list.
  std::vector<Sent> requests;
  Store<TableId, std::vector<Row>> tables;  ///< As in Observed.
};

/// A column's value as `$tables` has it.
formats::Value valueOf(const Decision& decision, const TableColumn& column, const Buffer& cell);

/// The layout that `addObserved` keys the bytes by: of `candidates`, or of all if there are none,
/// the first that has the fewest invalid values. `isSet` is empty if all are.
const Layout& layoutOf(const Decision& decision, const Shape& shape,
                       std::span<const uint32_t> candidates, storage::ByteView bytes,
                       const std::vector<bool>& isSet);

/// Adds `$written`, `$files`, `$tables`, `$calls` and `$display` to `expect`, where the decision
/// has them, and to `unset` the path of each field that is left out: `$written.REPORT[0].TOTAL`.
/// With `like`, an expected answer, and `likeUnset`, its unset paths, each record is keyed by the
/// layout of its counterpart there.
void addObserved(const Decision& decision, const Observed& observed, formats::Object& expect,
                 std::vector<std::string>& unset, const formats::Object* like = nullptr,
                 std::span<const std::string> likeUnset = {});

/// The `$` keys of a `given` or `expect` in `codePage`, with each `{"hex": ...}` of a DISPLAY item
/// converted to Latin-1. Other keys stay as they are.
formats::Object withEffectsInLatin1(const Decision& decision, const formats::Object& values,
                                    const storage::CodePage& codePage);

}  // namespace cobeq::analysis
