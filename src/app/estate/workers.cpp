#include "workers.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <list>
#include <numeric>
#include <utility>
#include <vector>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/process.hpp"

namespace cobeq::estate {
namespace {

constexpr int millisecondsPerTick = 100;
/// The exit status of a worker whose reply is the text of an exception.
constexpr int statusOfException = 3;
constexpr int statusOfNoMemory = 4;

[[noreturn]] void workAndExit(const Job& job, size_t threads, int pipe, pid_t parent) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  std::string reply;
  int status = statusOfException;
  try {
    reply = job.work(threads);
    status = 0;
  } catch (const std::bad_alloc&) {
    status = statusOfNoMemory;
  } catch (const std::exception& error) {
    reply = std::string("met an internal error: ") + error.what();
  } catch (...) {
    reply = "met an internal error";
  }
  std::FILE* stream = ::fdopen(pipe, "w");
  const bool isSent = stream != nullptr &&
                      std::fwrite(reply.data(), 1, reply.size(), stream) == reply.size() &&
                      std::fflush(stream) == 0;
  ::_exit(isSent ? status : 1);
}

class Worker {
 public:
  Worker(const Job& job, size_t place, size_t threads) : place_(place), threads_(threads) {
    const pid_t parent = ::getpid();
    std::array<int, 2> ends{-1, -1};
    if (::pipe2(ends.data(), O_CLOEXEC) == 0) pid_ = ::fork();
    if (pid_ == 0) workAndExit(job, threads, ends[1], parent);
    const int error = errno;
    ::close(ends[1]);
    pipe_ = ends[0];
    if (pid_ > 0) return;
    ::close(pipe_);
    throw InputError({}, "cannot start a worker: " + std::generic_category().message(error),
                     "use fewer --jobs; what is done so far is kept");
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (pid_ > 0) {
      ::kill(pid_, SIGKILL);
      reap();
    }
    ::close(pipe_);
  }

  size_t place() const { return place_; }
  size_t threads() const { return threads_; }
  int pipe() const { return pipe_; }

  /// False at the end of its reply.
  bool readSome() {
    std::array<char, 65536> block;
    const ssize_t count = ::read(pipe_, block.data(), block.size());
    if (count > 0) reply_.append(block.data(), count);
    return count > 0 || (count < 0 && errno == EINTR);
  }

  /// It is killed, and not refused memory: a solver that is refused gives up on one question and
  /// goes on, and the suite would then depend on the limit.
  void holdTo(uint64_t megabytes) {
    uint64_t mapped = 0;
    uint64_t resident = 0;
    std::ifstream(fmt::format("/proc/{}/statm", pid_)) >> mapped >> resident;
    if (resident * ::getpagesize() <= megabytes << 20) return;
    excess_ = fmt::format("needed more than {} MB of memory", megabytes);
    ::kill(pid_, SIGKILL);
  }

  JobEnd finish() {
    const ProcessEnd end = reap();
    if (end.succeeded()) return {.reply = std::move(reply_)};
    if (end.kind == ProcessEnd::Kind::Exited && end.code == statusOfException)
      return {.failure = std::move(reply_)};
    if (end.kind == ProcessEnd::Kind::Exited && end.code == statusOfNoMemory)
      excess_ = "ran out of memory";
    return {.failure = excess_.empty() ? describe(end) : excess_, .lacksMemory = !excess_.empty()};
  }

 private:
  ProcessEnd reap() {
    int status = 0;
    const pid_t pid = std::exchange(pid_, -1);
    while (::waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFEXITED(status) ? ProcessEnd{ProcessEnd::Kind::Exited, WEXITSTATUS(status)}
                             : ProcessEnd{ProcessEnd::Kind::Signalled, WTERMSIG(status)};
  }

  size_t place_;
  size_t threads_;
  pid_t pid_ = -1;
  int pipe_ = -1;
  std::string reply_;
  std::string excess_;
};

/// Waits a tick at most, and takes out the workers that have said all.
std::list<Worker> takeEnded(std::list<Worker>& workers) {
  auto pipes = mapped(workers, [](const Worker& one) { return pollfd{one.pipe(), POLLIN, 0}; });
  ::poll(pipes.data(), pipes.size(), millisecondsPerTick);
  std::list<Worker> ended;
  auto next = workers.begin();
  for (const pollfd& pipe : pipes) {
    const auto worker = next++;
    if (pipe.revents != 0 && !worker->readSome()) ended.splice(ended.end(), workers, worker);
  }
  return ended;
}

}  // namespace

void runInWorkers(std::span<const Job> jobs, const WorkerLimits& limits,
                  const std::function<void(size_t, JobEnd)>& onEnd,
                  const std::function<void()>& onTick) {
  std::vector<size_t> waiting(jobs.size());
  std::iota(waiting.rbegin(), waiting.rend(), 0);
  std::ranges::stable_sort(waiting, {}, [&](size_t at) { return jobs[at].weight; });
  uint64_t unfinished = 0;
  for (const Job& job : jobs) unfinished += job.weight;
  size_t idle = limits.threads;
  std::list<Worker> workers;
  while (!waiting.empty() || !workers.empty()) {
    for (; idle > 0 && !waiting.empty(); waiting.pop_back()) {
      const Job& job = jobs[waiting.back()];
      const size_t share = (limits.threads * job.weight + unfinished / 2) / unfinished;
      const size_t threads = waiting.size() == 1 ? idle : std::clamp<size_t>(share, 1, idle);
      workers.emplace_back(job, waiting.back(), threads);
      idle -= threads;
    }
    for (Worker& worker : workers) worker.holdTo(limits.megabytes);
    for (Worker& worker : takeEnded(workers)) {
      idle += worker.threads();
      unfinished -= jobs[worker.place()].weight;
      onEnd(worker.place(), worker.finish());
    }
    onTick();
  }
}

}  // namespace cobeq::estate
