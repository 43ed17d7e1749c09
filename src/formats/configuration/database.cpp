// The part of the configuration that maps legacy tables and files to a service's schema.
#include <fmt/core.h>

#include "configuration/toml_reader.hpp"

namespace cobeq::formats {
namespace {

bool isFalse(const toml::node& node) { return node.is_boolean() && !node.as_boolean()->get(); }

std::vector<WantedColumn> wantedColumns(TomlReader& reader, const toml::table& keys) {
  if (keys.contains("columns") && !keys.get("columns")->is_table()) {
    reader.fail(*keys.get("columns"), "`columns` must give the service's name for each legacy one",
                R"(write columns = { CUST_ID = "customer_id" })");
    return {};
  }
  std::vector<WantedColumn> all;
  for (const TomlReader::Entry& entry : reader.fieldEntries(keys, "columns")) {
    if (isFalse(*entry.value)) {
      all.push_back({entry.key, reader.place(entry.value->source().begin)});
    } else if (const auto column = reader.string(entry.value, entry.key.text)) {
      all.push_back({entry.key, *column});
    }
  }
  return all;
}

}  // namespace

std::vector<WantedStore> wantedStores(TomlReader& reader, const toml::table& root) {
  if (root.contains("database") && !root.get("database")->is_table()) {
    reader.fail(*root.get("database"), "`database` must say where the service keeps each table",
                "write a section [database.NAME] for each; the connection comes from --database");
    return {};
  }
  std::vector<WantedStore> all;
  for (const TomlReader::Entry& entry : reader.fieldEntries(root, "database")) {
    WantedStore& store = all.emplace_back(WantedStore{entry.key, !isFalse(*entry.value)});
    const toml::table* keys = entry.value->as_table();
    if (keys == nullptr) {
      if (store.isInDatabase) {
        reader.fail(entry.key, fmt::format("`{}` must be a section, or false", entry.key.text),
                    "write `table`, `columns`, `insert` or `select` under [database.NAME]; the "
                    "connection comes from --database");
      }
      continue;
    }
    reader.checkKeys(*keys, {"table", "columns", "insert", "select"},
                     fmt::format("in [database.{}]", entry.key.text));
    store.tables = reader.strings(*keys, "table");
    store.columns = wantedColumns(reader, *keys);
    store.inserts = reader.strings(*keys, "insert");
    store.select = reader.string(keys->get("select"), "select");
  }
  return all;
}

}  // namespace cobeq::formats
