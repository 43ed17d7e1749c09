// The far side of the seam: where a run's records and replies come from.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/machine/machine.hpp"

namespace cobeq::machine {

/// Bytes in `spareRegion`.
struct Held {
  uint32_t offset = 0;
  uint32_t size = 0;
  std::optional<uint32_t> layout;
  uint64_t number = 0;  ///< Of a record of a relative file.
};

struct Stock {
  /// The machine puts those of a keyed file in order, and drops any that repeats a unique key.
  std::vector<Held> records;
  Tracked count;  ///< Their number, with its term.
};

struct Offer {
  Held record;
  Tracked hasKey;  ///< If true, the machine gives the record the key that was asked for.
};

struct Delivery {
  uint32_t member = 0;  ///< In the port's `receives`.
  uint32_t offset = 0;
  Held bytes;
  Tracked isNull = 0;  ///< Of a field of a control block: the reply leaves it out after all.
};

/// Of a request that has a measured parameter.
struct Room {
  Tracked size;
  const program::Status* whenCut = nullptr;  ///< What longer data is answered with.
};

struct Response {
  const program::Status* status = nullptr;  ///< Outlives the run.
  /// If symbolic: the index of `status` among the port's, from which the status fields get terms.
  Tracked choice;
  /// Unless the status has data, all but the fields of control blocks are ignored.
  std::vector<Delivery> deliveries;
  std::optional<Tracked> length;  ///< Of the data before it was cut, if the reply says.
};

class World {
 public:
  virtual ~World() = default;
  /// Asked once in a run, when a file that `given` has is first opened or used, or at the end.
  virtual Stock stock(Machine& machine, program::FileId file) = 0;
  /// Asked when a key finds no record, and a record with that key could have been there from the
  /// start without changing the run so far. The machine takes it as if it had, or declines it if
  /// its other keys forbid that.
  virtual std::optional<Offer> offer(Machine& /*machine*/, program::FileId /*file*/) { return {}; }
  /// The size of the record that is held at `offset`, with its term, if the size is an input.
  virtual std::optional<Tracked> lengthOf(uint32_t /*offset*/) { return {}; }
  /// `occurrence` counts the port's requests from 0. `sent` has an entry for each parameter.
  virtual Response respond(Machine& machine, program::RequestId request, uint32_t occurrence,
                           std::span<const Held> sent, const Room& room) = 0;
  /// Is told what the tables have made of a response, which they take for a wish.
  virtual void answered(program::RequestId /*request*/, uint32_t /*occurrence*/,
                        const Response& /*response*/) {}
  /// The rows of a table that is pinned to real data; else null.
  virtual const std::vector<analysis::Row>* extractOf(analysis::TableId /*table*/) {
    return nullptr;
  }
  /// A value in the column's format, for a row of which the run wants nothing in particular.
  virtual Held plainCell(Machine& machine, analysis::TableId table, uint32_t column,
                         uint32_t row) = 0;
  /// It has no value that is invalid for what its column stands for.
  virtual bool isValid(analysis::TableId /*table*/, const analysis::Row& /*row*/) { return true; }
};

/// Bytes from the World that reached the program's storage.
struct Arrival {
  uint64_t step = 0;    ///< The place of the request in the run's path.
  uint32_t offset = 0;  ///< As in its Held.
};

}  // namespace cobeq::machine
