#include "gnucobol/compile/build.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/harness/gnucobol.hpp"
#include "embedded.hpp"
#include "gnucobol/compile/delivered.hpp"
#include "gnucobol/compile/edits.hpp"
#include "gnucobol/compile/probes.hpp"

namespace cobeq::harness::gnucobol {
namespace {

/// One source file, for one of the two builds.
struct Module {
  const program::Unit* unit = nullptr;  ///< The first of its file.
  bool probed = false;
  std::string name;  ///< Of its files in the scratch folder.
  std::string note;
};

/// One for each file that the decision can reach, its own first.
std::vector<const program::Unit*> unitsToBuild(const analysis::Decision& decision) {
  std::vector<const program::Unit*> units = {&decision.program->mainUnit()};
  for (const program::Unit& unit : decision.program->units) {
    if (isCalled(decision, unit) &&
        std::ranges::count(units, unit.file, &program::Unit::file) == 0) {
      units.push_back(&unit);
    }
  }
  return units;
}

std::vector<Callee> calleesOf(const program::Program& program,
                              const std::vector<const program::Unit*>& built) {
  std::set<Callee> callees;
  for (const program::Instruction& instruction : program.instructions) {
    const auto* call = std::get_if<program::Call>(&instruction.operation);
    if (call == nullptr) continue;
    for (const program::Callee& callee : call->candidates) {
      const program::Unit& unit = program.units[callee.unit];
      if (unit.container || std::ranges::count(built, unit.file, &program::Unit::file) == 0)
        continue;
      callees.insert({std::string(trimTrailingSpaces(callee.name)),
                      toLatin1(upperCase(unit.entries[callee.entry].name))});
    }
  }
  return {callees.begin(), callees.end()};
}

/// The source's own names that cobc would take for reserved words.
std::set<std::string> reservedNames(const Compiler& compiler, const syntax::SourceFile& file) {
  std::set<std::string> names;
  const auto check = [&](const std::string& name) {
    if (compiler.reservedWords.get().contains(name)) names.insert(name);
  };
  for (const syntax::Program& program : file.programs) {
    for (const syntax::DataEntry* entry : dataEntriesOf(program)) check(entry->name);
    for (const syntax::Paragraph& paragraph : program.paragraphs) check(paragraph.name);
  }
  return names;
}

/// The errors, if cobc does not turn the listing into C.
Diagnostics translate(const BuildRequest& request, const Module& module, Listing listing) {
  const syntax::SourceFile& file = *module.unit->file;
  edit(listing, request.decision, request.areas, file);
  const Preprocessed preprocessed = print(listing);
  writeFile(request.folder / (module.name + ".i"), preprocessed.text);
  std::vector<std::string> arguments = referenceFlags(module.unit->dialect);
  for (const std::string& name : reservedNames(request.compiler, file)) {
    arguments.push_back("-fnot-reserved=" + name);
  }
  arguments.insert(arguments.end(), {"-ffold-call=UPPER", "-w", "-C", module.name + ".i"});
  const ProcessResult result = runCobc(request.folder, std::move(arguments));
  if (result.end.succeeded()) return {};
  Diagnostics errors = errorsIn(result.errors, preprocessed);
  if (errors.empty()) {
    errors.push_back(
        {.position = {file.path.string()},
         .message = fmt::format("cobc {}: {}", describe(result.end), trim(result.errors))});
  }
  return errors;
}

/// Nothing if the text as delivered was translated; else why not.
std::optional<std::string> translateDelivered(const BuildRequest& request, const Module& module) {
  std::variant<Listing, Refusal> delivered = deliveredListing(
      *request.decision.program, *module.unit->file, request.folder / (module.name + "-text"));
  if (const auto* refused = std::get_if<Refusal>(&delivered)) return refused->reason;
  const Diagnostics errors = translate(request, module, std::get<Listing>(std::move(delivered)));
  if (errors.empty()) return std::nullopt;
  return fmt::format("line {}: {}", errors.front().position.line, errors.front().message);
}

/// Returns how many statements had to be left out.
size_t translateExpanded(const BuildRequest& request, const Module& module) {
  const program::Program& program = *request.decision.program;
  const syntax::SourceFile& file = *module.unit->file;
  const std::vector<Insertion> probes =
      module.probed ? probesFor(program, file) : std::vector<Insertion>();
  const bool lacksCopybooks = !file.missingCopybooks.empty();
  Diagnostics errors;
  if (!lacksCopybooks) {
    errors = translate(request, module, expandedListing(*program.sources, file, probes, {}));
    if (errors.empty()) return 0;
  }
  const std::vector<program::TokenRange> unused = unusedStatements(request.decision, file);
  if (lacksCopybooks || !unused.empty()) {
    errors = translate(request, module, expandedListing(*program.sources, file, probes, unused));
    if (errors.empty()) return unused.size();
  }
  errors.back().advice =
      module.probed
          ? "the source builds, but not with a probe in each rule; that is a fault in cobeq"
          : "confirm needs a source that GnuCOBOL compiles; change these lines in a copy, and "
            "generate the suite from that";
  // An error without a line may be the machine's, such as a full disk.
  if (std::ranges::all_of(errors, [](const Diagnostic& one) { return one.position.line != 0; }))
    throw SourceRefused(std::move(errors));
  throw InputError(std::move(errors));
}

/// cobc makes a CALL of one of its own routines, such as SYSTEM, a direct call of `cob_sys_...`.
std::string withHooks(std::string code) {
  constexpr std::string_view prefix = "cob_sys_";
  constexpr std::string_view library = "#include <libcob.h>\n";
  std::set<std::string> routines;
  for (size_t at = code.find(prefix); at != std::string::npos; at = code.find(prefix, at)) {
    const size_t name = at + prefix.size();
    at = code.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_", name);
    routines.insert(code.substr(name, at - name));
  }
  std::string hooks = "#include \"hooks.h\"\n";
  for (const std::string& routine : routines) {
    hooks += fmt::format("#define {}{}(...) cobeq_stub(\"a CALL of GnuCOBOL's routine {}\")\n",
                         prefix, routine, upperCase(routine));
  }
  const size_t include = code.find(library);
  if (include == std::string::npos) {
    throw InputError({}, "this cobc writes C in a form that cobeq does not know",
                     "use GnuCOBOL 3.1.2");
  }
  return code.insert(include + library.size(), hooks);
}

void runCCompiler(const BuildRequest& request, std::vector<std::string> arguments) {
  const ProcessResult result = runCobc(request.folder, std::move(arguments));
  if (result.end.succeeded()) return;
  constexpr size_t shown = 2000;
  throw InputError(
      {request.decision.program->mainUnit().file->path.string()},
      "cobc could not build the program: " + std::string(trim(result.errors).substr(0, shown)),
      "check that `cobc -x` builds a small program; it needs a C compiler and libcob.h");
}

void compileC(const BuildRequest& request, const std::string& name) {
  runCCompiler(request, {"-c", "-O0", "-A", "-g0 -w", name + ".c"});
}

void compile(const BuildRequest& request, Module& module) {
  if (module.probed) {
    translateExpanded(request, module);
  } else if (const std::optional<std::string> reason = translateDelivered(request, module)) {
    const size_t leftOut = translateExpanded(request, module);
    module.note = fmt::format(
        "{} was built from cobeq's own expansion of it, since cobc cannot take its text ({}).",
        module.unit->file->path.filename().string(), *reason);
    if (leftOut > 0) module.note += " Statements that no fixture can get past were stubs.";
  }
  const std::filesystem::path code = request.folder / (module.name + ".c");
  writeFile(code, withHooks(readFile(code)));
  compileC(request, module.name);
}

/// `driver.c` includes all its parts, since each run of the C compiler takes time.
void writeDriver(const std::filesystem::path& folder) {
  std::string whole;
  for (const auto& [name, text] : embeddedFiles()) {
    if (name.ends_with(".c") || name.ends_with(".h")) writeFile(folder / name, text);
    if (name.ends_with(".c")) whole += fmt::format("#include \"{}\"\n", name);
  }
  writeFile(folder / "driver.c", whole);
}

}  // namespace

Build build(const BuildRequest& request) {
  const std::vector<const program::Unit*> units = unitsToBuild(request.decision);
  std::vector<std::string> programs = {"plain"};
  if (request.withProbes) programs.emplace_back("probed");
  std::vector<Module> modules;
  for (const std::string& name : programs) {
    for (const program::Unit* unit : units) {
      modules.push_back({unit, name != programs.front(), name + std::to_string(modules.size())});
    }
  }
  writeDriver(request.folder);
  parallelFor(modules.size() + 1, request.threads, [&](size_t index, size_t) {
    if (index < modules.size()) return compile(request, modules[index]);
    compileC(request, "driver");
  });
  parallelFor(programs.size(), request.threads, [&](size_t index, size_t) {
    std::vector<std::string> arguments = {"-x", "-o", programs[index], "driver.o"};
    for (const Module& module : modules) {
      if (module.probed == (index > 0)) arguments.push_back(module.name + ".o");
    }
    runCCompiler(request, std::move(arguments));
  });

  Build result{.plain = request.folder / programs.front(),
               .callees = calleesOf(*request.decision.program, units),
               .notes = notesOnEdits(*request.decision.program)};
  if (request.withProbes) result.probed = request.folder / programs.back();
  for (const Module& module : modules) {
    if (!module.note.empty()) result.notes.push_back(module.note);
  }
  return result;
}

}  // namespace cobeq::harness::gnucobol
