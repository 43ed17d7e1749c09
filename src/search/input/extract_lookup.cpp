// Filters and orders an extract's rows as a plain query does.
#include <algorithm>
#include <array>

#include "cobeq/base/text.hpp"
#include "input/extracts.hpp"

namespace cobeq::search {
namespace {

using program::Test;

std::strong_ordering orderOfCells(const storage::CodePage& codePage, const std::string& a,
                                  const std::string& b, bool asNumbers) {
  const auto x = Decimal::parse(trim(a));
  const auto y = Decimal::parse(trim(b));
  if (asNumbers && x && y)
    return *x < *y   ? std::strong_ordering::less
           : *y < *x ? std::strong_ordering::greater
                     : std::strong_ordering::equal;
  const size_t size = std::max(a.size(), b.size());
  return codePage.encode(a + std::string(size - a.size(), ' ')).value_or(a) <=>
         codePage.encode(b + std::string(size - b.size(), ' ')).value_or(b);
}

void sortRows(const storage::CodePage& codePage, const std::string& column, bool descends,
              std::vector<formats::Object>& rows) {
  const bool areNumbers = std::ranges::all_of(rows, [&](const formats::Object& row) {
    return Decimal::parse(trim(cellOf(row, column).value_or("0"))).has_value();
  });
  // Db2 puts nulls above all values.
  std::ranges::stable_sort(rows, [&](const formats::Object& a, const formats::Object& b) {
    const auto x = cellOf(descends ? b : a, column);
    const auto y = cellOf(descends ? a : b, column);
    return x && (!y || std::is_lt(orderOfCells(codePage, *x, *y, areNumbers)));
  });
}

}  // namespace

std::optional<std::string> cellOf(const formats::Object& row, const std::string& column) {
  const formats::Value* value = formats::find(row, column);
  if (value == nullptr) return std::nullopt;
  if (const auto* number = value->as<formats::Number>()) return number->text;
  const auto* text = value->as<std::string>();
  return text != nullptr ? std::optional(*text) : std::nullopt;
}

bool holds(Test test, std::strong_ordering order) {
  const std::array outcomes{std::is_eq(order),   std::is_neq(order), std::is_lt(order),
                            std::is_lteq(order), std::is_gt(order),  std::is_gteq(order)};
  return outcomes[static_cast<size_t>(test)];
}

std::optional<Lookup> lookupOf(const storage::CodePage& codePage, const program::SqlQuery& query,
                               std::vector<formats::Object> rows) {
  const auto lacks = [&](const std::string& column) {
    return !rows.empty() && formats::find(rows.front(), column) == nullptr;
  };
  Lookup lookup{.most = query.most};
  for (const program::SqlComparison& one : query.comparisons) {
    if (lacks(one.column)) return std::nullopt;
    if (one.parameter) lookup.criteria.push_back({one.column, one.test, *one.parameter});
    std::erase_if(rows, [&](const formats::Object& row) {
      const auto cell = cellOf(row, one.column);
      return !cell || (!one.parameter &&
                       !holds(one.test, orderOfCells(codePage, *cell, one.literal, one.isNumber)));
    });
  }
  if (std::ranges::any_of(query.order, [&](const auto& key) { return lacks(key.first); }))
    return std::nullopt;
  for (auto key = query.order.rbegin(); key != query.order.rend(); ++key)
    sortRows(codePage, key->first, key->second, rows);
  lookup.rows = std::move(rows);
  return lookup;
}

}  // namespace cobeq::search
