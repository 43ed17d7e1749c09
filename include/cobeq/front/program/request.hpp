// What a statement asks of a file, a database, CICS or an absent program, and what the answer can
// be.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/front/program/program.hpp"

namespace cobeq::program {

enum class Service : uint8_t { File, Sql, Cics, Dli, Mq, Program, Console };

enum class StatusKind : uint8_t {
  Success,  ///< The reply's data is delivered. Warnings such as file status 97 are of this kind.
  Absent,   ///< No such record or row, or no more of them.
  Failure,
};

/// What becomes of the places that a request fills.
enum class Yield : uint8_t {
  Usual,      ///< A success fills them, and any other status leaves them alone.
  Cut,        ///< They are filled, and the data was longer than the room for it.
  Partial,    ///< The first ones are filled, up to the one that could not be.
  Undefined,  ///< Nobody knows what they hold.
};

/// One thing that a service can answer.
struct Status {
  std::string name;  ///< As `given` spells it: `23`, `NOTFND`, `-803`, `GE`, `2033`.
  StatusKind kind = StatusKind::Success;
  int number = 0;        ///< RESP, SQLCODE, or MQ's reason.
  int detail = 0;        ///< RESP2, MQ's completion code, or SQLERRD(3).
  std::string text;      ///< FILE STATUS, SQLSTATE, or IMS's status code.
  std::string abend;     ///< What CICS abends with if nothing handles it; empty if it goes on.
  bool isUsual = false;  ///< Each request is failed with it, whether or not the program names it.
  Yield yield = Yield::Usual;
  uint32_t warnings = 0;    ///< A bit for each of SQLWARN0 to SQLWARNA that is `W`.
  storage::Bytes codes;     ///< EIBRCODE,
  uint32_t knownCodes = 0;  ///< and how many of its bytes are certain.
  /// Tells it from the first of the same name, where it differs in details: `SQLWARN1`.
  std::string remark;
  /// Of a success that tables answer: the rows that come into being show this atom, on this side.
  std::optional<std::pair<uint32_t, uint8_t>> aim;

  bool hasData() const {
    return yield == Yield::Usual ? kind == StatusKind::Success : yield != Yield::Undefined;
  }
  /// The service has nothing to explain.
  bool isPlain() const { return kind == StatusKind::Absent || (hasData() && number == 0); }
};

inline constexpr std::string_view warningNames = "0123456789A";
/// The flag of SQLWARN1, which says that a text was cut to its host variable.
inline constexpr uint32_t truncationWarning = 1;
/// The position of the flag that `SQLWARN1` and its kin name.
std::optional<uint32_t> warningNamed(std::string_view name);
/// Sets that flag and SQLWARN0, and the SQLSTATE of the warning unless there is one.
void addWarning(Status& status, uint32_t flag);

enum class Leaves : uint8_t { No, Program, Abend };

/// One row of the table of commands. Rows that answer differently can share a name, as a WRITE of a
/// keyed file and of another do, so compare names and not addresses.
struct Command {
  Service service = Service::File;
  /// `READ`, `SQL FETCH`, `CICS READQ TS`, `CICS SYNCPOINT ROLLBACK`, `IMS GU`, `MQGET`, `CALL`.
  std::string name;
  /// All that it can answer, plain success first. A file verb's are failures of the device alone:
  /// the others follow from the file's records.
  std::vector<Status> statuses;
  bool fetches = false;        ///< With no reply given, it answers its first Absent status.
  bool iterates = false;       ///< It is repeated until it does.
  bool isRecorded = true;      ///< `$calls` can list it.
  Leaves leaves = Leaves::No;  ///< When it succeeds. Lowering puts a Return or Stop behind it.
  bool countsRows = false;     ///< It can change any number of rows.
  bool readsTerminal = false;
  bool writesTerminal = false;
  bool takesLock = false;
  bool freesLock = false;
};

/// The status that `given` names, in any letter case. SQL takes any SQLCODE.
std::optional<Status> findStatus(const Command& command, std::string_view name);
/// No data could make the service answer so. A file's records give all its other answers.
bool isFailureOfService(const Command& command, const Status& status);
/// What a request gets for which `given` has no reply.
const Status& defaultStatus(const Command& command);

/// What a reply's data has to be, to be one that the service could give.
enum class Content : uint8_t {
  Any,
  Record,         ///< It holds the key that the request's `RIDFLD` has.
  Map,            ///< A symbolic map: lengths, attributes and data, in an input and an output view.
  Count,          ///< A small positive number, such as NUMITEMS or ITEM.
  AbsoluteTime,   ///< From the clock, and so not in the reply.
  FormattedTime,  ///< From the request's `ABSTIME`, as `key` names the form, and so not in the
                  ///< reply.
};

/// What a field of a control block holds after a reply that leaves it out.
enum class Unsaid : uint8_t {
  Kept,
  Unknown,
  Blank,  ///< Zero or spaces if the status is plain, and else unknown.
};

/// A field of a structure that the service fills.
struct Output {
  PlaceId place;
  bool isAlways = false;  ///< Each success sets it, so it is unknown if the reply leaves it out.
};

/// A column's type, as DECLARE TABLE has it.
struct Column {
  std::string name;  ///< `DATE`, `DECIMAL`, `VARCHAR`; empty if it is not known.
  int length = 0;
  int scale = 0;
};

/// One value that goes out, comes back, or both.
struct Parameter {
  /// A CICS option; an SQL column, as `AMOUNT` or `WHERE CUST_ID`; `arg1`. Unique among those that
  /// a request sends, and among those that it receives.
  std::string key;
  ExprId value;          ///< What is sent, if anything.
  PlaceId place;         ///< Where the reply goes, if anywhere.
  ExprId length;         ///< Only so many bytes are sent or received.
  PlaceId lengthOut;     ///< Gets the length of what was received.
  PlaceId indicator;     ///< SQL's: negative for null, either way. Or see `followsPointer`.
  bool isPatch = false;  ///< The reply changes only the fields that it names.
  Content content = Content::Any;
  std::string repeatedKeys;  ///< The key of a sent parameter that the reply must equal.
  /// Of data that the service says is too long if it is: the key by which a reply gives its length.
  std::string lengthKey;
  bool tellsOnlyWhatFits = false;  ///< `lengthOut` is not the length of all of such data.
  std::vector<Output> outputs;     ///< Of a patch: all that it can change, if that is known.
  std::optional<Unsaid> unsaid;    ///< Of a field of a control block, which any status can carry.
  storage::Bytes choices;          ///< The values of such a field of one byte, the likeliest first.
  int most = 0;                    ///< The greatest value of such a number, if it has one.
  Column column;
};

enum class Facet : uint8_t {
  Number,
  Detail,
  Text,
  Warning,  ///< The flag `index` of `warnings`.
  Codes,
  Fixed,     ///< The place's `bytes`, whatever the status.
  Resource,  ///< The name of the request's file or program.
};

struct StatusPlace {
  PlaceId place;
  Facet facet = Facet::Number;
  uint32_t index = 0;
  storage::Bytes bytes;
};

/// What a CICS HANDLE or IGNORE command does with one condition, attention key or `ABEND`.
/// A file verb's failure takes the first that applies: the file's own declarative, which has no
/// name; one named by an open mode; or `ERROR`, which is none, and only skips the phrases and INTO.
struct Handler {
  static constexpr uint32_t ignored = UINT32_MAX;

  std::string name;
  uint32_t diversion = 0;  ///< See Effect. 0 puts the default action back.
};

/// A SORT or MERGE statement is these Effects of kind Sort, by `command`, one after another:
/// - `SORT` or `MERGE`, which empties the sort file, its `file`, and sets SORT-RETURN to 0;
/// - `USING` for each input `file`, or a Perform of the input procedure, with its `RELEASE`s;
/// - `GIVING` for each output `file`, or a Perform of the output procedure, with its `RETURN`s.
/// The records are put in order when the first is taken out.
struct SortKey {
  PlaceId place;
  bool ascending = true;
};

struct Request {
  const Command* command = nullptr;  ///< In the table, which outlives every program.
  InstructionId at;                  ///< Its Effect, or its Call.
  std::string resource;  ///< The file, table, cursor or program, if the source names it.
  /// Else the index of the parameter that holds the name. It is left out of `$calls` if it is
  /// constant, since the name then has it.
  std::optional<uint32_t> resourceParameter;
  std::vector<Parameter> parameters;
  std::vector<std::string> options;  ///< Those without a value, sorted: `ERASE`, `UPDATE`.
  std::string text;                  ///< An SQL statement, with `?` for each host variable.
  /// For each `?`: how many parameters it sends, which is 0 if it receives.
  std::vector<uint32_t> hostWidths;
  std::vector<StatusPlace> statusPlaces;
  /// What the service is free to change, besides the fields that the program looks at: its control
  /// blocks, and RETURN-CODE. No run depends on it, but a proof has to allow for it.
  std::vector<PlaceId> blocks;
  bool takesConditions = false;   ///< CICS: it has RESP or NOHANDLE.
  std::vector<Handler> handlers;  ///< Of `CICS HANDLE ...`, `CICS IGNORE ...` and file verbs.
  uint32_t key = 0;               ///< Of a READ or START: which of the file's `keys`.
  std::vector<SortKey> sortKeys;  ///< Of SORT, MERGE, USING and GIVING.
  bool keepsOrder = false;        ///< It has WITH DUPLICATES.
  FileId sortFile;                ///< Of the same four.
  std::optional<std::array<uint8_t, 256>> collation;  ///< Of the same four, unless it is native.
};

struct Requests {
  Store<RequestId, Request> all;
  std::vector<std::string> declaredTables;  ///< The text of each DECLARE TABLE.
};

inline const Request& requestOf(const Program& program, RequestId id) {
  return program.requests->all[id];
}

/// Null if it has none with that key.
const Parameter* parameterOf(const Request& request, std::string_view key);
bool hasOption(const Request& request, std::string_view option);
/// The parameters that get a query's values, in order.
std::vector<uint32_t> receiversOf(const Request& request);

/// The parameter that has a `lengthKey`; null if none has.
const Parameter* measuredParameter(const Request& request);

/// It is a host variable to which Db2 cuts a longer text.
bool isSqlText(const Program& program, const Request& request, const Parameter& parameter);

/// The row of that name; null if the table has none.
const Command* findCommand(std::string_view name);

struct PointerAt {
  ItemId item;
  uint32_t offset = 0;         ///< From the start of the item that was searched.
  std::vector<uint32_t> rows;  ///< From 1, in each table inside that item.
};

/// The item itself if it is a pointer, and else each pointer in it, in each row.
std::vector<PointerAt> pointersIn(const Program& program, ItemId item);

/// Its `indicator` is a pointer that the request sends. Its `value` is sent too if the pointer
/// leads to it. The last such parameter of each pointer has no value: a run that gets to it with a
/// pointer that leads elsewhere cannot say what was sent.
inline bool followsPointer(const Program& program, const Parameter& parameter) {
  return parameter.indicator &&
         program.formatOf(parameter.indicator).category == storage::Category::Pointer;
}

}  // namespace cobeq::program
