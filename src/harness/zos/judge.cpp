// Holds each fixture to what the driver recorded of it.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "zos/answer.hpp"
#include "zos/clock.hpp"
#include "zos/jobs.hpp"

namespace cobeq::harness::zos {
namespace {

using formats::Difference;
using formats::FixtureResult;
using formats::Status;

bool liesUnder(std::string_view key, std::string_view outer) {
  return key.starts_with(outer) &&
         (key.size() == outer.size() || key[outer.size()] == '[' || key[outer.size()] == '.');
}

/// A failure or a doubt that follows from how the call has ended; nothing if it ended as expected.
std::optional<FixtureResult> byEnding(const Bench& bench, const Case& one, const Witness& witness) {
  const std::string expected = memberAs<std::string>(one.expect, "$abend");
  const std::string abend = abendOf(witness);
  if (abend == expected) {
    if (witness.returnCode || !abend.empty() || one.stopsRun) return std::nullopt;
    return FixtureResult{.cause = "the legacy program stopped the run, and the model returns"};
  }
  if (abend == "?" && !expected.empty() && !scheduleOf(bench).abends.contains(expected)) {
    return FixtureResult{.status = Status::Skipped,
                         .cause = "it abended, but only the job's log has the code"};
  }
  Difference difference{.key = "$abend"};
  if (!expected.empty()) difference.expected = formats::text(expected);
  if (!abend.empty()) difference.actual = formats::text(abend);
  if (abend == "?") difference.note = "it is another, whose code only the job's log has";
  return FixtureResult{.cause = abend.empty() ? "" : "the legacy program abended in this fixture",
                       .differences = {std::move(difference)}};
}

/// The model's clock is in UTC, and FUNCTION CURRENT-DATE ends in the site's offset from that.
bool isZoneOffset(const Difference& difference, const std::string& zone) {
  if (zone == "+0000" || !difference.expected || !difference.actual) return false;
  const std::string expected = formats::toJsonLine(*difference.expected);
  std::string actual = formats::toJsonLine(*difference.actual);
  if (const size_t at = actual.find(zone); at != std::string::npos) {
    return actual.replace(at, zone.size(), "+0000") == expected;
  }
  std::erase(actual, '"');
  return expected.find_first_not_of("\"+0") == std::string::npos && !actual.empty() &&
         zone.find(actual) != std::string::npos;
}

struct Comparison {
  const Bench& bench;
  const Judge& judge;
  const Case& one;
  const Witness& witness;
  Retiming clock;
};

/// What comes from the clock is held to the model at the time of the run, and all else to `expect`.
std::vector<Difference> differencesOf(const Comparison& comparison, const PartialAnswer& answer) {
  const Retiming& clock = comparison.clock;
  const auto against = [&](formats::Object expect) {
    // What is left of them is the call for the abend, whose code is compared.
    formats::removeKey(expect, "$calls");
    return comparison.judge.compare(comparison.one, expect, answer);
  };
  std::vector<Difference> differences = against(comparison.one.expect);
  std::erase_if(differences, [&](const Difference& one) { return clock.moved.contains(one.key); });
  if (!clock.moved.empty()) {
    for (Difference& difference : against(clock.expect)) {
      if (!clock.moved.contains(difference.key) || clock.ticking.contains(difference.key)) continue;
      difference.note = "at the time of the run";
      differences.push_back(std::move(difference));
    }
  }
  std::erase_if(differences, [&](const Difference& difference) {
    return std::ranges::any_of(
        answer.unseen, [&](const std::string& key) { return liesUnder(difference.key, key); });
  });
  return differences;
}

/// Whether any value of `expect` is compared as the fixture has it.
bool showsItsOwn(const formats::Value& value, const std::string& path,
                 const std::set<std::string>& hidden) {
  if (hidden.contains(path)) return false;
  if (const auto* list = value.as<formats::List>()) {
    for (size_t at = 0; at < list->size(); ++at) {
      if (showsItsOwn((*list)[at], fmt::format("{}[{}]", path, at), hidden)) return true;
    }
    return list->empty();
  }
  const auto* members = value.as<formats::Object>();
  return members == nullptr || std::ranges::any_of(*members, [&](const auto& member) {
           return showsItsOwn(member.second, (path.empty() ? "" : path + ".") + member.first,
                              hidden);
         });
}

FixtureResult byAnswer(const Comparison& comparison) {
  const auto& [bench, judge, one, witness, clock] = comparison;
  PartialAnswer answer =
      partialAnswerOf(bench, judge, one, witness, clock.moved.empty() ? one.expect : clock.expect);
  for (const BlindSpot& spot : blindSpotsOf(bench, one)) {
    answer.unseen.insert(spot.key);
    if (spot.isEssential) answer.doubt = spot.text;
    if (!spot.text.empty()) answer.caveats.push_back(spot.text);
  }
  std::vector<Difference> differences = differencesOf(comparison, answer);
  const std::string zone = witness.started.substr(16);
  if (bench.decision.interface.readsClock &&
      std::erase_if(differences,
                    [&](const Difference& found) { return isZoneOffset(found, zone); }) > 0) {
    answer.doubt = "an output seems to hold the site's offset from UTC";
  }
  std::set<std::string> hidden = answer.unseen;
  hidden.insert("$calls");
  hidden.insert(clock.moved.begin(), clock.moved.end());
  if (answer.doubt.empty() && !showsItsOwn({one.expect}, "", hidden)) {
    answer.doubt = "all that it expects comes from the clock, or cannot be seen";
  }
  FixtureResult result = resultOf(answer, std::move(differences),
                                  answer.doubt.empty() ? one.reservation : answer.doubt);
  if (result.status != Status::Passed) return result;
  std::set<std::string> caveats(answer.caveats.begin(), answer.caveats.end());
  if (clock.keepsPath) caveats.insert("it ran at another time than its $clock, on the same path");
  for (const std::string& key : clock.moved) {
    caveats.insert(withoutIndexes(key) + " is masked, since it comes from the clock");
  }
  result.cause = join(std::vector(caveats.begin(), caveats.end()), "; ");
  return result;
}

FixtureResult resultOfCase(Comparison comparison) {
  const Bench& bench = comparison.bench;
  const Case& one = comparison.one;
  const Witness& witness = comparison.witness;
  if (std::string fault = siteFaultOf(witness); !fault.empty()) {
    return {.status = Status::Skipped, .cause = std::move(fault)};
  }
  if (bench.decision.interface.readsClock) {
    comparison.clock = retime(bench, one, witness.started, witness.ended).value_or(Retiming());
    if (!comparison.clock.keepsPath || comparison.clock.moved.contains("$abend")) {
      return {.status = Status::Skipped,
              .cause = "its path depends on the clock, and is another at the time of the run"};
    }
  }
  if (std::optional<FixtureResult> result = byEnding(bench, one, witness)) return *result;
  return byAnswer(comparison);
}

std::vector<std::string> notesOn(const Bench& bench) {
  if (bench.decision.first) {
    return {
        "The kit's driver called a copy of the source, after cobeq's COPY and REPLACE, with an "
        "entry added."};
  }
  return {"The kit's driver called the site's load module, which is taken to be of this source."};
}

}  // namespace

Finding judge(const Subject& subject, const Results& results) {
  const Bench bench(subject);
  const std::vector<Witness> witnesses = witnessesOf(bench, results);
  std::map<std::string_view, const Witness*> byHash;
  for (const Witness& witness : witnesses) byHash[witness.hash] = &witness;
  Finding finding{.evidence = {formats::EvidenceKind::Mainframe, subject.suite.decision,
                               mainframeTarget, notesOn(bench)}};
  const bool isFromMainframe =
      results.isEbcdic && std::ranges::all_of(witnesses, [](const Witness& witness) {
        return witness.isFromMainframe || witness.started.empty();
      });
  if (!isFromMainframe) {
    finding.evidence.kind = formats::EvidenceKind::Confirm;
    finding.evidence.target = "a rehearsal of the mainframe kit";
  }
  const Judge judge(bench);
  std::set<std::string_view> used;
  for (const Case& one : bench.cases) {
    FixtureResult result{.status = Status::Skipped};
    const auto witness = byHash.find(one.hash);
    if (witness != byHash.end()) used.insert(one.hash);
    if (!one.refusal.empty()) {
      result.cause = "it is not in the kit, since " + one.refusal;
    } else if (witness == byHash.end()) {
      result.cause = "the results do not have it";
      finding.notRun.push_back(one.id);
    } else {
      result = resultOfCase({bench, judge, one, *witness->second});
      if (!siteFaultOf(*witness->second).empty()) finding.notRun.push_back(one.id);
    }
    result.id = one.id;
    result.hash = one.hash;
    finding.evidence.results.push_back(std::move(result));
  }
  finding.outdated = byHash.size() - used.size();
  return finding;
}

}  // namespace cobeq::harness::zos
