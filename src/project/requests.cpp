// Finds the decisions that SOURCE arguments and the configuration stand for.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "cobeq/analysis/analyse.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/source/reader.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::project {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view defaultConfiguration = "cobeq.toml";

formats::Configuration configurationOf(const SourceOptions& options) {
  if (options.configuration) return formats::readConfiguration(*options.configuration);
  std::error_code ignored;
  return fs::exists(defaultConfiguration, ignored)
             ? formats::readConfiguration(defaultConfiguration)
             : formats::Configuration();
}

formats::Settings overridden(formats::Settings settings, const SourceOptions& options) {
  const auto folders = mapped(options.copybookFolders, [](const fs::path& folder) {
    return formats::Placed{folder.string()};
  });
  settings.copybooks.insert(settings.copybooks.begin(), folders.begin(), folders.end());
  if (options.dialect) settings.dialect = {lowerCase(*options.dialect)};
  if (options.encoding) settings.encoding = {*options.encoding};
  if (options.sourceFormat) settings.sourceFormat = {lowerCase(*options.sourceFormat)};
  if (options.codePage) settings.codePage = {*options.codePage};
  if (options.tabWidth) settings.tabWidth = options.tabWidth;
  return settings;
}

fs::path identityOf(const fs::path& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  return error ? path : real;
}

/// Hidden files and folders, such as .git, are left out.
std::vector<fs::path> filesUnder(const fs::path& folder) {
  std::vector<fs::path> files;
  const fs::recursive_directory_iterator end;
  for (fs::recursive_directory_iterator at(folder); at != end; ++at) {
    if (at->path().filename().string().starts_with('.')) {
      at.disable_recursion_pending();
    } else if (std::error_code ignored; at->is_regular_file(ignored)) {
      files.push_back(at->path().lexically_normal());
    }
  }
  std::ranges::sort(files);
  return files;
}

class Finder {
 public:
  explicit Finder(const SourceOptions& options)
      : options_(options), configuration_(configurationOf(options)) {
    for (const formats::DecisionConfiguration& configured : configuration_.decisions) {
      configured_[identityOf(configured.source.text)].push_back(&configured);
      namesConfigured_ = namesConfigured_ || hasWantedName(configured);
    }
  }

  std::vector<Request> run() {
    if (options_.sources.empty()) addConfigured();
    for (const fs::path& source : options_.sources) {
      if (std::error_code ignored; fs::is_directory(source, ignored)) {
        addFolder(source);
      } else {
        addFile(source);
      }
    }
    if (requests_.empty()) throw nothingFound(options_);
    // A lone file gets the more exact message, with the nearest name.
    if (requests_.size() == 1) requests_.front().isOptional = false;
    return std::move(requests_);
  }

 private:
  bool hasWantedName(const formats::DecisionConfiguration& configured) const {
    return options_.decision && upperCase(configured.name.text) == upperCase(*options_.decision);
  }

  bool isWanted(const formats::DecisionConfiguration& configured) const {
    if (options_.decision && !hasWantedName(configured)) return false;
    return !options_.paragraph ||
           (configured.paragraph && analysis::splitRange(configured.paragraph->text) ==
                                        analysis::splitRange(*options_.paragraph));
  }

  Request requestFor(formats::DecisionConfiguration wanted) const {
    wanted.settings = overridden(std::move(wanted.settings), options_);
    // A bad code page is one mistake, however many programs there are.
    dialectOf(wanted.settings);
    source::ReadOptions read = readOptionsOf(wanted.settings);
    read.index = folderIndex_;
    return {std::move(wanted), configuration_.path, std::move(read)};
  }

  void addConfigured() {
    if (configuration_.decisions.empty()) {
      throw InputError({configuration_.path.string()},
                       configuration_.path.empty()
                           ? "no SOURCE is given, and there is no cobeq.toml here"
                           : "no SOURCE is given, and the configuration has no decision",
                       "name a COBOL file or a folder of them");
    }
    for (const formats::DecisionConfiguration& configured : configuration_.decisions) {
      if (isWanted(configured)) requests_.push_back(requestFor(configured));
    }
    if (!requests_.empty()) return;
    for (const formats::DecisionConfiguration& configured : configuration_.decisions) {
      addFile(configured.source.text);
    }
  }

  void addFolder(const fs::path& folder) {
    const std::vector<fs::path> files = filesUnder(folder);
    const source::ReadOptions read = requestFor({.settings = configuration_.settings}).read;
    std::vector<uint8_t> isProgram(files.size());
    parallelFor(files.size(), threadCount(options_.jobs), [&](size_t at, size_t) {
      isProgram[at] = source::classify(files[at], read) == source::Content::Program;
    });
    for (size_t at = 0; at < files.size(); ++at) {
      const bool isConfigured = !configured_.empty() && configured_.contains(identityOf(files[at]));
      if (isProgram[at] != 0 || isConfigured) addFile(files[at]);
    }
  }

  void addFile(const fs::path& path) {
    const fs::path identity = identityOf(path);
    if (!added_.insert(identity).second) return;
    formats::DecisionConfiguration wanted{.source = {path.string()},
                                          .settings = configuration_.settings};
    if (const auto found = configured_.find(identity); found != configured_.end()) {
      const size_t before = requests_.size();
      for (const formats::DecisionConfiguration* configured : found->second) {
        if (isWanted(*configured)) requests_.push_back(requestFor(*configured));
      }
      if (requests_.size() > before) return;
      // It is still read as its decisions say.
      wanted.settings = found->second.front()->settings;
    }
    if (namesConfigured_) return;
    if (options_.paragraph) wanted.paragraph = {*options_.paragraph};
    if (options_.decision) wanted.program = {*options_.decision};
    requests_.push_back(requestFor(std::move(wanted)));
    requests_.back().isOptional = true;
  }

  const SourceOptions& options_;
  formats::Configuration configuration_;
  std::map<fs::path, std::vector<const formats::DecisionConfiguration*>> configured_;
  bool namesConfigured_ = false;  ///< --decision names one of the configuration.
  std::shared_ptr<source::FolderIndex> folderIndex_ = std::make_shared<source::FolderIndex>();
  std::set<fs::path> added_;
  std::vector<Request> requests_;
};

}  // namespace

std::vector<Request> findRequests(const SourceOptions& options) { return Finder(options).run(); }

InputError nothingFound(const SourceOptions& options) {
  const Position place{options.sources.size() == 1 ? options.sources.front().string() : ""};
  if (!options.decision && !options.paragraph) {
    return {place, "no COBOL program was found",
            "a program has a PROGRAM-ID; for EBCDIC or UTF-16 files give --encoding"};
  }
  std::string message = "no program or decision";
  if (options.decision) message += fmt::format(" named {}", *options.decision);
  if (options.paragraph) message += fmt::format(" with the paragraph {}", *options.paragraph);
  return {place, message + " was found", "`cobeq rules` without the option lists them all"};
}

}  // namespace cobeq::project
