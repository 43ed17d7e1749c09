#include "cobeq/machine/answer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/source/sources.hpp"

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

std::optional<std::string> loadClock(Machine& machine, const suite::Object& given) {
  for (const auto& [key, value] : given) {
    if (key.starts_with('$') && key != "$clock") return fmt::format("unknown key {}", key);
  }
  const suite::Value* clock = suite::find(given, "$clock");
  if (!machine.decision().interface.readsClock) return std::nullopt;
  const std::string* text = clock != nullptr ? clock->as<std::string>() : nullptr;
  const auto digits = text != nullptr ? clockDigits(*text) : std::nullopt;
  if (!digits)
    return "the decision reads the clock: give $clock, such as \"2024-02-29T23:59:58.12\"";
  machine.put(clockRegion, 0,
              machine.decision().program->dialect().codePage.encode(*digits).value_or(""));
  return std::nullopt;
}

suite::Value lineValue(const storage::CodePage& codePage, storage::ByteView bytes) {
  const bool isText = std::ranges::all_of(bytes, [&](uint8_t byte) {
    const char32_t character = codePage.toUnicode[byte];
    return character >= 0x20 && (character < 0x7F || character >= 0xA0);
  });
  if (!isText) return suite::hex(bytes);
  return suite::text(std::string(trimTrailingSpaces(codePage.decode(bytes))));
}

suite::Value linesOf(const Machine& machine, program::FileId file) {
  suite::List lines;
  for (const Request& request : machine.outcome().requests) {
    if (request.file != file) continue;
    lines.push_back(lineValue(machine.decision().program->dialect().codePage, request.bytes));
  }
  return {std::move(lines)};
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

std::optional<std::string> loadGiven(Machine& machine, const suite::Object& given) {
  machine.reset();
  const auto assignments = decision::assignmentsOf(machine.decision(), given);
  if (const auto* error = std::get_if<decision::FieldError>(&assignments)) return error->message;
  for (const decision::Assignment& assignment : std::get<0>(assignments)) {
    machine.put(assignment.region, assignment.offset, assignment.bytes);
  }
  return loadClock(machine, given);
}

Answer answerOf(const Machine& machine) {
  const decision::Interface& interface = machine.decision().interface;
  const program::Program& program = *machine.decision().program;
  Answer answer;
  if (machine.outcome().ending == Ending::Abend) {
    answer.expect.emplace_back("$abend", suite::text(machine.outcome().reason));
    return answer;
  }
  answer.expect.reserve(interface.outputs.size());
  for (const decision::Field& field : interface.outputs) {
    if (machine.isSet(field)) {
      answer.expect.emplace_back(field.key,
                                 decision::decode(program, field, machine.bytesOf(field)));
    } else {
      answer.unset.push_back(field.key);
    }
  }
  if (!interface.writtenFiles.empty()) {
    suite::Object files;
    for (const program::FileId file : interface.writtenFiles) {
      files.emplace_back(program.files[file].name, linesOf(machine, file));
    }
    answer.expect.emplace_back("$written", suite::Value{std::move(files)});
  }
  if (interface.displays) answer.expect.emplace_back("$display", linesOf(machine, {}));
  if (interface.setsReturnCode) {
    answer.expect.emplace_back("$returnCode", suite::number(machine.returnCode().toInt64()));
  }
  return answer;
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
    case Hazard::SortOrder:
      return "sorts records with equal keys, whose order the sort program chooses";
    case Hazard::UnverifiedRule:
      return "depends on a precision that IBM's manuals leave open";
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

std::string whyNoAnswer(const program::Program& program, const Outcome& outcome) {
  if (outcome.ending == Ending::Unsupported) {
    return fmt::format("{} ({})", outcome.reason, placeOf(program, outcome.at));
  }
  const std::string text = describe(program, outcome.notes.back());
  return outcome.reason.empty() ? text : text + ": " + outcome.reason;
}

}  // namespace cobeq::machine
