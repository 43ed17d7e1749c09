// `cobeq rules`.
#include <fmt/core.h>

#include <algorithm>
#include <mutex>
#include <unordered_set>

#include "cobeq/app/commands/sources.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/report/outcomes.hpp"
#include "cobeq/report/rule_table.hpp"

namespace cobeq::commands {
namespace {

constexpr int narrowest = 60;

/// What is kept of a request, so that only the programs in hand take memory.
struct Listing {
  bool isDone = false;
  Diagnostics diagnostics;
  std::string text;
  std::string csv;
  formats::List decisions;
  formats::List failures;
  size_t rules = 0;
};

formats::Value summaryOf(const project::Loaded& loaded) {
  const analysis::Decision& decision = loaded.decision;
  return {formats::Object{
      {"decision", formats::text(decision.name)},
      {"source", formats::text(loaded.request.source().string())},
      {"rules", formats::number(decision.rules.size())},
      {"technical", formats::number(report::technicalRulesOf(decision))},
      {"inputs", formats::listOf(decision.interface.inputs, &analysis::Field::key)},
      {"outputs", formats::listOf(decision.interface.outputs, &analysis::Field::key)}}};
}

void addOutcomeTables(const project::Loaded& loaded, const RulesOptions& options,
                      Listing& listing) {
  report::Outcomes reading = report::outcomesOf(loaded.decision);
  report::keepMatches(reading, options.find);
  const bool isEmpty = reading.all.empty() && reading.constants.empty() && !options.find.empty();
  listing.text += isEmpty ? reading.decision + ": no outcome has those words\n\n"
                          : report::toPlainText(reading) + "\n";
  listing.csv += report::toCsv(reading);
  std::get<formats::Object>(listing.decisions.back().data)
      .emplace_back("reading", formats::Value{report::toJson(reading)});
}

Listing listingOf(const project::Request& request, const RulesOptions& options) {
  Listing listing{.isDone = true};
  for (const project::Attempt& attempt : load(request, {.idsFrom = options.source.out})) {
    const Diagnostics& said = attempt.loaded ? attempt.loaded->warnings : attempt.errors;
    listing.diagnostics.insert(listing.diagnostics.end(), said.begin(), said.end());
    if (!attempt.loaded) {
      listing.failures.push_back(formats::text(request.source().string()));
      continue;
    }
    listing.decisions.push_back(summaryOf(*attempt.loaded));
    if (options.isByOutcome || !options.find.empty() || !options.csv.empty()) {
      addOutcomeTables(*attempt.loaded, options, listing);
    } else {
      listing.text += report::ruleTable(*attempt.loaded, std::max(options.width, narrowest)) + "\n";
    }
    listing.rules += attempt.loaded->decision.rules.size();
  }
  return listing;
}

/// Diagnostics come in the order of the requests, whatever the threads do, and each only once.
std::vector<Listing> listAll(const std::vector<project::Request>& requests,
                             const RulesOptions& options, const Console& console) {
  std::vector<Listing> listings(requests.size());
  std::unordered_set<std::string> said;
  size_t reported = 0;
  std::mutex mutex;
  parallelFor(requests.size(), threadCount(options.source.jobs), [&](size_t at, size_t) {
    console.progress(fmt::format("reading {} of {}: {}", at + 1, requests.size(),
                                 requests[at].source().string()));
    Listing listing = listingOf(requests[at], options);
    const std::scoped_lock lock(mutex);
    listings[at] = std::move(listing);
    for (; reported < listings.size() && listings[reported].isDone; ++reported) {
      for (const Diagnostic& diagnostic : std::exchange(listings[reported].diagnostics, {})) {
        if (said.insert(render(diagnostic)).second) console.diagnose(diagnostic);
      }
    }
  });
  return listings;
}

}  // namespace

Outcome rules(const RulesOptions& options, const Console& console) {
  if (!options.csv.empty() && lowerCase(options.csv.extension().string()) != ".csv")
    throw InputError({options.csv.string()},
                     "--csv names the file to write, and its name must end in .csv",
                     "choose a name such as rules.csv");
  Outcome outcome;
  formats::List decisions;
  formats::List failures;
  size_t rules = 0;
  // Without a byte order mark, Excel takes UTF-8 for the system's own encoding.
  std::string csv = "\uFEFF";
  for (Listing& listing : listAll(project::findRequests(options.source), options, console)) {
    outcome.text += std::exchange(listing.text, {});
    std::ranges::move(listing.decisions, std::back_inserter(decisions));
    std::ranges::move(listing.failures, std::back_inserter(failures));
    rules += listing.rules;
    csv += listing.csv;
  }
  const size_t programs = decisions.size() + failures.size();
  if (programs == 0) throw project::nothingFound(options.source);
  if (!options.csv.empty() && !decisions.empty()) writeFile(options.csv, csv);
  if (programs > 1) {
    outcome.text +=
        fmt::format("{} programs, {} failed, {} rules\n", programs, failures.size(), rules);
  } else if (!outcome.text.empty()) {
    outcome.text.pop_back();
  }
  if (!failures.empty()) outcome.status = ExitStatus::BadInput;
  outcome.summary = {{"programs", formats::number(programs)},
                     {"failed", formats::number(failures.size())},
                     {"rules", formats::number(rules)}};
  outcome.summary.emplace_back("decisions", formats::Value{std::move(decisions)});
  outcome.summary.emplace_back("failures", formats::Value{std::move(failures)});
  return outcome;
}

}  // namespace cobeq::commands
