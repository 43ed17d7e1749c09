#include "cobeq/harness/finding.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/target/credentials.hpp"
#include "judging/judge.hpp"

namespace cobeq::harness {
namespace {

using formats::EvidenceKind;
using formats::FixtureResult;
using formats::Status;

constexpr const char* refutedBefore = "an earlier run on the mainframe refuted it";

/// Away from a mainframe, an answer that depends on the platform may be either platform's.
FixtureResult byDriver(const formats::Fixture& fixture, const formats::Object& answer,
                       const target::FieldKinds& kinds, bool isOtherPlatform) {
  auto differences = target::compareAnswer(fixture.given, fixture.expect, answer, kinds);
  const auto& other = fixture.platform;
  if (isOtherPlatform && other &&
      (differences.empty() || other->expect.empty() ||
       target::compareAnswer(fixture.given, other->expect, answer, kinds).empty())) {
    return {.status = Status::Skipped, .cause = "its answer depends on the platform"};
  }
  return resultOf({}, std::move(differences),
                  isOtherPlatform && !fixture.restsOn.empty() ? restsOnMainframe : "");
}

}  // namespace

Finding judgeOwnDriver(const formats::Suite& suite, std::span<const target::Answer> answers,
                       const std::string& commandLine, bool isMainframe) {
  Finding finding;
  formats::Evidence& evidence = finding.evidence;
  const target::PublicCommand command = target::publicCommandOf(commandLine);
  if (isMainframe) {
    evidence = {EvidenceKind::Mainframe, suite.decision, mainframeTarget};
    evidence.notes.push_back(
        "A driver of the user's own answered, and the user says that it ran "
        "on a mainframe: " +
        command.text);
  } else {
    evidence = {EvidenceKind::Confirm, suite.decision, "the user's driver: " + command.text};
    evidence.notes.emplace_back("cobeq does not know what the driver ran, or where.");
  }
  evidence.notes.emplace_back("Of a driver's answers, only the keys of `expect` are compared.");
  const std::vector<std::string> hashes = bindingsOf(suite, evidence.kind, evidence.target);
  const target::FieldKinds kinds = target::kindsOf(suite);
  const bool isOtherPlatform = !isMainframe && suite.origin.dialect.name == "ibm";
  for (size_t at = 0; at < answers.size(); ++at) {
    const formats::Fixture& fixture = suite.fixtures[at];
    const auto* answer = std::get_if<formats::Object>(&answers[at]);
    const formats::Value* error = answer != nullptr ? formats::find(*answer, "$error") : nullptr;
    FixtureResult result;
    if (answer != nullptr && error == nullptr) {
      result = byDriver(fixture, *answer, kinds, isOtherPlatform);
    } else {
      result.cause = error != nullptr ? "the driver answered " + target::excerptOf(*error)
                                      : std::get<target::NoAnswer>(answers[at]).cause;
      // A link that fails refutes nothing, and must not cost a result that the mainframe has given.
      if (isMainframe) {
        result.status = Status::Skipped;
        finding.notRun.push_back(fixture.id);
      }
    }
    result.id = fixture.id;
    result.hash = hashes[at];
    evidence.results.push_back(std::move(result));
  }
  // A mainframe's answers stay as they are, since a reviewer may adopt them.
  if (!isMainframe) command.credentials.hideIn(evidence);
  return finding;
}

void keep(Finding& finding, const std::filesystem::path& path,
          const std::optional<formats::Evidence>& stored) {
  formats::Evidence& evidence = finding.evidence;
  if (evidence.kind != EvidenceKind::Mainframe) return writeEvidence(path, evidence);
  const formats::Evidence earlier = stored.value_or(evidence);
  if (earlier.kind != EvidenceKind::Mainframe) {
    throw InputError({path.string()}, "this file holds the results of another command",
                     "move it away");
  }
  // Its results would get a new seal.
  if (earlier.isEdited) {
    throw InputError({path.string()}, "this evidence was edited", "restore it, or move it away");
  }
  std::map<std::string, const FixtureResult*> byHash;
  for (const FixtureResult& result : earlier.results) byHash[result.hash] = &result;
  std::set<std::string> current;
  for (FixtureResult& result : evidence.results) {
    current.insert(result.hash);
    const auto found = byHash.find(result.hash);
    if (found == byHash.end() || found->second->status == Status::Skipped) continue;
    const FixtureResult& old = *found->second;
    if (result.status == Status::Skipped) {
      result = {result.id, result.hash, old.status, old.cause, old.differences, old.wasRefuted};
      std::erase(finding.notRun, result.id);
    } else if (result.status == Status::Passed &&
               (old.status == Status::Failed || old.wasRefuted)) {
      result.wasRefuted = true;
      result.cause += (result.cause.empty() ? "" : "; ") + std::string(refutedBefore);
    }
  }
  formats::Evidence kept = evidence;
  for (const FixtureResult& result : earlier.results) {
    if (!current.contains(result.hash) && result.status != Status::Skipped) {
      kept.results.push_back(result);
    }
  }
  for (const std::string& note : earlier.notes) {
    if (std::ranges::count(kept.notes, note) == 0) kept.notes.push_back(note);
  }
  writeEvidence(path, kept);
}

}  // namespace cobeq::harness
