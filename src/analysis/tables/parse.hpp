// From the text of a static SQL statement to its tree, with names that are not yet resolved.
#pragma once

#include "cobeq/front/program/request.hpp"
#include "tables/tokens.hpp"

namespace cobeq::analysis::sql {

/// Of a SELECT, SET, VALUES, OPEN, INSERT, UPDATE or DELETE. Throws an Obstacle.
Statement parseStatement(const program::Program& program, const program::Request& request);

}  // namespace cobeq::analysis::sql
