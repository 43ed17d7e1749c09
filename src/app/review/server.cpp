// HTTP on loopback. The token is the first part of every path, so the page's own relative links
// carry it, and no cookie hands it to another port.
#include <fmt/core.h>
#include <httplib.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <future>
#include <map>
#include <system_error>

#include "api.hpp"
#include "cobeq/app/commands/report.hpp"
#include "cobeq/app/review/review.hpp"
#include "cobeq/base/text.hpp"
#include "cobeq/formats/members.hpp"
#include "messages.hpp"

namespace cobeq::review {
namespace {

constexpr const char* loopback = "127.0.0.1";
constexpr size_t largestRequest = size_t{16} << 20;
constexpr const char* jsonType = "application/json";

volatile std::sig_atomic_t isToldToStop = 0;

/// A decision that is being recorded is finished first; a second signal does not wait.
void tellToStop(int signal) {
  isToldToStop = 1;
  std::signal(signal, SIG_DFL);
}

std::string newToken() {
  std::array<char, 16> bytes{};
  if (::getentropy(bytes.data(), bytes.size()) != 0) {
    throw std::system_error(errno, std::generic_category(), "no random bytes");
  }
  return lowerCase(toHex({bytes.data(), bytes.size()}));
}

void refuse(httplib::Response& response, int status, const std::string& why) {
  response.status = status;
  response.set_content(formats::toJsonLine({formats::Members().add("error", why).take()}),
                       jsonType);
}

class Site {
 public:
  Site(Api& api, const ReviewOptions& options) : api_(api), options_(options) {
    server_.set_default_headers(
        {{"Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src "
          "'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "same-origin"},
         {"Cache-Control", "no-store"}});
    // The library's default would let a second server share the port.
    server_.set_socket_options([](socket_t socket) {
      const int yes = 1;
      ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    // The body of a refused request is not read, and must not be taken for the next request.
    server_.set_keep_alive_max_count(1);
    server_.set_keep_alive_timeout(1);
    server_.set_payload_max_length(largestRequest);
    server_.set_pre_routing_handler([this](const auto& request, auto& response) {
      const std::string why = refusalOf(request);
      if (why.empty()) return httplib::Server::HandlerResponse::Unhandled;
      refuse(response, 403, why);
      // A person reads this one, and the way home must not give the token away.
      if (request.method == "GET")
        response.set_content("Sorry: " + why + ".\n", "text/plain; charset=utf-8");
      return httplib::Server::HandlerResponse::Handled;
    });
    server_.Get(root_ + "(.{0,400})", guarded(&Site::get));
    server_.Post(root_ + "api/([a-z-]{1,40})", guarded(&Site::post));
    port_ = options.port == 0                              ? server_.bind_to_any_port(loopback)
            : server_.bind_to_port(loopback, options.port) ? options.port
                                                           : -1;
    if (port_ < 0) {
      throw InputError({}, fmt::format("cannot listen on {}:{}", loopback, options.port),
                       "choose another --port, or leave it out");
    }
  }

  std::string address() const { return fmt::format("http://{}:{}{}", loopback, port_, root_); }

  void serveUntilTold() {
    constexpr std::chrono::milliseconds pause{100};
    const auto listening = std::async(std::launch::async, [this] { server_.listen_after_bind(); });
    while (listening.wait_for(pause) != std::future_status::ready) {
      if (isToldToStop == 0 || hasStopped_ || !server_.is_running()) continue;
      server_.stop();
      hasStopped_ = true;
    }
  }

 private:
  using Route = void (Site::*)(const httplib::Request&, httplib::Response&);

  /// Empty if the request may be served. Another Host is how a page elsewhere would come, by a
  /// name of its own that it has pointed at loopback.
  std::string refusalOf(const httplib::Request& request) const {
    const std::string host = lowerCase(request.get_header_value("Host"));
    const std::string port = port_ == 80 ? "" : fmt::format(":{}", port_);
    if (host != loopback + port && host != "localhost" + port) {
      return "this page answers only to the address that `cobeq review` printed";
    }
    if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) {
      return "requests from other pages are refused";
    }
    // Hashes are compared, so that the time taken tells nothing of the token.
    if (sha256(request.path.substr(0, root_.size())) != sha256(root_)) {
      return "the token is missing or wrong; open the whole address that you were given, or ask "
             "for the present one";
    }
    return {};
  }

  httplib::Server::Handler guarded(Route route) {
    return [this, route](const httplib::Request& request, httplib::Response& response) {
      try {
        (this->*route)(request, response);
      } catch (const InputError& error) {
        refuse(response, 400, messageForPage(error));
      } catch (const std::exception& error) {
        refuse(response, 500, std::string("internal error: ") + error.what());
      }
    };
  }

  void get(const httplib::Request& request, httplib::Response& response) {
    static const std::map<std::string_view, std::string_view> files{
#include "review_files.inc"
        {"common.css", report::commonStyle()}};
    const std::string name = request.matches.length(1) == 0 ? "index.html" : request.matches.str(1);
    const char* type = name.ends_with(".js")    ? "text/javascript; charset=utf-8"
                       : name.ends_with(".css") ? "text/css; charset=utf-8"
                       : name.ends_with(".csv") ? "text/csv; charset=utf-8"
                                                : "text/html; charset=utf-8";
    if (name == "report.html") {
      response.set_content(toText(api_.assessments(), report::Format::Html,
                                  commands::imprintOfToday(options_.version)),
                           type);
    } else if (name == "report.csv") {
      response.set_content(toText(api_.assessments(), report::Format::Csv), type);
    } else if (const auto file = files.find(name); file != files.end()) {
      response.set_content(std::string(file->second), type);
      // Else the browser learns of the modules one level of imports at a time.
      for (const auto& [other, text] : files) {
        if (name == "index.html" && other.ends_with(".js"))
          response.set_header("Link", fmt::format("<{}>; rel=modulepreload", other));
      }
    } else {
      response.status = 404;
      response.set_content(fmt::format(fmt::runtime(files.at("missing.html")), root_),
                           "text/html; charset=utf-8");
    }
  }

  void post(const httplib::Request& request, httplib::Response& response) {
    const formats::Value body = formats::parseJson(request.body, "the request");
    const auto* members = body.as<formats::Object>();
    if (members == nullptr) throw InputError({}, "the request is no JSON object");
    // With a charset, the library does not spend time compressing what stays on this computer.
    response.set_content(formats::toJsonLine({api_.answer(request.matches.str(1), *members)}),
                         std::string(jsonType) + "; charset=utf-8");
  }

  Api& api_;
  const ReviewOptions& options_;
  std::string root_ = "/" + newToken() + "/";
  httplib::Server server_;
  int port_ = 0;
  bool hasStopped_ = false;
};

}  // namespace

commands::Outcome review(const ReviewOptions& options, const Console& console) {
  if (!options.key.empty() && !std::filesystem::is_regular_file(options.key)) {
    throw InputError({options.key.string()}, "there is no such key");
  }
  Api api(options, console);
  Site site(api, options);
  std::signal(SIGINT, tellToStop);
  std::signal(SIGTERM, tellToStop);
  const std::string greeting = fmt::format(
      "{}\nOpen this address in a browser on this computer. Whoever has it can record decisions. "
      "Ctrl-C stops it.\n",
      site.address());
  if (options.keepsOutputClear) {
    console.log(greeting);
  } else {
    console.print(greeting);
  }
  site.serveUntilTold();
  return {.summary = formats::Members().add("recorded", api.recorded()).take(),
          .text = fmt::format("Decisions recorded: {}\n", api.recorded())};
}

}  // namespace cobeq::review
