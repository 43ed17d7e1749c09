// SSH signatures of ledger entries, made and checked by `ssh-keygen -Y`.
#pragma once

#include <filesystem>
#include <string>

#include "cobeq/ledger/entries.hpp"

namespace cobeq::ledger {

/// In base64, on one line. Throws an InputError with what ssh-keygen said.
std::string signatureOf(const Entry& entry, const std::filesystem::path& key);

struct SignatureCheck {
  bool holds = false;
  std::string text;  ///< The key's kind and fingerprint, or why it does not hold.
};

/// With `signers`, an allowed_signers file, the key must be one of the entry's reviewer.
SignatureCheck checkSignature(const Entry& entry, const std::filesystem::path& signers);

}  // namespace cobeq::ledger
