// What each instruction reads and writes, to follow a value along the path of one run.
#pragma once

#include <map>
#include <set>
#include <span>
#include <vector>

#include "values/usage.hpp"

namespace cobeq::search {

class DataFlow {
 public:
  explicit DataFlow(const analysis::Decision& decision);

  /// Those that read what the instruction writes, whatever the order in which they run.
  void addReadersOf(program::InstructionId writer, std::set<program::InstructionId>& readers) const;
  /// Those that write what it reads.
  void addWritersOf(program::InstructionId reader, std::set<program::InstructionId>& writers) const;
  /// The last step before `step` that writes what the instruction at `step` reads, if any does.
  std::optional<size_t> lastWriter(std::span<const program::InstructionId> path, size_t step) const;
  /// All that the value which the instruction at `step` reads has come from on this path.
  std::vector<Span> sourcesOf(std::span<const program::InstructionId> path, size_t step) const;
  /// Whether what the instruction at `step` writes is no output, and the rest of the path does not
  /// read it. A fault there has then rejoined the original at once.
  bool isDead(std::span<const program::InstructionId> path, size_t step) const;

 private:
  using Uses = std::map<program::RegionId, std::vector<std::pair<Span, program::InstructionId>>>;

  struct Footprint {
    std::vector<Span> reads;
    std::vector<Span> writes;
    std::vector<Span> overwrites;
    uint64_t readMarks = 0;  ///< Spans that overlap have a mark in common.
    uint64_t writeMarks = 0;
    bool isPrivate = false;  ///< It only writes items that no output or other program can see.
  };

  static void addUsers(const Uses& uses, const std::vector<Span>& spans,
                       std::set<program::InstructionId>& users);

  Store<program::InstructionId, Footprint> footprints_;
  Uses reads_;
  Uses writes_;
};

}  // namespace cobeq::search
