#include "engine.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/front/syntax/parse.hpp"

namespace cobeq::syntax {
namespace {

using enum Terminal;

/// The parser needs only a terminal; its index leads back to our own token.
class PieceToken final : public antlr4::Token {
 public:
  PieceToken(size_t type, size_t index) : type_(type), index_(index) {}

  size_t getType() const override { return type_; }
  size_t getTokenIndex() const override { return index_; }
  std::string getText() const override { return {}; }
  size_t getLine() const override { return 0; }
  size_t getCharPositionInLine() const override { return 0; }
  size_t getChannel() const override { return DEFAULT_CHANNEL; }
  size_t getStartIndex() const override { return index_; }
  size_t getStopIndex() const override { return index_; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }
  std::string toString() const override { return {}; }

 private:
  size_t type_;
  size_t index_;
};

std::string describeExpected(const antlr4::misc::IntervalSet& expected) {
  constexpr size_t mostListed = 4;
  const auto has = [&](Terminal terminal) {
    return expected.contains(static_cast<size_t>(terminal));
  };
  if (has(ConditionOpen) && has(Equal) && has(Literal)) return "a condition";
  if (has(Word) && has(Literal)) return "a name or a literal";
  if (has(Word)) return "a name";
  if (has(Picture)) return "a picture string";
  if (has(Literal)) return "a literal";
  if (has(Integer)) return "an integer";
  if (has(Close)) return "a closing parenthesis";
  if (expected.size() == 1 && has(Equal)) return "=";
  if (expected.size() > mostListed) return {};
  std::vector<std::string> words;
  for (const ssize_t type : expected.toList()) {
    if (type < static_cast<ssize_t>(ACCEPT)) return {};
    words.emplace_back(nameOf(static_cast<Terminal>(type)));
    std::ranges::replace(words.back(), '_', '-');
  }
  return join(words, " or ");
}

/// Gives up on a piece at its first fault. The next piece starts afresh, which is all the
/// recovery that there is.
class GiveUp final : public antlr4::ANTLRErrorStrategy {
 public:
  antlr4::Token* recoverInline(antlr4::Parser* parser) override { fail(parser); }
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException&) override {
    fail(parser);
  }
  void recover(antlr4::Parser* parser, std::exception_ptr) override { fail(parser); }
  void reset(antlr4::Parser*) override {}
  void sync(antlr4::Parser*) override {}
  void reportMatch(antlr4::Parser*) override {}
  bool inErrorRecoveryMode(antlr4::Parser*) override { return false; }

 private:
  [[noreturn]] static void fail(antlr4::Parser* parser) {
    Builder::reject(parser->getCurrentToken(), describeExpected(parser->getExpectedTokens()));
  }
};

}  // namespace

class PieceStream final : public antlr4::TokenStream {
 public:
  explicit PieceStream(Parsing& parsing) : parsing_(parsing) {}

  void load(TokenRange piece, bool isEntry) {
    if (piece.end - piece.begin > limits::statementTokens) {
      parsing_.refuse(
          piece.begin,
          fmt::format("the statement or entry has over {} words", limits::statementTokens),
          "split it into several");
    }
    tokens_.clear();
    at_ = 0;
    for (uint32_t index = piece.begin; index < piece.end; ++index) {
      const Terminal terminal = parsing_.terminals[index];
      if (isEntry && terminal == IS) continue;
      if (terminal == Stray && parsing_.word(index) == ",") continue;  // As an EXEC block has them.
      tokens_.emplace_back(static_cast<size_t>(terminal), index);
    }
    tokens_.emplace_back(antlr4::Token::EOF, piece.end);
  }

  antlr4::Token* LT(ssize_t k) override { return &tokens_[place(k)]; }
  size_t LA(ssize_t k) override { return tokens_[place(k)].getType(); }
  void consume() override { ++at_; }
  antlr4::Token* get(size_t index) const override { return &tokens_[index]; }
  size_t index() override { return at_; }
  void seek(size_t index) override { at_ = index; }
  size_t size() override { return tokens_.size(); }
  ssize_t mark() override { return 0; }
  void release(ssize_t) override {}
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval&) override { return {}; }
  std::string getText(antlr4::RuleContext*) override { return {}; }
  std::string getText(antlr4::Token*, antlr4::Token*) override { return {}; }

 private:
  /// 1 is the current token, and -1 the one before it.
  size_t place(ssize_t k) const {
    const ssize_t wanted = static_cast<ssize_t>(at_) + (k > 0 ? k - 1 : k);
    return std::clamp<ssize_t>(wanted, 0, static_cast<ssize_t>(tokens_.size()) - 1);
  }

  Parsing& parsing_;
  mutable std::vector<PieceToken> tokens_;  // ANTLR hands out mutable tokens from a const stream.
  size_t at_ = 0;
};

Engine::Engine(Parsing& parsing)
    : stream_(std::make_unique<PieceStream>(parsing)), parser_(stream_.get()) {
  parser_.setBuildParseTree(false);  // The grammar's labels hold all that we read.
  parser_.setErrorHandler(std::make_shared<GiveUp>());
}

Engine::~Engine() = default;

Cobol& Engine::start(TokenRange piece, bool isEntry) {
  parser_.reset();
  stream_->load(piece, isEntry);
  return parser_;
}

Parsing::Parsing(const source::Sources& sources, const std::vector<source::Token>& tokens)
    : sources(sources), tokens(tokens), engine(std::make_unique<Engine>(*this)) {}

Parsing::~Parsing() = default;

}  // namespace cobeq::syntax
