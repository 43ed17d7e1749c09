// A program's SQL in PostgreSQL's words. It goes token by token, and never by the model's tree.
#pragma once

#include <optional>
#include <string>

#include "cobeq/analysis/decision.hpp"
#include "cobeq/front/program/request.hpp"

namespace cobeq::harness::postgres {

/// The request's parameter `n`, from 0, is `$n+1`. A positioned statement takes the row's `ctid`
/// after those.
struct Translation {
  std::string text;    ///< Without the FETCH FIRST of a SELECT INTO or a cursor.
  size_t listEnd = 0;  ///< Of a query: where its list of values ends in `text`.
  size_t most = SIZE_MAX;
  std::string table;   ///< The one that it changes.
  std::string cursor;  ///< After WHERE CURRENT OF.
  bool isHeld = false;
  bool isOrdered = false;
  bool limitsSubquery = false;
  bool hasScalarQuery = false;
  bool computes = false;  ///< It has an operator or function that can fail.
};

Translation translate(const program::Program& program, const program::Request& request);

}  // namespace cobeq::harness::postgres
