#include "cobeq/app/commands/doctor.hpp"
#include "command.hpp"

namespace cobeq::cli {

Command doctorCommand() {
  return {.name = "doctor",
          .summary = "Try what cobeq needs of this computer, and say what is missing",
          .example = "cobeq doctor",
          .run = [](const Console&) { return commands::doctor(); }};
}

}  // namespace cobeq::cli
