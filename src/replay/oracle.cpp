#include "oracle.hpp"

#include <algorithm>

#include "cobeq/base/mapped.hpp"
#include "cobeq/machine/answer.hpp"

namespace cobeq::replay {
namespace {

using analysis::RuleId;
using formats::GroupKind;
using formats::Object;

/// The model's message starts with the key, where it is about one.
Fault faultOfRefusal(const Object& given, const std::string& message) {
  for (const auto& [key, value] : given) {
    if (!message.starts_with(key)) continue;
    if (key.starts_with('$')) return {key, message};
    if (!message.starts_with(key + ": ")) continue;
    if (value == formats::Value()) return plainFault(key, "it is empty");
    return {key, message.substr(key.size() + 2)};
  }
  const bool hasEffects =
      std::ranges::any_of(given, [](const auto& one) { return one.first.starts_with('$'); });
  return {hasEffects ? "a $ key" : "", message};
}

bool firesAny(const analysis::Decision& decision, const std::vector<RuleId>& fires,
              const std::set<std::string>& rules) {
  return !rules.empty() && std::ranges::any_of(fires, [&](RuleId id) {
    return rules.contains(decision.rules[id].id);
  });
}

/// Further calls, files or replies make it another input. A `$clock` that the fixture lacks is
/// only the record's date, since the decision does not read it.
bool isInputOf(const formats::Fixture& fixture, const Object& given,
               const target::FieldKinds& kinds) {
  if (!target::compare(fixture.given, given, kinds).empty()) return false;
  return std::ranges::all_of(target::compare(given, fixture.given, kinds),
                             [](const formats::Difference& one) { return one.key == "$clock"; });
}

}  // namespace

Oracle::Oracle(const Model& model)
    : model_(model), decided_(model.decided()), kinds_(target::kindsOf(model.suite)) {
  if (model.amended != nullptr) legacy_.emplace(model.legacy);
  for (const analysis::Field& field : model.decided().interface.inputs) {
    inputs_[field.key] = &field;
    neededInputs_ += field.isKept ? 0 : 1;
  }
  for (const formats::Fixture& fixture : model.suite.fixtures) {
    if (fixture.isAdopted) adopted_.push_back(&fixture);
  }
}

std::string Oracle::run(machine::Machine& machine, Object& answer, std::vector<RuleId>& fires) {
  const analysis::Decision& decision = machine.decision();
  path_.clear();
  const machine::Outcome& outcome = machine.run({.path = &path_});
  hasFired_.assign(decision.rules.size(), false);
  for (auto step = path_.rbegin(); step != path_.rend(); ++step) {
    const auto* enter =
        std::get_if<program::Enter>(&decision.program->instructions[*step].operation);
    const RuleId rule = enter != nullptr ? decision.ruleOfArm[enter->arm] : RuleId();
    if (!rule || hasFired_[rule.index]) continue;
    hasFired_[rule.index] = true;
    fires.push_back(rule);
  }
  if (!decision.rules[RuleId(0)].arm) fires.emplace_back(0);
  std::ranges::reverse(fires);
  if (!outcome.hasAnswer()) return machine::whyNoAnswer(*decision.program, outcome);
  answer = machine::answerOf(machine).expect;
  return answer.empty() ? "the run sets no output" : "";
}

/// So far, `prediction.legacy` is the amended model's answer, or `problem` why it has none.
void Oracle::addLegacy(Prediction& prediction, std::string problem) {
  if (!legacy_) {
    prediction.problem = std::move(problem);
    return;
  }
  Object amended = std::exchange(prediction.legacy, {});
  std::vector<RuleId> fires;
  const auto refusal = machine::loadGiven(*legacy_, model_.legacyInputs(prediction.given));
  prediction.problem = refusal ? *refusal : run(*legacy_, prediction.legacy, fires);
  if (amended == prediction.legacy) return;
  prediction.amended = std::move(amended);
  for (const auto& [entry, rules] : model_.reach) {
    if (firesAny(model_.legacy, fires, rules) ||
        firesAny(model_.decided(), prediction.fires, rules))
      prediction.entries.push_back(entry);
  }
}

const analysis::Field* Oracle::lackedInput(const Object& given) const {
  const size_t needed = std::ranges::count_if(given, [&](const auto& member) {
    const auto input = inputs_.find(member.first);
    return input != inputs_.end() && !input->second->isKept;
  });
  if (needed == neededInputs_) return nullptr;
  for (const auto& [key, field] : inputs_) {
    if (!field->isKept && formats::find(given, key) == nullptr) return field;
  }
  return nullptr;
}

std::optional<Fault> Oracle::load(const Record& record, Object& given) {
  given.reserve(record.values.size());
  for (const auto& member : record.values) {
    const auto input = inputs_.find(member.first);
    const bool isTaken = input == inputs_.end()
                             ? member.first.starts_with('$')
                             : !input->second->isKept || member.second != formats::Value();
    if (isTaken) given.push_back(member);
  }
  if (const auto refusal = machine::loadGiven(decided_, given))
    return faultOfRefusal(given, *refusal);
  const analysis::Field* absent = lackedInput(given);
  if (absent == nullptr) return std::nullopt;
  // Another name may then be a view of the absent input, or a misspelling of it.
  std::ranges::copy_if(record.others, std::back_inserter(given),
                       [](const auto& member) { return !member.first.starts_with(outputPrefix); });
  if (given.empty()) return plainFault("", "it has none of the decision's inputs");
  if (!machine::loadGiven(decided_, given)) return std::nullopt;
  const std::vector<std::string> others = mapped(record.others, &Object::value_type::first);
  return plainFault(
      absent->key, "it is absent, and the record has other names: " + firstFewOf(others),
      "name it with --map NAME=FIELD, or let it be zero or spaces with --allow-missing");
}

Object Oracle::asTaken(const Object& call) const {
  const analysis::Decision& decision = model_.decided();
  Object taken;
  taken.reserve(decision.interface.inputs.size());
  for (const analysis::Field& field : decision.interface.inputs)
    taken.emplace_back(field.key, decode(*decision.program, field, decided_.bytesOf(field)));
  std::ranges::copy_if(call, std::back_inserter(taken),
                       [](const auto& member) { return member.first.starts_with('$'); });
  return taken;
}

Object Oracle::withEarlierCallsAsTaken(const Object& given) {
  Object taken = asTaken(given);
  const auto before = std::ranges::find(taken, "$before", &Object::value_type::first);
  if (before == taken.end()) return taken;
  const formats::Value* clock = formats::find(given, "$clock");
  for (formats::Value& call : std::get<formats::List>(before->second.data)) {
    Object alone = std::get<Object>(call.data);
    if (clock != nullptr) alone.emplace_back("$clock", *clock);
    if (!machine::loadGiven(decided_, alone)) call = {asTaken(std::get<Object>(call.data))};
  }
  machine::loadGiven(decided_, given);
  return taken;
}

std::variant<Prediction, Fault> Oracle::predict(const Record& record) {
  Prediction prediction;
  Object& given = prediction.given;
  if (std::optional<Fault> fault = load(record, given)) return *std::move(fault);
  prediction.lacksInput = lackedInput(given) != nullptr;
  given = withEarlierCallsAsTaken(given);
  addLegacy(prediction, run(decided_, prediction.legacy, prediction.fires));
  for (const formats::Fixture* fixture : adopted_) {
    if (!isInputOf(*fixture, given, kinds_)) continue;
    prediction.legacy = fixture->expect;
    prediction.amended.reset();
  }
  prediction.isExcluded = firesAny(model_.decided(), prediction.fires, model_.excluded);
  return prediction;
}

RuleId Oracle::writerOf(const machine::Journal& journal, const std::string& path) const {
  const analysis::Decision& decision = model_.decided();
  const std::vector<analysis::Field> effects =
      path.starts_with('$') ? decided_.effectFields() : std::vector<analysis::Field>();
  const std::vector<analysis::Field>& fields =
      path.starts_with('$') ? effects : decision.interface.outputs;
  const auto field = std::ranges::find(fields, path, &analysis::Field::key);
  if (field == fields.end() || decided_.outcome().ending != machine::Ending::Finished) return {};
  RuleId writer;
  for (const program::StatementId statement : journal.derivationOf(*field).statements) {
    const program::ArmId arm = decision.program->statements[statement].arm;
    if (arm && decision.ruleOfArm[arm]) writer = decision.ruleOfArm[arm];
  }
  return writer;
}

void Oracle::blame(const Prediction& prediction, std::span<Discrepancy> discrepancies) {
  if (discrepancies.empty() || prediction.fires.empty() ||
      machine::loadGiven(decided_, prediction.given))
    return;
  machine::Journal journal(decided_);
  const bool isInDoubt = prediction.fires.size() > 1;
  if (isInDoubt) decided_.run({.journal = &journal});
  for (Discrepancy& one : discrepancies) {
    const RuleId writer = isInDoubt ? writerOf(journal, one.difference.key) : RuleId();
    one.rule = model_.decided().rules[writer ? writer : prediction.fires.back()].id;
  }
}

std::optional<Object> asDecided(const Object& authority, const Prediction& prediction,
                                const target::FieldKinds& kinds, bool takesNewKeys) {
  if (!prediction.amended || prediction.amended->empty()) return std::nullopt;
  Object decided;
  for (const auto& [key, value] : authority) {
    const formats::Value* was = formats::find(prediction.legacy, key);
    const formats::Value* now = formats::find(*prediction.amended, key);
    const bool isChanged = was != nullptr && (now == nullptr ? takesNewKeys : *now != *was) &&
                           target::compare({{key, *was}}, {{key, value}}, kinds).empty();
    if (!isChanged || now != nullptr) decided.emplace_back(key, isChanged ? *now : value);
  }
  for (const auto& member : *prediction.amended) {
    if (takesNewKeys && formats::find(authority, member.first) == nullptr &&
        formats::find(prediction.legacy, member.first) == nullptr)
      decided.push_back(member);
  }
  return decided == authority ? std::nullopt : std::optional(std::move(decided));
}

std::vector<Discrepancy> discrepanciesOf(const Object& authority,
                                         const std::optional<Object>& decided,
                                         const DifferencesFrom& differencesFrom) {
  std::vector<Discrepancy> all;
  std::vector<formats::Difference> fromLegacy = differencesFrom(authority);
  if (!decided) {
    for (formats::Difference& one : fromLegacy) all.push_back({GroupKind::Value, std::move(one)});
    return all;
  }
  const std::vector<formats::Difference> faults = differencesFrom(*decided);
  const auto hasKeyOf = [](const std::vector<formats::Difference>& list,
                           const formats::Difference& one) {
    return std::ranges::any_of(list, [&](const formats::Difference& other) {
      // Inside a `$` key, paths shift with the entries, so only the whole can be told apart.
      return one.key.starts_with('$')
                 ? other.key.starts_with(one.key.substr(0, one.key.find_first_of(".[")))
                 : other.key == one.key;
    });
  };
  for (const formats::Difference& one : faults) {
    const bool isLegacyValue = !hasKeyOf(fromLegacy, one) && !authority.empty();
    all.push_back({isLegacyValue ? GroupKind::Superseded : GroupKind::Value, one});
  }
  for (formats::Difference& one : fromLegacy) {
    if (!hasKeyOf(faults, one)) all.push_back({GroupKind::Decided, std::move(one)});
  }
  return all;
}

}  // namespace cobeq::replay
