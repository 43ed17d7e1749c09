#include "cobeq/replay/reconcile.hpp"

#include "cobeq/base/text.hpp"
#include "cobeq/project/load.hpp"
#include "parallel_run.hpp"

namespace cobeq::commands {

Outcome reconcile(const ReconcileOptions& options, const Console& console) {
  const ParallelRunOptions& common = options.common;
  if (common.suite.empty() && !common.inputs.path.empty())
    throw InputError({}, "--inputs needs the decision that they go through",
                     "name it with --suite");
  const auto modelled =
      common.suite.empty() ? nullptr : std::make_unique<ModelledSuite>(common.suite, console);
  checkOutputs(common, modelled.get(), {options.legacy.path, options.actual.path}, {});
  formats::Settings settings;
  if (options.sourceFormat) settings.sourceFormat = {*options.sourceFormat};
  const source::ReadOptions read = project::readOptionsOf(settings);
  RecordedFileOptions actual = options.actual;
  if (actual.layout.empty()) actual.layout = options.legacy.layout;
  replay::ReconcileJob job{
      .model = modelled ? &modelled->model : nullptr,
      .handling = handlingOf(common, options.jobs, console),
      .legacy = recordedFileOf(options.legacy, "--legacy-format", modelled.get(), read),
      .actual = recordedFileOf(actual, "--new-format", modelled.get(), read),
      .keys = splitNames(options.keys),
      .ignored = splitNames(options.ignored),
      .numbers = splitNames(options.numbers),
      .sums = splitNames(options.sums),
      .groupedBy = splitNames(options.groupedBy),
      .watermark = options.watermark};
  if (job.keys.empty()) throw InputError({}, "--key names no field");
  if (!common.inputs.path.empty())
    job.inputs = recordedFileOf(common.inputs, "--inputs-format", modelled.get());
  beginRun({.command = "reconcile", .counts = {{"keys", 0}}}, common, modelled.get());
  return concludeRun(replay::reconcile(job), common, modelled.get(), true);
}

}  // namespace cobeq::commands
