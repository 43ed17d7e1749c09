// Round numbers and valid dates against a search of the whole range.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>

#include "cobeq/solver/plain_values.hpp"
#include "formula.hpp"

namespace cobeq::solver {
namespace {

int trailingZeros(int64_t number) {
  return number != 0 && number % 10 == 0 ? 1 + trailingZeros(number / 10) : 0;
}

TEST(PlainValues, NoNumberOfTheRangeIsRounderOrAsRoundAndNearer) {
  Dice dice(1);
  for (int round = 0; round < 2000; ++round) {
    const int64_t width = dice.between(0, dice.oneIn(2) ? 12 : 400);
    const int64_t low = dice.oneIn(2) ? dice.between(0, 1200) : -width - dice.between(0, 1200);
    const int64_t high = low + width;
    const int64_t near = dice.between(low - 50, high + 50);
    const auto cost = [&](int64_t value) {
      return std::tuple(value == 0, -trailingZeros(value), std::abs(value - near));
    };
    auto best = cost(low);
    for (int64_t value = low; value <= high; ++value) best = std::min(best, cost(value));
    const int64_t found = roundest({low, high}, near).toInt64();
    ASSERT_TRUE(low <= found && found <= high && cost(found) == best)
        << found << " for " << low << " to " << high << " near " << near;
  }
  EXPECT_EQ(roundest({-28, 55}, 1).toInt64(), 10);
}

TEST(PlainValues, ADateIsFoundWheneverTheRangeHasOne) {
  Dice dice(2);
  constexpr std::array edges{16010101, 19000228, 20000228, 20230430, 20231231, 99991231};
  for (int round = 0; round < 1000; ++round) {
    const int64_t low = dice.among(edges) + dice.between(-80, 80);
    const int64_t high = low + dice.between(-1, 120);
    const int64_t near = dice.between(low - 20, high + 20);
    // Between two dates, the later is taken.
    int64_t expected = 0;
    for (int64_t date = low; date <= high && expected < near; ++date) {
      if (calendarDay(date) != 0) expected = date;
    }
    ASSERT_EQ(nearestDate({low, high}, near).value_or(0).toInt64(), expected)
        << low << " to " << high << " near " << near;
  }
}

TEST(PlainValues, AllLieInTheRange) {
  Dice dice(3);
  for (int round = 0; round < 1000; ++round) {
    const int64_t low = dice.between(-100000, 100000);
    const Range range{low, low + dice.between(0, dice.oneIn(2) ? 5 : 100000)};
    const auto values = plainValues({}, range, dice.between(-200000, 200000), true);
    ASSERT_FALSE(values.empty());
    for (const Integer& value : values) ASSERT_TRUE(range.contains(value)) << value.toString();
  }
  const Variable letter{.sort = Sort::Character, .high = 255, .alphabet = "ABC012"};
  EXPECT_TRUE(plainValues(letter, {'B', 255}, 'A', true).front() == 'B');
  EXPECT_TRUE(plainValues(letter, {0, '@'}, 'A', true).front() == '0');
  EXPECT_TRUE(plainValues({}, {4321, 99999}, 10, true).front() == 5000);
}

}  // namespace
}  // namespace cobeq::solver
