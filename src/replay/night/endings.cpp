#include "night/endings.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/batch/job_target.hpp"
#include "cobeq/target/leeway.hpp"

namespace cobeq::replay {
namespace {

std::optional<formats::Value> abendOf(const JobEnding& ending) {
  return ending.abend.empty() ? std::nullopt : std::optional(formats::text(ending.abend));
}

std::optional<formats::Difference> differenceOfCodes(int64_t expected, int64_t actual,
                                                     target::Normalisations normalisations) {
  if (expected == actual || target::isMasked(normalisations, "$returnCode")) return std::nullopt;
  return formats::Difference{"$returnCode", formats::number(expected), formats::number(actual)};
}

}  // namespace

std::optional<JobEnding> endingNamed(const std::string& text) {
  if (text.empty()) return std::nullopt;
  if (const std::optional<int64_t> code = parseInteger<int64_t>(text)) return JobEnding{*code};
  const std::string abend = upperCase(text);
  if ((abend.size() == 5 && abend[0] == 'U' && allDigits(abend.substr(1))) ||
      (abend.size() == 4 && abend[0] == 'S' && fromHex("0" + abend.substr(1))))
    return JobEnding{0, abend};
  throw InputError({}, fmt::format("--legacy-status cannot be `{}`", text),
                   "give a return code such as 4, or an abend such as U1010 or S0C7");
}

JobEnding endingOf(const ModelRun& run) {
  const bool abends = run.outcome().ending == machine::Ending::Abend;
  return abends ? JobEnding{0, run.outcome().reason} : JobEnding{run.returnCode()};
}

std::optional<formats::Difference> differenceOfModel(const JobEnding& model,
                                                     const std::optional<JobEnding>& recorded,
                                                     target::Normalisations normalisations) {
  const JobEnding legacy = recorded.value_or(JobEnding{model.returnCode});
  if (legacy.abend == model.abend)
    return differenceOfCodes(legacy.returnCode, model.returnCode, normalisations);
  return formats::Difference{
      "$abend", abendOf(legacy), abendOf(model),
      recorded ? "" : "if the legacy program abended too, give --legacy-status"};
}

std::optional<formats::Difference> differenceOfJob(const JobEnding& wanted, const ProcessEnd& end,
                                                   const formats::Suite& suite) {
  if (wanted.abend.empty()) {
    const bool agrees = batch::exitStatusOf(wanted.returnCode) == end.code;
    return differenceOfCodes(wanted.returnCode, agrees ? wanted.returnCode : end.code,
                             suite.normalisations);
  }
  return batch::differenceFromAbend(formats::text(wanted.abend), end, batch::ownStatusesOf(suite));
}

}  // namespace cobeq::replay
