#include "cobeq/replay/secrecy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <random>

#include "cobeq/analysis/transfers.hpp"
#include "cobeq/base/csv.hpp"
#include "cobeq/base/decimal.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/front/program/request.hpp"
#include "cobeq/target/compare.hpp"

namespace cobeq::replay {
namespace {

using formats::List;
using formats::Object;
using formats::Value;

constexpr size_t shortestCopy = 4;

std::string bareNameOf(std::string_view name) {
  const std::string upper = upperCase(name);
  return upper.substr(
      0, std::min({upper.find_first_of("(["), upper.find(" OF "), upper.find(" IN ")}));
}

std::string_view trimmedSpellingOf(const Value& value) {
  const std::string* text = spellingOf(value);
  return text != nullptr ? trim(*text) : std::string_view();
}

bool isLetterOfSecret(unsigned char c) { return c >= 0x80 || std::isalpha(c) != 0; }

std::string withoutPunctuation(std::string_view text, bool keepsPoint) {
  std::string bare = upperCase(text);
  std::erase_if(bare, [&](char c) {
    return !isDigit(c) && !isLetterOfSecret(c) && !(keepsPoint && c == '.');
  });
  return bare;
}

std::string_view withoutLeadingZeros(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of('0'), text.size()));
}

bool isTelling(std::string_view piece) {
  return piece.size() - std::ranges::count(piece, '.') >= shortestCopy &&
         piece.find_first_not_of("0.") != std::string_view::npos;
}

/// Its words and its numbers, and all of it together.
std::vector<std::string> piecesOf(std::string_view text) {
  std::vector<std::string> pieces{withoutPunctuation(text, true)};
  for (size_t first = 0, end = 0; first < text.size(); first = std::max(end, first + 1)) {
    const bool isNumber = isDigit(text[first]);
    const auto goesOn = [&](size_t at) {
      if (!isNumber) return isLetterOfSecret(text[at]);
      const bool joins = (text[at] == '.' || text[at] == ',') && at + 1 < text.size();
      return isDigit(text[joins ? at + 1 : at]);
    };
    for (end = first; end < text.size() && goesOn(end);) ++end;
    pieces.push_back(withoutPunctuation(text.substr(first, end - first), true));
  }
  return pieces;
}

bool hasAnyOf(std::string_view text, const std::vector<std::string>& parts) {
  return std::ranges::any_of(
      parts, [&](const std::string& part) { return text.find(part) != std::string_view::npos; });
}

/// A line, a FILLER or raw bytes have no fields by which their parts could be told.
bool isFreeText(std::string_view field, const Value& value) {
  const auto* object = value.as<Object>();
  return field.ends_with("$text") || field == "$error" ||
         field.find("FILLER(") != std::string_view::npos ||
         (object != nullptr && object->size() == 1 && object->front().first == "hex");
}

/// The names under which requests and replies have values of those bytes.
std::vector<std::string> parametersIn(const program::Program& program,
                                      const analysis::MarkedBytes& bytes) {
  std::vector<std::string> keys;
  if (!program.requests) return keys;
  for (const program::Request& request : program.requests->all) {
    for (const program::Parameter& parameter : request.parameters) {
      std::vector<program::PlaceId> places = analysis::placesCopiedBy(program, parameter.value);
      if (parameter.place) places.push_back(parameter.place);
      const auto isSecret = [&](program::PlaceId place) {
        // A group goes by the names of its items, but for an SQL VARCHAR.
        const bool isWhole =
            program.formatOf(place).category != storage::Category::Group || !request.text.empty();
        return isWhole && bytes.meets(analysis::reachOf(program, place));
      };
      if (std::ranges::any_of(places, isSecret)) keys.push_back(parameter.key);
    }
  }
  return keys;
}

class Redaction {
 public:
  Redaction(const Secrecy& secrecy, Secrets secrets)
      : secrecy_(secrecy), secrets_(std::move(secrets)) {}

  void hideCovered(Value& value, std::string_view field, bool isLine) {
    const bool isCovered = secrecy_.covers(field);
    if (isCovered || isFreeText(field, value) || (isLine && value.as<std::string>())) {
      if (isCovered) secrets_.add(value);
      value = formats::text("***");
    } else if (auto* list = std::get_if<List>(&value.data)) {
      for (Value& entry : *list) hideCovered(entry, "", true);
    } else if (auto* object = std::get_if<Object>(&value.data)) {
      for (auto& [key, member] : *object) hideCovered(member, key, false);
    }
  }

  void hideCopies(Value& value) const {
    if (auto* list = std::get_if<List>(&value.data)) {
      for (Value& entry : *list) hideCopies(entry);
    } else if (auto* object = std::get_if<Object>(&value.data)) {
      for (auto& [key, member] : *object) hideCopies(member);
      const auto isSecret = [&](const auto& member) { return secrets_.areInName(member.first); };
      if (std::ranges::any_of(*object, isSecret)) value = formats::text("***");
    } else if (secrets_.areIn(value)) {
      value = formats::text("***");
    }
  }

 private:
  const Secrecy& secrecy_;
  Secrets secrets_;
};

void eraseCovered(const Secrecy& secrecy, const Secrets& secrets, Value& value) {
  if (auto* list = std::get_if<List>(&value.data)) {
    for (Value& entry : *list) {
      if (entry.as<std::string>() != nullptr || isFreeText("", entry) || secrets.areIn(entry))
        entry = formats::text("");
      eraseCovered(secrecy, secrets, entry);
    }
  } else if (auto* object = std::get_if<Object>(&value.data)) {
    std::erase_if(*object, [&](const auto& member) {
      return secrecy.covers(member.first) || isFreeText(member.first, member.second) ||
             secrets.areIn(member.second);
    });
    for (auto& [key, member] : *object) eraseCovered(secrecy, secrets, member);
  }
}

void collectCovered(const Secrecy& secrecy, const Value& value, Secrets& secrets) {
  if (const auto* list = value.as<List>()) {
    for (const Value& entry : *list) collectCovered(secrecy, entry, secrets);
  } else if (const auto* object = value.as<Object>()) {
    secrecy.collect(*object, secrets);
  }
}

}  // namespace

void Secrets::add(const Value& value) {
  if (const auto* list = value.as<List>()) {
    for (const Value& entry : *list) add(entry);
  } else if (const auto* object = value.as<Object>()) {
    for (const auto& [key, member] : *object) {
      add(member);
      // A key with so many digits is no field's name.
      if (std::ranges::count_if(key, isDigit) >= std::ptrdiff_t{shortestCopy}) addSpelling(key);
    }
  }
  const std::string_view spelling = trimmedSpellingOf(value);
  addSpelling(spelling);
  // A copy of a number may have other zeros around it.
  if (const auto amount = Decimal::parse(spelling)) addSpelling(amount->trimmed().toString());
}

void Secrets::addSpelling(std::string_view spelling) {
  if (spelling.size() < shortestCopy ||
      spelling.find_first_not_of("0.") == std::string_view::npos ||
      std::ranges::count(spellings_, spelling) > 0)
    return;
  spellings_.emplace_back(spelling);
  dotted_.push_back(withoutPunctuation(spelling, Decimal::parse(spelling).has_value()));
  const std::string bare = withoutPunctuation(spelling, false);
  const std::string_view digits = withoutLeadingZeros(bare);
  if (isTelling(digits)) bare_.emplace_back(digits);
}

bool Secrets::areInName(std::string_view name) const {
  return hasAnyOf(name, spellings_) || hasAnyOf(withoutPunctuation(name, false), bare_);
}

bool Secrets::areIn(const Value& value) const {
  const std::string_view spelling = trimmedSpellingOf(value);
  if (spellings_.empty() || spelling.empty()) return false;
  if (areInName(spelling)) return true;
  const auto isCutFromOne = [&](std::string_view piece) {
    return isTelling(piece) && std::ranges::any_of(dotted_, [&](const std::string& secret) {
             return secret.find(piece) != std::string::npos;
           });
  };
  return std::ranges::any_of(piecesOf(spelling), [&](const std::string& piece) {
    return isCutFromOne(piece) || isCutFromOne(withoutLeadingZeros(piece));
  });
}

bool Secrets::include(const Value& value) const {
  if (!hasAnyOf(trimmedSpellingOf(value), spellings_)) return false;
  const auto amount = Decimal::parse(trimmedSpellingOf(value));
  return std::ranges::any_of(spellings_, [&](const std::string& secret) {
    const auto own = Decimal::parse(secret);
    return amount && own && own->trimmed().toString() == amount->trimmed().toString();
  });
}

void Secrecy::add(std::string_view name) { names_.insert(plainHeading(bareNameOf(name))); }

bool Secrecy::addItems(const program::Program& program, std::string_view name) {
  const auto found = program.itemsByName.find(std::string(trim(bareNameOf(name))));
  if (found == program.itemsByName.end()) return false;
  analysis::MarkedBytes bytes;
  for (const program::ItemId id : found->second) bytes.mark(analysis::reachOf(program, id));
  const analysis::Transfers copies(program, analysis::Transfers::Kind::Copies);
  bytes = copies.onwardFrom(copies.backFrom(std::move(bytes)));
  for (const program::ItemId id : program.items.ids()) {
    const std::string& own = program.items[id].name;
    if (!own.empty() && bytes.meets(analysis::reachOf(program, id))) add(own);
  }
  for (const std::string& key : parametersIn(program, bytes)) add(key);
  return true;
}

bool Secrecy::covers(std::string_view field) const {
  if (names_.empty()) return false;
  if (names_.contains(plainHeading(bareNameOf(field)))) return true;
  const size_t point = field.find('.');
  return point != std::string_view::npos &&
         (covers(field.substr(0, point)) || covers(field.substr(point + 1)));
}

std::string Secrecy::shownPath(const std::string& path, const Secrets& secrets) const {
  if (names_.empty()) return path;
  // The target made such a key up, and any number in it may be a secret that is too short to find.
  if (target::isUnknownAnswerKey(std::string_view(path).substr(0, path.find_first_of(".["))) &&
      (std::ranges::any_of(path, isDigit) || secrets.areIn(formats::text(path))))
    return "$***";
  for (size_t end = path.find_first_of(".["); end != std::string::npos;
       end = path.find_first_of(".[", end + 1)) {
    if (covers(std::string_view(path).substr(0, end))) return path.substr(0, end);
    const std::string_view rest = std::string_view(path).substr(end);
    const size_t next = rest.find_first_of(".[", 1);
    const bool isLast = next == std::string_view::npos || !secrets.areInName(rest.substr(next));
    if (isLast && secrets.areInName(rest)) return path.substr(0, end) + ".***";
  }
  return path;
}

void Secrecy::collect(const Object& members, Secrets& secrets) const {
  if (names_.empty()) return;
  for (const auto& [key, value] : members) {
    if (covers(key)) {
      secrets.add(value);
    } else {
      collectCovered(*this, value, secrets);
    }
  }
}

Object Secrecy::without(Object given, const Object& outputs) const {
  if (names_.empty()) return given;
  Secrets secrets;
  collect(given, secrets);
  collect(outputs, secrets);
  Value whole{std::move(given)};
  eraseCovered(*this, secrets, whole);
  return std::get<Object>(std::move(whole.data));
}

formats::GroupExample Secrecy::redacted(formats::GroupExample example, std::string_view field,
                                        Secrets secrets) const {
  if (names_.empty()) return example;
  Redaction redaction(*this, std::move(secrets));
  for (auto& [key, value] : example.given) redaction.hideCovered(value, key, false);
  const bool isLine = field.ends_with(']') || field == "$display";
  for (std::optional<Value>* side : {&example.expected, &example.actual}) {
    if (*side) redaction.hideCovered(**side, field, isLine);
  }
  for (std::optional<Value>* side : {&example.expected, &example.actual}) {
    if (*side) redaction.hideCopies(**side);
  }
  for (auto& [key, value] : example.given) redaction.hideCopies(value);
  example.note.clear();
  return example;
}

void Secrecy::addCopiesIn(const formats::Object& given) {
  Secrets secrets;
  collect(given, secrets);
  const std::function<void(const std::string&, const formats::Value&)> visit =
      [&](const std::string& key, const formats::Value& value) {
        if (const auto* members = value.as<formats::Object>();
            members != nullptr && formats::hexDigitsOf(value) == nullptr) {
          for (const auto& [name, member] : *members) visit(name, member);
        } else if (const auto* list = value.as<formats::List>()) {
          for (const formats::Value& entry : *list) visit(key, entry);
        } else if (secrets.areIn(value)) {
          add(key);
        }
      };
  for (const auto& [key, value] : given) visit(key, value);
}

formats::Cause Secrecy::redacted(formats::Cause cause) const {
  if (isEmpty()) return cause;
  Secrets secrets;
  for (const formats::Object* values : {&cause.given, &cause.expect, &cause.after})
    collect(*values, secrets);
  for (size_t at = 0; at < cause.differences.size(); ++at) {
    formats::Difference& one = cause.differences[at];
    formats::GroupExample shown =
        redacted({0, cause.given, one.expected, one.actual, one.note}, one.key, secrets);
    one = {shownPath(one.key, secrets), shown.expected, shown.actual, shown.note};
    cause.outputs.at(at) = one.key;
  }
  // The target's own words may quote anything.
  if (!cause.fault.empty()) cause.fault = "the target gave no answer";
  for (formats::Object* values :
       {&cause.given, &cause.expect, &cause.after, &cause.matters, &cause.passesWith})
    *values = redacted({.given = std::move(*values)}, "", secrets).given;
  for (formats::Provenance& provenance : cause.provenance)
    provenance = {provenance.key, provenance.rule, provenance.file, provenance.lines};
  if (covers(cause.largestOutput)) cause.largest = cause.largestOutput = "";
  return cause;
}

std::string newNonce() {
  std::random_device random;
  return fmt::format(" {} {} {} {}", random(), random(), random(), random());
}

}  // namespace cobeq::replay
