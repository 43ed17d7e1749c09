// The source's comments, as words to quote.
#include <algorithm>

#include "cobeq/analysis/steps.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/source/sources.hpp"

namespace cobeq::analysis {
namespace {

constexpr size_t indicatorColumn = 6;
constexpr size_t endOfCode = 72;
constexpr size_t endOfCard = 80;

/// Nothing for a line of code. A blank line is an empty comment.
std::optional<std::string_view> commentIn(std::string_view line) {
  if (trim(line).starts_with("*>")) return trim(line).substr(2);
  if (line.size() > endOfCode && line.size() <= endOfCard &&
      trim(line.substr(endOfCode)).find(' ') == std::string_view::npos &&
      (line.size() == endOfCard || line[endOfCode - 1] == ' '))
    line = line.substr(0, endOfCode);
  const std::string_view rest = line.substr(std::min(line.size(), indicatorColumn));
  if (rest.starts_with('*') || rest.starts_with('/')) return rest.substr(1);
  return trim(rest).empty() ? std::optional(std::string_view()) : std::nullopt;
}

/// Empty for a ruler, and for a line that reads as a statement about the program's items.
std::string wordsIn(const program::Program& program, std::string_view comment) {
  constexpr std::string_view ornaments = "*=-<>^#_~|+/ \t";
  comment.remove_prefix(std::min(comment.size(), comment.find_first_not_of(ornaments)));
  const std::vector<std::string> words =
      splitWords(comment.substr(0, comment.find_last_not_of(ornaments) + 1));
  const auto isItem = [&](std::string word) {
    if (word.ends_with('.')) word.pop_back();
    return word.find('-') != std::string::npos && program.itemsByName.contains(upperCase(word));
  };
  if (words.empty() || std::ranges::none_of(comment, isLetter)) return {};
  const std::string first = upperCase(words.front());
  const bool isCode =
      first.starts_with("END-") || (words.size() == 1 && isOneOf(first, "ELSE EXIT. GOBACK.")) ||
      (words.size() <= 4 && isOneOf(first, "PERFORM THRU GO") &&
       words.back().find('-') != std::string::npos) ||
      ((isItem(first) ||
        isOneOf(first, "MOVE COMPUTE ADD SUBTRACT IF DISPLAY SET TO WHEN INITIALIZE")) &&
       std::ranges::any_of(words, isItem));
  return isCode ? "" : join(words, " ");
}

}  // namespace

std::vector<std::string> commentsAbove(const program::Program& program, source::Location location) {
  constexpr size_t mostLines = 30;
  std::vector<std::string> comments(1);
  for (size_t count = 0; count < mostLines && location.line > 1; ++count) {
    --location.line;
    const std::string line = program.sources->lineText(location);
    const std::optional<std::string_view> comment = commentIn(line);
    if (!comment) break;
    if (const std::string words = wordsIn(program, *comment); !words.empty()) {
      if (!comments.back().starts_with(words))
        comments.back() = comments.back().empty() ? words : words + " " + comments.back();
    } else if (!comments.back().empty()) {
      comments.emplace_back();
    }
  }
  std::erase(comments, "");
  std::ranges::reverse(comments);
  return comments;
}

}  // namespace cobeq::analysis
