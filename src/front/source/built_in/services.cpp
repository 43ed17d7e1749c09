// Our own COBOL for Language Environment's date services, which stands in for them when called.
#include <map>

#include "cobeq/base/text.hpp"
#include "cobeq/front/source/reader.hpp"

namespace cobeq::source {
namespace {

const std::map<std::string, std::string_view>& serviceFiles() {
  static const std::map<std::string, std::string_view> files = {
#include "source_files.inc"
  };
  return files;
}

/// A COPY here has a line to itself. The reader must not see it, or it would look in users'
/// folders.
void appendWithCopies(std::string_view text, std::string& whole) {
  constexpr std::string_view copy = "COPY ";
  for (const std::string& line : splitLines(text)) {
    if (line.starts_with(copy)) {
      appendWithCopies(serviceFiles().at(line.substr(copy.size()) + "cpy"), whole);
    } else {
      whole.append(line).push_back('\n');
    }
  }
}

}  // namespace

std::optional<std::string> builtInProgram(std::string_view name) {
  // CEEUTC is another name for CEEGMT.
  const std::string original(name == "CEEUTC" ? "CEEGMT" : name);
  const auto found = serviceFiles().find(original + ".cbl");
  if (found == serviceFiles().end()) return std::nullopt;
  std::string whole = "       >>SOURCE FORMAT IS FREE\n";
  appendWithCopies(found->second, whole);
  return whole.replace(whole.find(original), original.size(), name);
}

}  // namespace cobeq::source
