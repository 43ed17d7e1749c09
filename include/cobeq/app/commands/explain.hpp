// `cobeq explain`: one input through the model, and what an observed output amounts to.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "cobeq/app/commands/outcome.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::commands {

struct ExplainOptions {
  std::filesystem::path suite;
  std::string given;     ///< A JSON object, or the name of a file that holds one.
  std::string fixture;   ///< Instead of `given`.
  std::string observed;  ///< As `given`; may be empty.
};

Outcome explain(const ExplainOptions& options, const Console& console);

}  // namespace cobeq::commands
