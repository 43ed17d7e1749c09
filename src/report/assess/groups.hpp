// Fixtures and rules, gathered under what they have in common.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::report {

/// In the order in which each name first came.
class Groups {
 public:
  using List = std::vector<std::pair<std::string, std::vector<std::string>>>;

  void add(const std::string& name, const std::string& member);
  const List& all() const { return groups_; }

 private:
  List groups_;
  std::map<std::string, size_t> indexes_;
};

/// Each with the fixtures that rest on it.
Groups::List stubsOf(const formats::Suite& suite);
Groups::List workingRulesOf(const formats::Suite& suite);
Groups::List platformReasonsOf(const formats::Suite& suite);

/// The inventory's rules from `first` to before `end`.
struct ParagraphRules {
  std::string title;  ///< With its program, if that is not the first rule's.
  size_t first = 0;
  size_t end = 0;
};

std::vector<ParagraphRules> paragraphsOf(const formats::Inventory& inventory);

}  // namespace cobeq::report
