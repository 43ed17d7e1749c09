#include "words.hpp"

#include "cobeq/base/text.hpp"
#include "cobeq/versions/pairs.hpp"

namespace cobeq::versions {
namespace {

bool isOfWord(char c) { return isLetter(c) || isDigit(c) || c == '-' || c == '_'; }

/// The word, literal or other character that the text starts with.
std::string_view firstPieceOf(std::string_view text) {
  if (text.front() == '\'' || text.front() == '"')
    return text.substr(0, std::min(text.find(text.front(), 1), text.size() - 1) + 1);
  return text.substr(0,
                     std::max<size_t>(std::ranges::find_if_not(text, isOfWord) - text.begin(), 1));
}

}  // namespace

std::vector<std::string> cobolWordsOf(std::string_view text) {
  std::vector<std::string> words;
  while (!text.empty()) {
    const std::string_view piece = firstPieceOf(text);
    if (isOfWord(piece.front())) words.push_back(upperCase(piece));
    text.remove_prefix(piece.size());
  }
  return words;
}

Renamer::Renamer(std::span<const analysis::Renaming> renamings, size_t side) {
  for (const analysis::Renaming& one : renamings)
    names_.emplace(side == older ? one.from : one.to, side == older ? one.to : one.from);
}

std::string Renamer::operator()(std::string_view text) const {
  if (names_.empty()) return std::string(text);
  std::string renamed;
  while (!text.empty()) {
    const std::string_view piece = firstPieceOf(text);
    const auto found = names_.find(upperCase(piece));
    renamed += found != names_.end() ? found->second : piece;
    text.remove_prefix(piece.size());
  }
  return renamed;
}

}  // namespace cobeq::versions
