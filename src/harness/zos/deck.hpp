// Text for a mainframe: COBOL in columns 8 to 72, and templates with their gaps filled.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace cobeq::harness::zos {

inline constexpr size_t areaA = 8;
inline constexpr size_t areaB = 12;

class Deck {
 public:
  /// The next word starts a line, in this column if it fits there.
  void startLine(size_t column);
  /// A literal that no line has room for is continued. It must hold no quote.
  void word(std::string_view text, bool isSpaced = true);
  /// Lines of words whose literals hold no space. Each is indented from area A as it is written.
  void lines(std::string_view text);
  std::string take();

 private:
  void flush();

  std::string text_;
  std::string line_;
  size_t column_ = areaA;
};

/// `Deck::lines`, by itself.
std::string inColumns(std::string_view text);

/// Characters that each EBCDIC page has in the same place, so that a text transfer keeps them.
bool isInvariant(std::string_view text);

/// The template of that file name, with each `{{gap}}` replaced. One that is alone on its line
/// takes whole lines, or none.
std::string filled(std::string_view name, const std::map<std::string, std::string>& values);

}  // namespace cobeq::harness::zos
