// A target that is a service: one POST of JSON for each fixture.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cobeq/formats/evidence.hpp"
#include "cobeq/target/answer.hpp"
#include "cobeq/target/credentials.hpp"

namespace cobeq::target {

struct HttpTarget {
  std::string url;                   ///< `{decision}` in it stands for a suite's decision.
  std::vector<std::string> headers;  ///< Each is NAME=VARIABLE, of the environment.
  std::filesystem::path caFile;      ///< Replaces the system's certificate authorities.
  std::chrono::seconds limit{10};    ///< For one request, from its start to its last byte.
  size_t requestsAtOnce = 4;
  bool wasReached = false;  ///< For an earlier suite, so that a service that is gone has died.
  /// Is told how many fixtures are done, from any thread.
  std::function<void(size_t)> onProgress = [](size_t) {};
};

/// The URL without its user, its password and the values of its query.
std::string publicUrlOf(const HttpTarget& target, const formats::Suite& suite);

/// One answer for each fixture, keyed as `expect` is. Throws an InputError if the target is badly
/// described, or if the very first request cannot connect.
std::vector<Answer> ask(const HttpTarget& target, const formats::Suite& suite);

/// The headers' values, the password and the values of the query.
Credentials credentialsOf(const HttpTarget& target);

}  // namespace cobeq::target
