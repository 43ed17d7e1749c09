#include "cobeq/machine/journal.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/numbers.hpp"
#include "run.hpp"

namespace cobeq::machine {

StepId Journal::writerOf(uint32_t address, uint32_t size) const {
  StepId last;
  for (uint32_t at = address; at < address + size && at < writers_.size(); ++at) {
    if (writers_[at] && (!last || writers_[at] > last)) last = writers_[at];
  }
  return last;
}

void Journal::touch(program::PlaceId place, uint32_t address, uint32_t size) {
  if (listener_) {
    const uint32_t offset = address - run_.addressOf(run_.program.places[place].region, 0);
    heard_.push_back({place, address, offset, storage::Bytes(run_.memory.view({address, size}))});
    return;
  }
  if (std::holds_alternative<program::Branch>(run_.program.instructions[run_.outcome.at].operation))
    return;
  touched_.push_back(
      {place, address, storage::Bytes(run_.memory.view({address, size})), writerOf(address, size)});
}

void Journal::carry(uint32_t to, uint32_t from, uint32_t size) {
  writers_.resize(std::max<size_t>(writers_.size(), std::max(to, from) + size));
  std::copy_n(writers_.begin() + from, size, writers_.begin() + to);
}

void Journal::finish(program::InstructionId instruction) {
  if (listener_) {
    for (Touch& one : heard_)
      one.after = run_.memory.view({one.address, static_cast<uint32_t>(one.before.size())});
    listener_(instruction, heard_);
    heard_.clear();
  }
  if (touched_.empty()) return;
  const program::Program& program = run_.program;
  const program::Accesses accesses = program::accessesOf(program, instruction);
  const auto isIn = [](const std::vector<program::PlaceId>& places, const Use& use) {
    return std::ranges::find(places, use.place) != places.end();
  };
  const program::Operation& operation = program.instructions[instruction].operation;
  const auto* call = std::get_if<program::Call>(&operation);
  // What comes from the other side of the seam does not derive from what was sent.
  const bool crossesSeam = std::holds_alternative<program::Effect>(operation) ||
                           (call != nullptr && call->candidates.empty());
  std::vector<Use> operands;
  for (const Use& use : touched_) {
    const bool repeats = std::ranges::any_of(operands, [&](const Use& old) {
      return old.address == use.address && old.bytes == use.bytes;
    });
    if (isIn(accesses.reads, use) && !repeats && !crossesSeam) operands.push_back(use);
  }
  const auto* move = std::get_if<program::Move>(&operation);
  const bool movesGroup =
      move != nullptr && !operands.empty() &&
      program.exprs[move->from].place == operands.back().place &&
      program.formatOf(operands.back().place).category == storage::Category::Group;
  for (const Use& use : touched_) {
    if (!isIn(accesses.writes, use) && !isIn(accesses.mayWrite, use)) continue;
    const auto size = static_cast<uint32_t>(use.bytes.size());
    const Use result{use.place, use.address, storage::Bytes(run_.memory.view({use.address, size}))};
    const StepId step = steps_.add({instruction, operands, result, exact_});
    if (writers_.size() < use.address + size) writers_.resize(use.address + size);
    for (uint32_t at = 0; at < size; ++at) {
      if (crossesSeam && !isIn(accesses.writes, use) && use.bytes[at] == result.bytes[at] &&
          writers_[use.address + at]) {
        continue;
      }
      // A group's MOVE only carries its items along, so they keep the statements that made them.
      const bool carried = movesGroup && at < operands.back().bytes.size();
      const StepId maker = carried ? writerOf(operands.back().address + at, 1) : StepId();
      writers_[use.address + at] = maker ? maker : step;
    }
  }
  touched_.clear();
  exact_.reset();
}

std::string Journal::show(const Use& use) const {
  const program::Program& program = run_.program;
  const storage::Format& format = program.formatOf(use.place);
  if (format.isNumeric()) {
    const storage::DecodedNumber number =
        storage::decodeNumber(format, program.dialect(), use.bytes);
    if (number.valid) return Decimal{number.units, format.scale}.toString();
  } else if (format.category == storage::Category::Float) {
    return storage::decodeFloat(format, program.dialect(), use.bytes)
        .value_or(Decimal())
        .roundedTo(15)
        .trimmed()
        .toString();
  }
  const std::string text = run_.codePage.decode(use.bytes);
  if (format.isNumeric() || std::ranges::any_of(text, [](uint8_t c) { return c < ' '; })) {
    return fmt::format("X'{}'", upperCase(toHex(use.bytes)));
  }
  return fmt::format("'{}'", trimTrailingSpaces(text));
}

formats::ProvenanceStep Journal::show(const Step& step) const {
  constexpr size_t longestValue = 60;
  constexpr int shownPlaces = 6;
  const program::Program& program = run_.program;
  const program::Instruction& instruction = program.instructions[step.at];
  const program::Place& place = program.places[step.result.place];
  std::string text = program.statements[instruction.statement].text;
  if (const auto* move = std::get_if<program::Move>(&instruction.operation);
      move != nullptr && move->to.size() > 1) {
    text = fmt::format("MOVE {} TO {}", program::toText(program, move->from), place.text);
  }
  std::vector<std::string> operands;
  for (const Use& use : step.operands) {
    if (use.bytes.size() > longestValue) continue;
    operands.push_back(fmt::format("{} = {}", program.places[use.place].text, show(use)));
  }
  const std::string statement = text;
  const bool isMove = program.statements[instruction.statement].verb == "MOVE";
  if (!operands.empty()) text += ", where " + join(operands, ", ");
  const bool isPlainMove = std::holds_alternative<program::Move>(instruction.operation) &&
                           (operands.empty() || show(step.operands.back()) == show(step.result));
  if (isPlainMove || std::holds_alternative<program::Fill>(instruction.operation) ||
      step.result.bytes.size() > longestValue) {
    return {text, isMove};
  }
  const std::string result = show(step.result);
  if (!step.exact || *step.exact == Decimal::parse(result).value_or(*step.exact))
    return {fmt::format("{}, gives {}", text, result), isMove};
  const Decimal shown = step.exact->cutTo(program.formats[place.format].scale + shownPlaces);
  const auto* compute = std::get_if<program::Compute>(&instruction.operation);
  const formats::InexactStore store{
      shown.trimmed().toString(), shown != *step.exact, result, statement,
      compute != nullptr && std::ranges::any_of(compute->receivers, &program::Receiver::rounded)};
  return {fmt::format("{}, gives {}{}, stored as {}", text, store.exact,
                      store.hasMoreDigits ? "..." : "", result),
          isMove, store};
}

std::vector<formats::ProvenanceStep> Journal::show(std::span<const StepId> steps) const {
  std::vector<formats::ProvenanceStep> shown;
  for (const StepId id : steps) shown.push_back(show(steps_[id]));
  return shown;
}

/// It sets an index or a counter, or is a third pass of one statement.
bool Journal::onlyDrivesLoop(StepId step, std::span<const StepId> found) const {
  const program::InstructionId at = steps_[step].at;
  const program::StatementId statement = run_.program.instructions[at].statement;
  return (statement && isOneOf(run_.program.statements[statement].verb, "PERFORM SEARCH SET")) ||
         std::ranges::count(found, at, [&](StepId one) { return steps_[one].at; }) >= 2;
}

Derivation Journal::derivationOf(const analysis::Field& field, bool isWhole) const {
  const size_t mostSteps = isWhole ? 16 : 8;
  std::vector<StepId> found;
  const auto fills = [&](StepId step) {
    return std::holds_alternative<program::Fill>(
        run_.program.instructions[steps_[step].at].operation);
  };
  // A line or a text may be put together from several values, of which the latest count.
  const uint32_t start = run_.addressOf(field.region, field.offset);
  std::set<StepId> writers;
  for (uint32_t at = start; at < start + field.size && at < writers_.size(); ++at) {
    if (writers_[at]) writers.insert(writers_[at]);
  }
  for (auto step = writers.rbegin(); step != writers.rend() && found.size() < mostSteps / 2;
       ++step) {
    if (found.empty() || !fills(*step)) found.push_back(*step);
  }
  for (size_t next = 0; next < found.size(); ++next) {
    for (const Use& operand : steps_[found[next]].operands) {
      if (!operand.source || found.size() == mostSteps ||
          std::ranges::count(found, operand.source) > 0)
        continue;
      // That an operand was initialised says no more than its value does.
      if (!fills(operand.source) && !(isWhole && onlyDrivesLoop(operand.source, found)))
        found.push_back(operand.source);
    }
  }
  std::ranges::sort(found);
  Derivation derivation;
  for (const StepId id : found) {
    const program::StatementId statement = run_.program.instructions[steps_[id].at].statement;
    if (!statement) continue;
    derivation.statements.push_back(statement);
    derivation.steps.push_back(id);
    derivation.isComputed = derivation.isComputed || steps_[id].exact;
  }
  return derivation;
}

}  // namespace cobeq::machine
