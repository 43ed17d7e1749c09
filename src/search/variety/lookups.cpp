#include "variety/lookups.hpp"

#include <algorithm>

#include "cobeq/front/storage/numbers.hpp"

#include "cobeq/base/text.hpp"

namespace cobeq::search {
namespace {

using program::InstructionId;

/// Notes how far each read of a table is from the table's first row.
class RowWatcher : public machine::Observer {
 public:
  explicit RowWatcher(const program::Program& program) : program_(program) {}

  void indexed(InstructionId at, program::PlaceId place, const machine::Tracked& row,
               int64_t shift) override {
    const int64_t moved =
        shift + (row.value.toInt64() - 1) * program_.places[place].subscripts.back().stride;
    if (last_ == nullptr || lastKey_ != std::pair(at, place))
      last_ = &shifts[lastKey_ = {at, place}];
    last_->push_back(moved);
  }

  std::map<std::pair<InstructionId, program::PlaceId>, std::vector<int64_t>> shifts;

 private:
  const program::Program& program_;
  std::pair<InstructionId, program::PlaceId> lastKey_;
  std::vector<int64_t>* last_ = nullptr;
};

}  // namespace

std::vector<std::set<uint32_t>> rowsUsedBy(Runner& runner, const Input& input) {
  constexpr size_t mostOfTest = 32;
  constexpr size_t mostRows = 256;
  const Context& context = runner.context();
  const program::Program& program = context.program;
  std::vector<uint8_t> watched(program.instructions.size());
  for (const ConstantTable& table : context.plan.tables) {
    for (const auto& reader : table.readers) watched[reader.first.index] = machine::always;
  }
  RowWatcher watcher(program);
  runner.run(input, {.observer = &watcher, .watched = watched.data()});
  std::vector<std::set<uint32_t>> used;
  for (const ConstantTable& table : context.plan.tables) {
    std::set<uint32_t>& rows = used.emplace_back();
    const program::Item& item = program.items[table.item];
    for (const auto& reader : table.readers) {
      const program::Place& place = program.places[reader.second];
      std::span<const int64_t> shifts = watcher.shifts[reader];
      if (table.shifts.size() > mostOfTest &&
          std::holds_alternative<program::Branch>(program.instructions[reader.first].operation))
        shifts = shifts.last(std::min<size_t>(shifts.size(), 2));
      for (const int64_t shift : shifts) {
        const int64_t start = place.offset + shift - item.offset;
        auto row = std::ranges::upper_bound(table.shifts, start - item.size, std::less<int64_t>());
        for (; row != table.shifts.end() && *row < start + place.size && rows.size() < mostRows;
             ++row)
          rows.insert(row - table.shifts.begin());
      }
    }
  }
  runner.survey(input, std::span<const GoalId>());
  return used;
}

RowLookup::RowLookup(Runner& runner, size_t table, Input input, uint32_t row)
    : context_(&runner.context()),
      index_(table),
      table_(&context_->plan.tables[table]),
      input_(std::move(input)),
      row_(row) {
  runner.survey(input_, std::span<const GoalId>());
  std::vector<Span> sources;
  for (const auto& reader : table_->readers) {
    uint32_t step = runner.coverage().firstStepAt(reader.first);
    if (step == Coverage::never) continue;
    std::ranges::copy(context_->dataFlow.sourcesOf(runner.path(), step),
                      std::back_inserter(sources));
  }
  std::vector<SlotAt> slots = runner.slotsUsed();
  std::erase_if(slots, [&](SlotAt at) {
    return at.slot->kind == SlotKind::Choice || at.row > 2 ||
           std::ranges::none_of(sources,
                                [&](const Span& one) { return one.overlaps(at.slot->home); });
  });
  slots.resize(std::min<size_t>(slots.size(), 32));
  for (size_t dimension = 0; dimension < table_->dimensions.size(); ++dimension)
    findKeys(runner, dimension, slots);
  for (const SlotAt at : slots) {
    if (at.slot->kind == SlotKind::Text || std::ranges::count(keys_, at, &Link::at) > 0) continue;
    for (const TableColumn& column : table_->columns) {
      const auto units = unitsOf(column, row_, *at.slot);
      const int64_t offset = context_->space.valueOf(input_, at.key()) - units.value_or(0);
      if (column.isOrdered && units && std::abs(offset) <= 1)
        edges_.push_back({at, 0, &column, offset});
    }
  }
}

std::optional<int64_t> RowLookup::unitsOf(const TableColumn& column, uint32_t row,
                                          const Slot& slot) const {
  const program::Program& program = context_->program;
  const storage::Format& format = program.formats[program.items[column.item].format];
  const storage::ByteView cell = cellOf(program, column, table_->shifts[row]);
  if (cell.size() != format.size) return std::nullopt;
  std::optional<Integer> units = Integer::parse(trim(program.dialect().codePage.decode(cell)));
  if (format.isNumeric()) units = storage::decodeNumber(format, program.dialect(), cell).units;
  if (!units || units->abs() > largestUnits / 1000) return std::nullopt;
  return Decimal{*units, format.scale}.cutTo(slot.format.scale).units.toInt64();
}

/// The likeliest first.
std::vector<Link> RowLookup::linksOf(SlotAt at, size_t dimension) const {
  std::vector<int64_t> values;
  context_->space.read(input_, at, values);
  const bool isText = at.slot->kind == SlotKind::Text;
  std::vector<Link> links;
  if (at.slot->kind == SlotKind::Number) links.push_back({at, dimension});
  if (dimension + 1 < table_->dimensions.size()) return links;
  const storage::Bytes text(values.begin(), values.end());
  for (const TableColumn& column : table_->columns) {
    const storage::ByteView cell = cellOf(context_->program, column, table_->shifts[row_]);
    const auto units = isText ? std::nullopt : unitsOf(column, row_, *at.slot);
    if (isText && text.find(cell) != text.npos) {
      links.push_back({at, dimension, &column, static_cast<int64_t>(text.find(cell))});
    } else if (isText && cell.find(text) != cell.npos) {
      links.push_back({at, dimension, &column, -static_cast<int64_t>(cell.find(text))});
    } else if (units && std::abs(values[0] - *units) <= 1) {
      links.insert(links.begin(), {at, dimension, &column, values[0] - *units});
    } else if (units && column.isOrdered) {
      for (const int offset : {0, -1, 1}) links.push_back({at, dimension, &column, offset});
    }
  }
  return links;
}

bool RowLookup::follow(const Link& link, uint32_t row, Input& input) const {
  const Space& space = context_->space;
  const Slot& slot = *link.at.slot;
  std::vector<int64_t> values;
  space.read(input, link.at, values);
  if (link.column == nullptr) {
    values[0] +=
        int64_t{table_->indexIn(link.dimension, row)} - table_->indexIn(link.dimension, row_);
  } else if (slot.kind == SlotKind::Text) {
    const storage::ByteView cell = cellOf(context_->program, *link.column, table_->shifts[row]);
    for (int64_t at = std::max<int64_t>(link.offset, 0);
         at < std::ssize(values) && at - link.offset < std::ssize(cell); ++at)
      values[at] = static_cast<uint8_t>(cell[at - link.offset]);
  } else if (const auto units = unitsOf(*link.column, row, slot)) {
    values[0] = *units + link.offset;
  } else {
    return false;
  }
  const solver::Variable& variable = space.variable(slot.first);
  if (values[0] < variable.low || values[0] > variable.high) return false;
  space.set(input, link.at, values);
  return true;
}

/// One link that alone leads to other rows, or else all those whose inputs have the row's values.
void RowLookup::findKeys(Runner& runner, size_t dimension, std::span<const SlotAt> slots) {
  const uint32_t count = table_->dimensions[dimension].count;
  const uint32_t own = table_->indexIn(dimension, row_);
  size_t stride = 1;
  for (size_t inner = dimension + 1; inner < table_->dimensions.size(); ++inner)
    stride *= table_->dimensions[inner].count;
  const auto leadsAway = [&](std::span<const Link> links) {
    size_t hits = 0;
    for (const uint32_t other : {(own + 1 + count / 2) % count, (own + 1 + count / 5) % count,
                                 (own + count - 1) % count}) {
      const auto row = static_cast<uint32_t>(row_ - own * stride + other * stride);
      Input input = input_;
      if (other != own &&
          std::ranges::all_of(links, [&](const Link& link) { return follow(link, row, input); })) {
        // A search that fails has passed the last rows too, but no others.
        const std::set<uint32_t> used = rowsUsedBy(runner, input)[index_];
        hits += used.contains(row) && (other + 2 < count || count <= 3) ? 1 : 0;
      }
    }
    return hits >= (count > 5 ? 2U : 1U);
  };
  std::vector<Link> equal;
  for (const SlotAt at : slots) {
    for (const Link& link : linksOf(at, dimension)) {
      if (count > 1 && leadsAway({&link, 1})) return keys_.push_back(link);
      if (link.column != nullptr && !link.column->isOrdered &&
          (at.slot->kind == SlotKind::Text || link.offset == 0) &&
          std::ranges::count(equal, at, &Link::at) == 0)
        equal.push_back(link);
    }
  }
  if (equal.size() > 1 && leadsAway(equal)) keys_.insert(keys_.end(), equal.begin(), equal.end());
}

std::optional<Input> RowLookup::inputFor(uint32_t row, const TableColumn* column) const {
  for (size_t dimension = 0; dimension < table_->dimensions.size(); ++dimension) {
    if (table_->indexIn(dimension, row) != table_->indexIn(dimension, row_) &&
        std::ranges::count(keys_, dimension, &Link::dimension) == 0)
      return std::nullopt;
  }
  Input input = input_;
  if (!std::ranges::all_of(keys_, [&](const Link& link) { return follow(link, row, input); }))
    return std::nullopt;
  for (const Link& edge : edges_) {
    if (edge.column == column) follow(edge, row, input);
  }
  return input;
}

std::optional<uint32_t> RowLookup::twinOf(uint32_t row) const {
  const auto cell = [&](const Link& key, uint32_t at) {
    return cellOf(context_->program, *key.column, table_->shifts[at]);
  };
  const uint32_t first = row - table_->indexIn(table_->dimensions.size() - 1, row);
  for (uint32_t other = first; other < row && !keys_.empty(); ++other) {
    if (std::ranges::all_of(keys_, [&](const Link& key) {
          return key.column != nullptr && cell(key, other) == cell(key, row);
        }))
      return other;
  }
  return std::nullopt;
}

}  // namespace cobeq::search
