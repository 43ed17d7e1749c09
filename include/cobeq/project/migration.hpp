// Reads a stored suite or inventory for use, and supplies what an older file lacks.
#pragma once

#include <filesystem>

#include "cobeq/formats/evidence.hpp"
#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/omission.hpp"
#include "cobeq/formats/parallel_run.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::project {

/// None needs the COBOL source or changes the file. Each throws an InputError for a malformed
/// one.
formats::Suite openSuite(const std::filesystem::path& path);
formats::Inventory openInventory(const std::filesystem::path& path);
formats::Omission openOmission(const std::filesystem::path& path);
formats::ParallelRun openParallelRun(const std::filesystem::path& path);
/// Nothing if there is no such file. It is for adding to: what is supplied changes its seal.
std::optional<formats::Evidence> openEvidence(const std::filesystem::path& path);

}  // namespace cobeq::project
