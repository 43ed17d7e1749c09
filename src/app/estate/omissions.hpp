// Keeping OUT's notes of programs without a suite in step with what `generate` has done.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#include "cobeq/formats/reasons.hpp"
#include "cobeq/project/load.hpp"

namespace cobeq::estate {

/// For the names of the request's note and records: its file's name, and a hash of the rest.
std::string labelOf(const project::Request& request, const std::filesystem::path& out);

void noteOmission(const project::Request& request, const std::filesystem::path& out,
                  const formats::Stop& stop, uint32_t rules);
void clearOmission(const project::Request& request, const std::filesystem::path& out);

/// Removes the notes of sources that are no longer there.
void pruneOmissions(const std::filesystem::path& out);

}  // namespace cobeq::estate
