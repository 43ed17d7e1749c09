// Carries out COPY and its kin, then REPLACE.
#include "cobeq/front/source/reader.hpp"

#include <fmt/core.h>

#include "built_in/copybooks.hpp"
#include "cobeq/front/source/folder_index.hpp"
#include "copy/replace.hpp"
#include "text/characters.hpp"
#include "text/scanner.hpp"

namespace cobeq::source {
namespace {

/// A REPLACE statement, and the text word from which it holds.
struct ReplaceStatement {
  enum class Kind : uint8_t { Set, Also, LastOff };
  Kind kind = Kind::Set;
  size_t from = 0;
  std::vector<Replacement> replacements;
  Location location;
};

struct CopyStatement {
  std::string name;
  std::string library;
  Location location;
  std::vector<Replacement> replacements;
};

bool nextIs(Scanner& scanner, TokenKind kind) {
  const Token* next = scanner.peek();
  return next != nullptr && next->kind == kind;
}

bool nextIsSymbol(Scanner& scanner, std::string_view symbol, size_t ahead = 0) {
  const Token* next = scanner.peek(ahead);
  return next != nullptr && next->isSymbol(symbol);
}

bool nextIsWord(Scanner& scanner, std::string_view words, size_t ahead = 0) {
  const Token* next = scanner.peek(ahead);
  return next != nullptr && next->kind == TokenKind::Word && isOneOf(next->text, words);
}

bool nextIsName(Scanner& scanner) {
  return nextIs(scanner, TokenKind::Word) || nextIs(scanner, TokenKind::Text);
}

void skipSeparators(Scanner& scanner) {
  while (scanner.peek() != nullptr && isSeparator(*scanner.peek())) scanner.take();
}

/// Pseudo-text, a literal, or a word with its qualifiers and subscripts.
std::optional<std::vector<Token>> readOperand(Scanner& scanner) {
  skipSeparators(scanner);
  std::vector<Token> words;
  if (nextIsSymbol(scanner, "==")) {
    scanner.take();
    while (scanner.peek() != nullptr) {
      if (nextIsSymbol(scanner, "==")) {
        scanner.take();
        return words;
      }
      words.push_back(scanner.take());
    }
    return std::nullopt;
  }
  if (scanner.peek() == nullptr || nextIs(scanner, TokenKind::Period)) return std::nullopt;
  words.push_back(scanner.take());
  if (words[0].isQuoted()) return words;
  int depth = 0;
  while (scanner.peek() != nullptr && !nextIs(scanner, TokenKind::Period)) {
    const Token& next = *scanner.peek();
    const bool belongs = depth > 0 || next.isSymbol("(") || (!next.spaced && !isSeparator(next)) ||
                         nextIsWord(scanner, "OF IN") || isOneOf(words.back().text, "OF IN");
    if (!belongs) break;
    depth += next.isSymbol("(") ? 1 : next.isSymbol(")") ? -1 : 0;
    words.push_back(scanner.take());
  }
  return words;
}

std::optional<Replacement> readReplacement(Scanner& scanner) {
  Replacement replacement;
  if (nextIsWord(scanner, "LEADING TRAILING") && !nextIsWord(scanner, "BY", 1)) {
    replacement.part = scanner.take().text == "LEADING" ? Part::Leading : Part::Trailing;
  }
  std::optional<std::vector<Token>> from = readOperand(scanner);
  skipSeparators(scanner);
  if (!from || !scanner.takeWord("BY")) return std::nullopt;
  std::optional<std::vector<Token>> to = readOperand(scanner);
  if (!to) return std::nullopt;
  replacement.from = std::move(*from);
  replacement.to = std::move(*to);
  std::erase_if(replacement.from, isSeparator);
  if (replacement.from.empty()) return std::nullopt;
  // `LEADING ==:TAG:==` is several text words, which match as a whole and then join their word.
  if (replacement.from.size() > 1) replacement.part = Part::Whole;
  if (replacement.part != Part::Whole && replacement.to.size() > 1) return std::nullopt;
  return replacement;
}

class Expander {
 public:
  Expander(Sources& sources, Location start) : reading_{sources}, start_(start) {}

  Expansion run(std::optional<Format> format) {
    const ReadOptions& options = reading_.sources.options();
    const File& file = reading_.sources.fileOf(start_);
    words_.reserve(std::min<size_t>(file.lineCount() * 4, limits::tokens));
    reading_.betweenPrograms = !format;
    expandFile(start_, format ? *format : startingFormat(file, options.format, options.tabWidth));
    carryOutReplaceStatements();
    tokenize(reading_, words_);
    return std::move(reading_.result);
  }

 private:
  void expandFile(Location start, Format format) {
    open_.push_back(&reading_.sources.fileOf(start));
    Scanner scanner(reading_, start, format);
    while (const Token* next = scanner.peek()) {
      if (next->kind == TokenKind::Word && !next->embedded && readStatement(scanner)) continue;
      if (words_.size() >= limits::tokens) reading_.refuseSize(next->location);
      words_.push_back(scanner.take());
    }
    open_.pop_back();
  }

  /// Takes a statement for the reader, if the next word starts one.
  bool readStatement(Scanner& scanner) {
    const Token& first = *scanner.peek();
    if (!first.spaced) return false;
    const std::string_view word = first.text;
    if (word == "COPY") {
      readCopy(scanner);
    } else if (word == "REPLACE") {
      readReplace(scanner);
    } else if (word == "EXEC" && nextIsWord(scanner, "SQL SQLIMS", 1) &&
               nextIsWord(scanner, "INCLUDE", 2) && nextIsWord(scanner, "END-EXEC", 4)) {
      readInclude(scanner);
    } else if (first.startsLine && (word == "++INCLUDE" || word == "-INC")) {
      const Location location = scanner.take().location;
      const Format format = scanner.format();
      if (requireName(scanner, location)) copy({scanner.take().text, {}, location}, format);
    } else {
      return false;
    }
    return true;
  }

  bool requireName(Scanner& scanner, Location location) {
    if (nextIsName(scanner)) return true;
    reading_.error(location, "the copybook's name is missing", "write COPY name.");
    return false;
  }

  void readCopy(Scanner& scanner) {
    const Format format = scanner.format();
    CopyStatement statement{.location = scanner.take().location};
    if (!requireName(scanner, statement.location)) return;
    statement.name = scanner.take().text;
    if (scanner.takeWord("OF") || scanner.takeWord("IN")) {
      if (nextIsName(scanner)) statement.library = scanner.take().text;
    }
    if (scanner.takeWord("SUPPRESS")) scanner.takeWord("PRINTING");
    skipSeparators(scanner);
    if (scanner.takeWord("REPLACING")) {
      statement.replacements = readReplacements(scanner, statement.location);
    }
    takePeriod(scanner, statement.location);
    copy(statement, format);
  }

  void readInclude(Scanner& scanner) {
    const Format format = scanner.format();
    const Location location = scanner.take().location;
    scanner.take();
    scanner.take();
    const std::string name = scanner.take().text;
    scanner.take();
    copy({name, {}, location}, format);
    const bool ended = !words_.empty() && words_.back().kind == TokenKind::Period;
    if (ended && nextIs(scanner, TokenKind::Period)) scanner.take();
  }

  void readReplace(Scanner& scanner) {
    ReplaceStatement statement{.from = words_.size(), .location = scanner.take().location};
    if (scanner.takeWord("ALSO")) statement.kind = ReplaceStatement::Kind::Also;
    if (scanner.takeWord("LAST")) statement.kind = ReplaceStatement::Kind::LastOff;
    if (!scanner.takeWord("OFF")) {
      statement.replacements = readReplacements(scanner, statement.location);
    }
    takePeriod(scanner, statement.location);
    replaceStatements_.push_back(std::move(statement));
  }

  std::vector<Replacement> readReplacements(Scanner& scanner, Location location) {
    std::vector<Replacement> replacements;
    do {
      std::optional<Replacement> replacement = readReplacement(scanner);
      if (!replacement) {
        reading_.error(location, "cannot tell what this statement replaces",
                       "write ==old== BY ==new== for each change, then a period");
        while (scanner.peek() != nullptr && !nextIs(scanner, TokenKind::Period)) scanner.take();
        break;
      }
      replacements.push_back(std::move(*replacement));
      skipSeparators(scanner);
    } while (scanner.peek() != nullptr && !nextIs(scanner, TokenKind::Period));
    return replacements;
  }

  void takePeriod(Scanner& scanner, Location location) {
    if (nextIs(scanner, TokenKind::Period)) {
      scanner.take();
    } else {
      reading_.warn(location, "the statement has no period; one is assumed", "end it with one");
    }
  }

  void copy(const CopyStatement& statement, Format format) {
    if (++copies_ > limits::copies) {
      reading_.refuse(statement.location,
                      fmt::format("the source copies over {} times", limits::copies),
                      "look for copybooks that copy each other many times over");
    }
    if (open_.size() > limits::copyDepth) {
      reading_.refuse(statement.location,
                      fmt::format("copybooks are nested over {} deep", limits::copyDepth),
                      "copy the innermost ones from higher up");
    }
    const std::optional<Location> start = openCopybook(statement, format);
    if (!start) {
      words_.push_back({statement.name, statement.location, TokenKind::Missing});
      words_.back().startsLine = true;
      return;
    }
    if (std::ranges::find(open_, &reading_.sources.fileOf(*start)) != open_.end()) {
      reading_.refuse(statement.location, fmt::format("{} copies itself", statement.name),
                      "remove this COPY, or name with -I the folder of the copybook that is meant");
    }
    const size_t first = words_.size();
    const size_t firstStatement = replaceStatements_.size();
    expandFile(*start, format);
    if (!statement.replacements.empty()) {
      replaceCopied(statement.replacements, first, firstStatement);
    }
  }

  std::optional<Location> openCopybook(const CopyStatement& statement, Format& format) {
    Sources& sources = reading_.sources;
    const auto [found, isNew] = found_.try_emplace({statement.name, statement.library});
    if (isNew) {
      found->second =
          sources.findCopybook(statement.name, statement.library, sources.fileOf(start_).path);
    }
    if (const auto& path = found->second) return sources.open(*path, statement.location);
    std::optional<std::string> text = builtInCopybook(statement.name);
    if (!text) text = symbolicMapsFor(statement);
    if (text) {
      format = Format::Free;
      return sources.openText("<" + statement.name + ">", *text, FileOrigin::BuiltIn,
                              statement.location);
    }
    if (isNew) {
      reading_.warn(statement.location, fmt::format("copybook {} was not found", statement.name),
                    "name its folder with -I; until then, what needs it is not modelled");
    }
    return std::nullopt;
  }

  /// Projects often keep a map set's BMS source, and not the copybook that is made from it.
  std::optional<std::string> symbolicMapsFor(const CopyStatement& statement) {
    Sources& sources = reading_.sources;
    std::vector<std::filesystem::path> folders = sources.options().folders;
    folders.insert(folders.begin(), sources.fileOf(start_).path.parent_path());
    for (const std::filesystem::path& folder : folders) {
      const auto path = sources.options().index->find(folder, statement.name + ".bms");
      if (!path) continue;
      SymbolicMaps maps = symbolicMapsOf(sources.fileOf(sources.open(*path, statement.location)));
      if (maps.refusal.empty()) return std::move(maps.text);
      reading_.warn(
          statement.location,
          fmt::format("no copybook is made from {}, which has {}", path->string(), maps.refusal),
          "assemble it with TYPE=DSECT, and name the result's folder with -I");
      break;
    }
    return std::nullopt;
  }

  /// REPLACE statements in the copybook keep their places among the changed words.
  void replaceCopied(std::span<const Replacement> replacements, size_t first,
                     size_t firstStatement) {
    std::vector<Token> copied(std::make_move_iterator(words_.begin() + first),
                              std::make_move_iterator(words_.end()));
    words_.resize(first);
    size_t done = 0;
    for (ReplaceStatement& statement : std::span(replaceStatements_).subspan(firstStatement)) {
      const size_t count = statement.from - first - done;
      replace(reading_, replacements, std::span(copied).subspan(done, count), words_);
      done += count;
      statement.from = words_.size();
    }
    replace(reading_, replacements, std::span(copied).subspan(done), words_);
  }

  void carryOutReplaceStatements() {
    if (replaceStatements_.empty()) return;
    std::vector<Token> replaced;
    std::vector<Replacement> active;  // The latest statement's come first.
    std::vector<size_t> counts;       // Of each active statement.
    size_t done = 0;
    for (const ReplaceStatement& statement : replaceStatements_) {
      replace(reading_, active, std::span(words_).subspan(done, statement.from - done), replaced);
      done = statement.from;
      reading_.spend(active.size() * sizeof(Replacement), statement.location);
      if (statement.kind == ReplaceStatement::Kind::LastOff) {
        if (counts.empty()) continue;
        active.erase(active.begin(), active.begin() + counts.back());
        counts.pop_back();
        continue;
      }
      if (statement.kind == ReplaceStatement::Kind::Set) {
        active.clear();
        counts.clear();
      }
      active.insert(active.begin(), statement.replacements.begin(), statement.replacements.end());
      counts.push_back(statement.replacements.size());
    }
    replace(reading_, active, std::span(words_).subspan(done), replaced);
    words_ = std::move(replaced);
  }

  Reading reading_;
  Location start_;
  std::vector<Token> words_;
  std::vector<ReplaceStatement> replaceStatements_;
  std::vector<const File*> open_;
  std::map<std::pair<std::string, std::string>, std::optional<std::filesystem::path>> found_;
  uint32_t copies_ = 0;
};

}  // namespace

Expansion expand(Sources& sources, Location start, std::optional<Format> format) {
  return Expander(sources, start).run(format);
}

}  // namespace cobeq::source
