// The conditions, statements and values of an inventory as trees, so that no reader parses COBOL.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace cobeq::formats {

enum class TreeKind : uint8_t {
  Text,  ///< COBOL that is not taken apart. It may stand in the place of any other kind.

  Number,     ///< `-12.50`.
  Literal,    ///< Any other, as written: `'B'`, `X'00'`, `SPACES`, `ALL '*'`, `DFHRESP(NORMAL)`.
  Reference,  ///< `RATE OF PLAN`; the parts are its subscripts.
  Function,   ///< Its name; the parts are its arguments.
  Slice,      ///< Reference modification: the parts are what is cut, the start, and any length.
  /// `+`, `-`, `*`, `/` or `**` of two parts, or `-`, `LENGTH OF` or `ADDRESS OF` of one.
  Operation,
  Parentheses,  ///< Those that the source has around a value.

  And,
  Or,
  Not,
  Relation,       ///< `=`, `<>`, `<`, `<=`, `>` or `>=`. A sign test is a relation to ZERO.
  Class,          ///< `NUMERIC`, or another class that its part is of.
  ConditionName,  ///< An 88-level or a switch, named as by a Reference.
  /// How a statement ends, as `ON SIZE ERROR`; a SEARCH's `AT END` has the table as its part. Also
  /// `NO EARLIER WHEN`, `TRUE` and `FALSE`.
  Outcome,
  /// What an 88-level means, if no Relation says it: its item, then each value or Range.
  Values,
  Range,

  Statement,  ///< Its verb; the parts are the operands that follow it, and then its Phrases.
  Phrase,     ///< `TO`, `GIVING`, `UNTIL`, `TO TRUE`; the parts are the operands that follow it.
  Rounded,    ///< A receiver with ROUNDED; the text is its MODE, if it has one.
  Name,       ///< Of a paragraph, section or file.
  LoopTest,   ///< A condition as written. Its part has the abbreviations spelled out.
};

/// The texts of a Relation, each beside its opposite.
inline constexpr std::array<std::string_view, 6> relationSigns{"=", "<>", "<", ">=", ">", "<="};

struct Tree {
  TreeKind kind = TreeKind::Text;
  std::string text;
  std::vector<Tree> parts;

  bool is(TreeKind wanted, std::string_view word) const { return kind == wanted && text == word; }
  bool operator==(const Tree&) const = default;
};

/// The tree of each text. Rules repeat their guards, so each text is here once.
using Trees = std::map<std::string, Tree, std::less<>>;

/// A value or a statement, or several with spaces between them.
std::string toCobol(const Tree& tree);
std::string toCobol(std::span<const Tree> trees, std::string_view separator = " ");

}  // namespace cobeq::formats
