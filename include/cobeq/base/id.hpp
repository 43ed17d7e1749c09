// Typed indexes, and the flat stores that they index.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace cobeq {

template <class Tag>
struct Id {
  static constexpr uint32_t none = UINT32_MAX;
  uint32_t index = none;

  constexpr Id() = default;
  constexpr explicit Id(size_t at) : index(static_cast<uint32_t>(at)) {}
  constexpr explicit operator bool() const { return index != none; }
  constexpr bool operator==(const Id&) const = default;
  constexpr std::strong_ordering operator<=>(const Id& other) const {
    return index <=> other.index;
  }
};

/// The ids of a store, in order, for a range-based loop.
template <class IdType>
struct IdRange {
  struct Iterator {
    uint32_t at;
    IdType operator*() const { return IdType(at); }
    void operator++() { ++at; }
    bool operator==(const Iterator&) const = default;
  };
  uint32_t first = 0;
  uint32_t last = 0;  ///< One past the end.

  Iterator begin() const { return {first}; }
  Iterator end() const { return {last}; }
  bool contains(IdType id) const { return id.index >= first && id.index < last; }
};

template <class IdType, class T>
class Store {
 public:
  Store() = default;
  explicit Store(size_t size, const T& value = T()) : values_(size, value) {}

  IdType add(T value) {
    values_.push_back(std::move(value));
    return IdType(values_.size() - 1);
  }
  decltype(auto) operator[](IdType id) { return values_[id.index]; }
  decltype(auto) operator[](IdType id) const { return values_[id.index]; }
  size_t size() const { return values_.size(); }
  bool empty() const { return values_.empty(); }
  void clear() { values_.clear(); }
  IdRange<IdType> ids() const { return {0, static_cast<uint32_t>(values_.size())}; }
  auto begin() { return values_.begin(); }
  auto end() { return values_.end(); }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  std::vector<T> values_;
};

}  // namespace cobeq
