// Random inputs with valid digits, in the form that `cobeq eval` takes: calls, records and replies.
#pragma once

#include <functional>
#include <random>

#include "cobeq/analysis/ports.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::search {

class RandomGivens {
 public:
  using Calls = std::vector<formats::Object>;

  /// The inputs are those of either decision.
  RandomGivens(const analysis::Decision& older, const analysis::Decision& newer,
               std::mt19937& random)
      : older_(older), random_(random) {
    addInputsOf(older, {});
    addInputsOf(newer, older.interface.inputs);
    if (!files().empty())
      makers_.emplace_back("$files", [this] { return formats::Value{files()}; });
    if (!replies().empty())
      makers_.emplace_back("$replies", [this] { return formats::Value{replies()}; });
  }

  Calls fresh() {
    Calls calls;
    const bool isCalledAgain = !older_.first;
    for (uint32_t count = isCalledAgain ? 1 + below(oneIn(2)   ? 2
                                                    : oneIn(4) ? 14
                                                               : 5)
                                        : 1;
         count > 0; --count)
      calls.push_back(!calls.empty() && oneIn(2) ? calls.back() : call());
    return calls;
  }

  /// With a call repeated, added or left out, or with another value in one.
  Calls changed(Calls calls) {
    const auto at = calls.begin() + below(calls.size());
    if (!older_.first && calls.size() < 16 && oneIn(4)) {
      calls.insert(at, oneIn(2) ? formats::Object(*at) : call());
    } else if (calls.size() > 1 && oneIn(8)) {
      calls.erase(at);
    } else if (!makers_.empty()) {
      const size_t member = below(makers_.size());
      (*at)[member].second = makers_[member].second();
    }
    return calls;
  }

  /// The last call, with the others before it. It alone gives the files.
  static formats::Object givenOf(std::span<const formats::Object> calls) {
    formats::Object given = calls.back();
    formats::List before;
    for (formats::Object call : calls.first(calls.size() - 1)) {
      formats::removeKey(call, "$files");
      before.push_back({std::move(call)});
    }
    if (!before.empty()) given.emplace_back("$before", formats::Value{std::move(before)});
    return given;
  }

 private:
  uint32_t below(size_t count) { return random_() % count; }
  bool oneIn(uint32_t count) { return below(count) == 0; }

  formats::Value valueOf(const program::Program& program, const analysis::Field& field) {
    const storage::Format& format = program.formats[field.format];
    storage::Bytes bytes(field.size, '\0');
    const std::string_view alphabet = oneIn(8) ? "az39#" : "YN12AB 0";
    for (char& byte : bytes)
      byte = static_cast<char>(program.dialect().codePage.of(alphabet[below(alphabet.size())]));
    if (format.category == storage::Category::NumericEdited) return formats::text("");
    if (format.isNumeric()) {
      const storage::UnitRange range = storage::pictureRange(format);
      const Integer any = range.low + Integer(random_()) * random_() % (range.high - range.low + 1);
      const Integer edge = oneIn(2) ? range.high : oneIn(2) ? range.low : Integer(123) % range.high;
      storage::encodeNumber(format, program.dialect(),
                            oneIn(2)   ? any
                            : oneIn(4) ? edge
                                       : any % 4,
                            bytes);
    }
    return analysis::decode(program, field, bytes);
  }

  formats::Value valueOf(analysis::ShapeId id) {
    const analysis::Shape& shape = older_.ports->shapes[id];
    const analysis::Layout& layout = shape.layouts.front();
    if (layout.isPlain) return valueOf(*older_.program, layout.parts.front().field);
    formats::Object record;
    for (const analysis::Part& part : layout.parts) {
      if (!part.isFiller) record.emplace_back(part.field.key, valueOf(*older_.program, part.field));
    }
    return {std::move(record)};
  }

  formats::Object files() {
    formats::Object files;
    for (const program::FileId id : older_.ports->files.ids()) {
      const program::File& file = older_.program->files[id];
      if (!older_.ports->files[id].input) continue;
      formats::List records;
      for (uint32_t count = below(oneIn(6) ? 12 : 4); count > 0; --count) {
        formats::Value record = valueOf(older_.ports->files[id].input);
        const auto hasItsKey = [&](const formats::Value& other) {
          const auto* fields = other.as<formats::Object>();
          return fields == nullptr || fields->front() == record.as<formats::Object>()->front();
        };
        if (file.keys.empty() || std::ranges::none_of(records, hasItsKey))
          records.push_back(std::move(record));
      }
      files.emplace_back(file.name, formats::Value{std::move(records)});
    }
    return files;
  }

  formats::Object replies() {
    formats::Object all;
    for (const analysis::Port& port : older_.ports->all) {
      if (port.isOfTables || port.file || port.receives.empty()) continue;
      formats::List replies;
      for (uint32_t count = below(4); count > 0; --count) {
        formats::Object reply;
        for (const analysis::Member& member : port.receives) {
          if (member.shape && !member.isField && !oneIn(4))
            reply.emplace_back(member.key, valueOf(member.shape));
        }
        replies.push_back({std::move(reply)});
      }
      all.emplace_back(port.name, formats::Value{std::move(replies)});
    }
    return all;
  }

  void addInputsOf(const analysis::Decision& decision, std::span<const analysis::Field> taken) {
    const program::Program& program = *decision.program;
    const program::RegionId commarea = decision.interface.commarea;
    for (const analysis::Field& field : decision.interface.inputs) {
      const auto overlaps = [&](const analysis::Field& other) {
        return older_.program->regions[other.region].name == program.regions[field.region].name &&
               other.offset < field.offset + field.size && field.offset < other.offset + other.size;
      };
      if (std::ranges::any_of(taken, overlaps)) continue;
      makers_.emplace_back(field.key, [this, &program, &field, commarea] {
        return field.reference == "EIBCALEN" && commarea
                   ? formats::number(program.regions[commarea].size)
                   : valueOf(program, field);
      });
    }
  }

  formats::Object call() {
    formats::Object given;
    for (const auto& [key, make] : makers_) given.emplace_back(key, make());
    return given;
  }

  const analysis::Decision& older_;
  std::mt19937& random_;
  std::vector<std::pair<std::string, std::function<formats::Value()>>> makers_;
};

}  // namespace cobeq::search
