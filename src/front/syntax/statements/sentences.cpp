#include "statements/sentences.hpp"

#include <fmt/core.h>

#include "pieces.hpp"

namespace cobeq::syntax {
namespace {

using T = Terminal;

struct PhraseStart {
  PhraseKind kind = PhraseKind::SizeError;
  bool negated = false;
  uint32_t end = 0;
};

std::optional<PhraseStart> phraseAt(const Parsing& parsing, uint32_t at) {
  // The phrases of RECEIVE.
  if (isAny(parsing.at(at), T::NO, T::WITH) && parsing.at(at + 1) == T::DATA) {
    return PhraseStart{PhraseKind::Exception, parsing.at(at) == T::WITH, at + 2};
  }
  const bool negated = parsing.at(at) == T::NOT;
  if (negated) ++at;
  if (isAny(parsing.at(at), T::ON, T::AT)) ++at;
  const T next = parsing.at(at + 1);
  switch (parsing.at(at)) {
    case T::SIZE:
      if (next != T::ERROR) return std::nullopt;
      return PhraseStart{PhraseKind::SizeError, negated, at + 2};
    case T::OVERFLOW:
      return PhraseStart{PhraseKind::Overflow, negated, at + 1};
    case T::EXCEPTION:
      if (parsing.at(at - 1) == T::FROM) return std::nullopt;
      return PhraseStart{PhraseKind::Exception, negated, at + 1};
    case T::END:
      if (isAny(next, T::PROGRAM, T::DECLARATIVES)) return std::nullopt;
      return PhraseStart{PhraseKind::AtEnd, negated, at + 1};
    case T::INVALID:
      return PhraseStart{PhraseKind::InvalidKey, negated, at + (next == T::KEY ? 2 : 1)};
    case T::END_OF_PAGE:
      return PhraseStart{PhraseKind::EndOfPage, negated, at + 1};
    default:
      return std::nullopt;
  }
}

bool isMarkupVerb(std::string_view word) { return word == "XML" || word == "JSON"; }

std::string verbOf(const Parsing& parsing, TokenRange piece) {
  const std::string first(parsing.word(piece.begin));
  const T terminal = parsing.at(piece.begin);
  if (terminal == T::GO) return "GO TO";
  if (terminal == T::Missing) return "COPY";
  const bool hasTwoWords = isAny(terminal, T::EXIT, T::NEXT, T::STOP, T::EXEC) ||
                           isMarkupVerb(first) || first == "READY" || first == "RESET";
  const std::string_view second = piece.begin + 1 < piece.end ? parsing.word(piece.begin + 1) : "";
  return hasTwoWords && !second.empty() ? fmt::format("{} {}", first, second) : first;
}

/// What a statement that the grammar refuses is, if it is some compiler's extension.
std::optional<std::string> extensionIn(const Parsing& parsing, TokenRange piece, uint32_t refused) {
  const auto has = [&](auto... terminals) {
    for (uint32_t at = piece.begin; at < piece.end; ++at) {
      if (isAny(parsing.at(at), terminals...)) return true;
    }
    return false;
  };
  if (piece.end - piece.begin < 2) return std::nullopt;
  switch (parsing.at(piece.begin)) {
    case T::ACCEPT:
      return has(T::FROM) ? "this form of ACCEPT FROM" : "ACCEPT from a screen";
    case T::DISPLAY:
      if (has(T::LINE, T::AT, T::WITH, T::ScreenWord, T::SIZE, T::GroupOpen, T::OMITTED)) {
        return "DISPLAY on a screen";
      }
      break;
    case T::SET:
      if (has(T::ENTRY)) return "SET TO ENTRY";
      if (parsing.word(piece.begin + 1) == "ENVIRONMENT") return "SET ENVIRONMENT";
      break;
    case T::STOP:
      if (refused == piece.begin + 1 && has(T::Literal, T::Integer, T::Figurative, T::ZERO)) {
        return "STOP with a literal";
      }
      break;
    case T::CALL:
      if (has(T::SIZE) || parsing.word(piece.begin + 1) == "STATIC") return "this form of CALL";
      break;
    case T::DELETE:
      if (has(T::FILE)) return "DELETE FILE";
      break;
    case T::OPEN:
      if (has(T::SHARING)) return "OPEN with SHARING";
      break;
    default:
      break;
  }
  return std::nullopt;
}

/// Keeps the place of a faulty statement, so that its arms draw no errors of their own.
Action standInFor(T verb) {
  if (verb == T::IF) return If();
  if (verb == T::EVALUATE) return Evaluate();
  if (verb == T::SEARCH) return Search();
  if (verb == T::InlinePerform) return Perform();
  return Control();
}

}  // namespace

bool startsOrEndsProgram(const Parsing& parsing, uint32_t at) {
  const T next = parsing.at(at + 1);
  switch (parsing.at(at)) {
    case T::None:
      return true;
    case T::END:
      return next == T::PROGRAM;
    case T::Header:
      return parsing.word(at) == "IDENTIFICATION" || parsing.word(at) == "PROGRAM-ID";
    default:
      return next == T::DIVISION && parsing.word(at) == "ID";
  }
}

bool SentenceReader::isDataName(std::string_view word) {
  if (!dataNames_) {
    std::unordered_set<std::string_view> names{"RETURN-CODE", "TALLY"};
    const auto add = [&](const std::vector<DataEntry>& entries) {
      for (const DataEntry& entry : entries) {
        names.insert(entry.name);
        if (!entry.occurs) continue;
        for (const Name& index : entry.occurs->indexes) names.insert(index.word);
      }
    };
    for (const FileDescription& file : program_.files) {
      names.insert(file.name.word);
      add(file.records);
    }
    add(program_.workingStorage.entries);
    add(program_.localStorage.entries);
    add(program_.linkage.entries);
    dataNames_ = std::move(names);
  }
  return dataNames_->contains(word);
}

bool SentenceReader::interruptsSentence(uint32_t at) {
  if (startsOrEndsProgram(parsing_, at)) return true;
  const T terminal = parsing_.at(at);
  const T next = parsing_.at(at + 1);
  if (terminal == T::END) return next == T::DECLARATIVES;
  if (isAny(terminal, T::Word, T::Integer) && next == T::SECTION) return true;
  if (terminal != T::Word || next != T::Period || !parsing_.tokens[at].inAreaA) return false;
  // In area A it is a paragraph's name, unless the statement before it needs or can use it.
  const T before = parsing_.at(at - 1);
  const bool complete =
      endsOperand(before) || isAny(before, T::ScopeEnd, T::EXIT, T::GOBACK, T::CONTINUE, T::RUN,
                                   T::TRUE, T::PROGRAM, T::TIMES, T::ROUNDED, T::DIVISION,
                                   T::SECTION, T::Missing, T::LINE, T::PAGE, T::SENTENCE);
  return complete && !isDataName(parsing_.word(at));
}

bool SentenceReader::startsPiece(uint32_t at, uint32_t begin) {
  const T before = parsing_.at(at - 1);
  switch (const T terminal = parsing_.at(at)) {
    case T::Period:
    case T::Missing:
    case T::ELSE:
    case T::ScopeEnd:
      return true;
    case T::NEXT:
      return parsing_.at(at + 1) == T::SENTENCE;
    case T::PERFORM:
      return before != T::EXIT;
    case T::EXIT:
      return before != T::UNTIL;
    case T::ENTRY:
      return before != T::TO;
    case T::READ:
      return parsing_.word(at + 1) != "ONLY";
    case T::WHEN:  // Also in the SUPPRESS phrase of XML GENERATE and JSON GENERATE.
      return !isMarkupVerb(parsing_.word(begin)) ||
             !isAny(parsing_.at(at + 1), T::Figurative, T::ZERO);
    case T::OtherVerb:
      return !isMarkupVerb(parsing_.word(begin)) ||
             (parsing_.word(at) != "GENERATE" && parsing_.word(at) != "SUPPRESS");
    default:
      return isVerb(terminal) || phraseAt(parsing_, at) || interruptsSentence(at);
  }
}

uint32_t SentenceReader::pieceEnd(uint32_t begin) {
  if (parsing_.at(begin) == T::EXEC) return execEnd(parsing_, begin);
  uint32_t at = begin + 1;
  if (parsing_.at(begin) == T::Missing) return at;
  while (!startsPiece(at, begin)) ++at;
  return at;
}

Opaque SentenceReader::opaque(TokenRange piece, std::string what) const {
  Opaque result{std::move(what)};
  for (uint32_t at = piece.begin; at < piece.end; ++at) {
    if (parsing_.at(at) != T::Word) continue;
    Name name{parsing_.tokens[at].text, {}, {at, at}};
    for (; parsing_.at(at + 1) == T::OF && parsing_.at(at + 2) == T::Word; at += 2) {
      name.qualifiers.push_back(parsing_.tokens[at + 2].text);
    }
    name.tokens.end = at + 1;
    result.names.push_back(std::move(name));
  }
  return result;
}

Action SentenceReader::actionOf(TokenRange piece, const std::string& verb) {
  const T terminal = parsing_.at(piece.begin);
  if (terminal == T::EXEC) return execIn(parsing_, piece, program_);
  if (terminal == T::Missing) {
    const std::string& name = parsing_.tokens[piece.begin].text;
    return Opaque{"COPY " + name, {}, name};
  }
  if (verb == "SERVICE") return Control();  // SERVICE LABEL and RELOAD only advise the optimiser.
  if (terminal == T::OtherVerb) return opaque(piece, verb);
  try {
    return actionIn(parsing_, piece);
  } catch (const Mismatch& mismatch) {
    if (auto what = extensionIn(parsing_, piece, mismatch.token)) {
      return opaque(piece, std::move(*what));
    }
    parsing_.report(mismatch, piece);
    return standInFor(terminal);
  }
}

Statement SentenceReader::statementIn(TokenRange piece) {
  std::string verb = verbOf(parsing_, piece);
  return {.verb = verb, .action = actionOf(piece, verb), .head = piece};
}

void SentenceReader::readWhen(TokenRange piece) {
  std::optional<Choice> choice = Choice{.tokens = piece};
  try {
    choice = choiceIn(parsing_, piece);
  } catch (const Mismatch& mismatch) {
    parsing_.report(mismatch, piece);
  }
  nesting_.addWhen(std::move(choice), piece);
}

uint32_t SentenceReader::readPiece(uint32_t begin) {
  const T terminal = parsing_.at(begin);
  if (terminal == T::ELSE) {
    nesting_.addElse({begin, begin + 1});
    return begin + 1;
  }
  if (terminal == T::ScopeEnd) {
    nesting_.addTerminator(begin);
    return begin + 1;
  }
  if (const std::optional<PhraseStart> phrase = phraseAt(parsing_, begin)) {
    nesting_.addPhrase(phrase->kind, phrase->negated, {begin, phrase->end});
    return phrase->end;
  }
  const TokenRange piece{begin, pieceEnd(begin)};
  if (terminal == T::WHEN) {
    readWhen(piece);
  } else if (isVerb(terminal) || isAny(terminal, T::NEXT, T::Missing)) {
    nesting_.addStatement(statementIn(piece));
  } else {
    parsing_.error(
        begin, fmt::format("expected a statement, but found {}", parsing_.describe(begin)),
        "check the verb's spelling; a paragraph's name has a period before and after it");
  }
  return piece.end;
}

Sentence SentenceReader::read(uint32_t begin) {
  uint32_t at = begin;
  while (parsing_.at(at) != T::Period && (at == begin || !interruptsSentence(at))) {
    at = readPiece(at);
    // The copybook most likely ends with a period, and a header may follow it.
    if (at == begin + 1 && parsing_.at(begin) == T::Missing) break;
  }
  const bool hasPeriod = parsing_.at(at) == T::Period;
  return {nesting_.finish(at), {begin, hasPeriod ? at + 1 : at}, hasPeriod};
}

}  // namespace cobeq::syntax
