// `cobeq eval`.
#include <algorithm>

#include "cobeq/app/commands/sources.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/origin.hpp"
#include "cobeq/ledger/apply_ledger.hpp"
#include "cobeq/machine/answer.hpp"

namespace cobeq::commands {
namespace {

/// It has no rows, and replies to a request that the tables would answer.
bool isOfReplies(const analysis::Decision& decision, const formats::Object& given) {
  const auto has = [&](const char* key, const std::string& name) {
    return formats::find(memberAs<formats::Object>(given, key), name) != nullptr;
  };
  return std::ranges::any_of(decision.ports->all,
                             [&](const analysis::Port& port) {
                               return port.isOfTables && has("$replies", port.name);
                             }) &&
         std::ranges::none_of(decision.ports->tables, [&](const analysis::Table& table) {
           return has(table.record.isFile ? "$files" : "$tables", table.record.name);
         });
}

/// The model of a decision, and that of the same decision without stored data.
class Models {
 public:
  explicit Models(const project::Loaded& loaded) : loaded_(loaded), own_(loaded.decision) {}

  machine::Machine& of(const formats::Object& given) {
    if (!isOfReplies(loaded_.decision, given)) return own_;
    if (!other_) {
      project::Request request = loaded_.request;
      request.wanted.keepsState = false;
      other_.emplace(
          withReplies_.emplace(project::loadAgain(loaded_, request, *loaded_.bundle)).decision);
    }
    return *other_;
  }

 private:
  const project::Loaded& loaded_;
  machine::Machine own_;
  std::optional<project::Loaded> withReplies_;
  std::optional<machine::Machine> other_;
};

/// The `expect` of a line, or why there is none.
std::variant<formats::Object, std::string> answerLine(Models& models, std::string_view line) {
  formats::Value given;
  try {
    given = formats::parseJson(line, "standard input");
  } catch (const InputError& error) {
    return error.diagnostics().front().message;
  }
  const auto* members = given.as<formats::Object>();
  if (members == nullptr) return "a line must be one JSON object";
  machine::Machine& model = models.of(*members);
  if (auto problem = machine::loadGiven(model, *members)) return *problem;
  const machine::Outcome& outcome = model.run();
  if (!outcome.hasAnswer()) return machine::whyNoAnswer(*model.decision().program, outcome);
  formats::Object expect = machine::answerOf(model).expect;
  const auto rerun = [&](const machine::RunOptions& options) {
    if (!machine::loadGiven(model, *members, options)) model.run(options);
  };
  if (dependsOnRowOrder(model, rerun)) return std::string(machine::orderOfRowsDecides);
  return expect;
}

ledger::AppliedLedger loadWithLedger(const project::SourceOptions& options) {
  project::Loaded legacy = project::loadOnly(options);
  const std::filesystem::path path =
      ledger::ledgerPath(formats::suitePath(options.out, legacy.decision.name));
  if (!std::filesystem::exists(path)) {
    throw InputError({path.string()}, "there is no such ledger",
                     "name the suite's folder with --out, or leave --amended out");
  }
  return ledger::applyLedger(std::move(legacy), ledger::readLedger(path), {});
}

}  // namespace

Outcome eval(const project::SourceOptions& options, bool isAmended, std::istream& input,
             const Console& console) {
  const ledger::AppliedLedger decided =
      isAmended ? loadWithLedger(options) : ledger::AppliedLedger{project::loadOnly(options)};
  console.diagnoseAll(decided.legacy.warnings);
  Models models(decided.model());
  std::optional<formats::Suite> frame;
  if (!decided.adoptions.empty()) frame = skeletonOf(decided, options.out).suite;
  uint32_t number = 0;
  int64_t answered = 0;
  int64_t refused = 0;
  for (std::string line; std::getline(input, line);) {
    ++number;
    if (trim(line).empty()) continue;
    auto answer = answerLine(models, line);
    if (const auto* problem = std::get_if<std::string>(&answer)) {
      console.diagnose({Severity::Error, {"standard input", number, 1}, *problem});
      answer = formats::Object{{"$error", formats::text(*problem)}};
      ++refused;
    } else {
      ++answered;
      if (frame) {
        frame->fixtures = {{.given = *formats::parseJson(line, "").as<formats::Object>(),
                            .expect = std::get<formats::Object>(answer)}};
        ledger::applyAdoptions(decided, *frame);
        answer = frame->fixtures.front().expect;
      }
    }
    if (!console.print(formats::toJsonLine({std::move(std::get<formats::Object>(answer))}) + "\n"))
      break;
  }
  return {refused == 0 ? ExitStatus::Holds : ExitStatus::BadInput,
          {{"answered", formats::number(answered)}, {"refused", formats::number(refused)}}};
}

}  // namespace cobeq::commands
