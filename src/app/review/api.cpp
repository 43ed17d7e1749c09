#include "api.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "cobeq/app/commands/report.hpp"
#include "cobeq/app/commands/verdict_changes.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/ledger/amendable.hpp"
#include "cobeq/project/migration.hpp"
#include "cobeq/report/dossier.hpp"
#include "cobeq/report/outcomes.hpp"
#include "fixture_views.hpp"
#include "form_views.hpp"
#include "messages.hpp"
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
    : options_(options), console_(console), paths_(project::suiteFiles(options.suites)) {
  // What cannot be shown is refused now, where someone has a terminal to mend it in.
  for (const std::filesystem::path& path : paths_) {
    auto reading = std::make_shared<const Reading>(path, console);
    names_.push_back(reading->assessment().dossier.suite.decision);
    // The page opens with the first. An estate's others would fill the memory.
    readings_.push_back(readings_.empty() ? std::move(reading) : nullptr);
  }
}

Object Api::answer(std::string_view name, const Object& request) {
  static const std::map<std::string_view, Object (Api::*)(const Object&)> calls{
      {"decisions", &Api::listDecisions},
      {"decision", &Api::showDecision},
      {"rule", &Api::showRule},
      {"what-if", &Api::whatIf},
      {"failures", &Api::showFailures},
      {"outcomes", &Api::showOutcomes},
      {"comments", &Api::listComments},
      {"amendable", &Api::showAmendable},
      {"stamp", &Api::tellStamp},
      {"preview", &Api::preview},
      {"record", &Api::record}};
  const auto call = calls.find(name);
  if (call == calls.end()) throw InputError({}, "there is no such call");
  return (this->*call->second)(request);
}

std::vector<report::Assessment> Api::assessments() const { return mapped(paths_, assessFile); }

Object Api::listDecisions(const Object& /*request*/) {
  return Members().add("decisions", names_).add("signs", !options_.key.empty()).take();
}

Object Api::showDecision(const Object& request) {
  const auto reading = readingOf(request);
  Object view = viewOfDecision(reading->assessment());
  view.emplace_back("stamp", formats::text(reading->stamp()));
  return view;
}

Object Api::showRule(const Object& request) {
  const auto reading = readingOf(request);
  const std::vector<formats::InventoryRule>& rules = reading->assessment().dossier.inventory.rules;
  const std::string id = textIn(request, "rule");
  const auto rule = std::ranges::find(rules, id, &formats::InventoryRule::id);
  if (rule == rules.end()) throw InputError({}, "the decision has no rule " + id);
  return viewOfRule(reading->assessment(), rule - rules.begin());
}

Object Api::showFailures(const Object& request) {
  return viewOfFailures(readingOf(request)->assessment());
}

Object Api::showOutcomes(const Object& request) {
  const auto reading = readingOf(request);
  report::Outcomes outcomes = report::outcomesOf(reading->decided().model().decision,
                                                 &reading->assessment().dossier.inventory);
  report::keepMatches(outcomes, textIn(request, "find"));
  return Members()
      .add("counts", report::countsInWords(outcomes.counts))
      .add("guide", report::guideToOutcomes())
      .add("reading", report::toJson(outcomes))
      .add("csv", report::toCsv(outcomes))
      .take();
}

Object Api::listComments(const Object& request) {
  Members comments;
  for (const auto& [rule, own] :
       report::commentsOfRules(readingOf(request)->decided().model().decision)) {
    if (!own.empty()) comments.add(rule, own);
  }
  return comments.take();
}

Object Api::showAmendable(const Object& request) {
  return viewOfAmendable(*readingOf(request), textIn(request, "rule"));
}

Object Api::tellStamp(const Object& request) {
  return Members().add("stamp", readingOf(request)->stamp()).take();
}

Object Api::whatIf(const Object& request) {
  const auto reading = readingOf(request);
  const formats::Suite& suite = reading->assessment().dossier.suite;
  const Object given = withPlainAmounts(suite, memberOf<Object>(request, "given"));
  return viewOfWhatIf(reading->assessment(), ledger::whatIfOf(reading->decided(), suite, given));
}

Object Api::preview(const Object& request) {
  const auto reading = readingOf(request);
  ledger::Proposal proposal = proposalOf(request, *reading);
  proposal.dryRun = true;
  proposal.skipsSearch = memberOf<bool>(request, "skipsSearch");
  ledger::Effect effect;
  try {
    effect = applyProposal(proposal, report::assessor());
  } catch (const InputError& error) {
    throw errorInKeys(error, reading->assessment().dossier.suite);
  }
  if (!proposal.skipsSearch) commands::addVerdictChanges(reading->assessment(), effect);
  return viewOfEffect(reading->assessment(), effect);
}

Object Api::record(const Object& request) {
  const std::lock_guard lock(recordingMutex_);
  // What is signed for is read afresh, whatever the files' times say.
  const Reading reading(paths_[indexOf(request)], {});
  if (reading.stamp() != textIn(request, "stamp")) {
    const std::lock_guard forgetting(readingsMutex_);
    readings_[indexOf(request)] = nullptr;
    throw InputError({}, "the suite, its results or its ledger changed after this page showed them",
                     "preview it again");
  }
  const ledger::Entry entry = applyProposal(proposalOf(request, reading), report::assessor()).entry;
  ++recorded_;
  const std::string lead = fmt::format("Recorded as entry {}: ", entry.number);
  console_.log(lead + summaryOf(entry) + "\n");
  const report::Dossier& dossier = reading.assessment().dossier;
  report::Glossary glossary = report::glossaryOf(dossier.suite, dossier.inventory);
  return Members().add("summary", lead + summaryForPage(glossary, entry)).take();
}

size_t Api::indexOf(const Object& request) const {
  const size_t index = countIn(request, "decision");
  if (index >= paths_.size()) throw InputError({}, "there is no such decision");
  return index;
}

std::shared_ptr<const Reading> Api::readingOf(const Object& request) {
  const size_t index = indexOf(request);
  const std::lock_guard lock(readingsMutex_);
  std::shared_ptr<const Reading>& reading = readings_[index];
  if (!reading || !reading->isCurrent())
    reading = std::make_shared<const Reading>(paths_[index], Console());
  return reading;
}

ledger::Proposal Api::proposalOf(const Object& request, const Reading& reading) const {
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
  proposal.statement = countIn(request, "statement");
  if (formats::find(request, "values") != nullptr) {
    std::string& text = proposal.when.empty() ? proposal.then : proposal.when;
    text = ledger::withValues(text, reading.assessment().dossier.inventory.constants,
                              textsIn(request, "values"));
  }
  proposal.fixtures = textsIn(request, "fixtures");
  proposal.name = textIn(request, "name");
  proposal.withdraws = countIn(request, "withdraws");
  proposal.groups = textsIn(request, "groups");
  proposal.category = textIn(request, "category");
  proposal.owner = textIn(request, "owner");
  return proposal;
}

}  // namespace cobeq::review
