// Reading one of our JSON files, so that whatever is malformed is reported at its place.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

inline constexpr int formatVersion = 1;

class Document;

/// One object of a document. A key that is not `require`d may be absent, and then reads as empty.
/// Keys that nothing asks for are ignored, so that later versions can add some.
class Record {
 public:
  Record(const Document& document, const Value& value);

  const Record& require(std::initializer_list<std::string_view> keys) const;
  const Value* find(std::string_view key) const { return formats::find(members_, key); }
  const Object& members() const { return members_; }

  std::string text(std::string_view key, std::string_view otherwise = {}) const;
  /// Text that is not empty and is not in `seen`, to which it is added.
  std::string unique(std::string_view key, std::set<std::string>& seen) const;
  bool flag(std::string_view key) const;
  int integer(std::string_view key, int minimum, int maximum, int otherwise = 0) const;
  uint32_t count(std::string_view key) const { return integer(key, 0, INT32_MAX); }
  /// The index of its text in `words`.
  size_t choice(std::string_view key, std::span<const std::string_view> words) const;
  Object object(std::string_view key) const;
  std::vector<std::string> texts(std::string_view key) const;
  std::vector<uint32_t> counts(std::string_view key) const;

  /// The record that `value`, one of this one's members, is.
  Record child(const Value& value) const { return {document_, value}; }
  /// What `read` makes of each record in a list.
  template <class Read>
  auto each(std::string_view key, Read read) const {
    std::vector<decltype(read(*this))> all;
    for (const Value& value : list(key)) all.push_back(read(child(value)));
    return all;
  }

  /// At the key's value, or at the record if it has none.
  [[noreturn]] void fail(std::string_view key, std::string message, std::string advice = {}) const;

 private:
  std::span<const Value> list(std::string_view key) const;
  int integerOf(const Value& value, std::string_view key, int minimum, int maximum) const;

  const Document& document_;
  const Value& value_;
  const Object& members_;
};

class Document {
 public:
  /// `remedy` is the advice for any mistake that has none of its own.
  Document(const std::filesystem::path& path, std::string remedy);

  /// Refuses a `formatVersion` that is missing or newer than ours.
  Record root() const;
  [[noreturn]] void fail(const Value& at, std::string message, std::string advice = {}) const;

 private:
  std::string file_;
  std::string remedy_;
  std::string json_;
  Value root_;
};

}  // namespace cobeq::formats
