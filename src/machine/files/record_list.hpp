// A file's records by rank. A long list is cut into blocks, so that an insertion moves few records.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "cobeq/front/program/ids.hpp"
#include "memory.hpp"

namespace cobeq::machine {

struct Record {
  Extent extent;
  uint32_t numberAt = 0;           ///< Of a relative file: the address of its number, as a key.
  std::optional<uint32_t> layout;  ///< As the World gave it.
  /// The offset of its Held, if it comes from the World. In a job, its place in the given file.
  std::optional<uint32_t> origin;
  /// In an index: orders equal keys. It is 0 for the records that the file started with.
  uint32_t serial = 0;
  program::RequestId writer;
};

class RecordList {
 public:
  struct Iterator {
    const RecordList* list = nullptr;
    size_t rank = 0;

    const Record& operator*() const { return (*list)[rank]; }
    void operator++() { ++rank; }
    bool operator==(const Iterator&) const = default;
  };

  RecordList() = default;
  explicit RecordList(std::vector<Record> records);

  size_t size() const { return startOfLast() + last_.size(); }
  bool empty() const { return size() == 0; }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }
  const Record& back() const { return (*this)[size() - 1]; }
  const Record& operator[](size_t rank) const {
    const size_t block = blockOf(rank);
    return block == blocks_.size() ? last_[rank - startOfLast()]
                                   : blocks_[block][rank - startOf(block)];
  }

  /// The rank of the first record that `isBefore` is false of.
  template <class Test>
  size_t partitionPoint(const Test& isBefore) const {
    const auto endsBefore = [&](const std::vector<Record>& one) { return isBefore(one.back()); };
    const size_t block = std::ranges::partition_point(blocks_, endsBefore) - blocks_.begin();
    const std::vector<Record>& records = block == blocks_.size() ? last_ : blocks_[block];
    return startOf(block) + (std::ranges::partition_point(records, isBefore) - records.begin());
  }

  template <class Visitor>
  void inEach(const Visitor& visit) {
    for (std::vector<Record>& block : blocks_) std::ranges::for_each(block, visit);
    std::ranges::for_each(last_, visit);
  }

  void insert(size_t rank, const Record& record);
  void append(const Record& record) { insert(size(), record); }
  void replace(size_t rank, const Record& record);
  void erase(size_t rank);

 private:
  size_t startOf(size_t block) const { return block == 0 ? 0 : ends_[block - 1]; }
  size_t startOfLast() const { return startOf(blocks_.size()); }
  size_t blockOf(size_t rank) const {
    return std::ranges::upper_bound(ends_, rank) - ends_.begin();
  }
  std::vector<Record>& recordsOf(size_t block) {
    return block == blocks_.size() ? last_ : blocks_[block];
  }

  /// All but the last block, which alone can be empty. A fixture's file has no other.
  std::vector<std::vector<Record>> blocks_;
  std::vector<uint32_t> ends_;  ///< The rank behind each of `blocks_`.
  std::vector<Record> last_;
};

}  // namespace cobeq::machine
