// Reading one of our JSON files, so that whatever is malformed is reported at its place.
#pragma once

#include <filesystem>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "cobeq/formats/value.hpp"

namespace cobeq::formats {

inline constexpr int formatVersion = 1;

class Document;

/// One object of a document. Keys that nothing asks for are ignored, so that later versions can add
/// some.
class Record {
 public:
  Record(const Document& document, const Value& value);

  const Document& document() const { return document_; }
  const Object& members() const { return members_; }
  const Value* find(std::string_view key) const { return formats::find(members_, key); }
  /// Empty if the key is absent.
  std::string text(std::string_view key) const;
  /// Refuses a text that is empty or is in `seen`, to which it is added.
  void checkUnique(std::string_view key, std::set<std::string>& seen) const;

  /// At the key's value, or at the record if it has none.
  [[noreturn]] void fail(std::string_view key, std::string message, std::string advice = {}) const;
  /// Suggests a misspelt key, but none of `known`.
  [[noreturn]] void failWithout(std::string_view key,
                                std::span<const std::string_view> known = {}) const;

 private:
  const Document& document_;
  const Value& value_;
  const Object& members_;
};

class Document {
 public:
  /// `remedy` is the advice for any mistake that has none of its own.
  Document(const std::filesystem::path& path, std::string remedy);
  /// Hands each entry of the list under `key` to `read`, and keeps none of them. It refuses some
  /// good files too, and its errors have no true place: after one, read the file as a whole.
  Document(const std::filesystem::path& path, std::string_view key,
           const std::function<void(const Record&)>& read);

  /// Refuses a `formatVersion` that is missing or newer than ours.
  Record root() const;
  [[noreturn]] void fail(const Value& at, std::string message, std::string advice = {}) const;

 private:
  std::string file_;
  std::string remedy_;
  std::string json_;
  Value root_;
};

/// The object `whole`, with a last key `seal` that holds its hash.
Value withSeal(Value whole);
/// Whether its `seal` is that of its other members, just as the file has them.
bool matchesSeal(const Record& root);

}  // namespace cobeq::formats
