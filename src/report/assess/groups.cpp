#include "assess/groups.hpp"

namespace cobeq::report {
namespace {

Groups::List fixturesBy(const formats::Suite& suite,
                        std::vector<std::string> (*namesOf)(const formats::Fixture&)) {
  Groups groups;
  for (const formats::Fixture& fixture : suite.fixtures) {
    for (const std::string& name : namesOf(fixture)) groups.add(name, fixture.id);
  }
  return groups.all();
}

}  // namespace

void Groups::add(const std::string& name, const std::string& member) {
  const auto [at, isNew] = indexes_.emplace(name, groups_.size());
  if (isNew) groups_.push_back({name, {}});
  groups_[at->second].second.push_back(member);
}

Groups::List stubsOf(const formats::Suite& suite) {
  return fixturesBy(suite, [](const formats::Fixture& one) { return one.stubs; });
}

Groups::List workingRulesOf(const formats::Suite& suite) {
  return fixturesBy(suite, [](const formats::Fixture& one) { return one.restsOn; });
}

Groups::List platformReasonsOf(const formats::Suite& suite) {
  return fixturesBy(suite, [](const formats::Fixture& one) {
    return one.platform ? one.platform->reasons : std::vector<std::string>();
  });
}

std::vector<ParagraphRules> paragraphsOf(const formats::Inventory& inventory) {
  const std::vector<formats::InventoryRule>& rules = inventory.rules;
  std::vector<ParagraphRules> paragraphs;
  for (size_t at = 0; at < rules.size(); ++at) {
    const formats::InventoryRule& rule = rules[at];
    if (at == 0 || rule.paragraph != rules[at - 1].paragraph ||
        rule.program != rules[at - 1].program) {
      std::string title = rule.paragraph.empty() ? rule.program : rule.paragraph;
      if (!rule.paragraph.empty() && rule.program != rules[0].program) {
        title += " in " + rule.program;
      }
      paragraphs.push_back({std::move(title), at});
    }
    paragraphs.back().end = at + 1;
  }
  return paragraphs;
}

}  // namespace cobeq::report
