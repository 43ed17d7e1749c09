// One of the two versions, with what is known of all its runs so far.
#pragma once

#include <set>

#include "cobeq/core/code.hpp"
#include "graph/graph.hpp"
#include "versions/reasoner.hpp"
#include "versions/signature.hpp"

namespace cobeq::prove::versions {

/// Each file, the display and the services together are a *channel*: a register that has a digest
/// of all that has been sent there. A reply is an unknown function of that digest, so two versions
/// get the same replies for as long as they ask the same.
class Channels {
 public:
  Channels(const analysis::Decision& older, const analysis::Decision& newer);

  struct Channel {
    std::string key;      ///< Of the output that it is; empty if it is none.
    size_t requests = 0;  ///< The register that replies depend on.
    size_t contents = 0;  ///< Another one if they do not depend on the records that are written.
  };

  size_t registers() const { return registers_; }
  const std::map<std::string, Channel>& all() const { return all_; }
  /// Those of an Effect or a Call.
  std::vector<const Channel*> of(const program::Program& program,
                                 const program::Operation& operation) const;

 private:
  std::map<std::string, Channel> all_;
  size_t registers_ = raisedRegister + 1;
};

/// The runs that have ended early. A run goes on in the formulas all the same, so only its first
/// ending counts.
struct Endings {
  FormulaId hasAbended = Formulas::never;
  FormulaId code = Formulas::never;
  std::vector<FormulaId> registers;  ///< As they were then. Empty until there is an abend.
  /// Where the new version may have no defined result.
  std::vector<std::pair<FormulaId, program::InstructionId>> undefined;
};

/// What the old version has shown of the numbers in records and replies.
struct Trust {
  std::set<FormulaId> invalid;  ///< Each says that a field of a file's only layout is invalid.
  std::set<FormulaId> tested;   ///< The truths of its NUMERIC tests.
};

struct Common {
  Reasoner reasoner;
  Channels channels;
  Trust trust;
  Bytes clock;
};

struct Side {
  /// Throws Stuck if the program cannot be unfolded.
  Side(Common& common, Version version, const analysis::Decision& decision);

  Common& common;
  Reasoner& r;
  const Version version;
  const analysis::Decision& decision;
  const program::Program& program;
  Layout layout;
  Graph graph;
  Endings endings;
  FormulaId commareaLength;              ///< EIBCALEN, if it is an input.
  std::map<uint32_t, Numeral> numberAt;  ///< By the address at which it was read or stored.

  [[noreturn]] void stick(Obstacle::Kind kind, program::InstructionId at = {}) const {
    throw Stuck{{kind, version, at}};
  }
  const program::Unit& unitOf(ActivationId id) const {
    return program.units[graph.activations[id].unit];
  }
  const std::optional<core::Code>& codeOf(const program::Unit& unit, program::InstructionId id);
  const std::optional<core::Code>& codeOf(const program::Unit& unit, program::PlaceId id);
  const Signature& signatureAt(program::InstructionId id);
  /// The region's first bytes. One that nothing has set is unknown.
  Bytes firstBytesOf(program::RegionId id) const;

  /// In each run on the reasoner's way that has not ended. False if that is not proved.
  bool holds(FormulaId truth, Stake stake = Stake::Shortcut) const {
    return r.holds(truth, endings.hasAbended, stake);
  }
  /// Of the runs on the state's way in which `truth` holds.
  void abend(const State& state, FormulaId truth, FormulaId code);
  void leaveUndefined(const State& state, FormulaId truth, program::InstructionId at);

 private:
  std::map<program::InstructionId, std::optional<core::Code>> codes_;
  std::map<program::PlaceId, std::optional<core::Code>> places_;
  std::map<program::InstructionId, Signature> signatures_;
};

}  // namespace cobeq::prove::versions
