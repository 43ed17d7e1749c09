#include "normalisations/mappings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::formats {
namespace {

/// The most characters or digits that the field can hold.
size_t capacityOf(const FieldRecord& field) {
  if (field.length == 0) return SIZE_MAX;
  if (field.kind == FieldKind::Text || field.usage == "DISPLAY") return field.length;
  // A byte of a binary item holds a little under two and a half digits.
  return field.usage == "COMP-3" ? size_t{2} * field.length - 1 : size_t{5} * field.length / 2;
}

/// One spelling for each value of the field; nothing if the field has no such value.
std::optional<std::string> spellingIn(const FieldRecord& field, const std::string& value) {
  if (field.kind == FieldKind::Number) {
    const auto number = Decimal::parse(value);
    if (!number || number->cutTo(field.scale) != *number ||
        std::cmp_greater(number->cutTo(field.scale).units.digitCount(), capacityOf(field)))
      return std::nullopt;
    return number->trimmed().toString();
  }
  const std::string_view letters = trimTrailingSpaces(value);
  const size_t count = std::ranges::count_if(letters, [](char c) { return (c & 0xC0) != 0x80; });
  return count <= capacityOf(field) ? std::optional(std::string(letters)) : std::nullopt;
}

std::string withPicture(const FieldRecord& field) {
  return fmt::format("`{}`{}", field.key, field.picture.empty() ? "" : ", PIC " + field.picture);
}

class MappingResolver {
 public:
  MappingResolver(const Suite& suite, FieldFinder& finder, std::vector<Normalisation>& all)
      : suite_(suite), finder_(finder), all_(all) {
    for (const Normalisation& one : all) {
      if (one.kind != NormalisationKind::Date && one.kind != NormalisationKind::Tolerance) continue;
      for (const std::string& key : one.fields) forms_.emplace(key, one.kind);
    }
    for (std::string& key : finder.keysOf(nullptr)) keys_.insert(std::move(key));
  }

  /// One normalisation for each format.
  void addWholeDates(const WantedNormalisation& wanted) {
    std::map<std::string, std::vector<std::string>> keysByFormat;
    for (const Placed& name : wanted.fields) {
      for (const FieldRecord* field : named(name)) {
        const std::vector<std::string>& parts = wanted.normalisation.parts;
        const std::string format = parts.empty() ? finder_.dateFormatOf(name, *field) : parts[0];
        if (format.empty()) continue;
        checkPart(name, *field, format);
        giveForm(name, *field, NormalisationKind::IsoDate);
        keysByFormat[format].push_back(field->key);
      }
    }
    for (auto& [format, keys] : keysByFormat) {
      Normalisation& one = all_.emplace_back(wanted.normalisation);
      one.fields = std::move(keys);
      one.parts = {format};
      if (!lacksCentury(one.parts)) one.firstYear = 0;
    }
  }

  /// One date for each row, and for each record or request, that has the parts.
  void addDateInParts(const WantedNormalisation& wanted) {
    Normalisation one = wanted.normalisation;
    if (!lacksCentury(one.parts)) one.firstYear = 0;
    const Placed& key = wanted.key.front();
    const std::vector<Date> dates = datesOf(wanted);
    const auto isWhole = [](const Date& date) {
      return std::ranges::count(date.parts, nullptr) == 0;
    };
    const bool isAnyWhole = std::ranges::any_of(dates, isWhole);
    for (const Date& date : dates) {
      // Another record may have a field with the name of one part, and no date.
      if (!isWhole(date) && isAnyWhole && !date.owner.empty()) continue;
      if (!checkSides(wanted, date)) continue;
      const std::string whole = date.owner + key.text + date.subscripts;
      const bool isOwn = std::ranges::count(date.parts, whole, &FieldRecord::key) != 0;
      if (!isOwn && !keys_.insert(whole).second)
        finder_.fail(key, fmt::format("the key `{}` is taken", whole), "choose another");
      for (size_t at = 0; at < date.parts.size(); ++at) {
        checkPart(wanted.fields[at], *date.parts[at], one.parts[at]);
        giveForm(wanted.fields[at], *date.parts[at], one.kind);
        one.fields.push_back(date.parts[at]->key);
      }
      one.key.push_back(whole);
      dates_.emplace_back(whole, date.parts);
    }
    all_.push_back(std::move(one));
  }

  void addCodes(const WantedNormalisation& wanted) {
    Normalisation one = wanted.normalisation;
    for (const Placed& name : wanted.fields) {
      for (const FieldRecord* field : named(name)) {
        giveForm(name, *field, one.kind);
        checkCodes(wanted, *field);
        if (field->isOutput) checkOneToOne(wanted, *field);
        one.fields.push_back(field->key);
      }
    }
    all_.push_back(std::move(one));
  }

  void addDefault(const WantedNormalisation& wanted) {
    Normalisation one = wanted.normalisation;
    for (const Placed& name : wanted.fields) {
      for (const FieldRecord* field : namedForDefault(name, one.value)) {
        if (!one.value.empty() && !spellingIn(*field, one.value))
          failToFit(wanted.codes[0], *field);
        if (!defaults_.emplace(field, &name).second)
          finder_.fail(name, fmt::format("`{}` has two defaults", field->key), "keep one");
        one.fields.push_back(field->key);
      }
    }
    all_.push_back(std::move(one));
  }

  /// A date is left out as a whole.
  void checkDefaultsOfDates() {
    const auto hasDefault = [&](const FieldRecord* part) { return defaults_.contains(part); };
    for (const auto& [key, parts] : dates_) {
      const auto with = std::ranges::find_if(parts, hasDefault);
      const auto without = std::ranges::find_if_not(parts, hasDefault);
      if (with == parts.end() || without == parts.end()) continue;
      finder_.fail(*defaults_.at(*with),
                   fmt::format("`{}` has a default, and `{}`, of the same date, has none",
                               (*with)->key, (*without)->key),
                   "name the date by its key, or give each part a default");
    }
  }

 private:
  struct Date {
    std::string owner;  ///< The start of its parts' keys, as `TRAN-FILE.`; empty outside records.
    std::string subscripts;
    Fields parts;  ///< Null for each that it lacks.
  };

  bool isInRecord(const FieldRecord& field) const {
    return std::ranges::none_of(suite_.fields, [&](const auto& one) { return &one == &field; });
  }

  Fields named(const Placed& name) {
    Fields found = finder_.anywhere(name, nullptr);
    for (const FieldRecord* field : found) {
      if (field->key.find('.') != std::string::npos || !isInRecord(*field)) continue;
      finder_.fail(name, fmt::format("`{}` is a whole record, which has no mapping", field->key),
                   "name a field that has a key of its own");
      return {};
    }
    return found;
  }

  /// In a request or reply, null and a value that is left out have meanings of their own.
  Fields namedForDefault(const Placed& name, const std::string& value) {
    Fields found;
    for (const auto& [key, parts] : dates_) {
      if (standsFor(name.text, key) || standsFor(name.text, key.substr(key.rfind('.') + 1)))
        found.insert(found.end(), parts.begin(), parts.end());
    }
    if (!found.empty() && !value.empty()) {
      finder_.fail(name,
                   fmt::format("`{}` is a date in parts, which have no one `value`", name.text),
                   "leave `value` out for zeros or spaces, or give each part a default of its own");
    }
    if (found.empty()) found = named(name);
    const size_t ofRequests = std::erase_if(found, [&](const FieldRecord* field) {
      return isInRecord(*field) && field->key.find(' ') < field->key.find('.');
    });
    if (found.empty() && ofRequests != 0) {
      finder_.fail(name, fmt::format("`{}` is in a request, so it can have no default", name.text),
                   "take it out: null, and a reply without a value, have meanings of their own");
    }
    return found;
  }

  std::vector<Date> datesOf(const WantedNormalisation& wanted) {
    std::vector<Date> dates;
    for (size_t at = 0; at < wanted.fields.size(); ++at) {
      const Placed& name = wanted.fields[at];
      const Fields found = named(name);
      if (found.empty()) return {};
      for (const FieldRecord* field : found) {
        const std::string owner =
            isInRecord(*field) ? field->key.substr(0, field->key.rfind('.') + 1) : "";
        const std::string own = owner.empty() ? field->reference : field->key.substr(owner.size());
        const bool isOfEachRow =
            name.text.find('(') == std::string::npos && (!owner.empty() || name.text != field->key);
        const std::string subscripts = isOfEachRow ? own.substr(withoutSubscripts(own).size()) : "";
        auto date = std::ranges::find_if(dates, [&](const Date& one) {
          return one.owner == owner && one.subscripts == subscripts;
        });
        if (date == dates.end())
          date = dates.insert(date, Date{owner, subscripts, Fields(wanted.fields.size())});
        date->parts[at] = field;
      }
    }
    return dates;
  }

  /// A reply may have only the parts that the program goes on to read.
  bool checkSides(const WantedNormalisation& wanted, const Date& date) {
    for (const FieldSide side : {&FieldRecord::isOutput, &FieldRecord::isInput}) {
      const auto has = [&](const FieldRecord* part) { return part != nullptr && part->*side; };
      const auto with = std::ranges::find_if(date.parts, has);
      const auto without = std::ranges::find_if_not(date.parts, has);
      const bool isInput = side == &FieldRecord::isInput;
      if (with == date.parts.end() || without == date.parts.end() ||
          (isInput && !date.owner.empty() && *without != nullptr))
        continue;
      const Placed& name = wanted.fields[without - date.parts.begin()];
      finder_.fail(name,
                   fmt::format("`{}` is an {}, and has no `{}` beside it that is one too",
                               (*with)->key, isInput ? "input" : "output", name.text),
                   fmt::format("name the parts of one date, or add this part with `{}.add`",
                               isInput ? "inputs" : "outputs"));
      return false;
    }
    return std::ranges::count(date.parts, nullptr) == 0;
  }

  void giveForm(const Placed& name, const FieldRecord& field, NormalisationKind kind) {
    const auto [other, isNew] = forms_.emplace(field.key, kind);
    if (isNew) return;
    finder_.fail(name,
                 fmt::format("`{}` is already in a normalisation of kind `{}`", field.key,
                             nameOf(other->second)),
                 "keep it in one of them");
  }

  void checkPart(const Placed& name, const FieldRecord& field, const std::string& format) {
    const bool suitsNumber = field.scale == 0 && std::ranges::all_of(format, isLetter);
    if (format.size() <= capacityOf(field) && (field.kind == FieldKind::Text || suitsNumber))
      return;
    finder_.fail(name, fmt::format("{} does not fit {}", format, withPicture(field)),
                 "write the format as the field holds it");
  }

  void failToFit(const Placed& code, const FieldRecord& field) {
    finder_.fail(code, fmt::format("\"{}\" is no value of {}", code.text, withPicture(field)),
                 "write it as the COBOL field holds it");
  }

  void checkCodes(const WantedNormalisation& wanted, const FieldRecord& field) {
    std::set<std::string> seen;
    for (const Placed& code : wanted.codes) {
      const auto spelling = spellingIn(field, code.text);
      if (!spelling) failToFit(code, field);
      if (spelling && !seen.insert(*spelling).second)
        finder_.fail(code, fmt::format("the value \"{}\" is here twice", *spelling), "keep one");
    }
  }

  void checkOneToOne(const WantedNormalisation& wanted, const FieldRecord& field) {
    const Object& values = wanted.normalisation.values;
    for (size_t at = 0; at < values.size(); ++at) {
      const auto first = std::ranges::find(values, values[at].second, &Object::value_type::second);
      if (&*first == &values[at]) continue;
      finder_.fail(
          wanted.codes[at],
          fmt::format("\"{}\" and \"{}\" are both {}, so a wrong value of the output `{}` "
                      "would pass",
                      first->first, values[at].first, toJsonLine(first->second), field.key),
          "give each value its own name; only an input can have one name for several");
    }
    if (!wanted.normalisation.other) return;
    finder_.fail(
        wanted.other,
        fmt::format("with `other`, a wrong value of the output `{}` would pass", field.key),
        "list each value under `values`; only an input can have `other`");
  }

  const Suite& suite_;
  FieldFinder& finder_;
  std::vector<Normalisation>& all_;
  std::set<std::string> keys_;
  /// The kind that says how each field is written, since no field can have two.
  std::map<std::string, NormalisationKind> forms_;
  std::vector<std::pair<std::string, Fields>> dates_;
  std::map<const FieldRecord*, const Placed*> defaults_;
};

}  // namespace

bool isWholeDate(std::span<const std::string> parts) {
  std::string format = join(parts, "");
  std::erase_if(format, [](char c) { return c == '-' || c == '/' || c == '.'; });
  const auto take = [&](std::string_view part) {
    const size_t at = format.find(part);
    if (at != std::string::npos) format.replace(at, part.size(), " ");
    return at != std::string::npos;
  };
  const bool hasYear = take("CC") ? take("YY") : take("YYYY") || take("YY");
  const bool hasDay = take("DDD") || (take("MM") && take("DD"));
  return hasYear && hasDay && trim(format).empty();
}

bool lacksCentury(std::span<const std::string> parts) {
  return std::ranges::count_if(join(parts, ""), [](char c) { return c == 'C' || c == 'Y'; }) == 2;
}

void addMappings(const DecisionConfiguration& configuration, const Suite& suite,
                 FieldFinder& finder, std::vector<Normalisation>& all) {
  MappingResolver resolver(suite, finder, all);
  for (const WantedNormalisation& wanted : configuration.normalisations) {
    const NormalisationKind kind = wanted.normalisation.kind;
    if (kind == NormalisationKind::IsoDate) {
      wanted.key.empty() ? resolver.addWholeDates(wanted) : resolver.addDateInParts(wanted);
    } else if (kind == NormalisationKind::Boolean || kind == NormalisationKind::Enum) {
      resolver.addCodes(wanted);
    }
  }
  // A default may name a date by its key.
  for (const WantedNormalisation& wanted : configuration.normalisations) {
    if (wanted.normalisation.kind == NormalisationKind::Default) resolver.addDefault(wanted);
  }
  resolver.checkDefaultsOfDates();
}

std::vector<FieldRecord> fieldsOfService(const Suite& suite, std::span<const Normalisation> all) {
  std::map<std::string_view, std::string> dateOfPart;
  for (const Normalisation& one : all) {
    if (one.kind != NormalisationKind::IsoDate || one.key.empty()) continue;
    for (size_t at = 0; at < one.fields.size(); ++at)
      dateOfPart[one.fields[at]] = at % one.parts.size() == 0 ? one.key[at / one.parts.size()] : "";
  }
  std::vector<FieldRecord> fields;
  for (FieldRecord field : suite.fields) {
    if (const auto date = dateOfPart.find(field.key); date != dateOfPart.end())
      field.key = field.reference = date->second;
    if (!field.key.empty()) fields.push_back(std::move(field));
  }
  return fields;
}

}  // namespace cobeq::formats
