// What a suite records of where its decision came from, and the way back from that record.
#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/analysis/describe.hpp"
#include "cobeq/analysis/ports.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/front/source/sources.hpp"
#include "cobeq/project/load.hpp"
#include "cobeq/project/removals.hpp"
#include "cobeq/project/suites.hpp"

namespace cobeq::project {
namespace fs = std::filesystem;
namespace {

formats::DialectRecord recordOf(const storage::Dialect& dialect) {
  formats::DialectRecord record{.name = dialect.isIbm() ? "ibm" : "gnucobol",
                                .codePage = dialect.codePage.name};
  if (dialect.trunc == storage::Trunc::Bin) record.trunc = "bin";
  if (dialect.trunc == storage::Trunc::Opt) record.trunc = "opt";
  if (dialect.arith == storage::Arith::Extend) record.arith = "extend";
  if (dialect.numproc == storage::Numproc::Pfd) record.numproc = "pfd";
  return record;
}

/// Its fixtures would be others if all its data access were requests and replies.
bool keepsState(const analysis::Decision& decision) {
  return std::ranges::any_of(decision.ports->all, [&](const analysis::Port& port) {
    return !port.whyScripted.empty() ||
           std::ranges::any_of(port.requests, [&](program::RequestId id) {
             return decision.ports->wiring[id].isRecorded != port.command->isRecorded;
           });
  });
}

formats::Origin originOf(const Loaded& loaded, const fs::path& suiteFile) {
  const Request& request = loaded.request;
  const formats::DecisionConfiguration& wanted = request.wanted;
  const program::Program& program = *loaded.decision.program;
  formats::Origin origin{.program = program.mainUnit().name,
                         .dialect = recordOf(program.dialect())};
  if (wanted.settings.compilerOptions)
    origin.dialect.options = wanted.settings.compilerOptions->text;
  origin.revision = formats::modelRevision;
  origin.keepsState = keepsState(loaded.decision);
  if (wanted.entry) origin.entry = program.mainUnit().entries[loaded.decision.entry].name;
  if (wanted.paragraph) {
    const auto [first, last] = analysis::splitRange(wanted.paragraph->text);
    origin.paragraph = first == last ? first : first + " THRU " + last;
  }
  for (const fs::path& folder : request.read.folders) {
    origin.copybookFolders.push_back(formats::recordedPath(folder, suiteFile));
  }
  if (!request.configuration.empty()) {
    origin.configuration = formats::recordedPath(request.configuration, suiteFile);
  }
  if (!request.read.encoding.empty()) origin.encoding = request.read.encoding;
  if (wanted.settings.sourceFormat) origin.sourceFormat = wanted.settings.sourceFormat->text;
  origin.tabWidth = static_cast<int>(request.read.tabWidth);
  std::vector<fs::path> files;
  for (const source::File& file : program.sources->files()) {
    if (file.origin == source::FileOrigin::Disk) files.push_back(file.path);
  }
  for (const formats::Extract& extract : wanted.extracts) files.emplace_back(extract.path.text);
  if (!loaded.decision.ports->tables.empty()) {
    for (const formats::Placed& file : wanted.settings.definitions) files.emplace_back(file.text);
  }
  formats::recordSources(origin, files, suiteFile);
  return origin;
}

/// What the configuration, if it is still there, says of the suite's decision.
void addConfiguration(Request& request, const formats::Suite& suite, const fs::path& suiteFile,
                      Diagnostics& warnings) {
  if (suite.origin.configuration.empty()) return;
  const fs::path path = formats::resolvedPath(suite.origin.configuration, suiteFile);
  if (std::error_code ignored; !fs::exists(path, ignored)) {
    warnings.push_back(
        {Severity::Warning,
         {suiteFile.string()},
         fmt::format("the suite's configuration, {}, is no longer there", path.string()),
         "put it back if it corrects the decision's inputs or outputs"});
    return;
  }
  const formats::Configuration configuration = formats::readConfiguration(path);
  request.configuration = path;
  request.wanted.settings = configuration.settings;
  for (const formats::DecisionConfiguration& configured : configuration.decisions) {
    if (configured.name.text == suite.decision) request.wanted = configured;
  }
}

/// The suite's own record wins over the configuration, which may have changed since.
void addOrigin(Request& request, const formats::Suite& suite, const fs::path& suiteFile) {
  const formats::Origin& origin = suite.origin;
  const auto placed = [&](const std::string& text) {
    return formats::Placed{text, {suiteFile.string()}};
  };
  const auto ifAny = [&](const std::string& text) {
    return text.empty() ? std::nullopt : std::optional(placed(text));
  };
  formats::DecisionConfiguration& wanted = request.wanted;
  wanted.name = placed(suite.decision);
  wanted.source = placed(formats::resolvedPath(suite.source, suiteFile).string());
  wanted.program = ifAny(origin.program);
  wanted.entry = ifAny(origin.entry);
  wanted.keepsState =
      origin.keepsState || std::ranges::any_of(suite.fixtures, [](const formats::Fixture& one) {
        return formats::find(one.given, "$tables") != nullptr;
      });
  wanted.paragraph = ifAny(origin.paragraph);
  if (!suite.fields.empty()) wanted.aliases.clear();
  for (const formats::FieldRecord& field : suite.fields) {
    if (field.key == field.reference) continue;
    wanted.aliases.push_back({placed(field.reference), placed(field.key)});
  }

  formats::Settings& settings = wanted.settings;
  settings.copybooks.clear();
  for (const std::string& folder : origin.copybookFolders) {
    settings.copybooks.push_back(placed(formats::resolvedPath(folder, suiteFile).string()));
  }
  settings.dialect = placed(origin.dialect.name);
  if (origin.dialect.name == "ibm") settings.codePage = placed(origin.dialect.codePage);
  settings.compilerOptions = placed(origin.dialect.options);
  settings.encoding = placed(origin.encoding);
  settings.sourceFormat = placed(origin.sourceFormat);
  settings.tabWidth = origin.tabWidth;
  request.read = readOptionsOf(settings);
}

Loaded loadOrThrow(const Request& request, bool otherDialect) {
  std::vector<Attempt> attempts = load(request, {.otherDialect = otherDialect});
  std::optional<Loaded>& loaded = attempts.front().loaded;
  if (!loaded) throw InputError(std::move(attempts.front().errors));
  return *std::move(loaded);
}

}  // namespace

Request requestOfOrigin(const formats::Suite& suite, const fs::path& suiteFile) {
  Request request;
  addOrigin(request, suite, suiteFile);
  return request;
}

Loaded loadOfSuite(const formats::Suite& suite, const fs::path& suiteFile, bool otherDialect) {
  Request request;
  Diagnostics warnings;
  addConfiguration(request, suite, suiteFile, warnings);
  addOrigin(request, suite, suiteFile);
  Loaded loaded = loadOrThrow(request, otherDialect);

  // The record includes the main program's CBL lines, which must not reach its callees. So it is
  // used only where the configuration no longer leads to it.
  const formats::DialectRecord& recorded = suite.origin.dialect;
  const formats::DialectRecord now = recordOf(loaded.decision.program->dialect());
  if (now.trunc != recorded.trunc || now.arith != recorded.arith ||
      now.numproc != recorded.numproc) {
    request.wanted.settings.trunc = {recorded.trunc};
    request.wanted.settings.arith = {recorded.arith};
    request.wanted.settings.numproc = {recorded.numproc};
    loaded = loadOrThrow(request, otherDialect);
  }

  const fs::path inventory = inventoryFileOf(suiteFile);
  if (std::error_code ignored; fs::exists(inventory, ignored)) {
    const formats::Inventory earlier = formats::readInventory(inventory);
    analysis::keepRuleIds(loaded.decision, earlier);
    if (loaded.otherDialect) analysis::keepRuleIds(*loaded.otherDialect, earlier);
  }
  loaded.warnings.insert(loaded.warnings.begin(), warnings.begin(), warnings.end());
  return loaded;
}

Loaded loadOtherVersion(const formats::Suite& suite, const fs::path& suiteFile,
                        const fs::path& source) {
  Request request;
  Diagnostics warnings;
  addConfiguration(request, suite, suiteFile, warnings);
  addOrigin(request, suite, suiteFile);
  formats::DecisionConfiguration& wanted = request.wanted;
  formats::Settings& settings = wanted.settings;
  const fs::path home = fs::absolute(request.source()).parent_path();
  if (std::error_code ignored; fs::is_directory(home, ignored)) {
    settings.copybooks.insert(settings.copybooks.begin(), {home.string()});
  }
  settings.dialect = {"gnucobol"};
  settings.codePage.reset();
  request.read = readOptionsOf(settings);
  wanted.source = {source.string()};
  // These steer a search, rename, or are in the suite already. They may name what this version
  // lacks.
  wanted.aliases.clear();
  wanted.normalisations.clear();
  wanted.requestPaths.clear();
  wanted.responsePaths.clear();
  wanted.dates.clear();
  wanted.examples.clear();
  wanted.assume.clear();
  wanted.properties.clear();
  wanted.balances.clear();
  wanted.extracts.clear();
  wanted.keys.clear();
  wanted.tables = suite.tables;

  request.isOptional = true;
  std::vector<Attempt> attempts = load(request);
  if (attempts.empty()) {
    // A yearly release often has another PROGRAM-ID.
    wanted.program.reset();
    request.isOptional = false;
    attempts = load(request);
  }
  std::optional<Loaded>& loaded = attempts.front().loaded;
  if (!loaded) throw InputError(std::move(attempts.front().errors));
  loaded->warnings = std::move(warnings);
  return *std::move(loaded);
}

Skeleton skeletonOf(const Loaded& loaded, const fs::path& out) {
  const std::string& name = loaded.decision.name;
  const fs::path suiteFile = formats::suitePath(out, name);
  Skeleton skeleton{{.decision = name,
                     .source = formats::recordedPath(loaded.request.source(), suiteFile),
                     .origin = originOf(loaded, suiteFile),
                     .fields = analysis::describeFields(loaded.decision),
                     .recordFields = analysis::describeRecordFields(loaded.decision),
                     .sql = analysis::describeSql(loaded.decision),
                     .tables = analysis::describeTables(loaded.decision),
                     .scripted = analysis::describeScripted(loaded.decision)},
                    analysis::inventoryOf(loaded.decision)};
  formats::recordNormalisations(loaded.request.wanted, skeleton.suite);
  formats::Inventory& inventory = skeleton.inventory;
  inventory.source =
      formats::recordedPath(loaded.request.source(), formats::inventoryPath(out, name));
  inventory.sourceHash = skeleton.suite.origin.sourceHash;
  for (const formats::Placed& assumption : loaded.request.wanted.assume) {
    inventory.assumptions.push_back(assumption.text);
  }
  recordRemovals(loaded, inventory);
  return skeleton;
}

}  // namespace cobeq::project
