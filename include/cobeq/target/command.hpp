// A target that is a command: one `given` for each line in, one answer for each line out.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/base/process.hpp"
#include "cobeq/target/answer.hpp"

namespace cobeq::target {

struct CommandTarget {
  std::string command;     ///< For /bin/sh.
  TimeLimit limit{10000};  ///< For one answer.
  /// Is handed what the command writes on its standard error.
  std::function<void(std::string_view)> onErrors = [](std::string_view) {};
  /// Is told how many fixtures are done.
  std::function<void(size_t)> onProgress = [](size_t) {};
  /// A line too many fails only the input that it follows, and leaves earlier answers standing.
  bool blamesLastInput = false;
};

/// One answer for each of `givens`. The command is started once, and again only after it has hung,
/// died or lost its place. Throws an InputError if it does not start.
std::vector<Answer> ask(const CommandTarget& target,
                        std::span<const formats::Object* const> givens);

/// The same for a stream of inputs, of which no more than a batch is kept.
class CommandSession {
 public:
  explicit CommandSession(CommandTarget target);
  ~CommandSession();
  CommandSession(const CommandSession&) = delete;
  CommandSession& operator=(const CommandSession&) = delete;

  /// Both throw an InputError too if the command turns out to have written a line too many, and
  /// answers that were handed over are in doubt.
  std::vector<Answer> ask(std::span<const formats::Object* const> givens);
  /// A further question starts the command anew.
  void finish();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cobeq::target
