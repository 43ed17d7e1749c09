// An input as a tape: the interface's fields, then rows of records and replies without an end. It
// holds only the values that are not plain, so its cost follows what the search has changed.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "cobeq/base/id.hpp"

namespace cobeq::search {

using StreamId = Id<struct StreamTag>;

/// A variable in one row. Those of the interface have only row 0.
struct Key {
  uint32_t row = 0;
  uint32_t variable = 0;

  auto operator<=>(const Key&) const = default;  // NOLINT(modernize-use-nullptr)
};

struct Setting {
  Key key;
  int64_t value = 0;

  auto operator<=>(const Setting&) const = default;  // NOLINT(modernize-use-nullptr)
};

enum class StreamKind : uint8_t {
  Records,  ///< Of a file. It has as many as its count.
  Offers,   ///< Records that come into being for a key. Past its count, a plain one is not found.
  Cursor,   ///< Past its count, a plain reply says that there is no more.
  Replies,  ///< To one request. It has a count only in a dialogue, where it ends a run that asks
            ///< on.
};

/// Rows that a run takes one after another, each with the variables from `first` to `end`.
struct Stream {
  StreamKind kind = StreamKind::Replies;
  uint32_t first = 0;
  uint32_t end = 0;
  Key count;
  uint32_t plainCount = 0;
  uint32_t mostRows = 0;
  bool isTerminal = false;  ///< A person types its replies.
};

class Input {
 public:
  std::span<const Setting> settings() const { return settings_; }
  /// Those of so many variables from `first` on, in its row.
  std::span<const Setting> within(Key first, uint32_t count) const;
  std::span<const Setting> rowOf(const Stream& stream, uint32_t row) const {
    return within({row, stream.first}, stream.end - stream.first);
  }
  std::optional<int64_t> find(Key key) const;
  void set(Key key, int64_t value);
  /// Makes so many variables plain, but for `others`, which are of the same variables in any row.
  void replace(Key first, uint32_t count, std::span<const Setting> others = {});

  uint32_t countOf(const Stream& stream) const;
  /// One more than the last row that has a value of its own.
  uint32_t rowsSetIn(const Stream& stream) const;
  /// Puts in copies of a row before `place`. What is plain in a row is so in its new place too, so
  /// that keys go on ascending.
  void insertRows(const Stream& stream, uint32_t place, uint32_t times,
                  std::span<const Setting> row);
  void eraseRow(const Stream& stream, uint32_t place);
  /// Makes the rows from `rows` on plain, and leaves the count as it is.
  void clearFrom(const Stream& stream, uint32_t rows);

  template <class Predicate>
  void eraseIf(const Predicate& predicate) {
    std::erase_if(settings_, predicate);
  }

  uint64_t hash() const;
  auto operator<=>(const Input&) const = default;  // NOLINT(modernize-use-nullptr)

 private:
  void shiftRows(const Stream& stream, uint32_t from, int by);

  std::vector<Setting> settings_;  ///< In order.
};

}  // namespace cobeq::search
