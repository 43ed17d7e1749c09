// The COBOL programs of a kit.
#pragma once

#include <string>
#include <vector>

#include "zos/cases.hpp"

namespace cobeq::harness::zos {

/// The main program of a rehearsal.
inline constexpr const char* launcherName = "CQMAIN";

struct Member {
  std::string name;
  std::string source;
  storage::Dialect dialect;     ///< For its compiler options.
  bool needsCopybooks = false;  ///< It keeps a COPY of one that cobeq did not find.
};

/// The driver, its helper and a paragraph's copy. A rehearsal also has all that z/OS would supply.
std::vector<Member> membersOf(const Bench& bench);

/// A program's words after COPY and REPLACE, without EXEC blocks. For the program of a paragraph,
/// with the entry that performs it.
std::string copyOf(const Bench& bench, program::UnitId unit);

/// The statement that has CQAREA load (`L`) or save (`S`) an area that COBOL calls `name`.
std::string areaCall(char request, const Area& area, const std::string& name);

}  // namespace cobeq::harness::zos
