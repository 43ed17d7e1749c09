// How good a fixture an input would make.
#pragma once

#include <algorithm>
#include <cstdint>

#include "cobeq/formats/suite.hpp"

namespace cobeq::search {

using formats::FixtureClass;

/// Lower is better. Each class has eight: the first four, and then the same for an input that is
/// about more than one thing.
enum class Grade : uint8_t {
  Clean,
  Unlikely,       ///< It has a value that a real case would hardly have.
  Doubtful,       ///< It meets a working rule, which does not change the answer.
  Unconfirmable,  ///< Only a mainframe can confirm it, or it leaves a table.
  Mixed,
  Worst = 31,  ///< Of those that can be a fixture.
  Excluded,    ///< It breaks an assumption of the configuration, or fires an excluded rule.
  NoAnswer,
};

/// `level` is one of the first four.
inline Grade gradeIn(FixtureClass kind, Grade level = Grade::Clean, bool isMixed = false) {
  return static_cast<Grade>(8 * static_cast<int>(kind) + (isMixed ? 4 : 0) +
                            static_cast<int>(level));
}
inline bool isUsable(Grade grade) { return grade <= Grade::Worst; }
inline bool isOrdinary(Grade grade) { return grade <= Grade::Unconfirmable; }
inline FixtureClass classOf(Grade grade) {
  return static_cast<FixtureClass>(static_cast<int>(std::min(grade, Grade::Worst)) / 8);
}
inline Grade levelOf(Grade grade) {
  return static_cast<Grade>(static_cast<int>(std::min(grade, Grade::Worst)) % 4);
}
inline bool isMixed(Grade grade) { return static_cast<int>(grade) % 8 >= 4; }
inline bool isConfirmable(Grade grade) { return levelOf(grade) < Grade::Unconfirmable; }
/// With that class, unless its own is worse.
inline Grade raisedTo(Grade grade, FixtureClass kind) {
  return classOf(grade) < kind ? gradeIn(kind, levelOf(grade)) : grade;
}

}  // namespace cobeq::search
