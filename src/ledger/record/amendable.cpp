#include "cobeq/ledger/amendable.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "derive/amendments.hpp"
#include "record/typed_text.hpp"

namespace cobeq::ledger {
namespace {

const analysis::Rule* ruleWithId(const analysis::Decision& decision, const std::string& id) {
  const auto found = std::ranges::find(decision.rules, id, &analysis::Rule::id);
  return found == decision.rules.end() ? nullptr : &*found;
}

std::optional<AmendablePart> conditionPartOf(const analysis::Decision& decision,
                                             const std::string& id) {
  using enum program::ArmKind;
  const analysis::Rule* rule = ruleWithId(decision, id);
  if (rule == nullptr || !rule->arm) return std::nullopt;
  const program::Arm& arm = decision.program->arms[rule->arm];
  if (arm.kind != Then && arm.kind != Else && arm.kind != When) return std::nullopt;
  const program::Statement& branch = decision.program->statements[arm.statement];
  const bool hasSubject = branch.verb == "EVALUATE" && branch.text != "EVALUATE TRUE";
  return AmendablePart{true, 0, conditionOfArm(*decision.program, arm),
                       hasSubject ? branch.text.substr(branch.verb.size() + 1) : ""};
}

AmendablePart partOfStatement(const program::Program& program, program::StatementId id) {
  const program::Statement& own = program.statements[id];
  const bool holdsOthers = std::ranges::any_of(program.statements, [&](const auto& other) {
    return other.paragraph == own.paragraph && other.tokens.begin > own.tokens.begin &&
           other.tokens.begin < own.tokens.end;
  });
  return {.cobol = own.text,
          .holdsOthers = holdsOthers,
          .isLoop = holdsOthers && (own.verb == "PERFORM" || own.verb.starts_with("SEARCH"))};
}

/// Its last statement may lack an END-verb.
bool mayEndOpen(const std::string& cobol) {
  return std::ranges::any_of(piecesOfTyped(cobol), [](const TypedPiece& piece) {
    return isOneOf(upperCase(piece.text), "IF WHEN PERFORM ERROR OVERFLOW EXCEPTION END INVALID .");
  });
}

/// Nothing unless it is a number, or text in quotes.
std::optional<AmendableValue> valueOfLiteral(const std::string& literal) {
  const std::vector<TypedPiece> pieces = piecesOfTyped(literal);
  if (isOneOf(upperCase(literal), "ZERO ZEROS ZEROES")) return AmendableValue{.value = "0"};
  if (pieces.size() != 1) return std::nullopt;
  if (const auto amount = plainAmountOf(literal)) return AmendableValue{.value = *amount};
  if (pieces[0].kind != TypedPiece::Kind::Literal || literal.size() < 2) return std::nullopt;
  std::string text = literal.substr(1, literal.size() - 2);
  replaceAll(text, std::string(2, literal[0]), literal.substr(0, 1));
  return AmendableValue{.value = std::move(text), .isText = true};
}

std::string literalOfTyped(const AmendableValue& value, std::string typed) {
  if (value.isText) {
    if (const auto quoted = valueOfLiteral(typed); quoted && quoted->isText) typed = quoted->value;
    replaceAll(typed, "'", "''");
    return "'" + (typed.empty() ? " " : typed) + "'";
  }
  if (const auto amount = plainAmountOf(typed)) return *amount;
  throw InputError({}, typed.empty() ? "an amount is missing" : typed + " is not an amount",
                   "write it as 4000.00 or $4,000.00");
}

}  // namespace

std::vector<AmendablePart> amendablePartsOf(const AppliedLedger& decided, const std::string& rule) {
  const analysis::Rule* source = ruleWithId(decided.legacy.decision, rule);
  if (source == nullptr) refuseRuleOfAmendment(rule);
  std::vector<AmendablePart> parts;
  for (const program::StatementId id : actionOfRule(decided.legacy.decision, *source)) {
    parts.push_back(partOfStatement(*decided.legacy.decision.program, id));
    parts.back().statement = parts.size();
  }
  for (const auto& [number, reach] : decided.reach) {
    const Entry& entry = decided.entry(number);
    if (entry.then.empty() || entry.rules.front().anchor != source->anchor) continue;
    if (entry.statement == 0) {
      parts = {{.cobol = entry.then}};
      continue;
    }
    AmendablePart& part = parts.at(entry.statement - 1);
    part.cobol = entry.then;
    part.holdsOthers = part.holdsOthers || mayEndOpen(entry.then);
    part.isLoop = false;
  }
  if (parts.size() == 1) parts[0].statement = 0;
  if (auto condition = conditionPartOf(decided.model().decision, rule))
    parts.insert(parts.begin(), *std::move(condition));
  return parts;
}

std::vector<AmendableValue> valuesIn(std::string_view cobol,
                                     std::span<const formats::Constant> constants) {
  std::vector<AmendableValue> values;
  std::vector<std::pair<size_t, TypedPiece>> pieces;
  size_t offset = 0;
  for (const TypedPiece& piece : piecesOfTyped(cobol)) {
    if (piece.kind != TypedPiece::Kind::Space) pieces.emplace_back(offset, piece);
    offset += piece.text.size();
  }
  const auto wordAt = [&](size_t at) {
    return at < pieces.size() ? upperCase(pieces[at].second.text) : "";
  };
  for (size_t at = 0; at < pieces.size(); ++at) {
    const auto& [start, piece] = pieces[at];
    // The names of paragraphs and programs, and `ALL '*'`, are not values to type over.
    if (piece.place == TypedPiece::Place::Subscript || isOneOf(wordAt(at + 1), "( OF IN") ||
        isOneOf(wordAt(at - 1), "OF IN ALL PERFORM CALL CANCEL") || wordAt(0) == "GO" ||
        (wordAt(0) == "PERFORM" && wordAt(at - 1) == "THRU"))
      continue;
    const auto constant = std::ranges::find(constants, wordAt(at), &formats::Constant::reference);
    const bool isConstant = constant != constants.end() && !constant->isDescribed;
    // Behind a name, ZERO is a test of the sign.
    if (!isConstant && piece.kind == TypedPiece::Kind::Word && at > 0 &&
        pieces[at - 1].second.kind == TypedPiece::Kind::Word &&
        !isOneOf(wordAt(at - 1), "MOVE ADD"))
      continue;
    std::optional<AmendableValue> value = valueOfLiteral(isConstant ? constant->value : piece.text);
    if (!value) continue;
    value->offset = start;
    value->size = piece.text.size();
    if (isConstant) value->constant = constant->reference;
    values.push_back(*std::move(value));
  }
  return values;
}

std::string withValues(std::string_view cobol, std::span<const formats::Constant> constants,
                       std::span<const std::string> typed) {
  const std::vector<AmendableValue> values = valuesIn(cobol, constants);
  if (values.size() != typed.size())
    throw InputError({}, fmt::format("the text has {}", counted(values.size(), "value")));
  std::string text(cobol);
  for (size_t at = values.size(); at-- > 0;) {
    const AmendableValue& value = values[at];
    if (typed[at] == value.value) continue;
    const std::string literal = literalOfTyped(value, typed[at]);
    // `12.000` for 12.00 may mean twelve thousand, so the amendment's check must see it.
    const bool mayBeThousands = literal.size() > 4 && literal[literal.size() - 4] == '.';
    if (value.isText || mayBeThousands || Decimal::parse(literal) != Decimal::parse(value.value))
      text.replace(value.offset, value.size, literal);
  }
  if (text == cobol) throw InputError({}, "no value has changed", "type a new one");
  return text;
}

}  // namespace cobeq::ledger
