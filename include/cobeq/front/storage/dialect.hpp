// The compiler whose behaviour is modelled, with its options and its code page.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cobeq::storage {

/// Storage, in a dialect's code page.
using Bytes = std::string;
using ByteView = std::string_view;
using ByteSpan = std::span<char>;

/// A single-byte code page in which each byte is one character.
struct CodePage {
  std::string name;  ///< `037`, `1047`, ... or `latin1`.
  bool isEbcdic = false;
  std::array<char32_t, 256> toUnicode{};
  std::array<uint8_t, 128> fromAscii{};

  /// The byte of an ASCII character.
  uint8_t of(char ascii) const { return fromAscii[static_cast<uint8_t>(ascii)]; }
  /// Nothing if a character is not in the code page.
  std::optional<Bytes> encode(std::string_view utf8) const;
  std::string decode(ByteView bytes) const;
};

/// `037`, `IBM-1047`, `cp500`, `1140`, `latin1`, ...; nothing for any other kind of encoding.
std::optional<CodePage> findCodePage(std::string_view name);
/// Text of an `ibm` program as the same program holds it under GnuCOBOL: character for character,
/// except that HIGH-VALUE is the same byte everywhere.
Bytes toLatin1(const CodePage& codePage, ByteView bytes);

enum class Compiler : uint8_t { Ibm, GnuCobol };
enum class Trunc : uint8_t { Std, Bin, Opt };
enum class Arith : uint8_t { Compat, Extend };
enum class Numproc : uint8_t { NoPfd, Pfd };
enum class Vlr : uint8_t { Standard, Compat };
/// How a CALL of a literal is linked: DYNAM, neither option, or NODYNAM.
enum class Linking : uint8_t { Dynamic, Unknown, Static };

struct Dialect {
  Compiler compiler = Compiler::Ibm;
  CodePage codePage;
  Trunc trunc = Trunc::Std;
  Arith arith = Arith::Compat;
  Numproc numproc = Numproc::NoPfd;
  Vlr vlr = Vlr::Standard;
  Linking linking = Linking::Unknown;
  bool zwb = true;
  bool separateSigns = false;     ///< DISPSIGN(SEP).
  bool checksRanges = false;      ///< SSRANGE, with ABD.
  bool allowsZeroLength = false;  ///< SSRANGE(ZLEN).
  bool initial = false;
  bool lilianDates = false;     ///< INTDATE(LILIAN).
  bool addsControlByte = true;  ///< ADV.
  bool hidesStatus97 = false;   ///< VSAMOPENFS(SUCC).
  bool fastSort = false;        ///< FASTSRT.
  bool nIsDbcs = false;         ///< NSYMBOL(DBCS).
  char quote = '"';
  std::string currency;  ///< Of the CURRENCY option, in UTF-8.
  /// Options such as INVDATA, which change what invalid numbers do. Runs that meet one stop.
  std::vector<std::string> invalidDataOptions;
  /// Options that may change any result. Runs stop at the program's start.
  std::vector<std::string> unmodelledOptions;
  std::optional<bool> runsAsMain;    ///< If the configuration says how the program is started.
  std::vector<std::string> options;  ///< Those given that can change a result, as written.

  bool isIbm() const { return compiler == Compiler::Ibm; }
};

/// Enterprise COBOL's default options, in code page 037.
Dialect ibmDialect();
/// GnuCOBOL 3.1.2 with the reference flags, in Latin-1.
Dialect gnuCobolDialect();

/// `name` and `value` are in upper case, and may be abbreviated: `AR` and `E`. An option that is
/// neither modelled nor known to change no result joins the dialect's `unmodelledOptions`.
/// GnuCOBOL is given no such options, so its dialect takes only those that decide a layout.
void applyOption(Dialect& dialect, std::string_view name, std::string_view value);

}  // namespace cobeq::storage
