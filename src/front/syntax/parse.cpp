#include "cobeq/front/syntax/parse.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "divisions/divisions.hpp"
#include "pieces.hpp"
#include "statements/sentences.hpp"

namespace cobeq::syntax {
namespace {

using source::Content;
using source::Location;
using source::Sources;
using T = Terminal;

[[noreturn]] void refuseContent(const source::File& file, Content content) {
  const Position position{file.path.string()};
  const std::string_view text = file.text;
  if (text.find_first_not_of(" \t\n") == std::string_view::npos) {
    throw InputError(position, "the file is empty", "give the path of a COBOL program");
  }
  if (content == Content::Jcl) {
    throw InputError(position, "the file holds JCL, not a COBOL program",
                     "give the source of the program that it runs");
  }
  if (content == Content::Copybook) {
    throw InputError(position, "the file has no PROGRAM-ID; it looks like a copybook",
                     "give a program that copies it, and name the copybook's folder with -I");
  }
  if (text.find('\0') != std::string_view::npos || !convertEncoding(text, "UTF-8", "UTF-8")) {
    throw InputError(position, "the file is binary, or is text in another encoding",
                     "if it is COBOL source, name its encoding, such as --encoding IBM037 for "
                     "EBCDIC or --encoding UTF-16");
  }
  throw InputError(position, "the file does not start with a COBOL program",
                   "a program starts with IDENTIFICATION DIVISION, from column 8 in fixed format");
}

void finish(Parsing& parsing) {
  if (hasErrors(parsing.diagnostics)) throw InputError(std::move(parsing.diagnostics));
}

class FileReader {
 public:
  FileReader(Sources& sources, SourceFile& file, std::vector<source::CompilerOption> options)
      : sources_(sources),
        file_(file),
        parsing_(sources, file.tokens),
        options_(std::move(options)) {}

  void read() {
    parsing_.diagnostics = std::move(file_.warnings);
    assignTerminals(parsing_);
    while (parsing_.at(at_) == T::Missing) ++at_;
    do {
      if (parsing_.at(at_) == T::END) {
        readEndMarker();
      } else {
        readProgram();
      }
      while (isAny(parsing_.at(at_), T::Period, T::Missing)) ++at_;
    } while (at_ < parsing_.size());
    for (const uint32_t unended : open_) file_.programs[unended].tokens.end = at_;
    if (open_.size() > 1) {
      parsing_.error(file_.programs[open_[0]].nameTokens.begin,
                     "another program follows this one, which has no END PROGRAM",
                     "end each program with END PROGRAM and its name");
    }
    finish(parsing_);
    for (Program& program : file_.programs) addImplicitEntries(program);
    file_.warnings = std::move(parsing_.diagnostics);
  }

 private:
  /// A program without CBL lines of its own has the options of the one before it.
  std::vector<source::CompilerOption> optionsOfNext() const {
    std::vector<source::CompilerOption> own;
    for (const source::CompilerOption& option : options_) {
      if (option.beforeProgram == file_.programs.size()) own.push_back(option);
    }
    if (own.empty() && !file_.programs.empty()) return file_.programs.back().options;
    return own;
  }

  void readProgram() {
    if (file_.programs.size() == limits::programs) {
      parsing_.refuse(at_, fmt::format("the file holds over {} programs", limits::programs),
                      "split it into several files");
    }
    Program program{.options = optionsOfNext(), .tokens = {at_, at_}};
    if (!open_.empty()) {
      program.container = open_.back();
      // What it inherits is a copy, which counts toward the tree's size.
      for (const uint32_t outer : open_) {
        const TokenRange inherited = file_.programs[outer].environment.tokens;
        parsing_.count(at_, (inherited.end - inherited.begin) / 10);
      }
      program.configuration = file_.programs[open_.back()].configuration;
    } else {
      parsing_.intrinsicFunctions.clear();
    }
    parsing_.count(at_, program.options.size());
    at_ = readIdentification(parsing_, at_, program);
    at_ = readEnvironment(parsing_, at_, program);
    at_ = readData(parsing_, at_, program);
    at_ = readProcedure(parsing_, at_, program);
    if (!startsOrEndsProgram(parsing_, at_)) {
      parsing_.refuse(at_, fmt::format("{} is out of place here", parsing_.describe(at_)),
                      "the divisions are IDENTIFICATION, ENVIRONMENT, DATA and PROCEDURE, in that "
                      "order; check the header's spelling");
    }
    if (!program.procedure.written()) {
      parsing_.warn(
          program.nameTokens.begin, "the program has no PROCEDURE DIVISION",
          "if it should, start its headers in area A; a comment entry runs on until then");
    }
    open_.push_back(file_.programs.size());
    file_.programs.push_back(std::move(program));
  }

  void readEndMarker() {
    const uint32_t begin = at_;
    if (open_.empty() || parsing_.at(at_ + 1) != T::PROGRAM) {
      parsing_.refuse(begin, "this END belongs to no program", "remove it");
    }
    Program& program = file_.programs[open_.back()];
    open_.pop_back();
    at_ += 2;
    const bool named = !isAny(parsing_.at(at_), T::Period, T::None);
    const std::string name = named ? upperCase(parsing_.tokens[at_++].text) : "";
    if (name != upperCase(parsing_.tokens[program.nameTokens.begin].text)) {
      parsing_.warn(begin, fmt::format("this ends {}, but does not name it", program.name),
                    "repeat the PROGRAM-ID's name after END PROGRAM");
    }
    at_ = takePeriod(parsing_, at_);
    program.endMarker = {begin, at_};
    program.tokens.end = at_;
  }

  void addImplicitEntries(Program& program) {
    const auto declares = [&](std::string_view name) {
      const auto named = [&](const DataEntry& entry) { return entry.name == name; };
      return std::ranges::any_of(program.linkage.entries, named) ||
             std::ranges::any_of(program.workingStorage.entries, named);
    };
    const auto add = [&](const std::string& name, const std::string& text) {
      if (declares(name)) return;
      const Location start = sources_.openText("<" + name + ">", text, source::FileOrigin::BuiltIn);
      source::Expansion expansion = source::expand(sources_, start, source::Format::Free);
      const uint32_t begin = parsing_.size();
      std::ranges::move(expansion.tokens, std::back_inserter(file_.tokens));
      assignTerminals(parsing_);
      readEntries(parsing_, begin, program, program.implicitEntries);
    };
    if (program.usesCics || (declares("DFHCOMMAREA") && mentionsEib(program))) {
      add("DFHEIBLK", source::builtInCopybook("DFHEIBLK").value_or(""));
      add("DFHCOMMAREA", "01 DFHCOMMAREA PIC X.");
    }
    if (program.usesDli) add("DLZDIB", source::builtInCopybook("DLZDIB").value_or(""));
  }

  /// A CICS program may have no command at all, and just return with GOBACK.
  bool mentionsEib(const Program& program) const {
    return std::ranges::any_of(file_.tokensOf(program.procedure.tokens),
                               [](const source::Token& token) { return token.isWord("EIBCALEN"); });
  }

  Sources& sources_;
  SourceFile& file_;
  Parsing parsing_;
  std::vector<source::CompilerOption> options_;
  std::vector<uint32_t> open_;  ///< Programs that have not ended, outermost first.
  uint32_t at_ = 0;
};

SourceFile parseOpened(Sources& sources, Location start) {
  const source::File& opened = sources.fileOf(start);
  const Content content = source::classify(opened, sources.options());
  if (content == Content::Jcl || content == Content::Other) refuseContent(opened, content);
  source::Expansion expansion = source::expand(sources, start);
  // What looks like a copybook may copy its first division.
  const auto isProgramId = [](const source::Token& token) { return token.isWord("PROGRAM-ID"); };
  if (content == Content::Copybook && std::ranges::none_of(expansion.tokens, isProgramId)) {
    refuseContent(opened, content);
  }
  if (hasErrors(expansion.diagnostics)) throw InputError(std::move(expansion.diagnostics));
  if (expansion.tokens.empty()) refuseContent(opened, Content::Other);
  SourceFile file{.path = opened.path,
                  .tokens = std::move(expansion.tokens),
                  .missingCopybooks = std::move(expansion.missing),
                  .warnings = std::move(expansion.diagnostics)};
  FileReader(sources, file, std::move(expansion.options)).read();
  return file;
}

/// Adds the text's tokens to the file's, and has `read` make something of them.
template <class Read>
auto parseFragment(Sources& sources, SourceFile& file, const std::string& name, std::string text,
                   Read read) {
  const Location start = sources.openText(name, std::move(text), source::FileOrigin::Given);
  source::Expansion expansion = source::expand(sources, start, source::Format::Free);
  if (hasErrors(expansion.diagnostics)) throw InputError(std::move(expansion.diagnostics));
  if (expansion.tokens.empty())
    throw InputError({name}, "there is no COBOL in the text", "write it");
  // A period keeps what comes before from being read together with the new text.
  if (!file.tokens.empty() && file.tokens.back().kind != source::TokenKind::Period) {
    file.tokens.push_back({".", file.tokens.back().location, source::TokenKind::Period});
  }
  const auto begin = static_cast<uint32_t>(file.tokens.size());
  std::ranges::move(expansion.tokens, std::back_inserter(file.tokens));
  Parsing parsing(sources, file.tokens);
  assignTerminals(parsing);
  TokenRange piece{begin, parsing.size()};
  if (parsing.at(piece.end - 1) == T::Period && piece.end - begin > 1) --piece.end;
  decltype(read(parsing, piece)) result;
  try {
    result = read(parsing, piece);
  } catch (const Mismatch& mismatch) {
    parsing.report(mismatch, piece);
  }
  finish(parsing);
  return result;
}

std::vector<Statement> statementsIn(Parsing& parsing, TokenRange text) {
  Program program;
  SentenceReader reader(parsing, program);
  std::vector<Statement> statements;
  for (uint32_t at = text.begin; at < text.end;) {
    Sentence sentence = reader.read(at);
    at = sentence.tokens.end;
    std::ranges::move(sentence.statements, std::back_inserter(statements));
  }
  return statements;
}

}  // namespace

SourceFile parseFile(Sources& sources, const std::filesystem::path& path) {
  return parseOpened(sources, sources.open(path));
}

SourceFile parseText(Sources& sources, const std::string& name, std::string text) {
  return parseOpened(sources, sources.openText(name, std::move(text), source::FileOrigin::Given));
}

SourceFile parseBuiltIn(Sources& sources, const std::string& name, std::string text) {
  return parseOpened(
      sources, sources.openText("<" + name + ">", std::move(text), source::FileOrigin::BuiltIn));
}

SourceFile parseAgain(Sources& sources, const SourceFile& file, std::vector<source::Token> tokens) {
  uint32_t end = 0;
  std::vector<source::CompilerOption> options;
  for (uint32_t index = 0; index < file.programs.size(); ++index) {
    end = std::max(end, file.programs[index].tokens.end);
    std::ranges::copy_if(file.programs[index].options, std::back_inserter(options),
                         [&](const auto& option) { return option.beforeProgram == index; });
  }
  // Implicit entries and fragments follow the last program.
  tokens.resize(tokens.size() - (file.tokens.size() - end));
  SourceFile again{.path = file.path, .tokens = std::move(tokens)};
  for (source::MissingCopybook missing : file.missingCopybooks) {
    const auto token = std::ranges::find_if(again.tokens, [&](const source::Token& one) {
      return one.kind == source::TokenKind::Missing &&
             one.location == file.tokens[missing.token].location;
    });
    missing.token = token - again.tokens.begin();
    if (token != again.tokens.end()) again.missingCopybooks.push_back(std::move(missing));
  }
  FileReader(sources, again, std::move(options)).read();
  return again;
}

Condition parseCondition(Sources& sources, SourceFile& file, const std::string& name,
                         std::string text) {
  return parseFragment(sources, file, name, std::move(text), conditionIn);
}

Expr parseExpression(Sources& sources, SourceFile& file, const std::string& name,
                     std::string text) {
  return parseFragment(sources, file, name, std::move(text), expressionIn);
}

std::vector<Statement> parseStatements(Sources& sources, SourceFile& file, const std::string& name,
                                       std::string text) {
  return parseFragment(sources, file, name, std::move(text), statementsIn);
}

Statement parseHead(Sources& sources, SourceFile& file, const std::string& name, std::string text) {
  return parseFragment(sources, file, name, std::move(text), [](Parsing& parsing, TokenRange head) {
    Program program;
    return SentenceReader(parsing, program).statementIn(head);
  });
}

std::string expandedText(const Sources& sources, const SourceFile& file) {
  uint32_t end = 0;
  for (const Program& program : file.programs) end = std::max(end, program.tokens.end);
  std::string text;
  for (uint32_t begin = 0, at = 0; begin < end; begin = at) {
    const Location first = file.tokens[begin].location;
    while (at < end && file.tokens[at].location.inclusion == first.inclusion) ++at;
    const Position position = sources.position(first);
    std::string place = fmt::format("*> {}:{}", position.file, position.line);
    std::ranges::replace(place, '\n', ' ');
    text += place + "\n" + source::freeFormatText(file.tokensOf({begin, at}));
  }
  return text;
}

}  // namespace cobeq::syntax
