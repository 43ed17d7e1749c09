#include "words.hpp"

#include <fmt/core.h>

#include "cobeq/target/compare.hpp"

namespace cobeq::report {

std::string counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string placeOf(const std::string& file, std::span<const uint32_t> lines) {
  std::string place = file;
  for (size_t first = 0, last = 0; first < lines.size(); first = ++last) {
    while (last + 1 < lines.size() && lines[last + 1] == lines[last] + 1) ++last;
    place += fmt::format("{}{}", first == 0 ? ":" : ", ", lines[first]);
    if (last != first) place += fmt::format("-{}", lines[last]);
  }
  return place;
}

std::string placeOf(const std::string& file, uint32_t line) {
  return line == 0 ? file : fmt::format("{}:{}", file, line);
}

std::vector<std::string> assignments(const suite::Object& values) {
  std::vector<std::string> all;
  all.reserve(values.size());
  for (const auto& [key, value] : values) all.push_back(key + " = " + target::excerptOf(value));
  return all;
}

std::vector<std::string> faultsOf(const suite::FixtureResult& result) {
  constexpr size_t mostShown = 10;
  std::vector<std::string> faults;
  if (!result.cause.empty()) faults.push_back(result.cause);
  for (size_t i = 0; i < result.differences.size() && i < mostShown; ++i) {
    faults.push_back(target::describe(result.differences[i]));
  }
  if (result.differences.size() > mostShown) {
    faults.push_back("and " + counted(result.differences.size() - mostShown, "more difference"));
  }
  return faults;
}

}  // namespace cobeq::report
