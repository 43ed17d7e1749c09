#include "reconcile/spill.hpp"

#include <algorithm>
#include <tuple>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/formats/members.hpp"

namespace cobeq::replay {
namespace {

constexpr uint64_t bytesOfPart = uint64_t{8} << 20;
constexpr uint64_t mostParts = 512;
/// Its records' places take up to three times as much again.
constexpr uint64_t largestPart = uint64_t{200} << 20;

/// Seven bits a byte, the lowest first.
void packCount(uint64_t count, std::string& packed) {
  for (; count >= 0x80; count >>= 7) packed += static_cast<char>(count | 0x80);
  packed += static_cast<char>(count);
}

uint64_t unpackCount(std::string_view& packed) {
  uint64_t count = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<uint8_t>(packed.at(0));
    packed.remove_prefix(1);
    count |= uint64_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return count;
  }
}

void packText(std::string_view text, std::string& packed) {
  packCount(text.size(), packed);
  packed += text;
}

std::string_view unpackText(std::string_view& packed) {
  const uint64_t size = unpackCount(packed);
  const std::string_view text = packed.substr(0, size);
  packed.remove_prefix(text.size());
  return text;
}

}  // namespace

void pack(const formats::Value& value, std::string& packed) {
  const std::string* text = spellingOf(value);
  packed += value.as<formats::Number>() != nullptr ? 'n' : text != nullptr ? 't' : 'j';
  if (text != nullptr) return packText(*text, packed);
  packText(value == formats::Value() ? "" : formats::toJsonLine(value), packed);
}

formats::Value unpack(std::string_view& packed) {
  const uint64_t form = unpackCount(packed);
  std::string text(unpackText(packed));
  if (form == 'n') return {formats::Number{std::move(text)}};
  if (form == 't') return formats::text(std::move(text));
  return text.empty() ? formats::Value() : formats::parseJson(text, {});
}

Spill::Spill(uint64_t bytes) : parts_(std::min(bytes / bytesOfPart + 1, mostParts)) {
  for (size_t part = 0; part < parts_.size(); ++part) {
    parts_[part].open(pathOf(part), std::ios::binary);
    check(parts_[part]);
  }
}

std::filesystem::path Spill::pathOf(size_t part) const {
  return folder_.path() / std::to_string(part);
}

void Spill::check(const std::ofstream& part) const {
  if (part) return;
  throw InputError({folder_.path().string()},
                   "cannot write a scratch file: " + std::generic_category().message(errno),
                   "set TMPDIR to a folder with room for a copy of the records");
}

void Spill::add(const Spilled& record) {
  std::string packed;
  packText(record.key, packed);
  packText(record.values, packed);
  packCount(record.number << 3 | static_cast<uint64_t>(record.side) << 1 | (record.isLate ? 1 : 0),
            packed);
  std::ofstream& part = parts_[std::hash<std::string_view>()(record.key) % parts_.size()];
  part << packed;
  check(part);
}

void Spill::forEachKey(const std::function<void(std::span<Spilled>)>& visit) {
  for (size_t part = 0; part < parts_.size(); ++part) {
    parts_[part].close();
    check(parts_[part]);
    if (std::filesystem::file_size(pathOf(part)) > largestPart) {
      throw InputError({}, "too many records have the same key, or the files are too large",
                       "add a field to --key, or split the files by it");
    }
    const std::string bytes = readFile(pathOf(part));
    std::filesystem::remove(pathOf(part));
    std::vector<Spilled> records;
    for (std::string_view rest = bytes; !rest.empty();) {
      Spilled& record = records.emplace_back(Spilled{unpackText(rest), unpackText(rest)});
      const uint64_t marks = unpackCount(rest);
      record.number = marks >> 3;
      record.side = static_cast<Side>(marks >> 1 & 3);
      record.isLate = (marks & 1) != 0;
    }
    std::ranges::sort(records, {},
                      [](const Spilled& one) { return std::tie(one.key, one.side, one.number); });
    for (auto first = records.begin(); first != records.end();) {
      const auto end = std::find_if(first, records.end(),
                                    [&](const Spilled& one) { return one.key != first->key; });
      visit({first, end});
      first = end;
    }
  }
}

}  // namespace cobeq::replay
