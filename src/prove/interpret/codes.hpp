// The core IR of a program's instructions and places, lowered when it is first asked for.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include "cobeq/core/code.hpp"

namespace cobeq::prove {

/// One Code for each reading of the manuals. Empty if the instruction has none.
using Readings = std::vector<core::Code>;

/// Of an operation that stands at that instruction.
Readings readingsOf(const program::Program& program, program::InstructionId at,
                    const program::Operation& operation);

/// Threads may share it. Findings point into it.
class Codes {
 public:
  explicit Codes(const program::Program& program)
      : program_(program),
        instructions_(program.instructions.size()),
        places_(program.places.size()) {}

  const Readings& of(program::InstructionId id) const;
  const std::optional<core::Code>& of(program::PlaceId id) const;

 private:
  template <class T>
  struct Lazy {
    std::once_flag once;
    T value;
  };

  const program::Program& program_;
  mutable std::vector<Lazy<Readings>> instructions_;
  mutable std::vector<Lazy<std::optional<core::Code>>> places_;
};

}  // namespace cobeq::prove
