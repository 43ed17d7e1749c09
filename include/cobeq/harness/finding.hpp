// What a run away from this machine has shown: by the mainframe kit, or by a user's own driver.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cobeq/formats/evidence.hpp"
#include "cobeq/target/command.hpp"

namespace cobeq::harness {

/// The `target` of all evidence from a mainframe, so that results of any run there add up.
inline constexpr const char* mainframeTarget = "z/OS";

struct Finding {
  /// A result for each fixture of the suite, in their order. Its kind is Mainframe only if a
  /// mainframe answered.
  formats::Evidence evidence;
  std::vector<std::string> notRun;  ///< The fixtures that should have had an answer.
  size_t outdated = 0;              ///< Results for fixtures that the suite no longer has.
};

/// Of the answers that the user's command gave, one for each fixture.
Finding judgeOwnDriver(const formats::Suite& suite, std::span<const target::Answer> answers,
                       const std::string& commandLine, bool isMainframe);

/// Writes the evidence. A mainframe's is added to `stored`, which the file has: a skipped fixture
/// keeps the result that it had, and the results of fixtures that the suite has lost stay in the
/// file.
void keep(Finding& finding, const std::filesystem::path& path,
          const std::optional<formats::Evidence>& stored);

}  // namespace cobeq::harness
