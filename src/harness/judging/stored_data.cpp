#include "judging/stored_data.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace cobeq::harness {

ScriptCheck::ScriptCheck(const Setting& setting) : decision_(setting.decision) {
  auto ports = std::make_shared<analysis::Ports>(*decision_.ports);
  for (analysis::Wiring& wiring : ports->wiring) wiring.isRecorded = wiring.access != nullptr;
  ports->recordsCalls = true;
  decision_.ports = std::move(ports);
}

std::string ScriptCheck::partingOf(const analysis::Script& script,
                                   const std::vector<analysis::Sent>& calls) const {
  formats::Object expected;
  formats::Object actual;
  std::vector<std::string> unset;
  std::vector<std::string> ignored;
  addObserved(decision_, {.calls = script.requests}, expected, unset);
  addObserved(decision_, {.calls = calls}, actual, ignored, &expected, unset);
  const formats::List& wanted = memberAs<formats::List>(expected, "$calls");
  const formats::List& made = memberAs<formats::List>(actual, "$calls");
  const auto covers = [](const auto& self, const formats::Value& own,
                         const formats::Value& other) -> bool {
    const auto* members = own.as<formats::Object>();
    if (members == nullptr || hexDigitsOf(own) != nullptr) return own == other;
    return std::ranges::all_of(*members, [&](const auto& member) {
      const formats::Value* its = other.member(member.first);
      return its != nullptr && self(self, member.second, *its);
    });
  };
  const auto [own, other] = std::ranges::mismatch(
      wanted, made, [&](const auto& a, const auto& b) { return covers(covers, a, b); });
  if (own == wanted.end() && other == made.end()) return "";
  return fmt::format("under GnuCOBOL its request {} for stored data is {}, and in the model {}",
                     own - wanted.begin() + 1,
                     other != made.end() ? formats::toJsonLine(*other) : "not made",
                     own != wanted.end() ? formats::toJsonLine(*own) : "not made");
}

void addUnchanged(const Setting& setting, const Trial& trial, formats::Object& values,
                  const formats::Object& like) {
  for (const auto& [key, lists] : trial.stored) {
    for (const auto& [name, rows] : memberAs<formats::Object>(trial.stored, key)) {
      if (std::ranges::count(setting.suite.tables, name, &formats::TableRecord::name) == 0 ||
          formats::find(memberAs<formats::Object>(like, key), name) == nullptr ||
          formats::find(memberAs<formats::Object>(values, key), name) != nullptr)
        continue;
      auto all = std::ranges::find(values, key, &formats::Object::value_type::first);
      if (all == values.end()) all = values.emplace(all, key, formats::Value{formats::Object()});
      std::get<formats::Object>(all->second.data).emplace_back(name, rows);
    }
  }
}

}  // namespace cobeq::harness
