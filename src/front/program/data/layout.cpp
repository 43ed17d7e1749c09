// The formats, offsets and sizes of a record's items.
#include <algorithm>

#include "cobeq/base/text.hpp"
#include "data/declare.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

/// The clauses that a group hands down.
struct Inherited {
  const syntax::DataEntry* usage = nullptr;
  std::optional<syntax::SignClause> sign;
  bool synchronized = false;
};

storage::Usage usageOf(const syntax::DataEntry* entry) {
  using enum storage::Usage;
  using Written = syntax::Usage;
  constexpr std::pair<Written, storage::Usage> usages[] = {{Written::Display, Display},
                                                           {Written::Binary, Binary},
                                                           {Written::NativeBinary, NativeBinary},
                                                           {Written::Packed, Packed},
                                                           {Written::Float, ShortFloat},
                                                           {Written::Double, LongFloat},
                                                           {Written::National, National},
                                                           {Written::Index, Index},
                                                           {Written::Pointer, Pointer}};
  if (entry == nullptr) return Display;
  for (const auto& [written, usage] : usages) {
    if (written == entry->usage.value_or(Written::Display)) return usage;
  }
  throw NotModelled{"USAGE " + (entry->usageWord.empty() ? "of " + entry->name : entry->usageWord) +
                    " is not modelled"};
}

storage::SignPosition positionOf(const syntax::SignClause& sign) {
  using enum storage::SignPosition;
  if (sign.separate) return sign.leading ? LeadingSeparate : TrailingSeparate;
  return sign.leading ? Leading : Trailing;
}

/// Puts the values of level-78 constants in for their names: `X(NAME-LENGTH)`.
std::string withConstants(UnitContext& unit, const syntax::DataEntry& entry) {
  std::string picture = entry.picture;
  for (size_t open = picture.find('('); open != std::string::npos;
       open = picture.find('(', open + 1)) {
    const std::string name = picture.substr(open + 1, picture.find(')', open) - open - 1);
    if (std::ranges::none_of(name, isLetter)) continue;
    if (lookUp(unit, name).empty() && unit.file.missingCopybooks.empty()) continue;
    const syntax::Expr reference{.text = name, .tokens = entry.tokens};
    resolve(unit, name, {}, entry.tokens);
    if (const auto count = integerConstant(unit, reference, true)) {
      picture.replace(open + 1, name.size(), count->toString());
    }
  }
  return picture;
}

void chooseCurrency(const UnitContext& unit, storage::Clauses& clauses) {
  for (const syntax::Currency& currency : unit.currencies) {
    std::string sign = currency.sign.text;
    if (currency.sign.kind == syntax::ExprKind::Hex) sign = unit.dialect.codePage.decode(sign);
    const std::string symbol = currency.pictureSymbol.empty() ? sign : currency.pictureSymbol;
    if (symbol.empty()) continue;
    if (symbol.size() > 1) {
      // A symbol of several bytes, such as the pound sign.
      if (clauses.picture.find(symbol) == std::string::npos) continue;
      for (size_t at = 0; (at = clauses.picture.find(symbol)) != std::string::npos;) {
        clauses.picture.replace(at, symbol.size(), "$");
      }
    } else {
      const char letter = upperCase(symbol)[0];
      if (clauses.picture.find(letter) == std::string::npos) continue;
      clauses.currencySymbol = letter;
    }
    clauses.currency = sign;
    return;
  }
}

/// Valid COBOL that storage has no format for.
bool isBeyondTheModel(const storage::Clauses& clauses) {
  if (clauses.usage == storage::Usage::National) return true;
  bool inCount = false;
  return std::ranges::any_of(clauses.picture, [&](char symbol) {
    if (symbol == '(' || symbol == ')') inCount = symbol == '(';
    return !inCount && std::string_view("EGNU1").find(symbol) != std::string_view::npos;
  });
}

class Layout {
 public:
  Layout(UnitContext& unit, std::vector<Gap>& gaps)
      : unit_(unit), items_(unit.program.items), gaps_(gaps), ibm_(unit.dialect.isIbm()) {}

  void assignFormats(ItemId id, Inherited inherited) {
    const syntax::DataEntry* entry = unit_.facts(id).entry;
    if (entry != nullptr) {
      if (entry->usage) inherited.usage = entry;
      if (entry->sign) inherited.sign = entry->sign;
      inherited.synchronized = inherited.synchronized || entry->synchronized;
    }
    if (items_[id].children.empty()) return assignElementaryFormat(id, inherited);
    if (entry != nullptr && !entry->picture.empty()) {
      unit_.error(entry->tokens, nameOf(id) + " has a PICTURE, but also items under it",
                  "Remove the PICTURE, or give the next entry the same level.");
    }
    for (size_t at = 0; at < items_[id].children.size(); ++at) {
      const ItemId child = items_[id].children[at];
      assignFormats(child, inherited);
      if (unit_.facts(child).sizeVariesByDialect) unit_.facts(id).sizeVariesByDialect = true;
    }
  }

  /// Gives the widest boundary that an item in it is aligned on.
  uint32_t place(ItemId id, uint64_t offset) {
    Item& item = items_[id];
    item.offset = checked(id, offset);
    uint32_t widest = alignmentOf(id);
    if (!item.children.empty()) {
      widest = placeChildren(id);
      if (item.occurs) padRow(id, widest);
      item.format = unit_.groupFormat(item.size);
    }
    checked(id, offset + item.extent());
    return widest;
  }

 private:
  std::string nameOf(ItemId id) const { return items_[id].nameOrFiller(); }

  uint32_t checked(ItemId id, uint64_t bytes) const {
    if (bytes <= limits::recordBytes) return bytes;
    const syntax::DataEntry* entry = unit_.facts(id).entry;
    refuseSize(unit_, entry != nullptr ? entry->tokens : unit_.source.nameTokens, nameOf(id),
               limits::recordBytes);
  }

  storage::Clauses clausesOf(const syntax::DataEntry& entry, const Inherited& inherited) {
    storage::Clauses clauses{.picture = withConstants(unit_, entry),
                             .usage = usageOf(inherited.usage),
                             .justified = entry.justified,
                             .blankWhenZero = entry.blankWhenZero,
                             .decimalComma = unit_.source.configuration.decimalComma};
    chooseCurrency(unit_, clauses);
    if (inherited.sign && clauses.picture.starts_with('S') &&
        clauses.usage == storage::Usage::Display) {
      clauses.sign = positionOf(*inherited.sign);
    }
    const bool holdsText =
        !entry.values.empty() && entry.values.front().low.kind == syntax::ExprKind::Text;
    if (clauses.picture.empty() && clauses.usage == storage::Usage::Display && holdsText) {
      const size_t size = literalOf(unit_, entry.values.front().low).bytes.size();
      clauses.picture = "X(" + std::to_string(size) + ")";
      unit_.warn(entry.tokens, "this item has no PICTURE",
                 "It is read as " + clauses.picture + ".");
    }
    return clauses;
  }

  FormatId formatOf(ItemId id, const syntax::DataEntry& entry, const Inherited& inherited) {
    const storage::Clauses clauses = clausesOf(entry, inherited);
    const auto format = unit_.format(clauses);
    if (const auto* made = std::get_if<FormatId>(&format)) return *made;
    if (isBeyondTheModel(clauses)) {
      throw NotModelled{"PICTURE " + entry.picture + " of " + nameOf(id) + " is not modelled"};
    }
    if (clauses.picture.empty()) {
      unit_.error(entry.tokens, nameOf(id) + " has neither a PICTURE nor items under it",
                  "Give it a PICTURE.");
    } else {
      unit_.error(entry.tokens, nameOf(id) + ": " + std::get<storage::FormatError>(format).message,
                  "Correct its PICTURE or USAGE.");
    }
    return unit_.textFormat(1);
  }

  void assignElementaryFormat(ItemId id, const Inherited& inherited) {
    const syntax::DataEntry* entry = unit_.facts(id).entry;
    FormatId format = unit_.textFormat(1);
    // A group whose items are all in a missing copybook has no PICTURE.
    if (entry != nullptr && (items_[id].unmodelled.empty() || !entry->picture.empty())) {
      try {
        format = formatOf(id, *entry, inherited);
      } catch (const NotModelled& cause) {
        for (ItemId at = id; at; at = items_[at].parent) markUnmodelled(unit_, at, cause);
        gaps_.push_back({id, cause});
      }
    }
    const storage::Format& made = unit_.program.formats[format];
    items_[id].format = format;
    items_[id].size = made.size;
    if (ibm_ && entry != nullptr && made.digits > 31) {
      unit_.warn(entry->tokens,
                 nameOf(id) + " has more than the 31 digits that Enterprise COBOL allows",
                 "If this program is compiled by GnuCOBOL, pass --dialect gnucobol.");
    }
    // GnuCOBOL ignores a group's SYNCHRONIZED.
    if (ibm_ ? inherited.synchronized : entry != nullptr && entry->synchronized) {
      alignments_[id] = storage::alignmentOf(made, unit_.dialect);
    }
    unit_.facts(id).sizeVariesByDialect =
        (inherited.synchronized && made.usage != storage::Usage::Display) ||
        made.usage == storage::Usage::NativeBinary || made.usage == storage::Usage::Pointer;
  }

  uint32_t alignmentOf(ItemId id) const {
    const auto found = alignments_.find(id);
    return found == alignments_.end() ? 1 : found->second;
  }

  /// IBM puts slack bytes right after the elementary item before, so a group that starts with a
  /// synchronized item starts on its boundary. GnuCOBOL puts them inside that group.
  uint32_t leadingAlignment(ItemId id) const {
    while (ibm_ && !items_[id].children.empty()) id = items_[id].children.front();
    return alignmentOf(id);
  }

  void takeSlack(ItemId id, uint64_t end, uint32_t slack) {
    Item& item = items_[id];
    if (item.children.empty() || item.occurs || item.offset + item.size != end) return;
    item.size += slack;
    item.format = unit_.groupFormat(item.size);
    takeSlack(item.children.back(), end, slack);
  }

  uint32_t placeChildren(ItemId id) {
    Item& group = items_[id];
    uint64_t end = group.offset;
    uint32_t widest = 1;
    latestAlignment_ = 1;
    ItemId previous;
    for (const ItemId child : group.children) {
      const Item& item = items_[child];
      uint64_t start = item.redefines ? items_[item.redefines].offset : end;
      if (!item.redefines) {
        const uint32_t alignment = leadingAlignment(child);
        const uint32_t slack = (alignment - start % alignment) % alignment;
        if (ibm_ && previous && slack != 0) takeSlack(previous, start, slack);
        start += slack;
        previous = child;
      }
      widest = std::max(widest, place(child, start));
      if (!item.redefines) latestAlignment_ = std::max(latestAlignment_, alignmentOf(child));
      end = std::max(end, start + item.extent());
    }
    group.size = checked(id, end) - group.offset;
    return widest;
  }

  /// GnuCOBOL forgets the boundaries that it met before the row's last group, and puts the slack
  /// bytes before the row's last elementary item.
  void padRow(ItemId id, uint32_t widest) {
    Item& table = items_[id];
    const uint32_t alignment = ibm_ ? widest : latestAlignment_;
    const uint32_t slack = (alignment - table.size % alignment) % alignment;
    if (!ibm_ && table.extent() == table.size) return;
    table.size += slack;
    if (ibm_) return;
    ItemId last = id;
    while (!items_[last].children.empty()) last = items_[last].children.back();
    items_[last].offset += slack;
  }

  UnitContext& unit_;
  Store<ItemId, Item>& items_;
  std::vector<Gap>& gaps_;
  bool ibm_;
  std::map<ItemId, uint32_t> alignments_;
  uint32_t latestAlignment_ = 1;
};

}  // namespace

void layOut(UnitContext& unit, ItemId record, std::vector<Gap>& gaps) {
  Layout layout(unit, gaps);
  layout.assignFormats(record, {});
  layout.place(record, 0);
}

}  // namespace cobeq::program
