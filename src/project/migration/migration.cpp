#include "cobeq/project/migration.hpp"

#include "cobeq/analysis/trees.hpp"

namespace cobeq::project {

formats::Suite openSuite(const std::filesystem::path& path) {
  formats::Suite suite = formats::readSuite(path);
  return suite;
}

formats::Inventory openInventory(const std::filesystem::path& path) {
  formats::Inventory inventory = formats::readInventory(path);
  analysis::addTrees(inventory);
  return inventory;
}

}  // namespace cobeq::project
