#include "requests/sql_text.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "requests/commands.hpp"

namespace cobeq::program {
namespace {

constexpr std::string_view clauseWords =
    "SELECT FROM WHERE HAVING ON SET VALUES INTO USING GROUP ORDER FETCH FOR LIMIT OFFSET WITH "
    "UNION EXCEPT INTERSECT JOIN OPTIMIZE QUERYNO";
constexpr std::string_view connectives = "AND OR WHEN THEN ELSE CASE END";
constexpr std::string_view relationWords = "= < > <= >= <> ! ^ ¬ LIKE IN BETWEEN";
constexpr std::string_view valueWords =
    "NOT NULL IS AS DISTINCT ALL ANY SOME DAY DAYS MONTH MONTHS YEAR YEARS HOUR HOURS MINUTE "
    "MINUTES SECOND SECONDS CONCAT CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP";

}  // namespace

SqlText::SqlText(const syntax::SourceFile& file, const syntax::Exec& exec) {
  int depth = 0;
  for (uint32_t at = exec.body.begin; at < exec.body.end; ++at) {
    Word added{file.tokens[at]};
    const size_t next = variables_.size();
    if (next < exec.hostVariables.size() && exec.hostVariables[next].item.tokens.begin == at + 1) {
      const syntax::HostVariable& variable = exec.hostVariables[next];
      at = variable.indicator.value_or(variable.item).tokens.end - 1;
      added.token.text = "?";

      variables_.push_back(words_.size());
    } else if (added.token.doubleQuoted) {
      added.token.kind = source::TokenKind::Word;
      added.token.text = upperCase(added.token.text);
    }
    if (added.token.isSymbol(")")) --depth;
    added.depth = depth;
    if (added.token.isSymbol("(")) ++depth;
    words_.push_back(std::move(added));
  }
}

const std::string& SqlText::word(size_t index) const {
  static const std::string none;
  return index < words_.size() && !words_[index].token.isQuoted() ? words_[index].token.text : none;
}

std::string SqlText::text() const { return textOf({0, words_.size()}); }

std::string SqlText::textOf(Range range) const {
  std::string text;
  for (size_t at = range.begin; at < range.end; ++at) {
    const source::Token& token = words_[at].token;
    const bool joins = at == range.begin || isOneOf(word(at), ", . )") ||
                       isOneOf(word(at - 1), ". (") || (word(at) == "(" && !token.spaced);
    text += (joins ? "" : " ") + (token.isQuoted() ? source::normalText({&token, 1}) : token.text);
  }
  return text;
}

size_t SqlText::find(std::string_view wanted, size_t from) const {
  while (from < words_.size() && (words_[from].depth != 0 || word(from) != wanted)) ++from;
  return std::min(from, words_.size());
}

bool SqlText::hasAnywhere(std::string_view wanted) const {
  return std::ranges::any_of(words_, [&](const Word& at) { return at.token.isWord(wanted); });
}

size_t SqlText::nameEnd(size_t index) const {
  if (index >= words_.size() || words_[index].token.kind != source::TokenKind::Word) return index;
  while (word(index + 1) == "." && index + 2 < words_.size()) index += 2;
  return index + 1;
}

std::string SqlText::nameAt(size_t index) const {
  const size_t end = nameEnd(index);
  return end == index ? "" : word(end - 1);
}

size_t SqlText::closing(size_t open) const {
  size_t at = open + 1;
  while (at < words_.size() && words_[at].depth > words_[open].depth) ++at;
  return at;
}

size_t SqlText::tableAt() const {
  if (isOneOf(word(0), "INSERT MERGE")) return find("INTO") + 1;
  if (isOneOf(word(0), "UPDATE DECLARE TRUNCATE LOCK CREATE DROP") && !has("CURSOR")) {
    return has("TABLE") && word(find("TABLE") + 1) != "(" ? find("TABLE") + 1 : 1;
  }
  // The table of `FROM (SELECT ... FROM T)` or `FROM FINAL TABLE (INSERT INTO T ...)`.
  for (size_t at = find("FROM"); at < words_.size(); ++at) {
    if (isOneOf(word(at), "FROM INTO UPDATE") && !isOneOf(word(at + 1), "( FINAL OLD TABLE")) {
      return at + 1;
    }
  }
  return words_.size();
}

std::string SqlText::table() const { return nameAt(tableAt()); }

std::vector<SqlText::Range> SqlText::items(Range list) const {
  std::vector<Range> found;
  if (list.begin >= list.end) return found;
  found.push_back(list);
  for (size_t at = list.begin; at < list.end; ++at) {
    if (word(at) != "," || words_[at].depth != words_[list.begin].depth) continue;
    found.back().end = at;
    found.push_back({at + 1, list.end});
  }
  return found;
}

std::vector<std::string> SqlText::columns() const {
  size_t open = nameEnd(tableAt());
  if (word(open) == "TABLE") ++open;
  if (word(0) == "MERGE") open = find("INSERT") + 1;
  std::vector<std::string> names;
  if (word(open) != "(" || word(open + 1) == "SELECT") return names;
  for (const Range item : items({open + 1, closing(open)})) names.push_back(nameAt(item.begin));
  return names;
}

Column SqlText::typeOf(std::string_view column) const {
  const size_t open = find("(");
  for (const Range item : items({open + 1, closing(open)})) {
    if (nameAt(item.begin) != column) continue;
    const auto numberAt = [&](size_t at) { return parseInteger<int>(word(at)).value_or(0); };
    Column type{std::string(word(item.begin + 1))};
    if (word(item.begin + 2) != "(") return type;
    type.length = numberAt(item.begin + 3);
    type.scale = numberAt(closing(item.begin + 2) - 1);
    if (closing(item.begin + 2) == item.begin + 4) type.scale = 0;
    return type;
  }
  return {};
}

std::vector<SqlText::Range> SqlText::resultItems() const {
  if (word(0) == "VALUES") {
    return items(word(1) == "(" ? Range{2, closing(1)} : Range{1, find("INTO")});
  }
  if (word(0) == "SET" || word(0) == "GET") {
    std::vector<Range> values;
    for (const Range item : items({1, words_.size()})) {
      const size_t value = std::min(find("=", item.begin) + 1, item.end);
      if (word(item.begin) == "(" && word(value) == "(") return items({value + 1, closing(value)});
      values.push_back({value, item.end});
    }
    return values;
  }
  size_t begin = find("SELECT") + 1;
  if (isOneOf(word(begin), "DISTINCT ALL")) ++begin;
  return items({begin, std::min(find("INTO", begin), find("FROM", begin))});
}

std::string SqlText::resultKey(Range item) const {
  constexpr size_t longestKey = 40;
  if (item.begin >= item.end) return {};
  if (nameEnd(item.begin) == item.end) return nameAt(item.begin);
  if (item.end - item.begin > 2 && word(item.end - 2) == "AS") return word(item.end - 1);
  const std::string text = textOf(item);
  return text.size() <= longestKey && text.find('?') == std::string::npos ? text : "";
}

std::optional<uint32_t> SqlText::equalVariable(Range column) const {
  if (column.begin >= column.end || nameEnd(column.begin) != column.end) return std::nullopt;
  for (const char* loosener : {"OR", "NOT", "CASE", "UNION", "LEFT", "RIGHT", "FULL"}) {
    if (hasAnywhere(loosener)) return std::nullopt;
  }
  const size_t where = find("WHERE");
  for (uint32_t variable = 0; variable < variables_.size(); ++variable) {
    const size_t at = variables_[variable];
    if (at < where || clauseOf(at) != where || word(at - 1) != "=") continue;
    size_t begin = at - 2;
    while (word(begin - 1) == ".") begin -= 2;
    const bool standsAlone = isOneOf(word(begin - 1), "WHERE AND (") &&
                             (at + 1 == words_.size() || isOneOf(word(at + 1), "AND )") ||
                              isOneOf(word(at + 1), clauseWords));
    const bool eitherIsBare = begin == at - 2 || column.end - column.begin == 1;
    if (standsAlone && (eitherIsBare ? word(at - 2) == word(column.end - 1)
                                     : textOf({begin, at - 1}) == textOf(column))) {
      return variable;
    }
  }
  return std::nullopt;
}

std::vector<SqlResult> SqlText::results() const {
  std::vector<SqlResult> found;
  for (const Range item : resultItems()) {
    if (item.begin < item.end && word(item.end - 1) == "*") return {};
    found.push_back({resultKey(item), equalVariable(item)});
  }
  return found;
}

bool SqlText::isAggregate() const {
  if (has("GROUP") || has("HAVING") || has("UNION") || hasAnywhere("OVER")) return false;
  const size_t select = find("SELECT");
  for (size_t at = select; at < find("FROM", select); ++at) {
    if (isOneOf(word(at), "COUNT COUNT_BIG SUM AVG MIN MAX") && word(at + 1) == "(" &&
        clauseOf(at) == select && items({at + 2, closing(at + 1)}).size() == 1) {
      return true;
    }
  }
  return false;
}

std::string SqlText::columnIn(Range range) const {
  for (size_t at = range.begin; at < range.end; ++at) {
    if (word(at) == "CURRENT")
      ++at;
    else if (nameEnd(at) != at && word(nameEnd(at)) != "(" && !isOneOf(word(at), valueWords)) {
      return nameAt(at);
    }
  }
  return {};
}

/// The word that opens the innermost clause around `index`.
size_t SqlText::clauseOf(size_t index) const {
  int depth = words_[index].depth;
  for (size_t at = index; at-- > 0;) {
    depth = std::min(depth, words_[at].depth);
    if (words_[at].depth == depth && isOneOf(word(at), clauseWords)) return at;
  }
  return 0;
}

std::optional<SqlText::Comparison> SqlText::comparisonAround(size_t index) const {
  const auto ends = [&](size_t at) {
    return isOneOf(word(at), clauseWords) || isOneOf(word(at), connectives);
  };
  Range whole{index, index};
  while (whole.begin > 0 && !ends(whole.begin - 1)) --whole.begin;
  while (whole.end < words_.size() && !ends(whole.end)) ++whole.end;
  for (size_t at = whole.begin; at < whole.end; ++at) {
    if (!isOneOf(word(at), relationWords)) continue;
    Range relation{word(at - 1) == "NOT" ? at - 1 : at, at + 1};
    while (isOneOf(word(relation.end), "= < >")) ++relation.end;
    return Comparison{whole, relation};
  }
  return std::nullopt;
}

std::string SqlText::conditionKey(size_t index) const {
  std::optional<Comparison> comparison = comparisonAround(index);
  // The upper end of a BETWEEN stands behind an AND, with no operator of its own.
  const bool isUpperEnd = !comparison;
  if (isUpperEnd) {
    size_t conjunction = index;
    while (conjunction > 0 && word(conjunction) != "AND") --conjunction;
    if (conjunction > 0) comparison = comparisonAround(conjunction - 1);
  }
  if (!comparison) return {};
  const auto [whole, words] = *comparison;
  std::string relation = textOf(words);
  if (isUpperEnd && !relation.ends_with("BETWEEN")) return {};
  if (relation == "BETWEEN") relation = isUpperEnd ? "<=" : ">=";
  if (relation == "NOT BETWEEN") relation = isUpperEnd ? ">" : "<";
  if (relation == "! =" || relation == "^ =" || relation == "¬ =" || relation == "NOT =") {
    relation = "<>";
  }
  const Range left{whole.begin, words.begin};
  const bool isMirrored = index < words.begin && columnIn(left).empty();
  const std::string column = columnIn(isMirrored ? Range{words.end, whole.end} : left);
  if (column.empty()) return {};
  const std::string mirror = pairedWith("< > > < <= >= >= <=", relation);
  if (isMirrored && !mirror.empty()) relation = mirror;
  return column + (relation == "=" ? "" : " " + relation);
}

std::string SqlText::assignedColumn(size_t clause, size_t index) const {
  for (const Range item : items({clause + 1, index + 1})) {
    if (item.end <= index) continue;
    if (word(item.begin) != "(") return word(nameEnd(item.begin)) == "=" ? nameAt(item.begin) : "";
    // SET (A, B) = (:X, :Y)
    const size_t close = closing(item.begin);
    const std::vector<Range> names = items({item.begin + 1, close});
    const size_t count = items({close + 3, index + 1}).size();
    if (count > 0 && count <= names.size()) return nameAt(names[count - 1].begin);
  }
  return {};
}

SqlUse SqlText::useOf(uint32_t variable) const {
  const size_t index = variables_[variable];
  const size_t clause = clauseOf(index);
  if (isOneOf(word(clause), "WHERE HAVING ON")) {
    const std::string key = conditionKey(index);
    return {key.empty() ? "" : (word(clause) == "HAVING" ? "HAVING " : "WHERE ") + key};
  }
  if (word(clause) == "SET") return {assignedColumn(clause, index)};
  if (clause == 0 || word(clause) != "VALUES" || word(clause + 1) != "(" ||
      index > closing(clause + 1)) {
    return {};
  }
  const auto position = static_cast<uint32_t>(items({clause + 2, index + 1}).size() - 1);
  // MERGE ... USING (VALUES (:A, :B)) AS N (X, Y)
  if (word(0) == "MERGE" && words_[clause].depth > 0) {
    const size_t open = find("(", find("AS", clause));
    if (open == words_.size()) return {};
    const std::vector<Range> names = items({open + 1, closing(open)});
    return {position < names.size() ? nameAt(names[position].begin) : ""};
  }
  return {"", position};
}

}  // namespace cobeq::program
