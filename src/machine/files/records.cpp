#include "files/records.hpp"

#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "files/job.hpp"

namespace cobeq::machine {
namespace {

using program::Organization;
using program::Test;

/// A relative record's number is kept so, to be compared as any key is.
const storage::Format& recordNumberFormat() {
  static const storage::Format format{.category = storage::Category::Numeric,
                                      .usage = storage::Usage::Binary,
                                      .size = recordNumberSize,
                                      .digits = 18,
                                      .picture = "9(18)"};
  return format;
}

size_t indexCount(const program::File& file) {
  return file.organization == Organization::Indexed ? std::max<size_t>(file.keys.size(), 1) : 1;
}

}  // namespace

Mode modeNamed(std::string_view name) {
  if (name == "INPUT") return Mode::Input;
  if (name == "OUTPUT") return Mode::Output;
  if (name == "I-O") return Mode::Update;
  return name == "EXTEND" ? Mode::Extend : Mode::Closed;
}

FileState& stateOf(Run& run, program::FileId file) {
  Store<program::FileId, FileState>& files = run.seam.files;
  if (!files.empty()) return files[file];
  for (const analysis::FilePort& port : run.decision.ports->files) {
    const program::FileId id = files.add({.mode = modeNamed(port.openMode)});
    if (files[id].mode == Mode::Output) Records::empty(run, id);
  }
  return files[file];
}

uint64_t numberOf(const Run& run, const Record& record) {
  if (record.numberAt == 0) return 0;
  return packedValue(run.memory.view({record.numberAt, recordNumberSize})).toInt64();
}

Records::Records(Run& run, program::FileId file)
    : run_(run), id_(file), file_(run.program.files[file]), contents_(stateOf(run, file).contents) {
  if (!contents_.isKnown) load();
}

void Records::empty(Run& run, program::FileId file) {
  Contents& contents = stateOf(run, file).contents;
  contents.isKnown = true;
  contents.isGiven = false;
  contents.surplus = 0;
  contents.highestErased = 0;
  contents.indexes.assign(indexCount(run.program.files[file]), {});
}

bool Records::isUnique(uint32_t key) const {
  return key == 0 || key >= file_.allowsDuplicates.size() || !file_.allowsDuplicates[key];
}

Record Records::recordOf(const Held& held) {
  return completed({.extent = extentOf(run_, held), .layout = held.layout, .origin = held.offset},
                   held.number);
}

Record Records::completed(Record record, uint64_t number) {
  if (file_.organization == Organization::Relative) record.numberAt = numbered(number).numberAt;
  for (uint32_t key = 0; file_.organization == Organization::Indexed && key < keyCount(); ++key) {
    const Extent place = keyOf(record, key);
    const uint32_t end = place.address + place.size - record.extent.address;
    if (end > record.extent.size) record.extent = keep(run_, {nullptr, record.extent}, end);
  }
  return record;
}

std::vector<Record> Records::givenRecords() {
  std::vector<Record> records;
  if (JobFiles* job = run_.seam.job) {
    if (!contents_.isGiven || !isKeyed(file_)) return records;
    job->rewind(id_);
    while (const std::optional<JobRecord> one = job->read(id_))
      records.push_back(completed(holdRecord(run_, *one, records.size()), one->number));
    return records;
  }
  const Stock stock = stockOf(run_, id_);
  contents_.surplus = stock.count - stock.count.value;
  records.reserve(stock.records.size());
  for (const Held& held : stock.records) {
    if (file_.organization == Organization::Relative && held.number == 0) continue;
    records.push_back(recordOf(held));
  }
  return records;
}

void Records::dropTwins(std::vector<Record>& records, uint32_t key) {
  const auto bytesOf = [&](const Record& one) { return keyBytes(one, key); };
  if (!std::ranges::is_sorted(records, {}, bytesOf)) std::ranges::stable_sort(records, {}, bytesOf);
  size_t count = 0;
  for (const Record& record : records) {
    if (count == 0 ||
        !run_.decide(Assumption::Chosen,
                     isSameKey(run_, keyOf(records[count - 1], key), keyOf(record, key)))) {
      records[count++] = record;
    } else if (run_.seam.job != nullptr) {
      run_.seam.job->refuseTwins(id_, key, records[count - 1].origin.value_or(0) + 1,
                                 record.origin.value_or(0) + 1);
    }
  }
  records.resize(count);
}

void Records::load() {
  empty(run_, id_);
  contents_.isGiven = static_cast<bool>(run_.decision.ports->files[id_].input);
  std::vector<Record> records = givenRecords();
  for (uint32_t key = 0; isKeyed(file_) && key < keyCount(); ++key) {
    if (isUnique(key)) dropTwins(records, key);
  }
  for (uint32_t key = 0; key < keyCount(); ++key) {
    if (keyCount() > 1) {
      std::ranges::sort(records,
                        [&](const Record& a, const Record& b) { return precedes(a, b, key); });
    }
    contents_.indexes[key] =
        RecordList(key + 1 < keyCount() ? records : std::exchange(records, {}));
  }
  if (run_.seam.job == nullptr) contents_.given = contents_.indexes.front();
}

Tracked Records::exceeds(size_t count) {
  Tracked truth = less(Integer(count) - inOrder().size(), contents_.surplus);
  run_.decide(Assumption::Chosen, truth);
  return truth;
}

Extent Records::keyOf(const Record& record, uint32_t key) const {
  if (file_.organization == Organization::Relative) {
    return {record.numberAt, recordNumberSize};
  }
  // A mutant may have moved the item, but not the key.
  const program::Place& place = run_.decision.program->places[file_.keys[key]];
  return {record.extent.address + place.offset, place.size};
}

Record Records::numbered(const Tracked& number) {
  const storage::Format& format = recordNumberFormat();
  const Extent extent = reserve(run_, format.size);
  const Integer value = std::clamp(number.value, Integer(), Integer::powerOfTen(format.digits) - 1);
  storage::encodeNumber(format, run_.program.dialect(), value, run_.memory.overwrite(extent));
  if (value == number.value) run_.memory.shadow(extent.address, {&format, number});
  return {.numberAt = extent.address};
}

bool Records::precedes(const Record& a, const Record& b, uint32_t key) const {
  const int order = keyBytes(a, key).compare(keyBytes(b, key));
  if (order != 0 || isUnique(key)) return order < 0;
  return a.serial != b.serial ? a.serial < b.serial : keyBytes(a, 0) < keyBytes(b, 0);
}

size_t Records::rankOf(const Record& record, uint32_t key, bool orSame) const {
  const auto isBefore = [&](const Record& other) {
    return orSame ? !precedes(record, other, key) : precedes(other, record, key);
  };
  return inOrder(key).partitionPoint(isBefore);
}

size_t Records::rankOf(uint32_t key, ByteView value, bool orSame) const {
  const Extent place = keyOf({}, key);
  const bool isRelative = file_.organization == Organization::Relative;
  const uint32_t size = std::min<size_t>(place.size, value.size());
  return inOrder(key).partitionPoint([&](const Record& record) {
    const uint32_t address = isRelative ? record.numberAt : record.extent.address + place.address;
    return run_.memory.view({address, size}).compare(value) < (orSame ? 1 : 0);
  });
}

std::optional<Record> Records::select(uint32_t key, Test relation, ByteView value) const {
  const RecordList& all = inOrder(key);
  const bool goesBack = relation == Test::Less || relation == Test::LessOrEqual;
  const size_t edge =
      rankOf(key, value, relation == Test::Greater || relation == Test::LessOrEqual);
  if (edge == (goesBack ? 0 : all.size())) return std::nullopt;
  const Record& record = all[goesBack ? edge - 1 : edge];
  if (relation == Test::Equal && !keyBytes(record, key).starts_with(value)) return std::nullopt;
  return record;
}

Tracked Records::relates(const Record& record, uint32_t key, Test relation, Extent value) {
  const Extent own{keyOf(record, key).address, value.size};
  if (relation == Test::Equal) return isSameKey(run_, own, value);
  if (relation == Test::Less) return isLowerKey(run_, own, value);
  if (relation == Test::Greater) return isLowerKey(run_, value, own);
  return negation(relation == Test::LessOrEqual ? isLowerKey(run_, value, own)
                                                : isLowerKey(run_, own, value));
}

/// Of a long file, such as a supplied extract, only the nearest records are in the term.
Tracked Records::anyRelates(uint32_t key, Test relation, Extent value) {
  constexpr size_t reach = 16;
  const RecordList& all = inOrder(key);
  const size_t place = rankOf(key, run_.memory.view(value), false);
  Tracked any = 0;
  for (size_t at = place - std::min(place, reach); at < std::min(all.size(), place + reach); ++at) {
    any = either(any, relates(all[at], key, relation, value));
  }
  return any;
}

Found Records::find(uint32_t key, Test relation, Extent value) {
  if (!run_.memory.isSet(value)) run_.restOn(Hazard::UnsetStorage);
  Found found{select(key, relation, run_.memory.view(value))};
  Tracked isOffered = 0;
  if (!found.record && relation != Test::Less && relation != Test::Greater && takesOffers()) {
    isOffered = invite(key, value);
    found.record = select(key, relation, run_.memory.view(value));
  }
  found.exists = isOffered.isTrue() ? isOffered : Tracked(found.record.has_value());
  if (!isOffered.isTrue() && run_.memory.hasTerms()) {
    found.exists = found.record ? relates(*found.record, key, relation, value)
                                : anyRelates(key, relation, value);
    run_.decide(Assumption::Chosen, found.exists);
    found.exists = either(found.exists, isOffered);
  }
  if (!takesOffers()) return found;
  Seen seen{key, storage::Bytes(run_.memory.view(value))};
  seen.high = seen.low + storage::Bytes(keyOf({}, key).size - value.size, '\xFF');
  const auto reached =
      found.record ? std::optional(storage::Bytes(keyBytes(*found.record, key))) : std::nullopt;
  if (relation == Test::Greater || relation == Test::GreaterOrEqual) seen.high = reached;
  if (relation == Test::Less || relation == Test::LessOrEqual) seen.low = reached.value_or("");
  contents_.seen.push_back(std::move(seen));
  return found;
}

bool Records::follows(const Record& record) const {
  for (uint32_t key = 1; key < keyCount(); ++key) {
    if (isUnique(key) && has(key, keyBytes(record, key))) return false;
  }
  return inOrder().empty() || precedes(inOrder().back(), record, 0);
}

uint64_t Records::highestNumber() {
  const Record* last = inOrder().empty() ? nullptr : &inOrder().back();
  see(0, last, nullptr);
  return std::max(contents_.highestErased, last != nullptr ? numberOf(run_, *last) : 0);
}

void Records::see(uint32_t key, const Record* low, const Record* high) {
  if (!takesOffers()) return;
  Seen& seen = contents_.seen.emplace_back(Seen{key});
  if (low != nullptr) seen.low = keyBytes(*low, key);
  if (high != nullptr) seen.high = keyBytes(*high, key);
}

bool Records::wasSeen(uint32_t key, ByteView value) const {
  return std::ranges::any_of(contents_.seen, [&](const Seen& seen) {
    return seen.key == key && value >= seen.low && (!seen.high || value <= *seen.high);
  });
}

Tracked Records::invite(uint32_t key, Extent value) {
  const bool isRelative = file_.organization == Organization::Relative;
  if (wasSeen(key, run_.memory.view(value))) return 0;
  if (isRelative && numberOf(run_, {.numberAt = value.address}) == 0) return 0;
  const std::optional<Offer> offer = run_.seam.world->offer(run_.machine, id_);
  if (!offer) return 0;
  const Record record = recordOf(offer->record);
  if (run_.decide(Assumption::Chosen, offer->hasKey)) {
    const uint32_t address = keyOf(record, key).address;
    run_.memory.copy(address, value.address, value.size);
    run_.memory.mark({address, value.size}, true);
  }
  bool fits = !isRelative || numberOf(run_, record) != 0;
  for (uint32_t other = 0; other < keyCount(); ++other) {
    const ByteView own = keyBytes(record, other);
    fits = fits && !wasSeen(other, own) && (!isUnique(other) || !has(other, own));
  }
  if (!fits) return offer->hasKey.isTrue() ? Tracked(0) : offer->hasKey;
  for (uint32_t other = 0; other < keyCount(); ++other)
    contents_.indexes[other].insert(rankOf(record, other, false), record);
  RecordList& given = contents_.given;
  given.insert(
      given.partitionPoint([&](const Record& other) { return precedes(other, record, 0); }),
      record);
  return offer->hasKey;
}

size_t Records::entryOf(const Record& record, uint32_t key) const {
  const RecordList& all = inOrder(key);
  const auto isAt = [&](size_t rank) { return keyBytes(all[rank], 0) == keyBytes(record, 0); };
  size_t rank = rankOf(record, key, false);
  if (rank < all.size() && isAt(rank)) return rank;
  // A REWRITE has moved it among the duplicates of one key, so its serial is another here.
  for (rank = rankOf(key, keyBytes(record, key), false); !isAt(rank);) ++rank;
  return rank;
}

void Records::insert(Record record) {
  record.serial = ++contents_.lastSerial;
  for (uint32_t key = 0; key < keyCount(); ++key) {
    contents_.indexes[key].insert(rankOf(record, key, true), record);
    see(key, &record, &record);
  }
}

void Records::replace(const Record& old, Record record) {
  for (uint32_t key = 0; key < keyCount(); ++key) {
    RecordList& index = contents_.indexes[key];
    const size_t entry = entryOf(old, key);
    if (keyBytes(old, key) == keyBytes(record, key)) {
      record.serial = index[entry].serial;
      index.replace(entry, record);
      continue;
    }
    index.erase(entry);
    record.serial = ++contents_.lastSerial;
    index.insert(rankOf(record, key, true), record);
    see(key, &old, &old);
    see(key, &record, &record);
  }
}

void Records::erase(const Record& record) {
  contents_.highestErased = std::max(contents_.highestErased, numberOf(run_, record));
  for (uint32_t key = 0; key < keyCount(); ++key) {
    contents_.indexes[key].erase(entryOf(record, key));
    see(key, &record, &record);
  }
}

}  // namespace cobeq::machine
