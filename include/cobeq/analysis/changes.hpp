// What has changed in the source between two versions of a decision.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/inventory.hpp"

namespace cobeq::analysis {

/// One statement, condition, declaration, constant or row of a table that is added, removed or
/// changed. Comments, layout, a paragraph's position and a consistent renaming change none of them.
struct SourceChange {
  enum class Kind : uint8_t { Statement, Condition, Declaration, Constant, Row };
  struct Side {
    std::string text;                        ///< Empty if this version lacks it.
    std::vector<formats::SourceLine> lines;  ///< Likewise.
    RuleId rule;                             ///< The rule that owns a statement or condition.
    /// Those of the statement or condition, or those that name the item or table.
    std::vector<program::InstructionId> instructions;
    ByteRange bytes;  ///< Of a constant or row.
  };

  Kind kind = Kind::Statement;
  std::string subject;  ///< The paragraph, the item, or the table with its row's key.
  Side older;
  Side newer;
};

struct Renaming {
  std::string from;
  std::string to;
};

struct SourceChanges {
  std::vector<SourceChange> changes;  ///< In the order of the source.
  std::vector<Renaming> renamings;    ///< Of items and paragraphs.
};

SourceChanges changesBetween(const Decision& older, const Decision& newer);

}  // namespace cobeq::analysis
