// Our own declarations of the areas and constants that Db2, CICS and IMS give a program. What
// they were checked against is in docs/reference/cobol/source.md.
#include <fmt/core.h>

#include "built_in/copybooks.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/front/source/reader.hpp"
#include "text/characters.hpp"

namespace cobeq::source {
namespace {

constexpr std::string_view sqlca = R"(01 SQLCA.
   05 SQLCAID PIC X(8) VALUE 'SQLCA'.
   05 SQLCABC PIC S9(9) COMP-5 VALUE 136.
   05 SQLCODE PIC S9(9) COMP-5 VALUE 0.
   05 SQLERRM.
      49 SQLERRML PIC S9(4) COMP-5 VALUE 0.
      49 SQLERRMC PIC X(70).
   05 SQLERRP PIC X(8).
   05 SQLERRD PIC S9(9) COMP-5 OCCURS 6.
   05 SQLWARN.
      10 SQLWARN0 PIC X.
      10 SQLWARN1 PIC X.
      10 SQLWARN2 PIC X.
      10 SQLWARN3 PIC X.
      10 SQLWARN4 PIC X.
      10 SQLWARN5 PIC X.
      10 SQLWARN6 PIC X.
      10 SQLWARN7 PIC X.
   05 SQLEXT.
      10 SQLWARN8 PIC X.
      10 SQLWARN9 PIC X.
      10 SQLWARNA PIC X.
      10 SQLSTATE PIC X(5).
)";

constexpr std::string_view sqlda = R"(01 SQLDA.
   05 SQLDAID PIC X(8).
   05 SQLDABC PIC S9(9) BINARY.
   05 SQLN PIC S9(4) BINARY.
   05 SQLD PIC S9(4) BINARY.
   05 SQLVAR OCCURS 0 TO 750 DEPENDING ON SQLN.
      10 SQLTYPE PIC S9(4) BINARY.
      10 SQLLEN PIC S9(4) BINARY.
      10 SQLDATA POINTER.
      10 SQLIND POINTER.
      10 SQLNAME.
         49 SQLNAMEL PIC S9(4) BINARY.
         49 SQLNAMEC PIC X(30).
)";

constexpr std::string_view interfaceBlock = R"(01 DFHEIBLK.
   02 EIBTIME PIC S9(7) COMP-3.
   02 EIBDATE PIC S9(7) COMP-3.
   02 EIBTRNID PIC X(4).
   02 EIBTASKN PIC S9(7) COMP-3.
   02 EIBTRMID PIC X(4).
   02 DFHEIGDI PIC S9(4) COMP.
   02 EIBCPOSN PIC S9(4) COMP.
   02 EIBCALEN PIC S9(4) COMP.
   02 EIBAID PIC X.
   02 EIBFN PIC X(2).
   02 EIBRCODE PIC X(6).
   02 EIBDS PIC X(8).
   02 EIBREQID PIC X(8).
   02 EIBRSRCE PIC X(8).
   02 EIBSYNC PIC X.
   02 EIBFREE PIC X.
   02 EIBRECV PIC X.
   02 EIBSEND PIC X.
   02 EIBATT PIC X.
   02 EIBEOC PIC X.
   02 EIBFMH PIC X.
   02 EIBCOMPL PIC X.
   02 EIBSIG PIC X.
   02 EIBCONF PIC X.
   02 EIBERR PIC X.
   02 EIBERRCD PIC X(4).
   02 EIBSYNRB PIC X.
   02 EIBNODAT PIC X.
   02 EIBRESP PIC S9(8) COMP.
   02 EIBRESP2 PIC S9(8) COMP.
   02 EIBRLDBK PIC X.
)";

constexpr std::string_view dliBlock = R"(01 DLZDIB.
   02 DIBVER PIC X(2).
   02 DIBSTAT PIC X(2).
   02 DIBSEGM PIC X(8).
   02 DIBFIL01 PIC X.
   02 DIBFIL02 PIC X.
   02 DIBSEGLV PIC X(2).
   02 DIBKFBL PIC S9(4) COMP.
   02 DIBDBDNM PIC X(8).
   02 DIBDBORG PIC X(8).
   02 DIBFIL03 PIC X(6).
)";

/// Each name is followed by its byte in EBCDIC.
constexpr std::string_view attentionKeys =
    "NULL 00 ENTER 7D CLEAR 6D CLRP 6A PEN 7E OPID E6 MSRE E7 STRF 88 TRIG 7F PA1 6C PA2 6E PA3 6B "
    "PF1 F1 PF2 F2 PF3 F3 PF4 F4 PF5 F5 PF6 F6 PF7 F7 PF8 F8 PF9 F9 PF10 7A PF11 7B PF12 7C "
    "PF13 C1 PF14 C2 PF15 C3 PF16 C4 PF17 C5 PF18 C6 PF19 C7 PF20 C8 PF21 C9 PF22 4A PF23 4B "
    "PF24 4C";

constexpr std::string_view screenAttributes =
    "BMPEM 19 BMPNL 15 BMPFF 0C BMPCR 0D BMASK F0 BMUNP 40 BMUNN 50 BMPRO 60 BMBRY C8 BMDAR 4C "
    "BMFSE C1 BMPRF 61 BMASF F1 BMASB F8 BMEOF 80 BMCUR 02 BMEC 82 BMDET FF BMPSO 0E BMPSI 0F "
    "SA 28 COLOR 42 PS 43 HLT 41 3270 C0 VAL C1 OUTLN C2 BKTRN 46 ALL 00 ERROR 3F DFT FF "
    "DFCOL 00 BLUE F1 RED F2 PINK F3 GREEN F4 TURQ F5 YELLO F6 NEUTR F7 BASE 00 DFHI 00 BLINK F1 "
    "REVRS F2 UNDLN F4 MFIL 04 MENT 02 MFE 06 MT 01 MFT 05 MET 03 MFET 07 UNNOD 4D UNIMD C9 "
    "UNNUM D1 UNNUB D8 UNINT D9 UNNON 5D PROTI E8 PROTN 6C DFFR 00 UNDER 01 RIGHT 02 OVER 04 "
    "LEFT 08 BOX 0F SOSI 01 TRANS F0 OPAQ FF";

/// The severity and message number of each feedback code that the date services give.
constexpr std::pair<int, int> feedbackCodes[] = {
    {3, 2502}, {3, 2503}, {3, 2505}, {3, 2506}, {3, 2507}, {3, 2508}, {3, 2509}, {3, 2510},
    {3, 2511}, {3, 2512}, {3, 2513}, {3, 2514}, {3, 2515}, {3, 2516}, {3, 2517}, {3, 2518},
    {3, 2519}, {3, 2520}, {3, 2521}, {3, 2522}, {3, 2525}, {2, 2526}, {2, 2527}, {3, 2531}};

/// These are characters, so they are written in Latin-1, as GnuCOBOL needs them. For an EBCDIC
/// dialect, lowering puts the hexadecimal literals of a `DFH` copybook back into code page 037.
std::string inLatin1(const std::string& ebcdic) {
  const auto converted = convertEncoding(fromHex(ebcdic).value_or(""), "IBM037", "ISO-8859-1");
  return upperCase(toHex(converted.value_or("")));
}

std::string constants(std::string_view record, std::string_view namesAndBytes) {
  std::string text = fmt::format("01 {}.\n", record);
  while (!namesAndBytes.empty()) {
    const std::string name = takeWord(namesAndBytes);
    text +=
        fmt::format("   02 DFH{} PIC X VALUE X'{}'.\n", name, inLatin1(takeWord(namesAndBytes)));
  }
  return text;
}

std::string fieldFlags() {
  return fmt::format(
      "   02 DFHBMFLG PIC X.\n      88 DFHERASE VALUES X'{0}' X'{2}'.\n"
      "      88 DFHCURSR VALUES X'{1}' X'{2}'.\n",
      inLatin1("80"), inLatin1("02"), inLatin1("82"));
}

/// A code's name is its message number in base 32.
std::string feedbackNames() {
  constexpr std::string_view digits = "0123456789ABCDEFGHIJKLMNOPQRSTUV";
  std::string text = "88 CEE000 VALUE X'0000000000000000'.\n";
  for (const auto& [severity, number] : feedbackCodes) {
    text += fmt::format("88 CEE{}{}{} VALUE X'{:04X}{:04X}{:02X}C3C5C5'.\n", digits[number / 1024],
                        digits[number / 32 % 32], digits[number % 32], severity, number,
                        0x41 + 8 * severity);
  }
  return text;
}

}  // namespace

std::optional<std::string> builtInCopybook(std::string_view name) {
  if (name == "SQLCA") return std::string(sqlca);
  if (name == "SQLDA") return std::string(sqlda);
  if (name == "DFHEIBLK") return std::string(interfaceBlock);
  if (name == "DLZDIB") return std::string(dliBlock);
  if (name == "DFHAID") return constants(name, attentionKeys);
  if (name == "DFHBMSCA") return constants(name, screenAttributes).append(fieldFlags());
  if (name == "CEEIGZCT") return feedbackNames();
  return mqCopybook(name);
}

}  // namespace cobeq::source
