// From data references to places: subscripts, OCCURS DEPENDING and reference modification.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

bool contains(const UnitContext& unit, ItemId group, ItemId item) {
  return item >= group && item.index < unit.facts(group).end;
}

void checkIsModelled(UnitContext& unit, ItemId id) {
  requireModelled(unit, id);
  const auto found = unit.context.doubts.find(unit.program.items[id].region);
  if (found == unit.context.doubts.end()) return;
  const Item& whole = unit.program.items[outermostTableOf(unit.program, id)];
  const uint64_t end = whole.offset + whole.extent();
  const DoubtfulValues& doubts = found->second;
  if (doubts.anywhere.overlaps(whole.offset, end)) {
    unit.noteDoubt(doubts.here.overlaps(whole.offset, end) ? doubts.reason : "");
  }
}

Shrink shrinkOf(UnitContext& unit, ItemId table, const Occurs& occurs) {
  const ItemId count = occurs.dependingOn;
  const std::vector<ItemId>& beside = unit.facts(unit.facts(count).record).variableTables;
  if (!beside.empty() && beside.front() < count) {
    throw NotModelled{"the count " + unit.program.items[count].name +
                      " itself lies behind a table of variable length"};
  }
  return {readOf(unit, occurs.dependingOn), unit.program.items[table].size, occurs.maximum};
}

/// Under IBM, a group that holds its table's count and ends its record receives at its full size.
/// GnuCOBOL with -fodoslide always goes by the count.
bool receivesInFull(const UnitContext& unit, ItemId id, ItemId count) {
  const Item& group = unit.program.items[id];
  return unit.dialect.isIbm() && contains(unit, id, count) &&
         group.offset + group.size == unit.program.items[unit.facts(id).record].size;
}

void addShrinks(UnitContext& unit, Place& place, Role role) {
  const ItemId id = place.item;
  const std::vector<ItemId> tables = unit.facts(unit.facts(id).record).variableTables;
  for (const ItemId table : tables) {
    const Occurs occurs = unit.program.items[table].occurs.value_or(Occurs());
    const Item& item = unit.program.items[id];
    const std::vector<ItemId> around = tablesOf(unit.program, table);
    const bool holdsIt = id != table && contains(unit, id, table);
    const bool follows =
        !contains(unit, table, id) && table < id &&
        item.offset >= unit.program.items[table].offset + unit.program.items[table].extent();
    if (around.size() > 1 && (holdsIt || follows || contains(unit, around.front(), id))) {
      throw NotModelled{"OCCURS DEPENDING inside another table is not modelled"};
    }
    if (follows) place.movedBy.push_back(shrinkOf(unit, table, occurs));
    if (!holdsIt || role == Role::Address) continue;
    // It is made even if it is not used, so that both dialects have the same ids.
    const Shrink shrink = shrinkOf(unit, table, occurs);
    if (role == Role::Sending || !receivesInFull(unit, id, occurs.dependingOn)) {
      place.shortenedBy.push_back(shrink);
    }
  }
}

/// IBM's index holds an offset, so it steps by the rows of its own table in any other table too.
void applyOwnStride(UnitContext& unit, ItemId table, Subscript& subscript) {
  const auto& exprs = unit.program.exprs;
  const bool isRelative = static_cast<bool>(exprs[subscript.value].left);
  const Expr& index = exprs[isRelative ? exprs[subscript.value].left : subscript.value];
  if (index.kind != ExprKind::Read) return;
  const ItemId item = unit.program.places[index.place].item;
  const ItemId own = item ? unit.facts(item).indexed : ItemId();
  if (!own || own == table) return;
  const uint32_t stride = unit.program.items[own].size;
  const bool differs = unit.dialect.isIbm() && stride != subscript.stride;
  if (isRelative) {
    return unit.noteDoubt(
        differs ? "adding to the index of a table with rows of another size is not modelled" : "");
  }
  if (!differs) return;
  subscript.count = (subscript.count - 1) * subscript.stride / stride + 1;
  subscript.stride = stride;
}

void addSubscript(UnitContext& unit, Place& place, ItemId table, const Row& row) {
  const uint32_t stride = unit.program.items[table].size;
  const uint32_t count = unit.program.items[table].rows();
  std::optional<Integer> constant = row.number;
  if (row.written != nullptr) constant = integerConstant(unit, *row.written);
  if (row.counter || row.step != nullptr) constant.reset();
  // One that is out of range stays a subscript, for the machine to judge.
  if (constant && *constant >= 1 && *constant <= count) {
    place.offset += (constant->toInt64() - 1) * stride;
    return;
  }
  ExprId value = row.written != nullptr ? numberOf(unit, *row.written) : readOf(unit, row.counter);
  if (row.step != nullptr) {
    Expr step = literalOf(unit, *row.step);
    const ExprKind kind = step.text.starts_with('-') ? ExprKind::Subtract : ExprKind::Add;
    step.number.units = step.number.units.abs();
    step.text.erase(0, 1);
    value = combine(unit, kind, value, unit.program.exprs.add(std::move(step)));
  }
  applyOwnStride(unit, table, place.subscripts.emplace_back(Subscript{value, stride, count}));
}

Place locate(UnitContext& unit, ItemId id, std::span<const Row> rows, Role role) {
  checkIsModelled(unit, id);
  const Item& item = unit.program.items[id];
  Place place{id, item.region, item.offset, item.size, item.format};
  if (!rows.empty()) {
    const std::vector<ItemId> tables = tablesOf(unit.program, id);
    for (size_t at = 0; at < rows.size(); ++at) addSubscript(unit, place, tables[at], rows[at]);
  }
  addShrinks(unit, place, role);
  return place;
}

void modify(UnitContext& unit, Place& place, const std::vector<syntax::Expr>& slice) {
  const bool national = unit.program.formats[place.format].category == storage::Category::National;
  const uint32_t width = national ? 2 : 1;
  const bool toTheEnd = slice.size() == 1;
  if (!toTheEnd) place.shortenedBy.clear();
  const Integer characters = place.size / width;
  const std::optional<Integer> start = integerConstant(unit, slice.front());
  std::optional<Integer> length;
  if (start) length = toTheEnd ? characters - *start + 1 : integerConstant(unit, slice.back());
  // Whether a range fits an item whose size varies must not decide the shape of the place.
  const bool isVariable = toTheEnd && !variableTablesIn(unit, place.item).empty();
  const bool folds = start && length && !isVariable &&
                     !unit.facts(place.item).sizeVariesByDialect && *start >= 1 && *length >= 1 &&
                     *start + *length - 1 <= characters;
  if (folds) {
    place.offset += (start.value_or(1).toInt64() - 1) * width;
    place.size = length.value_or(1).toInt64() * width;
  } else {
    place.sliceStart = numberOf(unit, slice.front());
    if (!toTheEnd) place.sliceLength = numberOf(unit, slice.back());
  }
  place.format = unit.textFormat(place.size, national);
}

bool isSignedNumber(const syntax::Expr& expr, char sign) {
  return expr.kind == syntax::ExprKind::Number && expr.text.starts_with(sign);
}

/// `T(I +1)` arrives as two subscripts. A negative one can only be a step, so those go first.
void joinSteps(std::vector<Row>& rows, size_t dimensions) {
  for (const char sign : {'-', '+'}) {
    for (size_t at = 1; at < rows.size() && rows.size() > dimensions; ++at) {
      Row& before = rows[at - 1];
      if (!isSignedNumber(*rows[at].written, sign) || before.step != nullptr ||
          before.written->kind == syntax::ExprKind::Number) {
        continue;
      }
      before.step = rows[at].written;
      rows.erase(rows.begin() + static_cast<ptrdiff_t>(at));
    }
  }
}

}  // namespace

void requireModelled(const UnitContext& unit, ItemId item) {
  const std::string& reason = unit.program.items[item].unmodelled;
  if (!reason.empty()) throw NotModelled{reason, unit.facts(item).missingCopybooks};
}

std::vector<ItemId> variableTablesIn(const UnitContext& unit, ItemId group) {
  std::vector<ItemId> tables = unit.facts(unit.facts(group).record).variableTables;
  std::erase_if(tables,
                [&](ItemId table) { return table == group || !contains(unit, group, table); });
  return tables;
}

ItemId outermostTableOf(const Program& program, ItemId item) {
  const std::vector<ItemId> tables = tablesOf(program, item);
  return tables.empty() ? item : tables.front();
}

std::vector<Row> rowsOf(UnitContext& unit, ItemId item, const syntax::Expr& reference) {
  checkIsModelled(unit, item);
  const size_t dimensions = tablesOf(unit.program, item).size();
  auto rows = mapped(reference.operands, [](const syntax::Expr& one) { return Row{&one}; });
  joinSteps(rows, dimensions);
  if (rows.size() == dimensions) return rows;
  requireModelled(unit, unit.facts(item).record);
  unit.refuse(reference.tokens, reference.text + " needs " + counted(dimensions, "subscript") +
                                    " but has " + std::to_string(rows.size()));
}

PlaceId placeAt(UnitContext& unit, ItemId item, std::span<const Row> rows, Role role,
                std::string text) {
  Place place = locate(unit, item, rows, role);
  place.text = std::move(text);
  return unit.program.places.add(std::move(place));
}

PlaceId placeAs(UnitContext& unit, ItemId item, const syntax::Expr& reference, Role role) {
  Place place = locate(unit, item, rowsOf(unit, item, reference), role);
  if (!reference.slice.empty()) modify(unit, place, reference.slice);
  const bool isBare =
      reference.qualifiers.empty() && reference.operands.empty() && reference.slice.empty();
  place.text = isBare ? reference.text : unit.textOf(reference.tokens);
  while (place.text.starts_with('(')) place.text = place.text.substr(1, place.text.size() - 2);
  return unit.program.places.add(std::move(place));
}

PlaceId placeOf(UnitContext& unit, const syntax::Expr& reference, Role role) {
  return placeAs(unit, resolveItem(unit, reference), reference, role);
}

PlaceId placeOf(UnitContext& unit, const std::optional<syntax::Expr>& reference) {
  return reference ? placeOf(unit, *reference) : PlaceId();
}

PlaceId numericPlace(UnitContext& unit, const syntax::Expr& reference, bool mayBeEdited) {
  const PlaceId place = placeOf(unit, reference);
  const storage::Format& format = unit.program.formatOf(place);
  if (classOf(format) != OperandClass::Number &&
      !(mayBeEdited && format.category == storage::Category::NumericEdited)) {
    unit.refuse(reference.tokens, unit.program.places[place].text + " is not a number");
  }
  return place;
}

PlaceId conditionVariable(UnitContext& unit, ItemId item, const syntax::Expr& name, Role role) {
  const PlaceId id = placeAs(unit, item, name, role);
  const std::string& own = unit.program.items[item].name;
  std::string variable =
      name.qualifiers.empty() || own.empty() ? referenceText(unit.program, item) : own;
  for (const std::string& qualifier : name.qualifiers) {
    if (qualifier != own && !own.empty()) variable += " OF " + qualifier;
  }
  std::string& text = unit.program.places[id].text;
  text = variable + text.substr(std::min(text.find('('), text.size()));
  return id;
}

PlaceId placeOfItem(UnitContext& unit, ItemId item, Role role) {
  return placeAt(unit, item, {}, role, unit.program.items[item].nameOrFiller());
}

PlaceId extentPlace(UnitContext& unit, ItemId item) {
  ItemId id = outermostTableOf(unit.program, item);
  if (!unit.facts(unit.facts(id).record).variableTables.empty()) id = unit.facts(id).record;
  const Item& whole = unit.program.items[id];
  const auto size = static_cast<uint32_t>(whole.extent());
  return unit.program.places.add(
      {.item = id,
       .region = whole.region,
       .offset = whole.offset,
       .size = size,
       .format = size == whole.size ? whole.format : unit.groupFormat(size),
       .text = whole.nameOrFiller()});
}

std::vector<PlaceId> placesNamedIn(UnitContext& unit, Tokens tokens) {
  const std::span<const source::Token> words = unit.file.tokensOf(tokens);
  std::set<ItemId> items;
  for (size_t at = 0; at < words.size(); ++at) {
    if (words[at].kind != source::TokenKind::Word) continue;
    const std::string& word = words[at].text;
    std::vector<std::string> qualifiers;
    while (word != "LENGTH" && word != "ADDRESS" && at + 2 < words.size() &&
           (words[at + 1].isWord("OF") || words[at + 1].isWord("IN"))) {
      qualifiers.push_back(words[at += 2].text);
    }
    for (const Symbol& symbol : lookUp(unit, word, qualifiers)) items.insert(symbol.item);
    if (const FileId file = findFile(unit, word)) {
      const std::vector<ItemId>& records = unit.context.fileFacts[file].records;
      items.insert(records.begin(), records.end());
    }
  }
  items.erase(ItemId());
  // Statements also set what they do not name: a table's indexes, and a file's status.
  for (const ItemId item : std::set(items)) {
    if (const auto& occurs = unit.program.items[item].occurs) {
      items.insert(occurs->indexes.begin(), occurs->indexes.end());
    }
    const FileId file = unit.facts(item).file;
    if (file && unit.program.files[file].status) {
      items.insert(unit.program.places[unit.program.files[file].status].item);
    }
  }
  return mapped(items, [&](ItemId item) { return extentPlace(unit, item); });
}

}  // namespace cobeq::program
