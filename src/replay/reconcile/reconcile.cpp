// The second half of a reconciliation: all the records of each key, against each other.
#include "cobeq/replay/reconcile.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reconcile/intake.hpp"
#include "reconcile/totals.hpp"
#include "records/traffic.hpp"

namespace cobeq::replay {
namespace {

using formats::GroupKind;
using formats::Object;

/// Of a key, in the order of the summary.
enum class KeyFate : uint8_t { Same, Different, Decided, Missing, Extra, Excluded, LeftOut };
constexpr std::array<const char*, 7> keyFateNames{"same",  "different", "decided", "missing",
                                                  "extra", "excluded",  "leftOut"};

uint64_t bytesToSpill(const ReconcileJob& job) {
  uint64_t bytes = 0;
  for (const RecordedFile* file : {&job.legacy, &job.actual, job.inputs ? &*job.inputs : nullptr}) {
    std::error_code unknown;
    const uint64_t size = file != nullptr ? std::filesystem::file_size(file->path, unknown) : 0;
    bytes += unknown ? uint64_t{1} << 32 : size;
  }
  return bytes;
}

std::span<Spilled> recordsOfSide(std::span<Spilled> all, Side side) {
  return {std::ranges::lower_bound(all, side, {}, &Spilled::side),
          std::ranges::upper_bound(all, side, {}, &Spilled::side)};
}

class Reconciliation {
 public:
  explicit Reconciliation(const ReconcileJob& job)
      : job_(job), plan_(job), groups_(job.handling, plan_.secrecy, plan_.kinds), totals_(plan_) {}

  formats::ParallelRun run() {
    Spill spill(bytesToSpill(job_));
    const auto legacy = openRecords(plan_.legacy, plan_.columns);
    const auto actual = openRecords(plan_.actual, plan_.columns);
    run_.facts = {{"Legacy", legacy->description}, {"New system", actual->description}};
    if (job_.inputs) openInputs(*job_.inputs);
    bad_ += takeIn(*legacy, Side::Legacy, job_.handling, plan_, spill, groups_);
    bad_ += takeIn(*actual, Side::New, job_.handling, plan_, spill, groups_);
    if (inputs_) bad_ += takeIn(*inputs_, Side::Inputs, job_.handling, plan_, spill, groups_);
    spill.forEachKey([&](std::span<Spilled> records) { match(records); });
    groups_.finish();
    return findings();
  }

 private:
  void openInputs(const RecordedFile& file) {
    Reading reading = readingOf(file);
    reading.refusesInvalidNumbers = !job_.handling.allowsInvalid;
    inputs_ = openRecords(reading, plan_.inputColumns);
    run_.notes = checkInputs(*inputs_, plan_.inputColumns, *job_.model, job_.handling);
    for (const size_t key : plan_.keys) {
      const std::string& name = plan_.columns[key].name;
      const size_t at =
          std::ranges::find(plan_.inputColumns, name, &Column::name) - plan_.inputColumns.begin();
      if (!inputs_->headings || !(*inputs_->headings)[at].empty()) continue;
      throw InputError({inputs_->name}, "it has no field for the key " + name,
                       fmt::format("name it with --map NAME={}; the file has {}", name,
                                   firstFewOf(inputs_->unused)));
    }
    run_.facts.emplace_back("Inputs", inputs_->description);
    oracle_.emplace(*job_.model);
    for (const Column& output : outputColumnsOf(*job_.model)) outputs_.insert(output.name);
  }

  Object valuesOf(const Spilled& record, bool withCarried = false) const {
    Object values;
    values.reserve(plan_.kept.size());
    std::string_view key = record.key;
    std::string_view rest = record.values;
    for (const size_t at : plan_.kept)
      values.emplace_back(plan_.columns[at].name, unpack(key.empty() ? rest : key));
    if (!withCarried) return values;
    for (const size_t at : plan_.carried) values.emplace_back(plan_.columns[at].name, unpack(rest));
    return values;
  }

  /// Those of every file, since a copy may be in another file than its original.
  Secrets secretsOf(std::span<const Spilled> records) const {
    Secrets secrets;
    if (plan_.secrecy.isEmpty()) return secrets;
    for (const Spilled& record : records) {
      if (record.side != Side::Inputs) {
        plan_.secrecy.collect(valuesOf(record, true), secrets);
        continue;
      }
      for (std::string_view packed = record.values; !packed.empty();)
        plan_.secrecy.collect(std::get<Object>(unpack(packed).data), secrets);
    }
    return secrets;
  }

  /// Nothing unless the key has one input, which the decision takes.
  std::optional<Prediction> predictionOf(std::span<const Spilled> inputs) {
    if (!oracle_) return std::nullopt;
    if (inputs.size() != 1) {
      ++withoutInput_;
      return std::nullopt;
    }
    std::string_view packed = inputs.front().values;
    Record record{.number = inputs.front().number, .values = std::get<Object>(unpack(packed).data)};
    if (!job_.handling.allowsMissing) record.others = std::get<Object>(unpack(packed).data);
    auto predicted = oracle_->predict(record);
    if (auto* prediction = std::get_if<Prediction>(&predicted)) return std::move(*prediction);
    groups_.addBadRecord(*inputs_, record, std::get<Fault>(predicted));
    ++bad_;
    return std::nullopt;
  }

  void note(std::vector<Discrepancy> found, const Spilled& record,
            const std::optional<Prediction>& prediction) {
    if (found.empty()) return;
    Object given;
    // Sensitive fields go with the key, so that the example shows that they are hidden.
    for (auto& member : valuesOf(record)) {
      if (given.size() < plan_.keys.size() || plan_.secrecy.covers(member.first))
        given.push_back(std::move(member));
    }
    if (prediction && oracle_) {
      oracle_->blame(*prediction, found);
      for (const auto& member : prediction->given) {
        if (formats::find(given, member.first) == nullptr) given.push_back(member);
      }
    }
    for (const Discrepancy& one : found) groups_.add(one, record.number, given, secrets_);
  }

  /// Where its values end, and its bytes start if those are kept.
  size_t endOfValues(const Spilled& record) const {
    const auto& layout = (record.side == Side::Legacy ? job_.legacy : job_.actual).layout;
    return record.values.size() - (plan_.types && layout ? layout->size : 0);
  }

  /// A difference in bytes that several fields name is told once.
  std::vector<formats::Difference> compare(const Object& expect, const Object& answer,
                                           const Spilled& legacy, const Spilled& actual) const {
    std::vector<formats::Difference> all =
        target::compareStrictly(expect, answer, plan_.kinds, {}, plan_.normalisations);
    if (plan_.types && !all.empty()) {
      plan_.types->dropMisreadings(all, expect, legacy.values.substr(endOfValues(legacy)),
                                   actual.values.substr(endOfValues(actual)));
    }
    if (plan_.fieldsUnder.empty()) return all;
    std::set<std::string> differing;
    for (const formats::Difference& one : all) differing.insert(one.key);
    std::erase_if(all, [&](const formats::Difference& one) {
      const auto under = plan_.fieldsUnder.find(one.key);
      return under != plan_.fieldsUnder.end() &&
             std::ranges::any_of(under->second,
                                 [&](const std::string& name) { return differing.contains(name); });
    });
    return all;
  }

  /// The worst fate of the key's pairs of records.
  KeyFate comparePairs(std::span<Spilled> legacy, std::span<Spilled> actual,
                       std::span<const Spilled> inputs) {
    const bool isAmended = oracle_ && job_.model->amended != nullptr;
    for (const auto side : {legacy, actual}) {
      if (legacy.size() > 1 && actual.size() > 1)
        std::ranges::stable_sort(side, {}, &Spilled::values);
    }
    KeyFate fate = KeyFate::Same;
    for (size_t at = 0; at < std::min(legacy.size(), actual.size()); ++at) {
      if (!isAmended && legacy[at].values.substr(0, endOfValues(legacy[at])) ==
                            actual[at].values.substr(0, endOfValues(actual[at])))
        continue;
      const Object authority = valuesOf(legacy[at]);
      const Object answer = valuesOf(actual[at]);
      const auto differencesFrom = [&](const Object& expect) {
        return compare(expect, answer, legacy[at], actual[at]);
      };
      if (!isAmended && differencesFrom(authority).empty()) continue;
      const std::optional<Prediction> prediction = predictionOf(inputs);
      std::vector<Discrepancy> found = discrepanciesOf(
          authority,
          prediction ? asDecided(authority, *prediction, plan_.kinds, false) : std::nullopt,
          differencesFrom);
      if (found.empty()) continue;
      if (prediction && prediction->isExcluded) {
        std::erase_if(
            found, [&](const Discrepancy& one) { return outputs_.contains(one.difference.key); });
      }
      if (found.empty()) {
        if (fate == KeyFate::Same) fate = KeyFate::Excluded;
        continue;
      }
      const size_t decided = std::ranges::count(found, GroupKind::Decided, &Discrepancy::kind);
      if (fate != KeyFate::Different)
        fate = decided == found.size() ? KeyFate::Decided : KeyFate::Different;
      note(std::move(found), legacy[at], prediction);
    }
    return fate;
  }

  void noteDuplicates(std::span<const Spilled> legacy, std::span<const Spilled> actual) {
    for (size_t at = 1; at < std::max(legacy.size(), actual.size()); ++at) {
      const char* where = at >= actual.size()   ? "legacy file"
                          : at >= legacy.size() ? "new file"
                                                : "both files";
      note({{GroupKind::Duplicate, {where}}}, at < legacy.size() ? legacy[at] : actual[at], {});
      ++duplicates_;
    }
  }

  KeyFate fateOf(std::span<Spilled> legacy, std::span<Spilled> actual,
                 std::span<const Spilled> inputs) {
    for (const auto side : {legacy, actual}) {
      for (const Spilled& record : side) totals_.add(record.side, valuesOf(record), secrets_);
    }
    totals_.endKey();
    noteDuplicates(legacy, actual);
    if (!legacy.empty() && !actual.empty()) return comparePairs(legacy, actual, inputs);
    const std::optional<Prediction> prediction = predictionOf(inputs);
    note({{actual.empty() ? GroupKind::Missing : GroupKind::Extra}},
         actual.empty() ? legacy.front() : actual.front(), prediction);
    return actual.empty() ? KeyFate::Missing : KeyFate::Extra;
  }

  void match(std::span<Spilled> records) {
    const std::span<Spilled> legacy = recordsOfSide(records, Side::Legacy);
    const std::span<Spilled> actual = recordsOfSide(records, Side::New);
    if (legacy.empty() && actual.empty()) return;
    secrets_ = secretsOf(records);
    const KeyFate fate = std::ranges::any_of(records, &Spilled::isLate)
                             ? KeyFate::LeftOut
                             : fateOf(legacy, actual, recordsOfSide(records, Side::Inputs));
    if (fate != KeyFate::Excluded && fate != KeyFate::LeftOut && plan_.dates &&
        !plan_.dates->isIdle()) {
      for (const Spilled& record : legacy) plan_.dates->add(valuesOf(record, true));
    }
    ++fates_.at(static_cast<size_t>(fate));
    if (++keys_ % 100'000 == 0) job_.handling.progress(fmt::format("matched {} keys", keys_));
  }

  formats::ParallelRun findings() {
    run_.counts = {{"keys", keys_}};
    for (size_t at = 0; at < fates_.size(); ++at)
      run_.counts.emplace_back(keyFateNames.at(at), fates_.at(at));
    run_.counts.insert(run_.counts.end(), {{"duplicate", duplicates_}, {"bad", bad_}});
    run_.compared = keys_ - fates_.at(static_cast<size_t>(KeyFate::Excluded)) -
                    fates_.at(static_cast<size_t>(KeyFate::LeftOut));
    std::ranges::copy(plan_.facts, std::back_inserter(run_.facts));
    std::ranges::copy(plan_.notes, std::back_inserter(run_.notes));
    if (withoutInput_ > 0)
      run_.notes.push_back(fmt::format(
          "keys that have no rule, since they have no input or several: {}", withoutInput_));
    if (plan_.dates) plan_.dates->describe(run_, plan_.secrecy);
    run_.groups = groups_.groups();
    totals_.describe(run_);
    return std::move(run_);
  }

  const ReconcileJob& job_;
  ReconcilePlan plan_;
  GroupTally groups_;
  ControlTotals totals_;
  std::unique_ptr<RecordReader> inputs_;
  std::optional<Oracle> oracle_;
  std::set<std::string> outputs_;  ///< The decision's: all that an excluded rule puts out of scope.
  Secrets secrets_;                ///< Of the key that is being matched.
  formats::ParallelRun run_{.command = "reconcile"};
  std::array<uint64_t, keyFateNames.size()> fates_{};
  uint64_t keys_ = 0;
  uint64_t duplicates_ = 0;
  uint64_t bad_ = 0;
  uint64_t withoutInput_ = 0;
};

}  // namespace

formats::ParallelRun reconcile(const ReconcileJob& job) { return Reconciliation(job).run(); }

}  // namespace cobeq::replay
