// How to end a dialogue: a program that asks again and again until some reply lets it go.
#pragma once

#include <vector>

#include "input/tape.hpp"

namespace cobeq::search {

/// A row that a run took, and when.
struct Ask {
  StreamId stream;
  uint32_t row = 0;
  uint32_t step = 0;
};

/// For each request that has kept a run from ending, the replies that have led from it to an end.
class Tails {
 public:
  struct Tail {
    std::vector<Setting> reply;
    uint64_t cost = 0;  ///< Of the way from there to the end.
  };

  explicit Tails(size_t streams) : streams_(streams) {}

  bool isDialogue() const { return isDialogue_; }
  bool isEndless(StreamId stream) const { return streams_[stream].isEndless; }
  /// The shortest first.
  std::span<const Tail> of(StreamId stream) const { return streams_[stream].tails; }
  /// Grows whenever a run that did not end may now do so.
  uint32_t version() const { return version_; }

  void markEndless(StreamId stream);
  /// From a run that has ended after so many steps.
  void learn(const Store<StreamId, Stream>& streams, const Input& input, std::span<const Ask> asks,
             uint64_t steps, bool hasAbended);

  /// Makes sure that no tail takes the place of a reply that the run had by that step.
  void keepUntil(const Store<StreamId, Stream>& streams, std::span<const Ask> asks, uint32_t step,
                 Input& input) const;

 private:
  struct Known {
    bool isEndless = false;
    std::vector<Tail> tails;
  };

  Store<StreamId, Known> streams_;
  bool isDialogue_ = false;
  uint32_t version_ = 0;
};

/// The records and replies that one run took before its last, and then all of another input's. Each
/// file starts with so many of the second's records, which may be a header, in place of the
/// first's.
Input joined(const Store<StreamId, Stream>& streams, const Input& first, std::span<const Ask> asks,
             Input second, uint32_t headers);
/// Drops the records and replies that the run took after that step.
void cutAfter(const Store<StreamId, Stream>& streams, std::span<const Ask> asks, uint32_t step,
              Input& input);

}  // namespace cobeq::search
