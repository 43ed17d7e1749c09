// What may be said of each rule, given its fixtures and the evidence that is still current.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/mutation_score.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/formats/variety.hpp"
#include "cobeq/ledger/entries.hpp"
#include "cobeq/ledger/fuzz_findings.hpp"
#include "cobeq/ledger/triage.hpp"

namespace cobeq::report {

/// A rule has the first that fits.
enum class Verdict : uint8_t {
  Excluded,
  Unreachable,
  Different,
  Untested,
  Changed,
  Unobserved,
  Unconfirmed,
  Equal,
};

std::string_view nameOf(Verdict verdict);

/// In the order in which a reader wants them.
inline constexpr std::array verdictsForReaders{
    Verdict::Equal,       Verdict::Changed,    Verdict::Different, Verdict::Untested,
    Verdict::Unconfirmed, Verdict::Unobserved, Verdict::Excluded,  Verdict::Unreachable};
/// Those for which the tests show neither agreement nor a difference.
inline constexpr std::span unprovenVerdicts = std::span(verdictsForReaders).subspan<3>();

struct SourceText {
  std::string name;  ///< Without its folders.
  std::vector<std::string> lines;
};

/// All that is known of one decision.
struct Dossier {
  formats::Suite suite;
  formats::Inventory inventory;
  std::optional<formats::Evidence> confirmation;
  std::optional<formats::Evidence> run;
  formats::SourceState source;  ///< If a file has changed, no evidence is current.
  /// The configuration has other normalisations or paths than the suite, so no run is current.
  bool hasOtherNormalisations = false;
  std::optional<formats::Evidence> mainframe;
  /// If it is empty, the suite's retired fixtures say what was decided.
  ledger::History history;
  std::set<std::string>
      editedFixtures;               ///< No pass of these counts, nor of one with a broken seal.
  bool hasEditedInventory = false;  ///< Then nothing that it says of a rule counts.
  std::optional<formats::MutationScore> mutation;
  std::vector<SourceText> texts;  ///< The files that hold rules, if at hand and unchanged.
  std::vector<formats::ParallelRun> parallelRuns;
  bool areSealsChecked = false;  ///< `editedFixtures` has each fixture with a broken seal already.
  std::filesystem::path suiteFile;
  std::optional<formats::FuzzRun> fuzzRun;
};

/// The current results for some fixtures.
struct Standing {
  formats::Tally current;
  size_t withoutResult = 0;  ///< Stale, or never checked.

  size_t fixtures() const { return current.fixtures() + withoutResult; }
};

/// Where the legacy program confirmed a rule. A mainframe counts before the others.
enum class Venue : uint8_t { Nowhere, Mainframe, GnuCobol, Driver };

/// `nowhere`, `mainframe`, `gnucobol`, `driver`.
std::string_view nameOf(Venue venue);

struct SignOff {
  std::string reviewer;
  std::string date;
  std::string reason;
};

/// What the tests of a rule leave open, though it has the verdict that they give.
struct Gap {
  enum class Kind : uint8_t { Boundary, Confirmation, RemovedOutput };

  Kind kind = Kind::Boundary;
  std::string text;
  std::string gist;  ///< As that of a rule's reason.
};

/// `boundary`, `confirmation`, `removed output`.
std::string_view nameOf(Gap::Kind kind);

/// What is left untested of a whole decision.
struct Limit {
  enum class Kind : uint8_t {
    Part,         ///< Only a paragraph or an ENTRY was tested.
    MainProgram,  ///< The program is taken for one.
    RemovedOutputs,
    RemovedInputs,
    Masked,
    Assumptions,
    ExcludedClass,
    Tables,  ///< Rows or cells of constant tables.
    Hazards,
    MissedFaults,
    FirstLook,
    ParallelRun,
  };

  Kind kind = Kind::Part;
  std::string sentence;

  auto members() { return std::tie(kind, sentence); }
};

struct RuleVerdict {
  Verdict verdict = Verdict::Untested;
  std::string reason;                 ///< Why it is not `Equal`.
  std::vector<std::string> fixtures;  ///< Those kept for the rule and for its boundaries.
  Standing run;
  Standing confirmation;  ///< By the legacy program, wherever it ran.
  Standing mainframe;
  Venue venue = Venue::Nowhere;
  std::string gist;  ///< `reason` without what is this rule's alone, so that rules can share it.
  std::string name;  ///< Its business name, if a reviewer gave it one.
  SignOff signOff;   ///< Of its exclusion, or else of its last amendment.
  std::vector<size_t> entries;     ///< Those of the history that are in force for it.
  size_t amendedFixtures = 0;      ///< Those of `fixtures` that expect what an amendment has made.
  bool needsValidData = false;     ///< It is `Unreachable`, by a proof that needs that.
  std::vector<Gap> gaps;           ///< Only of one that is `Equal`, `Changed` or `Different`.
  bool hasPassingFixture = false;  ///< The target passed a fixture that fires it.
  /// The mildest that shows it, even if that is excluded. Nothing without a fixture or classes.
  std::optional<formats::FixtureClass> fixtureClass;
  std::vector<std::string> causes;  ///< The ids of those that lie in it.
  uint64_t freshInputs = 0;         ///< Those that fired it, in a fuzz run that counts.
};

/// Empty if the rule has no class.
std::string_view nameOfClass(const RuleVerdict& result);

/// What the totals count of a rule.
struct RuleTraits {
  Verdict verdict = Verdict::Untested;
  bool isTechnical = false;
  bool needsValidData = false;
  bool hasPassingFixture = false;
  bool hasGaps = false;
  bool hasClass = false;
  formats::FixtureClass fixtureClass = formats::FixtureClass::Ordinary;

  auto members() {
    return std::tie(verdict, isTechnical, needsValidData, hasPassingFixture, hasGaps, hasClass,
                    fixtureClass);
  }
  auto operator<=>(const RuleTraits&) const = default;  // NOLINT(modernize-use-nullptr)
};

RuleTraits traitsOf(const formats::InventoryRule& rule, const RuleVerdict& result);

struct Failure {
  size_t fixture = 0;  ///< Its index in the suite.
  formats::FixtureResult result;
};

/// One kind of evidence, over the whole suite.
struct Check {
  Standing standing;
  std::vector<Failure> failures;
  std::vector<std::optional<formats::Status>> statuses;  ///< One for each of the suite's fixtures.
};

/// The fixtures of one class, with the target's current results.
struct ClassTotals {
  size_t fixtures = 0;
  size_t passed = 0;
  size_t failed = 0;
  size_t excluded = 0;  ///< Further ones, which are out of scope for their class.

  auto members() { return std::tie(fixtures, passed, failed, excluded); }
};

/// What the fixtures are, whichever rules they are for.
struct FixtureTotals {
  formats::ByClass<ClassTotals> classes;
  size_t unclassified = 0;  ///< Those of suites without classes.
  formats::TableTotals tables;
  formats::PairTotals pairs;

  void add(const FixtureTotals& other);
  auto members() { return std::tie(classes, unclassified, tables, pairs); }
};

/// A class that is out of scope, and what only its fixtures showed.
struct ExcludedClass {
  formats::FixtureClass fixtureClass = formats::FixtureClass::Failure;
  SignOff signOff;
  std::vector<std::string> rules;
  std::vector<std::string> sides;  ///< See `formats::sideId`.
};

struct Totals {
  size_t rules = 0;
  std::array<size_t, static_cast<size_t>(Verdict::Equal) + 1> verdicts{};
  size_t technical = 0;  ///< Those of `rules` that only handle a status code.
  size_t technicalEqual = 0;
  size_t rulesWithPassingFixture = 0;  ///< The target passed a fixture that fires them.
  size_t boundaries = 0;
  size_t boundariesExercised = 0;
  size_t boundariesPassed = 0;  ///< Exercised, and the target passed each side's fixture.
  size_t forValidData = 0;      ///< The unreachable rules whose proof needs it.
  size_t equalWithGaps = 0;
  size_t withGaps = 0;                    ///< Whatever their verdict.
  formats::ByClass<size_t> rulesByClass;  ///< By the mildest that shows each.
  FixtureTotals fixtures;

  size_t count(Verdict verdict) const { return verdicts.at(static_cast<size_t>(verdict)); }
  size_t unproven() const;
  /// Those of `unproven` that are in scope, and that no proof rules out.
  size_t open() const;
  void add(const RuleTraits& rule);
  void add(const Totals& other);
};

struct Assessment {
  Dossier dossier;
  std::vector<RuleVerdict> rules;  ///< One for each of the inventory's.
  Check run;
  Check confirmation;
  Check mainframe;
  /// What the mainframe has not compared or not run, with the fixtures of which that is so.
  std::map<std::string, std::vector<std::string>> mainframeGaps;
  Totals totals;
  std::vector<std::string> editedFixtures;
  formats::Tally legacy;  ///< The current results of the legacy program, wherever it ran.
  std::vector<Limit> limits;
  std::vector<ExcludedClass> excludedClasses;  ///< The mildest first.
  /// The rules that were called unreachable and have fired, and whether that was for valid data.
  std::map<std::string, bool> refutedProofs;
  std::vector<formats::Cause> causes;  ///< Of the run and of fuzzing, the worst first.
};

/// A decision of a reviewer has changed its answer, and not only its path.
bool expectsOtherThanLegacy(const formats::Fixture& fixture);

Assessment assess(Dossier dossier);

/// What all the results come to.
struct Conclusion {
  /// It is the first that fits.
  enum class State : uint8_t {
    Different,
    NotRun,
    Stale,
    Incomplete,
    Unconfirmed,
    Unproven,  ///< All fixtures passed, but they are too few.
    AgreesWithGaps,
    Agrees,
  };

  State state = State::NotRun;
  std::string claim;    ///< A sentence.
  std::string grounds;  ///< Further ones, if any.

  bool supportsSignOff() const { return state >= State::AgreesWithGaps; }
  /// A sentence that says so.
  std::string_view advice() const;
  std::string text() const { return grounds.empty() ? claim : claim + " " + grounds; }
};

/// `different`, `not run`, ..., `agrees with gaps`, `agrees`.
std::string_view nameOf(Conclusion::State state);

/// What a conclusion rests on, besides the verdicts.
struct Grounds {
  size_t fixtures = 0;
  size_t passed = 0;
  size_t failed = 0;  ///< Without those that were edited, which no answer passes.
  size_t confirmed = 0;
  size_t refuted = 0;
  size_t openGroups = 0;
  size_t fuzzCauses = 0;
  size_t unconfirmedSuites = 0;  ///< They have such rules, and no confirmed fixture.
  bool hasRun = false;
  bool isEdited = false;
  bool isFirstLook = false;
  bool hasLimits = false;

  void add(const Grounds& other);
  auto members() {
    return std::tie(fixtures, passed, failed, confirmed, refuted, openGroups, fuzzCauses,
                    unconfirmedSuites, hasRun, isEdited, isFirstLook, hasLimits);
  }
};

Grounds groundsOf(const Assessment& assessment);
Conclusion conclusionOf(const Grounds& all, const Totals& totals, size_t programsLeftOut);
Conclusion conclusionOf(const Assessment& assessment);

}  // namespace cobeq::report
