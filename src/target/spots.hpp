// Where a value stands in an answer, and whether the normalisations leave it out.
#pragma once

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/formats/members.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/leeway.hpp"

namespace cobeq::target {

/// What a value is, by where it stands in an answer.
enum class Level : uint8_t { Answer, Written, Files, File, Tables, Table, Calls, Call, Plain };

inline bool isStoredData(Level level) { return level == Level::Files || level == Level::Tables; }

struct Spot {
  Level level = Level::Answer;
  std::string path;  ///< `$calls[3].COMMAREA.ER-CODE`.
  std::string name;  ///< As the suite describes it: `CICS LINK ERRLOG01.COMMAREA.ER-CODE`.
};

inline Spot memberOf(const Spot& owner, const std::string& key) {
  if (owner.level == Level::Answer) {
    const Level level = key == "$written"  ? Level::Written
                        : key == "$files"  ? Level::Files
                        : key == "$tables" ? Level::Tables
                        : key == "$calls"  ? Level::Calls
                                           : Level::Plain;
    return {level, key, key};
  }
  const bool isList = owner.level == Level::Written || isStoredData(owner.level);
  const Level level = owner.level == Level::Files    ? Level::File
                      : owner.level == Level::Tables ? Level::Table
                                                     : Level::Plain;
  return {level, owner.path + "." + key, isList ? key : owner.name + "." + key};
}

inline const std::string* nameOfCall(const formats::Value& call) {
  const formats::Value* name = call.member("call");
  return name ? name->as<std::string>() : nullptr;
}

inline Spot entryOf(const Spot& list, size_t index, const formats::Value& expected) {
  std::string path = fmt::format("{}[{}]", list.path, index);
  const std::string* call = list.level == Level::Calls ? nameOfCall(expected) : nullptr;
  return {call ? Level::Call : Level::Plain, std::move(path), call ? *call : list.name};
}

/// What the normalisations leave out of one fixture's comparison.
class Omissions {
 public:
  Omissions(const formats::Object& expect, Normalisations normalisations)
      : normalisations_(normalisations), files_(memberAs<formats::Object>(expect, "$files")) {}

  bool has(const Spot& owner, const Spot& member) const {
    if (isMasked(normalisations_, member.name)) return true;
    return owner.level == Level::Written && formats::find(files_, member.name) &&
           leewayFor(normalisations_, formats::NormalisationKind::FinalState, member.name);
  }

  bool hasAllOf(const Spot& spot, const formats::Object& members) const {
    return !members.empty() && std::ranges::all_of(members, [&](const auto& entry) {
      const Spot member = memberOf(spot, entry.first);
      const formats::Object* parts = entry.second.template as<formats::Object>();
      return has(spot, member) || (parts && hasAllOf(member, *parts));
    });
  }

 private:
  Normalisations normalisations_;
  const formats::Object& files_;
};

}  // namespace cobeq::target
