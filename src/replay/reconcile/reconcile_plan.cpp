#include "reconcile/reconcile_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "records/streams.hpp"

namespace cobeq::replay {
namespace {

using Form = Sighting::Form;
using formats::FieldKind;

/// The names that `--map` ties to `name`, either way.
std::vector<std::string> partnersOf(const NameMap& names, const std::string& name) {
  std::vector<std::string> partners;
  for (const auto& [one, other] : names) {
    if (plainHeading(one) == plainHeading(name)) partners.push_back(other);
    if (plainHeading(other) == plainHeading(name)) partners.push_back(one);
  }
  return partners;
}

class ReconcilePlanner {
 public:
  ReconcilePlanner(const ReconcileJob& job, ReconcilePlan& plan)
      : job_(job), plan_(plan), columns_(plan.columns) {}

  void find() {
    if (job_.model != nullptr) outputs_ = outputColumnsOf(*job_.model);
    addLegacyColumns();
    const size_t ofLegacy = columns_.size();
    addOtherColumns();
    matchNewFile();
    for (const std::string& name : job_.keys) plan_.keys.push_back(columnNamed(name, "--key"));
    chooseKinds();
    if (job_.model != nullptr) takeNormalisations(job_.model->suite);
    chooseKept(ofLegacy);
    if (job_.inputs) addInputColumns();
    findSecrecy();
    chooseCarried();
    chooseTotals();
    describe();
  }

 private:
  std::vector<std::string> likelyHeadings() const {
    std::vector<std::string> names = job_.keys;
    for (const auto& [one, other] : job_.handling.names) names.insert(names.end(), {one, other});
    for (const Columns* list : {&outputs_, &std::as_const(columns_)}) {
      for (const Column& column : *list) names.push_back(column.name);
    }
    return names;
  }

  /// The columns of a file with a layout start with that layout's fields.
  const View* viewOf(size_t column) const {
    const std::optional<RecordLayout>& layout = job_.legacy.layout;
    return layout && plan_.legacy.isLaidOut() ? layout->viewOf(column) : nullptr;
  }

  /// A field that is an output of the decision goes by its key, as its normalisations do.
  void addLegacyColumns() {
    legacy_ = sightingsIn(plan_.legacy, likelyHeadings());
    const ColumnIndex outputs(outputs_);
    std::set<std::string> taken;
    for (const Sighting& seen : legacy_) {
      std::vector<std::string> names = partnersOf(job_.handling.names, seen.name);
      names.push_back(seen.name);
      Column column{.name = seen.name};
      for (const std::string& name : names) {
        if (const auto output = outputs.find(name)) column = outputs_[*output];
      }
      if (viewOf(columns_.size()) != nullptr && taken.contains(plainHeading(column.name)))
        column = {.name = seen.name};
      column.mapped = std::move(names);
      column.dateFormat.clear();
      if (!taken.insert(plainHeading(column.name)).second) {
        throw InputError({shownPath(job_.legacy.path)},
                         fmt::format("two of its fields stand for {}", column.name),
                         "rename one of them");
      }
      columns_.push_back(std::move(column));
    }
  }

  /// The watermark and the date may be in one file alone.
  void addOtherColumns() {
    if (legacy_.empty()) {
      for (const std::string& name : job_.keys)
        columns_.push_back({.name = name, .mapped = partnersOf(job_.handling.names, name)});
    }
    if (!job_.watermark.empty()) {
      const auto [field, value] = fieldAndRest(job_.watermark);
      plan_.watermark.emplace(value);
      const size_t at = ColumnIndex(columns_).find(field).value_or(columns_.size());
      if (at == columns_.size()) columns_.push_back({field});
      plan_.stampColumn = columns_[at].name;
    }
    if (!job_.handling.dateField.empty())
      columnNamed(fieldAndRest(job_.handling.dateField).first, "--date");
    plan_.dates.emplace(job_.handling, columns_);
  }

  void matchNewFile() {
    const std::vector<Sighting> seen = sightingsIn(plan_.actual, likelyHeadings());
    std::vector<std::string> names = mapped(seen, &Sighting::name);
    for (const std::optional<size_t>& at :
         ColumnIndex(columns_).match(names, {shownPath(job_.actual.path)})) {
      actual_.push_back(at ? seen[*at] : Sighting());
    }
    for (const Sighting& one : actual_) std::erase(names, one.name);
    isNewEmpty_ = seen.empty();
    onlyInNew_ = std::move(names);
    legacy_.resize(columns_.size());
    for (size_t at = 0; at < columns_.size(); ++at) {
      if (columns_[at].name != plan_.stampColumn || !legacy_[at].name.empty() ||
          !actual_[at].name.empty())
        continue;
      throw InputError({},
                       fmt::format("--watermark: neither file has a field {}", plan_.stampColumn));
    }
  }

  size_t columnNamed(const std::string& name, std::string_view option) const {
    if (const auto found = ColumnIndex(columns_).find(name)) return *found;
    const std::vector<std::string> known = mapped(columns_, &Column::name);
    const auto near = nearestName(name, known);
    throw InputError({shownPath(job_.legacy.path)},
                     fmt::format("{} {}: it has no such field", option, name),
                     near ? fmt::format("did you mean {}?", *near) : "it has " + firstFewOf(known));
  }

  void chooseKinds() {
    for (size_t at = 0; at < columns_.size(); ++at) {
      if (std::ranges::count(outputs_, columns_[at].name, &Column::name) > 0) continue;
      const Sighting& declared = legacy_[at].isDeclared ? legacy_[at] : actual_[at];
      const bool isNumber = declared.isDeclared
                                ? declared.form == Form::Number
                                : std::max(legacy_[at].form, actual_[at].form) == Form::Number;
      columns_[at].kind = isNumber ? FieldKind::Number : FieldKind::Text;
    }
    for (const std::string& name : job_.numbers)
      columns_[columnNamed(name, "--number")].kind = FieldKind::Number;
    for (const std::string& name : job_.sums)
      columns_[columnNamed(name, "--sum")].kind = FieldKind::Number;
    for (const Column& column : columns_) plan_.kinds[column.name] = column.kind;
  }

  Scrutiny scrutinyOf(size_t column) const {
    using Kind = formats::NormalisationKind;
    Scrutiny scrutiny = Scrutiny::Exact;
    for (const formats::Normalisation& one : plan_.normalisations) {
      if (one.kind == Kind::TrailingSpaces || one.kind == Kind::NullIsBlank ||
          std::ranges::count(one.fields, columns_[column].name) == 0)
        continue;
      scrutiny = std::min(scrutiny, one.kind == Kind::Mask ? Scrutiny::Waived : Scrutiny::Loose);
    }
    return scrutiny;
  }

  bool isNeeded(size_t column, std::span<const Scrutiny> earlier) {
    const std::optional<RecordLayout>& layout = job_.legacy.layout;
    const View* view = viewOf(column);
    if (!layout || view == nullptr) return true;
    const bool isThere =
        !actual_[column].name.empty() && (plan_.actual.isLaidOut() || !view->isSpare);
    const ViewChoice choice = choiceOfView(*layout, column, earlier, isThere);
    const std::string& name = columns_[column].name;
    if (!choice.isCompared) ignored_.push_back(name + ", which redefines");
    for (const size_t at : choice.under) plan_.fieldsUnder[name].insert(columns_[at].name);
    return choice.isCompared;
  }

  void findTypes(std::span<const Scrutiny> scrutinies) {
    const std::optional<RecordLayout>& legacy = job_.legacy.layout;
    const std::optional<RecordLayout>& actual = job_.actual.layout;
    if (!legacy || !actual || !plan_.legacy.isLaidOut() || !plan_.actual.isLaidOut() ||
        legacy->views.empty())
      return;
    std::map<std::string_view, size_t> places;
    for (const analysis::Field& field : actual->fields)
      places.emplace(field.key, &field - actual->fields.data());
    std::map<std::string, RecordTypes::Shared> shared;
    for (const size_t at : plan_.kept) {
      const auto place = places.find(actual_[at].name);
      if (at < scrutinies.size() && place != places.end() && isInView(*legacy, at))
        shared[columns_[at].name] = {at, place->second, scrutinies[at] == Scrutiny::Exact};
    }
    plan_.types.emplace(plan_.legacy, plan_.actual, std::move(shared));
  }

  void chooseKept(size_t ofLegacy) {
    std::set<size_t> skipped(plan_.keys.begin(), plan_.keys.end());
    for (const std::string& name : job_.ignored) {
      const size_t at = columnNamed(name, "--ignore");
      if (skipped.insert(at).second) ignored_.push_back(columns_[at].name);
    }
    plan_.kept = plan_.keys;
    std::vector<Scrutiny> scrutinies;
    for (size_t at = 0; at < ofLegacy; ++at) {
      const bool isKept = !skipped.contains(at) && isNeeded(at, scrutinies);
      if (isKept) plan_.kept.push_back(at);
      const bool isKey = std::ranges::count(plan_.keys, at) > 0;
      const Scrutiny unkept = skipped.contains(at) ? Scrutiny::Waived : Scrutiny::None;
      scrutinies.push_back(isKey ? Scrutiny::Exact : isKept ? scrutinyOf(at) : unkept);
    }
    findTypes(scrutinies);
    std::vector<std::string> lacking;
    for (const size_t at : plan_.kept) {
      if (actual_[at].name.empty() && !isNewEmpty_) lacking.push_back(columns_[at].name);
    }
    if (lacking.empty()) return;
    throw InputError(
        {shownPath(job_.actual.path)}, "it has no field for " + firstFewOf(lacking),
        fmt::format("name each with --map NAME={0}, or leave it out with --ignore {0}{1}",
                    lacking.front(),
                    onlyInNew_.empty() ? "" : "; the file has " + firstFewOf(onlyInNew_)));
  }

  void addInputColumns() {
    Columns& inputs = plan_.inputColumns = inputColumnsOf(*job_.model);
    for (Column& input : inputs) input.mapped = partnersOf(job_.handling.names, input.name);
    for (const size_t key : plan_.keys) {
      const auto input = ColumnIndex(inputs).find(columns_[key].name);
      if (!input) {
        inputs.push_back(columns_[key]);
        continue;
      }
      // One column serves as both, so it takes the input's name.
      plan_.kinds[inputs[*input].name] = columns_[key].kind;
      columns_[key].mapped.push_back(std::exchange(columns_[key].name, inputs[*input].name));
    }
  }

  void findSecrecy() {
    Columns others = job_.model != nullptr ? inputColumnsOf(*job_.model) : Columns();
    for (const std::string& name : onlyInNew_) others.push_back({name});
    const std::array<Columns*, 4> lists{&columns_, &plan_.inputColumns, &outputs_, &others};
    const std::array<const RecordedFile*, 3> files{&job_.legacy, &job_.actual,
                                                   job_.inputs ? &*job_.inputs : nullptr};
    plan_.secrecy = secrecyOf(job_.model, job_.handling, lists, files);
  }

  /// A sensitive field is read even if it is not compared, so that its copies are known.
  void chooseCarried() {
    for (const std::string& name : onlyInNew_) {
      if (plan_.secrecy.covers(name)) columns_.push_back({.name = name, .isSensitive = true});
    }
    for (size_t at = 0; at < columns_.size(); ++at) {
      const bool isDate = plan_.dates && plan_.dates->watches(columns_[at].name);
      if ((columns_[at].isSensitive || isDate) && std::ranges::count(plan_.kept, at) == 0)
        plan_.carried.push_back(at);
    }
  }

  size_t placeInKept(const std::string& name, std::string_view option) const {
    const size_t column = columnNamed(name, option);
    const size_t place = std::ranges::find(plan_.kept, column) - plan_.kept.begin();
    if (place < plan_.kept.size() && !columns_[column].isSensitive) return place;
    throw InputError({},
                     fmt::format("{} {}: the field is {}", option, name,
                                 columns_[column].isSensitive ? "sensitive" : "not compared"),
                     "choose another");
  }

  void chooseTotals() {
    std::set<size_t> sums;
    for (const std::string& name : job_.sums) sums.insert(placeInKept(name, "--sum"));
    for (size_t place = plan_.keys.size(); place < plan_.kept.size(); ++place) {
      const size_t at = plan_.kept[place];
      if (columns_[at].kind == FieldKind::Number && !columns_[at].isSensitive &&
          (legacy_[at].hasDecimals || actual_[at].hasDecimals))
        sums.insert(place);
    }
    plan_.sums.assign(sums.begin(), sums.end());
    for (const std::string& name : job_.groupedBy)
      plan_.groupedBy.push_back(placeInKept(name, "--by"));
  }

  /// A field of a written record is `FILE.FIELD` to the suite.
  void takeNormalisations(const formats::Suite& suite) {
    plan_.normalisations.clear();
    const ColumnIndex index(columns_);
    for (formats::Normalisation one : suite.normalisations) {
      if (one.kind == formats::NormalisationKind::Unordered ||
          one.kind == formats::NormalisationKind::FinalState || formats::isMapping(one.kind))
        continue;
      for (std::string& field : one.fields) {
        const auto column = index.find(field.substr(field.rfind('.') + 1));
        if (field != formats::everyField) field = column ? columns_[*column].name : "";
      }
      std::erase(one.fields, "");
      if (!one.fields.empty()) plan_.normalisations.push_back(std::move(one));
    }
  }

  void describe() {
    std::vector<std::string> keys;
    std::vector<std::string> numbers;
    std::vector<std::string> texts;
    for (const size_t at : plan_.kept) {
      const bool isNumber = columns_[at].kind == FieldKind::Number;
      (keys.size() < plan_.keys.size() ? keys
       : isNumber                      ? numbers
                                       : texts)
          .push_back(columns_[at].name);
    }
    formats::NamedTexts& facts = plan_.facts;
    facts.emplace_back("Grain", "one record for each " + join(keys, " and "));
    if (!numbers.empty()) facts.emplace_back("Compared as numbers", join(numbers, ", "));
    if (!texts.empty()) facts.emplace_back("Compared as text", join(texts, ", "));
    if (numbers.empty() && texts.empty()) plan_.notes.emplace_back("only the keys were compared");
    for (const std::string& name : onlyInNew_) ignored_.push_back(name + " (only in the new file)");
    if (plan_.legacy.isLaidOut() && job_.legacy.layout)
      std::ranges::copy(job_.legacy.layout->omissions, std::back_inserter(ignored_));
    if (!ignored_.empty()) facts.emplace_back("Not compared", join(ignored_, "; "));
    std::vector<std::string> leeways;
    for (const formats::Normalisation& one : plan_.normalisations) {
      leeways.push_back(fmt::format(
          "{}: {}{}",
          one.fields.front() == formats::everyField ? "all fields" : join(one.fields, ", "),
          meaningOf(one), one.reason.empty() ? "" : " (" + one.reason + ")"));
    }
    facts.emplace_back("Normalisations", leeways.empty() ? "none" : join(leeways, "; "));
    if (plan_.watermark)
      facts.emplace_back("Left out",
                         fmt::format("keys with a {} after {} in either file", plan_.stampColumn,
                                     fieldAndRest(job_.watermark).second));
  }

  const ReconcileJob& job_;
  ReconcilePlan& plan_;
  Columns& columns_;
  Columns outputs_;
  std::vector<Sighting> legacy_;  ///< For each column, as is `actual_`.
  std::vector<Sighting> actual_;
  std::vector<std::string> onlyInNew_;
  std::vector<std::string> ignored_;
  bool isNewEmpty_ = false;
};

}  // namespace

ReconcilePlan::ReconcilePlan(const ReconcileJob& job)
    : legacy(readingOf(job.legacy)), actual(readingOf(job.actual)) {
  legacy.isOnlyCompared = actual.isOnlyCompared = true;
  ReconcilePlanner(job, *this).find();
}

}  // namespace cobeq::replay
