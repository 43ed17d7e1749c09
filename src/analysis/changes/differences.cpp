#include "changes/differences.hpp"

#include <algorithm>
#include <map>

#include "changes/matching.hpp"
#include "cobeq/base/mixed.hpp"

namespace cobeq::analysis::outlining {
namespace {

using formats::PartKind;
using PartsOfProgram = std::span<const formats::OutlinePart>;

class ProgramComparer {
 public:
  ProgramComparer(PartsOfProgram older, PartsOfProgram newer) : matching_(older, newer) {}

  std::vector<Difference> differences() {
    uint32_t next = 0;
    const auto addRemovedParts = [&] {
      for (; next < matching_.parts(Older).size() && matching_.partnerOf(Older, next) == unpaired;
           ++next)
        addWhole(Older, next);
    };
    addRemovedParts();
    for (uint32_t part = 0; part < matching_.parts(Newer).size(); ++part) {
      const uint32_t partner = matching_.partnerOf(Newer, part);
      if (partner == unpaired) {
        addWhole(Newer, part);
        continue;
      }
      compare(partner, part);
      next = partner + 1;
      addRemovedParts();
    }
    joinHalves([&](Age age, LinePlace at) { return keyOf(age, at); });
    joinHalves([&](Age age, LinePlace at) { return identityOf(age, at); });
    for (Difference& difference : all_) classify(difference);
    return std::move(all_);
  }

  const Matching& matching() const { return matching_; }

 private:
  const WordedLine& lineAt(Age age, LinePlace at) const {
    return matching_.parts(age)[at.part].lines[at.line];
  }
  PartKind kindAt(Age age, LinePlace at) const { return matching_.parts(age)[at.part].part->kind; }
  uint64_t keyOf(Age age, LinePlace at) const {
    return matching_.keyOf(age, lineAt(age, at).words);
  }

  /// The same for two entries of one item, and for two rows with one key; 0 for other lines.
  uint64_t identityOf(Age age, LinePlace at) const {
    const WordedLine& line = lineAt(age, at);
    if (line.declared != 0) return matching_.keyOf(age, {&line.declared, 1});
    return kindAt(age, at) == PartKind::Table ? matching_.rowKeyOf(age, line) : 0;
  }

  void addHalf(Age age, LinePlace at) { all_.emplace_back().places[age] = at; }
  void addWhole(Age age, uint32_t part) {
    for (uint32_t line = 0; line < matching_.parts(age)[part].lines.size(); ++line)
      addHalf(age, {part, line});
  }

  void compare(uint32_t olderPart, uint32_t newerPart) {
    const std::vector<WordedLine>& older = matching_.parts(Older)[olderPart].lines;
    const std::vector<WordedLine>& newer = matching_.parts(Newer)[newerPart].lines;
    const Alignment alignment = matching_.align(olderPart);
    // An IF that is added or removed is the change, and not the statements in it.
    const auto hasSameParent = [&](uint32_t a, uint32_t b) {
      do a = older[a].parent;
      while (a != unpaired && alignment.newerOf(a) == unpaired);
      do b = newer[b].parent;
      while (b != unpaired && alignment.olderOf(b) == unpaired);
      return a == unpaired ? b == unpaired : alignment.newerOf(a) == b;
    };
    for (uint32_t a = 0, b = 0; a < older.size() || b < newer.size();) {
      if (a < older.size() && alignment.newerOf(a) == unpaired) {
        addHalf(Older, {olderPart, a++});
      } else if (alignment.olderOf(b) == unpaired) {
        addHalf(Newer, {newerPart, b++});
      } else {
        const LinePlace was{olderPart, a++};
        const LinePlace now{newerPart, b++};
        if (keyOf(Older, was) != keyOf(Newer, now) || !hasSameParent(was.line, now.line))
          all_.push_back({{was, now}});
      }
    }
  }

  /// A line that is removed in one place and added in another is one difference.
  void joinHalves(const std::function<uint64_t(Age, LinePlace)>& key) {
    const auto keyOfHalf = [&](const Difference& half, Age age) -> uint64_t {
      const std::optional<LinePlace>& at = half.places[age];
      const uint64_t own = at && !half.places[1 - age] ? key(age, *at) : 0;
      return own == 0 || !at ? 0 : mixed(own, static_cast<uint64_t>(kindAt(age, *at)));
    };
    std::multimap<uint64_t, Difference*> removed;
    for (Difference& half : all_) {
      if (const uint64_t own = keyOfHalf(half, Older)) removed.emplace(own, &half);
    }
    for (Difference& half : all_) {
      const uint64_t own = keyOfHalf(half, Newer);
      const auto found = removed.lower_bound(own);
      if (found == removed.end() || found->first != own) continue;
      std::swap(half.places[Older], found->second->places[Older]);
      removed.erase(found);
    }
    std::erase_if(all_, [](const Difference& one) { return !one.places[0] && !one.places[1]; });
  }

  void classify(Difference& difference) const {
    const auto& [was, now] = difference.places;
    if (!was || !now) return;
    difference.isMoved = keyOf(Older, *was) == keyOf(Newer, *now);
    if (difference.isMoved || kindAt(Older, *was) != PartKind::Record) return;
    const auto keyBeforeValue = [&](Age age, LinePlace at) -> uint64_t {
      const WordedLine& line = lineAt(age, at);
      const size_t clause = valueClauseOf(line.text).clause;
      if (clause == line.text.size() || line.text.starts_with("88 ")) return 0;
      const size_t words = wordsOfLine(line.text.substr(0, clause)).size();
      return matching_.keyOf(age, std::span(line.words).first(words));
    };
    const uint64_t key = keyBeforeValue(Older, *was);
    difference.isOnlyValue = key != 0 && key == keyBeforeValue(Newer, *now);
  }

  Matching matching_;
  std::vector<Difference> all_;
};

std::vector<PartsOfProgram> programsOf(const formats::Outline& outline) {
  std::vector<PartsOfProgram> programs;
  for (auto start = outline.begin(), end = start; start != outline.end(); start = end) {
    end = std::find_if(start + 1, outline.end(), [](const formats::OutlinePart& part) {
      return part.kind == PartKind::Heading;
    });
    programs.emplace_back(start, end);
  }
  return programs;
}

/// The main programs, then callees by name, and then the others in their order.
std::vector<std::array<PartsOfProgram, 2>> pairedPrograms(const formats::Outline& older,
                                                          const formats::Outline& newer) {
  std::vector<PartsOfProgram> left = programsOf(older);
  std::vector<std::array<PartsOfProgram, 2>> pairs;
  const auto take = [&](PartsOfProgram& taker, auto found) {
    if (found == left.end()) return;
    taker = *found;
    left.erase(found);
  };
  for (const PartsOfProgram program : programsOf(newer)) {
    const auto isNamesake = [&](PartsOfProgram one) {
      return one[0].program == program[0].program;
    };
    const auto found = pairs.empty() ? left.begin() : std::ranges::find_if(left, isNamesake);
    take(pairs.emplace_back(std::array{PartsOfProgram(), program})[Older], found);
  }
  for (auto& pair : pairs) {
    if (pair[Older].empty()) take(pair[Older], left.begin());
  }
  for (const PartsOfProgram program : left) pairs.push_back({program, {}});
  return pairs;
}

}  // namespace

Differences differencesOf(const formats::Outline& older, const formats::Outline& newer) {
  Differences found;
  const std::array outlines{older.data(), newer.data()};
  for (const auto& programs : pairedPrograms(older, newer)) {
    ProgramComparer comparer(programs[Older], programs[Newer]);
    for (Difference& difference : comparer.differences()) {
      for (const Age age : {Older, Newer}) {
        if (auto& at = difference.places[age]) at->part += programs[age].data() - outlines[age];
      }
      found.all.push_back(difference);
    }
    const Vocabulary& vocabulary = comparer.matching().vocabulary();
    for (const auto& [from, to] : comparer.matching().renamings()) {
      Renaming renaming{std::string(vocabulary.word(from)), std::string(vocabulary.word(to))};
      if (programs[Newer].data() == newer.data() ||
          std::ranges::count(found.renamings, renaming) == 0)
        found.renamings.push_back(std::move(renaming));
    }
  }
  return found;
}

}  // namespace cobeq::analysis::outlining
