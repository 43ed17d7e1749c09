#include "night/file_sets.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/csv.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/leeway.hpp"
#include "dates.hpp"

namespace cobeq::replay {
namespace {

namespace fs = std::filesystem;

/// A file or stream that a set can have.
struct Slot {
  program::FileId file;  ///< None for the stream.
  std::string name;
  std::string otherName;

  bool isNamed(const std::string& word) const {
    const std::string plain = plainHeading(word);
    return !plain.empty() && (plain == plainHeading(name) || plain == plainHeading(otherName));
  }
};

class FileFinder {
 public:
  FileFinder(std::string option, std::vector<Slot> slots)
      : option_(std::move(option)), slots_(std::move(slots)) {}

  FileSet find(const std::vector<std::string>& entries) {
    for (const std::string& entry : entries) {
      if (fs::is_directory(entry)) {
        addFolder(entry);
      } else {
        addNamed(entry);
      }
    }
    return std::move(set_);
  }

 private:
  std::string namesOfSlots() const {
    std::vector<std::string> names;
    for (const Slot& slot : slots_) names.push_back(slot.name);
    return join(names, ", ");
  }

  void put(const Slot& slot, const fs::path& path) {
    if (!fs::is_regular_file(path)) {
      throw InputError({path.string()},
                       fs::exists(path) ? "this is no plain file" : "there is no such file",
                       fmt::format("check the path that {} gives for {}", option_, slot.name));
    }
    (slot.file ? set_.paths[slot.file] : set_.stream) = path;
  }

  void addNamed(const std::string& entry) {
    const auto [name, path] = fieldAndRest(entry);
    if (path.empty()) {
      throw InputError({entry}, fmt::format("{} takes a folder, and this is none", option_),
                       "for one file write NAME=PATH, where NAME is one of " + namesOfSlots());
    }
    bool isFound = false;
    for (const Slot& slot : slots_) {
      if (!slot.isNamed(name)) continue;
      put(slot, path);
      isFound = true;
    }
    if (isFound) return;
    throw InputError({}, fmt::format("{} cannot give a file `{}`", option_, name),
                     "use one of " + namesOfSlots());
  }

  void addFolder(const fs::path& folder) {
    std::vector<fs::path> all(fs::directory_iterator(folder), {});
    std::ranges::sort(all);
    bool isOfUse = false;
    for (const Slot& slot : slots_) {
      std::vector<std::string> found;
      for (const fs::path& path : all) {
        const std::string name = path.filename().string();
        if (slot.isNamed(name.substr(0, name.find('.')))) found.push_back(name);
      }
      if (found.size() > 1) {
        throw InputError({folder.string()},
                         fmt::format("each of {} could be {}", join(found, " and "), slot.name),
                         "move the others away, or give each file as NAME=PATH");
      }
      if (!found.empty()) put(slot, folder / found.front());
      isOfUse = isOfUse || !found.empty();
    }
    if (isOfUse) return;
    throw InputError({folder.string()}, "no file here has a name that " + option_ + " looks for",
                     fmt::format("those are {}; or give each file as NAME=PATH", namesOfSlots()));
  }

  std::string option_;
  std::vector<Slot> slots_;
  FileSet set_;
};

/// Such a file can be one that the program makes for itself.
bool isEverEmptied(const program::Program& program, program::FileId file) {
  return std::ranges::any_of(program.instructions, [&](const program::Instruction& one) {
    const auto* effect = std::get_if<program::Effect>(&one.operation);
    return effect != nullptr && effect->file == file &&
           (effect->command == "OUTPUT" || effect->command == "GIVING");
  });
}

std::vector<formats::WantedForm> wantedFormsOf(const std::vector<std::string>& forms) {
  std::vector<formats::WantedForm> wanted;
  for (const std::string& entry : forms) {
    const auto [first, rest] = fieldAndRest(entry);
    wanted.push_back(
        {{rest.empty() ? std::string(formats::everyField) : first}, {rest.empty() ? first : rest}});
  }
  return wanted;
}

void checkComplete(const NightJob& job, const NightFiles& files) {
  const analysis::Decision& decision = job.model.decided();
  std::vector<std::string> inputs;
  std::vector<std::string> results;
  for (const batch::JobFile& file : files.own) {
    if (decision.ports->files[file.id].input && files.given.find(file.id) == nullptr &&
        !isEverEmptied(*decision.program, file.id))
      inputs.push_back(ddNameOf(file));
    if (isResult(decision, file.id) && files.actual.find(file.id) == nullptr &&
        !target::isMasked(job.model.suite.normalisations, file.key))
      results.push_back(ddNameOf(file));
  }
  if (!inputs.empty() && !job.handling.allowsMissing) {
    throw InputError({}, "the program reads files that are not given: " + join(inputs, ", "),
                     fmt::format("give each as --files {}=PATH, or let them be empty with "
                                 "--allow-missing",
                                 inputs.front()));
  }
  if (results.empty() || job.night.newFiles.empty()) return;
  throw InputError({}, "--new-files lacks files that the program leaves: " + join(results, ", "),
                   "give an empty file for one that the job did not create");
}

/// What is written there would be found by the next night, in place of or beside what it should
/// read.
void checkWrittenFolder(const Night& night) {
  if (!fs::is_directory(night.written)) return;
  for (const auto* entries : {&night.files, &night.legacyFiles, &night.newFiles}) {
    for (const std::string& entry : *entries) {
      if (!fs::is_directory(entry) || !fs::equivalent(entry, night.written)) continue;
      throw InputError({night.written.string()},
                       "the night reads this folder, and cannot write to it",
                       "give --write-files another folder");
    }
  }
}

}  // namespace

NightFiles nightFilesOf(const NightJob& job) {
  const analysis::Decision& decision = job.model.decided();
  NightFiles files{batch::jobFilesOf(decision, wantedFormsOf(job.night.forms)),
                   batch::jobFilesOf(decision, job.formsOfJob)};
  std::vector<Slot> inputs;
  std::vector<Slot> results;
  for (const batch::JobFile& file : files.own) {
    const Slot slot{file.id, ddNameOf(file), file.key};
    if (decision.ports->files[file.id].input) inputs.push_back(slot);
    if (isResult(decision, file.id)) results.push_back(slot);
  }
  inputs.push_back({.name = std::string(sysinName)});
  results.push_back({.name = std::string(displayName)});
  files.given = FileFinder("--files", inputs).find(job.night.files);
  files.legacy = FileFinder("--legacy-files", results).find(job.night.legacyFiles);
  files.actual = FileFinder("--new-files", results).find(job.night.newFiles);
  checkComplete(job, files);
  checkWrittenFolder(job.night);
  return files;
}

}  // namespace cobeq::replay
