// The evaluators of core code are held to the general operations, one random instruction at a time.
// `--gtest_random_seed=N` tries other programs.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "cobeq/base/text.hpp"
#include "code/trace.hpp"
#include "machine/random_statements.hpp"
#include "ops/operations.hpp"

namespace cobeq::machine {
namespace {

using program::InstructionId;

/// An elementary item, or one row of it.
struct Slot {
  Extent extent;
  const storage::Format* format = nullptr;
  std::string name;
};

/// All that an instruction leaves.
struct Effects {
  std::string bytes;
  std::string flags;
  std::string ending;
  std::string notes;
  bool raised = false;
  InstructionId next;
};

/// What an observer hears, and what the terms of the run rest on.
struct Listener : Observer {
  bool tested(const Tested& test) override {
    const bool isNumeric = test.compared == Compared::Numbers;
    heard += fmt::format("test {} {} {};", test.truth.isTrue(), static_cast<int>(test.compared),
                         Decimal{test.left.value - test.right.value, isNumeric ? test.scale : 0}
                             .trimmed()
                             .toString());
    rely(test.truth);
    return test.truth.isTrue();
  }
  int stored(const Stored& store) override {
    heard += fmt::format("store {} {} {};", store.receiver, store.scaled->value.toString(),
                         Decimal{store.exact->value, store.scale}.trimmed().toString());
    return error;
  }
  void indexed(InstructionId /*at*/, program::PlaceId place, const Tracked& row,
               int64_t shift) override {
    heard += fmt::format("row {} {} {};", place.index, row.value.toString(), shift);
  }
  void assumed(InstructionId /*at*/, Assumption /*kind*/, const Tracked& truth) override {
    rely(truth);
  }
  void rely(const Tracked& truth) {
    if (truth.isSymbolic()) truths.push_back((truth.isTrue() ? truth : negation(truth)).term);
  }

  int error = 0;
  std::string heard;
  std::vector<solver::TermId> truths;
};

class Trial {
 public:
  Trial(const storage::Dialect& dialect, uint64_t seed)
      : dice_(seed),
        decision_(analyse(RandomStatements(dice_).program(250), dialect)),
        program_(*decision_.program),
        machine_(decision_),
        run_(machine_, decision_, program_) {
    const program::Item& record = program_.items[program_.itemsByName.at("REC").front()];
    record_ = {run_.homes[record.region].address, record.size};
    addSlots(record, record_.address);
    enter(run_);
  }

  void holdAll() {
    for (const InstructionId id : program_.instructions.ids()) {
      const program::Instruction& instruction = program_.instructions[id];
      if (instruction.operation.index() > 2 &&
          !std::holds_alternative<program::Branch>(instruction.operation))
        continue;
      at_ = id;
      ++instructions;
      std::optional<core::Code> code =
          core::lower(program_, program_.mainUnit(), instruction.operation);
      if (!code) continue;
      ++lowered;
      code->hooks.clear();
      for (int round = 0; round < 12 && !testing::Test::HasFailure(); ++round) {
        draw(round % 4 == 3);
        SCOPED_TRACE(program_.statements[instruction.statement].text + describe());
        const Effects general = generally();
        holdSteps(*code, general);
        holdRoutine(general);
        holdWatching(round % 3 - 1);
        holdTerms(general);
      }
    }
  }

  int instructions = 0;
  int lowered = 0;
  int runs = 0;
  int regularRuns = 0;
  int foretoldRuns = 0;

 private:
  static analysis::Decision analyse(const std::string& text, const storage::Dialect& dialect) {
    Diagnostics warnings;
    return analysis::analyse(analysis::build(text, dialect), {}, warnings);
  }

  void addSlots(const program::Item& item, uint32_t address) {
    for (uint32_t row = 0; row < (item.occurs ? item.occurs->maximum : 1); ++row) {
      const uint32_t start = address + row * item.size;
      if (item.children.empty())
        slots_.push_back({{start, item.size}, &program_.formats[item.format], item.name});
      for (const program::ItemId id : item.children)
        addSlots(program_.items[id], start + program_.items[id].offset - item.offset);
    }
  }

  int64_t drawUnits(const Slot& slot) {
    if (isOneOf(slot.name, "I J ROW-COUNT"))
      return dice_.below(5) == 0 ? dice_.between(slot.name == "J" ? -1 : 0, 9)
                                 : dice_.between(1, 2);
    if (slot.name == "DAY-1")
      return dice_.among(solver::Values{20240229, 20230229, 19991231, 16010101});
    const storage::UnitRange range =
        dice_.below(8) == 0 ? storage::servedRange(*slot.format) : pictureRange(*slot.format);
    if (dice_.below(8) == 0) return (dice_.below(2) == 0 ? range.low : range.high).toInt64();
    const Integer& reach =
        Integer::powerOfTen(static_cast<int>(dice_.between(0, slot.format->digits)));
    return dice_.between(std::max(range.low, -reach).toInt64(),
                         std::min(range.high, reach).toInt64());
  }

  storage::Bytes bytesOf(const Slot& slot, int64_t units) const {
    storage::Bytes bytes(slot.extent.size, '\0');
    storage::encodeNumber(*slot.format, program_.dialect(), units, bytes);
    return bytes;
  }

  /// A negative zero, a sign that is not the preferred one, or a byte that may be invalid.
  void spoil(const Slot& slot, storage::Bytes& bytes) {
    storage::Format plain = *slot.format;
    plain.isSigned = false;
    const size_t kind = dice_.below(4);
    if (kind == 0) storage::encodeNumber(*slot.format, program_.dialect(), 0, bytes, true);
    if (kind == 1 && plain.sign <= storage::SignPosition::Leading)
      storage::encodeNumber(plain, program_.dialect(), dice_.between(0, 9), bytes);
    if (kind == 2) bytes[dice_.below(bytes.size())] = static_cast<char>(dice_.between(0, 255));
  }

  void draw(bool isOdd) {
    start_.clear();
    for (const Slot& slot : slots_) {
      storage::Bytes bytes;
      if (slot.format->isNumeric()) {
        bytes = bytesOf(slot, drawUnits(slot));
        if (isOdd) spoil(slot, bytes);
      } else {
        const std::string_view alphabet = dice_.below(2) == 0 ? "0127" : "  AABz1";
        while (bytes.size() < slot.extent.size)
          bytes += static_cast<char>(run_.codePage.of(alphabet[dice_.below(alphabet.size())]));
      }
      start_ += bytes;
    }
    unset_ = isOdd ? slots_[dice_.below(slots_.size())].extent : Extent();
  }

  std::string describe() const {
    std::string text;
    const std::string& statement = program_.statements[program_.instructions[at_].statement].text;
    for (const Slot& slot : slots_) {
      if (slot.name.empty() || statement.find(slot.name) == std::string::npos) continue;
      text += fmt::format(
          "\n{} {} usage {} = {}", slot.name, slot.format->picture,
          static_cast<int>(slot.format->usage),
          toHex(start_.substr(slot.extent.address - record_.address, slot.extent.size)));
    }
    return text;
  }

  void begin(Observer* observer = nullptr, solver::Terms* terms = nullptr) {
    run_.memory.reset(terms);
    std::ranges::copy(start_, run_.memory.overwrite(record_).begin());
    run_.memory.mark(unset_, false);
    run_.options = {.observer = observer};
    run_.outcome = {.at = at_};
    run_.temporaryTop = run_.temporaries.address;
    run_.raised = at_.index % 2;
    run_.doubted = false;
    run_.told = {};
  }

  Effects effectsOf(const std::function<InstructionId()>& perform) {
    Effects effects;
    try {
      effects.next = perform();
      effects.raised = run_.raised.isTrue();
    } catch (const Halt&) {
      effects.ending = run_.outcome.ending == Ending::Undefined ? "undefined" : run_.outcome.reason;
    }
    effects.bytes = toHex(run_.memory.view(record_));
    for (const char flag : run_.memory.flagsOf(record_))
      effects.flags += (flag & 1) != 0 ? '?' : '.';
    for (const Note& note : run_.outcome.notes)
      effects.notes += std::string(machine::describe(note.hazard)) + ";";
    if (run_.outcome.restsOnRule) effects.notes += "rests on a rule";
    return effects;
  }

  Effects generally(Observer* observer = nullptr) {
    begin(observer);
    return effectsOf([&] { return step(run_, program_.instructions[at_].operation); });
  }

  Effects byRoutine() {
    return effectsOf([&] {
      InstructionId next = at_;
      EXPECT_TRUE(run_.routines.take(run_, next, run_.options.observer != nullptr));
      return next;
    });
  }

  static void expectSame(const Effects& actual, const Effects& general, const char* evaluator) {
    SCOPED_TRACE(evaluator);
    EXPECT_EQ(actual.ending, general.ending);
    EXPECT_EQ(actual.bytes, general.bytes);
    EXPECT_EQ(actual.flags, general.flags);
    EXPECT_EQ(actual.notes, general.notes);
    EXPECT_EQ(actual.raised, general.raised);
    EXPECT_EQ(actual.next.index, general.next.index);
  }

  /// The steps alone, as the prover takes them, say all that a regular run does.
  void holdSteps(const core::Code& code, const Effects& general) {
    begin();
    Traced traced;
    Effects effects = effectsOf([&] {
      traced = trace(run_, code);
      const auto* branch = std::get_if<program::Branch>(&program_.instructions[at_].operation);
      if (branch == nullptr) return InstructionId(at_.index + 1);
      return traced.isTaken ? branch->whenTrue : branch->whenFalse;
    });
    ++runs;
    if (traced.halt != nullptr) {
      EXPECT_EQ(traced.halt->abend.empty() ? "undefined" : traced.halt->abend, general.ending);
    } else if (traced.isDone || !effects.ending.empty()) {
      ++regularRuns;
      effects.notes = general.notes;
      expectSame(effects, general, "steps");
    }
  }

  void holdRoutine(const Effects& general) {
    begin();
    expectSame(byRoutine(), general, "words");
  }

  void holdWatching(int error) {
    Listener expected;
    Listener actual;
    expected.error = actual.error = error;
    const Effects general = generally(&expected);
    begin(&actual);
    expectSame(byRoutine(), general, "watched");
    if (general.ending.empty() && general.notes.empty()) {
      EXPECT_EQ(actual.heard, expected.heard);
    }
  }

  /// Makes a variable of each number that is spelled in the preferred way.
  std::vector<const Slot*> makeSymbolic(solver::Terms& terms, solver::Values& values) {
    std::vector<const Slot*> variables;
    for (const Slot& slot : slots_) {
      if (!slot.format->isNumeric() || !run_.memory.isSet(slot.extent)) continue;
      const ByteView bytes = run_.memory.view(slot.extent);
      const auto number = storage::decodeNumber(*slot.format, program_.dialect(), bytes);
      const storage::UnitRange range = storage::servedRange(*slot.format);
      if (!number.valid || bytesOf(slot, number.units.toInt64()) != bytes) continue;
      const solver::TermId term =
          terms.variable({.low = range.low, .high = range.high}, number.units);
      run_.memory.shadow(slot.extent.address, {slot.format, {terms, term}});
      values.push_back(number.units.toInt64());
      variables.push_back(&slot);
    }
    return variables;
  }

  /// A symbolic run is a concrete one, and its terms foretell the runs that go the same way.
  void holdTerms(const Effects& general) {
    solver::Terms terms;
    solver::Values values;
    Listener listener;
    begin(&listener, &terms);
    const std::vector<const Slot*> variables = makeSymbolic(terms, values);
    expectSame(byRoutine(), general, "symbolic");
    if (!general.ending.empty() || !general.notes.empty() || !variablesAreAll(variables)) return;
    // Which of several receivers has a size error is no part of the terms.
    if (run_.raised.isSymbolic() && run_.raised.isTrue()) return;
    listener.rely(run_.raised);
    std::vector<std::pair<const Slot*, Tracked>> results;
    for (const Slot* slot : variables) {
      if (const Cell* cell = run_.memory.cellAt(slot->extent);
          cell != nullptr && *cell->format == *slot->format)
        results.emplace_back(slot, cell->units);
    }
    for (size_t at = 0; at < variables.size(); ++at) {
      const Slot& slot = *variables[at];
      if (dice_.below(2) == 0 || isOneOf(slot.name, "I J ROW-COUNT")) continue;
      values[at] = drawUnits(slot);
      start_.replace(slot.extent.address - record_.address, slot.extent.size,
                     bytesOf(slot, values[at]));
    }
    solver::Evaluation evaluation(terms, values);
    const auto breaks = [&](solver::TermId truth) { return evaluation[truth].isZero(); };
    if (std::ranges::any_of(listener.truths, breaks)) return;
    const Effects other = generally();
    if (!other.notes.empty()) return;
    SCOPED_TRACE("then" + describe());
    ++foretoldRuns;
    EXPECT_EQ(other.next.index, general.next.index);
    for (const auto& [slot, units] : results) {
      const ByteView bytes = run_.memory.view(slot->extent);
      EXPECT_EQ(evaluation[units.term].toString(),
                storage::decodeNumber(*slot->format, program_.dialect(), bytes).units.toString())
          << slot->name;
    }
  }

  bool variablesAreAll(const std::vector<const Slot*>& variables) const {
    const auto isNumber = [](const Slot& slot) { return slot.format->isNumeric(); };
    return std::cmp_equal(std::ranges::count_if(slots_, isNumber), variables.size());
  }

  solver::Dice dice_;
  analysis::Decision decision_;
  const program::Program& program_;
  Machine machine_;
  Run run_;
  Extent record_;
  std::vector<Slot> slots_;
  InstructionId at_;
  storage::Bytes start_;
  Extent unset_;
};

void holdEvaluators(const storage::Dialect& dialect, uint64_t seed) {
  Trial trial(dialect, seed + 10 * static_cast<uint64_t>(GTEST_FLAG_GET(random_seed)));
  trial.holdAll();
  if (testing::Test::HasFailure()) return;
  // Code that is never made, or never regular, would pass and be of no use.
  EXPECT_GT(trial.lowered, trial.instructions * 2 / 3);
  EXPECT_GT(trial.regularRuns, trial.runs * 2 / 3);
  EXPECT_GT(trial.foretoldRuns, trial.runs / 5);
}

storage::Dialect ibmWith(const std::vector<std::pair<const char*, const char*>>& options) {
  storage::Dialect dialect = storage::ibmDialect();
  for (const auto& [name, value] : options) storage::applyOption(dialect, name, value);
  return dialect;
}

TEST(Evaluators, AgreeUnderIbm) { holdEvaluators(storage::ibmDialect(), 1); }

TEST(Evaluators, AgreeUnderRangeChecksAndLongResults) {
  holdEvaluators(ibmWith({{"SSRANGE", ""}, {"TRUNC", "BIN"}, {"ARITH", "EXTEND"}}), 2);
}

TEST(Evaluators, AgreeUnderOtherOptionsOfIbm) {
  holdEvaluators(ibmWith({{"TRUNC", "OPT"}, {"NUMPROC", "PFD"}, {"NOZWB", ""}}), 3);
}

TEST(Evaluators, AgreeUnderGnuCobol) {
  holdEvaluators(storage::gnuCobolDialect(), 4);
  holdEvaluators(storage::gnuCobolDialect(), 5);
}

}  // namespace
}  // namespace cobeq::machine
