#include "omissions.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/suite/omission.hpp"
#include "cobeq/suite/origin.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;

std::string labelOf(const commands::Request& request, const fs::path& out) {
  const suite::DecisionConfiguration& wanted = request.wanted;
  const std::string identity = fmt::format(
      "{}\n{}\n{}\n{}", suite::recordedPath(request.source(), suite::omissionPath(out, "")),
      wanted.name.text, wanted.program ? wanted.program->text : "",
      wanted.paragraph ? wanted.paragraph->text : "");
  return fmt::format("{}-{}", request.source().filename().string().substr(0, 100),
                     sha256(identity).substr(0, 12));
}

void noteOmission(const commands::Request& request, const fs::path& out, const std::string& reason,
                  uint32_t rules) {
  const fs::path file = suite::omissionPath(out, labelOf(request, out));
  const suite::Omission omission{suite::recordedPath(request.source(), file), reason, rules};
  if (!fs::exists(file) || suite::readOmission(file) != omission)
    suite::writeOmission(file, omission);
}

void clearOmission(const commands::Request& request, const fs::path& out) {
  const fs::path file = suite::omissionPath(out, labelOf(request, out));
  if (fs::exists(file)) fs::remove(file);
}

void pruneOmissions(const fs::path& out) {
  for (const fs::path& file : suite::omissionFiles(out)) {
    try {
      if (!fs::exists(suite::resolvedPath(suite::readOmission(file).source, file)))
        fs::remove(file);
    } catch (const InputError&) {
      // Another shard has just cleared it, or it is malformed, which `report` says.
    }
  }
}

}  // namespace cobeq::estate
