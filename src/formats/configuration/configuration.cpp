#include "cobeq/formats/configuration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "cobeq/base/decimal.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/text.hpp"
#include "configuration/toml_reader.hpp"

namespace cobeq::formats {
namespace fs = std::filesystem;
namespace {

constexpr uint64_t sizeLimit = uint64_t{8} << 20;

Words withSettingKeys(Words keys) {
  keys.insert(keys.end(), {"copybooks", "dialect", "encoding", "source_format", "tab_width",
                           "code_page", "trunc", "arith", "numproc", "compiler_options", "runs_as",
                           "table_rows", "effort", "definitions"});
  return keys;
}

Words decisionKeys() {
  return withSettingKeys({"name",    "source",   "program",   "entry",    "paragraph", "aliases",
                          "inputs",  "outputs",  "dates",     "examples", "assume",    "properties",
                          "balance", "extracts", "normalise", "request",  "response",  "sensitive",
                          "seeds",   "files",    "keys"});
}

bool isFileName(std::string_view name) {
  const auto isForbidden = [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; };
  return name.size() <= 200 && !name.starts_with('.') && std::ranges::none_of(name, isForbidden);
}

class Reader : TomlReader {
 public:
  using TomlReader::TomlReader;

  Configuration read() {
    const toml::table root = parse();
    checkKeys(root, withSettingKeys({"decision", "database"}), "at the top of the file",
              decisionKeys());
    Configuration configuration{path(), settings(root, {})};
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
    configuration.database = wantedStores(*this, root);
    throwAnyErrors();
    return configuration;
  }

 private:
  Placed requiredString(const toml::table& keys, std::string_view key, std::string_view example) {
    if (!keys.contains(key)) {
      fail(keys, fmt::format("this decision has no `{}`", key),
           fmt::format("add a line such as {} = \"{}\"", key, example));
    }
    return string(keys.get(key), key).value_or(Placed());
  }

  Placed asPath(Placed written) {
    const fs::path whole = path().parent_path() / written.text;
    if (std::error_code ignored;
        written.text.find('\\') != std::string::npos && !fs::exists(whole, ignored)) {
      fail(written, "there is no such file or folder, and a backslash separates no folders here",
           "write paths with /");
    }
    written.text = whole.lexically_normal().string();
    return written;
  }

  Settings settings(const toml::table& keys, Settings result) {
    std::vector<Placed> folders = strings(keys, "copybooks");
    for (Placed& folder : folders) folder = asPath(folder);
    result.copybooks.insert(result.copybooks.begin(), folders.begin(), folders.end());
    for (const Placed& file : strings(keys, "definitions"))
      result.definitions.push_back(asPath(file));
    setWord(result.dialect, keys, "dialect", {"ibm", "gnucobol"});
    setWord(result.encoding, keys, "encoding");
    setWord(result.sourceFormat, keys, "source_format", {"fixed", "free", "variable"});
    setNumber(result.tabWidth, keys, "tab_width", 1, 16);
    if (const toml::node* page = keys.get("code_page"); page && page->is_integer()) {
      result.codePage =
          place(page->source().begin, fmt::format("{:03}", page->as_integer()->get()));
    } else {
      setWord(result.codePage, keys, "code_page");
    }
    setWord(result.trunc, keys, "trunc", {"std", "bin", "opt"});
    setWord(result.arith, keys, "arith", {"compat", "extend"});
    setWord(result.numproc, keys, "numproc", {"nopfd", "pfd"});
    setWord(result.compilerOptions, keys, "compiler_options");
    setWord(result.runsAs, keys, "runs_as", {"main", "subprogram"});
    setNumber(result.tableRows, keys, "table_rows", 1, 1000000);
    setNumber(result.effort, keys, "effort", 0, 1000);
    return result;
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
    checkKeys(*lists, {"add", "remove"}, fmt::format("in `{}`", key), decisionKeys());
    return {strings(*lists, "add"), strings(*lists, "remove")};
  }

  std::vector<DateField> dates(const toml::table& keys) {
    std::vector<DateField> all;
    for (const Entry& entry : fieldEntries(keys, "dates")) {
      if (const auto format = dateFormat(entry.value, entry.key.text))
        all.push_back({entry.key, *format});
    }
    return all;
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

  std::vector<WantedForm> forms(const toml::table& keys) {
    std::vector<WantedForm> all;
    for (const Entry& entry : fieldEntries(keys, "files")) {
      if (const auto form = string(entry.value, entry.key.text)) all.push_back({entry.key, *form});
    }
    return all;
  }

  /// A table has a list of columns, or a list of such lists.
  std::vector<WantedKey> uniqueKeys(const toml::table& keys) {
    std::vector<WantedKey> all;
    for (const Entry& entry : fieldEntries(keys, "keys")) {
      std::vector<const toml::node*> lists = oneOrMore(entry.value);
      if (lists.empty() || !lists.front()->is_array()) lists = {entry.value};
      for (const toml::node* list : lists) {
        WantedKey& key = all.emplace_back(WantedKey{entry.key});
        for (const toml::node* column : oneOrMore(list)) {
          if (const auto name = string(column, entry.key.text)) key.columns.push_back(*name);
        }
        if (oneOrMore(list).empty()) fail(*list, "a key needs a column", "name its columns");
      }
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
                                 .extracts = extracts(keys),
                                 .normalisations = wantedNormalisations(*this, keys),
                                 .requestPaths = wantedPaths(*this, keys, "request"),
                                 .responsePaths = wantedPaths(*this, keys, "response"),
                                 .sensitive = strings(keys, "sensitive")};
    if (const auto seeds = string(keys.get("seeds"), "seeds")) result.seeds = asPath(*seeds);
    result.forms = forms(keys);
    result.keys = uniqueKeys(keys);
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

}  // namespace cobeq::formats
