#include "cobeq/project/migration.hpp"

#include "support.hpp"

namespace cobeq::project {
namespace {

std::string inventoryText(const std::string& more) {
  return R"({"formatVersion": 1, "decision": "D", "source": "GONE.cbl", "rules": [{"id": "R1",
      "anchor": "A", "when": ["N > 9"], "then": [], "status": "unreached"}])" +
         more + "}";
}

TEST_F(Project, AnOlderInventoryGainsTreesThatAreThenStored) {
  using formats::TreeKind;
  const formats::Inventory inventory = openInventory(write("old.json", inventoryText("")));
  const formats::Tree tree{
      TreeKind::Relation, ">", {{TreeKind::Reference, "N"}, {TreeKind::Number, "9"}}};
  EXPECT_EQ(inventory.trees, (formats::Trees{{"N > 9", tree}}));
  formats::writeInventory(folder.path() / "new.json", inventory);
  EXPECT_EQ(formats::readInventory(folder.path() / "new.json").trees, inventory.trees);
}

TEST_F(Project, AMalformedTreeIsRefused) {
  for (const std::string tree : {"[]", "7", R"(["verb"])", R"(["not"])", R"(["not", "", "N"])",
                                 R"(["relation", "~", ["text"], ["text"]])"}) {
    const auto file = write("bad.json", inventoryText(R"(, "trees": {"N > 9": )" + tree + "}"));
    EXPECT_THAT(errorOf([&] { openInventory(file); }), testing::HasSubstr("`trees`")) << tree;
  }
}

}  // namespace
}  // namespace cobeq::project
