#include "text/lines.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "text/characters.hpp"

namespace cobeq::source {
namespace {

constexpr size_t sequenceWidth = 6;
constexpr size_t identificationWidth = 8;
constexpr uint32_t narrowTab = 4;

std::optional<std::string_view> optionsIn(std::string_view text) {
  if (!isOneOf(takeWord(text), "CBL PROCESS") || !text.starts_with(' ')) return std::nullopt;
  return text;
}

bool isDirective(std::string_view text) {
  if (text.starts_with(">>")) return true;
  return text.starts_with('$') && isOneOf(takeWord(text), "$SET $IF $ELSE $END");
}

bool isComment(const Areas& areas) {
  const std::string_view text = skipSpaces(areas.text);
  return areas.indicator == '*' || areas.indicator == '/' || text.empty() || text.starts_with("*>");
}

/// Panvalet and Librarian take what follows the member's name for a comment.
std::string withoutIncludeComment(std::string_view text) {
  size_t end = 0;
  for (int word = 0; word < 2 && end != std::string_view::npos; ++word) {
    const size_t start = text.find_first_not_of(' ', end);
    if (start == std::string_view::npos) return std::string(text);
    end = text.find(' ', start);
    const std::string_view first = text.substr(start, end - start);
    const bool mayInclude = first.starts_with("++") || first.starts_with('-');
    if (word == 0 && !(mayInclude && isOneOf(upperCase(first), "++INCLUDE -INC"))) {
      return std::string(text);
    }
  }
  return std::string(text.substr(0, end));
}

bool isDebugging(const Areas& areas) { return areas.indicator == 'D' || areas.indicator == 'd'; }

/// Where tabs of the usual width push a word of the file across column 72, and narrow ones let all
/// its lines fit, the file was written with those.
uint32_t tabWidthOf(const File& file, uint32_t given) {
  if (given != ReadOptions().tabWidth) return given;
  bool cutsWord = false;
  for (size_t number = 1; number <= file.lineCount(); ++number) {
    const std::string_view line = file.line(number).substr(0, limits::lineBytes);
    if (line.find('\t') == std::string_view::npos) continue;
    const std::string usualLine = expandTabs(line, given);
    const std::string narrowLine = expandTabs(line, narrowTab);
    const Areas usual = areasOf(usualLine, Format::Fixed, false);
    const Areas narrow = areasOf(narrowLine, Format::Fixed, false);
    if (usual.indicator != narrow.indicator) return given;
    if (isComment(usual)) continue;
    const bool losesText = !narrowLine.starts_with(usualLine.substr(0, sequenceWidth));
    if (losesText || !trim(narrow.beyond).empty()) return given;
    cutsWord =
        cutsWord || (!usual.beyond.empty() && usual.beyond[0] != ' ' &&
                     !usual.text.ends_with(' ') && usual.text.find("*>") == std::string::npos);
  }
  return cutsWord ? narrowTab : given;
}

}  // namespace

bool startsProgram(std::string_view text) {
  const std::string word = takeWord(text);
  return word == "PROGRAM-ID" ||
         (isOneOf(word, "ID IDENTIFICATION") && takeWord(text) == "DIVISION");
}

Areas areasOf(std::string_view line, Format format, bool optionsAllowed) {
  Areas areas;
  std::string_view whole = line;
  std::string_view fromIndicator = line;
  if (format == Format::Free) {
    areas.text = line;
  } else {
    if (format == Format::Fixed) {
      whole = line.substr(0, offsetAfter(line, lastColumn));
      areas.beyond = line.substr(whole.size());
    }
    fromIndicator = whole.substr(offsetAfter(whole, sequenceWidth));
    if (!fromIndicator.empty()) {
      areas.indicator = fromIndicator[0];
      areas.text = fromIndicator.substr(characterSize(fromIndicator, 0));
    }
  }
  for (const std::string_view start : {skipSpaces(fromIndicator), skipSpaces(whole)}) {
    if (optionsAllowed && !areas.options) areas.options = optionsIn(start);
    // Left of column 7, anything but a change of format is the sequence area's own business.
    const bool inSequenceArea = start.size() > fromIndicator.size();
    if (isDirective(start) && (!inSequenceArea || formatSetBy(start))) areas.directive = start;
  }
  std::string_view rest = areas.directive.substr(std::min<size_t>(2, areas.directive.size()));
  if (takeWord(rest) == "D") return {'D', rest};
  return areas;
}

Format startingFormat(const File& file, Format assumed, uint32_t tabWidth) {
  for (size_t number = 1; number <= file.lineCount(); ++number) {
    const std::string line = expandTabs(file.line(number).substr(0, limits::lineBytes), tabWidth);
    const std::string_view text = skipSpaces(line);
    if (startsProgram(text)) {
      return line.size() - text.size() + 1 < areaAColumn ? Format::Free : assumed;
    }
    if (text.starts_with("*>")) continue;
    const Areas areas = areasOf(line, assumed, true);
    if (!areas.options && (!areas.directive.empty() || !isComment(areas))) break;
  }
  return assumed;
}

LineReader::LineReader(Reading& reading, Location start, Format format)
    : reading_(reading),
      file_(reading.sources.fileOf(start)),
      start_(start),
      format_(format),
      tabWidth_(reading.sources.options().tabWidth) {
  if (format != Format::Fixed || tabWidthOf(file_, tabWidth_) == tabWidth_) return;
  tabWidth_ = narrowTab;
  start.line = 1;
  reading_.warn(start, "the file fits in 72 columns only with tabs of width 4, so it is read so",
                "give --tab-width 4 if that is right, or replace the tabs by spaces");
}

std::string_view LineReader::physicalLine(size_t number) {
  const std::string_view line = file_.line(number);
  Location location = start_;
  location.line = number;
  if (line.size() > limits::lineBytes) {
    reading_.refuse(location, fmt::format("the line is longer than {} bytes", limits::lineBytes),
                    "break it, or give --encoding if the file's line ends were not recognised");
  }
  const bool hasTabs = line.find('\t') != std::string_view::npos;
  if (hasTabs)
    expanded_ = expandTabs(line, tabWidth_, format_ == Format::Free ? 0 : areaAColumn - 1);
  reading_.spend(sizeof(Token) / 2 + (hasTabs ? expanded_.size() : line.size() / 4), location);
  return hasTabs ? expanded_ : line;
}

void LineReader::reportIndicator(const Areas& areas, Location location) {
  location.column = areaAColumn - 1;
  const std::string shifted = areas.indicator + std::string(areas.text);
  std::string_view text = shifted;
  // A statement that starts one column early must not vanish as a comment.
  const bool isStatement = isOneOf(
      takeWord(text),
      "ACCEPT ADD AND CALL CLOSE COMPUTE COPY ELSE END-IF EVALUATE EXEC EXIT GO GOBACK IF "
      "INITIALIZE INSPECT MOVE MULTIPLY OPEN OR PERFORM READ REWRITE SEARCH SET STOP STRING "
      "SUBTRACT UNSTRING WHEN WRITE");
  if (isStatement || isDigit(areas.indicator)) {
    reading_.error(location, "program text starts in column 7, which is the indicator area",
                   "start it in column 8 or later, or give --source-format or --tab-width");
  } else if (!warnedOfIndicator_) {
    warnedOfIndicator_ = true;
    reading_.warn(
        location, "column 7 holds no known indicator; such lines of this file are read as comments",
        "if the line is part of the program, put a space there, or give --source-format free");
  }
}

void LineReader::checkMargin(const Areas& areas, Location location) {
  const std::string_view beyond = trimTrailingSpaces(areas.beyond);
  if (warnedOfMargin_ || beyond.empty() || areas.text.find("*>") != std::string_view::npos) return;
  // A tag in columns 73 to 80 is usual, but not on a line that tabs have pushed to the right.
  const bool cutsWord = beyond[0] != ' ' && !areas.text.ends_with(' ');
  const bool hasTabs = file_.line(number_).find('\t') != std::string_view::npos;
  if (!hasTabs && !(cutsWord && beyond.size() > identificationWidth)) return;
  warnedOfMargin_ = true;
  location.column = lastColumn + 1;
  reading_.warn(location, "text runs on past column 72, where it is ignored",
                hasTabs ? "if it is part of the program, give a smaller --tab-width"
                        : "if it is part of the program, give --source-format variable");
}

bool LineReader::holdsProgramText(const Areas& areas, Location location) {
  if (!areas.directive.empty()) {
    const std::optional<Format> format = formatSetBy(areas.directive);
    if (!format) conditionals_.read(reading_, areas.directive, location);
    if (format && !conditionals_.skipping()) format_ = *format;
    return false;
  }
  if (conditionals_.skipping()) return false;
  if (areas.options) {
    readCompilerOptions(reading_, *areas.options, location);
    return false;
  }
  if (isComment(areas) || (isDebugging(areas) && !reading_.debuggingMode)) return false;
  if (areas.indicator == '-') return true;
  if (areas.indicator != ' ' && !isDebugging(areas)) {
    reportIndicator(areas, location);
    return false;
  }
  return !isListingControl(areas.text);
}

std::optional<Line> LineReader::next() {
  while (number_ < file_.lineCount()) {
    const std::string_view line = physicalLine(++number_);
    Location location = start_;
    location.line = number_;
    if (reading_.betweenPrograms && line.starts_with("*>")) continue;
    if (format_ != Format::Free && line.starts_with("-INC ")) {
      location.column = 1;
      return Line{withoutIncludeComment(line.substr(0, lastColumn)), location, format_};
    }
    const Areas areas = areasOf(line, format_, reading_.betweenPrograms);
    if (!holdsProgramText(areas, location)) continue;
    checkMargin(areas, location);
    location.column = 1 + characterCount(line.substr(0, areas.text.data() - line.data()));
    return Line{withoutIncludeComment(areas.text), location, format_};
  }
  conditionals_.finish(reading_);
  return std::nullopt;
}

bool LineReader::continuationFollows() {
  if (format_ == Format::Free) return false;
  for (size_t number = number_ + 1; number <= file_.lineCount(); ++number) {
    const Areas areas = areasOf(physicalLine(number), format_, false);
    if (!areas.directive.empty()) return false;
    if (isComment(areas)) continue;
    if (areas.indicator == '-') return true;
    if (areas.indicator == ' ' || (isDebugging(areas) && reading_.debuggingMode)) return false;
  }
  return false;
}

}  // namespace cobeq::source
