// `cobeq diff`.
#include "cobeq/app/commands/diff.hpp"

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/report/release_note.hpp"
#include "scripts.hpp"

namespace cobeq::commands {
namespace {

/// What has come of one pair of files.
struct Compared {
  std::vector<versions::Comparison> comparisons;
  versions::Both<std::vector<std::string>> unpaired;
  Diagnostics diagnostics;
};

Compared compareFiles(const versions::RequestPair& requests,
                      const versions::CompareOptions& options) {
  Compared compared;
  try {
    for (const versions::Pair& pair : loadPairs(requests, compared.unpaired)) {
      for (const project::Loaded& loaded : pair.loaded)
        std::ranges::copy(loaded.warnings, std::back_inserter(compared.diagnostics));
      compared.comparisons.push_back(compare(pair, options));
    }
  } catch (const InputError& error) {
    std::ranges::copy(error.diagnostics(), std::back_inserter(compared.diagnostics));
  }
  return compared;
}

void addToNote(Compared compared, const versions::RequestPair& requests,
               report::ReleaseNote& note) {
  std::ranges::move(compared.comparisons, std::back_inserter(note.comparisons));
  for (const size_t side : versions::bothSides)
    std::ranges::move(compared.unpaired[side], std::back_inserter(note.unpaired[side]));
  const auto error =
      std::ranges::find(compared.diagnostics, Severity::Error, &Diagnostic::severity);
  if (error == compared.diagnostics.end()) return;
  note.failures.push_back({{requests.requests[versions::older].source().string(),
                            requests.requests[versions::newer].source().string()},
                           error->message});
}

}  // namespace

Outcome diff(const DiffOptions& options, const Console& console) {
  versions::Pairing pairing = pairRequests(options.pairs);
  for (versions::RequestPair& pair : pairing.pairs) {
    for (project::Request& request : pair.requests) {
      if (options.effort) request.wanted.settings.effort = options.effort;
    }
  }
  const size_t threads = threadCount(options.pairs.source.jobs);
  const bool areMany = pairing.pairs.size() >= threads;
  versions::CompareOptions each{.threads = areMany ? 1 : threads, .progress = console.progress};
  if (!options.skipsConfirmation) each.scriptsOf = scriptsOf;
  std::vector<Compared> all(pairing.pairs.size());
  parallelFor(all.size(), areMany ? threads : 1,
              [&](size_t at, size_t) { all[at] = compareFiles(pairing.pairs[at], each); });

  report::ReleaseNote note{
      .paths = {options.pairs.paths[0].string(), options.pairs.paths[1].string()},
      .isOfFolders = pairing.isOfFolders,
      .unpaired = pairing.unpaired};
  for (size_t at = 0; at < all.size(); ++at) {
    if (!pairing.isOfFolders && hasErrors(all[at].diagnostics))
      throw InputError(all[at].diagnostics);
    console.diagnoseAll(all[at].diagnostics);
    addToNote(std::move(all[at]), pairing.pairs[at], note);
  }
  if (note.comparisons.empty() && note.failures.empty() && note.unpaired[0].empty() &&
      note.unpaired[1].empty())
    throw project::nothingFound(options.pairs.source);
  Outcome outcome{.status = !note.failures.empty()                       ? ExitStatus::BadInput
                            : verdictOf(note) == versions::Verdict::Same ? ExitStatus::Holds
                                                                         : ExitStatus::Differs,
                  .summary = toJson(note),
                  .text = toPlainText(note, options.listsAll)};
  if (!options.html.empty()) {
    writeFile(options.html, toHtml(note));
    outcome.text += "\nThe whole note is in " + options.html.string() + "\n";
  }
  return outcome;
}

}  // namespace cobeq::commands
