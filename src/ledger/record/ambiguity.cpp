#include "record/ambiguity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cobeq/base/text.hpp"
#include "record/typed_text.hpp"

namespace cobeq::ledger {
namespace {

class AmbiguityCheck {
 public:
  AmbiguityCheck(const program::Program& program, const std::string& option)
      : program_(program), option_(option) {}

  void check(std::string_view cobol) {
    std::vector<TypedPiece> pieces = piecesOfTyped(cobol);
    std::erase_if(pieces, [](const TypedPiece& piece) {
      return piece.kind == TypedPiece::Kind::Space || piece.text.starts_with("*>");
    });
    for (size_t at = 0; at < pieces.size(); ++at) {
      if (pieces[at].place != TypedPiece::Place::Open) continue;
      const std::string word = upperCase(pieces[at].text);
      const TypedPiece next = at + 1 < pieces.size() ? pieces[at + 1] : TypedPiece{};
      if (word == "(") {
        if (next.place == TypedPiece::Place::Open) joins_.emplace_back();
      } else if (word == ")") {
        if (joins_.size() > 1) joins_.pop_back();
      } else if (partsConditions(word)) {
        endTest();
        joins_ = {""};
        test_ = {};
      } else if (word == "AND" || (word == "OR" && !isWithinRelation(next))) {
        joinBy(word);
      } else if (word == "NOT") {
        test_.isNegated = test_.isNegated || next.text != "(";
      } else {
        test_.words.push_back(word);
        test_.depth = joins_.size();
      }
    }
    endTest();
  }

 private:
  /// What stands between two ANDs or ORs.
  struct Test {
    std::string join;  ///< The AND or OR before it.
    size_t depthOfJoin = 0;
    size_t depth = 0;
    std::vector<std::string> words;  ///< Without NOT, parentheses and subscripts.
    bool isNegated = false;
  };

  static bool isRelation(const std::string& word) {
    return isOneOf(word, "IS = < > GREATER LESS EQUAL EQUALS");
  }

  static bool isValue(const std::string& word) {
    const TypedPiece::Kind kind = piecesOfTyped(word).front().kind;
    return kind == TypedPiece::Kind::Number || kind == TypedPiece::Kind::Literal ||
           isOneOf(word, "ZERO ZEROS ZEROES SPACE SPACES");
  }

  /// A name or a formula. A test of a class or a sign has two words in a row.
  static bool isOperand(const std::vector<std::string>& words) {
    const auto isTerm = [](const std::string& word) {
      return !isOneOf(word, "OF IN FUNCTION + - * /");
    };
    const auto areTerms = [&](const auto& a, const auto& b) { return isTerm(a) && isTerm(b); };
    return std::ranges::none_of(words, isRelation) &&
           std::ranges::adjacent_find(words, areTerms) == words.end();
  }

  /// A condition name is no field, though a field may qualify it.
  bool isField(const std::string& word) const {
    const auto found = program::findReference(program_, word);
    const auto* error = std::get_if<program::ReferenceError>(&found);
    return error == nullptr || error->kind == program::ReferenceError::Kind::Ambiguous;
  }

  /// The OR of `LESS THAN OR EQUAL TO`.
  bool isWithinRelation(const TypedPiece& next) const {
    return upperCase(next.text) == "EQUAL" && !test_.words.empty() &&
           isOneOf(test_.words.back(), "THAN GREATER LESS");
  }

  [[noreturn]] void refuse(const std::string& why, std::string advice) const {
    throw InputError({option_}, "the condition is ambiguous: " + why, std::move(advice));
  }

  void joinBy(const std::string& word) {
    endTest();
    if (!joins_.back().empty() && joins_.back() != word) {
      refuse("it has both `and` and `or`, without parentheses",
             "write `A and (B or C)` if A must always hold, or `(A and B) or C` if C is enough; "
             "for several values of one field, write `is one of 0, 1`");
    }
    joins_.back() = word;
    earlier_ = std::exchange(test_, {.join = word, .depthOfJoin = joins_.size()});
  }

  void endTest() const {
    if (test_.join.empty() || test_.words.empty()) return;
    const std::string& first = test_.words.front();
    const bool isBare = isOperand(test_.words);
    if (isBare && isField(first)) {
      refuse(fmt::format("nothing is said about {}", first),
             fmt::format("finish its test, as in `{0} is zero`; to compare another field with it, "
                         "name that field again, as in `X is less than {0}`",
                         first));
    }
    if (!isRelation(first) && !(isBare && isValue(first))) return;
    const auto saysEqual = [](const Test& test) {
      const auto has = [&](std::string_view list) {
        return std::ranges::any_of(test.words, [&](auto& word) { return isOneOf(word, list); });
      };
      return has("= EQUAL EQUALS") && !has("< > GREATER LESS");
    };
    if (earlier_.isNegated && (test_.join == "OR" || (saysEqual(test_) && !test_.isNegated))) {
      refuse("the `not` may or may not reach over the next `and` or `or`",
             "write `X is none of 1, 2` if it must be neither, or else name the field again, as in "
             "`X is not 1 or X is 2`");
    }
    if (test_.depthOfJoin < earlier_.depth) {
      refuse("a test behind a list or a parenthesis names no field",
             "put only commas between the values, as in `X is one of 1, 2, 3`, or name the field "
             "again");
    }
    if (isBare && !saysEqual(earlier_) && !isOperand(earlier_.words)) {
      refuse(fmt::format("it does not say how {} is compared", first),
             fmt::format("name the field again, as in `X is {0}` or `X is more than {0}`", first));
    }
  }

  const program::Program& program_;
  const std::string& option_;
  std::vector<std::string> joins_{""};  ///< The AND or OR within each open parenthesis, if any.
  Test earlier_;
  Test test_;
};

}  // namespace

bool partsConditions(std::string_view word) {
  return word.starts_with("END-") ||
         isOneOf(word,
                 ". IF THEN ELSE WHEN ALSO UNTIL AFTER NEXT ACCEPT ADD CALL CANCEL CLOSE COMPUTE "
                 "CONTINUE DELETE DISPLAY DIVIDE EVALUATE EXIT GO GOBACK INITIALIZE INSPECT MOVE "
                 "MULTIPLY OPEN PERFORM READ RELEASE RETURN REWRITE SEARCH SET START STOP STRING "
                 "SUBTRACT UNSTRING WRITE");
}

void refuseAmbiguity(const program::Program& program, std::string_view cobol,
                     const std::string& option) {
  AmbiguityCheck(program, option).check(cobol);
}

}  // namespace cobeq::ledger
