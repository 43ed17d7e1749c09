// What `cobeq diff` has found, for people and for programs.
#pragma once

#include <string>
#include <vector>

#include "cobeq/versions/comparison.hpp"

namespace cobeq::report {

struct ReleaseNote {
  /// A pair of files that could not be read.
  struct Failure {
    versions::Both<std::string> files;
    std::string reason;
  };

  versions::Both<std::string> paths;
  bool isOfFolders = false;
  std::vector<versions::Comparison> comparisons;
  versions::Both<std::vector<std::string>> unpaired;  ///< The programs removed, and those added.
  std::vector<Failure> failures;

  /// It has one comparison, and nothing else.
  bool isOfOnePair() const {
    return !isOfFolders && comparisons.size() == 1 && failures.empty() && unpaired[0].empty() &&
           unpaired[1].empty();
  }
};

versions::Verdict verdictOf(const ReleaseNote& note);

/// Unless it `isWhole`, only the first of many changes.
std::string toPlainText(const ReleaseNote& note, bool isWhole);
std::string toHtml(const ReleaseNote& note);
formats::Object toJson(const ReleaseNote& note);

}  // namespace cobeq::report
