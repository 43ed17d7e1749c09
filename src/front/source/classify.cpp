// Tells programs from copybooks, JCL and other files by what they hold.
#include "cobeq/front/source/reader.hpp"
#include "text/characters.hpp"
#include "text/lines.hpp"

namespace cobeq::source {
namespace {

/// A program may have stray lines above its header; a manual or listing that quotes one has more.
constexpr size_t mostStrayLines = 20;
constexpr size_t linesExamined = 200;

bool mayPrecedeProgram(std::string_view text) {
  return skipSpaces(text).starts_with('*') || isListingControl(text) ||
         text.find("==") != std::string_view::npos || isOneOf(takeWord(text), "COPY REPLACE");
}

bool looksLikeCobol(std::string_view text) {
  const std::string word = takeWord(text);
  if (!word.empty() && word.size() <= 2 && allDigits(word)) {
    const std::string name = takeWord(text);
    return std::ranges::any_of(name, isLetter) || text.starts_with(':') || text.starts_with('(');
  }
  return isOneOf(word,
                 "ADD CALL COMPUTE COPY DISPLAY EVALUATE EXEC FD IF INITIALIZE MOVE PERFORM READ "
                 "REPLACE SD SELECT SET SOURCE-COMPUTER SPECIAL-NAMES STRING SUBTRACT WRITE");
}

}  // namespace

Content classify(const File& file, const ReadOptions& options) {
  Format format = startingFormat(file, options.format, options.tabWidth);
  size_t strayLines = 0;
  size_t cobolLines = 0;
  bool startsAsCobol = false;
  for (size_t number = 1; number <= file.lineCount() && strayLines < linesExamined; ++number) {
    const std::string line =
        expandTabs(file.line(number).substr(0, limits::lineBytes), options.tabWidth);
    if (strayLines == 0 && line.starts_with("//")) return Content::Jcl;
    if (line.starts_with("```")) return Content::Other;
    const Areas areas = areasOf(line, format, true);
    if (!areas.directive.empty()) format = formatSetBy(areas.directive).value_or(format);
    if (areas.options || !areas.directive.empty() || skipSpaces(line).starts_with("*>")) continue;
    if (areas.indicator == '*' || areas.indicator == '/' || skipSpaces(areas.text).empty())
      continue;
    if (startsProgram(areas.text) || startsProgram(line)) {
      return strayLines <= mostStrayLines ? Content::Program : Content::Other;
    }
    if (strayLines == 0 && line.find('\0') != std::string::npos) return Content::Other;
    if ((areas.indicator == ' ' && looksLikeCobol(areas.text)) || looksLikeCobol(line)) {
      ++cobolLines;
      startsAsCobol = startsAsCobol || strayLines == 0;
    }
    if (!mayPrecedeProgram(areas.text)) ++strayLines;
  }
  return startsAsCobol || cobolLines * 5 > strayLines ? Content::Copybook : Content::Other;
}

Content classify(const std::filesystem::path& path, const ReadOptions& options) {
  Sources sources(options);
  try {
    return classify(sources.fileOf(sources.open(path)), options);
  } catch (const InputError&) {
    return Content::Other;
  }
}

}  // namespace cobeq::source
