#include "terminals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "cobeq/base/text.hpp"
#include "cobeq/front/syntax/parse.hpp"
#include "parsing.hpp"

namespace cobeq::syntax {
namespace {

using enum Terminal;
using source::TokenKind;

struct Spellings {
  Terminal terminal;
  std::string_view words;
};

constexpr Spellings namedTerminals[] = {
#define COBEQ_TERMINAL(name, number) {name, #name},
#include "terminals.inc"
#undef COBEQ_TERMINAL
};

constexpr Spellings otherSpellings[] = {
    {Figurative,
     "SPACE SPACES HIGH-VALUE HIGH-VALUES LOW-VALUE LOW-VALUES QUOTE QUOTES NULL NULLS"},
    {UsageWord,
     "BINARY COMP COMPUTATIONAL COMP-1 COMPUTATIONAL-1 COMP-2 COMPUTATIONAL-2 COMP-3 "
     "COMPUTATIONAL-3 COMP-4 COMPUTATIONAL-4 COMP-5 COMPUTATIONAL-5 COMP-6 COMP-X COMPUTATIONAL-X "
     "COMP-N PACKED-DECIMAL DISPLAY-1 INDEX PROCEDURE-POINTER FUNCTION-POINTER PROGRAM-POINTER "
     "POINTER-32 UTF-8 BINARY-CHAR BINARY-SHORT BINARY-LONG BINARY-DOUBLE BINARY-C-LONG "
     "FLOAT-SHORT FLOAT-LONG SIGNED-INT UNSIGNED-INT SIGNED-LONG UNSIGNED-LONG SIGNED-SHORT "
     "UNSIGNED-SHORT SIGNED UNSIGNED"},
    {OtherClause, "BASED TYPEDEF TYPE SAME SQL OBJECT LIKE"},
    {Category,
     "ALPHABETIC ALPHANUMERIC ALPHANUMERIC-EDITED NUMERIC NUMERIC-EDITED NATIONAL NATIONAL-EDITED "
     "DBCS EGCS"},
    {ClassWord, "ALPHABETIC-LOWER ALPHABETIC-UPPER KANJI POSITIVE NEGATIVE"},
    {ScreenWord,
     "COL COLUMN POSITION ERASE BELL BEEP BLINK HIGHLIGHT LOWLIGHT REVERSE-VIDEO UNDERLINE "
     "FOREGROUND-COLOR BACKGROUND-COLOR CONTROL"},
    {CicsMacro, "DFHRESP DFHVALUE"},
    {Direction, "ASCENDING DESCENDING"},
    {OtherVerb,
     "ALLOCATE COMMIT DISABLE ENABLE EXAMINE EXHIBIT FREE GENERATE INITIATE INVOKE JSON PURGE "
     "READY RECEIVE RESET ROLLBACK SEND SERVICE SUPPRESS TERMINATE TRANSFORM UNLOCK XML"},
    {ScopeEnd,
     "END-ACCEPT END-ADD END-CALL END-COMPUTE END-DELETE END-DISPLAY END-DIVIDE END-EVALUATE "
     "END-IF END-INVOKE END-JSON END-MULTIPLY END-PERFORM END-READ END-RECEIVE END-RETURN "
     "END-REWRITE END-SEARCH END-START END-STRING END-SUBTRACT END-UNSTRING END-WRITE END-XML"},
    {Header,
     "IDENTIFICATION PROGRAM-ID SOURCE-COMPUTER OBJECT-COMPUTER SPECIAL-NAMES REPOSITORY "
     "FILE-CONTROL I-O-CONTROL"},
    {Close, ")"},
    {GroupOpen, "("},
    {Colon, ":"},
    {Plus, "+"},
    {Minus, "-"},
    {Times, "*"},
    {Over, "/"},
    {Power, "**"},
    {Equal, "= EQUAL EQUALS"},
    {Unequal, "<>"},
    {Less, "< LESS"},
    {Greater, "> GREATER"},
    {AtMost, "<="},
    {AtLeast, ">="},
    {AREA, "AREAS"},
    {CHARACTERS, "CHARACTER"},
    {CORRESPONDING, "CORR"},
    {END_OF_PAGE, "EOP"},
    {INITIALIZE, "INITIALISE"},
    {IS, "ARE"},
    {JUSTIFIED, "JUST"},
    {LINE, "LINES"},
    {OF, "IN"},
    {PICTURE, "PIC"},
    {RECORD, "RECORDS"},
    {REEL, "UNIT"},
    {REPORT, "REPORTS"},
    {SIDE, "LEFT RIGHT"},
    {SYNCHRONIZED, "SYNC"},
    {THROUGH, "THRU"},
    {VALUE, "VALUES"},
    {ZERO, "ZEROS ZEROES"},
};

constexpr std::string_view softPrefixes[] = {
    "BINARY-",         "EQUALS",     "FLOAT-", "INITIALISE", "NATIONAL",
    "PROGRAM-POINTER", "REPOSITORY", "SIGNED", "UNSIGNED",   "UTF-8"};

struct Keyword {
  Terminal terminal = Word;
  /// Not every compiler reserves it, so a program that declares it uses it as a name.
  bool soft = false;
};

std::unordered_map<std::string, Keyword> makeKeywords() {
  std::unordered_map<std::string, Keyword> keywords;
  const auto add = [&](Terminal terminal, std::string word) {
    std::ranges::replace(word, '_', '-');
    const bool soft = isAny(terminal, OtherClause, ScreenWord, OtherVerb, CONSTANT, DEFAULT,
                            PASSWORD, SHARING, UNBOUNDED, VOLATILE) ||
                      std::ranges::any_of(softPrefixes, [&](std::string_view prefix) {
                        return word.starts_with(prefix);
                      });
    keywords[word] = {terminal, soft};
  };
  for (const auto& [terminal, name] : namedTerminals) {
    if (terminal >= ACCEPT && terminal != SIDE) add(terminal, std::string(name));
  }
  for (const auto& [terminal, words] : otherSpellings) {
    for (const std::string& word : splitWords(words)) add(terminal, word);
  }
  return keywords;
}

Keyword keywordOf(const source::Token& token) {
  static const auto keywords = makeKeywords();
  switch (token.kind) {
    case TokenKind::Word:
    case TokenKind::Symbol: {
      const auto found = keywords.find(token.text);
      if (found != keywords.end()) return found->second;
      return {token.kind == TokenKind::Word ? Word : Stray};
    }
    case TokenKind::Number:
      return {token.text.find_first_of("+-.") == std::string::npos ? Integer : Number};
    case TokenKind::Picture:
      return {Picture};
    case TokenKind::Period:
      return {Period};
    case TokenKind::Missing:
      return {Missing};
    default:
      return {Literal};
  }
}

bool declaresName(const Parsing& parsing, uint32_t at) {
  const Terminal before = parsing.at(at - 1);
  if (before == Integer) return isAny(parsing.at(at - 2), Period, Missing);
  if (before == Period) {
    return parsing.at(at + 1) == SECTION ||
           (parsing.at(at + 1) == Period && parsing.tokens[at].inAreaA);
  }
  if (before == PERFORM) return !parsing.tokens[at].startsLine;
  if (before == TO) return parsing.at(at - 2) == GO;
  if (before == BY) return parsing.at(at - 2) == INDEXED;
  return isAny(before, FD, SD, SELECT, THROUGH, INDEXED);
}

void releaseDeclaredWords(Parsing& parsing, const std::vector<uint32_t>& softWords) {
  std::unordered_set<std::string_view> declared;
  for (const uint32_t at : softWords) {
    if (declaresName(parsing, at)) declared.insert(parsing.word(at));
  }
  for (const uint32_t at : softWords) {
    if (declared.contains(parsing.word(at))) parsing.terminals[at] = Word;
  }
}

bool performsInline(const Parsing& parsing, uint32_t at) {
  if (!isAny(parsing.at(++at), Word, Integer) || parsing.word(at) == "FOREVER") return true;
  for (++at; parsing.at(at) == OF;) at += 2;
  return isAny(parsing.at(at), TIMES, GroupOpen);
}

/// Gives the terminals that depend on a token's neighbours, so that the grammar needs to look no
/// further than one token.
class Refiner {
 public:
  explicit Refiner(Parsing& parsing) : parsing_(parsing), terminals_(parsing.terminals) {}

  void refine(uint32_t begin, uint32_t end) {
    for (uint32_t at = begin; at < end; ++at) {
      if (!open_.empty()) noteContent(at);
      refineOne(at);
    }
  }

 private:
  struct Open {
    uint32_t token = 0;
    bool followsName = false;
    bool hasColon = false;
    bool hasCondition = false;
  };

  bool inList() const { return !open_.empty() && open_.back().followsName; }

  void noteContent(uint32_t at) {
    const Terminal terminal = terminals_[at];
    Open& open = open_.back();
    if (terminal == Colon) open.hasColon = true;
    const bool namesClass =
        !open.followsName && isAny(terminal, Word, ZERO) && endsOperand(terminals_[at - 1]);
    if (namesClass || isAny(terminal, Equal, Unequal, Less, Greater, AtMost, AtLeast, AND, OR, NOT,
                            IS, ClassWord, Category, OMITTED)) {
      open.hasCondition = true;
    }
  }

  void openParenthesis(uint32_t at) {
    if (open_.size() == limits::parentheses) {
      parsing_.refuse(at, fmt::format("parentheses are nested over {} deep", limits::parentheses),
                      "compute the inner part in a statement of its own");
    }
    const bool startsArgument = inList() && parsing_.tokens[at].separated;
    open_.push_back({at, isAny(parsing_.at(at - 1), Word, CicsMacro) && !startsArgument});
  }

  void closeParenthesis() {
    if (open_.empty()) return;
    const Open open = open_.back();
    open_.pop_back();
    if (open.hasCondition) {
      terminals_[open.token] = ConditionOpen;
      if (!open_.empty()) open_.back().hasCondition = true;
    } else if (open.hasColon) {
      terminals_[open.token] = SliceOpen;
    } else if (open.followsName) {
      terminals_[open.token] = ListOpen;
    }
  }

  void refineOne(uint32_t at) {
    Terminal& terminal = terminals_[at];
    const Terminal before = parsing_.at(at - 1);
    const Terminal after = parsing_.at(at + 1);
    if (before == FUNCTION && parsing_.tokens[at].kind == TokenKind::Word) terminal = Word;
    if (before == GroupOpen && parsing_.at(at - 2) == CicsMacro) terminal = Word;
    switch (terminal) {
      case GroupOpen:
        openParenthesis(at);
        break;
      case Close:
        closeParenthesis();
        break;
      case Period:
        open_.clear();
        break;
      case Plus:
      case Minus:
        if (!endsOperand(before) || (inList() && parsing_.tokens[at].separated)) terminal = Sign;
        break;
      case OR:
        if (after == Equal && isAny(before, Greater, Less, THAN)) terminal = OrEqual;
        break;
      case ALL:
        if (inList() && after != Literal) terminal = EveryRow;
        break;
      case PERFORM:
        if (before != EXIT && performsInline(parsing_, at)) terminal = InlinePerform;
        break;
      default:
        break;
    }
  }

  Parsing& parsing_;
  std::vector<Terminal>& terminals_;
  std::vector<Open> open_;
};

}  // namespace

std::string_view nameOf(Terminal terminal) {
  const auto* found = std::ranges::find(namedTerminals, terminal, &Spellings::terminal);
  return found == std::end(namedTerminals) ? "" : found->words;
}

bool isVerb(Terminal terminal) {
  return isAny(terminal, ACCEPT, ADD, ALTER, CALL, CANCEL, CLOSE, COMPUTE, CONTINUE, DELETE,
               DISPLAY, DIVIDE, ENTRY, EVALUATE, EXEC, EXIT, GO, GOBACK, IF, INITIALIZE, INSPECT,
               MERGE, MOVE, MULTIPLY, OPEN, PERFORM, InlinePerform, READ, RELEASE, RETURN, REWRITE,
               SEARCH, SET, SORT, START, STOP, STRING, SUBTRACT, UNSTRING, WRITE, OtherVerb);
}

bool endsOperand(Terminal terminal) {
  return isAny(terminal, Word, Integer, Number, Literal, Figurative, ZERO, Terminal::Close);
}

void assignTerminals(Parsing& parsing) {
  const uint32_t begin = parsing.size();
  std::vector<uint32_t> softWords;
  parsing.terminals.reserve(parsing.tokens.size());
  for (const source::Token& token : std::span(parsing.tokens).subspan(begin)) {
    const Keyword keyword = token.embedded ? Keyword{Embedded} : keywordOf(token);
    if (keyword.soft) softWords.push_back(parsing.size());
    parsing.terminals.push_back(keyword.terminal);
  }
  releaseDeclaredWords(parsing, softWords);
  // Counting now refuses an oversized source before any of its tree is built.
  for (uint32_t at = begin; at < parsing.size(); ++at) {
    const Terminal terminal = parsing.at(at);
    const bool startsEntry = parsing.at(at - 1) == Period && terminal != Period;
    if (startsEntry || isVerb(terminal) || isAny(terminal, WHEN, NEXT, SELECT, FD, SD) ||
        (terminal == Integer && parsing.tokens[at].startsLine)) {
      parsing.count(at);
    }
  }
  Refiner(parsing).refine(begin, parsing.size());
}

void assignArgumentTerminals(Parsing& parsing, uint32_t begin, uint32_t end) {
  for (uint32_t at = begin; at < end; ++at) {
    const Keyword keyword = keywordOf(parsing.tokens[at]);
    parsing.terminals[at] = keyword.soft ? Word : keyword.terminal;
  }
  Refiner(parsing).refine(begin, end);
}

}  // namespace cobeq::syntax
