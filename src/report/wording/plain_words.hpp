// A rule's COBOL, put briefly for a developer who knows the suite's keys and no COBOL.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cobeq/report/sentences.hpp"

namespace cobeq::report {

class PlainWords {
 public:
  PlainWords(const formats::Suite& suite, const formats::Inventory& inventory);

  /// With keys for fields, values for constants, and each condition name spelled out.
  std::string condition(std::string_view cobol) const;
  /// Likewise, and as an assignment if it is a plain MOVE, COMPUTE or SET.
  std::string action(std::string_view cobol) const;
  /// `WS-FEE is fee` for each field in these texts that has another key.
  std::vector<std::string> legend(const std::vector<std::string>& cobol) const;
  /// Only with keys for fields and values for constants.
  std::string withKeys(std::string_view cobol) const;

 private:
  Glossary glossary_;
};

/// Its names, numbers and literals, and each character between them.
std::vector<std::string_view> tokensOf(std::string_view cobol);

}  // namespace cobeq::report
