#include "cobeq/project/migration.hpp"

namespace cobeq::project {

formats::Suite openSuite(const std::filesystem::path& path) {
  formats::Suite suite = formats::readSuite(path);
  return suite;
}

formats::Inventory openInventory(const std::filesystem::path& path) {
  formats::Inventory inventory = formats::readInventory(path);
  return inventory;
}

}  // namespace cobeq::project
