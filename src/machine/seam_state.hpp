// What a run keeps about its files and requests. All bytes are in spare storage, with their terms,
// and never change once they are there.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "cobeq/machine/world.hpp"
#include "files/record_list.hpp"
#include "tables/state.hpp"

namespace cobeq::machine {

class JobFiles;

/// Values of one key, ends included, among which the run has seen all the records that there are.
struct Seen {
  uint32_t key = 0;
  storage::Bytes low;
  std::optional<storage::Bytes> high;
};

/// What a file holds.
struct Contents {
  bool isKnown = false;
  bool isGiven = false;  ///< It goes back to the World's records, with no OPEN OUTPUT since.
  /// The records in the order of each key. A sequential file has one list.
  std::vector<RecordList> indexes;
  RecordList given;
  Tracked surplus;  ///< Is 0: how many more records the World might have given.
  std::vector<Seen> seen;
  uint32_t lastSerial = 0;
  uint64_t highestErased = 0;  ///< Of a relative file's numbers.
};

enum class Mode : uint8_t { Closed, Input, Output, Update, Extend };

enum class Bearing : uint8_t {
  Start,
  On,       ///< The next READ takes `at`, or what follows if that is gone.
  Past,     ///< It takes what follows `at`.
  Ended,    ///< AT END has been met.
  Lost,     ///< A START or READ has failed.
  Before,   ///< READ PREVIOUS has met AT END.
  Unknown,  ///< GnuCOBOL has left it somewhere that is not modelled.
};

struct FileState {
  Contents contents;
  Mode mode = Mode::Closed;
  Mode lastMode = Mode::Closed;  ///< That of the last OPEN, even if it failed.
  bool isLocked = false;
  bool isChanged = false;
  bool hasAdvanced = false;  ///< It was written with ADVANCING, which adds to its bytes.
  bool hasJustRead = false;
  Bearing bearing = Bearing::Start;
  uint32_t key = 0;  ///< The key of reference.
  Record at;
  size_t next = 0;                    ///< In a sequential or sort file.
  std::optional<Record> lastWritten;  ///< Since it was opened.
  uint32_t serialAtOpen = 0;
  uint32_t lastLength = 0;  ///< Of the last record that was read or written, if any was.

  program::InstructionId sort;  ///< Of a sort file: the last SORT or MERGE that was started.
  std::vector<Record> sortRecords;
  bool isSorted = false;
};

struct Written {
  program::RequestId request;
  program::FileId file;
  program::EffectKind verb = program::EffectKind::Write;
  Record record;
  analysis::Advance advance;
};

struct SentValue {
  Extent extent;
  Tracked isNull;
};

struct Called {
  program::RequestId request;
  std::vector<SentValue> values;  ///< For each parameter.
};

struct Answered {
  analysis::PortId port;
  Response response;
  /// If the tables have answered: all that `given` needs as its reply.
  const program::Status* given = nullptr;
};

/// What one program has asked of CICS with HANDLE and IGNORE. PUSH HANDLE starts another.
struct Handling {
  size_t depth = 0;  ///< The program's place among the activations.
  std::vector<const program::Handler*> conditions;
  std::vector<const program::Handler*> keys;
  uint32_t abendLabel = 0;
  bool takesAbends = false;
};

struct ShownItem {
  Extent extent;
  const storage::Format* format = nullptr;
};

/// What one call of the decision has done.
struct Traffic {
  std::vector<storage::Bytes> displayed;
  bool lineIsOpen = false;  ///< The last DISPLAY had NO ADVANCING.
  std::vector<ShownItem> shown;
  std::vector<Written> written;
  std::vector<Called> calls;
  std::vector<Answered> answered;
  std::vector<uint32_t> occurrences;  ///< By port.
  std::vector<Arrival> arrivals;
  std::vector<Handling> handling;

  /// Keeps the lists' room for the next run.
  void clear() {
    displayed.clear();
    lineIsOpen = false;
    shown.clear();
    written.clear();
    calls.clear();
    answered.clear();
    occurrences.clear();
    arrivals.clear();
    handling.clear();
  }
};

/// How far the traffic had come.
struct TrafficMark {
  size_t displayed = 0;
  size_t lastLine = 0;  ///< Its size.
  bool lineIsOpen = false;
  size_t shown = 0;
  size_t written = 0;
  size_t calls = 0;
  size_t answered = 0;
  size_t arrivals = 0;
  std::vector<uint32_t> occurrences;
  std::vector<Handling> handling;
};

struct Seam {
  World* world = nullptr;  ///< If null, `staged` stands for it.
  std::shared_ptr<const analysis::Staged> staged;
  JobFiles* job = nullptr;                  ///< If set, it stands for both.
  uint64_t streamed = 0;                    ///< The records that its sequential files have given.
  Store<program::FileId, FileState> files;  ///< Empty until one is used.
  Tables tables;
  /// Those that tables have answered with, and that no port lists.
  std::map<std::tuple<const program::Command*, std::string, int, uint32_t>, program::Status>
      statuses;
  Traffic traffic;
};

}  // namespace cobeq::machine
