// What an instruction does, apart from where its operands are and what they are called. Two with
// one signature do the same to the same bytes, whatever their verb means.
#pragma once

#include <string>
#include <vector>

#include "cobeq/front/program/program.hpp"

namespace cobeq::prove::versions {

struct Operand {
  program::PlaceId place;
  bool isRead = false;
  bool isWritten = false;
  bool locates = false;  ///< It is a subscript or a length of another operand.
};

/// What a file statement without a declarative does about an error. It is no part of the text,
/// since the file hears nothing of it.
struct FileErrors {
  uint32_t skip = 0;         ///< The diversion that leads past its phrases.
  bool takesRaised = false;  ///< It has AT END or INVALID KEY.

  bool operator==(const FileErrors&) const = default;
};

struct Signature {
  std::string text;
  std::vector<Operand> operands;  ///< In the order in which the text has them.
  std::vector<program::FileId> files;
  std::optional<FileErrors> fileErrors;
  bool usesAddresses = false;
  bool mayReadClock = false;
  bool isPartial = false;  ///< It divides, raises to a power or calls a function.
};

/// It leaves out where control goes.
Signature signatureOf(const program::Program& program, program::InstructionId instruction);
/// Its organisation and records. Its status, keys and counters are the operands.
Signature signatureOf(const program::Program& program, program::FileId file);
/// The options that decide what the unit's instructions do.
std::string signatureOf(const program::Unit& unit);
std::string signatureOf(const storage::Format& format);

}  // namespace cobeq::prove::versions
