// From the flat list of data entries to trees of items.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "data/declare.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

bool isElementary(const syntax::DataEntry* entry) {
  if (entry == nullptr) return false;
  const syntax::Usage usage = entry->usage.value_or(syntax::Usage::Display);
  return !entry->picture.empty() || usage == syntax::Usage::Float ||
         usage == syntax::Usage::Double || usage >= syntax::Usage::Index;
}

class RecordReader {
 public:
  RecordReader(UnitContext& unit, const Area& area, std::vector<Gap>& gaps)
      : unit_(unit), items_(unit.program.items), area_(area), gaps_(gaps) {}

  void read(const syntax::DataEntry& entry) {
    switch (entry.level) {
      case 0:
        return readGap(entry);
      case 66:
        return readRenames(entry);
      case 78:
        return readConstant(entry);
      case 88:
        return readConditionName(entry);
      default:
        return readItem(entry);
    }
  }

  void closeRecord() {
    if (open_.empty()) return;
    const ItemId record = open_.front();
    while (!open_.empty()) closeItem();
    layOut(unit_, record, gaps_);
    Region& region = unit_.program.regions[items_[record].region];
    region.size = std::max<uint64_t>(region.size, items_[record].extent());
  }

 private:
  void closeItem() {
    unit_.facts(open_.back()).end = items_.size();
    open_.pop_back();
  }

  NotModelled unknownLayout(const std::string& copybook) const {
    const std::string& name = record_ ? items_[record_].name : std::string();
    return becauseOfCopybook("the layout of " + (name.empty() ? "a record" : name) + " is unknown",
                             copybook);
  }

  /// The copybook may go on with any group that is still open.
  void readGap(const syntax::DataEntry& entry) {
    lastCopybook_ = entry.missingCopybook;
    variable_ = {};
    if (area_.file && !record_) {
      unit_.context.fileFacts[area_.file].unmodelled = becauseOfCopybook(
          "the record of " + unit_.program.files[area_.file].name + " is unknown", lastCopybook_);
    }
    if (open_.empty()) return;
    if (open_.size() == 1 && isElementary(unit_.facts(record_).entry)) return closeRecord();
    const NotModelled cause = unknownLayout(lastCopybook_);
    for (const ItemId item : open_) {
      if (!isElementary(unit_.facts(item).entry)) markUnmodelled(unit_, item, cause);
    }
    gaps_.push_back({open_.back(), cause});
    hasGap_ = true;
  }

  void readConditionName(const syntax::DataEntry& entry) {
    if (!variable_) {
      if (lastCopybook_.empty()) {
        unit_.error(entry.tokens, "the condition name " + entry.name + " follows no item",
                    "Put it right after the item that it tests.");
      }
      return;
    }
    std::vector<ConditionName>& names = items_[variable_].conditionNames;
    declareSymbol(unit_, entry.name,
                  {.kind = SymbolKind::ConditionName,
                   .item = variable_,
                   .holder = variable_,
                   .number = static_cast<uint32_t>(names.size()),
                   .global = global_,
                   .location = unit_.locate(entry.tokens)});
    names.push_back({.name = entry.name, .location = unit_.locate(entry.tokens)});
    unit_.facts(variable_).conditions.push_back(&entry);
  }

  void readConstant(const syntax::DataEntry& entry) {
    // Its value may be the length of the record before it, which more entries may yet follow.
    if (!open_.empty() && !entry.values.empty() && needsLayout(entry.values.front().low)) {
      const size_t known = gaps_.size();
      if (!items_[open_.back()].children.empty() || isElementary(unit_.facts(open_.back()).entry)) {
        layOut(unit_, record_, gaps_);
      }
      gaps_.resize(known);
    }
    Symbol symbol{
        .kind = SymbolKind::Constant, .global = true, .location = unit_.locate(entry.tokens)};
    if (!entry.values.empty()) symbol.literal = constantLiteral(unit_, entry.values.front().low);
    declareSymbol(unit_, entry.name, symbol);
  }

  static bool needsLayout(const syntax::Expr& expr) {
    return expr.kind == syntax::ExprKind::LengthOf ||
           std::ranges::any_of(expr.operands, needsLayout);
  }

  ItemId renamed(const syntax::Name& name) {
    for (const Symbol& symbol : lookUp(unit_, name.word, name.qualifiers)) {
      if (symbol.kind == SymbolKind::Item && unit_.facts(symbol.item).record == record_) {
        return symbol.item;
      }
    }
    resolveItem(unit_, name);
    unit_.refuse(name.tokens, name.word + " is not in the record before its RENAMES");
  }

  void readRenames(const syntax::DataEntry& entry) {
    closeRecord();
    variable_ = {};
    if (!record_ || !entry.renames) {
      if (!lastCopybook_.empty()) return;
      return unit_.error(entry.tokens, entry.name + " renames nothing",
                         "A level-66 entry follows a record and has a RENAMES clause.");
    }
    Item item{.name = entry.name,
              .level = 66,
              .parent = record_,
              .region = items_[record_].region,
              .size = 1,
              .format = unit_.groupFormat(1),
              .location = unit_.locate(entry.tokens)};
    NotModelled cause;
    try {
      if (hasGap_) throw unknownLayout(lastCopybook_);
      const ItemId first = renamed(entry.renames->first);
      const ItemId last = entry.renames->last ? renamed(*entry.renames->last) : first;
      const uint64_t end = items_[last].offset + items_[last].extent();
      if (end <= items_[first].offset)
        unit_.refuse(entry.tokens, entry.name + " ends before it starts");
      if (const std::string& why = items_[record_].unmodelled; !why.empty()) throw NotModelled{why};
      item.offset = items_[first].offset;
      item.size = end - item.offset;
      const bool same = first == last && !items_[first].occurs;
      item.format = same ? items_[first].format : unit_.groupFormat(item.size);
    } catch (const NotModelled& failure) {
      cause = failure;
    }
    const bool varies = unit_.facts(record_).sizeVariesByDialect;
    variable_ = unit_.addItem(std::move(item),
                              {.entry = &entry, .record = record_, .sizeVariesByDialect = varies});
    markUnmodelled(unit_, variable_, cause);
    unit_.facts(record_).end = items_.size();
    declare(variable_, record_);
  }

  void declare(ItemId item, ItemId holder) {
    declareSymbol(
        unit_, items_[item].name,
        {.item = item, .holder = holder, .global = global_, .location = items_[item].location});
  }

  /// The first description of the storage that the entry redefines.
  ItemId redefined(const syntax::Name& name, const std::vector<ItemId>& siblings,
                   NotModelled& cause) {
    const auto original = [&](ItemId item) {
      return items_[item].redefines ? items_[item].redefines : item;
    };
    if (!siblings.empty() && items_[original(siblings.back())].name == name.word) {
      return original(siblings.back());
    }
    for (size_t at = siblings.size(); at-- > 0;) {
      if (items_[siblings[at]].name == name.word) return original(siblings[at]);
    }
    if (lastCopybook_.empty()) {
      const auto names = mapped(siblings, [&](ItemId sibling) { return items_[sibling].name; });
      unit_.error(name.tokens, name.word + " is not an earlier item of the same level",
                  suggest(name.word, names, "REDEFINES names the item just before."));
    }
    cause =
        becauseOfCopybook("the redefined item " + name.word + " is not declared", lastCopybook_);
    return {};
  }

  RegionId regionFor(const Item& record, const syntax::DataEntry* entry) {
    if (area_.file) return unit_.program.files[area_.file].region;
    if (record.redefines) return items_[record.redefines].region;
    const bool external = entry != nullptr && entry->external;
    RegionId unshared;
    RegionId& region = external ? unit_.context.externals[record.name] : unshared;
    if (!region) {
      region = unit_.program.regions.add({.name = record.nameOrFiller(),
                                          .section = area_.section,
                                          .unit = unit_.id,
                                          .external = external});
    }
    return region;
  }

  ItemId openRecord(Item item, const syntax::DataEntry* entry) {
    item.region = regionFor(item, entry);
    const RegionId region = item.region;
    record_ = unit_.addItem(std::move(item), {.entry = entry, .file = area_.file});
    unit_.program.regions[region].records.push_back(record_);
    unit_.records.push_back(record_);
    records_.push_back(record_);
    if (area_.file) unit_.context.fileFacts[area_.file].records.push_back(record_);
    global_ = area_.global || (entry != nullptr && entry->global);
    hasGap_ = false;
    return record_;
  }

  /// For entries whose level 01 is in a missing copybook, or nowhere.
  void openUnwrittenRecord(const syntax::DataEntry& entry) {
    open_.push_back(openRecord({.location = unit_.locate(entry.tokens)}, nullptr));
    if (lastCopybook_.empty()) {
      return unit_.warn(entry.tokens, "no level-01 entry comes before this one",
                        "It is read as part of a record without a name.");
    }
    markUnmodelled(unit_, record_, unknownLayout(lastCopybook_));
    gaps_.push_back({record_, unknownLayout(lastCopybook_)});
    hasGap_ = true;
  }

  ItemId parentFor(const syntax::DataEntry& entry) {
    if (!open_.empty() && items_[record_].level == 77) closeRecord();
    if (open_.empty()) openUnwrittenRecord(entry);
    int closedLevel = entry.level;
    while (items_[open_.back()].level >= entry.level) {
      closedLevel = items_[open_.back()].level;
      closeItem();
    }
    // After a gap, the entry's own group may be in the copybook.
    const syntax::DataEntry* parent = unit_.facts(open_.back()).entry;
    if (parent != nullptr && !parent->picture.empty() && open_.size() > 1 && hasGap_) closeItem();
    if (closedLevel != entry.level && !hasGap_) {
      unit_.warn(entry.tokens,
                 "level " + std::to_string(entry.level) + " matches no earlier level of its group",
                 "It is read as level " + std::to_string(closedLevel) + ".");
    }
    return open_.back();
  }

  uint32_t rowCount(const syntax::Expr& count, const std::string& table) {
    const std::optional<Integer> value = integerConstant(unit_, count, true);
    if (!value || value->sign() < 0) {
      if (count.kind == syntax::ExprKind::Reference) {
        resolve(unit_, count.text, count.qualifiers, count.tokens);
      }
      unit_.refuse(count.tokens, "the OCCURS count of " + table + " is not a whole number");
    }
    if (*value > limits::recordBytes) refuseSize(unit_, count.tokens, table, limits::recordBytes);
    return value->toInt64();
  }

  void readOccurs(ItemId table, const syntax::Occurs& clause) {
    const std::string name = items_[table].nameOrFiller();
    Occurs occurs{.minimum = 1, .maximum = 1};
    try {
      if (!clause.maximum) throw NotModelled{"OCCURS UNBOUNDED is not modelled"};
      occurs.maximum = std::max(1U, rowCount(*clause.maximum, name));
      occurs.minimum = clause.dependingOn ? 1 : occurs.maximum;
      if (clause.minimum) occurs.minimum = rowCount(*clause.minimum, name);
      if (std::ranges::count_if(open_, [&](ItemId at) { return items_[at].occurs.has_value(); }) >=
          limits::tableDimensions) {
        throw NotModelled{name + " has more than " + std::to_string(limits::tableDimensions) +
                          " dimensions"};
      }
    } catch (const NotModelled& cause) {
      for (const ItemId item : open_) markUnmodelled(unit_, item, cause);
      gaps_.push_back({table, cause});
      groupCause_ = cause;
      causeDepth_ = open_.size();
    }
    for (const syntax::Name& indexName : clause.indexes) {
      const ItemId index =
          unit_.addLoneItem(indexName.word, Section::Register, {.usage = storage::Usage::Index});
      items_[index].location = unit_.locate(indexName.tokens);
      items_[index].hasValue = false;
      unit_.facts(index).indexed = table;
      // GnuCOBOL starts an index at 1; IBM leaves it unset.
      Region& region = unit_.program.regions[items_[index].region];
      region.initial = numberBytes(unit_, unit_.formatOf(index), {1});
      region.isSet.assign(region.size, false);
      declare(index, table);
      occurs.indexes.push_back(index);
    }
    items_[table].occurs = std::move(occurs);
  }

  void readItem(const syntax::DataEntry& entry) {
    const bool isRecord = entry.level == 1 || entry.level == 77;
    if (isRecord) closeRecord();
    Item item{.name = entry.name,
              .level = entry.level,
              .parent = isRecord ? ItemId() : parentFor(entry),
              .hasValue = !entry.values.empty(),
              .location = unit_.locate(entry.tokens)};
    const ItemId parent = item.parent;
    if (open_.size() < causeDepth_) causeDepth_ = 0;
    NotModelled cause = causeDepth_ != 0 ? groupCause_ : NotModelled();
    if (entry.redefines && !(isRecord && area_.file)) {
      item.redefines =
          redefined(*entry.redefines, parent ? items_[parent].children : records_, cause);
    }
    if (!entry.otherClause.empty())
      cause = {"the " + entry.otherClause + " clause is not modelled"};
    if (entry.nationalGroup) cause = {"GROUP-USAGE NATIONAL is not modelled"};
    if (parent) {
      item.region = items_[parent].region;
      variable_ = unit_.addItem(std::move(item), {.entry = &entry, .record = record_});
      items_[parent].children.push_back(variable_);
    } else {
      variable_ = openRecord(std::move(item), &entry);
    }
    open_.push_back(variable_);
    declare(variable_, parent);
    if (!cause.reason.empty()) {
      for (const ItemId open : open_) markUnmodelled(unit_, open, cause);
      if (causeDepth_ == 0) causeDepth_ = open_.size();
      groupCause_ = cause;
      if (parent) gaps_.push_back({variable_, cause});
    }
    if (entry.occurs) readOccurs(variable_, *entry.occurs);
  }

  UnitContext& unit_;
  Store<ItemId, Item>& items_;
  const Area& area_;
  std::vector<Gap>& gaps_;
  std::vector<ItemId> records_;
  std::vector<ItemId> open_;  ///< The record, and the items down to the last one.
  ItemId record_;
  ItemId variable_;  ///< The item that a level-88 entry would test.
  bool global_ = false;
  bool hasGap_ = false;
  std::string lastCopybook_;
  /// Items below this depth of `open_` are in a group that is unmodelled with all that it holds.
  size_t causeDepth_ = 0;
  NotModelled groupCause_;
};

}  // namespace

void declareRecords(UnitContext& unit, std::span<const syntax::DataEntry> entries, const Area& area,
                    std::vector<Gap>& gaps) {
  RecordReader reader(unit, area, gaps);
  for (const syntax::DataEntry& entry : entries) reader.read(entry);
  reader.closeRecord();
}

}  // namespace cobeq::program
