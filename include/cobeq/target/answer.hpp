// What a target of any kind gave for one fixture.
#pragma once

#include <string>
#include <variant>

#include "cobeq/formats/evidence.hpp"

namespace cobeq::target {

/// Why a target gave no answer to one fixture.
struct NoAnswer {
  std::string cause;
  bool wasAsked = true;  ///< False once a target that only ever hangs has been given up.
  formats::Mishap mishap = formats::Mishap::None;
};

using Answer = std::variant<formats::Object, NoAnswer>;

/// Each hang costs the whole time limit, so a target that has done nothing else is given up.
inline constexpr int hangsBeforeGivingUp = 8;

inline NoAnswer givenUp() { return {"not asked, since the target never answered", false}; }

}  // namespace cobeq::target
