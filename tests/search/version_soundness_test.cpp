// No run may tell apart two versions, or outputs of theirs, that are proved the same.
// COBEQ_PAIR_SEEDS=FIRST:COUNT runs other pairs, and COBEQ_PAIR_FOLDER keeps some.
#include <gtest/gtest.h>

#include <bit>
#include <cstdlib>
#include <map>
#include <set>

#include "cobeq/base/files.hpp"
#include "cobeq/base/mixed.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/prove/versions.hpp"
#include "random_calls.hpp"
#include "random_givens.hpp"
#include "random_version.hpp"

namespace cobeq::search {
namespace {

using PairTally = std::map<std::string, int>;

constexpr int inputsOfPair = 400;

struct VersionPair {
  std::array<std::string, 2> texts;
  std::array<analysis::Decision, 2> decisions;
  bool isMutant = false;
};

/// The first token of each statement that a few runs meet, but for the opening ones of every
/// program.
std::set<uint32_t> liveStatementsOf(const analysis::Decision& decision, std::mt19937& random) {
  const program::Program& program = *decision.program;
  std::vector<uint64_t> counts(program.instructions.size());
  const machine::RunOptions options{.counts = counts.data(), .stepLimit = stepLimit};
  machine::Machine machine(decision);
  RandomGivens givens(decision, decision, random);
  for (int count = 0; count < 12; ++count) {
    if (!machine::loadGiven(machine, RandomGivens::givenOf(givens.fresh()), options))
      machine.run(options);
  }
  std::set<uint32_t> live;
  for (const program::Statement& statement : program.statements) {
    if (counts[statement.start.index] > 0 &&
        !program.paragraphs[statement.paragraph].name.empty() && statement.verb != "GOBACK")
      live.insert(statement.tokens.begin);
  }
  return live;
}

/// One or more edits, each of which builds.
VersionPair pairOfSeed(uint32_t seed, std::mt19937& random) {
  VersionPair pair{.isMutant = random() % 2 == 0};
  pair.texts[0] = pair.texts[1] = RandomProgram(seed, Repertoire::Wide).text();
  pair.decisions[0] = pair.decisions[1] = decisionOf(pair.texts[0], seed);
  const uint32_t rewrites = pair.isMutant ? (random() % 3 == 0 ? 1 : 0) : 1 + random() % 4;
  for (uint32_t step = 0; step < rewrites + (pair.isMutant ? 1 : 0); ++step) {
    RandomVersion version(pair.texts[1], liveStatementsOf(pair.decisions[1], random), random);
    for (;;) {
      const RandomVersion::Text text = step < rewrites ? version.rewrite() : version.mutant();
      if (!text || *text == pair.texts[1]) continue;
      try {
        pair.decisions[1] = decisionOf(*text, seed);
      } catch (const InputError&) {
        continue;
      }
      pair.texts[1] = *text;
      break;
    }
  }
  return pair;
}

/// One version, run as `cobeq eval` runs it.
class RunVersion {
 public:
  RunVersion(const analysis::Decision& decision, uint64_t mostSteps)
      : machine_(decision), counts_(decision.program->instructions.size()), mostSteps_(mostSteps) {}

  enum class Result : uint8_t { Refused, NoAnswer, Answered };

  /// Nothing but an answer follows a call that has not returned, so only the last call can fail.
  Result run(const formats::Object& given) {
    std::ranges::fill(counts_, 0);
    const machine::RunOptions options{.counts = counts_.data(), .stepLimit = mostSteps_};
    if (machine::loadGiven(machine_, given, options)) return Result::Refused;
    if (!machine_.run(options).hasAnswer()) return Result::NoAnswer;
    answer_ = machine::answerOf(machine_);
    return Result::Answered;
  }

  const machine::Outcome& outcome() const { return machine_.outcome(); }
  const formats::Object& expect() const { return answer_.expect; }
  bool hasEntered(const std::vector<program::ArmId>& arms) const {
    return std::ranges::any_of(arms, [&](program::ArmId arm) {
      return counts_[machine_.decision().program->arms[arm].enter.index] > 0;
    });
  }
  /// Whether the run has started an instruction about as often as none before.
  bool isNovel() {
    uint64_t novel = 0;
    for (size_t at = 0; at < counts_.size(); ++at) {
      const uint64_t size = counts_[at] == 0 ? 0 : std::bit_floor(counts_[at]);
      novel |= size & ~std::exchange(seen_[at], seen_[at] | size);
    }
    return novel != 0;
  }

 private:
  machine::Machine machine_;
  std::vector<uint64_t> counts_;
  uint64_t mostSteps_;
  machine::Answer answer_;
  std::vector<uint64_t> seen_ = counts_;
};

/// By the keys of `prove::ComparedOutput`.
std::map<std::string, formats::Value> outputsOfRun(const formats::Object& expect) {
  std::map<std::string, formats::Value> outputs{{"$abend", {}}};
  for (const auto& [key, value] : expect) {
    if (key != "$written" && key != "$files") {
      outputs[key == "$tables" ? "$calls.tables" : key] = value;
      continue;
    }
    for (const auto& [file, records] : *value.as<formats::Object>())
      outputs[std::string(key).append(".").append(file)] = records;
  }
  return outputs;
}

/// An output that one version lacks stays there as it came, or empty.
std::set<std::string> differingKeys(const formats::Object& given, const formats::Object& older,
                                    const formats::Object& newer) {
  const std::array outputs{outputsOfRun(older), outputsOfRun(newer)};
  if (outputs[0].at("$abend") != outputs[1].at("$abend")) return {"$abend"};
  std::set<std::string> keys;
  for (const int own : {0, 1}) {
    for (const auto& [key, value] : outputs[own]) {
      const auto other = outputs[1 - own].find(key);
      const formats::Value* came = formats::find(given, key);
      const auto* list = value.as<formats::List>();
      if (other != outputs[1 - own].end() ? other->second != value
          : came != nullptr               ? *came != value
          : key == "$returnCode"          ? value != formats::number(0)
                                 : list != nullptr && !list->empty() && !key.starts_with("$files"))
        keys.insert(key == "$calls.tables" ? "$calls" : key);
    }
  }
  return keys;
}

/// For each key on which runs have told the two apart, the shortest input that does.
using Refutations = std::map<std::string, formats::Object>;

/// Goes on from the inputs that have led either version somewhere new.
Refutations refute(const VersionPair& pair, const prove::VersionsQuestion& question,
                   std::mt19937& random, PairTally& tally) {
  using enum RunVersion::Result;
  RunVersion older(pair.decisions[0], stepLimit);
  RunVersion newer(pair.decisions[1], 50 * stepLimit);
  RandomGivens givens(pair.decisions[0], pair.decisions[1], random);
  std::vector<RandomGivens::Calls> corpus;
  Refutations found;
  for (int count = 0; count < inputsOfPair; ++count) {
    const RandomGivens::Calls calls = corpus.empty() || random() % 3 == 0
                                          ? givens.fresh()
                                          : givens.changed(corpus[random() % corpus.size()]);
    const formats::Object given = RandomGivens::givenOf(calls);
    ++tally["inputs"];
    if (older.run(given) != Answered || usesBadDigits(older.outcome()) ||
        older.hasEntered(question.exceptOld))
      continue;
    const RunVersion::Result result = newer.run(given);
    if (result == Refused || newer.hasEntered(question.exceptNew)) continue;
    ++tally["inputs that the claim covers"];
    tally["of those, with earlier calls"] += calls.size() > 1 ? 1 : 0;
    const std::set<std::string> keys = result == NoAnswer
                                           ? std::set<std::string>{"$abend"}
                                           : differingKeys(given, older.expect(), newer.expect());
    const size_t known = found.size();
    for (const std::string& key : keys) {
      formats::Object& shortest = found.emplace(key, given).first->second;
      if (calls.size() <= formats::memberAs<formats::List>(shortest, "$before").size())
        shortest = given;
    }
    const std::array isNovel{older.isNovel(), newer.isNovel(), found.size() > known};
    if (std::ranges::count(isNovel, true) > 0) corpus.push_back(calls);
  }
  return found;
}

/// One pair in five leaves out the runs through an arm, as the proof of an amendment does.
prove::VersionsQuestion questionOfPair(const VersionPair& pair, std::mt19937& random) {
  prove::VersionsQuestion question;
  if (random() % 5 != 0) return question;
  const uint32_t arm = random() % pair.decisions[0].program->arms.size();
  if (random() % 4 != 0) question.exceptOld.emplace_back(arm);
  if (random() % 4 != 0 && arm < pair.decisions[1].program->arms.size())
    question.exceptNew.emplace_back(arm);
  return question;
}

/// Returns the folder; empty if pairs are not kept.
std::string keepPair(const std::string& name, const VersionPair& pair, const std::string& noteFile,
                     const std::string& note) {
  const char* kept = std::getenv("COBEQ_PAIR_FOLDER");
  if (kept == nullptr) return "";
  const std::filesystem::path folder = std::filesystem::path(kept) / name;
  writeFile(folder / "old.cbl", pair.texts[0]);
  writeFile(folder / "new.cbl", pair.texts[1]);
  writeFile(folder / noteFile, note + "\n");
  return folder.string();
}

void reportRefuted(uint32_t seed, const VersionPair& pair, const prove::VersionsQuestion& question,
                   const std::string& key, const formats::Object& given) {
  const analysis::Decision& older = pair.decisions[0];
  const std::string input = formats::toJsonLine({given});
  std::string text = "seed " + std::to_string(seed) + ": " + key +
                     " is proved the same, and differs under " +
                     (seed % 3 == 0 ? "gnucobol" : "ibm") + (older.first ? " in P0" : "");
  for (const program::ArmId arm : question.exceptOld)
    text += ", but for the old arm " + std::to_string(arm.index);
  for (const program::ArmId arm : question.exceptNew)
    text += ", but for the new arm " + std::to_string(arm.index);
  const std::string folder = keepPair(std::to_string(seed), pair, "given.jsonl", input);
  if (!folder.empty()) FAIL() << text << "; see " << folder;
  FAIL() << text << " on " << input << "\n" << pair.texts[0] << pair.texts[1];
}

void keepOpenPair(uint32_t seed, const VersionPair& pair, const prove::VersionsProof& proof) {
  std::string text;
  for (const auto& [key, obstacle] : proof.outputs) {
    if (!obstacle) continue;
    const program::Program& program =
        *pair.decisions.at(static_cast<size_t>(obstacle->version)).program;
    text += key + ": obstacle " + std::to_string(static_cast<int>(obstacle->kind)) + " " +
            (obstacle->at ? machine::placeOf(program, obstacle->at) : obstacle->key) + "\n";
  }
  keepPair("open/" + std::to_string(seed), pair, "obstacles.txt", text);
}

void checkPair(uint32_t seed, PairTally& tally) {
  std::mt19937 random(mixed(seed, 1));
  const VersionPair pair = pairOfSeed(seed, random);
  const prove::VersionsQuestion question = questionOfPair(pair, random);
  const prove::VersionsProof proof =
      prove::proveVersions(pair.decisions[0], pair.decisions[1], question);
  const Refutations found = refute(pair, question, random, tally);
  const std::string kind = pair.isMutant ? "mutants" : "rewrites";
  ++tally[kind];
  ++tally[kind + (proof.isSame()  ? " proved the same"
                  : found.empty() ? " neither proved nor told apart"
                                  : " told apart by a run")];
  tally["outputs proved the same in pairs that differ"] +=
      found.empty()
          ? 0
          : std::ranges::count_if(proof.outputs, [](const auto& one) { return !one.obstacle; });
  if (!pair.isMutant && found.empty() && !proof.isSame()) keepOpenPair(seed, pair, proof);
  tally["refuted pairs"] += 0;
  for (const auto& [key, given] : found) {
    const auto output = std::ranges::find(proof.outputs, key, &prove::ComparedOutput::key);
    if (!proof.isSame() && (output == proof.outputs.end() || output->obstacle)) continue;
    ++tally["refuted pairs"];
    return reportRefuted(seed, pair, question, key, given);
  }
}

TEST(VersionSoundness, NoRunTellsApartWhatIsProvedTheSame) {
  const char* wanted = std::getenv("COBEQ_PAIR_SEEDS");
  PairTally tally;
  for (const uint32_t seed : seedsOf(wanted != nullptr ? wanted : "1:40")) {
    try {
      checkPair(seed, tally);
    } catch (const std::exception& error) {
      ADD_FAILURE() << "seed " << seed << ": " << error.what();
    }
  }
  for (const auto& [what, count] : tally) RecordProperty("count of " + what, count);
  // A proof that proves nothing would pass the rest, and so would runs that find nothing.
  if (wanted != nullptr) return;
  EXPECT_GT(tally["rewrites proved the same"], 3);
  EXPECT_GT(tally["mutants told apart by a run"], 3);
  EXPECT_GT(tally["outputs proved the same in pairs that differ"], 10);
}

}  // namespace
}  // namespace cobeq::search
