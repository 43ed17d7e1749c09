#include "requests/control_blocks.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/front/program/reference.hpp"
#include "lower/operands.hpp"

namespace cobeq::program {
namespace {

constexpr int sqlcaSize = 136;
constexpr int longestSqlTokens = 70;
/// The last position of a screen of 24 lines of 80.
constexpr int lastCursorPosition = 1919;

bool isOrHasUsedItem(const Lowering& at, ItemId id, const Item& field, ItemId except) {
  const Item& item = at.program.items[id];
  if (item.offset >= field.offset + field.extent() || field.offset >= item.offset + item.extent())
    return false;
  return (id != except && isUsed(at, item)) ||
         std::ranges::any_of(item.children, [&](ItemId child) {
           return isOrHasUsedItem(at, child, field, except);
         });
}

/// A short table has a field for each row, and a long one is a text.
void addRows(UnitContext& unit, ItemId id, uint32_t start, std::vector<BlockField>& fields) {
  constexpr uint32_t mostRows = 8;
  const Item table = unit.program.items[id];
  const uint32_t rows = table.rows();
  if (!table.children.empty() || rows > mostRows) {
    const ItemId record = unit.facts(id).record;
    Place place{.item = record, .region = table.region, .offset = table.offset};
    place.size = table.size * rows;
    place.format = unit.textFormat(place.size);
    place.text = referenceText(unit.program, record) + "(" + std::to_string(table.offset + 1) +
                 ":" + std::to_string(place.size) + ")";
    return fields.push_back(
        {table.name, unit.program.places.add(std::move(place)), table.offset - start});
  }
  for (uint32_t number = 1; number <= rows; ++number) {
    const Row row{.number = number};
    const std::string key = table.name + "(" + std::to_string(number) + ")";
    fields.push_back({key, placeAt(unit, id, {&row, 1}, Role::Receiving, key),
                      table.offset - start + (number - 1) * table.size});
  }
}

void addLeavesAndTables(const Program& program, ItemId id, std::vector<ItemId>& found) {
  const Item& item = program.items[id];
  if (item.occurs || item.children.empty()) return found.push_back(id);
  for (const ItemId child : item.children) {
    if (!program.items[child].redefines) addLeavesAndTables(program, child, found);
  }
}

std::vector<BlockField> fieldsOfBlock(Lowering& at, const std::string& name, Request& request) {
  const ItemId block = declaredItem(at.unit, name);
  if (!block) return {};
  request.blocks.push_back(extentPlace(at.unit, block));
  std::vector<BlockField> fields = fieldsInUse(at, block, isMentioned(at, name));
  std::erase_if(fields, [&](const BlockField& field) {
    return std::ranges::any_of(request.statusPlaces, [&](const StatusPlace& status) {
      const Place& known = at.program.places[status.place];
      const Place& place = at.program.places[field.place];
      return known.region == place.region && known.offset == place.offset;
    });
  });
  return fields;
}

void fixField(Request& request, const BlockField& field, storage::Bytes bytes) {
  request.statusPlaces.push_back({field.place, Facet::Fixed, 0, std::move(bytes)});
}

storage::Bytes inCodePage(const UnitContext& unit, std::string_view text) {
  return unit.dialect.codePage.encode(text).value_or("");
}

void addSqlWarning(UnitContext& unit, const BlockField& field, uint32_t flag, Request& request) {
  // OPEN describes its cursor in these: whether it scrolls, sees changes and can make them.
  const std::string kinds = pairedWith("SQLWARN1 NS SQLWARN4 IS SQLWARN5 124", field.key);
  if (request.command->name != "SQL OPEN" || kinds.empty()) {
    return request.statusPlaces.push_back({field.place, Facet::Warning, flag});
  }
  receiveField(request, field);
  request.parameters.back().choices = inCodePage(unit, flag == 1 ? kinds : " " + kinds);
}

void addKeyAndCursor(UnitContext& unit, const BlockField& field, Request& request) {
  receiveField(request, field, Unsaid::Kept);
  Parameter& parameter = request.parameters.back();
  if (field.key == "EIBAID") {
    parameter.choices = inCodePage(unit, "'3_%>,12456789:#@ABCDEFGHI¢.<");
  } else {
    parameter.most = lastCursorPosition;
  }
}

void addEibField(Lowering& at, const BlockField& field, Request& request) {
  const Command& command = *request.command;
  const CommandRow& row = *knownCommand(command.name)->row;
  if (isOneOf(field.key, "EIBAID EIBCPOSN")) {
    if (command.readsTerminal) addKeyAndCursor(at.unit, field, request);
  } else if (isOneOf(field.key, "EIBDATE EIBTIME")) {
    if (command.name != "CICS ASKTIME") return;
    addParameter(request,
                 {.key = field.key, .place = field.place, .content = Content::AbsoluteTime});
  } else if (field.key == "EIBRCODE") {
    request.statusPlaces.push_back({field.place, Facet::Codes});
  } else if (field.key == "EIBFN" && !cicsFunctionCode(command.name).empty()) {
    fixField(request, field, cicsFunctionCode(command.name));
  } else if (field.key == "EIBDS") {
    if (row.resource == "FILE") request.statusPlaces.push_back({field.place, Facet::Resource});
  } else if (field.key == "EIBRSRCE" && isOneOf(row.resource, "FILE PROGRAM")) {
    request.statusPlaces.push_back({field.place, Facet::Resource});
  } else if (field.key == "EIBCOMPL" && isOneOf(command.name.substr(5), "RECEIVE CONVERSE") &&
             std::ranges::count(request.options, "NOTRUNCATE") == 0) {
    fixField(request, field, "\xFF");
  } else {
    receiveField(request, field);
    const bool isFlag = at.program.places[field.place].size == 1;
    if (isFlag) request.parameters.back().choices = {'\0', '\xFF'};
  }
}

}  // namespace

std::vector<ItemId> leavesOf(const Program& program, ItemId block) {
  std::vector<ItemId> found;
  addLeavesAndTables(program, block, found);
  std::erase_if(found, [&](ItemId id) { return program.items[id].occurs.has_value(); });
  return found;
}

std::vector<BlockField> fieldsInUse(Lowering& at, ItemId block, bool isNamedAsData) {
  const Program& program = at.program;
  const Region& region = program.regions[program.items[block].region];
  const uint32_t start = program.items[block].offset;
  const bool isAllSeen = isNamedAsData || region.external || region.unit != at.unit.id;
  const std::vector<ItemId> records = region.records;
  std::vector<ItemId> items;
  addLeavesAndTables(program, block, items);
  std::vector<BlockField> fields;
  for (const ItemId id : items) {
    const Item& item = program.items[id];
    if (item.name.empty() || !item.unmodelled.empty()) continue;
    if (!isAllSeen && std::ranges::none_of(records, [&](ItemId record) {
          return isOrHasUsedItem(at, record, item, block);
        })) {
      continue;
    }
    if (item.occurs) {
      addRows(at.unit, id, start, fields);
    } else {
      fields.push_back({item.name, placeOfItem(at.unit, id), item.offset - start});
    }
  }
  return fields;
}

void receiveField(Request& request, const BlockField& field, Unsaid unsaid) {
  addParameter(request, {.key = field.key, .place = field.place, .unsaid = unsaid});
}

void addSqlca(Lowering& at, Request& request) {
  UnitContext& unit = at.unit;
  if (at.handlers.whenever.contains("SQLWARNING")) {
    addStatusPlace(unit, request, "SQLWARN0", Facet::Warning);
  }
  for (const BlockField& field : fieldsOfBlock(at, "SQLCA", request)) {
    if (const std::optional<uint32_t> flag = warningNamed(field.key)) {
      addSqlWarning(unit, field, *flag, request);
    } else if (field.key == "SQLCAID") {
      fixField(request, field, inCodePage(unit, "SQLCA   "));
    } else if (field.key == "SQLCABC" && at.program.formatOf(field.place).isNumeric()) {
      fixField(request, field, numberBytes(unit, at.program.formatOf(field.place), {sqlcaSize, 0}));
    } else if (isOneOf(field.key, "SQLERRML SQLERRMC")) {
      receiveField(request, field, Unsaid::Blank);
      request.parameters.back().most = longestSqlTokens;
    } else {
      receiveField(request, field);
    }
  }
}

void addEib(Lowering& at, Request& request) {
  constexpr std::string_view ofTheTask = "EIBTRNID EIBTASKN EIBTRMID EIBCALEN DFHEIGDI";
  const std::vector<BlockField> fields = fieldsOfBlock(at, "DFHEIBLK", request);
  if (request.blocks.empty()) return;
  const ItemId block = at.program.places[request.blocks.back()].item;
  request.blocks.pop_back();
  for (const ItemId id : leavesOf(at.program, block)) {
    if (isOneOf(at.program.items[id].name, ofTheTask)) continue;
    request.blocks.push_back(extentPlace(at.unit, id));
  }
  const std::vector<BlockField> named = fieldsInUse(at, block, false);
  for (const BlockField& field : fields) {
    // As text, their bytes would set the dialects apart wherever the whole block is handed on.
    if (isOneOf(field.key, "EIBFN EIBRCODE") &&
        std::ranges::count(named, field.key, &BlockField::key) == 0) {
      receiveField(request, field);
    } else if (!isOneOf(field.key, ofTheTask)) {
      addEibField(at, field, request);
    }
  }
  // HANDLE AID goes by the key, whether or not the program names it.
  const ItemId key = declaredItem(at.unit, "EIBAID");
  if (key && request.command->readsTerminal && !at.handlers.cicsLabels.empty() &&
      std::ranges::count(fields, "EIBAID", &BlockField::key) == 0) {
    addKeyAndCursor(at.unit, {"EIBAID", placeOfItem(at.unit, key)}, request);
  }
}

void addDib(Lowering& at, Request& request) {
  const bool findsSegment = request.command->fetches || request.command->name == "IMS ISRT";
  for (const BlockField& field : fieldsOfBlock(at, "DLZDIB", request)) {
    if (findsSegment && field.key != "DIBVER") receiveField(request, field);
  }
}

}  // namespace cobeq::program
