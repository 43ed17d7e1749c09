// No run of the machine may contradict the prover. COBEQ_PROOF_SEEDS=FIRST:COUNT runs other
// programs.
#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>
#include <cstdlib>
#include <map>
#include <set>

#include "cobeq/decision/analyse.hpp"
#include "cobeq/machine/machine.hpp"
#include "cobeq/program/build.hpp"
#include "cobeq/prove/prove.hpp"
#include "cobeq/storage/numbers.hpp"
#include "random_program.hpp"

namespace cobeq::generate {
namespace {

using machine::Hazard;
using program::InstructionId;
using prove::Side;

constexpr uint64_t stepLimit = 4000;
constexpr int runsOfProgram = 150;

using Input = std::vector<storage::Bytes>;

Input randomInput(const decision::Decision& decision, std::mt19937& random, bool allValid) {
  const storage::Dialect& dialect = decision.program->dialect();
  Input input;
  for (const decision::Field& field : decision.interface.inputs) {
    const storage::Format& format = decision.program->formats[field.format];
    storage::Bytes& bytes = input.emplace_back(field.size, '\0');
    const std::string_view alphabet = format.isNumeric() ? " 1Z*" : "YN12AB 0";
    for (char& byte : bytes)
      byte = static_cast<char>(dialect.codePage.of(alphabet[random() % alphabet.size()]));
    if (!format.isNumeric() || (!allValid && random() % 4 == 0)) continue;
    const storage::UnitRange range = storage::pictureRange(format);
    const Integer any = range.low + random() % (range.high - range.low + 1).toInt64();
    storage::encodeNumber(format, dialect, random() % 2 == 0 ? any : any % 4, bytes);
  }
  return input;
}

const machine::Outcome& run(machine::Machine& machine, const Input& input,
                            machine::RunOptions options) {
  const std::vector<decision::Field>& fields = machine.decision().interface.inputs;
  for (size_t at = 0; at < fields.size(); ++at)
    machine.put(fields[at].region, fields[at].offset, input[at]);
  options.stepLimit = stepLimit;
  return machine.run(options);
}

bool usesBadDigits(const machine::Outcome& outcome) {
  return std::ranges::any_of(outcome.notes, [](const machine::Note& note) {
    return note.hazard == Hazard::InvalidDigits || note.hazard == Hazard::UnsetStorage;
  });
}

/// The premises that some run which did a thing keeps to: bit 1 is valid digits, bit 0 a first
/// call.
using Witnesses = std::bitset<4>;

bool contradicts(const Witnesses& witnesses, const std::optional<prove::Proof>& proof) {
  if (!proof) return false;
  const size_t needed = (proof->needsValidDigits ? 2 : 0) +
                        (proof->reason.find("first call") != std::string::npos ? 1 : 0);
  for (size_t kept = 0; kept < witnesses.size(); ++kept) {
    if (witnesses[kept] && (kept & needed) == needed) return true;
  }
  return false;
}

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
  }

  const prove::Prover& prover;
  std::map<program::PredicateId, std::optional<prove::Bounds>> differences;
  std::set<std::pair<program::PredicateId, Side>> sides;
  std::string escape;
};

struct Tally {
  int deadArms = 0;
  int equivalentEdits = 0;
  int killedEdits = 0;
};

void checkProofs(const decision::Decision& decision, const prove::Prover& prover,
                 std::mt19937& random, Tally& tally) {
  const program::Program& program = *decision.program;
  Store<InstructionId, Witnesses> ran(program.instructions.size());
  std::map<std::pair<program::PredicateId, Side>, Witnesses> sides;
  machine::Machine machine(decision);
  Recorder recorder(prover);
  for (int count = 0; count < runsOfProgram; ++count) {
    const bool isFirstCall = count % 5 < 4;
    if (isFirstCall) machine.reset();
    std::vector<InstructionId> path;
    const machine::Outcome& outcome =
        run(machine, randomInput(decision, random, count % 3 != 0),
            {.observer = &recorder, .path = &path, .otherReadings = count % 7 == 0});
    const size_t kept = (usesBadDigits(outcome) ? 0 : 2) + (isFirstCall ? 1 : 0);
    for (const InstructionId id : path) ran[id].set(kept);
    for (const auto& side : std::exchange(recorder.sides, {})) sides[side].set(kept);
    const std::string escape = std::exchange(recorder.escape, {});
    ASSERT_TRUE(kept != 3 || escape.empty()) << "outside its bounds: " << escape;
  }
  for (const program::ArmId id : program.arms.ids()) {
    const Witnesses& seen = ran[program.arms[id].enter];
    const auto proof =
        seen.any() && random() % 8 == 0 ? prover.thoroughly(id, 1) : prover.quickly(id);
    tally.deadArms += proof ? 1 : 0;
    ASSERT_FALSE(contradicts(seen, proof)) << program.statements[program.arms[id].statement].text
                                           << ": " << proof.value_or(prove::Proof()).reason;
  }
  for (const auto& [side, seen] : sides) {
    const auto proof = random() % 16 == 0 ? prover.thoroughly(side.first, side.second, 1)
                                          : prover.quickly(side.first, side.second);
    ASSERT_FALSE(contradicts(seen, proof))
        << program.predicates[side.first].text << ": " << proof.value_or(prove::Proof()).reason;
  }
}

void addEditsOf(const program::Program& program, program::ExprId id, std::mt19937& random,
                std::vector<decision::Edit>& edits) {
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

std::vector<decision::Edit> editsOf(const program::Program& program, InstructionId site,
                                    std::mt19937& random) {
  const program::Operation& operation = program.instructions[site].operation;
  std::vector<decision::Edit> edits{decision::dropping(site)};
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

void checkEquivalence(const decision::Decision& decision, const prove::Prover& prover,
                      std::mt19937& random, Tally& tally) {
  const program::Program& program = *decision.program;
  machine::Machine original(decision);
  std::vector<std::pair<Input, uint64_t>> answers;
  Store<InstructionId, bool> ran(program.instructions.size());
  for (int count = 0; count < runsOfProgram / 3; ++count) {
    const Input input = randomInput(decision, random, true);
    std::vector<InstructionId> path;
    original.reset();
    const machine::Outcome& outcome = run(original, input, {.path = &path});
    if (!outcome.hasAnswer() || usesBadDigits(outcome) || 2 * outcome.steps > stepLimit) continue;
    answers.emplace_back(input, original.digest());
    for (const InstructionId id : path) ran[id] = true;
  }
  program::Program copy = decision::editableCopy(program);
  machine::Machine mutant(decision, copy);
  for (const InstructionId site : program.instructions.ids()) {
    if (!ran[site] || !program.instructions[site].statement) continue;
    for (const decision::Edit& edit : editsOf(program, site, random)) {
      const decision::AppliedEdit applied(copy, edit);
      const bool isKilled = std::ranges::any_of(answers, [&](const auto& answer) {
        mutant.reset();
        const machine::Outcome& outcome = run(mutant, answer.first, {});
        return (!outcome.hasAnswer() || !usesBadDigits(outcome)) &&
               mutant.digest() != answer.second;
      });
      const auto proof = prover.equivalent(site, edit, isKilled && random() % 4 == 0 ? 1 : 0);
      tally.killedEdits += isKilled ? 1 : 0;
      tally.equivalentEdits += proof ? 1 : 0;
      ASSERT_FALSE(isKilled && proof)
          << "instruction " << site.index << ", "
          << program.statements[program.instructions[site].statement].text << ": "
          << proof.value_or(prove::Proof()).reason;
    }
  }
}

TEST(ProofSoundness, NoRunContradictsAProofOrABound) {
  const char* wanted = std::getenv("COBEQ_PROOF_SEEDS");
  const std::string seeds = wanted != nullptr ? wanted : "1:40";
  const uint32_t first = std::stoul(seeds);
  Tally tally;
  for (uint32_t seed = first; seed < first + std::stoul(seeds.substr(seeds.find(':') + 1));
       ++seed) {
    const std::string text = RandomProgram(seed).text();
    SCOPED_TRACE("seed " + std::to_string(seed) + ":\n" + text.substr(text.find("PROCEDURE")));
    const program::Bundle bundle =
        program::readBundleText("MAIN.cbl", text, {.format = source::Format::Free});
    suite::DecisionConfiguration configuration;
    if (seed % 8 == 7) configuration.paragraph = suite::Placed{"P0"};
    Diagnostics warnings;
    const decision::Decision decision = decision::analyse(
        program::buildProgram(bundle, 0,
                              seed % 3 == 0 ? storage::gnuCobolDialect() : storage::ibmDialect()),
        configuration, warnings);
    const prove::Prover prover(decision);
    std::mt19937 random(seed);
    checkProofs(decision, prover, random, tally);
    checkEquivalence(decision, prover, random, tally);
  }
  // A prover that proves nothing would pass the rest.
  EXPECT_GT(tally.deadArms, 100);
  EXPECT_GT(tally.equivalentEdits, 300);
  EXPECT_GT(tally.killedEdits, 300);
}

}  // namespace
}  // namespace cobeq::generate
