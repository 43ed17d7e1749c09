#include "input/tape.hpp"

#include <gtest/gtest.h>

#include "input/tails.hpp"

namespace cobeq::search {
namespace {

using Values = std::vector<int64_t>;

/// Variable 0 is the interface's. Each stream has its count, and then one variable in each row.
constexpr Stream file{StreamKind::Records, 2, 3, {0, 1}, 2, 5000};
constexpr Stream prompt{StreamKind::Replies, 4, 5, {0, 3}, 0, 5000, true};
constexpr StreamId fileId(0);
constexpr StreamId promptId(1);
constexpr int64_t plain = -1;

Store<StreamId, Stream> streams() {
  Store<StreamId, Stream> all;
  all.add(file);
  all.add(prompt);
  return all;
}

Input tapeOf(const Stream& stream, const Values& rows) {
  Input input;
  input.set(stream.count, std::ssize(rows));
  for (uint32_t row = 0; row < rows.size(); ++row) {
    if (rows[row] != plain) input.set({row, stream.first}, rows[row]);
  }
  return input;
}

Values rowsOf(const Input& input, const Stream& stream) {
  Values rows;
  for (uint32_t row = 0; row < input.countOf(stream); ++row)
    rows.push_back(input.find({row, stream.first}).value_or(plain));
  return rows;
}

TEST(Tape, HoldsOnlyWhatIsNotPlain) {
  Input input;
  EXPECT_EQ(input.countOf(file), 2U);
  input.set({4000, file.first}, 7);
  input.set({4000, file.first}, 8);
  EXPECT_EQ(input.settings().size(), 1U);
  EXPECT_EQ(input.rowsSetIn(file), 4001U);
  input.replace({4000, file.first}, 1);
  EXPECT_EQ(input, Input());
}

TEST(Tape, IsTheSameWhateverTheOrderOfItsChanges) {
  Input one;
  Input other;
  for (const uint32_t row : {0, 1, 2}) one.set({row, file.first}, row);
  for (const uint32_t row : {2, 0, 1}) other.set({row, file.first}, row);
  EXPECT_EQ(one, other);
  EXPECT_EQ(one.hash(), other.hash());
  other.set({1, file.first}, 9);
  EXPECT_NE(one.hash(), other.hash());
}

TEST(Tape, InsertsAndErasesRowsOfOneStreamAlone) {
  Input input = tapeOf(file, {10, plain, 30});
  input.set({0, 0}, 5);
  input.set({1, prompt.first}, 6);
  const Input before = input;
  input.insertRows(file, 1, 2, input.rowOf(file, 2));
  EXPECT_EQ(rowsOf(input, file), (Values{10, 30, 30, plain, 30}));
  EXPECT_EQ(input.find({1, prompt.first}), 6);
  input.eraseRow(file, 1);
  input.eraseRow(file, 1);
  EXPECT_EQ(input, before);
}

TEST(Tape, GrowsNoFurtherThanItsStreamsLimit) {
  Input input = tapeOf(file, {10});
  input.insertRows(file, 1, 9000, {});
  EXPECT_EQ(input.countOf(file), 5000U);
}

TEST(Tape, IsCutBehindAStep) {
  Input input = tapeOf(prompt, {1, 2, 3});
  const std::vector<Ask> asks{{promptId, 0, 10}, {promptId, 1, 20}, {promptId, 2, 30}};
  cutAfter(streams(), asks, 25, input);
  EXPECT_EQ(input, tapeOf(prompt, {1, 2}));
}

TEST(Tape, JoinsDialoguesWithoutTheFirstOnesWayOut) {
  const std::vector<Ask> asks{{promptId, 0, 10}, {promptId, 1, 20}};
  EXPECT_EQ(
      rowsOf(joined(streams(), tapeOf(prompt, {1, 9}), asks, tapeOf(prompt, {2, 9}), 0), prompt),
      (Values{1, 2, 9}));
}

TEST(Tape, JoinsFilesBehindOneHeader) {
  const std::vector<Ask> asks{{fileId, 0, 10}, {fileId, 1, 20}};
  EXPECT_EQ(
      rowsOf(joined(streams(), tapeOf(file, {100, 1}), asks, tapeOf(file, {200, 2}), 1), file),
      (Values{200, 1, 2}));
}

TEST(Tails, KeepTheShortestOrderlyWayOutFirst) {
  Tails tails(2);
  tails.markEndless(promptId);
  const uint32_t version = tails.version();
  const std::vector<Ask> asks{{promptId, 0, 10}};
  tails.learn(streams(), tapeOf(prompt, {7}), asks, 11, true);
  tails.learn(streams(), tapeOf(prompt, {8}), asks, 500, false);
  tails.learn(streams(), tapeOf(prompt, {9}), asks, 20, false);
  Values replies;
  for (const Tails::Tail& tail : tails.of(promptId)) replies.push_back(tail.reply.front().value);
  EXPECT_EQ(replies, (Values{9, 8, 7}));
  EXPECT_GT(tails.version(), version);
}

}  // namespace
}  // namespace cobeq::search
