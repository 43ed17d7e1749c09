#include "cobeq/batch/job_target.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <set>

#include "cobeq/analysis/records.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/target/leeway.hpp"
#include "leavings.hpp"

namespace cobeq::batch {
namespace {

using formats::FixtureResult;
using formats::List;
using formats::Object;
using target::NoAnswer;

constexpr std::string_view sysinPort = "ACCEPT SYSIN";
constexpr int mostJobsQuoted = 3;

/// Why a fixture cannot be put to a job. It never leaves this file.
struct Unstageable {
  std::string reason;
};

std::optional<int64_t> returnCodeIn(const Object& expect) {
  return parseInteger<int64_t>(memberAs<formats::Number>(expect, "$returnCode").text);
}

/// Without what no file shows: the single writes to an updated file. An abend is judged alone.
formats::Fixture asJobShowsIt(const formats::Fixture& fixture) {
  formats::Fixture shown{.given = fixture.given, .expect = fixture.expect, .unset = fixture.unset};
  removeKey(shown.expect, "$calls");
  for (auto& [key, value] : shown.expect) {
    auto* written = key == "$written" ? std::get_if<Object>(&value.data) : nullptr;
    if (written == nullptr) continue;
    for (const auto& updated : memberAs<Object>(fixture.expect, "$files"))
      removeKey(*written, updated.first);
  }
  if (memberAs<Object>(shown.expect, "$written").empty()) removeKey(shown.expect, "$written");
  if (!formats::find(shown.expect, "$returnCode"))
    shown.expect.emplace_back("$returnCode", formats::number(0));
  return shown;
}

class Launcher {
 public:
  Launcher(JobTarget job, const formats::Suite& suite)
      : job_(std::move(job)),
        decision_(*job_.decision),
        suite_(suite),
        kinds_(target::kindsOf(suite)),
        ownStatuses_(ownStatusesOf(suite)) {
    requireJobStep(decision_);
  }

  std::vector<FixtureResult> judge(std::span<const formats::Fixture* const> fixtures) {
    std::vector<FixtureResult> results(fixtures.size());
    parallelFor(fixtures.size(), job_.database ? 1 : job_.jobsAtOnce, [&](size_t at, size_t) {
      try {
        results[at] = resultOf(*fixtures[at]);
      } catch (Unstageable& fault) {
        results[at] = {.status = formats::Status::Skipped, .cause = std::move(fault.reason)};
      }
    });
    return results;
  }

 private:
  FixtureResult resultOf(const formats::Fixture& fixture) {
    const formats::Fixture shown = asJobShowsIt(fixture);
    if (ends_ == 0 && hangs_ >= target::hangsBeforeGivingUp)
      return target::resultOf(shown, target::givenUp(), suite_, kinds_);
    refuseRequests(fixture);
    refuseEmptySlots(fixture);
    const ScratchFolder folder;
    Job job{.command = job_.command,
            .clock = memberAs<std::string>(fixture.given, "$clock"),
            .parm = parmOf(fixture),
            .limit = job_.limit};
    const std::vector<PlacedFile> files = stage(fixture.given, folder.path(), job);
    const formats::Value* abend = formats::find(fixture.expect, "$abend");
    ProcessResult run;
    const auto start = [&](const Object&) {
      run = runJob(job);
      ++(run.end.kind == ProcessEnd::Kind::TimedOut ? hangs_ : ends_);
      return answerOf(run, files, shown, abend != nullptr);
    };
    const target::Answer answer =
        job_.database ? job_.database->around(fixture.given, fixture.expect, start) : start({});
    FixtureResult result = abend != nullptr && std::holds_alternative<Object>(answer)
                               ? resultOfAbend(fixture, run.end, std::get<Object>(answer))
                               : target::resultOf(shown, answer, suite_, kinds_);
    if (result.status == formats::Status::Failed && !run.errors.empty() &&
        quoted_++ < mostJobsQuoted)
      job_.onErrors(run.errors);
    return result;
  }

  void refuseRequests(const formats::Fixture& fixture) const {
    if (!memberAs<List>(fixture.given, "$before").empty())
      throw Unstageable{"it needs earlier calls, and a job starts afresh"};
    if (!job_.database && formats::find(fixture.given, "$tables"))
      throw Unstageable{"it has tables, which need --database"};
    for (const auto& [name, replies] : memberAs<Object>(fixture.given, "$replies")) {
      if (name != sysinPort || fixture.fixtureClass == formats::FixtureClass::Failure)
        throw Unstageable{"it scripts a reply or a failure, which no file can give a job"};
    }
    // The last call before an abend is the one that brings it about, if any does.
    const List& calls = memberAs<List>(fixture.expect, "$calls");
    const size_t ofAbend = formats::find(fixture.expect, "$abend") ? 1 : 0;
    if (calls.size() > ofAbend && !target::isMasked(suite_.normalisations, "$calls"))
      throw Unstageable{"it expects calls, which a job does not show; mask `$calls` to run it"};
  }

  void refuseEmptySlots(const formats::Fixture& fixture) const {
    for (const JobFile& file : job_.files) {
      if (formats::find(fixture.expect, "$abend") ||
          target::isMasked(suite_.normalisations, file.key) ||
          !expectsEmptySlot(decision_, file, fixture.expect))
        continue;
      throw Unstageable{fmt::format("in {}, the form {} cannot hold a record of all zero bytes",
                                    file.key, nameOf(file.form))};
    }
  }

  /// All the storage that the PARM comes in.
  storage::Bytes parmAreaOf(const Object& given, program::RegionId region) const {
    storage::Bytes area =
        std::ranges::find(decision_.blank, region, &analysis::RegionImage::region)->bytes;
    const auto assignments = analysis::assignmentsOf(decision_, given);
    if (const auto* error = std::get_if<analysis::FieldError>(&assignments))
      throw Unstageable{error->message};
    for (const analysis::Assignment& one : std::get<0>(assignments)) {
      if (one.region == region) area.replace(one.offset, one.bytes.size(), one.bytes);
    }
    return area;
  }

  std::string parmOf(const formats::Fixture& fixture) const {
    constexpr uint32_t lengthSize = 2;
    const std::vector<analysis::Field>& inputs = decision_.interface.inputs;
    if (inputs.empty()) return {};
    const program::Program& program = *decision_.program;
    const storage::CodePage& codePage = program.dialect().codePage;
    const storage::Bytes area = parmAreaOf(fixture.given, inputs.front().region);
    std::string text(trimTrailingSpaces(codePage.decode(area.substr(lengthSize))));
    if (inputs.front().offset == 0) {
      const auto length = parseInteger<uint16_t>(
          toJsonLine(analysis::decode(program, inputs.front(), area.substr(0, lengthSize))));
      if (!length) throw Unstageable{"the length of its PARM is one that no PARM has"};
      storage::Bytes seen = area.substr(0, lengthSize + *length);
      seen.resize(std::max<size_t>(area.size(), lengthSize + *length),
                  static_cast<char>(codePage.of(' ')));
      if (!seen.starts_with(area)) requireSameAnswer(fixture, seen);
      text = codePage.decode(seen.substr(lengthSize, *length));
    }
    if (text.find('\0') != std::string::npos)
      throw Unstageable{"its PARM has a LOW-VALUE, which no variable can hold"};
    return text;
  }

  /// A job gets only as much of the PARM as its length says.
  void requireSameAnswer(const formats::Fixture& fixture, storage::ByteView area) const {
    Object given = fixture.given;
    for (const analysis::Field& field : decision_.interface.inputs) {
      removeKey(given, field.key);
      given.emplace_back(field.key, formats::hex(area.substr(field.offset, field.size)));
    }
    if (job_.model(given) != fixture.expect)
      throw Unstageable{"the program reads its PARM beyond the length, where a job has nothing"};
  }

  std::string sysinOf(const analysis::Staged& staged) const {
    std::string lines;
    for (const analysis::PortId id : decision_.ports->all.ids()) {
      if (decision_.ports->all[id].name != sysinPort) continue;
      for (const analysis::Reply& reply : staged.replies[id]) {
        const std::string line =
            reply.pieces.empty()
                ? "\n"
                : decision_.program->dialect().codePage.decode(reply.pieces.front().buffer.bytes);
        if (line.find_first_of("\n\r") != std::string::npos)
          throw Unstageable{"its SYSIN has a card that is no line of text"};
        lines.append(trimTrailingSpaces(line)).push_back('\n');
      }
    }
    return lines;
  }

  std::vector<PlacedFile> stage(const Object& given, const std::filesystem::path& folder,
                                Job& job) const {
    const auto staged = analysis::stagedOf(decision_, given);
    if (const auto* error = std::get_if<analysis::FieldError>(&staged))
      throw Unstageable{error->message};
    if (const std::string sysin = sysinOf(std::get<0>(staged)); !sysin.empty())
      writeFile(job.sysin = folder / "sysin", sysin);
    std::vector<PlacedFile> files;
    for (const JobFile& file : job_.files) {
      PlacedFile& placed = files.emplace_back(PlacedFile{&file, folder / file.variable});
      job.files.emplace_back(file.variable, placed.path);
      if (!decision_.ports->files[file.id].input) continue;
      RecordWriter writer(decision_, file, placed.path);
      try {
        for (const analysis::Buffer& record : std::get<0>(staged).files[file.id])
          writer.write(record);
      } catch (const InputError& error) {
        throw Unstageable{fmt::format("in {}, {}", file.key, error.diagnostics().front().message)};
      }
      writer.finish();
      placed.given = readFile(placed.path);
    }
    return files;
  }

  target::Answer answerOf(const ProcessResult& run, std::span<const PlacedFile> files,
                          const formats::Fixture& shown, bool abends) const {
    if (run.end.kind == ProcessEnd::Kind::TimedOut) {
      return NoAnswer{fmt::format("the job did not end within {} s",
                                  static_cast<double>(job_.limit.count()) / 1000),
                      true, formats::Mishap::Hung};
    }
    if (abends) return Object();
    if (run.end.kind != ProcessEnd::Kind::Exited) return NoAnswer{"the job " + describe(run.end)};
    const int64_t wanted = returnCodeIn(shown.expect).value_or(0);
    const auto code = formats::number(exitStatusOf(wanted) == run.end.code ? wanted : run.end.code);
    try {
      Object answer = leavingsOf(decision_, files, run.output, shown, suite_.normalisations);
      answer.emplace_back("$returnCode", code);
      return answer;
    } catch (const InputError& error) {
      const Diagnostic& fault = error.diagnostics().front();
      return NoAnswer{
          fmt::format("the job left a wrong {}: {}{}",
                      std::filesystem::path(fault.position.file).filename().string(),
                      fault.position.line == 0 ? "" : fmt::format("line {}: ", fault.position.line),
                      fault.message)};
    }
  }

  /// Only the exit status counts, and what has been committed to tables.
  FixtureResult resultOfAbend(const formats::Fixture& fixture, const ProcessEnd& end,
                              Object answer) const {
    formats::Fixture shown{.given = fixture.given, .expect = fixture.expect};
    std::erase_if(shown.expect,
                  [](const auto& one) { return !isOneOf(one.first, "$abend $tables"); });
    const formats::Value& abend = *formats::find(shown.expect, "$abend");
    if (auto difference = differenceFromAbend(abend, end, ownStatuses_))
      return {.differences = {*std::move(difference)}};
    answer.emplace_back("$abend", abend);
    return target::resultOf(shown, answer, suite_, kinds_);
  }

  JobTarget job_;
  const analysis::Decision& decision_;
  const formats::Suite& suite_;
  target::FieldKinds kinds_;
  std::set<int> ownStatuses_;  ///< Those with which the program ends, if it does not abend.
  std::atomic<int> hangs_ = 0;
  std::atomic<int> ends_ = 0;
  std::atomic<int> quoted_ = 0;
};

std::vector<std::string> notesOn(const JobTarget& job) {
  std::vector<std::string> files;
  std::vector<std::string> updated;
  for (const JobFile& file : job.files) {
    files.push_back(fmt::format("{} in {} as {}", file.key, file.variable, nameOf(file.form)));
    if (job.decision->ports->files[file.id].isUpdated) updated.push_back(file.key);
  }
  std::vector<std::string> notes =
      job.database ? job.database->notes() : std::vector<std::string>();
  if (!files.empty()) notes.push_back(fmt::format("The job had {}.", join(files, ", ")));
  if (!updated.empty()) {
    notes.push_back(fmt::format("Of {}, the final records were compared, and not each write.",
                                join(updated, " and ")));
  }
  return notes;
}

}  // namespace

std::set<int> ownStatusesOf(const formats::Suite& suite) {
  std::set<int> statuses{0};
  const auto add = [&](const formats::Fixture& fixture) {
    statuses.insert(exitStatusOf(returnCodeIn(fixture.expect).value_or(0)));
  };
  std::ranges::for_each(suite.fixtures, add);
  std::ranges::for_each(suite.excluded, add, &formats::RetiredFixture::fixture);
  return statuses;
}

void requireJobStep(const analysis::Decision& decision) {
  const auto refuse = [&](const std::string& why) {
    throw InputError({}, fmt::format("{} is no batch job: {}", decision.name, why),
                     "hold it to a service, with --command or --url");
  };
  if (decision.first) refuse("it is a paragraph");
  if (decision.program->isUnderCics()) refuse("it runs under CICS");
  for (const analysis::Field& field : decision.interface.inputs) {
    if (field.region != parmRegionOf(decision))
      refuse(fmt::format("its input {} is no part of a PARM", field.key));
  }
}

std::optional<formats::Difference> differenceFromAbend(const formats::Value& abend,
                                                       const ProcessEnd& end,
                                                       const std::set<int>& ownStatuses) {
  if (end.kind != ProcessEnd::Kind::Exited || !ownStatuses.contains(end.code)) return std::nullopt;
  return formats::Difference{
      "$abend", abend, std::nullopt,
      fmt::format("the job exited with status {}, which is one of the program's normal ends",
                  end.code)};
}

target::LiveTarget liveTargetOf(JobTarget job, const formats::Suite& suite) {
  const target::PublicCommand command = target::publicCommandOf(job.command);
  const std::shared_ptr<target::Database> database = job.database;
  std::vector<std::string> notes = notesOn(job);
  const auto launcher = std::make_shared<Launcher>(std::move(job), suite);
  return {.name = "the job " + command.text,
          .judge = [launcher](auto fixtures) { return launcher->judge(fixtures); },
          .finish =
              [database] {
                if (database) database->disconnect();
              },
          .isSlow = true,
          .credentials = command.credentials,
          .notes = std::move(notes)};
}

}  // namespace cobeq::batch
