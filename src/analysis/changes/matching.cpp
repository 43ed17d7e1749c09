// A name that only one version has is *open*, and equal to any other open name. Lines that are
// paired in that way vote for renamings, and each renaming lets more parts and lines be paired.
#include "changes/matching.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <unordered_set>

#include "changes/rows.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/mixed.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::analysis::outlining {
namespace {

using formats::PartKind;

constexpr uint32_t anyName = UINT32_MAX;
constexpr int mostRoundsOfLearning = 24;
constexpr size_t mostComparedParts = 1'000'000;

/// The share, in percent, of what two sorted lists have in common.
template <class T>
uint32_t sharedPercent(const std::vector<T>& a, const std::vector<T>& b) {
  std::vector<T> common;
  std::ranges::set_intersection(a, b, std::back_inserter(common));
  return common.empty() ? 0 : 200 * common.size() / (a.size() + b.size());
}

bool isCode(PartKind kind) { return kind == PartKind::Paragraph || kind == PartKind::Heading; }

/// The names that a part brings in: its own, its items', and those of programs, files and indexes.
std::vector<uint32_t> namesDeclaredBy(const WordedPart& part, const Vocabulary& vocabulary) {
  std::vector<uint32_t> names{part.name};
  for (const WordedLine& line : part.lines) {
    names.push_back(line.declared);
    bool isIndex = false;
    for (size_t at = 1; at < line.words.size(); ++at) {
      const std::string_view before = vocabulary.word(line.words[at - 1]);
      isIndex = isIndex || before == "INDEXED";
      if (part.part->kind == PartKind::Heading ? isOneOf(before, "FD SD")
                                               : isIndex && part.part->kind == PartKind::Record)
        names.push_back(line.words[at]);
    }
  }
  return names;
}

}  // namespace

Matching::Matching(std::span<const formats::OutlinePart> older,
                   std::span<const formats::OutlinePart> newer) {
  for (const auto& part : older) parts_[Older].push_back(wordedPart(part, vocabulary_));
  for (const auto& part : newer) parts_[Newer].push_back(wordedPart(part, vocabulary_));
  findOpenNames();
  for (int round = 0; round < mostRoundsOfLearning; ++round) {
    if (!learn(Evidence::Code) && !learn(Evidence::Data) && !learn(Evidence::Likeness)) break;
  }
  matchParts(Evidence::Likeness);
  for (std::vector<uint32_t>& meanings : meanings_) {
    for (uint32_t word = 0; word < meanings.size(); ++word) {
      if (meanings[word] == anyName) meanings[word] = word;
    }
  }
}

void Matching::findOpenNames() {
  std::array<std::vector<uint32_t>, 2> names;
  for (const Age age : {Older, Newer}) {
    for (const WordedPart& part : parts_[age]) {
      const std::vector<uint32_t> own = namesDeclaredBy(part, vocabulary_);
      names[age].insert(names[age].end(), own.begin(), own.end());
    }
    if (!parts_[age].empty())
      names[age].push_back(vocabulary_.numberOf(parts_[age].front().part->program));
    std::ranges::sort(names[age]);
  }
  for (const Age age : {Older, Newer}) {
    meanings_[age].resize(vocabulary_.size());
    std::iota(meanings_[age].begin(), meanings_[age].end(), 0);
    for (const uint32_t name : names[age]) {
      const std::string_view word = vocabulary_.word(name);
      if (name != 0 && !isOneOf(word, "BY FILLER") && !allDigits(word) &&
          !std::ranges::binary_search(names[1 - age], name))
        meanings_[age][name] = anyName;
    }
  }
}

uint64_t Matching::keyOf(Age age, std::span<const uint32_t> words) const {
  uint64_t key = 1;
  for (const uint32_t word : words) key = mixed(key, meanings_[age][word]);
  return key;
}

uint64_t Matching::rowKeyOf(Age age, const WordedLine& row) const {
  const size_t words = wordsOfLine(keyOfRow(row.text)).size();
  return words == 0 ? 0 : keyOf(age, std::span(row.words).first(words));
}

std::vector<uint64_t> Matching::keysOf(Age age, uint32_t part) const {
  return mapped(parts_[age][part].lines,
                [&](const WordedLine& line) { return keyOf(age, line.words); });
}

/// A statement that is written many times goes to the twin with the same surroundings.
Alignment Matching::alignEqual(uint32_t olderPart) const {
  const std::array<uint32_t, 2> places{olderPart, partners_[Older][olderPart]};
  std::array<std::vector<uint64_t>, 2> own, withParent, withAll;
  for (const Age age : {Older, Newer}) {
    const std::vector<WordedLine>& lines = parts_[age][places[age]].lines;
    withParent[age] = own[age] = keysOf(age, places[age]);
    for (size_t at = 0; at < lines.size(); ++at) {
      if (lines[at].parent != unpaired)
        withParent[age][at] = mixed(withParent[age][lines[at].parent], own[age][at]);
    }
    withAll[age] = withParent[age];
    for (size_t at = lines.size(); at-- > 0;) {
      if (const uint32_t parent = lines[at].parent; parent != unpaired)
        withAll[age][parent] = mixed(withAll[age][parent], withAll[age][at]);
    }
  }
  Alignment alignment(own[Older].size(), own[Newer].size());
  for (const auto* keys : {&withAll, &withParent, &own})
    alignment.pairEqual((*keys)[Older], (*keys)[Newer]);
  return alignment;
}

uint32_t Matching::likenessOf(PartKind kind, const WordedLine& older,
                              const WordedLine& newer) const {
  if (older.words.empty() || newer.words.empty()) return 0;
  const auto sortedWords = [&](Age age, const WordedLine& line) {
    auto words = mapped(line.words, [&](uint32_t word) { return meanings_[age][word]; });
    std::ranges::sort(words);
    return words;
  };
  const uint32_t shared = sharedPercent(sortedWords(Older, older), sortedWords(Newer, newer));
  constexpr uint32_t whole = 100;
  if (kind == PartKind::Record && (older.declared != 0 || newer.declared != 0))
    return meanings_[Older][older.declared] == newer.declared ? whole + shared : 0;
  if (kind == PartKind::Table) return shared + 1;
  const bool hasSameVerb = meanings_[Older][older.words[0]] == newer.words[0];
  return shared >= (hasSameVerb ? 30 : 50) ? shared + (hasSameVerb ? whole / 2 : 0) : 0;
}

Alignment Matching::align(uint32_t olderPart) const {
  const uint32_t newerPart = partners_[Older][olderPart];
  const WordedPart& older = parts_[Older][olderPart];
  const WordedPart& newer = parts_[Newer][newerPart];
  std::array keys{keysOf(Older, olderPart), keysOf(Newer, newerPart)};
  if (older.part->kind == PartKind::Table) {
    for (const Age age : {Older, Newer}) {
      keys[age] = mapped((age == Older ? older : newer).lines,
                         [&](const WordedLine& row) { return rowKeyOf(age, row); });
    }
    // Rows without keys are known by their subscripts.
    if (keys[Older] == keys[Newer]) return Alignment::inStep(keys[Older].size());
  }
  Alignment alignment = alignEqual(olderPart);
  alignment.pairEqual(keys[Older], keys[Newer]);
  // A line whose like stands elsewhere has moved, and is no edit of what took its place.
  std::array<std::unordered_set<uint64_t>, 2> left;
  for (const Age age : {Older, Newer}) {
    for (uint32_t at = 0; at < keys[age].size(); ++at) {
      const uint32_t partner = age == Older ? alignment.newerOf(at) : alignment.olderOf(at);
      if (partner == unpaired && keys[age][at] != 0) left[age].insert(keys[age][at]);
    }
  }
  alignment.pairBest([&](uint32_t a, uint32_t b) {
    const bool hasMoved =
        left[Newer].contains(keys[Older][a]) || left[Older].contains(keys[Newer][b]);
    return hasMoved ? 0 : likenessOf(older.part->kind, older.lines[a], newer.lines[b]);
  });
  return alignment;
}

void Matching::link(uint32_t older, uint32_t newer) {
  partners_[Older][older] = newer;
  partners_[Newer][newer] = older;
}

/// The key 0 matches nothing. Parts that share a key are matched in order, or else left.
void Matching::matchByKey(const std::function<uint64_t(Age, uint32_t)>& key, bool takesTwins) {
  std::map<std::pair<PartKind, uint64_t>, std::array<std::vector<uint32_t>, 2>> groups;
  for (const Age age : {Older, Newer}) {
    for (uint32_t at = 0; at < parts_[age].size(); ++at) {
      if (partners_[age][at] != unpaired) continue;
      const WordedPart& part = parts_[age][at];
      const uint64_t own = key(age, at);
      const uint64_t section = part.part->kind == PartKind::Record ? keyOf(age, part.section) : 0;
      if (own != 0) groups[{part.part->kind, mixed(own, section)}][age].push_back(at);
    }
  }
  for (const auto& [shared, group] : groups) {
    if (!takesTwins && (group[Older].size() > 1 || group[Newer].size() > 1)) continue;
    for (size_t at = 0; at < std::min(group[Older].size(), group[Newer].size()); ++at)
      link(group[Older][at], group[Newer][at]);
  }
}

void Matching::matchByLikeness() {
  std::array<std::vector<std::pair<uint32_t, std::vector<uint64_t>>>, 2> left;
  for (const Age age : {Older, Newer}) {
    for (uint32_t at = 0; at < parts_[age].size(); ++at) {
      if (partners_[age][at] != unpaired || parts_[age][at].lines.size() < 2) continue;
      std::ranges::sort(left[age].emplace_back(at, keysOf(age, at)).second);
    }
  }
  if (left[Older].size() * left[Newer].size() > mostComparedParts) return;
  std::vector<std::tuple<int, uint32_t, uint32_t>> candidates;
  for (const auto& [older, olderKeys] : left[Older]) {
    for (const auto& [newer, newerKeys] : left[Newer]) {
      const WordedPart& a = parts_[Older][older];
      const WordedPart& b = parts_[Newer][newer];
      if (a.part->kind != b.part->kind ||
          (a.part->kind == PartKind::Record && keyOf(Older, a.section) != keyOf(Newer, b.section)))
        continue;
      const int shared = static_cast<int>(sharedPercent(olderKeys, newerKeys));
      if (shared >= 50) candidates.emplace_back(-shared, older, newer);
    }
  }
  std::ranges::sort(candidates);
  for (const auto& [rank, older, newer] : candidates) {
    if (partners_[Older][older] == unpaired && partners_[Newer][newer] == unpaired)
      link(older, newer);
  }
}

void Matching::matchParts(Evidence evidence) {
  for (const Age age : {Older, Newer}) partners_[age].assign(parts_[age].size(), unpaired);
  const auto byName = [&](Age age, uint32_t at) -> uint64_t {
    const WordedPart& part = parts_[age][at];
    const bool isNameless = part.name == 0 && part.part->kind == PartKind::Record;
    const uint32_t name = meanings_[age][part.name];
    return isNameless || name == anyName ? 0 : mixed(1, name);
  };
  const auto byPath = [&](Age age, uint32_t at) {
    const uint64_t name = byName(age, at);
    return name == 0 ? 0 : mixed(name, keyOf(age, parts_[age][at].section));
  };
  const auto byContent = [&](Age age, uint32_t at) {
    const std::vector<uint64_t> keys = keysOf(age, at);
    return std::accumulate(keys.begin(), keys.end(), uint64_t{1}, mixed);
  };
  matchByKey(byPath, false);
  matchByKey(byContent, evidence == Evidence::Likeness);
  matchByKey(byPath, true);
  matchByKey(byName, true);
  if (evidence == Evidence::Likeness) matchByLikeness();
}

Matching::Votes Matching::votesOf(Evidence evidence) const {
  Votes votes;
  const auto vote = [&](uint32_t older, uint32_t newer) {
    if (meanings_[Older][older] == anyName && meanings_[Newer][newer] == anyName)
      ++votes[{older, newer}];
  };
  const auto hasOpenName = [&](const WordedLine& line) {
    return std::ranges::any_of(line.words,
                               [&](uint32_t word) { return meanings_[Older][word] == anyName; });
  };
  for (uint32_t part = 0; part < parts_[Older].size(); ++part) {
    const WordedPart& older = parts_[Older][part];
    if (partners_[Older][part] == unpaired || std::ranges::none_of(older.lines, hasOpenName) ||
        (evidence == Evidence::Code && !isCode(older.part->kind)))
      continue;
    const WordedPart& newer = parts_[Newer][partners_[Older][part]];
    const Alignment alignment = alignEqual(part);
    for (uint32_t at = 0; at < older.lines.size(); ++at) {
      if (alignment.newerOf(at) == unpaired) continue;
      const std::vector<uint32_t>& words = newer.lines[alignment.newerOf(at)].words;
      for (size_t word = 0; word < std::min(words.size(), older.lines[at].words.size()); ++word)
        vote(older.lines[at].words[word], words[word]);
    }
  }
  return votes;
}

/// Takes each renaming that has most of the votes of both its names.
bool Matching::learn(Evidence evidence) {
  matchParts(evidence);
  const Votes votes = votesOf(evidence);
  std::array<std::map<uint32_t, uint32_t>, 2> totals;
  for (const auto& [names, count] : votes) {
    totals[Older][names.first] += count;
    totals[Newer][names.second] += count;
  }
  const size_t known = renamings_.size();
  for (const auto& [names, count] : votes) {
    const auto [older, newer] = names;
    if (2 * count <= std::max(totals[Older][older], totals[Newer][newer])) continue;
    meanings_[Older][older] = meanings_[Newer][newer] = newer;
    renamings_[older] = newer;
  }
  return renamings_.size() > known;
}

}  // namespace cobeq::analysis::outlining
