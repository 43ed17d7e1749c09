#include "cobeq/batch/job.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/target/credentials.hpp"

namespace cobeq::batch {

ProcessResult runJob(const Job& job) {
  constexpr int notExecutable = 126;
  constexpr int notFound = 127;
  // The paths are arguments, so that no name is read as shell code.
  const std::string script =
      fmt::format(R"(exec /bin/sh -c "$1" <"$2"{})", job.display.empty() ? "" : R"( >"$3")");
  ProcessSpec spec{
      {"/bin/sh", "-c", script, "sh", job.command, job.sysin.string(), job.display.string()}};
  spec.environment = {{"COBEQ_CLOCK", job.clock}, {"COBEQ_PARM", job.parm}};
  for (const auto& [variable, path] : job.files)
    spec.environment.emplace_back(variable, std::filesystem::absolute(path).string());
  spec.goesOn = job.goesOn;
  ProcessResult result = runProcess(spec, job.limit);
  const ProcessEnd& end = result.end;
  // A job's own return code can be one of the shell's two, but then the shell says nothing.
  const bool isOfShell = end.kind == ProcessEnd::Kind::Exited && !result.errors.empty() &&
                         (end.code == notExecutable || end.code == notFound);
  if (!isOfShell && end.kind != ProcessEnd::Kind::NotStarted) return result;
  const target::PublicCommand command = target::publicCommandOf(job.command);
  std::string said(trim(result.errors.substr(0, result.errors.find('\n'))));
  command.credentials.hideIn(said);
  throw InputError({},
                   fmt::format("the job did not start: `{}` {}{}", command.text,
                               cobeq::describe(end), said.empty() ? "" : ": " + said),
                   "try the command by itself, in the current folder");
}

program::RegionId parmRegionOf(const analysis::Decision& decision) {
  const program::Program& program = *decision.program;
  const auto& parameters = program.mainUnit().entries[decision.entry].parameters;
  if (parameters.size() != 1 || program.regions[parameters.front()].records.empty()) return {};
  const auto& parts = program.items[program.regions[parameters.front()].records.front()].children;
  if (parts.empty()) return {};
  const storage::Format& length = program.formats[program.items[parts.front()].format];
  return length.isBinary() && length.size == 2 ? parameters.front() : program::RegionId();
}

}  // namespace cobeq::batch
