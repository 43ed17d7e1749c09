#include "cobeq/target/command.hpp"

#include <fmt/core.h>

#include <utility>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/credentials.hpp"

namespace cobeq::target {
namespace {

using Clock = std::chrono::steady_clock;
using Reply = LineProcess::Reply;

/// How long a command gets to end once its input is closed.
constexpr TimeLimit timeToEnd{2000};
constexpr TimeLimit timeToEndAfterFault{300};

std::string inQuotes(std::string_view line, const Credentials& credentials) {
  formats::Value text = formats::text(std::string(line));
  credentials.hideIn(text);
  return excerptOf(text);
}

/// The credentials are taken out of an error here, since whoever quotes it cuts it short.
Answer parseAnswer(std::string_view line, const Credentials& credentials) {
  std::string fault = "it is not an object";
  try {
    formats::Value value = formats::parseJson(line, {});
    if (auto* object = std::get_if<formats::Object>(&value.data)) {
      for (auto& [key, member] : *object) {
        if (key == "$error") credentials.hideIn(member);
      }
      return std::move(*object);
    }
  } catch (const InputError& error) {
    fault = error.diagnostics().front().message;
    credentials.hideIn(fault);
  }
  return NoAnswer{fmt::format("the target wrote {} ({}); only answers may go to standard output",
                              inQuotes(trim(line), credentials), fault)};
}

/// Answers carry no ids, so only their order ties them to fixtures. Whenever that order is in
/// doubt, the answers in doubt fail and the command is started anew.
class Conversation {
 public:
  explicit Conversation(const CommandTarget& target)
      : target_(target), public_(publicCommandOf(target.command)) {}

  void ask(const formats::Object& given) {
    if (!hasAnswered_ && hangs_ >= hangsBeforeGivingUp) {
      answers_.emplace_back(givenUp());
      return;
    }
    if (!process_) {
      process_ = std::make_unique<LineProcess>(ProcessSpec{{"/bin/sh", "-c", target_.command}});
      firstOfProcess_ = answers_.size();
      hasHandedOver_ = false;
    }
    process_->send(formats::toJsonLine({given}));
    Answer answer = receive(*process_);
    passErrorsOn();
    if (auto* silence = std::get_if<NoAnswer>(&answer)) {
      if (silence->mishap == formats::Mishap::None) silence->mishap = formats::Mishap::Died;
      process_.reset();
    } else {
      hasAnswered_ = true;
    }
    answers_.push_back(std::move(answer));
    if (process_ && !trim(process_->unread()).empty()) distrustAnswers();
  }

  std::vector<Answer> finish() {
    if (process_) {
      process_->finish(timeToEnd);
      passErrorsOn();
      // A farewell is harmless, but one answer too many means that others came a line late.
      if (process_->unread().find('{') != std::string_view::npos) distrustAnswers();
      process_.reset();
    }
    return std::exchange(answers_, {});
  }

  /// The answers so far, while the command goes on.
  std::vector<Answer> handOver() {
    hasHandedOver_ = hasHandedOver_ || !answers_.empty();
    isUnderWay_ = isUnderWay_ || !answers_.empty();
    firstOfProcess_ = 0;
    return std::exchange(answers_, {});
  }

 private:
  void passErrorsOn() {
    if (const std::string errors = process_->takeErrors(); !errors.empty())
      target_.onErrors(errors);
  }

  void distrustAnswers() {
    const std::string_view surplus = trim(process_->unread());
    const NoAnswer doubt{
        fmt::format(
            "the target wrote more lines than it was asked for, such as {}, so no answer can be "
            "matched with its inputs",
            inQuotes(surplus.substr(0, surplus.find('\n')), public_.credentials)),
        true, formats::Mishap::Died};
    if (target_.blamesLastInput && !answers_.empty()) {
      firstOfProcess_ = answers_.size() - 1;
    } else if (hasHandedOver_) {
      throw InputError({}, doubt.cause, "write logs to standard error");
    }
    for (size_t i = firstOfProcess_; i < answers_.size(); ++i) answers_[i] = doubt;
    process_.reset();
  }

  Answer receive(LineProcess& process) {
    const auto deadline = Clock::now() + target_.limit;
    for (auto now = Clock::now(); now < deadline; now = Clock::now()) {
      const Reply reply = process.receive(std::chrono::ceil<TimeLimit>(deadline - now));
      if (reply.kind == Reply::Kind::Closed) return death(process);
      if (reply.kind == Reply::Kind::TooLong) {
        return NoAnswer{fmt::format("the target wrote more than {} MiB without a line end",
                                    processOutputLimit >> 20)};
      }
      if (reply.kind == Reply::Kind::Line && !trim(reply.line).empty()) {
        return parseAnswer(reply.line, public_.credentials);
      }
    }
    return hang(process);
  }

  NoAnswer death(LineProcess& process) {
    const ProcessEnd end = process.finish(timeToEnd);
    const std::string fate = end.kind == ProcessEnd::Kind::TimedOut ? "closed its standard output"
                                                                    : cobeq::describe(end);
    if (answers_.empty() && !isUnderWay_ && !process.hasRead()) {
      passErrorsOn();
      throw InputError({},
                       fmt::format("the target did not start: {} {} before it read any input",
                                   excerptOf(formats::text(public_.text)), fate),
                       "try the command by itself: it must answer each line of JSON on its "
                       "standard input with one on its standard output");
    }
    return {fmt::format("the target {} without answering", fate)};
  }

  NoAnswer hang(LineProcess& process) {
    process.finish(timeToEndAfterFault);
    const bool answeredAtTheEnd = !trim(process.unread()).empty();
    hangs_ += answeredAtTheEnd ? hangsBeforeGivingUp / 2 : 1;
    return {fmt::format(
                "the target gave no answer within {} s{}",
                static_cast<double>(target_.limit.count()) / 1000,
                answeredAtTheEnd ? "; it must end each answer with a line end, and flush it" : ""),
            true, formats::Mishap::Hung};
  }

  const CommandTarget& target_;
  PublicCommand public_;
  std::unique_ptr<LineProcess> process_;
  std::vector<Answer> answers_;
  size_t firstOfProcess_ = 0;  ///< The first answer that the running process gave.
  bool hasAnswered_ = false;
  bool hasHandedOver_ = false;  ///< Answers of the running process.
  bool isUnderWay_ = false;
  int hangs_ = 0;
};

}  // namespace

std::vector<Answer> ask(const CommandTarget& target,
                        std::span<const formats::Object* const> givens) {
  Conversation conversation(target);
  for (size_t i = 0; i < givens.size(); ++i) {
    conversation.ask(*givens[i]);
    target.onProgress(i + 1);
  }
  return conversation.finish();
}

struct CommandSession::State {
  CommandTarget target;
  Conversation conversation{target};
};

CommandSession::CommandSession(CommandTarget target) : state_(new State{std::move(target)}) {}

CommandSession::~CommandSession() = default;

std::vector<Answer> CommandSession::ask(std::span<const formats::Object* const> givens) {
  for (const formats::Object* given : givens) state_->conversation.ask(*given);
  return state_->conversation.handOver();
}

void CommandSession::finish() { state_->conversation.finish(); }

}  // namespace cobeq::target
