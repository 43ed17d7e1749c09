#include "cobeq/base/process.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

namespace cobeq {
namespace {

using Clock = std::chrono::steady_clock;

class Descriptor {
 public:
  Descriptor() = default;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { reset(); }

  int get() const { return number_; }
  bool isOpen() const { return number_ >= 0; }
  void reset(int number = -1) {
    if (number_ >= 0) ::close(number_);
    number_ = number;
  }

 private:
  int number_ = -1;
};

struct Pipe {
  Descriptor reader;
  Descriptor writer;

  bool open() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) return false;
    reader.reset(ends[0]);
    writer.reset(ends[1]);
    return true;
  }
};

std::vector<std::string> environmentOf(const ProcessSpec& spec) {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  for (const auto& [name, value] : spec.environment) {
    const std::string prefix = name + "=";
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    entries.push_back(prefix + value);
  }
  return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& string : strings) pointers.push_back(string.data());
  pointers.push_back(nullptr);
  return pointers;
}

/// Starts `spec` in `group`, or in a new one if that is 0. Returns an errno. A stream of -1 is
/// /dev/null.
int spawn(const ProcessSpec& spec, pid_t group, const std::array<int, 3>& streams, pid_t& pid) {
  if (spec.arguments.empty()) return EINVAL;
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int stream = 0; stream < 3; ++stream) {
    if (streams[stream] >= 0) {
      posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    } else {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
  }
  if (!spec.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, spec.folder.c_str());
  // A child would otherwise inherit the signals that we ignore.
  sigset_t all;
  sigfillset(&all);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setpgroup(&attributes, group);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF);
  std::vector<std::string> arguments = spec.arguments;
  std::vector<std::string> environment = environmentOf(spec);
  pid_t started = 0;
  const int error = ::posix_spawnp(&started, arguments[0].c_str(), &actions, &attributes,
                                   pointersTo(arguments).data(), pointersTo(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) pid = started;
  return error;
}

void reap(pid_t pid) {
  while (::waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
}

/// Appends what `stream` has ready, and closes it at its end. False if there was nothing.
bool readInto(Descriptor& stream, std::string& text, size_t limit) {
  if (!stream.isOpen()) return false;
  std::array<char, 65536> block;
  const ssize_t count = ::read(stream.get(), block.data(), block.size());
  if (count > 0 && text.size() < limit) text.append(block.data(), count);
  if (count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR)) stream.reset();
  return count > 0;
}

}  // namespace

struct LineProcess::Child {
  /// Leads the group, and kills it when `lifeline` closes, as it does however we end.
  pid_t guard = 0;
  Pipe lifeline;
  pid_t pid = 0;
  std::optional<ProcessEnd> end;
  /// We keep the reading end of its input open, so that a write can never raise SIGPIPE.
  Pipe input;
  Pipe output;
  Pipe errors;
  std::string pending;  ///< For its input.
  size_t pendingStart = 0;
  size_t written = 0;
  bool closesInput = false;
  std::string outputText;
  size_t outputStart = 0;
  std::string errorText;

  explicit Child(const ProcessSpec& spec) {
    if (const int error = start(spec); error != 0) {
      end = {ProcessEnd::Kind::NotStarted, error};
      output.reader.reset();
      errors.reader.reset();
    }
    lifeline.reader.reset();
    output.writer.reset();
    errors.writer.reset();
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { kill(); }

  int start(const ProcessSpec& spec) {
    if (!lifeline.open() || !input.open() || !output.open() || !errors.open()) return errno;
    for (const Descriptor* ours : {&input.writer, &output.reader, &errors.reader}) {
      ::fcntl(ours->get(), F_SETFL, O_NONBLOCK);
    }
    const ProcessSpec guardSpec{{"/bin/sh", "-c", "read line; kill -s KILL 0"}};
    if (const int error = spawn(guardSpec, 0, {lifeline.reader.get(), -1, -1}, guard)) return error;
    return spawn(spec, guard, {input.reader.get(), output.writer.get(), errors.writer.get()}, pid);
  }

  void kill() {
    if (guard == 0) return;
    ::kill(-guard, SIGKILL);
    if (!end) {
      ::kill(pid, SIGKILL);  // It may have left the group.
      reap(pid);
      end = {ProcessEnd::Kind::TimedOut};
    }
    reap(std::exchange(guard, 0));
  }

  bool hasEnded() {
    int status = 0;
    if (!end && ::waitpid(pid, &status, WNOHANG) == pid) {
      end = WIFEXITED(status) ? ProcessEnd{ProcessEnd::Kind::Exited, WEXITSTATUS(status)}
                              : ProcessEnd{ProcessEnd::Kind::Signalled, WTERMSIG(status)};
    }
    return end.has_value();
  }

  void writePending() {
    if (input.writer.isOpen() && pendingStart < pending.size()) {
      const ssize_t count =
          ::write(input.writer.get(), pending.data() + pendingStart, pending.size() - pendingStart);
      pendingStart += std::max<ssize_t>(count, 0);
      written += std::max<ssize_t>(count, 0);
    }
    if (pendingStart < pending.size()) return;
    pending.clear();
    pendingStart = 0;
    if (closesInput) input.writer.reset();
  }

  bool readOutput() {
    return readInto(output.reader, outputText, outputStart + processOutputLimit);
  }
  bool readErrors() { return readInto(errors.reader, errorText, processOutputLimit); }

  /// Moves what is ready in each direction. It waits only briefly, since a process that the child
  /// left behind can keep the pipes open after the child has ended.
  void exchange(Clock::time_point deadline) {
    writePending();
    std::array<pollfd, 3> streams{{{pending.empty() ? -1 : input.writer.get(), POLLOUT, 0},
                                   {output.reader.get(), POLLIN, 0},
                                   {errors.reader.get(), POLLIN, 0}}};
    const auto left = std::chrono::ceil<TimeLimit>(deadline - Clock::now()).count();
    const int longest = output.reader.isOpen() || errors.reader.isOpen() ? 20 : 1;
    ::poll(streams.data(), streams.size(), static_cast<int>(std::clamp<int64_t>(left, 0, longest)));
    if (streams[1].revents != 0) readOutput();
    if (streams[2].revents != 0) readErrors();
  }

  /// What is still in the pipes once the child has ended.
  void drain() {
    constexpr int blocksInLargestPipe = 17;
    for (int block = 0; block < blocksInLargestPipe; ++block) {
      const bool hadOutput = readOutput();
      if (!readErrors() && !hadOutput) break;
    }
    output.reader.reset();
    errors.reader.reset();
  }

  ProcessEnd finish(TimeLimit limit, const std::function<bool()>& goesOn = {}) {
    closesInput = true;
    const auto deadline = Clock::now() + limit;
    while (!hasEnded() && Clock::now() < deadline && (!goesOn || goesOn())) exchange(deadline);
    kill();
    drain();
    return end.value_or(ProcessEnd{ProcessEnd::Kind::TimedOut});
  }

  std::string takeOutput(size_t stop) {
    std::string line = outputText.substr(outputStart, stop - outputStart);
    outputStart = std::min(stop + 1, outputText.size());
    if (outputStart > outputText.size() / 2) outputText.erase(0, std::exchange(outputStart, 0));
    return line;
  }
};

std::string describe(const ProcessEnd& end) {
  switch (end.kind) {
    case ProcessEnd::Kind::Exited:
      return fmt::format("exited with status {}", end.code);
    case ProcessEnd::Kind::Signalled:
      return fmt::format("was killed by signal {} ({})", end.code, ::strsignal(end.code));
    case ProcessEnd::Kind::TimedOut:
      return "did not end in time";
    case ProcessEnd::Kind::NotStarted:
      break;
  }
  return "could not be started: " + std::generic_category().message(end.code);
}

ProcessResult runProcess(const ProcessSpec& spec, TimeLimit limit, std::string_view input) {
  LineProcess::Child child(spec);
  child.pending = input;
  const ProcessEnd end = child.finish(limit, spec.goesOn);
  return {end, std::move(child.outputText), std::move(child.errorText)};
}

LineProcess::LineProcess(const ProcessSpec& spec) : child_(std::make_unique<Child>(spec)) {}
LineProcess::~LineProcess() = default;

void LineProcess::send(std::string_view line) {
  child_->pending.append(line).push_back('\n');
  child_->writePending();
}

LineProcess::Reply LineProcess::receive(TimeLimit limit) {
  Child& child = *child_;
  const auto deadline = Clock::now() + limit;
  size_t searched = child.outputStart;
  for (bool hasWaited = false;; hasWaited = true) {
    const size_t stop = child.outputText.find('\n', searched);
    if (stop != std::string::npos) return {Reply::Kind::Line, child.takeOutput(stop)};
    searched = child.outputText.size();
    if (unread().size() >= processOutputLimit) return {Reply::Kind::TooLong};
    if (!child.output.reader.isOpen()) {
      if (unread().empty()) return {Reply::Kind::Closed};
      return {Reply::Kind::Line, child.takeOutput(searched)};
    }
    if (hasWaited && Clock::now() >= deadline) return {Reply::Kind::TimedOut};
    child.exchange(deadline);
    if (child.outputText.size() == searched && child.hasEnded()) child.drain();
  }
}

ProcessEnd LineProcess::finish(TimeLimit limit) { return child_->finish(limit); }

std::string LineProcess::takeErrors() { return std::exchange(child_->errorText, {}); }

std::string_view LineProcess::unread() const {
  return std::string_view(child_->outputText).substr(child_->outputStart);
}

bool LineProcess::hasRead() const {
  int waiting = 0;
  ::ioctl(child_->input.reader.get(), FIONREAD, &waiting);
  return child_->written > static_cast<size_t>(waiting);
}

}  // namespace cobeq
