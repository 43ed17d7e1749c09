#include "judging/judge.hpp"

#include <algorithm>

#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::harness {
namespace {

using formats::Value;

/// A line mixes text, whose bytes depend on the code page, with numbers, whose bytes do not.
bool isSameLine(storage::ByteView expected, storage::ByteView actual,
                const storage::CodePage& codePage) {
  if (expected.size() != actual.size()) return false;
  const storage::Bytes text = storage::toLatin1(codePage, expected);
  for (size_t at = 0; at < actual.size(); ++at) {
    if (actual[at] != expected[at] && actual[at] != text[at]) return false;
  }
  return true;
}

/// Each line in the form that the fixture has for it: trimmed text, or all its bytes.
Value displayOf(const std::vector<storage::Bytes>& lines, const formats::List& wanted,
                const storage::CodePage& ownPage, const storage::CodePage* wantedPage) {
  formats::List list;
  for (const storage::Bytes& line : lines) {
    const auto bytes = list.size() < wanted.size() ? bytesOf(wanted[list.size()]) : std::nullopt;
    if (!bytes) {
      list.push_back(formats::text(std::string(trimTrailingSpaces(ownPage.decode(line)))));
    } else {
      const bool isSame = wantedPage != nullptr && isSameLine(*bytes, line, *wantedPage);
      list.push_back(formats::hex(isSame ? *bytes : line));
    }
  }
  return {std::move(list)};
}

/// A program that has no statement to write a file, or to make a call, has done so zero times.
void addEmptyLists(formats::Object& answer, const formats::Object& expect) {
  if (formats::find(answer, "$calls") == nullptr)
    answer.emplace_back("$calls", Value{formats::List()});
  const auto* wanted = findAs<formats::Object>(expect, "$written");
  if (wanted == nullptr) return;
  if (formats::find(answer, "$written") == nullptr) {
    answer.emplace_back("$written", Value{formats::Object()});
  }
  auto& files = std::get<formats::Object>(
      std::ranges::find(answer, "$written", &formats::Object::value_type::first)->second.data);
  for (const auto& [name, records] : *wanted) {
    if (formats::find(files, name) == nullptr) files.emplace_back(name, Value{formats::List()});
  }
}

std::string whyNotForeseen(const analysis::Decision& decision, const analysis::Observed& effects) {
  for (const analysis::Change& change : effects.changes) {
    if (decision.ports->files[change.file].output) continue;
    return "it wrote to " + decision.program->files[change.file].name +
           ", which cobeq took for a file that it cannot write";
  }
  const auto isForeseen = [&](const analysis::Sent& sent) {
    return static_cast<bool>(decision.ports->wiring[sent.request].port);
  };
  if (decision.ports->recordsCalls || std::ranges::all_of(effects.calls, isForeseen)) return "";
  return "it made a request, where cobeq found none that it can reach";
}

}  // namespace

Judge::Judge(const Setting& setting)
    : setting_(setting),
      scriptCheck_(setting),
      kinds_(target::kindsOf(setting.suite)),
      normalisations_(setting.isTarget ? setting.suite.normalisations
                                       : target::defaultNormalisations()) {
  for (const formats::FieldRecord& field : describeRecordFields(setting.decision)) {
    kinds_.emplace(field.key, field.kind);
  }
}

void Judge::addFields(Answer& answer, const Observation& seen, const formats::Object& like) const {
  for (const auto& [key, value] : like) {
    const std::optional<analysis::Field> field = setting_.fieldOf(key);
    if (!field) continue;
    const auto extent =
        std::ranges::find_if(seen.extents, [&](const Extent& one) { return one.holds(*field); });
    if (extent == seen.extents.end()) continue;
    const storage::Bytes bytes = extent->after.substr(field->offset - extent->offset, field->size);
    answer.fields.emplace_back(
        key, bytesOf(value) ? formats::hex(bytes) : decode(setting_.program, *field, bytes));
    const storage::Category category = setting_.program.formats[field->format].category;
    const bool isNumber =
        category == storage::Category::Numeric || category == storage::Category::Float;
    answer.kinds[key] = isNumber ? formats::FieldKind::Number : formats::FieldKind::Text;
  }
}

void Judge::addEffects(Answer& answer, const Trial& trial, const Observation& seen,
                       const formats::Object& like) const {
  formats::Object& effects = answer.effects;
  std::vector<std::string> unset;
  analysis::Observed observed = seen.effects;
  if (trial.script) observed.tables = trial.script->tables;
  addObserved(setting_.decision, observed, effects, unset, &like, trial.unset);

  addUnchanged(setting_, trial, effects, like);
  formats::removeKey(effects, "$display");
  const auto& foreignPage = setting_.foreignPage;
  effects.emplace_back("$display",
                       displayOf(seen.effects.displayed, memberAs<formats::List>(like, "$display"),
                                 setting_.program.dialect().codePage,
                                 foreignPage && !trial.isKeptAnswer ? &*foreignPage : nullptr));
  if (seen.abend) effects.emplace_back("$abend", formats::text(*seen.abend));
  // Nothing takes the code that a called program leaves to a CICS transaction.
  if (seen.returnCode &&
      (setting_.decision.interface.setsReturnCode || !setting_.program.isUnderCics()))
    effects.emplace_back("$returnCode", *seen.returnCode);
  addEmptyLists(effects, like);
  for (const std::string& key : trial.unset) formats::removeKey(effects, key);
}

Answer Judge::answerOf(const Trial& trial, const Observation& seen,
                       const formats::Object& like) const {
  Answer answer{whyNotForeseen(setting_.decision, seen.effects)};
  if (answer.cause.empty() && trial.script)
    answer.cause = scriptCheck_.partingOf(*trial.script, seen.effects.calls);
  if (!answer.cause.empty()) return answer;
  addEffects(answer, trial, seen, like);
  // Nobody sees a program's storage after an abend.
  if (seen.abend || formats::find(like, "$abend") != nullptr) return answer;
  if (const std::string* key = setting_.unwatchedKey(trial.expect)) {
    answer.cause = "it expects " + *key + ", which is nothing that the decision's caller can see";
    return answer;
  }
  addFields(answer, seen, like);
  answer.strays = straysOf(setting_, trial, seen.extents);
  return answer;
}

std::vector<formats::Difference> Judge::compare(const Trial& trial, const formats::Object& expect,
                                                const Answer& answer) const {
  if (!answer.cause.empty()) return {};
  formats::Object fields;
  formats::Object effects;
  for (const auto& member : expect)
    (member.first.starts_with('$') ? effects : fields).push_back(member);
  addUnchanged(setting_, trial, effects, answer.effects);
  // The abend is the difference, and not each field that it has taken away.
  if (formats::find(answer.effects, "$abend") && !formats::find(expect, "$abend")) fields.clear();
  std::vector<formats::Difference> differences =
      target::compare(fields, answer.fields, answer.kinds, normalisations_);
  std::ranges::move(
      trial.isKeptAnswer
          ? target::compare(effects, answer.effects, kinds_, normalisations_)
          : target::compareStrictly(effects, answer.effects, kinds_, trial.unset, normalisations_),
      std::back_inserter(differences));
  return differences;
}

formats::FixtureResult resultOf(Answer answer, std::vector<formats::Difference> differences,
                                const std::string& doubt) {
  const auto effects = std::ranges::find_if(
      differences, [](const formats::Difference& one) { return one.key.starts_with('$'); });
  differences.insert(effects, answer.strays.begin(), answer.strays.end());
  if (!answer.cause.empty() || !differences.empty()) {
    return {.cause = std::move(answer.cause), .differences = std::move(differences)};
  }
  return {.status = doubt.empty() ? formats::Status::Passed : formats::Status::Skipped,
          .cause = doubt};
}

}  // namespace cobeq::harness
