#include "cobeq/suite/configuration.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <set>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::suite {
namespace fs = std::filesystem;
namespace {

using Words = std::vector<std::string>;

constexpr uint64_t sizeLimit = uint64_t{8} << 20;
/// The TOML library recurses once for each part of a dotted key.
constexpr size_t keyPartLimit = 64;

Words withSettingKeys(Words keys) {
  keys.insert(keys.end(), {"copybooks", "dialect", "encoding", "source_format", "tab_width",
                           "code_page", "trunc", "arith", "numproc", "table_rows", "effort"});
  return keys;
}

Words decisionKeys() {
  return withSettingKeys({"name", "source", "program", "entry", "paragraph", "aliases", "inputs",
                          "outputs", "dates", "examples", "assume", "properties", "balance",
                          "extracts"});
}

std::string suggestion(std::string_view word, const Words& known) {
  const auto near = nearestName(word, known);
  return near ? fmt::format("did you mean `{}`?", *near) : "use one of " + join(known, ", ");
}

bool isDateFormat(std::string format) {
  std::erase_if(format, [](char c) { return c == '-' || c == '/' || c == '.'; });
  const auto take = [&](std::string_view part) {
    const size_t at = format.find(part);
    if (at != std::string::npos) format.replace(at, part.size(), " ");
    return at != std::string::npos;
  };
  const bool hasYear = take("YYYY") || take("YY");
  const bool hasDay = take("DDD") || (take("MM") && take("DD"));
  return hasYear && hasDay && trim(format).empty();
}

bool isFileName(std::string_view name) {
  const auto isForbidden = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; };
  return name.size() <= 200 && !name.starts_with('.') && std::ranges::none_of(name, isForbidden);
}

struct Entry {
  Placed key;
  const toml::node* value;
};

class Reader {
 public:
  Reader(std::string_view text, fs::path path) : path_(std::move(path)) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    text_ = text;
    for (size_t start = 0; start <= text.size();) {
      const size_t stop = std::min(text.find('\n', start), text.size());
      lines_.push_back(text.substr(start, stop - start));
      start = stop + 1;
    }
  }

  Configuration read() {
    const toml::table root = parse();
    checkKeys(root, withSettingKeys({"decision"}), "at the top of the file");
    Configuration configuration{path_, settings(root, {})};
    std::set<std::string> names;
    for (const toml::node* node : oneOrMore(root.get("decision"))) {
      const toml::table* keys = table(node, "decision");
      if (keys == nullptr) continue;
      const Placed& name =
          configuration.decisions.emplace_back(decision(*keys, configuration.settings)).name;
      if (!name.text.empty() && !names.insert(upperCase(name.text)).second) {
        fail(name, fmt::format("two decisions are named `{}`", name.text),
             "give each its own name, since it names their files");
      }
    }
    if (errors_.empty()) return configuration;
    std::ranges::stable_sort(errors_, {}, [](const Diagnostic& one) { return one.position.line; });
    throw InputError(std::move(errors_));
  }

 private:
  std::string_view lineOf(const toml::source_position& at) const {
    return at.line >= 1 && at.line <= lines_.size() ? lines_[at.line - 1] : "";
  }

  Placed place(const toml::source_position& at, std::string text = {}) const {
    // A long line is cut, since each name on it keeps a copy.
    return {std::move(text),
            {path_.string(), at.line, at.column},
            at.column > 400 ? "" : std::string(lineOf(at).substr(0, 500))};
  }

  void fail(const Placed& where, std::string message, std::string advice = {}) {
    errors_.push_back(errorAt(where, std::move(message), std::move(advice)));
  }
  void fail(const toml::node& node, std::string message, std::string advice = {}) {
    fail(place(node.source().begin), std::move(message), std::move(advice));
  }

  void refuseLongKeys() {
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

  toml::table parse() {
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

  /// In the order of the file.
  std::vector<Entry> entries(const toml::table* keys) const {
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

  void checkKeys(const toml::table& keys, const Words& known, std::string_view where) {
    for (const Entry& entry : entries(&keys)) {
      const std::string& key = entry.key.text;
      if (std::ranges::count(known, key) != 0) continue;
      fail(entry.key, fmt::format("unknown key `{}` {}", key, where),
           std::ranges::count(decisionKeys(), key) != 0
               ? "it belongs right under a [[decision]] line, before any other [table]"
               : suggestion(key, known));
    }
  }

  /// A list's members; a single value counts as a list of one.
  static std::vector<const toml::node*> oneOrMore(const toml::node* node) {
    if (node == nullptr) return {};
    if (!node->is_array()) return {node};
    std::vector<const toml::node*> all;
    for (const toml::node& member : *node->as_array()) all.push_back(&member);
    return all;
  }

  const toml::table* table(const toml::node* node, std::string_view key) {
    if (node == nullptr || node->is_table()) return node ? node->as_table() : nullptr;
    fail(*node, fmt::format("`{}` must be a table", key),
         key == "decision" ? "start each decision with the line [[decision]]"
                           : fmt::format("write its keys under the line [decision.{}]", key));
    return nullptr;
  }

  std::optional<Placed> string(const toml::node* node, std::string_view key) {
    if (node == nullptr) return std::nullopt;
    const std::string_view text = node->is_string() ? trim(node->as_string()->get()) : "";
    if (!text.empty() && text.find('\0') == std::string_view::npos) {
      return place(node->source().begin, std::string(text));
    }
    fail(*node, fmt::format("`{}` must be text that is not empty", key),
         "write it in double quotes");
    return std::nullopt;
  }

  std::vector<Placed> strings(const toml::table& keys, std::string_view key) {
    std::vector<Placed> all;
    for (const toml::node* node : oneOrMore(keys.get(key))) {
      if (auto text = string(node, key)) all.push_back(std::move(*text));
    }
    return all;
  }

  Placed requiredString(const toml::table& keys, std::string_view key, std::string_view example) {
    if (!keys.contains(key)) {
      fail(keys, fmt::format("this decision has no `{}`", key),
           fmt::format("add a line such as {} = \"{}\"", key, example));
    }
    return string(keys.get(key), key).value_or(Placed());
  }

  Placed asPath(Placed written) const {
    written.text = (path_.parent_path() / written.text).lexically_normal().string();
    return written;
  }

  void setWord(std::optional<Placed>& setting, const toml::table& keys, std::string_view key,
               const Words& allowed = {}) {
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

  void setNumber(std::optional<int>& setting, const toml::table& keys, std::string_view key,
                 int maximum) {
    const toml::node* node = keys.get(key);
    if (node == nullptr) return;
    const int64_t value = node->is_integer() ? node->as_integer()->get() : 0;
    if (value < 1 || value > maximum) {
      fail(*node, fmt::format("`{}` must be a whole number from 1 to {}", key, maximum),
           "write it without quotes or a point");
    } else {
      setting = static_cast<int>(value);
    }
  }

  Settings settings(const toml::table& keys, Settings result) {
    std::vector<Placed> folders = strings(keys, "copybooks");
    for (Placed& folder : folders) folder = asPath(folder);
    result.copybooks.insert(result.copybooks.begin(), folders.begin(), folders.end());
    setWord(result.dialect, keys, "dialect", {"ibm", "gnucobol"});
    setWord(result.encoding, keys, "encoding");
    setWord(result.sourceFormat, keys, "source_format", {"fixed", "free", "variable"});
    setNumber(result.tabWidth, keys, "tab_width", 16);
    if (const toml::node* page = keys.get("code_page"); page && page->is_integer()) {
      result.codePage =
          place(page->source().begin, fmt::format("{:03}", page->as_integer()->get()));
    } else {
      setWord(result.codePage, keys, "code_page");
    }
    setWord(result.trunc, keys, "trunc", {"std", "bin", "opt"});
    setWord(result.arith, keys, "arith", {"compat", "extend"});
    setWord(result.numproc, keys, "numproc", {"nopfd", "pfd"});
    setNumber(result.tableRows, keys, "table_rows", 1000000);
    setNumber(result.effort, keys, "effort", 1000);
    return result;
  }

  /// The entries of a table whose keys are COBOL references.
  std::vector<Entry> fieldEntries(const toml::table& keys, std::string_view key) {
    std::vector<Entry> all = entries(table(keys.get(key), key));
    std::set<std::string> fields;
    for (const Entry& entry : all) {
      if (fields.insert(upperCase(entry.key.text)).second) continue;
      fail(entry.key, fmt::format("`{}` is in `{}` twice", entry.key.text, key), "keep one");
    }
    return all;
  }

  std::vector<Alias> aliases(const toml::table& keys) {
    std::vector<Alias> all;
    std::set<std::string> taken;
    for (const Entry& entry : fieldEntries(keys, "aliases")) {
      const auto alias = string(entry.value, entry.key.text);
      if (!alias) continue;
      if (alias->text.starts_with('$')) {
        fail(*alias, "an alias cannot start with $", "such keys are kept for what is no data item");
      } else if (!taken.insert(alias->text).second) {
        fail(*alias, fmt::format("two fields have the alias `{}`", alias->text),
             "give each field its own");
      }
      all.push_back({entry.key, *alias});
    }
    return all;
  }

  Corrections corrections(const toml::table& keys, std::string_view key) {
    const toml::node* node = keys.get(key);
    if (node == nullptr) return {};
    const toml::table* lists = node->as_table();
    if (lists == nullptr) {
      fail(*node, fmt::format("`{}` must say what to add and what to remove", key),
           fmt::format(R"(write {} = {{ add = ["FIELD"], remove = ["OTHER-FIELD"] }})", key));
      return {};
    }
    checkKeys(*lists, {"add", "remove"}, fmt::format("in `{}`", key));
    return {strings(*lists, "add"), strings(*lists, "remove")};
  }

  std::vector<DateField> dates(const toml::table& keys) {
    std::vector<DateField> all;
    for (const Entry& entry : fieldEntries(keys, "dates")) {
      auto format = string(entry.value, entry.key.text);
      if (!format) continue;
      format->text = upperCase(format->text);
      if (!isDateFormat(format->text)) {
        fail(*format, fmt::format("\"{}\" is no date format", format->text),
             "use YYYY or YY, with MM and DD or with DDD, as in YYYYMMDD, MM/DD/YY or YYYYDDD");
      }
      all.push_back({entry.key, *format});
    }
    return all;
  }

  /// The library has read a number with a point into a double, so we go back to its text.
  std::string numberAsWritten(const toml::node& node) const {
    const toml::source_position at = node.source().begin;
    const std::string_view line = lineOf(at);
    size_t start = 0;
    for (size_t column = 0; start < line.size(); ++start) {
      const bool startsCharacter = (static_cast<unsigned char>(line[start]) & 0xC0) != 0x80;
      if (startsCharacter && ++column == at.column) break;
    }
    std::string digits(
        line.substr(start, line.find_first_not_of("0123456789+-._eE", start) - start));
    std::erase(digits, '_');
    return digits;
  }

  std::optional<Value> example(const toml::node& node) {
    if (const auto* words = node.as_string()) return text(words->get());
    if (const auto* whole = node.as_integer()) return number(whole->get());
    const auto exact =
        node.is_floating_point() ? Decimal::parse(numberAsWritten(node)) : std::nullopt;
    if (exact) return Value{Number{exact->toString()}};
    fail(node, "an example must be a number or text", "write it as the field holds it, in quotes");
    return std::nullopt;
  }

  std::vector<Examples> examples(const toml::table& keys) {
    std::vector<Examples> all;
    for (const Entry& entry : fieldEntries(keys, "examples")) {
      all.push_back({entry.key});
      for (const toml::node* node : oneOrMore(entry.value)) {
        if (auto value = example(*node)) all.back().values.push_back(std::move(*value));
      }
    }
    return all;
  }

  std::vector<Balance> balances(const toml::table& keys) {
    std::vector<Balance> all;
    for (const Entry& entry : fieldEntries(keys, "balance")) {
      if (const auto second = string(entry.value, entry.key.text))
        all.push_back({entry.key, *second});
    }
    return all;
  }

  std::vector<Extract> extracts(const toml::table& keys) {
    std::vector<Extract> all;
    for (const Entry& entry : fieldEntries(keys, "extracts")) {
      if (const auto path = string(entry.value, entry.key.text))
        all.push_back({entry.key, asPath(*path)});
    }
    return all;
  }

  DecisionConfiguration decision(const toml::table& keys, const Settings& shared) {
    checkKeys(keys, decisionKeys(), "in a decision");
    DecisionConfiguration result{.name = requiredString(keys, "name", "MonthlyFee"),
                                 .source = asPath(requiredString(keys, "source", "FEES.cbl")),
                                 .program = string(keys.get("program"), "program"),
                                 .entry = string(keys.get("entry"), "entry"),
                                 .paragraph = string(keys.get("paragraph"), "paragraph"),
                                 .settings = settings(keys, shared),
                                 .aliases = aliases(keys),
                                 .inputs = corrections(keys, "inputs"),
                                 .outputs = corrections(keys, "outputs"),
                                 .dates = dates(keys),
                                 .examples = examples(keys),
                                 .assume = strings(keys, "assume"),
                                 .properties = strings(keys, "properties"),
                                 .balances = balances(keys),
                                 .extracts = extracts(keys)};
    if (!isFileName(result.name.text)) {
      fail(result.name, "this name cannot be a file's name",
           "use at most 200 characters, with no slash and no leading point");
    }
    if (result.entry && result.paragraph) {
      fail(*result.entry, "a decision starts at an `entry` or at a `paragraph`, not at both",
           "keep one of them");
    }
    return result;
  }

  fs::path path_;
  std::string_view text_;
  std::vector<std::string_view> lines_;
  Diagnostics errors_;
};

}  // namespace

Diagnostic errorAt(const Placed& where, std::string message, std::string advice) {
  return {Severity::Error, where.position, std::move(message), std::move(advice), where.sourceLine};
}

Configuration parseConfiguration(std::string_view text, const fs::path& path) {
  return Reader(text, path).read();
}

Configuration readConfiguration(const fs::path& path) {
  return parseConfiguration(readFile(path, sizeLimit), path);
}

}  // namespace cobeq::suite
