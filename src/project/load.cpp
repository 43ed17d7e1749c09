#include "cobeq/project/load.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/analysis/describe.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/front/program/build.hpp"
#include "cobeq/front/program/reference.hpp"
#include "cobeq/front/syntax/tree.hpp"

namespace cobeq::project {
namespace fs = std::filesystem;
namespace {

void append(Diagnostics& to, const Diagnostics& more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// The warnings come first, but for those that an error at the same place says again.
Attempt failure(Diagnostics warnings, const InputError& error) {
  std::erase_if(warnings, [&](const Diagnostic& warning) {
    return std::ranges::any_of(error.diagnostics(), [&](const Diagnostic& other) {
      return other.position == warning.position;
    });
  });
  append(warnings, error.diagnostics());
  return {.errors = std::move(warnings)};
}

Diagnostics checkFolders(const Request& request) {
  Diagnostics warnings;
  for (const formats::Placed& folder : request.wanted.settings.copybooks) {
    if (std::error_code ignored; fs::is_directory(folder.text, ignored)) continue;
    warnings.push_back(
        formats::errorAt(folder, fmt::format("the copybook folder {} does not exist", folder.text),
                         "check its path"));
    warnings.back().severity = Severity::Warning;
  }
  return warnings;
}

std::vector<program::WrittenAssumption> assumptionsOf(const Request& request) {
  std::vector<program::WrittenAssumption> assumptions;
  assumptions.reserve(request.wanted.assume.size());
  for (const formats::Placed& written : request.wanted.assume) {
    assumptions.push_back({written.text, written.position, written.sourceLine});
  }
  for (const formats::Placed& written : request.wanted.properties) {
    assumptions.push_back({written.text, written.position, written.sourceLine, true});
  }
  return assumptions;
}

std::vector<program::OutermostProgram> choosePrograms(const Request& request,
                                                      const program::Bundle& bundle) {
  if (!request.wanted.program) return program::outermostPrograms(bundle);
  const formats::Placed& wanted = *request.wanted.program;
  // A nested program is a decision only where it is asked for by name.
  std::vector<std::string> names;
  for (const syntax::Program& one : bundle.files.front()->programs) {
    if (one.name == upperCase(wanted.text))
      return {{one.name, static_cast<uint32_t>(names.size())}};
    names.push_back(one.name);
  }
  if (request.isOptional) return {};
  Diagnostic error = formats::errorAt(
      wanted, fmt::format("{} has no program named {}", request.wanted.source.text, wanted.text),
      "it has " + join(names, ", "));
  throw InputError({std::move(error)});
}

bool hasParagraph(const program::Program& program, const Request& request) {
  return !request.wanted.paragraph ||
         !program::findParagraphs(program,
                                  analysis::splitRange(request.wanted.paragraph->text).first)
              .empty();
}

program::Program build(const program::Bundle& bundle, uint32_t indexInFile,
                       const formats::Settings& settings, const storage::Dialect& dialect) {
  program::Program program = program::buildProgram(bundle, indexInFile, dialect);
  if (!settings.arith) program::implyExtendedArithmetic(program);
  return program;
}

void addOtherDialect(Loaded& loaded, const program::Bundle& bundle, uint32_t indexInFile) {
  const storage::Dialect other = dialectOf(loaded.request.wanted.settings, true);
  try {
    loaded.otherDialect = analysis::otherDialectOf(
        loaded.decision, build(bundle, indexInFile, loaded.request.wanted.settings, other));
  } catch (const InputError& error) {
    Diagnostic warning = error.diagnostics().front();
    warning.severity = Severity::Warning;
    warning.message = fmt::format("no answer can be compared with that of {}, under which: {}",
                                  other.isIbm() ? "ibm" : "gnucobol", warning.message);
    loaded.warnings.push_back(std::move(warning));
  }
}

void keepEarlierIds(analysis::Decision& decision, const fs::path& inventory) {
  if (std::error_code ignored; fs::exists(inventory, ignored)) {
    analysis::keepRuleIds(decision, formats::readInventory(inventory));
  }
}

/// Nothing if the program lacks the request's paragraph and `mayLackIt`.
std::optional<Attempt> loadProgram(const Request& request, const LoadOptions& options,
                                   const program::Bundle& bundle, uint32_t indexInFile,
                                   Diagnostics warnings, bool mayLackIt) {
  try {
    program::Program program =
        build(bundle, indexInFile, request.wanted.settings, dialectOf(request.wanted.settings));
    if (mayLackIt && !hasParagraph(program, request)) return std::nullopt;
    append(warnings, program.warnings);
    analysis::Decision decision = analysis::analyse(std::move(program), request.wanted, warnings);
    if (request.names.contains(decision.name)) decision.name = request.names.at(decision.name);
    if (options.idsFrom)
      keepEarlierIds(decision, formats::inventoryPath(*options.idsFrom, decision.name));
    Loaded loaded{.decision = std::move(decision),
                  .request = request,
                  .warnings = warnings,
                  .bundle = std::make_shared<program::Bundle>(bundle)};
    if (options.otherDialect) addOtherDialect(loaded, bundle, indexInFile);
    return Attempt{std::move(loaded)};
  } catch (const InputError& error) {
    return failure(std::move(warnings), error);
  }
}

}  // namespace

std::vector<Attempt> load(const Request& request, const LoadOptions& options) {
  Diagnostics warnings = checkFolders(request);
  std::vector<Attempt> attempts;
  try {
    const program::Bundle bundle =
        program::readBundle(request.source(), request.read, assumptionsOf(request));
    append(warnings, bundle.warnings);
    const std::vector<program::OutermostProgram> programs = choosePrograms(request, bundle);
    for (const program::OutermostProgram& one : programs) {
      const bool isLastChance = attempts.empty() && &one == &programs.back() && !request.isOptional;
      std::optional<Attempt> attempt =
          loadProgram(request, options, bundle, one.indexInFile,
                      attempts.empty() ? warnings : Diagnostics(), !isLastChance);
      if (!attempt) continue;
      attempts.push_back(*std::move(attempt));
      // A name stands for one decision.
      if (!request.wanted.name.text.empty()) break;
    }
  } catch (const InputError& error) {
    attempts.push_back(failure(std::move(warnings), error));
  }
  return attempts;
}

Loaded loadAgain(const Loaded& like, const Request& request, const program::Bundle& bundle) {
  Attempt attempt = loadProgram(request, {.otherDialect = like.otherDialect.has_value()}, bundle,
                                like.decision.program->mainUnit().indexInFile, {}, false)
                        .value_or(Attempt());
  if (!attempt.loaded) throw InputError(std::move(attempt.errors));
  return *std::move(attempt.loaded);
}

Loaded loadOnly(const SourceOptions& source, const LoadOptions& options) {
  std::vector<Loaded> all;
  std::vector<std::string> names;
  for (const Request& request : findRequests(source)) {
    for (Attempt& attempt : load(request, options)) {
      if (!attempt.loaded) throw InputError(std::move(attempt.errors));
      names.push_back(attempt.loaded->decision.name);
      all.push_back(*std::move(attempt.loaded));
    }
    // Of a file's programs, the first is the one that a caller of the file gets.
    if (request.wanted.name.text.empty() && !request.isOptional && !all.empty()) break;
    if (all.size() < 2) continue;
    throw InputError({all.front().request.wanted.source.text},
                     "this stands for several decisions, among them " + join(names, ", "),
                     "choose one with --decision NAME, or with --paragraph");
  }
  if (all.empty()) throw nothingFound(source);
  return std::move(all.front());
}

}  // namespace cobeq::project
