#include "execute/classes.hpp"

#include "cobeq/base/text.hpp"
#include "cobeq/machine/answer.hpp"

namespace cobeq::search {
namespace {

FixtureClass classOfHazard(machine::Hazard hazard) {
  using machine::Hazard;
  if (hazard == Hazard::InvalidDigits || hazard == Hazard::TextAsNumber ||
      hazard == Hazard::SortOrder)
    return FixtureClass::Invalid;
  const bool isExtreme =
      hazard <= Hazard::DataException || hazard == Hazard::LostDigits || hazard == Hazard::TruncOpt;
  return isExtreme ? FixtureClass::Extreme : FixtureClass::Ordinary;
}

/// Db2's refusal of a value that is invalid for its column is part of that flaw.
uint32_t failuresOf(const machine::Outcome& outcome, const Flaws& flaws) {
  const bool isRefusal =
      outcome.failures == 1 && flaws.invalid > 0 && isOneOf(*outcome.failure, "-180 -181 -302");
  return isRefusal ? 0 : outcome.failures;
}

}  // namespace

Classed classOf(const MeantLosses& meant, const machine::Outcome& outcome, const Flaws& flaws) {
  Classed classed;
  uint32_t losses = 0;
  for (const machine::Note& note : outcome.notes) {
    const FixtureClass kind = classOfHazard(note.hazard);
    if (kind == FixtureClass::Ordinary) continue;
    const bool isMeant = meant.contains({note.at, note.hazard});
    if (!isMeant && kind == FixtureClass::Extreme) ++losses;
    if (isMeant ? classed.note == nullptr : kind > classed.kind)
      classed = {isMeant ? FixtureClass::Ordinary : kind, false, &note};
  }
  const uint32_t things = failuresOf(outcome, flaws) + flaws.invalid + losses;
  if (failuresOf(outcome, flaws) > 0) return {FixtureClass::Failure, things > 1};
  if (flaws.invalid > 0) return {FixtureClass::Invalid, things > 1};
  if (outcome.ending == machine::Ending::Abend && !outcome.abendIsOrderly &&
      classed.kind == FixtureClass::Ordinary)
    return {FixtureClass::Extreme};
  classed.isMixed = things > 1;
  return classed;
}

std::string reasonOf(const program::Program& program, const MeantLosses& meant,
                     const machine::Outcome& outcome, const Flaws& flaws) {
  if (failuresOf(outcome, flaws) > 0)
    return say(Says::Answers, {*outcome.failedPort, *outcome.failure});
  if (flaws.invalid > 0) return say(flaws.message());
  const Classed classed = classOf(meant, outcome, flaws);
  const bool isOrdinary = classed.kind == FixtureClass::Ordinary;
  if (classed.note == nullptr) return isOrdinary ? "" : say(Says::ProgramCheck, {outcome.reason});
  const std::string text = machine::describe(program, *classed.note);
  return isOrdinary ? say(Says::MeantLoss, {text}) : text;
}

bool canBeMeant(machine::Hazard hazard) {
  using machine::Hazard;
  return hazard == Hazard::Overflow || hazard == Hazard::SignLost || hazard == Hazard::LostDigits ||
         hazard == Hazard::TruncOpt || hazard == Hazard::InvalidDigits;
}

MeantLosses meantLossesOf(machine::Machine& model, std::span<const formats::Fixture> kept) {
  MeantLosses meant;
  for (const formats::Fixture& fixture : kept) {
    if (fixture.fixtureClass != FixtureClass::Ordinary || fixture.classReason.empty() ||
        machine::loadGiven(model, fixture.given))
      continue;
    const machine::Outcome& outcome = model.run();
    if (!outcome.hasAnswer() || machine::answerOf(model).expect != fixture.expect) continue;
    for (const machine::Note& note : outcome.notes) {
      if (canBeMeant(note.hazard)) meant.emplace(note.at, note.hazard);
    }
  }
  return meant;
}

}  // namespace cobeq::search
