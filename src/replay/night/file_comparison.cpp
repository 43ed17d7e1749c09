#include "night/file_comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "reconcile/spill.hpp"

namespace cobeq::replay {
namespace {

using formats::GroupKind;

/// So many records in a row can be missing or extra, and those behind them still be paired.
constexpr size_t longestSlip = 100;
constexpr uint64_t recordsOfProgress = 1 << 14;

/// The next records of a file, as far as they have been looked at.
class Lookahead {
 public:
  Lookahead(const NightRecords& records, const RecordComparison& comparison)
      : records_(records), comparison_(comparison) {}

  /// Null behind the file's end.
  const NightRecord* at(size_t distance, std::optional<uint32_t> likely = {}) {
    while (ahead_.size() <= distance && !hasEnded_) {
      spare_.layout = likely;
      hasEnded_ = !records_(spare_);
      comparison_.pad(spare_);
      if (!hasEnded_) ahead_.push_back(std::move(spare_));
    }
    return distance < ahead_.size() ? &ahead_[distance] : nullptr;
  }
  void pop() {
    spare_ = std::move(ahead_.front());
    ahead_.pop_front();
    ++number_;
  }
  /// Of the first of them, from 1.
  uint64_t number() const { return number_; }

 private:
  const NightRecords& records_;
  const RecordComparison& comparison_;
  std::deque<NightRecord> ahead_;
  NightRecord spare_;
  uint64_t number_ = 1;
  bool hasEnded_ = false;
};

class FileComparison {
 public:
  FileComparison(const RecordComparison& comparison, const FileVersions& versions,
                 const NightFindings& findings)
      : comparison_(comparison),
        checksModel_(versions.checksModel),
        findings_(findings),
        expected_(versions.expected, comparison),
        actual_(versions.actual, comparison) {}

  RecordCounts inOrder() {
    for (;; step()) {
      const NightRecord* expected = expected_.at(0);
      const NightRecord* actual =
          actual_.at(0, expected != nullptr ? expected->layout : std::nullopt);
      if (expected == nullptr && actual == nullptr) return counts_;
      const std::ptrdiff_t slip = expected == nullptr ? 1 : actual == nullptr ? -1 : slipHere();
      for (std::ptrdiff_t left = slip; left < 0; ++left, expected_.pop())
        addAlone(GroupKind::Missing, *expected_.at(0), expected_.number());
      for (std::ptrdiff_t left = slip; left > 0; --left, actual_.pop())
        addAlone(GroupKind::Extra, *actual_.at(0), actual_.number());
      if (slip != 0) continue;
      addPair(*expected, *actual, expected_.number());
      expected_.pop();
      actual_.pop();
    }
  }

  RecordCounts byKey(uint64_t bytes) {
    Spill spill(2 * bytes);
    std::string packed;
    for (const auto& [side, file] : {std::pair(Side::Legacy, &expected_), {Side::New, &actual_}}) {
      for (const NightRecord* record = nullptr; (record = file->at(0)) != nullptr; file->pop()) {
        packed.clear();
        packRecord(*record, packed);
        spill.add({comparison_.keyOf(*record), packed, file->number(), side});
        checkInterruption();
      }
    }
    spill.forEachKey([&](std::span<Spilled> records) { addKey(records); });
    return counts_;
  }

 private:
  void step() {
    checkInterruption();
    if (++steps_ % recordsOfProgress == 0)
      findings_.handling.progress(fmt::format("compared {} records of a file", counts_.compared()));
  }

  bool agreeAt(size_t expectedAt, size_t actualAt) {
    const NightRecord* expected = expected_.at(expectedAt);
    const NightRecord* actual = actual_.at(actualAt);
    return expected != nullptr && actual != nullptr && comparison_.agree(*expected, *actual);
  }

  /// How many records are extra here, or if negative are missing. With 0, the next two are a pair.
  std::ptrdiff_t slipHere() {
    if (agreeAt(0, 0) || agreeAt(1, 1) ||
        comparison_.differences(*expected_.at(0), *actual_.at(0), 1).empty())
      return 0;
    for (size_t distance = 1; distance <= longestSlip; ++distance) {
      if (agreeAt(0, distance)) return static_cast<std::ptrdiff_t>(distance);
      if (agreeAt(distance, 0)) return -static_cast<std::ptrdiff_t>(distance);
    }
    return 0;
  }

  void addKey(std::span<Spilled> records) {
    step();
    const size_t wanted = std::ranges::count(records, Side::Legacy, &Spilled::side);
    const size_t got = records.size() - wanted;
    const bool repeats = wanted > 0 && comparison_.hasUniqueKeys();
    for (size_t at = 0; at < std::max(wanted, got); ++at) {
      if (at < wanted) unpackRecord(records[at].values, left_);
      if (at < got) unpackRecord(records[wanted + at].values, right_);
      if (at >= got) {
        addAlone(GroupKind::Missing, left_, records[at].number);
      } else if (at >= wanted) {
        addAlone(repeats ? GroupKind::Duplicate : GroupKind::Extra, right_,
                 records[wanted + at].number);
      } else {
        addPair(left_, right_, records[at].number);
      }
    }
  }

  Secrets secretsIn(const formats::Value& record) const {
    Secrets secrets;
    if (const auto* fields = record.as<formats::Object>())
      findings_.secrecy.collect(*fields, secrets);
    return secrets;
  }

  void addAlone(GroupKind kind, const NightRecord& record, uint64_t number) {
    const bool isMissing = kind == GroupKind::Missing;
    ++(isMissing ? counts_.missing : kind == GroupKind::Extra ? counts_.extra : counts_.duplicate);
    const formats::Value value = comparison_.valueOf(record, record);
    Secrets secrets = secretsIn(value);
    // Its bytes may be any others, in the wrong place.
    if (!isMissing && !findings_.secrecy.isEmpty()) secrets.add(value);
    Discrepancy found{checksModel_ ? GroupKind::Model : kind,
                      {comparison_.pathOf(number)},
                      comparison_.ruleOf(record)};
    (isMissing != checksModel_ ? found.difference.expected : found.difference.actual) = value;
    findings_.groups.add(found, number, {}, secrets);
  }

  /// The new job may have put there a sensitive value of any record that it has read.
  bool mayBeSecret(const formats::Value& value) const {
    const std::optional<Decimal> amount = target::decimalOf(value);
    return !amount || amount->scale == 0 || findings_.hasSensitiveAmounts;
  }

  void addPair(const NightRecord& expected, const NightRecord& actual, uint64_t number) {
    if (expected.unset.find_first_not_of('\0') != std::string::npos) ++counts_.withUnset;
    std::vector<formats::Difference> differences;
    if (!comparison_.agree(expected, actual))
      differences = comparison_.differences(expected, actual, number);
    ++(differences.empty() ? counts_.same : counts_.different);
    if (differences.empty()) return;
    Secrets secrets;
    if (!findings_.secrecy.isEmpty()) {
      secrets = secretsIn(comparison_.valueOf(expected, expected));
      const bool hasShifted = std::ranges::any_of(
          differences, [&](const auto& one) { return findings_.secrecy.covers(one.key); });
      for (const formats::Difference& one : differences) {
        if (one.actual && (hasShifted || mayBeSecret(*one.actual))) secrets.add(*one.actual);
      }
    }
    const formats::Object identity = comparison_.identityOf(expected);
    for (formats::Difference& one : differences) {
      if (checksModel_) std::swap(one.expected, one.actual);
      findings_.groups.add({checksModel_ ? GroupKind::Model : GroupKind::Value, std::move(one),
                            comparison_.ruleOf(expected)},
                           number, identity, secrets);
    }
  }

  const RecordComparison& comparison_;
  bool checksModel_;
  const NightFindings& findings_;
  Lookahead expected_;
  Lookahead actual_;
  NightRecord left_;
  NightRecord right_;
  RecordCounts counts_;
  uint64_t steps_ = 0;
};

}  // namespace

void RecordCounts::operator+=(const RecordCounts& other) {
  same += other.same;
  different += other.different;
  missing += other.missing;
  extra += other.extra;
  duplicate += other.duplicate;
  uncompared += other.uncompared;
  withUnset += other.withUnset;
}

RecordCounts compareFile(const RecordComparison& comparison, const FileVersions& versions,
                         const NightFindings& findings) {
  FileComparison file(comparison, versions, findings);
  return comparison.goesByKey() ? file.byKey(versions.bytes) : file.inOrder();
}

}  // namespace cobeq::replay
