#include "signatures.hpp"

#include <fmt/core.h>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/files.hpp"
#include "cobeq/base/process.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq::ledger {
namespace {

/// A signature made for another purpose, such as a commit, does not hold in this namespace.
ProcessResult sshKeygen(std::vector<std::string> arguments, const Entry& entry) {
  arguments.insert(arguments.begin(), {"ssh-keygen", "-n", "cobeq", "-Y"});
  // A child has a process group of its own, and so could not ask the terminal for a passphrase.
  ProcessResult result = runProcess(
      {.arguments = std::move(arguments), .environment = {{"SSH_ASKPASS_REQUIRE", "force"}}},
      std::chrono::minutes(2), signedTextOf(entry));
  if (result.end.kind == ProcessEnd::Kind::NotStarted) {
    throw InputError({}, "signatures need ssh-keygen, which " + describe(result.end),
                     "install OpenSSH's client, such as the package openssh-client");
  }
  return result;
}

std::string lastLineOf(const ProcessResult& result) {
  const std::vector<std::string> lines = splitLines(trim(result.errors));
  return lines.empty() ? "" : ": " + lines.back();
}

}  // namespace

std::string signatureOf(const Entry& entry, const std::filesystem::path& key) {
  const ProcessResult result = sshKeygen({"sign", "-f", key.string()}, entry);
  std::vector<std::string> lines = splitLines(result.output);
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("-----"); });
  if (!result.end.succeeded() || lines.empty()) {
    throw InputError({key.string()}, "cannot sign with this key" + lastLineOf(result),
                     "name a private key; if it has a passphrase, `ssh-add` it and name its .pub");
  }
  return join(lines, "");
}

SignatureCheck checkSignature(const Entry& entry, const std::filesystem::path& signers) {
  const ScratchFolder scratch;
  const std::string file = (scratch.path() / "entry.sig").string();
  writeFile(file, fmt::format("-----BEGIN SSH SIGNATURE-----\n{}\n-----END SSH SIGNATURE-----\n",
                              entry.signature));
  const ProcessResult own = sshKeygen({"check-novalidate", "-s", file}, entry);
  if (!own.end.succeeded()) return {false, "its signature is not of this entry"};
  const std::string key(trim(own.output.substr(own.output.rfind(" with ") + 6)));
  if (signers.empty() ||
      sshKeygen({"verify", "-s", file, "-f", signers.string(), "-I", entry.reviewer}, entry)
          .end.succeeded())
    return {true, key};
  return {false, fmt::format("it is signed with the {}, which {} does not allow for {}", key,
                             signers.string(), entry.reviewer)};
}

}  // namespace cobeq::ledger
