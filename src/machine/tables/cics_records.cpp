#include "tables/cics_records.hpp"

#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"
#include "files/records.hpp"

namespace cobeq::machine {
namespace {

constexpr size_t keysWithNeighbours = 2;

bool standsSo(Seeking seeking, ByteView own, ByteView key) {
  const int order = own.substr(0, key.size()).compare(key);
  return seeking == Seeking::Equal     ? order == 0
         : seeking == Seeking::AtLeast ? order >= 0
         : seeking == Seeking::Above   ? order > 0
                                       : order < 0;
}

}  // namespace

RowRef CicsRecords::nearest(Seeking seeking, ByteView key) const {
  const RowList& all = state_.current;
  const auto edge = std::ranges::partition_point(all, [&](const RowRef& one) {
    return !standsSo(seeking == Seeking::Above ? seeking : Seeking::AtLeast,
                     run_.memory.view(keyOf(run_, id_, *one)), key);
  });
  if (seeking == Seeking::Below) return edge != all.begin() ? edge[-1] : nullptr;
  return edge != all.end() && standsSo(seeking, run_.memory.view(keyOf(run_, id_, **edge)), key)
             ? *edge
             : nullptr;
}

Datum CicsRecords::plainRecord() {
  const Held held = run_.seam.world->plainCell(run_.machine, id_, 0, state_.given.size());
  return {.kind = sql::Kind::Text, .extent = extentOf(run_, held), .layout = held.layout};
}

bool CicsRecords::stepKey(const Datum& record, int direction) {
  const analysis::Shape& shape =
      run_.decision.ports->shapes[tableOf(run_, id_).columns.front().shape];
  const Extent key = keyIn(record);
  for (const analysis::Part& part : shape.layouts[record.layout.value_or(0)].parts) {
    const storage::Format& format = run_.program.formats[part.field.format];
    if (!format.isNumeric() ||
        part.field.offset + part.field.size != file_.keyOffset + file_.keyLength)
      continue;
    const Extent last{record.extent.address + part.field.offset, part.field.size};
    const storage::DecodedNumber number =
        storage::decodeNumber(format, run_.program.dialect(), run_.memory.view(last));
    const Integer next = number.units + direction;
    if (!number.valid || next < 0 || next > storage::pictureRange(format).high) return false;
    storage::encodeNumber(format, run_.program.dialect(), next, run_.memory.overwrite(last));
    return true;
  }
  const std::optional<Datum> next =
      stepped(run_, {.kind = sql::Kind::Text, .extent = key}, direction);
  if (next && next->extent.size == key.size)
    run_.memory.copy(key.address, next->extent.address, key.size);
  return next && next->extent.size == key.size;
}

RowRef CicsRecords::admit(const Datum& record, bool isUnread) {
  const StoredRow row{.cells = {record}, .isUnread = isUnread};
  run_.memory.mark(keyIn(record), true);
  const auto hasKey = [&](const RowRef& other) {
    return run_.memory.view(keyOf(run_, id_, *other)) == run_.memory.view(keyIn(record));
  };
  if (!state_.takesRows || canHaveSeen(run_, id_, row) || std::ranges::any_of(state_.given, hasKey))
    return nullptr;
  return addGiven(run_, id_, row);
}

RowRef CicsRecords::bear(Seeking seeking, Extent key, const Delivery* wished) {
  const Datum record = wished == nullptr ? plainRecord()
                                         : Datum{.kind = sql::Kind::Text,
                                                 .extent = extentOf(run_, wished->bytes),
                                                 .layout = wished->bytes.layout};
  if (record.extent.size < file_.keyOffset + file_.keyLength) return nullptr;
  const Extent own = keyIn(record);
  const ByteView sought = run_.memory.view(key);
  // A browse that starts at a real key gets that, since it may go backward from there.
  const bool isNoKey = sought.find_first_not_of(sought.substr(0, 1)) == ByteView::npos;
  const bool keepsKey = seeking != Seeking::Equal && (wished != nullptr || isNoKey) &&
                        standsSo(seeking, run_.memory.view(own), sought);
  if (keepsKey) {
    const Extent front{own.address, key.size};
    run_.decide(Assumption::Chosen, seeking == Seeking::Above ? isLowerKey(run_, key, front)
                                                              : isLowerKey(run_, front, key));
  } else {
    run_.memory.copy(own.address, key.address, key.size);
    if (seeking >= Seeking::Above && !stepKey(record, seeking == Seeking::Above ? 1 : -1))
      return nullptr;
  }
  return admit(record, wished == nullptr);
}

RowRef CicsRecords::find(Seeking seeking, Extent key, bool wants, const Delivery* wished) {
  constexpr size_t mostCompared = 32;
  if (!run_.memory.isSet(key)) run_.restOn(Hazard::UnsetStorage);
  for (size_t at = 0; run_.memory.hasTerms() && seeking == Seeking::Equal &&
                      at < std::min(state_.current.size(), mostCompared);
       ++at)
    run_.decide(Assumption::Chosen,
                isSameKey(run_, {keyOf(run_, id_, *state_.current[at]).address, key.size}, key));
  RowRef found = nearest(seeking, run_.memory.view(key));
  if (!found && wants && state_.takesRows && bear(seeking, key, wished))
    found = nearest(seeking, run_.memory.view(key));
  if (run_.seam.world == nullptr) return found;
  KeyRange range{storage::Bytes(run_.memory.view(key)), storage::Bytes(run_.memory.view(key))};
  range.high.resize(file_.keyLength, '\xFF');
  if (seeking == Seeking::Equal && key.size == file_.keyLength &&
      state_.neighbours + state_.asked.size() < keysWithNeighbours &&
      std::ranges::count(state_.asked, range.low) == 0)
    state_.asked.push_back(range.low);
  const storage::Bytes reached(found ? run_.memory.view(keyOf(run_, id_, *found)) : "");
  if (seeking == Seeking::Below) {
    range.low = reached;
  } else if (found || seeking != Seeking::Equal) {
    range.high = found ? reached : storage::Bytes(file_.keyLength, '\xFF');
  }
  state_.seen.push_back(std::move(range));
  return found;
}

RowRef CicsRecords::read(const RowRef& record, const Delivery* wished) {
  if (!record->isUnread) return record;
  Datum own = record->cells.front();
  if (wished != nullptr && wished->bytes.size >= file_.keyOffset + file_.keyLength) {
    own = {.kind = sql::Kind::Text,
           .extent = extentOf(run_, wished->bytes),
           .layout = wished->bytes.layout};
    run_.memory.copy(keyIn(own).address, keyOf(run_, id_, *record).address, file_.keyLength);
  }
  return reviseRow(run_, id_, *record, {own});
}

/// The record above a key is like that of the key, and the record below the first key is not.
void CicsRecords::addNeighbours() {
  for (const storage::Bytes& key : std::exchange(state_.asked, {})) {
    for (const int direction : {1, -1}) {
      if (!state_.takesRows || (direction < 0 && state_.neighbours > 0)) break;
      const auto hit = std::ranges::find_if(state_.given, [&](const RowRef& one) {
        return run_.memory.view(keyOf(run_, id_, *one)) == key;
      });
      Datum record =
          direction > 0 && hit != state_.given.end() ? (*hit)->cells.front() : plainRecord();
      if (record.extent.size < file_.keyOffset + file_.keyLength) continue;
      record.extent = keep(run_, record.extent);
      std::ranges::copy(key, run_.memory.overwrite(keyIn(record)).begin());
      if (stepKey(record, direction) && isValidRow(run_, id_, {{record}})) admit(record, false);
    }
    ++state_.neighbours;
  }
}

void addNeighbourRecords(Run& run, TableId file) {
  if (!run.seam.tables.all[file].asked.empty()) CicsRecords(run, file).addNeighbours();
}

}  // namespace cobeq::machine
