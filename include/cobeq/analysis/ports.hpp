// A decision's files and requests: what `given` supplies for them and `expect` records of them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/analysis/tables.hpp"
#include "cobeq/front/program/request.hpp"

namespace cobeq::analysis {

using PortId = Id<struct PortTag>;

/// The most data that a reply can have: MQ's limit for a message, unless that is raised.
inline constexpr int longestMessage = 4 << 20;

/// A field of a record. Its `offset` counts from the record's start, and it has no `region`.
struct Part {
  Field field;
  bool isExamined = false;  ///< Its value can decide something, and is not only copied.
  bool isFiller = false;    ///< It is listed only if it is not blank.
  /// Of a patch: the program fills it before the request, so a reply usually leaves it alone.
  bool isOptional = false;
};

/// One way to read a record. Its parts are in the order of storage, and do not overlap.
struct Layout {
  std::vector<Part> parts;
  storage::Bytes blank;  ///< The whole record as INITIALIZE leaves it. Its size is the record's.
  /// It is written as one value, and not as an object. True of all that a Scalar or Line has.
  bool isPlain = false;
  /// An SQL VARCHAR: a length and a text, which read as one string if the rest is spaces.
  bool isVarchar = false;
};

/// Where the program looks at a record: its area, and the storage that it is copied or passed to.
struct Seat {
  program::RegionId region;
  uint32_t offset = 0;
  uint32_t origin = 0;  ///< The first byte of the record that is there: the one at `offset`.
  uint32_t size = 0;

  bool operator==(const Seat&) const = default;
};

enum class Form : uint8_t {
  /// One part, whose value stands for the whole. What is received has one layout, and what is sent
  /// has one for each format.
  Scalar,
  Line,    ///< Text for people: a string, with one part for all of it.
  Record,  ///< An object, keyed by one of the layouts.
};

/// What a record, an area or a host variable can hold. A key means the same bytes in each layout
/// that has it.
struct Shape {
  Form form = Form::Record;
  std::vector<Layout> layouts;  ///< The likeliest first.
  std::vector<Seat> seats;
  bool keepsLength = false;  ///< A string has its trailing spaces, and is as long as the record.
  bool isMap = false;        ///< A field of LOW-VALUES, as all are that have no part, is `null`.
  bool takesMore = false;    ///< A reply may be longer than its layouts, and is then cut.
  std::vector<std::string> unread;  ///< Keys that a reply may have, and that can change nothing.
};

/// When a generated reply has a field of a control block.
enum class Carried : uint8_t { Never, WithTrouble, Always };

struct Member {
  std::string key;
  ShapeId shape;
  bool isNullable = false;
  /// Then its layouts have only the parts that the program can read after the request.
  bool isPatch = false;
  bool isField = false;  ///< Of a control block, so that it can come with any status.
  Carried carried = Carried::Never;
  bool passesPicture = false;  ///< The program tests this binary number beyond its PICTURE.
};

/// All the requests of one name. Replies are given, and counted, by port.
struct Port {
  std::string name;  ///< `OPEN TRAN-FILE`, `SQL SELECT XFR_PROFILE`, `CICS LINK ERRLOG01`.
  const program::Command* command = nullptr;
  program::FileId file;
  std::vector<program::RequestId> requests;
  /// The command's, with the SQLCODEs that the program names, and then those that differ in details
  /// which it reads. `isUsual` is also true for each that the program names.
  std::vector<program::Status> statuses;
  std::vector<Member> sends;
  std::vector<Member> receives;
  bool isInLoop = false;  ///< One of its requests can be made any number of times in a run.
  std::string lengthKey;  ///< By which a reply gives the whole length of its data.
  bool readsLength = false;
  std::optional<uint32_t> truncated;  ///< The parameter that a generated SQLWARN1 is about.
  /// The decision's tables answer it, unless a reply is given that is more than a plain success.
  bool isOfTables = false;
  std::string whyScripted;  ///< If it is data access that they cannot answer.

  /// What a request gets for which `given` has no reply.
  const program::Status& defaultStatus() const {
    return isOfTables ? statuses.front() : program::defaultStatus(*command);
  }
};

/// How one request's parameters meet its port. Each list has an entry for each parameter.
struct Wiring {
  PortId port;                                    ///< None if the decision cannot reach it.
  std::vector<std::optional<uint32_t>> sends;     ///< In the port's `sends`.
  std::vector<std::optional<uint32_t>> receives;  ///< In the port's `receives`.
  /// The layouts that suit what this request sends, and what it receives.
  std::vector<std::vector<uint32_t>> sendLayouts;
  std::vector<std::vector<uint32_t>> receiveLayouts;
  std::vector<uint32_t> recordLayouts;           ///< Of a WRITE or REWRITE: in the file's `output`.
  bool isRecorded = false;                       ///< It is listed in `$calls`.
  std::shared_ptr<const sql::Statement> access;  ///< What it does to the tables, if anything.
  /// For each parameter of such a statement: the type of its column, if that is certain.
  std::vector<program::Column> columns;
};

struct FilePort {
  ShapeId input;            ///< If `$files` in `given` has its records.
  ShapeId output;           ///< If `$written` has what is written to it. Then any `input` is it.
  bool isScanned = false;   ///< It is read in sequence.
  bool isLookedUp = false;  ///< It is read, started, written or deleted by key.
  bool isUpdated = false;   ///< It is opened I-O or EXTEND, so `$files` in `expect` has it.
  /// Of a paragraph: `INPUT`, `OUTPUT`, `I-O` or `EXTEND` if the file starts open.
  std::string openMode;
};

/// Where a record is likely to have a key of that size: its first fields, or else the first field
/// of that size.
std::optional<uint32_t> likelyKeyOffset(const Layout& layout, uint32_t size);

/// One source gives the same ports, layouts and keys in every dialect.
struct Ports {
  Store<ShapeId, Shape> shapes;
  Store<PortId, Port> all;
  Store<program::RequestId, Wiring> wiring;
  Store<program::FileId, FilePort> files;
  Store<TableId, Table> tables;
  bool recordsCalls = false;  ///< `$calls` is in `expect`.
  /// What the tables were made from. There is none if all data access is requests and replies.
  Definitions definitions;
};

}  // namespace cobeq::analysis
