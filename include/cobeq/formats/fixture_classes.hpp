// The classes of fixture: counting by class, and what the exclusion of a class leaves in the files.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "cobeq/formats/inventory.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/formats/suite.hpp"

namespace cobeq::formats {

inline constexpr std::array fixtureClasses{FixtureClass::Ordinary, FixtureClass::Extreme,
                                           FixtureClass::Invalid, FixtureClass::Failure};

template <class T>
struct ByClass {
  std::array<T, fixtureClasses.size()> all{};

  T& operator[](FixtureClass one) { return all.at(static_cast<size_t>(one)); }
  const T& operator[](FixtureClass one) const { return all.at(static_cast<size_t>(one)); }
  auto members() { return std::tie(all); }
};

/// A member for each class, with what `convert` makes of the class.
template <class Convert>
Object objectByClass(Convert convert) {
  Members members;
  for (const FixtureClass one : fixtureClasses) members.add(nameOf(one), convert(one));
  return members.take();
}

/// False if a cobeq without classes generated it: its fixtures only read as ordinary.
bool hasClasses(const Suite& suite);
/// All are 0 for a suite without classes.
ByClass<size_t> countByClass(const Suite& suite);

std::vector<std::string> namesOfClasses(std::span<const FixtureClass> classes = fixtureClasses);
std::optional<FixtureClass> classNamed(std::string_view name);
/// The mildest first, and each once. Throws an InputError for a name of no class.
std::vector<FixtureClass> classesNamed(std::span<const std::string> names);
/// `extreme: the fee overflows`. Empty for an ordinary fixture.
std::string classInWords(const Fixture& fixture);

/// It is out of scope for its class, and not for a rule.
bool isExcludedByClass(const RetiredFixture& retired);
/// Of a rule or side that only fixtures of a class showed, which the ledger's `entry` excludes.
Reason becauseOfClass(FixtureClass excluded, uint32_t entry);
/// That class; nothing for any other reason.
std::optional<FixtureClass> excludedClassOf(const Reason& reason);
/// The excluded class that has taken every fixture that fires the rule, if one has.
std::optional<FixtureClass> excludedClassOf(const InventoryRule& rule);

}  // namespace cobeq::formats
