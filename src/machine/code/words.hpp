// Core code as a row of operations on machine words, for the usual run: its numbers are concrete
// and valid, and it meets no hazard. Any other run is declined, and left as it was found.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "cobeq/core/code.hpp"

namespace cobeq::machine {

struct Run;

using Wide = Integer::Word;
using Register = uint16_t;

// These three registers hold zero. Those up to `firstConstant` last for one instruction.
inline constexpr Register noBase = 0;
inline constexpr Register literalBase = 1;
inline constexpr Register repeatedBase = 2;
inline constexpr Register firstConstant = 256;

/// Bytes of storage, or by its base those of a literal.
struct WordText {
  Register base = noBase;
  Register size = 0;
  uint32_t offset = 0;

  bool isLiteral() const { return base == literalBase || base == repeatedBase; }
};

struct WordOperation {
  enum class Kind : uint8_t {
    // These can decline.
    Base,    ///< The address of region `number`, which must have `text.offset` bytes.
    Locate,  ///< That address plus `a`, where `b` bytes must be.
    Within,  ///< `a` must lie from `b` to `c`.
    LoadDigits,
    Load,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    IsSet,
    IsSetAndConcrete,
    Raised,
    UsualReadings,
    Offer,
    RelateBytes,  ///< As RelateNumbers, for texts of one size that must be set.
    // These cannot.
    Choose,
    DayNumber,
    Equal,
    Less,
    And,
    Not,
    IsNumeric,
    InClass,
    Index,
    RelateNumbers,  ///< `number` has a bit each for less, equal and greater, if it then holds.
    RelateTexts,
    TellNumbers,  ///< The observer decides the branch.
    TellTruth,
    Raise,
    // These write.
    PutBytes,
    PutDigits,
    Put,
    Edit,
    CopyAll,
    Copy,
  };

  Kind kind = Kind::Base;
  Register to = 0;
  Register a = 0;
  Register b = 0;
  Register c = 0;
  uint16_t step = 0;  ///< In the code.
  int32_t number = 0;
  WordText text;
  WordText other;  ///< The sender, or the right side.
  const storage::Format* format = nullptr;
};

/// All of a machine's code lies together in the order in which it first ran, which suits the cache.
struct WordStore {
  std::vector<WordOperation> operations;
  std::vector<Wide> registers = std::vector<Wide>(firstConstant);
  std::map<Wide, Register> constants;
  storage::Bytes literals = storage::Bytes(8, '\0');  ///< Eight bytes can be read before any end.
};

/// One instruction's operations.
struct Words {
  const core::Code* code = nullptr;
  uint32_t first = 0;
  uint32_t end = 0;
  Register result = 0;
  bool declinesLate = false;  ///< After it has written.
};

/// Nothing if no usual run could take it. With `isWatched` it tells the observer what the general
/// operation would.
std::optional<Words> compileWords(const Run& run, WordStore& store, const core::Code& code,
                                  bool isWatched);
/// Returns false if it declines. Else a branch's way is in the register `result`.
bool evaluateWords(Run& run, WordStore& store, const Words& words);

}  // namespace cobeq::machine
