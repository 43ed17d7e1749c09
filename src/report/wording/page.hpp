// Text for a terminal, in lines of at most its width.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace cobeq::report {

class Page {
 public:
  /// Text from a source or a target must not be able to steer the terminal.
  void line(size_t indent, std::string_view words);
  void blank() { text_ += '\n'; }
  void list(size_t indent, std::string_view label, std::vector<std::string> items,
            size_t most = SIZE_MAX);
  /// Broken only where `mark` ends.
  void prose(size_t indent, std::string_view label, std::string_view words,
             std::string_view mark = " ");
  std::string take() { return std::exchange(text_, {}); }

 private:
  void filled(size_t indent, std::string_view label, const std::vector<std::string>& pieces);

  std::string text_;
};

}  // namespace cobeq::report
