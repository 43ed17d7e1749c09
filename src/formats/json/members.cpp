#include "cobeq/formats/members.hpp"

#include "cobeq/base/overloaded.hpp"
#include "cobeq/base/text.hpp"
#include "json/description.hpp"

namespace cobeq::formats {

Value asValue(Value value) { return value; }
Value asValue(Object members) { return {std::move(members)}; }
Value asValue(std::string_view words) { return text(std::string(words)); }
Value asValue(const std::string& words) { return text(words); }
Value asValue(const char* words) { return text(words); }
Value asValue(bool truth) { return {truth}; }

bool isEmpty(const Value& value) {
  return std::visit(
      Overloaded{[](std::monostate) { return true; }, [](bool truth) { return !truth; },
                 [](const Number& numeral) { return numeral.text == "0"; },
                 [](const auto& container) { return container.empty(); }},
      value.data);
}

Members& Members::put(std::string_view key, Value value, bool evenIfEmpty) {
  if (evenIfEmpty || !isEmpty(value)) members_.emplace_back(key, std::move(value));
  return *this;
}

std::optional<std::string> bytesOf(const Value& value) {
  const std::string* digits = hexDigitsOf(value);
  return digits ? fromHex(*digits) : std::nullopt;
}

const std::string* spellingOf(const Value& value) {
  const auto* numeral = value.as<Number>();
  return numeral ? &numeral->text : value.as<std::string>();
}

}  // namespace cobeq::formats
