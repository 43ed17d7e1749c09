#include "totals.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "oracle.hpp"

namespace cobeq::replay {
namespace {

constexpr size_t mostControlGroups = 10'000;

}  // namespace

ControlTotals::Sums* ControlTotals::groupOf(const suite::Object& values, const Secrets& secrets) {
  if (grain_.groupedBy.empty()) return nullptr;
  std::vector<std::string> parts;
  for (const size_t place : grain_.groupedBy) {
    const auto& [name, value] = values[place];
    if (secrets.areIn(value)) {
      parts.push_back(fmt::format("{} = ***", name));
      continue;
    }
    const auto amount =
        grain_.kinds.at(name) == suite::FieldKind::Number ? target::decimalOf(value) : std::nullopt;
    const auto* text = value.as<std::string>();
    parts.push_back(fmt::format("{} = {}", name,
                                amount            ? amount->trimmed().toString()
                                : text != nullptr ? std::string(trimTrailingSpaces(*text))
                                                  : suite::toJsonLine(value)));
  }
  Sums& group = groups_[join(parts, ", ")];
  group.sums.resize(grain_.sums.size());
  if (groups_.size() <= mostControlGroups) return &group;
  throw InputError({}, fmt::format("--by makes more than {} groups", mostControlGroups),
                   "group by a field with fewer values");
}

void ControlTotals::add(Side side, const suite::Object& values, const Secrets& secrets) {
  const auto own = static_cast<size_t>(side);
  Sums* group = groupOf(values, secrets);
  ++all_.records.at(own);
  if (group != nullptr) ++group->records.at(own);
  for (size_t at = 0; at < grain_.sums.size(); ++at) {
    const suite::Value& value = values[grain_.sums[at]].second;
    const std::optional<Decimal> amount = target::decimalOf(value);
    if (!amount) {
      notNumbers_ += value == suite::Value() ? 0 : 1;
      continue;
    }
    if (secrets.include(value)) hidden_.insert(at);
    for (Sums* sums : {&all_, group}) {
      if (sums != nullptr) sums->sums[at].at(own) = sums->sums[at].at(own) + *amount;
    }
  }
}

void ControlTotals::describe(const std::string& group, const Sums& sums,
                             suite::ParallelRun& run) const {
  const auto add = [&](const std::string& field, const Decimal& legacy, const Decimal& actual) {
    const int scale = std::max(legacy.scale, actual.scale);
    run.totals.push_back({group, field, legacy.cutTo(scale).toString(),
                          actual.cutTo(scale).toString(), (actual - legacy).toString()});
  };
  add("", {sums.records[0]}, {sums.records[1]});
  for (size_t at = 0; at < sums.sums.size(); ++at) {
    if (hidden_.contains(at)) continue;
    add(grain_.columns[grain_.kept[grain_.sums[at]]].name, sums.sums[at][0], sums.sums[at][1]);
  }
}

void ControlTotals::describe(suite::ParallelRun& run) const {
  describe("", all_, run);
  for (const auto& [name, sums] : groups_) describe(name, sums, run);
  for (const size_t at : hidden_) {
    run.notes.push_back(fmt::format("{} has no total, since it holds a copy of a sensitive value",
                                    grain_.columns[grain_.kept[grain_.sums[at]]].name));
  }
  if (notNumbers_ > 0)
    run.notes.push_back(
        fmt::format("values that are no number, and so in no total: {}", notNumbers_));
}

}  // namespace cobeq::replay
