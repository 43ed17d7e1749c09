// The 80-byte records of the fixtures file and the results file. templates/driver.cbl is the other
// side of both, and docs/reference/commands/zos.md lists their kinds.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "zos/cases.hpp"

namespace cobeq::harness::zos {

inline constexpr size_t cardSize = 80;
/// Of a displayed line in the log, after its control character. A longer one takes several.
inline constexpr size_t logLineSize = 120;

/// The kind and the numbers are text in the kit's code page. The data is bytes.
struct Card {
  char kind = ' ';
  uint32_t slot = 0;
  uint64_t position = 0;
  storage::Bytes data;  ///< At most a block.
};

/// Nothing if its numbers are no numbers.
std::optional<Card> cardOf(storage::ByteView bytes, const storage::CodePage& codePage);

/// The data of the first card: this word, the probe, and then the four ids.
inline constexpr std::string_view signature = "COBEQ";
/// Bytes that no transfer in text mode leaves as they are.
inline constexpr std::string_view probe{"\x00\x0A\x0D\x15\x25\x41\xC1\xFF", 8};
inline constexpr size_t idSize = 12;
inline constexpr uint32_t cardVersion = 1;

enum class HeaderId : uint8_t { Kit, Decision, Source, Plan };

/// Of the program, entry and paragraph.
std::string decisionIdOf(const formats::Suite& suite);
/// Of the source and the compiler's options.
std::string sourceIdOf(const formats::Suite& suite);
/// Of all that the kit holds.
std::string kitIdOf(const Bench& bench);

/// The cases that are staged, numbered from 1.
std::string fixturesFileOf(const Bench& bench);

}  // namespace cobeq::harness::zos
