#include "configuration/toml_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/text.hpp"
#include "normalisations/mappings.hpp"

namespace cobeq::formats {
namespace {

/// The TOML library recurses once for each part of a dotted key.
constexpr size_t keyPartLimit = 64;

/// The nearest of `known`, or else all of them, as advice.
std::string suggestion(std::string_view word, const Words& known) {
  const auto near = nearestName(word, known);
  return near ? fmt::format("did you mean `{}`?", *near) : "use one of " + join(known, ", ");
}

}  // namespace

TomlReader::TomlReader(std::string_view text, std::filesystem::path path) : path_(std::move(path)) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  text_ = text;
  lines_ = split(text, "\n");
}

std::string_view TomlReader::lineOf(const toml::source_position& at) const {
  return at.line >= 1 && at.line <= lines_.size() ? lines_[at.line - 1] : std::string_view();
}

Placed TomlReader::place(const toml::source_position& at, std::string text) const {
  // A long line is cut, since each name on it keeps a copy.
  return {std::move(text),
          {path_.string(), at.line, at.column},
          at.column > 400 ? "" : std::string(lineOf(at).substr(0, 500))};
}

void TomlReader::fail(const Placed& where, std::string message, std::string advice) {
  errors_.push_back(errorAt(where, std::move(message), std::move(advice)));
}
void TomlReader::fail(const toml::node& node, std::string message, std::string advice) {
  fail(place(node.source().begin), std::move(message), std::move(advice));
}

void TomlReader::refuseLongKeys() {
  for (size_t index = 0; index < lines_.size(); ++index) {
    size_t parts = 0;
    for (const char c : trim(lines_[index]).starts_with('#') ? "" : lines_[index]) {
      parts = c == '=' || c == ',' ? 0 : parts + (c == '.' ? 1 : 0);
      if (parts <= keyPartLimit) continue;
      fail(place({static_cast<uint32_t>(index + 1), 1}),
           fmt::format("a key has more than {} dotted parts", keyPartLimit));
      throw InputError(std::move(errors_));
    }
  }
}

toml::table TomlReader::parse() {
  refuseLongKeys();
  try {
    return toml::parse(text_);
  } catch (const toml::parse_error& error) {
    fail(place(error.source().begin), fmt::format("this is not TOML: {}", error.description()),
         "save the file as UTF-8; put text, and keys with spaces, in straight double quotes; "
         "write paths with /");
    throw InputError(std::move(errors_));
  }
}

std::vector<TomlReader::Entry> TomlReader::entries(const toml::table* keys) const {
  std::vector<Entry> all;
  if (keys == nullptr) return all;
  for (const auto& [key, value] : *keys) {
    all.push_back({place(key.source().begin, std::string(key.str())), &value});
  }
  std::ranges::sort(all, {}, [](const Entry& entry) {
    return std::pair(entry.key.position.line, entry.key.position.column);
  });
  return all;
}

void TomlReader::checkKeys(const toml::table& keys, const Words& known, std::string_view where,
                           const Words& ofDecision) {
  for (const Entry& entry : entries(&keys)) {
    const std::string& key = entry.key.text;
    if (std::ranges::count(known, key) != 0) continue;
    fail(entry.key, fmt::format("unknown key `{}` {}", key, where),
         std::ranges::count(ofDecision, key) != 0
             ? "it belongs right under a [[decision]] line, before any other [table]"
             : suggestion(key, known));
  }
}

std::vector<const toml::node*> TomlReader::oneOrMore(const toml::node* node) {
  if (node == nullptr) return {};
  if (!node->is_array()) return {node};
  std::vector<const toml::node*> all;
  for (const toml::node& member : *node->as_array()) all.push_back(&member);
  return all;
}

const toml::table* TomlReader::table(const toml::node* node, std::string_view key) {
  if (node == nullptr || node->is_table()) return node ? node->as_table() : nullptr;
  fail(*node, fmt::format("`{}` must be a table", key),
       key == "decision" ? "start each decision with the line [[decision]]"
                         : fmt::format("write its keys under the line [decision.{}]", key));
  return nullptr;
}

std::optional<Placed> TomlReader::string(const toml::node* node, std::string_view key) {
  if (node == nullptr) return std::nullopt;
  const std::string_view text = node->is_string() ? trim(node->as_string()->get()) : "";
  if (!text.empty() && text.find('\0') == std::string_view::npos) {
    return place(node->source().begin, std::string(text));
  }
  fail(*node, fmt::format("`{}` must be text that is not empty", key), "write it in double quotes");
  return std::nullopt;
}

std::vector<Placed> TomlReader::strings(const toml::table& keys, std::string_view key) {
  std::vector<Placed> all;
  for (const toml::node* node : oneOrMore(keys.get(key))) {
    if (auto text = string(node, key)) all.push_back(std::move(*text));
  }
  return all;
}

void TomlReader::setWord(std::optional<Placed>& setting, const toml::table& keys,
                         std::string_view key, const Words& allowed) {
  std::optional<Placed> word = string(keys.get(key), key);
  if (!word) return;
  if (!allowed.empty()) {
    word->text = lowerCase(word->text);
    if (std::ranges::count(allowed, word->text) == 0) {
      fail(*word, fmt::format("`{}` cannot be \"{}\"", key, word->text),
           suggestion(word->text, allowed));
    }
  }
  setting = std::move(word);
}

void TomlReader::setNumber(std::optional<int>& setting, const toml::table& keys,
                           std::string_view key, int minimum, int maximum) {
  const toml::node* node = keys.get(key);
  if (node == nullptr) return;
  const int64_t value = node->is_integer() ? node->as_integer()->get() : -1;
  if (value < minimum || value > maximum) {
    fail(*node, fmt::format("`{}` must be a whole number from {} to {}", key, minimum, maximum),
         "write it without quotes or a point");
  } else {
    setting = static_cast<int>(value);
  }
}

std::vector<TomlReader::Entry> TomlReader::fieldEntries(const toml::table& keys,
                                                        std::string_view key) {
  std::vector<Entry> all = entries(table(keys.get(key), key));
  std::set<std::string> fields;
  for (const Entry& entry : all) {
    if (fields.insert(upperCase(entry.key.text)).second) continue;
    fail(entry.key, fmt::format("`{}` is in `{}` twice", entry.key.text, key), "keep one");
  }
  return all;
}

std::string TomlReader::numberAsWritten(const toml::node& node) const {
  const toml::source_position at = node.source().begin;
  const std::string_view line = lineOf(at);
  size_t start = 0;
  for (size_t column = 0; start < line.size(); ++start) {
    const bool startsCharacter = (static_cast<unsigned char>(line[start]) & 0xC0) != 0x80;
    if (startsCharacter && ++column == at.column) break;
  }
  std::string digits(line.substr(start, line.find_first_not_of("0123456789+-._eE", start) - start));
  std::erase(digits, '_');
  return digits;
}

std::optional<Placed> TomlReader::dateFormat(const toml::node* node, std::string_view key) {
  auto format = string(node, key);
  if (!format) return format;
  format->text = upperCase(format->text);
  if (!isWholeDate({&format->text, 1}) || format->text.find('C') != std::string::npos) {
    fail(*format, fmt::format("\"{}\" is no date format", format->text),
         "use YYYY or YY, with MM and DD or with DDD, as in YYYYMMDD, MM/DD/YY or YYYYDDD");
  }
  return format;
}

void TomlReader::throwAnyErrors() {
  if (errors_.empty()) return;
  std::ranges::stable_sort(errors_, {}, [](const Diagnostic& one) { return one.position.line; });
  throw InputError(std::move(errors_));
}

}  // namespace cobeq::formats
