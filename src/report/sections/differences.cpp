#include "sections/differences.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/target/compare.hpp"
#include "cobeq/target/symptoms.hpp"
#include "wording/words.hpp"

namespace cobeq::report {
namespace {

const std::string* textIn(const std::optional<formats::Value>& value) {
  return value ? value->as<std::string>() : nullptr;
}

bool differsInSpacing(const formats::Difference& difference) {
  const std::string* expected = textIn(difference.expected);
  const std::string* actual = textIn(difference.actual);
  const auto squeezed = [](std::string text) {
    std::erase(text, ' ');
    return text;
  };
  return expected != nullptr && actual != nullptr && *expected != *actual &&
         squeezed(*expected) == squeezed(*actual);
}

Text withVisibleSpaces(const formats::Value& value) {
  std::string shown;
  for (const char c : formats::toJsonLine(value)) shown += c == ' ' ? "·" : std::string(1, c);
  return code(shown);
}

}  // namespace

Amount largestIn(const formats::FixtureResult& result) {
  formats::Cause cause;
  target::addAmounts(result, cause);
  const auto found =
      std::ranges::find(result.differences, cause.largestOutput, &formats::Difference::key);
  const std::optional<Decimal> size = Decimal::parse(cause.largest);
  return size && found != result.differences.end() ? Amount{*size, *found} : Amount();
}

Text valuesInWords(const formats::Difference& difference) {
  const std::optional<formats::Value>& expected = difference.expected;
  const std::optional<formats::Value>& actual = difference.actual;
  const Text aside = difference.note.empty() ? "" : " (" + difference.note + ")";
  if (differsInSpacing(difference)) {
    return stacked({"only the spacing differs; each · is a space" + aside,
                    "expected " + withVisibleSpaces(*expected),
                    "got " + withVisibleSpaces(*actual)});
  }
  const bool isAmount = largestIn({.differences = {difference}}).size != Decimal();
  const auto shown = [&](const std::optional<formats::Value>& value) -> Text {
    if (!value) return "nothing";
    const std::optional<Decimal> amount = isAmount ? target::decimalOf(*value) : std::nullopt;
    if (!amount) return code(target::excerptOf(*value));
    const int scale = target::decimalOf(*expected).value_or(Decimal()).scale;
    return withCommas(amount->cutTo(std::max(scale, amount->scale)).toString());
  };
  return "expected " + shown(expected) + ", got " + shown(actual) + aside;
}

Text differenceInWords(const formats::Difference& difference) {
  if (difference.key == "$error" && textIn(difference.actual) != nullptr)
    return "Its error: " + *textIn(difference.actual);
  return difference.key + ": " + valuesInWords(difference);
}

Text faultsInWords(const formats::FixtureResult& result, size_t most) {
  std::vector<formats::Difference> all = result.differences;
  const std::string largest = largestIn(result).difference.key;
  std::stable_partition(all.begin(), all.end(),
                        [&](const auto& one) { return one.key == largest; });
  std::vector<Text> lines{result.cause};
  for (size_t at = 0; at < all.size() && at < most; ++at)
    lines.push_back(differenceInWords(all[at]));
  if (all.size() > most)
    lines.push_back(faint("and " + counted(all.size() - most, "more difference")));
  return stacked(lines);
}

std::vector<const Failure*> failuresOfCause(const Chapter& chapter, const formats::Cause& cause) {
  std::vector<const Failure*> failures;
  for (const std::string& id : cause.fixtures) {
    const auto found = chapter.failureOfFixture.find(id);
    if (found != chapter.failureOfFixture.end()) failures.push_back(found->second);
  }
  return failures;
}

std::string anchorOfFailures(const Chapter& chapter, const formats::Cause& cause) {
  return fmt::format("{}-failures-{}", chapter.anchor, cause.id);
}

}  // namespace cobeq::report
