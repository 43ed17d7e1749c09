#include "postgres/server.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "cobeq/base/mapped.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/harness/postgres.hpp"
#include "embedded.hpp"
#include "gnucobol/compile/listing.hpp"

namespace cobeq::harness::postgres {
namespace {

constexpr TimeLimit serverLimit = std::chrono::minutes(2);
constexpr TimeLimit pollInterval{10};

/// Each setting is named, so that none of libpq's variables leads to another server.
constexpr std::string_view connectionSettings =
    "hostaddr='' port=5432 user=cobeq dbname=postgres sslmode=disable gssencmode=disable "
    "channel_binding=disable requirepeer='' target_session_attrs=any client_encoding=LATIN1 "
    "options='-c search_path=public,pg_catalog -c jit=off -c statement_timeout=60s "
    "-c plan_cache_mode=force_generic_plan'";

std::vector<std::filesystem::path> foldersToSearch() {
  if (const char* named = std::getenv("COBEQ_POSTGRES"); named != nullptr && *named != '\0')
    return {named};
  const char* path = std::getenv("PATH");
  const std::vector<std::string> onPath = splitWords(path != nullptr ? path : "", ":");
  std::vector<std::filesystem::path> folders(onPath.begin(), onPath.end());
  std::map<int, std::filesystem::path, std::greater<>> releases;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/usr/lib/postgresql", ignored))
    releases[parseInteger<int>(entry.path().filename().string()).value_or(0)] = entry.path();
  for (const auto& [release, folder] : releases) folders.push_back(folder / "bin");
  return folders;
}

std::string fieldOfError(const PGresult* result, int code) {
  const char* text = PQresultErrorField(result, code);
  return text != nullptr ? text : "";
}

std::string firstLineOf(std::string_view text) {
  text = trim(text);
  return std::string(text.substr(0, text.find('\n')));
}

}  // namespace

std::filesystem::path findPrograms() {
  for (const std::filesystem::path& folder : foldersToSearch()) {
    if (::access((folder / "initdb").c_str(), X_OK) == 0 &&
        ::access((folder / "postgres").c_str(), X_OK) == 0)
      return std::filesystem::absolute(folder);
  }
  return {};
}

Server::Server(const std::filesystem::path& programs) {
  if (programs.empty()) throw Silence("PostgreSQL was not found");
  // Its own session saves the keeper from the signal that ends our other children.
  std::vector<std::string> command{"setsid"};
  if (::geteuid() == 0) {
    const passwd* nobody = ::getpwnam("nobody");
    if (nobody == nullptr || ::chown(scratch_.path().c_str(), nobody->pw_uid, nobody->pw_gid) != 0)
      throw Silence("PostgreSQL does not run as root, and cannot run as the user `nobody`");
    command.insert(command.end(), {"setpriv", fmt::format("--reuid={}", nobody->pw_uid),
                                   fmt::format("--regid={}", nobody->pw_gid), "--clear-groups"});
  }
  command.insert(command.end(), {"/bin/sh", "-c", std::string(embeddedFiles().at("keeper.sh")),
                                 "cobeq-postgres", programs.string()});
  keeper_.emplace(
      ProcessSpec{std::move(command), scratch_.path(), {{"LC_ALL", "C"}, {"TZ", "UTC"}}});
  folder_ = ::open(scratch_.path().c_str(), O_PATH | O_CLOEXEC);
}

Server::~Server() {
  if (keeper_) keeper_->finish(serverLimit);
  if (folder_ >= 0) ::close(folder_);
}

PGconn* Server::connect() {
  const std::string settings =
      fmt::format("host=/proc/self/fd/{}/data {}", folder_, connectionSettings);
  const auto deadline = std::chrono::steady_clock::now() + serverLimit;
  while (true) {
    const PGPing ping = PQping(settings.c_str());
    if (ping == PQPING_OK || ping == PQPING_NO_ATTEMPT) return PQconnectdb(settings.c_str());
    if (keeper_->receive(pollInterval).kind == LineProcess::Reply::Kind::Closed ||
        std::chrono::steady_clock::now() > deadline)
      break;
  }
  const ProcessEnd end = keeper_->finish(serverLimit);
  std::string errors = firstLineOf(keeper_->takeErrors());
  replaceAll(errors, scratch_.path().filename().string(), "...");
  throw Silence("PostgreSQL did not start: " + (errors.empty() ? "it " + describe(end) : errors));
}

Connection::Connection(Server& server) : own_(server.connect(), PQfinish) {
  if (PQstatus(own_.get()) != CONNECTION_OK)
    throw Silence("PostgreSQL cannot be reached: " + firstLineOf(PQerrorMessage(own_.get())));
  const auto note = [](void* all, const PGresult* notice) {
    static_cast<std::vector<Notice>*>(all)->push_back(
        {fieldOfError(notice, PG_DIAG_SQLSTATE), fieldOfError(notice, PG_DIAG_COLUMN_NAME)});
  };
  PQsetNoticeReceiver(own_.get(), note, &notices);
  perform("SET DateStyle = ISO; SET TimeZone = UTC");
}

int Connection::majorVersion() const { return PQserverVersion(own_.get()) / 10'000; }

Rows Connection::take(PGresult* result) const {
  const std::unique_ptr<PGresult, decltype(&PQclear)> owner(result, PQclear);
  if (PQresultStatus(result) != PGRES_COMMAND_OK && PQresultStatus(result) != PGRES_TUPLES_OK) {
    Rows failure{fieldOfError(result, PG_DIAG_SQLSTATE),
                 gnucobol::fromLatin1(fieldOfError(result, PG_DIAG_MESSAGE_PRIMARY))};
    if (failure.state.empty()) throw Silence("the connection to PostgreSQL was lost");
    return failure;
  }
  Rows rows{.changed = parseInteger<size_t>(PQcmdTuples(result)).value_or(0)};
  for (int column = 0; column < PQnfields(result); ++column)
    rows.types.push_back(PQftype(result, column));
  for (int row = 0; row < PQntuples(result); ++row) {
    Cells& cells = rows.all.emplace_back();
    for (int column = 0; column < PQnfields(result); ++column)
      cells.push_back(PQgetisnull(result, row, column) ? Cell() : PQgetvalue(result, row, column));
  }
  return rows;
}

Rows Connection::perform(const std::string& statements, std::string_view what) {
  Rows rows = take(PQexec(own_.get(), statements.c_str()));
  if (!rows.state.empty())
    throw Silence(fmt::format("PostgreSQL cannot {}: {}", what, rows.message));
  return rows;
}

Rows Connection::prepare(const std::string& name, const std::string& statement) {
  Rows rows = take(PQprepare(own_.get(), name.c_str(), statement.c_str(), 0, nullptr));
  return rows.state.empty() ? take(PQdescribePrepared(own_.get(), name.c_str())) : rows;
}

Rows Connection::execute(const std::string& name, std::span<const Cell> values) {
  const std::vector<const char*> texts =
      mapped(values, [](const Cell& one) { return one ? one->c_str() : nullptr; });
  return take(PQexecPrepared(own_.get(), name.c_str(), static_cast<int>(texts.size()), texts.data(),
                             nullptr, nullptr, 0));
}

}  // namespace cobeq::harness::postgres
