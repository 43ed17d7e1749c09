// What has changed in the source between two versions of a decision.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/outline.hpp"

namespace cobeq::analysis {

/// One statement, condition, declaration, constant or row of a table that is added, removed or
/// changed. Comments, layout, a paragraph's position and a consistent renaming change none of them.
struct SourceChange {
  enum class Kind : uint8_t { Statement, Condition, Declaration, Constant, Row };
  struct Side {
    std::string text;  ///< Empty if this version lacks it. A constant's is its VALUE.
    std::vector<formats::SourceLine> lines;  ///< Likewise.
    RuleId rule;                             ///< The rule that owns a statement or condition.
    /// Those of the statement or condition, or those that name the item or table.
    std::vector<program::InstructionId> instructions;
    ByteRange bytes;      ///< Of a declaration, constant or row.
    std::string subject;  ///< In this version's names.
    std::string table;    ///< Of a row,
    uint32_t row = 0;     ///< and its number from 1, through all the rows of any outer table.
  };

  Kind kind = Kind::Statement;
  std::string subject;  ///< The paragraph, the item, or the table with its row's key.
  Side older;
  Side newer;
  bool isMoved = false;  ///< It says the same, in another place or under another condition.
};

struct Renaming {
  std::string from;
  std::string to;

  bool operator==(const Renaming&) const = default;
};

struct SourceChanges {
  std::vector<SourceChange> changes;  ///< In the order of the source.
  std::vector<Renaming> renamings;    ///< Of programs, items and paragraphs.
};

SourceChanges changesBetween(const Decision& older, const Decision& newer);

formats::Outline outlineOf(const Decision& decision);
/// Where the old source is gone. Each `older` side has only its text and its subject.
SourceChanges changesSince(const formats::Outline& older, const Decision& newer);

}  // namespace cobeq::analysis
