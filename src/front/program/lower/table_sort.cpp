// SORT of a table, as an insertion sort, which keeps rows with equal keys in their order.
#include "cobeq/base/mapped.hpp"
#include "cobeq/front/program/reference.hpp"
#include "lower/lowering.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

std::vector<TableKey> tableSortKeys(UnitContext& unit, const syntax::Sort& sort, ItemId table) {
  std::vector<TableKey> keys;
  for (const syntax::SortKey& key : sort.keys) {
    ItemId item = table;
    if (key.item && key.item->word != sort.subject.text) {
      syntax::Name name = *key.item;
      if (name.qualifiers.empty() && lookUp(unit, name.word).size() > 1) {
        name.qualifiers = sort.subject.qualifiers;
        name.qualifiers.insert(name.qualifiers.begin(), sort.subject.text);
      }
      item = resolveItem(unit, name);
    }
    keys.push_back({item, key.ascending});
  }
  if (keys.empty()) keys = unit.program.items[table].occurs.value_or(Occurs()).keys;
  if (keys.empty()) unit.refuse(sort.subject.tokens, "the sort of a table needs a key");
  for (const TableKey& key : keys) {
    if (tablesOf(unit.program, key.item) == tablesOf(unit.program, table)) continue;
    unit.refuse(sort.subject.tokens,
                unit.program.items[key.item].name + " is not a field of a row of the table");
  }
  return keys;
}

class TableSort {
 public:
  TableSort(Lowering& at, const syntax::Sort& sort)
      : at_(at), unit_(at.unit), sort_(sort), table_(resolveItem(unit_, sort.subject)) {
    if (!at.program.items[table_].occurs ||
        sort.subject.operands.size() + 1 != tablesOf(at.program, table_).size()) {
      unit_.refuse(sort.subject.tokens, sort.subject.text + " is neither a file nor a whole table");
    }
    keys_ = tableSortKeys(unit_, sort, table_);
    // What may throw does so before a label is made.
    for (const TableKey& key : keys_) fieldAt(key.item, row_);
    rowAt(row_);
  }

  void lower() {
    const Occurs occurs = at_.program.items[table_].occurs.value_or(Occurs());
    const ExprId count = rowCountOf(unit_, occurs);
    const Label done = at_.newLabel();
    at_.set(sorted_, integerOf(unit_, 1));
    const Label take = at_.labelHere();
    at_.branchInternally(Test::Less, readOf(unit_, sorted_), count, fallThrough, done);
    at_.set(before_, readOf(unit_, sorted_));
    step(sorted_, Combine::Add);
    sink(take);
    at_.bind(done);
  }

 private:
  void step(ItemId counter, Combine way) { at_.set(counter, integerOf(unit_, 1), way); }

  PlaceId fieldAt(ItemId item, ItemId counter) {
    auto rows = mapped(sort_.subject.operands, [](const syntax::Expr& one) { return Row{&one}; });
    rows.push_back({.counter = counter});
    return placeAt(unit_, item, rows, Role::Address,
                   at_.program.items[item].name + "(" + at_.program.items[counter].name + ")");
  }

  /// As a group, so that it is moved and compared as bytes.
  PlaceId rowAt(ItemId counter) {
    const PlaceId id = fieldAt(table_, counter);
    const FormatId format = unit_.groupFormat(at_.program.places[id].size);
    at_.program.places[id].format = format;
    return id;
  }

  void branchOn(Test test, PlaceId left, PlaceId right, Label whenTrue) {
    const ExprId first = readOf(unit_, left);
    at_.branchInternally(test, first, readOf(unit_, right), whenTrue, fallThrough);
  }

  /// Moves the row behind `before_` toward the start, until it is in its place.
  void sink(Label placed) {
    const Label compare = at_.labelHere();
    const Label swap = at_.newLabel();
    at_.set(row_, readOf(unit_, before_));
    step(row_, Combine::Add);
    for (const TableKey& key : keys_) {
      for (const Test test : {Test::Less, Test::Greater}) {
        const PlaceId earlier = fieldAt(key.item, before_);
        branchOn(test, earlier, fieldAt(key.item, row_),
                 key.ascending == (test == Test::Less) ? placed : swap);
      }
      // Of the keys in an OCCURS clause, GnuCOBOL heeds only the first.
      const Label next = at_.newLabel();
      if (sort_.keys.empty()) at_.jump(unit_.dialect.isIbm() ? next : placed);
      at_.bind(next);
    }
    if (!sort_.duplicatesInOrder) {
      const PlaceId earlier = rowAt(before_);
      branchOn(Test::Equal, earlier, rowAt(row_), placed);
      unit_.doubt = unit_.dialect.isIbm() ? "the order of rows with equal keys is not defined" : "";
    }
    at_.jump(placed);
    at_.bind(swap);
    swapRows();
    step(before_, Combine::Subtract);
    at_.branchOnNumber(Test::Greater, before_, 0, compare, placed);
  }

  void swapRows() {
    const std::string size = std::to_string(at_.program.items[table_].size);
    const ItemId held =
        unit_.addLoneItem("SORT-HELD", Section::Hidden, {.picture = "X(" + size + ")"});
    at_.emit(Move{readOf(unit_, rowAt(row_)), {placeOfItem(unit_, held)}});
    at_.emit(Move{readOf(unit_, rowAt(before_)), {rowAt(row_)}});
    at_.emit(Move{readOf(unit_, held), {rowAt(before_)}});
  }

  Lowering& at_;
  UnitContext& unit_;
  const syntax::Sort& sort_;
  ItemId table_;
  std::vector<TableKey> keys_;
  ItemId sorted_ = unit_.addCounter("SORTED-ROWS");
  ItemId before_ = unit_.addCounter("ROW-BEFORE");
  ItemId row_ = unit_.addCounter("ROW");
};

}  // namespace

void lowerTableSort(Lowering& at, const syntax::Sort& sort) { TableSort(at, sort).lower(); }

}  // namespace cobeq::program
