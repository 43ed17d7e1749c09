#include "cobeq/project/first_configuration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/analysis/ports.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/source/sources.hpp"
#include "init/suggestions.hpp"

namespace cobeq::project {
namespace fs = std::filesystem;
namespace {

constexpr size_t mostCandidates = 5;
constexpr size_t mostAliases = 200;

std::string tomlString(const std::string& text) {
  // A JSON string is a TOML string, but for DEL.
  std::string quoted = formats::toJsonLine(formats::text(text));
  replaceAll(quoted, "\x7F", "\\u007F");
  return quoted;
}

std::string tomlKey(const std::string& text) {
  const bool isBare = std::ranges::all_of(
      text, [](char c) { return (c >= 'A' && c <= 'Z') || isDigit(c) || c == '-' || c == '_'; });
  return isBare && !text.empty() ? text : tomlString(text);
}

std::string tomlComment(const std::string& text) {
  const std::string quoted = tomlString(text);
  return "# " + quoted.substr(1, quoted.size() - 2) + "\n";
}

fs::path absoluteOf(const fs::path& path) {
  return fs::weakly_canonical(fs::absolute(path.empty() ? "." : path));
}

bool isNamedAsLibrary(const fs::path& folder) {
  const std::string name = lowerCase(folder.filename().string());
  return std::ranges::any_of(
      std::initializer_list<const char*>{"copy", "cpy", "book", "inc", "dcl", "lib", "map", "bms"},
      [&](const char* word) { return name.find(word) != std::string::npos; });
}

void addSubfolders(const fs::path& folder, bool areAllWanted, std::set<fs::path>& found) {
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    std::error_code ignored;
    const bool isWanted = at->is_directory(ignored) && !at->is_symlink(ignored) &&
                          !at->path().filename().string().starts_with('.') &&
                          (areAllWanted || isNamedAsLibrary(at->path()));
    if (isWanted && found.insert(at->path()).second) addSubfolders(at->path(), true, found);
  }
}

/// Those of -I; then those under a SOURCE folder, and libraries in or beside a source's folder.
std::vector<fs::path> likelyFolders(const SourceOptions& options) {
  std::set<fs::path> found;
  for (const fs::path& source : options.sources) {
    const bool isFolder = fs::is_directory(source);
    const fs::path folder = absoluteOf(isFolder ? source : source.parent_path());
    addSubfolders(folder, isFolder, found);
    addSubfolders(folder.parent_path(), false, found);
    if (isFolder) found.insert(folder);
  }
  std::vector<fs::path> folders;
  for (const fs::path& given : options.copybookFolders) {
    folders.push_back(absoluteOf(given));
    found.erase(folders.back());
  }
  const auto guessed = folders.insert(folders.end(), found.begin(), found.end());
  std::stable_partition(guessed, folders.end(), isNamedAsLibrary);
  return folders;
}

/// What is kept of a program, so that only those in hand take memory.
struct Survey {
  std::string name;  ///< Empty if it cannot be read.
  fs::path source;
  std::string keys;
  std::string suggestions;
  std::vector<CandidateParagraph> candidates;
  std::set<fs::path> borrowed;  ///< Its copybooks and callees from other folders than its own.
  Diagnostics diagnostics;
};

std::string suggestedTable(const std::string& table, const std::string& purpose,
                           const FieldSuggestions& fields) {
  if (fields.empty()) return {};
  std::string text = fmt::format("\n{}[decision.{}]\n", tomlComment(purpose), table);
  for (size_t at = 0; at < std::min(fields.size(), mostAliases); ++at) {
    text += fmt::format("#{} = {}\n", tomlKey(fields[at].first), tomlString(fields[at].second));
  }
  if (fields.size() > mostAliases) text += "# `cobeq rules` lists the other fields.\n";
  return text;
}

std::string purposeOf(const formats::WantedNormalisation& wanted) {
  using Kind = formats::NormalisationKind;
  const Kind kind = wanted.normalisation.kind;
  if (kind == Kind::Boolean) return "If the new service has true and false for a flag.";
  if (kind == Kind::Enum)
    return "If the new service has names for these codes. These are the condition names.";
  if (kind == Kind::Default)
    return fmt::format("If such {} are left out when they are zero or blank. Keep those that are.",
                       wanted.place.text);
  return wanted.key.empty() ? "If the new service has YYYY-MM-DD. The format is a guess."
                            : "If the new service has one key, with YYYY-MM-DD, for these parts.";
}

/// A long list takes several lines.
std::string suggestedList(const std::vector<formats::Placed>& names) {
  constexpr size_t lineWidth = 100;
  std::vector<std::string> lines{"#fields = ["};
  for (const formats::Placed& name : names) {
    const std::string entry = tomlString(name.text) + (&name == &names.back() ? "]" : ",");
    const bool isFirst = &name == &names.front();
    if (!isFirst && lines.back().size() + entry.size() >= lineWidth) {
      lines.push_back("#" + entry);
    } else {
      lines.back() += (isFirst ? "" : " ") + entry;
    }
  }
  return join(lines, "\n") + "\n";
}

std::string suggestedMapping(const formats::WantedNormalisation& wanted) {
  const formats::Normalisation& one = wanted.normalisation;
  std::string text = fmt::format("\n{}#[[decision.normalise]]\n#kind = \"{}\"\n",
                                 tomlComment(purposeOf(wanted)), nameOf(one.kind));
  std::vector<std::string> pairs;
  if (!wanted.key.empty()) {
    for (size_t at = 0; at < one.parts.size(); ++at)
      pairs.push_back(tomlKey(wanted.fields[at].text) + " = " + tomlString(one.parts[at]));
    return text + fmt::format("#key = {}\n#parts = {{ {} }}\n", tomlString(wanted.key[0].text),
                              join(pairs, ", "));
  }
  text += suggestedList(wanted.fields);
  if (!one.parts.empty()) text += fmt::format("#format = {}\n", tomlString(one.parts[0]));
  for (const auto& [code, image] : one.values) {
    const auto* name = image.as<std::string>();
    pairs.push_back(tomlKey(code) + " = " + (name ? tomlString(*name) : toJsonLine(image)));
  }
  if (!pairs.empty()) text += fmt::format("#values = {{ {} }}\n", join(pairs, ", "));
  return one.other ? text + fmt::format("#other = {}\n", toJsonLine(*one.other)) : text;
}

std::string filesAndRequestsOf(const analysis::Decision& decision) {
  std::string text;
  for (const program::FileId id : decision.program->files.ids()) {
    const program::File& file = decision.program->files[id];
    const bool isUsed =
        !decision.first ||
        (decision.ports && (decision.ports->files[id].input || decision.ports->files[id].output));
    if (isUsed) text += tomlComment(fmt::format("File: {}, at {}", file.name, file.assignment));
  }
  if (!decision.ports) return text;
  for (const analysis::Port& port : decision.ports->all) {
    if (!port.file) text += tomlComment("Request: " + port.name);
  }
  return text;
}

Survey surveyOf(const Loaded& loaded, bool sharesFile) {
  const analysis::Decision& decision = loaded.decision;
  Survey survey{.name = decision.name,
                .source = absoluteOf(loaded.request.source()),
                .diagnostics = loaded.warnings};
  if (sharesFile || loaded.request.wanted.program) {
    survey.keys = fmt::format("program = {}\n", tomlString(decision.program->mainUnit().name));
  }
  if (const auto& paragraph = loaded.request.wanted.paragraph) {
    survey.keys += fmt::format("paragraph = {}\n", tomlString(paragraph->text));
  } else {
    survey.candidates = suggestParagraphs(decision);
  }
  survey.suggestions =
      fmt::format("# Rules: {}. Inputs: {}. Outputs: {}.\n", decision.rules.size(),
                  decision.interface.inputs.size(), decision.interface.outputs.size()) +
      filesAndRequestsOf(decision) +
      suggestedTable("aliases", "The new service's names for the fields.",
                     suggestAliases(decision)) +
      suggestedTable("dates", "Inputs that are named as dates. Each format is a guess.",
                     suggestDates(decision)) +
      join(mapped(suggestMappings(decision), suggestedMapping), "");
  for (const source::File& file : decision.program->sources->files()) {
    if (file.origin != source::FileOrigin::Disk) continue;
    const fs::path folder = absoluteOf(file.path.parent_path());
    if (folder != survey.source.parent_path())
      survey.borrowed.insert(folder / file.path.filename());
  }
  return survey;
}

std::vector<Survey> surveyAll(const SourceOptions& options, const Console& console) {
  const std::vector<Request> requests = findRequests(options);
  std::vector<std::vector<Survey>> surveys(requests.size());
  parallelFor(requests.size(), threadCount(options.jobs), [&](size_t at, size_t) {
    console.progress(fmt::format("reading {} of {}", at + 1, requests.size()));
    const std::vector<Attempt> attempts = load(requests[at]);
    for (const Attempt& attempt : attempts) {
      surveys[at].push_back(attempt.loaded ? surveyOf(*attempt.loaded, attempts.size() > 1)
                                           : Survey{.source = absoluteOf(requests[at].source()),
                                                    .diagnostics = attempt.errors});
    }
  });
  std::vector<Survey> all;
  for (std::vector<Survey>& some : surveys) std::ranges::move(some, std::back_inserter(all));
  return all;
}

class ConfigurationDraft {
 public:
  explicit ConfigurationDraft(const fs::path& file) : folder_(absoluteOf(file.parent_path())) {}

  /// Lists the folders that supplied a file, in the order in which they were searched.
  void addFolders(const SourceOptions& options, const std::vector<fs::path>& searched,
                  const std::set<fs::path>& borrowed) {
    std::vector<std::string> folders;
    for (size_t at = 0; at < searched.size(); ++at) {
      const bool supplies = std::ranges::any_of(borrowed, [&](const fs::path& file) {
        // The second is for COPY NAME OF LIBRARY.
        return file.parent_path() == searched[at] ||
               (file.parent_path().parent_path() == searched[at] && isNamedAsLibrary(searched[at]));
      });
      if (supplies || at < options.copybookFolders.size()) folders.push_back(pathOf(searched[at]));
    }
    text_ +=
        "\n# Folders of copybooks and CALLed programs, after a program's own. The first that "
        "has a name wins.\n";
    for (const fs::path& file : borrowed) {
      for (const fs::path& other : searched) {
        if (other == file.parent_path() || !fs::is_regular_file(other / file.filename())) continue;
        text_ += tomlComment(fmt::format("Check the choice: {} is used, but there is also {}.",
                                         relative(file), relative(other / file.filename())));
      }
    }
    text_ += fmt::format("copybooks = [{}]\n", join(folders, ", "));
  }

  void addSettings(const SourceOptions& options) {
    const auto add = [&](const char* key, const std::optional<std::string>& given,
                         const char* usual, const char* purpose) {
      text_ += fmt::format("# {}\n{}{} = {}\n", purpose, given ? "" : "#", key,
                           tomlString(given.value_or(usual)));
    };
    add("dialect", options.dialect, "ibm", "The compiler to model: ibm or gnucobol.");
    add("encoding", options.encoding, "UTF-8", "Of the source files, such as IBM037.");
    add("source_format", options.sourceFormat, "fixed", "fixed, free or variable.");
    add("code_page", options.codePage, "037", "Of the program's storage under ibm.");
    if (options.tabWidth) text_ += fmt::format("tab_width = {}\n", *options.tabWidth);
    add("trunc", std::nullopt, "std", "As the program is compiled: std, bin or opt.");
    add("numproc", std::nullopt, "nopfd", "Likewise: nopfd or pfd.");
    add("compiler_options", std::nullopt, "ZWB NOSSRANGE", "Any others that its JCL gives.");
  }

  void addProgram(const Survey& survey) {
    if (survey.name.empty()) {
      const auto error =
          std::ranges::find(survey.diagnostics, Severity::Error, &Diagnostic::severity);
      text_ += "\n" + tomlComment(fmt::format(
                          "{} is left out: {}", relative(survey.source),
                          error == survey.diagnostics.end() ? "it has errors" : error->message));
      return;
    }
    text_ += "\n" + decisionKeysOf("", survey.name, survey) + survey.suggestions;
    for (size_t at = 0; at < std::min(survey.candidates.size(), mostCandidates); ++at) {
      const auto& [range, rules] = survey.candidates[at];
      text_ += fmt::format(
          "\n# A part with {} rules and no file or request, which can be a decision of its "
          "own.\n{}#paragraph = {}\n",
          rules, decisionKeysOf("#", survey.name + "." + range.substr(0, range.find(' ')), survey),
          tomlString(range));
    }
  }

  const std::string& text() const { return text_; }

 private:
  std::string relative(const fs::path& path) const {
    return path.lexically_proximate(folder_).generic_string();
  }

  std::string pathOf(const fs::path& path) const {
    if (!convertEncoding(relative(path), "UTF-8", "UTF-16")) {
      throw InputError({path.string()}, "this path is not UTF-8, so TOML cannot hold it",
                       "rename it");
    }
    return tomlString(relative(path));
  }

  /// A decision's name also names its files.
  std::string uniqueName(std::string name) {
    const auto isForbidden = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; };
    std::ranges::replace_if(name, isForbidden, '-');
    if (name.starts_with('.')) name.front() = '-';
    std::string unique = name;
    for (int number = 2; !names_.insert(upperCase(unique)).second; ++number) {
      unique = fmt::format("{}-{}", name, number);
    }
    return unique;
  }

  std::string decisionKeysOf(std::string_view mark, const std::string& name, const Survey& survey) {
    return fmt::format("{0}[[decision]]\n{0}name = {1}\n{0}source = {2}\n{3}{4}", mark,
                       tomlString(uniqueName(name)), pathOf(survey.source),
                       survey.keys.empty() ? "" : mark, survey.keys);
  }

  fs::path folder_;
  std::set<std::string> names_;
  std::string text_ =
      "# cobeq's configuration. `cobeq generate` works with it as it is. Paths start at its "
      "folder.\n# A line with no space after its # is a suggestion: take the # away to use it.\n";
};

void refuseToReplace(const fs::path& file) {
  if (std::error_code ignored; !fs::exists(fs::symlink_status(file, ignored))) return;
  throw InputError({file.string()}, "this file exists, and init never replaces one",
                   "write to another with -o FILE, or move it away");
}

}  // namespace

FirstConfiguration writeFirstConfiguration(const SourceOptions& options, const Console& console) {
  const fs::path file = options.configuration.value_or("cobeq.toml");
  refuseToReplace(file);
  // An empty configuration keeps the one of the current folder out of the survey.
  const ScratchFolder scratch;
  SourceOptions widened = options;
  widened.configuration = scratch.path() / "empty.toml";
  writeFile(*widened.configuration, "");
  widened.copybookFolders = likelyFolders(options);

  const std::vector<Survey> surveys = surveyAll(widened, console);
  if (surveys.empty()) throw nothingFound(options);
  const auto failed = std::ranges::count(surveys, "", &Survey::name);
  if (std::cmp_equal(failed, surveys.size())) throw InputError(surveys.front().diagnostics);
  std::set<fs::path> borrowed;
  std::set<std::string> said;
  for (const Survey& survey : surveys) {
    borrowed.insert(survey.borrowed.begin(), survey.borrowed.end());
    for (Diagnostic diagnostic : survey.diagnostics) {
      diagnostic.severity = Severity::Warning;
      if (said.insert(render(diagnostic)).second) console.diagnose(diagnostic);
    }
  }

  ConfigurationDraft draft(file);
  draft.addFolders(options, widened.copybookFolders, borrowed);
  draft.addSettings(options);
  for (const Survey& survey : surveys) draft.addProgram(survey);
  refuseToReplace(file);
  writeFile(file, draft.text());
  return {file, surveys.size(), static_cast<size_t>(failed)};
}

}  // namespace cobeq::project
