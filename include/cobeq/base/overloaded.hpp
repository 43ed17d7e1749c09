// One visitor for a std::variant, made of several lambdas.
#pragma once

namespace cobeq {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace cobeq
