#include "reconcile/totals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "oracle.hpp"

namespace cobeq::replay {
namespace {

constexpr size_t mostControlGroups = 10'000;

}  // namespace

ControlTotals::Sums* ControlTotals::groupOf(const formats::Object& values, const Secrets& secrets) {
  if (plan_.groupedBy.empty()) return nullptr;
  std::vector<std::string> parts;
  for (const size_t place : plan_.groupedBy) {
    const auto& [name, value] = values[place];
    if (secrets.areIn(value) ||
        (value.as<formats::Object>() && secrets.areInName(formats::toJsonLine(value)))) {
      parts.push_back(fmt::format("{} = ***", name));
      continue;
    }
    const auto amount = plan_.kinds.at(name) == formats::FieldKind::Number
                            ? target::decimalOf(value)
                            : std::nullopt;
    const auto* text = value.as<std::string>();
    parts.push_back(fmt::format("{} = {}", name,
                                amount            ? amount->trimmed().toString()
                                : text != nullptr ? std::string(trimTrailingSpaces(*text))
                                                  : formats::toJsonLine(value)));
  }
  Sums& group = groups_[join(parts, ", ")];
  group.sums.resize(plan_.sums.size());
  if (groups_.size() <= mostControlGroups) return &group;
  throw InputError({}, fmt::format("--by makes more than {} groups", mostControlGroups),
                   "group by a field with fewer values");
}

void ControlTotals::add(Side side, const formats::Object& values, const Secrets& secrets) {
  const auto own = static_cast<size_t>(side);
  Sums* group = groupOf(values, secrets);
  ++all_.records.at(own);
  if (group != nullptr) {
    ++group->records.at(own);
    if (std::ranges::count(groupsOfKey_, group) == 0) groupsOfKey_.push_back(group);
  }
  for (size_t at = 0; at < plan_.sums.size(); ++at) {
    const formats::Value& value = values[plan_.sums[at]].second;
    const std::optional<Decimal> amount = target::decimalOf(value);
    if (!amount) {
      notNumbers_ += value == formats::Value() ? 0 : 1;
      continue;
    }
    if (secrets.include(value)) hidden_.insert(at);
    if (!amount->units.isZero() && !hasOwnValue_.contains(at))
      (secrets.areIn(value) ? hasPiece_ : hasOwnValue_).insert(at);
    for (Sums* sums : {&all_, group}) {
      if (sums != nullptr) sums->sums[at].ofKey.at(own) = sums->sums[at].ofKey.at(own) + *amount;
    }
  }
}

void ControlTotals::endKey() {
  groupsOfKey_.push_back(&all_);
  for (Sums* group : groupsOfKey_) {
    for (Sum& sum : group->sums) {
      sum.shares[2] += sum.ofKey[0] == sum.ofKey[1] ? 0 : 1;
      for (size_t side = 0; side < sum.sides.size(); ++side) {
        sum.shares.at(side) += sum.ofKey.at(side).units.isZero() ? 0 : 1;
        sum.sides.at(side) = sum.sides.at(side) + sum.ofKey.at(side);
      }
      sum.ofKey = {};
    }
  }
  groupsOfKey_.clear();
}

const std::string& ControlTotals::nameOfSum(size_t at) const {
  return plan_.columns[plan_.kept[plan_.sums[at]]].name;
}

std::set<const ControlTotals::Sum*> ControlTotals::tellingOfOne(
    size_t at, const formats::ParallelRun& run) const {
  const Sum& whole = all_.sums[at];
  // The totals of the groups of differences can be taken from the whole's difference.
  uint64_t unexplained = whole.shares[2];
  for (const formats::DifferenceGroup& group : run.groups) {
    if (group.field == nameOfSum(at) && group.recordsInTotal > 1)
      unexplained -= std::min(unexplained, group.recordsInTotal);
  }
  const auto tells = [&](const Sum& sum) {
    return std::ranges::count(sum.shares, 1) > 0 || (unexplained == 1 && sum.shares[2] > 0);
  };
  std::set<const Sum*> telling;
  std::vector<const Sum*> others;
  for (const auto& [name, group] : groups_) others.push_back(&group.sums[at]);
  Shares hidden{};
  const auto leaveOut = [&](const Sum* sum) {
    telling.insert(sum);
    for (size_t part = 0; part < hidden.size(); ++part) hidden.at(part) += sum->shares.at(part);
  };
  for (const Sum* sum : others) {
    if (tells(*sum)) leaveOut(sum);
  }
  // The whole, less the groups that are shown, gives those that are not. So the smallest join them.
  std::ranges::stable_sort(others, {}, &Sum::shares);
  while (!tells(whole)) {
    const size_t lone = std::ranges::find(hidden, 1) - hidden.begin();
    if (lone == hidden.size()) return telling;
    const auto next = std::ranges::find_if(
        others, [&](const Sum* sum) { return !telling.contains(sum) && sum->shares.at(lone) > 0; });
    if (next == others.end()) break;
    leaveOut(*next);
  }
  telling.insert(&whole);
  return telling;
}

void ControlTotals::describe(formats::ParallelRun& run) const {
  std::set<size_t> hidden = hidden_;
  std::ranges::set_difference(hasPiece_, hasOwnValue_, std::inserter(hidden, hidden.end()));
  std::set<const Sum*> telling;
  for (size_t at = 0; at < all_.sums.size(); ++at) telling.merge(tellingOfOne(at, run));
  const auto addRows = [&](const std::string& group, const Sums& sums) {
    const auto add = [&](const std::string& field, const Decimal& legacy, const Decimal& actual) {
      const int scale = std::max(legacy.scale, actual.scale);
      run.totals.push_back({group, field, legacy.cutTo(scale).toString(),
                            actual.cutTo(scale).toString(), (actual - legacy).toString()});
    };
    add("", {sums.records[0]}, {sums.records[1]});
    for (size_t at = 0; at < sums.sums.size(); ++at) {
      if (hidden.contains(at)) continue;
      add(nameOfSum(at), sums.sums[at].sides[0], sums.sums[at].sides[1]);
      run.totals.back().tellsOfOne = telling.contains(&sums.sums[at]);
    }
  };
  addRows("", all_);
  for (const auto& [name, sums] : groups_) addRows(name, sums);
  for (const size_t at : hidden) {
    run.notes.push_back(
        fmt::format("{} has no total, since it holds a copy of a sensitive value", nameOfSum(at)));
  }
  if (notNumbers_ > 0)
    run.notes.push_back(
        fmt::format("values that are no number, and so in no total: {}", notNumbers_));
}

}  // namespace cobeq::replay
