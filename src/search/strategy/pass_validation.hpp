// Inputs that pass every check of a validation. Where only the first error is told, a later check
// shows only if all before it pass, and no term leads from its message back to them.
#pragma once

#include "schedule/search.hpp"

namespace cobeq::search {

/// An alarm is one constant that many statements move to one item. For each of the commonest, adds
/// to `Pool::passingValidation` the input that makes most of its checks and raises it least.
void passingValidation(Crew& crew, Pool& pool, const std::vector<bool>& wanted);

}  // namespace cobeq::search
