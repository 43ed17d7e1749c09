#include "fuzz/literals.hpp"

#include <gmock/gmock.h>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"

namespace cobeq::search {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::IsSupersetOf;

std::vector<std::string> numbersAmong(const std::vector<Literal>& literals) {
  std::vector<std::string> numbers;
  for (const Literal& one : literals) {
    if (one.number) numbers.push_back(one.number->toString());
  }
  return numbers;
}

std::vector<std::string> numbersIn(std::string_view text) { return numbersAmong(literalsIn(text)); }

std::vector<int64_t> datesIn(std::string_view text) {
  std::vector<int64_t> dates;
  for (const Literal& one : literalsIn(text)) {
    if (one.day) dates.push_back(dateOfDayNumber(*one.day));
  }
  return dates;
}

std::vector<std::string> wordsIn(std::string_view text) {
  std::vector<std::string> words;
  for (const Literal& one : literalsIn(text)) {
    if (!one.number && !one.day) words.push_back(one.text);
  }
  return words;
}

TEST(Literals, NumbersAsLanguagesWriteThem) {
  EXPECT_THAT(numbersIn("if 7410 <= miles <= 7_430:"), ElementsAre("7410", "7430"));
  EXPECT_THAT(numbersIn("new BigDecimal(\"0.0145\"), 23456L"), ElementsAre("0.0145", "23456"));
  EXPECT_THAT(numbersIn("const auto cap = 1'000'000;"), ElementsAre("1000000"));
  EXPECT_THAT(numbersIn("decimal floor = 85.25m;"), ElementsAre("85.25"));
  EXPECT_THAT(numbersIn("let rate = .075;"), ElementsAre("0.075"));
  EXPECT_THAT(numbersIn("MOVE 12.50 TO FEE."), ElementsAre("12.50"));
}

TEST(Literals, AMinusIsASignUnlessItFollowsAnOperand) {
  EXPECT_THAT(numbersIn("x = -40"), ElementsAre("-40"));
  EXPECT_THAT(numbersIn("x = y-40"), ElementsAre("40"));
}

TEST(Literals, ACommaMayPartNumbersOrGroupDigits) {
  EXPECT_THAT(numbersIn("25,500"), IsSupersetOf({"25", "500", "25500"}));
  EXPECT_THAT(numbersIn("25,50"), ElementsAre("25", "50"));
}

TEST(Literals, TheDigitsOfANameAreNoNumber) {
  EXPECT_THAT(numbersIn("int64_t sha256 = utf8;"), IsEmpty());
}

TEST(Literals, DatesAsLanguagesAndCountriesWriteThem) {
  for (const char* text :
       {"date(2020, 3, 20)", "LocalDate.of(2020, Month.MARCH, 20)", "DATE '2020-03-20'",
        "time.Date(2020, time.March, 20, 0, 0, 0, 0, time.UTC)", "#03/20/2020#", "20.03.2020",
        "20-Mar-2020", "March 20, 2020", "IF FROM-DATE > 20200320", "\"2020-03-20T08:00:00Z\""})
    EXPECT_THAT(datesIn(text), Contains(20200320)) << text;
}

TEST(Literals, AnAmbiguousDateIsReadBothWays) {
  EXPECT_THAT(datesIn("03/04/2021"), testing::UnorderedElementsAre(20210304, 20210403));
}

TEST(Literals, OnlyADayOfTheCalendarIsADate) {
  EXPECT_THAT(datesIn("2020-02-29"), ElementsAre(20200229));
  EXPECT_THAT(datesIn("2021-02-29"), IsEmpty());
  EXPECT_THAT(datesIn("20201301 or 12345678"), IsEmpty());
}

TEST(Literals, WordsAreQuotedOrInCapitals) {
  EXPECT_THAT(wordsIn("if (state == \"WV\" && plan == 'e')"), ElementsAre("WV", "e"));
  EXPECT_THAT(wordsIn("case GOLD -> \"New York\";"), ElementsAre("GOLD", "New York"));
  EXPECT_THAT(wordsIn("KY,0651A,other"), ElementsAre("KY", "0651A"));
}

TEST(Literals, ACodeKeepsItsZeros) {
  EXPECT_THAT(literalsIn("\"0651\""), ElementsAre(testing::Field(&Literal::text, "0651")));
}

TEST(Literals, KnowTheirLines) {
  const auto onLine = [](uint32_t line) { return testing::Field(&Literal::line, line); };
  EXPECT_THAT(literalsIn("a = 1; b = 2\r\nc = 3", 7), ElementsAre(onLine(7), onLine(7), onLine(8)));
}

TEST(Literals, AFolderGivesThoseOfItsOwnText) {
  const ScratchFolder folder;
  const std::string binary("44\0", 3);
  writeFile(folder.path() / "a.py", "11");
  writeFile(folder.path() / "data/b.csv", "22");
  writeFile(folder.path() / "node_modules/c.js", "33");
  writeFile(folder.path() / "d.class", binary);
  writeFile(folder.path() / ".env", "55");
  EXPECT_THAT(numbersAmong(readLiterals(std::vector{folder.path()})), ElementsAre("11", "22"));
  EXPECT_THROW(readLiterals(std::vector{folder.path() / "d.class"}), InputError);
  EXPECT_THROW(readLiterals(std::vector{folder.path() / "missing"}), InputError);
}

}  // namespace
}  // namespace cobeq::search
