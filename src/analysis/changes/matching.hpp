// Finds which names, parts and lines of two versions of one program are the same ones.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "changes/alignment.hpp"
#include "changes/words.hpp"

namespace cobeq::analysis::outlining {

enum Age : uint8_t { Older, Newer };

class Matching {
 public:
  Matching(std::span<const formats::OutlinePart> older,
           std::span<const formats::OutlinePart> newer);

  const std::vector<WordedPart>& parts(Age age) const { return parts_[age]; }
  /// The part of the other version, or `unpaired`.
  uint32_t partnerOf(Age age, uint32_t part) const { return partners_[age][part]; }
  /// Pairs equal lines, and then lines that are edits of each other.
  Alignment align(uint32_t olderPart) const;

  /// The same for words that are the same but for renamings.
  uint64_t keyOf(Age age, std::span<const uint32_t> words) const;
  /// Likewise of a row's first field; 0 if it has no other.
  uint64_t rowKeyOf(Age age, const WordedLine& row) const;
  const Vocabulary& vocabulary() const { return vocabulary_; }
  /// Old words, each with the new one.
  const std::map<uint32_t, uint32_t>& renamings() const { return renamings_; }

 private:
  using Votes = std::map<std::pair<uint32_t, uint32_t>, uint32_t>;
  /// Each step matches more of the parts, on weaker evidence.
  enum class Evidence : uint8_t { Code, Data, Likeness };

  void findOpenNames();
  std::vector<uint64_t> keysOf(Age age, uint32_t part) const;
  Alignment alignEqual(uint32_t olderPart) const;
  uint32_t likenessOf(formats::PartKind kind, const WordedLine& older,
                      const WordedLine& newer) const;
  void link(uint32_t older, uint32_t newer);
  void matchByKey(const std::function<uint64_t(Age, uint32_t)>& key, bool takesTwins);
  void matchByLikeness();
  void matchParts(Evidence evidence);
  Votes votesOf(Evidence evidence) const;
  bool learn(Evidence evidence);

  Vocabulary vocabulary_;
  std::array<std::vector<WordedPart>, 2> parts_;
  std::array<std::vector<uint32_t>, 2> partners_;
  /// What each word stands for: itself, its new name, or `anyName` while that is not known.
  std::array<std::vector<uint32_t>, 2> meanings_;
  std::map<uint32_t, uint32_t> renamings_;
};

}  // namespace cobeq::analysis::outlining
