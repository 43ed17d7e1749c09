// Lines that speak to the compiler: CBL and PROCESS, >>SOURCE, and conditional compilation.
#pragma once

#include <string_view>
#include <vector>

#include "copy/reading.hpp"

namespace cobeq::source {

/// The format that a `>>` or `$` directive sets, if it sets one.
std::optional<Format> formatSetBy(std::string_view directive);

/// Adds the options in `text`, which follows CBL or PROCESS.
void readCompilerOptions(Reading& reading, std::string_view text, Location location);

/// Whether the program text is an EJECT, SKIP, TITLE or *CONTROL, which only shape the listing.
bool isListingControl(std::string_view text);

/// Follows the >>DEFINE, >>IF, >>ELSE and >>END-IF directives of one file.
class Conditionals {
 public:
  void read(Reading& reading, std::string_view directive, Location location);
  void finish(Reading& reading);
  bool skipping() const { return !open_.empty() && !(open_.back().live && open_.back().holds); }

 private:
  struct Open {
    Location location;
    bool live = true;  ///< It is not itself in skipped text.
    bool holds = true;
  };
  std::vector<Open> open_;
};

}  // namespace cobeq::source
