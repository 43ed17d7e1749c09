#include "records/stray_answers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "cobeq/base/text.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::replay {
namespace {

constexpr size_t mostNamesRemembered = 1000;
/// In a shorter name, two wrong letters make another word.
constexpr size_t shortestLongName = 7;

/// `legacyFee` and `legacy_fee` as `-LEGACY-FEE-`.
std::string wordsOfName(std::string_view name) {
  std::string words = "-";
  bool followsLower = false;
  for (const unsigned char c : name) {
    const bool breaks = std::isalnum(c) == 0 || (followsLower && std::isupper(c) != 0);
    if (breaks && !words.ends_with('-')) words += '-';
    if (std::isalnum(c) != 0) words += static_cast<char>(std::toupper(c));
    followsLower = std::islower(c) != 0;
  }
  return words.ends_with('-') ? words : words + '-';
}

/// Without a prefix such as `WS-`.
std::string coreWordsOf(std::string_view name) {
  const std::string words = wordsOfName(name);
  const size_t second = words.find('-', 1);
  const bool hasPrefix = second <= 4 && second + 1 < words.size() &&
                         std::isalpha(static_cast<unsigned char>(words[second + 1])) != 0;
  return hasPrefix ? words.substr(second) : words;
}

bool isMisspelling(std::string name, std::string other) {
  if (other.size() >= shortestLongName) return nearestName(name, {&other, 1}).has_value();
  if (other.size() < 3) return false;
  if (std::ranges::is_permutation(name, other)) return true;
  const size_t start = std::ranges::mismatch(name, other).in1 - name.begin();
  name.erase(0, start);
  other.erase(0, start);
  while (!name.empty() && !other.empty() && name.back() == other.back()) {
    name.pop_back();
    other.pop_back();
  }
  return name.size() <= 1 && other.size() <= 1;
}

/// Most of those keys are everyday words, which are parts of many other names.
bool isNamedLikeEffect(const std::string& name, const std::string& key, bool isOtherItem) {
  if (key == "$error" || key == "$files") return false;
  if (plainHeading(name) == plainHeading(key.substr(1))) return true;
  return !isOtherItem && (key == "$abend" || key == "$returnCode") &&
         wordsOfName(name).find(wordsOfName(key)) != std::string::npos;
}

bool isNamedLike(const std::string& name, const Column& output, bool isOtherItem) {
  if (output.name.starts_with('$')) return isNamedLikeEffect(name, output.name, isOtherItem);
  std::vector<std::string> names = output.synonyms;
  names.push_back(output.name);
  return std::ranges::any_of(names, [&](const std::string& own) {
    if (isOtherItem) return coreWordsOf(name) == coreWordsOf(own);
    return isMisspelling(plainHeading(name), plainHeading(own)) ||
           wordsOfName(name).find(coreWordsOf(own)) != std::string::npos;
  });
}

}  // namespace

StrayAnswers::StrayAnswers(const Model& model, const Columns& inputs, const Columns& outputs,
                           std::span<const std::string> ignored)
    : program_(*model.decided().program),
      inputColumns_(inputs),
      inputs_(inputs),
      outputs_(outputs) {
  for (const std::string& name : ignored) ignored_.insert(plainHeading(name));
}

const Column* StrayAnswers::lackedOutputLike(const std::string& name,
                                             const formats::Object& recorded) const {
  const std::scoped_lock lock(mutex_);
  if (lookalikes_.size() == mostNamesRemembered) lookalikes_.clear();
  const auto [known, isNew] = lookalikes_.try_emplace(name);
  for (const Column& output : isNew ? std::span(outputs_) : std::span<const Column>()) {
    if (isNamedLike(name, output, program_.itemsByName.contains(upperCase(name))))
      known->second.push_back(&output);
  }
  for (const Column* output : known->second) {
    if (formats::find(recorded, output->name) == nullptr) return output;
  }
  return nullptr;
}

const Column* StrayAnswers::lackedOutputIn(const std::string& name, const formats::Value& value,
                                           bool isAnswer, const formats::Object& recorded) const {
  if (const Column* like = lackedOutputLike(name, recorded)) return like;
  if (const auto* members = value.as<formats::Object>()) {
    for (const auto& [key, member] : *members) {
      if (const Column* like = lackedOutputIn(key, member, false, recorded)) return like;
    }
  }
  if (const auto* elements = value.as<formats::List>()) {
    for (const formats::Value& element : *elements) {
      if (const Column* like = lackedOutputIn(name, element, false, recorded)) return like;
    }
  }
  const std::string word = plainHeading(name);
  if (!isAnswer && word != "EXPECT" && word != "EXPECTED" && word != "ANSWER") return nullptr;
  const auto lacked = std::ranges::find_if(outputs_, [&](const Column& one) {
    return !one.name.starts_with('$') && formats::find(recorded, one.name) == nullptr;
  });
  return lacked == outputs_.end() ? nullptr : &*lacked;
}

bool StrayAnswers::repeatsInput(const std::string& name, const formats::Value& value,
                                const formats::Object& given) const {
  const std::optional<size_t> at = inputs_.find(name);
  if (!at) return false;
  const Column& input = inputColumns_[*at];
  const formats::Value* own = formats::find(given, input.name);
  return own != nullptr &&
         target::compare({{input.name, *own}}, {{input.name, value}}, {{input.name, input.kind}},
                         target::defaultNormalisations())
             .empty();
}

std::optional<Fault> StrayAnswers::faultOf(const formats::Object& strays, bool areAnswers,
                                           const formats::Object& recorded,
                                           const formats::Object& given) const {
  const bool hasAbended = formats::find(recorded, "$abend") != nullptr;
  for (const auto& [whole, value] : strays) {
    const bool isMarked = lowerCase(whole).starts_with(outputPrefix);
    const std::string name = whole.substr(isMarked ? outputPrefix.size() : 0);
    if (ignored_.contains(plainHeading(name)) || ignored_.contains(plainHeading(whole)) ||
        (isMarked ? repeatsInput(name, value, given) : inputs_.find(name).has_value()))
      continue;
    if (target::isUnknownAnswerKey(name)) {
      return plainFault(
          whole, "neither inputs nor answers have such a key",
          fmt::format("check its spelling, or leave it out with --ignore '{}'", name));
    }
    const Column* lacked =
        hasAbended ? nullptr : lackedOutputIn(name, value, areAnswers || isMarked, recorded);
    if (lacked == nullptr && !isMarked) continue;
    if (lacked == nullptr) {
      return plainFault(
          whole, "it stands as a recorded answer, and is not read as any output",
          fmt::format("name it with --map {0}=FIELD; if it is no answer, give --ignore {0}", name));
    }
    return plainFault(
        whole,
        fmt::format("it is no output's name, and may be the recorded answer for {}", lacked->name),
        fmt::format("name it with --map {0}={1}; if it is no answer, give --ignore {0}", name,
                    lacked->name.starts_with('$') ? "'" + lacked->name + "'" : lacked->name));
  }
  return std::nullopt;
}

}  // namespace cobeq::replay
