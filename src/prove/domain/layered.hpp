// Containers that go on from a finished one without changing it, so that threads can share that.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

namespace cobeq::prove {

template <class T, class Own = std::deque<T>>
class Layered {
 public:
  explicit Layered(const Layered* base = nullptr)
      : base_(base), first_(base != nullptr ? base->size() : 0) {}

  const T& operator[](size_t at) const { return at < first_ ? base_->own_[at] : own_[at - first_]; }
  uint32_t size() const { return first_ + own_.size(); }
  bool isOwn(size_t at) const { return at >= first_; }
  uint32_t add(T value) {
    own_.push_back(std::move(value));
    return size() - 1;
  }

 private:
  const Layered* base_;  ///< It has no base itself.
  uint32_t first_;
  Own own_;
};

/// Of ids, which are none until they are set.
template <class Map>
class LayeredMap {
 public:
  explicit LayeredMap(const LayeredMap* base = nullptr) : base_(base) {}

  typename Map::mapped_type& operator[](const typename Map::key_type& key) {
    const auto [entry, isNew] = own_.try_emplace(key);
    if (isNew && base_ != nullptr) {
      if (const auto found = base_->own_.find(key); found != base_->own_.end()) {
        entry->second = found->second;
      }
    }
    return entry->second;
  }

 private:
  const LayeredMap* base_;
  Map own_;
};

}  // namespace cobeq::prove
