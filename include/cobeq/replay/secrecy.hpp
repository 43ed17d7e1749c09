// The fields whose production values are never shown, listed or kept.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "cobeq/program/program.hpp"
#include "cobeq/suite/parallel_run.hpp"

namespace cobeq::replay {

/// A name stands for every field of that name, whatever its qualifiers, subscripts and letter case.
class Secrecy {
 public:
  void add(std::string_view name);
  /// Adds the items of that name, and all that share a byte with one. False if there is none.
  bool addItems(const program::Program& program, std::string_view name);

  bool isEmpty() const { return names_.empty(); }
  /// `field` may be a path, such as `$written.FEE-FILE[0].FEE-ACCT-NO`.
  bool covers(std::string_view field) const;

  /// `given` without the covered members, at any depth.
  suite::Object without(suite::Object given) const;
  /// With `***` for covered values, for their copies, and for free text, which may quote one.
  suite::GroupExample redacted(suite::GroupExample example, std::string_view field) const;

 private:
  std::set<std::string> names_;
};

}  // namespace cobeq::replay
