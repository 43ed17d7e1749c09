#include "cobeq/formats/normalisations.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/formats/origin.hpp"
#include "normalisations/mappings.hpp"

namespace cobeq::formats {
namespace {

using Kind = NormalisationKind;

/// Whether no request can have both paths: one holds the other, or they disagree on a list.
bool collide(const std::string& first, const std::string& second) {
  const auto a = stepsOf(first).value_or(std::vector<PathStep>{first});
  const auto b = stepsOf(second).value_or(std::vector<PathStep>{second});
  const auto [inA, inB] = std::ranges::mismatch(a, b);
  return inA == a.end() || inB == b.end() || inA->index() != inB->index();
}

/// With the row of `field` in each `[]`. Nothing unless it has a subscript for each.
std::optional<std::string> pathOfRow(std::string path, const FieldRecord& field) {
  const std::string_view reference = field.reference;
  for (const std::string& word :
       splitWords(reference.substr(withoutSubscripts(reference).size()), "(, )")) {
    const auto row = parseInteger<uint32_t>(word);
    const size_t at = path.find("[]");
    if (!row || at == std::string::npos) return std::nullopt;
    path.insert(at + 1, std::to_string(*row - 1));
  }
  return stepsOf(path) ? std::optional(std::move(path)) : std::nullopt;
}

class Resolver : public FieldFinder {
 public:
  Resolver(const DecisionConfiguration& configuration, const Suite& suite)
      : FieldFinder(configuration, suite), configuration_(configuration), suite_(suite) {
    for (const FieldRecord& field : suite.recordFields) {
      const std::string owner = field.key.substr(0, field.key.find('.'));
      const bool isFile = owner.find(' ') == std::string::npos;
      if (field.isOutput && isFile && std::ranges::count(files_, owner) == 0)
        files_.push_back(owner);
    }
  }

  std::vector<Normalisation> normalisations() {
    std::vector<Normalisation> all;
    for (const WantedNormalisation& wanted : configuration_.normalisations) {
      if (wanted.normalisation.kind == Kind::Date) {
        addDates(wanted, all);
      } else if (!isMapping(wanted.normalisation.kind)) {
        all.push_back(resolve(wanted));
      }
    }
    if (std::ranges::count(all, Kind::TrailingSpaces, &Normalisation::kind) == 0) {
      all.insert(all.begin(), Normalisation());
    }
    addMappings(configuration_, suite_, *this, all);
    ofService_ = fieldsOfService(suite_, all);
    return all;
  }

  /// After `normalisations`, which may join several keys into one.
  KeyPaths paths(const std::vector<WantedPath>& wanted, FieldSide side) {
    const bool isRequest = side == &FieldRecord::isInput;
    KeyPaths all;
    for (const WantedPath& one : wanted) {
      for (auto& [key, own] : pathsOf(one, side)) {
        for (const auto& [other, path] : all) {
          if (other == key) fail(one.key, fmt::format("`{}` has two paths", key), "keep one");
          if (isRequest && collide(path, own)) failToShare(one.path, other);
        }
        all.emplace_back(std::move(key), std::move(own));
      }
    }
    for (const FieldRecord& field : ofService_) {
      if (!isRequest || !field.isInput ||
          std::ranges::count(all, field.key, &KeyPaths::value_type::first) != 0)
        continue;
      for (const WantedPath& one : wanted) {
        if (one.path.text.substr(0, one.path.text.find_first_of(".[")) == field.key)
          failToShare(one.path, field.key);
      }
    }
    return all;
  }

 private:
  void failToShare(const Placed& path, const std::string& other) {
    fail(path, fmt::format("this place in the request is taken by `{}`", other),
         "give each input a place of its own");
  }

  Fields outputsNamed(const Placed& name) { return anywhere(name, &FieldRecord::isOutput); }

  /// One for each key that it names.
  KeyPaths pathsOf(const WantedPath& wanted, FieldSide side) {
    const auto& [name, path] = wanted;
    const bool isRequest = side == &FieldRecord::isInput;
    using Keys = std::vector<std::string>;
    Keys known = isRequest ? Keys{"$clock", "$files", "$tables", "$replies", "$before"}
                           : Keys{"$written", "$files",      "$tables", "$calls",
                                  "$display", "$returnCode", "$abend"};
    const bool isOfRows = path.text.find("[]") != std::string::npos;
    if (!isOfRows && std::ranges::count(known, name.text) != 0) return {{name.text, path.text}};
    const Fields found = among(ofService_, name.text, side);
    if (found.empty() && !among(suite_.fields, name.text, side).empty()) {
      fail(name, fmt::format("`{}` is a part of a date", name.text), "give the path to its `key`");
    } else if (found.empty()) {
      std::ranges::copy(keysOf(side), std::back_inserter(known));
      failToFind(name, isRequest ? "input" : "output", known);
    } else if (!isOfRows && found.size() == 1) {
      return {{found.front()->key, path.text}};
    }
    KeyPaths rows;
    for (const FieldRecord* field : found) {
      if (auto own = isOfRows ? pathOfRow(path.text, *field) : std::nullopt) {
        rows.emplace_back(field->key, std::move(*own));
      } else if (isOfRows) {
        fail(path, fmt::format("this path does not fit the rows of `{}`", field->key),
             "write one [] for each subscript");
      } else {
        fail(name, fmt::format("`{}` stands for {} keys", name.text, found.size()),
             fmt::format("write [] for the row, or give each its own path, starting with \"{}\"",
                         found.front()->key));
      }
    }
    return rows;
  }

  /// The name of what is no single field, if this kind can take it; else empty.
  std::string wholeNamed(const std::string& name, Kind kind) const {
    const bool takesLists = kind == Kind::Mask || kind == Kind::Unordered;
    const bool takesLines = takesLists || kind == Kind::TrailingSpaces;
    if ((name == everyField && (kind == Kind::TrailingSpaces || kind == Kind::FinalState)) ||
        (name == "$display" && takesLines) || (name == "$calls" && takesLists) ||
        ((name == "$returnCode" || name == "$tables") && kind == Kind::Mask)) {
      return name;
    }
    const auto file = std::ranges::find(files_, upperCase(name));
    return file != files_.end() && (takesLists || kind == Kind::FinalState) ? *file : "";
  }

  Normalisation resolve(const WantedNormalisation& wanted) {
    Normalisation one = wanted.normalisation;
    Fields fields;
    for (const Placed& name : wanted.fields) {
      if (std::string whole = wholeNamed(name.text, one.kind); !whole.empty()) {
        one.fields.push_back(std::move(whole));
      } else if (one.kind == Kind::FinalState) {
        failToFind(name, "written file", files_);
      } else {
        for (const FieldRecord* field : outputsNamed(name)) {
          checkKind(name, *field, one.kind);
          if (std::ranges::count(fields, field) != 0) continue;
          fields.push_back(field);
          one.fields.push_back(field->key);
        }
      }
    }
    if (one.kind == Kind::Unordered && fields.empty()) addListKey(wanted, one);
    if (one.kind == Kind::Unordered && !fields.empty()) addRows(wanted, fields, one);
    return one;
  }

  void checkKind(const Placed& name, const FieldRecord& field, Kind kind) {
    const bool isNumber = field.kind == FieldKind::Number;
    if (isNumber ? kind == Kind::TrailingSpaces || kind == Kind::NullIsBlank
                 : kind == Kind::Tolerance) {
      fail(name,
           fmt::format("`{}` is {}, which `{}` does not apply to", field.key,
                       isNumber ? "a number" : "text", nameOf(kind)),
           "take it out of `fields`");
    }
  }

  void addListKey(const WantedNormalisation& wanted, Normalisation& one) {
    std::vector<std::string> members;
    if (std::ranges::count(one.fields, "$calls") != 0) members.emplace_back("call");
    for (const FieldRecord& field : suite_.recordFields) {
      const size_t point = field.key.find('.');
      const std::string owner = field.key.substr(0, point);
      const std::string list = owner.find(' ') == std::string::npos ? owner : "$calls";
      if (field.isOutput && point != std::string::npos && std::ranges::count(one.fields, list) != 0)
        members.push_back(field.key.substr(point + 1, field.key.find('.', point + 1) - point - 1));
    }
    for (const Placed& name : wanted.key) {
      const auto found = std::ranges::find(members, squeezed(name.text), squeezed);
      if (found == members.end()) {
        failToFind(name, "member of this collection", members);
      } else {
        one.key.push_back(*found);
      }
    }
    if (wanted.key.empty() && !members.empty()) failForKey(wanted, members.front());
  }

  void failForKey(const WantedNormalisation& wanted, std::string_view example) {
    fail(wanted.place, "an unordered collection needs the `key` that tells its entries apart",
         fmt::format("add a line such as key = [\"{}\"]", example));
  }

  void addRows(const WantedNormalisation& wanted, const Fields& fields, Normalisation& one) {
    std::vector<std::string> subscripts;
    for (const FieldRecord* field : fields) {
      const std::string subscript =
          field->reference.substr(withoutSubscripts(field->reference).size());
      const auto row = std::ranges::find(subscripts, subscript) - subscripts.begin();
      if (static_cast<size_t>(row) == subscripts.size()) subscripts.push_back(subscript);
      one.rows.resize(subscripts.size());
      one.rows[row].push_back(field->key);
    }
    const auto isOutsideRecords = [&](const FieldRecord* field) {
      return std::ranges::count(suite_.fields, *field) != 0;
    };
    const auto isWhole = [&](const auto& row) { return row.size() == one.rows.front().size(); };
    if (one.rows.size() < 2 || fields.size() != one.fields.size() ||
        !std::ranges::all_of(one.rows, isWhole) || !std::ranges::all_of(fields, isOutsideRecords)) {
      fail(wanted.place, "these fields are not the columns of one table among the outputs",
           "name files, `$calls` or `$display`, or else all the items under one OCCURS");
      return;
    }
    for (const Placed& name : wanted.key) {
      const Fields column = outputsNamed(name);
      if (column.empty()) continue;
      one.key.push_back(column.front()->key);
      if (std::ranges::count(one.rows.front(), one.key.back()) == 0) {
        fail(name, fmt::format("`{}` is not among `fields`", name.text), "add it there");
      }
    }
    if (wanted.key.empty()) failForKey(wanted, withoutSubscripts(fields.front()->reference));
  }

  /// One normalisation for each format.
  void addDates(const WantedNormalisation& wanted, std::vector<Normalisation>& all) {
    std::map<std::string, std::vector<std::string>> keysByFormat;
    for (const Placed& name : wanted.fields) {
      for (const FieldRecord* field : outputsNamed(name)) {
        const std::string& format = wanted.normalisation.format;
        keysByFormat[format.empty() ? dateFormatOf(name, *field) : format].push_back(field->key);
      }
    }
    for (const auto& [format, keys] : keysByFormat) {
      all.push_back({Kind::Date, keys, format, {}, {}, {}, wanted.normalisation.reason});
    }
  }

  const DecisionConfiguration& configuration_;
  const Suite& suite_;
  std::vector<std::string> files_;  ///< The files and tables that are written.
  std::vector<FieldRecord> ofService_;
};

std::pair<std::vector<Normalisation>, ServicePaths> normalisationsOf(
    const DecisionConfiguration& configuration, const Suite& suite) {
  Resolver resolver(configuration, suite);
  std::pair resolved{
      resolver.normalisations(),
      ServicePaths{resolver.paths(configuration.requestPaths, &FieldRecord::isInput),
                   resolver.paths(configuration.responsePaths, &FieldRecord::isOutput)}};
  resolver.throwAnyErrors();
  return resolved;
}

}  // namespace

void recordNormalisations(const DecisionConfiguration& configuration, Suite& suite) {
  std::tie(suite.normalisations, suite.paths) = normalisationsOf(configuration, suite);
}

std::optional<Diagnostic> checkNormalisations(const Suite& suite,
                                              const std::filesystem::path& suiteFile) {
  if (suite.origin.configuration.empty()) {
    const Suite usual;
    const bool isUsual = suite.normalisations == usual.normalisations && suite.paths == usual.paths;
    if (isUsual || suite.origin.searchHash.empty()) return std::nullopt;
    return Diagnostic{Severity::Warning,
                      {suiteFile.string()},
                      "the normalisations or paths of this suite were edited by hand, so no run of "
                      "it counts in a report",
                      "put them in cobeq.toml, and write the suite again with `cobeq generate`"};
  }
  const std::filesystem::path path = resolvedPath(suite.origin.configuration, suiteFile);
  if (std::error_code ignored; !std::filesystem::exists(path, ignored)) return std::nullopt;
  Position position{path.string()};
  std::string fault = "the normalisations or paths here are not those of " + suiteFile.string();
  try {
    DecisionConfiguration wanted;
    for (DecisionConfiguration& one : readConfiguration(path).decisions) {
      if (one.name.text == suite.decision) wanted = std::move(one);
    }
    if (normalisationsOf(wanted, suite) == std::pair(suite.normalisations, suite.paths))
      return std::nullopt;
  } catch (const InputError& error) {
    position = error.diagnostics().front().position;
    fault = error.diagnostics().front().message;
  }
  return Diagnostic{Severity::Warning, position,
                    fault + ", so no run of that suite counts in a report",
                    "write the suite again with `cobeq generate`, or restore the file"};
}

std::vector<std::string> warningsOfTolerances(const Suite& suite) {
  std::vector<std::string> warnings;
  for (const Normalisation& one : suite.normalisations) {
    const auto within = Decimal::parse(one.within);
    if (one.kind != Kind::Tolerance || !within) continue;
    std::map<std::string, std::vector<std::string>> keysByUnit;
    for (const auto* fields : {&suite.fields, &suite.recordFields}) {
      for (const FieldRecord& field : *fields) {
        const Decimal unit{1, field.scale};
        if (*within >= unit && std::ranges::count(one.fields, field.key) != 0)
          keysByUnit[unit.toString()].push_back(field.key);
      }
    }
    for (const auto& [unit, keys] : keysByUnit) {
      warnings.push_back(fmt::format(
          "the tolerance of {} hides an error of {} in {}, which is what a wrong rounding makes",
          one.within, unit, join(keys, ", ")));
    }
  }
  return warnings;
}

}  // namespace cobeq::formats
