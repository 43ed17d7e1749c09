// IBM's values come from the Language Reference's tables or from its rules; GnuCOBOL's were
// measured on 3.1.2 with the reference flags.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::storage {
namespace {

using enum Usage;
using enum SignPosition;

const Dialect ibm = ibmDialect();
const Dialect gnu = gnuCobolDialect();

Format formatOf(const Clauses& clauses, const Dialect& dialect) {
  const auto result = makeFormat(clauses, dialect);
  if (const auto* error = std::get_if<FormatError>(&result)) ADD_FAILURE() << error->message;
  return std::get<Format>(result);
}

Decimal number(std::string_view text) { return Decimal::parse(text).value_or(Decimal{-1, 99}); }
Bytes hex(std::string_view text) { return fromHex(text).value_or("not hexadecimal"); }

Bytes stored(const Format& format, const Dialect& dialect, std::string_view value) {
  Bytes bytes(format.size, '?');
  if (format.category == Category::Float) {
    EXPECT_TRUE(encodeFloat(format, dialect, number(value), bytes));
  } else if (format.isNumeric()) {
    encodeNumber(format, dialect, number(value).cutTo(format.scale).units, bytes, value[0] == '-');
  } else {
    editNumber(format, dialect, number(value), value[0] == '-', bytes);
  }
  return bytes;
}

std::string edited(const Clauses& clauses, const Dialect& dialect, std::string_view value) {
  return dialect.codePage.decode(stored(formatOf(clauses, dialect), dialect, value));
}

TEST(CodePage, FindsEbcdicPagesByTheirUsualNames) {
  for (const char* name : {"037", "37", "IBM-037", "cp500", "IBM1047", "273", "277", "278", "280",
                           "284", "285", "297", "871", "1140", "CCSID1141", "1148"}) {
    const CodePage page = findCodePage(name).value_or(CodePage{});
    EXPECT_TRUE(page.isEbcdic) << name;
    EXPECT_EQ(page.encode("Az 9"), hex("C1A940F9")) << name;
    for (int byte = 0; byte < 256; ++byte) {
      const Bytes one(1, static_cast<char>(byte));
      EXPECT_EQ(page.encode(page.decode(one)), one) << name << ' ' << byte;
    }
  }
  for (const char* name : {"", "UTF-8", "437", "930", "99999", "037//IGNORE"}) {
    EXPECT_FALSE(findCodePage(name)) << name;
  }
}

TEST(CodePage, KeepsThePagesApart) {
  const auto encode = [](const char* page, const char* text) {
    return findCodePage(page).value_or(CodePage{}).encode(text);
  };
  EXPECT_EQ(encode("037", "[^¬"), hex("BAB05F"));
  EXPECT_EQ(encode("1047", "[^¬"), hex("AD5FB0"));
  EXPECT_EQ(encode("273", "Ä"), hex("4A"));
  EXPECT_EQ(encode("1140", "€"), hex("9F"));
  EXPECT_EQ(encode("037", "€"), std::nullopt);
  EXPECT_EQ(encode("latin1", "aé"), hex("61E9"));
  EXPECT_EQ(encode("latin1", "\xE9"), std::nullopt);
}

TEST(Picture, GivesCategorySizeDigitsAndScale) {
  const struct {
    const char* picture;
    Category category;
    uint32_t size;
    int digits, scale;
  } cases[] = {
      {"x(3)9a", Category::Alphanumeric, 5, 0, 0},
      {"X(999999999)", Category::Alphanumeric, 999999999, 0, 0},
      {"A(4)", Category::Alphabetic, 4, 0, 0},
      {"XXBX/0", Category::AlphanumericEdited, 6, 0, 0},
      {"N(3)", Category::National, 6, 0, 0},
      {"S9(05)V99", Category::Numeric, 7, 7, 2},
      {"99PP", Category::Numeric, 2, 2, -2},
      {"S99PPV", Category::Numeric, 2, 2, -2},
      {"SVPP999", Category::Numeric, 3, 3, 5},
      {"PP9", Category::Numeric, 1, 1, 3},
      {"$$,$$9.99CR", Category::NumericEdited, 11, 6, 2},
      {"-$ZZ9", Category::NumericEdited, 5, 3, 0},
      {"+++.++", Category::NumericEdited, 6, 4, 2},
      {"99/99/9999", Category::NumericEdited, 10, 8, 0},
      {"ZZVZZ", Category::NumericEdited, 4, 4, 2},
  };
  for (const auto& one : cases) {
    const Format format = formatOf({one.picture}, ibm);
    EXPECT_EQ(std::tie(format.category, format.size, format.digits, format.scale),
              std::tie(one.category, one.size, one.digits, one.scale))
        << one.picture;
  }
}

TEST(Picture, SaysWhatIsWrong) {
  const std::pair<Clauses, const char*> cases[] = {
      {{""}, "needs a PICTURE"},
      {{"9Q"}, "PICTURE 9Q has 'Q'"},
      {{"£9"}, "no CURRENCY SIGN"},
      {{"(3)"}, "follows no symbol"},
      {{"X(3"}, "not closed"},
      {{"X(0)"}, "not a positive integer"},
      {{"X(99999999999999999999)"}, "count above"},
      {{"X(999999999)X"}, "larger than"},
      {{"Z(999999999)"}, "larger than 32767"},
      {{std::string(256, 'X')}, "longer than 255"},
      {{"9(39)"}, "more than 38 digits"},
      {{"9(999999999)"}, "more than 38 digits"},
      {{"9S"}, "S after its start"},
      {{"SZ9"}, "S among editing"},
      {{"9V9.9"}, "more than one decimal point"},
      {{"9P9"}, "has P away"},
      {{"PPV9"}, "has P away"},
      {{"S"}, "no position"},
      {{"+9-"}, "more than one sign"},
      {{"Z*9"}, "more than one of"},
      {{"9CR9"}, "before its end"},
      {{"9$9"}, "among its digits"},
      {{"9Z"}, "after a 9"},
      {{"XZ"}, "mixes A or X"},
      {{"NX"}, "mixes N"},
      {{"NBN"}, "not modelled"},
      {{"+9.9E+99"}, "not modelled"},
      {{"U(3)"}, "not modelled"},
      {{"99", National}, "not modelled"},
      {{"9(19)", Binary}, "18 digits"},
      {{"XX", Packed}, "cannot be binary or packed"},
      {{"9", LongFloat}, "cannot have a PICTURE"},
      {{.picture = "9", .justified = true}, "JUSTIFIED"},
      {{.picture = "X", .blankWhenZero = true}, "BLANK WHEN ZERO"},
      {{.picture = "S9", .blankWhenZero = true}, "BLANK WHEN ZERO"},
      {{.picture = "$9", .currency = "€"}, "code page 037 lacks"},
  };
  for (const auto& [clauses, words] : cases) {
    const auto result = makeFormat(clauses, ibm);
    ASSERT_TRUE(std::holds_alternative<FormatError>(result)) << clauses.picture;
    EXPECT_THAT(std::get<FormatError>(result).message, testing::HasSubstr(words));
  }
}

TEST(Format, AlignsAndRangesByDialect) {
  EXPECT_EQ(alignmentOf(formatOf({"S9(18)", Binary}, ibm), ibm), 4U);
  EXPECT_EQ(alignmentOf(formatOf({"S9(18)", Binary}, gnu), gnu), 8U);
  EXPECT_EQ(alignmentOf(formatOf({"S9(4)", Binary}, ibm), ibm), 2U);
  EXPECT_EQ(alignmentOf(formatOf({"", LongFloat}, ibm), ibm), 8U);
  EXPECT_EQ(alignmentOf(formatOf({"S9(7)", Packed}, ibm), ibm), 1U);
  EXPECT_EQ(formatOf({"", Pointer}, ibm).size, 4U);
  EXPECT_EQ(formatOf({"", Pointer}, gnu).size, 8U);
  EXPECT_EQ(storedRange(formatOf({"S9(4)", Binary}, ibm)).high, 9999);
  EXPECT_EQ(storedRange(formatOf({"99", NativeBinary}, ibm)).high, 65535);
  EXPECT_EQ(storedRange(formatOf({"99", NativeBinary}, gnu)).high, 255);
  Dialect truncBin = ibm;
  truncBin.trunc = Trunc::Bin;
  EXPECT_EQ(storedRange(formatOf({"S9(4)", Binary}, truncBin)).low, -32768);
  EXPECT_EQ(pictureRange(formatOf({"S9(4)", Binary}, truncBin)).low, -9999);
}

TEST(Numbers, HaveTheirDialectsBytes) {
  const struct {
    Clauses clauses;
    const char *value, *ibm, *gnu;
  } cases[] = {
      {{"S999"}, "123", "F1F2C3", "313243"},
      {{"S999"}, "-123", "F1F2D3", "31324C"},
      {{"999"}, "123", "F1F2F3", "313233"},
      {{"S999"}, "0", "F0F0C0", "30307B"},
      {{"S999", Display, Leading}, "-123", "D1F2F3", "4A3233"},
      {{"S99", Display, LeadingSeparate}, "-12", "60F1F2", "2D3132"},
      {{"S99", Display, TrailingSeparate}, "12", "F1F24E", "31322B"},
      {{"S9(4)", Packed}, "-123", "00123D", "00123D"},
      {{"9V99", Packed}, "1.23", "123F", "123F"},
      {{"S9V99", Packed}, "-0", "000D", "000D"},
      {{"S99PP", Packed}, "1200", "012C", "012C"},
      {{"S9(21)", Packed},
       "123456789012345678901",
       "123456789012345678901C",
       "123456789012345678901C"},
      {{"S99", Binary}, "-2", "FFFE", "FFFE"},
      {{"9(5)", Binary}, "258", "00000102", "00000102"},
      {{"S9(10)", Binary}, "1", "0000000000000001", "0000000000000001"},
      {{"S9(4)", NativeBinary}, "-7616", "E240", "40E2"},
      {{"99", NativeBinary}, "44", "002C", "2C"},
      {{"9(18)", NativeBinary}, "18446744073709551614", "FFFFFFFFFFFFFFFE", "FEFFFFFFFFFFFFFF"},
  };
  for (const auto& one : cases) {
    for (const auto& [dialect, bytes] : {std::pair(&ibm, one.ibm), std::pair(&gnu, one.gnu)}) {
      const Format format = formatOf(one.clauses, *dialect);
      EXPECT_EQ(stored(format, *dialect, one.value), hex(bytes)) << bytes;
      const DecodedNumber back = decodeNumber(format, *dialect, hex(bytes));
      EXPECT_EQ((Decimal{back.units, format.scale}), number(one.value)) << bytes;
      EXPECT_EQ(back.negative, one.value[0] == '-') << bytes;
      EXPECT_TRUE(back.valid) << bytes;
    }
  }
}

TEST(Numbers, ComeBackFromTheirBytes) {
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    const Dialect& dialect = round % 2 == 0 ? ibm : gnu;
    const auto usage = static_cast<Usage>(random() % 4);
    const int digits = 1 + random() % (usage == Display || usage == Packed ? 38 : 18);
    const Format format = formatOf(
        {"S9(" + std::to_string(digits) + ")", usage, static_cast<SignPosition>(random() % 4)},
        dialect);
    Integer units;
    for (int digit = 0; digit < digits; ++digit) units = units * 10 + random() % 10;
    if (random() % 2 == 0) units = -units;
    const Bytes bytes = stored(format, dialect, units.toString());
    ASSERT_EQ(decodeNumber(format, dialect, bytes).units, units) << toHex(bytes);
  }
}

TEST(Numbers, ReadInvalidBytesAsTheirDialectDoes) {
  const struct {
    const Dialect& dialect;
    Clauses clauses;
    const char *bytes, *units;
    bool valid, dataException;
  } cases[] = {
      {ibm, {"999"}, "404040", "0", false, false},
      {ibm, {"S999"}, "404040", "0", false, true},
      {ibm, {"999"}, "F1C1F3", "113", false, false},
      {ibm, {"999"}, "F1F2C3", "123", false, false},
      {ibm, {"S999"}, "F1F2F3", "123", true, false},
      {ibm, {"S999", Packed}, "4040", "404", false, true},
      {ibm, {"S999", Packed}, "123B", "-123", false, false},
      {ibm, {"S999", Packed}, "123F", "123", true, false},
      {ibm, {"999", Packed}, "123C", "123", false, false},
      {gnu, {"999"}, "202020", "18446744073709551600", false, false},
      {gnu, {"999"}, "314133", "273", false, false},
      {gnu, {"999"}, "000000", "-1000", false, false},
      {gnu, {"999"}, "FFFFFF", "1000", false, false},
      {gnu, {"S999"}, "313233", "123", true, false},
      {gnu, {"S999"}, "313273", "123", false, false},
      {gnu, {"S999", Packed}, "123B", "123", false, false},
      {gnu, {"S999", Packed}, "123F", "123", true, false},
      {gnu, {"S999", Packed}, "1A3C", "203", false, false},
  };
  for (const auto& one : cases) {
    const auto back = decodeNumber(formatOf(one.clauses, one.dialect), one.dialect, hex(one.bytes));
    EXPECT_EQ(back.units.toString(), one.units) << one.bytes;
    EXPECT_EQ(back.valid, one.valid) << one.bytes;
    EXPECT_EQ(back.dataException, one.dataException) << one.bytes;
  }
  Dialect preferredSigns = ibm;
  preferredSigns.numproc = Numproc::Pfd;
  EXPECT_FALSE(decodeNumber(formatOf({"S999", Packed}, ibm), preferredSigns, hex("123F")).valid);
}

TEST(Floats, AreHexadecimalOrIeee) {
  const struct {
    Usage usage;
    const char *value, *ibm, *gnu;
  } cases[] = {
      {ShortFloat, "0", "00000000", "00000000"},
      {ShortFloat, "1234", "434D2000", "00409A44"},
      {ShortFloat, "-118.625", "C276A000", "0040EDC2"},
      {ShortFloat, "0.1", "4019999A", "CDCCCC3D"},
      {ShortFloat, "0.999999999", "41100000", "0000803F"},
      {LongFloat, "1", "4110000000000000", "000000000000F03F"},
      {LongFloat, "0.1", "401999999999999A", "999999999999B93F"},
  };
  for (const auto& one : cases) {
    EXPECT_EQ(stored(formatOf({"", one.usage}, ibm), ibm, one.value), hex(one.ibm)) << one.value;
    EXPECT_EQ(stored(formatOf({"", one.usage}, gnu), gnu, one.value), hex(one.gnu)) << one.value;
  }
  const Format hexFloat = formatOf({"", ShortFloat}, ibm);
  const Format ieeeFloat = formatOf({"", ShortFloat}, gnu);
  EXPECT_EQ(decodeFloat(hexFloat, ibm, hex("C276A000")), number("-118.625"));
  EXPECT_EQ(decodeFloat(ieeeFloat, gnu, hex("0040EDC2")), number("-118.625"));
  EXPECT_EQ(decodeFloat(ieeeFloat, gnu, hex("0000807F")), std::nullopt);
  Bytes bytes = "keep";
  EXPECT_FALSE(encodeFloat(hexFloat, ibm, number("1e76"), bytes));
  EXPECT_FALSE(encodeFloat(ieeeFloat, gnu, number("1e39"), bytes));
  EXPECT_EQ(bytes, "keep");
}

TEST(Editing, FollowsTheStandardAndGnuCobolsFaults) {
  const struct {
    const char *picture, *value, *ibm;
    const char* gnu = nullptr;
  } cases[] = {
      {"ZZZ.ZZ", "0", "      "},
      {"$$$.$$", "0", "      "},
      {"***.**", "0", "***.**"},
      {"$**.**CR", "0", "***.****"},
      {"+++9", "0", "  +0"},
      {"ZZZZ.99", "0", "    .00"},
      {"ZZZ.ZZ", "0.05", "   .05"},
      {"$$$9", "12345", "$345"},
      {"$$,$$9.99CR", "-12.5", "   $12.50CR"},
      {"$$$$.99", ".123", "   $.12"},
      {"$,$$$,999.99", "-1234.56", "   $1,234.56"},
      {"$$,$$$.99", "123", "  $123.00"},
      {"+,+++,999.99", "-123456.789", " -123,456.78"},
      {"$*,***,***.99BBDB", "-12345.67", "$***12,345.67  DB"},
      {"$Z,ZZZ,ZZZ.ZZCR", "12345.67", "$   12,345.67  "},
      {"Z,ZZZ.ZZ+", "123.456", "  123.45+"},
      {"99,B999,B000", "1234", "01, 234, 000"},
      {"99/99/99", "123199", "12/31/99"},
      {"ZZVZZ", "0.01", "  01"},
      {"ZZPP", "1234", "12"},
      {"-ZZ9", "-0.4", "-  0", "   0"},
      {"ZZ9-", "-0.4", "  0-"},
      {"-ZZ9", "-1000", "-  0", "-000"},
      {"-$$$9", "5", "   $5", "-  $5"},
      {"ZZ/ZZ/ZZ", "5", "       5", "  /  / 5"},
  };
  for (const auto& one : cases) {
    EXPECT_EQ(edited({one.picture}, ibm, one.value), one.ibm) << one.picture;
    EXPECT_EQ(edited({one.picture}, gnu, one.value), one.gnu ? one.gnu : one.ibm) << one.picture;
  }
}

TEST(Editing, HonoursBlankWhenZeroTheCommaAndTheCurrency) {
  EXPECT_EQ(edited({.picture = "99V9", .blankWhenZero = true}, ibm, "0"), "   ");
  EXPECT_EQ(edited({.picture = "99V9", .blankWhenZero = true}, ibm, "1.5"), "015");
  EXPECT_EQ(edited({.picture = "99V9", .blankWhenZero = true}, gnu, "1.5"), "0150");
  EXPECT_EQ(edited({.picture = "Z.ZZ9,99", .decimalComma = true}, ibm, "1234.5"), "1.234,50");
  EXPECT_EQ(edited({.picture = "Z.ZZ9,99", .decimalComma = true}, gnu, "1234.5"), "1.234,50");
  EXPECT_EQ(edited({.picture = "£££9", .currency = "£"}, ibm, "12"), " £12");
  const Clauses euros{.picture = "UUU9", .currencySymbol = 'U', .currency = "EUR"};
  EXPECT_EQ(edited(euros, ibm, "12"), " EUR12");
  EXPECT_EQ(edited(euros, gnu, "12"), " U12");
  const Format format = formatOf(euros, ibm);
  EXPECT_EQ(deEdit(format, ibm, stored(format, ibm, "12")), number("12"));
}

TEST(Editing, InsertsIntoText) {
  const Format format = formatOf({"XBX/X0X"}, ibm);
  Bytes bytes(format.size, '?');
  editText(format, ibm, hex("C1C2C3"), bytes);
  EXPECT_EQ(ibm.codePage.decode(bytes), "A B/C0 ");
}

TEST(Editing, IsUndoneByDeEditing) {
  const struct {
    const char *picture, *value, *gnu;
  } cases[] = {
      {"$$,$$9.99CR", "-1212.50", "-1212.5"},
      {"---9.9", "-3.5", "-3.5"},
      {"ZZPP", "1200", "1200"},
      {"**9DB", "-7", "7"},
      {"9900", "12", "1200"},
  };
  for (const auto& one : cases) {
    const Format format = formatOf({one.picture}, ibm);
    EXPECT_EQ(deEdit(format, ibm, stored(format, ibm, one.value)), number(one.value));
    EXPECT_EQ(deEdit(format, gnu, stored(format, gnu, one.value)), number(one.gnu));
  }
}

TEST(Display, ShowsNumbersAsEachCompilerDoes) {
  const struct {
    Clauses clauses;
    const char *value, *ibm, *gnu;
  } cases[] = {
      {{"S99V9"}, "11.1", "11A", "111+"},
      {{"S999", Display, Leading}, "-111", "J11", "-111"},
      {{"S999", Packed}, "111", "111", "+111"},
      {{"S999", Packed}, "-111", "11J", "-111"},
      {{"S999", Binary}, "-111", "11J", "-00111"},
      {{"9(9)", NativeBinary}, "5", "0000000005", "0000000005"},
      {{"99PP"}, "1200", "12", "0012"},
      {{"", ShortFloat}, "-1.5", "-.15000000E 01", "-1.5"},
      {{"", LongFloat}, "0.03125", " .31250000000000000E-01", "0.03125"},
  };
  for (const auto& one : cases) {
    for (const auto& [dialect, text] : {std::pair(&ibm, one.ibm), std::pair(&gnu, one.gnu)}) {
      const Format format = formatOf(one.clauses, *dialect);
      const Bytes shown = displayNumber(format, *dialect, stored(format, *dialect, one.value));
      EXPECT_EQ(dialect->codePage.decode(shown), text);
    }
  }
}

TEST(Initialize, LeavesZerosAndSpaces) {
  EXPECT_EQ(initializedBytes(formatOf({"S999"}, ibm), ibm), hex("F0F0C0"));
  EXPECT_EQ(initializedBytes(formatOf({"S999"}, gnu), gnu), "000");
  EXPECT_EQ(initializedBytes(formatOf({"S9", Display, LeadingSeparate}, gnu), gnu), "+0");
  EXPECT_EQ(initializedBytes(formatOf({"S99", Packed}, gnu), gnu), hex("000C"));
  EXPECT_EQ(initializedBytes(formatOf({"Z9.9"}, gnu), gnu), " 0.0");
  EXPECT_EQ(initializedBytes(formatOf({"X/X"}, gnu), gnu), " / ");
  EXPECT_EQ(initializedBytes(formatOf({"XX"}, ibm), ibm), hex("4040"));
  EXPECT_EQ(initializedBytes(formatOf({"N"}, ibm), ibm), hex("0020"));
}

}  // namespace
}  // namespace cobeq::storage
