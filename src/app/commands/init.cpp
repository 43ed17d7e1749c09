// `cobeq init`.
#include <fmt/core.h>

#include "cobeq/app/commands/sources.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/project/first_configuration.hpp"

namespace cobeq::commands {

Outcome init(const project::SourceOptions& options, const Console& console) {
  const auto [file, programs, failed] = project::writeFirstConfiguration(options, console);
  return {.summary = {{"programs", formats::number(programs)},
                      {"failed", formats::number(failed)},
                      {"configuration", formats::text(file.string())}},
          .text = fmt::format(
              "wrote {} with {}{}\nNext: cobeq generate{}\n", file.string(),
              counted(programs - failed, "decision"),
              failed > 0 ? fmt::format("; {} that could not be read left out", failed) : "",
              options.configuration ? " --config " + file.string() : "")};
}

}  // namespace cobeq::commands
