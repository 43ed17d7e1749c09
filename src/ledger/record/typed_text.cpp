#include "record/typed_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/ledger/amendable.hpp"
#include "record/ambiguity.hpp"

namespace cobeq::ledger {
namespace {

using Kind = TypedPiece::Kind;
using Place = TypedPiece::Place;
using TypedPieces = std::vector<TypedPiece>;

bool isOfName(char c) { return isLetter(c) || isDigit(c) || c == '-' || c == '_'; }

/// Of the sign and the currency symbol at the start, in either order.
size_t sizeOfLead(std::string_view text) {
  const auto signAt = [&](size_t at) {
    return at < text.size() && (text[at] == '-' || text[at] == '+') ? size_t{1} : 0;
  };
  const size_t sign = signAt(0);
  for (const std::string_view symbol : {"$", "€", "£"}) {
    if (text.substr(sign).starts_with(symbol))
      return symbol.size() + (sign > 0 ? sign : signAt(symbol.size()));
  }
  return sign;
}

/// With every comma and point that a digit follows. 0 if no number starts the text.
size_t sizeOfNumber(std::string_view text) {
  const size_t lead = sizeOfLead(text);
  size_t end = lead;
  const auto isDigitAt = [&](size_t at) { return at < text.size() && isDigit(text[at]); };
  while (isDigitAt(end) ||
         (isDigitAt(end + 1) && (text[end] == '.' || (text[end] == ',' && end > lead))))
    ++end;
  return end == lead || (end < text.size() && isOfName(text[end])) ? 0 : end;
}

size_t sizeOfLiteral(std::string_view text) {
  size_t end = 0;
  while (end < text.size() && text[end] == text[0])
    end = std::min(text.find(text[0], end + 1), text.size() - 1) + 1;
  return end;
}

std::pair<Kind, size_t> firstPieceOf(std::string_view text) {
  const auto isQuote = [](char c) { return c == '\'' || c == '"'; };
  const auto upTo = [&](size_t found) { return std::min(found, text.size()); };
  if (const size_t size = upTo(text.find_first_not_of(" \t\r\n"))) return {Kind::Space, size};
  if (text.starts_with("*>")) return {Kind::Other, upTo(text.find('\n'))};
  if (isQuote(text[0])) return {Kind::Literal, sizeOfLiteral(text)};
  if (const size_t size = sizeOfNumber(text)) return {Kind::Number, size};
  if (text.starts_with("×") || text.starts_with("÷")) return {Kind::Symbol, 2};
  if (!isOfName(text[0]) || text[0] == '-') return {Kind::Symbol, 1};
  const size_t size = std::ranges::find_if_not(text, isOfName) - text.begin();
  if (size < text.size() && isQuote(text[size]))
    return {Kind::Other, size + sizeOfLiteral(text.substr(size))};
  if (upperCase(text.substr(0, size)) == "EXEC")
    return {Kind::Other, upTo(upperCase(text).find("END-EXEC"))};
  return {Kind::Word, size};
}

/// What a parenthesis opens behind `earlier`, which has no spaces.
Place placeBehind(const std::vector<std::string>& earlier, Place outer) {
  const std::string last = earlier.empty() ? "(" : earlier.back();
  if (earlier.size() > 1 && earlier[earlier.size() - 2] == "FUNCTION") return Place::Arguments;
  const bool isName = isOfName(last[0]) && last != "-" &&
                      !isOneOf(last,
                               "AND OR NOT IF WHEN THAN TO EQUAL EQUALS GREATER LESS ALSO THRU "
                               "THROUGH IS UNTIL EVALUATE LEAST MOST");
  return isName || last == ")" ? Place::Subscript : outer;
}

class Translation {
 public:
  Translation(const analysis::Decision& decision, std::string_view text, const std::string& option)
      : program_(*decision.program), option_(option), pieces_(piecesOfTyped(text)) {
    for (const auto* fields : {&decision.interface.inputs, &decision.interface.outputs}) {
      for (const analysis::Field& field : *fields) {
        if (field.key != field.reference) aliases_[field.key] = &field;
      }
    }
  }

  std::string cobol() {
    const std::string typed = textOf(0, pieces_.size());
    const bool readsAsPage = hasWordsOfPages();
    dropAsides();
    for (size_t at = 0; at < pieces_.size(); ++at) readList(at);
    for (size_t at = 0; at < pieces_.size(); ++at) {
      TypedPiece& piece = pieces_[at];
      if (piece.kind == Kind::Number) readAmount(piece);
      if (piece.kind == Kind::Word) readName(piece);
      if (piece.text == "×" || piece.text == "÷") piece.text = piece.text == "×" ? "*" : "/";
    }
    for (size_t at = 0; at < pieces_.size(); ++at) {
      if (pieces_[at].kind == Kind::Word) readPhrase(at);
    }
    std::string text = textOf(0, pieces_.size());
    if (readsAsPage || text != typed) refuseAmbiguity(program_, text, option_);
    return text;
  }

 private:
  std::string textOf(size_t begin, size_t end) const {
    std::string text;
    for (size_t at = begin; at < end; ++at) text += pieces_[at].text;
    return text;
  }

  /// `BALANCE is less than 5` is COBOL too, but only the pages mix the letter cases so.
  bool hasWordsOfPages() const {
    for (size_t at = 0; at < pieces_.size(); ++at) {
      const std::string& name = pieces_[at].text;
      const std::string rest = textOf(behind(at), std::min(at + 8, pieces_.size()));
      const auto follows = [&](const char* words) { return rest.starts_with(words); };
      if (pieces_[at].kind != Kind::Space && name == upperCase(name) &&
          (follows("is less than") || follows("is zero") || follows("is not zero")))
        return true;
    }
    return false;
  }

  /// Where the subject of the IS at `at` starts.
  size_t startOfSubject(size_t at) const {
    for (int depth = 0; at > 0; --at) {
      const std::string word = upperCase(pieces_[at - 1].text);
      depth += word == ")" ? 1 : word == "(" ? -1 : 0;
      if (depth < 0 || isOneOf(word, "AND OR NOT") || partsConditions(word)) break;
    }
    return pieces_[at].kind == Kind::Space ? behind(at) : at;
  }

  std::string valueInList(size_t at) const {
    const bool isName = !wordAt(at).empty() && !isOneOf(wordAt(at), "AND OR NOT");
    // `100,200` may be two values.
    if (isName || (isValueAt(at) && (pieces_[at].kind != Kind::Number ||
                                     pieces_[at].text.find(',') == std::string::npos ||
                                     pieces_[at].text.find('.') != std::string::npos)))
      return pieces_[at].text;
    throw InputError({option_}, "the values of a list are not clear",
                     "put a comma and a space between two values, and no comma within a whole "
                     "number, as in `is one of 1, 2, 1000`");
  }

  /// `tier is one of 'A', 'C' to 'E'`, or `is none of`.
  void readList(size_t is) {
    const size_t which = behind(is);
    if (wordAt(is) != "IS" || !isOneOf(wordAt(which), "ONE NONE") || wordAt(behind(which)) != "OF")
      return;
    const size_t start = startOfSubject(is);
    const std::string subject(trim(textOf(start, is)));
    if (subject.empty())
      throw InputError({option_}, "a list names no field", "write `X is one of 1, 2`");
    std::vector<std::string> tests;
    size_t last = behind(which);
    while (true) {
      last = behind(last);
      const std::string value = valueInList(last);
      if (wordAt(behind(last)) == "TO") {
        last = behind(behind(last));
        tests.push_back(
            fmt::format("({0} >= {1} AND {0} <= {2})", subject, value, valueInList(last)));
      } else {
        tests.push_back(fmt::format("{} = {}", subject, value));
      }
      if (behind(last) == pieces_.size() || pieces_[behind(last)].text != ",") break;
      last = behind(last);
    }
    pieces_ = piecesOfTyped(textOf(0, start) + (wordAt(which) == "NONE" ? "NOT (" : "(") +
                            join(tests, " OR ") + ")" + textOf(last + 1, pieces_.size()));
  }

  /// The pages put the COBOL name of a value behind it: `1500.00 [WS-BASIC-MINIMUM]`.
  void dropAsides() {
    for (auto next = pieces_.begin(); pieces_.end() - next > 2; ++next) {
      if (next->text != "[" || next[1].kind != Kind::Word || next[2].text != "]") continue;
      std::fill_n(next, 3, TypedPiece{Kind::Space});
    }
  }

  void readAmount(TypedPiece& piece) const {
    const bool hasSymbol = sizeOfLead(piece.text) > 1 || piece.text.starts_with('$');
    const bool hasComma = piece.text.find(',') != std::string::npos;
    if (!hasSymbol && (!hasComma || piece.place == Place::Subscript)) return;
    const std::optional<std::string> amount = plainAmountOf(piece.text);
    const bool isList = !hasSymbol && piece.place == Place::Arguments;
    if (isList && !amount) return;
    if (isList || !amount) {
      throw InputError({option_}, fmt::format("{} could be one amount or several", piece.text),
                       "write an amount as 4000.00 or $4,000.00, and a space between two values");
    }
    piece.text = *amount;
  }

  std::optional<program::ItemId> itemNamed(const std::string& name) const {
    const auto found = program::findReference(program_, name);
    const auto* reference = std::get_if<program::Reference>(&found);
    return reference != nullptr ? std::optional(reference->item) : std::nullopt;
  }

  void readName(TypedPiece& piece) const {
    const auto alias = aliases_.find(piece.text);
    if (alias == aliases_.end()) return;
    const std::string& reference = alias->second->reference;
    if (const auto own = itemNamed(piece.text); own && own != itemNamed(reference)) {
      throw InputError({option_},
                       fmt::format("{} stands for {}, and is the name of another field too",
                                   piece.text, reference),
                       "write " + reference + ", or the other's name in another letter case");
    }
    piece.text = reference;
  }

  /// The next that is no space; else one past the last.
  size_t behind(size_t at) const {
    do ++at;
    while (at < pieces_.size() && pieces_[at].kind == Kind::Space);
    return std::min(at, pieces_.size());
  }

  std::string wordAt(size_t at) const {
    return at < pieces_.size() && pieces_[at].kind == Kind::Word ? upperCase(pieces_[at].text) : "";
  }

  bool isValueAt(size_t at) const {
    return at < pieces_.size() &&
           (pieces_[at].kind == Kind::Number || pieces_[at].kind == Kind::Literal ||
            pieces_[at].text == "blank");
  }

  void readPhrase(size_t at) {
    static const std::map<std::string, std::string> pairs{
        {"MORE THAN", ">"}, {"AT LEAST", ">="}, {"AT MOST", "<="}, {"DO NOTHING", "CONTINUE"}};
    const size_t next = behind(at);
    const std::string word = wordAt(at);
    if (const auto pair = pairs.find(word + " " + wordAt(next)); pair != pairs.end()) {
      std::fill(&pieces_[at], &pieces_[next], TypedPiece{Kind::Space});
      pieces_[next] = {Kind::Symbol, pair->second};
    } else if (pieces_[at].text == "Set") {
      readSetting(at);
    } else if (pieces_[at].text == "blank") {
      pieces_[at].text = "SPACES";
    } else if (isOneOf(word, "IS NOT AND OR")) {
      // In COBOL, `not 'B'` behind `is not 'A' and` would take over the NOT of that, and mean `is`.
      const bool isNegated = word == "IS" && wordAt(next) == "NOT";
      saysIs_ = saysIs_ || (word == "IS" && isValueAt(isNegated ? behind(next) : next));
      if (saysIs_ && (isValueAt(next) || wordAt(next) == "ZERO")) pieces_[at].text += " =";
    }
  }

  /// Whether `, rounded` ended the setting whose value starts at `at`.
  bool dropRounded(size_t at) {
    for (; at < pieces_.size() && !partsConditions(upperCase(pieces_[at].text)); ++at) {
      if (pieces_[at].text != "," || wordAt(behind(at)) != "ROUNDED") continue;
      const size_t word = behind(at);
      const size_t rest = behind(word);
      if (rest < pieces_.size() && !partsConditions(upperCase(pieces_[rest].text)) &&
          wordAt(rest) != "DO")
        return false;
      pieces_[at] = pieces_[word] = TypedPiece{Kind::Space};
      return true;
    }
    return false;
  }

  /// `Set fee to 15.00`, as far as the end of its line.
  void readSetting(size_t at) {
    const size_t name = behind(at);
    const size_t to = behind(name);
    const size_t value = behind(to);
    if (wordAt(to) != "TO" || value == pieces_.size()) return;
    const std::optional<program::ItemId> item = itemNamed(pieces_[name].text);
    if (!item || !program_.items[*item].format) return;
    const storage::Usage usage = program_.formats[program_.items[*item].format].usage;
    if (usage == storage::Usage::Index || usage == storage::Usage::Pointer) return;
    if (dropRounded(value)) {
      pieces_[at].text = "COMPUTE";
      pieces_[to].text = "ROUNDED =";
      return;
    }
    const size_t rest = behind(value);
    const bool isAlone = rest == pieces_.size() || pieces_[rest].text == "." ||
                         pieces_[rest - 1].text.find('\n') != std::string::npos;
    pieces_[at].text = isAlone ? "MOVE" : "COMPUTE";
    pieces_[to].text = isAlone ? "TO" : "=";
    if (isAlone) std::swap(pieces_[name], pieces_[value]);
  }

  const program::Program& program_;
  const std::string& option_;
  TypedPieces pieces_;
  std::map<std::string, const analysis::Field*> aliases_;
  bool saysIs_ = false;  ///< The text has had `is 5`, which is English and no COBOL.
};

}  // namespace

std::vector<TypedPiece> piecesOfTyped(std::string_view text) {
  TypedPieces pieces;
  std::vector<std::string> earlier;
  std::vector<Place> places{Place::Open};
  while (!text.empty()) {
    const auto [kind, size] = firstPieceOf(text);
    pieces.push_back({kind, std::string(text.substr(0, size)), places.back()});
    text.remove_prefix(size);
    const std::string& own = pieces.back().text;
    if (own == "(") places.push_back(placeBehind(earlier, places.back()));
    if (own == ")" && places.size() > 1) places.pop_back();
    if (kind != Kind::Space) earlier.push_back(upperCase(own));
  }
  return pieces;
}

std::string cobolOfTyped(const analysis::Decision& decision, std::string_view text,
                         const std::string& option) {
  return std::string(trim(Translation(decision, text, option).cobol()));
}

std::optional<std::string> plainAmountOf(std::string_view typed) {
  typed = trim(typed);
  if (typed.empty() || sizeOfNumber(typed) != typed.size()) return std::nullopt;
  const size_t lead = sizeOfLead(typed);
  const std::vector<std::string> halves = split(typed.substr(lead), ".");
  const std::vector<std::string> groups = split(halves.front(), ",");
  const bool isGrouped = groups[0].size() <= 3 && !groups[0].starts_with('0') &&
                         std::all_of(groups.begin() + 1, groups.end(),
                                     [](const std::string& group) { return group.size() == 3; });
  if (halves.size() > 2 || (groups.size() > 1 && !isGrouped) ||
      (halves.size() == 2 && !allDigits(halves[1])))
    return std::nullopt;
  const bool isNegative = typed.substr(0, lead).find('-') != std::string_view::npos;
  return (isNegative ? "-" : "") + join(groups, "") + (halves.size() == 2 ? "." + halves[1] : "");
}

std::string withKeysOfFields(const analysis::Decision& decision, const std::string& cobol) {
  std::map<std::string, std::string> keys;
  for (const auto* fields : {&decision.interface.inputs, &decision.interface.outputs}) {
    for (const analysis::Field& field : *fields) keys[field.reference] = field.key;
  }
  std::string text;
  for (const TypedPiece& piece : piecesOfTyped(cobol))
    text += piece.kind == Kind::Word && keys.contains(piece.text) ? keys[piece.text] : piece.text;
  try {
    return cobolOfTyped(decision, text, "") == cobol ? text : cobol;
  } catch (const InputError&) {
    return cobol;
  }
}

}  // namespace cobeq::ledger
