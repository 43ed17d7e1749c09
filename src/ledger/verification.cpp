#include "cobeq/ledger/verification.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/mutation_score.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/ledger/fuzz_findings.hpp"
#include "cobeq/ledger/hand_edits.hpp"
#include "cobeq/ledger/triage.hpp"
#include "derive/earlier_suite.hpp"
#include "signatures.hpp"

namespace cobeq::ledger {
namespace {

/// An earlier model did not know of kept outputs, nor of all outputs.
bool hasSameFields(const formats::Suite& stored, std::vector<formats::FieldRecord> fields) {
  if (!formats::isOfEarlierModel(stored)) return stored.fields == fields;
  for (formats::FieldRecord& field : fields) {
    if (std::exchange(field.isKept, false)) field.isInput = false;
  }
  return std::ranges::all_of(stored.fields, [&](const formats::FieldRecord& field) {
    return std::ranges::count(fields, field) > 0;
  });
}

/// An entry that excludes only classes retires no fixture of another.
bool fitsClasses(const Entry& entry, const formats::RetiredFixture& retired) {
  return entry.classes.empty() || !entry.rules.empty() || !retired.successor.empty() ||
         std::ranges::count(entry.classes, retired.fixture.fixtureClass) > 0;
}

class Verification {
 public:
  Verification(const project::LoadedSuite& stored, const VerifyOptions& options)
      : stored_(stored), options_(options) {
    if (attempt([&] { checkLedger(); })) {
      checkSignatures();
      checkRetired();
      attempt([&] { checkSuite(); });
    }
    using Kind = formats::EvidenceKind;
    for (const Kind kind : {Kind::Confirm, Kind::Mainframe, Kind::Run})
      attempt([&] { checkEvidence(evidencePath(stored.path, kind)); });
    attempt([&] { formats::readMutationScore(stored.suite, stored.path); });
    attempt([&] { checkParallelRuns(); });
  }

  const Ledger& ledger() const { return ledger_; }
  const std::vector<std::string>& problems() const { return problems_; }
  size_t signedEntries() const { return keys_.size(); }
  size_t staleEntries() const {
    return std::ranges::count(history_, EntryState::Stale, &EntryStanding::state);
  }

  std::string text() const {
    constexpr size_t mostProblems = 20;
    std::string text = stored_.suite.decision + "\n";
    for (const EntryStanding& one : history_) {
      const Entry& entry = one.entry;
      const auto key = keys_.find(entry.number);
      text += fmt::format("  entry {}, {}: {}\n    {}, {}, {}\n", entry.number, nameOf(one.state),
                          summaryOf(entry), entry.reviewer, entry.date(),
                          key == keys_.end() ? "unsigned" : "signed with the " + key->second);
      if (!one.why.empty()) text += fmt::format("    {}\n", one.why);
    }
    for (const std::string& line : findings_) text += fmt::format("  {}\n", line);
    for (size_t at = 0; at < std::min(problems_.size(), mostProblems); ++at)
      text += fmt::format("  FAILED: {}\n", problems_[at]);
    if (problems_.size() > mostProblems)
      text += fmt::format("  and {} more, which --json lists\n", problems_.size() - mostProblems);
    return text;
  }

  formats::Object summary() const {
    return formats::Members()
        .add("decision", stored_.suite.decision)
        .add("head", headOf(ledger_).hash)
        .add("entries", formats::listOf(history_, [](const auto& one) { return toObject(one); }))
        .add("problems", problems_)
        .take();
  }

 private:
  bool attempt(const std::function<void()>& check) {
    try {
      check();
      return true;
    } catch (const InputError& error) {
      const Diagnostics& all = error.diagnostics();
      const auto first = std::ranges::find(all, Severity::Error, &Diagnostic::severity);
      const Diagnostic& one = first == all.end() ? all.front() : *first;
      const Position& place = one.position;
      problems_.push_back(fmt::format("{}{}{}{}", place.file,
                                      place.line == 0 ? "" : fmt::format(":{}", place.line),
                                      place.file.empty() ? "" : ": ", one.message));
      return false;
    }
  }

  void checkLedger() {
    ledger_ = readLedger(ledgerPath(stored_.path));
    requireHead(ledger_, stored_.suite, stored_.path);
    findings_.push_back(
        ledger_.empty() ? "ledger: no entry"
                        : fmt::format("ledger: the chain is whole up to entry {}, whose hash is {}",
                                      ledger_.size(), ledger_.back().hash));
    attempt([&] { refuseLaggingSuite(stored_); });
  }

  void checkSignatures() {
    for (const Entry& entry : ledger_) {
      if (entry.signature.empty()) {
        if (!options_.signers.empty())
          problems_.push_back(fmt::format("entry {} is not signed", entry.number));
      } else if (SignatureCheck check = checkSignature(entry, options_.signers); check.holds) {
        keys_[entry.number] = std::move(check.text);
      } else {
        problems_.push_back(fmt::format("entry {}: {}", entry.number, check.text));
      }
    }
  }

  void checkRetired() {
    for (const auto* list : {&stored_.suite.superseded, &stored_.suite.excluded}) {
      for (const formats::RetiredFixture& retired : *list) {
        const Entry* entry = retired.entry == 0 || retired.entry > ledger_.size()
                                 ? nullptr
                                 : &ledger_[retired.entry - 1];
        if (entry == nullptr || entry->reviewer != retired.reviewer ||
            entry->date() != retired.date || entry->reason != retired.reason ||
            !fitsClasses(*entry, retired)) {
          problems_.push_back(fmt::format("{}: the ledger has not retired it as the suite says",
                                          retired.fixture.id));
        } else if (formats::isEditedByHand(retired.fixture)) {
          problems_.push_back(retired.fixture.id + ": it was edited after it was retired");
        }
      }
    }
  }

  /// The entries' states are those against the source as it is now.
  void checkSuite() {
    const size_t known = problems_.size();
    const project::Skeleton present = readEarlier(stored_.path);
    std::string digest;
    attempt([&] { digest = digestOfEvidence(stored_.suite, stored_.path); });
    history_ = historyOf(ledger_, stored_.suite, present.inventory, digest);
    if (present.inventory.sourceHash != stored_.suite.origin.sourceHash ||
        present.inventory.ledgerHash != stored_.suite.ledger.hash)
      problems_.emplace_back("the inventory is missing, was edited, or is another suite's");
    attempt([&] { refuseOtherNormalisations(stored_); });
    const bool isUnchanged = attempt([&] { project::refuseChangedSource(stored_); });
    const auto taken = ledger_.begin() + stored_.suite.ledger.entries;
    const AppliedLedger decided = applyLedger(project::loadOfSuite(stored_.suite, stored_.path),
                                              {ledger_.begin(), taken}, present.inventory);
    const project::Skeleton made = skeletonOf(decided, formats::outFolderOf(stored_.path));
    if (!isUnchanged) {
      history_ = historyOf(ledger_, stored_.suite, made.inventory);
      return;
    }
    for (const Change& change : changesOf(present, made.suite, decided))
      problems_.push_back(fmt::format("{}: {}", change.fixture, change.text));
    if (!hasSameFields(stored_.suite, made.suite.fields) ||
        made.suite.normalisations != stored_.suite.normalisations)
      problems_.emplace_back("the suite's fields or normalisations are not those of its source");
    if (problems_.size() > known && formats::isOfEarlierModel(stored_.suite))
      problems_.emplace_back(
          "an earlier cobeq generated the suite; `cobeq generate` names its corrections");
    if (problems_.size() > known) return;
    findings_.push_back(fmt::format("suite: all {} fixtures expect what source and ledger give",
                                    stored_.suite.fixtures.size()));
  }

  void checkParallelRuns() {
    if (const auto fuzzed = readFuzzRunOf(stored_.suite, stored_.path))
      findings_.push_back(fmt::format("fuzz: as written{}", fuzzed->isStale ? "; stale" : ""));
    for (const formats::ParallelRun& run : readParallelRuns(stored_.suite, stored_.path)) {
      findings_.push_back(
          fmt::format("{} {}: as written{}", run.command, run.label, run.isStale ? "; stale" : ""));
    }
  }

  void checkEvidence(const std::filesystem::path& path) {
    const std::optional<formats::Evidence> evidence = formats::readEvidence(path);
    if (!evidence) return;
    if (evidence->isEdited)
      throw InputError({path.string()}, "the results were edited: they do not match their seal");
    formats::Tally tally;
    for (const formats::FixtureResult* result : formats::currentResults(stored_.suite, *evidence)) {
      if (result != nullptr) tally.add(result->status);
    }
    findings_.push_back(
        fmt::format("{}: as written; {} passed, {} failed, {} skipped, {} stale or missing",
                    path.filename().string(), tally.passed, tally.failed, tally.skipped,
                    stored_.suite.fixtures.size() - tally.fixtures()));
  }

  const project::LoadedSuite& stored_;
  const VerifyOptions& options_;
  Ledger ledger_;
  History history_;
  std::map<uint32_t, std::string> keys_;  ///< Of the entries whose signatures hold.
  std::vector<std::string> findings_;
  std::vector<std::string> problems_;
};

std::string limitsOfProof(size_t entries, size_t signedEntries, const VerifyOptions& options) {
  std::string text;
  if (signedEntries < entries) {
    text += fmt::format(
        "{} of {} entries are unsigned. Hashes show an accident or a careless edit. They do not "
        "prove who decided, or when: anyone who can write these files can write them anew, under "
        "any name.\n",
        entries - signedEntries, entries);
  }
  if (signedEntries > 0 && options.signers.empty())
    text += "The signatures fit their entries, but without --signers anyone's key will do.\n";
  if (entries > 0 && options.heads.empty()) {
    text +=
        "A ledger and a suite that were both put back to an earlier state still verify: keep "
        "the last hash elsewhere, and give it with --head.\n";
  }
  return text;
}

}  // namespace

Verified verifySuites(const VerifyOptions& options) {
  constexpr size_t shortestHead = 16;
  std::vector<std::string> heads;
  for (const std::string& head : options.heads) {
    if (head.size() < shortestHead)
      throw InputError({}, "--head needs at least the first 16 digits of an entry's hash");
    heads.push_back(lowerCase(head));
  }
  // A file that is not there is bad usage, and not a failed signature.
  if (!options.signers.empty()) readFile(options.signers);
  Verified verified;
  formats::List decisions;
  size_t entries = 0;
  size_t signedEntries = 0;
  size_t stale = 0;
  size_t problems = 0;
  for (const project::LoadedSuite& stored : project::loadSuites(options.suites)) {
    const Verification one(stored, options);
    verified.text += one.text();
    decisions.push_back({one.summary()});
    entries += one.ledger().size();
    signedEntries += one.signedEntries();
    stale += one.staleEntries();
    problems += one.problems().size();
    for (const Entry& entry : one.ledger())
      std::erase_if(heads, [&](const std::string& head) { return entry.hash.starts_with(head); });
  }
  for (const std::string& head : heads)
    verified.text += fmt::format("FAILED: no entry has the hash {}\n", head);
  problems += heads.size();
  verified.text += problems > 0 ? "Verification failed.\n"
                                : "Verified.\n" + limitsOfProof(entries, signedEntries, options);
  verified.holds = problems == 0;
  verified.summary = formats::Members()
                         .add("entries", entries)
                         .add("signed", signedEntries)
                         .add("stale", stale)
                         .add("problems", problems)
                         .add("missingHeads", heads)
                         .add("decisions", formats::Value{std::move(decisions)})
                         .take();
  return verified;
}

}  // namespace cobeq::ledger
