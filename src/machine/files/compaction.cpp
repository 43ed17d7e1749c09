// Reclaims the spare storage that no file refers to: marks what is live, and slides it together.
#include <bit>

#include "files/files.hpp"
#include "files/job.hpp"

namespace cobeq::machine {
namespace {

constexpr uint32_t wordBits = 64;

/// A bit for each byte of spare storage.
class LiveBytes {
 public:
  explicit LiveBytes(Memory& memory)
      : memory_(memory), base_(memory.size()), words_(memory.spareSize() / wordBits + 1) {}

  void mark(uint32_t address, uint32_t size) {
    if (address < base_) return;
    for (uint32_t at = address - base_, end = at + size; at < end;) {
      const uint32_t count = std::min(wordBits - at % wordBits, end - at);
      words_[at / wordBits] |= UINT64_MAX >> (wordBits - count) << at % wordBits;
      at += count;
    }
  }

  void slide() {
    uint32_t live = 0;
    for (size_t index = 0; index < words_.size(); ++index) {
      before_.push_back(live);
      for (uint64_t word = words_[index]; word != 0;) {
        const uint32_t first = std::countr_zero(word);
        const uint32_t count = std::countr_one(word >> first);
        const uint32_t from = index * wordBits + first;
        if (from != live) memory_.copy(base_ + live, base_ + from, count);
        live += count;
        word &= ~(UINT64_MAX >> (wordBits - count) << first);
      }
    }
    memory_.shrink(live);
  }

  /// After `slide`.
  void forward(uint32_t& address) const {
    if (address < base_) return;
    const uint32_t at = address - base_;
    const uint64_t earlier = words_[at / wordBits] & ((uint64_t{1} << at % wordBits) - 1);
    address = base_ + before_[at / wordBits] + std::popcount(earlier);
  }

 private:
  Memory& memory_;
  uint32_t base_;
  std::vector<uint64_t> words_;
  std::vector<uint32_t> before_;  ///< For each word, the live bytes of those before it.
};

template <class Visitor>
void inEachRecord(FileState& state, const Visitor& visit) {
  for (RecordList& index : state.contents.indexes) index.inEach(visit);
  std::ranges::for_each(state.sortRecords, visit);
  visit(state.at);
  if (state.lastWritten) visit(*state.lastWritten);
}

}  // namespace

void compactSpare(Run& run) {
  LiveBytes live(run.memory);
  for (const program::FileId id : run.seam.files.ids()) {
    const program::File& file = run.program.files[id];
    inEachRecord(run.seam.files[id], [&](const Record& record) {
      live.mark(record.extent.address,
                record.origin ? record.extent.size : storedSize(run, file, record.extent.size));
      live.mark(record.numberAt, recordNumberSize);
    });
  }
  live.slide();
  for (FileState& state : run.seam.files) {
    inEachRecord(state, [&](Record& record) {
      live.forward(record.extent.address);
      live.forward(record.numberAt);
    });
  }
}

}  // namespace cobeq::machine
