#include "groups.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"

namespace cobeq::replay {
namespace {

constexpr size_t examplesOfGroup = 3;
constexpr uint64_t mostBadRecordsTold = 20;

/// `$written.FEE-FILE[3].FEE-AMOUNT` as `FEE-FILE.FEE-AMOUNT`, which is how a suite describes it.
std::string fieldOfPath(std::string path) {
  for (size_t open = 0; (open = path.find('[')) != std::string::npos;)
    path.erase(open, std::min(path.find(']', open), path.size()) - open + 1);
  const bool isInFile = path.starts_with("$written.") || path.starts_with("$files.");
  return isInFile ? path.substr(path.find('.') + 1) : path;
}

}  // namespace

GroupTally::GroupTally(const Handling& handling, const Secrecy& secrecy, target::FieldKinds kinds)
    : handling_(handling), secrecy_(secrecy), kinds_(std::move(kinds)), nonce_(newNonce()) {
  if (!handling.list.empty()) list_.emplace(handling.list);
}

void GroupTally::addAmount(Gathered& group, const formats::Difference& difference,
                           const std::string& field, uint64_t record) const {
  const auto kind = kinds_.find(field);
  if (kind == kinds_.end() || kind->second != formats::FieldKind::Number || !difference.expected ||
      !difference.actual || secrecy_.covers(field))
    return;
  const auto expected = target::decimalOf(*difference.expected);
  const auto actual = target::decimalOf(*difference.actual);
  if (!expected || !actual) return;
  const Decimal amount = *actual - *expected;
  group.total = group.total.value_or(Decimal()) + amount;
  group.gross = group.gross + Decimal{amount.units.abs(), amount.scale};
  if (amount == Decimal()) return;
  group.differing.add(record);
  (amount > Decimal() ? group.higher : group.lower).add(record);
}

bool GroupTally::gather(const Discrepancy& discrepancy, formats::GroupExample example,
                        bool hidesValue) {
  const std::string field = fieldOfPath(discrepancy.difference.key);
  Gathered& group = groups_[{discrepancy.kind, discrepancy.rule, field}];
  addAmount(group, discrepancy.difference, field, example.record);
  group.hidesValue = group.hidesValue || hidesValue;
  group.hidesAmount = group.hidesAmount || example.expected != discrepancy.difference.expected ||
                      example.actual != discrepancy.difference.actual;
  formats::Object line = toObject(example);
  group.digest += std::stoull(sha256(formats::toJsonLine({line})).substr(0, 16), nullptr, 16);
  if (list_) {
    const formats::Object head = formats::Members()
                                     .add("kind", nameOf(discrepancy.kind))
                                     .addIfAny("rule", discrepancy.rule)
                                     .addIfAny("field", discrepancy.difference.key)
                                     .take();
    line.insert(line.begin(), head.begin(), head.end());
    list_->append(formats::toJsonLine({std::move(line)}) + "\n");
  }
  const auto place =
      std::ranges::upper_bound(group.examples, example.record, {}, &formats::GroupExample::record);
  group.examples.insert(place, std::move(example));
  if (group.examples.size() > examplesOfGroup) group.examples.pop_back();
  return ++group.count == 1;
}

bool GroupTally::add(const Discrepancy& discrepancy, uint64_t record, const formats::Object& given,
                     const Secrets& secrets) {
  const formats::Difference& difference = discrepancy.difference;
  formats::GroupExample example =
      secrecy_.redacted({record, given, difference.expected, difference.actual, difference.note},
                        difference.key, secrets);
  if (secrecy_.isEmpty()) return gather(discrepancy, std::move(example), false);
  Secrets all = secrets;
  secrecy_.collect(given, all);
  Discrepancy shown = discrepancy;
  shown.difference.key = secrecy_.shownPath(difference.key, all);
  const bool hidesValue = (shown.difference.key != difference.key || example.given != given ||
                           example.expected != difference.expected ||
                           example.actual != difference.actual || example.note != difference.note);
  return gather(shown, std::move(example), hidesValue);
}

void GroupTally::addBadRecord(const RecordReader& reader, const Record& record, Fault fault) {
  Secrets secrets;
  secrecy_.collect(record.values, secrets);
  if (!kinds_.contains(fault.field) && secrets.areInName(fault.field))
    fault = plainFault("***", "a name in it is at fault, and has a sensitive value");
  Diagnostic error = diagnosticOf(reader, record, fault, secrecy_);
  const std::string why = error.message.substr(error.message.find(": ") + 2);
  gather({formats::GroupKind::BadRecord, {fault.field}},
         {.record = record.number, .note = fmt::format("{}: {}", reader.name, why)},
         !secrecy_.isEmpty());
  if (++badRecords_ > 1) error.advice.clear();
  if (badRecords_ <= mostBadRecordsTold) handling_.diagnose(error);
  if (badRecords_ == mostBadRecordsTold + 1) {
    handling_.diagnose({Severity::Warning,
                        {},
                        "further bad records are only counted",
                        "--list FILE names them all"});
  }
}

std::vector<formats::DifferenceGroup> GroupTally::groups() const {
  std::vector<formats::DifferenceGroup> all;
  for (const auto& [what, group] : groups_) {
    const auto& [kind, rule, field] = what;
    const std::string hash =
        sha256(fmt::format("{}\n{}\n{}\n{} {}{}", nameOf(kind), rule, field, group.count,
                           group.digest, group.hidesValue ? nonce_ : ""));
    const std::optional<Decimal> total = group.hidesAmount ? std::nullopt : group.total;
    all.push_back({"G" + hash.substr(0, 10), kind, rule, field, group.count,
                   total ? total->toString() : "", total ? group.gross.toString() : "",
                   group.examples, total ? group.differing.count : 0,
                   group.higher.count == 1 || group.lower.count == 1});
  }
  std::ranges::stable_sort(all, {}, [](const formats::DifferenceGroup& one) {
    return std::pair(one.kind, UINT64_MAX - one.count);
  });
  return all;
}

void GroupTally::finish() {
  if (list_) list_->commit();
}

}  // namespace cobeq::replay
