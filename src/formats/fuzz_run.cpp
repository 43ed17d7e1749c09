#include "cobeq/formats/fuzz_run.hpp"

#include "cobeq/base/files.hpp"
#include "cobeq/formats/origin.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {

Description describe(FuzzRun& run) {
  return {{versionKey(), required("decision", run.decision),
           required("target", run.target, "The command, URL or source that answered."),
           ifAny("build", run.build, "The user's label for the target's version."),
           required("basis", run.basis, "A hash of what the inputs were judged by.").with(isHash),
           always("entries", run.entries, "How many the ledger had."), always("seed", run.seed),
           always("classes", run.classes), required("runs", run.runs, "The inputs compared."),
           required("different", run.different),
           always("rules", run.rules, "How many of the inputs fired each rule."),
           required("causes", run.causes, "With those of earlier runs that still differ."),
           ifAny("notes", run.notes), ifAny("unfinished", run.isUnfinished, "It was interrupted."),
           sealKey(Presence::Always)}};
}

std::filesystem::path fuzzRunPath(const std::filesystem::path& suiteFile) {
  return resultPath(suiteFile, "fuzz.json");
}

std::string sealOf(const FuzzRun& run) { return shortHashOf(encode(run)); }

std::optional<FuzzRun> readFuzzRun(const std::filesystem::path& suiteFile) {
  const std::filesystem::path path = fuzzRunPath(suiteFile);
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) return std::nullopt;
  const Document document(path, "delete the file, and repeat `cobeq fuzz`");
  const Record root = document.root();
  auto run = decode<FuzzRun>(root);
  if (root.text("seal") != sealOf(run))
    root.fail("seal", "these results were edited: they do not match their seal");
  return run;
}

void writeFuzzRun(const std::filesystem::path& suiteFile, const FuzzRun& run) {
  writeFile(fuzzRunPath(suiteFile), toJsonFile(withSeal(encode(run))));
}

}  // namespace cobeq::formats
