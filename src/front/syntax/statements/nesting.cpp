#include "statements/nesting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cobeq/base/overloaded.hpp"
#include "cobeq/front/syntax/parse.hpp"

namespace cobeq::syntax {
namespace {

using T = Terminal;

bool verbTakes(T verb, PhraseKind kind) {
  switch (kind) {
    case PhraseKind::SizeError:
      return isAny(verb, T::ADD, T::SUBTRACT, T::MULTIPLY, T::DIVIDE, T::COMPUTE);
    case PhraseKind::Overflow:
      return isAny(verb, T::STRING, T::UNSTRING, T::CALL);
    case PhraseKind::Exception:
      return isAny(verb, T::CALL, T::OtherVerb);
    case PhraseKind::AtEnd:
      return isAny(verb, T::READ, T::RETURN, T::SEARCH);
    case PhraseKind::InvalidKey:
      return isAny(verb, T::READ, T::WRITE, T::REWRITE, T::DELETE, T::START);
    case PhraseKind::EndOfPage:
      return verb == T::WRITE;
  }
  return false;
}

bool hasRoomFor(const Statement& statement, PhraseKind kind, bool negated) {
  if (const auto* search = std::get_if<Search>(&statement.action)) {
    if (negated || !search->whens.empty()) return false;
  }
  return std::ranges::none_of(statement.phrases, [&](const Phrase& phrase) {
    return phrase.kind == kind && phrase.negated == negated;
  });
}

}  // namespace

std::vector<const Block*> blocksOf(const Statement& statement) {
  std::vector<const Block*> blocks;
  for (const Phrase& phrase : statement.phrases) blocks.push_back(&phrase.block);
  const auto addIfWritten = [&](const std::optional<Block>& block) {
    if (block) blocks.push_back(&*block);
  };
  std::visit(
      Overloaded{[&](const If& branch) {
                   blocks.push_back(&branch.then);
                   addIfWritten(branch.otherwise);
                 },
                 [&](const Evaluate& evaluate) {
                   for (const When& when : evaluate.whens) blocks.push_back(&when.block);
                   addIfWritten(evaluate.other);
                 },
                 [&](const Search& search) {
                   for (const SearchWhen& when : search.whens) blocks.push_back(&when.block);
                 },
                 [&](const Perform& perform) { addIfWritten(perform.body); }, [](const auto&) {}},
      statement.action);
  return blocks;
}

void Nesting::begin(Open& open, Block& block, TokenRange header) {
  block.header = header;
  block.body = {header.end, header.end};
  open.block = &block;
}

void Nesting::check(const Statement& statement) {
  const uint32_t verb = statement.head.begin;
  const auto* evaluate = std::get_if<Evaluate>(&statement.action);
  const auto* search = std::get_if<Search>(&statement.action);
  if ((evaluate && evaluate->whens.empty() && !evaluate->other) ||
      (search && search->whens.empty())) {
    parsing_.error(verb, fmt::format("this {} has no WHEN", statement.verb),
                   "start its first arm with WHEN");
  }
  if (parsing_.at(verb) == T::InlinePerform && !statement.terminated) {
    parsing_.warn(verb, "this inline PERFORM has no END-PERFORM; it ends with what holds it",
                  "add one where its loop should end");
  }
}

void Nesting::closeInnermost(uint32_t end) {
  Statement& statement = open_.back().statement;
  statement.tokens = {statement.head.begin, end};
  check(statement);
  Block* outer = open_.size() > 1 ? open_[open_.size() - 2].block : nullptr;
  if (outer != nullptr) outer->body.end = end;
  (outer != nullptr ? outer->statements : statements_).push_back(std::move(statement));
  open_.pop_back();
}

template <class Takes>
Nesting::Open* Nesting::unwindTo(uint32_t token, Takes takes) {
  size_t depth = open_.size();
  while (depth > 0 && !takes(open_[depth - 1].statement)) --depth;
  if (depth == 0) return nullptr;
  while (open_.size() > depth) closeInnermost(token);
  return &open_.back();
}

void Nesting::addStatement(Statement statement) {
  const TokenRange head = statement.head;
  if (!open_.empty() && open_.back().block == nullptr) closeInnermost(head.begin);
  if (open_.size() > limits::statementDepth) {
    parsing_.refuse(head.begin,
                    fmt::format("statements are nested over {} deep", limits::statementDepth),
                    "move the inner ones to a paragraph, or turn a chain of ELSE IF into EVALUATE");
  }
  Open& open = open_.emplace_back(Open{std::move(statement)});
  if (auto* branch = std::get_if<If>(&open.statement.action)) begin(open, branch->then, head);
  if (auto* perform = std::get_if<Perform>(&open.statement.action);
      perform && parsing_.at(head.begin) == T::InlinePerform) {
    begin(open, perform->body.emplace(), head);
  }
}

void Nesting::addElse(TokenRange piece) {
  Open* open = unwindTo(piece.begin, [](const Statement& statement) {
    const auto* branch = std::get_if<If>(&statement.action);
    return branch && !branch->otherwise;
  });
  if (open == nullptr) {
    parsing_.error(piece.begin, "this ELSE belongs to no IF",
                   "look above it for a period or an END-IF that ends the IF too early");
    return;
  }
  begin(*open, std::get<If>(open->statement.action).otherwise.emplace(), piece);
}

void Nesting::addChoice(Open& open, Evaluate& evaluate, Choice choice) {
  const size_t subjects = evaluate.subjects.size();
  // Either is empty only where its own fault has been reported.
  if (choice.objects.size() != subjects && subjects != 0 && !choice.objects.empty()) {
    parsing_.error(choice.tokens.begin,
                   fmt::format("this WHEN has {} objects, but its EVALUATE has {} subjects",
                               choice.objects.size(), subjects),
                   "give one object for each subject, joined by ALSO");
  }
  TokenRange header = choice.tokens;
  if (!evaluate.whens.empty() && evaluate.whens.back().block.statements.empty()) {
    header.begin = evaluate.whens.back().block.header.begin;
  } else {
    evaluate.whens.emplace_back();
  }
  evaluate.whens.back().choices.push_back(std::move(choice));
  begin(open, evaluate.whens.back().block, header);
}

void Nesting::addWhen(std::optional<Choice> choice, TokenRange piece) {
  Open* open = unwindTo(piece.begin, [&](const Statement& statement) {
    if (const auto* evaluate = std::get_if<Evaluate>(&statement.action)) return !evaluate->other;
    const auto* search = std::get_if<Search>(&statement.action);
    return search && choice && (!search->all || search->whens.empty());
  });
  if (open == nullptr) {
    parsing_.error(piece.begin, "this WHEN belongs to no EVALUATE or SEARCH",
                   "look above it for a period, or for a WHEN OTHER, which must come last");
    return;
  }
  auto* evaluate = std::get_if<Evaluate>(&open->statement.action);
  if (!choice) {
    // Compilers refuse it, or disagree on whether that WHEN shares the statements of OTHER.
    if (!evaluate->whens.empty() && evaluate->whens.back().block.statements.empty()) {
      parsing_.error(piece.begin, "the WHEN before this WHEN OTHER has no statement",
                     "give it one, such as CONTINUE, or remove it");
    }
    begin(*open, evaluate->other.emplace(), piece);
  } else if (evaluate != nullptr) {
    addChoice(*open, *evaluate, std::move(*choice));
  } else {
    SearchWhen& when = std::get<Search>(open->statement.action).whens.emplace_back();
    begin(*open, when.block, piece);
    if (choice->objects.empty()) return;
    std::optional<Condition>& condition = choice->objects[0].condition;
    if (condition && choice->objects.size() == 1) {
      when.condition = std::move(*condition);
    } else {
      parsing_.error(piece.begin, "a SEARCH's WHEN takes one condition",
                     "if this WHEN belongs to an EVALUATE, end the SEARCH with END-SEARCH");
    }
  }
}

void Nesting::addPhrase(PhraseKind kind, bool negated, TokenRange piece) {
  const auto verbOf = [&](const Statement& statement) { return parsing_.at(statement.head.begin); };
  const bool contested = kind == PhraseKind::Exception && !open_.empty() &&
                         open_.back().block == nullptr &&
                         isAny(verbOf(open_.back().statement), T::ACCEPT, T::DISPLAY);
  Open* open = unwindTo(piece.begin, [&](const Statement& statement) {
    return verbTakes(verbOf(statement), kind) && hasRoomFor(statement, kind, negated);
  });
  if (open != nullptr && contested) {
    parsing_.warn(piece.begin,
                  fmt::format("this phrase is read as IBM does, as part of the {}; GnuCOBOL gives "
                              "it to the statement just before it",
                              open->statement.verb),
                  "to test it with GnuCOBOL, end that statement with END-DISPLAY or END-ACCEPT");
  }
  // Only GnuCOBOL gives these two the phrase, so a CALL around them has the first claim to it.
  if (open == nullptr && kind == PhraseKind::Exception) {
    open = unwindTo(piece.begin, [&](const Statement& statement) {
      return isAny(verbOf(statement), T::ACCEPT, T::DISPLAY) &&
             hasRoomFor(statement, kind, negated);
    });
  }
  if (open == nullptr) {
    const auto words = std::span(parsing_.tokens).subspan(piece.begin, piece.end - piece.begin);
    parsing_.error(piece.begin, fmt::format("no open statement takes {}", normalText(words)),
                   "look above it for a period that ends its statement too early");
    return;
  }
  begin(*open, open->statement.phrases.emplace_back(Phrase{kind, negated}).block, piece);
}

void Nesting::addTerminator(uint32_t token) {
  const std::string_view verb = parsing_.word(token).substr(std::string_view("END-").size());
  Open* open = unwindTo(token, [&](const Statement& statement) {
    const uint32_t first = statement.head.begin;
    return parsing_.word(first) == verb && parsing_.at(first) != T::PERFORM;
  });
  if (open == nullptr) {
    parsing_.error(token, fmt::format("this END-{0} belongs to no {0}", verb),
                   "remove it, or look above it for a period that ends the statement too early");
    return;
  }
  open->statement.terminated = true;
  closeInnermost(token + 1);
}

std::vector<Statement> Nesting::finish(uint32_t end) {
  while (!open_.empty()) closeInnermost(end);
  return std::exchange(statements_, {});
}

}  // namespace cobeq::syntax
