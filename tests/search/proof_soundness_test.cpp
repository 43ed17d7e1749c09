// No run of the machine may contradict the prover. COBEQ_PROOF_SEEDS=FIRST:COUNT runs other
// programs.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <set>

#include "cobeq/front/storage/numbers.hpp"
#include "cobeq/machine/machine.hpp"
#include "cobeq/prove/prove.hpp"
#include "random_calls.hpp"
#include "random_statements.hpp"

namespace cobeq::search {
namespace {

using machine::Hazard;
using program::InstructionId;
using prove::Side;

constexpr int sequencesOfProgram = 60;

/// Of the runs that did a thing.
struct Witnesses {
  bool any = false;
  bool valid = false;
  bool first = false;

  void add(const Ended& ended) { *this = {true, valid || ended.isValid, first || ended.isFirst}; }
  bool contradict(const std::optional<prove::Proof>& proof) const {
    return proof && (proof->needsValidData ? valid : any);
  }
};

struct Recorder : machine::Observer {
  explicit Recorder(const prove::Prover& prover) : prover(prover) {}

  bool tested(const machine::Tested& test) override {
    sides.emplace(test.predicate, test.truth.isTrue() ? Side::True : Side::False);
    const Decimal difference{test.left.value - test.right.value, test.scale};
    if (test.compared != machine::Compared::Nothing)
      sides.emplace(test.predicate, static_cast<Side>(difference.units.sign() + 1));
    if (test.compared == machine::Compared::Numbers) {
      if (!differences.contains(test.predicate))
        differences[test.predicate] = prover.differenceAt(test.predicate);
      check(differences[test.predicate], difference,
            "predicate " + std::to_string(test.predicate.index));
    }
    return test.truth.isTrue();
  }

  int stored(const machine::Stored& store) override {
    check(prover.offeredAt(store.at, store.receiver), {store.exact->value, store.scale},
          "instruction " + std::to_string(store.at.index));
    return 0;
  }

  void check(const std::optional<prove::Bounds>& bounds, const Decimal& value,
             const std::string& where) {
    if (bounds && (value < bounds->low || value > bounds->high))
      escape = value.toString() + " at " + where;
    exact += bounds && bounds->low == bounds->high ? 1 : 0;
  }

  const prove::Prover& prover;
  std::map<program::PredicateId, std::optional<prove::Bounds>> differences;
  std::set<std::pair<program::PredicateId, Side>> sides;
  std::string escape;
  int exact = 0;
};

using Tally = std::map<std::string, int>;

void checkProofs(const analysis::Decision& decision, const prove::Prover& prover,
                 std::mt19937& random, Tally& tally) {
  const program::Program& program = *decision.program;
  Store<InstructionId, Witnesses> ran(program.instructions.size());
  std::map<std::pair<program::PredicateId, Side>, Witnesses> sides;
  machine::Machine machine(decision);
  Recorder recorder(prover);
  std::vector<InstructionId> path;
  const auto see = [&](const Ended& ended) {
    for (const InstructionId id : std::exchange(path, {})) ran[id].add(ended);
    for (const auto& side : std::exchange(recorder.sides, {})) sides[side].add(ended);
    const std::string escape = std::exchange(recorder.escape, {});
    EXPECT_TRUE(!ended.isValid || escape.empty()) << "outside its bounds: " << escape;
    ++tally["runs"];
    tally["runs after an earlier call"] += ended.isFirst ? 0 : 1;
    tally["runs with a request"] += ended.hasAsked ? 1 : 0;
    tally["runs with invalid digits or unset storage"] += ended.isValid ? 0 : 1;
  };
  for (int count = 0; count < sequencesOfProgram; ++count) {
    run(machine, Sequence(decision, random, count % 3 != 0),
        {.observer = &recorder, .path = &path, .otherReadings = count % 7 == 0}, see);
  }
  tally["values known exactly"] += recorder.exact;
  for (const program::ArmId id : program.arms.ids()) {
    const Witnesses& seen = ran[program.arms[id].enter];
    const auto proof = random() % 8 == 0 ? prover.never(id, prove::Depth::Thorough, 1)
                                         : prover.never(id, prove::Depth::Quick);
    tally["arms proved unreachable"] += proof && decision.connected[program.arms[id].enter] ? 1 : 0;
    tally["arms that only a later call took"] += seen.any && !seen.first ? 1 : 0;
    EXPECT_FALSE(seen.contradict(proof)) << program.statements[program.arms[id].statement].text
                                         << ": " << proof.value_or(prove::Proof()).reason;
  }
  for (const program::PredicateId id : program.predicates.ids()) {
    for (const Side side : {Side::Below, Side::At, Side::Above, Side::True, Side::False}) {
      const Witnesses& seen = sides[{id, side}];
      const auto proof = seen.any && random() % 16 == 0
                             ? prover.never(id, side, prove::Depth::Thorough, 1)
                             : prover.never(id, side, prove::Depth::Quick);
      tally["sides proved impossible"] +=
          proof && decision.connected[program.predicates[id].branch] ? 1 : 0;
      EXPECT_FALSE(seen.contradict(proof))
          << program.predicates[id].text << ": " << proof.value_or(prove::Proof()).reason;
    }
  }
}

void addEditsOf(const program::Program& program, program::ExprId id, std::mt19937& random,
                std::vector<analysis::Edit>& edits) {
  if (!id) return;
  program::Expr expr = program.exprs[id];
  addEditsOf(program, expr.left, random, edits);
  addEditsOf(program, expr.right, random, edits);
  const program::Expr& other = program.exprs[program::ExprId(random() % program.exprs.size())];
  if (expr.kind == program::ExprKind::Number) {
    expr.number.units += 1;
  } else if (expr.kind == program::ExprKind::Read && other.kind == expr.kind &&
             program.formatOf(other.place).category == program.formatOf(expr.place).category) {
    expr.place = other.place;
  } else if (expr.right) {
    expr.kind =
        expr.kind == program::ExprKind::Add ? program::ExprKind::Divide : program::ExprKind::Add;
  } else {
    return;
  }
  edits.push_back({.exprs = {{id, expr}}});
}

std::vector<analysis::Edit> editsOf(const program::Program& program, InstructionId site,
                                    std::mt19937& random) {
  const program::Operation& operation = program.instructions[site].operation;
  std::vector<analysis::Edit> edits{analysis::dropping(site)};
  if (const auto* branch = std::get_if<program::Branch>(&operation)) {
    for (const InstructionId target : {branch->whenTrue, branch->whenFalse}) {
      edits.push_back({.operations = {{site, program::Branch{branch->predicate, target, target}}}});
    }
    program::Predicate predicate = program.predicates[branch->predicate];
    if (predicate.test > program::Test::GreaterOrEqual) return edits;
    predicate.test = static_cast<program::Test>(static_cast<int>(predicate.test) ^ 1);
    edits.push_back({.predicates = {{branch->predicate, predicate}}});
    addEditsOf(program, predicate.left, random, edits);
    addEditsOf(program, predicate.right, random, edits);
  } else if (const auto* move = std::get_if<program::Move>(&operation)) {
    addEditsOf(program, move->from, random, edits);
  } else if (const auto* compute = std::get_if<program::Compute>(&operation)) {
    addEditsOf(program, compute->value, random, edits);
    program::Compute changed = *compute;
    changed.receivers.front().rounded = !changed.receivers.front().rounded;
    edits.push_back({.operations = {{site, changed}}});
  }
  return edits;
}

/// The digest of each call, as far as the calls have a known result that rests on valid digits.
std::vector<uint64_t> answersTo(machine::Machine& machine, const Sequence& sequence,
                                std::vector<InstructionId>* path = nullptr) {
  std::vector<uint64_t> digests;
  bool isKnown = true;
  run(machine, sequence, {.path = path}, [&](const Ended& ended) {
    // The original's runs are to end well within the limit; a mutant's need not end.
    const bool isOriginal = path != nullptr;
    isKnown = isKnown && ended.isValid &&
              (!isOriginal || (ended.outcome.hasAnswer() && 2 * ended.outcome.steps <= stepLimit));
    if (isKnown) digests.push_back(machine.digest());
  });
  return digests;
}

void checkEquivalence(const analysis::Decision& decision, const prove::Prover& prover,
                      std::mt19937& random, Tally& tally) {
  const program::Program& program = *decision.program;
  machine::Machine original(decision);
  std::vector<std::pair<Sequence, std::vector<uint64_t>>> answers;
  Store<InstructionId, bool> ran(program.instructions.size());
  for (int count = 0; count < sequencesOfProgram / 3; ++count) {
    Sequence sequence(decision, random, true);
    std::vector<InstructionId> path;
    std::vector<uint64_t> digests = answersTo(original, sequence, &path);
    if (digests.empty()) continue;
    sequence.calls.resize(digests.size());
    answers.emplace_back(std::move(sequence), std::move(digests));
    for (const InstructionId id : path) ran[id] = true;
  }
  program::Program copy = analysis::editableCopy(program);
  machine::Machine mutant(decision, copy);
  for (const InstructionId site : program.instructions.ids()) {
    if (!ran[site] || !program.instructions[site].statement) continue;
    for (const analysis::Edit& edit : editsOf(program, site, random)) {
      analysis::Edit own = edit;
      const analysis::AppliedEdit applied(copy, own);
      const bool isKilled = std::ranges::any_of(answers, [&](const auto& answer) {
        const std::vector<uint64_t> digests = answersTo(mutant, answer.first);
        return !std::equal(digests.begin(), digests.end(), answer.second.begin());
      });
      const auto proof = prover.equivalent(site, edit, isKilled && random() % 4 == 0 ? 1 : 0);
      tally["mutants caught"] += isKilled ? 1 : 0;
      tally["mutants proved equivalent"] += proof ? 1 : 0;
      EXPECT_FALSE(isKilled && proof)
          << "instruction " << site.index << ", "
          << program.statements[program.instructions[site].statement].text << ": "
          << proof.value_or(prove::Proof()).reason;
    }
  }
}

const char* wantedSeeds() { return std::getenv("COBEQ_PROOF_SEEDS"); }

Tally checkPrograms(const std::string& usualSeeds,
                    const std::function<std::string(uint32_t)>& programOf, bool withMutants) {
  Tally tally;
  for (const uint32_t seed : seedsOf(wantedSeeds() != nullptr ? wantedSeeds() : usualSeeds)) {
    const std::string text = programOf(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + text);
    const analysis::Decision decision = decisionOf(text, seed);
    const prove::Prover prover(decision);
    std::mt19937 random(seed);
    checkProofs(decision, prover, random, tally);
    if (withMutants) checkEquivalence(decision, prover, random, tally);
    ++tally["programs"];
  }
  for (const auto& [what, count] : tally)
    ::testing::Test::RecordProperty("count of " + what, count);
  ::testing::Test::RecordProperty(
      "count of contradictions",
      ::testing::UnitTest::GetInstance()->current_test_info()->result()->total_part_count());
  return tally;
}

TEST(ProofSoundness, EveryResultOfAStatementIsAllowedFor) {
  Tally tally = checkPrograms(
      "1:90", [](uint32_t seed) { return RandomStatements(seed).text(); }, false);
  if (wantedSeeds() != nullptr) return;
  EXPECT_GT(tally["values known exactly"], 50'000);
  EXPECT_GT(tally["sides proved impossible"], 1000);
}

TEST(ProofSoundness, NoRunContradictsAProofOrABound) {
  Tally tally = checkPrograms(
      "1:40", [](uint32_t seed) { return RandomProgram(seed).text(); }, true);
  // A prover that proves nothing would pass the rest, and so would runs that do nothing.
  if (wantedSeeds() != nullptr) return;
  EXPECT_GT(tally["arms proved unreachable"], 100);
  EXPECT_GT(tally["mutants proved equivalent"], 300);
  EXPECT_GT(tally["mutants caught"], 300);
  EXPECT_GT(tally["arms that only a later call took"], 5);
  EXPECT_GT(tally["runs with a request"], 1000);
}

}  // namespace
}  // namespace cobeq::search
