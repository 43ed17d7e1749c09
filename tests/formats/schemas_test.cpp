#include <gtest/gtest.h>

#include <cstdlib>

#include "cobeq/base/files.hpp"
#include "descriptions.hpp"

namespace cobeq::formats {
namespace {

TEST(Schemas, AreThoseOfTheDescriptions) {
  ASSERT_FALSE(schemaFiles().empty());
  for (const auto& [name, generated] : schemaFiles()) {
    const auto path = std::filesystem::path(COBEQ_ROOT) / "docs/schemas" / name;
    if (std::getenv("UPDATE_SCHEMAS") != nullptr) writeFile(path, generated);
    EXPECT_EQ(readFile(path), generated) << "to write it again: UPDATE_SCHEMAS=1 formats_tests";
  }
}

}  // namespace
}  // namespace cobeq::formats
