#include "cobeq/suite/evidence.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/suite/members.hpp"
#include "cobeq/suite/origin.hpp"
#include "cobeq/suite/terms.hpp"
#include "document.hpp"
#include "terms_file.hpp"

namespace cobeq::suite {
namespace {

constexpr std::array<std::string_view, 3> evidenceKindNames{"confirm", "run", "mainframe"};
constexpr std::array<std::string_view, 3> statusNames{"passed", "failed", "skipped"};

std::string_view nameOf(EvidenceKind kind) {
  return evidenceKindNames.at(static_cast<size_t>(kind));
}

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
    lines.push_back(toJsonLine(text(name == names.end() ? key : name->second)) + ":" +
                    toJsonLine(value));
  }
  std::ranges::sort(lines);
  out.append("\n").append(join(lines, ","));
}

std::string hashOfTerms(const Suite& suite, const LastingNames& names) {
  const auto lasting = [&](std::string& key) {
    if (const auto name = names.find(key); name != names.end()) key = name->second;
  };
  std::vector<Normalisation> normalisations = suite.normalisations;
  for (Normalisation& one : normalisations) {
    std::ranges::for_each(one.fields, lasting);
    if (!one.rows.empty()) std::ranges::for_each(one.key, lasting);
    for (auto& row : one.rows) std::ranges::for_each(row, lasting);
  }
  std::string terms = toJsonLine(toValue(normalisations));
  appendLasting(terms, toObject(suite.paths.request), names);
  appendLasting(terms, toObject(suite.paths.response), names);
  return sha256(terms);
}

Object writeDifference(const Difference& difference) {
  Members members;
  members.add("key", difference.key);
  if (difference.expected) members.add("expected", *difference.expected);
  if (difference.actual) members.add("actual", *difference.actual);
  return members.addIfAny("note", difference.note).take();
}

Difference readDifference(const Record& record) {
  Difference difference{.key = record.text("key"), .note = record.text("note")};
  if (const Value* expected = record.find("expected")) difference.expected = *expected;
  if (const Value* actual = record.find("actual")) difference.actual = *actual;
  return difference;
}

FixtureResult readResult(const Record& record) {
  record.require({"id", "hash", "status"});
  FixtureResult result{record.text("id"), record.text("hash"),
                       static_cast<Status>(record.choice("status", statusNames)),
                       record.text("cause"), record.each("differences", readDifference)};
  if (result.status == Status::Passed && !result.differences.empty()) {
    record.fail("status", "a result that passed cannot have differences");
  }
  return result;
}

Object writeResult(const FixtureResult& result) {
  return Members()
      .add("id", result.id)
      .add("status", nameOf(result.status))
      .add("hash", result.hash)
      .addIfAny("cause", result.cause)
      .addIfAny("differences", toValue(result.differences))
      .take();
}

}  // namespace

std::vector<std::string> bindingsOf(const Suite& suite, EvidenceKind kind,
                                    std::string_view target) {
  const LastingNames names = lastingNamesOf(suite);
  const std::string setting = hashOfSetting(suite.origin, kind, target) +
                              (kind == EvidenceKind::Run ? hashOfTerms(suite, names) : "");
  std::vector<std::string> hashes;
  hashes.reserve(suite.fixtures.size());
  for (const Fixture& fixture : suite.fixtures) {
    std::string bound = setting;
    appendLasting(bound, fixture.given, names);
    appendLasting(bound, fixture.expect, names);
    if (kind == EvidenceKind::Confirm && fixture.platform) {
      appendLasting(bound, fixture.platform->expect, names);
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
  std::vector<const FixtureResult*> current;
  for (const std::string& hash : bindingsOf(suite, evidence.kind, evidence.target)) {
    const auto found = byHash.find(hash);
    current.push_back(found == byHash.end() ? nullptr : found->second);
  }
  return current;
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

Value toValue(const std::vector<Difference>& differences) {
  return listOf(differences, writeDifference);
}

std::string_view nameOf(Status status) { return statusNames.at(static_cast<size_t>(status)); }

std::filesystem::path evidencePath(const std::filesystem::path& suiteFile, EvidenceKind kind) {
  const std::string name = nameOfSuiteFile(suiteFile) + "." + std::string(nameOf(kind)) + ".json";
  return (outFolderOf(suiteFile) / "results" / name).lexically_normal();
}

std::optional<Evidence> readEvidence(const std::filesystem::path& path) {
  if (std::error_code error; !std::filesystem::exists(path, error) && !error) return std::nullopt;
  const Document document(path, "delete the file, and repeat `cobeq confirm` or `cobeq run`");
  const Record root = document.root();
  root.require({"kind", "decision", "target", "results"});
  return Evidence{static_cast<EvidenceKind>(root.choice("kind", evidenceKindNames)),
                  root.text("decision"),
                  root.text("target"),
                  root.texts("notes"),
                  root.each("results", readResult),
                  root.text("build"),
                  root.text("partial")};
}

void writeEvidence(const std::filesystem::path& path, const Evidence& evidence) {
  writeFile(path, toJsonFile({Members()
                                  .add("formatVersion", formatVersion)
                                  .add("kind", nameOf(evidence.kind))
                                  .add("decision", evidence.decision)
                                  .add("target", evidence.target)
                                  .addIfAny("build", evidence.build)
                                  .addIfAny("partial", evidence.partial)
                                  .addIfAny("notes", evidence.notes)
                                  .add("results", listOf(evidence.results, writeResult))
                                  .take()}));
}

}  // namespace cobeq::suite
