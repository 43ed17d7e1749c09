#include "cobeq/formats/mutation_score.hpp"

#include "cobeq/base/files.hpp"
#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/origin.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {

constexpr const char* scoreEnding = "mutation.json";

/// A score, and what it was measured on.
struct StoredScore {
  MutationScore score;
  std::string suiteHash;
};

Description describe(MissedMutant& miss) {
  return {{always("rule", miss.rule), always("kind", miss.kind), always("text", miss.text),
           always("file", miss.file), always("line", miss.line)}};
}

Description describe(StoredScore& stored) {
  MutantCounts& counts = stored.score.counts;
  return {{versionKey(),
           always("suiteHash", stored.suiteHash, "Of the source and the fixtures.").with(isHash),
           always("caught", counts.caught, "The mutants that some fixture fails."),
           always("equivalent", counts.equivalent, "The mutants that are proved to be no fault."),
           always("missed", counts.missed), always("misses", stored.score.misses),
           sealKey(Presence::Always)}};
}

Object schemaOfMutationScore(Definitions& definitions) {
  return Codec<StoredScore>::schema(definitions);
}

void writeMutationScore(const MutationScore& score, const Suite& suite,
                        const std::filesystem::path& suiteFile) {
  const StoredScore stored{score, hashOfFixtures(suite)};
  writeFile(resultPath(suiteFile, scoreEnding), toJsonFile(withSeal(encode(stored))));
}

std::optional<MutationScore> readMutationScore(const Suite& suite,
                                               const std::filesystem::path& suiteFile) {
  const std::filesystem::path path = resultPath(suiteFile, scoreEnding);
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) return std::nullopt;
  const Document document(path, "delete the file, and repeat `cobeq mutate`");
  const Record root = document.root();
  const auto stored = decode<StoredScore>(root);
  if (root.text("seal") != shortHashOf(encode(stored)))
    root.fail("seal", "this score was edited: it does not match its seal");
  if (stored.suiteHash != hashOfFixtures(suite)) return std::nullopt;
  return stored.score;
}

}  // namespace cobeq::formats
