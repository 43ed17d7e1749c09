// Another version of a random program: a fault, or a rewrite that keeps its meaning or nearly does.
// A rewrite that is only nearly right is the hardest case for a proof.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/build.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::search {

/// Each edit gives the whole new text, or nothing if the place that it drew does not suit it.
class RandomVersion {
 public:
  using Text = std::optional<std::string>;

  /// `live` has the first tokens of the statements that runs have met, which get most edits.
  RandomVersion(const std::string& text, std::set<uint32_t> live, std::mt19937& random)
      : text_(text),
        live_(std::move(live)),
        random_(random),
        bundle_(program::readBundleText("MAIN.cbl", text, {.format = source::Format::Free})),
        file_(*bundle_.files.front()) {
    for (size_t at = 0; at < text.size(); at = text.find('\n', at) + 1) lineStarts_.push_back(at);
    for (const syntax::Program& program : file_.programs) {
      for (const syntax::Paragraph& paragraph : program.paragraphs) {
        for (const syntax::Sentence& sentence : paragraph.sentences) collect(sentence.statements);
      }
    }
  }

  Text mutant() {
    const Site& site = anySite();
    switch (below(10)) {
      case 0:
        return with(site.statement->tokens, "CONTINUE");
      case 1:
        return withSpecialCase(*site.statement);
      case 2:
        return withOtherDeclaration();
      default:
        return withOtherWord(*site.statement);
    }
  }

  Text rewrite() {
    const Site& site = anySite();
    const syntax::Statement& statement = *site.statement;
    const std::string own = textOf(statement.tokens);
    switch (below(12)) {
      case 0:
        return renamed();
      case 1:
        return withOtherDeclaration();
      case 2:
        return withParagraphMoved();
      case 3:
        return extracted(statement);
      case 4:
        if (site.next == nullptr) return {};
        return with({statement.tokens.begin, site.next->tokens.end},
                    textOf(site.next->tokens) + "\n" + own);
      case 5:
        return with(statement.tokens,
                    oneIn(2) ? own + "\n" + own : "IF A > 4 " + own + " ELSE " + own + " END-IF");
      case 6:
        return withOtherRelation(statement);
      default:
        return restated(site);
    }
  }

 private:
  using Texts = std::vector<std::string>;
  struct Site {
    const syntax::Statement* statement = nullptr;
    const syntax::Statement* next = nullptr;
  };

  uint32_t below(size_t count) { return random_() % count; }
  bool oneIn(uint32_t count) { return below(count) == 0; }
  std::string any(const Texts& texts) { return texts[below(texts.size())]; }
  const Site& anySite() { return sites_[below(sites_.size())]; }

  void collect(const std::vector<syntax::Statement>& statements) {
    for (const syntax::Statement& one : statements) {
      const int weight = live_.contains(one.tokens.begin) ? 12 : 1;
      if (one.verb != "ENTRY")
        sites_.insert(sites_.end(), weight,
                      {&one, &one == &statements.back() ? nullptr : &one + 1});
      for (const syntax::Block* block : syntax::blocksOf(one)) collect(block->statements);
    }
  }

  size_t offsetOf(uint32_t token) const {
    const source::Location at = file_.tokens[token].location;
    return lineStarts_[at.line - 1] + at.column - 1;
  }
  std::string textOf(source::TokenRange range) const {
    return text_.substr(offsetOf(range.begin), offsetOf(range.end) - offsetOf(range.begin)) + " ";
  }
  std::string with(source::TokenRange range, const std::string& text) const {
    return text_.substr(0, offsetOf(range.begin)) + text + " " + text_.substr(offsetOf(range.end));
  }
  std::string word(uint32_t token) const { return source::spelling(file_.tokens[token]); }

  Text withOtherWord(const syntax::Statement& statement) {
    static const Texts classes{"= < > <= >=",
                               "+ - * /",
                               "AND OR",
                               "ALL LEADING FIRST",
                               "BEFORE AFTER",
                               "MAX MIN",
                               "ABS INTEGER INTEGER-PART",
                               "W1 W2 W3 W4 W5 A B C D E H O1 O2 O4 TURNS IN-AMT",
                               "I J",
                               "F G T FLAG WORD PHASE O3 O5 TEXT-6",
                               "'Y' 'N' '1' '2' 'A' 'B' SPACE",
                               "'12' 'AB' SPACES ZEROS",
                               "P1 P2 P3 P4"};
    const uint32_t at =
        statement.tokens.begin + below(statement.tokens.end - statement.tokens.begin);
    const std::string old = word(at);
    if (old == "ROUNDED" || old == "NOT") return with({at, at + 1}, "");
    if (old == "=" && statement.verb == "COMPUTE") return with({at, at + 1}, "ROUNDED =");
    if (file_.tokens[at].kind == source::TokenKind::Number) {
      const auto whole = parseInteger<int>(old);
      return with({at, at + 1}, whole ? std::to_string(*whole + (oneIn(2) ? 1 : -1)) : old + "1");
    }
    for (const std::string& alike : classes) {
      const std::string other = any(splitWords(alike));
      if (isOneOf(old, alike) && other != old) return with({at, at + 1}, other);
    }
    return {};
  }

  Text withSpecialCase(const syntax::Statement& statement) {
    const Texts tests{"A = 7",   "B = C",       "E = 123",    "D < -9",     "TURNS = 3", "G = 'B2'",
                      "W2 = 99", "PHASE = 'A'", "H = 999.99", "FLAG = '2'", "W4 < 0",    "O1 = 1"};
    std::string test = any(tests);
    if (oneIn(2)) test += " AND " + any(tests);
    return with(statement.tokens, "IF NOT (" + test + ") " + textOf(statement.tokens) + " END-IF");
  }

  Text withOtherDeclaration() {
    static const std::vector<Texts> alike{
        {"W1 PIC 9 VALUE 3", "W1 PIC 99 VALUE 3", "W1 PIC S9 VALUE 3", "W1 PIC 9 VALUE 4",
         "W1 PIC 9 COMP-3 VALUE 3"},
        {"W3 PIC S9V9 VALUE", "W3 PIC S9V99 VALUE", "W3 PIC S9V9 COMP-3 VALUE"},
        {"W4 PIC S99 COMP-3", "W4 PIC S999 COMP-3", "W4 PIC S99", "W4 PIC S99 COMP"},
        {"W5 PIC 9(4) COMP VALUE", "W5 PIC 9(4) COMP-5 VALUE", "W5 PIC 9(4) VALUE"},
        {"J PIC S9(4) COMP VALUE 2", "J PIC S9(3) COMP-3 VALUE 2", "J PIC 9(4) COMP VALUE 2"},
        {"TURNS PIC 9 VALUE 0", "TURNS PIC 99 VALUE 0", "TURNS PIC 9 VALUE 1"},
        {"WORD PIC X(3) VALUE", "WORD PIC X(4) VALUE", "WORD PIC X(3) JUST VALUE"},
        {"'05101599'", "'05101598'", "'06101599'"},
        {"'1' THRU '3'", "'1' '2' '3'", "'1' THRU '2'"},
        {"PIC Z9.9-", "PIC 99.9-", "PIC Z9.9+"},
        {"OUTSIDE PIC X VALUE 'N'", "OUTSIDE PIC X VALUE 'Y'"},
        {"CALLS PIC 9 VALUE 0", "CALLS PIC 99 VALUE 0"},
        {"PROGRAM-ID. MAIN.", "PROGRAM-ID. MAIN INITIAL."},
        {"PROGRAM-ID. SUB.", "PROGRAM-ID. SUB INITIAL."},
        {"01 TURNS", "LOCAL-STORAGE SECTION.\n01 TURNS"}};
    const Texts& forms = alike[below(alike.size())];
    std::string text = text_;
    replaceAll(text, forms.front(), any(forms));
    return text;
  }

  Text renamed() {
    const std::string name = any({"W1", "W2", "W4", "FLAG", "TURNS", "CELL", "P1", "P2", "P4"});
    std::string text = text_;
    for (uint32_t at = file_.tokens.size(); at-- > 0;) {
      if (file_.tokens[at].isWord(name) &&
          file_.tokens[at].location.inclusion == file_.tokens.front().location.inclusion)
        text.insert(offsetOf(at), "NEW-");
    }
    return text;
  }

  Text withParagraphMoved() {
    const size_t start = text_.find("\nP" + std::to_string(1 + below(3)) + ".\n");
    const size_t end = text_.find(".\nP", start + 4);
    const size_t last = text_.find("\nLAST-ONE.");
    if (start == std::string::npos || end > last) return {};
    std::string text = text_;
    std::rotate(text.begin() + start, text.begin() + end + 1, text.begin() + last);
    return text;
  }

  Text extracted(const syntax::Statement& statement) {
    const std::string name = "PART-" + std::to_string(below(1000));
    std::string text = with(statement.tokens, "PERFORM " + name);
    return text.insert(text.find("\nNEVER.\n"),
                       "\nGOBACK.\n" + name + ".\n" + textOf(statement.tokens) + ".");
  }

  Text withOtherRelation(const syntax::Statement& statement) {
    for (uint32_t at = statement.head.begin; at < statement.head.end; ++at) {
      const std::string old = word(at);
      if (!isOneOf(old, "< > <= >=")) continue;
      const bool isLess = old[0] == '<';
      const bool isStrict = old.size() == 1;
      if (oneIn(2))
        return with({at, at + 1}, std::string(isLess ? "NOT >" : "NOT <") + (isStrict ? "=" : ""));
      return with({at, at + 1}, old.substr(0, 1) + (isStrict ? "= " : " ") +
                                    (isLess == isStrict ? "-1 +" : "1 +"));
    }
    return {};
  }

  Text restatedIf(const Site& site, const syntax::If& branch) {
    const source::TokenRange whole = site.statement->tokens;
    const std::string test = textOf({whole.begin + 1, branch.then.body.begin});
    const std::string then = textOf(branch.then.body);
    const std::string other = branch.otherwise ? textOf(branch.otherwise->body) : "CONTINUE ";
    switch (below(4)) {
      case 0:
        return with(whole, "IF NOT (" + test + ")\n" + other + "ELSE\n" + then + "END-IF");
      case 1:
        return with(whole,
                    "EVALUATE TRUE WHEN " + test + then + "\nWHEN OTHER " + other + "END-EVALUATE");
      case 2:
        return with(whole,
                    "IF " + test + then + "END-IF\nIF NOT (" + test + ") " + other + "END-IF");
      default:
        if (site.next == nullptr) return {};
        const std::string next = textOf(site.next->tokens);
        return with({whole.begin, site.next->tokens.end},
                    "IF " + test + then + next + "\nELSE " + other + next + "END-IF");
    }
  }

  Text restatedArithmetic(const syntax::Statement& statement, const syntax::Arithmetic& sum) {
    if (sum.giving || sum.receivers.size() != 1 || sum.operands.size() != 1) return {};
    const std::string to = textOf(sum.receivers[0].item.tokens);
    const std::string head = "COMPUTE " + to + (sum.receivers[0].rounded ? "ROUNDED = " : "= ");
    const uint32_t equals = sum.receivers[0].item.tokens.end + (sum.receivers[0].rounded ? 1 : 0);
    if (sum.verb != syntax::ArithmeticVerb::Compute) {
      const std::string sign(1, "+-*/"[static_cast<int>(sum.verb)]);
      return with(statement.head, head + to + sign + " " + textOf(sum.operands[0].tokens));
    }
    const std::string value = textOf({equals + 1, statement.head.end});
    if (oneIn(2)) return with(statement.head, "COMPUTE SPARE = " + value + "\n" + head + "SPARE");
    return with(statement.head,
                head + "(" + value + any({") * 2 / 2", ") / 4 * 4", ") + A - A", ") / 3 * 3"}));
  }

  Text restated(const Site& site) {
    const syntax::Statement& statement = *site.statement;
    if (const auto* branch = std::get_if<syntax::If>(&statement.action))
      return restatedIf(site, *branch);
    if (const auto* sum = std::get_if<syntax::Arithmetic>(&statement.action))
      return restatedArithmetic(statement, *sum);
    if (const auto* move = std::get_if<syntax::Move>(&statement.action)) {
      const std::string from = textOf(move->from.tokens);
      const std::string to = textOf(move->to[0].tokens);
      if (move->to.size() > 1) return {};
      const std::string spare = any({"SPARE", "SPARE-TEXT"});
      return with(statement.tokens,
                  oneIn(3) ? "COMPUTE " + to + "= " + from
                           : "MOVE " + from + "TO " + spare + " MOVE " + spare + " TO " + to);
    }
    const auto* loop = std::get_if<syntax::Perform>(&statement.action);
    if (loop == nullptr || !loop->body || loop->varying.empty()) return {};
    const syntax::Varying& varying = loop->varying[0];
    const std::string counter = textOf(varying.counter.tokens);
    const std::string test = textOf({varying.by.tokens.end + 1, statement.head.end});
    const std::string pass =
        textOf(loop->body->body) + "ADD " + textOf(varying.by.tokens) + "TO " + counter;
    const std::string peeled = oneIn(2) ? "IF NOT (" + test + ") " + pass + "END-IF\n" : "";
    return with(statement.tokens, "MOVE " + textOf(varying.from.tokens) + "TO " + counter + peeled +
                                      "PERFORM UNTIL " + test + pass + "END-PERFORM");
  }

  std::string text_;
  std::set<uint32_t> live_;
  std::mt19937& random_;
  program::Bundle bundle_;
  const syntax::SourceFile& file_;
  std::vector<size_t> lineStarts_;
  std::vector<Site> sites_;
};

}  // namespace cobeq::search
