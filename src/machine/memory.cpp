#include "memory.hpp"

#include <algorithm>
#include <cstring>

#include "cobeq/base/mixed.hpp"
#include "cobeq/front/storage/editing.hpp"
#include "cobeq/front/storage/numbers.hpp"

namespace cobeq::machine {
namespace {

// A shadow is 0, or `ownTerm` with a term, or `lazyTerm` with its number, or a cell's number from 1
// with the byte's place in it.
constexpr uint32_t ownTerm = 1U << 31;
constexpr uint32_t lazyTerm = 3U << 30;
constexpr uint32_t cellSpan = 64;

bool isPlainDigits(const storage::Format& format) {
  return format.isNumeric() && format.usage == storage::Usage::Display && !format.isSigned;
}

}  // namespace

uint32_t Memory::allocate(ByteView bytes, const std::vector<bool>& isSet) {
  const uint32_t address = size();
  bytes_ += bytes;
  firstBytes_ += bytes;
  firstFlags_.resize(size(), unset);
  for (size_t at = 0; at < std::min(bytes.size(), isSet.size()); ++at) {
    if (isSet[at]) firstFlags_[address + at] = 0;
  }
  flags_.resize(address);
  flags_.append(firstFlags_, address).append(8, '\0');
  isDirty_.resize(bytes_.size() / pageSize + 1);
  return address;
}

Extent Memory::grow(uint32_t size) {
  const Extent extent{this->size() + spareSize_, size};
  spareSize_ += size;
  if (extent.address + size > bytes_.size()) {
    // The strings double their room themselves, and room that is not used takes no memory.
    constexpr uint32_t mostAhead = 1 << 20;
    bytes_.resize(size_t{extent.address} + size + std::min(spareSize_, mostAhead));
    flags_.resize(bytes_.size() + 8);
    isDirty_.resize(bytes_.size() / pageSize + 1);
    if (terms_ != nullptr) shadows_.resize(bytes_.size());
  }
  return extent;
}

void Memory::reset(solver::Terms* terms, std::function<Tracked(uint32_t)> lazyTerms) {
  dropCheckpoints();
  lazyTerms_ = std::move(lazyTerms);
  for (const uint32_t page : dirtyPages_) {
    const uint32_t start = page * pageSize;
    if (start < size()) restore({start, std::min(pageSize, size() - start)});
    isDirty_[page] = 0;
  }
  spareSize_ = 0;
  dirtyPages_.clear();
  cells_.clear();
  lastPacked_.size = 0;
  lastDigits_.size = 0;
  terms_ = terms;
  if (terms != nullptr) shadows_.resize(bytes_.size());
}

void Memory::restore(Extent extent) {
  if (keepsWrites_) keepWrite(extent);
  std::memcpy(bytes_.data() + extent.address, firstBytes_.data() + extent.address, extent.size);
  std::memcpy(flags_.data() + extent.address, firstFlags_.data() + extent.address, extent.size);
}

Memory::Checkpoint Memory::checkpoint() {
  keepsWrites_ = true;
  return {writes_.size(), spareSize_};
}

void Memory::keepWrite(Extent extent) {
  writes_.push_back({extent, replaced_.size()});
  replaced_.append(view(extent)).append(flagsOf(extent));
}

uint64_t Memory::changesSince(const Checkpoint& checkpoint, Extent ignored) const {
  uint64_t hash = 0;
  // A byte that is written twice can count twice, or count though it is back to what it was.
  for (const Write& write : std::span(writes_).subspan(checkpoint.writes)) {
    const auto [address, size] = write.extent;
    if (address - ignored.address < ignored.size) continue;
    for (uint32_t at = 0; at < size; ++at) {
      const char byte = bytes_[address + at];
      const char flag = flags_[address + at];
      if (byte == replaced_[write.offset + at] && flag == replaced_[write.offset + size + at])
        continue;
      hash += mixed(address + at, static_cast<uint8_t>(byte) * 4 + static_cast<uint8_t>(flag));
    }
  }
  return hash;
}

void Memory::undo(const Checkpoint& checkpoint) {
  for (; writes_.size() > checkpoint.writes; writes_.pop_back()) {
    const auto [extent, offset] = writes_.back();
    std::memcpy(bytes_.data() + extent.address, replaced_.data() + offset, extent.size);
    std::memcpy(flags_.data() + extent.address, replaced_.data() + offset + extent.size,
                extent.size);
    replaced_.resize(offset);
  }
  spareSize_ = checkpoint.spareSize;
}

void Memory::dropCheckpoints() {
  keepsWrites_ = false;
  writes_.clear();
  replaced_.clear();
}

void Memory::touchPages(Extent extent) {
  const uint32_t last = (extent.address + extent.size) / pageSize;
  for (uint32_t page = extent.address / pageSize; page <= last; ++page) {
    if (std::exchange(isDirty_[page], 1) == 0) dirtyPages_.push_back(page);
  }
}

void Memory::copy(uint32_t to, uint32_t from, uint32_t size) {
  touch({to, size});
  std::memmove(bytes_.data() + to, bytes_.data() + from, size);
  if (isSymbolic({from, size})) {
    std::memmove(shadows_.data() + to, shadows_.data() + from, size * sizeof(uint32_t));
  }
  std::memmove(flags_.data() + to, flags_.data() + from, size);
}

void Memory::setByte(uint32_t address, const Tracked& byte) {
  overwrite({address, 1})[0] = static_cast<char>(byte.value.toInt64());
  if (!byte.isSymbolic()) return;
  shadows_[address] = ownTerm | byte.term.index;
  flags_[address] = shadowed;
}

void Memory::shadowLazily(Extent extent, uint32_t first) {
  for (uint32_t at = 0; at < extent.size; ++at) {
    shadows_[extent.address + at] = lazyTerm | (first + at);
    flags_[extent.address + at] = shadowed;
  }
}

void Memory::mark(Extent extent, bool isSet) {
  touch(extent);
  for (char& flag : std::span(flags_).subspan(extent.address, extent.size)) {
    flag = static_cast<char>((flag & shadowed) | (isSet ? 0 : unset));
  }
}

void Memory::shadow(uint32_t address, Cell cell) {
  const uint32_t size = cell.format->size;
  if (areConcrete(cell.units, cell.valid) || size > cellSpan) return;
  if ((cells_.size() + 2) * cellSpan >= ownTerm) return;
  cells_.push_back(std::move(cell));
  for (uint32_t at = 0; at < size; ++at) {
    shadows_[address + at] = cells_.size() * cellSpan + at;
    flags_[address + at] = shadowed;
  }
}

const Cell* Memory::cellOf(uint32_t address) const {
  const uint32_t shadow = shadowAt(address);
  return shadow == 0 || shadow >= ownTerm ? nullptr : &cells_[shadow / cellSpan - 1];
}

const Cell* Memory::cellAt(Extent extent) const {
  const Cell* cell = extent.size == 0 ? nullptr : cellOf(extent.address);
  if (cell == nullptr || cell->format->size != extent.size) return nullptr;
  const uint32_t first = shadows_[extent.address] / cellSpan * cellSpan;
  for (uint32_t at = 0; at < extent.size; ++at) {
    if (shadowAt(extent.address + at) != first + at) return nullptr;
  }
  return cell;
}

const Cell* Memory::cellFrom(Extent extent) const {
  const Cell* cell = extent.size == 0 ? nullptr : cellOf(extent.address);
  if (cell == nullptr || cell->format->size > extent.size) return nullptr;
  return cellAt({extent.address, cell->format->size});
}

bool Memory::holdsCell(Extent extent) const {
  if (!isSymbolic(extent)) return false;
  for (uint32_t at = 0; at < extent.size; ++at) {
    if (cellOf(extent.address + at) != nullptr) return true;
  }
  return false;
}

Tracked Memory::byteAt(uint32_t address) {
  const auto byte = static_cast<uint8_t>(bytes_[address]);
  if (shadowAt(address) == 0) return byte;
  if (shadows_[address] >= lazyTerm) return lazyTerms_(shadows_[address] - lazyTerm);
  const Cell* cell = cellOf(address);
  if (cell == nullptr) return {*terms_, solver::TermId(shadows_[address] - ownTerm)};
  return choose(cell->valid, byteOfCell(*cell, shadows_[address] % cellSpan, byte),
                dialect_.codePage.of(' '));
}

Tracked Memory::byteOfCell(const Cell& cell, uint32_t index, uint8_t byte) const {
  const storage::Format& format = *cell.format;
  if (isPlainDigits(format)) {
    return cell.units / Integer::powerOfTen(format.size - 1 - index) % 10 +
           dialect_.codePage.of('0');
  }
  const auto encode = [&format, &dialect = dialect_, index](std::span<const Integer> units) {
    storage::Bytes bytes(format.size, '\0');
    if (format.isNumeric()) {
      const storage::UnitRange range = storage::storedRange(format);
      storage::encodeNumber(format, dialect, std::clamp(units[0], range.low, range.high), bytes);
    } else {
      storage::editNumber(format, dialect, {units[0], format.scale}, units[0] < 0, bytes);
    }
    return Integer(static_cast<uint8_t>(bytes[index]));
  };
  const Integer encoded = encode({&cell.units.value, 1});
  if (cell.valid.isTrue() && encoded != byte) return byte;
  const uint64_t identity = std::hash<std::string>()(format.picture) * 4096 +
                            static_cast<uint64_t>(format.usage) * 256 +
                            static_cast<uint64_t>(format.sign) * cellSpan + index;
  return solver::opaque(encoded, {&cell.units, 1}, identity, encode) % 256;
}

bool Memory::recalls(Reading& last, Extent extent) const {
  bool isKnown = std::exchange(last.size, extent.size) == extent.size;
  for (uint32_t at = 0; at < extent.size; ++at) {
    const uint32_t shadow = shadowAt(extent.address + at);
    const char byte = bytes_[extent.address + at];
    isKnown &= std::exchange(last.shadows[at], shadow) == shadow;
    isKnown &= std::exchange(last.bytes[at], byte) == byte;
  }
  return isKnown;
}

Tracked Memory::digitsAt(Extent extent) {
  if (extent.size > packLimit || !isSymbolic(extent)) return gatherDigits(extent);
  if (!recalls(lastDigits_, extent)) lastDigits_.value = gatherDigits(extent);
  return lastDigits_.value;
}

Tracked Memory::gatherDigits(Extent extent) {
  Tracked number;
  const uint32_t end = extent.address + extent.size;
  for (uint32_t address = extent.address; address < end;) {
    const Cell* cell = cellOf(address);
    uint32_t length = 1;
    Tracked part;
    if (cell != nullptr && cell->format->isNumeric() &&
        cell->format->usage == storage::Usage::Display &&
        cell->format->size == static_cast<uint32_t>(cell->format->digits)) {
      const uint32_t first = shadows_[address];
      while (address + length < end && shadowAt(address + length) == first + length) ++length;
      const uint32_t after = cell->format->size - first % cellSpan - length;
      part = absolute(cell->units) / Integer::powerOfTen(after) % Integer::powerOfTen(length);
    } else {
      part = byteAt(address) - dialect_.codePage.of('0');
    }
    number = concatenate(number, part, Integer::powerOfTen(length));
    address += length;
  }
  return number;
}

Tracked Memory::areDigits(Extent extent) {
  const int zero = dialect_.codePage.of('0');
  Tracked all = 1;
  const Cell* previous = nullptr;
  for (uint32_t address = extent.address; address < extent.address + extent.size; ++address) {
    const Cell* cell = cellOf(address);
    if (cell == nullptr || !isPlainDigits(*cell->format)) {
      all = both(all, within(byteAt(address), zero, zero + 9));
    } else if (cell != previous) {
      all = both(all, cell->valid);
    }
    previous = cell;
  }
  return all;
}

Tracked Memory::packedAt(Extent extent) {
  if (!isSymbolic(extent)) return packedValue(view(extent));
  if (recalls(lastPacked_, extent)) return lastPacked_.value;
  Tracked packed;
  for (uint32_t at = 0; at < extent.size; ++at) {
    packed = concatenate(packed, byteAt(extent.address + at), 256);
  }
  lastPacked_.value = packed;
  return packed;
}

Integer packedValue(ByteView bytes) {
  constexpr size_t wordSize = 7;
  Integer value;
  for (size_t at = 0; at < bytes.size(); at += wordSize) {
    const ByteView part = bytes.substr(at, wordSize);
    int64_t word = 0;
    for (const uint8_t byte : part) word = word << 8 | byte;
    value = at == 0 ? word : value * (int64_t{1} << 8 * part.size()) + word;
  }
  return value;
}

}  // namespace cobeq::machine
