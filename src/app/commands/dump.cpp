// `cobeq dump`.
#include <set>

#include "cobeq/app/commands/sources.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/program/build.hpp"
#include "cobeq/front/program/dump.hpp"
#include "cobeq/front/syntax/parse.hpp"

namespace cobeq::commands {
namespace {

/// Each stage by its key in the summary. A later stage that fails leaves the earlier ones.
using Stages = std::vector<std::pair<std::string, std::string>>;

void addStages(const project::Request& request, const DumpOptions& options, const Console& console,
               Stages& stages) {
  const program::Bundle bundle = program::readBundle(request.source(), request.read);
  console.diagnoseAll(bundle.warnings);
  if (options.expandedSource) {
    stages.emplace_back("expanded", syntax::expandedText(*bundle.sources, *bundle.files.front()));
  }
  if (!options.layout && !options.instructions) return;
  std::string layout;
  std::string instructions;
  bool hasProgram = false;
  for (const program::OutermostProgram& one : program::outermostPrograms(bundle)) {
    const std::optional<formats::Placed>& wanted = request.wanted.program;
    if (wanted && upperCase(wanted->text) != upperCase(one.name)) continue;
    const program::Program program =
        program::buildProgram(bundle, one.indexInFile, project::dialectOf(request.wanted.settings));
    console.diagnoseAll(program.warnings);
    hasProgram = true;
    if (options.layout) layout += program::layoutText(program);
    if (options.instructions) instructions += program::instructionsText(program);
  }
  if (options.layout && hasProgram && layout.empty()) layout = "no data items\n";
  if (!layout.empty()) stages.emplace_back("layout", std::move(layout));
  if (!instructions.empty()) stages.emplace_back("ir", std::move(instructions));
}

}  // namespace

Outcome dump(const DumpOptions& options, const Console& console) {
  if (!options.expandedSource && !options.layout && !options.instructions) {
    throw InputError({}, "nothing to dump", "add --source, --layout or --ir");
  }
  Outcome outcome;
  formats::List files;
  int64_t failed = 0;
  std::set<std::filesystem::path> seen;
  for (const project::Request& request : project::findRequests(options.source)) {
    if (!seen.insert(request.source()).second) continue;
    Stages stages;
    try {
      addStages(request, options, console, stages);
    } catch (const InputError& error) {
      console.diagnoseAll(error.diagnostics());
      outcome.status = ExitStatus::BadInput;
      ++failed;
    }
    formats::Object file{{"source", formats::text(request.source().string())}};
    for (auto& [key, text] : stages) {
      outcome.text.append(outcome.text.empty() ? "" : "\n").append(text);
      file.emplace_back(key, formats::text(std::move(text)));
    }
    files.push_back({std::move(file)});
  }
  if (outcome.text.empty() && failed == 0) throw project::nothingFound(options.source);
  outcome.summary = {{"failed", formats::number(failed)}};
  outcome.summary.emplace_back("files", formats::Value{std::move(files)});
  return outcome;
}

}  // namespace cobeq::commands
