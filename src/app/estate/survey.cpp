// The first look at an estate: what each file's decisions are called, and how large they are.
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "omissions.hpp"
#include "shards.hpp"
#include "steps.hpp"

namespace cobeq::estate {
namespace {

project::SuiteRules programsOfOwnFile(const project::Loaded& loaded) {
  const program::Program& program = *loaded.decision.program;
  const formats::DecisionConfiguration& wanted = loaded.request.wanted;
  project::SuiteRules suite{.isWhole = !wanted.paragraph && !wanted.entry};
  for (const program::Unit& unit : program.units) {
    if (unit.file == program.mainUnit().file) suite.programs.push_back({unit.name});
  }
  return suite;
}

Done survey(const project::Request& shared, const Console& console) {
  const project::Request request = withOwnIndex(shared);
  const std::vector<project::Attempt> attempts = project::load(request);
  std::vector<std::string> names;
  std::vector<project::SuiteRules> suites;
  size_t rules = 0;
  for (const project::Attempt& attempt : attempts) {
    console.diagnoseAll(attempt.loaded ? attempt.loaded->warnings : attempt.errors);
    if (!attempt.loaded) continue;
    names.push_back(attempt.loaded->decision.name);
    suites.push_back(programsOfOwnFile(*attempt.loaded));
    rules += attempt.loaded->decision.rules.size();
  }
  const commands::Outcome outcome{.summary = formats::Members()
                                                 .add("programs", attempts.size())
                                                 .add("failed", attempts.size() - names.size())
                                                 .add("rules", rules)
                                                 .add("names", names)
                                                 .take()};
  return {outcome, outcome, dependenciesOf(request), std::move(suites)};
}

}  // namespace

Task surveyTask(const project::Request& request, const commands::GenerateOptions& options) {
  const std::filesystem::path& out = options.source.out;
  return {.subject = request.source(),
          .slot = {options.check ? "" : recordPath(out, labelOf(request, out), "survey"),
                   keyOf(request, options.source)},
          .weight = weightOf(request.source()),
          .work = [request](int, const Console& console) { return survey(request, console); }};
}

std::string keyOf(const project::Request& request, const project::SourceOptions& options) {
  // All are named, so that a new option cannot be forgotten here.
  const auto& [sources, folders, paragraph, decision, dialect, encoding, sourceFormat, tabWidth,
               codePage, configuration, jobs, out] = options;
  std::vector<std::string> words{request.wanted.name.text, request.isOptional ? "optional" : "",
                                 std::to_string(tabWidth.value_or(0))};
  for (const auto* word : {&paragraph, &decision, &dialect, &encoding, &sourceFormat, &codePage})
    words.push_back(word->value_or(""));
  std::vector<std::filesystem::path> paths{request.source(), request.configuration};
  paths.insert(paths.end(), request.read.folders.begin(), request.read.folders.end());
  for (const std::filesystem::path& path : paths) {
    const bool isThere = std::filesystem::exists(path);
    words.push_back(path.empty() ? ""
                                 : formats::recordedPath(path, formats::suitePath(out, "any")));
    words.emplace_back(isThere ? "there" : "absent");
  }
  return formats::toJsonLine(formats::asValue(words));
}

project::Request withOwnIndex(project::Request request) {
  request.read.index = std::make_shared<source::FolderIndex>();
  return request;
}

Dependencies dependenciesOf(const project::Request& request) {
  Dependencies dependencies{.read = {request.source()}, .lookups = request.read.index->lookups()};
  if (!request.configuration.empty()) dependencies.read.push_back(request.configuration);
  for (const formats::Extract& extract : request.wanted.extracts)
    dependencies.read.emplace_back(extract.path.text);
  if (request.wanted.seeds) dependencies.read.emplace_back(request.wanted.seeds->text);
  return dependencies;
}

}  // namespace cobeq::estate
