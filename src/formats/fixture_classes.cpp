#include "cobeq/formats/fixture_classes.hpp"

#include <algorithm>
#include <set>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::formats {

bool hasClasses(const Suite& suite) { return !isOfEarlierModel(suite); }

ByClass<size_t> countByClass(const Suite& suite) {
  ByClass<size_t> counts;
  if (!hasClasses(suite)) return counts;
  for (const Fixture& fixture : suite.fixtures) ++counts[fixture.fixtureClass];
  return counts;
}

std::vector<std::string> namesOfClasses(std::span<const FixtureClass> classes) {
  return mapped(classes, [](FixtureClass one) { return std::string(nameOf(one)); });
}

std::optional<FixtureClass> classNamed(std::string_view name) {
  for (const FixtureClass one : fixtureClasses) {
    if (nameOf(one) == name) return one;
  }
  return std::nullopt;
}

std::vector<FixtureClass> classesNamed(std::span<const std::string> names) {
  std::set<FixtureClass> classes;
  for (const std::string& name : names) {
    const std::optional<FixtureClass> one = classNamed(name);
    if (!one) {
      throw InputError({}, "there is no class of fixture `" + name + "`",
                       "use one of " + join(namesOfClasses(), ", "));
    }
    classes.insert(*one);
  }
  return {classes.begin(), classes.end()};
}

std::string classInWords(const Fixture& fixture) {
  if (fixture.fixtureClass == FixtureClass::Ordinary) return {};
  return std::string(nameOf(fixture.fixtureClass)) +
         (fixture.classReason.empty() ? "" : ": " + fixture.classReason);
}

bool isExcludedByClass(const RetiredFixture& retired) {
  return retired.decidedRule.empty() && retired.fixture.fixtureClass != FixtureClass::Ordinary;
}

Reason becauseOfClass(FixtureClass excluded, uint32_t entry) {
  return because(ReasonKind::ExcludedClass, {std::string(nameOf(excluded)), std::to_string(entry)});
}

std::optional<FixtureClass> excludedClassOf(const Reason& reason) {
  if (reason.kind != ReasonKind::ExcludedClass || reason.arguments.empty()) return std::nullopt;
  return classNamed(reason.arguments.front());
}

std::optional<FixtureClass> excludedClassOf(const InventoryRule& rule) {
  return rule.status == RuleStatus::Unreached ? excludedClassOf(rule.reason) : std::nullopt;
}

}  // namespace cobeq::formats
