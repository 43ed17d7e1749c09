#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/configuration.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::formats {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

/// A PICTURE of 9s or Xs, and `i`, `o` or both.
FieldRecord mappableField(const std::string& key, const std::string& picture,
                          std::string_view sides) {
  return {key,
          key,
          picture,
          "DISPLAY",
          picture[0] == '9' ? FieldKind::Number : FieldKind::Text,
          0,
          static_cast<uint32_t>(picture.size()),
          sides.starts_with('i'),
          sides.ends_with('o')};
}

/// `lines` start at line 4.
Suite mappedBy(const std::string& lines) {
  Suite suite{.decision = "Loan"};
  for (const auto& [key, picture, sides] :
       std::vector<std::array<std::string, 3>>{{"Y(1)", "9999", "i"},
                                               {"MD(1)", "9999", "i"},
                                               {"Y(2)", "9999", "i"},
                                               {"MD(2)", "9999", "i"},
                                               {"DUE-Y", "99", "io"},
                                               {"DUE-MD", "9999", "i"},
                                               {"PLAN", "X", "i"},
                                               {"STATUS", "99", "o"},
                                               {"OPENED", "999999", "io"}})
    suite.fields.push_back(mappableField(key, picture, sides));
  for (const char* key : {"IN.YR", "IN.DAY", "OUT.YR", "OUT.DAY", "LOG.YR", "SQL INSERT T.FEE"})
    suite.recordFields.push_back(mappableField(key, "9999", "io"));
  recordNormalisations(
      parseConfiguration("[[decision]]\nname = 'Loan'\nsource = 'A.cbl'\n" + lines, "cobeq.toml")
          .decisions.at(0),
      suite);
  return suite;
}

const std::string mappingOf = "[[decision.normalise]]\nkind = ";
const std::string bornInRows =
    mappingOf + "'iso-date'\nkey = 'born'\nparts = { Y = 'YYYY', MD = 'MMDD' }\n";

TEST(Mappings, ADateInPartsHasAKeyAndAPathInEachRow) {
  const Suite suite = mappedBy(bornInRows + mappingOf + "'default'\nfields = 'born'\n" +
                               "[decision.request]\nborn = 'holders[].born'\n");
  EXPECT_THAT(suite.normalisations.at(1).key, ElementsAre("born(1)", "born(2)"));
  for (const size_t at : {1, 2})
    EXPECT_THAT(suite.normalisations.at(at).fields, ElementsAre("Y(1)", "MD(1)", "Y(2)", "MD(2)"));
  EXPECT_THAT(suite.paths.request,
              ElementsAre(Pair("born(1)", "holders[0].born"), Pair("born(2)", "holders[1].born")));
}

TEST(Mappings, ADateInPartsIsInEachRecordThatHasAllItsParts) {
  const Suite suite =
      mappedBy(mappingOf + "'iso-date'\nkey = 'on'\nparts = { YR = 'yy', DAY = 'DDD' }\n");
  const Normalisation& date = suite.normalisations.at(1);
  EXPECT_THAT(date.fields, ElementsAre("IN.YR", "IN.DAY", "OUT.YR", "OUT.DAY"));
  EXPECT_EQ(meaningOf(date),
            "the service has YY, DDD as one date, YYYY-MM-DD, under IN.on, OUT.on, with the years "
            "from 1950 to 2049");
}

TEST(Mappings, SeveralValuesOfAnInputMayShareANameAndTheReportSaysSo) {
  const auto meaning = [](const std::string& lines) {
    return meaningOf(mappedBy(mappingOf + "'enum'\nfields = 'PLAN'\n" + lines).normalisations[1]);
  };
  EXPECT_EQ(meaning("values = { Q = 'LATER' }"), R"(the service has "LATER" for "Q")");
  EXPECT_THAT(meaning("values = { Q = 'LATER', E = 'LATER' }"), HasSubstr("cannot tell"));
  EXPECT_THAT(meaning("values = { Q = 'LATER' }\nother = 'NOW'"), HasSubstr("cannot tell"));
}

TEST(Mappings, EachMistakeHasItsLine) {
  const std::string status = mappingOf + "'enum'\nfields = 'STATUS'\n";
  const std::string date = mappingOf + "'iso-date'\n";
  const std::string fallback = mappingOf + "'default'\n";
  for (const auto& [lines, line, words] : std::vector<std::tuple<std::string, int, std::string>>{
           {status + "values = { 1 = 'A', 2 = 'A' }", 7, "wrong value of the output `STATUS`"},
           {status + "values = { 1 = 'A' }\nother = 'B'", 8, "wrong value of the output `STATUS`"},
           {status + "values = { 1 = 'A', 01 = 'B' }", 7, "\"1\" is here twice"},
           {status + "values = { X = 'A' }", 7, "\"X\" is no value of `STATUS`, PIC 99"},
           {status + "values = { 100 = 'A' }", 7, "no value of `STATUS`"},
           {status + "values = { 1 = true }", 7, "must be text"},
           {status, 4, "needs a table of `values`"},
           {join(
                std::vector<std::string>{
                    status, "values = { 1 = 'A' }\n", mappingOf,
                    "'tolerance'\nfields = 'STATUS'\nwithin = 1\nreason = 'none'"},
                ""),
            6, "already in a normalisation of kind `tolerance`"},
           {mappingOf + "'boolean'\nfields = 'PLAN'\nvalues = { Y = 'true' }", 7, "true or false"},
           {mappingOf + "'boolean'\nfields = 'PLAM'", 6, "no input or output of Loan"},
           {date + "fields = 'OPENED'", 6, "has no date format"},
           {date + "fields = 'OPENED'\nformat = 'YYYYMMDD'", 6, "does not fit `OPENED`"},
           {date + "fields = 'OPENED'\nformat = 'YY-DDD'", 6, "does not fit `OPENED`"},
           {date + "parts = { Y = 'YYYY', MD = 'MMDD' }", 5, "needs the `key`"},
           {date + "key = 'a'\nparts = { Y = 'YYYY', MD = 'MM' }", 7, "make no date"},
           {date + "key = 'a.b'\nparts = { Y = 'YYYY', MD = 'MMDD' }", 6, "cannot start with $"},
           {date + "key = 'PLAN'\nparts = { YR = 'YY', MD = 'MMDD' }", 7, "beside it"},
           {date + "key = 'PLAN'\nparts = { 'Y(1)' = 'YY', 'MD(1)' = 'MMDD' }", 6, "is taken"},
           {date + "key = 'a'\nparts = { DUE-Y = 'YY', DUE-MD = 'MMDD' }", 7, "is an output"},
           {bornInRows + fallback + "fields = 'Y'", 10, "of the same date, has none"},
           {bornInRows + fallback + "fields = 'born'\nvalue = 9", 10, "no one `value`"},
           {bornInRows + "[decision.request]\nY = 'year'", 9, "is a part of a date"},
           {bornInRows + "[decision.request]\nborn = 'a[][]'", 9, "does not fit the rows"},
           {bornInRows + "[decision.request]\nborn = 'a'", 9, "stands for 2 keys"},
           {fallback + "fields = 'PLAN'\nvalue = 'NO'", 7, "no value of `PLAN`"},
           {fallback + "fields = 'PLAN'\nvalue = false", 7, "must be a number or text"},
           {fallback + "fields = ['PLAN', 'PLAN']", 6, "two defaults"},
           {fallback + "fields = 'FEE'", 6, "is in a request"}}) {
    try {
      mappedBy(lines);
      ADD_FAILURE() << lines;
    } catch (const InputError& error) {
      EXPECT_THAT(error.diagnostics().front().message, HasSubstr(words)) << lines;
      EXPECT_EQ(static_cast<int>(error.diagnostics().front().position.line), line) << lines;
    }
  }
}

}  // namespace
}  // namespace cobeq::formats
