#include "cobeq/report/junit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>
#include <set>
#include <sstream>

#include "cobeq/base/text.hpp"

namespace cobeq::report {
namespace {

/// XML 1.0 has no way to write most control characters, or bytes that are not UTF-8.
std::string fitForXml(std::string_view text) {
  std::string fit;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text[0]);
    const std::string_view character = text.substr(0, first < 0xC0   ? 1
                                                      : first < 0xE0 ? 2
                                                      : first < 0xF0 ? 3
                                                                     : 4);
    const bool isFit = first < 0x80 ? first >= ' ' || first == '\n' || first == '\t'
                                    : character != "\xEF\xBF\xBE" && character != "\xEF\xBF\xBF" &&
                                          convertEncoding(character, "UTF-8", "UTF-16LE");
    fit += isFit ? character : "\uFFFD";
    text.remove_prefix(isFit ? character.size() : 1);
  }
  return fit;
}

std::string uniqueName(std::string_view name, std::set<std::string>& taken) {
  const std::string fit = fitForXml(name);
  std::string unique = fit;
  for (size_t number = 2; !taken.insert(unique).second; ++number)
    unique = fmt::format("{} ({})", fit, number);
  return unique;
}

void setCounts(pugi::xml_node node, const suite::Tally& tally) {
  node.append_attribute("tests") = tally.fixtures();
  node.append_attribute("failures") = tally.failed;
  node.append_attribute("errors") = 0;
  node.append_attribute("skipped") = tally.skipped;
}

suite::Tally appendSuite(pugi::xml_node root, const TestSuite& tests, const std::string& name) {
  pugi::xml_node node = root.append_child("testsuite");
  node.append_attribute("name") = name.c_str();
  pugi::xml_node properties = node.append_child("properties");
  for (const auto& [key, value] : tests.properties) {
    pugi::xml_node property = properties.append_child("property");
    property.append_attribute("name") = key.c_str();
    property.append_attribute("value") = fitForXml(value).c_str();
  }
  suite::Tally tally;
  std::set<std::string> names;
  for (const TestCase& test : tests.cases) {
    tally.add(test.status);
    pugi::xml_node child = node.append_child("testcase");
    child.append_attribute("classname") = name.c_str();
    child.append_attribute("name") = uniqueName(test.name, names).c_str();
    if (test.status == suite::Status::Passed) continue;
    pugi::xml_node why =
        child.append_child(test.status == suite::Status::Failed ? "failure" : "skipped");
    why.append_attribute("message") = fitForXml(test.message).c_str();
    if (!test.details.empty()) why.text() = fitForXml(test.details).c_str();
  }
  setCounts(node, tally);
  return tally;
}

}  // namespace

std::string toJunit(std::span<const TestSuite> suites) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  root.append_attribute("name") = "cobeq";
  suite::Tally all;
  std::set<std::string> names;
  for (const TestSuite& tests : suites) {
    const suite::Tally tally = appendSuite(root, tests, uniqueName(tests.name, names));
    all = {all.passed + tally.passed, all.failed + tally.failed, all.skipped + tally.skipped};
  }
  setCounts(root, all);
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace cobeq::report
