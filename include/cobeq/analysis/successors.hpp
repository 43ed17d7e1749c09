// Where control can go after an instruction. Every control-flow graph is built from this.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "cobeq/front/program/program.hpp"

namespace cobeq::analysis {

/// For a case of a visitor that serves several operations.
template <class T, class... Kinds>
concept OneOf = (std::same_as<T, Kinds> || ...);

inline program::InstructionId after(program::InstructionId id) {
  return program::InstructionId(id.index + 1);
}

/// GO TO DEPENDING, an altered GO TO, and the ways to declaratives and to CICS HANDLE labels are
/// lowered to Branches, and so need no kinds of their own.
struct Successor {
  enum class Kind : uint8_t {
    Next,          ///< The instruction after it, and no other.
    Jump,          ///< Of a Branch, the true side comes first.
    Perform,       ///< Into the range that ends at `last`. It returns to `after` the Perform.
    EndParagraph,  ///< Falls through, unless `returningPerform` finds a range that ends at `last`.
    Call,          ///< Into `callee`. It returns to `after` the Call.
    CallAbsent,    ///< To `after` the Call, through a program whose source is not at hand.
    Return,        ///< Out of the program and all its PERFORMs. It has no `to`.
  };
  Kind kind = Kind::Next;
  program::InstructionId to;
  program::ParagraphId last;
  const program::Callee* callee = nullptr;
};

/// Empty if the run ends there.
std::vector<Successor> successorsOf(const program::Program& program, program::InstructionId at);

/// PERFORM's return rule: the end of a paragraph returns from the innermost active PERFORM whose
/// range ends there, even from within other PERFORMs. Gives its position in `active`, which has the
/// running program's PERFORMs, outermost first.
template <class Performs, class LastOf = std::identity>
std::optional<size_t> returningPerform(const Performs& active, program::ParagraphId ended,
                                       LastOf lastOf = {}) {
  for (size_t at = active.size(); at-- > 0;) {
    if (std::invoke(lastOf, active[at]) == ended) return at;
  }
  return std::nullopt;
}

struct Callees {
  std::span<const program::Callee> possible;
  bool isCertain = false;  ///< It always runs the one that is possible, and never an absent one.
};

/// `name` is what the item of a dynamic CALL always holds, if that is known.
Callees calleesOf(const program::Program& program, const program::Call& call,
                  std::optional<storage::ByteView> name = {});

/// Each argument that the callee takes, with the record that it takes it as.
std::vector<std::pair<program::Argument, program::RegionId>> passedTo(
    const program::Program& program, const program::Call& call, const program::Callee& callee);

}  // namespace cobeq::analysis
