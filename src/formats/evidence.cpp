#include "cobeq/formats/evidence.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/normalisations.hpp"
#include "cobeq/formats/origin.hpp"
#include "descriptions.hpp"
#include "json/json.hpp"

namespace cobeq::formats {
namespace {

constexpr std::array<std::string_view, 3> evidenceKindNames{"confirm", "run", "mainframe"};
constexpr std::array<std::string_view, 3> statusNames{"passed", "failed", "skipped"};

/// What all of a suite's results rest on.
std::string hashOfSetting(const Origin& origin, EvidenceKind kind, std::string_view target) {
  std::set<std::string> sources;
  for (const SourceFile& file : origin.files) sources.insert(file.hash);
  const DialectRecord& dialect = origin.dialect;
  std::vector<std::string> parts{std::string(nameOf(kind)),
                                 std::string(target),
                                 origin.sourceHash,
                                 upperCase(origin.program),
                                 upperCase(origin.entry),
                                 upperCase(origin.paragraph),
                                 dialect.name,
                                 dialect.codePage,
                                 dialect.trunc,
                                 dialect.arith,
                                 dialect.numproc,
                                 upperCase(origin.encoding),
                                 origin.sourceFormat,
                                 std::to_string(origin.tabWidth)};
  parts.insert(parts.end(), sources.begin(), sources.end());
  if (!dialect.options.empty()) parts.push_back(dialect.options);
  return sha256(toJsonLine(asValue(parts)));
}

/// Each key's name in a hash. The kind is part of it, since it decides how values are compared.
using LastingNames = std::map<std::string_view, std::string>;

LastingNames lastingNamesOf(const Suite& suite) {
  LastingNames names;
  for (const FieldRecord& field : suite.fields) {
    names[field.key] = field.reference + (field.kind == FieldKind::Number ? " 9" : " X");
  }
  return names;
}

void appendLasting(std::string& out, const Object& values, const LastingNames& names) {
  std::vector<std::string> lines;
  lines.reserve(values.size());
  for (const auto& [key, value] : values) {
    const auto name = names.find(key);
    std::string& line = lines.emplace_back();
    appendQuoted(line, name == names.end() ? key : name->second);
    line.append(":").append(toJsonLine(value));
  }
  std::ranges::sort(lines);
  out.append("\n").append(join(lines, ","));
}

std::string hashOfNormalisations(const Suite& suite, const LastingNames& names) {
  const auto lasting = [&](std::string& key) {
    if (const auto name = names.find(key); name != names.end()) key = name->second;
  };
  std::vector<Normalisation> normalisations = suite.normalisations;
  for (Normalisation& one : normalisations) {
    std::ranges::for_each(one.fields, lasting);
    if (!one.rows.empty()) std::ranges::for_each(one.key, lasting);
    for (auto& row : one.rows) std::ranges::for_each(row, lasting);
  }
  std::string hashed = toJsonLine(toValue(normalisations));
  appendLasting(hashed, *encode(suite.paths.request).as<Object>(), names);
  appendLasting(hashed, *encode(suite.paths.response).as<Object>(), names);
  return sha256(hashed);
}

void putLegacyAnswer(Fixture& fixture) {
  if (!fixture.legacy) return;
  LegacyAnswer legacy = *std::exchange(fixture.legacy, std::nullopt);
  if (!legacy.given.empty()) fixture.given = std::move(legacy.given);
  fixture.expect = std::move(legacy.expect);
  fixture.unset = std::move(legacy.unset);
  fixture.fires = std::move(legacy.fires);
  fixture.restsOn = std::move(legacy.restsOn);
  fixture.platform = std::move(legacy.platform);
  if (!fixture.fires.empty() && std::ranges::count(fixture.fires, fixture.rule) == 0)
    fixture.rule = fixture.fires.back();
  fixture.provenance.clear();
  fixture.seal.clear();
}

/// A mainframe's result refutes the model's answer, and so confirms the one adopted from it.
const FixtureResult* heldToAdoption(const Fixture& fixture, const FixtureResult& result) {
  static const FixtureResult confirmed{.status = Status::Passed};
  static const FixtureResult refuted{.cause = "the mainframe no longer gives the adopted answer"};
  if (result.status == Status::Passed) return &refuted;
  if (result.differences.empty()) return &result;
  const std::optional<Object> answer = answerIn(result, fixture.legacy->expect);
  return answer && *answer == fixture.expect ? &confirmed : &result;
}

/// The value that a difference's key leads to: `fee`, `$written.FEE-FILE[0].FEE-AMOUNT`.
Value* valueAt(Value& whole, std::string_view way) {
  if (way.empty()) return &whole;
  if (auto* list = std::get_if<List>(&whole.data)) {
    for (size_t at = 0; at < list->size(); ++at) {
      const std::string step = "[" + std::to_string(at) + "]";
      if (way.starts_with(step)) return valueAt((*list)[at], way.substr(step.size()));
    }
  } else if (auto* members = std::get_if<Object>(&whole.data); members && way.starts_with('.')) {
    for (auto& [key, member] : *members) {
      if (!way.substr(1).starts_with(key)) continue;
      if (Value* found = valueAt(member, way.substr(1 + key.size()))) return found;
    }
  }
  return nullptr;
}

}  // namespace

Names namesOf(EvidenceKind /*any*/) { return evidenceKindNames; }
Names namesOf(Status /*any*/) { return statusNames; }

Description describe(FixtureResult& result) {
  return {{required("id", result.id), required("status", result.status),
           required("hash", result.hash, "Binds the result to what was checked.").with(isHash),
           ifAny("cause", result.cause, "Why it was skipped or failed, or what was not compared."),
           ifAny("differences", result.differences),
           ifAny("refutedBefore", result.wasRefuted, "It passed where it had been refuted.")},
          "result",
          [&](const Record& record) {
            if (result.status == Status::Passed && !result.differences.empty())
              record.fail("status", "a result that passed cannot have differences");
          }};
}

Description describe(Evidence& evidence) {
  return {{versionKey(), required("kind", evidence.kind), required("decision", evidence.decision),
           required("target", evidence.target, "The command or the compiler that answered."),
           ifAny("build", evidence.build, "The user's label for the target's version."),
           ifAny("partial", evidence.partial, "The options that left some fixtures out."),
           ifAny("notes", evidence.notes, "What was stubbed, or not compared."),
           ifAny("causes", evidence.causes, "Of the failures of a run, the worst first."),
           required("results", evidence.results), sealKey(Presence::Optional)}};
}

std::optional<Object> answerIn(const FixtureResult& result, const Object& expect) {
  Value answer{expect};
  for (const Difference& difference : result.differences) {
    Value* value = valueAt(answer, "." + difference.key);
    if (value == nullptr || !difference.actual) return std::nullopt;
    *value = *difference.actual;
  }
  return std::get<Object>(std::move(answer.data));
}

std::string sealOf(const Evidence& evidence) { return shortHashOf(encode(evidence)); }

std::string hashOfFixtures(const Suite& suite) {
  std::vector<std::string> hashes = bindingsOf(suite, EvidenceKind::Run, "");
  std::ranges::sort(hashes);
  return sha256(suite.origin.sourceHash + join(hashes, ""));
}

std::vector<std::string> bindingsOf(const Suite& suite, EvidenceKind kind,
                                    std::string_view target) {
  const LastingNames names = lastingNamesOf(suite);
  const std::string setting = hashOfSetting(suite.origin, kind, target) +
                              (kind == EvidenceKind::Run ? hashOfNormalisations(suite, names) : "");
  std::vector<std::string> hashes;
  hashes.reserve(suite.fixtures.size());
  for (const Fixture& stored : suite.fixtures) {
    std::optional<Fixture> legacy;
    if (stored.legacy && kind != EvidenceKind::Run) putLegacyAnswer(legacy.emplace(stored));
    const Fixture& fixture = legacy ? *legacy : stored;
    std::string bound = setting;
    appendLasting(bound, fixture.given, names);
    appendLasting(bound, fixture.expect, names);
    if (kind == EvidenceKind::Confirm && fixture.platform) {
      appendLasting(bound, fixture.platform->expect, names);
      if (fixture.platform->onlySpelling) bound += "onlySpelling";
    }
    hashes.push_back(sha256(bound));
  }
  return hashes;
}

std::vector<const FixtureResult*> currentResults(const Suite& suite, const Evidence& evidence) {
  // Of two results for the same inputs and answer, the worse one counts.
  std::map<std::string_view, const FixtureResult*> byHash;
  for (const FixtureResult& result : evidence.results) {
    const FixtureResult*& kept = byHash[result.hash];
    if (!kept || kept->status == Status::Passed || result.status == Status::Failed) kept = &result;
  }
  if (evidence.isEdited) byHash.clear();
  std::vector<const FixtureResult*> current;
  for (const std::string& hash : bindingsOf(suite, evidence.kind, evidence.target)) {
    const Fixture& fixture = suite.fixtures[current.size()];
    const auto found = byHash.find(hash);
    current.push_back(found == byHash.end() ? nullptr : found->second);
    if (current.back() && fixture.isAdopted && fixture.legacy &&
        evidence.kind == EvidenceKind::Mainframe)
      current.back() = heldToAdoption(fixture, *current.back());
  }
  return current;
}

Suite asLegacy(Suite suite) {
  std::ranges::for_each(suite.fixtures, putLegacyAnswer);
  std::erase_if(suite.fixtures, [](const Fixture& fixture) { return fixture.expect.empty(); });
  return suite;
}

void Tally::add(const Evidence& evidence) {
  for (const FixtureResult& result : evidence.results) add(result.status);
}

void Tally::add(Status status) {
  ++(status == Status::Passed ? passed : status == Status::Failed ? failed : skipped);
}

Object toSummary(const Tally& tally) {
  return Members()
      .add("fixtures", tally.fixtures())
      .add("passed", tally.passed)
      .add("failed", tally.failed)
      .add("skipped", tally.skipped)
      .take();
}

std::filesystem::path evidencePath(const std::filesystem::path& suiteFile, EvidenceKind kind) {
  return resultPath(suiteFile, std::string(nameOf(kind)) + ".json");
}

std::optional<Evidence> readEvidence(const std::filesystem::path& path) {
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) return std::nullopt;
  const Document document(path, "delete the file, and repeat `cobeq confirm` or `cobeq run`");
  const Record root = document.root();
  auto evidence = decode<Evidence>(root);
  evidence.isEdited = root.text("seal") != sealOf(evidence);
  return evidence;
}

void writeEvidence(const std::filesystem::path& path, const Evidence& evidence) {
  writeFile(path, toJsonFile(withSeal(encode(evidence))));
}

}  // namespace cobeq::formats
