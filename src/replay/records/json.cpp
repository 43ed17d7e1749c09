// JSON Lines: each record a flat object, or one with `given` and with `expect` or `answer`.
#include <algorithm>

#include "records/records.hpp"
#include "records/streams.hpp"

namespace cobeq::replay {
namespace {

std::variant<formats::Object, Fault> objectInLine(const std::string& line) {
  const char* advice = "write one JSON object on each line";
  try {
    formats::Value value = formats::parseJson(line, {});
    if (auto* members = std::get_if<formats::Object>(&value.data)) return std::move(*members);
    return plainFault("", "this is not a JSON object", advice);
  } catch (const InputError& error) {
    return Fault{"", error.diagnostics().front().message, advice};
  }
}

class JsonLinesReader : public RecordReader {
 public:
  JsonLinesReader(const Reading& reading, const Columns& columns)
      : stream_(reading.file.path, reading.goesOn), columns_(columns), index_(columns) {
    description = "JSON Lines";
  }

  std::optional<RawRecord> next() override {
    std::optional<std::string> line = stream_.line();
    if (!line) return std::nullopt;
    return RawRecord{++count_, {{}, stream_.lineNumber()}, std::move(*line)};
  }

  Record decode(RawRecord raw) const override {
    Record record{raw.number, raw.row.line};
    auto parsed = objectInLine(raw.bytes);
    if (auto* fault = std::get_if<Fault>(&parsed)) {
      record.fault = std::move(*fault);
      return record;
    }
    auto& members = std::get<formats::Object>(parsed);
    record.hasGiven = std::ranges::any_of(
        members, [&](const auto& one) { return one.first == "given" && isWrapper(one); });
    std::vector<bool> isTaken(columns_.size());
    record.values.reserve(members.size());
    for (auto& member : members) {
      if (isWrapper(member)) {
        unwrap(member.first == "given", std::get<formats::Object>(member.second.data), isTaken,
               record);
      } else if (const auto column = index_.find(member.first)) {
        take(*column, std::move(member.second), isTaken, record);
      } else if (record.hasGiven) {
        record.unread.push_back(std::move(member));
      } else {
        record.others.push_back(std::move(member));
      }
    }
    return record;
  }

 private:
  bool isWrapper(const formats::Object::value_type& member) const {
    const std::string& key = member.first;
    return member.second.as<formats::Object>() != nullptr &&
           (key == "given" || key == "expect" || key == "answer") && !index_.find(key);
  }

  void unwrap(bool isGiven, formats::Object& members, std::vector<bool>& isTaken,
              Record& record) const {
    for (auto& [key, value] : members) {
      if (!isGiven) key.insert(0, outputPrefix);
      const auto column = index_.find(key);
      if (!column) {
        record.others.emplace_back(std::move(key), std::move(value));
      } else if (!isGiven || !columns_[*column].name.starts_with(outputPrefix)) {
        take(*column, std::move(value), isTaken, record);
      } else {
        record.inputsUnread.push_back(key);
      }
    }
  }

  void take(size_t column, formats::Value value, std::vector<bool>& isTaken, Record& record) const {
    if (isTaken[column])
      record.fault = plainFault(columns_[column].name, "it is there twice, under two names");
    isTaken[column] = true;
    record.values.emplace_back(columns_[column].name, std::move(value));
  }

  ByteStream stream_;
  Columns columns_;
  ColumnIndex index_;
};

}  // namespace

std::unique_ptr<RecordReader> openJsonLines(const Reading& reading, const Columns& columns) {
  return std::make_unique<JsonLinesReader>(reading, columns);
}

std::vector<Sighting> sightingsInJsonLines(const Reading& reading) {
  ByteStream stream(reading.file.path, {});
  std::vector<Sighting> sightings;
  std::unordered_map<std::string, size_t> places;
  for (size_t count = 0; count < recordsSighted; ++count) {
    const std::optional<std::string> line = stream.line();
    if (!line) break;
    const auto parsed = objectInLine(*line);
    if (std::holds_alternative<Fault>(parsed)) continue;
    for (const auto& [key, value] : std::get<formats::Object>(parsed)) {
      const auto [place, isNew] = places.try_emplace(key, sightings.size());
      if (isNew) sightings.push_back({key});
      sightings[place->second].see(value);
    }
  }
  return sightings;
}

}  // namespace cobeq::replay
