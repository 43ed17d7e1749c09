#include "spool.hpp"

#include "cobeq/base/large_files.hpp"

namespace cobeq::commands {
namespace {

constexpr size_t mostBytesHeld = 2 << 20;

}  // namespace

void Spool::put(size_t number, std::string text) {
  {
    const std::scoped_lock lock(mutex_);
    if (heldBytes_ + text.size() <= mostBytesHeld) {
      heldBytes_ += text.size();
      held_[number] = std::move(text);
      return;
    }
    if (!folder_) folder_.emplace();
  }
  DraftFile file(folder_->path() / std::to_string(number));
  file.append(text);
  file.commit(true);
}

std::string Spool::get(size_t number) const {
  const auto held = held_.find(number);
  return held != held_.end() ? held->second
                             : readFile(folder_.value().path() / std::to_string(number));
}

}  // namespace cobeq::commands
