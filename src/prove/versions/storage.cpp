#include "versions/storage.hpp"

#include <algorithm>

namespace cobeq::prove::versions {

Storage::Storage(std::span<const FormulaId> bytes) {
  while (size_t{width} << shift_ < bytes.size()) shift_ += bits;
  root_ = nodeOf(bytes, shift_);
}

std::shared_ptr<Storage::Node> Storage::nodeOf(std::span<const FormulaId> bytes, uint32_t shift) {
  auto node = std::make_shared<Node>();
  if (shift == 0) std::ranges::copy(bytes, node->bytes.begin());
  for (size_t at = 0; shift > 0 && at < bytes.size(); at += size_t{1} << shift) {
    node->children.push_back(
        nodeOf(bytes.subspan(at, std::min(size_t{1} << shift, bytes.size() - at)), shift - bits));
  }
  return node;
}

FormulaId Storage::at(uint32_t address) const {
  const Node* node = root_.get();
  for (uint32_t shift = shift_; shift > 0; shift -= bits)
    node = node->children.at((address >> shift) % width).get();
  return node->bytes[address % width];
}

void Storage::set(uint32_t address, FormulaId byte) {
  if (at(address) == byte) return;
  std::shared_ptr<Node>* node = &root_;
  for (uint32_t shift = shift_;; shift -= bits) {
    if (node->use_count() > 1) *node = std::make_shared<Node>(**node);
    if (shift == 0) break;
    node = &(*node)->children[(address >> shift) % width];
  }
  (*node)->bytes[address % width] = byte;
}

Bytes Storage::read(uint32_t address, uint32_t size) const {
  Bytes bytes(size);
  for (FormulaId& byte : bytes) byte = at(address++);
  return bytes;
}

void Storage::write(uint32_t address, std::span<const FormulaId> bytes) {
  for (const FormulaId byte : bytes) set(address++, byte);
}

void Storage::compare(const Node& a, const Node& b, uint32_t address, uint32_t shift,
                      std::vector<uint32_t>& found) {
  if (&a == &b) return;
  for (uint32_t at = 0; shift == 0 && at < width; ++at) {
    if (a.bytes[at] != b.bytes[at]) found.push_back(address + at);
  }
  for (uint32_t at = 0; at < a.children.size(); ++at)
    compare(*a.children[at], *b.children[at], address + (at << shift), shift - bits, found);
}

std::vector<uint32_t> Storage::differences(const Storage& other) const {
  std::vector<uint32_t> found;
  compare(*root_, *other.root_, 0, shift_, found);
  return found;
}

}  // namespace cobeq::prove::versions
