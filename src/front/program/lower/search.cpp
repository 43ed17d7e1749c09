// SEARCH and SEARCH ALL.
#include <algorithm>

#include "lower/conditions.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

struct Table {
  ItemId item;
  Occurs occurs;
  ItemId index;
};

Table tableOf(UnitContext& unit, const syntax::Search& search) {
  const ItemId id = resolveItem(unit, search.table);
  const Item& item = unit.program.items[id];
  requireModelled(unit, id);
  if (!item.occurs || item.occurs->indexes.empty()) {
    unit.refuse(search.table.tokens, item.name + " has no OCCURS clause with INDEXED BY");
  }
  return {id, *item.occurs, item.occurs->indexes.front()};
}

/// IBM steps the item of VARYING with the index. GnuCOBOL gives it the index's value.
void stepOther(Lowering& at, const syntax::Expr& other, ItemId index) {
  UnitContext& unit = at.unit;
  const PlaceId place = at.program.exprs[numberOf(unit, other)].place;
  const ExprId one = integerOf(unit, 1);
  const ExprId row = readOf(unit, index);
  if (unit.dialect.isIbm()) return at.set(place, one, Combine::Add);
  at.set(place, row);
}

void lowerSerialLoop(Lowering& at, const syntax::Search& search, const std::vector<Logic>& whens,
                     const std::vector<Label>& found, Label atEnd) {
  UnitContext& unit = at.unit;
  const Label loop = at.labelHere();
  Table table;
  bool stepsOther = false;
  const bool resolved = at.attempt(
      at.source->head,
      [&] {
        table = tableOf(unit, search);
        if (search.varying) {
          const ItemId varied = resolveItem(unit, *search.varying);
          stepsOther = std::ranges::count(table.occurs.indexes, varied) == 0;
          if (!stepsOther) table.index = varied;
        }
        const ExprId row = readOf(unit, table.index);
        at.branchInternally(Test::Greater, row, rowCountOf(unit, table.occurs), atEnd, fallThrough);
      },
      {atEnd});
  for (size_t index = 0; index < whens.size(); ++index) {
    lowerLogic(at, whens[index], found[index], fallThrough, true);
  }
  if (resolved) {
    at.attempt(at.source->head, [&] {
      at.set(table.index, integerOf(unit, 1), Combine::Add);
      if (stepsOther && search.varying) stepOther(at, *search.varying, table.index);
    });
  }
  at.jump(loop);
}

/// One `key = value` of SEARCH ALL's WHEN.
struct KeyTest {
  size_t rank = 0;  ///< Among the table's keys.
  const Logic* logic = nullptr;
  const syntax::Expr* key = nullptr;
  const syntax::Expr* value = nullptr;
  ItemId variable;  ///< If `key` is a condition name.
};

KeyTest keyTestOf(UnitContext& unit, const Table& table, const Logic& logic) {
  const auto rankOf = [&](ItemId item) -> size_t {
    return std::ranges::find(table.occurs.keys, item, &TableKey::item) - table.occurs.keys.begin();
  };
  const size_t keyCount = table.occurs.keys.size();
  if (logic.kind == LogicKind::Name) {
    const Symbol symbol = resolve(unit, logic.left->text, logic.left->qualifiers, logic.tokens);
    if (rankOf(symbol.item) < keyCount) {
      const auto& values = unit.facts(symbol.item).conditions[symbol.number]->values;
      if (values.size() == 1 && !values.front().high) {
        return {rankOf(symbol.item), &logic, logic.left, &values.front().low, symbol.item};
      }
    }
  } else if (logic.kind == LogicKind::Relation && logic.relation == Test::Equal) {
    for (const auto& [key, value] :
         {std::pair(logic.left, logic.right), {logic.right, logic.left}}) {
      if (key->kind != syntax::ExprKind::Reference) continue;
      const size_t rank = rankOf(resolve(unit, key->text, key->qualifiers, key->tokens).item);
      if (rank < keyCount) return {rank, &logic, key, value};
    }
  }
  throw NotModelled{"the WHEN of SEARCH ALL must test keys of " +
                    unit.program.items[table.item].name + " for equality"};
}

void addKeyTests(UnitContext& unit, const Table& table, const Logic& logic,
                 std::vector<KeyTest>& tests) {
  if (logic.kind != LogicKind::And) return tests.push_back(keyTestOf(unit, table, logic));
  for (const Logic& part : logic.parts) addKeyTests(unit, table, part, tests);
}

ExprId keyOf(UnitContext& unit, const KeyTest& test) {
  return test.variable
             ? readOf(unit, conditionVariable(unit, test.variable, *test.key, Role::Sending))
             : valueOf(unit, *test.key);
}

void checkOrder(Lowering& at, const Table& table, const std::vector<KeyTest>& tests, bool isFound) {
  CheckOrder check{.row = readOf(at.unit, table.index),
                   .count = rowCountOf(at.unit, table.occurs),
                   .stride = at.program.items[table.item].size,
                   .isFound = isFound};
  for (const KeyTest& test : tests) {
    const ExprId key = keyOf(at.unit, test);
    check.keys.push_back({at.program.exprs[key].place, table.occurs.keys[test.rank].ascending});
  }
  at.emit(std::move(check));
}

void steer(Lowering& at, const KeyTest& test, Label keyIsLess, Label keyIsGreater) {
  UnitContext& unit = at.unit;
  const ExprId key = keyOf(unit, test);
  const ExprId value = test.variable
                           ? at.program.exprs.add(conditionValue(unit, test.variable, *test.value))
                           : valueOf(unit, *test.value);
  at.branchInternally(Test::Less, key, value, keyIsLess, keyIsGreater);
}

/// Probes the middle row between two bounds that lie outside the rows that are left.
void lowerBinaryLoop(Lowering& at, const Table& table, const std::vector<KeyTest>& tests,
                     Label found, Label atEnd) {
  UnitContext& unit = at.unit;
  const ItemId below = unit.addCounter("SEARCH-BELOW");
  const ItemId above = unit.addCounter("SEARCH-ABOVE");
  const auto apply = [&](ExprKind kind, ExprId left, int number) {
    return combine(unit, kind, left, integerOf(unit, number));
  };
  at.set(above, apply(ExprKind::Add, rowCountOf(unit, table.occurs), 1));
  at.set(below, integerOf(unit, 0));
  const Label up = at.newLabel();
  const Label down = at.newLabel();
  const Label loop = at.labelHere();
  const ExprId first = apply(ExprKind::Add, readOf(unit, below), 1);
  at.branchInternally(Test::Less, first, readOf(unit, above), fallThrough, atEnd);
  const ExprId low = readOf(unit, below);
  at.set(table.index,
         apply(ExprKind::Divide, combine(unit, ExprKind::Add, low, readOf(unit, above)), 2));
  for (const KeyTest& test : tests) {
    const Label equal = &test == &tests.back() ? found : at.newLabel();
    const bool ascending = table.occurs.keys[test.rank].ascending;
    lowerLogic(at, *test.logic, equal, fallThrough, true);
    at.attempt(test.logic->tokens,
               [&] { steer(at, test, ascending ? up : down, ascending ? down : up); }, {up, down});
    if (equal != found) at.bind(equal);
  }
  for (const auto& [label, bound] : {std::pair(up, below), {down, above}}) {
    at.bind(label);
    at.set(bound, readOf(unit, table.index));
    at.jump(loop);
  }
}

void lowerSearchAll(Lowering& at, const syntax::Search& search, const std::vector<Logic>& whens,
                    std::vector<Label> found, Label atEnd) {
  found.push_back(atEnd);
  const Tokens tested{at.source->head.begin, search.whens.back().block.header.end};
  at.attempt(
      tested,
      [&] {
        if (whens.size() != 1) throw NotModelled{"SEARCH ALL must have one WHEN"};
        const Table table = tableOf(at.unit, search);
        std::vector<KeyTest> tests;
        addKeyTests(at.unit, table, whens.front(), tests);
        std::ranges::stable_sort(tests, {}, &KeyTest::rank);
        const std::array ends{at.newLabel(), at.newLabel()};
        lowerBinaryLoop(at, table, tests, ends[0], ends[1]);
        for (const bool isFound : {true, false}) {
          at.bind(ends[isFound ? 0 : 1]);
          at.attempt(tested, [&] { checkOrder(at, table, tests, isFound); });
          at.jump(isFound ? found.front() : atEnd);
        }
      },
      found);
}

}  // namespace

void lower(Lowering& at, const syntax::Search& search) {
  std::vector<Logic> whens;
  std::vector<Label> found;
  for (const syntax::SearchWhen& when : search.whens) {
    whens.push_back(logicOf(at.unit, when.condition));
    found.push_back(at.newLabel());
  }
  const Label atEnd = at.newLabel();
  const Label end = at.newLabel();
  if (search.all && !whens.empty()) {
    lowerSearchAll(at, search, whens, found, atEnd);
  } else {
    lowerSerialLoop(at, search, whens, found, atEnd);
  }
  const std::vector<syntax::Phrase>& phrases = at.source->phrases;
  const auto lowerAtEnd = [&](const syntax::Block* block) {
    at.bind(atEnd);
    at.lowerArm(ArmKind::Raised, {"SEARCH " + at.unit.textOf(search.table.tokens) + " AT END"},
                block);
    at.jump(end);
  };
  if (!phrases.empty()) lowerAtEnd(&phrases.front().block);
  std::vector<std::string> earlier;
  for (size_t index = 0; index < whens.size(); ++index) {
    std::vector<std::string> outcome = earlier;
    addOutcome(at.unit, whens[index], true, outcome);
    addEarlierWhen(at.unit, whens[index], index + 1, earlier);
    at.bind(found[index]);
    at.lowerArm(ArmKind::When, std::move(outcome), &search.whens[index].block);
    at.jump(end);
  }
  if (phrases.empty()) lowerAtEnd(nullptr);
  at.bind(end);
}

}  // namespace cobeq::program
