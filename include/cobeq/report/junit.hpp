// Test results as the JUnit XML that CI servers read.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "cobeq/formats/evidence.hpp"

namespace cobeq::report {

using Properties = std::vector<std::pair<std::string, std::string>>;

struct TestCase {
  std::string name;
  formats::Status status = formats::Status::Passed;
  std::string message;  ///< One line, if it did not pass.
  std::string details;
  Properties properties;
};

struct TestSuite {
  std::string name;
  Properties properties;
  std::vector<TestCase> cases;
};

/// Names that are not unique get a number, and what XML cannot hold becomes U+FFFD.
std::string toJunit(std::span<const TestSuite> suites);

}  // namespace cobeq::report
