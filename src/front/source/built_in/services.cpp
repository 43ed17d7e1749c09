// Our own COBOL for Language Environment's date services, which stands in for them when called.
#include <map>

namespace cobeq::source {
namespace {

const std::map<std::string, std::string_view>& serviceFiles() {
  static const std::map<std::string, std::string_view> files = {
#include "cobeq/front/source/reader.hpp"
#include "source_files.inc"
  };
  return files;
}

/// A COPY here has a line to itself. The reader must not see it, or it would look in users'
/// folders.
void appendWithCopies(std::string_view text, std::string& whole) {
  constexpr std::string_view copy = "COPY ";
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.starts_with(copy)) {
      appendWithCopies(serviceFiles().at(std::string(line.substr(copy.size())) + "cpy"), whole);
    } else {
      whole.append(line).push_back('\n');
    }
  }
}

}  // namespace

std::optional<std::string> builtInProgram(std::string_view name) {
  const auto found = serviceFiles().find(std::string(name) + ".cbl");
  if (found == serviceFiles().end()) return std::nullopt;
  std::string whole = "       >>SOURCE FORMAT IS FREE\n";
  appendWithCopies(found->second, whole);
  return whole;
}

}  // namespace cobeq::source
