#include "fuzz/corpus.hpp"

#include <algorithm>
#include <bit>

#include "cobeq/base/mixed.hpp"

namespace cobeq::search {
namespace {

uint32_t featureOf(uint64_t a, uint64_t b) {
  return static_cast<uint32_t>(mixed(mixed(1, a), b) >> 44);
}

/// Four sizes for each doubling, and small numbers by themselves.
uint64_t sizeOf(int64_t units) {
  const auto size = static_cast<uint64_t>(std::abs(units));
  const int shift = std::max<int>(std::bit_width(size) - 3, 0);
  return ((size >> shift) + 8 * static_cast<uint64_t>(shift)) * 2 + (units < 0 ? 1 : 0);
}

}  // namespace

void Corpus::add(const Case& input, const CaseRun& run, bool canBeParent) {
  constexpr size_t mostPaired = 6;
  constexpr size_t mostBytes = size_t{12} << 20;
  features_.clear();
  atoms_.clear();
  for (const analysis::RuleId rule : run.fires) atoms_.push_back(featureOf(1, rule.index));
  for (const Cell& cell : input.cells()) {
    if (cell.meaning().role != Role::Code || cell.site.row > 1) continue;
    atoms_.push_back(
        featureOf(cell.slot().first + 2, std::hash<storage::ByteView>()(input.bytes(cell))));
  }
  const size_t paired = std::min(mostPaired, atoms_.size());
  std::ranges::partial_sort(atoms_, atoms_.begin() + paired, {},
                            [&](uint32_t atom) { return std::pair(counts_[atom], atom); });
  for (size_t at = 0; at < atoms_.size(); ++at) {
    features_.push_back(atoms_[at]);
    for (size_t other = 0; other < std::min(at, paired); ++other)
      features_.push_back(
          featureOf(std::min(atoms_[at], atoms_[other]), std::max(atoms_[at], atoms_[other])));
  }
  for (const Gauge& gauge : run.gauges) {
    const uint64_t site = uint64_t{1} << 32 | gauge.at.index;
    if (gauge.kind == Gauge::Kind::Store) features_.push_back(featureOf(site, sizeOf(gauge.left)));
    if (gauge.kind == Gauge::Kind::Numbers)
      features_.push_back(featureOf(site, std::clamp<int64_t>(gauge.left - gauge.right, -2, 2)));
  }
  // The counts are far apart in memory, so they are all fetched before the first is needed.
  for (const uint32_t feature : features_) __builtin_prefetch(&counts_[feature]);
  if (canBeParent) noteRecords(input, run);
  uint32_t rarest = 0;
  uint32_t least = UINT32_MAX;
  for (const uint32_t feature : features_) {
    uint16_t& times = counts_[feature];
    if (times < least) std::tie(rarest, least) = std::pair(feature, times);
    times += times < UINT16_MAX ? 1 : 0;
  }
  if (!canBeParent || (least > 1 && !dice_.chance(3))) return;
  Entry entry{{input, run}, rarest};
  entry.parent.run.gauges.shrink_to_fit();
  if (bytes_ < mostBytes) {
    // One with records of its own keeps their frame alive.
    bytes_ += 200 + run.gauges.size() * sizeof(Gauge) +
              (input.frame().fixed.staged->files.empty() ? input.allBytes().size()
                                                         : input.cells().size() * sizeof(Cell));
    entries_.push_back(std::move(entry));
    return;
  }
  Entry* commonest = &entries_[dice_.below(entries_.size())];
  for (int tries = 0; tries < 3; ++tries) {
    Entry& other = entries_[dice_.below(entries_.size())];
    if (commonnessOf(other) > commonnessOf(*commonest)) commonest = &other;
  }
  *commonest = std::move(entry);
}

void Corpus::noteRecords(const Case& input, const CaseRun& run) {
  std::shared_ptr<const Parent> holder;
  for (const Gauge& gauge : run.gauges) {
    if (gauge.kind != Gauge::Kind::Store) continue;
    const auto [place, isNew] = recordsOfSite_.try_emplace(gauge.at.index, records_.size());
    if (isNew) records_.resize(records_.size() + 2);
    for (const int sign : {-1, 1}) {
      Record& record = records_[place->second + (sign > 0 ? 1 : 0)];
      if (record.holder && (gauge.left - record.value) * sign <= 0) continue;
      if (!holder) holder = std::make_shared<Parent>(Parent{input, run});
      record = {gauge.left, holder};
    }
  }
}

const Parent& Corpus::pick() {
  if (!records_.empty() && dice_.chance(20))
    return *records_[dice_.below(records_.size()) | (dice_.chance(40) ? 1 : 0)].holder;
  Entry* rarest = &entries_[dice_.below(entries_.size())];
  for (int tries = 0; tries < 2; ++tries) {
    Entry& other = entries_[dice_.below(entries_.size())];
    if (commonnessOf(other) < commonnessOf(*rarest)) rarest = &other;
  }
  ++rarest->uses;
  return rarest->parent;
}

}  // namespace cobeq::search
