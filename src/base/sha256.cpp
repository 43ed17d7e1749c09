// SHA-256 by OpenSSL's older functions. The newer ones load a provider first, which takes over a
// millisecond, and look the algorithm up again for each hash.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "cobeq/base/diagnostic.hpp"
#include "cobeq/base/large_files.hpp"
#include "cobeq/base/text.hpp"

namespace cobeq {
namespace {

class Sha256 {
 public:
  Sha256() { SHA256_Init(&state_); }

  void add(std::string_view bytes) { SHA256_Update(&state_, bytes.data(), bytes.size()); }

  std::string finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    SHA256_Final(digest.data(), &state_);
    return toHex({reinterpret_cast<const char*>(digest.data()), digest.size()});
  }

 private:
  SHA256_CTX state_{};
};

}  // namespace

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.add(bytes);
  return hash.finish();
}

std::string sha256OfFile(const std::filesystem::path& path) {
  Sha256 hash;
  std::array<char, 65536> block;
  std::ifstream stream(path, std::ios::binary);
  while (stream) {
    stream.read(block.data(), block.size());
    hash.add({block.data(), static_cast<size_t>(stream.gcount())});
  }
  if (!stream.eof()) {
    throw InputError({path.string()},
                     "cannot read the file: " + std::generic_category().message(errno),
                     "check the path and its permissions");
  }
  return hash.finish();
}

}  // namespace cobeq
