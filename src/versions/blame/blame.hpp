// Which changes of the source a difference is due to.
#pragma once

#include <map>
#include <set>

#include "blame/track.hpp"
#include "blame/undo.hpp"

namespace cobeq::versions {

struct Blame {
  std::map<uint32_t, std::set<std::string>> outputsOfChange;
  /// The statements that have given the differing outputs their values.
  Both<std::set<program::StatementId>> setters;
  uint64_t work = 0;
};

/// Serves one thread.
class Blamer {
 public:
  Blamer(JointRunner& runner, const Signatures& signatures)
      : runner_(runner), signatures_(signatures), undoer_(runner.stage()) {}

  /// Follows each differing output back through both runs, along the values that differ and the
  /// tests that went different ways. A change on the way is blamed if the runs still agreed before
  /// it, or if taking it back alters the answer.
  Blame blameOf(const formats::Object& given, const Parting& parting);
  /// Whether taking back the change alters the new version's answer.
  bool mattersFor(uint32_t change, const formats::Object& given);

 private:
  JointRunner& runner_;
  const Signatures& signatures_;
  Undoer undoer_;
};

}  // namespace cobeq::versions
