#include "fuzz/literals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/calendar.hpp"
#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::search {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t mostBytes = uint64_t{16} << 20;
constexpr size_t longestWord = 40;

bool isOfWord(char one) { return isLetter(one) || isDigit(one) || one == '_'; }

std::optional<int64_t> dayOf(int64_t year, int64_t month, int64_t day) {
  const bool isLikely = year >= 1900 && year <= 2200 && month <= 12 && day <= 31;
  return isLikely ? dayNumberOfDate(year * 10000 + month * 100 + day) : std::nullopt;
}

/// 1 to 12 for `MARCH`, `March` or `Mar`; else 0.
int64_t monthNamed(std::string_view word) {
  const std::vector<std::string> months = splitWords(
      "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER");
  const auto found = std::ranges::find_if(months, [name = upperCase(word)](const std::string& one) {
    return one == name || one.substr(0, 3) == name;
  });
  return found == months.end() ? 0 : found - months.begin() + 1;
}

class LineReader {
 public:
  LineReader(std::string_view line, uint32_t number, std::vector<Literal>& literals)
      : line_(line), number_(number), literals_(literals) {}

  void read() {
    for (size_t at = 0; at < line_.size();) {
      const char one = line_[at];
      const bool isFraction = one == '.' && isDigit(peek(at + 1)) && !isOfWord(peek(at - 1));
      if (one == '"' || one == '\'') readQuoted(at);
      at = isDigit(one) || isFraction ? readNumber(at) : isOfWord(one) ? readWord(at) : at + 1;
    }
  }

 private:
  char peek(size_t at) const { return at < line_.size() ? line_[at] : ' '; }
  void add(Literal literal) {
    literal.line = number_;
    literals_.push_back(std::move(literal));
  }

  /// The text up to the next quote is a word. Its numbers and dates are read as well.
  void readQuoted(size_t at) {
    if (at < endOfQuoted_) return;
    const size_t end = line_.find(line_[at], at + 1);
    if (end == std::string_view::npos) return;
    endOfQuoted_ = end + 1;
    const std::string_view text = line_.substr(at + 1, end - at - 1);
    if (!text.empty() && text.size() <= longestWord && !Decimal::parse(text))
      add({.text = std::string(text)});
  }

  /// Constants, enums and the codes of a data file are in capitals.
  size_t readWord(size_t at) {
    size_t end = at;
    while (isOfWord(peek(end))) ++end;
    const std::string_view word = line_.substr(at, end - at);
    if (word.size() >= 3 && word.size() <= 9 && word.front() < 'a') {
      if (const int64_t month = monthNamed(word)) addPart(month);
    }
    if (at >= endOfQuoted_ && word.size() <= longestWord && word == upperCase(word))
      add({.text = std::string(word)});
    return end;
  }

  size_t readNumber(size_t at) {
    size_t end = at;
    std::string digits;
    const auto isInside = [&](size_t place) {
      // `1_000`, `1'000` and `1.5`, but `1.5.2020` is three numbers.
      const bool isPoint =
          peek(place) == '.' && digits.find('.') == std::string::npos && !isDottedDate(at);
      return (peek(place) == '_' || peek(place) == '\'' || isPoint) && isDigit(peek(place + 1));
    };
    for (; isDigit(peek(end)) || isInside(end); ++end) {
      if (isDigit(line_[end]) || line_[end] == '.') digits += line_[end];
    }
    if (digits.empty()) return at + 1;
    const bool isNegative = peek(at - 1) == '-' && !isOfWord(peek(at - 2));
    Literal literal{.number = Decimal::parse((isNegative ? "-" : "") + digits), .text = digits};
    const int64_t whole = parseInteger<int64_t>(digits).value_or(-1);
    if (digits.size() == 8) literal.day = dayOf(whole / 10000, whole / 100 % 100, whole % 100);
    if (literal.number && digits.size() <= 20) add(std::move(literal));
    addGrouped(digits, end);
    addPart(whole);
    // A code such as `0651A`. A type's suffix, as in `10L`, does no harm as one.
    const size_t ofNumber = end;
    while (isOfWord(peek(end))) ++end;
    if (end > ofNumber && end - at <= longestWord)
      add({.text = std::string(line_.substr(at, end - at))});
    return end;
  }

  bool isDottedDate(size_t at) const {
    const size_t first = line_.find_last_not_of("0123456789.", at) + 1;
    const std::string_view rest =
        line_.substr(first, line_.find_first_not_of("0123456789.", at) - first);
    return std::ranges::count(rest, '.') == 2 && !rest.ends_with('.');
  }

  /// `25,000` may be one number or two.
  void addGrouped(std::string digits, size_t end) {
    const size_t first = digits.size();
    while (first <= 3 && peek(end) == ',' && end + 4 <= line_.size() &&
           allDigits(line_.substr(end + 1, 3)) && !isDigit(peek(end + 4)) && digits.size() < 18) {
      digits += line_.substr(end + 1, 3);
      end += 4;
    }
    if (digits.size() > first) add({.number = Decimal::parse(digits), .text = digits});
  }

  /// Three parts in a row may be a date: `2020-03-20`, `of(2020, MARCH, 20)`, `03/20/2020`.
  void addPart(int64_t part) {
    parts_ = {parts_[1], parts_[2], part};
    const auto [a, b, c] = parts_;
    if (a < 0 || b < 0 || c < 0) return;
    for (const std::optional<int64_t> day : {dayOf(a, b, c), dayOf(c, a, b), dayOf(c, b, a)}) {
      if (day) add({.day = day});
    }
  }

  std::string_view line_;
  uint32_t number_;
  std::vector<Literal>& literals_;
  size_t endOfQuoted_ = 0;
  std::array<int64_t, 3> parts_{-1, -1, -1};
};

/// Hidden ones, and those of what is fetched or built.
bool isPassedOver(const fs::path& folder) {
  const std::string name = folder.filename().string();
  return name.starts_with('.') ||
         isOneOf(name, "node_modules target build dist venv __pycache__ bin obj");
}

void addFiles(const fs::path& folder, std::vector<fs::path>& files) {
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder), {});
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    if (entry.is_directory() && !entry.is_symlink() && !isPassedOver(entry.path()))
      addFiles(entry.path(), files);
    if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.') &&
        entry.file_size() <= mostBytes / 4)
      files.push_back(entry.path());
  }
}

}  // namespace

std::vector<Literal> literalsIn(std::string_view text, uint32_t firstLine) {
  std::vector<Literal> literals;
  for (const std::string& line : splitWords(text, "\r\n"))
    LineReader(line, firstLine++, literals).read();
  return literals;
}

std::vector<Literal> readLiterals(std::span<const fs::path> paths) {
  std::vector<Literal> literals;
  uint64_t bytes = 0;
  for (const fs::path& path : paths) {
    std::vector<fs::path> files;
    const bool isFolder = fs::is_directory(path);
    isFolder ? addFiles(path, files) : files.push_back(path);
    for (const fs::path& file : files) {
      const std::string text = readFile(file, mostBytes);
      if (text.find('\0') != std::string::npos) {
        if (isFolder) continue;
        throw InputError({file.string()}, "this is no text in UTF-8 or ASCII",
                         "name the new system's source or data, and not what is built from it");
      }
      if ((bytes += text.size()) > mostBytes) {
        throw InputError({path.string()},
                         fmt::format("--literals names more than {} MiB of text", mostBytes >> 20),
                         "name the files that hold the business rules");
      }
      std::ranges::move(literalsIn(text, literals.empty() ? 0 : literals.back().line + 10),
                        std::back_inserter(literals));
    }
  }
  return literals;
}

}  // namespace cobeq::search
