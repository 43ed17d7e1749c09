#include "files/record_list.hpp"

namespace cobeq::machine {
namespace {

/// A block is halved when it has twice as many.
constexpr size_t recordsOfBlock = 256;

}  // namespace

RecordList::RecordList(std::vector<Record> records) {
  if (records.size() < 2 * recordsOfBlock) {
    last_ = std::move(records);
    return;
  }
  for (const Record& record : records) append(record);
}

void RecordList::insert(size_t rank, const Record& record) {
  const size_t block = blockOf(rank);
  const size_t start = startOf(block);
  std::vector<Record>& records = recordsOf(block);
  records.insert(records.begin() + (rank - start), record);
  for (uint32_t& end : std::span(ends_).subspan(block)) ++end;
  if (records.size() < 2 * recordsOfBlock) return;
  std::vector<Record> front(records.begin(), records.begin() + recordsOfBlock);
  records.erase(records.begin(), records.begin() + recordsOfBlock);
  blocks_.insert(blocks_.begin() + block, std::move(front));
  ends_.insert(ends_.begin() + block, start + recordsOfBlock);
}

void RecordList::replace(size_t rank, const Record& record) {
  const size_t block = blockOf(rank);
  recordsOf(block)[rank - startOf(block)] = record;
}

void RecordList::erase(size_t rank) {
  const size_t block = blockOf(rank);
  std::vector<Record>& records = recordsOf(block);
  records.erase(records.begin() + (rank - startOf(block)));
  for (uint32_t& end : std::span(ends_).subspan(block)) --end;
  if (block == blocks_.size() || !records.empty()) return;
  blocks_.erase(blocks_.begin() + block);
  ends_.erase(ends_.begin() + block);
}

}  // namespace cobeq::machine
