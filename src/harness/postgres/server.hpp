// A PostgreSQL of our own in a scratch folder, and connections to it.
#pragma once

#include <libpq-fe.h>

#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "cobeq/base/files.hpp"
#include "cobeq/base/process.hpp"

namespace cobeq::harness::postgres {

/// A value as PostgreSQL spells it, in Latin-1; nothing for null.
using Cell = std::optional<std::string>;
using Cells = std::vector<Cell>;

/// PostgreSQL cannot say whether the model is right. The message says why, and completes "since".
class Silence : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Rows {
  std::string state;  ///< The SQLSTATE of an error; else empty.
  std::string message;
  std::vector<Oid> types;
  std::vector<Cells> all;
  size_t changed = 0;
};

struct Notice {
  std::string state;
  std::string column;
};

/// It listens only on a Unix socket, and ends with this process, however that ends.
class Server {
 public:
  /// Returns while it starts. Throws a Silence if it cannot.
  explicit Server(const std::filesystem::path& programs);
  ~Server();
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  /// Waits for it to start. Throws a Silence if it does not. The caller owns the connection.
  PGconn* connect();

 private:
  ScratchFolder scratch_;
  int folder_ = -1;  ///< Names the socket, whose own path may be too long for that.
  std::optional<LineProcess> keeper_;
};

class Connection {
 public:
  explicit Connection(Server& server);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  int majorVersion() const;
  /// Statements of our own. Throws a Silence with `what` PostgreSQL cannot do, if one fails.
  Rows perform(const std::string& statements, std::string_view what = "go on");
  /// The result has only the types, or the error.
  Rows prepare(const std::string& name, const std::string& statement);
  Rows execute(const std::string& name, std::span<const Cell> values);

  std::vector<Notice> notices;

 private:
  Rows take(PGresult* result) const;

  std::unique_ptr<PGconn, decltype(&PQfinish)> own_;
};

}  // namespace cobeq::harness::postgres
