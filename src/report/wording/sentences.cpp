// What conditions and actions share: names, values and asides.
#include "cobeq/report/sentences.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "wording/pieces.hpp"
#include "wording/plain_words.hpp"

namespace cobeq::report {
namespace {

std::string_view operandWord(std::string_view token) {
  static const std::map<std::string_view, std::string_view> words{
      {"ZERO", "zero"},
      {"ZEROS", "zero"},
      {"ZEROES", "zero"},
      {"SPACE", "blank"},
      {"SPACES", "blank"},
      {"LOW-VALUE", "binary zeros"},
      {"LOW-VALUES", "binary zeros"},
      {"HIGH-VALUE", "the highest value"},
      {"HIGH-VALUES", "the highest value"},
      {"ALL", "all"},
      {"OF", "of"},
      {"IN", "of"},
      {"LENGTH", "length"},
      {"FUNCTION", "the function"}};
  const auto found = words.find(token);
  return found == words.end() ? token : found->second;
}

}  // namespace

std::vector<std::string> piecesOf(std::string_view cobol) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  for (const std::string_view token : tokensOf(cobol)) {
    depth += token == "(" ? 1 : token == ")" ? -1 : 0;
    if (token != " " || depth > 0) {
      pieces.back() += token;
    } else if (!pieces.back().empty()) {
      pieces.emplace_back();
    }
  }
  if (pieces.back().empty()) pieces.pop_back();
  return pieces;
}

std::vector<Pieces> splitAt(Pieces pieces, std::string_view word) {
  std::vector<Pieces> runs;
  for (auto at = std::ranges::find(pieces, word); at != pieces.end();
       at = std::ranges::find(pieces, word)) {
    runs.emplace_back(pieces.begin(), at);
    pieces = Pieces(at + 1, pieces.end());
  }
  runs.push_back(pieces);
  return runs;
}

std::string enumerated(std::span<const std::string> items, std::string_view word) {
  if (items.size() < 2) return join(items, "");
  return fmt::format("{} {} {}", join(items.first(items.size() - 1), ", "), word, items.back());
}

Glossary glossaryOf(const formats::Suite& suite, const formats::Inventory& inventory) {
  constexpr size_t longestValue = 40;
  Glossary glossary;
  for (const formats::FieldRecord& field : suite.fields) {
    if (field.key != field.reference) glossary.keys.emplace(field.reference, field.key);
  }
  for (const auto& [reference, value] : inventory.constants) {
    const bool isOnlyDescribed = value.starts_with("a table") || value.ends_with(" bytes");
    if (value.empty() || value.size() > longestValue || isOnlyDescribed) continue;
    glossary.constants.emplace(reference, value);
  }
  for (const auto& [name, test] : inventory.conditionNames) glossary.conditions.emplace(name, test);
  return glossary;
}

std::string namesInWords(const Glossary& glossary, std::string_view cobol) {
  if (const auto key = glossary.keys.find(cobol); key != glossary.keys.end()) return key->second;
  std::string words;
  for (const std::string_view token : tokensOf(cobol)) {
    const std::string_view rest = cobol.substr(token.data() + token.size() - cobol.data());
    // A part of a constant has another value, and a qualified name may be another item.
    const bool isWhole = !rest.starts_with('(') && !rest.starts_with(" OF ") &&
                         !rest.starts_with(" IN ") && !words.ends_with(" of ");
    const auto key = glossary.keys.find(token);
    const auto constant = glossary.constants.find(token);
    if (key != glossary.keys.end()) {
      words += key->second;
    } else if (constant != glossary.constants.end() && isWhole) {
      words += fmt::format("{} [{}]", operandWord(constant->second), token);
    } else if (token == "*" && words.ends_with("×")) {
      words.replace(words.rfind("×"), std::string::npos, "to the power of");
    } else {
      words += token == "*" ? "×" : token == "/" ? "÷" : operandWord(token);
    }
  }
  return words;
}

std::vector<std::string> splitAtAsides(std::string_view words) {
  std::vector<std::string> parts(1);
  for (const std::string_view token : tokensOf(words)) {
    const bool isAside = parts.size() % 2 == 0;
    if (token == "[" && !isAside && parts.back().ends_with(' ')) {
      parts.back().pop_back();
      parts.emplace_back(" ");
    }
    parts.back() += token;
    if (token == "]" && isAside) parts.emplace_back();
  }
  return parts;
}

std::string withoutAsides(std::string_view words) {
  const std::vector<std::string> parts = splitAtAsides(words);
  std::string text;
  for (size_t at = 0; at < parts.size(); at += 2) text += parts[at];
  return text;
}

}  // namespace cobeq::report
