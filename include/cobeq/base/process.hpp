// Other programs: run to their end, or kept alive and spoken to line by line.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cobeq {

using TimeLimit = std::chrono::milliseconds;

/// A child leads a process group of its own. The whole group is killed when the child is done
/// with, and also if this process is interrupted or killed.
struct ProcessSpec {
  std::vector<std::string> arguments;  ///< The program, looked for on PATH, then its arguments.
  std::filesystem::path folder;        ///< Where it runs; empty for the current folder.
  /// Added to our own environment.
  std::vector<std::pair<std::string, std::string>> environment;
  /// If set, `runProcess` asks it often. False ends the wait as the time limit does.
  std::function<bool()> goesOn;
};

struct ProcessEnd {
  enum class Kind : uint8_t {
    Exited,      ///< `code` is the exit status.
    Signalled,   ///< `code` is the signal.
    TimedOut,    ///< We killed it.
    NotStarted,  ///< `code` is the errno, such as ENOENT for a program that is not on PATH.
  };
  Kind kind = Kind::Exited;
  int code = 0;

  bool succeeded() const { return kind == Kind::Exited && code == 0; }
};

/// Completes "the program ...": `exited with status 3`, `was killed by signal 11 (...)`.
std::string describe(const ProcessEnd& end);

/// The most that is kept of a stream, and the longest line.
inline constexpr size_t processOutputLimit = size_t{64} << 20;

struct ProcessResult {
  ProcessEnd end;
  std::string output;
  std::string errors;
};

/// Gives it `input` and then the end of the file. Safe to call from several threads.
ProcessResult runProcess(const ProcessSpec& spec, TimeLimit limit, std::string_view input = {});

/// A child that answers lines. No call blocks past its limit, or raises SIGPIPE.
class LineProcess {
 public:
  /// If it cannot start, `receive` answers `Closed` and `finish` gives `NotStarted`.
  explicit LineProcess(const ProcessSpec& spec);
  ~LineProcess();
  LineProcess(const LineProcess&) = delete;
  LineProcess& operator=(const LineProcess&) = delete;

  struct Reply {
    enum class Kind : uint8_t {
      Line,
      TimedOut,
      Closed,   ///< It ended, or closed its output; `finish` says how.
      TooLong,  ///< No line end came within `processOutputLimit` bytes.
    };
    Kind kind = Kind::Line;
    std::string line;  ///< Without its `\n`.
  };

  /// Queues `line` and a line end. What the child cannot take yet is written during `receive`.
  void send(std::string_view line);
  Reply receive(TimeLimit limit);
  /// Closes its input, waits at most `limit` for it to end, and kills its group.
  ProcessEnd finish(TimeLimit limit);
  /// What it has written on its standard error since the last call.
  std::string takeErrors();
  /// What it has written on its standard output and `receive` has not returned.
  std::string_view unread() const;
  /// Whether it has read any byte that `send` gave it. Holds its answer after `finish`.
  bool hasRead() const;

 private:
  struct Child;
  friend ProcessResult runProcess(const ProcessSpec&, TimeLimit, std::string_view);
  std::unique_ptr<Child> child_;
};

}  // namespace cobeq
