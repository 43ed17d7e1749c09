// INITIALIZE: one Fill for all that is constant, and Moves for the rest.
#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "lower/lowering.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

using storage::Category;

std::string_view categoryName(const storage::Format& format) {
  if (format.usage == storage::Usage::Index) return "INDEX";
  return valueFor(format.category,
                  {{Category::Alphabetic, "ALPHABETIC"},
                   {Category::AlphanumericEdited, "ALPHANUMERIC-EDITED"},
                   {Category::National, "NATIONAL"},
                   {Category::Numeric, "NUMERIC"},
                   {Category::Float, "NUMERIC"},
                   {Category::NumericEdited, "NUMERIC-EDITED"},
                   {Category::Pointer, "DATA-POINTER"}},
                  "ALPHANUMERIC");
}

class Initializer {
 public:
  Initializer(Lowering& at, const syntax::Initialize& statement)
      : at_(at), unit_(at.unit), statement_(statement) {
    for (const syntax::Replacement& replacement : statement.replacing) {
      literals_.push_back(isLiteral(unit_, replacement.value)
                              ? std::optional(literalOf(unit_, replacement.value))
                              : std::nullopt);
    }
  }

  void initialize(const syntax::Expr& reference) {
    const ItemId item = resolveItem(unit_, reference);
    const PlaceId id = placeAs(unit_, item, reference, Role::Receiving);
    if (!reference.slice.empty()) return initializeSlice(id);
    const Place& place = at_.program.places[id];
    const ItemId variableTable = variableTableOf(item);
    unit_.context.imageBytes += place.size;
    if (unit_.context.imageBytes > limits::storageBytes) {
      throw NotModelled{"the program's INITIALIZE statements cover more than " +
                        std::to_string(limits::storageBytes >> 20) + " MiB"};
    }
    fill_ = {id, storage::Bytes(place.size, '\0'), std::vector<bool>(place.size)};
    base_ = at_.program.items[item].offset;
    moved_.clear();
    paint(item);
    if (variableTable && !unit_.dialect.isIbm()) limitAsGnuCobol(item, variableTable);
    if (moved_.empty() || !at_.program.items[item].children.empty()) at_.emit(std::move(fill_));
    if (moved_.empty()) return;
    std::vector<Row> rows = rowsOf(unit_, item, reference);
    move(item, rows);
  }

 private:
  /// The image is laid out for full tables, so only a table at its very end may be shorter.
  ItemId variableTableOf(ItemId group) const {
    const std::vector<ItemId> tables = variableTablesIn(unit_, group);
    if (tables.empty()) return {};
    const Item& whole = at_.program.items[group];
    const Item& table = at_.program.items[tables.front()];
    if (table.offset + table.extent() < whole.offset + whole.size) {
      throw NotModelled{"INITIALIZE of items behind a table of variable length is not modelled"};
    }
    return tables.front();
  }

  /// GnuCOBOL clears all rows at once if they are one repeated byte and follow other items. Else it
  /// goes by the count, which it may just have cleared, and takes at least one row.
  void limitAsGnuCobol(ItemId group, ItemId id) {
    const Item& table = at_.program.items[id];
    const uint32_t offset = table.offset - base_;
    const auto mask = fill_.mask.begin() + offset;
    const bool isUniform =
        statement_.replacing.empty() && statement_.toValue.empty() &&
        fill_.image.find_first_not_of(fill_.image[offset], offset) == std::string::npos &&
        std::find(mask, fill_.mask.end(), false) == fill_.mask.end();
    const ItemId count = table.occurs ? table.occurs->dependingOn : ItemId();
    const bool setsCount =
        count > group && count < id && fill_.mask[at_.program.items[count].offset - base_];
    if (setsCount || (isUniform && offset != 0)) at_.program.places[fill_.to].shortenedBy.clear();
    if (!setsCount || isUniform) return;
    const Item& counter = at_.program.items[count];
    const storage::Bytes bytes = fill_.image.substr(counter.offset - base_, counter.size);
    const Integer rows = storage::decodeNumber(unit_.formatOf(count), unit_.dialect, bytes).units;
    const auto maximum = static_cast<int64_t>(table.rows());
    std::fill(mask + std::clamp<int64_t>(rows.toInt64(), 1, maximum) * table.size, fill_.mask.end(),
              false);
  }

  bool takesDefault() const {
    return statement_.toDefault || (statement_.replacing.empty() && statement_.toValue.empty());
  }

  size_t replacementFor(std::string_view category) const {
    return std::ranges::find(statement_.replacing, category, &syntax::Replacement::category) -
           statement_.replacing.begin();
  }

  void initializeSlice(PlaceId place) {
    const size_t index = replacementFor(categoryName(at_.program.formatOf(place)));
    if (index < statement_.replacing.size()) {
      emitMove(at_, valueOf(unit_, statement_.replacing[index].value), {place});
    } else if (takesDefault()) {
      emitMove(at_, valueOf(unit_, syntax::Expr{.kind = syntax::ExprKind::Space, .text = "SPACE"}),
               {place});
    }
  }

  bool isSkipped(const Item& child) const {
    return child.redefines ||
           (child.name.empty() && child.children.empty() && !statement_.withFiller);
  }

  /// Nothing if it is left alone, or left to a Move.
  std::optional<storage::Bytes> bytesFor(ItemId id) {
    const storage::Format format = unit_.formatOf(id);
    const std::string_view category = categoryName(format);
    if (at_.program.items[id].hasValue && unit_.facts(id).entry != nullptr &&
        (statement_.toValue == "ALL" || statement_.toValue == category)) {
      return valueBytes(unit_, id);
    }
    if (const size_t index = replacementFor(category); index < literals_.size()) {
      const std::optional<Expr>& literal = literals_[index];
      auto bytes = literal ? movedBytes(unit_, *literal, format) : std::nullopt;
      if (!bytes) moved_[id] = &statement_.replacing[index].value;
      return bytes;
    }
    // IBM leaves pointers and index data items alone; GnuCOBOL clears them.
    const bool isAddress = category == "INDEX" || category == "DATA-POINTER";
    if (!takesDefault() || (isAddress && unit_.dialect.isIbm())) return std::nullopt;
    if (format.category == Category::Group) {
      return storage::Bytes(format.size, static_cast<char>(unit_.dialect.codePage.of(' ')));
    }
    return storage::initializedBytes(format, unit_.dialect);
  }

  void paint(ItemId id) {
    const Item& item = at_.program.items[id];
    if (item.children.empty()) {
      const uint32_t offset = item.offset - base_;
      if (const std::optional<storage::Bytes> bytes = bytesFor(id)) {
        std::ranges::copy(*bytes, fill_.image.begin() + offset);
        std::fill_n(fill_.mask.begin() + offset, bytes->size(), true);
      }
      return;
    }
    if (item.hasValue && !statement_.toValue.empty()) {
      throw NotModelled{"INITIALIZE TO VALUE of a group that has a VALUE is not modelled"};
    }
    for (const ItemId childId : std::vector(item.children)) {
      if (isSkipped(at_.program.items[childId])) continue;
      paint(childId);
      const Item& child = at_.program.items[childId];
      copyRows(fill_.image, fill_.mask, child.offset - base_, child);
    }
  }

  void move(ItemId id, std::vector<Row>& rows) {
    if (const auto found = moved_.find(id); found != moved_.end()) {
      const ExprId from = valueOf(unit_, *found->second);
      const std::string name = at_.program.items[id].nameOrFiller();
      return emitMove(at_, from, {placeAt(unit_, id, rows, Role::Receiving, name)});
    }
    for (const ItemId child : std::vector(at_.program.items[id].children)) {
      const auto inside = moved_.lower_bound(child);
      if (inside == moved_.end() || inside->first.index >= unit_.facts(child).end) continue;
      const std::optional<Occurs> occurs = at_.program.items[child].occurs;
      occurs ? moveRows(child, *occurs, rows) : move(child, rows);
    }
  }

  void moveRows(ItemId table, const Occurs& occurs, std::vector<Row>& rows) {
    if (occurs.dependingOn) {
      throw NotModelled{"INITIALIZE REPLACING in a table of variable length is not modelled"};
    }
    const ItemId counter = unit_.addCounter("INITIALIZE-ROW");
    at_.set(counter, integerOf(unit_, 0));
    const Label loop = at_.labelHere();
    at_.set(counter, integerOf(unit_, 1), Combine::Add);
    rows.push_back({.counter = counter});
    move(table, rows);
    rows.pop_back();
    at_.branchOnNumber(Test::Less, counter, occurs.maximum, loop, fallThrough);
  }

  Lowering& at_;
  UnitContext& unit_;
  const syntax::Initialize& statement_;
  std::vector<std::optional<Expr>> literals_;  ///< For each REPLACING phrase.
  Fill fill_;
  uint32_t base_ = 0;
  std::map<ItemId, const syntax::Expr*> moved_;
};

}  // namespace

void lower(Lowering& at, const syntax::Initialize& initialize) {
  at.attempt(at.source->head, [&] {
    Initializer initializer(at, initialize);
    for (const syntax::Expr& item : initialize.items) initializer.initialize(item);
  });
}

}  // namespace cobeq::program
