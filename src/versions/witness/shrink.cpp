#include "witness/shrink.hpp"

#include <algorithm>

#include "cobeq/base/decimal.hpp"

namespace cobeq::versions {
namespace {

using formats::List;
using formats::Object;
using formats::Value;

class Shrinker {
 public:
  Shrinker(Object given, const Object& plain, size_t tries, const StillShows& stillShows)
      : given_(std::move(given)), plain_(plain), tries_(tries), stillShows_(stillShows) {}

  Object run() {
    for (auto& member : given_) dropEntries(member.second);
    std::erase_if(given_, [](const auto& one) {
      return one.first == "$before" && one.second == Value{List()};
    });
    simplifyCall(given_);
    for (auto& [key, value] : given_) {
      if (key != "$before") continue;
      for (Value& call : std::get<List>(value.data)) simplifyCall(std::get<Object>(call.data));
    }
    for (auto& [key, value] : given_) {
      if (key.starts_with('$') && key != "$before") dropMembers(value, false);
    }
    for (auto& [key, value] : given_) {
      if (const Value* own = formats::find(plain_, key); own == nullptr || !(*own == value))
        round(value);
    }
    return std::move(given_);
  }

 private:
  bool shows() { return tries_ > 0 && (--tries_, stillShows_(given_)); }

  /// Makes the change to as many elements as it can: to all, else to each half, and so on. `change`
  /// alters those from `first` to `end`, and the elements before them keep their places.
  template <class Elements, class Change>
  void changeMost(Elements& elements, size_t first, size_t end, const Change& change) {
    if (first == end || tries_ == 0) return;
    Elements before = elements;
    change(first, end);
    if (elements == before || shows()) return;
    elements = std::move(before);
    if (end - first == 1) return;
    const size_t middle = first + (end - first) / 2;
    changeMost(elements, middle, end, change);
    changeMost(elements, first, middle, change);
  }

  void dropEntries(Value& value) {
    if (auto* list = std::get_if<List>(&value.data)) {
      changeMost(*list, 0, list->size(), [&](size_t first, size_t end) {
        list->erase(list->begin() + first, list->begin() + end);
      });
    } else if (auto* members = std::get_if<Object>(&value.data)) {
      for (auto& member : *members) dropEntries(member.second);
    }
  }

  void dropKeys(Object& members) {
    changeMost(members, 0, members.size(), [&](size_t first, size_t end) {
      const auto isDropped = [](const auto& one) {
        return one.first != "$before" && one.first != "$clock";
      };
      members.erase(std::remove_if(members.begin() + first, members.begin() + end, isDropped),
                    members.begin() + end);
    });
  }

  /// Of the records and replies in it, and the lists that have none.
  void dropMembers(Value& value, bool isRecord) {
    if (auto* list = std::get_if<List>(&value.data)) {
      for (Value& entry : *list) dropMembers(entry, true);
    } else if (auto* members = std::get_if<Object>(&value.data)) {
      if (formats::hexDigitsOf(value) != nullptr) return;
      dropKeys(*members);
      for (auto& member : *members) {
        if (!isRecord || member.second.as<Object>()) dropMembers(member.second, isRecord);
      }
    }
  }

  void simplifyCall(Object& call) {
    changeMost(call, 0, call.size(), [&](size_t first, size_t end) {
      for (auto& [key, value] : std::span(call).subspan(first, end - first)) {
        if (const Value* own = formats::find(plain_, key)) value = *own;
      }
    });
    dropKeys(call);
  }

  /// To one digit that is not zero, or else to two.
  void round(Value& value) {
    if (auto* list = std::get_if<List>(&value.data)) {
      for (Value& entry : *list) round(entry);
    } else if (auto* members = std::get_if<Object>(&value.data)) {
      if (formats::hexDigitsOf(value) != nullptr) return;
      for (auto& member : *members) round(member.second);
    } else if (auto* number = std::get_if<formats::Number>(&value.data)) {
      roundText(number->text);
    } else if (auto* text = std::get_if<std::string>(&value.data)) {
      if (text->find('.') != std::string::npos) roundText(*text);
    }
  }

  void roundText(std::string& text) {
    const std::optional<Decimal> number = Decimal::parse(text);
    if (!number || number->toString() != text) return;
    for (const int digits : {1, 2}) {
      const int dropped = number->units.digitCount() - digits;
      if (dropped <= 0) return;
      const Decimal rounded = number->roundedTo(number->scale - dropped).cutTo(number->scale);
      if (rounded == *number) return;
      text = rounded.toString();
      if (shows()) return;
      text = number->toString();
    }
  }

  Object given_;
  const Object& plain_;
  size_t tries_;
  const StillShows& stillShows_;
};

}  // namespace

Object shrunk(Object given, const Object& plain, size_t tries, const StillShows& stillShows) {
  return Shrinker(std::move(given), plain, tries, stillShows).run();
}

}  // namespace cobeq::versions
