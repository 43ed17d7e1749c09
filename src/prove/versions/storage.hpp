// A formula for each byte of storage. A copy shares all that it has not changed, so it is free, and
// comparing two costs only what differs.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "cobeq/solver/formulas.hpp"

namespace cobeq::prove::versions {

using solver::FormulaId;
using solver::Formulas;
using Bytes = std::vector<FormulaId>;

class Storage {
 public:
  Storage() = default;
  explicit Storage(std::span<const FormulaId> bytes);

  FormulaId at(uint32_t address) const;
  void set(uint32_t address, FormulaId byte);
  Bytes read(uint32_t address, uint32_t size) const;
  void write(uint32_t address, std::span<const FormulaId> bytes);
  /// In order. `other` is a copy of the same first storage.
  std::vector<uint32_t> differences(const Storage& other) const;

 private:
  static constexpr uint32_t bits = 5;
  static constexpr uint32_t width = 1 << bits;

  struct Node {
    std::array<FormulaId, width> bytes;
    std::vector<std::shared_ptr<Node>> children;
  };

  static std::shared_ptr<Node> nodeOf(std::span<const FormulaId> bytes, uint32_t shift);
  static void compare(const Node& a, const Node& b, uint32_t address, uint32_t shift,
                      std::vector<uint32_t>& found);

  std::shared_ptr<Node> root_;
  uint32_t shift_ = 0;  ///< Each child of the root has 2^shift bytes.
};

}  // namespace cobeq::prove::versions
