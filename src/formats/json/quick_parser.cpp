// A parser for the JSON that our own files have, several times as fast as the library's. It gives
// up on all else, so the library alone judges what is rare and words what is wrong.
#include <algorithm>
#include <cstring>
#include <iterator>

#include "cobeq/base/text.hpp"
#include "json/json.hpp"

namespace cobeq::formats {
namespace {

/// The library respells or refuses only numbers that are longer, or have an exponent, or are -0.
constexpr size_t longestQuickNumber = 100;
/// Up to this many members, comparing each pair of keys is quicker than sorting them.
constexpr size_t fewMembers = 16;

bool hasKeyTwice(const Object& members) {
  if (members.size() <= fewMembers) {
    for (size_t at = 1; at < members.size(); ++at) {
      for (size_t earlier = 0; earlier < at; ++earlier) {
        if (members[earlier].first == members[at].first) return true;
      }
    }
    return false;
  }
  std::vector<std::string_view> keys;
  keys.reserve(members.size());
  for (const auto& member : members) keys.emplace_back(member.first);
  std::ranges::sort(keys);
  return std::ranges::adjacent_find(keys) != keys.end();
}

/// Moves those from `first` on into a vector of just their size.
template <class All>
All takeFrom(All& all, size_t first) {
  const auto start = all.begin() + static_cast<ptrdiff_t>(first);
  All taken(std::make_move_iterator(start), std::make_move_iterator(all.end()));
  all.erase(start, all.end());
  return taken;
}

/// Each `read` returns false to give up.
class QuickParser {
 public:
  QuickParser(std::string_view json, const EntryReader& reader)
      : at_(json.data()), end_(json.data() + json.size()), reader_(reader) {}

  bool readWhole(Value& value) {
    if (!readValue(value, 0)) return false;
    skipSpace();
    return at_ == end_;
  }

 private:
  void skipSpace() {
    const char* at = at_;
    while (at != end_ && (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t')) ++at;
    at_ = at;
  }

  bool takes(char sign) {
    skipSpace();
    if (at_ == end_ || *at_ != sign) return false;
    ++at_;
    return true;
  }

  bool takesWord(std::string_view word) {
    if (!std::string_view(at_, end_).starts_with(word)) return false;
    at_ += word.size();
    return true;
  }

  bool takesDigits() {
    const char* start = at_;
    while (at_ != end_ && isDigit(*at_)) ++at_;
    return at_ != start;
  }

  bool readValue(Value& value, size_t depth) {
    skipSpace();
    if (at_ == end_) return false;
    switch (*at_) {
      case '"':
        ++at_;
        return readString(value.data.emplace<std::string>());
      case '[':
        ++at_;
        return depth < nestingLimit && readList(value, depth + 1);
      case '{':
        ++at_;
        return depth < nestingLimit && readObject(value, depth + 1);
      case 't':
      case 'f':
        return takesWord(value.data.emplace<bool>(*at_ == 't') ? "true" : "false");
      case 'n':
        return takesWord("null");
      default:
        return readNumber(value.data.emplace<Number>().text);
    }
  }

  bool readNumber(std::string& text) {
    const char* start = at_;
    takesWord("-");
    if (!takesWord("0") && !takesDigits()) return false;
    if (takesWord(".") && !takesDigits()) return false;
    text.assign(start, at_);
    return text != "-0" && text.size() <= longestQuickNumber;
  }

  /// After its opening quote.
  bool readString(std::string& text) {
    const char* start = at_;
    for (;;) {
      const size_t plain = plainLengthOf({at_, end_});
      text.append(at_, plain);
      at_ += plain;
      if (takesWord("\"")) return true;
      if (end_ - at_ < 2 || at_[0] != '\\' || (at_[1] != '"' && at_[1] != '\\')) break;
      text += at_[1];
      at_ += 2;
    }
    while (at_ != end_ && *at_ != '"') at_ += *at_ == '\\' && end_ - at_ > 1 ? 2 : 1;
    return takesWord("\"") && unquote({start - 1, at_}, text);
  }

  bool readList(Value& value, size_t depth) {
    const size_t first = entries_.size();
    if (!takes(']')) {
      do {
        Value entry;
        if (!readValue(entry, depth)) return false;
        entries_.push_back(std::move(entry));
      } while (takes(','));
      if (!takes(']')) return false;
    }
    value.data = takeFrom(entries_, first);
    return true;
  }

  /// Leaves `value` an empty list.
  bool handOverList(Value& value, size_t depth) {
    value.data = List();
    if (takes(']')) return true;
    do {
      Value entry;
      if (!readValue(entry, depth)) return false;
      reader_.read(entry);
    } while (takes(','));
    return takes(']');
  }

  bool readObject(Value& value, size_t depth) {
    const size_t first = members_.size();
    if (!takes('}')) {
      do {
        std::string key;
        Value member;
        if (!takes('"') || !readString(key) || !takes(':')) return false;
        const bool isHandedOver = depth == 1 && reader_.read && key == reader_.key && takes('[');
        if (!(isHandedOver ? handOverList(member, depth + 1) : readValue(member, depth)))
          return false;
        members_.emplace_back(std::move(key), std::move(member));
      } while (takes(','));
      if (!takes('}')) return false;
    }
    return !hasKeyTwice(value.data.emplace<Object>(takeFrom(members_, first)));
  }

  const char* at_;
  const char* end_;
  const EntryReader& reader_;
  List entries_;    ///< Of all open lists.
  Object members_;  ///< Of all open objects.
};

}  // namespace

size_t plainLengthOf(std::string_view text) {
  constexpr uint64_t ones = 0x0101010101010101;
  size_t length = 0;
  for (uint64_t eight = 0; length + sizeof eight <= text.size(); length += sizeof eight) {
    std::memcpy(&eight, text.data() + length, sizeof eight);
    // Among ASCII bytes, a subtraction sets some top bit only if a byte is less than its amount.
    const uint64_t marks = eight | (eight - ones * ' ') | ((eight ^ (ones * '"')) - ones) |
                           ((eight ^ (ones * '\\')) - ones);
    if ((marks & (ones * 0x80)) != 0) break;
  }
  const auto isPlain = [](unsigned char c) {
    return c >= ' ' && c < 0x80 && c != '"' && c != '\\';
  };
  while (length < text.size() && isPlain(text[length])) ++length;
  return length;
}

std::optional<Value> parseQuickly(std::string_view json, const EntryReader& reader) {
  Value value;
  if (!QuickParser(json, reader).readWhole(value)) return std::nullopt;
  return value;
}

}  // namespace cobeq::formats
