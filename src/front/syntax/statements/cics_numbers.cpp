// The numbers that CICS gives its conditions, and the commonest of its data areas' values.
#include <span>
#include <string_view>

#include "cobeq/base/text.hpp"
#include "cobeq/front/syntax/expression.hpp"

namespace cobeq::syntax {
namespace {

/// The names have consecutive numbers.
struct Run {
  int first;
  std::string_view names;
};

constexpr Run responses[] = {
    {0,
     "NORMAL ERROR RDATT WRBRK EOF EODS EOC INBFMH ENDINPT NONVAL NOSTART TERMIDERR FILENOTFOUND"},
    {12, "DSIDERR NOTFND DUPREC DUPKEY INVREQ IOERR NOSPACE NOTOPEN ENDFILE ILLOGIC LENGERR QZERO"},
    {24, "SIGNAL QBUSY ITEMERR PGMIDERR TRANSIDERR ENDDATA INVTSREQ EXPIRED RETPAGE RTEFAIL"},
    {34, "RTESOME TSIOERR MAPFAIL INVERRTERM INVMPSZ IGREQID OVERFLOW INVLDC NOSTG JIDERR QIDERR"},
    {45, "NOJBUFSP DSSTAT SELNERR FUNCERR UNEXPIN NOPASSBKRD NOPASSBKWR SEGIDERR SYSIDERR"},
    {54, "ISCINVREQ ENQBUSY ENVDEFERR IGREQCD SESSIONERR SYSBUSY SESSBUSY NOTALLOC CBIDERR"},
    {63, "INVEXITREQ INVPARTNSET INVPARTN PARTNFAIL"},
    {69, "USERIDERR NOTAUTH VOLIDERR SUPPRESSED"},
    {75, "RESIDERR"},
    {80, "NOSPOOL TERMERR ROLLEDBACK END DISABLED ALLOCERR STRELERR OPENERR SPOLBUSY SPOLERR"},
    {90, "NODEIDERR TASKIDERR TCIDERR DSNNOTFOUND LOADING MODELIDERR OUTDESCRERR PARTNERIDERR"},
    {98, "PROFILEIDERR NETNAMEIDERR LOCKED RECORDBUSY UOWNOTFOUND UOWLNOTFOUND LINKABEND CHANGED"},
    {106, "PROCESSBUSY ACTIVITYBUSY PROCESSERR ACTIVITYERR CONTAINERERR EVENTERR TOKENERR"},
    {113, "NOTFINISHED POOLERR TIMERERR SYMBOLERR TEMPLATERR NOTSUPERUSER CSDERR DUPRES"},
    {121, "RESUNAVAIL CHANNELERR CCSIDERR TIMEDOUT CODEPAGEERR INCOMPLETE APPNOTFOUND BUSY"},
};

constexpr Run values[] = {
    {1, "NOTAPPLIC"},
    {3, "VSAM REMOTE ESDS KSDS RRDS KEYED NOTKEYED BASE PATH FIXED VARIABLE UNDEFINED"},
    {16, "BLOCKED UNBLOCKED OPEN CLOSED OPENING CLOSING CLOSEREQUEST ENABLED DISABLED DISABLING"},
    {29, "RECOVERABLE NOTRECOVABLE EMPTYREQ NOEMPTYREQ UNENABLED UNENABLING READABLE NOTREADABLE"},
    {37, "UPDATABLE NOTUPDATABLE BROWSABLE NOTBROWSABLE ADDABLE NOTADDABLE DELETABLE NOTDELETABLE"},
    {69, "ACQUIRED RELEASED ACQUIRING COLDACQ INSERVICE OUTSERVICE"},
    {167, "NEWCOPY PHASEIN"},
    {200, "OFF ON"},
    {340, "WAIT NOWAIT FORCE"},
    {450, "UCTRAN NOUCTRAN TRANIDONLY"},
    {900, "ABEND"},
    {1016, "NORMAL"},
    {1214, "SECERROR"},
    {1600, "BIT CHAR"},
};

std::optional<int> numberAmong(std::span<const Run> runs, std::string_view name) {
  for (const auto& [first, names] : runs) {
    if (!isOneOf(name, names)) continue;
    const std::vector<std::string> words = splitWords(names);
    return first + static_cast<int>(std::ranges::find(words, name) - words.begin());
  }
  return std::nullopt;
}

}  // namespace

std::optional<int> cicsNumber(const Expr& expr) {
  if (expr.kind == ExprKind::CicsResponse) return numberAmong(responses, expr.text);
  if (expr.kind == ExprKind::CicsValue) return numberAmong(values, expr.text);
  return std::nullopt;
}

}  // namespace cobeq::syntax
