#include "omissions.hpp"

#include <fmt/core.h>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/omission.hpp"
#include "cobeq/formats/origin.hpp"

namespace cobeq::estate {
namespace fs = std::filesystem;

std::string labelOf(const project::Request& request, const fs::path& out) {
  const formats::DecisionConfiguration& wanted = request.wanted;
  const std::string identity = fmt::format(
      "{}\n{}\n{}\n{}", formats::recordedPath(request.source(), formats::omissionPath(out, "")),
      wanted.name.text, wanted.program ? wanted.program->text : "",
      wanted.paragraph ? wanted.paragraph->text : "");
  return fmt::format("{}-{}", request.source().filename().string().substr(0, 100),
                     sha256(identity).substr(0, 12));
}

void noteOmission(const project::Request& request, const fs::path& out, const formats::Stop& stop,
                  uint32_t rules) {
  const fs::path file = formats::omissionPath(out, labelOf(request, out));
  const formats::Omission omission{formats::recordedPath(request.source(), file), wordsOf(stop),
                                   rules, stop.place, stop.copybooks};
  if (!fs::exists(file) || formats::readOmission(file) != omission)
    formats::writeOmission(file, omission);
}

void clearOmission(const project::Request& request, const fs::path& out) {
  const fs::path file = formats::omissionPath(out, labelOf(request, out));
  if (fs::exists(file)) fs::remove(file);
}

void pruneOmissions(const fs::path& out) {
  for (const fs::path& file : formats::omissionFiles(out)) {
    try {
      if (!fs::exists(formats::resolvedPath(formats::readOmission(file).source, file)))
        fs::remove(file);
    } catch (const InputError&) {
      // Another shard has just cleared it, or it is malformed, which `report` says.
    }
  }
}

}  // namespace cobeq::estate
