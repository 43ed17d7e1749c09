// What each of Enterprise COBOL's compiler options does to a dialect.
#include <algorithm>
#include <string>

#include "cobeq/base/text.hpp"
#include "cobeq/front/storage/dialect.hpp"

namespace cobeq::storage {
namespace {

/// With or without NO, these change listings, debugging, speed, linking or what is an error, and no
/// result. The last lines have the options of earlier compilers, and of the translators.
constexpr std::string_view idleOptions =
    "ADATA AFP ARCH AWO BLOCK0 BUF BUFSIZE C COMPILE CONDCOMP COPYLOC COPYRIGHT CPLC CPYR D DATA "
    "DBCS DECK DEF DEFINE DIAGTRUNC DLL DTR DU DUMP DWARF EXP EXPORTALL F FLAG FLAGSTD HGPR IC "
    "INITCHECK INL INLINE JAVAIOP LANG LANGUAGE LC LINECOUNT LIST MAP MAXPCF MD MDECK NAME NUM "
    "NUMBER OBJ OBJECT OFF OFFSET OPT OPTIMIZE OUT OUTDD PARMCHECK PC PGMN PGMNAME QUA QUALIFY "
    "RENT RMODE RULES S SEQ SEQUENCE SERV SERVICE SMARTBIN SO SOURCE SPACE STGOPT SUPP SUPPRESS "
    "TERM TERMINAL TEST THREAD TUNE VBREF WD WORD X XMLPARSE XP XREF "
    "ANALYZE BATCH CLIST DMAP ENDJOB EVENTS FDU FDUMP FLAGE FLAGMIG FLAGMIG4 FLAGSAA FLAGW FLOW "
    "IDLGEN LIB LINECNT LOAD PMAP RES RESIDENT SIZE STATE SUPMAP SXREF SYMDMP SZ TYPECHK VERB "
    "YEARWINDOW YW "
    "CICS COBOL2 COBOL3 DLI SP SQL SQLC SQLCCSID SQLIMS XOPTS";

/// One option, with NO taken off its name.
struct Option {
  std::string_view name;
  std::string_view value;
  bool isOn = true;
  std::string text;  ///< As written.

  bool is(std::string_view names) const { return isOneOf(name, names); }
  bool has(std::string_view suboption) const {
    return std::ranges::count(splitWords(value, ", "), suboption) != 0;
  }
};

bool applyToBoth(Dialect& dialect, const Option& option) {
  if (option.is("TRUNC")) {
    // IBM's migration guide gives TRUNC(OPT) for the NOTRUNC of earlier compilers.
    dialect.trunc = option.has("BIN")                   ? Trunc::Bin
                    : option.has("OPT") || !option.isOn ? Trunc::Opt
                                                        : Trunc::Std;
  } else if (option.is("ARITH AR")) {
    dialect.arith = option.value.starts_with('E') ? Arith::Extend : Arith::Compat;
  } else if (option.is("NUMPROC")) {
    dialect.numproc = option.has("PFD") ? Numproc::Pfd : Numproc::NoPfd;
    if (dialect.isIbm() && option.has("MIG")) dialect.invalidDataOptions.push_back(option.text);
  } else if (option.is("INTDATE")) {
    dialect.lilianDates = option.has("LILIAN");
  } else {
    return false;
  }
  return true;
}

/// `'£'`, or a byte as `X'5B'`. Empty if it is neither.
std::string currencyIn(std::string_view literal, const CodePage& page) {
  const size_t open = literal.find_first_of("'\"");
  if (open > 1 || literal.size() < open + 3) return {};
  const std::string_view text = literal.substr(open + 1, literal.size() - open - 2);
  return open == 0 ? std::string(text) : page.decode(fromHex(text).value_or(""));
}

bool applyToData(Dialect& dialect, const Option& option) {
  if (option.is("CODEPAGE CP")) {
    const std::optional<CodePage> page = findCodePage(option.value);
    if (!page || !page->isEbcdic) return false;
    dialect.codePage = *page;
  } else if (option.is("CURRENCY CURR")) {
    dialect.currency = option.isOn ? currencyIn(option.value, dialect.codePage) : "";
    return !option.isOn || !dialect.currency.empty();
  } else if (option.is("APOST QUOTE Q")) {
    dialect.quote = option.is("APOST") ? '\'' : '"';
  } else if (option.is("ZWB")) {
    dialect.zwb = option.isOn;
  } else if (option.is("DISPSIGN DS")) {
    dialect.separateSigns = option.value.starts_with('S');
  } else if (option.is("NSYMBOL NS")) {
    dialect.nIsDbcs = option.has("DBCS");
  } else if (option.is("NUMCHECK NC ZONECHECK ZC INVDATA INVD ZONEDATA ZD")) {
    // With MSG a check only writes a message, and that is no output.
    const bool isCheck = option.is("NUMCHECK NC ZONECHECK ZC");
    if (option.isOn && (isCheck ? option.has("ABD") : !option.has("PFD"))) {
      dialect.invalidDataOptions.push_back(option.text);
    }
  } else {
    return false;
  }
  return true;
}

bool applyToStatements(Dialect& dialect, const Option& option) {
  if (option.is("SSRANGE SSR")) {
    dialect.checksRanges = option.isOn && !option.has("MSG");
    dialect.allowsZeroLength = option.has("ZLEN");
  } else if (option.is("INITIAL")) {
    dialect.initial = option.isOn;
  } else if (option.is("DYNAM DYN")) {
    dialect.linking = option.isOn ? Linking::Dynamic : Linking::Static;
  } else if (option.is("VLR")) {
    dialect.vlr = option.value.starts_with('C') ? Vlr::Compat : Vlr::Standard;
  } else if (option.is("VSAMOPENFS VS")) {
    dialect.hidesStatus97 = option.value.starts_with('S');
  } else if (option.is("FASTSRT FSRT")) {
    dialect.fastSort = option.isOn;
  } else if (option.is("ADV")) {
    dialect.addsControlByte = option.isOn;
  } else {
    return false;
  }
  return true;
}

bool isIdle(const Option& option) {
  if (option.is("CMPR2 DATEPROC DP")) return !option.isOn;
  if (option.is("LP")) return option.has("32");
  // These two exits supply the source text.
  if (option.is("EXIT EX")) {
    return !std::ranges::any_of(std::array{"INEXIT", "INX", "LIBEXIT", "LIBX"}, [&](auto* exit) {
      const size_t at = option.value.find(exit);
      return at != std::string_view::npos && !option.value.substr(0, at).ends_with("NO");
    });
  }
  // Earlier compilers took `SIZE=256K`, of which this is the second half.
  return option.is(idleOptions) || isDigit(option.name[0]);
}

}  // namespace

void applyOption(Dialect& dialect, std::string_view name, std::string_view value) {
  Option option{name, value, true, std::string(name)};
  if (!value.empty()) option.text += "(" + std::string(value) + ")";
  std::ranges::replace_if(
      option.text, [](unsigned char c) { return c < ' '; }, ' ');
  if (name.starts_with("NO") && name.size() > 2) {
    option.name.remove_prefix(2);
    option.isOn = false;
  }
  // It overrides an earlier one of its name.
  const auto isNamesake = [&](std::string_view earlier) {
    earlier = earlier.substr(0, earlier.find('('));
    return earlier == option.name ||
           (earlier.starts_with("NO") && earlier.substr(2) == option.name);
  };
  for (auto* list : {&dialect.options, &dialect.invalidDataOptions, &dialect.unmodelledOptions}) {
    std::erase_if(*list, isNamesake);
  }
  const bool isTaken = applyToBoth(dialect, option);
  if (!dialect.isIbm() || isIdle(option)) return;
  if (!isTaken && !applyToData(dialect, option) && !applyToStatements(dialect, option)) {
    dialect.unmodelledOptions.push_back(option.text);
  }
  dialect.options.push_back(std::move(option.text));
}

}  // namespace cobeq::storage
