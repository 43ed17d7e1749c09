#include "cobeq/base/diagnostic.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cobeq {
namespace {

std::string describe(const Position& position) {
  std::string text = position.file.empty() ? "cobeq" : position.file;
  if (position.line != 0) text += fmt::format(":{}", position.line);
  if (position.line != 0 && position.column != 0) text += fmt::format(":{}", position.column);
  return text;
}

/// The part of the line around the column, with a caret under it.
std::string excerpt(const Diagnostic& diagnostic) {
  constexpr size_t width = 160;
  const size_t column = diagnostic.position.column;
  const size_t skipped =
      std::min(column > width ? column - width / 2 : 0, diagnostic.sourceLine.size());
  std::string line = diagnostic.sourceLine.substr(skipped, width);
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  line.erase(line.find_last_not_of(' ') + 1);
  std::string text = fmt::format("  | {}\n", line);
  if (column != 0) text += fmt::format("  | {:>{}}\n", '^', std::min(column - skipped, width));
  return text;
}

}  // namespace

bool hasErrors(const Diagnostics& diagnostics) {
  return std::ranges::any_of(diagnostics,
                             [](const Diagnostic& one) { return one.severity == Severity::Error; });
}

std::string render(const Diagnostic& diagnostic) {
  std::string text =
      fmt::format("{}: {}: {}\n", describe(diagnostic.position),
                  diagnostic.severity == Severity::Error ? "error" : "warning", diagnostic.message);
  if (!diagnostic.sourceLine.empty()) text += excerpt(diagnostic);
  for (const Position& copy : diagnostic.copiedBy) {
    text += fmt::format("  brought in by the COPY at {}\n", describe(copy));
  }
  if (!diagnostic.advice.empty()) text += fmt::format("  help: {}\n", diagnostic.advice);
  return text;
}

InputError::InputError(Diagnostics diagnostics) : diagnostics_(std::move(diagnostics)) {
  for (const Diagnostic& diagnostic : diagnostics_) text_ += render(diagnostic);
}

InputError::InputError(Position position, std::string message, std::string advice)
    : InputError(Diagnostics{
          {Severity::Error, std::move(position), std::move(message), std::move(advice)}}) {}

}  // namespace cobeq
