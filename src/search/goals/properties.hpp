// The configuration's properties: how near a run comes to breaking one, and what became of each.
#pragma once

#include <optional>
#include <vector>

#include "cobeq/formats/configuration.hpp"
#include "execute/trace.hpp"

namespace cobeq::search {

/// Two kinds of request, of which each first needs its second.
struct Pair {
  std::string text;
  Store<analysis::PortId, bool> isFirst;
  Store<analysis::PortId, bool> isSecond;
};

/// Throws an InputError for a name that no request of the decision has.
std::vector<Pair> pairsOf(const analysis::Decision& decision,
                          const formats::DecisionConfiguration& configuration);

/// A request of a run, and whether it succeeded.
struct Exchange {
  program::RequestId request;
  bool succeeded = false;
  uint64_t subject = 0;  ///< A hash of its RESOURCE.
};

/// The first request of a run that nothing balances.
std::optional<program::RequestId> unbalanced(const analysis::Decision& decision, const Pair& pair,
                                             const std::vector<Exchange>& exchanges);

/// That the condition holds at each exit of each call. The proof has its proviso, and no reason.
std::optional<prove::Proof> proveAtExit(const analysis::Decision& decision,
                                        const program::Assumption& property, uint32_t effort);

}  // namespace cobeq::search
