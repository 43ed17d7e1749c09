// A process that answers our requests, and outlives us for as long as it needs to clean up.
#pragma once

#include <functional>
#include <optional>

#include "cobeq/formats/value.hpp"

namespace cobeq::target {

/// One end of a socket that carries JSON objects.
class Channel {
 public:
  explicit Channel(int socket = -1) : socket_(socket) {}

  /// It is lost if the other end has gone.
  void send(const formats::Object& message) const;
  /// Nothing once the other end has gone.
  std::optional<formats::Object> receive() const;
  int socket() const { return socket_; }

 private:
  int socket_;
};

class Keeper {
 public:
  /// Forks, and runs `work` in a session of its own, where no Ctrl-C and no kill of our process
  /// group or of our children reaches it. Its channel ends when we do, however we end.
  explicit Keeper(const std::function<void(const Channel&)>& work);
  /// Waits for `work` to return.
  ~Keeper();
  Keeper(const Keeper&) = delete;
  Keeper& operator=(const Keeper&) = delete;

  const Channel& channel() const { return channel_; }

 private:
  Channel channel_;
};

}  // namespace cobeq::target
