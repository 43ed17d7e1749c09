#include "cobeq/target/leeway.hpp"

#include <algorithm>
#include <optional>
#include <tuple>

namespace cobeq::target {

const formats::Normalisation* leewayFor(std::span<const formats::Normalisation> normalisations,
                                        formats::NormalisationKind kind, std::string_view name) {
  const auto names = [&](const std::string& field) {
    return field == name || field == formats::everyField;
  };
  for (const formats::Normalisation& one : normalisations) {
    if (one.kind == kind && std::ranges::any_of(one.fields, names)) return &one;
  }
  return nullptr;
}

std::vector<size_t> matchedOrder(size_t expectedCount, size_t actualCount,
                                 const std::function<bool(size_t, size_t)>& matches) {
  std::vector<size_t> free(actualCount);
  for (size_t i = 0; i < actualCount; ++i) free[i] = i;
  std::vector<std::optional<size_t>> partners(expectedCount);
  for (size_t i = 0; i < expectedCount; ++i) {
    const auto found = std::ranges::find_if(free, [&](size_t at) { return matches(i, at); });
    if (found == free.end()) continue;
    partners[i] = *found;
    free.erase(found);
  }
  std::vector<size_t> order;
  auto next = free.begin();
  for (const std::optional<size_t>& partner : partners) {
    if (partner) {
      order.push_back(*partner);
    } else if (next != free.end()) {
      order.push_back(*next++);
    }
  }
  order.insert(order.end(), next, free.end());
  return order;
}

std::vector<std::optional<size_t>> pairedRows(
    size_t expectedCount, size_t actualCount, const std::function<bool(size_t, size_t)>& isEqual,
    const std::function<std::optional<size_t>(size_t, size_t)>& distanceOf) {
  std::vector<std::optional<size_t>> partners(expectedCount);
  std::vector<std::optional<size_t>> owners(actualCount);
  std::vector<bool> isTried;
  // A row with an unset column equals several, so it may have to give its partner up.
  const auto place = [&](const auto& self, size_t wanted) -> bool {
    for (const bool takesOver : {false, true}) {
      for (size_t got = 0; got < actualCount; ++got) {
        const std::optional<size_t> owner = owners[got];
        if (owner.has_value() != takesOver || isTried[got] || !isEqual(wanted, got)) continue;
        isTried[got] = true;
        if (owner && !self(self, *owner)) continue;
        std::tie(owners[got], partners[wanted]) = std::pair(wanted, got);
        return true;
      }
    }
    return false;
  };
  for (size_t wanted = 0; wanted < expectedCount; ++wanted) {
    isTried.assign(actualCount, false);
    place(place, wanted);
  }
  std::vector<std::tuple<size_t, size_t, size_t>> near;
  for (size_t wanted = 0; wanted < expectedCount; ++wanted) {
    for (size_t got = 0; got < actualCount && !partners[wanted]; ++got) {
      if (const auto distance = owners[got] ? std::nullopt : distanceOf(wanted, got))
        near.emplace_back(*distance, wanted, got);
    }
  }
  std::ranges::sort(near);
  for (const auto& [distance, wanted, got] : near) {
    if (!partners[wanted] && !owners[got])
      std::tie(owners[got], partners[wanted]) = std::pair(wanted, got);
  }
  return partners;
}

}  // namespace cobeq::target
