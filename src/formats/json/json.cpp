#include "json/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace cobeq::formats {
namespace {

Diagnostic errorAtOffset(std::string_view json, const std::string& file, size_t offset,
                         std::string message, std::string advice) {
  const std::string_view before = json.substr(0, offset);
  const size_t start = before.rfind('\n') + 1;
  const auto line = static_cast<uint32_t>(std::ranges::count(before, '\n') + 1);
  return {Severity::Error,
          {file, line, static_cast<uint32_t>(before.size() - start + 1)},
          std::move(message),
          std::move(advice),
          std::string(json.substr(start, json.find('\n', start) - start))};
}

/// The SAX interface tells no places, so the input keeps its own where the builder can see it.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};

class Builder {
 public:
  Builder(std::string_view json, const std::string& file, size_t wantedOrdinal)
      : json_(json), file_(file), at_(json.data()), wantedOrdinal_(wantedOrdinal) {}

  Value build() {
    // The library takes a NUL for the end of its input.
    if (const size_t nul = json_.find('\0'); nul != std::string_view::npos) {
      fail(nul, "this is not JSON: it holds a NUL byte", "JSON is text in UTF-8");
    }
    const char* end = json_.data() + json_.size();
    nlohmann::json::sax_parse(Cursor{&at_}, Cursor{&end}, this);
    return std::move(root_);
  }
  size_t wantedOffset() const { return wantedOffset_; }

  bool null() { return scalar({}); }
  bool boolean(bool value) { return scalar({value}); }
  bool number_integer(int64_t value) { return scalar(number(value)); }
  bool number_unsigned(uint64_t value) { return scalar({Number{std::to_string(value)}}); }
  bool number_float(double /*nearest*/, const std::string& text) { return scalar({Number{text}}); }
  bool string(std::string& value) { return scalar({value}); }
  static bool binary(nlohmann::json::binary_t& /*never in JSON text*/) { return false; }
  bool start_object(size_t /*size*/) { return open({Object()}); }
  bool start_array(size_t /*size*/) { return open({List()}); }
  bool end_array() { return close(); }

  bool key(std::string& name) {
    keyOffsets_.push_back(nextToken());
    std::get<Object>(open_.back().data).emplace_back(name, Value());
    return true;
  }

  bool end_object() {
    const auto& members = std::get<Object>(open_.back().data);
    const size_t first = keyOffsets_.size() - members.size();
    keys_.clear();
    for (size_t i = 0; i < members.size(); ++i) {
      keys_.emplace_back(members[i].first, keyOffsets_[first + i]);
    }
    keyOffsets_.resize(first);
    std::ranges::sort(keys_);
    for (size_t i = 1; i < keys_.size(); ++i) {
      if (keys_[i].first != keys_[i - 1].first) continue;
      fail(keys_[i].second,
           fmt::format("the key {} is there twice", toJsonLine(text(std::string(keys_[i].first)))),
           "keep one of them");
    }
    return close();
  }

  bool parse_error(size_t count, const std::string& /*token*/, const std::exception& error) {
    // The library's text is `[code] parse error at PLACE: WHILE - CAUSE; last read: TOKEN`.
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    const size_t dash = cause.find(" - ");
    cause.remove_prefix(dash == std::string_view::npos ? cause.find("] ") + 2 : dash + 3);
    fail(std::min(std::max<size_t>(count, 1) - 1, json_.size()),
         fmt::format("this is not JSON: {}", cause.substr(0, 120)),
         "correct the text here; JSON is in UTF-8, with double quotes and no comments");
  }

 private:
  [[noreturn]] void fail(size_t offset, std::string message, std::string advice) const {
    throw InputError(
        Diagnostics{errorAtOffset(json_, file_, offset, std::move(message), std::move(advice))});
  }

  /// Where the token that was just read starts.
  size_t nextToken() {
    const size_t start = json_.find_first_not_of(" \t\r\n,:", readUpTo_);
    readUpTo_ = at_ - json_.data();
    return std::min(start, json_.size());
  }

  size_t startValue() {
    const size_t offset = nextToken();
    if (ordinal_++ == wantedOrdinal_) wantedOffset_ = offset;
    return offset;
  }

  bool scalar(Value value) {
    startValue();
    return add(std::move(value));
  }

  bool open(Value empty) {
    const size_t offset = startValue();
    if (open_.size() == nestingLimit) {
      fail(offset, fmt::format("JSON is nested more than {} deep here", nestingLimit), {});
    }
    // Most objects are small, and growing one moves all its members.
    if (auto* members = std::get_if<Object>(&empty.data)) members->reserve(4);
    open_.push_back(std::move(empty));
    return true;
  }

  bool close() {
    nextToken();
    Value value = std::move(open_.back());
    open_.pop_back();
    return add(std::move(value));
  }

  bool add(Value value) {
    if (open_.empty()) {
      root_ = std::move(value);
    } else if (auto* list = std::get_if<List>(&open_.back().data)) {
      list->push_back(std::move(value));
    } else {
      std::get<Object>(open_.back().data).back().second = std::move(value);
    }
    return true;
  }

  std::string_view json_;
  const std::string& file_;
  const char* at_;
  size_t readUpTo_ = 0;
  size_t ordinal_ = 0;
  size_t wantedOrdinal_;
  size_t wantedOffset_ = 0;
  std::vector<Value> open_;
  std::vector<size_t> keyOffsets_;                         ///< Of the members of all open objects.
  std::vector<std::pair<std::string_view, size_t>> keys_;  ///< Kept for its capacity.
  Value root_;
};

}  // namespace

Value parseJson(std::string_view json, const std::string& file) {
  if (std::optional<Value> value = parseQuickly(json)) return *std::move(value);
  return Builder(json, file, SIZE_MAX).build();
}

Diagnostic errorAtValue(std::string_view json, const std::string& file, size_t ordinal,
                        std::string message, std::string advice) {
  Builder builder(json, file, ordinal);
  builder.build();
  return errorAtOffset(json, file, builder.wantedOffset(), std::move(message), std::move(advice));
}

void appendQuoted(std::string& out, const std::string& text) {
  const size_t start = out.size();
  out += '"';
  for (std::string_view rest = text;; rest.remove_prefix(1)) {
    const size_t plain = plainLengthOf(rest);
    out.append(rest.data(), plain);
    rest.remove_prefix(plain);
    if (rest.empty()) return out.push_back('"');
    if (rest.front() != '"' && rest.front() != '\\') break;
    out += {'\\', rest.front()};
  }
  out.resize(start);
  out += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

bool unquote(std::string_view quoted, std::string& text) {
  nlohmann::json parsed = nlohmann::json::parse(quoted, nullptr, false);
  if (parsed.is_string()) text = std::move(parsed.get_ref<std::string&>());
  return parsed.is_string();
}

}  // namespace cobeq::formats
