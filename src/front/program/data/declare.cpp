#include "data/declare.hpp"

#include <algorithm>

#include "cobeq/front/program/reference.hpp"
#include "lower/operands.hpp"
#include "names.hpp"
#include "requests/file_statement.hpp"

namespace cobeq::program {
namespace {

Organization organizationOf(const FileFacts& facts) {
  if (facts.description != nullptr && facts.description->sort) return Organization::Sort;
  if (facts.control == nullptr) return Organization::Sequential;
  return static_cast<Organization>(facts.control->organization);
}

FileFacts& declareFile(UnitContext& unit, const syntax::Name& name) {
  FileId& file = unit.files[name.word];
  if (!file) {
    file = unit.program.files.add(
        {.name = name.word, .unit = unit.id, .location = unit.locate(name.tokens)});
    unit.context.fileFacts.add({});
  }
  return unit.context.fileFacts[file];
}

/// The region that the file shares by SAME RECORD AREA or EXTERNAL, else a new one.
RegionId recordAreaOf(UnitContext& unit, FileId id) {
  const std::string& name = unit.program.files[id].name;
  for (const std::vector<syntax::Name>& sharers : unit.source.sameRecordAreas) {
    if (std::ranges::count(sharers, name, &syntax::Name::word) == 0) continue;
    for (const syntax::Name& sharer : sharers) {
      const FileId other = findFile(unit, sharer.word);
      if (other && unit.program.files[other].region) return unit.program.files[other].region;
    }
  }
  FileFacts& facts = unit.context.fileFacts[id];
  const bool external = facts.description != nullptr && facts.description->external;
  if (const auto found = unit.context.externals.find("FD " + name);
      external && found != unit.context.externals.end()) {
    facts.unmodelled = {"access to the EXTERNAL file " + name + " from a callee is not modelled"};
    return found->second;
  }
  const RegionId region = unit.program.regions.add(
      {.name = name, .section = Section::File, .unit = unit.id, .size = 1, .external = external});
  if (external) unit.context.externals["FD " + name] = region;
  return region;
}

void declareFiles(UnitContext& unit, std::vector<Gap>& gaps) {
  const size_t first = unit.program.files.size();
  for (const syntax::FileControl& control : unit.source.fileControls) {
    declareFile(unit, control.name).control = &control;
  }
  for (const syntax::FileDescription& description : unit.source.files) {
    declareFile(unit, description.name).description = &description;
  }
  for (size_t index = first; index < unit.program.files.size(); ++index) {
    const FileId id(index);
    const FileFacts& facts = unit.context.fileFacts[id];
    File& file = unit.program.files[id];
    file.organization = organizationOf(facts);
    file.region = recordAreaOf(unit, id);
    if (facts.control == nullptr) continue;
    file.assignment = facts.control->assignment;
    file.optional = facts.control->optional;
    file.access = static_cast<Access>(facts.control->access);
  }
  for (const syntax::FileDescription& description : unit.source.files) {
    const FileId id = unit.files[description.name.word];
    declareRecords(unit, description.records, {Section::File, id, description.global}, gaps);
    const uint32_t size = description.maximumSize.value_or(0);
    if (size > limits::recordBytes) {
      refuseSize(unit, description.tokens, description.name.word, limits::recordBytes);
    }
    Region& region = unit.program.regions[unit.program.files[id].region];
    region.size = std::max(region.size, size);
    unit.program.files[id].external = description.external;
  }
}

PlaceId placeOfName(UnitContext& unit, const syntax::Name& name) {
  return placeOfItem(unit, resolveItem(unit, name));
}

PlaceId placeOfKey(UnitContext& unit, const syntax::FileKey& key, const std::string& file) {
  if (!key.parts.empty()) throw NotModelled{"the split key " + key.item.word + " is not modelled"};
  return placeOfItem(unit, resolveKey(unit, key.item, file));
}

uint32_t shortestSizeOf(const UnitContext& unit, ItemId record) {
  uint32_t size = unit.program.items[record].size;
  for (const ItemId id : unit.facts(record).variableTables) {
    const Item& table = unit.program.items[id];
    const Occurs occurs = table.occurs.value_or(Occurs());
    size -= std::min(size, (occurs.maximum - occurs.minimum) * table.size);
  }
  return size;
}

/// RECORDING MODE F, or RECORD CONTAINS with one number, fixes the length whatever the records are.
void measureRecords(const UnitContext& unit, File& file, const FileFacts& facts) {
  const syntax::FileDescription& description = *facts.description;
  uint32_t shortest = UINT32_MAX;
  for (const ItemId record : facts.records) {
    file.longestEntry = std::max(file.longestEntry, unit.program.items[record].size);
    shortest = std::min(shortest, shortestSizeOf(unit, record));
  }
  file.longest = std::max(file.longestEntry, description.maximumSize.value_or(0));
  const bool isFixed =
      description.recordingMode == "F" || (description.maximumSize && !description.varying);
  file.shortest =
      isFixed ? file.longest : std::min(description.minimumSize.value_or(shortest), file.longest);
  // GnuCOBOL goes by the lengths alone, and reads any record with the status 00.
  const bool isIbm = unit.dialect.isIbm();
  file.isVariable = file.organization != Organization::LineSequential && !isFixed &&
                    (file.shortest != file.longest ||
                     (isIbm && (description.varying || description.recordingMode == "V")));
  if (!isIbm || !file.isVariable) return;
  file.conforming = unit.dialect.vlr == storage::Vlr::Standard
                        ? Lengths{std::min(shortest, file.longest), file.longestEntry}
                        : Lengths{.low = description.minimumSize.value_or(0)};
}

void resolveFileClauses(UnitContext& unit, File& file, const FileFacts& facts) {
  if (facts.control == nullptr || facts.description == nullptr) {
    const std::string what =
        "the file " + file.name + " has no " + (facts.control == nullptr ? "SELECT" : "FD");
    if (unit.file.missingCopybooks.empty()) throw NotModelled{what};
    throw becauseOfCopybook(what, unit.file.missingCopybooks.front().name);
  }
  const syntax::FileControl& control = *facts.control;
  measureRecords(unit, file, facts);
  if (control.status) file.status = placeOfName(unit, *control.status);
  if (const auto& length = facts.description->dependingOn) {
    file.recordLength = placeOfName(unit, *length);
  }
  if (control.relativeKey) file.keys.push_back(placeOfName(unit, *control.relativeKey));
  if (control.recordKey) file.keys.push_back(placeOfKey(unit, *control.recordKey, file.name));
  file.allowsDuplicates.resize(file.keys.size(), false);
  for (const syntax::FileKey& key : control.alternateKeys) {
    file.keys.push_back(placeOfKey(unit, key, file.name));
    file.allowsDuplicates.push_back(key.duplicates);
  }
  if (facts.description->hasReports) throw NotModelled{"the report writer is not modelled"};
}

ItemId findKey(UnitContext& unit, ItemId table, const syntax::Name& name) {
  for (const Symbol& symbol : lookUp(unit, name.word, name.qualifiers)) {
    if (symbol.kind == SymbolKind::Item && symbol.item >= table &&
        symbol.item.index < unit.facts(table).end) {
      return symbol.item;
    }
  }
  return resolveItem(unit, name);
}

/// If the count of an OCCURS DEPENDING table is unknown, so is all that it shortens or moves.
void resolveTable(UnitContext& unit, ItemId table, const syntax::Occurs& clause,
                  std::vector<Gap>& gaps) {
  std::vector<TableKey> keys;
  ItemId count;
  try {
    for (const syntax::SortKey& key : clause.keys) {
      keys.push_back({key.item ? findKey(unit, table, *key.item) : table, key.ascending});
    }
  } catch (const NotModelled&) {
    keys.clear();
  }
  try {
    if (clause.dependingOn) count = resolveItem(unit, *clause.dependingOn);
    if (count && (!unit.formatOf(count).isNumeric() || !tablesOf(unit.program, count).empty())) {
      unit.refuse(clause.dependingOn.value_or(syntax::Name()).tokens,
                  "the object of DEPENDING ON must be a number outside any table");
    }
  } catch (const NotModelled& cause) {
    count = {};
    for (ItemId at = table; at; at = unit.program.items[at].parent) markUnmodelled(unit, at, cause);
    gaps.push_back({table, cause});
  }
  if (auto& occurs = unit.program.items[table].occurs) {
    occurs->keys = std::move(keys);
    occurs->dependingOn = count;
  }
  if (count) unit.facts(unit.facts(table).record).variableTables.push_back(table);
}

void resolveConditionNames(UnitContext& unit, ItemId item) {
  for (size_t index = 0; index < unit.facts(item).conditions.size(); ++index) {
    const syntax::DataEntry& entry = *unit.facts(item).conditions[index];
    try {
      std::vector<ValueRange> values;
      values.reserve(entry.values.size());
      for (const syntax::ValueRange& range : entry.values) {
        const ExprId low = unit.program.exprs.add(literalOf(unit, range.low));
        values.push_back(
            {low, range.high ? unit.program.exprs.add(literalOf(unit, *range.high)) : ExprId()});
      }
      ConditionName& name = unit.program.items[item].conditionNames[index];
      name.values = std::move(values);
      if (entry.whenFalse)
        name.whenFalse = unit.program.exprs.add(literalOf(unit, *entry.whenFalse));
    } catch (const NotModelled&) {
      continue;  // Each test of the name meets the same cause, and stops there.
    }
  }
}

/// Items around a gap keep their distances from their neighbours, which is enough unless another
/// description, or another program, sees the same bytes.
bool isSeenOtherwise(const UnitContext& unit, const Gap& gap, const std::set<ItemId>& redefined) {
  const Region& region = unit.program.regions[unit.program.items[gap.before].region];
  if (region.section == Section::Linkage || region.section == Section::File || region.external) {
    return true;
  }
  for (ItemId at = gap.before; at; at = unit.program.items[at].parent) {
    const Item& item = unit.program.items[at];
    if (!item.unmodelled.empty() && (item.redefines || redefined.contains(at))) return true;
  }
  return false;
}

void markItemsBehind(UnitContext& unit, const std::vector<Gap>& gaps, IdRange<ItemId> items) {
  if (gaps.empty()) return;
  std::set<ItemId> redefined;
  for (const ItemId item : items) redefined.insert(unit.program.items[item].redefines);
  std::map<RegionId, std::pair<uint64_t, const Gap*>> knownBytes;
  for (const Gap& gap : gaps) {
    const Item& before = unit.program.items[gap.before];
    Region& region = unit.program.regions[before.region];
    if (region.missingCopybook.empty() && !gap.cause.missingCopybooks.empty())
      region.missingCopybook = gap.cause.missingCopybooks.front();
    if (!isSeenOtherwise(unit, gap, redefined)) continue;
    const std::vector<ItemId> tables = tablesOf(unit.program, gap.before);
    uint64_t known = before.offset + (before.unmodelled.empty() ? before.size : 0);
    if (!tables.empty()) known = unit.program.items[tables.front()].offset;
    const auto [at, added] = knownBytes.try_emplace(before.region, known, &gap);
    if (!added && known < at->second.first) at->second = {known, &gap};
  }
  for (const ItemId id : items) {
    const Item& item = unit.program.items[id];
    const auto found = knownBytes.find(item.region);
    if (found != knownBytes.end() && item.offset + item.extent() > found->second.first) {
      markUnmodelled(unit, id, found->second.second->cause);
    }
  }
}

void allocate(UnitContext& unit, RegionId id, Tokens where) {
  Region& region = unit.program.regions[id];
  if (region.section == Section::Linkage || region.initial.size() >= region.size) return;
  unit.context.storageBytes += region.size - region.initial.size();
  if (unit.context.storageBytes > limits::storageBytes) {
    refuseSize(unit, where, "the program's storage", limits::storageBytes);
  }
  region.initial.resize(region.size, '\0');
  region.isSet.resize(region.size, false);
}

}  // namespace

void declareData(UnitContext& unit) {
  declareSpecialNames(unit);
  const auto first = static_cast<uint32_t>(unit.program.items.size());
  std::vector<Gap> gaps;
  declareFiles(unit, gaps);
  declareRecords(unit, unit.source.workingStorage.entries, {Section::Working}, gaps);
  declareRecords(unit, unit.source.localStorage.entries, {Section::Local}, gaps);
  // The DIB comes last among the translator's entries, and is no parameter.
  const std::vector<syntax::DataEntry>& implicit = unit.source.implicitEntries;
  const auto dliBlock = std::ranges::find(implicit, "DLZDIB", &syntax::DataEntry::name);
  declareRecords(unit, {implicit.begin(), dliBlock}, {Section::Linkage}, gaps);
  declareRecords(unit, {dliBlock, implicit.end()}, {Section::Working}, gaps);
  declareRecords(unit, unit.source.linkage.entries, {Section::Linkage}, gaps);
  const IdRange<ItemId> items{first, static_cast<uint32_t>(unit.program.items.size())};

  for (const ItemId item : items) {
    const syntax::DataEntry* entry = unit.facts(item).entry;
    if (entry != nullptr && entry->occurs) resolveTable(unit, item, *entry->occurs, gaps);
    resolveConditionNames(unit, item);
  }
  markItemsBehind(unit, gaps, items);
  // Every size is checked before any VALUE is spread over a table.
  for (const ItemId record : unit.records) {
    const syntax::DataEntry* entry = unit.facts(record).entry;
    allocate(unit, unit.program.items[record].region,
             entry != nullptr ? entry->tokens : unit.source.nameTokens);
  }
  for (const ItemId record : unit.records) applyValues(unit, record);
  for (const auto& [name, id] : unit.files) {
    allocate(unit, unit.program.files[id].region, unit.source.nameTokens);
    try {
      resolveFileClauses(unit, unit.program.files[id], unit.context.fileFacts[id]);
      declareLinage(unit, id);
    } catch (const NotModelled& cause) {
      unit.context.fileFacts[id].unmodelled = cause;
    }
  }
  unit.program.units[unit.id].returnCode = unit.container != nullptr
                                               ? unit.program.units[unit.container->id].returnCode
                                               : placeOfItem(unit, returnCodeOf(unit));
  unit.doubt.reset();
}

void markUnmodelled(UnitContext& unit, ItemId item, const NotModelled& cause) {
  if (!unit.program.items[item].unmodelled.empty()) return;
  unit.program.items[item].unmodelled = cause.reason;
  unit.facts(item).missingCopybooks = cause.missingCopybooks;
}

void refuseSize(const UnitContext& unit, Tokens where, const std::string& what, uint32_t limit) {
  unit.error(where, what + " takes more than the limit of " + std::to_string(limit >> 20) + " MiB",
             "Lower the OCCURS count or the PICTURE's length.");
  throw InputError(unit.context.errorsOfFile[unit.fileIndex]);
}

}  // namespace cobeq::program
