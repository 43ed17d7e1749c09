// The words of COBOL text, and that text in the other version's names.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "cobeq/analysis/changes.hpp"

namespace cobeq::versions {

/// In upper case, and without those in literals.
std::vector<std::string> cobolWordsOf(std::string_view text);

class Renamer {
 public:
  /// It takes text of `side`. Of two renamings of one name, the first counts.
  Renamer(std::span<const analysis::Renaming> renamings, size_t side);

  std::string operator()(std::string_view text) const;

 private:
  std::map<std::string, std::string> names_;
};

}  // namespace cobeq::versions
