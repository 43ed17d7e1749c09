// From a cell of a CSV file to the value of a key.
#pragma once

#include <string>

#include "cobeq/base/csv.hpp"
#include "cobeq/formats/value.hpp"

namespace cobeq::target {

/// What should be a number and is none stays text. Throws an InputError if a number has lost digits
/// or has two readings, or if the cell of a `$` key is not JSON.
formats::Value valueOfCell(const std::string& key, std::string cell, bool isNumber,
                           const DecimalPoint& point, const Position& position);

}  // namespace cobeq::target
