// The user's source as cobeq expanded it, for probes and for text that cobc cannot take.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/front/syntax/tree.hpp"
#include "gnucobol/compile/listing.hpp"

namespace cobeq::harness::gnucobol {

struct Insertion {
  /// The order among those at one token.
  enum class Side : uint8_t {
    Closing,  ///< It belongs with what comes before.
    Period,
    Opening,  ///< It belongs with the token.
  };
  uint32_t token = 0;  ///< It goes just before this one.
  Side side = Side::Opening;
  std::string text;
};

/// On one line, as cobc must be given them.
std::string spelled(std::span<const source::Token> tokens);

/// The statements of `file` that no fixture can get past: the model cannot execute them, or no
/// path of the decision leads to them.
std::vector<program::TokenRange> unusedStatements(const analysis::Decision& decision,
                                                  const syntax::SourceFile& file);

/// With the periods that the source leaves out. Each of `stubbed` ends a fixture that reaches it.
Listing expandedListing(const source::Sources& sources, const syntax::SourceFile& file,
                        std::vector<Insertion> insertions,
                        std::span<const program::TokenRange> stubbed);

}  // namespace cobeq::harness::gnucobol
