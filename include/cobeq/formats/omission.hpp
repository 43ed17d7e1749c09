// The note that stands in for a program without a suite, so that no report leaves it out unsaid.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace cobeq::formats {

struct Omission {
  std::string source;  ///< Relative to the note's file.
  std::string reason;
  uint32_t rules = 0;                  ///< 0 if the program could not be read.
  std::string place;                   ///< FILE:LINE of the error.
  std::vector<std::string> copybooks;  ///< The missing ones that are the reason.

  bool operator==(const Omission&) const = default;
};

/// OUT/omitted/LABEL.omitted.json.
std::filesystem::path omissionPath(const std::filesystem::path& out, const std::string& label);
/// All the notes of an OUT folder, in the order of their names.
std::vector<std::filesystem::path> omissionFiles(const std::filesystem::path& out);

/// Throws an InputError with the place of what is malformed.
Omission readOmission(const std::filesystem::path& path);
void writeOmission(const std::filesystem::path& path, const Omission& omission);

}  // namespace cobeq::formats
