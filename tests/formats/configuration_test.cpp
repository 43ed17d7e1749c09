#include "cobeq/formats/configuration.hpp"

#include <gtest/gtest.h>

#include "cobeq/base/files.hpp"

namespace cobeq::formats {
namespace {

std::string textOf(const std::optional<Placed>& placed) { return placed ? placed->text : "none"; }

/// The first example of docs/reference/configuration.md.
std::string documented() {
  const std::string page = readFile(COBEQ_ROOT "/docs/reference/configuration.md");
  const size_t start = page.find("```toml\n") + 8;
  return page.substr(start, page.find("```", start) - start);
}

TEST(Configuration, ReadsTheDocumentedExampleHoweverItIsSaved) {
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : documented()) windows += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string& text : {documented(), windows}) {
    const DecisionConfiguration fee = parseConfiguration(text, "shop/cobeq.toml").decisions.at(0);
    EXPECT_EQ(fee.source.text, "shop/cobol/DDAFEE01.cbl");
    EXPECT_EQ(textOf(fee.paragraph), "2000-MONTHLY-FEE");
    EXPECT_EQ(fee.settings.copybooks.at(0).text, "shop/copy");
    EXPECT_EQ(fee.aliases.at(1).field.text + " " + fee.aliases.at(1).key.text,
              "WS-AVG-BAL avgBalance");
    EXPECT_EQ(fee.inputs.add.at(0).text, "WS-BASIC-MINIMUM");
    EXPECT_EQ(fee.dates.at(0).format.text, "YYYYMMDD");
    EXPECT_EQ(toJsonLine({fee.examples.at(0).values}), "[250.00, 12500.50]");
    EXPECT_EQ(fee.assume.size(), 1U);
  }
}

TEST(Configuration, ADecisionsOwnSettingsComeFirst) {
  const Configuration configuration = parseConfiguration(R"(dialect = "GnuCOBOL"
copybooks = "all"
code_page = 37
effort = 2
[[decision]]
name = "A"
source = "a.cbl"
dialect = "ibm"
copybooks = ["own"]
examples = { X = ["é", 12_345_678_901_234_567.89] }
)",
                                                         "c.toml");
  const DecisionConfiguration& decision = configuration.decisions.at(0);
  EXPECT_EQ(textOf(configuration.settings.dialect), "gnucobol");
  EXPECT_EQ(textOf(decision.settings.dialect), "ibm");
  EXPECT_EQ(textOf(decision.settings.codePage), "037");
  EXPECT_EQ(decision.settings.effort, 2);
  EXPECT_EQ(decision.settings.copybooks.at(0).text + decision.settings.copybooks.at(1).text,
            "ownall");
  EXPECT_EQ(toJsonLine(decision.examples.at(0).values.at(1)), "12345678901234567.89");
  EXPECT_EQ(render(errorAt(decision.source, "no")),
            "c.toml:7:10: error: no\n  | source = \"a.cbl\"\n  |          ^\n");
}

TEST(Configuration, SaysWhatIsWrongAndWhere) {
  const std::string head = "[[decision]]\nname = \"A\"\nsource = \"a.cbl\"\n";
  std::string deep;
  for (int i = 0; i < 100000; ++i) deep += "a.";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"dialekt = \"ibm\"", "c:1:1: error: unknown key `dialekt`"},
      {"tab-width = 4", "did you mean `tab_width`?"},
      {"[[decisions]]", "did you mean `decision`?"},
      {"paragraph = \"P\"", "under a [[decision]] line"},
      {"dialect = \"imb\"", "did you mean `ibm`?"},
      {"dialect = ibm", "error: this is not TOML"},
      {"tab_width = 0", "c:1:13: error: `tab_width` must be a whole number"},
      {deep + "a = 1", "dotted parts"},
      {"[[decision]]\nname = \"A\"", "has no `source`"},
      {"[[decision]]\nname = \"../A\"\nsource = \"a\"", "c:2:8: error: this name cannot be"},
      {head + head, "c:5:8: error: two decisions are named `A`"},
      {head + "paragraph = 2000", "`paragraph` must be text"},
      {head + "paragraph = \"P\"\nentry = \"E\"", "not at both"},
      {head + "aliases = { A = \"x\", B = \"x\" }", "two fields have the alias `x`"},
      {head + "aliases = { A = \"x\", a = \"y\" }", "`a` is in `aliases` twice"},
      {head + "aliases = { A = \"$x\" }", "cannot start with $"},
      {head + "inputs = [\"A\"]", "what to add and what to remove"},
      {head + "outputs = { remov = [] }", "did you mean `remove`?"},
      {head + "dates = { A = \"YYYYMM\" }", "no date format"},
      {head + "examples = { A = [inf] }", "a number or text"}};
  for (const auto& [text, message] : cases) {
    try {
      parseConfiguration(text, "c");
      ADD_FAILURE() << "accepted: " << text;
    } catch (const InputError& error) {
      EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace cobeq::formats
