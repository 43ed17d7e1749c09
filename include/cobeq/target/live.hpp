// A target that can be asked anything, a batch at a time, and the judging of its answers.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "cobeq/target/answer.hpp"
#include "cobeq/target/compare.hpp"
#include "cobeq/target/credentials.hpp"

namespace cobeq::target {

struct Question {
  const formats::Object* given = nullptr;
  const formats::Object* expect = nullptr;  ///< Empty if no result is known.
};

struct LiveTarget {
  std::string name;
  /// One answer for each question. Empty unless the target is a command, a URL or COBOL.
  std::function<std::vector<Answer>(std::span<const Question>)> ask;
  /// Likewise one result for each fixture, without its id and hash.
  std::function<std::vector<formats::FixtureResult>(std::span<const formats::Fixture* const>)>
      judge;
  /// Makes it forget all that it was asked. Empty if that cannot be done.
  std::function<void()> restart;
  std::function<void()> finish = [] {};
  /// It is COBOL under GnuCOBOL, so it must be told where the platforms differ.
  bool isCompiled = false;
  bool isSlow = false;  ///< It starts a process for each input.
  Credentials credentials;
  std::vector<std::string> notes;  ///< For the evidence: how its files and tables were reached.
};

/// Without its id and hash. `kinds` are those of `suite`.
formats::FixtureResult resultOf(const formats::Fixture& fixture, const Answer& answer,
                                const formats::Suite& suite, const FieldKinds& kinds);

}  // namespace cobeq::target
