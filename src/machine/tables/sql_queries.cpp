// SQL's queries: joins, groups, DISTINCT, ORDER BY and FETCH FIRST.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "tables/evaluator.hpp"

namespace cobeq::machine {
namespace {

using sql::AtomKind;

/// The atoms of a query as a whole go by it.
uint32_t slotOf(const sql::Query& query) {
  return query.from.empty() ? UINT32_MAX : query.from.front().slot;
}

}  // namespace

void Evaluator::bind(const sql::Query& query, const RowList& match) {
  for (size_t at = 0; at < query.from.size(); ++at)
    slots[query.from[at].slot] = at < match.size() ? match[at].get() : nullptr;
}

void Evaluator::join(const sql::Query& query, RowList& match, std::vector<RowList>& matches) {
  if (match.size() == query.from.size()) {
    if (run_.decide(Assumption::Chosen, meetsAll(query.where))) matches.push_back(match);
    return;
  }
  const sql::Source& source = query.from[match.size()];
  const auto goOn = [&](const RowRef& row) {
    slots[source.slot] = row.get();
    match.push_back(row);
    join(query, match, matches);
    match.pop_back();
  };
  if (!source.table) return goOn(nullptr);
  // A mutant's atom has copies among them, which do not turn with it.
  const bool filtersFirst = query.from.size() > 1 && !source.isOuter && !turned;
  bool hasPartner = false;
  const auto tryAll = [&](const RowList& rows) {
    for (const RowRef& row : rows) {
      checkRowsRead(run_);
      slots[source.slot] = row.get();
      if (!run_.decide(Assumption::Chosen, meetsAll(filtersFirst ? source.local : source.on)))
        continue;
      hasPartner = true;
      goOn(row);
    }
  };
  tryAll(view != nullptr ? view->at(source.table) : stateOf(run_, source.table).current);
  if (const auto more = added.find(source.table); more != added.end()) tryAll(more->second);
  if (source.isOuter && !hasPartner && !turns(AtomKind::NoPartner, source.slot)) goOn(nullptr);
}

std::vector<RowList> Evaluator::matchesOf(const sql::Query& query) {
  std::vector<RowList> matches;
  RowList match;
  join(query, match, matches);
  return matches;
}

bool Evaluator::areSame(std::span<const Datum> a, std::span<const Datum> b) {
  return std::ranges::equal(a, b, [&](const Datum& x, const Datum& y) {
    if (isNull(x) || isNull(y)) return x.isNull.isTrue() == y.isNull.isTrue();
    return run_.decide(Assumption::Chosen, compared(run_, x, y).isEqual);
  });
}

Datum Evaluator::aggregateOf(const sql::Expr& expr) {
  constexpr uint32_t nullsLeftOut = 1U << 2;
  if (group_.query == nullptr) throw SqlError{0, "an aggregate at that place is not modelled"};
  const Group group = std::exchange(group_, {});
  const std::vector<const StoredRow*> bound = slots;
  const bool wasChoosing = std::exchange(isChoosingRows_, false);
  const bool wasAveraging = std::exchange(isAveraging_, expr.name == "AVG");
  const bool isDistinct = expr.isDistinct && !turns(AtomKind::Distinct, slotOf(*group.query));
  std::vector<Datum> values;
  for (const RowList& match : group.matches) {
    bind(*group.query, match);
    Datum value = expr.operands.empty() ? numberDatum(1) : valueOf(expr.operands.front());
    const auto isIt = [&](const Datum& other) { return areSame({&value, 1}, {&other, 1}); };
    if (isNull(value)) {
      warnings |= nullsLeftOut;
    } else if (!isDistinct || std::ranges::none_of(values, isIt)) {
      values.push_back(std::move(value));
    }
  }
  slots = bound;
  group_ = group;
  isChoosingRows_ = wasChoosing;
  isAveraging_ = wasAveraging;
  const bool adds = !expr.name.starts_with('M');
  const bool takesOne = turns(AtomKind::Several, slotOf(*group.query));
  if (takesOne && adds && !values.empty()) values.resize(1);
  Datum count = numberDatum(values.size(), 0, 4);
  if (expr.name == "COUNT") return count;
  if (values.empty()) return nullDatum();
  Datum result = values.front();
  for (const Datum& value : values) {
    if (!value.isSet) run_.restOn(Hazard::UnsetStorage);
    if (adds && value.kind != sql::Kind::Number)
      throw SqlError{0, "a sum of anything but numbers is not modelled"};
    if (&value == &values.front()) continue;
    if (adds) {
      result = calculated(run_, '+', result, value);
    } else if (run_.decide(Assumption::Chosen, compared(run_, value, result).isBelow) ==
               ((expr.name == "MIN") != takesOne)) {
      result = value;
    }
  }
  return expr.name == "AVG" ? calculated(run_, '/', result, count) : result;
}

ResultRow Evaluator::resultOf(const sql::Query& query, const RowList& match) {
  bind(query, match);
  const auto valueOfItem = [&](const sql::Item& item) { return valueOf(item.value); };
  const bool wasChoosing = std::exchange(isChoosingRows_, false);
  ResultRow result{mapped(query.items, valueOfItem), mapped(query.order, valueOfItem), match};
  isChoosingRows_ = wasChoosing;
  if (const sql::Atom* cut = turnedAs(AtomKind::Cut); cut != nullptr && &query == &statement_.query)
    result.values[cut->index] = rounded(result.values[cut->index], cut->scale);
  return result;
}

std::vector<ResultRow> Evaluator::groupsOf(const sql::Query& query,
                                           const std::vector<RowList>& matches) {
  std::vector<std::pair<std::vector<Datum>, std::vector<RowList>>> groups(
      query.groupBy.empty() ? 1 : 0);
  for (const RowList& match : matches) {
    bind(query, match);
    std::vector<Datum> key;
    for (uint32_t at = 0; at < query.groupBy.size(); ++at) {
      if (!turns(AtomKind::GroupKey, slotOf(query), at)) key.push_back(valueOf(query.groupBy[at]));
    }
    auto group =
        std::ranges::find_if(groups, [&](const auto& one) { return areSame(one.first, key); });
    if (group == groups.end())
      group = groups.emplace(group, std::move(key), std::vector<RowList>());
    group->second.push_back(match);
  }
  std::vector<ResultRow> results;
  const Group outer = group_;
  for (const auto& [key, members] : groups) {
    group_ = {&query, members};
    const RowList first = members.empty() ? RowList() : members.front();
    bind(query, first);
    if (run_.decide(Assumption::Chosen, meetsAll(query.having)))
      results.push_back(resultOf(query, first));
  }
  group_ = outer;
  return results;
}

int Evaluator::orderOf(const sql::Query& query, const ResultRow& a, const ResultRow& b) {
  for (uint32_t at = 0; at < query.order.size(); ++at) {
    const bool isTurned = turns(AtomKind::OrderKey, slotOf(query), at);
    if (isTurned && at + 1 < query.order.size()) continue;
    if (const int order = machine::orderOf(run_, a.order[at], b.order[at]); order != 0)
      return query.order[at].descends != isTurned ? -order : order;
  }
  return 0;
}

/// Db2 may give the rows that ORDER BY does not tell apart in any order.
void Evaluator::putInOrder(const sql::Query& query, std::vector<ResultRow>& results) {
  const auto comesBefore = [&](const ResultRow& a, const ResultRow& b) {
    return orderOf(query, a, b) < 0;
  };
  std::ranges::stable_sort(results, comesBefore);
  for (auto first = results.begin(); first != results.end();) {
    const auto end = std::upper_bound(first, results.end(), *first, comesBefore);
    if (end - first > 1) run_.outcome.leavesOrderOpen = true;
    if (run_.options.rowOrder == RowOrder::Reversed) std::reverse(first, end);
    if (run_.options.rowOrder == RowOrder::Rotated) std::rotate(first, first + 1, end);
    first = end;
  }
}

std::vector<ResultRow> Evaluator::resultsOf(const sql::Query& query) {
  const std::vector<RowList> matches = matchesOf(query);
  std::vector<ResultRow> results =
      query.isGrouped
          ? groupsOf(query, matches)
          : mapped(matches, [&](const RowList& match) { return resultOf(query, match); });
  if (query.isDistinct && !turns(AtomKind::Distinct, slotOf(query))) {
    std::vector<ResultRow> distinct;
    for (ResultRow& result : results) {
      const auto isIt = [&](const ResultRow& other) {
        return areSame(other.values, result.values);
      };
      if (std::ranges::none_of(distinct, isIt)) distinct.push_back(std::move(result));
    }
    results = std::move(distinct);
  }
  if (takesOrder || results.size() > query.most) putInOrder(query, results);
  if (!turns(AtomKind::Limit, slotOf(query))) results.resize(std::min(results.size(), query.most));
  return results;
}

}  // namespace cobeq::machine
