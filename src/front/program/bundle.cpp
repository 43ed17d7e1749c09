// Reading a source file and those of the programs that it calls.
#include "build_steps.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/source/reader.hpp"
#include "cobeq/front/syntax/parse.hpp"
#include "linking.hpp"

namespace cobeq::program {
namespace {

class BundleReader {
 public:
  explicit BundleReader(const source::ReadOptions& options) {
    bundle_.sources = std::make_shared<source::Sources>(options);
  }

  source::Sources& sources() const { return *bundle_.sources; }

  Bundle read(syntax::SourceFile first, std::vector<WrittenAssumption> assumptions) {
    for (WrittenAssumption& assumption : assumptions) parseAssumption(sources(), first, assumption);
    bundle_.assumptions = std::move(assumptions);
    add(std::move(first));
    for (size_t at = 0; at < bundle_.files.size(); ++at) {
      const std::shared_ptr<const syntax::SourceFile> file = bundle_.files[at];
      readCalleesOf(*file);
    }
    return std::move(bundle_);
  }

 private:
  static std::string keyOf(const std::filesystem::path& path) {
    return path.lexically_normal().string();
  }

  uint32_t add(syntax::SourceFile file) {
    bundle_.warnings.insert(bundle_.warnings.end(), file.warnings.begin(), file.warnings.end());
    const uint32_t index = fileOfPath_[keyOf(file.path)] = bundle_.files.size();
    bundle_.files.push_back(std::make_shared<const syntax::SourceFile>(std::move(file)));
    return index;
  }

  void readCalleesOf(const syntax::SourceFile& file) {
    std::set<std::string> own;
    for (const syntax::Program& program : file.programs) own.insert(program.name);
    for (const syntax::Program& program : file.programs) {
      CalledNames names(program);
      forEachStatement(program, [&](const syntax::Statement& statement) {
        const auto* call = std::get_if<syntax::Call>(&statement.action);
        if (call == nullptr) return;
        for (const std::string& name : names.of(call->program)) {
          if (own.contains(upperCase(name)) || !sought_.insert(upperCase(name)).second) continue;
          readCallee(name, file.locationOf(call->program.tokens));
        }
      });
    }
  }

  void readBuiltIn(const std::string& name) {
    if (std::optional<std::string> text = source::builtInProgram(name)) {
      const uint32_t index = add(syntax::parseBuiltIn(sources(), name, std::move(*text)));
      bundle_.fileOfName[name] = index;
    }
  }

  void readCallee(const std::string& name, source::Location calledAt) {
    const auto path = sources().findProgram(name, bundle_.files.front()->path);
    if (!path) return readBuiltIn(upperCase(name));
    if (const auto known = fileOfPath_.find(keyOf(*path)); known != fileOfPath_.end()) {
      bundle_.fileOfName[upperCase(name)] = known->second;
      return;
    }
    if (bundle_.files.size() >= limits::calledFiles) {
      throw InputError({sources().error(
          calledAt, "more than " + std::to_string(limits::calledFiles) + " source files are called",
          "Keep some of the callees out of the folders that are searched.")});
    }
    try {
      const uint32_t index = add(syntax::parseFile(sources(), *path));
      bundle_.fileOfName[upperCase(name)] = index;
    } catch (const InputError& error) {
      bundle_.warnings.push_back(absenceWarning(name, error.diagnostics()));
    }
  }

  Bundle bundle_;
  std::set<std::string> sought_;
  std::map<std::string, uint32_t> fileOfPath_;
};

}  // namespace

Diagnostic absenceWarning(const std::string& callee, const Diagnostics& diagnostics) {
  const auto error = std::ranges::find(diagnostics, Severity::Error, &Diagnostic::severity);
  Diagnostic warning = error == diagnostics.end() ? Diagnostic() : *error;
  warning.severity = Severity::Warning;
  warning.makesCalleeAbsent = true;
  warning.message = "the called program " + callee + " counts as absent: " + warning.message;
  return warning;
}

Bundle readBundle(const std::filesystem::path& path, const source::ReadOptions& options,
                  std::vector<WrittenAssumption> assumptions) {
  BundleReader reader(options);
  return reader.read(syntax::parseFile(reader.sources(), path), std::move(assumptions));
}

Bundle readBundleText(const std::string& name, std::string text, const source::ReadOptions& options,
                      std::vector<WrittenAssumption> assumptions) {
  BundleReader reader(options);
  return reader.read(syntax::parseText(reader.sources(), name, std::move(text)),
                     std::move(assumptions));
}

std::vector<OutermostProgram> outermostPrograms(const Bundle& bundle) {
  std::vector<OutermostProgram> programs;
  const syntax::SourceFile& file = *bundle.files.front();
  for (uint32_t index = 0; index < file.programs.size(); ++index) {
    if (!file.programs[index].container) programs.push_back({file.programs[index].name, index});
  }
  return programs;
}

}  // namespace cobeq::program
