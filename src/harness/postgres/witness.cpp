#include "postgres/witness.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/harness/postgres.hpp"
#include "embedded.hpp"

namespace cobeq::harness::postgres {
namespace {

/// The first that can take two nulls for the same key.
constexpr int oldestRelease = 15;
/// A connection costs about as much as so many fixtures.
constexpr size_t fixturesOfSession = 50;
constexpr size_t mostSessions = 16;

/// `given` as it is when the earlier call `number` is the last one. It has all the stored data.
formats::Object givenUpTo(const formats::Object& given, size_t number) {
  formats::List calls = memberAs<formats::List>(given, "$before");
  calls.push_back({given});
  formats::Object own = std::get<formats::Object>(calls[number].data);
  for (const formats::Value& later : std::span(calls).subspan(number + 1)) {
    for (const char* key : {"$tables", "$files"}) {
      const auto* lists = findAs<formats::Object>(std::get<formats::Object>(later.data), key);
      if (lists == nullptr) continue;
      formats::Object all = memberAs<formats::Object>(own, key);
      for (const auto& list : *lists) {
        if (list.second == formats::Value{formats::List()}) continue;
        formats::removeKey(all, list.first);
        all.push_back(list);
      }
      formats::removeKey(own, key);
      own.emplace_back(key, formats::Value{std::move(all)});
    }
  }
  const formats::Value* clock = formats::find(given, "$clock");
  if (clock != nullptr && formats::find(own, "$clock") == nullptr)
    own.emplace_back("$clock", *clock);
  calls.resize(number);
  own.emplace_back("$before", formats::Value{std::move(calls)});
  return own;
}

}  // namespace

Deposition depositionOf(const Trial& trial, const gnucobol::ScriptSource& scripts) {
  Deposition deposition{.tables = trial.calls.back().staged.tables,
                        .script = &trial.script.value()};
  for (const Call& call : trial.calls) {
    for (const analysis::TableId id : call.staged.tables.ids()) {
      if (deposition.tables[id].empty()) deposition.tables[id] = call.staged.tables[id];
    }
    ScriptedCall own{call.clock, call.staged.replies, deposition.script->requests};
    // A script has only the requests of its last call.
    if (&call != &trial.calls.back()) {
      auto earlier = scripts(givenUpTo(trial.given, deposition.calls.size()));
      if (auto* problem = std::get_if<std::string>(&earlier)) {
        deposition.obstacle = "in an earlier call " + *problem;
        own.requests.clear();
      } else {
        own.requests = std::move(std::get<analysis::Script>(earlier).requests);
      }
    }
    deposition.calls.push_back(std::move(own));
  }
  return deposition;
}

Witness::Witness(const analysis::Decision& decision)
    : decision_(decision), started_(std::async(std::launch::async, [this] { start(); })) {}

void Witness::start() {
  try {
    Connection first(server_.emplace(findPrograms()));
    version_ = first.majorVersion();
    if (version_ < oldestRelease)
      throw Silence(fmt::format("PostgreSQL is older than release {}", oldestRelease));
    first.perform(std::string(embeddedFiles().at("db2.sql")), "define Db2's functions");
    sessions_.push_back(std::make_unique<Session>(*server_, decision_));
  } catch (const Silence& silence) {
    absence_ = silence.what();
  }
}

std::vector<Testimony> Witness::hearAll(std::span<const Deposition> depositions, size_t threads) {
  started_.get();
  std::vector<Testimony> testimonies(depositions.size());
  std::vector<size_t> heard;
  for (size_t at = 0; at < depositions.size() && absence_.empty(); ++at) {
    const Deposition& one = depositions[at];
    if (one.script == nullptr) continue;
    if (!one.obstacle.empty()) {
      testimonies[at] = {Testimony::Kind::Silent, one.obstacle};
    } else if (executesSql(decision_, one)) {
      heard.push_back(at);
    }
  }
  if (heard.empty()) return testimonies;
  try {
    while (sessions_.size() < std::min({threads, heard.size() / fixturesOfSession, mostSessions}))
      sessions_.push_back(std::make_unique<Session>(*server_, decision_));
  } catch (const Silence&) {
    threads = sessions_.size();
  }
  parallelFor(heard.size(), std::min(threads, sessions_.size()), [&](size_t number, size_t worker) {
    testimonies[heard[number]] = hear(*sessions_[worker], decision_, depositions[heard[number]]);
  });
  return testimonies;
}

std::vector<std::string> Witness::notesOn(std::span<const Testimony> testimonies) const {
  std::vector<std::string> names;
  for (const analysis::Port& port : decision_.ports->all) {
    if (isTableSql(port)) names.push_back(port.name);
  }
  if (!absence_.empty()) {
    return {fmt::format("These requests were answered by the model's tables alone, since {}: {}.",
                        absence_, join(names, ", "))};
  }
  const auto count = [&](Testimony::Kind kind) {
    return static_cast<size_t>(std::ranges::count(testimonies, kind, &Testimony::kind));
  };
  std::vector<std::string> notes{fmt::format(
      "PostgreSQL {} gave the model's answers and rows for {} of the {} that run these requests: "
      "{}.",
      version_, count(Testimony::Kind::Agrees),
      counted(testimonies.size() - count(Testimony::Kind::NoSql), "fixture"), join(names, ", "))};
  std::map<std::string, size_t> reasons;
  for (const Testimony& one : testimonies) {
    if (one.kind == Testimony::Kind::Silent) ++reasons[one.text];
  }
  for (const auto& [reason, fixtures] : reasons) {
    notes.push_back(fmt::format("The model's tables alone answered {}, since {}.",
                                counted(fixtures, "fixture"), reason));
  }
  return notes;
}

}  // namespace cobeq::harness::postgres
