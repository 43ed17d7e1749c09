// What a decision reads and writes, and the way from keys and values to bytes and back.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cobeq/formats/value.hpp"
#include "cobeq/front/program/program.hpp"

namespace cobeq::analysis {

struct ByteRange {
  program::RegionId region;
  uint32_t offset = 0;
  uint32_t size = 0;

  bool operator==(const ByteRange&) const = default;
};

/// One elementary item, in one row of each table that it is in. Only `region`, `offset`, `size` and
/// `format` say where and what it is: the field may be a part of `item`, and `item` may belong to
/// another record, through which the program reads an opaque buffer.
struct Field {
  std::string key;        ///< Its alias, else `reference`.
  std::string reference;  ///< `AMOUNT OF CLAIM-IN`, `RATE(2, 5)`.
  program::ItemId item;
  program::RegionId region;
  uint32_t offset = 0;
  uint32_t size = 0;
  program::FormatId format;
  std::vector<uint32_t> rows;  ///< The subscripts of `item`.
  program::ItemId buffer;  ///< The item of `region` that holds it, if `item` is not of `region`.
  /// It is an input only since some path leaves it, an output, as it came.
  bool isKept = false;
  bool fillsBytes = false;  ///< A service sets it, so a binary one holds all that its bytes can.

  ByteRange range() const { return {region, offset, size}; }
};

/// One source gives the same keys, in the same order, in every dialect.
struct Interface {
  std::vector<Field> inputs;   ///< In the order of storage. They never overlap.
  std::vector<Field> outputs;  ///< Likewise. A field can be in both.
  /// The other bytes of `visible` that a run can change: scratch items, FILLER, pointers, and
  /// outputs that the configuration removed.
  std::vector<ByteRange> scratch;
  /// Items that the decision reads and that nothing writes, so that they keep their VALUE.
  std::vector<program::ItemId> constants;
  /// The regions that the decision's caller supplies and sees.
  std::vector<program::RegionId> visible;
  /// Of a CICS program: the input that is EIBCALEN, and the region whose length that is.
  std::optional<uint32_t> commareaLength;
  program::RegionId commarea;
  /// WORKING-STORAGE that a call can write and a later call can read first.
  std::vector<ByteRange> state;
  bool readsClock = false;                    ///< `$clock` is in `given`.
  bool displays = false;                      ///< `$display` is in `expect`.
  bool setsReturnCode = false;                ///< `$returnCode` is in `expect`.
  std::vector<program::FileId> writtenFiles;  ///< Under `$written` in `expect`.
};

struct FieldError {
  std::string message;
};

/// The bytes of a value in the contract's form. A number may be spelled in any way that is exact.
std::variant<storage::Bytes, FieldError> encode(const program::Program& program, const Field& field,
                                                const formats::Value& value);
/// The value of a field's bytes, in the contract's form.
formats::Value decode(const program::Program& program, const Field& field, storage::ByteView bytes);

}  // namespace cobeq::analysis
