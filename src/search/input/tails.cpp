#include "input/tails.hpp"

#include <algorithm>

namespace cobeq::search {
namespace {

Store<StreamId, uint32_t> rowsTakenBy(size_t streams, std::span<const Ask> asks, uint32_t step) {
  Store<StreamId, uint32_t> rows(streams);
  for (const Ask& ask : asks) {
    if (ask.step <= step) rows[ask.stream] = std::max(rows[ask.stream], ask.row + 1);
  }
  return rows;
}

}  // namespace

void Tails::markEndless(StreamId stream) {
  isDialogue_ = true;
  if (!std::exchange(streams_[stream].isEndless, true)) ++version_;
}

void Tails::learn(const Store<StreamId, Stream>& streams, const Input& input,
                  std::span<const Ask> asks, uint64_t steps, bool hasAbended) {
  // One request can serve several prompts, each with its own way out.
  constexpr size_t mostTails = 3;
  constexpr uint64_t costOfAbend = 1'000'000;
  const Store<StreamId, uint32_t> rows = rowsTakenBy(streams.size(), asks, UINT32_MAX);
  for (const Ask& ask : asks) {
    const Stream& stream = streams[ask.stream];
    if (stream.kind != StreamKind::Replies || ask.row + 1 != rows[ask.stream]) continue;
    const std::span<const Setting> reply = input.rowOf(stream, ask.row);
    Tail tail{{reply.begin(), reply.end()}, steps - ask.step + (hasAbended ? costOfAbend : 0)};
    for (Setting& setting : tail.reply) setting.key.row = 0;
    std::vector<Tail>& tails = streams_[ask.stream].tails;
    if (std::ranges::count(tails, tail.reply, &Tail::reply) > 0) continue;
    if (tails.size() < mostTails && isEndless(ask.stream)) ++version_;
    const auto place = std::ranges::upper_bound(tails, tail.cost, {}, &Tail::cost);
    tails.insert(place, std::move(tail));
    tails.resize(std::min(tails.size(), mostTails));
  }
}

void Tails::keepUntil(const Store<StreamId, Stream>& streams, std::span<const Ask> asks,
                      uint32_t step, Input& input) const {
  if (!isDialogue_) return;
  for (const Ask& ask : asks) {
    const Stream& stream = streams[ask.stream];
    if (ask.step <= step && isEndless(ask.stream) && input.countOf(stream) <= ask.row)
      input.set(stream.count, ask.row + 1);
  }
}

Input joined(const Store<StreamId, Stream>& streams, const Input& first, std::span<const Ask> asks,
             Input second, uint32_t headers) {
  for (const Ask& ask : asks) {
    const Stream& stream = streams[ask.stream];
    const bool isEnd = stream.kind == StreamKind::Replies ? &ask == &asks.back()
                                                          : ask.row >= first.countOf(stream);
    if (isEnd || (stream.kind == StreamKind::Records && ask.row < headers)) continue;
    const bool isNewCount = stream.kind == StreamKind::Replies && first.find(stream.count) &&
                            !second.find(stream.count);
    if (isNewCount) second.set(stream.count, second.rowsSetIn(stream));
    second.insertRows(stream, ask.row, 1, first.rowOf(stream, ask.row));
  }
  return second;
}

void cutAfter(const Store<StreamId, Stream>& streams, std::span<const Ask> asks, uint32_t step,
              Input& input) {
  const Store<StreamId, uint32_t> before = rowsTakenBy(streams.size(), asks, step);
  const Store<StreamId, uint32_t> all = rowsTakenBy(streams.size(), asks, UINT32_MAX);
  for (const StreamId id : streams.ids()) {
    const Stream& stream = streams[id];
    if (before[id] == all[id]) continue;
    input.clearFrom(stream, before[id]);
    if (stream.kind != StreamKind::Offers && input.countOf(stream) > before[id])
      input.set(stream.count, before[id]);
  }
}

}  // namespace cobeq::search
