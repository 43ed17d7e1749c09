// The mappings that a decision's data division suggests: dates, flags, codes and defaults.
#include <algorithm>
#include <map>
#include <set>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/analysis/ports.hpp"
#include "cobeq/base/text.hpp"
#include "init/suggestions.hpp"

namespace cobeq::project {
namespace {

using formats::NormalisationKind;
using formats::WantedNormalisation;

constexpr size_t mostDateParts = 4;
constexpr uint32_t longestDate = 10;
/// Condition names of longer items choose messages.
constexpr uint32_t longestCode = 10;

/// An elementary item that has a key, in all its rows.
struct KeyedItem {
  program::ItemId item;
  std::string owner;  ///< Its file or request, with a point; empty outside records.
  std::string name;   ///< As the configuration takes it.
  bool isInRow = false;
};

/// Those of one record or interface, in the order of storage.
using KeyedItems = std::vector<KeyedItem>;

class KeyedItemLister {
 public:
  explicit KeyedItemLister(const analysis::Decision& decision) : decision_(decision) {}

  std::vector<KeyedItems> list() {
    std::vector<analysis::Field> fields = decision_.interface.inputs;
    std::ranges::copy(decision_.interface.outputs, std::back_inserter(fields));
    std::ranges::stable_sort(fields, {}, [](const analysis::Field& field) {
      return std::pair(field.region, field.offset);
    });
    lists_.emplace_back();
    for (const analysis::Field& field : fields) add(field, "", field.reference);
    if (!decision_.ports) return std::move(lists_);
    for (const program::FileId file : decision_.ports->files.ids()) {
      const analysis::FilePort& port = decision_.ports->files[file];
      for (const analysis::ShapeId shape : {port.input, port.output})
        addRecord(decision_.program->files[file].name, shape);
    }
    for (const analysis::Port& port : decision_.ports->all) {
      for (const auto* members : {&port.sends, &port.receives}) {
        for (const analysis::Member& member : *members) addMember(port, member);
      }
    }
    return std::move(lists_);
  }

 private:
  void add(const analysis::Field& field, const std::string& owner, const std::string& key) {
    if (!field.item) return;
    const program::Item& item = decision_.program->items[field.item];
    std::string name = owner + key.substr(0, key.find('('));
    if (!item.name.empty() && item.format && item.size == field.size && names_.insert(name).second)
      lists_.back().push_back({field.item, owner, std::move(name), !field.rows.empty()});
  }

  void addRecord(const std::string& name, analysis::ShapeId id) {
    if (!id || decision_.ports->shapes[id].form != analysis::Form::Record) return;
    for (const analysis::Layout& layout : decision_.ports->shapes[id].layouts) {
      lists_.emplace_back();
      for (const analysis::Part& part : layout.parts) add(part.field, name + ".", part.field.key);
    }
  }

  void addMember(const analysis::Port& port, const analysis::Member& member) {
    addRecord(port.name + "." + member.key, member.shape);
    if (!member.shape || member.isField) return;
    const analysis::Shape& shape = decision_.ports->shapes[member.shape];
    if (shape.form != analysis::Form::Scalar || shape.layouts.empty()) return;
    lists_.emplace_back();
    for (const analysis::Part& part : shape.layouts.front().parts)
      add(part.field, port.name + ".", member.key);
  }

  const analysis::Decision& decision_;
  std::vector<KeyedItems> lists_;
  std::set<std::string> names_;
};

struct DatePart {
  std::string format;  ///< Empty if the item is no part of a date.
  std::string stem;    ///< Its name without the word for the part.
};

/// `width` is 0 for a binary item, whose PICTURE says little.
std::string formatOfPartWord(const std::string& word, uint32_t width) {
  const auto ifFits = [&](const std::string& format) {
    return width == 0 || width == format.size() ? format : "";
  };
  if (isOneOf(word, "CCYY YYYY YEAR YR YY")) return width == 2 ? "YY" : ifFits("YYYY");
  if (isOneOf(word, "CC CENT CENTURY")) return ifFits("CC");
  if (isOneOf(word, "MM MO MON MTH MONTH")) return ifFits("MM");
  if (isOneOf(word, "DD DA DY DAY")) return width == 3 ? "DDD" : ifFits("DD");
  return isOneOf(word, "DDD MMDD DDMM YYMM CCYYMM YYYYMM YYMMDD") ? ifFits(word) : "";
}

DatePart datePartOf(const program::Program& program, program::ItemId id) {
  const program::Item& item = program.items[id];
  const storage::Format& format = program.formats[item.format];
  if (format.scale != 0) return {};
  const uint32_t width = format.isBinary() ? 0 : format.isNumeric() ? format.digits : format.size;
  std::vector<std::string> words = splitWords(item.name, "-");
  for (size_t at = words.size(); at-- > 0;) {
    std::string part = formatOfPartWord(words[at], width);
    if (part.empty()) continue;
    words.erase(words.begin() + static_cast<ptrdiff_t>(at));
    return {std::move(part), join(words, "-")};
  }
  // Its name says nothing, but its group is named as a date.
  if (!item.parent || !program.items[item.parent].format || item.size != width) return {};
  const program::Item& group = program.items[item.parent];
  const std::string whole = dateFormatOf(group.name, program.formats[group.format]);
  const std::string part = whole.empty() ? "" : whole.substr(item.offset - group.offset, width);
  return {isOneOf(part, "YYYY YY MM DD DDD MMDD") ? part : "", group.name};
}

bool makeUpDate(std::span<const DatePart> parts) {
  std::string letters;
  for (const DatePart& part : parts) letters += part.format.empty() ? "?" : part.format;
  std::ranges::sort(letters);
  return isOneOf(letters, "DDMMYY DDMMYYYY CCDDMMYY DDDYY DDDYYYY CCDDDYY");
}

/// The name of the group that holds both items and little else; empty if there is none.
std::string nameOfDateGroup(const program::Program& program, program::ItemId first,
                            program::ItemId last) {
  const uint32_t end = program.items[last].offset + program.items[last].size;
  if (program.items[first].region != program.items[last].region) return {};
  for (auto id = program.items[first].parent; id; id = program.items[id].parent) {
    const program::Item& group = program.items[id];
    if (group.size > longestDate || group.occurs) break;
    if (group.offset + group.size >= end)
      return group.redefines ? program.items[group.redefines].name : group.name;
  }
  return {};
}

/// As `values` would have it; nothing for what TOML cannot name, such as LOW-VALUES.
std::optional<std::string> codeOfLiteral(const program::Expr& literal,
                                         const storage::Format& format) {
  const std::string& text = literal.text;
  if (literal.kind == program::ExprKind::Zero)
    return std::string(format.isNumeric() ? 1 : format.size, '0');
  if (literal.kind == program::ExprKind::Number)
    return format.isNumeric() ? literal.number.toString() : text;
  if (upperCase(text).starts_with("SPACE") && !format.isNumeric()) return "";
  if (literal.kind != program::ExprKind::Text || text.size() < 2 || !text.starts_with('\''))
    return std::nullopt;
  std::string code(trimTrailingSpaces(std::string_view(text).substr(1, text.size() - 2)));
  replaceAll(code, "''", "'");
  return code;
}

/// Without the first words that it shares with `other`.
std::string enumNameOf(const std::string& condition, const std::string& other) {
  std::vector<std::string> words = splitWords(condition, "-_");
  const std::vector<std::string> others = splitWords(other, "-_");
  auto own = std::ranges::mismatch(words, others).in1;
  if (own == words.end() && own != words.begin()) --own;
  words.erase(words.begin(), own);
  return join(words, "_");
}

/// Each value of the item's condition names, named after the one that has the fewest.
formats::Object namedCodesOf(const program::Program& program, const program::Item& item) {
  std::vector<program::ConditionName> names = item.conditionNames;
  std::erase_if(names, [](const program::ConditionName& name) {
    return std::ranges::any_of(name.values, [](const auto& one) { return bool(one.high); });
  });
  std::ranges::stable_sort(names, {}, [](const auto& name) { return name.values.size(); });
  formats::Object codes;
  // A list of valid values, or of a kind of them, names none.
  if (names.empty() || names[0].values.size() > 2) return codes;
  for (const program::ConditionName& name : names) {
    for (const program::ValueRange& value : name.values) {
      const auto code = codeOfLiteral(program.exprs[value.low], program.formats[item.format]);
      if (!code || formats::find(codes, *code)) continue;
      std::string image = enumNameOf(name.name, item.name);
      if (name.values.size() > 1) image += "_" + (code->empty() ? "BLANK" : *code);
      codes.emplace_back(*code, formats::text(std::move(image)));
    }
  }
  return codes;
}

/// For each item, the literals that the program's own conditions test it for.
std::map<program::ItemId, std::set<std::string>> testedCodesOf(const program::Program& program) {
  std::map<program::ItemId, std::set<std::string>> codes;
  for (const program::Predicate& test : program.predicates) {
    if (!test.right || program.exprs[test.left].kind != program::ExprKind::Read) continue;
    const program::Place& place = program.places[program.exprs[test.left].place];
    if (!place.item || !place.format) continue;
    if (const auto code = codeOfLiteral(program.exprs[test.right], program.formats[place.format]))
      codes[place.item].insert(*code);
  }
  return codes;
}

/// The values for true and false, if these are those of a flag.
std::optional<std::pair<std::string, std::string>> flagValuesOf(const program::Item& item,
                                                                std::set<std::string> codes) {
  const std::vector<std::string> words = splitWords(item.name, "-");
  const bool isNamedAsFlag = std::ranges::any_of(
      words, [](const std::string& word) { return isOneOf(word, "FLAG FLG SW SWITCH IND"); });
  codes.erase("");
  if (item.size != 1 || codes.empty()) return std::nullopt;
  for (const auto& [yes, no] : {std::pair("Y", "N"), {"T", "F"}, {"1", "0"}}) {
    const size_t known = codes.count(yes) + codes.count(no);
    const bool isPlain = yes[0] == 'Y' && codes.contains(yes);
    if (known == codes.size() && (isPlain || isNamedAsFlag)) return std::pair(yes, no);
  }
  return std::nullopt;
}

class MappingSuggester {
 public:
  explicit MappingSuggester(const analysis::Decision& decision)
      : program_(*decision.program),
        lists_(KeyedItemLister(decision).list()),
        tested_(testedCodesOf(program_)) {
    suite_.fields = analysis::describeFields(decision);
    suite_.recordFields = analysis::describeRecordFields(decision);
    for (const auto& [field, alias] : suggestAliases(decision)) keys_.insert(alias);
  }

  std::vector<WantedNormalisation> suggest() {
    for (const KeyedItems& list : lists_) {
      for (size_t at = 0; at < list.size();)
        at += std::max<size_t>(addDateInParts(std::span(list).subspan(at)), 1);
    }
    addWholeDates();
    addCodes();
    addDefaults();
    return std::move(all_);
  }

 private:
  /// So that the file works with every suggestion taken.
  bool fits(const WantedNormalisation& wanted) {
    try {
      formats::recordNormalisations({.normalisations = {wanted}}, suite_);
      return true;
    } catch (const InputError&) {
      return false;
    }
  }

  /// Returns how many of the first items it took.
  size_t addDateInParts(std::span<const KeyedItem> items) {
    std::vector<DatePart> parts;
    for (const KeyedItem& one : items.first(std::min(items.size(), mostDateParts)))
      parts.push_back(datePartOf(program_, one.item));
    for (; parts.size() > 1; parts.pop_back()) {
      if (!makeUpDate(parts)) continue;
      std::string name = nameOfDateGroup(program_, items[0].item, items[parts.size() - 1].item);
      const std::string& stem = parts[0].stem;
      if (name.empty() && std::ranges::count(parts, stem, &DatePart::stem) != std::ssize(parts))
        continue;
      if (name.empty()) name = stem.find("DATE") == std::string::npos ? stem + "-DATE" : stem;
      const std::string key = uniqueCamelName(name, items[0].owner, keys_);
      WantedNormalisation date{{}, {NormalisationKind::IsoDate, {}}, {}, {{key}}};
      for (size_t at = 0; at < parts.size(); ++at) {
        date.fields.push_back({items[at].name});
        date.normalisation.parts.push_back(parts[at].format);
      }
      if (!fits(date)) return 0;
      for (const formats::Placed& part : date.fields) dates_.insert(part.text);
      all_.push_back(std::move(date));
      return parts.size();
    }
    return 0;
  }

  void addWholeDates() {
    std::map<std::string, std::vector<formats::Placed>> byFormat;
    for (const KeyedItems& list : lists_) {
      for (const KeyedItem& one : list) {
        const program::Item& item = program_.items[one.item];
        const std::string format = dateFormatOf(item.name, program_.formats[item.format]);
        if (format.empty() || format == "YYYY-MM-DD" || dates_.contains(one.name) ||
            !fits({{}, {.kind = NormalisationKind::IsoDate, .parts = {format}}, {{one.name}}}))
          continue;
        byFormat[format].push_back({one.name});
        dates_.insert(one.name);
      }
    }
    for (auto& [format, fields] : byFormat)
      all_.push_back({{}, {.kind = NormalisationKind::IsoDate, .parts = {format}}, fields});
  }

  /// Without `values` if the item is neither a flag nor a code.
  WantedNormalisation codesOf(program::ItemId id) {
    const program::Item& item = program_.items[id];
    WantedNormalisation wanted{{}, {NormalisationKind::Enum, {}}};
    formats::Object& values = wanted.normalisation.values;
    if (item.size <= longestCode) values = namedCodesOf(program_, item);
    std::set<std::string> codes = tested_[id];
    for (const auto& [code, image] : values) codes.insert(code);
    if (const auto flag = flagValuesOf(item, codes)) {
      wanted.normalisation.kind = NormalisationKind::Boolean;
      values = {{flag->first, formats::Value{true}}, {flag->second, formats::Value{false}}};
      // The program takes any other value for false.
      if (codes.size() == 1 && codes.contains(flag->first))
        wanted.normalisation.other = formats::Value{false};
    } else if (values.size() < 2) {
      values.clear();
    }
    for (const auto& [code, image] : values) wanted.codes.push_back({code});
    return wanted;
  }

  /// Fields with the same values share a mapping.
  void addCodes() {
    std::vector<WantedNormalisation> found;
    for (const KeyedItems& list : lists_) {
      for (const KeyedItem& one : list) {
        WantedNormalisation wanted = codesOf(one.item);
        wanted.fields = {{one.name}};
        if (wanted.codes.empty() || dates_.contains(one.name)) continue;
        // An output can have no `other`.
        if (!fits(wanted)) wanted.normalisation.other.reset();
        if (!fits(wanted)) continue;
        const auto same =
            std::ranges::find(found, wanted.normalisation, &WantedNormalisation::normalisation);
        if (same == found.end()) {
          found.push_back(std::move(wanted));
        } else {
          same->fields.push_back({one.name});
        }
      }
    }
    std::ranges::move(found, std::back_inserter(all_));
  }

  /// One for the outputs, and one for the inputs that are dates or in rows.
  void addDefaults() {
    std::set<std::string> outputs;
    for (const formats::FieldRecord& field : suite_.fields) {
      if (field.isOutput) outputs.insert(field.reference.substr(0, field.reference.find('(')));
    }
    for (const bool isOutput : {true, false}) {
      WantedNormalisation wanted{{}, {NormalisationKind::Default, {}}};
      wanted.place.text = isOutput ? "outputs" : "inputs";
      for (const KeyedItem& one : lists_.front()) {
        if (outputs.contains(one.name) == isOutput &&
            (isOutput || one.isInRow || dates_.contains(one.name)))
          wanted.fields.push_back({one.name});
      }
      if (!wanted.fields.empty() && fits(wanted)) all_.push_back(std::move(wanted));
    }
  }

  const program::Program& program_;
  std::vector<KeyedItems> lists_;
  std::map<program::ItemId, std::set<std::string>> tested_;
  formats::Suite suite_;
  std::set<std::string> keys_;
  std::set<std::string> dates_;  ///< The names of dates and of their parts.
  std::vector<WantedNormalisation> all_;
};

}  // namespace

std::vector<WantedNormalisation> suggestMappings(const analysis::Decision& decision) {
  return MappingSuggester(decision).suggest();
}

}  // namespace cobeq::project
