#include "night/new_job.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/interruption.hpp"
#include "cobeq/batch/job.hpp"
#include "night/model_run.hpp"

namespace cobeq::replay {
namespace {

/// An indexed file that the user has in another order is put in the order of its key.
NightRecords inKeyOrder(const program::Program& program, const program::File& file,
                        const NightRecords& records) {
  if (file.organization != program::Organization::Indexed || file.keys.empty()) return records;
  const auto all = std::make_shared<std::vector<NightRecord>>();
  for (NightRecord record; records(record); record = {}) all->push_back(record);
  const program::Place& key = program.places[file.keys.front()];
  std::ranges::stable_sort(*all, {}, [&](const NightRecord& one) {
    return storage::ByteView(one.bytes).substr(std::min<size_t>(key.offset, one.bytes.size()),
                                               key.size);
  });
  return [all, next = size_t{0}](NightRecord& record) mutable {
    if (next == all->size()) return false;
    record = (*all)[next++];
    return true;
  };
}

void copyForJob(const NightJob& job, const NightFiles& files, size_t at,
                const std::filesystem::path& path) {
  const analysis::Decision& decision = job.model.decided();
  const batch::JobFile& file = files.ofJob[at];
  try {
    writeRecords(decision, file, path,
                 inKeyOrder(*decision.program, decision.program->files[file.id],
                            givenRecordsOf(job, files, files.own[at])));
  } catch (const InputError& error) {
    const Diagnostic& fault = error.diagnostics().front();
    const std::filesystem::path* given = files.given.find(file.id);
    if (given == nullptr || fault.position.file != path.string() || !fault.advice.empty()) throw;
    throw InputError({given->string()}, fault.message,
                     fmt::format("the job gets {} as {}; [decision.files] can choose another form",
                                 file.key, nameOf(file.form)));
  }
}

}  // namespace

StartedJob::StartedJob(const NightJob& job, const NightFiles& files) {
  const analysis::Decision& decision = job.model.decided();
  left_.stream = folder_.path() / "standard-output";
  batch::Job started{.command = job.command,
                     .clock = wholeClock(job.night.clock),
                     .parm = job.night.parm,
                     .display = left_.stream,
                     .limit = job.limit,
                     .goesOn = [] { return !Interruption::hasCome(); }};
  if (!files.given.stream.empty())
    copyLines(files.given.stream, started.sysin = folder_.path() / "standard-input");
  job.handling.progress("copying the files for the job");
  for (size_t at = 0; at < files.ofJob.size(); ++at) {
    const batch::JobFile& file = files.ofJob[at];
    const std::filesystem::path path = left_.paths[file.id] = folder_.path() / ddNameOf(file);
    started.files.emplace_back(file.variable, path);
    if (!decision.ports->files[file.id].input) continue;
    copyForJob(job, files, at, path);
    if (!isResult(decision, file.id)) hashes_[file.id] = sha256OfFile(path);
  }
  job.handling.progress("waiting for the job");
  const ProcessResult result = batch::runJob(started);
  job.onErrors(result.errors);
  checkInterruption();
  end_ = result.end;
  for (const auto& [file, path] : left_.paths) {
    if (std::filesystem::exists(path)) continue;
    if (hashes_.contains(file)) removed_.insert(file);
    writeFile(path, "");
  }
}

bool StartedJob::hasChanged(program::FileId file) const {
  const std::filesystem::path& path = left_.paths.at(file);
  const auto hash = hashes_.find(file);
  return hash == hashes_.end() || !std::filesystem::is_regular_file(path) ||
         sha256OfFile(path) != hash->second;
}

}  // namespace cobeq::replay
