#include "cobeq/commands/eval.hpp"

#include "cobeq/base/text.hpp"
#include "cobeq/machine/answer.hpp"

namespace cobeq::commands {
namespace {

/// The `expect` of a line, or why there is none.
std::variant<suite::Object, std::string> answerLine(machine::Machine& model,
                                                    std::string_view line) {
  suite::Value given;
  try {
    given = suite::parseJson(line, "standard input");
  } catch (const InputError& error) {
    return error.diagnostics().front().message;
  }
  const auto* members = given.as<suite::Object>();
  if (members == nullptr) return "a line must be one JSON object";
  if (auto problem = machine::loadGiven(model, *members)) return *problem;
  const machine::Outcome& outcome = model.run();
  if (!outcome.hasAnswer()) return machine::whyNoAnswer(*model.decision().program, outcome);
  return machine::answerOf(model).expect;
}

}  // namespace

Outcome eval(const SourceOptions& options, std::istream& input, const Console& console) {
  const Loaded loaded = loadOnly(options);
  console.diagnoseAll(loaded.warnings);
  machine::Machine model(loaded.decision);
  uint32_t number = 0;
  int64_t answered = 0;
  int64_t refused = 0;
  for (std::string line; std::getline(input, line);) {
    ++number;
    if (trim(line).empty()) continue;
    auto answer = answerLine(model, line);
    if (const auto* problem = std::get_if<std::string>(&answer)) {
      console.diagnose({Severity::Error, {"standard input", number, 1}, *problem});
      answer = suite::Object{{"$error", suite::text(*problem)}};
      ++refused;
    } else {
      ++answered;
    }
    if (!console.print(suite::toJsonLine({std::move(std::get<suite::Object>(answer))}) + "\n"))
      break;
  }
  return {refused == 0 ? ExitStatus::Holds : ExitStatus::BadInput,
          {{"answered", suite::number(answered)}, {"refused", suite::number(refused)}}};
}

}  // namespace cobeq::commands
