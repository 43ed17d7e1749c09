#include "cobeq/target/database.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <regex>
#include <thread>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "cobeq/target/credentials.hpp"
#include "cobeq/target/mappings.hpp"
#include "database/keeper.hpp"
#include "database/staging.hpp"

namespace cobeq::target {
namespace {

using formats::List;
using formats::Object;
using formats::Value;

/// After a kill, the call that is under way gets this long to end. Rows that come later stay.
constexpr std::chrono::milliseconds timeToSettle{250};

/// What was given in place of a name may be the string itself, so that is not repeated.
std::string connectionStringIn(const std::string& variable) {
  const bool isName =
      std::ranges::all_of(variable, [](char c) { return isLetter(c) || isDigit(c) || c == '_'; });
  const char* value = isName ? std::getenv(variable.c_str()) : nullptr;
  if (value != nullptr && !trim(value).empty()) return value;
  throw InputError({},
                   isName ? fmt::format("the environment variable {} is not set", variable)
                          : "--database takes the name of an environment variable",
                   "put the ODBC connection string in a variable, and give the variable's name");
}

/// The whole string, and its passwords or else all its values.
Credentials credentialsIn(const std::string& connectionString, bool areAllSecret) {
  std::vector<std::string> secrets{connectionString};
  const std::regex attribute(R"(([^;=]+)=\s*(?:\{((?:[^}]|\}\})*)\}|([^;]*)))");
  const std::regex secretName("pwd|pass|secret|token|key|opt", std::regex::icase);
  const std::string start = connectionString.substr(0, 4096);
  for (std::sregex_iterator at(start.begin(), start.end(), attribute), end; at != end; ++at) {
    std::string value(trim(at->str(2) + at->str(3)));
    replaceAll(value, "}}", "}");
    if (!value.empty() && (areAllSecret || std::regex_search(at->str(1), secretName)))
      secrets.push_back(std::move(value));
  }
  return Credentials(std::move(secrets));
}

Object messageOf(const Diagnostics& errors) {
  return {{"errors", formats::listOf(errors, [](const Diagnostic& one) {
             return formats::Members()
                 .add("file", one.position.file)
                 .add("line", one.position.line)
                 .add("column", one.position.column)
                 .add("message", one.message)
                 .add("advice", one.advice)
                 .add("source", convertEncoding(one.sourceLine, "UTF-8", "UTF-8").value_or(""))
                 .take();
           })}};
}

Diagnostic diagnosticIn(const Value& error) {
  const auto textOf = [&](std::string_view key) { return memberAs<std::string>(error, key); };
  const auto numberOf = [&](std::string_view key) {
    return parseInteger<uint32_t>(memberAs<formats::Number>(error, key).text).value_or(0);
  };
  return {Severity::Error,
          {textOf("file"), numberOf("line"), numberOf("column")},
          textOf("message"),
          textOf("advice"),
          textOf("source")};
}

/// What `step` returns, or else why it has failed.
Object replyTo(const std::string& connectionString, const std::function<Object()>& step) {
  Diagnostics errors;
  try {
    return step();
  } catch (RefusedRow& row) {
    credentialsIn(connectionString, false).hideIn(row.reason);
    return {{"refused", formats::text(std::move(row.reason))}};
  } catch (const InputError& error) {
    errors = error.diagnostics();
  } catch (SqlError& error) {
    credentialsIn(connectionString, true).hideIn(error.message);
    errors =
        InputError({}, "the database failed: " + inOneLine(error),
                   "check the connection string, and that the server and its ODBC driver are there")
            .diagnostics();
  }
  for (Diagnostic& error : errors) credentialsIn(connectionString, false).hideIn(error.message);
  return messageOf(errors);
}

/// The keeper's life. A message with `given` loads a fixture, and any other unloads it.
void serveRows(const Channel& channel, const std::string& connectionString, TimeLimit limit,
               const std::vector<DataStore>& stores) {
  std::optional<Staging> staging;
  channel.send(replyTo(connectionString, [&] {
    staging.emplace(connectionString, limit, stores);
    return Object();
  }));
  if (!staging) return;
  while (const std::optional<Object> message = channel.receive()) {
    channel.send(replyTo(connectionString, [&] {
      if (!formats::find(*message, "given")) return staging->unload();
      staging->load(memberAs<Object>(*message, "given"), memberAs<Object>(*message, "expect"));
      return Object();
    }));
  }
  if (staging->isLoaded()) std::this_thread::sleep_for(timeToSettle);
  const Object last = replyTo(connectionString, [&] {
    staging->empty();
    return Object();
  });
  for (const Value& error : memberAs<List>(last, "errors"))
    fmt::print(stderr, "{}\n", render(diagnosticIn(error)));
}

}  // namespace

class Database::State {
 public:
  State(const DatabaseOptions& options, const formats::Suite& suite)
      : connectionString_(connectionStringIn(options.variable)),
        credentials_(credentialsIn(connectionString_, false)),
        limit_(options.limit),
        mappings_(suite),
        stores_(storesOf(options, suite)),
        notes_(mapped(stores_, noteOn)) {
    if (stores_.empty()) {
      notes_.emplace_back(
          "The fixtures have no table or file for the database, so it was not used.");
    } else {
      connect();
    }
  }

  Answer around(const Object& given, const Object& expect,
                const std::function<Answer(const Object&)>& call) {
    if (stores_.empty()) return call(given);
    if (!keeper_) connect();
    const Object loaded = exchange({{"given", {mappings_.toService(given)}}, {"expect", {expect}}});
    if (const auto* reason = findAs<std::string>(loaded, "refused"))
      return NoAnswer{*reason, false};
    Object request = given;
    removeStores(request);
    Answer answer = call(request);
    const Object contents = mappings_.fromService(exchange({}));

    if (auto* members = std::get_if<Object>(&answer)) addContents(contents, *members);
    return answer;
  }

  void disconnect() { keeper_.reset(); }
  const Credentials& credentials() const { return credentials_; }
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void connect() {
    keeper_ = std::make_unique<Keeper>(
        [this](const Channel& channel) { serveRows(channel, connectionString_, limit_, stores_); });
    reply();
  }

  Object exchange(const Object& message) {
    keeper_->channel().send(message);
    return reply();
  }

  Object reply() {
    std::optional<Object> message = keeper_->channel().receive();
    if (message && !formats::find(*message, "errors")) return *std::move(message);
    keeper_.reset();
    if (message) throw InputError(mapped(memberAs<List>(*message, "errors"), diagnosticIn));
    throw InputError({}, "the process that holds the database's connection has died",
                     "a fixture's rows may be left in the tables; delete them yourself");
  }

  void removeStores(Object& values) const {
    for (auto& [key, value] : values) {
      auto* members = std::get_if<Object>(&value.data);
      for (const DataStore& store : stores_) {
        if (members && key == store.kind) removeKey(*members, store.name);
      }
      auto* calls = key == "$before" ? std::get_if<List>(&value.data) : nullptr;
      for (Value& call : calls ? std::span(*calls) : std::span<Value>()) {
        if (auto* earlier = std::get_if<Object>(&call.data)) removeStores(*earlier);
      }
    }
    std::erase_if(values, [](const auto& member) {
      return isOneOf(member.first, "$tables $files") &&
             (member.second == Value{Object()} || member.second == Value());
    });
  }

  /// What the service says that it has stored does not count.
  void addContents(const Object& contents, Object& answer) const {
    removeStores(answer);

    for (const std::string kind : {"$tables", "$files"}) {
      Object stores = memberAs<Object>(contents, kind);
      if (stores.empty()) continue;
      std::ranges::copy(memberAs<Object>(answer, kind), std::back_inserter(stores));
      removeKey(answer, kind);
      answer.emplace_back(kind, Value{std::move(stores)});
    }
  }

  std::string connectionString_;
  Credentials credentials_;
  TimeLimit limit_;
  Mappings mappings_;
  std::vector<DataStore> stores_;
  std::vector<std::string> notes_;
  std::unique_ptr<Keeper> keeper_;
};

Database::Database(const DatabaseOptions& options, const formats::Suite& suite)
    : state_(std::make_unique<State>(options, suite)) {}
Database::~Database() = default;

Answer Database::around(const Object& given, const Object& expect,
                        const std::function<Answer(const Object&)>& call) {
  return state_->around(given, expect, call);
}

const Credentials& Database::credentials() const { return state_->credentials(); }

void Database::disconnect() { state_->disconnect(); }

const std::vector<std::string>& Database::notes() const { return state_->notes(); }

}  // namespace cobeq::target
