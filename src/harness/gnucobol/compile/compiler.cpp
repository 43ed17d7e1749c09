#include "cobeq/harness/compiler.hpp"

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::harness::gnucobol {
namespace {

constexpr TimeLimit buildLimit = std::chrono::minutes(30);
constexpr const char* installAdvice =
    "install GnuCOBOL 3.1.2, such as Debian's gnucobol3 package, and put cobc on the PATH";

std::string ask(std::vector<std::string> arguments) {
  ProcessResult result = runCobc({}, std::move(arguments));
  if (result.end.kind == ProcessEnd::Kind::NotStarted) {
    throw InputError({}, "this needs GnuCOBOL's compiler, and no cobc on the PATH can be run",
                     installAdvice);
  }
  if (!result.end.succeeded()) {
    throw InputError({}, "cobc " + describe(result.end) + ": " + std::string(trim(result.errors)),
                     installAdvice);
  }
  return std::move(result.output);
}

/// The list has a word a line, then `Yes` or `No` and any remarks. An empty line ends it.
std::set<std::string, std::less<>> reservedWordsIn(const std::string& list) {
  std::set<std::string, std::less<>> words;
  for (const std::string& line : split(list, "\n")) {
    if (line.empty() && !words.empty()) break;
    if (line.empty() || line.find("Context sensitive") != std::string::npos) continue;
    words.insert(line.substr(0, line.find(' ')));
  }
  return words;
}

}  // namespace

ProcessResult runCobc(const std::filesystem::path& folder, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "cobc");
  ProcessSpec spec{std::move(arguments), folder, {{"LC_ALL", "C"}, {"COB_MSG_FORMAT", "GCC"}}};
  if (!folder.empty()) spec.environment.emplace_back("TMPDIR", ".");
  return runProcess(spec, buildLimit);
}

Compiler findCompiler() {
  const std::string banner = ask({"--version"});
  const std::string firstLine = banner.substr(0, banner.find('\n'));
  if (firstLine.find("GnuCOBOL") == std::string::npos) {
    throw InputError({},
                     "the cobc on the PATH is not GnuCOBOL: it calls itself '" + firstLine + "'",
                     installAdvice);
  }
  const auto askForWords = [] { return reservedWordsIn(ask({"-std=ibm", "--list-reserved"})); };
  return {firstLine.substr(firstLine.rfind(' ') + 1),
          std::async(std::launch::deferred, askForWords)};
}

std::vector<std::string> referenceFlags(const storage::Dialect& dialect) {
  const bool truncates = dialect.trunc != storage::Trunc::Bin;
  return {"-std=ibm",
          "-fno-arithmetic-osvs",
          truncates ? "-fbinary-truncate" : "-fno-binary-truncate",
          "-fsign=EBCDIC",
          "-fodoslide",
          "-fwrite-after"};
}

}  // namespace cobeq::harness::gnucobol
