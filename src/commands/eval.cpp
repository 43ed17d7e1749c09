#include "cobeq/commands/eval.hpp"

#include "cobeq/base/text.hpp"
#include "cobeq/commands/decided.hpp"
#include "cobeq/machine/answer.hpp"
#include "cobeq/suite/origin.hpp"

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

Decided loadWithLedger(const SourceOptions& options) {
  Loaded legacy = loadOnly(options);
  const std::filesystem::path path =
      suite::ledgerPath(suite::suitePath(options.out, legacy.decision.name));
  if (!std::filesystem::exists(path)) {
    throw InputError({path.string()}, "there is no such ledger",
                     "name the suite's folder with --out, or leave --amended out");
  }
  return applyLedger(std::move(legacy), suite::readLedger(path), {});
}

}  // namespace

Outcome eval(const SourceOptions& options, bool isAmended, std::istream& input,
             const Console& console) {
  const Decided decided = isAmended ? loadWithLedger(options) : Decided{loadOnly(options)};
  console.diagnoseAll(decided.legacy.warnings);
  machine::Machine model(decided.model().decision);
  std::optional<suite::Suite> frame;
  if (!decided.adoptions.empty()) frame = skeletonOf(decided, options.out).suite;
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
      if (frame) {
        frame->fixtures = {{.given = *suite::parseJson(line, "").as<suite::Object>(),
                            .expect = std::get<suite::Object>(answer)}};
        applyAdoptions(decided, *frame);
        answer = frame->fixtures.front().expect;
      }
    }
    if (!console.print(suite::toJsonLine({std::move(std::get<suite::Object>(answer))}) + "\n"))
      break;
  }
  return {refused == 0 ? ExitStatus::Holds : ExitStatus::BadInput,
          {{"answered", suite::number(answered)}, {"refused", suite::number(refused)}}};
}

}  // namespace cobeq::commands
