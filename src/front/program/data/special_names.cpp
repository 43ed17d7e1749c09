// SPECIAL-NAMES: collating sequence, classes, symbolic characters, switches.
#include <algorithm>
#include <array>
#include <numeric>

#include "build_steps.hpp"
#include "cobeq/base/text.hpp"
#include "data/declare.hpp"
#include "lower/operands.hpp"
#include "names.hpp"

namespace cobeq::program {
namespace {

using Ranks = std::array<uint8_t, 256>;

/// The rank of each byte under GnuCOBOL's `ALPHABET IS EBCDIC`, which is no IBM code page.
constexpr std::string_view gnuCobolEbcdic =
    "00010203372d2e2f1605250b0c0d0e0f101112133c3d322618193f271c1d1e1f"
    "405a7f7b5b6c507d4d5d5c4e6b604b61f0f1f2f3f4f5f6f7f8f97a5e4c7e6e6f"
    "7cc1c2c3c4c5c6c7c8c9d1d2d3d4d5d6d7d8d9e2e3e4e5e6e7e8e9ade0bd5f6d"
    "79818283848586878889919293949596979899a2a3a4a5a6a7a8a9c06ad0a107"
    "68dc5142434447485253545756586367719c9ecbcccddbdddfecfcb0b1b23eb4"
    "4555cede49699a9bab9fbab8b7aa8a8bb6b5624f6465662021227023727374be"
    "7677788024158c8d8e41061728299d2a2b2c090aac4aaeaf1b3031fa1a333435"
    "36590838bc39a0bfca3afe3b04cfda14e18f4675fdebeeed90efb3fbb9eabbff";

/// A number is an ordinal in the native order.
storage::Bytes charactersOf(UnitContext& unit, const syntax::Expr& expr) {
  const Expr literal = literalOf(unit, expr);
  if (literal.kind != ExprKind::Number) return literal.bytes;
  const int64_t ordinal = literal.number.cutTo(0).units.toInt64();
  if (ordinal < 1 || ordinal > 256)
    unit.refuse(expr.tokens, literal.text + " is no character's ordinal");
  return {static_cast<char>(ordinal - 1)};
}

storage::Bytes charactersOf(UnitContext& unit, const syntax::ValueRange& range) {
  storage::Bytes characters = charactersOf(unit, range.low);
  if (!range.high) return characters;
  const auto last = static_cast<uint8_t>(charactersOf(unit, *range.high).front());
  characters.resize(1);
  for (auto at = static_cast<uint8_t>(characters.front()); at != last;) {
    at += at < last ? 1 : -1;
    characters += static_cast<char>(at);
  }
  return characters;
}

struct Sequence {
  Ranks ranks{};
  char lowest = '\0';
  char highest = '\xff';
};

Sequence listedSequence(UnitContext& unit, const syntax::Alphabet& alphabet) {
  Sequence sequence;
  std::array<bool, 256> listed{};
  int rank = -1;
  const auto add = [&](char character, bool sharesRank) {
    if (std::exchange(listed[static_cast<uint8_t>(character)], true)) return;
    if (rank < 0) sequence.lowest = character;
    if (!sharesRank || rank < 0) ++rank;
    sequence.ranks[static_cast<uint8_t>(character)] = rank;
    sequence.highest = character;
  };
  for (const syntax::ValueRange& range : alphabet.characters) {
    for (const char character : charactersOf(unit, range)) add(character, false);
    for (const syntax::Expr& also : range.also) add(charactersOf(unit, also).front(), true);
  }
  for (int byte = 0; byte < 256; ++byte) add(static_cast<char>(byte), false);
  return sequence;
}

Sequence sequenceOf(UnitContext& unit, const std::string& name) {
  const auto& alphabets = unit.source.configuration.alphabets;
  const auto alphabet = std::ranges::find(alphabets, name, &syntax::Alphabet::name);
  if (alphabet != alphabets.end() && alphabet->standard.empty()) {
    return listedSequence(unit, *alphabet);
  }
  const std::string& standard = alphabet != alphabets.end() ? alphabet->standard : name;
  const storage::CodePage& codePage = unit.dialect.codePage;
  Sequence sequence;
  std::iota(sequence.ranks.begin(), sequence.ranks.end(), 0);
  if (standard == "EBCDIC") {
    if (!codePage.isEbcdic) {
      std::ranges::copy(fromHex(gnuCobolEbcdic).value_or(""), sequence.ranks.begin());
    }
  } else if (standard == "ASCII" || standard.starts_with("STANDARD-")) {
    Ranks order = sequence.ranks;
    std::ranges::sort(order, {}, [&](uint8_t byte) { return codePage.toUnicode[byte]; });
    for (int rank = 0; rank < 256; ++rank) sequence.ranks[order[rank]] = rank;
    sequence.highest = static_cast<char>(order.back());
  } else if (standard != "NATIVE") {
    unit.error(unit.source.environment.header, "the alphabet " + name + " is not defined",
               "Declare it in SPECIAL-NAMES.");
  }
  return sequence;
}

void declareCharacters(UnitContext& unit) {
  const syntax::Configuration& configuration = unit.source.configuration;
  for (const syntax::SymbolicCharacter& character : configuration.symbolicCharacters) {
    uint32_t byte = (character.ordinal - 1) & 255;
    if (!character.alphabet.empty()) {
      const Ranks ranks = sequenceOf(unit, character.alphabet).ranks;
      byte = (std::ranges::find(ranks, byte) - ranks.begin()) & 255;
    }
    declareSymbol(unit, character.name, {.kind = SymbolKind::Character, .number = byte});
  }
  if (!configuration.collatingSequence.empty()) {
    const Sequence sequence = sequenceOf(unit, configuration.collatingSequence);
    unit.lowValue = sequence.lowest;
    unit.highValue = sequence.highest;
    unit.program.units[unit.id].collation = collationOf(unit, configuration.collatingSequence);
  }
  for (const syntax::CharacterClass& characterClass : configuration.classes) {
    storage::Bytes& members = unit.classes[characterClass.name];
    for (const syntax::ValueRange& range : characterClass.characters) {
      members += charactersOf(unit, range);
    }
  }
}

/// A switch is one digit that all units share. It starts off, as under the default run options.
void declareSwitches(UnitContext& unit) {
  for (const syntax::Mnemonic& mnemonic : unit.source.configuration.mnemonics) {
    const std::string& device = mnemonic.device;
    if (mnemonic.whenOn.empty() && mnemonic.whenOff.empty() && !device.starts_with("UPSI-") &&
        !device.starts_with("SW")) {
      continue;
    }
    ItemId& item = unit.context.switches[device];
    if (!item) {
      item = unit.addLoneItem(device, Section::Register, {.picture = "9"});
      unit.program.regions[unit.program.items[item].region].external = true;
      unit.program.itemsByName[device].push_back(item);
    }
    declareSymbol(unit, mnemonic.whenOn, {.kind = SymbolKind::Switch, .item = item, .number = 1});
    declareSymbol(unit, mnemonic.whenOff, {.kind = SymbolKind::Switch, .item = item});
  }
}

}  // namespace

std::optional<std::array<uint8_t, 256>> collationOf(UnitContext& unit,
                                                    const std::string& alphabet) {
  // In an alphabet, LOW-VALUE and HIGH-VALUE are always the native ones.
  const char low = std::exchange(unit.lowValue, Sequence().lowest);
  const char high = std::exchange(unit.highValue, Sequence().highest);
  const Ranks ranks = sequenceOf(unit, alphabet).ranks;
  unit.lowValue = low;
  unit.highValue = high;
  if (std::ranges::adjacent_find(ranks, std::greater_equal()) == ranks.end()) return std::nullopt;
  return ranks;
}

void declareSpecialNames(UnitContext& unit) {
  applyOptions(unit);
  try {
    declareCharacters(unit);
    if (unit.doubt && !unit.doubt->empty()) throw NotModelled{*unit.doubt};
  } catch (const NotModelled& cause) {
    unit.error(unit.source.environment.header, "SPECIAL-NAMES cannot be used: " + cause.reason,
               "Every comparison depends on its alphabets and classes.");
    unit.context.errorsOfFile[unit.fileIndex].back().missingCopybooks = cause.missingCopybooks;
  }
  declareSwitches(unit);
}

}  // namespace cobeq::program
