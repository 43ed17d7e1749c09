// The files of a test that holds a service to a suite under the service's own test framework.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/suite.hpp"

namespace cobeq::target {

enum class Framework : uint8_t { JUnit, Pytest, Jest };

struct ExportedFile {
  std::filesystem::path name;
  std::string text;
  bool isAdapter = false;  ///< It is the user's once it is written.
};

/// The decision's name as an identifier in UpperCamel case. It names the test, and the copies
/// `NAME.fixtures.json` and `NAME.rules.json` that the test reads.
std::string testNameOf(std::string_view decision);

bool isJavaPackage(std::string_view name);

/// The test fails unless its copy of the suite, without any CR, has the SHA-256 `suiteHash`.
/// Of the suite's own text, only harmless characters reach the code, and only in comments.
std::vector<ExportedFile> exportedTest(Framework framework, const formats::Suite& suite,
                                       const std::string& suiteHash,
                                       const std::string& javaPackage);

}  // namespace cobeq::target
