// The words here are those that older files have. They never change with cobeq's own.
#include "migration/reasons.hpp"

#include <algorithm>

#include "cobeq/base/text.hpp"

namespace cobeq::project {
namespace {

using formats::ReasonKind;
using Arguments = std::vector<std::string>;

/// What `text` has in the place of each `{}`, if it fits. Each is as short as it can be.
std::optional<Arguments> argumentsIn(std::string_view text, std::string_view words) {
  const size_t hole = words.find("{}");
  if (hole == std::string_view::npos)
    return text == words ? std::optional(Arguments()) : std::nullopt;
  if (!text.starts_with(words.substr(0, hole))) return std::nullopt;
  words.remove_prefix(hole + 2);
  const std::string_view next = words.substr(0, words.find("{}"));
  for (size_t end = text.find(next, words.empty() ? text.size() : hole);
       end != std::string_view::npos; end = text.find(next, end + 1)) {
    auto rest = argumentsIn(text.substr(end), words);
    if (!rest) continue;
    rest->emplace(rest->begin(), text.substr(hole, end - hole));
    return rest;
  }
  return std::nullopt;
}

/// From `WHAT (FILE:LINE)`.
formats::Stop stopIn(const std::string& text) {
  const size_t open = text.rfind(" (");
  const size_t colon = text.find_last_not_of("0123456789", text.size() - 2);
  if (open == std::string::npos || !text.ends_with(')') || text[colon] != ':') return {text};
  formats::Stop stop{text.substr(0, open), text.substr(open + 2, text.size() - open - 3)};
  for (const char* words : {"{}copybook {} was not found{}", "{}copybooks {} were not found{}"}) {
    const auto found = argumentsIn(stop.what, words);
    if (!found || found->at(1).starts_with("of the ")) continue;
    stop.copybooks = split(found->at(1), ", ");
  }
  return stop;
}

void supplyKind(formats::Reason& reason) {
  using enum ReasonKind;
  struct Released {
    ReasonKind kind;
    std::string_view words;
    bool endsInStop = false;
  };
  static constexpr auto all = std::to_array<Released>({
      {NoInput, "no input was found for this, and no proof that there is none: {}"},
      {NoInputForTest,
       "no input was found for which {} is {} at {}, and no proof that there is none; some runs "
       "stop early: {}",
       true},
      {NoInputForTest,
       "no input was found for which {} is {} at {}, and no proof that there is none"},
      {BreaksAssumption, "the only inputs found break the assumption {}"},
      {FiresExcluded, "the only inputs found fire {}, which is out of scope"},
      {NoOutput, "the runs that reach it set no output"},
      {NoResult, "the runs that reach it have no known result: {}", true},
      {BehindStop, "it lies behind a statement at which runs stop: {}", true},
      {StopsBefore, "runs stop before it: {}", true},
      {OtherEntry, "only another ENTRY leads to it; a decision with that `entry` can test it"},
      {MissingCode, "only a copybook that is missing can lead to it"},
      {NoWayOn, "no run was found that goes on to it from {}"},
      {TooManyCalls, "it appears to take about {} calls, and a fixture has at most {}"},
      {Excluded, "entry {} takes it out of scope"},
      {OnlyNear, "the nearest value found is up to {} steps from the threshold"},
      {NotShown, "no input was found for which a mistake here changes an output"},
      {CannotShow, "a mistake here changes no output: {}"},
      {Replaced, "an amendment has replaced the statements that hold it, or that lead to it"},
  });
  std::string text = reason.text;
  if (const auto found = argumentsIn(text, "{}; sequences of up to {} calls were tried too")) {
    text = found->front();
    reason.callsTried = parseInteger<uint32_t>(found->back()).value_or(0);
  }
  for (const Released& one : all) {
    const auto found = argumentsIn(text, one.words);
    if (!found) continue;
    reason.kind = one.kind;
    reason.arguments.assign(found->begin(), found->end() - (one.endsInStop ? 1 : 0));
    if (one.endsInStop) reason.stop = stopIn(found->back());
    return;
  }
}

/// `read` is a rule or a side. A proof for a first call alone is no proof.
template <class Read>
void supplyReason(Read& read) {
  using Status = decltype(read.status);
  std::string& text = read.reason.text;
  const bool isProved = read.status == Status::Unreachable;
  read.needsValidData = read.needsValidData && isProved;
  if (read.reason.kind != ReasonKind::None) return;
  if (!text.empty()) supplyKind(read.reason);
  if (!isProved || read.reason.kind != ReasonKind::None) return;
  if (text.find("(on a first call; state kept between calls") != std::string::npos) {
    read.status = Status::Unreached;
    read.reason = because(ReasonKind::LapsedProof);
    read.needsValidData = false;
    return;
  }
  if (const auto found = argumentsIn(text, "{} (provided that numbers hold valid digits)")) {
    text = found->front();
    read.needsValidData = true;
  }
  if (read.needsValidData && !text.ends_with(" (for valid data)")) text += formats::provisoOf(true);
  read.reason.kind = ReasonKind::Proved;
}

/// From `PROGRAM/PARAGRAPH/STATEMENT/ARM/NUMBER`.
formats::RuleArm armIn(const std::string& anchor) {
  if (anchor.ends_with("/amended")) return {};
  const std::string path = anchor.substr(0, anchor.rfind('/'));
  using enum formats::ArmKind;
  for (const formats::ArmKind kind :
       {Then, Else, Other, NoTarget, Raised, NotRaised, When, Target}) {
    const bool hasOwn = kind == When || kind == Target;
    const auto found =
        argumentsIn(path, "{}/{}/{}/" + std::string(nameOf(kind)) + (hasOwn ? " {}" : ""));
    if (found) return {kind, found->at(2), hasOwn ? found->back() : ""};
  }
  return {};
}

/// From `STATEMENT, where ..., gives 68.864, stored as 68.86`.
formats::ProvenanceStep stepIn(const std::string& text) {
  formats::ProvenanceStep step{text, text.starts_with("MOVE ")};
  const size_t gives = std::min(text.rfind(", gives "), text.size());
  const auto found = argumentsIn(std::string_view(text).substr(gives), ", gives {}, stored as {}");
  if (!found) return step;
  const size_t dots = found->front().find("...");
  const std::string statement = text.substr(0, std::min(text.find(", where "), gives));
  step.store = {found->front().substr(0, dots), dots != std::string::npos, found->back(), statement,
                statement.find(" ROUNDED") != std::string::npos};
  return step;
}

void supplyPlatform(std::optional<formats::PlatformDifference>& platform) {
  if (platform && join(platform->reasons, "").find("EBCDIC and ASCII") != std::string::npos)
    platform->comparesText = true;
}

void supplyFixture(formats::Fixture& fixture) {
  supplyPlatform(fixture.platform);
  if (fixture.legacy) supplyPlatform(fixture.legacy->platform);
  for (formats::Provenance& provenance : fixture.provenance) {
    if (!provenance.lastStore.exact.empty() || !provenance.earlierStores.empty()) continue;
    const auto losesDigits = [](const std::string& step) {
      return step.find(", stored as ") != std::string::npos;
    };
    if (std::ranges::none_of(provenance.steps, losesDigits)) continue;
    std::vector<formats::ProvenanceStep> steps;
    std::ranges::transform(provenance.steps, std::back_inserter(steps), stepIn);
    setSteps(provenance, steps);
  }
  // The words of a mutant do not give its hash.
  if (!fixture.goals.empty()) return;
  std::string why = fixture.why + ";";
  while (const auto found = argumentsIn(why, "{}fires {};{}")) {
    fixture.goals.push_back(found->at(1));
    why = found->back();
  }
}

}  // namespace

void supplyReasons(formats::Suite& suite) {
  std::ranges::for_each(suite.fixtures, supplyFixture);
  for (auto* list : {&suite.superseded, &suite.excluded})
    std::ranges::for_each(*list, supplyFixture, &formats::RetiredFixture::fixture);
}

void supplyReasons(formats::Inventory& inventory) {
  for (formats::InventoryRule& rule : inventory.rules) {
    supplyReason(rule);
    if (rule.reason.kind == ReasonKind::LapsedProof)
      withdrawProof(inventory, rule, rule.reason.kind);
    if (rule.arm == formats::RuleArm()) rule.arm = armIn(rule.anchor);
  }
  for (formats::Boundary& boundary : inventory.boundaries) {
    std::ranges::for_each(boundary.sides, supplyReason<formats::BoundarySide>);
    const size_t end = std::min(boundary.text.find(" PIC "), boundary.text.find(" ROUNDED"));
    using enum formats::BoundaryKind;
    if (boundary.item.empty() &&
        (boundary.kind == Size || boundary.kind == Sign || boundary.kind == Rounding))
      boundary.item = boundary.text.substr(0, end);
  }
  for (formats::Finding& finding : inventory.findings) {
    if (const auto found = argumentsIn(finding.text, "{}, and no WHEN names it{}");
        found && finding.subject.empty())
      finding.subject = found->front();
  }
  for (formats::Constant& constant : inventory.constants) {
    if (constant.value.starts_with("a table") || constant.value.ends_with(" bytes"))
      constant.isDescribed = true;
  }
}

formats::Omission openOmission(const std::filesystem::path& path) {
  formats::Omission omission = formats::readOmission(path);
  if (!omission.place.empty()) return omission;
  formats::Stop stop = stopIn(omission.reason);
  omission.place = std::move(stop.place);
  omission.copybooks = std::move(stop.copybooks);
  return omission;
}

formats::ParallelRun openParallelRun(const std::filesystem::path& path) {
  formats::ParallelRun run = formats::readParallelRun(path);
  for (const auto& [name, text] : run.facts)
    run.isUnfinished = run.isUnfinished || name == "Unfinished";
  return run;
}

std::optional<formats::Evidence> openEvidence(const std::filesystem::path& path) {
  std::optional<formats::Evidence> evidence = formats::readEvidence(path);
  if (!evidence) return evidence;
  for (formats::FixtureResult& result : evidence->results)
    result.wasRefuted |= result.cause.ends_with("an earlier run on the mainframe refuted it");
  return evidence;
}

}  // namespace cobeq::project
