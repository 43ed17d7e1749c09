#include "cobeq/target/http.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <future>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/parallel.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/mappings.hpp"
#include "paths.hpp"

namespace cobeq::target {
namespace {

constexpr size_t largestResponse = size_t{64} << 20;

struct Url {
  std::string scheme;
  std::string credentials;
  std::string authority;  ///< The host and the port, as written.
  std::string host;
  int port = 0;
  std::string path;
  std::string query;  ///< With its `?`.
};

/// The message never has the URL, which may hold a password.
[[noreturn]] void refuseUrl(std::string_view fault) {
  throw InputError({}, fmt::format("the URL {}", fault),
                   "write it as https://HOST:PORT/PATH, with %XX for special characters");
}

Url urlOf(const HttpTarget& target, std::string_view decision) {
  const std::string_view text = std::string_view(target.url).substr(0, target.url.find('#'));
  if (std::ranges::any_of(text, [](unsigned char c) { return c <= ' ' || c >= 0x7F; })) {
    refuseUrl("has a space, or a character that is not ASCII");
  }
  const size_t mark = text.find("://");
  Url url{lowerCase(text.substr(0, mark))};
  if (mark == std::string::npos || (url.scheme != "http" && url.scheme != "https")) {
    refuseUrl("must start with http:// or https://");
  }
  const size_t query = std::min(text.find('?', mark), text.size());
  const size_t path = std::min(text.find('/', mark + 3), query);
  url.authority = text.substr(mark + 3, path - mark - 3);
  url.path = path == query ? "/" : text.substr(path, query - path);
  url.query = text.substr(query);
  if (const size_t at = url.authority.rfind('@'); at != std::string::npos) {
    url.credentials = url.authority.substr(0, at);
    url.authority.erase(0, at + 1);
  }
  url.host = url.authority;
  url.port = url.scheme == "https" ? 443 : 80;
  if (const size_t colon = url.host.rfind(':');
      colon != std::string::npos && !url.host.ends_with(']')) {
    url.port = parseInteger<uint16_t>(url.host.substr(colon + 1)).value_or(0);
    if (url.port == 0) refuseUrl("has a port that is no number from 1 to 65535");
    url.host.erase(colon);
  }
  std::erase_if(url.host, [](char c) { return c == '[' || c == ']'; });
  if (url.host.empty()) refuseUrl("has no host");
  for (std::string* part : {&url.path, &url.query}) {
    replaceAll(*part, "{decision}", httplib::detail::encode_query_param(std::string(decision)));
  }
  return url;
}

std::string shownUrl(const Url& url) {
  std::string shown = url.scheme + "://" + url.authority + url.path;
  bool isValue = false;
  for (const char c : url.query) {
    if (c == '&') isValue = false;
    if (isValue) continue;
    shown += c;
    isValue = c == '=';
    if (isValue) shown += hiddenText;
  }
  return shown;
}

bool isHeaderName(std::string_view name) {
  return !name.empty() && std::ranges::all_of(name, [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
  });
}

/// What follows the `=` is never shown, in case it is the value and not a variable's name.
std::pair<std::string, std::string> headerOf(const std::string& option) {
  const size_t mark = option.find('=');
  const std::string name = option.substr(0, mark);
  if (mark == std::string::npos || !isHeaderName(name)) {
    throw InputError({}, "--header must be NAME=VARIABLE, where the environment has the value",
                     "for example --header Authorization=FEE_TOKEN");
  }
  const char* variable = std::getenv(option.c_str() + mark + 1);
  const std::string_view value = trim(variable ? variable : "");
  if (value.empty()) {
    throw InputError({}, fmt::format("the variable for the header {} is empty or not set", name),
                     "export it, and write its name without a $, as in Authorization=FEE_TOKEN");
  }
  if (std::ranges::any_of(value, [](unsigned char c) { return c < ' ' || c == 0x7F; })) {
    throw InputError(
        {}, fmt::format("the value of the header {} has a line end or another control character",
                        name));
  }
  return {name, std::string(value)};
}

std::pair<std::string, std::string> userAndPasswordOf(const Url& url) {
  const size_t colon = std::min(url.credentials.find(':'), url.credentials.size());
  return {httplib::detail::decode_url(url.credentials.substr(0, colon), false),
          httplib::detail::decode_url(
              url.credentials.substr(std::min(colon + 1, url.credentials.size())), false)};
}

httplib::Headers headersOf(const HttpTarget& target, const Url& url) {
  httplib::Headers headers;
  for (const std::string& option : target.headers) headers.insert(headerOf(option));
  if (!url.credentials.empty() && !headers.contains("Authorization")) {
    const auto [user, password] = userAndPasswordOf(url);
    headers.insert(httplib::make_basic_authentication_header(user, password));
  }
  return headers;
}

/// How one request ended.
struct Exchange {
  enum class End : uint8_t { Responded, NotConnected, TimedOut, Broken };
  End end = End::Responded;
  Answer answer;
};

/// Each request has a connection of its own. One that was kept open would make the others wait for
/// a service with one thread, and could be closed by the service just as it is used.
class Caller {
 public:
  Caller(const HttpTarget& target, const Url& url)
      : target_(target),
        url_(url),
        headers_(headersOf(target, url)),
        secrets_(credentialsOf(target)) {
    for (const char* name : {"Content-Type", "Accept"}) {
      if (!headers_.contains(name)) headers_.emplace(name, "application/json");
    }
    if (url.scheme == "https") {
      auto secure = std::make_unique<httplib::SSLClient>(url.host, url.port);
      secure_ = secure.get();
      client_ = std::move(secure);
      verifyCertificates();
    } else {
      client_ = std::make_unique<httplib::ClientImpl>(url.host, url.port);
    }
    client_->set_tcp_nodelay(true);
    client_->set_url_encode(false);
    // The deadline in `post` comes first, but cannot interrupt connecting.
    client_->set_connection_timeout(target.limit);
    client_->set_read_timeout(2 * target.limit);
    client_->set_write_timeout(2 * target.limit);
  }

  Exchange post(const formats::Object& body) {
    std::string received;
    bool isTooLarge = false;
    httplib::Request request;
    request.method = "POST";
    request.path = url_.path + url_.query;
    request.headers = headers_;
    request.body = formats::toJsonLine({body});
    request.content_receiver = [&](const char* bytes, size_t size, uint64_t, uint64_t) {
      isTooLarge = received.size() + size > largestResponse;
      if (!isTooLarge) received.append(bytes, size);
      return !isTooLarge;
    };
    const auto deadline = std::chrono::steady_clock::now() + target_.limit;
    auto sending = std::async(std::launch::async, [&] { return client_->send(request); });
    const bool isLate = sending.wait_until(deadline) == std::future_status::timeout;
    if (isLate) client_->stop();
    const httplib::Result result = sending.get();
    if (const std::string fault = whyNotConnected(result.error()); !fault.empty()) {
      return {Exchange::End::NotConnected, NoAnswer{fault, true, formats::Mishap::Died}};
    }
    if (isLate) {
      return {Exchange::End::TimedOut,
              NoAnswer{fmt::format("the target gave no answer within {} s", target_.limit.count()),
                       true, formats::Mishap::Hung}};
    }
    if (isTooLarge) {
      return {.answer = NoAnswer{
                  fmt::format("the target answered with more than {} MiB", largestResponse >> 20)}};
    }
    if (!result) {
      return {Exchange::End::Broken,
              NoAnswer{"the target closed the connection without a whole HTTP response"}};
    }
    return {.answer = answerIn(result->status, received)};
  }

 private:
  void verifyCertificates() {
    secure_->enable_server_certificate_verification(true);
    if (!target_.caFile.empty()) secure_->set_ca_cert_path(target_.caFile.string());
    // With OpenSSL checking the name too, a mismatch has a reason that can be shown.
    X509_VERIFY_PARAM* checks = SSL_CTX_get0_param(secure_->ssl_context());
    if (X509_VERIFY_PARAM_set1_ip_asc(checks, url_.host.c_str()) != 1) {
      X509_VERIFY_PARAM_set1_host(checks, url_.host.c_str(), url_.host.size());
    }
  }

  std::string whyNotConnected(httplib::Error error) const {
    switch (error) {
      case httplib::Error::Connection:
      case httplib::Error::ConnectionTimeout:
        return "nothing takes a connection at " + url_.authority;
      case httplib::Error::SSLConnection:
        return url_.authority + " does not complete a TLS handshake";
      case httplib::Error::SSLLoadingCerts:
        return "the file of certificate authorities holds no certificate in PEM form";
      case httplib::Error::SSLServerVerification: {
        const long verdict = secure_->get_openssl_verify_result();
        return fmt::format("the certificate of {} is not trusted: {}", url_.authority,
                           verdict == X509_V_OK ? "it is for another host"
                                                : X509_verify_cert_error_string(verdict));
      }
      default:
        return {};
    }
  }

  Answer answerIn(int status, const std::string& body) const {
    formats::Value value;
    std::string fault = "it is not an object";
    try {
      value = formats::parseJson(body, {});
    } catch (const InputError& error) {
      value = formats::text(std::string(trim(body)));
      fault = error.diagnostics().front().message;
    }
    const bool isSuccess = status >= 200 && status < 300;
    if (isSuccess && value.as<formats::Object>())
      return std::get<formats::Object>(std::move(value.data));
    secrets_.hideIn(value);
    if (isSuccess) {
      const bool isEcho = excerptOf(value).find(hiddenText) != std::string::npos;
      return NoAnswer{fmt::format("the target answered {} ({})", excerptOf(value),
                                  isEcho ? "it is no JSON object" : fault)};
    }
    return NoAnswer{fmt::format(
        "the target answered with HTTP status {}{}: {}", status,
        status >= 300 && status < 400 ? ", and redirects are not followed" : "", excerptOf(value))};
  }

  const HttpTarget& target_;
  const Url& url_;
  httplib::Headers headers_;
  Credentials secrets_;
  std::unique_ptr<httplib::ClientImpl> client_;
  httplib::SSLClient* secure_ = nullptr;
};

}  // namespace

std::string publicUrlOf(const HttpTarget& target, const formats::Suite& suite) {
  return shownUrl(urlOf(target, suite.decision));
}

std::vector<Answer> ask(const HttpTarget& target, const formats::Suite& suite) {
  const Url url = urlOf(target, suite.decision);
  if (!target.caFile.empty()) {
    if (url.scheme != "https") refuseUrl("is not https, so --ca-file would do nothing");
    readFile(target.caFile);
  }
  std::vector<Answer> answers(suite.fixtures.size(), givenUp());
  std::vector<std::unique_ptr<Caller>> callers(target.requestsAtOnce);
  std::atomic<size_t> done = 0;
  const Mappings mappings(suite);
  const auto askOne = [&](size_t index, size_t worker) {
    if (!callers[worker]) callers[worker] = std::make_unique<Caller>(target, url);
    Exchange exchange = callers[worker]->post(
        requestOf(mappings.toService(suite.fixtures[index].given), suite.paths.request));
    const auto* response = std::get_if<formats::Object>(&exchange.answer);
    answers[index] = response ? mappings.fromService(answerOf(*response, suite.paths.response))
                              : std::move(exchange.answer);
    target.onProgress(++done);
    return exchange.end;
  };

  // One at a time until the service shows life, so that giving up does not depend on timing.
  size_t next = 0;
  for (bool hangs = true; hangs && next < answers.size(); ++next) {
    if (next == hangsBeforeGivingUp) return answers;
    const Exchange::End end = askOne(next, 0);
    if (next == 0 && !target.wasReached && end == Exchange::End::NotConnected) {
      throw InputError(
          {},
          fmt::format("cannot reach {}: {}", shownUrl(url), std::get<NoAnswer>(answers[0]).cause),
          "start the service, check the URL, and name a private authority's certificate with "
          "--ca-file");
    }
    hangs = end == Exchange::End::TimedOut;
  }
  parallelFor(answers.size() - next, callers.size(),
              [&](size_t index, size_t worker) { askOne(next + index, worker); });
  return answers;
}

Credentials credentialsOf(const HttpTarget& target) {
  const Url url = urlOf(target, "");
  std::vector<std::string> all{userAndPasswordOf(url).second};
  for (const auto& [name, value] : headersOf(target, url)) {
    all.push_back(value);
    all.push_back(value.substr(value.rfind(' ') + 1));  // The token behind `Bearer`.
  }
  httplib::Params parameters;
  if (!url.query.empty()) httplib::detail::parse_query_text(url.query.substr(1), parameters);
  for (const auto& [name, value] : parameters) all.push_back(value);
  return Credentials(std::move(all));
}

}  // namespace cobeq::target
