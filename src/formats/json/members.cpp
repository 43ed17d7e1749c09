#include "cobeq/formats/members.hpp"

#include "cobeq/base/overloaded.hpp"

namespace cobeq::formats {

Value asValue(Value value) { return value; }
Value asValue(Object members) { return {std::move(members)}; }
Value asValue(std::string_view words) { return text(std::string(words)); }
Value asValue(const std::string& words) { return text(words); }
Value asValue(const char* words) { return text(words); }
Value asValue(bool truth) { return {truth}; }

Members& Members::put(std::string_view key, Value value, bool evenIfEmpty) {
  const Overloaded isEmpty{[](std::monostate) { return true; }, [](bool truth) { return !truth; },
                           [](const Number& numeral) { return numeral.text == "0"; },
                           [](const auto& container) { return container.empty(); }};
  if (evenIfEmpty || !std::visit(isEmpty, value.data)) members_.emplace_back(key, std::move(value));
  return *this;
}

}  // namespace cobeq::formats
