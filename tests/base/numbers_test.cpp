#include <gtest/gtest.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <chrono>
#include <random>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/decimal.hpp"

namespace cobeq {
namespace {

using Exact = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>,
                                            boost::multiprecision::et_off>;

/// Mostly near the powers of two at which an Integer changes its form.
Exact draw(std::mt19937_64& random) {
  constexpr std::array edges{0, 1, 31, 32, 62, 63, 64, 125, 126, 127, 128, 200};
  Exact value = Exact(1) << edges.at(random() % edges.size());
  if (random() % 3 == 0) value = (value * random()) >> 64;
  value += static_cast<int>(random() % 5) - 2;
  return random() % 2 == 0 ? value : -value;
}

Integer integerOf(const Exact& value) { return Integer::parse(value.str()).value_or(0); }
Decimal decimalOf(std::string_view text) { return Decimal::parse(text).value_or(Decimal{-999}); }

void expectSame(const Integer& actual, const Exact& expected) {
  EXPECT_EQ(actual.toString(), expected.str());
  EXPECT_TRUE(actual == integerOf(expected));
  EXPECT_EQ(actual.hash(), integerOf(expected).hash());
  EXPECT_EQ(actual.sign(), expected.sign());
  EXPECT_EQ(actual.fitsInt64(), expected >= INT64_MIN && expected <= INT64_MAX);
  EXPECT_EQ(static_cast<size_t>(actual.digitCount()),
            expected == 0 ? 0 : abs(expected).str().size());
}

TEST(Integer, AgreesWithBoostAtTheEdgesOfItsForms) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 2000 && !HasFailure(); ++round) {
    const Exact a = draw(random);
    const Exact b = draw(random);
    SCOPED_TRACE(a.str() + " and " + b.str());
    const Integer x = integerOf(a);
    const Integer y = integerOf(b);
    expectSame(x + y, a + b);
    expectSame(x - y, a - b);
    expectSame(x * y, a * b);
    expectSame(x.abs(), abs(a));
    expectSame(x.power(3), a * a * a);
    EXPECT_EQ(x < y, a < b);
    EXPECT_EQ(x == y, a == b);
    if (b == 0) continue;
    expectSame(x / y, a / b);
    expectSame(x % y, a % b);
    const Exact modulo = (a % b + b) % b;
    expectSame(floorModulo(x, y), modulo);
    expectSame(floorDivide(x, y), (a - modulo) / b);
  }
}

TEST(Integer, ReadsOnlyDecimalDigits) {
  EXPECT_TRUE(Integer::parse("+010") == Integer(10));
  EXPECT_TRUE(Integer::parse("01" + std::string(50, '0')) == Integer::powerOfTen(50));
  for (const char* text : {"", "-", "1 ", "0x10", "1.0", "--1"}) {
    EXPECT_FALSE(Integer::parse(text)) << text;
  }
}

TEST(Decimal, KeepsItsDecimalsAsWritten) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"12.00", "12.00"}, {"+.50", "0.50"},   {"12.", "12"},   {"-0.00", "0.00"},
      {"1.2e1", "12"},    {"12E-3", "0.012"}, {"5e+2", "500"}, {"-.007", "-0.007"}};
  for (const auto& [text, written] : cases) EXPECT_EQ(decimalOf(text).toString(), written);
  for (const char* text : {"", ".", "e5", "1e", "1.2.3", ".-5", "1,5", "1e999", "NaN"}) {
    EXPECT_FALSE(Decimal::parse(text)) << text;
  }
}

TEST(Decimal, CutsTowardZeroAndRoundsAHalfAwayFromIt) {
  struct Case {
    const char* value;
    int scale;
    const char* cut;
    const char* rounded;
  };
  for (const Case& one : {Case{"2.345", 2, "2.34", "2.35"}, Case{"-2.345", 2, "-2.34", "-2.35"},
                          Case{"2.3449", 2, "2.34", "2.34"}, Case{"-0.004", 2, "0.00", "0.00"},
                          Case{"9.995", 2, "9.99", "10.00"}, Case{"1250", -2, "1200", "1300"},
                          Case{"1.5", 3, "1.500", "1.500"}}) {
    EXPECT_EQ(decimalOf(one.value).cutTo(one.scale).toString(), one.cut);
    EXPECT_EQ(decimalOf(one.value).roundedTo(one.scale).toString(), one.rounded);
  }
}

TEST(Decimal, ComputesExactlyAndComparesByValue) {
  EXPECT_EQ((decimalOf("0.1") + decimalOf("0.20")).toString(), "0.30");
  EXPECT_EQ((decimalOf("1") - decimalOf("1.001")).toString(), "-0.001");
  EXPECT_EQ((decimalOf("1.5") * decimalOf("-0.02")).toString(), "-0.030");
  EXPECT_EQ(decimalOf("100.500").trimmed().toString(), "100.5");
  EXPECT_TRUE(decimalOf("12") == decimalOf("12.00"));
  EXPECT_TRUE(decimalOf("11.999999") < decimalOf("12"));
}

TEST(Calendar, AgreesWithTheStandardLibrary) {
  using namespace std::chrono;
  const sys_days dayZero = year(1600) / December / 31;
  for (int64_t number = 1; number <= lastDayNumber; number += 17) {
    const year_month_day civil(dayZero + days(number));
    const int64_t date = static_cast<int>(civil.year()) * 10000 +
                         static_cast<unsigned>(civil.month()) * 100 +
                         static_cast<unsigned>(civil.day());
    ASSERT_EQ(dateOfDayNumber(number), date);
    ASSERT_EQ(dayNumberOfDate(date), number);
  }
  EXPECT_EQ(dateOfDayNumber(lastDayNumber), 99991231);
}

TEST(Calendar, RefusesWhatIsNoDate) {
  for (const int64_t date :
       {0, -20240101, 16001231, 19000229, 20230229, 20241301, 20240431, 20240100, 100000101}) {
    EXPECT_FALSE(dayNumberOfDate(date)) << date;
  }
  EXPECT_TRUE(dayNumberOfDate(20000229));
}

}  // namespace
}  // namespace cobeq
