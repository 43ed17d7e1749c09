#include "copy/reading.hpp"

#include <fmt/core.h>

namespace cobeq::source {

void Reading::error(Location location, std::string message, std::string advice) {
  if (++errors == limits::errors) refuse(location, std::move(message), std::move(advice));
  result.diagnostics.push_back(sources.error(location, std::move(message), std::move(advice)));
}

void Reading::warn(Location location, std::string message, std::string advice) {
  if (++warnings > limits::errors) return;
  result.diagnostics.push_back(sources.warning(location, std::move(message), std::move(advice)));
}

void Reading::refuse(Location location, std::string message, std::string advice) {
  result.diagnostics.push_back(sources.error(location, std::move(message), std::move(advice)));
  throw InputError(std::move(result.diagnostics));
}

void Reading::refuseSize(Location location) {
  refuse(location,
         fmt::format("with COPY and REPLACE carried out, the source passes the limit of {} words, "
                     "or takes as much work",
                     limits::tokens),
         "look for copybooks that copy each other many times over, or split the source");
}

}  // namespace cobeq::source
