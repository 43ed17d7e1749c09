#include "cobeq/target/exported_test.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <set>

#include "cobeq/base/text.hpp"
#include "cobeq/formats/fixture_classes.hpp"
#include "cobeq/target/mappings.hpp"

namespace cobeq::target {
namespace {

using Substitutions = std::vector<std::pair<std::string_view, std::string>>;

/// Each template is a working file with stand-in names, so that its language's linter can read it.
std::vector<std::pair<std::string_view, std::string_view>> embeddedTemplates() {
  return {
#include "target_files.inc"
  };
}

/// In one pass, so that nothing that is put in is taken for a stand-in.
std::string substituted(std::string_view text, const Substitutions& substitutions) {
  std::string result;
  while (!text.empty()) {
    const auto found = std::ranges::find_if(
        substitutions, [&](const auto& one) { return text.starts_with(one.first); });
    const bool isFound = found != substitutions.end();
    result += isFound ? found->second : text.substr(0, 1);
    text.remove_prefix(isFound ? found->first.size() : 1);
  }
  return result;
}

/// In lower case. The first starts with a letter.
std::vector<std::string> identifierWordsOf(std::string_view name) {
  constexpr size_t longest = 80;
  const std::string kept(name.substr(0, longest));
  const std::regex word("[A-Z]+[a-z0-9]*|[a-z0-9]+");
  std::vector<std::string> words;
  for (std::sregex_iterator at(kept.begin(), kept.end(), word), end; at != end; ++at) {
    words.push_back(lowerCase(at->str()));
  }
  if (words.empty() || words.front().front() < 'a') words.insert(words.begin(), "decision");
  if (name.size() > longest || std::ranges::any_of(name, [](unsigned char c) { return c > '~'; })) {
    words.push_back(sha256(name).substr(0, 8));
  }
  return words;
}

/// Java reads a backslash and `u` as an escape even in a comment, and a line ends in several ways.
std::string harmlessLine(std::string line) {
  constexpr size_t longest = 80;
  if (line.size() > longest) line = line.substr(0, longest - 3) + "...";
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' || c > '~' || c == '\\'; }, '?');
  return line;
}

std::string exampleComment(const formats::Fixture& fixture, std::string_view mark,
                           std::string_view indent) {
  constexpr size_t mostKeys = 30;
  std::string text = fmt::format("{} One of the fixtures:", mark);
  const auto add = [&](const std::string& line) {
    text += fmt::format("\n{}{}   {}", indent, mark, harmlessLine(line));
  };
  for (const auto& [title, object] :
       {std::pair("given", &fixture.given), {"expect", &fixture.expect}}) {
    add(title);
    for (size_t at = 0; at < std::min(object->size(), mostKeys); ++at) {
      const auto& [key, value] = (*object)[at];
      add(fmt::format("  {}: {}", formats::toJsonLine(formats::text(key)),
                      formats::toJsonLine(value)));
    }
    if (object->size() > mostKeys) add(fmt::format("  and {} more", object->size() - mostKeys));
  }
  return text;
}

/// JUnit tags methods and not their cases. It reports a factory without cases as a test that
/// passed.
std::string javaFactoriesOf(const formats::Suite& suite) {
  std::set<std::string_view> names;
  for (const formats::Fixture& fixture : suite.fixtures) {
    const bool isUnknown =
        !formats::hasClasses(suite) && fixture.fixtureClass == formats::FixtureClass::Ordinary;
    names.insert(isUnknown ? "" : nameOf(fixture.fixtureClass));
  }
  std::string text;
  for (const std::string_view name : names) {
    if (!name.empty()) text += fmt::format("    @Tag(\"{}\")\n", name);
    text += fmt::format(
        "    @TestFactory\n    Stream<DynamicTest> {}() {{\n        return testsOf(\"{}\");\n    "
        "}}\n\n",
        name.empty() ? "fixtures" : name, name);
  }
  return text;
}

}  // namespace

std::string testNameOf(std::string_view decision) {
  std::string name;
  for (const std::string& word : identifierWordsOf(decision)) {
    name += upperCase(word.substr(0, 1)) + word.substr(1);
  }
  return name;
}

bool isJavaPackage(std::string_view name) {
  constexpr size_t longest = 200;
  const std::regex form(R"([A-Za-z]\w*(\.[A-Za-z]\w*)*)");
  const std::regex reserved(
      R"(^java\b|\b(abstract|assert|boolean|break|byte|case|catch|char|class|const|continue|)"
      "default|do|double|else|enum|extends|false|final|finally|float|for|goto|if|implements|import|"
      "instanceof|int|interface|long|native|new|null|package|private|protected|public|return|short|"
      "static|strictfp|super|switch|synchronized|this|throws?|transient|true|try|void|volatile|"
      R"(while)\b)");
  return name.size() <= longest && std::regex_match(name.begin(), name.end(), form) &&
         !std::regex_search(name.begin(), name.end(), reserved);
}

std::vector<ExportedFile> exportedTest(Framework framework, const formats::Suite& suite,
                                       const std::string& suiteHash,
                                       const std::string& javaPackage) {
  const std::string name = testNameOf(suite.decision);
  const Mappings mappings(suite);
  const formats::Fixture example{.given = mappings.toService(suite.fixtures.at(0).given),
                                 .expect = mappings.expectedOfService(suite.fixtures.at(0).expect)};
  const bool isJava = framework == Framework::JUnit;
  const bool isPython = framework == Framework::Pytest;
  const Substitutions substitutions{
      {"Template", name},
      {"template", isPython ? join(identifierWordsOf(suite.decision), "_")
                            : lowerCase(name.substr(0, 1)) + name.substr(1)},
      {"SUITE_HASH", suiteHash},
      {"package acceptance;", "package " + javaPackage + ";"},
      {"    // FACTORIES\n", javaFactoriesOf(suite)},
      {"# EXAMPLE", exampleComment(example, "#", "")},
      {"// EXAMPLE", exampleComment(example, "//", isJava ? "    " : "")}};
  std::vector<ExportedFile> files;
  for (const auto& [file, text] : embeddedTemplates()) {
    if (!file.ends_with(isJava ? ".java" : isPython ? ".py" : ".js")) continue;
    files.push_back({substituted(file, substitutions), substituted(text, substitutions),
                     lowerCase(file).find("adapter") != std::string::npos});
  }
  return files;
}

}  // namespace cobeq::target
