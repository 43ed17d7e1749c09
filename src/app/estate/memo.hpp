// Values that are worked out when they are first asked for. Threads may share it.
#pragma once

#include <mutex>
#include <string>
#include <unordered_map>

namespace cobeq::estate {

template <class T>
class Memo {
 public:
  /// Two threads may both call `make`. They then get the same value.
  template <class Make>
  const T& get(const std::string& key, Make make) {
    {
      const std::scoped_lock lock(mutex_);
      if (const auto known = values_.find(key); known != values_.end()) return known->second;
    }
    T value = make();
    const std::scoped_lock lock(mutex_);
    return values_.try_emplace(key, std::move(value)).first->second;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, T> values_;
};

}  // namespace cobeq::estate
