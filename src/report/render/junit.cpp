#include "cobeq/report/junit.hpp"

#include <fmt/core.h>

#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "wording/words.hpp"

namespace cobeq::report {
namespace {

std::string uniqueName(std::string_view name, std::set<std::string>& taken) {
  const std::string fit = fitForMarkup(name);
  std::string unique = fit;
  for (size_t number = 2; !taken.insert(unique).second; ++number)
    unique = fmt::format("{} ({})", fit, number);
  return unique;
}

void setCounts(pugi::xml_node node, const formats::Tally& tally) {
  node.append_attribute("tests") = tally.fixtures();
  node.append_attribute("failures") = tally.failed;
  node.append_attribute("errors") = 0;
  node.append_attribute("skipped") = tally.skipped;
}

void appendProperties(pugi::xml_node node, const Properties& all) {
  pugi::xml_node properties = node.append_child("properties");
  for (const auto& [key, value] : all) {
    pugi::xml_node property = properties.append_child("property");
    property.append_attribute("name") = key.c_str();
    property.append_attribute("value") = fitForMarkup(value).c_str();
  }
}

formats::Tally appendSuite(pugi::xml_node root, const TestSuite& tests, const std::string& name) {
  pugi::xml_node node = root.append_child("testsuite");
  node.append_attribute("name") = name.c_str();
  appendProperties(node, tests.properties);
  formats::Tally tally;
  std::set<std::string> names;
  for (const TestCase& test : tests.cases) {
    tally.add(test.status);
    pugi::xml_node child = node.append_child("testcase");
    child.append_attribute("classname") = name.c_str();
    child.append_attribute("name") = uniqueName(test.name, names).c_str();
    if (!test.properties.empty()) appendProperties(child, test.properties);
    if (test.status == formats::Status::Passed) continue;
    pugi::xml_node why =
        child.append_child(test.status == formats::Status::Failed ? "failure" : "skipped");
    why.append_attribute("message") = fitForMarkup(test.message).c_str();
    if (!test.details.empty()) why.text() = fitForMarkup(test.details).c_str();
  }
  setCounts(node, tally);
  return tally;
}

}  // namespace

std::string toJunit(std::span<const TestSuite> suites) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  root.append_attribute("name") = "cobeq";
  formats::Tally all;
  std::set<std::string> names;
  for (const TestSuite& tests : suites) {
    const formats::Tally tally = appendSuite(root, tests, uniqueName(tests.name, names));
    all = {all.passed + tally.passed, all.failed + tally.failed, all.skipped + tally.skipped};
  }
  setCounts(root, all);
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace cobeq::report
