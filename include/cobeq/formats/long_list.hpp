// The JSON of an object with one long list, written an entry at a time so that no tree has it all.
#pragma once

#include <string>
#include <string_view>

#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

/// The text around and between the parts of a file.
struct Frame {
  std::string before;
  std::string between;
  std::string after;
};

/// What `toJsonFile` writes around the entries of the list under `key`, where there are some and
/// they are objects too long for one line. What `members` has in that list is ignored.
Frame frameOfJsonFile(const Object& members, std::string_view key);
/// One of those entries.
std::string toJsonEntry(const Value& entry);

}  // namespace cobeq::formats
