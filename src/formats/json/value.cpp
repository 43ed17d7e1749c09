#include "cobeq/formats/value.hpp"

#include <algorithm>

#include "cobeq/base/files.hpp"
#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/long_list.hpp"
#include "json/json.hpp"

namespace cobeq::formats {
namespace {

constexpr size_t lineWidth = 100;
/// From this depth on, values are a fixture's or a rule's details, and share their lines.
constexpr size_t detailDepth = 4;

/// Calls `visit(key, child)` for each child; `key` is null in a list.
template <class Visit>
void forEachChild(const Value& value, Visit visit) {
  if (const auto* list = value.as<List>()) {
    for (const Value& child : *list) visit(nullptr, child);
  } else if (const auto* object = value.as<Object>()) {
    for (const auto& [key, child] : *object) visit(&key, child);
  }
}

bool isContainer(const Value& value) { return value.as<List>() || value.as<Object>(); }

void appendKey(std::string& out, const std::string* key) {
  if (key == nullptr) return;
  appendQuoted(out, *key);
  out += ": ";
}

/// Gives up once the line cannot end by `stop`, and then leaves `out` longer than that.
void appendLine(std::string& out, const Value& value, size_t stop) {
  if (const auto* truth = value.as<bool>()) {
    out += *truth ? "true" : "false";
  } else if (const auto* numeral = value.as<Number>()) {
    out += numeral->text;
  } else if (const auto* string = value.as<std::string>()) {
    if (out.size() + string->size() > stop) {
      out.resize(std::max(out.size(), stop + 1));
    } else {
      appendQuoted(out, *string);
    }
  } else if (!isContainer(value)) {
    out += "null";
  } else {
    out += value.as<List>() ? '[' : '{';
    const char* separator = "";
    forEachChild(value, [&](const std::string* key, const Value& child) {
      if (out.size() > stop) return;
      out += std::exchange(separator, ", ");
      appendKey(out, key);
      appendLine(out, child, stop);
    });
    out += value.as<List>() ? ']' : '}';
  }
}

/// Records get a line for each member. Plain values, as in `given`, fill their lines: a suite of a
/// thousand fixtures stays short, and a changed value still changes only a line or two.
class FileWriter {
 public:
  std::string write(const Value& value) {
    member(nullptr, value, 0);
    return std::move(out_) + "\n";
  }

  Frame frame(const Object& members, std::string_view listKey) {
    Frame frame{.between = ","};
    const char* lead = "{";
    for (const auto& [key, value] : members) {
      out_ += std::exchange(lead, ",");
      newLine(1);
      if (key != listKey) {
        member(&key, value, 1);
        continue;
      }
      appendKey(out_, &key);
      frame.before = std::exchange(out_, {}) + '[';
      newLine(1);
      out_ += ']';
    }
    frame.after = std::move(out_) + "\n}\n";
    return frame;
  }

  std::string entry(const Value& value) {
    newLine(2);
    member(nullptr, value, 2);
    return std::move(out_);
  }

 private:
  void newLine(size_t depth) {
    out_ += '\n';
    lineStart_ = out_.size();
    out_.append(2 * depth, ' ');
  }

  /// Writes it if it fits on this line, with room for a comma.
  bool tryOnThisLine(const std::string* key, const Value& value) {
    const size_t before = out_.size();
    const size_t stop = lineStart_ + lineWidth - 1;
    appendKey(out_, key);
    appendLine(out_, value, stop);
    if (out_.size() <= stop) return true;
    out_.resize(before);
    return false;
  }

  static bool holdsOnlyPlainValues(const Value& value) {
    bool plain = true;
    forEachChild(value, [&](const std::string* /*key*/, const Value& child) {
      const auto* object = child.as<Object>();
      const bool isHex = object && object->size() == 1 && object->front().first == "hex";
      plain = plain && (!isContainer(child) || isHex);
    });
    return plain;
  }

  void member(const std::string* key, const Value& value, size_t depth) {
    if (tryOnThisLine(key, value)) return;
    appendKey(out_, key);
    if (!isContainer(value)) {
      appendLine(out_, value, SIZE_MAX);
      return;
    }
    const bool fills = depth >= detailDepth || holdsOnlyPlainValues(value);
    out_ += value.as<List>() ? '[' : '{';
    bool isFirst = true;
    forEachChild(value, [&](const std::string* childKey, const Value& child) {
      const bool follows = !std::exchange(isFirst, false);
      if (follows) out_ += ", ";
      if (fills && tryOnThisLine(childKey, child)) return;
      if (follows) out_.pop_back();
      newLine(depth + 1);
      member(childKey, child, depth + 1);
    });
    if (!fills) newLine(depth);
    out_ += value.as<List>() ? ']' : '}';
  }

  std::string out_;
  size_t lineStart_ = 0;
};

}  // namespace

const Value* Value::member(std::string_view key) const {
  return as<Object>() != nullptr ? find(*as<Object>(), key) : nullptr;
}

bool Value::operator==(const Value& other) const { return data == other.data; }

Value number(int64_t value) { return {Number{std::to_string(value)}}; }

Value text(std::string value) { return {std::move(value)}; }

Value hex(std::string_view bytes) { return {Object{{"hex", text(toHex(bytes))}}}; }

const std::string* hexDigitsOf(const Value& value) {
  const Value* digits = value.member("hex");
  return digits != nullptr && value.as<Object>()->size() == 1 ? digits->as<std::string>() : nullptr;
}

const Value* find(const Object& object, std::string_view key) {
  const auto found =
      std::ranges::find_if(object, [&](const auto& member) { return member.first == key; });
  return found == object.end() ? nullptr : &found->second;
}

bool removeKey(Object& object, std::string_view key) {
  return std::erase_if(object, [&](const auto& member) { return member.first == key; }) != 0;
}

std::vector<std::pair<Value, Position>> readJsonLines(const std::filesystem::path& path) {
  std::vector<std::pair<Value, Position>> values;
  Position place{path.string()};
  for (const std::string& line : splitLines(readFile(path, uint64_t{64} << 20))) {
    ++place.line;
    if (trim(line).empty()) continue;
    try {
      values.emplace_back(parseJson(line, place.file), place);
    } catch (const InputError& error) {
      throw InputError(place, error.diagnostics().front().message,
                       "write one JSON object on each line");
    }
  }
  return values;
}

std::string toJsonLine(const Value& value) {
  std::string line;
  appendLine(line, value, SIZE_MAX);
  return line;
}

std::string toJsonFile(const Value& value) { return FileWriter().write(value); }

Frame frameOfJsonFile(const Object& members, std::string_view key) {
  return FileWriter().frame(members, key);
}

std::string toJsonEntry(const Value& entry) { return FileWriter().entry(entry); }

void appendSorted(std::string& out, const Object& members,
                  std::optional<std::string_view> without) {
  auto sorted = mapped(members, [](const auto& member) { return &member; });
  if (without) std::erase_if(sorted, [&](auto* member) { return member->first == *without; });
  std::ranges::sort(sorted, [](auto* one, auto* other) { return one->first < other->first; });
  out += '{';
  for (const auto* member : sorted) {
    if (member != sorted.front()) out += ", ";
    appendKey(out, &member->first);
    appendSorted(out, member->second);
  }
  out += '}';
}

void appendSorted(std::string& out, const Value& value) {
  if (const auto* members = value.as<Object>()) return appendSorted(out, *members);
  const auto* list = value.as<List>();
  if (list == nullptr) return appendLine(out, value, SIZE_MAX);
  out += '[';
  for (const Value& entry : *list) {
    if (&entry != list->data()) out += ", ";
    appendSorted(out, entry);
  }
  out += ']';
}

std::string shortHashOfLine(std::string_view line) { return sha256(line).substr(0, 16); }

// NOLINTNEXTLINE(performance-unnecessary-value-param)
std::string shortHashOf(Value value) {
  std::string line;
  appendSorted(line, value);
  return shortHashOfLine(line);
}

}  // namespace cobeq::formats
