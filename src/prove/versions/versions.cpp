#include "cobeq/prove/versions.hpp"

#include <algorithm>

namespace cobeq::prove {

bool VersionsProof::isSame() const {
  return std::ranges::none_of(outputs, [](const auto& it) { return it.obstacle.has_value(); });
}

VersionsProof proveVersions(const analysis::Decision&, const analysis::Decision&,
                            const VersionsQuestion&) {
  return {.outputs = {{"$abend", Obstacle{}}}};
}

}  // namespace cobeq::prove
