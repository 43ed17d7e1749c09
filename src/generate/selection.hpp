// From the pool's many witnesses to a suite: few inputs, plain ones, and pairs that differ in one.
#pragma once

#include "search.hpp"

namespace cobeq::generate {

struct Duty {
  GoalId goal;
  bool shows = false;
};

/// An input that will be a fixture, and the goals that it is kept for, the chief one first.
struct Choice {
  Input input;
  Grade grade = Grade::Clean;
  std::vector<Duty> duties;
};

/// Every goal that has a usable witness is the duty of one choice, and no choice is without one.
std::vector<Choice> select(const Context& context, Crew& crew, const Pool& pool);

}  // namespace cobeq::generate
