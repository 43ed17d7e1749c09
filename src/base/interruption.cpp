#include "cobeq/base/interruption.hpp"

#include <atomic>
#include <csignal>

namespace cobeq {
namespace {

std::atomic<bool> isInterrupted = false;

void handleInterruptions(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
}

void noteInterruption(int /*signal*/) {
  isInterrupted = true;
  handleInterruptions(SIG_DFL);
}

}  // namespace

Interruption::Interruption() { handleInterruptions(noteInterruption); }

Interruption::~Interruption() { handleInterruptions(SIG_DFL); }

bool Interruption::hasCome() { return isInterrupted; }

}  // namespace cobeq
