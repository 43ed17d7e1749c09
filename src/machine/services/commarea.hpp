// DFHCOMMAREA ends at EIBCALEN. Its binding starts empty and grows as statements reach further, so
// that the usual paths to storage need no test of their own.
#pragma once

#include "run.hpp"

namespace cobeq::machine {

/// At the start of a call.
void limitCommarea(Run& run);
/// Whether the region is the COMMAREA, and has so many bytes. Then its binding has them too.
bool commareaReaches(Run& run, program::RegionId region, int64_t size);
/// The end of a region's record, for a program that gets a part of it by reference.
uint32_t endForCallee(Run& run, program::RegionId region);

/// While it lives, the COMMAREA can be named whole, as a request or an argument may name it.
class WholeCommarea {
 public:
  explicit WholeCommarea(Run& run);
  ~WholeCommarea();
  WholeCommarea(const WholeCommarea&) = delete;
  WholeCommarea& operator=(const WholeCommarea&) = delete;

 private:
  Binding* binding_ = nullptr;
  uint32_t end_ = 0;
};

}  // namespace cobeq::machine
