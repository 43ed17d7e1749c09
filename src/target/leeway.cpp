#include "leeway.hpp"

#include <algorithm>
#include <optional>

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

}  // namespace cobeq::target
