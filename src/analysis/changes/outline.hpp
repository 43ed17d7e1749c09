// A decision's outline, with the place in the program of each of its lines.
#pragma once

#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/formats/outline.hpp"

namespace cobeq::analysis::outlining {

struct LineOrigin {
  std::vector<source::Location> lines;
  program::StatementId statement;
  program::ArmId arm;     ///< The one that it opens.
  bool isPhrase = false;  ///< An ELSE, a WHEN or a phrase, and not the head of its statement.
  program::InstructionId instruction;  ///< Of a line that is no statement.
  program::ItemId item;                ///< What it declares, or the table of its row.
  ByteRange bytes;
};

struct PlacedOutline {
  formats::Outline parts;
  std::vector<std::vector<LineOrigin>> origins;  ///< For each line of each part, or empty.

  void addLine(size_t depth, const std::string& text, LineOrigin origin) {
    parts.back().lines.push_back(std::string(depth, ' ') + text);
    origins.back().push_back(std::move(origin));
  }
  void addPart(formats::OutlinePart part) {
    parts.push_back(std::move(part));
    origins.emplace_back();
  }
};

PlacedOutline placedOutlineOf(const Decision& decision);

/// The bytes of the item's outermost table, or else its own.
ByteRange spanOf(const program::Program& program, program::ItemId item);
bool shareBytes(ByteRange a, ByteRange b);

}  // namespace cobeq::analysis::outlining
