// Holds the values that files and replies deliver to the configuration's assumptions.
#pragma once

#include <vector>

#include "cobeq/analysis/ports.hpp"
#include "memory.hpp"

namespace cobeq::machine {

struct Run;

class Arriving {
 public:
  explicit Arriving(const analysis::Decision& decision);

  /// The assumption that starts there, if it reads an item that has no value until one arrives.
  const program::Assumption* waitsFor(program::InstructionId start) const;
  const std::vector<Extent>& arrived() const { return arrived_; }
  void reset(const std::vector<Extent>& arrived = {}) { arrived_ = arrived; }
  /// After an instruction, which brought data in if `delivered`. Checks the assumptions that it has
  /// given a new value, and that have all of theirs. The outcome names one that is broken.
  void follow(Run& run, bool delivered);
  /// Likewise for a record that is not read: its fields are put where the program would have them.
  void tryRecord(Run& run, const analysis::Layout& layout, ByteView bytes);

 private:
  struct Reading {
    program::PlaceId place;
    bool isLate = false;         ///< It is neither an input nor a constant.
    bool isOfOneLayout = false;  ///< Only some layouts of a file's records have it.
  };

  void check(Run& run, const std::vector<Extent>& fresh, const analysis::Layout* layout);

  const program::Program& program_;
  std::vector<std::vector<Reading>> readings_;  ///< For each assumption.
  std::vector<Extent> arrived_;
};

}  // namespace cobeq::machine
