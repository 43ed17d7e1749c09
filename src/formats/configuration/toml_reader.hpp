// Reading values from the configuration's TOML, and gathering each mistake with its place.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/configuration.hpp"

namespace cobeq::formats {

using Words = std::vector<std::string>;

/// A null node is a key that is absent, which is no mistake.
class TomlReader {
 public:
  struct Entry {
    Placed key;
    const toml::node* value;
  };

  TomlReader(std::string_view text, std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  toml::table parse();

  Placed place(const toml::source_position& at, std::string text = {}) const;
  void fail(const Placed& where, std::string message, std::string advice = {});
  void fail(const toml::node& node, std::string message, std::string advice = {});
  void throwAnyErrors();

  /// In the order of the file.
  std::vector<Entry> entries(const toml::table* keys) const;
  /// The entries of a table whose keys are COBOL references.
  std::vector<Entry> fieldEntries(const toml::table& keys, std::string_view key);
  /// An unknown key that is among `ofDecision` is taken to be misplaced, not misspelt.
  void checkKeys(const toml::table& keys, const Words& known, std::string_view where,
                 const Words& ofDecision = {});
  /// A list's members; a single value counts as a list of one.
  static std::vector<const toml::node*> oneOrMore(const toml::node* node);

  const toml::table* table(const toml::node* node, std::string_view key);
  std::optional<Placed> string(const toml::node* node, std::string_view key);
  std::vector<Placed> strings(const toml::table& keys, std::string_view key);
  std::optional<Placed> dateFormat(const toml::node* node, std::string_view key);
  /// The library has read a number with a point into a double, so this goes back to its text.
  std::string numberAsWritten(const toml::node& node) const;
  void setWord(std::optional<Placed>& setting, const toml::table& keys, std::string_view key,
               const Words& allowed = {});
  void setNumber(std::optional<int>& setting, const toml::table& keys, std::string_view key,
                 int minimum, int maximum);

 private:
  std::string_view lineOf(const toml::source_position& at) const;
  void refuseLongKeys();

  std::filesystem::path path_;
  std::string_view text_;
  std::vector<std::string> lines_;
  Diagnostics errors_;
};

/// A decision's `[[decision.normalise]]` tables.
std::vector<WantedNormalisation> wantedNormalisations(TomlReader& reader,
                                                      const toml::table& decision);
/// Its `[decision.request]` or `[decision.response]`.
std::vector<WantedPath> wantedPaths(TomlReader& reader, const toml::table& decision,
                                    std::string_view key);
/// The `[database.NAME]` tables at the top of the file.
std::vector<WantedStore> wantedStores(TomlReader& reader, const toml::table& root);

}  // namespace cobeq::formats
