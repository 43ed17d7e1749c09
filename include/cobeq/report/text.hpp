// The report's text, before it is HTML or Markdown.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace cobeq::report {

/// Any span can be a link in HTML. A Signpost is one in Markdown too, and leads to a heading.
/// OnScreen is faint, and is not printed.
enum class Style : uint8_t { Plain, Code, Strong, Faint, Badge, Break, Signpost, OnScreen };

struct Span {
  Style style = Style::Plain;
  std::string text;  ///< Of a Badge: the verdict's name.
  std::string link;  ///< An anchor in the report, or `PAGE#ANCHOR` in a decision's own.

  auto members() { return std::tie(style, text, link); }
};

struct Text {
  std::vector<Span> spans;

  // Strings convert, so that a sentence can be written as a sum.
  // NOLINTBEGIN(google-explicit-constructor)
  Text() = default;
  Text(std::string plain) : spans{{Style::Plain, std::move(plain)}} {}
  Text(const char* plain) : Text(std::string(plain)) {}
  // NOLINTEND(google-explicit-constructor)

  Text& operator+=(const Text& more);
  auto members() { return std::tie(spans); }
};

Text operator+(Text text, const Text& more);

}  // namespace cobeq::report
