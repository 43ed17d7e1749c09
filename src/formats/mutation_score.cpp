#include "cobeq/formats/mutation_score.hpp"

#include "cobeq/base/files.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/formats/seals.hpp"
#include "json/document.hpp"

namespace cobeq::formats {
namespace {

Object writeMiss(const MissedMutant& miss) {
  return Members()
      .add("rule", miss.rule)
      .add("kind", miss.kind)
      .add("text", miss.text)
      .add("file", miss.file)
      .add("line", miss.line)
      .take();
}

MissedMutant readMiss(const Record& record) {
  return {record.text("rule"), record.text("kind"), record.text("text"), record.text("file"),
          record.count("line")};
}

Object writeScore(const MutationScore& score, const std::string& suiteHash) {
  return Members()
      .add("formatVersion", formatVersion)
      .add("suiteHash", suiteHash)
      .add("caught", score.counts.caught)
      .add("equivalent", score.counts.equivalent)
      .add("missed", score.counts.missed)
      .add("misses", listOf(score.misses, writeMiss))
      .take();
}

}  // namespace

std::filesystem::path mutationScorePath(const std::filesystem::path& suiteFile) {
  return (outFolderOf(suiteFile) / "results" / (nameOfSuiteFile(suiteFile) + ".mutation.json"))
      .lexically_normal();
}

void writeMutationScore(const MutationScore& score, const Suite& suite,
                        const std::filesystem::path& suiteFile) {
  Object members = writeScore(score, hashOfFixtures(suite));
  members.emplace_back("seal", text(shortHashOf({members})));
  writeFile(mutationScorePath(suiteFile), toJsonFile({members}));
}

std::optional<MutationScore> readMutationScore(const Suite& suite,
                                               const std::filesystem::path& suiteFile) {
  const std::filesystem::path path = mutationScorePath(suiteFile);
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) return std::nullopt;
  const Document document(path, "delete the file, and repeat `cobeq mutate`");
  const Record root = document.root();
  MutationScore score{{root.count("caught"), root.count("equivalent"), root.count("missed")},
                      root.each("misses", readMiss)};
  const std::string suiteHash = root.text("suiteHash");
  if (root.text("seal") != shortHashOf({writeScore(score, suiteHash)}))
    root.fail("seal", "this score was edited: it does not match its seal");
  if (suiteHash != hashOfFixtures(suite)) return std::nullopt;
  return score;
}

}  // namespace cobeq::formats
