// Whether an inventory file is still as it was written.
#pragma once

#include <filesystem>

namespace cobeq::formats {

/// It does not match its seal, or has none. Throws an InputError if it is no JSON object.
bool isInventoryEdited(const std::filesystem::path& path);

}  // namespace cobeq::formats
