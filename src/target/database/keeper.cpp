#include "database/keeper.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>

namespace cobeq::target {
namespace {

[[noreturn]] void becomeKeeper(int socket, const std::function<void(const Channel&)>& work) {
  constexpr int own = STDERR_FILENO + 1;
  ::setsid();
  if (::fork() != 0) ::_exit(0);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) std::signal(signal, SIG_IGN);
  ::dup2(socket, own);
  // Another child's lifeline must not stay open here.
  ::closefrom(own + 1);
  const int nothing = ::open("/dev/null", O_RDWR);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) ::dup2(nothing, stream);
  try {
    work(Channel(own));
  } catch (...) {
    ::_exit(1);
  }
  ::_exit(0);
}

}  // namespace

void Channel::send(const formats::Object& message) const {
  const std::string line = formats::toJsonLine({message}) + "\n";
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t count = ::send(socket_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return;
    rest.remove_prefix(std::max<ssize_t>(count, 0));
  }
}

// The two sides take turns, so nothing follows a line before it is answered.
std::optional<formats::Object> Channel::receive() const {
  std::string line;
  std::array<char, size_t{1} << 16> block;
  while (!line.ends_with('\n')) {
    const ssize_t count = ::recv(socket_, block.data(), block.size(), 0);
    if (count == 0 || (count < 0 && errno != EINTR)) return std::nullopt;
    line.append(block.data(), std::max<ssize_t>(count, 0));
  }
  return std::get<formats::Object>(formats::parseJson(line, {}).data);
}

Keeper::Keeper(const std::function<void(const Channel&)>& work) {
  std::array<int, 2> ends{-1, -1};
  const pid_t pid =
      ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? ::fork() : -1;
  const int error = errno;
  ::close(ends[pid == 0 ? 0 : 1]);
  if (pid == 0) becomeKeeper(ends[1], work);
  channel_ = Channel(ends[0]);
  while (pid > 0 && ::waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (pid > 0) return;
  ::close(ends[0]);
  throw InputError({}, "cannot start a process: " + std::generic_category().message(error));
}

Keeper::~Keeper() {
  ::shutdown(channel_.socket(), SHUT_WR);
  std::array<char, 256> unread{};
  for (ssize_t count = 1; count > 0 || (count < 0 && errno == EINTR);)
    count = ::recv(channel_.socket(), unread.data(), unread.size(), 0);
  ::close(channel_.socket());
}

}  // namespace cobeq::target
