#include "cobeq/machine/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cobeq/analysis/staging.hpp"
#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/source/sources.hpp"

namespace cobeq::machine {
namespace {

constexpr std::string_view clockShape = "0000-00-00T00:00:00.00";

/// A date alone is at midnight, and the seconds and hundredths may be left out.
std::optional<std::string> clockDigits(std::string_view text) {
  if (text.size() != 10 && text.size() != 16 && text.size() != 19 &&
      text.size() != clockShape.size()) {
    return std::nullopt;
  }
  std::string digits;
  for (size_t at = 0; at < text.size(); ++at) {
    const bool isDigit = text[at] >= '0' && text[at] <= '9';
    if (clockShape[at] == '0' ? !isDigit
                              : text[at] != clockShape[at] && (at != 10 || text[at] != ' ')) {
      return std::nullopt;
    }
    if (isDigit) digits += text[at];
  }
  digits.resize(clockSize, '0');
  const bool valid = dayNumberOfDate(std::stoll(digits.substr(0, 8))) &&
                     digits.substr(8, 2) < "24" && digits[10] < '6' && digits[12] < '6';
  return valid ? std::optional(digits) : std::nullopt;
}

std::optional<std::string> loadClock(Machine& machine, const formats::Value* clock) {
  if (!machine.decision().interface.readsClock) return std::nullopt;
  const std::string* text = clock != nullptr ? clock->as<std::string>() : nullptr;
  const auto digits = text != nullptr ? clockDigits(*text) : std::nullopt;
  if (!digits)
    return "the decision reads the clock: give $clock, such as \"2024-02-29T23:59:58.12\"";
  machine.put(clockRegion, 0,
              machine.decision().program->dialect().codePage.encode(*digits).value_or(""));
  return std::nullopt;
}

struct GivenCall {
  const formats::Object* given = nullptr;
  std::string prefix;  ///< Of its messages.
  std::shared_ptr<analysis::Staged> staged;
};

std::optional<std::string> readDollarKeys(const analysis::Decision& decision, GivenCall& call) {
  for (const auto& [key, value] : *call.given) {
    if (!key.starts_with('$') || key == "$clock" || (key == "$before" && call.prefix.empty()))
      continue;
    if (key == "$before") return "an earlier call cannot have $before; list all the calls in one";
    if (!isOneOf(key, "$files $tables $replies")) return fmt::format("unknown key {}", key);
    if (call.staged != nullptr) continue;
    auto staged = analysis::stagedOf(decision, *call.given);
    if (const auto* error = std::get_if<analysis::FieldError>(&staged)) return error->message;
    call.staged = std::make_shared<analysis::Staged>(std::get<0>(std::move(staged)));
  }
  return std::nullopt;
}

/// A file outlives a call, so all the calls get the records that any of them gives.
std::optional<std::string> shareFiles(const analysis::Decision& decision,
                                      std::vector<GivenCall>& calls) {
  const program::Program& program = *decision.program;
  Store<program::FileId, std::vector<analysis::Buffer>> files(program.files.size());
  for (const GivenCall& call : calls) {
    for (const program::FileId id : files.ids()) {
      if (call.staged == nullptr || call.staged->files[id].empty()) continue;
      if (!files[id].empty()) {
        return fmt::format("two calls give the records of {}; give them in one",
                           program.files[id].name);
      }
      files[id] = call.staged->files[id];
    }
  }
  Store<analysis::TableId, std::vector<analysis::Row>> tables(decision.ports->tables.size());
  for (const GivenCall& call : calls) {
    for (const analysis::TableId id : tables.ids()) {
      if (call.staged == nullptr || call.staged->tables[id].empty()) continue;
      if (!tables[id].empty()) {
        return fmt::format("two calls give the rows of {}; give them in one",
                           decision.ports->tables[id].record.name);
      }
      tables[id] = call.staged->tables[id];
    }
  }
  for (GivenCall& call : calls) {
    if (call.staged == nullptr) call.staged = std::make_shared<analysis::Staged>();
    call.staged->tables = tables;
    call.staged->files = files;
  }
  return std::nullopt;
}

std::optional<std::string> loadCall(Machine& machine, const GivenCall& call,
                                    const formats::Object& last) {
  const auto assignments = analysis::assignmentsOf(machine.decision(), *call.given);
  if (const auto* error = std::get_if<analysis::FieldError>(&assignments)) return error->message;
  for (const analysis::Assignment& assignment : std::get<0>(assignments)) {
    machine.put(assignment.region, assignment.offset, assignment.bytes);
  }
  machine.stage(call.staged);
  const formats::Value* clock = formats::find(*call.given, "$clock");
  return loadClock(machine, clock != nullptr ? clock : formats::find(last, "$clock"));
}

std::optional<std::string> runEarlier(Machine& machine, const RunOptions& options,
                                      analysis::Script* script) {
  const Outcome& outcome = machine.run(options);
  if (!outcome.hasAnswer()) return whyNoAnswer(*machine.decision().program, outcome);
  if (outcome.ending == Ending::Abend)
    return "it abends with " + outcome.reason + ", so no call can follow";
  if (outcome.endsRunUnit) return "it ends in STOP RUN, so no call can follow";
  if (script != nullptr) machine.addTo(*script);
  machine.callAgain();
  return std::nullopt;
}

}  // namespace

std::string clockText(std::string_view digits) {
  std::string text(clockShape);
  for (char& c : text) {
    if (c != '0') continue;
    c = digits.front();
    digits.remove_prefix(1);
  }
  return text;
}

std::optional<std::string> loadGiven(Machine& machine, const formats::Object& given,
                                     const RunOptions& earlier, analysis::Script* script) {
  machine.reset();
  std::vector<GivenCall> calls;
  if (const formats::Value* before = formats::find(given, "$before")) {
    const auto* list = before->as<formats::List>();
    if (list == nullptr) return "$before must be a list of earlier calls";
    for (const formats::Value& one : *list) {
      calls.push_back({one.as<formats::Object>(), fmt::format("$before[{}]: ", calls.size())});
      if (calls.back().given == nullptr) return calls.back().prefix + "a call must be an object";
    }
  }
  calls.push_back({&given});
  for (GivenCall& call : calls) {
    if (const auto problem = readDollarKeys(machine.decision(), call))
      return call.prefix + *problem;
  }
  if (calls.size() > 1) {
    if (auto problem = shareFiles(machine.decision(), calls)) return problem;
  }
  for (const GivenCall& call : calls) {
    auto problem = loadCall(machine, call, given);
    if (!problem && &call != &calls.back()) problem = runEarlier(machine, earlier, script);
    if (problem) return call.prefix + *problem;
  }
  return std::nullopt;
}

Answer answerOf(const Machine& machine) {
  const analysis::Decision& decision = machine.decision();
  const bool hasAbended = machine.outcome().ending == Ending::Abend;
  Answer answer;
  answer.expect.reserve(decision.interface.outputs.size());
  if (hasAbended) answer.expect.emplace_back("$abend", formats::text(machine.outcome().reason));
  for (const analysis::Field& field : decision.interface.outputs) {
    if (hasAbended) break;
    if (machine.isSet(field)) {
      answer.expect.emplace_back(
          field.key, analysis::decode(*decision.program, field, machine.bytesOf(field)));
    } else {
      answer.unset.push_back(field.key);
    }
  }
  analysis::addObserved(decision, machine.observed(), answer.expect, answer.unset);
  if (decision.interface.setsReturnCode && !hasAbended) {
    answer.expect.emplace_back("$returnCode", formats::number(machine.returnCode().toInt64()));
  }
  return answer;
}

std::variant<analysis::Script, std::string> scriptOf(Machine& machine,
                                                     const formats::Object& given) {
  analysis::Script script;
  if (auto problem = loadGiven(machine, given, {}, &script)) return *std::move(problem);
  const Outcome& outcome = machine.run();
  if (!outcome.hasAnswer()) return whyNoAnswer(*machine.decision().program, outcome);
  machine.addTo(script);
  const auto rerun = [&](const RunOptions& options) {
    if (!loadGiven(machine, given, options)) machine.run(options);
  };
  if (dependsOnRowOrder(machine, rerun)) return std::string(orderOfRowsDecides);
  return script;
}

bool dependsOnRowOrder(Machine& machine, const std::function<void(const RunOptions&)>& rerun) {
  if (!machine.outcome().leavesOrderOpen) return false;
  const uint64_t digest = machine.digest();
  const uint64_t stepLimit = 4 * machine.outcome().steps + 10'000;
  return std::ranges::any_of(std::array{RowOrder::Reversed, RowOrder::Rotated},
                             [&](RowOrder order) {
                               rerun({.stepLimit = stepLimit, .rowOrder = order});
                               return machine.digest() != digest;
                             });
}

std::string_view describe(Hazard hazard) {
  switch (hazard) {
    case Hazard::Overflow:
      return "loses high-order digits";
    case Hazard::SignLost:
      return "loses the sign of a negative value";
    case Hazard::PastTable:
      return "reaches outside its table or item";
    case Hazard::ZeroDivisor:
      return "divides by zero";
    case Hazard::DataException:
      return "computes with invalid packed digits";
    case Hazard::UnsetStorage:
      return "reads storage that nothing has set";
    case Hazard::InvalidDigits:
      return "reads a number with invalid digits or sign";
    case Hazard::TextAsNumber:
      return "takes text that is not digits as a number";
    case Hazard::FloatEdge:
      return "has a floating-point result near a rounding edge";
    case Hazard::LostDigits:
      return "loses high-order digits of an intermediate result";
    case Hazard::TruncOpt:
      return "overflows a binary item under TRUNC(OPT)";
    case Hazard::OverlappingMove:
      return "moves between items that overlap";
    case Hazard::NegativeZero:
      return "stores a negative zero";
    case Hazard::BrokenAssumption:
      return "gets a value that breaks an assumption";
    case Hazard::EqualKeys:
      return "finds one of several rows with equal keys, and IBM does not say which";
    case Hazard::AbendCode:
      return "ends in an abend whose code depends on the instructions that the compiler chooses";
    case Hazard::StaticCancel:
      return "cancels a program that a literal calls, which resets it only under DYNAM";
    case Hazard::MainOrCalled:
      return "returns only if the program is called, which `runs_as` in the configuration can say";
    case Hazard::EndOfMain:
      return "runs past the end of what is taken for a main program";
    case Hazard::KeyOrder:
      return "needs its table in the order of its keys";
    case Hazard::SortOrder:
      return "sorts records with equal keys, whose order the sort program chooses";
    case Hazard::OtherLayout:
      return "passes an item that is not laid out as the service takes it";
    case Hazard::KeptReturnCode:
      return "is taken to keep RETURN-CODE, which the service may replace";
    case Hazard::UnverifiedRule:
      return "has an outcome that IBM's manuals leave open";
    case Hazard::OutsideRecord:
      return "reaches outside its record";
    case Hazard::OverlappingPerform:
      return "meets overlapping or recursive PERFORMs";
    case Hazard::OutsideDomain:
      return "has an operand for which there is no result";
    case Hazard::Endless:
      return "does not end";
  }
  return {};
}

std::string placeOf(const program::Program& program, program::InstructionId id) {
  const program::Instruction& instruction = program.instructions[id];
  const bool hasLine =
      instruction.statement && !program.statements[instruction.statement].lines.empty();
  const source::Location location =
      hasLine                 ? program.statements[instruction.statement].lines.front()
      : instruction.paragraph ? program.paragraphs[instruction.paragraph].location
                              : program.mainUnit().location;
  const Position position = program.sources->position(location);
  return fmt::format("{}:{}", std::filesystem::path(position.file).filename().string(),
                     position.line);
}

std::string describe(const program::Program& program, const Note& note) {
  const program::StatementId statement = program.instructions[note.at].statement;
  return fmt::format("{} at {} {}",
                     statement ? program.statements[statement].verb : "the paragraph",
                     placeOf(program, note.at), describe(note.hazard));
}

formats::Stop stopOf(const program::Program& program, const Outcome& outcome) {
  if (outcome.ending == Ending::Unsupported) {
    const auto* it = std::get_if<program::Unsupported>(&program.instructions[outcome.at].operation);
    return {outcome.reason, placeOf(program, outcome.at),
            it != nullptr ? it->missingCopybooks : std::vector<std::string>()};
  }
  const std::string text = describe(program, outcome.notes.back());
  return {outcome.reason.empty() ? text : text + ": " + outcome.reason};
}

std::string whyNoAnswer(const program::Program& program, const Outcome& outcome) {
  return wordsOf(stopOf(program, outcome));
}

}  // namespace cobeq::machine
