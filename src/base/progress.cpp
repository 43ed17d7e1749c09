#include "cobeq/base/progress.hpp"

#include <fmt/core.h>

#include <cmath>

namespace cobeq {

Progress::Progress(std::string verb, size_t count, uint64_t weight, Clock::time_point start)
    : verb_(std::move(verb)), count_(count), weight_(weight), start_(start) {}

void Progress::finishOne(uint64_t weight) {
  ++countDone_;
  weightDone_ += weight;
}

std::string Progress::line(Clock::time_point now) const {
  std::string text = fmt::format("{}: {} of {} done", verb_, countDone_, count_);
  if (weightDone_ == 0 || weightDone_ >= weight_) return text;
  const double spent = std::chrono::duration<double>(now - start_).count();
  const double left =
      spent * static_cast<double>(weight_ - weightDone_) / static_cast<double>(weightDone_);
  if (left < 100) return fmt::format("{}, about {:.0f} s left", text, std::ceil(left));
  if (left < 6000) return fmt::format("{}, about {:.0f} min left", text, left / 60);
  return fmt::format("{}, about {:.1f} h left", text, left / 3600);
}

}  // namespace cobeq
