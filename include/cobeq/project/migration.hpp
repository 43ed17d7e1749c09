// Reads a stored suite or inventory for use, and supplies what an older file lacks.
#pragma once

#include <filesystem>

#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::project {

/// Neither needs the COBOL source or changes the file. Both throw an InputError for a malformed
/// one.
formats::Suite openSuite(const std::filesystem::path& path);
formats::Inventory openInventory(const std::filesystem::path& path);

}  // namespace cobeq::project
