#include "api.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/app/commands/report.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/project/migration.hpp"
#include "cobeq/report/dossier.hpp"
#include "views.hpp"

namespace cobeq::review {
namespace {

using formats::Members;
using formats::Object;

/// Empty if it is absent.
template <class T>
T memberOf(const Object& request, std::string_view key) {
  const formats::Value* value = formats::find(request, key);
  if (value == nullptr) return {};
  if (const T* member = value->as<T>()) return *member;
  throw InputError({}, fmt::format("the request's `{}` is of the wrong type", key));
}

std::string textIn(const Object& request, std::string_view key) {
  return memberOf<std::string>(request, key);
}

uint32_t countIn(const Object& request, std::string_view key) {
  const std::string digits = memberOf<formats::Number>(request, key).text;
  if (digits.empty()) return 0;
  if (const auto count = parseInteger<uint32_t>(digits)) return *count;
  throw InputError({}, fmt::format("the request's `{}` is no count", key));
}

std::vector<std::string> textsIn(const Object& request, std::string_view key) {
  std::vector<std::string> texts;
  for (const formats::Value& one : memberOf<formats::List>(request, key)) {
    texts.push_back(textIn({{std::string(key), one}}, key));
  }
  return texts;
}

report::Assessment assessFile(const std::filesystem::path& path) {
  return report::assessSuite({path, project::openSuite(path)}, {});
}

}  // namespace

Api::Api(const ReviewOptions& options, const Console& console)
    : options_(options), console_(console) {
  for (project::LoadedSuite& loaded : project::loadSuites(options.suites)) {
    paths_.push_back(loaded.path);
    names_.push_back(loaded.suite.decision);
    // What cannot be shown is refused now, where someone has a terminal to mend it in.
    report::assessSuite(std::move(loaded), console);
  }
  readings_.resize(paths_.size());
}

Object Api::answer(std::string_view name, const Object& request) {
  static const std::map<std::string_view, Object (Api::*)(const Object&)> calls{
      {"decisions", &Api::listDecisions}, {"decision", &Api::showDecision},
      {"rule", &Api::showRule},           {"what-if", &Api::whatIf},
      {"preview", &Api::preview},         {"record", &Api::record}};
  const auto call = calls.find(name);
  if (call == calls.end()) throw InputError({}, "there is no such call");
  return (this->*call->second)(request);
}

std::vector<report::Assessment> Api::assessments() const { return mapped(paths_, assessFile); }

Object Api::listDecisions(const Object& /*request*/) {
  return Members().add("decisions", names_).add("signs", !options_.key.empty()).take();
}

Object Api::showDecision(const Object& request) {
  const auto reading = readAgain(indexOf(request));
  Object view = viewOfDecision(reading->assessment);
  view.emplace_back("stamp", formats::text(reading->stamp));
  return view;
}

Object Api::showRule(const Object& request) {
  const auto reading = lastReading(indexOf(request));
  const std::vector<formats::InventoryRule>& rules = reading->assessment.dossier.inventory.rules;
  const std::string id = textIn(request, "rule");
  const auto rule = std::ranges::find(rules, id, &formats::InventoryRule::id);
  if (rule == rules.end()) throw InputError({}, "the decision has no rule " + id);
  return viewOfRule(reading->assessment, rule - rules.begin());
}

Object Api::whatIf(const Object& request) {
  const size_t index = indexOf(request);
  const auto result = ledger::whatIf(paths_[index], memberOf<Object>(request, "given"));
  return viewOfWhatIf(lastReading(index)->assessment, result);
}

Object Api::preview(const Object& request) {
  ledger::Proposal proposal = proposalOf(request);
  proposal.dryRun = true;
  const ledger::Effect effect = applyProposal(proposal, report::assessor());
  return viewOfEffect(lastReading(indexOf(request))->assessment, effect);
}

Object Api::record(const Object& request) {
  const std::lock_guard lock(recordingMutex_);
  if (readAgain(indexOf(request))->stamp != textIn(request, "stamp")) {
    throw InputError({}, "the suite, its results or its ledger changed after this page showed them",
                     "reload the page, and look again");
  }
  const ledger::Entry entry = applyProposal(proposalOf(request), report::assessor()).entry;
  ++recorded_;
  const std::string summary =
      fmt::format("Recorded as entry {}: {}", entry.number, summaryOf(entry));
  console_.log(summary + "\n");
  return Members().add("summary", summary).take();
}

size_t Api::indexOf(const Object& request) const {
  const size_t index = countIn(request, "decision");
  if (index >= paths_.size()) throw InputError({}, "there is no such decision");
  return index;
}

std::shared_ptr<const Api::Reading> Api::readAgain(size_t index) {
  Reading reading{assessFile(paths_[index])};
  const report::Dossier& dossier = reading.assessment.dossier;
  reading.stamp = ledger::digestOfEvidence(dossier.suite, paths_[index]) +
                  (dossier.history.empty() ? "" : dossier.history.back().entry.hash);
  const std::lock_guard lock(readingsMutex_);
  return readings_[index] = std::make_shared<const Reading>(std::move(reading));
}

std::shared_ptr<const Api::Reading> Api::lastReading(size_t index) {
  if (const std::lock_guard lock(readingsMutex_); readings_[index]) return readings_[index];
  return readAgain(index);
}

ledger::Proposal Api::proposalOf(const Object& request) const {
  const std::optional<ledger::EntryKind> kind = ledger::entryKindOf(textIn(request, "kind"));
  if (!kind) throw InputError({}, "there is no such kind of decision");
  ledger::Proposal proposal{.kind = *kind, .key = options_.key, .jobs = options_.jobs};
  proposal.suite = paths_[indexOf(request)];
  proposal.reviewer = textIn(request, "reviewer");
  proposal.reason = textIn(request, "reason");
  proposal.rules = textsIn(request, "rules");
  proposal.classes = textsIn(request, "classes");
  proposal.then = textIn(request, "then");
  proposal.at = textIn(request, "at");
  proposal.when = textIn(request, "when");
  proposal.fixtures = textsIn(request, "fixtures");
  proposal.name = textIn(request, "name");
  proposal.withdraws = countIn(request, "withdraws");
  proposal.groups = textsIn(request, "groups");
  proposal.category = textIn(request, "category");
  proposal.owner = textIn(request, "owner");
  return proposal;
}

}  // namespace cobeq::review
