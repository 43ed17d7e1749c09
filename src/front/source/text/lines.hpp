// The reference format: which part of which line is program text.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "copy/reading.hpp"
#include "text/directives.hpp"

namespace cobeq::source {

inline constexpr size_t areaAColumn = 8;
inline constexpr size_t areaBColumn = 12;
inline constexpr size_t lastColumn = 72;

/// The parts of a line without tabs.
struct Areas {
  char indicator = ' ';
  std::string_view text;
  std::string_view beyond;     ///< Past the right margin.
  std::string_view directive;  ///< From its `>>` or `$`, if the line is one.
  /// What follows CBL or PROCESS, if the line starts so.
  std::optional<std::string_view> options;
};

Areas areasOf(std::string_view line, Format format, bool optionsAllowed);

/// Whether the text starts with PROGRAM-ID or the header of an IDENTIFICATION DIVISION.
bool startsProgram(std::string_view text);

/// The format in which a program's file starts: `assumed`, unless it can only be free.
Format startingFormat(const File& file, Format assumed, uint32_t tabWidth);

struct Line {
  std::string text;
  Location location;  ///< Of the first character of `text`.
  Format format = Format::Fixed;
};

/// The lines of one file that hold program text. It carries out the directives between them.
class LineReader {
 public:
  LineReader(Reading& reading, Location start, Format format);

  std::optional<Line> next();
  /// Whether the next line has a hyphen in its indicator area.
  bool continuationFollows();

 private:
  std::string_view physicalLine(size_t number);
  bool holdsProgramText(const Areas& areas, Location location);
  void reportIndicator(const Areas& areas, Location location);
  void checkMargin(const Areas& areas, Location location);

  Reading& reading_;
  const File& file_;
  Location start_;
  Format format_;
  uint32_t tabWidth_;
  size_t number_ = 0;
  std::string expanded_;
  Conditionals conditionals_;
  bool warnedOfIndicator_ = false;
  bool warnedOfMargin_ = false;
};

}  // namespace cobeq::source
