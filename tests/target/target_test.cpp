#include <gtest/gtest.h>

#include "cobeq/base/text.hpp"
#include "cobeq/target/command.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::target {
namespace {

using formats::FieldKind;
using formats::Object;

Object objectOf(const std::string& members) {
  return std::get<Object>(formats::parseJson("{" + members + "}", "test").data);
}

/// `n` is a number and `t` is text; the suite says nothing of other keys.
std::string differences(const std::string& expect, const std::string& answer) {
  const FieldKinds kinds{{"n", FieldKind::Number}, {"t", FieldKind::Text}};
  std::vector<std::string> lines;
  for (const auto& one : compare(objectOf(expect), objectOf(answer), kinds)) {
    lines.push_back(describe(one));
  }
  return join(lines, "; ");
}

struct Case {
  std::string key;
  std::string expected;
  std::vector<std::string> equal;
  std::vector<std::string> different;
};

TEST(Compare, IsExact) {
  const std::vector<Case> cases{
      {"n",
       R"("12.00")",
       {"12", "12.0", R"("12.00")", "1.2e1", "1200E-2", R"("12")"},
       {"11.999999", "12.001", "12.0000000000000000001", "-12", R"("12,00")", R"("")", "null",
        "true", "[12]", R"({"hex": "3132"})"}},
      {"n", "0", {"-0", "-0.0", R"("0.00")"}, {"1e-30", "false", "null", R"("")"}},
      {"n", R"("123456789012345678")", {"123456789012345678"}, {"123456789012345680"}},
      {"t", R"("AB")", {R"("AB  ")"}, {R"(" AB")", R"("ab")", R"("AB\t")", R"("AB\u0000")"}},
      {"t", R"("12.00")", {R"("12.00 ")"}, {"12.00", R"("12.0")"}},
      {"t", R"("")", {R"("  ")"}, {"null", "0"}},
      {"n", R"({"hex": "40af"})", {R"({"hex": "40AF"})"}, {R"({"hex": "40"})", R"("40af")", "{}"}},
      {"u", R"("12.00")", {"12"}, {R"("12.0")", "12.01"}},
      {"u", R"("007")", {R"("007")"}, {"7", R"("7")"}},
      {"$display",
       R"(["1.0", "B"])",
       {R"(["1.0 ", "B"])"},
       {R"(["B", "1.0"])", R"(["1.0"])", R"(["1.0", "B", ""])", R"([1.0, "B"])"}},
      {"$written",
       R"({"F": [{"n": "1.50", "t": "A"}]})",
       {R"({"G": [], "F": [{"t": "A", "n": 1.5}]})"},
       {R"({"F": [{"n": 1.5}]})", R"({"F": []})", R"({"F": [{"n": 1.5, "t": "A"}], "G": [{}]})"}}};
  for (const Case& one : cases) {
    const std::string key = "\"" + one.key + "\": ";
    for (const std::string& value : one.equal) {
      EXPECT_EQ(differences(key + one.expected, key + value), "");
    }
    for (const std::string& value : one.different) {
      EXPECT_NE(differences(key + one.expected, key + value), "") << one.expected << " " << value;
    }
  }
}

TEST(Compare, NoticesWhatIsMissingAndWhatShouldNotHaveHappened) {
  const std::string n = R"("n": 1)";
  EXPECT_EQ(differences(n, ""), "n: expected 1, got nothing");
  EXPECT_EQ(differences(n, n + R"(, "more": [2], "$returnCode": 0, "$display": [])"), "");
  for (const char* more : {R"(, "$error": "")", R"(, "$abend": "S0C7")", R"(, "$returnCode": 8)",
                           R"(, "$display": ["A"])", R"(, "$written": {"F": [{}]})"}) {
    EXPECT_NE(differences(n, n + more), "") << more;
  }
  EXPECT_EQ(differences(R"("$display": ["A", "B"])", R"("$display": ["A", "C"])"),
            R"($display[1]: expected "B", got "C")");
}

TEST(Compare, GoesIntoRecordsAndCalls) {
  const FieldKinds kinds{{"F.A", FieldKind::Number},
                         {"F.EDITED", FieldKind::Text},
                         {"LINK P.AREA.CODE", FieldKind::Number}};
  const auto paths = [&](const std::string& expect, const std::string& answer,
                         const std::vector<std::string>* unset = nullptr) {
    std::vector<std::string> keys;
    for (const auto& one : unset
                               ? compareStrictly(objectOf(expect), objectOf(answer), kinds, *unset)
                               : compare(objectOf(expect), objectOf(answer), kinds)) {
      keys.push_back(one.key);
    }
    return join(keys, " ");
  };
  EXPECT_EQ(paths(R"("$files": {"F": [{"A": "1.50", "EDITED": "1.50"}]})",
                  R"("$files": {"F": [{"A": "1.5", "EDITED": 1.5}], "G": [{}]})"),
            "$files.F[0].EDITED");
  const auto call = [](const std::string& members) {
    return R"("$calls": [{"call": "LINK P", )" + members + "}]";
  };
  const std::string area = R"("AREA": {"CODE": 7})";
  EXPECT_EQ(paths(call(area), call(R"("AREA": {"CODE": "7.0"})")), "");
  EXPECT_EQ(paths(call(area), call(R"("AREA": {"CODE": null})")), "$calls[0].AREA.CODE");
  EXPECT_EQ(paths(call(R"("N": null)"), call(R"("N": "")")), "$calls[0].N");
  EXPECT_EQ(paths(call(area), call(area + R"(, "options": ["X"])")), "$calls[0].options");
  EXPECT_EQ(paths(call(R"("options": ["A", "B"])"), call(R"("options": ["B", "A"])")), "");
  EXPECT_EQ(paths(call(area), R"("$calls": [{"call": "LINK Q"}])"), "$calls[0].call");
  EXPECT_EQ(paths(R"("n": 1)", R"("n": 1, )" + call(area)), "$calls");

  const std::string more = call(R"("AREA": {"CODE": 7, "STEP": "A"})");
  const std::vector<std::string> none;
  const std::vector<std::string> step{"$calls[0].AREA.STEP"};
  EXPECT_EQ(paths(call(area), more), "");
  EXPECT_EQ(paths(call(area), more, &none), "$calls[0].AREA.STEP");
  EXPECT_EQ(paths(call(area), more, &step), "");
}

std::vector<Answer> askOften(const CommandTarget& target, size_t count) {
  const Object given = objectOf(R"("n": 1)");
  return ask(target, std::vector<const Object*>(count, &given));
}

TEST(Command, PassesOnErrorsAndToleratesEmptyLinesAndAFarewell) {
  std::string errors;
  CommandTarget target{
      R"(while read line; do printf '\n%s\r\n' "$line"; echo log >&2; done; echo bye)"};
  target.onErrors = [&](std::string_view text) { errors += text; };
  for (const Answer& answer : askOften(target, 3)) {
    EXPECT_TRUE(std::get<Object>(answer) == objectOf(R"("n": 1)"));
  }
  EXPECT_EQ(errors, "log\nlog\nlog\n");
}

TEST(Command, TrustsNoAnswerOfATargetThatWroteOneTooMany) {
  for (const char* command : {"echo '{}'; cat", "cat; echo '{}'"}) {
    EXPECT_TRUE(std::holds_alternative<NoAnswer>(askOften({command}, 1)[0])) << command;
  }
}

TEST(Command, GivesUpATargetThatOnlyEverHangs) {
  const std::vector<Answer> answers = askOften({"cat >/dev/null; :", TimeLimit(20)}, 1000);
  EXPECT_EQ(std::get<NoAnswer>(answers.front()).cause, "the target gave no answer within 0.02 s");
  EXPECT_FALSE(std::get<NoAnswer>(answers.back()).wasAsked);
}

}  // namespace
}  // namespace cobeq::target
