#include "cobeq/project/migration.hpp"

#include "cobeq/analysis/trees.hpp"
#include "migration/reasons.hpp"

namespace cobeq::project {

formats::Suite openSuite(const std::filesystem::path& path) {
  formats::Suite suite = formats::readSuite(path);
  supplyReasons(suite);
  return suite;
}

formats::Inventory openInventory(const std::filesystem::path& path) {
  formats::Inventory inventory = formats::readInventory(path);
  supplyReasons(inventory);
  analysis::addTrees(inventory);
  return inventory;
}

}  // namespace cobeq::project
