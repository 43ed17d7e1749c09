#include "cobeq/front/storage/latin1.hpp"

namespace cobeq::storage {

Bytes toLatin1(const CodePage& codePage, ByteView bytes) {
  constexpr uint8_t highValue = 0xFF;
  Bytes result(bytes);
  for (char& byte : result) {
    const char32_t character = codePage.toUnicode[static_cast<uint8_t>(byte)];
    if (static_cast<uint8_t>(byte) == highValue || character > highValue) continue;
    // The character that Latin-1 has at HIGH-VALUE trades places with it.
    byte = static_cast<char>(character == highValue ? codePage.toUnicode[highValue] : character);
  }
  return result;
}

}  // namespace cobeq::storage
