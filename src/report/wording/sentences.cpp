// What conditions and actions share: names, values and asides.
#include "cobeq/report/sentences.hpp"

#include <fmt/core.h>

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

formats::Tree Glossary::treeOf(std::string_view cobol) const {
  const auto found = trees.find(cobol);
  return found != trees.end() ? found->second : formats::Tree{.text = std::string(cobol)};
}

formats::Tree Glossary::meaningOf(std::string_view conditionName) const {
  const auto found = conditions.find(conditionName);
  formats::Tree meaning = found != conditions.end() ? treeOf(found->second) : formats::Tree();
  if (meaning.is(formats::TreeKind::Relation, "=")) meaning.kind = formats::TreeKind::Values;
  return meaning;
}

Glossary glossaryOf(const formats::Suite& suite, const formats::Inventory& inventory) {
  constexpr size_t longestValue = 40;
  Glossary glossary{.trees = inventory.trees};
  for (const formats::FieldRecord& field : suite.fields) {
    if (field.key != field.reference) glossary.keys.emplace(field.reference, field.key);
  }
  for (const auto& [reference, value, isDescribed] : inventory.constants) {
    if (value.empty() || value.size() > longestValue || isDescribed) continue;
    glossary.constants.emplace(reference, value);
  }
  for (const formats::Constant& name : inventory.conditionNames)
    glossary.conditions.emplace(name.reference, name.value);
  for (const formats::InventoryRule& rule : inventory.rules) {
    if (rule.arm.kind != formats::ArmKind::Raised && rule.arm.kind != formats::ArmKind::NotRaised)
      continue;
    const auto [known, isNew] = glossary.statements.emplace(rule.when, rule.arm.statement);
    if (!isNew && known->second != rule.arm.statement) known->second.clear();
  }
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

std::string valueInWords(const Glossary& glossary, const formats::Tree& value) {
  return namesInWords(glossary, toCobol(value));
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
