// The records of one CICS file by their keys, and those that come into being for a key.
#pragma once

#include "tables/answers.hpp"

namespace cobeq::machine {

enum class Seeking : uint8_t { Equal, AtLeast, Above, Below };

class CicsRecords {
 public:
  CicsRecords(Run& run, TableId file)
      : run_(run), id_(file), file_(tableOf(run, file).record), state_(stateOf(run, file)) {}

  /// The nearest record whose key stands so to `key`, which may be the start of one. If there is
  /// none and the run `wants` one, it comes into being: as `wished`, or else as a plain record.
  RowRef find(Seeking seeking, Extent key, bool wants, const Delivery* wished = nullptr);
  /// The record as the program is to get it.
  RowRef read(const RowRef& record, const Delivery* wished);
  void addNeighbours();

 private:
  RowRef nearest(Seeking seeking, ByteView key) const;
  RowRef bear(Seeking seeking, Extent key, const Delivery* wished);
  Datum plainRecord();
  Extent keyIn(const Datum& record) const {
    return {record.extent.address + file_.keyOffset, file_.keyLength};
  }
  /// Gives a record the key that lies one step from its own.
  bool stepKey(const Datum& record, int direction);
  RowRef admit(const Datum& record, bool isUnread);

  Run& run_;
  TableId id_;
  const formats::TableRecord& file_;
  TableState& state_;
};

}  // namespace cobeq::machine
