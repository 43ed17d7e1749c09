// Expected values are the Language Reference's examples, GnuCOBOL 3.1.2's answers, or were worked
// out to 40 digits with bc and Python's decimal module.
#include "cobeq/core/intrinsics.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <vector>

#include "cobeq/base/text.hpp"

namespace cobeq::core {
namespace {

const storage::Dialect ibm = storage::ibmDialect();
const storage::Dialect gnu = storage::gnuCobolDialect();

Decimal number(std::string_view text) { return Decimal::parse(text).value_or(Decimal{-1, 99}); }

/// A number; or after `'` text, after `x` bytes in hexadecimal, and after `n` UTF-16 likewise.
IntrinsicValue valueOf(std::string_view word, const storage::Dialect& dialect) {
  if (word[0] == '\'') return {.bytes = dialect.codePage.encode(word.substr(1)).value_or("?")};
  if (word[0] != 'x' && word[0] != 'n') return {.isNumber = true, .number = number(word)};
  return {.bytes = fromHex(word.substr(1)).value_or("?"), .national = word[0] == 'n'};
}

IntrinsicResult call(const std::vector<const char*>& words, const IntrinsicContext& context) {
  std::vector<IntrinsicValue> arguments;
  for (size_t index = 1; index < words.size(); ++index) {
    arguments.push_back(valueOf(words[index], *context.dialect));
  }
  const Intrinsic* intrinsic = findIntrinsic(words[0]);
  if (intrinsic == nullptr) return {{}, "unknown"};
  return applyIntrinsic(*intrinsic, arguments, context);
}

struct Case {
  std::vector<const char*> words;
  const char* expected;  ///< Null if an argument is outside the domain.
};

void check(const std::vector<Case>& cases, const IntrinsicContext& context) {
  for (const auto& [words, expected] : cases) {
    SCOPED_TRACE(std::string(words[0]) + " " + words.back());
    const IntrinsicResult result = call(words, context);
    EXPECT_EQ(result.outsideDomain.starts_with("an argument"), expected == nullptr);
    if (expected == nullptr) continue;
    const IntrinsicValue wanted = valueOf(expected, *context.dialect);
    EXPECT_EQ(result.value.isNumber, wanted.isNumber);
    EXPECT_EQ(result.value.national, wanted.national);
    EXPECT_EQ(result.value.bytes, wanted.bytes);
    // An expected value of 20 digits or more is a rounded one.
    const Decimal got = wanted.number.units.digitCount() >= 20
                            ? result.value.number.roundedTo(wanted.number.scale)
                            : result.value.number.trimmed();
    EXPECT_EQ(got.toString(), wanted.number.toString());
  }
}

void checkBoth(const std::vector<Case>& cases) {
  check(cases, {.dialect = &ibm, .currentYear = 2024});
  check(cases, {.dialect = &gnu, .currentYear = 2024});
}

TEST(Intrinsics, AreFoundByName) {
  EXPECT_NE(findIntrinsic("MOD"), nullptr);
  EXPECT_EQ(findIntrinsic("RANDOM"), nullptr);
  checkBoth({{{"MOD", "1"}, nullptr},
             {{"ABS", "1", "2"}, nullptr},
             {{"ABS", "'A"}, nullptr},
             {{"MOD", "1.5", "2"}, nullptr},
             {{"TRIM", "1"}, nullptr},
             {{"MAX", "1", "'A"}, nullptr}});
}

TEST(Intrinsics, DoArithmeticAndStatistics) {
  checkBoth({
      {{"ABS", "-1.50"}, "1.5"},
      {{"SIGN", "-0.1"}, "-1"},
      {{"INTEGER", "-1.5"}, "-2"},
      {{"INTEGER-PART", "-1.5"}, "-1"},
      {{"MOD", "-11", "5"}, "4"},
      {{"MOD", "11", "-5"}, "-4"},
      {{"MOD", "11", "0"}, nullptr},
      {{"REM", "-11.5", "5"}, "-1.5"},
      {{"FACTORIAL", "20"}, "2432902008176640000"},
      {{"FACTORIAL", "34"}, nullptr},
      {{"MAX", "1", "3.5", "-7"}, "3.5"},
      {{"MIN", "1", "3.5", "-7"}, "-7"},
      {{"ORD-MAX", "1", "3", "3"}, "2"},
      {{"ORD-MIN", "'B", "'A ", "'A"}, "2"},
      {{"RANGE", "1", "3.5", "-7"}, "10.5"},
      {{"SUM", "1", "3.5", "-7"}, "-2.5"},
      {{"MEAN", "1", "2", "2"}, "1.66666666666666666666666666666666666666"},
      {{"MEDIAN", "9", "1", "2", "5"}, "3.5"},
      {{"MEDIAN", "9", "1", "2"}, "2"},
      {{"MIDRANGE", "9", "2", "5"}, "5.5"},
      {{"VARIANCE", "2", "4", "4", "4", "5", "5", "7", "9"}, "4"},
      {{"STANDARD-DEVIATION", "2", "4", "4", "4", "5", "5", "7", "9"}, "2"},
      {{"ANNUITY", "0.01", "360"}, "0.01028612596925504426479618534057"},
      {{"ANNUITY", "0", "4"}, "0.25"},
      {{"ANNUITY", "0.1", "0"}, nullptr},
      {{"PRESENT-VALUE", "0.1", "110", "121"}, "200"},
      {{"PRESENT-VALUE", "-1", "110"}, nullptr},
  });
}

TEST(Intrinsics, GiveRealFunctionsToThirtyDigits) {
  checkBoth({
      {{"SQRT", "2"}, "1.41421356237309504880168872421"},
      {{"SQRT", "1.44"}, "1.2"},
      {{"SQRT", "0"}, "0"},
      {{"SQRT", "-1"}, nullptr},
      {{"LOG", "10"}, "2.30258509299404568401799145468"},
      {{"LOG", "1"}, "0"},
      {{"LOG", "0"}, nullptr},
      {{"LOG10", "2.5"}, "0.39794000867203760957252221055"},
      {{"LOG10", "1000"}, "3"},
      {{"EXP", "1"}, "2.71828182845904523536028747135"},
      {{"EXP", "1000"}, nullptr},
      {{"EXP10", "-2"}, "0.01"},
      {{"EXP10", "0.5"}, "3.16227766016837933199889354443"},
      // Beside pi, and far from zero, the digits of the argument cancel.
      {{"SIN", "3.141592653589793238462643383279"},
       "0.00000000000000000000000000000050288419716939937510582097"},
      {{"SIN", "100000000000000000000000000000"}, "0.99995928459840576572350091280"},
      {{"SIN", "1"}, "0.84147098480789650665250232163"},
      {{"COS", "-1"}, "0.54030230586813971740093660744"},
      {{"COS", "0"}, "1"},
      {{"TAN", "100"}, "-0.58721391515692907667780963564"},
      {{"ATAN", "2"}, "1.10714871779409050301706546018"},
      {{"ASIN", "0.5"}, "0.52359877559829887307710723055"},
      {{"ASIN", "-1"}, "-1.57079632679489661923132169164"},
      {{"ASIN", "1.1"}, nullptr},
      {{"ACOS", "-0.5"}, "2.09439510239319549230842892219"},
      {{"ACOS", "1"}, "0"},
      {{"PI"}, "3.14159265358979323846264338328"},
      {{"E"}, "2.71828182845904523536028747135"},
  });
  EXPECT_TRUE(call({"SQRT", "2"}, {&gnu}).value.inexact);
  EXPECT_FALSE(call({"SQRT", "4"}, {&gnu}).value.inexact);
  EXPECT_TRUE(call({"NUMVAL", "'0.1"}, {&ibm}).value.inexact);
}

TEST(RealPower, IsGoodToThirtyDigits) {
  const std::array<const char*, 3> cases[] = {
      {"1.0525", "0.6848", "1.03566117858344177300300814992"},
      {"123456.789", "2.5", "5355344863124.79983432600457931"},
      {"0.00012", "-0.3155", "17.2591068273399163845648740544"},
  };
  for (const auto& [base, exponent, expected] : cases) {
    const Decimal power = realPower(number(base), number(exponent)).value_or(Decimal{});
    EXPECT_EQ(power.roundedTo(number(expected).scale).toString(), expected);
  }
  EXPECT_EQ(realPower(number("1.0000"), number("0.6848")), number("1"));
  EXPECT_EQ(realPower(number("6.25"), number("1.5")), number("15.625"));
  EXPECT_EQ(realPower(number("-2"), number("3.0")), number("-8"));
  EXPECT_EQ(realPower(number("0"), number("0.5")), number("0"));
  EXPECT_EQ(realPower(number("0"), number("-0.5")), std::nullopt);
  EXPECT_EQ(realPower(number("-2"), number("0.5")), std::nullopt);
  EXPECT_EQ(realPower(number("10"), number("400.5")), std::nullopt);
}

TEST(Intrinsics, KnowTheCalendar) {
  checkBoth({
      {{"INTEGER-OF-DATE", "19950215"}, "143951"},
      {{"INTEGER-OF-DATE", "0"}, nullptr},
      {{"INTEGER-OF-DAY", "1995046"}, "143951"},
      {{"INTEGER-OF-DAY", "1995366"}, nullptr},
      {{"DATE-OF-INTEGER", "3067671"}, "99991231"},
      {{"DATE-OF-INTEGER", "0"}, nullptr},
      {{"DAY-OF-INTEGER", "143951"}, "1995046"},
      {{"TEST-DATE-YYYYMMDD", "20240229"}, "0"},
      {{"TEST-DATE-YYYYMMDD", "16000101"}, "1"},
      {{"TEST-DATE-YYYYMMDD", "20241301"}, "2"},
      {{"TEST-DATE-YYYYMMDD", "19000229"}, "3"},
      {{"TEST-DAY-YYYYDDD", "2023366"}, "2"},
      {{"YEAR-TO-YYYY", "74"}, "2074"},
      {{"YEAR-TO-YYYY", "75"}, "1975"},
      {{"YEAR-TO-YYYY", "100"}, nullptr},
      {{"DATE-TO-YYYYMMDD", "851003", "120", "2002"}, "20851003"},
      {{"DAY-TO-YYYYDDD", "10004", "-20", "2002"}, "1910004"},
      {{"COMBINED-DATETIME", "143951", "18867.8"}, "143951.188678"},
      {{"FORMATTED-DATE", "'YYYYMMDD", "143951"}, "'19950215"},
      {{"FORMATTED-DATE", "'YYYY-Www-D", "143906"}, "'1994-W52-7"},
      {{"FORMATTED-DATE", "'hhmmss", "1"}, nullptr},
      {{"FORMATTED-TIME", "'hh:mm:ss.ss+hh:mm", "18867.812", "-300"}, "'05:14:27.81-05:00"},
      {{"FORMATTED-DATETIME", "'YYYYDDDThhmmssZ", "143951", "60", "2"}, "'1995045T235900Z"},
      {{"INTEGER-OF-FORMATTED-DATE", "'YYYY-MM-DD", "'1995-02-15"}, "143951"},
      {{"INTEGER-OF-FORMATTED-DATE", "'YYYYWwwD", "'1994W527"}, "143906"},
      {{"SECONDS-FROM-FORMATTED-TIME", "'hh:mm:ss.ss", "'05:14:27.81"}, "18867.81"},
      {{"TEST-FORMATTED-DATETIME", "'YYYYMMDD", "'20051314"}, "6"},
      {{"TEST-FORMATTED-DATETIME", "'YYYYMMDD", "'15990316"}, "2"},
      {{"TEST-FORMATTED-DATETIME", "'YYYYMMDD", "'19959215"}, "5"},
  });
}

TEST(Intrinsics, ReadNumbersFromText) {
  checkBoth({
      {{"NUMVAL", "' - 12.50 "}, "-12.5"},
      {{"NUMVAL", "'.5 CR"}, "-0.5"},
      {{"NUMVAL", "'1,000"}, nullptr},
      {{"NUMVAL-C", "'- $1,234.5"}, "-1234.5"},
      {{"NUMVAL-F", "'1.5E+3"}, "1500"},
      {{"NUMVAL-F", "'-15 E -3 "}, "-0.015"},
      {{"TEST-NUMVAL", "'12+"}, "0"},
      {{"TEST-NUMVAL", "'0 1"}, "3"},
      {{"TEST-NUMVAL", "'   "}, "4"},
      {{"TEST-NUMVAL", "'+1-"}, "3"},
      {{"TEST-NUMVAL", "'1CX"}, "3"},
      {{"TEST-NUMVAL-C", "'$1.2,3"}, "5"},
      {{"TEST-NUMVAL-F", "'1E+"}, "4"},
  });
  check({{{"NUMVAL-C", "'EUR 1.234,5 db", "'EUR"}, "-1234.5"}}, {&ibm, nullptr, true});
  check({{{"TEST-NUMVAL", "'1+2"}, "3"}, {{"TEST-NUMVAL", "'1234567890123456789"}, "19"}}, {&ibm});
  check({{{"TEST-NUMVAL", "'1+2"}, "0"}, {{"TEST-NUMVAL", "'1cr"}, "2"}}, {&gnu});
}

TEST(Intrinsics, WorkOnCharacters) {
  checkBoth({
      {{"UPPER-CASE", "'az{é1"}, "'AZ{é1"},
      {{"LOWER-CASE", "n0041005B"}, "n0061005B"},
      {{"REVERSE", "'AB "}, "' BA"},
      {{"REVERSE", "n0041D83DDE00"}, "nD83DDE000041"},
      {{"TRIM", "' A B "}, "'A B"},
      {{"TRIM", "'  "}, "'"},
      {{"TRIM-LEADING", "' A "}, "'A "},
      {{"TRIM-TRAILING", "n002000410020"}, "n00200041"},
      {{"HEX-OF", "x12AB"}, "'12AB"},
      {{"HEX-TO-CHAR", "'12aB"}, "x12AB"},
      {{"HEX-TO-CHAR", "'1G"}, nullptr},
      {{"BIT-OF", "xC1"}, "'11000001"},
      {{"BIT-TO-CHAR", "'11000001"}, "xC1"},
      {{"CHAR", "257"}, nullptr},
      {{"NATIONAL-OF", "'Aé"}, "n004100E9"},
      {{"DISPLAY-OF", "n004100E9"}, "'Aé"},
      {{"DISPLAY-OF", "n004100E9", "1208"}, "x41C3A9"},
      {{"ULENGTH", "x4BC3A4666572"}, "5"},
      {{"UPOS", "x4BC3A4666572", "3"}, "4"},
      {{"UWIDTH", "x4BC3A4666572", "2"}, "2"},
      {{"USUBSTR", "x4BC3A4666572", "2", "2"}, "xC3A466"},
      {{"USUPPLEMENTARY", "n0041D83DDE00"}, "2"},
      {{"UVALID", "x4BC366"}, "2"},
  });
  check({{{"ORD", "'A"}, "194"}, {{"CHAR", "241"}, "'0"}, {{"MAX", "'A", "'1"}, "'1"}}, {&ibm});
  check({{{"ORD", "'A"}, "66"}, {{"CHAR", "49"}, "'0"}, {{"MAX", "'A", "'1"}, "'A"}}, {&gnu});
  std::array<uint8_t, 256> backward{};
  std::iota(backward.rbegin(), backward.rend(), 0);
  check({{{"ORD", "xFF"}, "1"}, {{"CHAR", "2"}, "xFE"}}, {&ibm, &backward});
  check({{{"ORD", "xFF"}, "256"}, {{"MAX", "'A", "'1"}, "'1"}}, {&gnu, &backward});
}

}  // namespace
}  // namespace cobeq::core
