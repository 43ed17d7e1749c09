#include "zos/cards.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"

namespace cobeq::harness::zos {
namespace {

constexpr size_t headSize = cardSize - blockSize;

std::string shortId(std::string_view text) { return upperCase(sha256(text).substr(0, idSize)); }

class CardWriter {
 public:
  explicit CardWriter(const storage::CodePage& codePage) : codePage_(codePage) {}

  /// Letters, digits and plain punctuation, which all EBCDIC pages have in the same places.
  storage::Bytes plain(std::string_view text) const {
    constexpr std::string_view marks = " -_.,:+=()/<>";
    storage::Bytes bytes;
    for (const char c : text.substr(0, blockSize)) {
      const bool isPlain = isLetter(c) || isDigit(c) || marks.find(c) != marks.npos;
      bytes += static_cast<char>(codePage_.of(isPlain ? c : '?'));
    }
    return bytes;
  }

  void add(const Card& card) {
    bytes_ += plain(
        fmt::format("{}{:03}{:09}{:03}", card.kind, card.slot, card.position, card.data.size()));
    bytes_.append(card.data).append(blockSize - card.data.size(), codePage_.of(' '));
  }

  /// Neighbours share cards.
  void addInputs(char kind, const Bench& bench, std::span<const analysis::Assignment> inputs) {
    Card card{kind};
    for (const auto& [region, offset, bytes] : inputs) {
      const uint32_t place = bench.placeOf(region, offset, bytes.size()).value_or(0);
      for (size_t at = 0; at < bytes.size(); ++at) {
        if (card.data.size() == blockSize || card.position + card.data.size() != place + at) {
          if (!card.data.empty()) add(card);
          card = {kind, 0, place + at};
        }
        card.data += bytes[at];
      }
    }
    if (!card.data.empty()) add(card);
  }

  void addFile(uint32_t slot, const std::vector<analysis::Buffer>& records) {
    add({'O', slot});
    for (const analysis::Buffer& record : records) {
      size_t at = 0;
      for (; record.bytes.size() - at > blockSize; at += blockSize) {
        add({'D', slot, 0, record.bytes.substr(at, blockSize)});
      }
      add({'R', slot, record.number, record.bytes.substr(at)});
    }
    add({'C', slot});
  }

  std::string take() { return std::move(bytes_); }

 private:
  const storage::CodePage& codePage_;
  std::string bytes_;
};

/// The blocks that hold an expected field, which come back whether or not they have changed.
std::set<uint32_t> wantedBlocks(const Bench& bench) {
  std::set<std::string> keys;
  for (const Case& one : bench.cases) {
    for (const auto& [key, value] : one.expect) keys.insert(key);
  }
  std::set<uint32_t> blocks;
  for (const std::string& key : keys) {
    const auto field = bench.fieldOf(key);
    if (!field) continue;
    const auto place = bench.placeOf(field->region, field->offset, field->size);
    if (!place) continue;
    for (uint32_t block = *place / blockSize; block * blockSize < *place + field->size; ++block) {
      blocks.insert(block);
    }
  }
  return blocks;
}

}  // namespace

std::optional<Card> cardOf(storage::ByteView bytes, const storage::CodePage& codePage) {
  const std::string head = codePage.decode(bytes.substr(0, headSize));
  if (bytes.size() < cardSize || head.size() != headSize || !allDigits(head.substr(1))) {
    return std::nullopt;
  }
  const size_t size = std::stoul(head.substr(13));
  if (size > blockSize) return std::nullopt;
  return Card{head.front(), static_cast<uint32_t>(std::stoul(head.substr(1, 3))),
              std::stoull(head.substr(4, 9)), storage::Bytes(bytes.substr(headSize, size))};
}

std::string decisionIdOf(const formats::Suite& suite) {
  const formats::Origin& origin = suite.origin;
  return shortId(upperCase(origin.program + "/" + origin.entry + "/" + origin.paragraph));
}

std::string sourceIdOf(const formats::Suite& suite) {
  const formats::DialectRecord& dialect = suite.origin.dialect;
  return shortId(fmt::format("{} {} {} {} {} {}{}", suite.origin.sourceHash, dialect.name,
                             dialect.codePage, dialect.trunc, dialect.arith, dialect.numproc,
                             dialect.options));
}

std::string kitIdOf(const Bench& bench) {
  std::string text = bench.plan.id + bench.codePage.name;
  for (const Case& one : bench.cases) {
    if (one.refusal.empty()) text += one.hash;
  }
  return shortId(text);
}

std::string fixturesFileOf(const Bench& bench) {
  const formats::Suite& suite = bench.suite;
  CardWriter cards(bench.codePage);
  const auto staged = std::ranges::count(bench.cases, "", &Case::refusal);
  cards.add({'H', cardVersion, static_cast<uint64_t>(staged),
             cards.plain(signature) + storage::Bytes(probe) +
                 cards.plain(kitIdOf(bench) + decisionIdOf(suite) + sourceIdOf(suite) +
                             upperCase(bench.plan.id.substr(0, idSize)))});
  cards.add({'N', 0, 0, cards.plain(suite.decision)});
  cards.addInputs('I', bench, bench.common);
  for (const uint32_t block : wantedBlocks(bench)) cards.add({'W', 0, block + 1});
  uint64_t number = 0;
  for (const Case& one : bench.cases) {
    if (!one.refusal.empty()) continue;
    cards.add({'B', 0, ++number, cards.plain(one.id)});
    cards.add({'K', 0, number, cards.plain(one.hash)});
    for (const Call& call : one.calls) {
      cards.addInputs('G', bench, call.assignments);
      if (&call != &one.calls.back()) cards.add({'P'});
    }
    for (uint32_t slot = 0; slot < bench.plan.dataSets.size(); ++slot) {
      const DataSet& dataSet = bench.plan.dataSets[slot];
      if (!dataSet.isPrinted) cards.addFile(slot + 1, one.calls.back().staged.files[dataSet.file]);
    }
    cards.add({'E', 0, number});
  }
  cards.add({'Z'});
  return cards.take();
}

}  // namespace cobeq::harness::zos
