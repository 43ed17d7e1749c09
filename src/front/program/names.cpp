#include "names.hpp"

#include <algorithm>
#include <array>
#include <string_view>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/source/sources.hpp"

namespace cobeq::program {
namespace {

struct Register {
  std::string_view name;
  std::string_view ibmPicture;
  std::string_view gnuPicture;
  storage::Usage usage;
};

constexpr std::array<Register, 9> registers = {{
    {"RETURN-CODE", "S9(4)", "S9(9)", storage::Usage::Binary},
    {"SORT-RETURN", "S9(4)", "S9(9)", storage::Usage::Binary},
    {"TALLY", "9(5)", "9(5)", storage::Usage::Binary},
    {"SORT-CORE-SIZE", "S9(8)", "S9(8)", storage::Usage::Binary},
    {"SORT-FILE-SIZE", "S9(8)", "S9(8)", storage::Usage::Binary},
    {"SORT-MODE-SIZE", "S9(5)", "S9(5)", storage::Usage::Binary},
    {"XML-CODE", "S9(9)", "S9(9)", storage::Usage::Binary},
    {"JSON-CODE", "S9(9)", "S9(9)", storage::Usage::Binary},
    {"JSON-STATUS", "S9(9)", "S9(9)", storage::Usage::Binary},
}};

bool isUnmodelledRegister(std::string_view word) {
  constexpr std::string_view names =
      "WHEN-COMPILED LINAGE-COUNTER LINE-COUNTER PAGE-COUNTER SHIFT-IN SHIFT-OUT SORT-CONTROL "
      "SORT-MESSAGE JNIENVPTR CURRENT-DATE TIME-OF-DAY COB-CRT-STATUS NUMBER-OF-CALL-PARAMETERS";
  constexpr std::array<std::string_view, 7> prefixes = {
      "DEBUG-ITEM", "DEBUG-LINE", "DEBUG-NAME", "DEBUG-SUB-", "DEBUG-CONTENTS", "COB-SCR-", "XML-"};
  return isOneOf(word, names) ||
         std::ranges::any_of(prefixes, [&](std::string_view at) { return word.starts_with(at); });
}

UnitContext& outermost(UnitContext& unit) {
  UnitContext* at = &unit;
  while (at->container != nullptr) at = at->container;
  return *at;
}

std::optional<Symbol> declareRegister(UnitContext& unit, const std::string& word) {
  const auto* found = std::ranges::find(registers, word, &Register::name);
  if (found == registers.end()) return std::nullopt;
  const std::string_view picture = unit.dialect.isIbm() ? found->ibmPicture : found->gnuPicture;
  const ItemId item = unit.addLoneItem(
      word, Section::Register,
      {.picture = std::string(picture), .usage = found->usage, .isRegister = true});
  const Symbol symbol{.item = item, .global = true};
  declareSymbol(unit, word, symbol);
  return symbol;
}

bool isQualifiedBy(const UnitContext& unit, const Symbol& symbol, Qualifiers qualifiers) {
  size_t matched = 0;
  for (ItemId at = symbol.holder; at && matched < qualifiers.size();
       at = unit.program.items[at].parent) {
    if (unit.program.items[at].name == qualifiers[matched]) ++matched;
  }
  if (matched == qualifiers.size()) return true;
  if (matched + 1 != qualifiers.size() || !symbol.item) return false;
  if (symbol.kind == SymbolKind::Switch) return true;
  const FileId file = unit.facts(unit.facts(symbol.item).record).file;
  return file && unit.program.files[file].name == qualifiers.back();
}

/// The candidates that lie in the one group that a qualifier names. Without this, a copybook that
/// is copied into many records would cost each reference a look at all of them.
std::span<const Symbol> narrow(const UnitContext& unit, std::span<const Symbol> candidates,
                               Qualifiers qualifiers) {
  if (candidates.size() < 8) return candidates;
  for (const std::string& qualifier : qualifiers) {
    const auto found = unit.symbols.find(qualifier);
    if (found == unit.symbols.end() || found->second.size() != 1) continue;
    const Symbol& group = found->second.front();
    if (group.kind != SymbolKind::Item || unit.files.contains(qualifier)) continue;
    return {
        std::ranges::lower_bound(candidates, group.item.index, {}, &Symbol::position),
        std::ranges::lower_bound(candidates, unit.facts(group.item).end, {}, &Symbol::position)};
  }
  return candidates;
}

std::string spelled(const std::string& word, Qualifiers qualifiers) {
  std::string text = word;
  for (const std::string& qualifier : qualifiers) text += " OF " + qualifier;
  return text;
}

std::string choices(const UnitContext& unit, const std::string& word,
                    const std::vector<Symbol>& symbols) {
  std::vector<std::string> texts;
  for (const Symbol& symbol : std::span(symbols).first(std::min<size_t>(symbols.size(), 4))) {
    std::string text = word;
    if (symbol.kind == SymbolKind::Item) text = referenceText(unit.program, symbol.item);
    if (symbol.kind == SymbolKind::ConditionName) {
      text += " OF " + referenceText(unit.program, symbol.item);
    }
    const Position position = unit.program.sources->position(symbol.location);
    texts.push_back(text + " (" + position.file + ":" + std::to_string(position.line) + ")");
  }
  return join(texts, ", ");
}

void throwIfCopybookIsMissing(const UnitContext& unit, const std::string& name) {
  // A name in a procedure division's copybook is a paragraph's, not an item's.
  std::vector<std::string> copybooks;
  for (const UnitContext* at = &unit; at != nullptr; at = at->container) {
    for (const source::MissingCopybook& missing : unit.file.missingCopybooks) {
      if (missing.token >= at->source.tokens.begin &&
          missing.token <= at->source.procedure.tokens.begin && copybooks.size() < 8 &&
          std::ranges::count(copybooks, missing.name) == 0) {
        copybooks.push_back(missing.name);
      }
    }
  }
  if (copybooks.empty()) return;
  if (copybooks.size() == 1) throw becauseOfCopybook(name + " is not declared", copybooks.front());
  throw NotModelled{
      name + " is not declared, and copybooks " + join(copybooks, ", ") + " were not found",
      copybooks};
}

bool hasBuiltInMq(const UnitContext& unit) {
  return std::ranges::any_of(std::array{"MQCC-OK", "MQMD", "MQOD"}, [&](const char* name) {
    const auto found = unit.symbols.find(name);
    return found != unit.symbols.end() &&
           unit.program.sources->fileOf(found->second.front().location).origin ==
               source::FileOrigin::BuiltIn;
  });
}

[[noreturn]] void reportUndefined(UnitContext& unit, const std::string& word, Qualifiers qualifiers,
                                  Tokens where) {
  const std::string name = spelled(word, qualifiers);
  if (isUnmodelledRegister(word)) {
    throw NotModelled{"the special register " + word + " is not modelled"};
  }
  if (word.size() == 6 && word.starts_with("CEE") && unit.symbols.contains("CEE000")) {
    throw NotModelled{"the feedback code " + word + " is not in the built-in CEEIGZCT"};
  }
  if (word.starts_with("MQ") && hasBuiltInMq(unit)) {
    throw NotModelled{word + " is not in the built-in copybooks of MQ"};
  }
  if (std::ranges::count(unit.source.opaqueNames, word) != 0) {
    throw NotModelled{word +
                      " is in a report, screen or communication section, which is not modelled"};
  }
  if (findFile(unit, word))
    throw NotModelled{"the file " + word + " as an operand is not modelled"};
  throwIfCopybookIsMissing(unit, name);
  if (unit.context.errorsOfFile[unit.fileIndex].size() < source::limits::errors) {
    auto words = mapped(unit.symbols, [](const auto& one) { return one.first; });
    std::ranges::sort(words);
    const std::vector<Symbol> unqualified = lookUp(unit, word);
    unit.error(where, name + " is not defined",
               unqualified.empty() ? suggest(word, words, "Declare it in the DATA DIVISION.")
                                   : "Did you mean " + choices(unit, word, unqualified) + "?");
  }
  throw NotModelled{name + " is not defined"};
}

}  // namespace

void declareSymbol(UnitContext& unit, const std::string& word, Symbol symbol) {
  if (word.empty()) return;
  symbol.position = unit.program.items.empty() ? 0 : unit.program.items.size() - 1;
  unit.symbols[word].push_back(symbol);
  if (symbol.kind == SymbolKind::Item) unit.program.itemsByName[word].push_back(symbol.item);
}

std::vector<Symbol> lookUp(UnitContext& unit, const std::string& word, Qualifiers qualifiers) {
  std::vector<Symbol> matches;
  for (const UnitContext* at = &unit; at != nullptr && matches.empty(); at = at->container) {
    const auto found = at->symbols.find(word);
    if (found == at->symbols.end()) continue;
    for (const Symbol& symbol : narrow(*at, found->second, qualifiers)) {
      if ((at == &unit || symbol.global) && isQualifiedBy(*at, symbol, qualifiers)) {
        matches.push_back(symbol);
      }
    }
  }
  if (matches.empty() && qualifiers.empty()) {
    if (const auto symbol = declareRegister(outermost(unit), word)) matches.push_back(*symbol);
  }
  return matches;
}

Symbol resolve(UnitContext& unit, const std::string& word, Qualifiers qualifiers, Tokens where) {
  const std::vector<Symbol> matches = lookUp(unit, word, qualifiers);
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) reportUndefined(unit, word, qualifiers, where);
  const std::string message = spelled(word, qualifiers) + " is ambiguous";
  if (unit.context.errorsOfFile[unit.fileIndex].size() < source::limits::errors) {
    unit.error(where, message, "Say which is meant: " + choices(unit, word, matches) + ".");
  }
  throw NotModelled{message};
}

ItemId resolveItem(UnitContext& unit, const std::string& word, Qualifiers qualifiers,
                   Tokens where) {
  const Symbol symbol = resolve(unit, word, qualifiers, where);
  if (symbol.kind != SymbolKind::Item) unit.refuse(where, word + " is not a data item");
  return symbol.item;
}

ItemId resolveItem(UnitContext& unit, const syntax::Name& name) {
  return resolveItem(unit, name.word, name.qualifiers, name.tokens);
}

ItemId resolveItem(UnitContext& unit, const syntax::Expr& reference) {
  if (reference.kind != syntax::ExprKind::Reference) {
    unit.refuse(reference.tokens, unit.textOf(reference.tokens) + " is not a data item");
  }
  return resolveItem(unit, reference.text, reference.qualifiers, reference.tokens);
}

ItemId resolveKey(UnitContext& unit, syntax::Name name, const std::string& file) {
  if (lookUp(unit, name.word, name.qualifiers).size() > 1) name.qualifiers.push_back(file);
  return resolveItem(unit, name);
}

FileId findFile(const UnitContext& unit, const std::string& word) {
  for (const UnitContext* at = &unit; at != nullptr; at = at->container) {
    const auto found = at->files.find(word);
    if (found == at->files.end()) continue;
    const syntax::FileDescription* description = unit.context.fileFacts[found->second].description;
    if (at == &unit || (description != nullptr && description->global)) return found->second;
  }
  return {};
}

FileId resolveFile(UnitContext& unit, const syntax::Name& name) {
  if (const FileId file = findFile(unit, name.word)) return file;
  throwIfCopybookIsMissing(unit, "the file " + name.word);
  const auto words = mapped(unit.files, [](const auto& one) { return one.first; });
  const std::string message = "the file " + name.word + " is not defined";
  unit.error(name.tokens, message, suggest(name.word, words, "Give it a SELECT and an FD entry."));
  throw NotModelled{message};
}

ItemId returnCodeOf(UnitContext& unit) {
  UnitContext& owner = outermost(unit);
  for (const Symbol& symbol : lookUp(owner, "RETURN-CODE")) {
    if (symbol.kind == SymbolKind::Item && unit.facts(symbol.item).entry == nullptr) {
      return symbol.item;
    }
  }
  // The program has an item of that name, which hides the register.
  return owner.addLoneItem("RETURN-CODE", Section::Register,
                           {.picture = "S9(4)", .usage = storage::Usage::Binary});
}

std::string suggest(const std::string& word, std::span<const std::string> candidates,
                    const std::string& otherwise) {
  const std::optional<std::string> nearest = nearestName(word, candidates);
  return nearest ? "Did you mean " + *nearest + "?" : otherwise;
}

}  // namespace cobeq::program
