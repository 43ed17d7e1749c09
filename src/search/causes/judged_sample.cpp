// The passes and failures of a long stream that the search for causes starts from.
#include "cobeq/search/live.hpp"
#include "cobeq/target/symptoms.hpp"

namespace cobeq::search {
namespace {

/// About 100 bytes each.
constexpr size_t mostValuesKept = 200'000;
constexpr size_t mostLooks = 500;

size_t valuesIn(const formats::Value& value);

size_t valuesIn(const formats::Object& members) {
  size_t count = 0;
  for (const auto& [key, member] : members) count += valuesIn(member);
  return count;
}

size_t valuesIn(const formats::Value& value) {
  if (const auto* members = value.as<formats::Object>()) return valuesIn(*members);
  size_t count = 1;
  if (const auto* list = value.as<formats::List>()) {
    for (const formats::Value& entry : *list) count += valuesIn(entry);
  }
  return count;
}

std::string lookOf(const formats::FixtureResult& result) {
  std::string look;
  for (const target::Symptom& symptom : target::symptomsOf(result))
    look.append(symptom.output).push_back(symptom.isSlight ? '~' : '\n');
  return look;
}

}  // namespace

void JudgedSample::add(const formats::Object& given, formats::FixtureResult result,
                       const formats::Object& before) {
  if (result.status == formats::Status::Passed) {
    if (!isForExperiments_ || passes_ >= mostValuesKept / 4) return;
    passes_ += 10 + valuesIn(given);
    all_.push_back({given, std::move(result)});
    return;
  }
  const std::string look = lookOf(result);
  const auto known = looks_.find(look);
  if (values_ >= mostValuesKept / (isForExperiments_ ? 1 : 8) &&
      (known != looks_.end() || looks_.size() >= mostLooks)) {
    Look& like = (known != looks_.end() ? known : looks_.begin())->second;
    ++all_[like.kept[like.turn++ % like.kept.size()]].weight;
    return;
  }
  const bool isAmongFirst = wantsBefore();
  ++failures_;
  values_ += valuesIn(given) + 3 * result.differences.size();
  looks_[look].kept.push_back(all_.size());
  all_.push_back({given, std::move(result), 1, isAmongFirst ? before : formats::Object()});
}

}  // namespace cobeq::search
