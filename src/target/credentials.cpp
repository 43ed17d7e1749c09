#include "cobeq/target/credentials.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "cobeq/base/text.hpp"

namespace cobeq::target {
namespace {

/// Hiding a shorter text would garble answers that merely have the same characters.
constexpr size_t shortestCredential = 4;
constexpr std::string_view shellSeparators = " \t\n;&|()<>";

bool isAmong(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}

bool isSpelledWith(std::string_view word, std::string_view signs, bool hasDigits = true) {
  return !word.empty() && std::ranges::all_of(word, [&](unsigned char c) {
    return std::isalpha(c) != 0 || (hasDigits && std::isdigit(c) != 0) ||
           signs.find(static_cast<char>(c)) != std::string_view::npos;
  });
}

struct ShellWord {
  std::string_view written;
  std::string plain;  ///< Without its quotes.
};

/// The word that `text` starts with. An unclosed quote or substitution takes all the rest.
ShellWord firstWordOf(std::string_view text) {
  std::string plain;
  std::string closers;
  size_t at = 0;
  for (; at < text.size(); ++at) {
    const char c = text[at];
    const char open = closers.empty() ? '\0' : closers.back();
    const bool opens = (c == '(' || c == '{') && (plain.ends_with('$') || open == ')');
    if (open == '\0' && !opens && shellSeparators.find(c) != std::string_view::npos) break;
    if (c == open) {
      closers.pop_back();
    } else if (open == '\'') {
      plain += c;
    } else if (c == '\\' && at + 1 < text.size()) {
      plain += text[++at];
    } else if (c == '"' || c == '`' || (c == '\'' && open != '"')) {
      closers += c;
    } else {
      if (opens) closers += c == '(' ? ')' : '}';
      plain += c;
    }
  }
  return {text.substr(0, at), std::move(plain)};
}

bool isFileOrScript(const std::string& word) {
  std::error_code ignored;
  const bool isPath = word.find('/') != std::string::npos;
  if (std::filesystem::is_regular_file(word, ignored) ||
      (isPath && std::filesystem::exists(word, ignored)))
    return true;
  // After a `cd`, or in a container, a script is not where this process would look.
  return isSpelledWith(word, "/._-") &&
         isAmong(std::filesystem::path(word).extension().string(),
                 {".py", ".js", ".mjs", ".ts", ".jar", ".dll", ".sh", ".rb", ".cbl"});
}

bool isProgramOnPath(const std::string& word) {
  const char* variable = std::getenv("PATH");
  for (const std::string& folder : splitWords(variable != nullptr ? variable : "", ":")) {
    std::error_code ignored;
    if (std::filesystem::is_regular_file(std::filesystem::path(folder) / word, ignored))
      return true;
  }
  return false;
}

bool announcesSecret(std::string_view option) {
  const std::string name = lowerCase(option);
  return name.starts_with('-') && name.find('=') == std::string::npos &&
         (name == "-p" || std::ranges::any_of(std::array{"pass", "pw", "secret", "token", "key"},
                                              [&](const char* part) {
                                                return name.find(part) != std::string::npos;
                                              }));
}

class CommandCensor {
 public:
  PublicCommand censor(std::string_view command) {
    while (!command.empty()) {
      if (command.starts_with("<<") || command.starts_with('#')) {
        hide("", command);
        break;
      }
      if (shellSeparators.find(command.front()) != std::string_view::npos) {
        if (std::string_view(";&|(\n").find(command.front()) != std::string_view::npos)
          place_ = Place::Program;
        shown_ += command.front();
        command.remove_prefix(1);
        continue;
      }
      const ShellWord word = firstWordOf(command);
      command.remove_prefix(word.written.size());
      const bool isDescriptor =
          word.written.size() == 1 && (command.starts_with('>') || shown_.ends_with(">&"));
      if (isDescriptor) {
        shown_ += word.written;
        continue;
      }
      const bool isSecret = announcesSecret(std::exchange(previous_, word.plain));
      place_ == Place::Program ? addProgram(word) : addArgument(word, isSecret);
    }
    return {std::move(shown_), Credentials(std::move(hidden_))};
  }

 private:
  enum class Place : uint8_t { Program, FirstArgument, Argument };

  /// A target may echo the password of a URL, a header or a connection string by itself.
  void hide(std::string_view start, std::string_view secret) {
    shown_.append(start).append(hiddenText);
    hidden_.emplace_back(secret);
    for (std::string& part : splitWords(secret, " \t\n=:;,@/?&\"'"))
      hidden_.push_back(std::move(part));
  }

  void addProgram(const ShellWord& word) {
    const std::string_view plain = word.plain;
    const size_t sign = plain.find('=');
    if (sign != std::string_view::npos && isSpelledWith(plain.substr(0, sign), "_"))
      return hide(plain.substr(0, sign + 1), plain.substr(sign + 1));
    const bool isPrefix = isAmong(plain, {"env", "exec", "export"});
    if (!isPrefix) place_ = Place::FirstArgument;
    const bool isHere = plain.starts_with("./") && isSpelledWith(plain, "/._-");
    if (!isPrefix && !isHere && plain != "cd" && !isProgramOnPath(word.plain) &&
        !isFileOrScript(word.plain))
      return hide("", plain);
    shown_ += word.written;
  }

  void addArgument(const ShellWord& word, bool isSecret) {
    const std::string_view plain = word.plain;
    const bool isVerb = std::exchange(place_, Place::Argument) == Place::FirstArgument &&
                        isAmong(plain, {"run", "start", "exec", "eval", "serve"});
    const std::string_view name = plain.substr(0, plain.find('='));
    const bool isLongOption = name.starts_with("--") && isSpelledWith(name, "-", false);
    const bool isShortOption =
        plain.starts_with('-') && isSpelledWith(plain.substr(1, 1), "", false);
    if (isSecret) return hide("", plain);
    if (isLongOption && name != plain)
      return hide(plain.substr(0, name.size() + 1), plain.substr(name.size() + 1));
    if (isShortOption && plain.size() > 2 && !isAmong(plain, {"-jar", "-cp", "-classpath"}))
      return hide(plain.substr(0, 2), plain.substr(2));
    if (!isVerb && !isLongOption && !isShortOption && !isFileOrScript(word.plain))
      return hide("", plain);
    shown_ += word.written;
  }

  Place place_ = Place::Program;
  std::string previous_;
  std::string shown_;
  std::vector<std::string> hidden_;
};

}  // namespace

Credentials::Credentials(std::vector<std::string> texts) : texts_(std::move(texts)) {
  std::erase_if(texts_, [](const std::string& one) { return one.size() < shortestCredential; });
  std::ranges::stable_sort(texts_, std::greater(), &std::string::size);
}

void Credentials::add(const Credentials& other) {
  texts_.insert(texts_.end(), other.texts_.begin(), other.texts_.end());
  *this = Credentials(std::move(texts_));
}

void Credentials::hideIn(std::string& text) const {
  for (const std::string& secret : texts_) replaceAll(text, secret, hiddenText);
}

void Credentials::hideIn(formats::Value& value) const {
  if (auto* text = std::get_if<std::string>(&value.data)) {
    hideIn(*text);
  } else if (auto* list = std::get_if<formats::List>(&value.data)) {
    for (formats::Value& entry : *list) hideIn(entry);
  } else if (auto* object = std::get_if<formats::Object>(&value.data)) {
    formats::Object members;
    for (auto& [key, member] : *object) {
      hideIn(key);
      hideIn(member);
      // Two keys may now be the same, which no JSON file of ours can hold.
      if (formats::find(members, key) == nullptr) members.emplace_back(key, std::move(member));
    }
    *object = std::move(members);
  } else if (const auto* number = value.as<formats::Number>()) {
    if (std::ranges::count(texts_, number->text) != 0)
      value = formats::text(std::string(hiddenText));
  }
}

void Credentials::hideIn(std::vector<formats::Difference>& differences) const {
  for (formats::Difference& difference : differences) {
    if (difference.actual) hideIn(*difference.actual);
    // Only a key that is not expected is of the target's making.
    if (!difference.expected) hideIn(difference.key);
  }
}

void Credentials::hideIn(formats::Evidence& evidence) const {
  for (formats::FixtureResult& result : evidence.results) hideIn(result.differences);
}

void Credentials::hideIn(formats::Cause& cause) const {
  hideIn(cause.differences);
  for (size_t at = 0; at < cause.outputs.size(); ++at)
    cause.outputs[at] = cause.differences.at(at).key;
}

PublicCommand publicCommandOf(std::string_view command) { return CommandCensor().censor(command); }

}  // namespace cobeq::target
