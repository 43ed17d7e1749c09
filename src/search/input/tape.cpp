#include "input/tape.hpp"

#include <algorithm>

#include "cobeq/base/mixed.hpp"

namespace cobeq::search {
namespace {

bool isOf(const Stream& stream, const Setting& setting) {
  return setting.key.variable >= stream.first && setting.key.variable < stream.end;
}

}  // namespace

std::span<const Setting> Input::within(Key first, uint32_t count) const {
  const auto begin = std::ranges::lower_bound(settings_, first, {}, &Setting::key);
  const Key end{first.row, first.variable + count};
  return {begin,
          std::find_if(begin, settings_.end(), [&](const Setting& one) { return one.key >= end; })};
}

std::optional<int64_t> Input::find(Key key) const {
  const std::span<const Setting> found = within(key, 1);
  return found.empty() ? std::nullopt : std::optional(found.front().value);
}

void Input::set(Key key, int64_t value) {
  const auto place = std::ranges::lower_bound(settings_, key, {}, &Setting::key);
  if (place != settings_.end() && place->key == key) {
    place->value = value;
  } else {
    settings_.insert(place, {key, value});
  }
}

void Input::replace(Key first, uint32_t count, std::span<const Setting> others) {
  // They may be this input's own.
  std::vector<Setting> fresh(others.begin(), others.end());
  for (Setting& setting : fresh) setting.key.row = first.row;
  const std::span<const Setting> old = within(first, count);
  const auto place = settings_.begin() + (old.data() - settings_.data());
  settings_.insert(settings_.erase(place, place + std::ssize(old)), fresh.begin(), fresh.end());
}

uint32_t Input::countOf(const Stream& stream) const {
  return static_cast<uint32_t>(find(stream.count).value_or(stream.plainCount));
}

uint32_t Input::rowsSetIn(const Stream& stream) const {
  const auto last = std::find_if(settings_.rbegin(), settings_.rend(),
                                 [&](const Setting& one) { return isOf(stream, one); });
  return last == settings_.rend() ? 0 : last->key.row + 1;
}

void Input::shiftRows(const Stream& stream, uint32_t from, int by) {
  for (Setting& setting : settings_) {
    if (isOf(stream, setting) && setting.key.row >= from) setting.key.row += by;
  }
  std::ranges::sort(settings_);
  const bool hasCount = stream.kind != StreamKind::Replies || find(stream.count);
  if (hasCount) set(stream.count, std::max<int64_t>(int64_t{countOf(stream)} + by, 0));
}

void Input::insertRows(const Stream& stream, uint32_t place, uint32_t times,
                       std::span<const Setting> row) {
  const std::vector<Setting> own(row.begin(), row.end());
  times = std::min(times, stream.mostRows - std::min(stream.mostRows, countOf(stream)));
  shiftRows(stream, place, static_cast<int>(times));
  for (uint32_t at = place; at < place + times; ++at) {
    for (const Setting& setting : own)
      settings_.push_back({{at, setting.key.variable}, setting.value});
  }
  std::ranges::sort(settings_);
}

void Input::eraseRow(const Stream& stream, uint32_t place) {
  replace({place, stream.first}, stream.end - stream.first);
  shiftRows(stream, place + 1, -1);
}

void Input::clearFrom(const Stream& stream, uint32_t rows) {
  std::erase_if(settings_,
                [&](const Setting& one) { return isOf(stream, one) && one.key.row >= rows; });
}

uint64_t Input::hash() const {
  uint64_t hash = 0;
  for (const auto& [key, value] : settings_)
    hash = mixed(hash + (uint64_t{key.row} << 32 | key.variable), static_cast<uint64_t>(value));
  return hash;
}

}  // namespace cobeq::search
