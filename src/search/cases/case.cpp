#include "cases/case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/answer.hpp"
#include "values/moments.hpp"

namespace cobeq::search {
namespace {

using Holder = Site::Holder;

bool isWholeDate(std::string_view calendar) {
  return calendar.find('Y') != calendar.npos && calendar.find('D') != calendar.npos;
}

bool isPartOfDate(const Cell& cell) {
  const storage::Format& format = cell.slot().format;
  return isOneOf(cell.calendar, "CC YY YYYY MM DD") && cell.size == cell.calendar.size() &&
         format.usage == storage::Usage::Display && !format.isSigned;
}

/// It may say which layout its record has, or how long that is.
bool shapesItsRecord(const Space& space, const Site& site) {
  const Slot& slot = *site.slot;
  if (site.parcel == nullptr || slot.count == 0) return false;
  const solver::Variable& variable = space.variable(slot.first);
  if (variable.low == variable.high || space.usage().rows.contains(slot.home)) return true;
  const auto hasIt = [&](const Parcel::View& view) {
    return std::ranges::count(view.slots, variable.group) > 0;
  };
  return site.parcel->views.size() > 1 && !slot.meaning->codes.empty() &&
         (slot.span.offset == 0 || std::ranges::count_if(site.parcel->views, hasIt) > 1);
}

Cell cellAt(const Space& space, const Site& site) {
  const Slot& slot = *site.slot;
  const bool isClock = slot.kind == SlotKind::Clock;
  Cell cell{.site = site,
            .size = isClock ? machine::clockSize : slot.span.size,
            .isNumeric = slot.format.isNumeric() && !isClock,
            .calendar = isClock ? "YYYYMMDDhhmmss" : slot.meaning->calendar,
            .isFrozen = shapesItsRecord(space, site)};
  cell.kind = isWholeDate(cell.calendar) ? CellKind::Date
              : cell.isNumeric           ? CellKind::Number
                                         : CellKind::Text;
  return cell;
}

/// The year, month and day of one date become one cell.
std::vector<Cell> withWholeDates(std::vector<Cell> cells) {
  std::vector<Cell> whole;
  for (size_t at = 0; at < cells.size(); ++at) {
    Cell date = cells[at];
    size_t end = at + 1;
    for (; isPartOfDate(cells[at]) && end < cells.size() && isPartOfDate(cells[end]); ++end) {
      const Site& site = cells[end].site;
      if (site.holder != date.site.holder || site.list != date.site.list ||
          site.row != date.site.row || site.offset != date.site.offset + date.size ||
          date.calendar.find(cells[end].calendar.front()) != std::string::npos)
        break;
      date.calendar += cells[end].calendar;
      date.size += cells[end].size;
    }
    if (end == at + 1 || !isWholeDate(date.calendar) ||
        date.calendar.find('M') == std::string::npos) {
      whole.push_back(std::move(cells[at]));
      continue;
    }
    std::ranges::replace(date.calendar, 'C', 'Y');
    date.kind = CellKind::Date;
    date.isNumeric = false;
    whole.push_back(std::move(date));
    at = end - 1;
  }
  return whole;
}

template <class Staged>
auto& bytesInStaged(Staged& staged, const Site& site) {
  if (site.holder == Holder::Row)
    return staged.tables[analysis::TableId(site.list)][site.row][site.piece].bytes;
  return site.holder == Holder::Record ? staged.files[program::FileId(site.list)][site.row].bytes
                                       : staged.replies[analysis::PortId(site.list)][site.row]
                                             .pieces[site.piece]
                                             .buffer.bytes;
}

storage::ByteView bytesIn(const Fixed& fixed, const Cell& cell) {
  const storage::ByteView holder = cell.site.holder == Holder::Interface
                                       ? fixed.start[cell.site.list].bytes
                                       : bytesInStaged(*fixed.staged, cell.site);
  return holder.substr(cell.site.offset, cell.size);
}

/// A date in parts has their keys, each without the start that it shares with the first.
std::string nameOf(const analysis::Decision& decision, const Cell& cell) {
  const analysis::Field* first = cell.slot().field;
  if (first == nullptr || first->size >= cell.size) return cell.slot().name;
  const program::Program& program = *decision.program;
  if (cell.site.holder != Holder::Interface)
    return first->item ? program.items[program.items[first->item].parent].name : cell.slot().name;
  std::string name = first->key;
  for (const analysis::Field& field : decision.interface.inputs) {
    if (field.region != first->region || field.offset <= first->offset ||
        field.offset >= first->offset + cell.size)
      continue;
    const size_t shared = std::ranges::mismatch(field.key, first->key).in1 - field.key.begin();
    name += "/" + field.key.substr(field.key.substr(0, shared).find_last_of("-_") + 1);
  }
  return name;
}

bool isKey(const Cell& cell) {
  const Meaning& meaning = cell.meaning();
  return cell.site.slot->kind != SlotKind::Clock &&
         (meaning.hint.isKey || meaning.breaksControl || meaning.role == Role::Identifier);
}

}  // namespace

std::pair<uint32_t, uint32_t> Cell::kin() const {
  const analysis::Field* field = slot().field;
  if (field != nullptr && field->item && !field->rows.empty()) return {field->item.index, size};
  return {UINT32_MAX - slot().home.region.index - 1, slot().home.offset << 12 | (size & 0xFFF)};
}

bool Cell::isSamePlace(const Cell& other) const {
  return site.slot == other.site.slot && site.row == other.site.row &&
         (site.holder == Holder::Interface || site.list == other.site.list);
}

std::optional<Case> Case::of(const Space& space, machine::Machine& machine,
                             const formats::Object& given) {
  const std::shared_ptr<const Fixed> fixed = fixedOf(machine, given);
  if (!fixed) return std::nullopt;
  const analysis::Decision& decision = machine.decision();
  const auto frame = std::make_shared<Frame>(Frame{decision.program.get(), *fixed});
  frame->fixed.given.clear();
  frame->fixed.start = contiguous(startOf(machine));
  formats::Object effects;
  std::ranges::copy_if(given, std::back_inserter(effects), [](const auto& member) {
    return member.first.starts_with('$') && member.first != "$clock";
  });
  frame->hash = std::hash<std::string>()(formats::toJsonLine({effects}));
  const auto add = [&](const Site& site, storage::ByteView) {
    frame->cells.push_back(cellAt(space, site));
  };
  visitInterface(space, frame->fixed.start, add);
  if (fixed->earlier.empty()) {
    visitRecords(space, *fixed->staged, add);
    visitReplies(decision, space, *fixed->staged, add);
  } else {
    frame->sequence = std::move(effects);
  }
  frame->cells = withWholeDates(std::move(frame->cells));
  Case made;
  made.frame_ = frame;
  for (Cell& cell : frame->cells) {
    cell.at = made.bytes_.size();
    made.bytes_ += bytesIn(frame->fixed, cell);
  }
  if (!space.supplies().isEmpty) made.linkKeys(*frame);
  return made;
}

/// A record or a reply holds the key that it is asked for by.
void Case::linkKeys(Frame& frame) const {
  std::map<std::string, std::vector<Cell*>> alike;
  for (Cell& cell : frame.cells) {
    const std::string whole = spelling(cell);
    const std::string_view bare = trim(whole);
    const std::string_view core = bare.substr(std::min(bare.find_first_not_of('0'), bare.size()));
    if (isKey(cell) || core.size() >= 4) alike[std::string(core)].push_back(&cell);
  }
  uint32_t links = 0;
  for (const auto& [core, cells] : alike) {
    const bool hasKey = std::ranges::any_of(cells, [](const Cell* one) { return isKey(*one); });
    const bool isInReply = std::ranges::any_of(cells, [](const Cell* one) {
      return one->site.holder >= Holder::Reply && one->meaning().role < Role::Words &&
             one->kind != CellKind::Date;
    });
    if (!hasKey && (!isInReply || cells.size() == 1)) continue;
    ++links;
    for (Cell* cell : cells) {
      cell->link = links;
      cell->isFrozen = cell->isFrozen || !frame.sequence.empty();
    }
  }
}

const Cell* Case::counterpartOf(const Cell& other) const {
  const std::vector<Cell>& all = cells();
  const auto near = std::ranges::lower_bound(all, other.at, {}, &Cell::at);
  if (near != all.end() && near->isSamePlace(other) && near->size == other.size) return &*near;
  const Cell* found = nullptr;
  for (const Cell& cell : all) {
    if (cell.site.slot != other.site.slot || cell.size != other.size) continue;
    if (cell.isSamePlace(other)) return &cell;
    if (found == nullptr) found = &cell;
  }
  return found;
}

Fixed Case::fixed() const {
  Fixed fixed = frame_->fixed;
  std::shared_ptr<analysis::Staged> staged;
  for (const Cell& cell : cells()) {
    if (bytesIn(frame_->fixed, cell) == bytes(cell)) continue;
    const bool isStaged = cell.site.holder != Holder::Interface;
    if (isStaged && !staged)
      fixed.staged = staged = std::make_shared<analysis::Staged>(*fixed.staged);
    (isStaged ? bytesInStaged(*staged, cell.site) : fixed.start[cell.site.list].bytes)
        .replace(cell.site.offset, cell.size, bytes(cell));
  }
  return fixed;
}

std::string Case::spelling(const Cell& cell) const {
  const storage::Dialect& dialect = frame_->program->dialect();
  if (!cell.isNumeric) return dialect.codePage.decode(bytes(cell));
  const storage::DecodedNumber number =
      storage::decodeNumber(cell.slot().format, dialect, bytes(cell));
  if (!number.valid) return {};
  return fmt::format("{:0{}}", number.units.toInt64(), std::max<size_t>(cell.calendar.size(), 1));
}

std::optional<int64_t> Case::number(const Cell& cell) const {
  if (cell.kind == CellKind::Text) return std::nullopt;
  if (cell.kind == CellKind::Date) {
    const std::optional<int64_t> date = dateOfMoment(cell.calendar, spelling(cell));
    return date ? dayNumberOfDate(*date) : std::nullopt;
  }
  const storage::DecodedNumber number =
      storage::decodeNumber(cell.slot().format, frame_->program->dialect(), bytes(cell));
  return number.valid ? std::optional(number.units.toInt64()) : std::nullopt;
}

std::string Case::text(const Cell& cell) const {
  return std::string(trimTrailingSpaces(spelling(cell)));
}

formats::Value Case::value(const Cell& cell) const {
  const Slot& slot = cell.slot();
  if (slot.kind == SlotKind::Clock) return formats::text(machine::clockText(spelling(cell)));
  if (slot.field->size != cell.size) return formats::text(text(cell));
  return analysis::decode(*frame_->program, *slot.field, bytes(cell));
}

std::optional<storage::Bytes> Case::encoded(const Cell& cell, std::string_view spelling) const {
  const storage::Dialect& dialect = frame_->program->dialect();
  if (!cell.isNumeric) {
    std::optional<storage::Bytes> bytes = dialect.codePage.encode(spelling);
    if (!bytes || bytes->size() > cell.size) return std::nullopt;
    const char space = static_cast<char>(dialect.codePage.of(' '));
    bytes->insert(cell.slot().format.justified ? 0 : bytes->size(), cell.size - bytes->size(),
                  space);
    return bytes;
  }
  const std::optional<Integer> units = Integer::parse(spelling);
  const storage::UnitRange range = storage::pictureRange(cell.slot().format);
  if (!units || *units < range.low || *units > range.high) return std::nullopt;
  storage::Bytes bytes(cell.size, '\0');
  storage::encodeNumber(cell.slot().format, dialect, *units, bytes);
  return bytes;
}

bool Case::setBytes(const Cell& cell, storage::ByteView bytes) {
  if (cell.isFrozen || bytes.size() != cell.size || bytes == this->bytes(cell)) return false;
  if (cell.link == 0) {
    bytes_.replace(cell.at, cell.size, bytes);
    // The value may be a part of a key, or one that its column cannot hold.
    isUnsettled_ = isUnsettled_ || cell.site.holder == Holder::Row;
    return true;
  }
  Case changed = *this;
  changed.bytes_.replace(cell.at, cell.size, bytes);
  const std::string key = changed.text(cell);
  for (const Cell& other : cells()) {
    if (other.link != cell.link || &other == &cell) continue;
    std::string own = key;
    // The same number has more zeros in a longer field.
    if (const std::string old = text(other); !other.isNumeric && allDigits(old) && allDigits(key)) {
      own.erase(0, std::min(own.find_first_not_of('0'), own.size()));
      own.insert(0, old.size() - std::min(old.size(), own.size()), '0');
    }
    const std::optional<storage::Bytes> its = encoded(other, own);
    if (!its || other.isFrozen) return false;
    changed.bytes_.replace(other.at, other.size, *its);
  }
  bytes_ = std::move(changed.bytes_);
  return isUnsettled_ = true;
}

bool Case::setNumber(const Cell& cell, int64_t number) {
  if (cell.kind != CellKind::Date) return setText(cell, std::to_string(number));
  if (number < 1 || number > lastDayNumber) return false;
  std::string whole = spelling(cell);
  const std::string moment = momentText(cell.calendar, dateOfDayNumber(number), 36000);
  if (!this->number(cell)) return setText(cell, moment);
  // Its time of day and its separators stay.
  for (size_t at = 0; at < moment.size(); ++at) {
    if (std::string_view("YMD").find(cell.calendar[at]) != std::string_view::npos)
      whole[at] = moment[at];
  }
  return setText(cell, whole);
}

bool Case::setText(const Cell& cell, std::string_view text) {
  const std::optional<storage::Bytes> bytes = encoded(cell, text);
  return bytes && setBytes(cell, *bytes);
}

std::string keyOf(const analysis::Decision& decision, const Cell& cell, bool withRow) {
  const std::string name = nameOf(decision, cell);
  const std::string row = withRow ? std::to_string(cell.site.row) : "";
  if (cell.site.holder == Holder::Interface) return withRow ? name : name.substr(0, name.find('('));
  if (cell.site.holder == Holder::Row) {
    const formats::TableRecord& table =
        decision.ports->tables[analysis::TableId(cell.site.list)].record;
    return fmt::format("{}.{}[{}].{}", table.isFile ? "$files" : "$tables", table.name, row, name);
  }
  if (cell.site.holder == Holder::Record)
    return fmt::format("$files.{}[{}].{}", keyOf(decision, program::FileId(cell.site.list)), row,
                       name);
  return fmt::format("$replies.{}[{}].{}",
                     decision.ports->all[analysis::PortId(cell.site.list)].name, row, name);
}

}  // namespace cobeq::search
