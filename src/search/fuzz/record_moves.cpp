#include "fuzz/record_moves.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"

namespace cobeq::search {
namespace {

using formats::List;
using formats::Object;
using formats::Value;

/// The model gauges no more passes of a loop than about this.
constexpr size_t mostRecordsMoved = 16;

bool isAmount(const Cell& cell) {
  return cell.kind == CellKind::Number && cell.slot().format.scale > 0;
}

/// Each has its name in front.
std::vector<std::pair<std::string, List*>> filesIn(Object& given) {
  constexpr std::string_view prefix = "$files";
  auto lists = listsIn(given);
  std::erase_if(lists, [&](const auto& one) { return !one.first.starts_with(prefix); });
  for (auto& [name, list] : lists) name.erase(0, prefix.size());
  return lists;
}

/// With its last character one higher, if that is a digit or a letter too.
std::optional<Value> successorOf(const Value& key) {
  const std::string* spelling = formats::spellingOf(key);
  if (spelling == nullptr || spelling->empty()) return std::nullopt;
  std::string next = *spelling;
  if (const char last = ++next.back(); !isDigit(last) && !isLetter(last)) return std::nullopt;
  return key.as<std::string>() ? formats::text(next) : Value{formats::Number{next}};
}

void addTwins(List& records, const Value& key, const Value& next) {
  List twins;
  auto end = records.begin();
  for (auto record = records.begin(); record != records.end(); ++record) {
    if (record->as<Object>() == nullptr) continue;
    Object twin = *record->as<Object>();
    for (auto& [name, value] : twin) value = value == key ? next : value;
    if (twin == *record->as<Object>()) continue;
    twins.push_back({std::move(twin)});
    end = record + 1;
  }
  records.insert(end, twins.begin(), twins.end());
}

}  // namespace

std::optional<Case> withTwinKey(CaseRunner& runner, Dice& dice, const Case& input) {
  Object given = runner.givenOf(input);
  const auto files = filesIn(given);
  const std::vector<formats::FieldRecord>& fields = runner.model().suite.recordFields;
  List keys;
  for (const formats::FieldRecord& field : fields) {
    for (const auto& [name, records] : files) {
      if (!field.isKey || !field.key.starts_with(name + ".")) continue;
      for (const Value& record : *records) {
        if (const Value* key = record.member(field.key.substr(name.size() + 1)))
          keys.push_back(*key);
      }
    }
  }
  if (keys.empty()) return std::nullopt;
  const Value& key = dice.anyOf(keys);
  const std::optional<Value> next = successorOf(key);
  if (!next) return std::nullopt;
  for (const auto& [name, records] : files) {
    addTwins(*records, key, *next);
    if (records->size() > mostRecordsMoved) return std::nullopt;
  }
  return runner.caseOf(given);
}

std::optional<Case> withSpoiltCopy(CaseRunner& runner, Changer& changer, const Case& input) {
  Dice& dice = changer.dice();
  if (input.cells().empty()) return std::nullopt;
  const Cell* drawn = &dice.anyOf(input.cells());
  for (int tries = 0; tries < 6 && !isAmount(*drawn); ++tries) drawn = &dice.anyOf(input.cells());
  const Cell& cell = *drawn;
  if (cell.site.holder != Site::Holder::Record || cell.link != 0) return std::nullopt;
  const std::string file = keyOf(runner.model().decision, program::FileId(cell.site.list));
  Object given = runner.givenOf(input);
  for (const auto& [name, records] : filesIn(given)) {
    if (name != file) continue;
    if (cell.site.row >= records->size() || records->size() >= mostRecordsMoved)
      return std::nullopt;
    records->insert(records->begin() + cell.site.row, Value((*records)[cell.site.row]));
  }
  std::optional<Case> changed = runner.caseOf(given);
  const Cell* copy = changed ? changed->counterpartOf(cell) : nullptr;
  if (!changed || copy == nullptr) return std::nullopt;
  // Most rejections of an amount are for its size.
  const int64_t amount = isAmount(cell) ? input.number(cell).value_or(0) : 0;
  const bool hasGrown = amount != 0 && std::abs(amount) < largestUnits / 1000 && dice.chance(70) &&
                        changed->setNumber(*copy, amount * (dice.ofAnySize(990) + 10));
  if (!hasGrown && !changer.drawer().change(*changed, *copy, FixtureClass::Ordinary))
    return std::nullopt;
  return changed;
}

}  // namespace cobeq::search
